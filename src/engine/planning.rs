//! The manifest that a bake is to get: its files, and where they go.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::export::Export;
use super::{extras, seats, unity};
use crate::asset::cues;
use crate::asset::looks::MapImage;
use crate::asset::manifest::{LayerEntry, Manifest, MapFile, TextureFile};
use crate::asset::report::{EngineKind, LayerReport};
use crate::asset::texture::Role;
use crate::asset::texture::Texture;
use crate::asset::tracking::Tracking;
use crate::asset::{Layer, Mesh};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::codec::play;
use crate::codec::view::LayerView;
use crate::recipe::choices::{MeshSuffix, Output};

/// The manifest, but for its hashes and GUIDs, and the image of each of its textures.
pub(super) fn planned<'a>(
    export: &Export<'a>,
    previous: Option<&Manifest>,
) -> Result<(Manifest, Vec<Cow<'a, Texture>>)> {
    let (bake, mut report, mut images) = (export.bake, export.report.clone(), Vec::new());
    let layers = bake
        .layers
        .iter()
        .zip(export.layers)
        .map(|(layer, own)| entry(export, layer, own, &mut images, &mut report.warnings));
    let mut layers: Vec<LayerEntry> = layers.collect::<Result<_>>()?;
    share_bones(&bake.layers, &mut layers);
    report.warnings.extend(previous.and_then(|previous| change_of_unit(export, previous)));
    report.name.clone_from(&export.site.name);
    let has_mesh = !export.settings.files.lacks(Output::Mesh);
    let is_combined = has_mesh && layers.len() > 1 && report.engine == EngineKind::Unreal;
    let mut manifest = Manifest {
        report,
        texture_bytes: layers.iter().map(|layer| layer.texture_bytes).sum(),
        animation_bytes: layers.iter().map(|layer| layer.animation_bytes).sum(),
        mesh_bytes: has_mesh.then(|| match is_combined {
            true => bake.combined_lods().iter().map(Mesh::gpu_bytes).sum(),
            false => bake.layers.iter().flat_map(|layer| &layer.lods).map(Mesh::gpu_bytes).sum(),
        }),
        combined_mesh: is_combined.then(|| mesh_path(export, "")),
        cues: cues::exist(bake).then(|| export.path("data", ".cues.json")),
        prefab: None,
        presets: Vec::new(),
        layers,
        looks: BTreeMap::new(),
        maps: Vec::new(),
        origin: export.origin.clone(),
        files: Vec::new(),
        moved_from: previous.map(|previous| previous.moved_from.clone()).unwrap_or_default(),
        tracking: Tracking { seats: seats::assign(&bake.layers, previous), ..Tracking::default() },
    };
    for number in 0..manifest.layers.len() {
        let before = previous.and_then(|old| old.on_seat(manifest.seat_of(&manifest.layers[number]))?.mesh.as_ref());
        if let Some(moved) = before.filter(|mesh| has_mesh && export.moved.contains_key(*mesh)) {
            manifest.layers[number].mesh = Some(moved.clone());
        }
    }
    if export.is_complete() {
        let file = |map: &MapImage| MapFile {
            name: map.name.clone(),
            path: export.path("maps", &format!("_{}.{}", map.name, map.extension)),
            usage: map.usage,
        };
        (manifest.looks, manifest.maps) = (bake.looks.clone(), bake.maps.iter().map(file).collect());
        super::of(manifest.report.engine).plan(export, &mut manifest, previous)?;
    }
    use_external_materials(&mut manifest, export)?;
    if let Some(previous) = previous {
        manifest.tracking.former_presets.clone_from(&previous.tracking.former_presets);
        unity::carry_over(export, &mut manifest, previous);
    }
    Ok((manifest, images))
}

