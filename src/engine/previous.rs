//! The bake that a new one replaces: which files are its own, and the mode that the user's shaders were written for.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Site, unity, unreal};
use crate::error::Result;
use crate::files::manifest::{HashedFile, Manifest};
use crate::files::publish::{Publication, REPLACED};
use crate::files::tracking::ShaderMode;
use crate::files::{self, hash, paths};
use crate::report::Engine;
use crate::vat3::Mode;

#[derive(Default)]
pub(super) struct Previous<'a> {
    pub manifest: Option<&'a Manifest>,
    /// What it wrote, the new one does not need, and nobody has altered.
    pub obsolete: Vec<&'a str>,
    /// Whether its manifest was left blank, so that the files with its names are its own.
    pub is_lost: bool,
    /// Whether it is a copy of another bake in the project.
    pub is_copy: bool,
    pub force: bool,
}

impl Previous<'_> {
    /// Puts a mesh, texture or data file in place. Returns a note if that took a copy of an altered one.
    pub fn replace(&self, publication: &mut Publication, dir: &Path, file: &HashedFile) -> Result<Option<String>> {
        let target = dir.join(&file.path);
        let is_same = |old: &&HashedFile| paths::is_same(&dir.join(&old.path), &target);
        let old = self.manifest.and_then(|manifest| manifest.files.iter().find(is_same));
        let (is_ours, mut note) = (old.is_some() || self.is_lost, None);
        // What Git LFS leaves in a file's place is nobody's work.
        if is_ours && target.is_file() && files::is_present(&target) && files::open(&target).is_ok() {
            let found = hash::of_file(&target, publication.progress())?;
            if found != file.hash && old.is_none_or(|old| old.hash != found) {
                note = Some(keep_altered(publication, &file.path)?);
            }
        }
        publication.put_staged(file, is_ours || self.force)?;
        Ok(note)
    }
}

pub(super) fn keep_altered(publication: &mut Publication, path: &str) -> Result<String> {
    let copy = publication.keep_copy(path, REPLACED)?;
    Ok(format!("{path} was not as vatkit had written it, and is replaced; what it held is kept in {copy}"))
}

/// Whether a material, prefab or preset has only ever been written by vatkit.
pub fn is_as_written(dir: &Path, manifest: &Manifest, path: &str) -> bool {
    match manifest.tracking.unedited.get(path) {
        Some(recorded) => files::read(&dir.join(path)).is_ok_and(|text| hash::of_text(&text) == *recorded),
        // Manifests of 0.1.0 have no hashes, but say all that an import preset does.
        None => path.ends_with(".json") && unreal::is_preset_of(dir, manifest, path),
    }
}

/// The mode that a rebake may keep.
#[derive(Clone, Copy)]
pub struct EarlierMode {
    pub mode: Mode,
    /// Whether a shader of the user's plays this mode alone.
    pub is_needed: bool,
}

pub fn earlier_mode(site: &Site, previous: &Manifest) -> Result<EarlierMode> {
    Ok(match shader_mode(site, previous)? {
        Some(ShaderMode { mode, .. }) => EarlierMode { mode, is_needed: true },
        None => EarlierMode { mode: previous.report.mode, is_needed: false },
    })
}

/// None if vatkit can give every material another mode.
pub(super) fn shader_mode(site: &Site, previous: &Manifest) -> Result<Option<ShaderMode>> {
    let shaders = match previous.report.engine {
        Engine::Unity => unity::own_shaders(site, previous)?,
        // Their parents cannot be read, and may be anything.
        Engine::Unreal => previous.external_materials().cloned().collect(),
        Engine::Custom => BTreeSet::from([Engine::Custom.to_string()]),
    };
    if shaders.is_empty() {
        return Ok(None);
    }
    let before = previous.tracking.shader_mode.as_ref().filter(|before| before.shaders == shaders);
    Ok(Some(ShaderMode { mode: before.map_or(previous.report.mode, |before| before.mode), shaders }))
}
