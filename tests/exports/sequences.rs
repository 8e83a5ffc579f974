//! Sequences of files.

use crate::support::*;

fn data() -> Sandbox {
    Sandbox::with_data("exports/sequences")
}

fn last_frame(asset: &Asset) -> f32 {
    asset.claim("/frame_count") - 1.0
}

#[track_caller]
fn assert_crate_at(asset: &Asset, frame: f32, x: f32) {
    assert_spans(&asset.points(frame), [x - 0.5, -0.5, -0.5], [x + 0.5, 0.5, 0.5]);
}

/// A cube that moves 1 m a frame, and is at 0 on frame 0.
fn sliding(first_frame: i32, frames: usize) -> Scene {
    let place = move |frame: f32| shift(first_frame as f32 + frame, 0.0, 0.0);
    Scene { first_frame, ..Scene::new(frames, [piece("crate", Shape::cube(), place)]) }
}

#[test]
fn a_sequence_on_twos_keeps_its_length_and_its_frame_numbers() {
    let sandbox = data();
    for (flags, seconds, first, last) in
        [("", 0.25, 0.0, 6.0), ("--frames 3-5", 2.0 / 24.0, 2.0, 4.0), ("--frames 2-6", 4.0 / 24.0, 1.0, 5.0)]
    {
        let asset = sandbox.bake_source(&format!("on_twos --source-fps 24 {flags}"));
        assert_near(last_frame(&asset) / asset.claim("/fps"), seconds, 1e-6);
        assert_crate_at(&asset, 0.0, first);
        assert_crate_at(&asset, last_frame(&asset), last);
    }
    assert_eq!(sandbox.bake_source("on_twos --source-fps 24 --fps 12").manifest["frame_count"], 4);
    assert_eq!(sandbox.json("inspect on_twos")["first_frame"], 1.0);
}

#[test]
fn a_gap_among_steps_or_between_two_files_is_named() {
    let sandbox = data();
    std::fs::remove_file(sandbox.path("on_twos/crate_0005.obj")).unwrap();
    sandbox.try_source("on_twos").refuses("input", &["gap", "frame 5 is missing"]);
    std::fs::remove_file(sandbox.path("on_twos/crate_0007.obj")).unwrap();
    sandbox.try_source("on_twos").refuses("input", &["gap", "frame 2 is missing"]);
}

#[test]
fn houdinis_times_give_the_rate_of_frames_and_not_of_files() {
    let sandbox = Sandbox::empty();
    for frame in [1_u8, 4, 7] {
        let mut document = Shape::cube().placed(shift(frame.into(), 0.0, 0.0)).geo();
        document.as_array_mut().unwrap().extend([json!("info"), json!({ "time": f64::from(frame - 1) / 30.0 })]);
        sandbox.write(&format!("in/a.{frame}.geo"), document.to_string());
    }
    let asset = sandbox.bake_source("in");
    assert_near(last_frame(&asset) / asset.claim("/fps"), 0.2, 1e-6);
}

#[test]
fn files_that_hold_runs_of_frames_are_joined_by_their_times() {
    let sandbox = Sandbox::empty();
    // The second repeats a frame of the first.
    for (number, first, frames) in [(1, 1, 4), (2, 4, 3), (3, 7, 1)] {
        sandbox.write(&format!("in/part{number}.abc"), sliding(first, frames).alembic());
    }
    let asset = sandbox.bake_source("in");
    assert_eq!(asset.manifest["fps"], 24.0);
    asset.assert_plays(&sliding(1, 7));
    sandbox.bake_source("in --frames 2-3").assert_plays(&sliding(2, 2));
    sandbox.write("in/part2.abc", sliding(1, 4).alembic());
    sandbox.try_source("in").refuses("input", &["part2.abc", "clips"]);
    sandbox.write("in/part3.abc", sliding(1, 2).alembic());
    let firsts = sandbox.bake_source("in --source-fps 24");
    assert_says(firsts.warnings(), &["start at the same time", "first sample"]);
    assert_eq!(firsts.manifest["frame_count"], 3);
    firsts.assert_shows(2.0, &sliding(1, 1).points(0.0), 2e-3);
}

#[test]
fn samples_within_a_frame_reveal_a_spin() {
    let sandbox = Sandbox::empty();
    let place = |frame: f32| turn(Vec3::Y, 250.0 * frame);
    for number in 1..=4 {
        let spinning = piece("crate", Shape::cube(), move |frame| place((number - 1) as f32 + frame));
        let scene = Scene { first_frame: number, sub_frames: 3, ..Scene::new(2, [spinning]) };
        sandbox.write(&format!("in/a.{number}.abc"), scene.alembic());
    }
    let asset = sandbox.bake_source("in");
    assert_eq!((&asset.manifest["frame_count"], &asset.manifest["fps"]), (&json!(5), &json!(24.0)));
    asset.assert_shows(1.5, &Shape::cube().placed(place(1.5)).points, 0.01);
}

#[test]
fn each_file_keeps_its_unit_and_the_first_its_edges() {
    let sandbox = Sandbox::empty();
    for (number, program, size) in [(1, "AbcExport", 100.0), (2, "Blender", 2.0)] {
        let scene = Scene::of(1, move |_| Shape::cube().placed(grow(size)));
        sandbox.write(&format!("in/a.{number}.abc"), abc::stamped(scene.alembic(), program));
    }
    let asset = sandbox.bake_source("in");
    assert_spans(&asset.points(0.0), [-0.5; 3], [0.5; 3]);
    assert_spans(&asset.points(1.0), [-1.0; 3], [1.0; 3]);
    assert!(asset.corners(1.0).iter().all(|corner| degrees(corner.normal, corner.position) < 1.0));
}
