//! A failure keeps the last good bake, is reported once, and is retried when that can help.

use std::fs;

use crate::project::*;

#[test]
fn a_bad_save_is_reported_once_and_keeps_the_last_good_bake() {
    let sandbox = project(&["a.abc"]);
    let mut daemon = Daemon::at_rest(&sandbox);
    let good = sandbox.snapshot("out/a");
    sandbox.write("in/a.abc", "this is no cache at all, only text");
    assert_eq!(daemon.next_of("failed", "a.abc")["will_retry"], false);
    daemon.catch_up(&sandbox);
    assert_eq!((daemon.count("failed", "a.abc"), sandbox.snapshot("out/a")), (1, good));
    assert_eq!(in_state(&read_json(&sandbox.path(STATUS)), "failed"), ["a.abc"]);
    sandbox.write("in/a.abc", cache(5));
    assert_eq!(daemon.baked("a.abc"), 5);
}

#[test]
fn a_cache_that_is_never_finished_fails_in_the_end() {
    let sandbox = project(&["a.abc"]);
    let mut daemon = Daemon::at_rest(&sandbox);
    let good = sandbox.snapshot("out");
    sandbox.write("in/a.abc", &cache(9)[..2000]);
    daemon.next_of("failed", "a.abc");
    assert_eq!(daemon.next("idle")["failed"], 1);
    assert_eq!((daemon.count("waiting", "a.abc"), sandbox.snapshot("out")), (1, good));
}

#[test]
fn a_read_only_output_is_retried_until_it_is_writable() {
    let sandbox = project(&["a.abc"]);
    sandbox.write_json("in/vatkit.json", json!({ "precision": "half" }));
    let mut daemon = Daemon::at_rest(&sandbox);
    let (good, texture) = (sandbox.snapshot("out/a"), sandbox.path("out/a/tex/a_pos.exr"));
    let writable = texture.metadata().unwrap().permissions();
    let mut locked = writable.clone();
    locked.set_readonly(true);
    fs::set_permissions(&texture, locked).unwrap();
    sandbox.write("in/a.abc", cache(5));
    let failed = daemon.next_of("failed", "a.abc");
    assert_eq!(failed["will_retry"], true);
    assert_says(&failed["error"], &["read-only", "a_pos.exr"]);
    assert_eq!(sandbox.snapshot("out/a"), good);
    // Lets a retry fail as well.
    std::thread::sleep(std::time::Duration::from_millis(1500));
    fs::set_permissions(&texture, writable).unwrap();
    assert_eq!(daemon.baked("a.abc"), 5);
    assert_eq!(daemon.count("failed", "a.abc"), 1);
}

#[test]
fn a_watched_share_may_go_away_and_return() {
    let sandbox = project(&["a.abc"]);
    let mut daemon = Daemon::at_rest(&sandbox);
    let good = sandbox.snapshot("out");
    sandbox.rename("in", "away");
    daemon.next("notice");
    assert_eq!(sandbox.snapshot("out"), good);
    sandbox.write("away/a.abc", cache(5));
    sandbox.rename("away", "in");
    assert_eq!(daemon.baked("a.abc"), 5);
    assert_eq!(daemon.count("orphan", "a.abc"), 0);
}

#[test]
fn the_share_of_a_recipes_cache_may_go_away_and_return() {
    let sandbox = project(&[]);
    sandbox.write("share/sim.abc", cache(4));
    sandbox.write_json("in/a.vatkit", json!({ "source": "../share/sim.abc" }));
    let mut daemon = Daemon::at_rest(&sandbox);
    let good = sandbox.snapshot("out");
    sandbox.rename("share", "away");
    assert_eq!(daemon.next_of("failed", "a.vatkit")["will_retry"], true);
    assert_eq!(sandbox.snapshot("out"), good);
    sandbox.write("away/sim.abc", cache(5));
    sandbox.rename("away", "share");
    assert_eq!(daemon.baked("a.vatkit"), 5);
}
