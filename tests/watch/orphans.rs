//! Bakes that nothing makes any longer: who may take one over, and when `--prune` removes it.

use crate::project::*;

const PRUNE: &str = "build in --out out --prune";

fn orphans(summary: &Value, key: &str) -> Vec<String> {
    summary[key].as_array().into_iter().flatten().map(|orphan| orphan["out"].as_str().unwrap().to_owned()).collect()
}

/// Builds, does the `change`, and builds again, which must leave the bake in `out` as it was.
#[track_caller]
fn assert_is_left(sandbox: &Sandbox, out: &str, change: impl Fn()) {
    sandbox.build();
    let before = sandbox.snapshot(&format!("out/{out}"));
    change();
    assert_eq!(orphans(&sandbox.json(BUILD), "orphans"), [out]);
    assert_eq!(sandbox.snapshot(&format!("out/{out}")), before);
    sandbox.guids("out");
}

#[test]
fn a_backup_never_takes_the_assets_identity() {
    for backup in ["flag_old", "flag.bak", "flag_v1", "backup/flag"] {
        let sandbox = project(&["flag.abc"]);
        assert_is_left(&sandbox, "flag", || sandbox.rename("in/flag.abc", &format!("in/{backup}.abc")));
        let guids = sandbox.guids("out/flag");
        sandbox.write("in/flag.abc", cache(6));
        assert_eq!(sandbox.build(), ["flag.abc"]);
        assert_eq!((sandbox.frames("flag"), sandbox.guids("out/flag")), (6, guids));
    }
}

#[test]
fn a_deleted_recipes_bake_goes_neither_to_its_cache_nor_to_another_recipe() {
    for successor in [None, Some("in/outro.vatkit")] {
        let sandbox = project(&["flag.abc"]);
        sandbox.write_json("in/intro.vatkit", json!({ "source": "flag.abc", "frames": "1-2" }));
        assert_is_left(&sandbox, "intro", || {
            sandbox.remove("in/intro.vatkit");
            successor
                .iter()
                .for_each(|path| sandbox.write_json(path, json!({ "source": "flag.abc", "frames": "2-4" })));
        });
    }
}

#[test]
fn a_cache_does_not_bake_over_the_deleted_recipe_of_its_name() {
    let sandbox = project(&["a.abc"]);
    sandbox.write_json("in/a.vatkit", json!({ "source": "a.abc", "frames": "1-2" }));
    sandbox.build();
    let before = sandbox.snapshot("out");
    sandbox.remove("in/a.vatkit");
    assert_says(&sandbox.failing_build()["assets"][0]["error"], &["a.vatkit", "--force"]);
    assert_eq!(sandbox.snapshot("out"), before);
    sandbox.json(&format!("{BUILD} --force"));
    assert_eq!((sandbox.frames("a"), sandbox.build()), (4, vec![]));
}

#[test]
fn a_rename_that_is_not_certain_moves_nothing() {
    let sandbox = project(&["a.abc"]);
    assert_is_left(&sandbox, "a", || {
        sandbox.rename("in/a.abc", "in/b.abc");
        sandbox.write("in/c.abc", cache(4));
    });

    let sandbox = project(&["a.abc", "b.abc"]);
    sandbox.build();
    sandbox.remove("in/a.abc");
    sandbox.rename("in/b.abc", "in/c.abc");
    assert_eq!(orphans(&sandbox.json(BUILD), "orphans"), ["a", "b"]);
}

#[test]
fn equal_caches_that_move_together_keep_their_own_bakes() {
    let sandbox = project(&["fx/one/a.abc", "fx/two/a.abc", "fx/two/b.abc"]);
    sandbox.build();
    let guids = |top: &str| ["one/a", "two/a", "two/b"].map(|out| sandbox.guids(&format!("out/{top}/{out}")));
    let before = guids("fx");
    sandbox.rename("in/fx", "in/effects");
    assert_eq!(orphans(&sandbox.json(BUILD), "orphans"), NONE);
    assert_eq!(guids("effects"), before);
}

#[test]
fn a_recipe_keeps_its_guids_when_it_is_pointed_at_the_next_version() {
    for (first, keeps_it) in [("flag_v001.abc", false), ("flag_v001.abc", true), ("flag.abc", true)] {
        let sandbox = project(&[first]);
        sandbox.write_json("in/flag.vatkit", json!({ "source": first, "precision": "half" }));
        sandbox.build();
        let assets = sandbox.assets("out/flag");
        sandbox.write("in/flag_v002.abc", cache(7));
        assert_eq!(sandbox.build(), ["flag_v002.abc"]);
        sandbox.edit("in/flag.vatkit", first, "flag_v002.abc");
        if !keeps_it {
            sandbox.remove(&format!("in/{first}"));
        }
        assert_eq!(orphans(&sandbox.json(BUILD), "orphans"), ["flag_v002"]);
        assert_eq!((sandbox.frames("flag"), sandbox.assets("out/flag")), (7, assets));
        sandbox.json(&format!("{BUILD} --check"));
        sandbox.guids("out");
    }
}