/// Without its materials. Adds the image of each of its textures to `images`.
fn entry<'a>(
    export: &Export<'a>,
    layer: &'a Layer,
    report: &LayerReport,
    images: &mut Vec<Cow<'a, Texture>>,
    warnings: &mut Vec<String>,
) -> Result<LayerEntry> {
    let infix = export.infix(layer);
    let file = |texture: &Texture, suffix: &str| {
        TextureFile::of(
            texture,
            export.path("tex", &format!("{infix}_{}{suffix}.{}", texture.role, export.format(layer, texture))),
        )
    };
    let written = Vec::from_iter(layer.textures.iter().filter(|texture| export.writes(texture.role)));
    let texture_bytes: u64 = written.iter().map(|texture| texture.byte_count() as u64).sum();
    let (textures, mut extra_textures) = (written.iter().map(|texture| file(texture, "")).collect(), Vec::new());
    images.extend(written.into_iter().map(Cow::Borrowed));
    for whole in &layer.textures {
        for (suffix, extra) in extras::cut(LayerView::new(export.bake, layer), whole, export.settings, warnings)? {
            extra_textures.push(file(&extra, &suffix));
            images.push(Cow::Owned(extra));
        }
    }
    let mesh = (!export.settings.files.lacks(Output::Mesh)).then(|| mesh_path(export, &infix));
    let channel_bytes = if mesh.is_some() { layer.channel_bytes(report.surface_sets()) } else { 0 };
    let (fetches, depth_fetches) = play::fetches(layer);
    Ok(LayerEntry {
        name: layer.name.clone(),
        report: report.clone(),
        encoding: Some(layer.encoding.clone()),
        objects: layer.objects.clone(),
        mesh,
        textures,
        extra_textures,
        materials: Vec::new(),
        texture_bytes,
        animation_bytes: Some(texture_bytes + channel_bytes),
        fetches: Some(fetches),
        depth_fetches,
    })
}

/// Layers on one skeleton name the first one's texture, and only that one counts its bytes.
fn share_bones(layers: &[Layer], entries: &mut [LayerEntry]) {
    fn bones(layer: &Layer) -> Option<&Texture> {
        layer.texture(Role::Pos).filter(|_| layer.mode.has_bones())
    }
    for (number, layer) in layers.iter().enumerate() {
        let Some(own) = bones(layer) else { continue };
        let Some(first) = layers[..number].iter().position(|other| bones(other) == Some(own)) else { continue };
        let (file, entry) = (entries[first].textures[0].clone(), &mut entries[number]);
        entry.textures[0] = file;
        entry.texture_bytes -= own.byte_count() as u64;
        entry.animation_bytes = entry.animation_bytes.map(|bytes| bytes - own.byte_count() as u64);
    }
}

fn mesh_path(export: &Export, infix: &str) -> String {
    let (frames, rate) =
        (format!("_{}F", export.report.frame_count), format!("_{}FPS", (export.report.fps as f32).trunc()));
    let suffix = export.settings.files.mesh_suffix.map_or(String::new(), |suffix| match suffix {
        MeshSuffix::Frames => frames,
        MeshSuffix::Fps => rate,
        MeshSuffix::Both => frames + &rate,
    });
    export.given_path("geo", &format!("{infix}_mesh{suffix}.fbx"))
}

fn use_external_materials(manifest: &mut Manifest, export: &Export) -> Result<()> {
    let mut users = BTreeMap::new();
    for layer in &mut manifest.layers {
        for file in &mut layer.materials {
            let Some(path) = export.materials.get(&file.slot) else { continue };
            (file.path, file.external) = (export.external_path(path), true);
            if let Some(other) = users.insert(file.path.clone(), &layer.name).filter(|other| **other != layer.name) {
                let message = format!(
                    "the recipe names it for the layers {other} and {}, and a material can play only one",
                    layer.name
                );
                return Err(
                    Error::settings(message, "give one of them a copy, or bake with --layers one").in_file(path)
                );
            }
        }
    }
    Ok(())
}

/// Levels are built around an asset's size, so a rebake must not change that unannounced.
fn change_of_unit(export: &Export, previous: &Manifest) -> Option<String> {
    let (unit, old) = (export.report.unit.as_ref()?, &previous.report);
    let ratio = f64::from(old.bounds.diagonal() / export.report.bounds.diagonal());
    // A manifest of 0.1.0 has no unit, but that version took a metre wherever this one finds another.
    let was = old
        .unit
        .as_ref()
        .map_or(if (ratio * unit.metres).log2().abs() < 1.0 { 1.0 } else { unit.metres }, |old| old.metres);
    let is_asked_for = export.settings.source_scale.is_some() || previous.origin.recipe.get("source_scale").is_some();
    let is_resized = (was / unit.metres).log2().abs() > 1.0 && (ratio * unit.metres / was).log2().abs() < 1.0;
    (is_resized && !is_asked_for).then(|| {
        let ([now, before], origin) = ([unit.metres, was].map(|metres| text::length(metres as f32)), &unit.origin);
        format!(
            "the unit was {before} and is {now} ({origin}), so the asset changes size; --source-scale {was} keeps it"
        )
    })
}
