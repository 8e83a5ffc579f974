//! The watcher as a process: its lock, status file, signals and priority.

use crate::project::*;

#[test]
fn a_second_writer_names_the_first_and_a_dead_one_needs_no_clean_up() {
    let sandbox = project(&["a.abc"]);
    let mut daemon = Daemon::at_rest(&sandbox);
    for line in [BUILD, WATCH] {
        let refusal = sandbox.run(line).exits(1);
        assert_says(&refusal.stderr, &["vatkit watch", &format!("process {}", daemon.child.id())]);
    }
    sandbox.run(&format!("{BUILD} --check")).exits(0);
    daemon.child.kill().unwrap();
    assert_ne!(daemon.exit_status(), Some(0));
    sandbox.write("in/a.abc", cache(5));
    assert_eq!(sandbox.build(), ["a.abc"]);
}

#[test]
fn the_status_file_follows_the_work() {
    let sandbox = project(&["a.abc"]);
    let stalled = sandbox.stall("a");
    let mut daemon = Daemon::start(sandbox.command(WATCH));
    let status = || read_json(&sandbox.path(STATUS));
    wait_until("a bake shows", || sandbox.path(STATUS).exists() && in_state(&status(), "baking") == ["a.abc"]);
    assert_eq!((&status()["state"], &status()["pid"]), (&json!("busy"), &json!(daemon.child.id())));
    drop(stalled);
    daemon.baked("a.abc");
    assert_eq!((&status()["state"], &status()["ok"]), (&json!("idle"), &json!(true)));
}

#[test]
fn each_event_is_one_readable_line() {
    let sandbox = project(&["a.abc"]);
    sandbox.write("in/bad.vatkit", "{}");
    let log = std::fs::File::create(sandbox.path("log")).unwrap();
    let mut child = sandbox.command(WATCH).stdout(log).spawn().unwrap();
    wait_until("it rests", || sandbox.text("log").contains("idle") || child.try_wait().unwrap().is_some());
    child.kill().unwrap();
    child.wait().unwrap();
    let log = sandbox.text("log");
    let mut kinds: Vec<_> = log.lines().filter_map(|line| line.split(' ').next()).collect();
    kinds.sort_unstable();
    kinds.dedup();
    assert_eq!(kinds, ["baked", "baking", "failed", "idle"], "{log}");
}

#[cfg(unix)]
#[test]
fn a_signal_stops_it_cleanly_even_in_mid_bake() {
    for signal in ["INT", "TERM"] {
        let sandbox = project(&["a.abc"]);
        let mut daemon = Daemon::at_rest(&sandbox);
        let (good, _stalled) = (sandbox.snapshot("out"), sandbox.stall("a"));
        sandbox.write("in/a.abc", cache(5));
        daemon.next_of("started", "a.abc");
        daemon.signal(signal);
        daemon.next_of("cancelled", "a.abc");
        daemon.next("stopped");
        assert_eq!((daemon.exit_status(), sandbox.snapshot("out")), (Some(0), good));
        assert_eq!(read_json(&sandbox.path(STATUS))["state"], "stopped");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_runs_at_low_priority() {
    let sandbox = project(&[]);
    let daemon = Daemon::at_rest(&sandbox);
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", daemon.child.id())).unwrap();
    let nice: i32 = stat.rsplit_once(") ").unwrap().1.split(' ').nth(16).unwrap().parse().unwrap();
    assert!(nice > 0, "{stat}");
}
