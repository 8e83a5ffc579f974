//! What the page needs to draw a bake. `web/data.js` has the same shapes.

use ::image::{RgbaImage, imageops};
use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::blobs::Blobs;
use super::comparison::Comparison;
use crate::animation::look::Look;
use crate::asset::axes::Axes;
use crate::asset::looks::{MapUsage, SlotLook};
use crate::asset::manifest::Manifest;
use crate::asset::report::LayerReport;
use crate::asset::texture::{Role, Texture};
use crate::asset::{Bake, ClipRange, Layer, Mesh, Mode, Shader, cues};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::codec::play::Player;
use crate::codec::pose::View;
use crate::codec::vat3::lookup;
use crate::codec::view::LayerView;
use crate::geometry::Aabb;
use crate::io::image;

/// The frames that the camera's first view is fitted to.
const FOCUS_FRAMES: usize = 5;

/// A larger map is scaled down, since the page holds its pixels.
const LARGEST_MAP: u32 = 2048;

/// A Houdini export has no `manifest`. There is a comparison for each layer, or none.
pub fn of(
    bake: &Bake,
    manifest: Option<&Manifest>,
    comparisons: &[Comparison],
    blobs: &mut Blobs,
    warnings: &mut Vec<String>,
) -> Result<Value> {
    let (mut maps, mut numbers) = (Vec::new(), Vec::new());
    for map in &bake.maps {
        match image::map::decode(map) {
            Ok(pixels) => {
                numbers.push(Some(maps.len()));
                maps.push(described_map(pixels, map.usage, blobs)?);
            }
            Err(error) => {
                numbers.push(None);
                warnings.push(if map.bytes.is_empty() {
                    format!("the page leaves out the map {}, whose file is missing; bake it again", map.name)
                } else {
                    format!("{}; {}", error.message, error.remedy)
                });
            }
        }
    }
    let mut layers: Vec<Value> = Vec::new();
    for (number, own) in bake.layers.iter().enumerate() {
        let entry = manifest.map(|manifest| &manifest.layers[number]);
        let mut described = layer(bake, own, blobs)?;
        described["textures"] = textures(bake, number, &layers, blobs)?.into();
        described["name"] = json!(own.name);
        described["objects"] = json!(entry.map_or_else(String::new, |entry| text::some_of(&entry.objects)));
        described["slots"] = own.material_slots.iter().map(|name| slot(name, bake.looks.get(name), &numbers)).collect();
        described["bytes"] =
            entry.and_then(|entry| entry.animation_bytes).unwrap_or(own.texture_bytes() + own.channel_bytes(1)).into();
        described["vat3_bytes"] = json!(entry.and_then(|entry| entry.report.vat3_bytes));
        described["measured"] = json!(entry.map(|entry| measured(&entry.report)));
        described["comparison"] = json!(comparisons.get(number));
        layers.push(described);
    }
    // The stock shaders always blend the last frame into the first.
    let wraps = bake.layers[0].playback().shader == Shader::Sidefx && bake.clips.len() == 1;
    let clip = |clip: &ClipRange| ClipRange { loops: clip.loops || wraps, ..clip.clone() };
    let culling_box: Aabb = bake
        .layers
        .iter()
        .map(|layer| layer.playback().bounds.map(|corner| bake.target.source_point(corner)))
        .collect();
    // A wide set would make what moves on it tiny.
    let shown =
        bake.layers.iter().filter(|layer| layer.mode.moves() || bake.layers.iter().all(|layer| !layer.mode.moves()));
    let focus = shown.map(|layer| focus(LayerView::new(bake, layer))).collect::<Result<Aabb>>()?;
    Ok(json!({
        "axes": Axes::ALL.iter().position(|&axes| axes == bake.target.axes),
        "units_per_metre": bake.target.units_per_metre,
        "culling_box": culling_box,
        "focus": focus,
        "clips": Vec::from_iter(bake.clips.iter().map(clip)),
        "cues": cues::json(bake).map(|text| serde_json::from_str::<Value>(&text)).transpose().map_err(Error::internal)?,
        "maps": maps,
        "layers": layers,
    }))
}

/// `numbers` has the page's number for each of the bake's maps that could be read.
fn slot(name: &str, given: Option<&SlotLook>, numbers: &[Option<usize>]) -> Value {
    let look = match given {
        Some(given) => given.look.with_images(|_, map| numbers[map.image]),
        // Nothing says that a surface without a look is closed.
        None => Look { two_sided: Some(true), ..Look::default() },
    };
    json!({ "name": name, "look": look, "has_material": given.is_some_and(|given| given.stated.material) })
}

