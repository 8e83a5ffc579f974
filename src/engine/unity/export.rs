//! Unity's files around a bake, which keep the GUIDs and the artist's edits of the one before.

use std::collections::{BTreeMap, BTreeSet};

use super::importers::Importer;
use super::kin;
use super::package;
use super::patching::Patcher;
use super::prefab::Seat;
use super::writer::Writer;
use super::{Material, Project, drawing, meta, patching};
use crate::asset::Layer;
use crate::asset::manifest::Manifest;
use crate::asset::report::EngineKind;
use crate::asset::texture::{Role, Texture};
use crate::asset::tracking::MaterialFile;
use crate::asset::{Bake, Precision, Shader};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::codec::view::LayerView;
use crate::engine::previous::Previous;
use crate::engine::{Export, FOLDERS};
use crate::io::paths::{self, UniqueNames, safe_name};
use crate::io::publish::Publication;

pub(super) const GAMMA_WARNING: &str = "the Unity project uses the Gamma colour space, in which the importer clamps negative \
    values in EXR textures; switch it to Linear in the Player settings, or bake without the option that needs half or float";

/// Names the materials, the prefab and the presets.
pub(in crate::engine) fn plan(export: &Export, manifest: &mut Manifest, previous: Option<&Manifest>) -> Result<()> {
    // Read now, since they are never made or replaced, even with force.
    for path in export.materials.values() {
        Material::read(&export.site.dir.join(export.external_path(path)))
            .map_err(|error| Error { remedy: "name an existing Unity material in the recipe".into(), ..error })?;
    }
    let mut files = material_files(export, previous).into_iter();
    for (entry, layer) in manifest.layers.iter_mut().zip(&export.bake.layers) {
        entry.materials = files.by_ref().take(layer.material_slots.len()).collect();
    }
    // Scenes refer to it, so it stays where it is.
    let kept = previous.and_then(|old| old.prefab.clone().or(old.tracking.absent_prefab.clone()));
    let given = export.given_path("unity", ".prefab");
    // Where case is ignored, a name that has changed only its case is the same bake, and the prefab follows it.
    let kept = kept.filter(|kept| export.moved.contains_key(kept) || kept.to_lowercase() != given.to_lowercase());
    manifest.prefab = Some(kept.unwrap_or(given));
    manifest.presets = presets(manifest).map(|(ending, _)| export.path("unity", &ending)).collect();
    Ok(())
}

/// Has the manifest remember the materials, prefab and presets of the previous bake that this one does not use.
pub(in crate::engine) fn carry_over(export: &Export, manifest: &mut Manifest, previous: &Manifest) {
    let used = BTreeSet::from_iter(
        manifest.materials().map(|file| &file.path).chain(&manifest.prefab).chain(&manifest.presets).cloned(),
    );
    let is_absent = |path: &&String| !used.contains(*path) && export.site.dir.join(path).exists();
    let mut absent_guids = previous.tracking.absent_guids.clone();
    absent_guids.extend(
        data_files(previous).filter_map(|(role, path)| Some((role, previous.tracking.guids.get(path)?.clone()))),
    );
    if manifest.report.engine == EngineKind::Unity {
        data_files(manifest).for_each(|(role, _)| _ = absent_guids.remove(&role));
    }
    let (old, tracking) = (&previous.tracking, &mut manifest.tracking);
    tracking.absent_guids = absent_guids;
    tracking.absent_materials = own_materials(previous).filter(|file| is_absent(&&file.path)).cloned().collect();
    tracking.absent_prefab = previous.prefab.iter().chain(&old.absent_prefab).find(is_absent).cloned();
    let presets = previous.presets.iter().filter(|path| path.ends_with(".preset")).chain(&old.absent_presets);
    tracking.absent_presets = presets.filter(is_absent).cloned().collect();
    tracking.given.clone_from(&old.given);
    tracking.renderers.clone_from(&old.renderers);
    tracking.former_renderers.clone_from(&old.former_renderers);
    tracking.absent_assignments.clone_from(&old.absent_assignments);
    for path in Vec::from_iter(manifest.absent_documents().cloned()) {
        let (tracking, with_path) = (&mut manifest.tracking, |value: &String| (path.clone(), value.clone()));
        tracking.unedited.extend(old.unedited.get(&path).map(with_path));
        if manifest.report.engine != EngineKind::Unity {
            tracking.guids.extend(old.guids.get(&path).map(with_path));
        }
    }
}

