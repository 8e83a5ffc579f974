//! The settings that shape the source and name the files, and wrong command lines.

use crate::support::*;

#[test]
fn the_example_bakes_with_no_flags() {
    let sandbox = Sandbox::empty();
    let outcome = finish(sandbox.command("bake").arg(in_repository("examples/flag.abc"))).exits(0);
    assert_says(&(outcome.stdout + &outcome.stderr), &["flag", "soft"]);
    let asset = Asset::open(&sandbox.path("flag_vat"));
    assert_eq!((asset.mode, asset.claim("/frame_count"), asset.claim("/fps")), ("soft", 48.0, 24.0));
    assert_eq!(asset.triangles(47.0).len(), 2 * 1421);
    assert!(asset.claim("/error/max_position") <= 0.001 * diagonal(&asset.points(0.0)));
    sandbox.run("verify flag_vat").exits(0);
}

#[test]
fn name_sets_the_folder_and_the_files() {
    let sandbox = Sandbox::with(&stock::cloth(2));
    assert_eq!(sandbox.json("bake a.abc --name cape --precision half --engine unity --shader sidefx")["name"], "cape");
    for file in ["cape.bake.json", "geo/cape_mesh.fbx", "tex/cape_pos.exr", "tex/cape_rot.exr", "unity/cape_mat.mat"] {
        assert!(sandbox.path("cape_vat").join(file).is_file(), "{file}");
    }
}

#[test]
fn awkward_names_give_portable_files_and_stay_as_typed() {
    let scene = stock::cloth(2);
    let names = [
        ("old flag", "old flag"),
        ("it's \"new\"", "it's _new_"),
        ("shot: 1 #2", "shot_ 1 #2"),
        ("旗のアニメ", "旗のアニメ"),
        ("a/b\\c*?", "a_b_c__"),
    ];
    for (name, stem) in names {
        let sandbox = Sandbox::with(&scene);
        let manifest = finish(sandbox.command("bake a.abc --out out --json --name").arg(name)).exits(0).json();
        assert_eq!(manifest["name"], name);
        assert!(sandbox.path(&format!("out/geo/{stem}_mesh.fbx")).is_file(), "{name}: {:?}", sandbox.hashes("out"));
        Asset::open(&sandbox.path("out")).assert_plays(&scene);
        sandbox.run("verify out").exits(0);
    }
}

#[test]
fn awkward_paths_objects_and_face_sets_bake() {
    let cube =
        Shape::cube().face_set("ns:内側 \"a\"", [0]).face_set("x:y", [1]).face_set("x?y", [2]).face_set("X_Y", [3]);
    let scene = Scene::new(2, [piece("rig:岩 'one'", cube, |t| stock::tumble(0, t))]);
    let (sandbox, source, out) = (Sandbox::empty(), "my caches/壁 'v2'.abc", "出力 folder");
    sandbox.write(source, scene.alembic());
    let manifest =
        finish(sandbox.command("bake --json --objects").args(["/rig:岩 'one'", source, "--out", out])).exits(0).json();
    assert_eq!(manifest["name"], "壁 'v2'");
    let materials = manifest["materials"].as_array().unwrap();
    assert!(materials.iter().any(|material| material["slot"] == "ns:内側 \"a\""), "{materials:?}");
    // Slots must not share a file, even on a disk that ignores case.
    let paths: std::collections::BTreeSet<_> =
        materials.iter().map(|m| m["path"].as_str().unwrap().to_lowercase()).collect();
    assert_eq!(paths.len(), 5, "{paths:?}");
    assert!(paths.iter().all(|path| !path.contains([':', '"', '?'])), "{paths:?}");
    Asset::open(&sandbox.path(out)).assert_plays(&scene);
    finish(sandbox.command("verify").arg(out)).exits(0);
}

