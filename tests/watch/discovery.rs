//! Which files are assets, and where their bakes go.

use crate::project::*;

#[test]
fn one_bad_asset_does_not_stop_the_rest() {
    let sandbox = project(&["a.abc", "z.abc"]);
    sandbox.write("in/bad.abc", "this is no cache at all, only text");
    sandbox.write("in/half.abc", &cache(4)[..500]);
    let summary = sandbox.failing_build();
    assert_eq!(in_state(&summary, "failed"), ["bad.abc", "half.abc"]);
    assert_eq!((sandbox.frames("a"), sandbox.frames("z")), (4, 4));
    assert!(!sandbox.path("out/bad").exists() && !sandbox.path("out/half").exists());
}

#[test]
fn two_sources_may_not_share_an_output() {
    let sandbox = project(&["a.abc", "b.abc", "c.abc"]);
    sandbox.write_json("in/a.vatkit", json!({ "source": "b.abc" }));
    let summary = sandbox.failing_build();
    assert_eq!(in_state(&summary, "failed"), ["a.abc", "a.vatkit"]);
    assert_eq!(in_state(&summary, "baked"), ["c.abc"]);
    assert_says(&summary["assets"][0]["error"], &["conflict", "a.abc", "a.vatkit"]);
    assert!(!sandbox.path("out/a").exists());
}

#[test]
fn a_recipe_claims_its_cache_even_while_it_is_broken() {
    let sandbox = project(&["sim.abc"]);
    sandbox.write_json("in/cape.vatkit", json!({ "source": "sim.abc" }));
    assert_eq!(sandbox.build(), ["cape.vatkit"]);
    let good = sandbox.snapshot("out");
    sandbox.edit("in/cape.vatkit", "}", ",,}");
    let summary = sandbox.failing_build();
    assert_eq!(in_state(&summary, "failed"), ["cape.vatkit"]);
    assert_eq!((&summary["orphans"], sandbox.snapshot("out")), (&json!([]), good));
}

#[test]
fn patterns_choose_the_assets() {
    let sandbox = project(&["fx/a.abc", "fx/a_wip.abc", "fx/keep_wip.abc", "fx/old/b.abc", "fx/.c.abc", "ref/d.abc"]);
    sandbox.write_json("in/vatkit.json", json!({ "include": ["fx/"], "exclude": ["old/", "*_wip.abc", "!keep_*"] }));
    assert_eq!(sandbox.build(), ["fx/a.abc", "fx/keep_wip.abc"]);
}

#[test]
fn assets_of_one_name_share_no_guid() {
    let sandbox = project(&["a.abc", "one/a.abc", "two/a.abc"]);
    assert_eq!(sandbox.build().len(), 3);
    assert!(sandbox.guids("out").len() >= 3 * sandbox.guids("out/a").len());
}

#[test]
fn a_recipe_saved_by_notepad_works() {
    let sandbox = project(&["sims/cape.abc"]);
    sandbox.write("in/vatkit.json", "\u{feff}{\r\n\"precision\": \"float\"\r\n}\r\n");
    sandbox.write("in/a.vatkit", "\u{feff}{\r\n\"source\": \"sims\\\\cape.abc\"\r\n}\r\n");
    assert_eq!(sandbox.build(), ["a.vatkit"]);
    assert_eq!(Asset::open(&sandbox.path("out/a")).manifest["precision"], "float");
}

#[test]
fn a_pasted_windows_path_is_explained() {
    let sandbox = project(&[]);
    sandbox.write("in/a.vatkit", "\u{feff}{\r\n\"source\": \"sims\\cape.abc\"\r\n}\r\n");
    assert_says(&sandbox.failing_build()["assets"][0]["error"], &["a.vatkit", "backslash"]);
}
