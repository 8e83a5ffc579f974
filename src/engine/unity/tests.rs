use std::fs;
use std::path::Path;

use glam::{Vec2, Vec3, Vec4};
use serde_json::json;

use super::meta::Meta;
use super::{Material, *};
use crate::asset::axes::Target;
use crate::asset::manifest::{Manifest, Origin};
use crate::asset::texture::{Role, Texture};
use crate::asset::{Bake, Encoding, Layer, Mesh, Mode, Playback, Precision, Submesh, VertexSources};
use crate::base::error::{ErrorKind, Result};
use crate::base::progress::Progress;
use crate::engine::{Export, Published, Site, Values, check, export, load};
use crate::geometry::Aabb;
use crate::io::manifest;

const MATERIAL: &str = "unity/旗_ a_mat.mat";
const POSITIONS: &str = "tex/旗_ a_pos.exr";

fn sample(mode: Mode, precision: Precision) -> Bake {
    let positions = vec![Vec3::new(-1.3, 0.0, 0.1), Vec3::new(2.0, -0.03, 0.77), Vec3::Y];
    let texture = |role| {
        Texture::from_fn(role, [2, 2], precision, |index| Vec4::new(0.1, 0.2, 0.3, 0.4) + [0.0, 0.1, 0.2, 0.3][index])
            .unwrap()
    };
    let playback = Playback { bounds: Aabb::of(positions.clone()), frames: 2.0, fps: 23.976, ..Playback::default() };
    let layer = Layer {
        name: mode.to_string(),
        mode,
        objects: Vec::new(),
        material_slots: ["null", "A: \"b\"", "a: \"B\""].map(String::from).into(),
        encoding: Encoding::Vat3(playback),
        sources: VertexSources::Unknown,
        lods: vec![Mesh {
            positions,
            normals: vec![Vec3::Z; 3],
            tangents: vec![Vec4::new(1.0, 0.0, 0.0, -1.0); 3],
            colors: Vec::new(),
            uv_sets: vec![vec![Vec2::X, Vec2::Y, Vec2::ONE]; 4],
            submeshes: (0..3).map(|slot| Submesh { slot, triangles: vec![[0, 1, 2]] }).collect(),
        }],
        textures: [Role::Pos, Role::Rot, Role::Col].map(texture).into(),
    };
    Bake::of_layer(layer, Target::UNITY, Vec::new(), Vec3::ZERO)
}

fn publish(dir: &Path, bake: &Bake, force: bool) -> Result<Published> {
    let playback = bake.only_layer().playback();
    let report = json!({
        "name": "旗: a", "engine": "unity", "axes": "left-y", "units_per_metre": 1,
        "shader": "sidefx", "mode": bake.only_layer().mode, "mode_reason": "",
        "precision": "half", "precision_reason": "", "frame_count": 2, "fps": 23.976, "clips": [],
        "bounds": playback.bounds, "slot_count": 3, "tolerance": 0.001, "warnings": [],
        "error": crate::asset::report::MeasuredError::default(),
    });
    let (layers, report) =
        (&[serde_json::from_value(report.clone()).unwrap()], serde_json::from_value(report).unwrap());
    let origin = Origin { vatkit_version: "0".into(), recipe: json!({}), recipe_file: None, sources: Vec::new() };
    let (index, progress, none) = (Index::around_bake(dir), Progress::default(), Default::default());
    let (site, settings) = (&Site::new(dir, "旗: a", &index, &progress), &crate::recipe::Settings::forced(force));
    export(&Export {
        site,
        bake,
        report: &report,
        layers,
        origin: &origin,
        materials: &Default::default(),
        settings,
        moved: &none,
    })
}

fn problems(dir: &Path, manifest: &Manifest) -> Vec<String> {
    let (index, progress) = (Index::around_bake(dir), Progress::default());
    let found = check(&Site::new(dir, "旗: a", &index, &progress), manifest).unwrap();
    found.into_iter().map(|problem| problem.message).collect()
}

fn edit(path: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(from), "{from} is not in {text}");
    fs::write(path, text.replacen(from, to, 1)).unwrap();
}

#[test]
fn every_mode_reads_back_and_a_second_export_changes_nothing() {
    for mode in Mode::MOVING {
        let (dir, bake) = (tempfile::tempdir().unwrap(), sample(mode, Precision::Half));
        let manifest = publish(dir.path(), &bake, false).unwrap().manifest;
        let path = manifest::find(dir.path()).unwrap().unwrap();
        assert_eq!(Manifest::read(&path).unwrap(), manifest);
        assert!(manifest.to_json().contains("\"tolerance\": 0.001,"));
        assert!(manifest::find(&dir.path().join(meta::path_of(POSITIONS))).unwrap().is_some());
        assert_eq!(manifest.layers[0].materials[2].path, "unity/旗_ a_mat_a_ _B__2.mat");
        for values in [Values::AsBaked, Values::AsInMaterial] {
            let read = load(dir.path(), &manifest, values, &Progress::default()).unwrap();
            let (read, made) = (read.only_layer(), bake.only_layer());
            assert_eq!((&read.lods, &read.textures, &read.encoding), (&made.lods, &made.textures, &made.encoding));
        }
        assert_eq!(problems(dir.path(), &manifest), [""; 0]);
        assert_eq!(publish(dir.path(), &bake, false).unwrap().changed_files, 0);
    }
}

