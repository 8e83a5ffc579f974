//! The ways in which a source is saved while the watcher runs.

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use crate::project::*;

#[test]
fn a_save_is_followed_in_place_or_by_rename_and_with_or_without_events() {
    for flags in ["", "--poll"] {
        let sandbox = project(&["a.abc"]);
        let mut daemon = Daemon::start(sandbox.command(&format!("{WATCH} {flags}")));
        assert_eq!(daemon.baked("a.abc"), 4);
        let guids = sandbox.guids("out");
        sandbox.write("in/a.abc", cache(5));
        assert_eq!(daemon.baked("a.abc"), 5);
        sandbox.write("in/a.abc.tmp", cache(6));
        sandbox.rename("in/a.abc", "in/a.abc.bak");
        sandbox.rename("in/a.abc.tmp", "in/a.abc");
        assert_eq!(daemon.baked("a.abc"), 6);
        assert_eq!((sandbox.frames("a"), sandbox.guids("out")), (6, guids));
    }
}

#[test]
fn a_writer_that_pauses_changes_nothing_until_the_cache_is_whole() {
    let sandbox = project(&["a.abc"]);
    let mut daemon = Daemon::at_rest(&sandbox);
    let (good, new) = (sandbox.snapshot("out"), cache(9));
    let (head, tail) = new.split_at(new.len() / 2);
    let mut file = File::create(sandbox.path("in/a.abc")).unwrap();
    file.write_all(head).unwrap();
    daemon.next_of("waiting", "a.abc");
    std::thread::sleep(Duration::from_secs(3));
    assert_eq!(sandbox.snapshot("out"), good);
    file.write_all(tail).unwrap();
    assert_eq!(daemon.baked("a.abc"), 9);
    assert_eq!((daemon.count("started", "a.abc"), daemon.count("failed", "a.abc")), (2, 0));
}

#[test]
fn a_newer_save_cancels_a_running_bake() {
    let sandbox = project(&["a.abc"]);
    let stalled = sandbox.stall("a");
    let mut daemon = Daemon::start(sandbox.command(WATCH));
    daemon.next_of("started", "a.abc");
    sandbox.write("in/a.abc", cache(7));
    daemon.next_of("cancelled", "a.abc");
    drop(stalled);
    assert_eq!(daemon.baked("a.abc"), 7);
    assert_eq!(daemon.count("failed", "a.abc"), 0);
}

#[test]
fn large_sources_take_turns_and_a_small_one_passes_them() {
    let sandbox = project(&[]);
    // Size is all that the queue goes by, and bytes after the archive cost no time to bake.
    let mut large = cache(4);
    large.resize(16 << 20, 0);
    let stalled = ["one", "two"].map(|name| {
        sandbox.write(&format!("in/{name}.abc"), &large);
        sandbox.stall(name)
    });
    let mut daemon = Daemon::start(sandbox.command(WATCH));
    daemon.next("started");
    sandbox.write("in/small.abc", cache(4));
    daemon.next_of("finished", "small.abc");
    assert_eq!(daemon.count("started", "one.abc") + daemon.count("started", "two.abc"), 1);
    drop(stalled);
    daemon.next("idle");
    assert_eq!((sandbox.frames("one"), sandbox.frames("two")), (4, 4));
}

#[test]
fn an_edit_to_settings_rebakes_only_what_it_affects() {
    let sandbox = project(&["a.abc", "b.abc"]);
    sandbox.write_json("in/b.vatkit", json!({ "source": "b.abc", "precision": "half" }));
    let mut daemon = Daemon::at_rest(&sandbox);
    sandbox.write_json("in/vatkit.json", json!({ "precision": "float" }));
    daemon.baked("a.abc");
    sandbox.edit("in/b.vatkit", "half", "float");
    daemon.baked("b.vatkit");
    sandbox.write("in/a.abc", cache(4));
    daemon.catch_up(&sandbox);
    assert_eq!((daemon.count("started", "a.abc"), daemon.count("started", "b.vatkit")), (2, 2));
}

#[test]
fn a_cache_outside_the_folder_is_followed() {
    let sandbox = project(&[]);
    sandbox.write("share/sim.abc", cache(4));
    sandbox.write_json("in/vatkit.json", json!({ "roots": { "SIMS": "../share" } }));
    sandbox.write_json("in/a.vatkit", json!({ "source": "${SIMS}/sim.abc" }));
    let mut daemon = Daemon::at_rest(&sandbox);
    sandbox.write("share/sim.abc", cache(5));
    assert_eq!(daemon.baked("a.vatkit"), 5);
}
