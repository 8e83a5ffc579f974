//! Frame numbers, rates and resampling.

use crate::support::*;

/// Linear in time, so that resampling it is exact.
fn stretching(frames: usize) -> Scene {
    Scene::of(frames, |t| Shape::grid(2, 2, |uv| vec3(uv.x * (1.0 + 0.1 * t), uv.y + 0.05 * t, 0.2)))
}

#[test]
fn any_first_frame_is_baked_whole() {
    for (first_frame, frames, last_frame) in [(1001, 10, 1010.0), (-5, 11, 5.0), (0, 4, 3.0)] {
        let scene = Scene { first_frame, ..stock::cloth(frames) };
        let sandbox = Sandbox::with(&scene);
        let cache = sandbox.json("inspect a.abc");
        assert_eq!(cache["first_frame"].as_f64(), Some(first_frame.into()));
        assert_eq!(cache["last_frame"].as_f64(), Some(last_frame));
        sandbox.bake("").assert_plays(&scene);
    }
}

#[test]
fn frames_are_chosen_by_the_sources_own_numbers() {
    let cases = [
        (1001, "1001-1010", 0, 10),
        (1001, "1003-1006", 2, 4),
        (-5, "-5-5", 0, 11),
        (-5, "-4--2", 1, 3),
        (1, "4-4", 3, 1),
    ];
    for (first_frame, range, skipped, count) in cases {
        let scene = Scene { first_frame, ..stock::cloth(12) };
        let asset = bake(&scene, &format!("--frames {range}"));
        assert_eq!(asset.manifest["frame_count"], count, "{range}");
        for frame in 0..count {
            asset.assert_shows(frame as f32, &scene.points((skipped + frame) as f32), 0.0015);
        }
    }
}

#[test]
fn frames_outside_the_source_are_refused_with_its_range() {
    let sandbox = Sandbox::with(&Scene { first_frame: 1001, ..stock::cloth(10) });
    sandbox.try_bake("--frames 1-10").refuses("settings", &["1001", "1010"]);
}

#[test]
fn broadcast_rates_stay_exact() {
    for fps in [24000.0 / 1001.0, 30000.0 / 1001.0, 23.976, 29.97, 25.0, 120.0] {
        let scene = Scene { fps, first_frame: 1001, ..stock::cloth(5) };
        let asset = bake(&scene, "");
        assert!((asset.manifest["fps"].as_f64().unwrap() - fps).abs() < 1e-6, "{fps}: {}", asset.manifest["fps"]);
        assert_near(asset.material.float("_houdiniFPS"), fps as f32, 1e-5);
        asset.assert_plays(&scene);
    }
}

#[test]
fn fps_resamples_and_keeps_the_duration() {
    let scene = stretching(9);
    for (fps, count) in [(12.0, 5), (48.0, 17), (30.0, 11)] {
        let asset = bake(&scene, &format!("--fps {fps}"));
        assert_eq!((asset.claim("/fps"), asset.claim("/frame_count")), (fps, count as f32));
        for frame in (0..count).map(|frame| frame as f32) {
            asset.assert_shows(frame, &scene.points(frame * 24.0 / fps), 0.0015);
        }
    }
}

#[test]
fn source_fps_changes_the_rate_and_no_frame() {
    let scene = stretching(9);
    let asset = bake(&scene, "--source-fps 60");
    assert_eq!(asset.material.float("_houdiniFPS"), 60.0);
    asset.assert_plays(&scene);

    let halved = bake(&scene, "--source-fps 60 --fps 30");
    assert_eq!(halved.manifest["frame_count"], 5);
    halved.assert_shows(3.0, &scene.points(6.0), 0.0015);
}

#[test]
fn sub_frames_are_not_frames_until_fps_asks_for_them() {
    let scene = Scene { sub_frames: 4, ..stock::cloth(4) };
    bake(&scene, "").assert_plays(&scene);
    let dense = bake(&scene, "--fps 96");
    assert_eq!(dense.manifest["frame_count"], 13);
    dense.assert_shows(5.0, &scene.points(1.25), 0.0015);
}

#[test]
fn a_miss_between_frames_warns_and_suggests_a_higher_rate() {
    let flutter = Scene::of(4, |t| Shape::grid(6, 6, |uv| stock::wave(uv, 7.0 * t)));
    let asset = bake(&Scene { sub_frames: 4, ..flutter }, "");
    assert_says(asset.warnings(), &["--fps"]);
    assert!(asset.claim("/error/max_between_frames") > 0.05);

    let steady = bake(&Scene { sub_frames: 4, ..stretching(4) }, "");
    assert_eq!(steady.warnings(), &json!([]));
}

#[test]
fn soft_bodies_blend_between_frames() {
    let scene = stretching(5);
    bake(&scene, "").assert_plays_between_frames(&scene, 0.0015);
}
