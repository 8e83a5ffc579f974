//! Several clips in one bake.

use crate::support::*;

const RECIPE: &str = r#"{"source": "a.abc", "clips": [
    {"name": "late", "frames": "7-10", "loop": true},
    {"name": "a: \"b\" #旗", "frames": "1-5", "fps": 12},
    {"source": "other/b.abc", "frames": "3-6"}
]}"#;
/// The same three, each baked alone.
const ALONE: [&str; 3] = ["--frames 7-10 --loop", "--frames 1-5 --fps 12", "--frames 3-6"];

fn decoded(sandbox: &Sandbox, bake: &str, frame: f64) -> Vec<Vec3> {
    sandbox.json(&format!("decode {bake} --frame {frame} --out pose.obj"));
    read_obj(&sandbox.text("pose.obj"))
        .iter()
        .flat_map(|triangle| triangle.corners.map(|corner| corner.position))
        .collect()
}

fn packed(scene: &Scene) -> Sandbox {
    let sandbox = Sandbox::with(scene);
    sandbox.write("other/b.abc", scene.alembic());
    sandbox.write("moves.vatkit", RECIPE);
    sandbox
}

/// Particles that come and go, and a piece that shrinks to nothing at the end of a clip.
fn eventful() -> [(&'static str, Scene); 2] {
    let alive = |t: f32| {
        Shape::cloud((t as u64..t as u64 + 4).map(|id| (id, stock::spark(id, t)))).with_each(".widths", |_| 0.1f32)
    };
    let rock = |index| piece(&format!("rock{index}"), Shape::cube(), move |t| stock::tumble(index, t));
    let rocks = [rock(0), rock(1).visible(|t| i8::from(t != 4.0))];
    [("sprite", Scene::new(10, [points("sparks", alive)])), ("rigid", Scene::new(10, rocks))]
}

#[test]
fn each_clip_plays_as_it_does_alone_up_to_its_end() {
    for (mode, scene) in stock::all(10).into_iter().chain(eventful()) {
        let sandbox = packed(&scene);
        let manifest = sandbox.json("bake moves.vatkit --out all --precision float");
        assert_eq!(manifest["mode"], mode);
        sandbox.json("verify all");
        for (clip, flags) in manifest["clips"].as_array().unwrap().iter().zip(ALONE) {
            let alone = &sandbox.json(&format!("bake a.abc --out alone --precision float {flags}"))["clips"][0];
            assert!(["frame_count", "fps", "loop"].iter().all(|key| clip[key] == alone[key]), "{clip} {alone}");
            let (first, count) = (clip["first_frame"].as_f64().unwrap(), clip["frame_count"].as_f64().unwrap());
            for frame in [0.0, 0.5, count - 1.5, count - 1.0, count - 0.5] {
                let miss = distance(&decoded(&sandbox, "all", first + frame), &decoded(&sandbox, "alone", frame));
                assert!(miss < 4e-3, "{mode}: frame {frame} of {clip} is {miss} off");
            }
        }
    }
}

#[test]
fn the_prefab_and_the_preset_list_the_clips_and_the_material_plays_the_first() {
    let sandbox = packed(&stock::cloth(10));
    sandbox.json("bake moves.vatkit --out out --name a");
    let (prefab, material) = (sandbox.text("out/unity/a.prefab"), Asset::open(&sandbox.path("out")).material);
    assert_eq!(
        (yaml_values(&prefab, "firstFrame"), yaml_values(&prefab, "fps")),
        (vec!["0", "4", "7"], vec!["24", "12", "24"])
    );
    assert_says(
        &prefab,
        &["- component: {fileID: 11400000}", &guid_of(&in_repository("bindings/unity/Runtime/VatPlayer.cs"))],
    );
    assert_eq!(["_frameCount", "_clipFrameCount", "_B_clipLoops"].map(|name| material.float(name)), [11.0, 4.0, 1.0]);
    let before = sandbox.snapshot("out/unity");
    sandbox.json("bake moves.vatkit --out out --name a");
    assert_eq!(sandbox.snapshot("out/unity"), before);
    sandbox.json("decode out --clip b --frame 3 --out pose.obj");
    sandbox.run("decode out --clip b --frame 4 --out pose.obj --json").refuses("input", &["0 to 3"]);

    sandbox.json("bake moves.vatkit --out out --name a --clip late");
    assert_eq!(yaml_values(&sandbox.text("out/unity/a.prefab"), "frameCount"), ["4"]);
    let manifest = sandbox.json("bake moves.vatkit --out unreal --engine unreal");
    assert_eq!(read_json(&sandbox.path("unreal/unreal/a.import.json"))["clips"], manifest["clips"]);
    assert_eq!(
        (&manifest["clips"][1]["name"], &manifest["sources"][1]["path"]),
        (&json!("a: \"b\" #旗"), &json!("../other/b.abc"))
    );
}

#[test]
fn animations_are_chosen_by_name_by_pattern_or_all() {
    let (sandbox, mut file) = (Sandbox::empty(), Gltf::of(&Shape::cube()));
    let ends = file.accessor(&[Vec3::ZERO, Vec3::X], 5126, "VEC3");
    ["Rig|Idle", "Rig|Walk", "Rig|Walk fast"]
        .iter()
        .for_each(|name| file.animate(name, "translation", "LINEAR", &[0.0, 0.25], ends));
    file.save(&sandbox, ".");
    let names = |json: Value| {
        Vec::from_iter(
            json["clips"].as_array().unwrap().iter().map(|clip| clip["name"].as_str().unwrap().replace("Rig|", "")),
        )
    };
    let bake = |flags: &str| sandbox.json(&format!("bake a.gltf --out out {flags}"));
    assert_eq!(names(sandbox.json("inspect a.gltf")), ["Idle", "Walk", "Walk fast"]);
    assert_eq!(names(bake("--clip all")), ["Idle", "Walk", "Walk fast"]);
    assert_eq!(names(bake("--clip walk* --clip Rig|Idle --clip Walk")), ["Walk", "Walk fast", "Idle"]);
    assert_says(&bake("")["warnings"], &["Rig|Idle, is baked", "--clip"]);
    sandbox.run("bake a.gltf --clip Run --json").refuses("settings", &["a.gltf", "Run", "Rig|Walk"]);
}

/// A cube on each of the nodes 0 and 1, a cube whose skin has the joints 3 and 4, and a bare node 5.
/// Each animation moves a node by 1 m along Y.
fn stage(animations: &[(&str, usize)]) -> Sandbox {
    let (sandbox, mut file) = (Sandbox::empty(), Gltf::of(&Shape::cube()));
    let attributes = json!({
        "POSITION": 1,
        "JOINTS_0": file.accessor(&[[0_u8, 1, 0, 0]; 8], 5121, "VEC4"),
        "WEIGHTS_0": file.accessor(&[vec4(0.5, 0.5, 0.0, 0.0); 8], 5126, "VEC4"),
    });
    file.json["meshes"][0]["primitives"][0]["attributes"] = attributes;
    file.json["skins"] = json!([{ "joints": [3, 4] }]);
    file.json["nodes"] = json!([
        { "mesh": 0 }, { "mesh": 0 }, { "mesh": 0, "skin": 0 }, {}, {}, {},
        { "children": [0], "translation": [2, 0, 0] }, { "children": [1], "translation": [4, 0, 0] },
    ]);
    let ends = file.accessor(&[Vec3::ZERO, Vec3::Y], 5126, "VEC3");
    for (number, (name, node)) in animations.iter().enumerate() {
        file.animate(name, "translation", "LINEAR", &[0.0, 0.25], ends);
        file.json["animations"][number]["channels"][0]["target"]["node"] = json!(node);
    }
    file.save(&sandbox, ".");
    sandbox
}

fn clip_names(json: &Value) -> Vec<&str> {
    json["clips"].as_array().unwrap().iter().map(|clip| clip["name"].as_str().unwrap()).collect()
}

/// The skinned cube and the two others have risen so far by the last frame.
#[track_caller]
fn assert_heights(asset: &Asset, heights: [f32; 3]) {
    let cubes = (0..3).map(|index| Shape::cube().placed(shift(2.0 * index as f32, heights[index], 0.0)));
    asset.assert_shows(6.0, &Shape::merged(cubes).points, 5e-3);
}

#[test]
fn animations_of_different_objects_are_one_clip_and_each_can_be_had_alone() {
    let sandbox = stage(&[("Camera", 5), ("Lid", 0), ("Door", 1)]);
    let asset = sandbox.bake_source("a.gltf");
    assert_heights(&asset, [0.0, 1.0, 1.0]);
    assert_eq!(asset.warnings(), &json!([]));
    assert_eq!(clip_names(&sandbox.json("inspect a.gltf")), ["Scene"]);
    for (flag, names) in [("all", &["Scene"][..]), ("scene", &["Scene"]), ("*", &["Camera", "Lid", "Door"])] {
        assert_eq!(clip_names(&sandbox.bake_source(&format!("a.gltf --clip {flag}")).manifest), names);
    }
    assert_heights(&sandbox.bake_source("a.gltf --clip Lid"), [0.0, 1.0, 0.0]);
}

#[test]
fn animations_of_one_skeleton_stay_apart_even_on_different_joints() {
    let sandbox = stage(&[("Nod", 3), ("Wave", 4)]);
    let asset = sandbox.bake_source("a.gltf");
    assert_heights(&asset, [0.5, 0.0, 0.0]);
    assert_says(asset.warnings(), &["Nod, is baked", "among Nod, Wave"]);

    let sandbox = stage(&[("Nod", 3), ("Wave", 4), ("Scene", 0)]);
    let asset = sandbox.bake_source("a.gltf");
    assert_heights(&asset, [0.5, 1.0, 0.0]);
    assert_says(asset.warnings(), &["Nod, Scene are baked together", "among Scene 2, Wave"]);
    assert_eq!(sandbox.json("inspect a.gltf")["clips"], sandbox.bake_source("a.gltf --clip all").manifest["clips"]);
}

#[test]
fn clips_that_cannot_share_a_bake_are_refused() {
    let sandbox = packed(&stock::cloth(10));
    let bake = || sandbox.run("bake moves.vatkit --json");
    sandbox.write("other/b.abc", Scene::of(10, |_| Shape::cube()).alembic());
    bake().refuses("input", &["b.abc", "63 points in the clip late but 8 in b"]);
    sandbox.write("other/b.abc", stock::debris(10).alembic());
    bake().refuses("input", &["b.abc", "/shape", "rock0"]);
    sandbox.write("other/b.abc", stock::cloth(4).alembic());
    bake().refuses("settings", &["b.abc", "clip b", "1 to 4"]);
    sandbox.write("moves.vatkit", r#"{"source": "a.abc", "clips": [{"frames": "1-2"}, {"frames": "3-4"}]}"#);
    bake().refuses("settings", &["two clips are named a"]);
    sandbox.write("moves.vatkit", r#"{"source": "a.abc", "clips": [{"frame": "1-2"}]}"#);
    bake().refuses("settings", &["moves.vatkit", "frames"]);
}

#[test]
fn a_clip_with_other_materials_is_named() {
    let sandbox = packed(&stock::cloth(10));
    let dyed = |t| Shape::grid(8, 6, |uv| stock::wave(uv, t)).face_set("red", 0..48);
    sandbox.write("other/b.abc", Scene::of(10, dyed).alembic());
    assert_says(&sandbox.json("bake moves.vatkit")["warnings"], &["/shape: the clip b has other materials than late"]);
}
