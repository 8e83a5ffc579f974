//! `build` and `watch` into a Unity project in which the artist moves, copies and assigns things.

use crate::project::*;

const TO_GAME: &str = "in --out game/Assets/VAT";
const PREFAB: &str = "game/Assets/VAT/a/unity/a.prefab";
const MATERIAL: &str = "game/Assets/VAT/a/unity/a_mat.mat";
const RED: &str = "game/Assets/Red.mat";

fn build(sandbox: &Sandbox, flags: &str) -> Outcome {
    sandbox.run(&format!("build {TO_GAME} --json {flags}"))
}

fn game(caches: &[&str]) -> Sandbox {
    let sandbox = project(caches);
    sandbox.make_project("game");
    sandbox.write_json("in/vatkit.json", json!({ "precision": "half" }));
    build(&sandbox, "").exits(0);
    sandbox
}

#[test]
fn a_watcher_follows_a_moved_prefab_and_a_renamed_material() {
    let sandbox = game(&["a.abc"]);
    let mut daemon = Daemon::start(sandbox.command(&format!("watch {TO_GAME}")));
    daemon.next("idle");
    sandbox.move_asset(PREFAB, "game/Assets/Prefabs/a.prefab");
    sandbox.move_asset(MATERIAL, "game/Assets/VAT/a/unity/Banner.mat");
    let before = sandbox.assets("game");
    sandbox.write("in/a.abc", cache(7));
    daemon.until("the new bake", |event| event["event"] == "finished" && event["manifest"]["frame_count"] == 7);
    drop(daemon);
    assert_eq!(
        (sandbox.assets("game"), sandbox.float("game/Assets/VAT/a/unity/Banner.mat", "_frameCount")),
        (before, 7.0)
    );
    build(&sandbox, "--check").exits(0);
}

#[test]
fn a_moved_folder_stays_the_assets_and_is_no_orphan() {
    for place in ["game/Assets/Props/Flags/a", "game/Assets/VAT/sorted/red"] {
        let sandbox = game(&["a.abc"]);
        sandbox.rename("game/Assets/VAT/a", place);
        let before = sandbox.assets("game");
        for frames in [4, 6] {
            sandbox.write("in/a.abc", cache(frames));
            assert_eq!(build(&sandbox, "--prune").exits(0).json()["orphans"], json!([]));
            assert_eq!(sandbox.assets("game"), before);
            Asset::open(&sandbox.path(place)).assert_plays(&stock::cloth(frames));
            build(&sandbox, "--check").exits(0);
        }
    }
}

#[test]
fn a_renamed_cache_takes_its_moved_files_along() {
    let sandbox = game(&["a.abc"]);
    sandbox.move_asset(PREFAB, "game/Assets/Banner.prefab");
    let before = sandbox.guids("game");
    sandbox.rename("in/a.abc", "in/fx/b.abc");
    for frames in [4, 6] {
        sandbox.write("in/fx/b.abc", cache(frames));
        assert_eq!(build(&sandbox, "").exits(0).json()["orphans"], json!([]));
        assert_eq!(sandbox.guids("game"), before);
        assert_eq!(sandbox.json("inspect game/Assets/Banner.prefab")["frame_count"], frames);
    }
}

#[test]
fn check_sees_a_stale_material_and_a_second_guid_elsewhere_in_the_project() {
    let sandbox = game(&["a.abc"]);
    sandbox.duplicate(MATERIAL, RED);
    build(&sandbox, "").exits(0);
    sandbox.edit(RED, "_frameCount: 4", "_frameCount: 48");
    assert_says(&build(&sandbox, "--check").exits(1).json()["assets"][0]["reason"], &["Red.mat", "_frameCount"]);
    build(&sandbox, "").exits(0);
    assert_eq!(sandbox.float(RED, "_frameCount"), 4.0);

    sandbox.write(&format!("{RED}.meta"), meta_of(&sandbox.path(MATERIAL)));
    let before = sandbox.snapshot("game");
    for flags in ["--check", ""] {
        assert_says(
            &build(&sandbox, flags).exits(1).json()["assets"][0]["error"],
            &["a_mat.mat", "Red.mat", "same GUID"],
        );
    }
    assert_eq!(sandbox.snapshot("game"), before);
    sandbox.delete_asset(RED);
    build(&sandbox, "--check").exits(0);
}

#[test]
fn two_recipes_that_name_one_material_fail_and_the_watcher_rests() {
    let sandbox = game(&["a.abc"]);
    sandbox.duplicate(MATERIAL, RED);
    let before = sandbox.text(RED);
    for (name, frames) in [("one", "1-2"), ("two", "1-3")] {
        let materials = json!({ "default": format!("../{RED}") });
        sandbox.write_json(
            &format!("in/{name}.vatkit"),
            json!({ "source": "a.abc", "frames": frames, "materials": materials }),
        );
    }
    let mut daemon = Daemon::start(sandbox.command(&format!("watch {TO_GAME}")));
    assert_says(&daemon.next("failed")["error"], &["Red.mat", "one.vatkit", "two.vatkit"]);
    assert_eq!(daemon.next("idle")["failed"], 2);
    daemon.catch_up(&sandbox);
    assert_eq!(
        (daemon.count("started", "one.vatkit") + daemon.count("started", "two.vatkit"), sandbox.text(RED)),
        (0, before)
    );
    sandbox.remove("in/two.vatkit");
    assert_eq!((daemon.baked("one.vatkit"), sandbox.float(RED, "_frameCount")), (2, 2.0));
}

#[test]
fn two_prefabs_with_one_material_fail_until_one_gives_it_up() {
    let sandbox = game(&["a.abc", "b.abc"]);
    let (red, other) = (sandbox.duplicate(MATERIAL, RED), "game/Assets/VAT/b/unity/b.prefab");
    sandbox.assign(PREFAB, 0, 0, &red);
    sandbox.assign(other, 0, 0, &red);
    sandbox.write("in/b.abc", cache(6));
    let mut daemon = Daemon::start(sandbox.command(&format!("watch {TO_GAME}")));
    assert_says(&daemon.next_of("failed", "b.abc")["error"], &["Red.mat", "a.bake.json"]);
    daemon.next("idle");
    assert_eq!(sandbox.float(RED, "_frameCount"), 4.0);
    sandbox.assign(PREFAB, 0, 0, &sandbox.guid(MATERIAL));
    assert_eq!((daemon.baked("b.abc"), sandbox.float(RED, "_frameCount")), (6, 6.0));
}
