//! The nearest of many triangles.

use glam::Vec3;
use rstar::{AABB, PointDistance, RTree, RTreeObject};

use super::Aabb;

pub struct Surface(RTree<Entry>);

struct Entry {
    number: usize,
    corners: [Vec3; 3],
}

impl RTreeObject for Entry {
    type Envelope = AABB<[f32; 3]>;

    fn envelope(&self) -> Self::Envelope {
        let Aabb { min, max } = Aabb::of(self.corners);
        AABB::from_corners(min.into(), max.into())
    }
}

impl PointDistance for Entry {
    fn distance_2(&self, point: &[f32; 3]) -> f32 {
        distance_squared(Vec3::from(*point), self.corners)
    }
}

impl Surface {
    /// Each triangle comes with the number to know it by.
    pub fn new(triangles: impl IntoIterator<Item = (usize, [Vec3; 3])>) -> Self {
        Self(RTree::bulk_load(triangles.into_iter().map(|(number, corners)| Entry { number, corners }).collect()))
    }

    pub fn nearest(&self, point: Vec3) -> Option<usize> {
        self.0.nearest_neighbor_iter(&point.into()).next().map(|entry| entry.number)
    }
}

/// From a point to a triangle, which may have no area.
pub fn distance_squared(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).powi(2);
    }
    let to_edge = |(from, to): (Vec3, Vec3)| {
        let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        point.distance_squared(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    edges.into_iter().map(to_edge).fold(f32::INFINITY, f32::min)
}

#[test]
fn distances_to_the_face_an_edge_a_corner_and_a_point() {
    let triangle = [Vec3::ZERO, Vec3::X * 4.0, Vec3::Y * 4.0];
    for (point, squared) in
        [([1.0, 1.0, -3.0], 9.0), ([2.0, -1.0, 2.0], 5.0), ([3.0, 3.0, 0.0], 2.0), ([7.0, -4.0, 0.0], 25.0)]
    {
        assert_eq!(distance_squared(point.into(), triangle), squared);
    }
    assert_eq!(distance_squared(Vec3::X * 2.0, [Vec3::ZERO; 3]), 4.0);
}
