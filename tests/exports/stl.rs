//! STL.

use crate::support::*;

#[test]
fn a_sequence_keeps_its_topology() {
    let sandbox = Sandbox::with_data("exports/stl");
    let asset = sandbox.bake_source("crate_####.stl --source-fps 24");
    assert_eq!((asset.mode, &asset.manifest["frame_count"]), ("soft", &json!(3)));
    assert_spans(&asset.points(2.0), [-0.5, -1.0, -0.5], [0.5, 1.0, 0.5]);
    assert!(asset.triangles(2.0).iter().all(|triangle| triangle.area().dot(triangle.centre()) > 0.0));
    assert_eq!(sandbox.json("inspect crate_0000.stl")["point_count"], 8);
}

#[test]
fn text_may_hold_several_solids_in_any_case_and_normals_that_are_no_numbers() {
    let text = |x: f32| String::from_utf8(Shape::cube().placed(shift(x, 0.0, 0.0)).stl(false)).unwrap();
    let sandbox = Sandbox::empty();
    let second = text(2.0).replace("normal 0 0 0", "normal nan -nan(ind) nan").to_uppercase();
    sandbox.write("a.stl", format!("\u{feff} solid\nendsolid\n{}{second}", text(0.0).replace('\n', "\r\n")));
    assert_spans(&sandbox.bake_source("a.stl").points(0.0), [-0.5; 3], [2.5, 0.5, 0.5]);
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let (sandbox, mut random) = (Sandbox::empty(), fastrand::Rng::with_seed(2));
    for whole in [Shape::cube().stl(false), Shape::cube().stl(true)] {
        for cut in (0..8).map(|_| random.usize(1..whole.len() - 11)).chain([84, 134, whole.len() - 11]) {
            sandbox.write("a.stl", &whole[..cut]);
            sandbox.try_source("a.stl").refuses("input", &["cut short"]);
        }
    }
}

#[test]
fn pieces_that_touch_on_some_frames_stay_pieces() {
    let pieces = |frame: f32| Shape::merged([Shape::cube(), Shape::cube().placed(shift(1.0 + frame, 0.0, 0.0))]);
    let sandbox = Sandbox::empty();
    (0..3_u8).for_each(|frame| sandbox.write(&format!("in/{frame}.stl"), pieces(frame.into()).stl(true)));
    let asset = sandbox.bake_source("in");
    assert_eq!((asset.mode, &asset.manifest["piece_count"]), ("rigid", &json!(2)));
    asset.assert_plays(&Scene::of(3, pieces));
}

#[test]
fn faces_that_are_only_as_many_on_each_frame_are_not_matched() {
    let (sandbox, mut random) = (Sandbox::empty(), fastrand::Rng::with_seed(4));
    for frame in 0..3_u8 {
        let mut shape = Shape::grid(8, 6, |uv| stock::wave(uv, frame.into()));
        random.shuffle(&mut shape.faces);
        sandbox.write(&format!("in/{frame}.stl"), shape.stl(true));
    }
    assert_eq!(sandbox.bake_source("in").mode, "fluid");
}

#[test]
fn facets_have_their_own_colour_or_that_of_the_header() {
    let mut bytes = Shape::polygon(&[Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.0), Vec3::Y]).stl(true);
    bytes[..10].copy_from_slice(b"COLOR=\0\0\xff\xff");
    (bytes[132], bytes[183]) = (31, 0x80);
    let sandbox = Sandbox::empty();
    sandbox.write("a.stl", bytes);
    for triangle in sandbox.bake_source("a.stl").triangles(0.0) {
        assert_eq!(triangle.corners[0].color.truncate(), if triangle.centre().x > 0.5 { Vec3::X } else { Vec3::Z });
    }
}
