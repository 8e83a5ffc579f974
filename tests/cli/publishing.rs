//! What a bake does to the files that are already there.

use std::fs;

use crate::support::*;

const MATERIAL: &str = "out/unity/a_mat.mat";

/// Half precision, here and in any rebake, makes the textures EXR files.
fn baked() -> Sandbox {
    let sandbox = Sandbox::with(&stock::cloth(4));
    sandbox.write("vatkit.json", r#"{ "precision": "half" }"#);
    sandbox.bake("");
    sandbox
}

/// Large enough that the threads share every stage.
fn busy_scenes() -> [Scene; 4] {
    let dust = |t: f32| Shape::cloud((40 * t as u64..2000 + 30 * t as u64).map(|id| (id, stock::spark(id, t))));
    [
        Scene::of(24, |t| Shape::grid(50, 50, |uv| stock::wave(uv, t)).without("uv")),
        Scene::of(24, |t| Shape::merged((0..60).map(|i| Shape::cube().placed(stock::tumble(i, t))))),
        Scene::of(24, |t| Shape::grid(10 + t as u32, 20, |uv| stock::wave(uv, t))),
        Scene::new(24, [points("dust", dust)]),
    ]
}

#[test]
fn one_thread_and_two_give_the_same_bytes_in_any_folder() {
    for scene in busy_scenes() {
        let [one, two] = ["1", "2"].map(|threads| {
            let sandbox = Sandbox::with(&scene);
            let mut command = sandbox.command("bake --out out");
            finish(command.arg(sandbox.path("a.abc")).env("VATKIT_THREADS", threads)).exits(0);
            sandbox.hashes("out")
        });
        assert!(one.len() >= 7);
        assert_eq!(one, two);
    }
}

#[test]
fn the_second_run_touches_no_file() {
    for (mode, scene) in stock::all(4) {
        let sandbox = Sandbox::with(&scene);
        finish(sandbox.command("bake a.abc --out out").env("VATKIT_THREADS", "1")).exits(0);
        // A time long past shows a rewrite even on a disk with a coarse clock.
        for path in files_below(&sandbox.path("out")) {
            fs::File::options().write(true).open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        let before = sandbox.snapshot("out");
        finish(sandbox.command("bake a.abc --out out").env("VATKIT_THREADS", "2")).exits(0);
        assert_eq!(sandbox.snapshot("out"), before, "{mode}");
    }
}

#[test]
fn the_state_folder_hides_from_git_and_can_be_deleted() {
    let sandbox = baked();
    assert!(sandbox.text("out/.vatkit-state/.gitignore").lines().any(|line| line == "*"));
    let before = sandbox.snapshot("out");
    fs::remove_dir_all(sandbox.path("out/.vatkit-state")).unwrap();
    sandbox.bake("");
    assert_eq!(sandbox.snapshot("out"), before);
}

#[test]
fn a_rebake_keeps_guids_that_unity_assigned() {
    let sandbox = baked();
    let files =
        ["geo/a_mesh.fbx", "tex/a_pos.exr", "tex/a_rot.exr", "unity/a_mat.mat"].map(|file| format!("out/{file}"));
    let guids = || files.each_ref().map(|file| guid_of(&sandbox.path(file)));
    sandbox.edit("out/tex/a_pos.exr.meta", &guids()[1], "0123456789abcdef0123456789abcdef");
    let before = guids();
    sandbox.write("a.abc", stock::cloth(7).alembic());
    sandbox.bake("").assert_plays(&stock::cloth(7));
    assert_eq!(guids(), before);
}

#[test]
fn a_texture_keeps_its_guid_when_its_format_changes() {
    let sandbox = baked();
    let guid = guid_of(&sandbox.path("out/tex/a_pos.exr"));
    sandbox.bake("--precision 8bit").assert_plays_within(&stock::cloth(4), 0.01);
    assert_eq!(guid_of(&sandbox.path("out/tex/a_pos.png")), guid);
    assert!(!sandbox.path("out/tex/a_pos.exr").exists() && !sandbox.path("out/tex/a_pos.exr.meta").exists());
}

#[test]
fn a_rebake_keeps_the_users_shader_maps_and_colour() {
    let own_shader = "feedfacefeedfacefeedfacefeedface";
    let color = "    - _Tint: {r: 0.25, g: 0.5, b: 0.75, a: 1}";
    let map = "    - _Grime:\n        m_Texture: {fileID: 2800000, guid: 00112233445566778899aabbccddeeff,\n          type: 3}";
    for newline in ["\n", "\r\n"] {
        let sandbox = baked();
        let text = sandbox.text(MATERIAL);
        let text =
            (text.replace(Material(text.clone()).shader_guid(), own_shader).replace("m_Colors: []", "m_Colors:"))
                .replace("m_Colors:", &format!("m_Colors:\n{color}"))
                .replace("m_TexEnvs:", &format!("m_TexEnvs:\n{map}"))
                .replace("m_Floats:", "m_Floats:\n    - _Gloss: 0.125");
        sandbox.write(MATERIAL, text.replace('\n', newline));
        sandbox.edit("out/tex/a_pos.exr.meta", "userData:", "userData: reviewed");

        sandbox.write("a.abc", stock::cloth(7).alembic());
        sandbox.try_bake("").exits(0);
        let material = Material(sandbox.text(MATERIAL).replace('\r', ""));
        assert_eq!((material.shader_guid(), material.float("_frameCount")), (own_shader, 7.0));
        assert_says(&material.0, &[color, map, "- _Gloss: 0.125"]);
        assert_says(&sandbox.text("out/tex/a_pos.exr.meta"), &["userData: reviewed"]);
        sandbox.run("verify out").exits(0);
    }
}

#[test]
fn only_unneeded_files_that_are_still_ours_are_removed() {
    for edited in [false, true] {
        let sandbox = Sandbox::with(&stock::liquid(3));
        sandbox.bake("");
        sandbox.write("out/tex/notes.txt", "mine");
        if edited {
            sandbox.write("out/tex/a_lookup.png", "painted over");
        }
        sandbox.write("a.abc", stock::cloth(3).alembic());
        sandbox.bake("--mode soft").assert_plays(&stock::cloth(3));
        assert_eq!(
            ["png", "png.meta"].map(|end| sandbox.path(&format!("out/tex/a_lookup.{end}")).exists()),
            [edited; 2]
        );
        assert_eq!(sandbox.text("out/tex/notes.txt"), "mine");
    }
}

#[test]
fn someone_elses_file_is_replaced_only_with_force() {
    let sandbox = Sandbox::with(&stock::cloth(3));
    sandbox.write("out/geo/a_mesh.fbx", "modelled by someone else");
    let before = sandbox.snapshot("out");
    sandbox.try_bake("").refuses("conflict", &["a_mesh.fbx", "--force"]);
    assert_eq!(sandbox.snapshot("out"), before);
    sandbox.bake("--force").assert_plays(&stock::cloth(3));
}

#[test]
fn two_assets_can_share_a_folder() {
    let sandbox = baked();
    let before = sandbox.snapshot("out");
    sandbox.try_bake("--name b --mode fluid").exits(0);
    let after = sandbox.snapshot("out");
    assert!(before.iter().all(|(path, state)| after.get(path) == Some(state)));
    assert_eq!(sandbox.json("inspect out/tex/b_pos.exr")["mode"], "fluid");
    assert_eq!(sandbox.json("inspect out/geo/a_mesh.fbx")["mode"], "soft");
}

#[test]
fn a_failed_bake_leaves_the_last_good_one() {
    let sandbox = baked();
    let before = sandbox.snapshot("out");
    sandbox.write("a.abc", Scene::of(9, |t| Shape::triangle().map(|p| p / (8.0 - t))).alembic());
    sandbox.try_bake("").refuses("input", &[]);
    assert_eq!(sandbox.snapshot("out"), before);
}

#[test]
fn read_only_files_stop_the_bake_with_the_list_to_check_out() {
    let sandbox = baked();
    for file in ["out/tex/a_pos.exr", MATERIAL] {
        let mut permissions = sandbox.path(file).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(sandbox.path(file), permissions).unwrap();
    }
    let before = sandbox.snapshot("out");
    // Nothing has to change yet, so nothing has to be checked out.
    sandbox.bake("");
    sandbox.write("a.abc", stock::cloth(7).alembic());
    assert_says(&sandbox.try_bake("").exits(1).json()["error"], &["read-only", "a_pos.exr", "a_mat.mat"]);
    assert_eq!(sandbox.snapshot("out"), before);
}

#[test]
fn a_file_in_place_of_the_output_folder_is_named() {
    let sandbox = Sandbox::with(&stock::cloth(2));
    sandbox.write("out", "a file");
    sandbox.try_bake("").refuses("io", &["out"]);
    assert_eq!(sandbox.text("out"), "a file");
}

/// About 2 MB of textures when they are not compressed.
fn large() -> Scene {
    Scene::of(80, |t| Shape::grid(40, 40, |uv| stock::wave(uv, t)))
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_last_good_bake() {
    let sandbox = baked();
    let before = sandbox.snapshot("out");
    sandbox.write("a.abc", large().alembic());
    let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" bake a.abc --out out --json --compression none";
    let mut limited = std::process::Command::new("sh");
    finish(limited.args(["-c", script, PROGRAM]).current_dir(sandbox.path(""))).refuses("io", &["space"]);
    assert_eq!(sandbox.snapshot("out"), before);
    assert_eq!(sandbox.bake("").manifest["frame_count"], 80);
}

#[test]
#[ignore = "needs VATKIT_SMALL_DISK, a folder on a file system of 1 MB"]
fn a_full_disk_leaves_the_last_good_bake_and_gives_its_space_back() {
    let disk = tempfile::tempdir_in(std::env::var_os("VATKIT_SMALL_DISK").expect("VATKIT_SMALL_DISK")).unwrap();
    let (sandbox, out) = (Sandbox::with(&stock::cloth(4)), disk.path().to_str().unwrap());
    let bake = || finish(sandbox.command("bake a.abc --json --compression none --out").arg(out));
    bake().exits(0);
    let before = sandbox.snapshot(out);
    sandbox.write("a.abc", large().alembic());
    bake().refuses("io", &["space"]);
    assert_eq!(sandbox.snapshot(out), before);
    fs::write(disk.path().join("probe"), vec![1; 700_000]).expect("staged files are still taking up the disk");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_the_last_good_bake() {
    let sandbox = baked();
    let before = sandbox.snapshot("out");
    sandbox.write("a.abc", large().alembic());
    // Resampling makes seconds of work from a small file.
    let running = Running::start(&mut sandbox.command("bake a.abc --out out --json --fps 1200"));
    let id = running.child.id();
    wait_until("the program handles SIGINT", || {
        let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        u64::from_str_radix(yaml_values(&status, "SigCgt")[0], 16).unwrap() & 2 != 0
    });
    finish(std::process::Command::new("sh").args(["-c", &format!("kill -INT {id}")])).exits(0);
    assert_eq!(running.finish().exits(130).json()["error"]["code"], "cancelled");
    assert_eq!(sandbox.snapshot("out"), before);
    assert_eq!(sandbox.bake("").manifest["frame_count"], 80);
}
