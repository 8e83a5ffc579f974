//! The textures' size, encoding and file format.

use crate::support::*;

fn size(asset: &Asset, texture: &str) -> (usize, usize) {
    (asset.textures[texture].width, asset.textures[texture].height)
}

#[test]
fn width_and_padding_give_the_formats_worked_example() {
    let scene = Scene::of(50, |t| Shape::grid(49, 49, |uv| stock::wave(uv, t)));
    assert_eq!(size(&bake(&scene, "--width 1024"), "_posTexture"), (1024, 150));
    let padded = bake(&scene, "--width 1024 --pad");
    assert_eq!(size(&padded, "_rotTexture"), (1024, 256));
    padded.assert_shows(10.0, &scene.points(10.0), 0.002);
    Sandbox::with(&scene).try_bake("--width 8").refuses("limit", &["--width 8", "raise --width to 16"]);
}

#[test]
fn every_format_plays_at_every_depth_that_it_holds() {
    for (mode, scene) in stock::all(3) {
        for flags in
            ["png --precision 16bit", "tiff --precision 16bit --pad", "tiff --precision half", "tga --split-positions"]
        {
            let sandbox = Sandbox::with(&scene);
            let asset = sandbox.bake(&format!("--image-format {flags}"));
            // Splitting does nothing for the rotations of pieces.
            asset.assert_plays_within(&scene, if mode == "rigid" && flags.starts_with("tga") { 0.02 } else { 0.004 });
            assert!(asset.manifest["textures"][0]["path"].as_str().unwrap().contains(&flags[..3]), "{mode} {flags}");
            assert_eq!(sandbox.json("verify out")["ok"], true);
        }
    }
}

#[test]
fn png_takes_16_bits_where_8_are_too_few() {
    let asset = bake(&stock::cloth(3), "--image-format png --tolerance 0.1mm");
    assert_eq!(asset.manifest["precision"], "16bit");
    asset.assert_plays_within(&stock::cloth(3), 3e-5);
}

#[test]
fn split_halves_keep_hundredths_of_a_millimetre() {
    let scene = Scene::of(3, |t| Shape::grid(4, 4, |uv| stock::wave(uv, t) + 9.0 * t));
    bake(&scene, "--split-positions --precision half").assert_plays_within(&scene, 1e-5);
}

#[test]
fn a_lookup_table_has_its_own_width_and_format() {
    let scene = stock::liquid(3);
    let asset = bake(&scene, "--lookup-width 50 --width 20 --lookup-format exr --pad --precision half");
    assert_eq!((size(&asset, "_lookupTable"), size(&asset, "_posTexture")), ((64, 16), (32, 8)));
    asset.assert_plays(&scene);
}

#[test]
fn compressed_normals_need_no_rotation_texture() {
    let sandbox = Sandbox::with(&stock::cloth(3));
    let asset = sandbox.bake("--compress-normals");
    assert!(asset.material.keyword("_B_UNLOAD_ROT_TEX") && !asset.textures.contains_key("_rotTexture"));
    assert!((0.5..10.0).contains(&asset.claim("/error/max_normal_degrees")));
    assert_eq!(sandbox.json("verify out")["ok"], true);
}

#[test]
fn crops_and_single_channels_hold_what_the_whole_textures_do() {
    let sandbox =
        Sandbox::with(&Scene::of(3, |t| Shape::grid(4, 4, |uv| stock::wave(uv, t)).with_each("heat", |p| 3.0 * p.x)));
    let asset = sandbox.bake("--width 10 --pad --position-alpha heat --crop raw --split-channels xyz-w");
    let [crop, xyz, w] =
        ["1f", "XYZ", "W"].map(|part| Image::import(&sandbox.path(&format!("out/tex/a_pos_{part}.exr"))));
    let whole = &asset.textures["_posTexture"];
    assert_eq!((crop.width, crop.height, whole.width), (10, 3, 16));
    for vertex in asset.vertices() {
        assert_near(
            crop.sample(vec2(vertex.uvs[1].x, 3.0 * (1.0 - vertex.uvs[1].y))).w,
            3.0 * vertex.position.x,
            0.004,
        );
    }
    assert!((0..whole.texels.len()).all(|index| xyz.texels[index].with_w(w.texels[index].x) == whole.texels[index]));
    sandbox.bake("");
    assert!(!sandbox.path("out/tex/a_pos_1f.exr").exists() && !sandbox.path("out/tex/a_pos_W.exr.meta").exists());
}

#[test]
fn settings_that_cannot_go_together_are_both_named_before_the_source_is_read() {
    let sandbox = Sandbox::empty();
    for (one, other) in [
        ("--split-positions", "--precision float"),
        ("--image-format tga", "--precision 16bit"),
        ("--compress-normals", "--surface-uvs alphas"),
        ("--smooth-trajectories", "--precision 8bit"),
        ("--compress-normals", "--mode rigid"),
        ("--without rotation", "--mode rigid"),
        ("--lookup-format png", "--lookup-precision half"),
    ] {
        sandbox.try_bake(&format!("{one} {other}")).refuses("settings", &[one, other]);
    }
    sandbox.try_bake("--flipbook-blend").refuses("settings", &["--flipbook-blend needs --flipbook"]);
    assert_says(bake(&stock::debris(3), "--compress-normals").warnings(), &["rigid", "--compress-normals"]);
}
