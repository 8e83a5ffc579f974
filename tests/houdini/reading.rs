//! Decoding, inspecting and verifying made-up exports.

use crate::exporter::{BYTES, Export, RIGID, SOFT};
use crate::support::*;

const AXES: [&str; 4] = ["right-y", "right-z", "left-y", "left-z"];
const EXACT: f32 = 1e-5;
/// Half a step of the box's diagonal.
const BYTE: f32 = 0.0075;

fn problems(sandbox: &Sandbox) -> String {
    sandbox.run("verify in --json").json()["problems"].to_string()
}

#[test]
fn each_mode_plays_in_all_axes_and_units_without_being_told() {
    for (axes, units) in AXES.into_iter().zip([1.0 / 0.3048, 2.5, 1.0, 100.0]) {
        for mode in ["soft", "rigid"] {
            let export = Export { mode, axes, units, data_file: false, very_high_pivots: axes == "left-z", ..SOFT };
            let sandbox = export.write();
            let info = sandbox.json("inspect in");
            assert_eq!([&info["kind"], &info["mode"], &info["axes"]], ["bake", mode, axes]);
            assert_eq!((&info["frame_count"], &info["fps"]), (&json!(5), &Value::Null));
            assert_says(&info["warnings"], &["unknown rate"]);
            export.assert_plays(&sandbox, "in", EXACT);
            assert_eq!(problems(&sandbox).contains("Z-up rotations"), axes == "right-z");
        }
        let sprites = Export { mode: "sprite", axes, units, ..SOFT };
        sprites.assert_plays(&sprites.write(), "in", EXACT);
    }
}

#[test]
fn every_image_format_is_read() {
    for (image, hdr, tolerance) in [
        ("png", false, BYTE),
        ("tga", false, BYTE),
        ("tiff", false, BYTE),
        ("16.png", false, 4e-5),
        ("tiff", true, EXACT),
    ] {
        let export = Export { image, hdr, ..SOFT };
        export.assert_plays(&export.write(), "in", tolerance);
    }
}

#[test]
fn padding_and_split_positions_play() {
    for axes in AXES {
        for (export, tolerance) in [(SOFT, EXACT), (BYTES, BYTE / 100.0)] {
            let export = Export { axes, padded: true, split: true, ..export };
            export.assert_plays(&export.write(), "in", tolerance);
        }
    }
}

#[test]
fn pieces_that_start_turned_are_repaired_between_frames_too() {
    let export = Export { first_orientation: Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), 0.9), ..RIGID };
    let sandbox = export.write();
    assert_says(&problems(&sandbox), &["turned pieces"]);
    assert!(!problems(&RIGID.write()).contains("turned pieces"));
    sandbox.json("adopt in");
    for switch in ["_B_interpolate", "_B_animateFirstFrame"] {
        sandbox.edit("in/unity/a_mat.mat", &format!("{switch}: 0"), &format!("{switch}: 1"));
    }
    (0..9).for_each(|halves| export.assert_frame(&sandbox, "in", halves as f32 / 2.0, 1e-4));
}

#[test]
fn pieces_survive_8_bit_alpha() {
    let export = Export { mode: "rigid", axes: "right-y", ..BYTES };
    let sandbox = export.write();
    export.assert_plays(&sandbox, "in", 2.0 * BYTE);
    assert_says(&problems(&sandbox), &["8-bit rigid alpha"]);
}

#[test]
fn one_of_several_assets_must_be_chosen() {
    let (sandbox, other) = (SOFT.write(), Export { name: "a_b", data_file: false, ..RIGID });
    other.write_into(&sandbox);
    std::fs::rename(sandbox.path("in/geo/a_b_mesh.fbx"), sandbox.path("in/geo/a_b_mesh_5F_25FPS.fbx")).unwrap();
    sandbox.run("inspect in --json").refuses("input", &["a, a_b", "--name"]);
    sandbox.run("inspect in --name c --json").refuses("input", &["a, a_b"]);
    assert_eq!(sandbox.json("inspect in --name a")["fps"], 30.0);
    assert_eq!(sandbox.json("inspect in/tex/a_b_rot.exr")["fps"], 25.0);
    other.assert_plays(&sandbox, "in/geo/a_b_mesh_5F_25FPS.fbx", EXACT);
    assert_says(&sandbox.run("inspect in/tex --name a").stdout, &["HDR textures", "2 rows per frame"]);
}

#[test]
fn ambiguity_names_the_flag() {
    let export = Export { mode: "sprite", data_file: false, ..BYTES };
    let sandbox = export.write();
    sandbox.run("inspect in --json").refuses("input", &["ambiguous", "--axes"]);
    export.assert_plays(&sandbox, "in --axes left-y", BYTE);
    std::fs::copy(sandbox.path("in/tex/a_pos.png"), sandbox.path("in/tex/a_rot.png")).unwrap();
    sandbox.run("inspect in --axes left-y --json").refuses("input", &["ambiguous", "--mode"]);
    sandbox.json("inspect in --axes left-y --mode sprite");
}

#[test]
fn missing_and_damaged_files_are_named() {
    for file in ["geo/a_mesh.fbx", "tex/a_pos.tga", "tex/a_rot.tga", "data/a_data.json"] {
        let (sandbox, path) = (Export { mode: "rigid", image: "tga", ..BYTES }.write(), format!("in/{file}"));
        let bytes = std::fs::read(sandbox.path(&path)).unwrap();
        for at in (0..bytes.len()).step_by(bytes.len() / 24) {
            let mut damaged = bytes.clone();
            damaged[at] ^= 9;
            sandbox.write(&path, damaged);
            assert!(matches!(sandbox.run("verify in").status, Some(0 | 1)));
        }
        sandbox.write(&path, &bytes[..20]);
        sandbox.run("verify in --json").refuses("input", &[file]);
    }
    let sandbox = Export { split: true, ..SOFT }.write();
    std::fs::remove_file(sandbox.path("in/tex/a_pos2.exr")).unwrap();
    sandbox.run("inspect in --json").refuses("input", &["a_pos2"]);
    std::fs::rename(sandbox.path("in/tex/a_pos.exr"), sandbox.path("in/tex/a_pos_1f.exr")).unwrap();
    sandbox.run("inspect in --json").refuses("input", &["first frame"]);
}
