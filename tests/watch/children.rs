//! A bake that is killed, crashes or hangs fails its own asset alone, and no child outlives its parent.

use std::fs;

use crate::project::*;

/// A watcher whose next bake of `a.abc` is waiting to publish, with that bake's process and what it waits for.
fn in_mid_bake(sandbox: &Sandbox, command: std::process::Command) -> (Daemon, Process, fs::File) {
    let mut daemon = Daemon::start(command);
    daemon.next("idle");
    let stalled = sandbox.stall("a");
    sandbox.write("in/a.abc", cache(5));
    daemon.next_of("started", "a.abc");
    let bake = Process::child_of(daemon.child.id());
    (daemon, bake, stalled)
}

#[test]
fn a_killed_bake_is_tried_again() {
    let sandbox = project(&["a.abc"]);
    let (mut daemon, bake, stalled) = in_mid_bake(&sandbox, sandbox.command(WATCH));
    bake.signal("KILL");
    let failed = daemon.next_of("failed", "a.abc");
    assert_eq!((&failed["will_retry"], &failed["error"]["code"]), (&json!(true), &json!("io")));
    assert_says(&failed["error"], &["a.abc", "was killed", "SIGKILL"]);
    drop(stalled);
    assert_eq!(daemon.baked("a.abc"), 5);
}

#[test]
fn a_bake_that_is_killed_each_time_is_left_until_it_changes() {
    let sandbox = project(&["a.abc"]);
    let (mut daemon, mut bake, stalled) = in_mid_bake(&sandbox, sandbox.command(WATCH));
    for _ in 0..2 {
        bake.signal("KILL");
        wait_until("it is collected", || bake.state().is_none());
        bake = Process::child_of(daemon.child.id());
    }
    bake.signal("KILL");
    daemon.until("the last failure", |event| event["will_retry"] == false);
    drop(stalled);
    sandbox.write("in/a.abc", cache(6));
    assert_eq!(daemon.baked("a.abc"), 6);
}

#[test]
fn a_crash_fails_one_asset_and_keeps_its_last_bake() {
    let sandbox = project(&["a.abc"]);
    let (mut daemon, bake, stalled) = in_mid_bake(&sandbox, sandbox.command(WATCH));
    bake.signal("ILL");
    let failed = daemon.next_of("failed", "a.abc");
    assert_eq!(failed["will_retry"], false);
    assert_says(&failed["error"], &["a.abc", "crashed", "SIGILL"]);
    drop(stalled);
    daemon.catch_up(&sandbox);
    assert_eq!(Asset::open(&sandbox.path("out/a")).manifest["frame_count"], 4);
}

#[test]
fn a_hung_bake_is_ended_and_one_that_waits_its_turn_is_not() {
    let sandbox = project(&["a.abc"]);
    let mut command = sandbox.command(WATCH);
    command.env("VATKIT_HANG_SECONDS", "2");
    let (mut daemon, bake, stalled) = in_mid_bake(&sandbox, command);
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert!(bake.is_running());
    bake.signal("STOP");
    let failed = daemon.next_of("failed", "a.abc");
    assert_says(&failed["error"], &["a.abc", "no progress for 2 s", "VATKIT_HANG_SECONDS"]);
    assert_eq!((&failed["will_retry"], bake.is_running()), (&json!(true), false));
    drop(stalled);
    assert_eq!(daemon.baked("a.abc"), 5);
}

#[test]
fn stalled_bakes_keep_no_other_asset_waiting_and_do_not_delay_a_stop() {
    let sandbox = project(&["a.abc", "b.abc"]);
    let _stalled = ["a", "b"].map(|out| sandbox.stall(out));
    let mut command = sandbox.command(WATCH);
    command.env("VATKIT_HANG_SECONDS", "3600");
    let mut daemon = Daemon::start(command);
    daemon.next("started");
    daemon.next("started");
    let bakes = Process::children_of(daemon.child.id());
    assert_eq!(bakes.len(), 2);
    bakes.iter().for_each(|bake| bake.signal("STOP"));
    sandbox.write("in/c.abc", cache(3));
    daemon.next_of("finished", "c.abc");
    daemon.signal("TERM");
    assert_eq!(daemon.exit_status(), Some(0));
    assert!(!bakes.iter().any(Process::is_running));
}

#[test]
fn a_bake_has_low_priority_and_ends_with_its_watcher() {
    let sandbox = project(&["a.abc"]);
    let (daemon, bake, _stalled) = in_mid_bake(&sandbox, sandbox.command(WATCH));
    assert!(bake.niceness() > 0);
    daemon.signal("KILL");
    wait_until("the bake ends", || !bake.is_running());
}

#[test]
fn a_path_that_is_not_unicode_reaches_the_bake() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = project(&[]);
    let folder = sandbox.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir_all(folder.join("in")).unwrap();
    fs::write(folder.join("in/a.abc"), cache(3)).unwrap();
    finish(sandbox.command(BUILD).current_dir(&folder)).exits(0);
    assert_eq!(read_json(&folder.join("out/a/a.bake.json"))["frame_count"], 3);
}

#[test]
fn an_asset_that_needs_too_much_memory_fails_alone() {
    let sandbox = project(&["a.abc"]);
    sandbox.write("in/huge.usda", instancer(2000, &Shape::grid(99, 99, |uv| uv.extend(0.0))));
    let mut daemon = Daemon::start(sandbox.limited("-v 1000000", WATCH));
    let failed = daemon.next_of("failed", "huge.usda");
    assert_eq!((&failed["will_retry"], &failed["error"]["code"]), (&json!(false), &json!("limit")));
    assert_says(&failed["error"], &["huge.usda", "more memory"]);
    assert_eq!(daemon.next("idle")["failed"], 1);
    daemon.catch_up(&sandbox);
}

#[test]
fn a_stage_that_fills_the_temporary_folder_is_tried_again() {
    let sandbox = project(&[]);
    sandbox.write("in/a.usda", usda(&[Shape::grid(99, 99, |uv| uv.extend(0.0))]));
    let failed = Daemon::start(sandbox.limited("-f 100", WATCH)).next_of("failed", "a.usda");
    assert_eq!(failed["will_retry"], true);
    assert_says(&failed["error"], &["temporary file", "free some disk space"]);
}
