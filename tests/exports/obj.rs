//! OBJ.

use crate::support::*;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn data() -> Sandbox {
    Sandbox::with_data("exports/obj")
}

fn baked(text: &str) -> Asset {
    let sandbox = Sandbox::empty();
    sandbox.write("a.obj", text);
    sandbox.bake_source("a.obj")
}

#[test]
fn one_zero_byte_may_end_a_file_but_a_run_of_them_is_unwritten() {
    let sandbox = data();
    assert_eq!(sandbox.bake_source("trailing_nul.obj").triangles(0.0).len(), 4);
    sandbox.write("a.obj", format!("{TRIANGLE}f 1 2 3\n{}", "\0".repeat(20)));
    sandbox.try_source("a.obj").refuses("input", &["cut short"]);
}

#[test]
fn a_face_without_uvs_leaves_the_others_theirs() {
    let triangles = data().bake_source("unmapped_face.obj").triangles(0.0);
    let is_mapped = |triangle: &&Triangle| {
        triangle.corners.map(|corner| corner.uv).into_iter().sum::<Vec2>().abs_diff_eq(Vec2::ONE, 1e-5)
    };
    assert_eq!((triangles.len(), triangles.iter().filter(is_mapped).count()), (4, 3));
}

#[test]
fn a_face_without_normals_leaves_the_others_theirs() {
    for lacking in ["f 2 4 3", "f 2/0/0 4/0/0 3/0/0", "vn -nan(ind) -1.#IND00 nan\nf 2//2 4//2 3//2"] {
        let asset = baked(&format!("{TRIANGLE}v 1 1 0\nvn 0.6 0 0.8\nf 1//1 2//1 3//1\n{lacking}\n"));
        for triangle in asset.triangles(0.0) {
            let wanted = if triangle.centre().x < 0.5 { vec3(0.6, 0.0, 0.8) } else { Vec3::Z };
            assert!(triangle.corners.iter().all(|corner| degrees(corner.normal, wanted) < 1.0), "{triangle:?}");
        }
    }
}

#[test]
fn smoothing_groups_say_which_edges_are_hard() {
    for (first, second, fold, is_smooth) in
        [("1", "1", 90.0, true), ("1", "2", 20.0, false), ("off", "0", 20.0, false), ("3", "3", 120.0, true)]
    {
        let flap = turn(Vec3::Y, fold).transform_point3(Vec3::X);
        // A third face, far away, makes the groups of the last case differ.
        let extra = if first == "3" { "v 9 0 0\nv 9 1 0\nv 9 0 1\ns off\nf 5 6 7\n" } else { "" };
        let asset = baked(&format!(
            "v 0 0 0\nv 0 1 0\nv -1 0 0\nv {} 0 {}\ns {first}\nf 1 2 3\ns {second}\nf 1 4 2\n{extra}",
            flap.x, flap.z
        ));
        for triangle in asset.triangles(0.0) {
            for corner in triangle.corners {
                let is_on_hinge = corner.position.with_y(0.0).length() < 0.01;
                let wanted = if is_smooth && is_on_hinge { fold / 2.0 } else { 0.0 };
                assert_near(degrees(corner.normal, triangle.area()), wanted, 1.0);
            }
        }
    }
}

#[test]
fn colours_are_srgb_unless_houdini_or_vatkit_wrote_them() {
    let (sandbox, linear) = (data(), vec3(0.2, 0.05, 0.5));
    let check = |asset: Asset, wanted: Vec3| {
        let color = asset.corners(0.0)[0].color.truncate();
        assert!(color.abs_diff_eq(wanted, 5e-3), "{color} is not {wanted}");
    };
    check(sandbox.bake_source("blender_painted.obj"), linear);
    sandbox.decoded(0.0);
    check(sandbox.bake_source("pose.obj"), linear);
    let painted = |color: &str| TRIANGLE.replace('\n', &format!(" {color}\n")) + "f 1 2 3\n";
    check(baked(&format!("# File exported by Houdini 20.0.506\n{}", painted("0.2 0.05 0.5"))), linear);
    check(baked(&painted("124 63 188")), linear);
    check(baked(&format!("{TRIANGLE}#MRGB 007c3fbc007c3fbc\n#MRGB ff7c3fbc\nf 1 2 3\n")), linear);
}

#[test]
fn points_without_a_colour_are_white() {
    for corner in baked("v 0 0 0\nv 1 0 0 1 0 0\nv 0 1 0\nf 1 2 3\n").corners(0.0) {
        assert_eq!(corner.color.truncate(), if corner.position.x > 0.5 { Vec3::X } else { Vec3::ONE });
    }
}

#[test]
fn a_base_colour_maps_scale_and_offset_move_its_own_faces_uvs() {
    let sandbox = Sandbox::empty();
    let faces = "usemtl tiled\nf 1/1 2/1 3/1\nusemtl plain\nf 3/1 2/1 1/1\n";
    sandbox.write("a.obj", format!("mtllib my look.mtl\n{TRIANGLE}vt 0.25 0.5\n{faces}"));
    for (options, wanted, sources) in [("-o 0.5 -s 2 3 1", vec2(1.0, 1.5), 2), ("-s 1 1 1", vec2(0.25, 0.5), 1)] {
        sandbox
            .write("my look.mtl", format!("newmtl tiled\nmap_Kd {options} a.png\nnewmtl plain\nmap_Ks -s 5 5 a.png\n"));
        let asset = sandbox.bake_source("a.obj");
        assert_eq!(asset.manifest["sources"].as_array().unwrap().len(), sources);
        for triangle in asset.triangles(0.0) {
            assert_eq!(triangle.corners[0].uv, if triangle.area().z > 0.0 { wanted } else { vec2(0.25, 0.5) });
        }
    }
}

#[test]
fn mayas_comment_states_the_unit() {
    for (unit, metres) in [("centimeters", 0.01), ("inches", 0.0254)] {
        let text = format!("# This file uses {unit} as units for non-parametric coordinates.\n\n{TRIANGLE}f 1 2 3\n");
        assert_spans(&baked(&text).points(0.0), [0.0; 3], [metres, metres, 0.0]);
    }
}

#[test]
fn a_face_of_two_points_is_skipped_unless_the_file_stops_in_it() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.obj", format!("# C:\\exports\\\n{TRIANGLE}f\nf 1 2\nf 1 2 \\\n3\n"));
    assert_eq!(sandbox.bake_source("a.obj").triangles(0.0).len(), 1);
    sandbox.write("a.obj", format!("{TRIANGLE}f 1 2 3\nf 1 2"));
    sandbox.try_source("a.obj").refuses("input", &["cut short", "line 5"]);
}
