//! A surface that is meshed anew on each frame.

use std::sync::Arc;

use glam::Vec3;

use crate::analyse::fuse;
use crate::analyse::surveyed::Surveyed;
use crate::animation::surface::source_uvs;
use crate::animation::{Frame, Presence, names};
use crate::base::error::Result;
use crate::geometry::Triangles;
use crate::geometry::groups::Groups;
use crate::geometry::shading::{Shading, Weights, classes_of_like_values};
use crate::geometry::tangent_frames::TangentFrames;
use crate::recipe::groups::Fluid;

pub struct FluidMovement<'a> {
    pub source: Surveyed<'a>,
    pub settings: &'a Fluid,
    pub weights: Weights,
}

impl FluidMovement<'_> {
    /// A frame's visible triangles, cleaned as the settings ask.
    pub fn surface(&self, frame: &Frame, points: &[Vec3]) -> Result<Triangles> {
        let shown = Vec::from_iter(frame.objects.iter().map(|object| Presence::of(object, object.visible)));
        let mut triangles = Triangles::new(frame, points, &shown, false, self.source.progress)?;
        if fuse::is_asked(self.settings) {
            fuse::clean(&mut triangles, frame, points, self.settings, self.source.progress)?;
        }
        Ok(triangles)
    }

    /// For each material slot, on any one frame.
    pub fn most_triangles(&self) -> Result<Vec<usize>> {
        let Surveyed { animation, survey, progress, .. } = self.source;
        if !fuse::is_asked(self.settings) {
            return Ok(survey.most_triangles.clone());
        }
        let slots = survey.most_triangles.len();
        let frames = progress.map("fusing", 0..animation.frame_count(), |index| {
            let frame = animation.frame(index, &[names::FUSED])?;
            let mut counts = vec![0; slots];
            for &slot in &self.surface(&frame, &frame.world_points())?.materials {
                counts[slot as usize] += 1;
            }
            Ok(counts)
        })?;
        Ok((0..slots).map(|slot| frames.iter().map(|counts| counts[slot]).max().unwrap_or(0)).collect())
    }

    /// Reads and triangulates a frame, and leaves its points and normals in `out`.
    pub fn pose(&self, index: usize, attributes: &[&str], out: &mut TangentFrames<1>) -> Result<(Frame, Shading)> {
        let frame = self.source.animation.frame(index, &[attributes, &[names::FUSED]].concat())?;
        let points = frame.world_points();
        let triangles = self.surface(&frame, &points)?;
        let by_point = Groups::by_key(&triangles.points, points.len());
        self.source.progress.check()?;
        let uvs = source_uvs(&frame, &triangles).into_iter().map(Option::unwrap_or_default).collect();

        let normals: Vec<_> = frame.objects.iter().map(|object| object.shape.attribute(names::NORMAL)).collect();
        let mut classes = Vec::new();
        if normals.iter().any(Option::is_some) {
            let normal = |corner: usize| {
                normals[triangles.site(corner).object as usize]
                    .map(|n| n.vector(triangles.site(corner)).normalize_or_zero())
            };
            let numbers = classes_of_like_values(&by_point, |corner| normal(corner).unwrap_or_default().extend(0.0));
            classes.extend(
                triangles
                    .sites()
                    .zip(numbers)
                    .map(|(site, class)| normals[site.object as usize].map(|_| u64::from(class))),
            );
        }
        self.source.progress.check()?;
        let triangles = Arc::new(triangles);
        let class = |corner: usize| {
            let site = triangles.site(corner);
            let authored = classes.get(corner).copied().flatten();
            authored.or_else(|| self.source.animation.object(site.object as usize).edges.class(site))
        };
        let shading = Shading::new(triangles.clone(), &by_point, uvs, self.weights, class, self.source.progress)?;
        out.set_points(&[&points], self.source.progress)?;
        out.generate_normals_cancellably(&shading, 0..shading.tangents.len(), self.source.progress)?;
        if !classes.is_empty() {
            out.take_source_normals(0, &frame, &shading, |_| true);
        }
        drop(points);
        Ok((frame, shading))
    }
}
