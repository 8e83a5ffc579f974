//! Publishes a bake, keeping the GUIDs and the artist's edits of the one before.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::importers::Importer;
use super::material::Material;
use super::meta;
use super::project::Project;
use super::writer::Writer;
use crate::bake::{Bake, Shader};
use crate::error::{Error, Result};
use crate::files::manifest::{self, HashedFile, Manifest, MaterialFile, Origin, TextureFile};
use crate::files::paths::{self, UniqueNames, safe_name};
use crate::files::publish::Publication;
use crate::files::{fbx, image, read_existing};
use crate::progress::Progress;
use crate::report::Report;

pub const FOLDERS: [&str; 3] = ["geo", "tex", "unity"];
pub(super) const GAMMA_WARNING: &str = "the Unity project uses the Gamma colour space, in which the importer clamps negative \
    values in EXR textures; switch it to Linear in the Player settings, or bake with --precision 8bit";

pub struct Export<'a> {
    pub dir: &'a Path,
    pub bake: &'a Bake,
    pub report: Report,
    pub origin: Origin,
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

pub fn export(export: Export, progress: &Progress) -> Result<Published> {
    let Export { dir, bake, report, origin, guid_salt, materials, zip, force } = export;
    let publication = Publication::begin(dir, progress)?;
    // Read under the lock, since another bake may have published a moment ago.
    let previous = read_existing(&manifest::path(dir, &report.name), force, Manifest::read)?;
    let previous = previous.as_ref();
    let project = Project::around(dir);

    let mut manifest = plan(bake, report, origin, previous);
    use_external_materials(&mut manifest, materials, dir)?;
    if let Some(project) =
        project.as_ref().filter(|project| bake.playback.shader == Shader::Vatkit && !project.has_package())
    {
        let root = project.root.file_name().unwrap_or_default().to_string_lossy();
        manifest
            .report
            .warnings
            .push(format!("the project lacks vatkit's shader; run `vatkit setup` on its folder, {root}"));
    }
    if project.as_ref().is_some_and(Project::uses_gamma_space) && bake.textures.iter().any(|t| t.precision().is_hdr()) {
        manifest.report.warnings.push(GAMMA_WARNING.into());
    }
    manifest.files = stage_data(&publication, bake, &manifest, zip, progress)?;

    let name = safe_name(&manifest.report.name);
    let mut writer = Writer { publication, dir, name, guid_salt, project: project.as_ref(), previous, force };
    let obsolete = writer.obsolete_files(&manifest)?;
    for folder in FOLDERS {
        writer.put_meta(folder, Importer::Folder)?;
    }
    let texture_guids = writer.put_textures(&manifest, &obsolete)?;
    let slots = writer.put_materials(bake, &mut manifest, &texture_guids)?;
    let mesh_guid = writer.put_mesh(&manifest, &slots)?;
    writer.put_prefab(&manifest, &mesh_guid, &slots)?;
    writer.put_presets(&mut manifest)?;
    let manifest_file = manifest::file_name(&manifest.report.name);
    writer.put_meta(&manifest_file, Importer::Json)?;
    writer.publication.put_text(&manifest_file, &manifest.to_json())?;
    // Only now, so that no manifest ever lists a missing file.
    for path in obsolete {
        writer.publication.remove(path);
        writer.publication.remove(&meta::path_of(path));
    }
    Ok(Published { changed_files: writer.publication.commit()?, manifest })
}

/// Every file that a bake consists of but its manifest, each `.meta` before its asset.
pub fn published_files(manifest: &Manifest) -> Vec<String> {
    let assets = manifest.files.iter().map(|file| &file.path).chain(manifest.own_documents());
    let only_metas = FOLDERS.map(String::from).into_iter().chain([manifest::file_name(&manifest.report.name)]);
    assets
        .flat_map(|asset| [meta::path_of(asset), asset.clone()])
        .chain(only_metas.map(|path| meta::path_of(&path)))
        .collect()
}

