//! Undoes what Houdini does to rigid pieces: packed pivots, unguarded alpha, and rotations of turned pieces.

use std::f32::consts::PI;

use glam::{Quat, Vec4};

use super::contents::Contents;
use super::flaw::Flaw;
use crate::asset::axes::Axes;
use crate::asset::texture::{Role, Texture};
use crate::asset::{Embedded, Precision};
use crate::base::error::Result;
use crate::base::text::count;
use crate::codec::vat3::pieces::{pack_alpha, pack_rotation, unpack_alpha, unpack_rotation};
use crate::codec::vat3::{frac, pivots};
use crate::recipe::choices::Accuracy;
use rustc_hash::FxHashMap;

/// The part of each quarter of position alpha over which Houdini spreads the scale.
const SCALE_SPAN: f32 = 0.998;

/// One piece on one frame.
#[derive(Clone, Copy)]
struct Key {
    /// In target axes.
    rotation: Quat,
    dropped: usize,
    /// A share of the largest.
    scale: f32,
    /// Signed, as rotation alpha holds it.
    spin: f32,
}

pub fn repair(contents: &mut Contents, embedded: &Embedded) -> Result<Vec<Flaw>> {
    for mesh in &mut contents.lods {
        for vertex in 0..mesh.positions.len() {
            let uvs = [2, 3].map(|set| mesh.uv_sets[set][vertex]);
            if uvs[0].y != 1.0 && mesh.uv_sets[1][vertex].y > 0.0 {
                [mesh.uv_sets[2][vertex], mesh.uv_sets[3][vertex]] =
                    pivots::pack(pivots::unpack(uvs), Accuracy::Maximum);
            }
        }
    }
    let (Some(positions), Some(rotations)) = (contents.texture(Role::Pos), contents.texture(Role::Rot)) else {
        return Ok(vec![]);
    };
    let reader = Reader { embedded, axes: contents.target.axes, bytes: positions.precision() == Precision::Byte };
    let (width, frame_texels) = (positions.width, positions.width * embedded.rows_per_frame);
    let (mut misread, mut turned, mut changes) = (0, 0, FxHashMap::default());
    for slot in used_texels(contents, embedded, width) {
        let indices = (0..contents.frame_count()).map(|frame| frame * frame_texels + slot);
        let mut keys: Vec<Key> = Vec::new();
        for index in indices.clone() {
            let alpha = positions.texel(index).w;
            let key = reader.key(alpha, rotations.texel(index), keys.last());
            misread += usize::from(unpack_alpha(alpha).0 != key.dropped);
            keys.push(key);
        }
        // Rounding to bytes alone leaves a first frame up to 0.8 degrees off.
        if keys[0].rotation.xyz().length() > if reader.bytes { 0.015 } else { 0.001 } {
            turned += 1;
            start_unturned(&mut keys, reader.axes);
        }
        changes.extend(indices.zip(keys).map(|(index, key)| (index, reader.texels(key, positions.texel(index)))));
    }
    for (which, role) in [Role::Pos, Role::Rot].into_iter().enumerate() {
        let Some(texture) = contents.texture_mut(role) else { continue };
        let texel = |index: usize| changes.get(&index).map_or_else(|| texture.texel(index), |texels| texels[which]);
        *texture = Texture::from_fn(role, [texture.width, texture.height], Precision::Float, texel)?
            .with_alpha(texture.uses_alpha);
    }
    let misread = (misread > 0).then(|| {
        let cause = format!("rounding makes pieces vanish or turn wrongly in {}", count(misread, "texel"));
        Flaw::harmful("8-bit rigid alpha", cause, "export HDR textures").in_texture(Role::Pos)
    });
    let turned = (turned > 0).then(|| {
        let cause = format!("the first frame's rotation is applied again, to {}", count(turned, "piece"));
        Flaw::harmful("turned pieces", cause, "repack the pieces on the first frame, and export again")
            .in_texture(Role::Rot)
    });
    Ok(misread.into_iter().chain(turned).collect())
}

