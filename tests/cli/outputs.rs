//! Which files are written, and where.

use crate::support::*;

fn listing(sandbox: &Sandbox) -> String {
    let files = sandbox.hashes("out").into_keys().map(|path| path.to_string_lossy().replace('\\', "/"));
    Vec::from_iter(files.filter(|path| !path.ends_with(".meta") && !path.ends_with(".preset"))).join(" ")
}

#[test]
fn a_flat_bake_with_a_suffix_and_a_data_file_plays() {
    let (scene, flags) = (Scene { fps: 29.97, ..stock::cloth(3) }, "--flat --mesh-suffix both --data-json");
    let sandbox = Sandbox::with(&scene);
    let asset = sandbox.bake(flags);
    asset.assert_plays(&scene);
    assert_eq!(listing(&sandbox), "a.bake.json a.prefab a_data.json a_mat.mat a_mesh_3F_29FPS.fbx a_pos.png a_rot.png");
    assert_eq!(
        read_json(&sandbox.path("out/a_data.json"))[0]["Bound Max X"].as_f64().unwrap() as f32,
        asset.material.bound("Max").x
    );
    assert_eq!(sandbox.json("verify out/a_pos.png")["ok"], true);
    let guid = guid_of(&sandbox.path("out/a_mesh_3F_29FPS.fbx"));
    sandbox.bake("--flat --mesh-suffix frames --frames 1-2");
    assert_eq!(guid_of(&sandbox.path("out/a_mesh_2F.fbx")), guid);
    assert_eq!(listing(&sandbox), "a.bake.json a.prefab a_mat.mat a_mesh_2F.fbx a_pos.png a_rot.png");
}

#[test]
fn files_can_be_left_out() {
    for (flags, files) in [
        ("--without rotation", "a.bake.json geo/a_mesh.fbx tex/a_pos.png unity/a.prefab unity/a_mat.mat"),
        ("--without material", "a.bake.json geo/a_mesh.fbx tex/a_pos.png tex/a_rot.png"),
        ("--without mesh,rotation", "a.bake.json tex/a_pos.png"),
        ("--without position --engine unreal", "a.bake.json data/a_data.json geo/a_mesh.fbx tex/a_rot.png"),
        ("--engine custom --data-json=false --flat", "a.bake.json a_mesh.fbx a_pos.png a_rot.png custom/a.import.json"),
    ] {
        let sandbox = Sandbox::with(&stock::cloth(3));
        sandbox.try_bake(flags).exits(0);
        assert_eq!(listing(&sandbox), files);
        assert_eq!(sandbox.json("verify out")["ok"], true);
        if flags.contains("mesh") {
            sandbox.run("decode out --out a.obj --json").refuses("input", &["a.bake.json", "--without"]);
        }
    }
}

#[test]
fn the_debug_plane_is_two_triangles_that_any_engine_can_have() {
    let faces = |flags: &str| bake(&stock::cloth(2), flags).faces.len();
    assert_eq!(["", "--debug-plane", "--engine unreal"].map(faces), [98, 100, 98]);
    let stock = "--engine unreal --shader sidefx";
    assert_eq!([faces(stock), faces(&format!("{stock} --debug-plane=false"))], [100, 98]);
}

#[test]
fn a_dry_run_tells_what_the_bake_will_be_and_writes_nothing() {
    let sandbox = Sandbox::with(&stock::liquid(3));
    let planned = sandbox.json("bake a.abc --out out --pad --dry-run");
    assert_says(
        &sandbox.run("bake a.abc --out out --pad --dry-run").stdout,
        &["nothing was written", "lookup 256×4", "on the GPU"],
    );
    assert!(!sandbox.path("out").exists());
    let baked = sandbox.bake("--pad").manifest;
    assert!(["textures", "texture_bytes", "error"].iter().all(|key| planned[key] == baked[key]));
}

#[test]
fn the_guide_from_houdini_names_only_flags_that_exist_and_the_manual_names_all() {
    let flags = |text: &str| {
        let words = text.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
        std::collections::BTreeSet::from_iter(
            words.filter(|word| word.starts_with("--") && word.len() > 3 && !word.ends_with('-')).map(String::from),
        )
    };
    let read = |file: &str| std::fs::read_to_string(in_repository(file)).unwrap();
    let known = flags(&Sandbox::empty().run("bake --help").stdout);
    assert_eq!(flags(&read("docs/from-houdini.md")).difference(&known).next(), None);
    assert_eq!(
        Vec::from_iter(known.difference(&flags(
            &(read("docs/commands.md")
                + &read("docs/options.md")
                + &read("docs/layers.md")
                + &read("docs/characters.md")
                + &read("docs/garments.md"))
        ))),
        ["--help"]
    );
}
