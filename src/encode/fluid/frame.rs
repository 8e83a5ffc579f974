//! One frame of a fluid: its surface, and the texels of its points.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::Fluid;
use crate::clip::groups::Groups;
use crate::clip::paint::Paint;
use crate::clip::shading::{Shading, classes_of_like_values, source_uvs};
use crate::clip::tangent_frames::TangentFrames;
use crate::clip::triangulate::{Part, Triangles};
use crate::clip::{Frame, names};
use crate::decode::measure::Miss;
use crate::decode::runs::Expected;
use crate::encode::Job;
use crate::encode::data::Data;
use crate::encode::storage::Storage;
use crate::error::{Error, Result};
use crate::prepare::fuse;
use crate::recipe::choices::SurfaceUvs;
use crate::texture::{RUN, Role};

/// A frame's visible triangles, cleaned as the settings ask.
pub fn surface(job: &Job, frame: &Frame, points: &[Vec3]) -> Result<Triangles> {
    let parts: Vec<Part> = frame.objects.iter().map(|object| Part::of(object, object.visible)).collect();
    let mut triangles = Triangles::new(frame, points, &parts, false, job.progress)?;
    if fuse::is_asked(&job.settings.fluid) {
        fuse::clean(&mut triangles, frame, points, &job.settings.fluid, job.progress)?;
    }
    Ok(triangles)
}

impl Fluid<'_> {
    /// Reads and triangulates a frame, and leaves its points and normals in `out`.
    pub(super) fn pose(
        &self,
        index: usize,
        attributes: &[&str],
        out: &mut TangentFrames<1>,
    ) -> Result<(Frame, Shading)> {
        let frame = self.job.clip.frame(index, &[attributes, &[names::FUSED]].concat())?;
        let points = frame.world_points();
        let triangles = surface(&self.job, &frame, &points)?;
        let by_point = Groups::by_key(&triangles.points, points.len());
        self.job.progress.check()?;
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
        self.job.progress.check()?;
        let weights = self.job.settings.geometry.normal_weights.unwrap_or_default();
        let triangles = Arc::new(triangles);
        let class = |corner: usize| {
            let site = triangles.site(corner);
            let authored = classes.get(corner).copied().flatten();
            authored.or_else(|| self.job.clip.object(site.object as usize).edges.class(site))
        };
        let shading = Shading::new(triangles.clone(), &by_point, uvs, weights, class, self.job.progress)?;
        out.set_points(&[&points]);
        out.generate_normals_cancellably(&shading, 0..shading.tangents.len(), self.job.progress)?;
        if !classes.is_empty() {
            out.take_source_normals(0, &frame, &shading, |_| true);
        }
        drop(points);
        Ok((frame, shading))
    }

    /// The pool triangle of each of a frame's triangles.
    pub(super) fn seat(&self, triangles: &Triangles) -> Result<Vec<usize>> {
        let mut next = self.pools.clone();
        let seat = |&slot: &u32| {
            next[slot as usize] += 1;
            next[slot as usize] - 1
        };
        let seats = triangles.materials.iter().map(seat).collect();
        match next.iter().zip(&self.pools[1..]).all(|(next, end)| next <= end) {
            true => Ok(seats),
            false => Err(Error::changed()),
        }
    }

    /// Fills `table` with each corner's point number in this frame plus one, leaving unused corners 0.
    pub(super) fn encode_frame(
        &self,
        index: usize,
        storage: &Storage,
        table: &mut [[u8; 4]],
        scratch: &mut TangentFrames<1>,
    ) -> Result<(Data, Miss)> {
        let attributes = [&Paint::ATTRIBUTES[..], &[names::NORMAL, names::UV, names::KEPT_TANGENT]].concat();
        let (frame, shading) = self.pose(index, &attributes, scratch)?;
        scratch.generate_tangents_cancellably(&shading, self.job.progress)?;
        if self.job.clip.has(names::KEPT_TANGENT) {
            scratch.take_source_tangents(0, &frame, &shading);
        }
        let (paint, triangles, uvs) = (frame.paint(false), &shading.triangles, self.uvs);
        let is_painted = self.job.survey.paint.iter().any(Option::is_some);
        let by_paint = is_painted.then(|| shading.tangents.split_by_key(|corner| paint(triangles.site(corner)).bits()));
        let vertices = by_paint.as_ref().unwrap_or(&shading.tangents);
        for (seat, corners) in self.seat(&shading.triangles)?.into_iter().zip(vertices.of_item.as_chunks::<3>().0) {
            table[3 * seat..][..3].copy_from_slice(&corners.map(|vertex| (vertex + 1).to_le_bytes()));
        }
        let normal = |corner: usize| scratch.normals[shading.tangents.of_item[corner] as usize].lane(0);
        let point = |corner: usize| scratch.points[shading.triangles.points[corner] as usize].lane(0);
        let position = |corner: usize| {
            let alpha = match storage.normal_codes {
                Some(codes) => codes.pack(normal(corner)),
                None if storage.holds_scalar => storage.scalar(paint(triangles.site(corner))),
                None if uvs == SurfaceUvs::Alphas => shading.uvs[corner].x,
                None => 1.0,
            };
            storage.position(point(corner), alpha)
        };
        self.job.progress.check()?;
        let mut turns = Vec::new();
        storage.tangent_frames(scratch, &mut turns);
        let rotation = |corner: usize| turns[shading.tangents.of_item[corner] as usize][0];
        let with_uv = |&corner: &usize| {
            let (own, uv) = (paint(triangles.site(corner)), shading.uvs[corner]);
            match uvs {
                SurfaceUvs::Alphas => Paint { color: own.color.with_w(1.0 - uv.y), ..own },
                SurfaceUvs::RedGreen => Paint { color: Vec4::new(uv.x, 1.0 - uv.y, 0.0, own.color.w), ..own },
                SurfaceUvs::Nowhere => own,
            }
        };
        let (mut data, corners) = (storage.data(vertices.len(), 1)?, Vec::from_iter(vertices.firsts()));
        let mut rows = data.rows();
        rows.write_positions(0, &Vec::from_iter(vertices.firsts().map(position)));
        self.job.progress.check()?;
        rows.write(Role::Rot, 0, &Vec::from_iter(vertices.firsts().map(rotation)));
        rows.write_colors(0, corners.iter().map(with_uv));
        if storage.holds_opacity {
            rows.write_opacities(corners.iter().map(|&corner| paint(triangles.site(corner)).color.w));
        }
        self.job.progress.check()?;
        let mut miss = Miss::default();
        for (start, run) in (0..).step_by(RUN).zip(corners.chunks(RUN)) {
            let (points, normals): (Vec<_>, Vec<_>) = run.iter().map(|&corner| (point(corner), normal(corner))).unzip();
            let (rests, site) = (&[Vec3::ZERO; RUN], &|index: usize| triangles.site(run[index]));
            rows.compare(
                storage.reading(),
                start,
                &Expected { rests, points: &points, normals: &normals, site },
                &mut miss,
            );
        }
        Ok((data, miss))
    }
}
