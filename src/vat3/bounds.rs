//! The constants hidden in a mesh's bounds.
//!
//! The box is grown to a 10 cm grid, and each face is then pushed out by a code: a fraction of one grid step.

use glam::{Vec2, Vec3};
use serde::Serialize;

use super::axes::Target;
use super::frac;
use super::layout::MOST_ROWS_PER_FRAME;
use crate::clip::Aabb;
use crate::error::{Error, Result};
use crate::text;

const HDR_LOOKUP_CODE: f32 = 0.7;
const BYTE_LOOKUP_CODE: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Embedded {
    /// Whether position and rotation textures hold raw values, not ones scaled into 0 to 1.
    pub hdr: bool,
    pub split_positions: bool,
    pub rows_per_frame: usize,
    /// The share of a padded texture's width and height that holds data.
    pub used: Vec2,
    /// What a stored scale of 1 stands for.
    pub max_scale: f32,
    /// Rigid: the turns per frame that a full 8-bit value stands for. Fluid: see [`Self::hdr_lookup`].
    pub max_spin: f32,
}

impl Embedded {
    pub fn plain(hdr: bool, rows_per_frame: usize) -> Self {
        Self { hdr, split_positions: false, rows_per_frame, used: Vec2::ONE, max_scale: 1.0, max_spin: 1.0 }
    }

    /// The lookup table's format shares its face of the box with the largest spin.
    pub fn with_lookup(self, hdr: bool) -> Self {
        Self { max_spin: 1.0 / (1.0 - if hdr { HDR_LOOKUP_CODE } else { BYTE_LOOKUP_CODE }), ..self }
    }

    pub fn hdr_lookup(&self) -> bool {
        self.max_spin >= 2.0
    }

    /// The code on max z, in hundredths. Below 100 rows the codes of before 2022 are used: the current HDR code
    /// lies exactly on the shaders' threshold, and rounding can put it on the wrong side.
    fn format_code(&self) -> usize {
        let hundreds = self.rows_per_frame / 100;
        let steps = hundreds + usize::from(hundreds >= 10) + usize::from(hundreds >= 19);
        match (self.hdr, self.split_positions, hundreds) {
            (false, false, 0) => 30,
            (false, true, 0) => 40,
            (true, false, 0) => 70,
            (true, true, 0) => 80,
            (hdr, split, _) => 50 * usize::from(hdr) + if split { 50 - steps } else { steps },
        }
    }

    fn with_format_code(self, code: usize, row_code: usize) -> Self {
        let steps = 25 - (code % 50).abs_diff(25);
        let hundreds = if code.is_multiple_of(10) || code.is_multiple_of(25) { 0 } else { steps - steps / 10 };
        Self { split_positions: code % 50 >= 25 && code != 30, rows_per_frame: 100 * hundreds + row_code % 100, ..self }
    }

