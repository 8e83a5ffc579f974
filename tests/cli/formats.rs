//! The formats other than Alembic. `tests/rigs/sources` has the files that real programs wrote.

use std::fs;

use crate::support::*;

const FRAMES: usize = 4;

fn sheet(frame: usize) -> Shape {
    Shape::grid(8, 6, |uv| stock::wave(uv, frame as f32))
}

/// In the order of [`export_all`]. `gltf` chooses between that format's two files.
fn one_file_of_each(gltf: &str) -> [&str; 9] {
    ["obj/a_0003.obj", "text/a.0.ply", "binary/2.ply", "geo/a1.geo", "a.pc2", "a.mdd", "a.usda", gltf, "stl/a2.stl"]
}

/// The same cloth in every format. Gives the arguments that bake each.
fn export_all(sandbox: &Sandbox) -> [&'static str; 9] {
    let frames = Vec::from_iter((0..FRAMES).map(sheet));
    for (number, shape) in frames.iter().enumerate() {
        sandbox.write(&format!("obj/a_{number:04}.obj"), shape.obj());
        sandbox.write(&format!("text/a.{number}.ply"), shape.ply(false));
        sandbox.write(&format!("binary/{number}.ply"), shape.ply(true));
        sandbox.write(&format!("stl/a{number}.stl"), shape.stl(true));
        sandbox.write(&format!("geo/a{number}.geo"), format!("{:#}\n", shape.geo()));
    }
    sandbox.write("rest.obj", frames[0].obj());
    sandbox.write("a.pc2", pc2(&frames));
    sandbox.write("a.mdd", mdd(&frames));
    sandbox.write("a.usda", usda(&frames));
    Gltf::morphing(&frames).save(sandbox, ".");
    [
        "obj",
        "text/a.$F.ply",
        "binary/%d.ply",
        "geo/a#.geo",
        "a.pc2 --mesh rest.obj",
        "a.mdd --mesh rest.obj",
        "a.usda",
        "a.gltf",
        "stl",
    ]
}

#[test]
fn every_format_plays_the_same_cloth_facing_the_same_way() {
    let sandbox = Sandbox::empty();
    for source in export_all(&sandbox) {
        let asset = sandbox.bake_source(source);
        assert_eq!((asset.mode, &asset.manifest["fps"]), ("soft", &json!(24.0)), "{source}");
        asset.assert_plays(&stock::cloth(FRAMES));
        assert!(asset.triangles(2.0).iter().all(|triangle| triangle.area().z > 0.0), "{source}");
        sandbox.json("verify out");
    }
}