#[test]
fn source_scale_and_up_convert_to_metres_and_y_up() {
    for (mode, scene) in stock::all(3) {
        let asset = bake(&scene, "--source-scale 0.5 --source-up z");
        assert_eq!(asset.mode, mode);
        let truth: Vec<Vec3> = scene.points(2.0).iter().map(|p| 0.5 * vec3(p.x, p.z, -p.y)).collect();
        asset.assert_shows(2.0, &truth, 0.003);
    }
    let corners = bake(&stock::cloth(2), "--source-up z").corners(1.0);
    assert!(corners.iter().all(|corner| corner.normal.y > 0.7));
}

#[test]
fn objects_are_chosen_by_pattern() {
    let cube = |name: &str, x: f32| piece(name, Shape::cube(), move |t| shift(2.0 * x, t * (1.0 + x), 0.0));
    let wall = group("wall", |_| Mat4::IDENTITY).child(cube("brick1", 0.0)).child(cube("brick2", 1.0));
    let sandbox = Sandbox::with(&Scene::new(2, [wall.child(cube("brick10", 2.0)), cube("floor", 3.0)]));
    let cases: [(&str, &[i32]); 7] = [
        ("/wall", &[0, 1, 2]),
        ("/wall/brick1", &[0]),
        ("/wall/brick?", &[0, 1]),
        ("*brick1*", &[0, 2]),
        ("!/wall", &[3]),
        ("/wall,!*brick2", &[0, 2]),
        ("/floor --objects /wall/brick2", &[1, 3]),
    ];
    for (patterns, wanted) in cases {
        let points = sandbox.bake(&format!("--objects {patterns}")).points(0.0);
        let found: std::collections::BTreeSet<i32> = points.iter().map(|p| (p.x / 2.0).round() as i32).collect();
        assert_eq!(Vec::from_iter(found), wanted, "{patterns}");
    }
    assert_says(&sandbox.try_bake("--objects /roof").exits(1).json()["error"], &["/roof"]);
}

#[test]
fn compression_changes_the_size_and_no_texel() {
    let sandbox = Sandbox::with(&stock::cloth(40));
    let [(zip, small), (none, large)] = ["zip", "none"].map(|compression| {
        let asset = sandbox.bake(&format!("--precision half --compression {compression}"));
        (asset, sandbox.path("out/tex/a_pos.exr").metadata().unwrap().len())
    });
    assert!(small < large, "{small} {large}");
    assert!(zip.textures.iter().all(|(name, image)| image.texels == none.textures[name].texels));
}

#[test]
fn bad_usage_exits_2_and_writes_nothing() {
    let sandbox = Sandbox::with(&stock::cloth(2));
    let flags = [
        "--mode jelly",
        "--precision double",
        "--tolerance fine",
        "--tolerance=-1mm",
        "--tolerance 0mm",
        "--frames 5-1",
        "--frames x",
        "--fps 0",
        "--fps nan",
        "--source-fps=-24",
        "--source-scale 0",
        "--source-up x",
        "--compression piz",
        "--engine godot",
        "--shader toon",
        "--no-such-flag",
    ];
    let commands =
        ["", "bake", "melt a.abc", "inspect", "verify", "decode out --frame x --out x.obj"].map(String::from);
    for line in flags.map(|flag| format!("bake a.abc {flag}")).into_iter().chain(commands) {
        let outcome = sandbox.run(&line);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(2), ""), "{line}: {outcome:?}");
        assert!(!outcome.stderr.is_empty(), "{line}");
    }
    assert_eq!(sandbox.snapshot("").len(), 1);
}

#[test]
fn bad_usage_is_json_too() {
    Sandbox::empty().run("bake a.abc --json --mode jelly").exits(2).refuses("settings", &["jelly"]);
}

#[test]
fn help_lists_the_commands_and_settings() {
    let sandbox = Sandbox::empty();
    assert_says(&sandbox.run("--help").exits(0).stdout, &["bake", "inspect", "decode", "verify"]);
    assert_says(&sandbox.run("bake --help").exits(0).stdout, &["--tolerance", "--source-up", "--objects", "--force"]);
    assert_says(&sandbox.run("--version").exits(0).stdout, &[env!("CARGO_PKG_VERSION")]);
}