/// The first frame's texels that some vertex reads.
fn used_texels(contents: &Contents, embedded: &Embedded, width: usize) -> std::collections::BTreeSet<usize> {
    let rows = (embedded.rows_per_frame * contents.frame_count()) as f32;
    let addresses = contents.lods.iter().flat_map(|mesh| &mesh.uv_sets[1]).filter(|address| address.y > 0.0);
    let cells = addresses.map(|uv| ((uv.x * embedded.used.x * width as f32) as usize, ((1.0 - uv.y) * rows) as usize));
    cells.filter(|&(x, y)| x < width && y < embedded.rows_per_frame).map(|(x, y)| y * width + x).collect()
}

struct Reader<'a> {
    embedded: &'a Embedded,
    axes: Axes,
    bytes: bool,
}

impl Reader<'_> {
    fn key(&self, alpha: f32, texel: Vec4, previous: Option<&Key>) -> Key {
        let texel = if self.embedded.hdr { texel } else { texel * 2.0 - 1.0 };
        let reading = |dropped: usize| Key {
            rotation: Quat::from_vec4(unpack_rotation(texel.truncate(), dropped, self.axes)),
            dropped,
            scale: (1.0 - (alpha * 4.0 - dropped as f32) / SCALE_SPAN).clamp(0.0, 1.0),
            spin: texel.w,
        };
        // A byte on the border of two quarters is either no scale in the lower or full scale in the upper.
        let [lower, upper] = match (alpha * 255.0).round() as u8 {
            64 if self.bytes => [reading(0), Key { scale: 1.0, ..reading(1) }],
            191 if self.bytes => [Key { scale: 0.0, ..reading(2) }, reading(3)],
            128 if self.bytes => return Key { scale: 1.0, ..reading(2) },
            _ => return reading(unpack_alpha(alpha).0.min(3)),
        };
        let previous = previous.unwrap_or(&Key { rotation: Quat::IDENTITY, dropped: 0, scale: 1.0, spin: 0.0 });
        if self.surprise(previous, &lower) < self.surprise(previous, &upper) { lower } else { upper }
    }

    /// How badly `key` follows `previous`, whose spin tells the angle between them.
    fn surprise(&self, previous: &Key, key: &Key) -> f32 {
        let announced = (PI * frac(previous.spin.abs() * self.embedded.max_spin)).cos();
        let [announced, found] = [announced, previous.rotation.dot(key.rotation)].map(|cos| cos.abs().min(1.0).acos());
        (announced - found).abs() + 0.15 * (previous.scale - key.scale).abs()
    }

    /// The position and the rotation texel.
    fn texels(&self, key: Key, position: Vec4) -> [Vec4; 2] {
        let mut kept = self.axes.source_rotation(key.rotation).to_array();
        kept.swap((key.dropped + 3) % 4, 3);
        let rotation = self.axes.rotation(Quat::from_array(kept)).xyz().extend(key.spin);
        let alpha = pack_alpha(key.dropped, key.scale, Precision::Float);
        [position.with_w(alpha), if self.embedded.hdr { rotation } else { (rotation + 1.0) / 2.0 }]
    }
}

/// Houdini multiplies by a piece's first orientation where it should divide, which leaves a constant factor.
fn start_unturned(keys: &mut [Key], axes: Axes) {
    let undo = keys[0].rotation.conjugate();
    for frame in 0..keys.len() {
        let rotation = keys[frame].rotation * undo;
        let (kept, dropped) = pack_rotation(axes.source_rotation(rotation), axes);
        let stored = Quat::from_vec4(unpack_rotation(kept, dropped, axes));
        // A spin's sign relates the quaternions at both ends of its step.
        if stored.dot(rotation) < 0.0 {
            keys[frame.saturating_sub(1)..=frame].iter_mut().for_each(|key| key.spin = -key.spin);
        }
        keys[frame] = Key { rotation: stored, dropped, ..keys[frame] };
    }
}
