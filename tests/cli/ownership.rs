//! What vatkit did not write, or someone has changed, is never replaced unasked or without a copy.

use std::fs;

use crate::support::*;

#[test]
fn someone_elses_prefab_material_or_import_preset_needs_force() {
    let model = Sandbox::with(&stock::cloth(3));
    model.json("bake a.abc --out out --name other");
    let prefab = model.text("out/unity/other.prefab");
    for (path, text, flags) in [
        ("out/unity/a.prefab", prefab.clone(), ""),
        ("out/a.prefab", prefab.replace("00000", "77777"), "--flat"),
        ("out/unity/a_mat.mat", model.text("out/unity/other_mat.mat"), ""),
        ("out/custom/a.import.json", r#"{"mine": 1}"#.to_owned(), "--engine custom"),
    ] {
        let sandbox = Sandbox::with(&stock::cloth(4));
        sandbox.write(path, text);
        let before = sandbox.snapshot("out");
        sandbox.try_bake(flags).refuses("conflict", &[path.rsplit('/').next().unwrap(), "--force"]);
        assert_eq!(sandbox.snapshot("out"), before);
        sandbox.bake(&format!("{flags} --force")).assert_plays(&stock::cloth(4));
        sandbox.json("verify out");
    }
}

#[test]
fn a_prefab_that_has_lost_the_mesh_is_kept_and_fails_verify() {
    let sandbox = Sandbox::with(&stock::cloth(4));
    sandbox.bake("");
    let theirs = "%YAML 1.1\n--- !u!1 &5\nGameObject:\n  m_Name: Pole\n";
    sandbox.write("out/unity/a.prefab", theirs);
    assert_says(&sandbox.try_bake("").exits(0).json()["warnings"], &["a.prefab", "no longer has"]);
    assert_says(&sandbox.run("verify out").exits(1).stderr, &["a.prefab", "no longer has"]);
    assert_eq!(sandbox.text("out/unity/a.prefab"), theirs);
    sandbox.bake("--force");
    sandbox.json("verify out");
    assert_eq!(sandbox.text("out/.vatkit-state/replaced/a.prefab"), theirs);
}

#[test]
fn an_altered_texture_or_import_preset_is_replaced_with_a_copy_and_a_word() {
    let (sandbox, flags) = (Sandbox::with(&stock::cloth(4)), "--engine custom --precision half");
    sandbox.bake(flags);
    let clean = sandbox.hashes("out");
    for (path, text, copy) in [
        ("out/tex/a_pos.exr", "painted", "a_pos.exr"),
        ("out/tex/a_pos.exr", "painted again", "a_pos_2.exr"),
        ("out/custom/a.import.json", "{}", "a.import.json"),
    ] {
        sandbox.write(path, text);
        let copy = format!(".vatkit-state/replaced/{copy}");
        assert_says(&sandbox.try_bake(flags).exits(0).json()["warnings"], &[&copy]);
        assert_eq!((sandbox.text(&format!("out/{copy}")), &sandbox.hashes("out")), (text.to_owned(), &clean));
    }
}

#[test]
fn another_engine_removes_the_import_preset_unless_it_was_edited() {
    for (old, new, stays) in [("\n", "\r\n", false), ("\"name\": \"a\"", "\"name\": \"mine\"", true)] {
        for is_rebaked in [false, true] {
            let sandbox = Sandbox::with_data("released");
            if is_rebaked {
                sandbox.json("bake soft.abc --name a --out soft_custom --engine custom");
            }
            sandbox.edit("soft_custom/custom/a.import.json", old, new);
            let warnings = sandbox.json("bake soft.abc --name a --out soft_custom")["warnings"].to_string();
            assert_eq!(
                [sandbox.path("soft_custom/custom/a.import.json").exists(), warnings.contains("was edited")],
                [stays; 2]
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_linked_material_stays_a_link() {
    let sandbox = Sandbox::with(&stock::cloth(4));
    sandbox.bake("");
    sandbox.rename("out/unity/a_mat.mat", "shared/silk.mat");
    std::os::unix::fs::symlink("../../shared/silk.mat", sandbox.path("out/unity/a_mat.mat")).unwrap();
    sandbox.try_bake("--frames 1-3").exits(0);
    assert!(sandbox.path("out/unity/a_mat.mat").is_symlink());
    assert_eq!(sandbox.float("shared/silk.mat", "_frameCount"), 3.0);
    sandbox.json("verify out");
}

#[cfg(unix)]
#[test]
fn a_page_or_pose_that_runs_out_of_room_leaves_the_one_before() {
    let sandbox = Sandbox::with(&stock::cloth(4));
    sandbox.bake("");
    for line in ["preview out --out files/page.html", "decode out --out files/pose.obj"] {
        sandbox.json(line);
        let before = sandbox.snapshot("files");
        let mut limited = std::process::Command::new("sh");
        limited.args(["-c", &format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {line} --json"), PROGRAM]);
        finish(limited.current_dir(sandbox.path(""))).refuses("io", &["space"]);
        assert_eq!(sandbox.snapshot("files"), before);
    }
    // Teammates must be able to read it.
    sandbox.write("files/plain", "");
    let [own, plain] =
        ["files/pose.obj", "files/plain"].map(|file| fs::metadata(sandbox.path(file)).unwrap().permissions());
    assert_eq!(own, plain);
}

#[test]
fn setup_keeps_a_copy_of_an_edited_file_and_says_so() {
    let sandbox = Sandbox::empty();
    sandbox.make_project("unity");
    sandbox.write("unreal/Game.uproject", r#"{"EngineAssociation": "5.4"}"#);
    for (project, package, file, list) in [
        ("unity", "unity/Packages/com.vatkit.unity", "VatDecode.hlsl", "InstalledFiles.json"),
        ("unreal", "unreal/Plugins/VatKit", "VatDecode.ush", "Resources/InstalledFiles.json"),
    ] {
        let set_up = || {
            finish(sandbox.command(&format!("setup {project} --json --library")).arg(built_library())).exits(0).json()
        };
        set_up();
        let (shader, copies) = (format!("{package}/Shaders/{file}"), format!("{package}/Edited~"));
        let original = sandbox.text(&shader);
        sandbox.write(&shader, original.replace('\n', "\r\n"));
        assert!(!set_up()["warnings"].to_string().contains("edited") && !sandbox.path(&copies).exists());

        for has_list in [true, false] {
            sandbox.write(&shader, format!("{original}// my fix\n"));
            if !has_list {
                sandbox.remove(&format!("{package}/{list}"));
            }
            assert_says(&set_up()["warnings"], &["you had edited", file, "Edited~"]);
            assert_eq!(sandbox.text(&format!("{copies}/{file}")), format!("{original}// my fix\n"));
            assert_eq!((sandbox.text(&shader), sandbox.hashes(&copies).len()), (original.clone(), 1));
        }
    }
}