/// The meshes and the textures, each with the name of its role and seat.
fn data_files(manifest: &Manifest) -> impl Iterator<Item = (String, &String)> {
    manifest.layers.iter().flat_map(|layer| {
        let textures = layer.textures.iter().map(|texture| (texture.role.to_string(), &texture.path));
        let seat = manifest.seat_of(layer);
        let files = layer.mesh.iter().map(|mesh| ("mesh".to_owned(), mesh)).chain(textures);
        files.map(move |(role, path)| (if seat == 0 { role } else { format!("{role} {seat}") }, path))
    })
}

fn is_spoilt_by_gamma(layer: &Layer, texture: &Texture) -> bool {
    let has_negatives = || (0..texture.width * texture.height).any(|index| texture.texel(index).min_element() < 0.0);
    texture.precision().is_hdr() && ((texture.role == Role::Pos && !layer.is_compact()) || has_negatives())
}

/// Returns what the user should know of this publication.
pub(in crate::engine) fn put_files(
    publication: &mut Publication,
    export: &Export,
    manifest: &mut Manifest,
    previous: &Previous,
) -> Result<Vec<String>> {
    let Export { site, bake, .. } = *export;
    let (project, warnings) = (site.project.as_ref(), &mut manifest.report.warnings);
    let is_too_old = |project: &Project| {
        let has = |shader: &str| project.package_folder().join(shader).exists();
        bake.layers.iter().any(Layer::is_compact) && has(package::SHADER) && !has(package::COMPACT_SHADER)
    };
    if let Some(project) = project
        .filter(|project| (export.report.shader == Shader::Vatkit && !project.has_package()) || is_too_old(project))
    {
        let root = project.root.file_name().unwrap_or_default().to_string_lossy();
        warnings.push(format!("the project lacks vatkit's shader; run `vatkit setup` on its folder, {root}"));
    }
    if project.is_some_and(Project::uses_gamma_space)
        && bake.layers.iter().any(|layer| layer.textures.iter().any(|texture| is_spoilt_by_gamma(layer, texture)))
    {
        warnings.push(GAMMA_WARNING.into());
    }

    let mut writer = Writer::new(publication, site, previous, manifest.tracking.clone());
    for (role, path) in data_files(manifest) {
        let former = previous.manifest.and_then(|old| old.tracking.absent_guids.get(&role));
        writer.former_guids.extend(former.map(|guid| (path.clone(), guid)));
    }
    for folder in folders(manifest) {
        writer.put_meta(folder, Importer::Folder)?;
    }
    for file in manifest.files.iter().filter(|file| file.path.ends_with(".json")) {
        writer.put_meta(&file.path, Importer::Json)?;
        writer.put_data(manifest, &file.path)?;
    }
    let warnings = put_layers(&mut writer, bake, manifest)?;
    manifest.report.warnings.extend(warnings);
    for file in &manifest.tracking.absent_materials {
        writer.put_meta(&file.path, Importer::Material)?;
    }
    if let Some(path) = &manifest.tracking.absent_prefab {
        writer.put_meta(path, Importer::Prefab)?;
    }
    for path in &manifest.tracking.absent_presets {
        writer.put_meta(path, Importer::Preset)?;
    }
    for (path, (_, precision)) in manifest.presets.iter().zip(presets(manifest)) {
        writer.put_preset(path, precision)?;
    }
    writer.put_meta(&site.file, Importer::Json)?;

    let Writer { mut tracking, mut notes, .. } = writer;
    let dir = paths::absolute(&site.dir);
    let is_imported =
        |project: &Project| project.imported_folders().iter().any(|folder| dir.starts_with(paths::absolute(folder)));
    if project.is_some_and(|project| !is_imported(project)) {
        notes.push(
            "Unity will not import it, since it is not below the project's Assets or Packages; choose another --out"
                .to_owned(),
        );
    }
    tracking.place = site.place_of(&site.dir);
    tracking.former_places.extend(site.place_of(&site.asked));
    if let Some(old) = previous.manifest.filter(|_| !previous.is_copy) {
        tracking.former_places.extend(old.tracking.former_places.iter().chain(&old.tracking.place).cloned());
        notes.extend(change_of_slots(old, manifest));
    }
    tracking.former_places.retain(|place| Some(place) != tracking.place.as_ref());
    manifest.tracking = tracking;
    Ok(notes)
}

