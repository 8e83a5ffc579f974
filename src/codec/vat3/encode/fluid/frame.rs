//! One frame of a fluid: its surface, and the texels of its points.

use glam::{Vec3, Vec4};

use super::Fluid;
use crate::animation::paint::Paint;
use crate::asset::texture::{RUN, Role};
use crate::base::error::Result;
use crate::codec::largest_error::LargestError;
use crate::codec::pools;
use crate::codec::pools::assign_triangles;
use crate::codec::vat3::decode::runs::Expected;
use crate::codec::vat3::encode::data::Data;
use crate::codec::vat3::encode::storage::Storage;
use crate::geometry::tangent_frames::TangentFrames;
use crate::recipe::choices::SurfaceUvs;

impl Fluid<'_> {
    /// Fills `table` with each corner's point number in this frame plus one, leaving unused corners 0. Gives the points and their number.
    pub(super) fn encode_frame(
        &self,
        index: usize,
        storage: &Storage,
        table: &mut [u32],
        scratch: &mut TangentFrames<1>,
    ) -> Result<(Data, usize, LargestError)> {
        let (frame, shading, by_paint) = pools::shaded(self.movement, index, scratch)?;
        let (paint, triangles, uvs) = (frame.paint(false), &shading.triangles, self.uvs);
        let vertices = by_paint.as_ref().unwrap_or(&shading.tangents);
        for (triangle_in_pool, corners) in
            assign_triangles(&self.pools, &shading.triangles)?.into_iter().zip(vertices.of_item.as_chunks::<3>().0)
        {
            table[3 * triangle_in_pool..][..3].copy_from_slice(&corners.map(|vertex| vertex + 1));
        }
        let (normals, points) = (&*scratch.normals, &**scratch.points);
        let normal = |corner: usize| normals[shading.tangents.of_item[corner] as usize].lane(0);
        let point = |corner: usize| points[shading.triangles.points[corner] as usize].lane(0);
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
        let (mut data, corners) = (storage.data(vertices.len())?, Vec::from_iter(vertices.firsts()));
        let mut rows = data.rows();
        rows.write_positions(0, &Vec::from_iter(vertices.firsts().map(position)));
        self.job.progress.check()?;
        rows.write(Role::Rot, 0, &Vec::from_iter(vertices.firsts().map(rotation)));
        rows.write_colors(0, corners.iter().map(with_uv));
        if storage.holds_opacity {
            rows.write_opacities(corners.iter().map(|&corner| paint(triangles.site(corner)).color.w));
        }
        self.job.progress.check()?;
        let mut largest = LargestError::default();
        for (start, run) in (0..).step_by(RUN).zip(corners.chunks(RUN)) {
            let (points, normals): (Vec<_>, Vec<_>) = run.iter().map(|&corner| (point(corner), normal(corner))).unzip();
            let (rests, site) = (&[Vec3::ZERO; RUN], &|index: usize| triangles.site(run[index]));
            rows.compare(
                storage.reading(),
                start,
                &Expected { rests, points: &points, normals: &normals, site },
                &mut largest,
            );
        }
        Ok((data, corners.len(), largest))
    }
}
