//! Writes a bake's meshes, images and data files, ready to be put in place.

use std::borrow::Cow;

use super::export::Export;
use super::interface::slot_names;
use crate::asset::Layer;
use crate::asset::cues;
use crate::asset::manifest::{HashedFile, Manifest};
use crate::asset::report::EngineKind;
use crate::asset::texture::Texture;
use crate::base::error::{IoContext, Result};
use crate::base::progress::Progress;
use crate::io::publish::Publication;
use crate::io::{data_file, fbx, image};
use crate::recipe::Compression;
use std::collections::BTreeSet;

enum Content<'a> {
    /// Of some layers, with the number of their first slot among the bake's.
    Mesh(&'a [Layer], usize),
    Texture(&'a Texture, image::Format),
    Bytes(Cow<'a, [u8]>),
}

/// The meshes, the textures in their order, the maps and the data files.
pub(super) fn stage_data(
    publication: &Publication,
    export: &Export,
    manifest: &Manifest,
    images: &[Cow<Texture>],
    progress: &Progress,
) -> Result<Vec<HashedFile>> {
    let (bake, target, engine) = (export.bake, export.bake.target, export.report.engine);
    let (mut files, mut first_slot) = (Vec::new(), 0);
    for (entry, layer) in manifest.layers.iter().zip(&bake.layers) {
        files.extend(entry.mesh.clone().map(|path| (path, Content::Mesh(std::slice::from_ref(layer), first_slot))));
        first_slot += layer.material_slots.len();
    }
    files.extend(manifest.combined_mesh.clone().map(|path| (path, Content::Mesh(&bake.layers, 0))));
    let layers = manifest
        .layers
        .iter()
        .zip(&bake.layers)
        .flat_map(|(entry, layer)| entry.all_textures().map(move |file| (file, layer)));
    files.extend(
        layers
            .zip(images)
            .map(|((file, layer), image)| (file.path.clone(), Content::Texture(image, export.format(layer, image)))),
    );
    files.extend(
        manifest
            .maps
            .iter()
            .zip(&bake.maps)
            .map(|(file, map)| (file.path.clone(), Content::Bytes(map.bytes[..].into()))),
    );
    files.extend(
        manifest
            .cues
            .clone()
            .zip(cues::json(bake))
            .map(|(path, text)| (path, Content::Bytes(text.into_bytes().into()))),
    );
    // Layers on one skeleton share a texture.
    let mut paths = BTreeSet::new();
    files.retain(|(path, _)| paths.insert(path.clone()));
    if export.settings.files.data_json.unwrap_or(engine != EngineKind::Unity) {
        for layer in bake.layers.iter().filter(|layer| layer.mode.moves() && !layer.is_compact()) {
            // One line, so that no checkout can change its hash by converting line ends.
            let row = data_file::row(layer.playback(), target.axes).to_string();
            files.push((
                export.path("data", &format!("{}_data.json", export.infix(layer))),
                Content::Bytes(row.into_bytes().into()),
            ));
        }
    }

    let names = slot_names(bake.material_slots(), |slot| super::of(engine).slot_name(slot));
    let zip = export.settings.textures.compression != Some(Compression::None);
    let stage = |file: &str, content: &Content| match *content {
        Content::Mesh(layers, first_slot) => {
            let mut lods = if let [only] = layers { only.lods.clone() } else { bake.combined_lods() };
            lods.iter_mut().for_each(|mesh| {
                mesh.convert_axes(|vector| target.axes.source_vector(vector), target.axes.handedness())
            });
            let slots = layers.iter().map(|layer| layer.material_slots.len()).sum();
            publication.stage(file, |path| {
                fbx::write(path, &lods, &names[first_slot..][..slots], target.units_per_metre, zip, progress)
            })
        }
        Content::Texture(image, format) => {
            publication.stage_hashed(file, |path| image::write(path, image, format, zip, progress))
        }
        Content::Bytes(ref bytes) => {
            publication.stage(file, |path| std::fs::write(path, bytes).or_cannot("write the file", path))
        }
    };
    // The largest go first, so that the cores finish together.
    let cost = |content: &Content| match content {
        Content::Mesh(layers, _) => layers.iter().map(|layer| 200 * layer.lods[0].positions.len()).sum(),
        Content::Texture(image, _) => image.byte_count(),
        Content::Bytes(_) => 0,
    };
    let mut work = Vec::from_iter(files.iter().enumerate());
    work.sort_by_key(|(_, (_, content))| std::cmp::Reverse(cost(content)));
    let steps = |(_, content): &(String, Content)| {
        if let Content::Texture(image, format) = content { format.write_steps(image) } else { 0 }
    };
    progress.begin("writing", files.len() + files.iter().map(steps).sum::<usize>());
    let mut staged =
        progress.advance(work.into_iter(), |(place, (file, content))| Ok((place, stage(file, content)?)))?;
    staged.sort_by_key(|(place, _)| *place);
    Ok(staged.into_iter().map(|(_, file)| file).collect())
}
