//! What the targets in `fuzz` call. Any input may be refused, but none may panic, abort, hang or exhaust the memory.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::asset::manifest::Manifest;
use crate::asset::texture::Role;
use crate::asset::{Mode, Playback};
use crate::base::error::{ErrorKind, Result};
use crate::base::progress::Progress;
use crate::engine::unity::Material;
use crate::engine::unity::yaml::Yaml;
use crate::houdini::glb;
use crate::io::image;
use crate::io::{data_file, paths};
use crate::project::BakedRecipe;
use crate::project::publishing::Host;
use crate::recipe::{Recipe, Settings};
use crate::source;

fn saved(name: &str, bytes: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().expect("a temporary folder"));
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).expect("room for the input");
    path
}

fn judged<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| assert!(error.kind != ErrorKind::Internal, "{error}")).ok()
}

/// Bakes without publishing, in either encoding. Small textures keep the time on the readers, and not on long clips that are valid.
fn bake(name: &str, bytes: &[u8], mode: &str) {
    let encoding = if bytes.len() % 4 == 3 { "compact" } else { "vat3" };
    let settings = format!(r#"{{"mode": "{mode}", "encoding": "{encoding}", "max_texture_size": 256}}"#);
    let settings = Settings::from_json(&settings).expect("settings");
    let recipe = Recipe::load(&saved(name, bytes), &settings);
    judged(recipe.and_then(|recipe| {
        BakedRecipe::bake(
            recipe,
            None,
            &Host { earlier: None, takes_layers: true, wants_files: true },
            &Progress::default(),
        )
    }));
}

pub fn alembic(bytes: &[u8]) {
    bake("a.abc", bytes, "auto");
}

pub fn houdini_geometry(bytes: &[u8]) {
    bake("a.bgeo", bytes, "auto");
}

/// As a source, and as the mesh of a Houdini export.
pub fn gltf(bytes: &[u8]) {
    bake("a.gltf", bytes, "auto");
    judged(glb::read(&saved("a.glb", bytes), &Progress::default()));
}

/// OBJ, PLY, STL, PC2 and MDD.
pub fn plain_formats(bytes: &[u8]) {
    match bytes {
        [b'p', b'l', b'y', ..] => bake("a.ply", bytes, "auto"),
        [b's', b'o', ..] => bake("a.stl", bytes, "auto"),
        [b'P', b'O', ..] => bake("a.pc2", bytes, "sprite"),
        [0, ..] => bake("a.mdd", bytes, "sprite"),
        _ => bake("a.obj", bytes, "auto"),
    }
}

/// A bake's textures. What is read must be written and read again as it is.
pub fn textures(bytes: &[u8]) {
    let progress = &Progress::default();
    let Some(texture) = judged(image::read(&saved("a.tga", bytes), Role::Pos, progress)) else { return };
    let (path, format) = (saved("b", &[]), image::Format::for_precision(texture.precision(), Some(image::Format::Tga)));
    image::write(&path, &texture, format, bytes.len().is_multiple_of(2), progress).expect("room for the texture");
    let again = image::read(&path, Role::Pos, progress).expect("a file of our own");
    assert!(again.parts().eq(texture.parts()));
}

pub fn unity_yaml(bytes: &[u8]) {
    if let Some(yaml) = judged(Yaml::parse(&String::from_utf8_lossy(bytes))) {
        let (mut material, mode) = (Material(yaml), Mode::ALL[bytes.len() % Mode::ALL.len()]);
        for is_compact in [false, true] {
            material.problems(mode, &material.playback(mode, is_compact), &[]);
        }
        material.update(mode, true, &Playback::default(), &[]);
        judged(Yaml::parse(&material.0.to_string()));
    }
}

/// Recipes, manifests and Houdini's data files.
pub fn settings(bytes: &[u8]) {
    let path = saved("a.vatkit", bytes);
    if let Some(recipe) = judged(Recipe::load(&path, &Settings::default())) {
        recipe.record(&path);
    }
    if let Some(manifest) = judged(Manifest::read(&path)) {
        judged(Recipe::recorded(&manifest.origin, &path));
    }
    judged(data_file::DataFile::read(&path));
}

/// File names with frame numbers, one on each line, and the names that are made safe from them.
pub fn names(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let files = Vec::from_iter(text.lines().map(|name| Path::new("no such folder").join(name.replace('/', "_"))));
    for path in files.iter().chain(&source::sequences_among(files.iter().map(PathBuf::as_path))) {
        let safe = paths::safe_name(&source::stem(path).unwrap_or_default());
        assert!(paths::stays_inside(&safe) && !safe.contains('/') && safe.len() <= 101, "{safe:?}");
    }
}
