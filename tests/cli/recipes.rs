//! Recipe files, `vatkit.json` and named roots.

use crate::support::*;

fn project(files: &[(&str, Value)]) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("caches/sim.abc", stock::cloth(9).alembic());
    files.iter().for_each(|(path, content)| sandbox.write(path, content.to_string()));
    sandbox
}

#[test]
fn a_recipe_gives_the_same_files_as_its_flags() {
    let recipe = json!({
        "source": "caches/sim.abc", "name": "cape", "engine": "unity", "shader": "sidefx", "mode": "fluid",
        "tolerance": "1cm", "precision": "float", "frames": "2-8", "fps": 15, "source_fps": 30, "source_scale": 2,
        "source_up": "z", "objects": ["/shape"], "compression": "none",
    });
    let sandbox = project(&[("r.vatkit", recipe)]);
    let by_recipe = sandbox.json("bake r.vatkit --out one");
    let by_flags = sandbox.json(
        "bake caches/sim.abc --out two --name cape --mode fluid --tolerance 1cm --precision float --frames 2-8 --fps 15 \
         --source-fps 30 --source-scale 2 --source-up z --objects /shape --compression none",
    );
    assert_eq!((&by_recipe["frame_count"], &by_recipe["mode"]), (&json!(4), &json!("fluid")));
    assert_eq!(by_recipe["files"], by_flags["files"]);
}

#[test]
fn paths_are_relative_to_the_recipe_with_either_slash() {
    for source in ["../../caches/sim.abc", "..\\..\\caches\\sim.abc"] {
        let sandbox = project(&[("art/fx/cape.vatkit", json!({ "source": source }))]);
        assert_eq!(sandbox.json("bake art/fx/cape.vatkit --out out")["frame_count"], 9);
        sandbox.run("verify out").exits(0);
    }
}

#[test]
fn flags_override_the_recipe_which_overrides_the_nearest_defaults() {
    let sandbox = project(&[
        ("vatkit.json", json!({ "fps": 6, "mode": "fluid" })),
        ("art/vatkit.json", json!({ "fps": 12, "precision": "8bit" })),
        ("art/fx/r.vatkit", json!({ "source": "../../caches/sim.abc", "precision": "float", "name": "recipe" })),
    ]);
    let manifest = sandbox.json("bake art/fx/r.vatkit --out out --name flag");
    assert_eq!([&manifest["name"], &manifest["precision"], &manifest["mode"]], ["flag", "float", "soft"]);
    assert_eq!(manifest["fps"], 12.0);
}

#[test]
fn defaults_apply_to_a_bare_cache() {
    let sandbox = project(&[("vatkit.json", json!({ "precision": "float" }))]);
    assert_eq!(sandbox.json("bake caches/sim.abc")["precision"], "float");
}

#[test]
fn a_root_comes_from_the_environment_then_the_local_file_then_the_shared_one() {
    let sandbox = project(&[
        ("vatkit.json", json!({ "roots": { "SIM_CACHES": "caches" } })),
        ("art/r.vatkit", json!({ "source": "${SIM_CACHES}/sim.abc" })),
    ]);
    sandbox.write("local/sim.abc", stock::cloth(4).alembic());
    sandbox.write("mounted/sim.abc", stock::cloth(5).alembic());
    let line = "bake art/r.vatkit --out out";
    assert_eq!(sandbox.json(line)["frame_count"], 9);
    sandbox.write("vatkit.local.json", json!({ "roots": { "SIM_CACHES": "local" } }).to_string());
    assert_eq!(sandbox.json(line)["frame_count"], 4);
    sandbox.run("verify out").exits(0);
    let manifest =
        finish(sandbox.command(line).arg("--json").env("SIM_CACHES", sandbox.path("mounted"))).exits(0).json();
    assert_eq!(manifest["frame_count"], 5);
    assert_eq!(manifest["sources"][0]["path"], "${SIM_CACHES}/sim.abc");
}

#[test]
fn an_unknown_root_is_named() {
    let sandbox = project(&[("r.vatkit", json!({ "source": "${NO_SUCH_ROOT}/sim.abc" }))]);
    sandbox.run("bake r.vatkit --json").refuses("settings", &["NO_SUCH_ROOT", "vatkit.local.json"]);
}

#[test]
fn an_unknown_key_suggests_the_nearest_known_one() {
    let sandbox = project(&[("r.vatkit", json!({ "source": "caches/sim.abc", "tolerence": "1mm" }))]);
    sandbox.run("bake r.vatkit --json").refuses("settings", &["r.vatkit", "tolerence", "tolerance"]);
    sandbox.write("vatkit.json", json!({ "source-fps": 30 }).to_string());
    sandbox.run("bake caches/sim.abc --json").refuses("settings", &["vatkit.json", "source-fps", "source_fps"]);
}

#[test]
fn a_broken_recipe_is_named_with_its_fault() {
    let sandbox = project(&[]);
    let cases = [
        ("{}", "source"),
        ("{\n\"source\": \"caches/sim.abc\",,\n}", "line 2"),
        (r#"{"source": "caches/sim.abc", "mode": "jelly"}"#, "jelly"),
        (r#"{"source": "caches/sim.abc", "fps": -3}"#, "fps"),
        (r#"{"source": "caches/sim.abc", "fps": "fast"}"#, "fps"),
    ];
    for (text, word) in cases {
        sandbox.write("r.vatkit", text);
        sandbox.run("bake r.vatkit --json").refuses("settings", &["r.vatkit", word]);
    }
}

#[test]
fn a_recipe_saved_by_a_windows_editor_is_read() {
    let sandbox = project(&[]);
    sandbox.write("r.vatkit", "\u{feff}{\r\n\"source\": \"caches/sim.abc\"\r\n}\r\n");
    assert_eq!(sandbox.json("bake r.vatkit")["frame_count"], 9);
}
