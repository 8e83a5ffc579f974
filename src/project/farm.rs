//! A build as a job template of Open Job Description, with a task for each asset.

use serde_json::{Value, json};

/// The most values that a task parameter may list.
const TASKS_IN_A_STEP: usize = 1024;
/// A template has no way to quote a brace, but it takes a parameter's value as it is.
const BRACES: [(char, &str); 2] = [('{', "OpeningBrace"), ('}', "ClosingBrace")];

/// `assets` are named as for `build --only`.
pub fn template(assets: &[&str], force: bool) -> Value {
    let mut only = vec!["--only={{Task.Param.Asset}}"];
    only.extend(force.then_some("--force"));
    let mut steps = Vec::new();
    for (number, assets) in assets.chunks(TASKS_IN_A_STEP).enumerate() {
        let range = Vec::from_iter(assets.iter().map(|asset| as_text(asset)));
        steps.push(json!({
            "name": if number == 0 { "Bake".to_owned() } else { format!("Bake {}", number + 1) },
            "parameterSpace": { "taskParameterDefinitions": [{ "name": "Asset", "type": "STRING", "range": range }] },
            "script": build(&only),
        }));
    }
    let mut check = json!({ "name": "Check", "script": build(&["--check"]) });
    if !steps.is_empty() {
        check["dependencies"] = steps.iter().map(|step| json!({ "dependsOn": step["name"] })).collect();
    }
    steps.push(check);
    json!({
        "specificationVersion": "jobtemplate-2023-09",
        "name": "vatkit build",
        "parameterDefinitions": parameters(assets),
        "steps": steps,
    })
}

fn as_text(asset: &str) -> String {
    let mut text = String::new();
    for letter in asset.chars() {
        match BRACES.iter().find(|(brace, _)| *brace == letter) {
            Some((_, name)) => text.extend(["{{Param.", name, "}}"]),
            None => text.push(letter),
        }
    }
    text
}

/// The folders have no defaults, since submitters refuse one that lies outside the template's own folder.
fn parameters(assets: &[&str]) -> Vec<Value> {
    let folder = |name: &str, flow: &str, description: &str| json!({ "name": name, "type": "PATH", "objectType": "DIRECTORY", "dataFlow": flow, "description": description });
    let mut parameters = vec![
        folder("Folder", "IN", "The folder of caches and recipes"),
        folder("Out", "INOUT", "The folder to write to"),
        json!({ "name": "Vatkit", "type": "STRING", "default": "vatkit", "description": "The program, as the workers find it" }),
    ];
    for (brace, name) in BRACES.into_iter().filter(|(brace, _)| assets.iter().any(|asset| asset.contains(*brace))) {
        parameters.push(json!({ "name": name, "type": "STRING", "default": brace, "allowedValues": [brace], "userInterface": { "control": "HIDDEN" } }));
    }
    parameters
}

fn build(flags: &[&str]) -> Value {
    let args = [&["build", "--out={{Param.Out}}"], flags, &["--", "{{Param.Folder}}"]].concat();
    // A bake that is asked to stop clears up, though one that is killed loses nothing either.
    let cancelation = json!({ "mode": "NOTIFY_THEN_TERMINATE", "notifyPeriodInSeconds": 10 });
    json!({ "actions": { "onRun": { "command": "{{Param.Vatkit}}", "args": args, "cancelation": cancelation } } })
}

#[test]
fn thousands_of_assets_go_into_steps_that_the_check_waits_for() {
    let names = Vec::from_iter((0..2500).map(|number| format!("{number}.abc")));
    let template = template(&Vec::from_iter(names.iter().map(String::as_str)), false);
    let (check, bakes) = template["steps"].as_array().unwrap().split_last().unwrap();
    let ranges = Vec::from_iter(
        bakes.iter().map(|step| step["parameterSpace"]["taskParameterDefinitions"][0]["range"].as_array().unwrap()),
    );
    assert!(ranges.iter().all(|range| range.len() <= 1024) && ranges.iter().copied().flatten().eq(&names));
    assert_eq!(
        check["dependencies"],
        json!([{ "dependsOn": "Bake" }, { "dependsOn": "Bake 2" }, { "dependsOn": "Bake 3" }])
    );
}