fn measured(LayerReport { tolerance, error, lods, .. }: &LayerReport) -> Value {
    let lods = Vec::from_iter(lods.iter().map(|lod| lod.error));
    json!({ "tolerance": tolerance, "on_frames": error.max_position, "between_frames": error.max_between_frames, "lods": lods })
}

fn described_map(mut pixels: RgbaImage, usage: MapUsage, blobs: &mut Blobs) -> Result<Value> {
    if pixels.width().max(pixels.height()) > LARGEST_MAP {
        pixels = imageops::thumbnail(&pixels, pixels.width().min(LARGEST_MAP), pixels.height().min(LARGEST_MAP));
    }
    let (MapUsage { kind, srgb, wrap, .. }, (width, height)) = (usage, pixels.dimensions());
    Ok(
        json!({ "width": width, "height": height, "kind": kind, "srgb": srgb, "wrap": wrap, "texels": blobs.add(&pixels)? }),
    )
}

fn layer(bake: &Bake, own: &Layer, blobs: &mut Blobs) -> Result<Value> {
    let layer = LayerView::new(bake, own);
    let playback = layer.playback;
    let lods: Vec<Value> = layer.lods.iter().map(|mesh| lod(mesh, blobs)).collect::<Result<_>>()?;
    let codes = playback.exported.map(|codes| {
        let base = if codes.hdr_lookup() { lookup::HDR_BASE } else { lookup::BYTE_BASE };
        json!({
            "hdr": codes.hdr, "used": codes.used, "maxScale": codes.max_scale, "maxSpin": codes.max_spin,
            "lookupBase": base,
        })
    });
    let has_color_texture = layer.texture(Role::Col).is_some();
    let decodes_colors = if has_color_texture { playback.read_color } else { own.has_colors() };
    Ok(json!({
        "mode": layer.mode,
        "encoding": if own.is_compact() { "compact" } else { "vat3" },
        "uniforms": layer.mode.moves().then(|| uniforms(layer)),
        "packing": packing(layer),
        "exported_codes": codes,
        // Nothing records whether an export's colours are colours, and often they are velocities or zeros.
        "tints": playback.tints && playback.exported.is_none(),
        "decodes_colors": decodes_colors,
        "has_colors": own.has_colors() || (!has_color_texture && !layer.lods[0].colors.is_empty()),
        "has_uvs": has_uvs(layer),
        "lods": lods,
    }))
}

fn has_uvs(layer: LayerView) -> bool {
    if layer.playback.uv_from_color {
        return layer.texture(Role::Col).is_some();
    }
    if !layer.mode.remeshes() {
        let uvs = &layer.lods[0].uv_sets[0];
        return uvs.iter().any(|&uv| uv != Vec2::ZERO);
    }
    if layer.playback.packing.is_some() {
        return layer.texture(Role::Data0).is_some();
    }
    // Nothing records whether a fluid's alphas hold U and V, but an unused alpha is 0 or 1 throughout.
    let varies = |role: Role| {
        layer.texture(role).is_some_and(|texture| {
            let mut alphas = (0..texture.width * texture.height).map(|texel| texture.texel(texel).w);
            alphas.any(|alpha| alpha != 0.0 && alpha != 1.0)
        })
    };
    !layer.playback.compressed_normals && varies(Role::Pos) && varies(Role::Col)
}

/// The fields of `VatAsset` in `VatDecode.glsl`.
fn uniforms(layer: LayerView) -> Value {
    let playback = layer.playback;
    json!({
        "mode": Mode::ALL.iter().position(|&mode| mode == layer.mode),
        "boundsMin": playback.bounds.min,
        "boundsMax": playback.bounds.max,
        "frameCount": playback.frames,
        "fps": playback.fps,
        "hasColor": playback.read_color && layer.texture(Role::Col).is_some(),
        "hasRotation": layer.texture(Role::Rot).is_some(),
        "splitPositions": playback.split_positions,
        "packedNormals": playback.compressed_normals,
        "hasTangents": playback.tangents,
        "interpolate": playback.interpolate,
        "interpolateColor": playback.interpolate_color,
        "scaleInAlpha": playback.scale_in_alpha,
        "scale": playback.scale,
        "animateFirstFrame": playback.animate_first_frame,
        "smoothTrajectories": playback.smooth_trajectories,
        "stretchByVelocity": playback.stretch_by_velocity,
        "pieceStretch": playback.piece_stretch,
        "uvFromColor": playback.uv_from_color,
        "cardsSpin": playback.cards_spin,
        "spinFromHeading": playback.spin_from_heading,
        "hideAtOrigin": playback.hide_at_origin,
        "cardSize": playback.card_size,
        "cardUvScale": playback.card_uv_scale,
        "cardStretch": playback.card_stretch,
        "originRadius": playback.origin_radius,
        "sheet": playback.sheet,
    })
}