    /// The box, in target axes and units, that holds `content` (in source space) and these codes.
    pub fn encode(&self, content: Aabb, target: Target) -> Result<Aabb> {
        if !(1..=MOST_ROWS_PER_FRAME).contains(&self.rows_per_frame) {
            let message = format!("{} rows per frame cannot be embedded", self.rows_per_frame);
            return Err(Error::limit(message, format!("use 1 to {MOST_ROWS_PER_FRAME}")));
        }
        let above = Vec3::new(1.0 - 1.0 / self.max_spin, 1.0 - 1.0 / self.max_scale, self.format_code() as f32 / 100.0);
        let below = Vec3::new(1.0 - self.used.y, (self.rows_per_frame % 100) as f32 / 100.0, 1.0 - self.used.x);
        let face = |reach: f32, code: f32| {
            let exact = ((f64::from(reach) * 10.0).ceil() + f64::from(code)) / 10.0;
            let nearest = (exact * f64::from(target.units_per_metre)) as f32;
            // A neighbouring float may give the shaders a code such as 0.5 exactly, where the nearest does not.
            let reads_exactly = |bound: &f32| frac(bound * 10.0 / target.units_per_metre) == code;
            [nearest, nearest.next_up(), nearest.next_down()].into_iter().find(reads_exactly).unwrap_or(nearest)
        };
        // Thinner than a helper triangle, the box would grow on import and change its codes.
        let thick = content.union(Aabb { min: content.min, max: content.min + Vec3::splat(0.01) });
        let source = Aabb {
            min: Vec3::from([0, 1, 2].map(|axis| 0.0 - face(-thick.min[axis], below[axis]))),
            max: Vec3::from([0, 1, 2].map(|axis| face(thick.max[axis], above[axis]))),
        };
        let bounds = source.map(|corner| target.axes.vector(corner) + 0.0);
        let read = Self::as_shaders_read(bounds, target);
        let near = |a: f32, b: f32| (a / b - 1.0).abs() < 0.1;
        if read.hdr != self.hdr
            || !near(read.max_scale, self.max_scale)
            || !near(read.max_spin, self.max_spin)
            || content.reach() > 1e5
        {
            let message = format!(
                "the animation reaches {} from the origin, too far for the codes in its bounds",
                text::length(content.reach())
            );
            return Err(Error::limit(
                message,
                "move it nearer the origin, cut it with --frames, or check --source-scale",
            ));
        }
        Ok(bounds)
    }

    /// What the stock Unity shaders make of a box in target axes, in their float32 arithmetic.
    pub fn as_shaders_read(bounds: Aabb, target: Target) -> Self {
        let source = bounds.map(|corner| target.axes.source_vector(corner));
        let steps = 10.0 / target.units_per_metre;
        let (above, below) = ((source.max * steps).map(frac), (source.min * -steps).map(frac));
        let hundredths = |code: f32| (code * 100.0).round() as usize;
        Self {
            hdr: above.z >= 0.5,
            // The sign is the shaders' own slip: they read the unused share of the height as the used one.
            used: Vec2::new(1.0 - below.z, 1.0 - frac(source.min.x * steps)),
            max_scale: 1.0 / (1.0 - above.y),
            max_spin: 1.0 / (1.0 - above.x),
            ..Self::plain(false, 0).with_format_code(hundredths(above.z), hundredths(below.y))
        }
    }
}

/// Two triangles, in source axes and target units, that stretch a mesh's bounds to a box.
pub fn helper_corners(bounds: Aabb, units_per_metre: f32) -> [Vec3; 6] {
    let edge = 0.01 * units_per_metre;
    let (y, z) = (Vec3::Y * edge, Vec3::Z * edge);
    [bounds.max - z, bounds.max - y, bounds.max, bounds.min + z, bounds.min + y, bounds.min]
}

/// An 8-bit position, as a share of the box.
#[inline]
pub fn normalise(point: Vec3, bounds: Aabb) -> Vec3 {
    (point - bounds.min) / (bounds.max - bounds.min)
}

#[inline]
pub fn denormalise(share: Vec3, bounds: Aabb) -> Vec3 {
    bounds.min + share * (bounds.max - bounds.min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shaders_read_what_was_embedded_in_any_box() {
        let mut random = fastrand::Rng::with_seed(5);
        for rows in 1..=MOST_ROWS_PER_FRAME {
            let reach = [1.0, 30.0, 600.0][rows % 3];
            let content = Aabb::of([(); 2].map(|()| Vec3::from([(); 3].map(|()| (random.f32() * 2.0 - 1.0) * reach))));
            let embedded = Embedded { split_positions: random.bool(), ..Embedded::plain(random.bool(), rows) };
            let bounds = embedded.encode(content, Target::UNITY).unwrap();
            assert_eq!(Embedded::as_shaders_read(bounds, Target::UNITY), embedded, "{bounds:?}");
            let held = bounds.map(|corner| Target::UNITY.source_point(corner));
            assert_eq!(held.union(content), held);
        }
    }
}
