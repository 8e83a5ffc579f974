//! `adopt` on made-up exports. Materials are judged by the stock shaders' own arithmetic.

use crate::exporter::{BYTES, Export, RIGID, SOFT};
use crate::support::*;

const MATERIAL: &str = "in/unity/a_mat.mat";

fn float(sandbox: &Sandbox, name: &str) -> f32 {
    let (text, key) = (sandbox.text(MATERIAL), format!("- {name}: "));
    text.lines().find_map(|line| line.trim().strip_prefix(&key)?.parse().ok()).unwrap()
}

/// The export has the flaw, decodes all the same, and is in order once adopted.
#[track_caller]
fn corrected(export: Export, flaw: &str, tolerance: f32) -> Sandbox {
    let sandbox = export.write();
    assert_says(&sandbox.run("verify in --json").exits(1).json()["problems"], &[flaw]);
    export.assert_plays(&sandbox, "in", tolerance);
    sandbox.json("adopt in");
    assert_says(&sandbox.json("verify in")["warnings"], &[flaw, "the material corrects it"]);
    export.assert_plays(&sandbox, "in", tolerance);
    assert_eq!(sandbox.json("adopt in")["changed_files"], 0);
    sandbox
}

#[test]
fn the_hdr_code_is_moved_off_its_threshold() {
    let sandbox = corrected(Export { max_z: 1.3, ..SOFT }, "HDR code", 1e-5);
    assert!((0.5..0.505).contains(&(float(&sandbox, "_boundMaxZ") * 10.0).rem_euclid(1.0)));
}

#[test]
fn padding_is_written_as_the_shaders_read_it() {
    let sandbox = corrected(Export { padded: true, ..SOFT }, "padded height", 1e-5);
    assert!((1.0 - (float(&sandbox, "_boundMaxX") * -10.0).rem_euclid(1.0) - 10.0 / 16.0).abs() < 1e-5);
}

#[test]
fn mirrored_bytes_get_swapped_bounds() {
    let sandbox = corrected(BYTES, "mirrored X", 0.0075);
    assert_eq!(["_boundMinX", "_boundMaxX"].map(|name| float(&sandbox, name)), [0.5, -1.7]);

    let both = Export { padded: true, ..BYTES }.write();
    let remaining = both.json("adopt in")["remaining"].to_string();
    assert!(remaining.contains("mirrored X") && !remaining.contains("padded height"), "{remaining}");
}

#[test]
fn edits_guids_and_data_are_kept() {
    let sandbox = Export { split: true, ..SOFT }.write();
    let exported = sandbox.snapshot("in");
    sandbox.json("adopt in");
    assert_eq!(
        ["_B_LOAD_COL_TEX", "_B_LOAD_POS_TWO_TEX", "_houdiniFPS"].map(|name| float(&sandbox, name)),
        [1., 1., 30.]
    );
    assert_says(&sandbox.text("in/geo/a_mesh.fbx.meta"), &["name: skin"]);
    sandbox.edit(MATERIAL, "_playbackSpeed: 1", "_playbackSpeed: 3");
    sandbox.edit(MATERIAL, "987a09a96b5f17d46a88a7c429d130d2", &"1".repeat(32));
    let edited = sandbox.hashes("in");

    sandbox.edit(MATERIAL, "_frameCount: 5", "_frameCount: 4");
    sandbox.edit("in/tex/a_pos.exr.meta", "sRGBTexture: 0", "sRGBTexture: 1");
    assert_says(&sandbox.run("verify in").exits(1).stderr, &["_frameCount", "sRGBTexture", "vatkit adopt"]);
    assert_eq!(sandbox.json("adopt in")["changed_files"], 2);
    assert_eq!(sandbox.hashes("in"), edited);
    let now = sandbox.snapshot("in");
    assert!(exported.iter().all(|(path, stamp)| now[path] == *stamp));

    sandbox.write(MATERIAL, "not: a material\n");
    sandbox.run("adopt in --json").refuses("input", &["a_mat.mat", "--force"]);
    sandbox.json("adopt in --force");
    sandbox.json("verify in");
}

#[test]
fn other_targets_and_our_own_bakes_are_refused() {
    let sandbox = Export { axes: "right-z", data_file: true, ..SOFT }.write();
    let before = sandbox.snapshot("in");
    sandbox.run("adopt in --json").refuses("input", &["Unity", "Unreal", "right-z"]);
    assert_eq!(sandbox.snapshot("in"), before);

    let sandbox = Sandbox::with_file(&in_repository("examples/flag.abc"));
    sandbox.try_bake("--frames 1-3").exits(0);
    sandbox.run("adopt out --json").refuses("input", &["own bake"]);
    std::fs::remove_file(sandbox.path("out/a.bake.json")).unwrap();
    sandbox.run("inspect out --json").refuses("input", &["bake.json is missing"]);
}

#[test]
fn an_export_for_unreal_gets_a_preset_and_is_left_as_it_was() {
    let sandbox = Export { axes: "left-z", units: 100.0, very_high_pivots: true, data_file: true, ..RIGID }.write();
    let before = sandbox.snapshot("in");
    assert_says(&sandbox.json("verify in")["warnings"], &["vatkit adopt"]);
    assert_eq!(sandbox.json("adopt in")["changed_files"], 1);
    assert!(before.iter().all(|(path, state)| sandbox.snapshot("in")[path] == *state));
    let preset = read_json(&sandbox.path("in/unreal/a.import.json"));
    assert_eq!(preset["mode"], "rigid");
    let parameter = |name: &str| {
        let parameter = preset["parameters"].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap();
        parameter["value"].as_f64().unwrap() as f32
    };
    let faces = read_mesh(&sandbox.path("in/geo/a_mesh.fbx"), 1.0);
    let (low, high) =
        bounds(&Vec::from_iter(faces.iter().flat_map(|face| &face.vertices).map(|vertex| vertex.position)));
    assert_near(parameter("Bound Min X"), low.x, 1e-3);
    assert_near(parameter("Bound Max Y"), high.z, 1e-3);
    assert_eq!(parameter("Houdini FPS"), 30.0);
    assert_eq!(sandbox.json("adopt in")["changed_files"], 0);
    sandbox.json("verify in");
}