#[test]
fn text_as_other_programs_save_it_gives_the_same_bake() {
    let (plain, saved) = (Sandbox::empty(), Sandbox::empty());
    let shouted = |text: &str| {
        let extensions = [".obj", ".ply", ".geo", ".usda", ".gltf", ".pc2", ".mdd"];
        extensions.iter().fold(text.to_owned(), |text, own| text.replace(own, &own.to_uppercase()))
    };
    let sources = export_all(&plain);
    for file in files_below(&plain.path(".")) {
        let (name, bytes) = (file.strip_prefix(plain.path(".")).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        let text = String::from_utf8(bytes.clone()).ok().filter(|text| !text.contains('\0'));
        let bytes = text.map_or(bytes, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into());
        saved.write(&format!("Fähnchen旗/{}", shouted(name)), bytes);
    }
    for source in sources {
        plain.bake_source(source);
        saved.bake_source(&format!("Fähnchen旗/{}", shouted(source).replace("rest", "Fähnchen旗/rest")));
        assert_eq!(
            (plain.hashes("out/tex"), plain.hashes("out/geo")),
            (saved.hashes("out/tex"), saved.hashes("out/geo")),
            "{source}"
        );
    }
}

#[test]
fn frames_sort_as_numbers_and_a_gap_or_a_second_sequence_is_named() {
    for names in [["a_-2", "a_-1", "a_0", "a_01"], ["a-002", "a-001", "a000", "a001"], ["a-8", "a-9", "a-10", "a-11"]] {
        let sandbox = Sandbox::empty();
        names.iter().enumerate().for_each(|(frame, name)| sandbox.write(&format!("in/{name}.obj"), sheet(frame).obj()));
        sandbox.write("in/a.mtl", "newmtl a");
        sandbox.bake_source("in").assert_plays(&stock::cloth(FRAMES));
        assert_eq!(sandbox.json("inspect in")["frame_count"], FRAMES);
        fs::remove_file(sandbox.path(&format!("in/{}.obj", names[1]))).unwrap();
        sandbox.try_source("in").refuses("input", &["gap"]);
        sandbox.write("in/b_1.ply", sheet(0).ply(true));
        sandbox.try_source("in").refuses("input", &["several sequences", "####.obj", "b_####.ply"]);
    }
}

#[test]
fn sequences_may_change_their_topology_or_be_bare_points() {
    let sandbox = Sandbox::empty();
    for frame in 0..6 {
        sandbox.write(
            &format!("liquid/{frame}.obj"),
            Shape::grid(4 + frame % 5, 5, |uv| stock::wave(uv, frame as f32)).obj(),
        );
        sandbox.write(
            &format!("sparks/{frame}.ply"),
            Shape::cloud((0..6).map(|id| (id, stock::spark(id, frame as f32)))).ply(true),
        );
    }
    sandbox.bake_source("liquid").assert_plays(&stock::liquid(6));
    sandbox.bake_source("sparks").assert_plays(&stock::sparks(6));
}

#[test]
fn a_file_that_is_cut_anywhere_is_named_and_never_half_baked() {
    let (sandbox, mut random) = (Sandbox::empty(), fastrand::Rng::with_seed(7));
    let files = one_file_of_each("data.bin");
    for (source, file) in export_all(&sandbox).into_iter().zip(files) {
        let whole = fs::read(sandbox.path(file)).unwrap();
        let line_ends = Vec::from_iter((1..whole.len() - 2).filter(|&end| whole[end - 1] == b'\n'));
        let mut cuts = vec![0, whole.len() / 2, whole.len() - 2];
        cuts.extend(
            (0..4).flat_map(|_| [random.choice(&line_ends).copied(), Some(random.usize(..whole.len() - 2))]).flatten(),
        );
        for cut in cuts {
            sandbox.write(file, &whole[..cut]);
            let outcome = sandbox.try_source(source);
            assert!(
                outcome.json()["error"]["file"].as_str().is_some_and(|named| named.ends_with(file)),
                "{file} at {cut}: {outcome:?}"
            );
        }
        sandbox.write(file, whole);
    }
}

#[test]
fn damage_gives_a_bake_or_an_error_that_is_not_internal() {
    let (sandbox, mut random) = (Sandbox::empty(), fastrand::Rng::with_seed(8));
    let files = one_file_of_each("a.gltf");
    for (source, file) in export_all(&sandbox).into_iter().zip(files) {
        let whole = fs::read(sandbox.path(file)).unwrap();
        for _ in 0..12 {
            let mut bytes = whole.clone();
            let digits = Vec::from_iter((0..bytes.len()).filter(|&at| at < 32 || bytes[at].is_ascii_digit()));
            (0..3).for_each(|_| bytes[*random.choice(&digits).unwrap()] = random.u8(b'-'..=b'9'));
            sandbox.write(file, bytes);
            let outcome = sandbox.try_source(source);
            assert!(
                matches!(outcome.status, Some(0 | 1)) && outcome.json()["error"]["code"] != "internal",
                "{outcome:?}"
            );
        }
        sandbox.write(file, whole);
    }
}

#[test]
fn an_unreadable_line_is_named_by_its_number_and_not_quoted_in_full() {
    let sandbox = Sandbox::empty();
    for (file, first_line) in [("a.ply", "ply\n"), ("a.obj", "v 0 0 0\nv ")] {
        sandbox.write(file, format!("{first_line}{}\n", "word ".repeat(1000)));
        let error = sandbox.try_source(file).refuses("input", &[file, "ine 2"]);
        assert!(error.to_string().len() < 600, "{error}");
    }
}

#[test]
fn a_point_cache_needs_its_own_mesh() {
    let sandbox = Sandbox::empty();
    export_all(&sandbox);
    sandbox.write("cube.obj", Shape::cube().obj());
    sandbox.try_source("a.pc2").refuses("settings", &["a.pc2", "--mesh"]);
    sandbox.try_source("a.mdd --mesh cube.obj").refuses("input", &["a.mdd", "63 points", "cube.obj has 8"]);
    sandbox.try_source("a.pc2 --mesh absent.obj").refuses("io", &["absent.obj"]);
    sandbox.try_source("a.usda --mesh rest.obj").refuses("settings", &["--mesh"]);
    assert_eq!(sandbox.json("inspect a.pc2")["point_count"], 63);

    sandbox.write("recipes/a.vatkit", r#"{"source": "../a.pc2", "mesh": "..\\rest.obj", "frames": "2-3"}"#);
    let manifest = sandbox.bake_source("recipes/a.vatkit").manifest;
    assert_eq!(
        (&manifest["recipe"]["mesh"], &manifest["sources"][1]["path"]),
        (&json!("../rest.obj"), &json!("../rest.obj"))
    );
    sandbox.write("rest.obj", sheet(1).obj());
    assert_says(&sandbox.run("verify out --json").exits(1).json()["problems"], &["rest.obj", "stale"]);
}

#[test]
fn a_file_that_a_source_refers_to_is_a_dependency_and_is_named_when_missing() {
    let sandbox = Sandbox::empty();
    export_all(&sandbox);
    let stage = |arc: &str| format!("#usda 1.0\n(\nmetersPerUnit = 1\n{arc}\n");
    sandbox.write("sub.usda", stage("subLayers = [@./a.usda@]\n)"));
    sandbox.write("payload.usda", stage(")\ndef \"a\" (payload = @a.usda@) {}"));
    for (source, needed) in [("a.gltf", "data.bin"), ("sub.usda", "a.usda"), ("payload.usda", "a.usda")] {
        let asset = sandbox.bake_source(source);
        asset.assert_plays(&stock::cloth(FRAMES));
        assert_eq!(asset.manifest["sources"][1]["path"], format!("../{needed}"));
        fs::rename(sandbox.path(needed), sandbox.path("away")).unwrap();
        assert_says(&sandbox.run("verify out --json").exits(1).json()["problems"], &[needed]);
        sandbox.try_source(source).refuses("input", &[needed, source]);
        fs::rename(sandbox.path("away"), sandbox.path(needed)).unwrap();
    }
}

#[test]
fn packed_pieces_are_rigid_follow_their_names_and_spin_as_w_says() {
    const DEGREES: f32 = 400.0;
    let place = |index: usize, frame: f32| shift(2.0 * index as f32, 0.1 * frame, 0.0) * turn(Vec3::Y, DEGREES * frame);
    let sandbox = Sandbox::empty();
    for frame in 0..5 {
        // Listed in another order on each frame, and the last piece is gone at the end.
        let order = Vec::from_iter((0..3).map(|index| (index + frame) % 3).filter(|&index| (index, frame) != (2, 4)));
        let places = Vec::from_iter(order.iter().map(|&index| place(index, frame as f32)));
        let primitive = |(vertex, place): (usize, &Mat4)| {
            let rows = glam::Mat3::from_mat4(*place).to_cols_array();
            json!([["type", "PackedGeometry"], ["parameters", { "embedded": "k" }, "pivot", [5, 0, 0], "transform", rows, "vertex", vertex]])
        };
        let attributes = vec![
            geo_vectors("P", &Vec::from_iter(places.iter().map(|place| place.w_axis.truncate()))),
            geo_vectors("w", &vec![Vec3::Y * DEGREES.to_radians() * 30.0; order.len()]),
            json!([
                ["type", "string", "name", "name"],
                ["size", 1, "strings", ["a", "b", "c"], "indices", ["arrays", [order]]]
            ]),
        ];
        let corners = Vec::from_iter(0..order.len() as u32);
        let mut document = geo_document(
            &Vec::from_iter(&corners),
            order.len(),
            attributes,
            places.iter().enumerate().map(primitive).collect(),
        );
        let shared =
            json!(["PackedGeometry", ["gu:embeddedgeo", "k", Shape::cube().placed(shift(5.0, 0.0, 0.0)).geo()]]);
        document.as_array_mut().unwrap().extend([
            json!("sharedprimitivedata"),
            shared,
            json!("info"),
            json!({ "time": frame as f32 / 30.0 }),
        ]);
        sandbox.write(&format!("in/a.{frame}.geo"), document.to_string());
    }
    let asset = sandbox.bake_source("in");
    assert_eq!(
        (asset.mode, &asset.manifest["piece_count"], &asset.manifest["fps"]),
        ("rigid", &json!(3), &json!(30.0))
    );
    for (frame, count) in [(0.0, 3), (1.3, 3), (2.5, 3), (4.0, 2)] {
        let truth = Vec::from_iter((0..count).flat_map(|index| Shape::cube().placed(place(index, frame)).points));
        asset.assert_shows(frame, &truth, 0.006);
    }
}

#[test]
fn one_frame_of_a_sequence_keeps_its_number() {
    let sandbox = Sandbox::empty();
    for frame in 1..=3 {
        sandbox.write(&format!("s/a_{frame}.obj"), format!("v 0 0 0\nv {frame} 0 0\nv 0 1 0\nf 1 2 3\n"));
    }
    let manifest = sandbox.json("bake s --frames 2 --out out");
    assert_eq!((&manifest["frame_count"], &manifest["bounds"]["max"][0]), (&json!(1), &json!(2.0)));
    assert_eq!(sandbox.json("inspect s/a_2.obj")["first_frame"], 1.0);
}
