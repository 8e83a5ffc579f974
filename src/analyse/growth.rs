//! The size of a surface, and the frame on which something that grows from nothing has it.

use std::ops::AddAssign;

use glam::{Vec3, Vec3A, Vec4};

use crate::base::simd::vectorised;
use crate::geometry::Topology;

/// Something with under this share of its largest area on the first frame is still growing from nothing.
const GROWING: f32 = 0.1;

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// Doubled.
    pub area: f32,
    /// Those that are more than a line.
    pub open_faces: u32,
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        (self.area, self.open_faces) = (self.area + other.area, self.open_faces + other.open_faces);
    }
}

#[derive(Clone, Copy, Default)]
pub struct Growth {
    first: Size,
    largest: Size,
    largest_frame: usize,
}

impl Growth {
    pub fn note(&mut self, frame: usize, size: Size) {
        if frame == 0 {
            self.first = size;
        }
        if size.area > self.largest.area || (size.area == self.largest.area && frame < self.largest_frame) {
            (self.largest, self.largest_frame) = (size, frame);
        }
    }

    pub fn typical_frame(self) -> usize {
        // A box that rises from a height of 0 has area in its lid, but no sides and so no edges to tell hard from soft.
        let flattened = f64::from(self.first.open_faces) < 0.75 * f64::from(self.largest.open_faces);
        if flattened || self.first.area < GROWING * self.largest.area { self.largest_frame } else { 0 }
    }
}

/// Gives the sizes of runs of faces whose first points have the same `label`. A polygon counts as a fan of quads.
pub fn sizes(topology: &Topology, points: &[Vec3], label: impl Fn(u32) -> u32, found: impl FnMut(u32, Size)) {
    let mut tally = Tally { points, label, found, edges: [[[0.0; 4]; BLOCK]; 2], firsts: [0; BLOCK] };
    let corners = &topology.corners[..];
    // A triangle is a quad whose last corner is its first.
    match topology.common_face_size() {
        Some(3) => {
            corners.as_chunks().0.chunks(BLOCK).for_each(|faces| tally.add(faces.iter().map(|&[a, b, c]| [a, b, c, a])))
        }
        Some(4) => corners.as_chunks().0.chunks(BLOCK).for_each(|faces| tally.add(faces.iter().copied())),
        _ => {
            let fans = topology.faces().flat_map(|face| {
                let (hub, last) = (face.start, face.end.saturating_sub(1));
                (hub + 1..last)
                    .step_by(2)
                    .map(move |next| [hub, next, next + 1, (next + 2).min(last)].map(|corner| corners[corner]))
            });
            let mut fans = fans.peekable();
            while fans.peek().is_some() {
                tally.add(fans.by_ref().take(BLOCK));
            }
        }
    }
}

const BLOCK: usize = 64;

struct Tally<'a, L, F> {
    points: &'a [Vec3],
    label: L,
    found: F,
    /// The two diagonals of each quad, and its first point.
    edges: [[[f32; 4]; BLOCK]; 2],
    firsts: [u32; BLOCK],
}

impl<L: Fn(u32) -> u32, F: FnMut(u32, Size)> Tally<'_, L, F> {
    /// Up to [`BLOCK`] quads. Gathering them first lets the arithmetic vectorise.
    fn add(&mut self, quads: impl Iterator<Item = [u32; 4]>) {
        let (at, mut count) = (|point: u32| Vec3A::from(self.points[point as usize]), 0);
        for (index, [a, b, c, d]) in (0..BLOCK).zip(quads) {
            self.edges[0][index] = bytemuck::cast(at(c) - at(a));
            self.edges[1][index] = bytemuck::cast(at(d) - at(b));
            (self.firsts[index], count) = ((self.label)(a), index + 1);
        }
        let ((areas, open), mut start) = (measure(&self.edges), 0);
        // Mostly the whole block is one run, which is summed without a look at each face.
        let [first, ..] = self.firsts;
        if count == BLOCK && self.firsts.iter().fold(0, |others, label| others | (label ^ first)) == 0 {
            let area = areas.as_chunks().0.iter().copied().map(Vec4::from).sum::<Vec4>().element_sum();
            return (self.found)(first, Size { area, open_faces: open.iter().sum() });
        }
        for run in self.firsts[..count].chunk_by(|a, b| a == b) {
            let range = start..start + run.len();
            (self.found)(
                run[0],
                Size { area: areas[range.clone()].iter().sum(), open_faces: open[range].iter().sum() },
            );
            start += run.len();
        }
    }
}

vectorised! {
    fn measure(edges: &[[[f32; 4]; BLOCK]; 2]) -> ([f32; BLOCK], [u32; BLOCK]) {
        let [firsts, seconds] = edges;
        let (mut areas, mut open) = ([0.0; BLOCK], [0; BLOCK]);
        for index in 0..BLOCK {
            let (first, second) = (Vec3::from_slice(&firsts[index]), Vec3::from_slice(&seconds[index]));
            areas[index] = first.cross(second).length();
            open[index] = u32::from(areas[index] > 1e-4 * first.length_squared());
        }
        (areas, open)
    }
}
