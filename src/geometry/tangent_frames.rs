//! Normals and MikkTSpace tangents of a posed mesh, on `N` frames at once.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::corner_sums::{sum_normals, sum_tangents};
use super::shading::Shading;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::simd::{AlignedVectors, Vectors, vectorised};

/// The groups between two looks for a cancellation.
const BATCH: usize = 1 << 15;

/// Kept between calls, since mapping fresh memory would cost more than the arithmetic.
#[derive(Default)]
pub struct TangentFrames<const N: usize> {
    pub points: Arc<AlignedVectors<N>>,
    /// The groups of [`Shading::tangents`] that the lists below are for. A few at a time stay in the processor's cache.
    pub groups: Range<usize>,
    pub normals: AlignedVectors<N>,
    /// At right angles to the normals.
    pub tangents: AlignedVectors<N>,
}

impl<const N: usize> TangentFrames<N> {
    /// Puts one pose in each lane. Spare lanes repeat the last pose.
    pub fn set_points(&mut self, poses: &[&[Vec3]], progress: &Progress) -> Result<()> {
        let poses: [&[Vec3]; N] = std::array::from_fn(|lane| poses[lane.min(poses.len() - 1)]);
        let mut points = Arc::into_inner(std::mem::take(&mut self.points)).unwrap_or_default();
        points.resize(poses[0].len());
        let parts = (0..).step_by(BATCH / N).zip(points.chunks_mut(BATCH / N));
        progress.each(parts, |(first, points)| {
            transpose(poses.map(|pose| &pose[first..][..points.len()]), points);
            Ok(())
        })?;
        self.points = Arc::new(points);
        Ok(())
    }

    /// For shading another part of the same poses, on any thread.
    pub fn sharing_points(&self) -> Self {
        Self { points: self.points.clone(), ..Self::default() }
    }

    /// Makes normals from the faces.
    pub fn generate_normals(&mut self, shading: &Shading, groups: Range<usize>) {
        self.normals.resize(groups.len());
        sum_normals(shading, &self.points, groups.start, &mut self.normals);
        self.groups = groups;
    }

    /// For all of a large mesh's groups at once.
    pub fn generate_normals_cancellably(
        &mut self,
        shading: &Shading,
        groups: Range<usize>,
        progress: &Progress,
    ) -> Result<()> {
        self.normals.resize(groups.len());
        for (first, normals) in groups.clone().step_by(BATCH).zip(self.normals.chunks_mut(BATCH)) {
            progress.check()?;
            sum_normals(shading, &self.points, first, normals);
        }
        self.groups = groups;
        Ok(())
    }

    pub fn generate_tangents(&mut self, shading: &Shading) {
        self.tangents.resize(self.groups.len());
        sum_tangents(shading, &self.points, self.groups.start, &self.normals, &mut self.tangents);
    }

    pub fn generate_tangents_cancellably(&mut self, shading: &Shading, progress: &Progress) -> Result<()> {
        self.tangents.resize(self.groups.len());
        let batches = self.normals.chunks(BATCH).zip(self.tangents.chunks_mut(BATCH));
        for (first, (normals, tangents)) in self.groups.clone().step_by(BATCH).zip(batches) {
            progress.check()?;
            sum_tangents(shading, &self.points, first, normals, tangents);
        }
        Ok(())
    }
}

vectorised! {
    fn transpose<const N: usize>(poses: [&[Vec3]; N], points: &mut [Vectors<N>]) {
        // A few points of each pose are copied side by side first, so that the shuffling has a constant stride.
        const BLOCK: usize = 16;
        let mut block = [[Vec3::ZERO; BLOCK]; N];
        for (first, points) in (0..).step_by(BLOCK).zip(points.chunks_mut(BLOCK)) {
            for (copy, pose) in block.iter_mut().zip(poses) {
                match pose[first..].first_chunk() {
                    Some(whole) => *copy = *whole,
                    None => copy[..points.len()].copy_from_slice(&pose[first..]),
                }
            }
            for (index, point) in points.iter_mut().enumerate().take(BLOCK) {
                (0..N).for_each(|lane| point.set_lane(lane, block[lane][index]));
            }
        }
    }
}
