//! A triangle mesh in which points that keep together are one vertex, so that work can cross its seams.

use std::ops::{Add, Mul};

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::groups::{Groups, Sets};
use crate::base::error::Result;
use crate::base::progress::Progress;

/// A vertex with more neighbours is a hub. Work on each pair of them would outweigh the rest of the mesh.
pub const HUB_VALENCE: usize = 512;

pub struct Welded {
    /// Each point's vertex, and each vertex's first point.
    pub vertex_of: Vec<u32>,
    pub point_of: Vec<u32>,
    pub triangles: Vec<[u32; 3]>,
    /// The triangles that were left out for repeating a vertex.
    pub dropped: usize,
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

/// The same without its neighbours.
pub struct Joined {
    pub vertex_of: Vec<u32>,
    pub point_of: Vec<u32>,
    pub triangles: Vec<[u32; 3]>,
}

impl Joined {
    /// Joins the points that are in one place in each of the poses.
    pub fn new(triangles: &[[u32; 3]], poses: &[&[Vec3]], progress: &Progress) -> Result<Self> {
        let mut vertex_of = vec![0; poses[0].len()];
        let mut point_of = Vec::new();
        for pose in poses {
            let mut known = FxHashMap::with_capacity_and_hasher(pose.len(), Default::default());
            progress.check()?;
            point_of.clear();
            for (point, (vertex, &place)) in (0..).zip(vertex_of.iter_mut().zip(*pose)) {
                *vertex = *known.entry((*vertex, (place + 0.0).to_array().map(f32::to_bits))).or_insert_with(|| {
                    point_of.push(point);
                    point_of.len() as u32 - 1
                });
            }
        }
        let joined = triangles.iter().map(|triangle| triangle.map(|point| vertex_of[point as usize]));
        let triangles = Vec::from_iter(joined.filter(|&[a, b, c]| a != b && b != c && c != a));
        Ok(Self { vertex_of, point_of, triangles })
    }
}

/// Per vertex, the first of its connected part.
pub fn parts(triangles: &[[u32; 3]], vertex_count: usize) -> Vec<u32> {
    let mut sets = Sets::new(vertex_count);
    triangles.iter().for_each(|&[a, b, c]| [b, c].into_iter().for_each(|other| sets.join(a, other)));
    (0..vertex_count as u32).map(|vertex| sets.find(vertex)).collect()
}

impl Welded {
    /// As [`Joined::new`].
    pub fn new(triangles: &[[u32; 3]], poses: &[&[Vec3]], progress: &Progress) -> Result<Self> {
        let Joined { vertex_of, point_of, triangles: kept } = Joined::new(triangles, poses, progress)?;
        let (by_vertex, mut around) = (Groups::by_key(kept.as_flattened(), point_of.len()), Vec::new());
        let (mut starts, mut neighbours) = (vec![0], Vec::new());
        for corners in by_vertex.iter() {
            progress.check()?;
            let vertex = kept.as_flattened()[corners[0] as usize];
            around.clear();
            around.extend(corners.iter().flat_map(|&corner| kept[corner as usize / 3]).filter(|&next| next != vertex));
            around.sort_unstable();
            around.dedup();
            starts.resize(vertex as usize + 1, neighbours.len() as u32);
            neighbours.extend(&around);
        }
        starts.resize(point_of.len() + 1, neighbours.len() as u32);
        let dropped = triangles.len() - kept.len();
        Ok(Self { vertex_of, point_of, triangles: kept, dropped, starts, neighbours })
    }

    pub fn len(&self) -> usize {
        self.point_of.len()
    }

    pub fn places(&self, points: &[Vec3]) -> Vec<Vec3> {
        self.point_of.iter().map(|&point| points[point as usize]).collect()
    }

    #[inline]
    pub fn around(&self, vertex: usize) -> &[u32] {
        &self.neighbours[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// Twice the area, along the normal.
    #[inline]
    pub fn area(&self, triangle: [u32; 3], places: &[Vec3]) -> Vec3 {
        let [a, b, c] = triangle.map(|vertex| places[vertex as usize]);
        (b - a).cross(c - a)
    }

    /// Per vertex, the sum of its triangles' [`Self::area`].
    pub fn areas(&self, places: &[Vec3]) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.len()];
        for &triangle in &self.triangles {
            let area = self.area(triangle, places);
            triangle.iter().for_each(|&vertex| sums[vertex as usize] += area);
        }
        sums
    }

    pub fn normals(&self, places: &[Vec3]) -> Vec<Vec3> {
        self.areas(places).into_iter().map(Vec3::normalize_or_zero).collect()
    }

    pub fn mean_edge(&self, places: &[Vec3]) -> f32 {
        let lengths = |vertex: usize| {
            self.around(vertex).iter().map(move |&next| f64::from(places[vertex].distance(places[next as usize])))
        };
        ((0..self.len()).flat_map(lengths).sum::<f64>() / self.neighbours.len().max(1) as f64) as f32
    }

    /// Per vertex, the first of its connected part.
    pub fn parts(&self) -> Vec<u32> {
        parts(&self.triangles, self.len())
    }

    /// Of the neighbours' values, or the vertex's own if it has no neighbours.
    #[inline]
    pub fn mean<T: Blend>(&self, vertex: usize, values: &[T]) -> T {
        let around = self.around(vertex);
        let sum = around.iter().map(|&next| values[next as usize]).reduce(Add::add);
        sum.map_or(values[vertex], |sum| sum * (around.len() as f32).recip())
    }

    /// Each pass moves every value half way to its neighbours' mean. Only those near a value that is not 0 are visited.
    pub fn smoothed<T: Blend>(&self, mut values: Vec<T>, passes: usize, progress: &Progress) -> Result<Vec<T>> {
        let mut is_reached = Vec::from_iter(values.iter().map(|value| *value != T::default()));
        let (mut reached, mut spread) = (Vec::from_iter((0..self.len()).filter(|&vertex| is_reached[vertex])), 0);
        for _ in 0..passes {
            progress.check()?;
            for index in std::mem::replace(&mut spread, reached.len())..reached.len() {
                let around = self.around(reached[index]).iter().map(|&next| next as usize);
                reached.extend(around.filter(|&next| !std::mem::replace(&mut is_reached[next], true)));
            }
            let next =
                Vec::from_iter(reached.iter().map(|&vertex| (values[vertex] + self.mean(vertex, &values)) * 0.5));
            reached.iter().zip(next).for_each(|(&vertex, value)| values[vertex] = value);
        }
        Ok(values)
    }
}

/// The edges that no triangle has the other way round, in rising order.
pub fn open_edges(triangles: &[[u32; 3]], vertex_count: usize, progress: &Progress) -> Result<Vec<(u32, u32)>> {
    let (mut open, mut onward, mut back) = (Vec::new(), Vec::new(), Vec::new());
    for corners in Groups::by_key(triangles.as_flattened(), vertex_count).iter() {
        progress.check()?;
        let ahead = |corner: u32, steps: usize| triangles[corner as usize / 3][(corner as usize + steps) % 3];
        for (ends, steps) in [(&mut onward, 1), (&mut back, 2)] {
            ends.clear();
            ends.extend(corners.iter().map(|&corner| ahead(corner, steps)));
            ends.sort_unstable();
            ends.dedup();
        }
        open.extend(
            onward.iter().filter(|end| back.binary_search(end).is_err()).map(|&end| (ahead(corners[0], 0), end)),
        );
    }
    Ok(open)
}

pub trait Blend: Copy + Default + PartialEq + Add<Output = Self> + Mul<f32, Output = Self> {}
impl Blend for f32 {}
impl Blend for Vec3 {}
