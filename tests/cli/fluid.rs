//! Meshes whose topology changes.

use crate::support::*;

#[test]
fn each_frame_has_its_own_triangles_and_none_is_blended() {
    let scene = stock::liquid(7);
    let asset = bake(&scene, "");
    assert_eq!(asset.mode, "fluid");
    asset.assert_plays(&scene);
    for frame in 0..7 {
        let triangles = asset.triangles(frame as f32 + 0.5);
        assert_eq!(triangles.len(), 10 * (4 + frame % 5));
        assert!(triangles.iter().all(|t| t.area().z > 0.0 && t.corners.iter().all(|corner| corner.normal.z > 0.7)));
    }
}

#[test]
fn new_faces_over_the_same_points_are_a_fluid() {
    let scene = Scene::of(2, |t| {
        let corners = vec![Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.8), Vec3::Y];
        Shape::new(
            corners,
            if t == 0.0 { [[0, 1, 2], [0, 2, 3]] } else { [[0, 1, 3], [1, 2, 3]] }.map(Vec::from).into(),
        )
    });
    let asset = bake(&scene, "");
    assert_eq!(asset.mode, "fluid");
    let flat = |frame| asset.triangles(frame).iter().filter(|triangle| degrees(triangle.area(), Vec3::Z) < 1.0).count();
    assert_eq!((flat(0.0), flat(1.0)), (0, 1));
}

#[test]
fn empty_frames_show_nothing() {
    let scene = Scene::of(6, |t| match t as u32 {
        0 | 3 | 5 => Shape::default(),
        n => Shape::grid(2 + n, 3, |uv| stock::wave(uv, t)).without("uv"),
    });
    let asset = bake(&scene, "");
    assert_eq!([0.0, 1.0, 3.0, 4.0, 5.0].map(|frame| asset.triangles(frame).len()), [0, 18, 0, 36, 0]);
    asset.assert_plays(&scene);
}

#[test]
fn faces_keep_their_material_as_the_sets_change() {
    // Foam covers the first `t` of the unit cells.
    let scene = Scene::of(4, |t| {
        let (foam, cells) = (t as u32, 6 - t as u32);
        let strip = Shape::grid(cells, 1, |uv| vec3(uv.x * cells as f32, uv.y, 0.1 * t)).without("uv");
        strip.face_set("foam", 0..foam).face_set("water", foam..cells)
    });
    let asset = bake(&scene, "");
    asset.assert_plays(&scene);
    for frame in [0.0, 1.0, 2.0, 3.0] {
        let triangles = asset.triangles(frame);
        assert_eq!(triangles.len(), 2 * (6 - frame as usize));
        for triangle in triangles {
            assert_eq!(triangle.material.contains("foam"), triangle.centre().x < frame, "frame {frame}: {triangle:?}");
        }
    }
}

#[test]
fn uvs_direct_the_tangents_and_their_loss_is_reported() {
    let asset = bake(&Scene::of(3, |t| Shape::grid(3 + t as u32, 3, |uv| uv.perp().extend(0.2 * t))), "");
    let corners = asset.corners(2.0);
    assert_eq!(corners.len(), 90);
    assert!(corners.iter().all(|corner| degrees(corner.tangent, Vec3::Y) < 2.0), "{corners:?}");
    assert_says(asset.warnings(), &["/shape", "UVs"]);
}

#[test]
fn modes_that_need_fixed_topology_refuse_a_fluid() {
    let sandbox = Sandbox::with(&stock::liquid(3));
    for mode in ["soft", "rigid"] {
        assert_says(&sandbox.try_bake(&format!("--mode {mode}")).exits(1).json()["error"], &["/shape", "fluid"]);
    }
}
