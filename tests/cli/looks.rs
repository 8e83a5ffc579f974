//! Every material that draws a bake is kept current, and a look belongs to its slot's name.

use crate::support::*;

const PREFAB: &str = "game/Assets/a/unity/a.prefab";
const MATERIAL: &str = "game/Assets/a/unity/a_mat.mat";
const RED: &str = "game/Assets/Looks/Red.mat";
const NOWHERE: &str = "0123456789abcdef0123456789abcdef";

fn try_bake(sandbox: &Sandbox, scene: &Scene, flags: &str) -> Outcome {
    sandbox.write("a.abc", scene.alembic());
    sandbox.run(&format!("bake a.abc --out game/Assets/a --json {flags}"))
}

#[track_caller]
fn rebake(sandbox: &Sandbox, scene: &Scene, flags: &str) -> Value {
    let manifest = try_bake(sandbox, scene, flags).exits(0).json();
    sandbox.json("verify game/Assets/a");
    manifest
}

fn project(scene: &Scene, flags: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.make_project("game");
    rebake(&sandbox, scene, flags);
    sandbox
}

fn problems(sandbox: &Sandbox) -> Value {
    sandbox.run("verify game/Assets/a --json").exits(1).json()["problems"].clone()
}

/// A material as Unity makes it on vatkit's shader, before it has any texture.
fn blank(sandbox: &Sandbox, path: &str) -> String {
    let (guid, material) = (sandbox.duplicate(MATERIAL, path), Material(sandbox.text(MATERIAL)));
    let (start, _) = material.0.split_once("    m_TexEnvs:").unwrap();
    sandbox.write(path, format!("{start}    m_TexEnvs: []\n    m_Floats:\n    - _playbackSpeed: 3\n"));
    guid
}

#[test]
fn a_material_is_current_however_it_came_to_draw_the_bake() {
    let ways: [&dyn Fn(&Sandbox); 6] = [
        &|sandbox| sandbox.assign(PREFAB, 0, 0, &sandbox.duplicate(MATERIAL, RED)),
        &|sandbox| sandbox.assign(PREFAB, 1, 0, &blank(sandbox, RED)),
        &|sandbox| sandbox.assign(PREFAB, 0, 1, &blank(sandbox, RED)),
        &|sandbox| sandbox.edit("game/Assets/a/geo/a_mesh.fbx.meta", &sandbox.guid(MATERIAL), &blank(sandbox, RED)),
        // On an instance in a scene.
        &|sandbox| _ = sandbox.duplicate(MATERIAL, RED),
        &|sandbox| {
            let (mesh, red) = (sandbox.guid("game/Assets/a/geo/a_mesh.fbx"), blank(sandbox, RED));
            let added = format!(
                "--- !u!33 &71\nMeshFilter:\n  m_GameObject: {{fileID: 70}}\n  m_Mesh: {{fileID: 1, guid: {mesh}, type: 3}}\n\
                 --- !u!23 &72\nMeshRenderer:\n  m_GameObject: {{fileID: 70}}\n  m_Materials:\n  - {{fileID: 2100000, guid: {red},\n    type: 2}}\n"
            );
            sandbox.write(PREFAB, sandbox.text(PREFAB) + &added);
        },
    ];
    for (way, put_on) in ways.iter().enumerate() {
        let sandbox = project(&stock::cloth(4), "--lods 2");
        put_on(&sandbox);
        let (stale, prefab, speed) =
            (sandbox.text(RED), sandbox.renderers(PREFAB), sandbox.float(RED, "_playbackSpeed"));
        rebake(&sandbox, &stock::debris(7), "--lods 2");
        let (red, own) = (Material(sandbox.text(RED)), Material(sandbox.text(MATERIAL)));
        assert_eq!(
            (red.float("_frameCount"), red.keyword_mode(), red.bound("Max")),
            (7.0, Some("rigid"), own.bound("Max"))
        );
        assert_eq!(
            (red.texture_guid("_rotTexture"), red.float("_playbackSpeed")),
            (own.texture_guid("_rotTexture"), speed)
        );
        assert_eq!(sandbox.renderers(PREFAB), prefab, "{way}");
        sandbox.write(RED, stale);
        assert_says(&problems(&sandbox), &["Red.mat", "_frameCount"]);
    }
}

