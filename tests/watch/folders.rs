//! Folders that appear, vanish, nest and link.

use crate::project::*;

#[test]
fn new_subfolders_are_followed() {
    let sandbox = project(&[]);
    let mut daemon = Daemon::at_rest(&sandbox);
    for frames in [4, 5] {
        sandbox.write("in/x/y/z/a.abc", cache(frames));
        assert_eq!(daemon.baked("x/y/z/a.abc"), frames as u64);
    }
    sandbox.write("elsewhere/deep/b.abc", cache(6));
    sandbox.rename("elsewhere", "in/moved");
    assert_eq!(daemon.baked("moved/deep/b.abc"), 6);
}

#[test]
fn a_replaced_root_is_followed() {
    let sandbox = project(&["a.abc"]);
    let mut daemon = Daemon::at_rest(&sandbox);
    sandbox.write("new/a.abc", cache(5));
    sandbox.rename("in", "old");
    sandbox.rename("new", "in");
    assert_eq!(daemon.baked("a.abc"), 5);
    sandbox.write("in/a.abc", cache(6));
    assert_eq!(daemon.baked("a.abc"), 6);
}

#[cfg(unix)]
#[test]
fn a_deleted_output_folder_is_made_and_locked_again() {
    let sandbox = project(&["a.abc"]);
    let mut daemon = Daemon::at_rest(&sandbox);
    let clean = sandbox.hashes("out");
    // In one step, since the watcher may write while a removal is under way.
    sandbox.rename("out", "trash");
    sandbox.remove("trash");
    daemon.baked("a.abc");
    assert_eq!(sandbox.hashes("out"), clean);
    sandbox.run(&format!("{BUILD} --json")).refuses("conflict", &[&daemon.child.id().to_string()]);
}

#[test]
fn a_deleted_source_deletes_nothing_and_its_orphan_is_reported_once() {
    let sandbox = project(&["fx/a.abc"]);
    let mut daemon = Daemon::at_rest(&sandbox);
    let good = sandbox.snapshot("out/fx");
    sandbox.remove("in/fx");
    assert_eq!(daemon.next_of("orphan", "fx/a.abc")["out"], "fx/a");
    daemon.catch_up(&sandbox);
    assert_eq!(daemon.count("orphan", "fx/a.abc"), 1);
    drop(daemon);
    assert_eq!(sandbox.json(BUILD)["orphans"], json!([{ "asset": "fx/a.abc", "out": "fx/a" }]));
    assert_eq!(sandbox.snapshot("out/fx"), good);
}

#[test]
fn an_output_folder_inside_the_watched_one_causes_no_loop() {
    let sandbox = project(&["a.abc"]);
    sandbox.write("in/baked/not_a_source.abc", cache(4));
    let mut daemon = Daemon::start(sandbox.command("watch in --out in/baked"));
    daemon.baked("a.abc");
    daemon.catch_up(&sandbox);
    assert_eq!(daemon.count("started", "a.abc"), 1);
    assert_eq!(read_json(&sandbox.path("in/baked/.vatkit-state/status.json"))["assets"].as_array().unwrap().len(), 2);
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let sandbox = project(&["fx/a.abc"]);
    sandbox.write("share/b.abc", cache(5));
    let links = [
        ("..", "in/fx/up"),
        ("self", "in/self"),
        ("../share", "in/linked"),
        ("../in", "share/back"),
        ("no", "in/c.abc"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    assert_eq!(sandbox.build(), ["fx/a.abc", "linked/b.abc"]);
    let mut daemon = Daemon::at_rest(&sandbox);
    sandbox.write("share/b.abc", cache(6));
    assert_eq!(daemon.baked("linked/b.abc"), 6);
}
