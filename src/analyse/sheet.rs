//! A large connected mesh whose faces are all open on the first frame. Its size matters only if it grows tenfold, so the
//! survey need not add up its faces on every frame.

use glam::{Vec3, Vec3A};

use super::growth::{self, Size};
use super::particles::draw;
use crate::geometry::{Aabb, Topology};

const SAMPLES: usize = 1024;

pub struct Sheet {
    pub size: Size,
    /// At random, since a regular pace could follow a grid's pinned edge.
    faces: Vec<usize>,
    sampled_area: f32,
    diagonal: f32,
}

impl Sheet {
    /// None unless it has many faces, which are all triangles or all quads.
    pub fn new(topology: &Topology, points: &[Vec3]) -> Option<Self> {
        let count = topology.face_count();
        if count < 16 * SAMPLES || !matches!(topology.common_face_size(), Some(3 | 4)) {
            return None;
        }
        let mut size = Size::default();
        growth::sizes(topology, points, |_| 0, |_, part| size += part);
        let face =
            |sample: usize| ((sample as f64 + draw([sample as u64, 0, 0, 0])) / SAMPLES as f64 * count as f64) as usize;
        let faces = Vec::from_iter((0..SAMPLES).map(face));
        let (sampled_area, diagonal) = (area(topology, points, &faces), Aabb::of(points.iter().copied()).diagonal());
        (size.open_faces as usize == count).then_some(Self { size, faces, sampled_area, diagonal })
    }

    /// Whether its size will do for a pose in which neither its box nor its sample has doubled.
    pub fn stands_for(&self, topology: &Topology, points: &[Vec3], bounds: Aabb) -> bool {
        topology.face_count() == self.size.open_faces as usize
            && bounds.diagonal() < 2.0 * self.diagonal
            && area(topology, points, &self.faces) < 2.0 * self.sampled_area
    }
}

fn area(topology: &Topology, points: &[Vec3], faces: &[usize]) -> f32 {
    let size = topology.corners.len() / topology.face_count();
    let of_face = |&face: &usize| {
        let [a, b, c, d] =
            [0, 1, 2, 3 % size].map(|corner| Vec3A::from(points[topology.corners[face * size + corner] as usize]));
        (c - a).cross(d - b).length()
    };
    faces.iter().map(of_face).sum()
}
