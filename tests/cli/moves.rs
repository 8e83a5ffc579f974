//! An output is its GUID: it is followed to wherever the artist puts it, and no GUID is issued twice.

use crate::support::*;

const ASSETS: &str = "game/Assets";
const PREFAB: &str = "game/Assets/a/unity/a.prefab";
const MATERIAL: &str = "game/Assets/a/unity/a_mat.mat";

fn bake_frames(sandbox: &Sandbox, frames: usize, flags: &str) -> Value {
    sandbox.write("a.abc", stock::cloth(frames).alembic());
    sandbox.json(&format!("bake a.abc --out game/Assets/a {flags}"))
}

fn project() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.make_project("game");
    bake_frames(&sandbox, 4, "--precision half");
    sandbox
}

#[test]
fn any_output_is_baked_where_it_was_moved_to() {
    let sandbox = project();
    let outputs = sandbox.assets("game/Assets/a").into_values().filter(|path| sandbox.path(path).is_file());
    for (index, output) in outputs.enumerate() {
        let (sandbox, ending) = (project(), output.split_once('.').unwrap().1);
        sandbox.move_asset(&output, &format!("game/Assets/Props/Banner{index}.{ending}"));
        let before = sandbox.assets(ASSETS);
        let manifest = before.values().find(|path| path.ends_with(".bake.json")).unwrap();
        sandbox.json(&format!("verify {manifest}"));
        for frames in [6, 7] {
            assert_eq!(bake_frames(&sandbox, frames, "--precision half")["warnings"], json!([]), "{output}");
            let after = sandbox.assets(ASSETS);
            assert!(before.iter().all(|(guid, path)| after.get(guid) == Some(path)), "{output}: {after:?}");
            assert_eq!(after.values().filter(|path| sandbox.path(path).is_file()).count(), 8, "{output}: {after:?}");
            let material = before.values().find(|path| path.ends_with(".mat")).unwrap();
            assert_eq!(sandbox.float(material, "_frameCount"), frames as f32);
            sandbox.json(&format!("verify {manifest}"));
        }
    }
}

#[test]
fn a_moved_texture_changes_its_format_where_it_is() {
    let sandbox = project();
    sandbox.move_asset("game/Assets/a/tex/a_pos.exr", "game/Assets/Textures/wave.exr");
    let guid = sandbox.guid("game/Assets/Textures/wave.exr");
    for (precision, file) in [("8bit", "wave.png"), ("float", "wave.exr")] {
        let manifest = bake_frames(&sandbox, 4, &format!("--precision {precision}"));
        assert_eq!(manifest["textures"][0]["path"], format!("../Textures/{file}"));
        assert_eq!(sandbox.assets("game/Assets/Textures").into_keys().collect::<Vec<_>>(), [guid.clone()]);
        sandbox.json("verify game/Assets/a");
    }
}

#[test]
fn a_moved_folder_is_baked_where_it_is_but_not_with_another_source() {
    let sandbox = project();
    sandbox.rename("game/Assets/a", "game/Assets/Props/Flags/red");
    let before = sandbox.assets(ASSETS);
    assert_eq!(sandbox.json("verify game/Assets/Props/Flags/red")["warnings"], json!([]));
    for frames in [5, 6] {
        bake_frames(&sandbox, frames, "--precision half");
        assert_eq!(sandbox.assets(ASSETS), before);
        Asset::open(&sandbox.path("game/Assets/Props/Flags/red")).assert_plays(&stock::cloth(frames));
        assert!(!sandbox.path("game/Assets/a").exists());
        sandbox.json("verify game/Assets/a");
    }
    let kept = sandbox.snapshot("game/Assets/Props");
    sandbox.write("other/a.abc", stock::cloth(9).alembic());
    sandbox.json("bake other/a.abc --out game/Assets/a --precision half");
    assert_eq!((sandbox.assets(ASSETS).len(), sandbox.snapshot("game/Assets/Props")), (2 * before.len(), kept));
}