/// The fields of `VatPacking` in `VatCompact.glsl`.
fn packing(layer: LayerView) -> Option<Value> {
    let numbers = layer.playback.packing?.0;
    let names = ["widths", "widths2", "zero", "grid", "own", "colorLow", "colorStep", "other"];
    let mut fields: Value = names.into_iter().zip(numbers.chunks(4)).collect();
    fields["hasSecond"] = layer.texture(Role::Pos2).is_some().into();
    Some(fields)
}

/// The layers of one skeleton share their bones, which the page holds once. `earlier` has the layers before `number`.
fn textures(bake: &Bake, number: usize, earlier: &[Value], blobs: &mut Blobs) -> Result<Vec<Value>> {
    let (own, mut described) = (&bake.layers[number], Vec::new());
    for image in &own.textures {
        let mut shared = None;
        if own.mode.has_bones() && image.role == Role::Pos {
            shared = bake.layers.iter().zip(earlier).find_map(|(other, entry)| {
                other.textures.iter().position(|theirs| theirs == image).map(|place| entry["textures"][place].clone())
            });
        }
        described.push(shared.map_or_else(|| texture(image, blobs), Ok)?);
    }
    Ok(described)
}

fn texture(texture: &Texture, blobs: &mut Blobs) -> Result<Value> {
    let Texture { role, width, height, .. } = texture;
    crate::base::memory::check(texture.byte_count())?;
    let texels = blobs.add(&texture.rows(0..*height))?;
    Ok(json!({ "role": role, "width": width, "height": height, "precision": texture.precision(), "texels": texels }))
}

/// Each vertex is a position, a normal, a tangent, four UV sets and a colour.
fn lod(mesh: &Mesh, blobs: &mut Blobs) -> Result<Value> {
    let mut vertices: Vec<f32> = Vec::new();
    for (vertex, position) in mesh.positions.iter().enumerate() {
        vertices.extend(position.to_array());
        vertices.extend(mesh.normals[vertex].to_array());
        vertices.extend(mesh.tangents[vertex].to_array());
        vertices.extend((0..4).flat_map(|set| mesh.uv_sets.get(set).map_or(Vec2::ZERO, |uvs| uvs[vertex]).to_array()));
        vertices.extend(mesh.colors.get(vertex).unwrap_or(&Vec4::ONE).to_array());
    }
    let submeshes = mesh.submeshes.iter().map(|part| json!({ "slot": part.slot, "triangles": part.triangles.len() }));
    Ok(json!({
        "vertex_count": mesh.positions.len(),
        "vertices": blobs.add(bytemuck::cast_slice(&vertices))?,
        "triangles": blobs.add(bytemuck::cast_slice(&Vec::from_iter(mesh.triangles())))?,
        "submeshes": Vec::from_iter(submeshes),
    }))
}

/// The box around what shows, in source axes. It leaves out stray debris, which would make the rest tiny.
fn focus(layer: LayerView) -> Result<Aabb> {
    let (player, mut points) = (Player::new(layer)?, Vec::new());
    for step in 0..FOCUS_FRAMES {
        let frame = layer.frame_count().saturating_sub(1) * step / (FOCUS_FRAMES - 1);
        let pose = player.at(frame as f64).pose(View::front(layer.target.axes));
        let shown = player.mesh.triangles().filter(|&triangle| pose.shows(triangle)).flatten();
        points.extend(shown.map(|vertex| layer.target.source_point(pose.positions[vertex as usize])));
    }
    points.retain(|point| point.is_finite());
    if points.is_empty() {
        return Ok(layer.playback.bounds.map(|corner| layer.target.source_point(corner)));
    }
    let (all, strays) = (Aabb::of(points.iter().copied()), points.len() / 50);
    let [min, max] = [strays, points.len() - 1 - strays].map(|rank| {
        Vec3::from(
            [0, 1, 2].map(|axis| points.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis]),
        )
    });
    let most = Aabb { min, max }.grown(0.08 * min.distance(max));
    Ok(Aabb { min: most.min.max(all.min), max: most.max.min(all.max) })
}
