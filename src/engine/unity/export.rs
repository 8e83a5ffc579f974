//! Unity's files around a bake, which keep the GUIDs and the artist's edits of the one before.

use std::collections::BTreeSet;

use super::importers::Importer;
use super::material::Material;
use super::meta;
use super::project::Project;
use super::writer::Writer;
use crate::bake::Shader;
use crate::engine::export::{Export, Previous};
use crate::error::{Error, Result};
use crate::files::manifest::{self, Manifest, MaterialFile};
use crate::files::paths::{UniqueNames, safe_name};
use crate::files::publish::Publication;
use crate::report::Engine;
use crate::vat3::Precision;

pub(super) const GAMMA_WARNING: &str = "the Unity project uses the Gamma colour space, in which the importer clamps negative \
    values in EXR textures; switch it to Linear in the Player settings, or bake with --precision 8bit";

/// Names the materials and the prefab.
pub(in crate::engine) fn plan(export: &Export, manifest: &mut Manifest, previous: Option<&Manifest>) -> Result<()> {
    // Read now, since they are never made or replaced, even with force.
    for path in export.materials.values() {
        Material::read(path)
            .map_err(|error| Error { remedy: "name an existing Unity material in the recipe".into(), ..error })?;
    }
    let previous = previous.filter(|old| old.report.engine == Engine::Unity);
    manifest.materials = material_files(export, previous.map_or(&[], |old| &old.materials));
    // Scenes refer to it, so it stays where it is.
    let file = safe_name(&export.report.name) + ".prefab";
    let kept = previous.and_then(|old| old.prefab.clone()).filter(|path| path.rsplit('/').next() == Some(&file));
    manifest.prefab = Some(kept.unwrap_or_else(|| export.path("unity", ".prefab")));
    Ok(())
}

pub(in crate::engine) fn put_files(
    publication: &mut Publication,
    export: &Export,
    manifest: &mut Manifest,
    previous: &Previous,
) -> Result<()> {
    let (Export { dir, bake, guid_salt, .. }, force) = (*export, export.settings.forces());
    let (project, warnings) = (Project::around(dir), &mut manifest.report.warnings);
    if let Some(project) =
        project.as_ref().filter(|project| bake.playback.shader == Shader::Vatkit && !project.has_package())
    {
        let root = project.root.file_name().unwrap_or_default().to_string_lossy();
        warnings.push(format!("the project lacks vatkit's shader; run `vatkit setup` on its folder, {root}"));
    }
    if project.as_ref().is_some_and(Project::uses_gamma_space) && bake.textures.iter().any(|t| t.precision().is_hdr()) {
        warnings.push(GAMMA_WARNING.into());
    }

    let name = safe_name(&manifest.report.name);
    let mut writer = Writer { publication, dir, name, guid_salt, project: project.as_ref(), previous, force };
    if manifest.plays() {
        manifest.presets = presets(manifest).map(|(ending, _)| export.path("unity", &ending)).collect();
    }
    for folder in folders(manifest) {
        writer.put_meta(&folder, Importer::Folder)?;
    }
    let texture_guids = writer.put_textures(manifest)?;
    let slots = writer.put_materials(bake, manifest, &texture_guids)?;
    if let Some(mesh) = &manifest.mesh {
        let mesh_guid = writer.put_mesh(manifest, mesh, &slots)?;
        writer.put_prefab(bake, manifest, &mesh_guid, &slots)?;
    }
    for (path, (_, precision)) in manifest.presets.iter().zip(presets(manifest)) {
        writer.put_preset(path, precision)?;
    }
    for file in manifest.files.iter().filter(|file| file.path.ends_with(".json")) {
        writer.put_meta(&file.path, Importer::Json)?;
        writer.put_data(manifest, &file.path)?;
    }
    writer.put_meta(&manifest::file_name(&manifest.report.name), Importer::Json).map(drop)
}

/// The ends of their names: one for the mesh, and one for each precision in use.
fn presets(manifest: &Manifest) -> impl Iterator<Item = (String, Option<Precision>)> + use<> {
    let precisions = BTreeSet::from_iter(manifest.textures.iter().map(|texture| texture.precision));
    let textures = precisions.into_iter().map(|precision| (format!("_{precision}_texture.preset"), Some(precision)));
    [("_mesh.preset".to_owned(), None)].into_iter().chain(textures)
}

fn folders(manifest: &Manifest) -> BTreeSet<String> {
    let paths = manifest.files.iter().map(|file| &file.path).chain(manifest.own_documents());
    paths.filter_map(|path| Some(path.rsplit_once('/')?.0.to_owned())).collect()
}

/// Each `.meta` before its asset.
pub(in crate::engine) fn with_metas(manifest: &Manifest, assets: Vec<String>) -> Vec<String> {
    let only_metas = folders(manifest).into_iter().chain([manifest::file_name(&manifest.report.name)]);
    let pairs = assets.into_iter().flat_map(|asset| [meta::path_of(&asset), asset]);
    pairs.chain(only_metas.map(|path| meta::path_of(&path))).collect()
}

/// A slot keeps its file when the slots' order changes, because the artist's look is in that file.
fn material_files(export: &Export, previous: &[MaterialFile]) -> Vec<MaterialFile> {
    let (slots, mut taken) = (&export.bake.material_slots, UniqueNames::default());
    let kept: Vec<_> = slots
        .iter()
        .map(|slot| previous.iter().find(|file| file.slot == *slot && !file.external && taken.reserve(&file.path)))
        .collect();
    let first = export.path("unity", "_mat.mat");
    let files = slots.iter().zip(kept).enumerate().map(|(index, (slot, kept))| {
        let path = match kept {
            Some(file) => file.path.clone(),
            None if index == 0 && taken.reserve(&first) => first.clone(),
            None => taken.numbered(&export.path("unity", &format!("_mat_{}", safe_name(slot))), ".mat"),
        };
        MaterialFile { slot: slot.clone(), path, external: false }
    });
    files.collect()
}
