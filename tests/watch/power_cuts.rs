//! What a power cut leaves is seen and healed, and what cannot be baked again is on the disk before it counts.

use crate::project::*;

#[test]
fn any_blank_output_fails_both_checks_and_is_healed() {
    let sandbox = project(&["a.abc"]);
    sandbox.build();
    let clean = sandbox.hashes("out/a");
    for (index, path) in clean.keys().map(|path| format!("out/a/{}", path.display())).enumerate() {
        // Some file systems keep the length, and lose the content.
        sandbox.write(&path, vec![0; index % 2 * 600]);
        assert_says(&sandbox.run("verify out/a").exits(1).stderr, &[path.rsplit(['/', '\\']).next().unwrap()]);
        sandbox.run(&format!("{BUILD} --check")).exits(1);
        assert_eq!(sandbox.build(), ["a.abc"], "{path}");
        assert_eq!(sandbox.hashes("out/a"), clean, "{path}");
    }
}

#[test]
fn a_blank_manifest_costs_no_edit_even_when_the_source_has_changed() {
    let sandbox = project(&["a.abc"]);
    sandbox.write_json("in/vatkit.json", json!({ "precision": "half" }));
    sandbox.build();
    sandbox.edit("out/a/unity/a_mat.mat", "_playbackSpeed: 1", "_playbackSpeed: 3");
    let guids = sandbox.guids("out");
    sandbox.write("out/a/a.bake.json", "");
    sandbox.write("in/a.abc", cache(6));
    sandbox.build();
    assert_eq!(
        (sandbox.frames("a"), sandbox.guids("out"), sandbox.float("out/a/unity/a_mat.mat", "_playbackSpeed")),
        (6, guids, 3.0)
    );
}

/// Each flush, rename and removal of a run, in order, as its name and its paths.
#[cfg(target_os = "linux")]
fn calls(sandbox: &Sandbox, line: &str) -> Vec<Vec<String>> {
    let (shim, log) = (sandbox.path("log_flushes.so"), sandbox.path("calls"));
    let mut cc = std::process::Command::new("cc");
    cc.args(STRICT).args(["-shared", "-fPIC"]).arg(in_repository("tests/watch/log_flushes.c"));
    finish(cc.arg("-o").arg(&shim).arg("-ldl")).exits(0);
    sandbox.write("calls", "");
    finish(sandbox.command(line).env("LD_PRELOAD", &shim).env("CALL_LOG", &log)).exits(0);
    let root = sandbox.path("").canonicalize().unwrap().display().to_string() + "/";
    sandbox.text("calls").lines().map(|call| call.split('\t').map(|word| word.replace(&root, "")).collect()).collect()
}

/// Where in the `calls` the file takes its place, which must be after its content was flushed.
#[cfg(target_os = "linux")]
#[track_caller]
fn assert_flushed(calls: &[Vec<String>], file: &str) -> usize {
    let renamed = calls
        .iter()
        .rposition(|call| call[0] == "rename" && call[2] == file)
        .unwrap_or_else(|| panic!("{file}: {calls:?}"));
    let draft = &calls[renamed][1];
    assert!(
        calls[..renamed].iter().any(|call| call[0] == "fsync" && call[1] == *draft),
        "{file} is not flushed: {calls:?}"
    );
    renamed
}

#[cfg(target_os = "linux")]
#[test]
fn the_journal_the_manifest_and_each_edited_file_are_flushed_in_order() {
    let sandbox = project(&["a.abc"]);
    sandbox.write_json("in/vatkit.json", json!({ "precision": "half" }));
    sandbox.build();
    sandbox.duplicate("out/a/unity/a_mat.mat", "out/a/Red.mat");
    sandbox.write("in/a.abc", dyed(6, &["skin", "hair"]).alembic());
    sandbox.write_json("in/vatkit.json", json!({ "precision": "8bit" }));
    let calls = calls(&sandbox, BUILD);
    let (state, is_flush_of) =
        ("out/a/.vatkit-state", |call: &Vec<String>, folder: &str| call[0] == "fsync" && call[1] == folder);
    let journal = assert_flushed(&calls, &format!("{state}/journal.json"));
    let closed = calls.iter().position(|call| call[0] == "unlink" && call[1].ends_with("journal.json")).unwrap();
    for file in
        ["a.bake.json", "Red.mat", "unity/a_mat.mat", "unity/a.prefab", "geo/a_mesh.fbx.meta", "tex/a_pos.png.meta"]
    {
        let file = format!("out/a/{file}");
        let (renamed, folder) = (assert_flushed(&calls, &file), file.rsplit_once('/').unwrap().0);
        assert!(calls[journal..renamed].iter().any(|call| is_flush_of(call, state)), "{file}");
        assert!(calls[renamed..closed].iter().any(|call| is_flush_of(call, folder)), "{file}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_move_a_page_a_pose_and_a_package_are_flushed_too() {
    let sandbox = project(&["a.abc"]);
    sandbox.build();
    sandbox.make_project("game");
    sandbox.rename("in/a.abc", "in/b.abc");
    for (line, file) in [
        (BUILD, "out/.vatkit-state/move.json"),
        ("preview out/b --out page.html", "page.html"),
        ("decode out/b --out pose.obj", "pose.obj"),
        ("setup game", "game/Packages/com.vatkit.unity/Shaders/Vat.shader"),
    ] {
        assert_flushed(&calls(&sandbox, line), file);
    }
}
