//! The pose in which a mesh of constant topology is stored, and its shading.

use std::hash::BuildHasher;
use std::sync::Mutex;

use glam::{Vec3, Vec4};
use rustc_hash::FxBuildHasher;

use super::survey::{Survey, Tracks};
use crate::clip::groups::Groups;
use crate::clip::paint::Paint;
use crate::clip::shading::{Shading, classes_of_like_values, source_uvs};
use crate::clip::tangent_frames::TangentFrames;
use crate::clip::triangulate::{Part, Triangles};
use crate::clip::{Clip, Frame, Scope, names, unwrap};
use crate::error::{Error, Result};
use crate::progress::{Progress, lock};
use crate::recipe::Settings;
use crate::recipe::choices::{Handedness, Unwrap};
use crate::text;

/// The first frame, except for islands that have no size there: each of those comes from its largest frame.
pub struct Rest<'a> {
    clip: &'a Clip,
    settings: &'a Settings,
    progress: &'a Progress,
    pub tracks: &'a Tracks,
    first: Frame,
    /// The frames that the pose is taken from.
    pub frames: Vec<usize>,
    pub points: Vec<Vec3>,
    pub point_starts: Vec<usize>,
    /// Per object, on the rest frame of its first point.
    pub transforms: Vec<glam::DAffine3>,
    pub triangles: Triangles,
    /// One for each corner, or none.
    pub vertex_colors: Vec<Vec4>,
}

impl<'a> Rest<'a> {
    pub fn new(
        clip: &'a Clip,
        survey: &Survey,
        tracks: &'a Tracks,
        settings: &'a Settings,
        progress: &'a Progress,
    ) -> Result<Self> {
        let first = clip.frame(0, &[names::UV, names::NORMAL, names::VERTEX_COLOR, names::VERTEX_ALPHA])?;
        let (mut points, point_starts) = (first.world_points().into_owned(), first.point_starts());
        let mut frames: Vec<usize> = tracks.rest_frame.iter().map(|&frame| frame as usize).collect();
        frames.dedup();
        frames.sort_unstable();
        frames.dedup();
        let mut placed = first.objects.clone();
        for &index in frames.iter().filter(|&&index| index > 0) {
            progress.check()?;
            for (number, object) in clip.frame(index, &[])?.objects.into_iter().enumerate() {
                let start = point_starts[number];
                for point in
                    (start..point_starts[number + 1]).filter(|&point| tracks.rest_frame[point] as usize == index)
                {
                    points[point] = object.world_point(point - start);
                    if point == start {
                        placed[number].transform = object.transform;
                    }
                }
            }
        }
        let ever_visible = |object: usize| survey.visible.iter().any(|frame| frame[object]);
        let parts: Vec<Part> =
            placed.iter().enumerate().map(|(number, object)| Part::of(object, ever_visible(number))).collect();
        let hidden: Vec<&str> = (clip.objects().zip(&parts).filter(|(_, part)| **part == Part::Absent))
            .map(|(object, _)| object.path.as_str())
            .collect();
        if !hidden.is_empty() {
            clip.warnings.add(format!("left out because they are hidden on every frame: {}", text::some_of(hidden)));
        }
        let triangles = Triangles::new(&first, &points, &parts, true);
        if triangles.len() == 0 {
            return Err(no_faces());
        }
        let transforms = placed.iter().map(|object| object.transform).collect();
        let vertex_colors = first.vertex_colors(&triangles.sites);
        Ok(Self {
            clip,
            settings,
            progress,
            tracks,
            first,
            frames,
            points,
            point_starts,
            transforms,
            triangles,
            vertex_colors,
        })
    }

    pub fn split_by_vertex_color(&self, corners: &Groups) -> Groups {
        corners.split_by_key(|corner| self.vertex_colors.get(corner).map(|color| color.to_array().map(f32::to_bits)))
    }