/// The images, materials and meshes of all layers, and the prefab. Returns warnings.
fn put_layers(writer: &mut Writer, bake: &Bake, manifest: &Manifest) -> Result<Vec<String>> {
    let map_guids = writer.put_maps(manifest, bake.maps.len())?;
    let (mut patchers, mut slots, mut models) = (Vec::new(), Vec::new(), Vec::new());
    for (entry, layer) in manifest.layers.iter().zip(&bake.layers) {
        let before = writer.previous.manifest.and_then(|old| old.on_seat(manifest.seat_of(entry)));
        let textures = writer.put_textures(manifest, entry, before)?;
        let mut patcher = Patcher::new(writer, LayerView::new(bake, layer), before, textures)?;
        let own = patcher.put_listed(writer, manifest, entry, &map_guids)?;
        models.extend(
            entry.mesh.as_ref().map(|path| writer.put_mesh(manifest, path, before, slots.len(), &own)).transpose()?,
        );
        patchers.push(patcher);
        slots.extend(own);
    }
    slots.extend(patching::absent_slots(writer, manifest));
    if models.is_empty() {
        return Ok(Vec::new());
    }

    let mut seats = Vec::from_iter((0..manifest.tracking.seats.len().max(1)).map(|_| None));
    for ((entry, layer), model) in manifest.layers.iter().zip(&bake.layers).zip(&models) {
        let name = Some(&*entry.name).filter(|_| !manifest.tracking.seats.is_empty());
        let former = writer.previous.manifest.and_then(|old| old.tracking.seats.get(manifest.seat_of(entry)));
        seats[manifest.seat_of(entry)] = Some(Seat {
            name,
            former_name: former.map(String::as_str),
            mesh_guid: &model.guid,
            layer: LayerView::new(bake, layer),
        });
    }
    let cues = manifest.cues.as_ref().and_then(|path| writer.tracking.guids.get(path)).cloned();
    let prefab =
        manifest.prefab.as_ref().map(|path| writer.put_prefab(path, &seats, &slots, cues.as_deref())).transpose()?;
    let assigned = manifest
        .layers
        .iter()
        .zip(&models)
        .map(|(entry, model)| drawing::assigned_by(writer.site, manifest, entry, model, prefab.as_ref()));
    let (assigned, mut warnings, mut patched) = (assigned.collect::<Result<Vec<_>>>()?, Vec::new(), BTreeSet::new());
    for (number, (patcher, entry)) in patchers.iter_mut().zip(&manifest.layers).enumerate() {
        if entry.texture(Role::Pos).is_some() || !entry.report.mode.moves() {
            warnings.extend(patcher.put_others(writer, manifest, number, &assigned, &mut patched)?);
        }
    }
    Ok(warnings)
}

