//! Axis-aligned boxes.

use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let (min, max) = points
            .into_iter()
            .map(Vec3A::from)
            .fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(min, max), point| (min.min(point), max.max(point)));
        Self { min: min.into(), max: max.into() }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn size(self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn diagonal(self) -> f32 {
        self.size().length()
    }

    /// The largest distance of a face from the origin.
    pub fn reach(self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    /// The same box in other axes. `convert` may only swap, mirror and scale them.
    pub fn map(self, convert: impl Fn(Vec3) -> Vec3) -> Self {
        Self::of([convert(self.min), convert(self.max)])
    }
}

impl FromIterator<Aabb> for Aabb {
    fn from_iter<I: IntoIterator<Item = Aabb>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}