#[test]
fn a_variant_goes_on_inheriting_and_only_its_stale_overrides_change() {
    let sandbox = project(&stock::cloth(4), "");
    sandbox.edit(MATERIAL, "_B_interpolateCol: 1", "_B_interpolateCol: 0");
    sandbox.assign(PREFAB, 0, 0, &blank(&sandbox, RED));
    let parent = format!("m_Parent: {{fileID: 2100000, guid: {}, type: 2}}", sandbox.guid(MATERIAL));
    sandbox.edit(RED, "m_Parent: {fileID: 0}", &parent);
    let variant = sandbox.text(RED);
    sandbox.json("verify game/Assets/a");
    rebake(&sandbox, &stock::cloth(7), "");
    assert_eq!(sandbox.text(RED), variant);

    sandbox.write(RED, format!("{variant}    - _frameCount: 7\n"));
    rebake(&sandbox, &stock::cloth(5), "");
    assert_eq!(sandbox.text(RED), format!("{variant}    - _frameCount: 5\n"));
    rebake(&sandbox, &stock::debris(5), "");
    assert_eq!(Material(sandbox.text(RED)).keyword_mode(), Some("rigid"));
    assert!(!sandbox.text(RED).contains("_B_interpolateCol"));
}

#[test]
fn a_copy_that_plays_another_clip_goes_on_playing_it() {
    let sandbox = project(&stock::cloth(9), "");
    let bake = |first: &str| {
        let clips = json!([{ "name": "rise", "frames": first }, { "name": "fall", "frames": "7-9" }]);
        sandbox.write("a.vatkit", json!({ "source": "a.abc", "clips": clips }).to_string());
        sandbox.json("bake a.vatkit --out game/Assets/a");
        sandbox.json("verify game/Assets/a");
    };
    bake("1-4");
    sandbox.duplicate(MATERIAL, RED);
    sandbox.edit(RED, "_clipFirstFrame: 0", "_clipFirstFrame: 4");
    sandbox.edit(RED, "_clipFrameCount: 4", "_clipFrameCount: 3");
    sandbox.json("verify game/Assets/a");
    bake("1-6");
    let range =
        |material| ["_clipFirstFrame", "_clipFrameCount", "_frameCount"].map(|name| sandbox.float(material, name));
    assert_eq!([range(MATERIAL), range(RED)], [[0.0, 6.0, 9.0], [6.0, 3.0, 9.0]]);
}

#[test]
fn a_material_that_cannot_be_kept_current_is_named_and_nothing_changes() {
    let obstacles: [(&dyn Fn(&Sandbox), &str, &str); 4] = [
        (&|sandbox| sandbox.delete_asset(RED), "conflict", "not in the project"),
        (&|sandbox| sandbox.edit(RED, "    m_Floats:", "<<<<<<< HEAD\n    m_Floats:"), "conflict", "Red.mat"),
        (&|sandbox| sandbox.move_asset(RED, "game/Assets/Looks/Red.fbx"), "conflict", "Red.fbx"),
        (
            &|sandbox| {
                let mut permissions = sandbox.path(RED).metadata().unwrap().permissions();
                permissions.set_readonly(true);
                std::fs::set_permissions(sandbox.path(RED), permissions).unwrap();
            },
            "io",
            "Red.mat",
        ),
    ];
    for (obstruct, code, words) in obstacles {
        let sandbox = project(&stock::cloth(4), "");
        sandbox.assign(PREFAB, 0, 0, &blank(&sandbox, RED));
        obstruct(&sandbox);
        let before = sandbox.snapshot("game");
        assert_says(&problems(&sandbox), &[words]);
        try_bake(&sandbox, &stock::cloth(7), "").refuses(code, &[words]);
        assert_eq!(sandbox.snapshot("game"), before);
    }
}

#[test]
fn outside_a_project_an_unknown_material_stays_assigned_and_fails_verify() {
    let sandbox = Sandbox::with(&stock::cloth(4));
    sandbox.bake("");
    sandbox.assign("out/unity/a.prefab", 0, 0, NOWHERE);
    assert_says(&sandbox.try_bake("--frames 1-3").exits(0).json()["warnings"], &[NOWHERE, "in the recipe"]);
    assert_eq!(sandbox.renderers("out/unity/a.prefab"), [[NOWHERE]]);
    assert_says(&sandbox.run("verify out").exits(1).stderr, &[NOWHERE]);
}