#[test]
fn recipes_on_one_cache_are_named_after_themselves_and_take_nothing_from_it() {
    let sandbox = project(&["sim.abc"]);
    assert_is_left(&sandbox, "sim", || {
        sandbox.write_json("in/intro.vatkit", json!({ "source": "sim.abc", "frames": "1-2" }));
        sandbox.write_json("in/late/outro.vatkit", json!({ "source": "../sim.abc" }));
    });
    assert!(
        ["intro/unity/intro.prefab", "late/outro/unity/outro.prefab"]
            .iter()
            .all(|path| sandbox.path("out").join(path).exists())
    );
}

#[test]
fn pruning_removes_an_untouched_orphan_and_nothing_else() {
    for engine in ["unity", "unreal"] {
        let sandbox = project(&["a.abc", "b.abc", "c.abc"]);
        sandbox.write("in/c.abc", cache(5));
        sandbox.write_json("in/vatkit.json", json!({ "engine": engine }));
        sandbox.build();
        let only_a = Vec::from_iter(sandbox.listing("out").into_iter().filter(|path| !path.starts_with(['b', 'c'])));
        sandbox.write("in/b.abc", dyed(6, &["skin", "hair"]).alembic());
        sandbox.build();
        sandbox.write("out/c/notes.txt", "mine");
        sandbox.remove("in/b.abc");
        sandbox.remove("in/c.abc");
        sandbox.json(&format!("{BUILD} --check"));
        assert_eq!(orphans(&sandbox.run(&format!("{PRUNE} --check --json")).exits(1).json(), "pruned"), ["b", "c"]);
        let summary = sandbox.json(PRUNE);
        assert_eq!((orphans(&summary, "pruned"), orphans(&summary, "orphans")), (vec!["b".into(), "c".into()], vec![]));
        sandbox.remove("out/c/notes.txt");
        std::fs::remove_dir(sandbox.path("out/c")).unwrap();
        assert_eq!(sandbox.listing("out"), only_a);
    }
}

#[test]
fn an_orphan_that_holds_any_work_or_is_in_use_is_not_pruned() {
    let (material, prefab) = ("out/a/unity/a_mat.mat", "out/a/unity/a.prefab");
    let works: [(&dyn Fn(&Sandbox), &str); 5] = [
        (&|sandbox| sandbox.edit(material, "_playbackSpeed: 1", "_playbackSpeed: 3"), "a_mat.mat was edited"),
        (&|sandbox| sandbox.edit(prefab, "m_Layer: 0", "m_Layer: 9"), "a.prefab was edited"),
        (&|sandbox| sandbox.move_asset(prefab, "out/Banner.prefab"), "Banner.prefab was moved"),
        (&|sandbox| _ = sandbox.duplicate(material, "out/Red.mat"), "Red.mat uses it"),
        (
            &|sandbox| sandbox.write("out/Level.unity", format!("m_SourcePrefab: {{guid: {}}}", sandbox.guid(prefab))),
            "Level.unity uses it",
        ),
    ];
    for (work, reason) in works {
        let sandbox = project(&["a.abc"]);
        sandbox.build();
        work(&sandbox);
        // A rebake must not make an edit look like vatkit's own.
        sandbox.write("in/a.abc", cache(5));
        sandbox.build();
        sandbox.remove("in/a.abc");
        let before = sandbox.snapshot("out");
        assert_says(&sandbox.run(PRUNE).exits(0).stderr, &["a is not pruned", reason]);
        assert_eq!(sandbox.snapshot("out"), before);
    }
}

#[test]
fn nothing_is_pruned_while_a_renamed_source_has_yet_to_claim_it() {
    let sandbox = project(&["sim.abc"]);
    sandbox.write_json("in/cape.vatkit", json!({ "source": "sim.abc" }));
    sandbox.build();
    sandbox.rename("in/cape.vatkit", "in/cloak.vatkit");
    sandbox.edit("in/cloak.vatkit", "}", ",,}");
    let before = sandbox.snapshot("out/cape");
    assert_says(&sandbox.run(PRUNE).exits(1).stderr, &["nothing is pruned until cloak.vatkit"]);
    assert_eq!(sandbox.snapshot("out/cape"), before);
}