    /// Corners share a normal only if the source's normals agree on all of `frames`.
    pub fn shading(&self, frames: &[usize]) -> Result<Shading> {
        let (clip, sites) = (self.clip, &self.triangles.sites);
        let by_point = Groups::by_key(&self.triangles.points, self.points.len());
        let (geometry, known) = (&self.settings.geometry, source_uvs(&self.first, sites));
        let unfolds = geometry.unwrap == Some(Unwrap::Flatten);
        let uvs = unwrap::complete(&self.triangles, &by_point, &self.points, &known, unfolds, self.progress)?;
        for object in clip.objects().filter(|object| object.animates(names::UV)) {
            clip.warnings.add(format!(
                "{}: its UVs are animated, which a VAT cannot hold; the first frame's are used",
                object.path
            ));
        }
        let scopes: Vec<_> =
            self.first.objects.iter().map(|o| o.shape.attribute(names::NORMAL).map(|n| n.scope)).collect();
        let may_split = scopes.iter().any(|scope| matches!(scope, Some(Scope::Corner | Scope::Face)));
        let classes = self.signatures(&[names::NORMAL], if may_split { frames } else { &[] }, |frame| {
            let normals: Vec<_> = frame.objects.iter().map(|object| object.shape.attribute(names::NORMAL)).collect();
            let normal = |corner: usize| normals[sites[corner].object as usize].map(|n| n.vector(sites[corner]));
            let unit = |corner| normal(corner).unwrap_or_default().normalize_or_zero().extend(0.0);
            classes_of_like_values(&by_point, unit).into_iter().map(u64::from).collect()
        })?;
        let class = |corner: usize| scopes[sites[corner].object as usize].map(|_| classes[corner]);
        let mut shading =
            Shading::new(self.triangles.clone(), &by_point, uvs, geometry.normal_weights.unwrap_or_default(), class);
        match geometry.binormal {
            Some(Handedness::Cross) => shading.handedness.fill(1.0),
            Some(Handedness::Negated) => shading.handedness.fill(-1.0),
            Some(Handedness::Uv) | None => {}
        }
        Ok(shading)
    }

    /// Per corner: a number that two corners share if their [`Paint`] is equal on every frame.
    pub fn paint_classes(&self, survey: &Survey) -> Result<Vec<u64>> {
        let frames = Vec::from_iter((0..self.clip.frame_count()).filter(|_| survey.paint.iter().any(Option::is_some)));
        self.signatures(&Paint::ATTRIBUTES, &frames, |frame| {
            let paint = frame.paint(false);
            self.triangles.sites.iter().map(|&site| FxBuildHasher.hash_one(paint(site).bits())).collect()
        })
    }

    /// Hashes each corner's `values` over the frames, or over one if the attributes never change.
    fn signatures(
        &self,
        attributes: &[&str],
        frames: &[usize],
        values: impl Fn(&Frame) -> Vec<u64> + Sync,
    ) -> Result<Vec<u64>> {
        let animated = self.clip.objects().any(|object| attributes.iter().any(|name| object.animates(name)));
        let frames = frames.iter().take(if animated { frames.len() } else { 1 });
        let sums = Mutex::new(vec![0_u64; self.triangles.sites.len()]);
        self.progress.map("finding seams", frames, |&index| {
            let values = values(&self.clip.frame(index, attributes)?);
            for (sum, value) in lock(&sums).iter_mut().zip(values) {
                // A sum, so that the order of the frames does not matter.
                *sum = sum.wrapping_add(xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&[value, index as u64])));
            }
            Ok(())
        })?;
        Ok(std::mem::take(&mut *lock(&sums)))
    }

    pub fn tangent_frames(&self, shading: &Shading) -> Result<TangentFrames<1>> {
        let mut frames = TangentFrames::default();
        frames.set_points(&[&self.points]);
        frames.generate_normals(shading);
        if self.clip.objects().any(|object| object.has(names::NORMAL)) {
            let sites = shading.normal_sites();
            for &index in &self.frames {
                self.progress.check()?;
                let point =
                    |group: usize| self.point_starts[sites[group].object as usize] + sites[group].point as usize;
                let rests_here = |group| self.tracks.rest_frame[point(group)] as usize == index;
                frames.take_source_normals(0, &self.clip.frame(index, &[names::NORMAL])?, &sites, rests_here);
            }
        }
        frames.generate_tangents(shading);
        frames.take_source_tangents(0, &self.clip.frame(self.frames[0], &[names::KEPT_TANGENT])?, shading);
        Ok(frames)
    }
}

pub fn no_faces() -> Error {
    Error::input("there is no face to bake", "export polygons, or bake the points with --mode sprite")
}
