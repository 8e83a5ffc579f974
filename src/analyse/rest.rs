//! The pose in which a mesh of constant topology is stored, and its shading.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxBuildHasher;

use super::footprint;
use super::survey::Survey;
use super::tracks::Tracks;
use crate::animation::paint::Paint;
use crate::animation::surface::source_uvs;
use crate::animation::{Animation, Frame, Presence, Scope, names};
use crate::base::error::{Error, Result};
use crate::base::progress::{Progress, batches, lock, thread_count};
use crate::base::{memory, text};
use crate::geometry::groups::Groups;
use crate::geometry::shading::{Shading, classes_of_like_values};
use crate::geometry::tangent_frames::TangentFrames;
use crate::geometry::{Site, Triangles, unwrap};
use crate::recipe::choices::{Handedness, Unwrap};
use crate::recipe::groups::Geometry;

/// The first frame, except for islands that have no size there: each of those comes from its largest frame.
pub struct Rest<'a> {
    animation: &'a Animation,
    settings: &'a Geometry,
    progress: &'a Progress,
    pub tracks: &'a Tracks,
    first: Frame,
    /// The frames that the pose is taken from.
    pub frames: Vec<usize>,
    pub points: Vec<Vec3>,
    pub point_starts: Vec<usize>,
    /// Per object, on the rest frame of its first point.
    pub transforms: Vec<glam::DAffine3>,
    pub triangles: Arc<Triangles>,
    /// One for each corner, or none.
    pub vertex_colors: Vec<Vec4>,
    /// Likewise.
    pub second_uvs: Vec<Vec2>,
}

/// The rest pose's values for each group of corners that share a tangent.
pub struct Surface {
    pub group_of_corner: Vec<u32>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
    pub handedness: Vec<f32>,
    pub uvs: Vec<Vec2>,
}

impl<'a> Rest<'a> {
    pub fn new(
        animation: &'a Animation,
        survey: &Survey,
        tracks: &'a Tracks,
        settings: &'a Geometry,
        progress: &'a Progress,
    ) -> Result<Self> {
        memory::reserve("shading it", footprint::rest(survey.counts) + footprint::shading(survey.counts), progress)?;
        let first =
            animation.frame(0, &[names::UV, names::UV2, names::NORMAL, names::VERTEX_COLOR, names::VERTEX_ALPHA])?;
        let (mut points, point_starts) = (first.world_points().into_owned(), first.point_starts());
        let mut frames: Vec<usize> = tracks.rest_frame.iter().map(|&frame| frame as usize).collect();
        frames.dedup();
        frames.sort_unstable();
        frames.dedup();
        let mut placed = first.objects.clone();
        for &index in frames.iter().filter(|&&index| index > 0) {
            progress.check()?;
            for (number, object) in animation.frame(index, &[])?.objects.into_iter().enumerate() {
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
        let parts: Vec<Presence> =
            placed.iter().enumerate().map(|(number, object)| Presence::of(object, ever_visible(number))).collect();
        let hidden: Vec<&str> = (animation.objects().zip(&parts).filter(|(_, part)| **part == Presence::Absent))
            .map(|(object, _)| object.path.as_str())
            .collect();
        if !hidden.is_empty() {
            animation
                .warnings
                .add(format!("left out because they are hidden on every frame: {}", text::some_of(hidden)));
        }
        let triangles = Arc::new(Triangles::new(&first, &points, &parts, true, progress)?);
        if triangles.len() == 0 {
            return Err(no_faces());
        }
        let transforms = placed.iter().map(|object| object.transform).collect();
        let vertex_colors = first.vertex_colors(&triangles);
        let sets = Vec::from_iter(first.objects.iter().map(|object| object.shape.attribute(names::UV2)));
        let second_uv = |site: Site| sets[site.object as usize].map_or(Vec2::ZERO, |set| set.vector(site).truncate());
        let second_uvs =
            if sets.iter().any(Option::is_some) { triangles.sites().map(second_uv).collect() } else { Vec::new() };
        Ok(Self {
            animation,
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
            second_uvs,
        })
    }

    /// Keeps corners together only if their vertex colours and second UVs are equal.
    pub fn split_by_channels(&self, mut corners: Groups) -> Groups {
        if !self.vertex_colors.is_empty() {
            corners = corners.split_by_key(|corner| self.vertex_colors[corner].to_array().map(f32::to_bits));
        }
        if !self.second_uvs.is_empty() {
            corners = corners.split_by_key(|corner| self.second_uvs[corner].to_array().map(f32::to_bits));
        }
        corners
    }

    fn shading(&self, frames: &[usize]) -> Result<Shading> {
        let (animation, triangles) = (self.animation, &*self.triangles);
        let by_point = Groups::by_key(&self.triangles.points, self.points.len());
        self.progress.check()?;
        let (geometry, known) = (self.settings, source_uvs(&self.first, triangles));
        let unfolds = geometry.unwrap == Some(Unwrap::Flatten);
        let uvs = unwrap::complete(&self.triangles, &by_point, &self.points, &known, unfolds, self.progress)?;
        drop(known);
        let scopes: Vec<_> =
            self.first.objects.iter().map(|o| o.shape.attribute(names::NORMAL).map(|n| n.scope)).collect();
        let classes =
            self.signatures(&[names::NORMAL], if self.has_split_normals() { frames } else { &[] }, |frame| {
                let normals: Vec<_> =
                    frame.objects.iter().map(|object| object.shape.attribute(names::NORMAL)).collect();
                let normal = |corner: usize| {
                    normals[triangles.site(corner).object as usize].map(|n| n.vector(triangles.site(corner)))
                };
                let unit = |corner| normal(corner).unwrap_or_default().normalize_or_zero().extend(0.0);
                classes_of_like_values(&by_point, unit).into_iter().map(u64::from).collect()
            })?;
        let class = |corner: usize| {
            let site = triangles.site(corner);
            match scopes[site.object as usize] {
                Some(_) => Some(classes.get(corner).copied().unwrap_or(0)),
                None => animation.object(site.object as usize).edges.class(site),
            }
        };
        let mut shading = Shading::new(
            self.triangles.clone(),
            &by_point,
            uvs,
            geometry.normal_weights.unwrap_or_default(),
            class,
            self.progress,
        )?;
        match geometry.binormal {
            Some(Handedness::Cross) => shading.handedness.fill(1.0),
            Some(Handedness::Negated) => shading.handedness.fill(-1.0),
            Some(Handedness::Uv) | None => {}
        }
        Ok(shading)
    }

    /// Of a soft mesh, as far as these frames tell.
    pub fn vertex_count(&self, frames: &[usize]) -> Result<usize> {
        let mut vertices = self.shading(frames)?.tangents;
        for &index in frames {
            self.progress.check()?;
            let frame = self.animation.frame(index, &Paint::ATTRIBUTES)?;
            let paint = frame.paint(false);
            vertices = vertices.split_by_key(|corner| paint(self.triangles.site(corner)).bits());
        }
        Ok(vertices.len())
    }

    /// Keeps corners together only if their [`Paint`] is equal on every frame. `None` if there is no paint.
    pub fn split_by_paint(&self, survey: &Survey, corners: &Groups) -> Result<Option<Groups>> {
        if !survey.is_painted() {
            return Ok(None);
        }
        let classes =
            self.signatures(&Paint::ATTRIBUTES, &Vec::from_iter(0..self.animation.frame_count()), |frame| {
                let paint = frame.paint(false);
                self.triangles.sites().map(|site| FxBuildHasher.hash_one(paint(site).bits())).collect()
            })?;
        Ok(Some(corners.split_by_key(|corner| classes[corner])))
    }

    /// Hashes each corner's `values` over the frames, or over one if the attributes never change.
    fn signatures(
        &self,
        attributes: &[&str],
        frames: &[usize],
        values: impl Fn(&Frame) -> Vec<u64> + Sync,
    ) -> Result<Vec<u64>> {
        let animated = self.animation.objects().any(|object| attributes.iter().any(|name| object.animates(name)));
        let frames = frames.iter().take(if animated { frames.len() } else { 1 });
        let sums = Mutex::new(vec![0_u64; if frames.len() > 0 { self.triangles.points.len() } else { 0 }]);
        self.progress.map("finding seams", frames, |&index| {
            let values = values(&self.animation.frame(index, attributes)?);
            for (sum, value) in lock(&sums).iter_mut().zip(values) {
                // A sum, so that the order of the frames does not matter.
                *sum = sum.wrapping_add(xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&[value, index as u64])));
            }
            Ok(())
        })?;
        Ok(std::mem::take(&mut *lock(&sums)))
    }

