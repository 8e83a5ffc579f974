//! The tolerance, and the mode and precision that follow from it.

use crate::support::*;

#[test]
fn each_scene_gets_its_mode_with_a_reason() {
    for (mode, scene) in stock::all(5) {
        let asset = bake(&scene, "");
        assert_eq!(asset.mode, mode);
        assert!(["mode_reason", "precision_reason"].iter().all(|key| asset.manifest[key].as_str().unwrap().len() > 5));
        assert_eq!(asset.warnings(), &json!([]), "{mode}");
        asset.assert_plays(&scene);
    }
}

#[test]
fn every_mode_plays_at_every_precision() {
    for (mode, scene) in stock::all(5) {
        for (precision, limit) in [("8bit", 0.05), ("half", 0.005), ("float", 0.002)] {
            let asset = bake(&scene, &format!("--precision {precision}"));
            assert_eq!((asset.mode, &asset.manifest["precision"]), (mode, &json!(precision)));
            asset.assert_plays_within(&scene, limit);
        }
    }
}

#[test]
fn the_cheapest_precision_that_meets_the_tolerance_is_taken() {
    let scene = stock::cloth(5);
    for (tolerance, metres, precision) in [("2cm", 0.02, "8bit"), ("0.5mm", 5e-4, "half"), ("0.005mm", 5e-6, "float")] {
        let asset = bake(&scene, &format!("--tolerance {tolerance}"));
        assert_eq!(asset.manifest["precision"], precision);
        assert_near(asset.claim("/tolerance"), metres, metres * 1e-5);
        assert!(asset.claim("/error/max_normal_degrees") <= 2.0);
        asset.assert_plays_within(&scene, metres);
    }
}

#[test]
fn float_positions_leave_rotations_half() {
    let asset = bake(&stock::cloth(3), "--precision float");
    let textures = asset.manifest["textures"].as_array().unwrap();
    assert_eq!(textures.iter().map(|texture| &texture["precision"]).collect::<Vec<_>>(), ["float", "half"]);
    assert_eq!(asset.manifest["texture_bytes"], 9 * 7 * 3 * (16 + 8));
}

#[test]
fn the_worst_point_is_named_wherever_it_lies_in_a_large_mesh() {
    for point in [7, 3000, 5040] {
        let scene = Scene::of(18, move |t| {
            let mut shape = Shape::grid(70, 70, |uv| stock::wave(uv, t % 17.0));
            // The last frame is the rest pose but for one point. Between 1 and 2, halves are 1/1024 apart.
            shape.points[point].z += if t == 17.0 { 1.0004 } else { 0.0 };
            shape
        });
        let asset = bake(&scene, "--mode soft --precision half");
        assert_eq!([asset.claim("/error/worst_frame"), asset.claim("/error/worst_point")], [17.0, point as f32]);
        assert_near(asset.claim("/error/max_position"), 0.0004, 1e-6);
        asset.assert_shows(17.0, &scene.points(17.0), 0.000401);
    }
}

#[test]
fn the_claimed_error_is_the_real_one() {
    for (mode, scene) in stock::all(5) {
        let asset = bake(&scene, "--precision 8bit");
        let error = |frame: f32| distance(&asset.points(frame), &scene.points(frame));
        let worst = (0..5).map(|frame| error(frame as f32)).fold(0.0, f32::max);
        assert!(worst > 1e-4, "{mode}");
        assert_near(asset.claim("/error/max_position"), worst, 1e-5);
        assert_near(error(asset.claim("/error/worst_frame")), worst, 1e-5);
    }
}

#[test]
fn a_percentage_is_of_the_first_frame_for_meshes_and_of_the_clip_otherwise() {
    for (mode, scene) in stock::all(20) {
        let frames = if matches!(mode, "soft" | "rigid") { 1 } else { 20 };
        let points: Vec<Vec3> = (0..frames).flat_map(|frame| scene.points(frame as f32)).collect();
        assert_near(bake(&scene, "--tolerance 2%").claim("/tolerance"), 0.02 * diagonal(&points), 1e-5);
    }
}

/// It has enough faces for the survey to sample them, and its pinned edge keeps its area.
#[test]
fn a_large_curtain_that_unfurls_is_measured_by_its_largest_frame() {
    let curtain = |t: f32| {
        let open = 0.002 + 0.998 * t / 3.0;
        Shape::grid(256, 256, |uv| vec3(10.0 * (uv.x.min(0.035) + (uv.x - 0.035).max(0.0) * open), 0.5 * uv.y, 0.0))
    };
    let scene = Scene::of(4, curtain);
    assert_near(bake(&scene, "").claim("/tolerance"), 0.001 * diagonal(&scene.points(3.0)), 1e-6);
}

#[test]
fn a_mesh_that_grows_from_nothing_is_measured_by_its_largest_frame() {
    let scene = Scene::of(5, |t| Shape::grid(4, 4, |uv| stock::wave(uv, t) * [0.01, 0.5, 2.0, 1.0, 0.7][t as usize]));
    assert_near(bake(&scene, "").claim("/tolerance"), 0.001 * diagonal(&scene.points(2.0)), 1e-6);
}

#[test]
fn a_stated_tolerance_that_is_missed_fails_and_the_default_warns() {
    // Over metres of travel, a byte is far too coarse.
    let sandbox = Sandbox::with(&Scene::of(5, |t| Shape::grid(8, 6, |uv| stock::wave(uv, t) + 0.77 * t)));
    sandbox
        .try_bake("--precision 8bit --tolerance 0.1%")
        .refuses("tolerance", &["/shape", "point", "frame", "--precision"]);
    assert!(sandbox.snapshot("out").is_empty());
    assert_says(sandbox.bake("--precision 8bit").warnings(), &["tolerance"]);
}
