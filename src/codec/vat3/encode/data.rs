//! A bake's textures while they are being filled.

use glam::Vec4;

use crate::animation::paint::Paint;
use crate::asset::texture::{RUN, Role, Rows, Texels};
use crate::codec::largest_error::LargestError;
use crate::codec::vat3::decode::runs::{Expected, Reading};
use crate::codec::vat3::split;

/// Some frames of the textures that have a texel for each slot or point.
pub struct Data(pub Vec<(Role, Texels)>);

/// A part of each that one thread may fill.
pub struct DataRows<'a>(Vec<(Role, Rows<'a>)>);

impl Data {
    pub fn rows(&mut self) -> DataRows<'_> {
        DataRows(self.0.iter_mut().map(|(role, texels)| (*role, texels.rows())).collect())
    }
}

impl<'a> DataRows<'a> {
    /// Takes the first `count` texels off the front.
    pub fn take(&mut self, count: usize) -> Self {
        Self(self.0.iter_mut().map(|(role, rows)| (*role, rows.take(count))).collect())
    }

    /// The same rows, for taking parts off while these stay whole.
    pub fn again(&mut self) -> DataRows<'_> {
        DataRows(self.0.iter_mut().map(|(role, rows)| (*role, rows.again())).collect())
    }

    fn of(&mut self, role: Role) -> Option<&mut Rows<'a>> {
        self.0.iter_mut().find(|(own, _)| *own == role).map(|(_, rows)| rows)
    }

    /// False if the bake has no such texture.
    pub fn read(&mut self, role: Role, start: usize, texels: &mut [Vec4]) -> bool {
        self.of(role).map(|rows| rows.read(start, texels)).is_some()
    }

    /// With any second texture added. `spare` is as long as `positions`.
    pub fn read_positions(&mut self, start: usize, positions: &mut [Vec4], spare: &mut [Vec4]) {
        self.read(Role::Pos, start, positions);
        if self.read(Role::Pos2, start, spare) {
            positions.iter_mut().zip(&*spare).for_each(|(first, second)| *first += second.with_w(0.0) * 0.01);
        }
    }

    /// Does nothing if the bake has no such texture.
    pub fn write(&mut self, role: Role, start: usize, texels: &[Vec4]) {
        self.of(role).into_iter().for_each(|rows| rows.write(start, texels));
    }

    pub fn write_positions(&mut self, start: usize, texels: &[Vec4]) {
        let Some(precision) = self.of(Role::Pos2).map(|rows| rows.precision()) else {
            return self.write(Role::Pos, start, texels);
        };
        for (start, run) in (start..).step_by(RUN).zip(texels.chunks(RUN)) {
            for (part, role) in [Role::Pos, Role::Pos2].into_iter().enumerate() {
                let of = |texel: &Vec4| {
                    texel.truncate().map(|lane| split(lane, precision)[part]).extend([texel.w, 1.0][part])
                };
                self.write(role, start, &Vec::from_iter(run.iter().map(of)));
            }
        }
    }

    /// Replaces the alpha of the second position texture's first texels.
    pub fn write_opacities(&mut self, opacities: impl ExactSizeIterator<Item = f32>) {
        let Some(rows) = self.of(Role::Pos2) else { return };
        let mut texels = vec![Vec4::ZERO; opacities.len()];
        for (start, run) in (0..).step_by(RUN).zip(texels.chunks_mut(RUN)) {
            rows.read(start, run);
        }
        texels.iter_mut().zip(opacities).for_each(|(texel, opacity)| texel.w = opacity);
        rows.write(0, &texels);
    }

    /// Decodes up to [`RUN`] texels of a surface from `start` on, and notes how far they are off.
    pub fn compare(&mut self, reading: Reading, start: usize, expected: &Expected, largest: &mut LargestError) {
        let (mut positions, mut others) = ([Vec4::ZERO; RUN], [Vec4::ZERO; RUN]);
        let (positions, others) = (&mut positions[..expected.points.len()], &mut others[..expected.points.len()]);
        self.read_positions(start, positions, others);
        let turns = self.read(Role::Rot, start, others);
        reading.compare(positions, turns.then_some(others), expected, largest);
    }

    pub fn write_colors(&mut self, start: usize, paints: impl Iterator<Item = Paint> + Clone) {
        if let Some(rows) = self.of(Role::Col) {
            rows.write(start, &Vec::from_iter(paints.clone().map(|paint| paint.color)));
        }
        if let Some(rows) = self.of(Role::Col2) {
            rows.write(start, &Vec::from_iter(paints.map(|paint| paint.spare)));
        }
    }
}