    /// Whether the source's normals may part corners on some frames and not on others.
    pub fn has_split_normals(&self) -> bool {
        let mut normals = self.first.objects.iter().filter_map(|object| object.shape.attribute(names::NORMAL));
        normals.any(|normals| matches!(normals.scope, Scope::Corner | Scope::Face))
    }

    /// Corners share a normal only if the source's normals agree on all of `frames`.
    pub fn shaded(&self, frames: &[usize]) -> Result<(Shading, Surface)> {
        let shading = self.shading(frames)?;
        let shares = batches(shading.tangents.len(), shading.tangents.len().div_ceil(thread_count()));
        let mut posed = TangentFrames::default();
        posed.set_points(&[&self.points], self.progress)?;
        let shares = self.progress.advance(shares, |groups| self.tangent_frames(&shading, &posed, groups))?;
        let surface = Surface {
            group_of_corner: shading.tangents.of_item.clone(),
            normals: shares.iter().flat_map(|share| share.normals.iter()).map(|normal| normal.lane(0)).collect(),
            tangents: shares.iter().flat_map(|share| share.tangents.iter()).map(|tangent| tangent.lane(0)).collect(),
            handedness: shading.handedness.clone(),
            uvs: shading.tangents.firsts().map(|corner| shading.uvs[corner]).collect(),
        };
        Ok((shading, surface))
    }

    fn tangent_frames(
        &self,
        shading: &Shading,
        posed: &TangentFrames<1>,
        groups: Range<usize>,
    ) -> Result<TangentFrames<1>> {
        let mut frames = posed.sharing_points();
        frames.generate_normals_cancellably(shading, groups, self.progress)?;
        for &index in self.frames.iter().filter(|_| self.animation.has(names::NORMAL)) {
            self.progress.check()?;
            let point = |site: Site| self.point_starts[site.object as usize] + site.point as usize;
            let rests_here = |site| self.tracks.rest_frame[point(site)] as usize == index;
            frames.take_source_normals(0, &self.animation.frame(index, &[names::NORMAL])?, shading, rests_here);
        }
        frames.generate_tangents_cancellably(shading, self.progress)?;
        if self.animation.has(names::KEPT_TANGENT) {
            frames.take_source_tangents(0, &self.animation.frame(self.frames[0], &[names::KEPT_TANGENT])?, shading);
        }
        Ok(frames)
    }
}

pub fn no_faces() -> Error {
    Error::input("there is no face to bake", "export polygons, or bake the points with --mode sprite")
}
