//! The limits of inotify.

use std::fs;
use std::process::Command;

use crate::project::*;

#[test]
fn a_save_that_an_overflow_hides_is_found() {
    let sandbox = project(&["a.abc"]);
    sandbox.write("in/noise0", "");
    let mut daemon = Daemon::at_rest(&sandbox);
    daemon.signal("STOP");
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    // Each rename is two events, and unlike writes they are never merged.
    for step in 0..queue.min(1 << 20) / 2 + 100 {
        fs::rename(sandbox.path(&format!("in/noise{step}")), sandbox.path(&format!("in/noise{}", step + 1))).unwrap();
    }
    sandbox.write("in/a.abc", cache(5));
    sandbox.write("in/new/b.abc", cache(6));
    daemon.signal("CONT");
    daemon.baked("new/b.abc");
    assert_eq!((sandbox.frames("a"), sandbox.frames("new/b")), (5, 6));
    sandbox.write("in/new/b.abc", cache(7));
    assert_eq!(daemon.baked("new/b.abc"), 7);
}

/// The limit is that of a new user namespace, so the machine's own stays as it is.
fn with_three_watches(sandbox: &Sandbox) -> Daemon {
    let script = "echo 3 >/proc/sys/user/max_inotify_watches && exec \"$@\"";
    let mut command = Command::new("unshare");
    command.args(["-Ur", "sh", "-c", script, "sh", PROGRAM]).args(WATCH.split(' ')).current_dir(sandbox.path(""));
    Daemon::start(command)
}

#[test]
#[ignore = "needs user namespaces"]
fn a_watch_limit_at_the_start_leads_to_polling() {
    let sandbox = project(&["1/2/3/4/5/a.abc"]);
    let mut daemon = with_three_watches(&sandbox);
    assert_says(&daemon.next("notice")["message"], &["polled"]);
    daemon.next("idle");
    sandbox.write("in/1/2/3/4/5/a.abc", cache(5));
    assert_eq!(daemon.baked("1/2/3/4/5/a.abc"), 5);
}

#[test]
#[ignore = "needs user namespaces"]
fn a_watch_limit_that_is_reached_later_hides_nothing() {
    let sandbox = project(&[]);
    let mut daemon = with_three_watches(&sandbox);
    daemon.next("idle");
    for frames in [4, 5] {
        sandbox.write("in/1/2/3/4/5/a.abc", cache(frames));
        assert_eq!(daemon.baked("1/2/3/4/5/a.abc"), frames as u64);
    }
}
