//! Turns an export's mesh and texels into what the decoder's formulas need, by inverting the exporter's.

use glam::{BVec4A, Vec2, Vec3, Vec4};

use super::contents::{Contents, rewrite};
use super::flaw::Flaw;
use super::marks::Marks;
use super::pieces;
use crate::asset::Precision;
use crate::asset::axes::Axes;
use crate::asset::texture::{Role, Texture};
use crate::base::error::Result;
use crate::base::text;
use crate::codec::vat3::lookup;
use crate::geometry::Aabb;

/// `contents` holds the files as they are. Also returns the flaws that no longer show afterwards.
pub fn repair(mut contents: Contents, marks: &Marks, axes: Axes) -> Result<(Contents, Vec<Flaw>)> {
    let mut flaws = Vec::new();
    contents.target.axes = axes;
    contents.playback.bounds = marks.bounds.map(|corner| axes.vector(corner) + 0.0);
    contents.lods.iter_mut().for_each(|mesh| mesh.convert_axes(|vector| axes.vector(vector), axes.handedness()));
    if !marks.embedded.hdr {
        let written_in = if contents.mode.remeshes() { fluid_box(&contents, marks) } else { marks.bounds };
        flaws.extend(box_mismatch(written_in, marks));
        renormalise(&mut contents, [written_in.min, written_in.max].map(|corner| axes.vector(corner)))?;
    }
    if let (Axes::RightZ, Some(rotations)) = (axes, contents.texture_mut(Role::Rot)) {
        reflect(rotations, BVec4A::new(false, true, true, false), !marks.embedded.hdr)?;
        let cause = "rotations for right-handed Z-up axes turn about the wrong axes";
        flaws
            .push(Flaw::harmful("Z-up rotations", cause, "negate green and blue in your shader").in_texture(Role::Rot));
    }
    if contents.mode.has_pieces() {
        flaws.extend(pieces::repair(&mut contents, &marks.embedded)?);
    }
    Ok((contents, flaws))
}

/// Negates the lanes, or takes them from 1 if they are `normalised`.
fn reflect(texture: &mut Texture, lanes: BVec4A, normalised: bool) -> Result<()> {
    let reflected = |texel: Vec4| Vec4::select(lanes, f32::from(normalised) - texel, texel);
    if normalised && texture.precision() == Precision::Byte {
        return texture.remade(Precision::Byte, reflected).map(|new| *texture = new);
    }
    rewrite(texture, reflected)
}

/// Houdini's 0 and 1 stand for `zero` and `one`; on a mirrored axis those are the upper and the lower corner.
fn renormalise(contents: &mut Contents, [zero, one]: [Vec3; 2]) -> Result<()> {
    let (bounds, split) = (contents.playback.bounds, contents.playback.split_positions);
    let (scale, offset) = ((one - zero) / bounds.size(), (zero - bounds.min) / bounds.size());
    if let Some(low) = contents.texture_mut(Role::Pos2) {
        rewrite(low, |texel| texel * scale.extend(1.0))?;
    }
    let Some(positions) = contents.texture_mut(Role::Pos) else { return Ok(()) };
    if !split && Aabb::of([zero, one]) == bounds {
        let mirrored = zero.cmpgt(one);
        let lanes = BVec4A::new(mirrored.x, mirrored.y, mirrored.z, false);
        return if mirrored.any() { reflect(positions, lanes, true) } else { Ok(()) };
    }
    rewrite(positions, |texel| {
        // The high part of a split position was a whole number of hundredths before it became a byte.
        let share = if split { (texel.truncate() * 100.0).round() / 100.0 } else { texel.truncate() };
        (offset + share * scale).extend(texel.w)
    })
}

/// A fluid's data textures come from a second pass, whose box has the codes of one row and of their own padding.
fn fluid_box(contents: &Contents, marks: &Marks) -> Aabb {
    let (embedded, step) = (&marks.embedded, marks.units_per_metre / 10.0);
    let used = fluid_data_used(contents, marks).unwrap_or(Vec2::ONE);
    let in_mesh =
        Vec3::new(1.0 - embedded.used.y, (embedded.rows_per_frame % 100) as f32 / 100.0, 1.0 - embedded.used.x);
    let min = marks.bounds.min + (in_mesh - Vec3::new(1.0 - used.y, 0.01, 1.0 - used.x)) * step;
    let mut max = marks.bounds.max;
    if embedded.rows_per_frame >= 100 {
        max.z = ((max.z / step).floor() + if embedded.split_positions { 0.25 } else { 0.0 }) * step;
    }
    Aabb { min, max }
}

/// The share of the data textures' width and height that the lookup table reaches.
fn fluid_data_used(contents: &Contents, marks: &Marks) -> Option<Vec2> {
    let (table, data) = (contents.texture(Role::Lookup)?, contents.texture(Role::Pos)?);
    let base = if marks.embedded.hdr_lookup() { lookup::HDR_BASE } else { lookup::BYTE_BASE };
    let uvs = (0..table.width * table.height).map(|index| lookup::decode(table.texel(index), base));
    let farthest = uvs.fold(Vec2::ZERO, |farthest, uv| farthest.max(Vec2::new(uv.x, 1.0 - uv.y)));
    let size = Vec2::new(data.width as f32, data.height as f32);
    let used = ((farthest * size).floor() + 1.0).min(size) / size;
    // A single row is not filled, so it tells nothing about the width.
    (data.width.is_power_of_two() && data.height.is_power_of_two() && data.height > 1).then_some(used)
}

fn box_mismatch(written_in: Aabb, marks: &Marks) -> Option<Flaw> {
    let shift = (written_in.min - marks.bounds.min).abs().max((written_in.max - marks.bounds.max).abs());
    let metres = shift.max_element() / marks.units_per_metre;
    let cause = format!("8-bit positions were scaled by a box {} off the one the shaders use", text::length(metres));
    let shows = shift.cmpgt(marks.bounds.size() / 255.0).any();
    (metres > 1e-4).then(|| Flaw::new(shows, "fluid box", cause, "export HDR textures").in_texture(Role::Pos))
}