#[test]
fn a_plain_material_is_left_alone_and_fails_only_if_nothing_moves() {
    let scene = dyed(4, &["cloth", "pole"]);
    let sandbox = project(&scene, "");
    let plain = blank(&sandbox, RED);
    sandbox.edit(RED, Material(sandbox.text(RED)).shader_guid(), NOWHERE);
    sandbox.assign(PREFAB, 0, 1, &plain);
    let before = sandbox.text(RED);
    assert_says(&rebake(&sandbox, &scene, "--frames 1-3")["warnings"], &["Red.mat", "stands still"]);
    assert_eq!(sandbox.text(RED), before);
    sandbox.assign(PREFAB, 0, 0, &plain);
    assert_says(&problems(&sandbox), &["a.prefab", "Red.mat", "VAT shader"]);
}

#[test]
fn a_material_serves_one_bake_but_may_change_hands() {
    let sandbox = project(&stock::cloth(4), "");
    let (other, bake_other) =
        ("game/Assets/b/unity/a.prefab", || sandbox.run("bake a.abc --out game/Assets/b --frames 1-3 --json"));
    bake_other().exits(0);
    let (own, red) = (sandbox.guid(MATERIAL), sandbox.duplicate(MATERIAL, RED));
    sandbox.assign(other, 0, 0, &own);
    bake_other().refuses("conflict", &["a_mat.mat", "a.bake.json"]);
    sandbox.assign(other, 0, 0, &red);
    sandbox.assign(PREFAB, 0, 0, &red);
    bake_other().refuses("conflict", &["Red.mat", "a.bake.json"]);
    assert_says(&sandbox.run("verify game/Assets/b").exits(1).stderr, &["Red.mat"]);

    sandbox.assign(PREFAB, 0, 0, &own);
    bake_other().exits(0);
    rebake(&sandbox, &stock::cloth(9), "");
    assert_eq!([RED, MATERIAL].map(|material| sandbox.float(material, "_frameCount")), [3.0, 9.0]);
}

#[test]
fn a_recipes_material_is_followed_and_no_other_recipe_takes_it() {
    let sandbox = project(&stock::cloth(9), "");
    sandbox.duplicate(MATERIAL, RED);
    let bake = |name: &str, frames: &str| {
        let recipe = json!({ "source": "a.abc", "frames": frames, "materials": { "default": RED } });
        sandbox.write(&format!("{name}.vatkit"), recipe.to_string());
        sandbox.run(&format!("bake {name}.vatkit --out game/Assets/{name} --json"))
    };
    bake("one", "1-3").exits(0);
    bake("two", "1-5").refuses("conflict", &["Red.mat", "one"]);
    sandbox.move_asset(RED, "game/Assets/Silk.mat");
    for (frames, count) in [("1-4", 4.0), ("1-6", 6.0)] {
        bake("one", frames).exits(0);
        assert_eq!(sandbox.float("game/Assets/Silk.mat", "_frameCount"), count);
    }
}

#[test]
fn each_lod_keeps_its_own_materials_and_extra_passes() {
    let sandbox = project(&stock::cloth(4), "--lods 3");
    let (own, red, outline) = (
        sandbox.guid(MATERIAL),
        sandbox.duplicate(MATERIAL, RED),
        sandbox.duplicate(MATERIAL, "game/Assets/Outline.mat"),
    );
    sandbox.assign(PREFAB, 2, 0, &red);
    sandbox.assign(PREFAB, 0, 1, &outline);
    assert_says(&sandbox.run("bake a.abc --out game/Assets/a --lods 3").stdout, &["up to date"]);
    for flags in ["--lods 2", "", "--without material", "--engine custom", "--lods 4"] {
        rebake(&sandbox, &stock::cloth(5), flags);
        sandbox.assert_whole(PREFAB);
    }
    assert_eq!(sandbox.renderers(PREFAB), [vec![own.clone(), outline], vec![own], vec![red.clone()], vec![red]]);
    assert_eq!(sandbox.text(PREFAB).matches("m_Mesh: {fileID: 0}").count(), 0);
}

