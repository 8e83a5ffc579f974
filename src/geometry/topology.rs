//! The faces of one object.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Topology {
    pub face_ends: Vec<u32>,
    /// The point at each polygon corner.
    pub corners: Vec<u32>,
    /// The file's winding is kept so that per-corner attributes need no reordering.
    pub clockwise: bool,
    /// An index into the clip's material slots for each face; empty if all use slot 0.
    pub materials: Vec<u32>,
    triangle_count: usize,
    common_face_size: Option<u32>,
    pub points_needed: usize,
    /// Whether some point below `points_needed` is in no face.
    pub has_gaps: bool,
}

impl Topology {
    pub fn new(face_sizes: &[u32], corners: Vec<u32>, clockwise: bool) -> Result<Self> {
        let total: u64 = face_sizes.iter().map(|&size| u64::from(size)).sum();
        if total != corners.len() as u64 || total > u64::from(u32::MAX) {
            let message = format!("its faces have {total} corners in all, but {} are listed", corners.len());
            return Err(Error::input(message, "repair the mesh and export it again"));
        }
        let ends = face_sizes.iter().scan(0, |end, size| {
            *end += size;
            Some(*end)
        });
        let points_needed = corners.iter().max().map_or(0, |&last| last as usize + 1);
        // Each corner uses one point, so beyond their number there are gaps, and no table is needed.
        let mut used = vec![false; points_needed.min(corners.len() + 1)];
        corners.iter().filter(|&&point| point as usize <= corners.len()).for_each(|&point| used[point as usize] = true);
        let has_gaps = used.contains(&false);
        let triangle_count = face_sizes.iter().map(|&size| (size as usize).saturating_sub(2)).sum();
        Ok(Self {
            has_gaps,
            triangle_count,
            common_face_size: face_sizes.first().copied().filter(|first| face_sizes.iter().all(|size| size == first)),
            face_ends: ends.collect(),
            corners,
            clockwise,
            materials: Vec::new(),
            points_needed,
        })
    }

    /// A list that is too short is ignored.
    pub fn with_materials(self, materials: Vec<u32>) -> Self {
        let is_needed = materials.len() == self.face_count() && materials.iter().any(|&slot| slot != 0);
        Self { materials: if is_needed { materials } else { Vec::new() }, ..self }
    }

    /// Twice each face's area, along its normal. The faces must have been checked.
    pub fn face_areas(&self, points: &[glam::Vec3]) -> Vec<glam::Vec3> {
        let area = |corners: &[u32]| {
            let spoke = |point: u32| points[point as usize] - points[corners[0] as usize];
            corners.windows(2).map(|edge| spoke(edge[0]).cross(spoke(edge[1]))).sum::<glam::Vec3>()
        };
        self.faces().map(|face| area(&self.corners[face])).collect()
    }

    pub fn face_count(&self) -> usize {
        self.face_ends.len()
    }

    /// Each face's range in `corners`.
    pub fn faces(&self) -> impl Iterator<Item = Range<usize>> {
        self.face_ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end as usize)..end as usize))
    }

    pub fn common_face_size(&self) -> Option<u32> {
        self.common_face_size
    }

    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// Adds to the count of each material slot.
    pub fn count_triangles(&self, counts: &mut [usize]) {
        if self.materials.is_empty() {
            counts.iter_mut().take(1).for_each(|count| *count += self.triangle_count);
        }
        self.faces()
            .zip(&self.materials)
            .for_each(|(face, &slot)| counts[slot as usize] += face.len().saturating_sub(2));
    }

    #[inline]
    pub fn material(&self, face: usize) -> u32 {
        self.materials.get(face).copied().unwrap_or(0)
    }
}