#[test]
fn a_moved_prefab_leads_to_its_bake() {
    let sandbox = project();
    sandbox.move_asset(PREFAB, "game/Assets/Prefabs/Deep/Down/Banner.prefab");
    assert_eq!(sandbox.json("inspect game/Assets/Prefabs/Deep/Down/Banner.prefab")["frame_count"], 4);
}

#[test]
fn a_deleted_output_comes_back_with_the_guid_that_scenes_know() {
    let sandbox = project();
    let theirs = "0123456789abcdef0123456789abcdef";
    sandbox.edit(&format!("{PREFAB}.meta"), &sandbox.guid(PREFAB), theirs);
    sandbox.move_asset(MATERIAL, "game/Assets/Looks/Silk.mat");
    bake_frames(&sandbox, 4, "--precision half");
    let before = sandbox.guids(ASSETS);
    sandbox.delete_asset(PREFAB);
    sandbox.remove("game/Assets/Looks");
    bake_frames(&sandbox, 4, "--precision half");
    assert_eq!((sandbox.guid(PREFAB), sandbox.guids(ASSETS)), (theirs.into(), before));
    assert_eq!(sandbox.renderers(PREFAB), [[sandbox.guid(MATERIAL)]]);
}

#[test]
fn a_file_that_takes_a_moved_ones_place_is_not_taken_for_it() {
    let sandbox = project();
    sandbox.move_asset(PREFAB, "game/Assets/Banner.prefab");
    sandbox.duplicate("game/Assets/Banner.prefab", PREFAB);
    let theirs = sandbox.text(PREFAB);
    assert_eq!(bake_frames(&sandbox, 4, "--lods 2")["prefab"], "../Banner.prefab");
    assert_eq!((sandbox.renderers("game/Assets/Banner.prefab").len(), sandbox.text(PREFAB)), (2, theirs));
}

#[test]
fn a_second_holder_of_a_guid_is_named() {
    let sandbox = project();
    for ending in ["mat", "mat.meta"] {
        sandbox.write(
            &format!("game/Assets/Twin.{ending}"),
            sandbox.text(&MATERIAL.replace(".mat", &format!(".{ending}"))),
        );
    }
    let problems = sandbox.run("verify game/Assets/a --json").exits(1).json()["problems"].clone();
    assert_says(&problems, &["a_mat.mat", "Twin.mat", "same GUID"]);
    assert_says(&bake_frames(&sandbox, 5, "")["warnings"], &["Twin.mat", "same GUID"]);
    sandbox.remove("game/Assets/Twin.mat.meta");
    bake_frames(&sandbox, 6, "");
    sandbox.json("verify game/Assets/a");
}

#[test]
fn a_copied_folder_becomes_an_asset_of_its_own() {
    for unity_has_seen_it in [false, true] {
        let sandbox = project();
        sandbox.move_asset(PREFAB, "game/Assets/Banner.prefab");
        bake_frames(&sandbox, 4, "--precision half");
        sandbox.edit(MATERIAL, "_playbackSpeed: 1", "_playbackSpeed: 3");
        let (original, prefab) = (sandbox.snapshot("game/Assets/a"), sandbox.text("game/Assets/Banner.prefab"));
        sandbox.copy_folder("game/Assets/a", "game/Assets/b");
        if unity_has_seen_it {
            for (guid, copy) in sandbox.assets("game/Assets/b") {
                sandbox.edit(&format!("{copy}.meta"), &guid, &guid.chars().rev().collect::<String>());
            }
        }
        sandbox.json("bake a.abc --out game/Assets/b --frames 1-3");
        sandbox.assets(ASSETS);
        assert_eq!((sandbox.snapshot("game/Assets/a"), sandbox.text("game/Assets/Banner.prefab")), (original, prefab));
        let material = "game/Assets/b/unity/a_mat.mat";
        assert_eq!(sandbox.renderers("game/Assets/b/unity/a.prefab"), [[sandbox.guid(material)]]);
        assert_eq!(["_frameCount", "_playbackSpeed"].map(|name| sandbox.float(material, name)), [3.0, 3.0]);
        for folder in ["a", "b"] {
            sandbox.json(&format!("verify game/Assets/{folder}"));
        }
    }
}