#[test]
fn wrong_values_are_named_and_corrected_and_the_look_is_kept() {
    let (dir, bake) = (tempfile::tempdir().unwrap(), sample(Mode::Soft, Precision::Half));
    let manifest = publish(dir.path(), &bake, false).unwrap().manifest;
    let material = dir.path().join(MATERIAL);
    edit(&material, "_playbackSpeed: 1", "_playbackSpeed: 3");
    edit(&material, properties::stock_shader_guid(Mode::Soft).unwrap(), &"a".repeat(32));
    let artists = fs::read(&material).unwrap();
    edit(&material, "_frameCount: 2", "_frameCount: 9");
    edit(&dir.path().join(meta::path_of(POSITIONS)), "textureFormat: 17", "textureFormat: 12");
    fs::write(dir.path().join(POSITIONS), "version https://git-lfs.github.com/spec/v1").unwrap();
    let expected = [
        "this is a Git LFS pointer, not the file itself",
        "import setting textureFormat for Standalone is 12, expected 17",
        "_frameCount is 9, expected 2",
    ];
    assert_eq!(problems(dir.path(), &manifest), expected);
    assert_eq!(publish(dir.path(), &bake, false).unwrap().changed_files, 3);
    assert_eq!(fs::read(&material).unwrap(), artists);

    let rigid = publish(dir.path(), &sample(Mode::Rigid, Precision::Half), false).unwrap().manifest;
    assert_eq!(rigid.report.warnings.len(), 1);
    assert_eq!(problems(dir.path(), &rigid), [""; 0]);
}

#[test]
fn a_texture_keeps_its_guid_in_another_format_and_slots_keep_their_files() {
    let dir = tempfile::tempdir().unwrap();
    let guid = |asset: &str| Meta::read(&dir.path().join(meta::path_of(asset))).map(|meta| meta.guid);
    publish(dir.path(), &sample(Mode::Soft, Precision::Float), false).unwrap();
    let before = guid(POSITIONS).unwrap();
    let mut bake = sample(Mode::Soft, Precision::Byte);
    bake.layers[0].material_slots.swap(0, 1);
    let manifest = publish(dir.path(), &bake, false).unwrap().manifest;
    assert_eq!(guid(&manifest.layers[0].textures[0].path).unwrap(), before);
    assert!(guid(POSITIONS).is_err() && !dir.path().join(POSITIONS).exists());
    assert_eq!(manifest.layers[0].materials[1].path, MATERIAL);
    assert_eq!(problems(dir.path(), &manifest), [""; 0]);
}

#[test]
fn foreign_and_unparsable_files_need_force() {
    for file in [POSITIONS, MATERIAL, &meta::path_of(POSITIONS)] {
        let (dir, bake) = (tempfile::tempdir().unwrap(), sample(Mode::Soft, Precision::Half));
        let path = dir.path().join(file);
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(path, "mine").unwrap();
        assert_eq!(publish(dir.path(), &bake, false).unwrap_err().kind, ErrorKind::Conflict);
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
        publish(dir.path(), &bake, true).unwrap();
    }
}

#[test]
fn a_project_decides_the_version_and_the_warning() {
    for (version, present, absent) in [("2022.3.1f1", "iPhone", "iOS"), ("6000.0.7f1", "iOS", "iPhone")] {
        let project = tempfile::tempdir().unwrap();
        let (settings, dir) = (project.path().join("ProjectSettings"), project.path().join("Assets/a"));
        fs::create_dir(&settings).unwrap();
        fs::write(settings.join("ProjectVersion.txt"), format!("m_EditorVersion: {version}\n")).unwrap();
        fs::write(settings.join("ProjectSettings.asset"), "PlayerSettings:\n  m_ActiveColorSpace: 0\n").unwrap();
        let manifest = publish(&dir, &sample(Mode::Soft, Precision::Half), false).unwrap().manifest;
        let meta = fs::read_to_string(dir.join(meta::path_of(POSITIONS))).unwrap();
        assert!(meta.contains(present) && !meta.contains(absent));
        assert!(manifest.report.warnings[0].contains("Gamma"));
    }
}

#[test]
fn manifests_that_are_newer_or_reach_outside_are_refused() {
    for (from, to, cause) in [("\"format_version\": 1", "\"format_version\": 3", "newer"), ("geo/", "../", "outside")] {
        let dir = tempfile::tempdir().unwrap();
        publish(dir.path(), &sample(Mode::Soft, Precision::Half), false).unwrap();
        let path = manifest::path(dir.path(), "旗: a");
        edit(&path, from, to);
        assert!(Manifest::read(&path).unwrap_err().message.contains(cause));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn materials_that_unity_wrote_are_patched() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/engines/unity-samples");
    for (file, keywords) in [
        ("material-v6-shadergraph.mat", "m_ShaderKeywords: _B_LOAD_COL_TEX _DOUBLESIDED_ON\n"),
        ("material-v8.mat", "m_ValidKeywords:\n  - _B_LOAD_COL_TEX\n"),
    ] {
        let mut material = Material::read(&samples.join(file)).unwrap();
        let playback = sample(Mode::Rigid, Precision::Half).layers[0].playback().clone();
        material.update(Mode::Rigid, false, &playback, &[]);
        let text = material.0.to_string();
        assert!(text.contains(keywords));
        assert_eq!(Material(super::yaml::Yaml::parse(&text).unwrap()).playback(Mode::Rigid, false), playback);
    }
}