/// A slot that was renamed looks like one that went and one that came.
fn change_of_slots(old: &Manifest, new: &Manifest) -> Option<String> {
    let slots = BTreeSet::from_iter(new.materials().map(|file| &file.slot));
    let known = BTreeSet::from_iter(old.materials().chain(&old.tracking.absent_materials).map(|file| &file.slot));
    let is_copied = |slot: &String| {
        new.looks.values().any(|look| look.like.contains(slot))
            || slots.iter().flat_map(|own| kin::models(old, new, own)).any(|(_, file)| file.slot == *slot)
    };
    let gone = Vec::from_iter(old.materials().filter(|file| !slots.contains(&file.slot) && !is_copied(&file.slot)));
    if gone.is_empty() || !new.plays() || old.report.engine != EngineKind::Unity {
        return None;
    }
    let gone = text::some_of(gone.iter().map(|file| format!("{} ({})", file.slot, file.path)));
    let mut note = format!("the source no longer has the slot {gone}, whose look is kept for its return");
    let added = Vec::from_iter(slots.difference(&known).filter(|slot| kin::models(old, new, slot).is_empty()));
    if !added.is_empty() {
        let added = text::some_of(added);
        note +=
            &format!("; {added} is new and has a blank material, so assign the old one if the slot was only renamed");
    }
    Some(note)
}

/// The ends of their names: one for the mesh, and one for each precision in use.
fn presets(manifest: &Manifest) -> impl Iterator<Item = (String, Option<Precision>)> + use<> {
    let precisions =
        BTreeSet::from_iter(manifest.layers.iter().flat_map(|layer| &layer.textures).map(|texture| texture.precision));
    let textures = precisions.into_iter().map(|precision| (format!("_{precision}_texture.preset"), Some(precision)));
    [("_mesh.preset".to_owned(), None)].into_iter().chain(textures)
}

/// Those of vatkit's own that hold any of the bake.
pub(super) fn folders(manifest: &Manifest) -> BTreeSet<&str> {
    let paths = manifest.files.iter().map(|file| &file.path).chain(manifest.own_documents());
    paths.filter_map(|path| Some(path.rsplit_once('/')?.0)).filter(|folder| FOLDERS.contains(folder)).collect()
}

/// Each `.meta` before its asset.
pub(in crate::engine) fn with_metas(manifest: &Manifest, manifest_file: &str, assets: Vec<String>) -> Vec<String> {
    let only_metas = folders(manifest).into_iter().chain([manifest_file]);
    let pairs = assets.into_iter().flat_map(|asset| [meta::path_of(&asset), asset]);
    pairs.chain(only_metas.map(meta::path_of)).collect()
}

/// The `.mat` files that vatkit made, for this bake or an earlier one.
fn own_materials(manifest: &Manifest) -> impl Iterator<Item = &MaterialFile> {
    let is_for_unity = manifest.report.engine == EngineKind::Unity;
    manifest.materials().filter(move |file| is_for_unity && !file.external).chain(&manifest.tracking.absent_materials)
}

/// A slot keeps its file whatever becomes of the others, because the artist's look is in that file.
fn material_files(export: &Export, previous: Option<&Manifest>) -> Vec<MaterialFile> {
    let (mut taken, mut kept) = (UniqueNames::default(), BTreeMap::new());
    for file in previous.into_iter().flat_map(own_materials) {
        if taken.reserve(&file.path) {
            kept.insert(&file.slot, &file.path);
        }
    }
    for given in export.moved.values() {
        taken.reserve(given);
    }
    let first = export.given_path("unity", "_mat.mat");
    let files = export.bake.material_slots().enumerate().map(|(index, slot)| {
        let path = match kept.get(slot) {
            Some(&path) => path.clone(),
            None if index == 0 && export.bake.layers.len() == 1 && taken.reserve(&first) => first.clone(),
            None => taken.numbered(&export.given_path("unity", &format!("_mat_{}", safe_name(slot))), ".mat"),
        };
        MaterialFile { slot: slot.clone(), path, external: false }
    });
    files.collect()
}
