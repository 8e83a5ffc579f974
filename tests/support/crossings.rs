//! Counts crossings by trying every edge against every triangle.

use glam::{DVec3, Vec3};

use super::Shape;

pub type Corners = [Vec3; 3];

impl Shape {
    pub fn fans(&self) -> Vec<Corners> {
        let fan = |face: &Vec<u32>| Vec::from_iter((2..face.len()).map(|last| [face[0], face[last - 1], face[last]]));
        self.faces.iter().flat_map(fan).map(|corners| corners.map(|point| self.points[point as usize])).collect()
    }

    /// Closed, along Y from -`half` to `half`, with round ends beyond those.
    pub fn capsule(radius: f32, half: f32, around: u32) -> Self {
        let quarter = radius * std::f32::consts::FRAC_PI_2;
        let rings = (around as f32 * (half + quarter) / (2.0 * quarter)).ceil() as u32;
        let mut shape = Self::grid(around, rings, |uv| {
            let along = (2.0 * uv.y - 1.0) * (half + quarter);
            let (straight, turn) = (along.clamp(-half, half), std::f32::consts::TAU * uv.x.fract());
            let (rise, width) = ((along - straight) / radius).sin_cos();
            let width = if uv.y % 1.0 == 0.0 { 0.0 } else { radius * width };
            Vec3::new(width * turn.sin(), straight + radius * rise, width * turn.cos()) + 0.0
        });
        // One point for each pole.
        let top = rings * (around + 1);
        for face in &mut shape.faces {
            face.iter_mut().for_each(|point| *point = if *point <= around { 0 } else { top.min(*point) });
            face.dedup();
        }
        shape
    }
}

/// Möller and Trumbore's test.
fn passes_through(from: DVec3, to: DVec3, [a, b, c]: [DVec3; 3]) -> bool {
    let (way, first, second, start) = (to - from, b - a, c - a, from - a);
    let determinant = first.dot(way.cross(second));
    let [u, v, t] = [start.dot(way.cross(second)), way.dot(start.cross(first)), second.dot(start.cross(first))]
        .map(|part| part / determinant);
    determinant.abs() > 1e-12 * way.length() * first.length() * second.length()
        && u > 0.0
        && v > 0.0
        && u + v < 1.0
        && t > 0.0
        && t < 1.0
}

/// The edges of `edges` that pass through `faces`. An edge counts once for each of its triangles.
pub fn crossings(edges: &[Corners], faces: &[Corners]) -> usize {
    let boxed = |all: &[Corners]| {
        Vec::from_iter(all.iter().map(|&[a, b, c]| (a.min(b).min(c).to_array(), a.max(b).max(c).to_array(), [a, b, c])))
    };
    let (faces, mut count) = (boxed(faces), 0);
    for (low, high, [a, b, c]) in boxed(edges) {
        for (_, _, face) in faces
            .iter()
            .filter(|own| own.0[1] <= high[1] && low[1] <= own.1[1] && own.0[0] <= high[0] && low[0] <= own.1[0])
        {
            let apart =
                [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| !face.contains(from) && !face.contains(to));
            count += apart
                .filter(|(from, to)| {
                    passes_through(from.as_dvec3(), to.as_dvec3(), face.map(|corner| corner.as_dvec3()))
                })
                .count();
        }
    }
    count
}

pub fn volume(faces: &[Corners]) -> f32 {
    faces.iter().map(|[a, b, c]| (a - faces[0][0]).dot((b - a).cross(c - a)) / 6.0).sum()
}
