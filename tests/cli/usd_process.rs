//! The child process that reads USD.

use std::process::Command;

use crate::support::*;

const BAKE: &str = "bake a.usda --out out --json";

fn frames(count: usize) -> Vec<Shape> {
    Vec::from_iter((0..count).map(|frame| Shape::grid(20, 20, |uv| stock::wave(uv, frame as f32))))
}

/// A bake whose reader is stuck in a write, as on a share that has stopped answering.
fn stalled(hang_seconds: &str) -> (Sandbox, Running, Process) {
    let sandbox = Sandbox::empty();
    sandbox.write("a.usda", usda(&frames(2)));
    let shim = sandbox.path("stall.so");
    let mut cc = Command::new("cc");
    cc.args(STRICT).args(["-shared", "-fPIC"]).arg(in_repository("tests/cli/stall_output.c"));
    finish(cc.arg("-o").arg(&shim).arg("-ldl")).exits(0);
    let running =
        Running::start(sandbox.command(BAKE).env("LD_PRELOAD", shim).env("VATKIT_HANG_SECONDS", hang_seconds));
    let reader = Process::child_of(running.child.id());
    wait_until("the reader stalls", || sandbox.path("stalled").exists());
    (sandbox, running, reader)
}

#[test]
fn a_killed_reader_is_not_blamed_on_the_file() {
    let (_sandbox, running, reader) = stalled("3600");
    reader.signal("KILL");
    let error = running.finish().refuses("io", &["a.usda", "reading USD was killed", "SIGKILL"]);
    assert!(!error.to_string().contains("damaged"), "{error}");
}

#[test]
fn a_reader_that_makes_no_progress_is_ended() {
    let (_sandbox, running, reader) = stalled("1");
    running.finish().refuses("io", &["a.usda", "no progress for 1 s"]);
    assert!(!reader.is_running());
}

#[test]
fn the_reader_ends_with_its_parent() {
    for (signal, status) in [("KILL", None), ("TERM", Some(130))] {
        let (_sandbox, running, reader) = stalled("3600");
        Process(running.child.id()).signal(signal);
        assert_eq!(running.finish().status, status);
        wait_until("the reader ends", || !reader.is_running());
    }
}

#[test]
fn a_full_disk_is_reported_as_one() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.usda", usda(&frames(60)));
    // The first limit stops the first frame, and the second a later one.
    for blocks in [8, 200] {
        let mut command = sandbox.limited(&format!("-f {blocks}"), BAKE);
        finish(&mut command).refuses("io", &["cannot write a temporary file", "free some disk space"]);
    }
}

#[test]
fn only_the_frames_that_are_asked_for_are_recorded() {
    let (sandbox, mut frames) = (Sandbox::empty(), frames(30));
    // Recording would stop at these.
    for frame in [3, 12, 24] {
        frames[frame].points.pop();
    }
    sandbox.write("a.usda", usda(&frames));
    sandbox.run(BAKE).refuses("input", &[]);
    for (flags, count) in [("5-12", 8), ("5-11 --fps 48", 13), ("5-11 --fps 12 --loop", 4)] {
        assert_eq!(sandbox.bake_source(&format!("a.usda --frames {flags}")).manifest["frame_count"], count);
        assert_eq!(sandbox.json("verify out")["ok"], true);
    }
    let clips = json!([{ "name": "one", "frames": "5-12" }, { "name": "two", "frames": "14-24" }]);
    sandbox.write("a.vatkit", json!({ "source": "a.usda", "clips": clips }).to_string());
    assert_eq!(sandbox.bake_source("a.vatkit").manifest["frame_count"], 19);
}
