//! Measures a run of texels as soon as it is written, which spares a second pass over the source.
//!
//! The arithmetic is that of `surface`, in loops that vectorise. It takes the addressing on trust, so a result counts
//! only if [`Player::reads_in_order`] then holds.

use glam::{Mat3, Vec3, Vec4};

use super::Player;
use crate::asset::axes::Target;
use crate::asset::texture::{RUN, Role};
use crate::base::progress::batches;
use crate::base::simd::vectorised;
use crate::codec::largest_error::LargestError;
use crate::codec::vat3::bounds::denormalise;
use crate::codec::vat3::layout::Layout;
use crate::codec::vat3::normals::unpack_normal;
use crate::geometry::{Aabb, Site};

/// What a material tells the shaders.
#[derive(Clone, Copy)]
pub struct Reading {
    pub target: Target,
    pub hdr: bool,
    pub bounds: Aabb,
}

/// What the source has for each texel of a run, in source space.
pub struct Expected<'a> {
    /// The mesh's own positions; zero for a fluid.
    pub rests: &'a [Vec3],
    pub points: &'a [Vec3],
    pub normals: &'a [Vec3],
    pub site: &'a dyn Fn(usize) -> Site,
}

impl Reading {
    /// A card's centre in source space. The texel has any second texture added.
    #[inline]
    pub fn centre(self, texel: Vec4) -> Vec3 {
        self.target.source_point(if self.hdr { texel.truncate() } else { denormalise(texel.truncate(), self.bounds) })
    }

    /// `positions` has any second texture added. Without `rotations`, the normals are packed in its alpha.
    pub fn compare(
        self,
        positions: &[Vec4],
        rotations: Option<&[Vec4]>,
        expected: &Expected,
        largest: &mut LargestError,
    ) {
        compare_points(self, bytemuck::cast_slice(positions), expected, largest);
        let Some(rotations) = rotations else {
            for (texel, &normal) in positions.iter().zip(expected.normals) {
                largest.normal(
                    self.target.axes.source_vector(unpack_normal(texel.w, self.target.axes).normalize()),
                    normal,
                );
            }
            return;
        };
        compare_normals(self, bytemuck::cast_slice(rotations), expected.normals, largest);
    }
}

vectorised! {
    fn compare_points(reading: Reading, texels: &[[f32; 4]], expected: &Expected, largest: &mut LargestError) {
        let Reading { target, hdr, bounds } = reading;
        let (low, size) = if hdr { (Vec3::ZERO, Vec3::ONE) } else { (bounds.min, bounds.max - bounds.min) };
        let (turn, units): (Mat3, f32) = (target.axes.matrix(), target.units_per_metre);
        let (back, mut squares) = (turn.transpose(), [0; RUN]);
        let sources = expected.rests.iter().zip(expected.points);
        for ((&[x, y, z, _], (&rest, &point)), square) in texels.iter().zip(sources).zip(&mut squares) {
            let decoded = back * (low + Vec3::new(x, y, z) * size + turn * rest * units) / units;
            *square = decoded.distance_squared(point).to_bits();
        }
        // The bits of a squared length rise with it, and those of NaN are above all.
        let worst = squares.into_iter().fold(0, u32::max);
        largest.at(f32::from_bits(worst), || (expected.site)(squares.iter().position(|&square| square == worst).unwrap_or(0)));
    }
}

vectorised! {
    fn compare_normals(reading: Reading, texels: &[[f32; 4]], normals: &[Vec3], largest: &mut LargestError) {
        let ((scale, shift), turn) = (if reading.hdr { (1.0, 0.0) } else { (2.0, 1.0) }, reading.target.axes.matrix());
        let mut worst = 0;
        for (&[x, y, z, w], &normal) in texels.iter().zip(normals) {
            let axis = Vec3::new(x, y, z) * scale - shift;
            let twice = axis.cross(turn.y_axis) * 2.0;
            let turned = turn.y_axis + twice * (w * scale - shift) + axis.cross(twice);
            worst = (turned / turned.length()).distance_squared(turn * normal).to_bits().max(worst);
        }
        largest.chord(f32::from_bits(worst));
    }
}

impl Player<'_> {
    /// Whether a vertex of each of `count` slots finds the texel of that slot on every frame.
    pub fn reads_in_order(&self, count: usize, vertex_of: impl Fn(usize) -> usize, layout: Layout) -> bool {
        let role = if self.layer.mode.remeshes() { Role::Lookup } else { Role::Pos };
        let Some(texture) = self.textures[role as usize] else { return false };
        let elapsed = Vec::from_iter((0..self.layer.frame_count()).map(|frame| self.at(frame as f64).elapsed[0]));
        let finds = |slot: usize, frame: usize| {
            texture.place(self.address_uv(vertex_of(slot), elapsed[frame]))
                == [slot % layout.width, frame * layout.rows_per_frame + slot / layout.width]
        };
        // The column does not depend on the frame, and the row only on the frame and the address's v.
        batches(count, layout.width).all(|mut row| {
            let (first, v) = (row.start, |slot: usize| self.addresses[vertex_of(slot)].y);
            !self.is_helper(vertex_of(first))
                && row.all(|slot| v(slot) == v(first) && finds(slot, 0))
                && (1..elapsed.len()).all(|frame| finds(first, frame))
        })
    }

    /// The column and row of the data that a texel of a fluid's lookup table points at.
    pub fn looked_up(&self, digits: Vec4) -> Option<[usize; 2]> {
        self.textures[Role::Pos as usize].map(|texture| texture.place(self.look_up(digits)))
    }
}
