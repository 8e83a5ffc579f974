//! Caches with one file for each frame.

use std::ops::RangeInclusive;

use crate::project::*;

/// Frame 8 is the first of `stock::cloth`, so that the numbers grow by a digit on the way.
fn export(sandbox: &Sandbox, frames: RangeInclusive<i32>, digits: usize) {
    for frame in frames {
        let scene = Scene::of(1, move |_| Shape::grid(8, 6, |uv| stock::wave(uv, (frame - 8) as f32)));
        sandbox.write(&format!("in/flag_{frame:0digits$}.abc"), Scene { first_frame: frame, ..scene }.alembic());
    }
}

fn with_recipe() -> Sandbox {
    let sandbox = project(&[]);
    sandbox.write_json("in/flag.vatkit", json!({ "source": "flag_####.abc", "source_fps": 24 }));
    sandbox
}

#[test]
fn a_sequence_gives_the_textures_of_the_single_file_in_numeric_order() {
    let sandbox = Sandbox::with(&stock::cloth(5));
    sandbox.bake("--name flag");
    for (pattern, digits) in [("####", 4), ("%04d", 4), ("$F4", 4), ("%d", 1)] {
        let sequence = Sandbox::empty();
        export(&sequence, 8..=12, digits);
        sequence.json(&format!("bake in/flag_{pattern}.abc --out out --name flag --source-fps 24"));
        assert_eq!(sequence.hashes("out/tex"), sandbox.hashes("out/tex"), "{pattern}");
    }
}

#[test]
fn a_sequence_is_one_asset_that_depends_on_every_file() {
    let sandbox = with_recipe();
    export(&sandbox, 8..=11, 4);
    assert_eq!(sandbox.build(), ["flag.vatkit"]);
    assert_eq!(sandbox.build(), NONE);
    export(&sandbox, 12..=12, 4);
    assert_eq!(sandbox.build(), ["flag.vatkit"]);
    sandbox.write("in/flag_0010.abc", cache(1));
    assert_eq!(sandbox.build(), ["flag.vatkit"]);
    assert_eq!(sandbox.frames("flag"), 5);
}

#[test]
fn a_gap_is_named_and_the_files_are_not_baked_singly() {
    let sandbox = with_recipe();
    export(&sandbox, 8..=12, 4);
    sandbox.remove("in/flag_0010.abc");
    let summary = sandbox.failing_build();
    assert_eq!(summary["assets"].as_array().unwrap().len(), 1, "{summary}");
    assert_says(&summary["assets"][0]["error"]["message"], &["gap", "9", "11"]);
}

#[test]
fn a_sequence_is_baked_once_when_its_files_stop_arriving() {
    let sandbox = with_recipe();
    let mut daemon = Daemon::start(sandbox.command(WATCH));
    daemon.next_of("waiting", "flag.vatkit");
    for frame in 8..=12 {
        export(&sandbox, frame..=frame, 4);
        // Longer than a single cache is given to settle.
        std::thread::sleep(std::time::Duration::from_millis(400));
    }
    assert_eq!(daemon.baked("flag.vatkit"), 5);
    assert_eq!(daemon.count("started", "flag.vatkit"), 1);
    assert_eq!(in_state(&read_json(&sandbox.path(STATUS)), "baked"), ["flag.vatkit"]);
}

#[test]
fn frames_that_arrive_out_of_order_are_not_taken_for_a_sequence_on_twos() {
    let sandbox = with_recipe();
    let mut daemon = Daemon::start(sandbox.command(WATCH));
    daemon.next_of("waiting", "flag.vatkit");
    for frame in [8, 10, 12, 9, 11] {
        export(&sandbox, frame..=frame, 4);
        // The pause is longer than any other sequence is given to settle.
        std::thread::sleep(std::time::Duration::from_millis(if frame == 12 { 3000 } else { 100 }));
    }
    assert_eq!(daemon.baked("flag.vatkit"), 5);
    assert_eq!(daemon.count("started", "flag.vatkit"), 1);
    assert_eq!(read_json(&sandbox.path("out/flag/flag.bake.json"))["sources"].as_array().unwrap().len(), 5);
}
