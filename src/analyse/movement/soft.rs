//! A mesh of constant topology whose points each go their own way.

use std::borrow::Cow;
use std::ops::Range;

use glam::Vec3;

use crate::analyse::rest::{Rest, Surface};
use crate::analyse::surveyed::Surveyed;
use crate::analyse::vanishing::Vanishing;
use crate::animation::{Frame, names};
use crate::base::error::{Error, Result};
use crate::geometry::Site;
use crate::geometry::shading::Shading;
use crate::geometry::tangent_frames::TangentFrames;

/// Frames that are shaded at once, one in each SIMD lane.
pub const LANES: usize = 16;

/// Up to [`LANES`] frames, and their points side by side.
#[derive(Default)]
pub struct Batch {
    pub first_frame: usize,
    pub frames: Vec<Frame>,
    pub posed: TangentFrames<LANES>,
}

/// A corner's indices into [`TangentFrames`].
#[derive(Clone, Copy)]
pub struct Vertex {
    pub point: u32,
    pub tangent: u32,
    pub site: Site,
}

pub struct SoftMovement<'a> {
    pub source: Surveyed<'a>,
    pub rest: Rest<'a>,
    pub shading: Shading,
    pub surface: Surface,
    pub vanishing: Vanishing,
    has_normals: bool,
}

impl<'a> SoftMovement<'a> {
    pub fn new(source: Surveyed<'a>, rest: Rest<'a>, shading: Shading, surface: Surface) -> Result<Self> {
        let vanishing = Vanishing::new(source.animation, source.survey, source.progress)?;
        Ok(Self { source, rest, shading, surface, vanishing, has_normals: source.animation.has(names::NORMAL) })
    }

    pub fn vertices(&self, corners: &[u32]) -> Vec<Vertex> {
        let Shading { triangles, tangents, .. } = &self.shading;
        let vertex = |corner: usize| Vertex {
            point: triangles.points[corner],
            tangent: tangents.of_item[corner],
            site: triangles.site(corner),
        };
        corners.iter().map(|&corner| vertex(corner as usize)).collect()
    }

    pub fn read(&self, range: Range<usize>, attributes: &[&str], batch: &mut Batch) -> Result<()> {
        batch.first_frame = range.start;
        self.read_frames(&Vec::from_iter(range), attributes, batch)
    }

    /// For frames that need not follow each other.
    pub fn read_frames(&self, indices: &[usize], attributes: &[&str], batch: &mut Batch) -> Result<()> {
        let Batch { frames, posed, .. } = batch;
        let progress = self.source.progress;
        frames.resize_with(indices.len(), || Frame { objects: Vec::new() });
        // Dropped all at once, the old frames' memory would go back to the system, to be mapped again.
        let points = progress.each(frames.iter_mut().zip(indices), |(frame, &index)| {
            *frame = self.source.animation.frame(index, attributes)?;
            if frame.point_starts() == self.rest.point_starts {
                Ok(Frame::world_points(frame))
            } else {
                Err(Error::changed())
            }
        })?;
        posed.set_points(&Vec::from_iter(points.iter().map(|pose| &pose[..])), progress)
    }

    /// Leaves the normals of a run of vertices, whose tangent groups rise, in `out`.
    pub fn shade(&self, vertices: &[Vertex], frames: &[Frame], out: &mut TangentFrames<LANES>) {
        let groups = vertices[0].tangent as usize..vertices[vertices.len() - 1].tangent as usize + 1;
        out.generate_normals(&self.shading, groups);
        for (lane, frame) in frames.iter().enumerate().filter(|_| self.has_normals) {
            out.take_source_normals(lane, frame, &self.shading, |_| true);
        }
    }

    /// A frame's world points, with those of hidden objects collapsed.
    pub fn shown_points<'f>(&self, index: usize, frame: &'f Frame) -> Cow<'f, [Vec3]> {
        let mut points = frame.world_points();
        for (number, object) in frame.objects.iter().enumerate() {
            if let (false, Some(centre)) = (object.visible, self.vanishing.point(index, number)) {
                points.to_mut()[self.rest.point_starts[number]..self.rest.point_starts[number + 1]].fill(centre);
            }
        }
        points
    }
}
