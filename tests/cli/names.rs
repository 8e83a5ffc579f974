//! Sources whose names a manifest cannot hold as they are. Only Linux allows them all.

#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use crate::support::*;

const NAMES: [&[u8]; 6] = [b"back\\slash", b"a\\x41", b"t\tab", b"new\nline", b"caf\xe9", b"50%E9"];

fn cache(frames: usize) -> Vec<u8> {
    Scene::of(frames, |t| Shape::triangle().placed(shift(t, 0.0, 0.0))).alembic()
}

/// Builds `in`, whose one asset then verifies and is up to date until its `source` changes.
fn follows(sandbox: &Sandbox, source: &std::path::Path) {
    fs::write(source, cache(3)).unwrap();
    sandbox.json("build in --out out");
    let is_manifest = |file: &&std::path::PathBuf| file.to_string_lossy().ends_with(".bake.json");
    let files = files_below(&sandbox.path("out"));
    let verify = || finish(sandbox.command("verify --json").arg(files.iter().find(is_manifest).unwrap()));
    assert!(verify().exits(0).json()["error"]["max_position"].is_number());
    // Without its stamps, it must judge by the manifest.
    fs::remove_dir_all(sandbox.path("out/.vatkit-state")).unwrap();
    assert_says(&sandbox.run("build in --out out").exits(0).stdout, &["1 asset, 1 up to date"]);
    fs::write(source, cache(4)).unwrap();
    assert_says(&verify().exits(1).stdout, &["stale"]);
}

#[test]
fn a_source_of_any_name_verifies_and_stays_up_to_date() {
    for name in NAMES {
        let sandbox = Sandbox::empty();
        fs::create_dir(sandbox.path("in")).unwrap();
        follows(&sandbox, &sandbox.path("in").join(OsStr::from_bytes(name)).with_extension("abc"));
    }
}

#[test]
fn so_does_a_recipe_in_a_folder_of_any_name() {
    for name in NAMES {
        let sandbox = Sandbox::empty();
        let folder = sandbox.path("in").join(OsStr::from_bytes(name));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("a.vatkit"), r#"{"source": "a.abc"}"#).unwrap();
        follows(&sandbox, &folder.join("a.abc"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_setting_whose_path_is_not_utf8_is_refused_by_name() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::with(&stock::cloth(2));
    let folder = sandbox.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("a.vatkit"), r#"{"source": "../a.abc", "collider": "prop.obj"}"#).unwrap();
    finish(sandbox.command("bake --json").arg(folder.join("a.vatkit"))).refuses("settings", &["not UTF-8", "rename"]);
}