/// The manifest, but for its hashes.
fn plan(bake: &Bake, report: Report, origin: Origin, previous: Option<&Manifest>) -> Manifest {
    let name = safe_name(&report.name);
    let textures = bake.textures.iter().map(|texture| TextureFile {
        role: texture.role,
        path: format!("tex/{name}_{}.{}", texture.role, image::extension(texture.precision())),
        width: texture.width,
        height: texture.height,
        precision: texture.precision(),
    });
    Manifest {
        format_version: manifest::FORMAT_VERSION,
        report,
        textures: textures.collect(),
        texture_bytes: bake.texture_bytes(),
        mesh: format!("geo/{name}_mesh.fbx"),
        materials: material_files(&name, &bake.material_slots, previous.map_or(&[], |previous| &previous.materials)),
        prefab: Some(format!("unity/{name}.prefab")),
        presets: Vec::new(),
        origin,
        files: Vec::new(),
        moved_from: previous.map(|previous| previous.moved_from.clone()).unwrap_or_default(),
    }
}

/// A slot keeps its file when the slots' order changes, because the artist's look is in that file.
fn material_files(name: &str, slots: &[String], previous: &[MaterialFile]) -> Vec<MaterialFile> {
    let mut taken = UniqueNames::default();
    let kept: Vec<_> = slots
        .iter()
        .map(|slot| previous.iter().find(|file| file.slot == *slot && !file.external && taken.reserve(&file.path)))
        .collect();
    let first = format!("unity/{name}_mat.mat");
    let files = slots.iter().zip(kept).enumerate().map(|(index, (slot, kept))| {
        let path = match kept {
            Some(file) => file.path.clone(),
            None if index == 0 && taken.reserve(&first) => first.clone(),
            None => taken.numbered(&format!("unity/{name}_mat_{}", safe_name(slot)), ".mat"),
        };
        MaterialFile { slot: slot.clone(), path, external: false }
    });
    files.collect()
}

fn use_external_materials(manifest: &mut Manifest, materials: &BTreeMap<String, PathBuf>, dir: &Path) -> Result<()> {
    let slots = crate::text::some_of(manifest.materials.iter().map(|file| &file.slot));
    for (slot, path) in materials {
        let unknown = || {
            Error::settings(
                format!("\"materials\" names the slot {slot}, which the bake does not have"),
                format!("the slots are {slots}"),
            )
        };
        let file = manifest.materials.iter_mut().find(|file| file.slot == *slot).ok_or_else(unknown)?;
        // Read now, since it is never made or replaced, even with force.
        Material::read(path)
            .map_err(|error| Error { remedy: "name an existing Unity material in the recipe".into(), ..error })?;
        (file.path, file.external) = (paths::relative(path, dir), true);
    }
    Ok(())
}

/// Names that the importer neither alters nor merges, so that the remaps find them.
pub(super) fn fbx_material_names(manifest: &Manifest) -> Vec<String> {
    let mut taken = UniqueNames::default();
    manifest.materials.iter().map(|material| taken.numbered(&safe_name(&material.slot), "")).collect()
}

/// The mesh, then the textures in their order.
fn stage_data(
    publication: &Publication,
    bake: &Bake,
    manifest: &Manifest,
    zip: bool,
    progress: &Progress,
) -> Result<Vec<HashedFile>> {
    let write_mesh = |path: &Path| {
        let mut mesh = bake.lods.first().cloned().ok_or_else(|| Error::internal("the bake has no mesh"))?;
        mesh.convert_axes(|vector| bake.target.axes.source_vector(vector), bake.target.axes.handedness());
        fbx::write(path, &mesh, &fbx_material_names(manifest), progress)
    };
    progress.begin("writing", 1 + bake.textures.iter().map(|texture| 1 + image::write_steps(texture)).sum::<usize>());
    let textures = bake.textures.iter().zip(&manifest.textures).map(Some);
    progress.advance([None].into_iter().chain(textures), |texture| match texture {
        None => publication.stage(&manifest.mesh, write_mesh),
        Some((texture, file)) => publication.stage(&file.path, |path| image::write(path, texture, zip, progress)),
    })
}
