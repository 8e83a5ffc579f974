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
fn uvs_are_kept_and_direct_the_tangents() {
    let asset = bake(&Scene::of(3, |t| Shape::grid(3 + t as u32, 3, |uv| uv.perp().extend(0.2 * t))), "");
    let corners = asset.corners(2.0);
    assert_eq!(corners.len(), 90);
    assert!(corners.iter().all(|corner| degrees(corner.tangent, Vec3::Y) < 2.0), "{corners:?}");
    assert!(corners.iter().all(|corner| corner.uv.perp().abs_diff_eq(corner.position.truncate(), 2e-3)), "{corners:?}");
    assert_eq!(asset.warnings(), &json!([]));
}

#[test]
fn modes_that_need_fixed_topology_refuse_a_fluid() {
    let sandbox = Sandbox::with(&stock::liquid(3));
    for mode in ["soft", "rigid"] {
        assert_says(&sandbox.try_bake(&format!("--mode {mode}")).exits(1).json()["error"], &["/shape", "fluid"]);
    }
}

/// A unit square, and 2 mm beside it two that lie almost on each other.
fn squares() -> Scene {
    Scene::of(2, |t| {
        let square = |x: f32| Shape::grid(1, 1, move |uv| vec3(uv.x + x, uv.y, t)).without("uv");
        Shape::merged([square(0.0), square(1.002), square(1.003)]).with_each("low", |p| f32::from(p.y < 0.5))
    })
}

#[test]
fn fusing_joins_near_points_everywhere_or_in_a_group_and_overlaps_are_cleaned() {
    for (flags, points, triangles) in [
        ("", 12, 6),
        ("--fuse 5mm", 6, 6),
        ("--fuse 5mm --fuse-group low", 9, 6),
        ("--fuse 5mm --overlaps merge", 6, 4),
        ("--fuse 5mm --overlaps delete", 4, 2),
    ] {
        let asset = bake(&squares(), &format!("--mode fluid --precision float {flags}"));
        let places =
            std::collections::HashSet::<_>::from_iter(asset.points(1.0).iter().map(|p| p.to_array().map(f32::to_bits)));
        assert_eq!(
            (places.len(), asset.triangles(1.0).len(), asset.claim("/slot_count") as usize / 3),
            (points, triangles, triangles),
            "{flags}"
        );
    }
    Sandbox::with(&squares()).try_bake("--mode fluid --fuse 9m").refuses("settings", &["--fuse"]);
}

#[test]
fn a_houdini_point_group_limits_fusing() {
    let sandbox = Sandbox::empty();
    let geometry = r#"["pointcount",6,"vertexcount",6,"primitivecount",2,"topology",["pointref",["indices",[0,1,2,3,4,5]]],
        "attributes",["pointattributes",[[["type","numeric","name","P"],["size",3,"values",["size",3,"tuples",
        [[0,0,0],[0,1,0],[1,0,0],[1.001,0,0],[0,1.001,0],[1,1,0]]]]]]],
        "primitives",[[["type","Polygon_run"],["startvertex",0,"nprimitives",2,"nvertices_rle",[3,2]]]],
        "pointgroups",[[["name","rim"],["selection",["unordered",["boolRLE",[2,false,2,true,2,false]]]]]]]"#;
    sandbox.write("a.geo", geometry);
    sandbox.json("bake a.geo --out out --mode fluid --precision float --fuse 5mm --fuse-group rim");
    let points = Asset::open(&sandbox.path("out")).points(0.0);
    assert!(points.contains(&vec3(0.0, 1.001, 0.0)) && !points.contains(&vec3(1.001, 0.0, 0.0)));
}

#[test]
fn surface_uvs_play_from_the_alphas_or_from_red_and_green() {
    let scene = Scene::of(3, |t| Shape::grid(4 + t as u32, 5, |uv| stock::wave(uv, t)));
    let sandbox = Sandbox::with(&scene);
    for place in ["rg", "alphas"] {
        for corner in sandbox.bake(&format!("--surface-uvs {place}")).corners(2.0) {
            assert!(
                corner.uv.abs_diff_eq(corner.position.truncate() - vec2(0.2, 0.3), 0.003),
                "{place}: {}",
                corner.uv
            );
        }
    }
    Sandbox::with(&stock::liquid(3)).try_bake("--surface-uvs rg").refuses("input", &["--surface-uvs", "uv"]);
}

#[test]
fn uvs_that_tile_far_keep_their_precision() {
    let tiled = |t: f32| {
        Shape::grid(3 + t as u32, 3, |uv| uv.extend(0.2 * t)).without("uv").with_each("uv", |p| p.truncate() * 37.3)
    };
    for flags in ["", "--compress-normals", "--engine unreal"] {
        let sandbox = Sandbox::with(&Scene::of(3, tiled));
        sandbox.try_bake(flags).exits(0);
        for corner in sandbox.decoded(1.0).iter().flat_map(|triangle| triangle.corners) {
            let on_grid = (corner.position.truncate() * 12.0).round() / 12.0;
            assert!(corner.uv.abs_diff_eq(on_grid * 37.3, 1e-4), "{flags}: {corner:?}");
        }
        sandbox.json("verify out");
    }
}
