//! A renamed source keeps its GUIDs, and the artist's work on its material.

use crate::project::*;

/// Renames a source once between two builds and once under a watcher. `outs` are its bake's folders before and after.
fn assert_follows(make: impl Fn() -> Sandbox, [from, to]: [&str; 2], outs: [&str; 2]) {
    for watching in [false, true] {
        let sandbox = make();
        let material = |out: &str| {
            let name = Asset::open(&sandbox.path(&format!("out/{out}"))).manifest["name"].clone();
            format!("out/{out}/unity/{}_mat.mat", name.as_str().unwrap())
        };
        sandbox.build();
        sandbox.edit(&material(outs[0]), "_playbackSpeed: 1", "_playbackSpeed: 3");
        let guids = sandbox.guids(&format!("out/{}", outs[0]));
        let daemon = watching.then(|| Daemon::at_rest(&sandbox));
        sandbox.rename(from, to);
        if let Some(mut daemon) = daemon {
            let renamed = daemon.next("renamed");
            assert_eq!([&renamed["from"], &renamed["out"]], outs);
            daemon.baked(renamed["asset"].as_str().unwrap());
        } else {
            assert_eq!(sandbox.build().len(), 1);
        }
        assert_eq!((sandbox.frames(outs[1]), sandbox.guids(&format!("out/{}", outs[1]))), (4, guids));
        assert_says(&sandbox.text(&material(outs[1])), &["_playbackSpeed: 3"]);
        assert!(!sandbox.path(&format!("out/{}", outs[0])).exists());
        assert_eq!(sandbox.json(&format!("{BUILD} --check"))["orphans"], json!([]));
    }
}

#[test]
fn a_renamed_cache_keeps_its_bake() {
    assert_follows(|| project(&["a.abc"]), ["in/a.abc", "in/b.abc"], ["a", "b"]);
}

#[test]
fn a_renamed_folder_keeps_its_bakes() {
    assert_follows(|| project(&["old/a.abc"]), ["in/old", "in/new/er"], ["old/a", "new/er/a"]);
}

#[test]
fn a_renamed_recipe_keeps_its_bake() {
    let make = || {
        let sandbox = project(&["sim.abc"]);
        sandbox.write_json("in/cape.vatkit", json!({ "source": "sim.abc" }));
        sandbox
    };
    assert_follows(make, ["in/cape.vatkit", "in/cloak.vatkit"], ["cape", "cloak"]);
}

#[test]
fn a_name_that_is_used_again_gets_new_guids() {
    let sandbox = project(&["a.abc"]);
    sandbox.build();
    for (frames, name) in [(5, "b"), (6, "c")] {
        let guids = sandbox.guids("out/a");
        sandbox.rename("in/a.abc", &format!("in/{name}.abc"));
        sandbox.build();
        sandbox.write("in/a.abc", cache(frames));
        assert_eq!(sandbox.build(), ["a.abc"]);
        assert_eq!(sandbox.guids(&format!("out/{name}")), guids);
        assert!(sandbox.guids("out").is_superset(&guids));
    }
}

#[test]
fn a_copy_takes_nothing_from_the_original() {
    let sandbox = project(&["a.abc"]);
    sandbox.build();
    let original = sandbox.snapshot("out/a");
    sandbox.write("in/b.abc", cache(4));
    assert_eq!(sandbox.build(), ["b.abc"]);
    assert_eq!(sandbox.snapshot("out/a"), original);
    assert!(sandbox.guids("out/a").is_disjoint(&sandbox.guids("out/b")));
}