#[test]
fn a_bake_that_recorded_no_guids_is_followed_too() {
    for whole in [false, true] {
        let sandbox = project();
        let mut manifest = read_json(&sandbox.path("game/Assets/a/a.bake.json"));
        manifest.as_object_mut().unwrap().remove("tracking").unwrap();
        sandbox.write("game/Assets/a/a.bake.json", manifest.to_string());
        if whole {
            sandbox.rename("game/Assets/a", "game/Assets/b");
        } else {
            sandbox.move_asset(MATERIAL, "game/Assets/Banner.mat");
        }
        let before = sandbox.assets(ASSETS);
        bake_frames(&sandbox, 6, "--precision half");
        assert_eq!(sandbox.assets(ASSETS), before);
        assert_eq!(sandbox.float(before.values().find(|path| path.ends_with(".mat")).unwrap(), "_frameCount"), 6.0);
    }
}

#[test]
fn a_manifest_cannot_claim_a_file_elsewhere_without_its_guid() {
    let sandbox = project();
    sandbox.move_asset("game/Assets/a/tex/a_pos.exr", "game/Assets/wave.exr");
    bake_frames(&sandbox, 4, "--precision half");
    sandbox.duplicate("game/Assets/wave.exr", "game/Assets/sky.exr");
    sandbox.edit("game/Assets/a/a.bake.json", "wave.exr", "sky.exr");
    let theirs = std::fs::read(sandbox.path("game/Assets/sky.exr")).unwrap();
    assert_eq!(bake_frames(&sandbox, 6, "--precision half")["textures"][0]["path"], "../wave.exr");
    assert_eq!(std::fs::read(sandbox.path("game/Assets/sky.exr")).unwrap(), theirs);
}

#[test]
fn a_recipe_keeps_its_bake_when_it_is_pointed_at_another_cache() {
    for engine in ["unity", "unreal"] {
        let (sandbox, mut files) = (Sandbox::empty(), Vec::new());
        for version in [4, 5] {
            sandbox.write(&format!("flag_v{version}.abc"), stock::cloth(version).alembic());
            sandbox.write("flag.vatkit", json!({ "source": format!("flag_v{version}.abc") }).to_string());
            sandbox.json(&format!("bake flag.vatkit --engine {engine} --precision half"));
            Asset::open(&sandbox.path("flag_v4_vat")).assert_plays(&stock::cloth(version));
            files.push((sandbox.assets("flag_v4_vat"), Vec::from_iter(sandbox.hashes("flag_v4_vat").into_keys())));
        }
        assert!(files[0] == files[1] && !sandbox.path("flag_v5_vat").exists(), "{files:?}");
    }
}

#[test]
fn two_recipes_on_one_cache_have_their_own_names() {
    let sandbox = Sandbox::with(&stock::cloth(6));
    for (name, frames) in [("intro", "1-2"), ("outro", "3-6")] {
        sandbox.write(&format!("{name}.vatkit"), json!({ "source": "a.abc", "frames": frames }).to_string());
    }
    for (name, frames) in [("intro", 2), ("outro", 4)] {
        let manifest = sandbox.json(&format!("bake {name}.vatkit --out out"));
        assert_eq!(
            (&manifest["prefab"], &manifest["frame_count"]),
            (&json!(format!("unity/{name}.prefab")), &json!(frames))
        );
        assert_eq!(manifest["clips"][0]["name"], "a");
    }
    sandbox.guids("out");
}