#[test]
fn a_slot_that_returns_has_its_look_and_no_other_slot_gets_it() {
    let sandbox = project(&dyed(4, &["cloth", "metal", "skin"]), "--lods 2");
    let red = sandbox.duplicate(MATERIAL, RED);
    sandbox.assign(PREFAB, 1, 2, &red);
    sandbox.edit(MATERIAL, "_playbackSpeed: 1", "_playbackSpeed: 3");
    let before = sandbox.renderers(PREFAB);

    let manifest = rebake(&sandbox, &dyed(5, &["glass", "metal"]), "--lods 2");
    assert_says(&manifest["warnings"], &["cloth (unity/a_mat.mat)", "skin", "glass is new"]);
    let glass = format!("game/Assets/a/{}", manifest["materials"][0]["path"].as_str().unwrap());
    assert_eq!(sandbox.float(&glass, "_playbackSpeed"), 1.0);
    assert_eq!(sandbox.renderers(PREFAB)[1], [sandbox.guid(&glass), before[1][1].clone()]);

    rebake(&sandbox, &stock::cloth(5), "");
    rebake(&sandbox, &dyed(6, &["cloth", "metal", "skin"]), "--lods 2");
    assert_eq!(sandbox.renderers(PREFAB), before);
    assert_eq!([sandbox.float(MATERIAL, "_playbackSpeed"), sandbox.float(RED, "_frameCount")], [3.0, 6.0]);
}

#[test]
fn faces_that_get_their_first_material_keep_their_look() {
    let sandbox = project(&stock::cloth(4), "");
    let red = sandbox.duplicate(MATERIAL, RED);
    sandbox.assign(PREFAB, 0, 0, &red);
    let manifest = rebake(&sandbox, &dyed(4, &["fabric"]), "");
    assert_eq!(
        (&manifest["materials"], &manifest["warnings"]),
        (&json!([{ "slot": "fabric", "path": "unity/a_mat.mat" }]), &json!([]))
    );
    assert_eq!(sandbox.renderers(PREFAB), [[red]]);
}

#[test]
fn new_children_take_the_layer_the_flags_and_the_materials() {
    for (flags, objects, renderers) in [("--lods 3", 4, 3), ("--recenter", 2, 1)] {
        let sandbox = project(&stock::cloth(4), "");
        let red = sandbox.duplicate(MATERIAL, RED);
        sandbox.assign(PREFAB, 0, 0, &red);
        for (key, old, new) in [("m_Layer", 0, 9), ("m_CastShadows", 1, 0), ("m_StaticEditorFlags", 0, 2)] {
            sandbox.edit(PREFAB, &format!("{key}: {old}"), &format!("{key}: {new}"));
        }
        rebake(&sandbox, &stock::cloth(4), flags);
        let prefab = sandbox.text(PREFAB);
        assert_eq!(
            (yaml_values(&prefab, "m_Layer"), yaml_values(&prefab, "m_StaticEditorFlags")),
            (vec!["9"; objects], vec!["2"; objects])
        );
        assert_eq!(
            (yaml_values(&prefab, "m_CastShadows"), sandbox.renderers(PREFAB)),
            (vec!["0"; renderers], vec![vec![red]; renderers])
        );
        sandbox.assert_whole(PREFAB);
    }
}

#[test]
fn a_lod_that_goes_keeps_what_the_artist_put_on_it_and_draws_nothing() {
    let sandbox = project(&stock::cloth(4), "--lods 2");
    let listed = "  - component: {fileID: 400004}\n";
    sandbox.edit(PREFAB, listed, &format!("{listed}  - component: {{fileID: 777}}\n"));
    sandbox.write(PREFAB, sandbox.text(PREFAB) + "--- !u!65 &777\nBoxCollider:\n  m_GameObject: {fileID: 100004}\n");
    for (flags, empty) in [("", 1), ("--lods 2", 0)] {
        rebake(&sandbox, &stock::cloth(4), flags);
        sandbox.assert_whole(PREFAB);
        assert_says(&sandbox.text(PREFAB), &["BoxCollider", "component: {fileID: 777}"]);
        assert_eq!(sandbox.text(PREFAB).matches("m_Mesh: {fileID: 0}").count(), empty);
    }
}

#[test]
fn a_prefab_of_an_earlier_bake_is_stale() {
    let sandbox = project(&dyed(4, &["cloth"]), "");
    let old = sandbox.text(PREFAB);
    for (scene, flags, words) in
        [(dyed(4, &["cloth"]), "--lods 2", "mesh of LOD"), (dyed(4, &["cloth", "pole"]), "", "number of materials")]
    {
        rebake(&sandbox, &scene, flags);
        sandbox.write(PREFAB, &old);
        assert_says(&problems(&sandbox), &["a.prefab", words]);
        rebake(&sandbox, &scene, flags);
    }
}
