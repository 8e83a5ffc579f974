//! Unity's files around a bake, which keep the GUIDs and the artist's edits of the one before.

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

pub const FOLDERS: [&str; 3] = ["geo", "tex", "unity"];
pub(super) const GAMMA_WARNING: &str = "the Unity project uses the Gamma colour space, in which the importer clamps negative \
    values in EXR textures; switch it to Linear in the Player settings, or bake with --precision 8bit";

/// Names the materials and the prefab.
pub(in crate::engine) fn plan(export: &Export, manifest: &mut Manifest, previous: Option<&Manifest>) -> Result<()> {
    // Read now, since they are never made or replaced, even with force.
    for path in export.materials.values() {
        Material::read(path)
            .map_err(|error| Error { remedy: "name an existing Unity material in the recipe".into(), ..error })?;
    }
    let (name, previous) = (safe_name(&export.report.name), previous.filter(|old| old.report.engine == Engine::Unity));
    manifest.materials = material_files(&name, &export.bake.material_slots, previous.map_or(&[], |old| &old.materials));
    manifest.prefab = Some(format!("unity/{name}.prefab"));
    Ok(())
}

pub(in crate::engine) fn put_files(
    publication: &mut Publication,
    export: &Export,
    manifest: &mut Manifest,
    previous: &Previous,
) -> Result<()> {
    let Export { dir, bake, guid_salt, force, .. } = *export;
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
    for folder in FOLDERS {
        writer.put_meta(folder, Importer::Folder)?;
    }
    let texture_guids = writer.put_textures(manifest)?;
    let slots = writer.put_materials(bake, manifest, &texture_guids)?;
    let mesh_guid = writer.put_mesh(manifest, &slots)?;
    writer.put_prefab(manifest, &mesh_guid, &slots)?;
    writer.put_presets(manifest)?;
    writer.put_meta(&manifest::file_name(&manifest.report.name), Importer::Json).map(drop)
}

/// Each `.meta` before its asset.
pub(in crate::engine) fn with_metas(manifest: &Manifest, assets: Vec<String>) -> Vec<String> {
    let only_metas = FOLDERS.map(String::from).into_iter().chain([manifest::file_name(&manifest.report.name)]);
    let pairs = assets.into_iter().flat_map(|asset| [meta::path_of(&asset), asset]);
    pairs.chain(only_metas.map(|path| meta::path_of(&path))).collect()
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
