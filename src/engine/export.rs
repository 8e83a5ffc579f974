//! Publishes a bake: the mesh, textures and manifest that every engine gets, around the engine's own files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{unity, unreal};
use crate::bake::Bake;
use crate::error::{Error, Result};
use crate::files::manifest::{self, HashedFile, Manifest, Origin, TextureFile};
use crate::files::paths::{self, safe_name};
use crate::files::publish::Publication;
use crate::files::{fbx, image, read_existing};
use crate::progress::Progress;
use crate::report::{Engine, Report};

pub struct Export<'a> {
    pub dir: &'a Path,
    pub bake: &'a Bake,
    pub report: &'a Report,
    pub origin: &'a Origin,
    /// Goes into new GUIDs, where the path alone would not make them unique.
    pub guid_salt: &'a str,
    /// The user's own materials, by slot.
    pub materials: &'a BTreeMap<String, PathBuf>,
    pub zip: bool,
    pub force: bool,
}

#[derive(Debug)]
pub struct Published {
    pub manifest: Manifest,
    /// Written or removed.
    pub changed_files: usize,
}

/// The bake that a new one replaces.
#[derive(Default)]
pub(super) struct Previous<'a> {
    pub manifest: Option<&'a Manifest>,
    /// What it wrote, the new one does not need, and nobody has altered.
    pub obsolete: Vec<&'a str>,
}

impl Previous<'_> {
    pub fn wrote(&self, dir: &Path, file: &HashedFile) -> bool {
        let is_same = |old: &HashedFile| paths::is_same(&dir.join(&old.path), &dir.join(&file.path));
        self.manifest.is_some_and(|manifest| manifest.files.iter().any(is_same))
    }
}

pub fn export(export: &Export, progress: &Progress) -> Result<Published> {
    let (dir, engine) = (export.dir, export.report.engine);
    let mut publication = Publication::begin(dir, progress)?;
    // Read under the lock, since another bake may have published a moment ago.
    let previous = read_existing(&manifest::path(dir, &export.report.name), export.force, Manifest::read)?;
    let previous = previous.as_ref();

    let mut manifest = plan(export, previous);
    match engine {
        Engine::Unity => unity::plan(export, &mut manifest, previous)?,
        Engine::Unreal | Engine::Custom => unreal::plan(export, &mut manifest),
    }
    use_external_materials(&mut manifest, export);
    manifest.files = stage_data(&publication, export, &manifest, progress)?;
    let previous = Previous { manifest: previous, obsolete: obsolete_files(&publication, &manifest, previous)? };
    match engine {
        Engine::Unity => unity::put_files(&mut publication, export, &mut manifest, &previous)?,
        Engine::Unreal | Engine::Custom => unreal::put_files(&mut publication, export, &manifest, &previous)?,
    }
    let manifest_file = manifest::file_name(&manifest.report.name);
    publication.put_text(&manifest_file, &manifest.to_json())?;
    // Only now, so that no manifest ever lists a missing file.
    for path in previous.obsolete {
        publication.remove(path);
        publication.remove(&unity::meta_path(path));
    }
    let changed_files = publication.commit()?;
    paths::respell(dir, super::published_files(&manifest).into_iter().chain([manifest_file]));
    Ok(Published { changed_files, manifest })
}

/// The manifest, but for its hashes and the engine's own files.
fn plan(export: &Export, previous: Option<&Manifest>) -> Manifest {
    let (name, bake) = (safe_name(&export.report.name), export.bake);
    let textures = bake.textures.iter().map(|texture| {
        TextureFile::of(texture, format!("tex/{name}_{}.{}", texture.role, image::extension(texture.precision())))
    });
    Manifest {
        format_version: manifest::FORMAT_VERSION,
        report: export.report.clone(),
        textures: textures.collect(),
        texture_bytes: bake.texture_bytes(),
        mesh: format!("geo/{name}_mesh.fbx"),
        materials: Vec::new(),
        prefab: None,
        presets: Vec::new(),
        origin: export.origin.clone(),
        files: Vec::new(),
        moved_from: previous.map(|previous| previous.moved_from.clone()).unwrap_or_default(),
    }
}

fn use_external_materials(manifest: &mut Manifest, export: &Export) {
    for file in &mut manifest.materials {
        if let Some(path) = export.materials.get(&file.slot) {
            (file.path, file.external) = (paths::relative(path, export.dir), true);
        }
    }
}

fn obsolete_files<'a>(publication: &Publication, new: &Manifest, old: Option<&'a Manifest>) -> Result<Vec<&'a str>> {
    let Some(old) = old else { return Ok(Vec::new()) };
    // Where the file system ignores case, two spellings may be one file.
    let is_needed = |old: &str| {
        new.files.iter().map(|file| &file.path).chain(&new.presets).any(|new| new.to_lowercase() == old.to_lowercase())
    };
    let mut obsolete = Vec::new();
    for file in &old.files {
        if !is_needed(&file.path) && publication.holds(file)? {
            obsolete.push(file.path.as_str());
        }
    }
    // Left behind, these would have an engine import data that is now in other axes.
    let descriptions = old.presets.iter().filter(|path| old.report.engine != Engine::Unity && !is_needed(path));
    Ok(obsolete.into_iter().chain(descriptions.map(String::as_str)).collect())
}

/// The mesh, then the textures in their order.
fn stage_data(
    publication: &Publication,
    export: &Export,
    manifest: &Manifest,
    progress: &Progress,
) -> Result<Vec<HashedFile>> {
    let (bake, target) = (export.bake, export.bake.target);
    let write_mesh = |path: &Path| {
        let mut mesh = bake.lods.first().cloned().ok_or_else(|| Error::internal("the bake has no mesh"))?;
        mesh.convert_axes(|vector| target.axes.source_vector(vector), target.axes.handedness());
        fbx::write(path, &mesh, &super::mesh_material_names(manifest), target.units_per_metre, progress)
    };
    progress.begin("writing", 1 + bake.textures.iter().map(|texture| 1 + image::write_steps(texture)).sum::<usize>());
    let textures = bake.textures.iter().zip(&manifest.textures).map(Some);
    progress.advance([None].into_iter().chain(textures), |texture| match texture {
        None => publication.stage(&manifest.mesh, write_mesh),
        Some((texture, file)) => {
            publication.stage(&file.path, |path| image::write(path, texture, export.zip, progress))
        }
    })
}
