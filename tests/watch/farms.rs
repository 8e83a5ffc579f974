//! Builds of single assets, as a farm runs them, give what one build does. `tests/rigs/farm.py` runs the template itself.

use crate::project::*;

fn only(sandbox: &Sandbox, asset: &str) -> std::process::Command {
    let mut command = sandbox.command(&format!("{BUILD} --json"));
    command.arg(format!("--only={asset}"));
    command
}

fn tasks(sandbox: &Sandbox) -> Vec<String> {
    let template = sandbox.run("farm in --out out").exits(0).json();
    let range = template["steps"][0]["parameterSpace"]["taskParameterDefinitions"][0]["range"].as_array();
    range.into_iter().flatten().map(|asset| asset.as_str().unwrap().to_owned()).collect()
}

/// Runs each task twice at once, and then does the same to another copy with the tasks in turn, from either end.
fn assert_as_one_build(make: impl Fn() -> Sandbox) {
    let whole = make();
    let baked = whole.build();
    for order in ["at once", "forwards", "backwards"] {
        let sandbox = make();
        let mut tasks = tasks(&sandbox);
        assert_eq!(tasks, baked);
        if order == "at once" {
            let all =
                Vec::from_iter(tasks.iter().chain(&tasks).map(|asset| Running::start(&mut only(&sandbox, asset))));
            all.into_iter().for_each(|running| _ = running.finish().exits(0));
        } else {
            tasks.sort_by(|a, b| if order == "forwards" { a.cmp(b) } else { b.cmp(a) });
            tasks.iter().for_each(|asset| _ = finish(&mut only(&sandbox, asset)).exits(0));
        }
        assert_eq!(sandbox.hashes("out"), whole.hashes("out"), "{order}");
        assert_eq!(self::tasks(&sandbox), NONE);
    }
}

#[test]
fn new_assets_of_one_name_in_several_folders() {
    assert_as_one_build(|| project(&["a.abc", "fx/a.abc", "fx/deep/a.abc", "-b 'c'.abc"]));
}

#[test]
fn a_changed_setting() {
    assert_as_one_build(|| {
        let sandbox = project(&["a.abc", "fx/b.abc", "fx/c.abc"]);
        sandbox.build();
        sandbox.write_json("in/fx/vatkit.json", json!({ "encoding": "compact" }));
        sandbox
    });
}

#[test]
fn renamed_sources() {
    assert_as_one_build(|| {
        let sandbox = project(&["old/a.abc"]);
        sandbox.write("in/old/b.abc", cache(5));
        sandbox.build();
        sandbox.edit("out/old/a/unity/a_mat.mat", "_playbackSpeed: 1", "_playbackSpeed: 3");
        sandbox.rename("in/old", "in/new");
        sandbox
    });
}

#[test]
fn two_copies_of_a_source_that_is_gone() {
    assert_as_one_build(|| {
        let sandbox = project(&["a.abc"]);
        sandbox.build();
        sandbox.rename("in/a.abc", "in/b.abc");
        sandbox.write("in/c.abc", cache(4));
        sandbox
    });
}

#[test]
fn a_task_bakes_its_own_asset_alone_and_names_one_that_is_missing() {
    let sandbox = project(&["a.abc", "fx/b.abc"]);
    sandbox.write("in/broken.vatkit", "{");
    assert_eq!(in_state(&finish(&mut only(&sandbox, "./fx/b.abc")).exits(0).json(), "baked"), ["fx/b.abc"]);
    assert!(!sandbox.path("out/a").exists());
    finish(&mut only(&sandbox, "in/fx/b.abc")).refuses("settings", &["no asset in/fx/b.abc", r#"--only \"fx/b.abc\""#]);
    assert_eq!(tasks(&sandbox), ["a.abc", "broken.vatkit"]);
    finish(&mut only(&sandbox, "broken.vatkit")).exits(1);
}

#[test]
fn tasks_and_a_whole_build_keep_each_other_out() {
    let sandbox = project(&["a.abc", "b.abc"]);
    let stall = sandbox.stall("a");
    let task = Running::start(&mut only(&sandbox, "a.abc"));
    wait_until("the task has its lock", || sandbox.path("out/.vatkit-state/writer.json").exists());
    sandbox.run(&format!("{BUILD} --json")).refuses("conflict", &["is writing to this folder"]);
    finish(&mut only(&sandbox, "b.abc")).exits(0);
    drop(stall);
    task.finish().exits(0);
    let _watcher = Daemon::at_rest(&sandbox);
    finish(&mut only(&sandbox, "b.abc")).refuses("conflict", &["vatkit watch"]);
}
