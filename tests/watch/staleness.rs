//! What makes `build` bake an asset again, and what does not.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::project::*;

fn set_modified(sandbox: &Sandbox, path: &str, time: SystemTime) {
    File::options().write(true).open(sandbox.path(path)).unwrap().set_modified(time).unwrap();
}

#[test]
fn only_a_changed_source_is_baked_and_its_guids_stay() {
    let sandbox = project(&["a.abc", "fx/b.abc"]);
    assert_eq!(sandbox.build(), ["a.abc", "fx/b.abc"]);
    let (guids, other) = (sandbox.guids("out"), sandbox.snapshot("out/fx"));
    assert_eq!(sandbox.build(), NONE);
    sandbox.write("in/a.abc", cache(5));
    assert_eq!(sandbox.build(), ["a.abc"]);
    assert_eq!((sandbox.frames("a"), sandbox.guids("out"), sandbox.snapshot("out/fx")), (5, guids, other));
}

#[cfg(unix)]
#[test]
fn new_content_of_the_same_size_and_date_is_stale() {
    let (sandbox, date) = (project(&[]), SystemTime::now() - Duration::from_secs(3600));
    for phase in [0.0, 1.0] {
        sandbox.write("in/a.abc", Scene::of(4, move |t| Shape::grid(8, 6, |uv| stock::wave(uv, t + phase))).alembic());
        set_modified(&sandbox, "in/a.abc", date);
        assert_eq!(sandbox.build(), ["a.abc"]);
    }
}

#[test]
fn a_touch_or_a_fresh_checkout_changes_nothing() {
    let (sandbox, checkout) = (project(&["a.abc", "fx/b.abc"]), Sandbox::empty());
    sandbox.write_json("in/fx/cape.vatkit", json!({ "source": "b.abc" }));
    sandbox.build();
    for path in sandbox.hashes("").keys() {
        let path = path.to_str().unwrap();
        checkout.write(path, fs::read(sandbox.path(path)).unwrap());
        set_modified(&sandbox, path, SystemTime::now() + Duration::from_secs(60));
    }
    for copy in [sandbox, checkout] {
        let before = copy.snapshot("out");
        assert_eq!(copy.json(&format!("{BUILD} --check"))["ok"], true);
        assert_eq!(in_state(&copy.json(BUILD), "fresh"), ["a.abc", "fx/cape.vatkit"]);
        assert_eq!(copy.snapshot("out"), before);
    }
}

#[test]
fn a_cache_behind_a_named_root_counts() {
    let sandbox = project(&[]);
    sandbox.write_json("in/vatkit.json", json!({ "roots": { "SIMS": "../share" } }));
    sandbox.write_json("in/a.vatkit", json!({ "source": "${SIMS}/sim.abc" }));
    for frames in [4, 5] {
        sandbox.write("share/sim.abc", cache(frames));
        assert_eq!(sandbox.build(), ["a.vatkit"]);
    }
    sandbox.write("mirror/sim.abc", cache(5));
    sandbox.write_json("in/vatkit.local.json", json!({ "roots": { "SIMS": "../mirror" } }));
    assert_eq!(sandbox.build(), NONE);
    sandbox.write("mirror/sim.abc", cache(6));
    assert_eq!(sandbox.build(), ["a.vatkit"]);
    assert_eq!(sandbox.frames("a"), 6);
}

#[test]
fn a_setting_rebakes_exactly_what_it_affects() {
    let sandbox = project(&["a.abc", "fx/b.abc", "fx/c.abc"]);
    sandbox.write_json("in/fx/c.vatkit", json!({ "source": "c.abc", "precision": "float" }));
    sandbox.build();
    sandbox.write_json("in/fx/vatkit.json", json!({ "precision": "half" }));
    assert_eq!(sandbox.build(), ["fx/b.abc"]);
    sandbox.write_json("in/vatkit.json", json!({ "precision": "float" }));
    assert_eq!(sandbox.build(), ["a.abc"]);
    sandbox.edit("in/fx/c.vatkit", ",", ",\n    ");
    assert_eq!(sandbox.build(), NONE);
    sandbox.edit("in/fx/c.vatkit", "float", "half");
    assert_eq!(sandbox.build(), ["fx/c.vatkit"]);
}

#[test]
fn a_bake_by_another_version_is_stale() {
    let sandbox = project(&["a.abc"]);
    sandbox.build();
    let version = format!("\"vatkit_version\": \"{}\"", env!("CARGO_PKG_VERSION"));
    sandbox.edit("out/a/a.bake.json", &version, "\"vatkit_version\": \"0.0.1\"");
    let summary = sandbox.json(BUILD);
    assert_eq!(in_state(&summary, "baked"), ["a.abc"]);
    assert_says(&summary["assets"][0]["reason"], &["0.0.1"]);
}

#[test]
fn any_missing_output_is_made_again() {
    let sandbox = project(&["a.abc"]);
    sandbox.build();
    let clean = sandbox.hashes("out/a");
    for path in clean.keys() {
        sandbox.remove(&format!("out/a/{}", path.display()));
        assert_eq!(sandbox.build(), ["a.abc"], "{path:?}");
        assert_eq!(sandbox.hashes("out/a"), clean, "{path:?}");
    }
}

#[test]
fn altered_outputs_and_import_settings_are_restored() {
    let sandbox = project(&["a.abc"]);
    sandbox.write_json("in/vatkit.json", json!({ "precision": "half" }));
    sandbox.build();
    let clean = sandbox.hashes("out");
    let damages: [&dyn Fn(); 3] = [
        &|| sandbox.write("out/a/tex/a_pos.exr", "painted over"),
        &|| sandbox.write("out/a/geo/a_mesh.fbx", ""),
        &|| sandbox.edit("out/a/tex/a_pos.exr.meta", "sRGBTexture: 0", "sRGBTexture: 1"),
    ];
    for damage in damages {
        damage();
        assert_eq!(sandbox.build(), ["a.abc"]);
        assert_eq!(sandbox.hashes("out"), clean);
    }
}

#[test]
fn an_artists_edit_to_a_material_is_not_stale() {
    let sandbox = project(&["a.abc"]);
    sandbox.build();
    sandbox.edit("out/a/unity/a_mat.mat", "_playbackSpeed: 1", "_playbackSpeed: 3");
    let edited = sandbox.snapshot("out");
    assert_eq!(sandbox.build(), NONE);
    assert_eq!(sandbox.snapshot("out"), edited);
}

#[test]
fn check_writes_nothing_and_fails_if_anything_is_stale() {
    let sandbox = project(&["a.abc", "b.abc"]);
    let check = |status| {
        let everything = || {
            let modified = |path: String| (sandbox.path(&path).metadata().unwrap().modified().unwrap(), path);
            sandbox.listing("").into_iter().map(modified).collect::<Vec<_>>()
        };
        let before = everything();
        let summary = sandbox.run(&format!("{BUILD} --check --json")).exits(status).json();
        assert_eq!(everything(), before);
        in_state(&summary, "stale")
    };
    assert_eq!(check(1), ["a.abc", "b.abc"]);
    sandbox.build();
    assert_eq!(check(0), NONE);
    sandbox.write("in/b.abc", cache(5));
    assert_eq!(check(1), ["b.abc"]);
}
