//! Soft mode: an offset and a tangent frame for each vertex on each frame.

use std::ops::Range;

use glam::Vec4;
use multiversion::multiversion;

use super::storage::{DataRows, Format, Storage};
use super::{Encoder, Job, assemble};
use crate::bake::{Bake, Mesh};
use crate::clip::lanes::Vectors;
use crate::clip::paint::Paint;
use crate::clip::shading::Shading;
use crate::clip::tangent_frames::TangentFrames;
use crate::clip::{Aabb, Frame, Site, names};
use crate::decode::measure::{self, Deviation, Miss};
use crate::error::Result;
use crate::prepare::rest::Rest;
use crate::prepare::vanishing::Vanishing;
use crate::progress::batches;
use crate::report::MeasuredError;
use crate::texture::{RUN, Role};
use crate::vat3::bounds::Embedded;
use crate::vat3::layout::Layout;
use crate::vat3::normals::frame_rotation;
use crate::vat3::{Mode, Precision};

/// Frames encoded at once, one in each SIMD lane.
const LANES: usize = 8;

/// Each vertex has a slot of its own. These are its indices into [`TangentFrames`].
struct Vertex {
    point: u32,
    normal: u32,
    tangent: u32,
    site: Site,
}

pub struct Soft<'a> {
    job: Job<'a>,
    shading: Shading,
    normal_sites: Vec<Site>,
    vertices: Vec<Vertex>,
    /// In source space.
    mesh: Mesh,
    layout: Layout,
    point_starts: Vec<usize>,
    vanishing: Vanishing,
    mirrored: Vec<bool>,
    offset_bounds: Aabb,
}

impl<'a> Soft<'a> {
    pub fn new(job: Job<'a>, rest: &Rest) -> Result<Self> {
        let shading = rest.shading(&(0..job.clip.frame_count()).collect::<Vec<_>>())?;
        let paints = rest.paint_classes(job.survey)?;
        let groups = rest.split_by_vertex_color(&shading.tangents.split_by_key(|corner| paints[corner]));
        let layout = job.layout(groups.len())?;
        let vertex = |corner: usize| Vertex {
            point: shading.triangles.points[corner],
            normal: shading.smooth.of_item[corner],
            tangent: shading.tangents.of_item[corner],
            site: shading.triangles.sites[corner],
        };
        let vertices: Vec<Vertex> = groups.firsts().map(vertex).collect();
        let mut mesh = assemble::rest_mesh(rest, &shading, &groups)?;
        mesh.uv_sets.push((0..vertices.len()).map(|slot| layout.address(slot)).collect());

        let vanishing = Vanishing::new(job.clip, job.survey, job.progress)?;
        let mut offset_bounds = Aabb::EMPTY;
        for (vertex, position) in vertices.iter().zip(&mut mesh.positions) {
            let mut visited =
                Aabb { min: rest.tracks.low[vertex.point as usize], max: rest.tracks.high[vertex.point as usize] };
            if let Some((centre, all)) = vanishing.usual[vertex.site.object as usize] {
                // Any rest pose will do. With one that is an exact half away, a hidden object has no area at all.
                let snapped = centre + (*position - centre).map(|lane| Precision::Half.round(lane));
                *position = if snapped.is_finite() { snapped } else { *position };
                visited = visited.union(all);
            }
            offset_bounds = offset_bounds.union(visited.map(|corner| corner - *position));
        }
        Ok(Self {
            job,
            normal_sites: shading.normal_sites(),
            shading,
            vertices,
            mesh,
            layout,
            point_starts: rest.point_starts.clone(),
            vanishing,
            mirrored: rest.transforms.iter().map(|transform| transform.matrix3.determinant() < 0.0).collect(),
            offset_bounds,
        })
    }

    fn storage(&self, format: Format) -> Result<Storage> {
        // 8-bit offsets are scaled by the box, so it must hold them too. Houdini's does not, and clamps them.
        let offsets = if format.position.is_hdr() { Aabb::EMPTY } else { self.offset_bounds };
        let content = self.job.survey.bounds.union(offsets).union(Aabb::of(self.mesh.positions.iter().copied()));
        Storage::new(&self.job, Mode::Soft, format, content, self.layout, Embedded::PLAIN)
    }

    /// Reads up to [`LANES`] frames, and leaves their points and normals in `out`.
    fn pose(&self, range: Range<usize>, attributes: &[&str], out: &mut TangentFrames<LANES>) -> Result<Vec<Frame>> {
        let frames: Vec<Frame> = range.map(|index| self.job.clip.frame(index, attributes)).collect::<Result<_>>()?;
        let points: Vec<_> = frames.iter().map(Frame::world_points).collect();
        out.set_points(&points.iter().map(|pose| &pose[..]).collect::<Vec<_>>());
        out.generate_normals(&self.shading);
        for (lane, frame) in frames.iter().enumerate() {
            out.take_source_normals(lane, frame, &self.normal_sites, |_| true);
        }
        drop(points);
        Ok(frames)
    }

    fn collapse_hidden(&self, first: usize, frames: &[Frame], points: &mut [Vectors<LANES>]) {
        for (lane, frame) in frames.iter().enumerate() {
            for (number, object) in frame.objects.iter().enumerate() {
                if let (false, Some(centre)) = (object.visible, self.vanishing.point(first + lane, number)) {
                    let own = &mut points[self.point_starts[number]..self.point_starts[number + 1]];
                    own.iter_mut().for_each(|point| point.set_lane(lane, centre));
                }
            }
        }
    }

    fn warn_of_mirroring(&self, frame: &Frame) {
        for (number, object) in frame.objects.iter().enumerate() {
            if object.visible
                && object.transform.matrix3.determinant() != 0.0
                && object.is_mirrored() != self.mirrored[number]
            {
                let path = &self.job.clip.object(number).path;
                self.job.clip.warnings.add(format!(
                    "{path} becomes mirrored during the clip, which turns its faces inside out; --mode fluid keeps them outward"
                ));
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn write_rows(
    soft: &Soft,
    storage: &Storage,
    frames: &TangentFrames<LANES>,
    paints: &[impl Fn(Site) -> Paint],
    rows: &mut DataRows,
) {
    let (mut offsets, mut rotations) = ([[Vec4::ZERO; RUN]; LANES], [[Vec4::ZERO; RUN]; LANES]);
    for (chunk, (vertices, rests)) in soft.vertices.chunks(RUN).zip(soft.mesh.positions.chunks(RUN)).enumerate() {
        for (index, (vertex, &rest)) in vertices.iter().zip(rests).enumerate() {
            let offset = frames.points[vertex.point as usize] - Vectors::splat(rest);
            let [x, y, z, w] =
                frame_rotation(frames.normals[vertex.normal as usize], frames.tangents[vertex.tangent as usize]);
            for lane in 0..LANES {
                offsets[lane][index] = storage.position(offset.lane(lane), 1.0);
                rotations[lane][index] = storage.tangent_frame([x.0[lane], y.0[lane], z.0[lane], w.0[lane]]);
            }
        }
        for (lane, paint) in paints.iter().enumerate() {
            let (start, offsets) =
                (lane * soft.layout.texels_per_frame() + chunk * RUN, &mut offsets[lane][..vertices.len()]);
            if let Some(codes) = storage.normal_codes {
                offsets.iter_mut().zip(vertices).for_each(|(texel, vertex)| {
                    texel.w = codes.pack(frames.normals[vertex.normal as usize].lane(lane))
                });
            } else if storage.holds_scalar {
                offsets
                    .iter_mut()
                    .zip(vertices)
                    .for_each(|(texel, vertex)| texel.w = storage.scalar(paint(vertex.site)));
            }
            rows.write_positions(start, offsets);
            rows.write(Role::Rot, start, &rotations[lane][..vertices.len()]);
            rows.write_colors(start, vertices.iter().map(|vertex| paint(vertex.site)));
        }
    }
}

impl Encoder for Soft<'_> {
    fn slot_count(&self) -> usize {
        self.vertices.len()
    }

    fn vertex_sites(&self) -> Vec<Site> {
        self.vertices.iter().map(|vertex| vertex.site).collect()
    }

    fn encode(&self, format: Format) -> Result<Bake> {
        let (storage, per_frame) = (self.storage(format)?, self.layout.texels_per_frame());
        let mut data = storage.data(self.layout.width, self.layout.height())?;
        let (mut left, attributes) =
            (data.rows(), [&Paint::ATTRIBUTES[..], &[names::NORMAL, names::KEPT_TANGENT]].concat());
        let work = batches(self.job.clip.frame_count(), LANES).map(|range| (left.take(range.len() * per_frame), range));
        self.job.progress.begin("encoding", work.len());
        self.job.progress.advance_with(work, |scratch: &mut TangentFrames<LANES>, (mut rows, range)| {
            let frames = self.pose(range.clone(), &attributes, scratch)?;
            scratch.generate_tangents(&self.shading);
            for (lane, frame) in frames.iter().enumerate() {
                scratch.take_source_tangents(lane, frame, &self.shading);
                self.warn_of_mirroring(frame);
            }
            self.collapse_hidden(range.start, &frames, &mut scratch.points);
            write_rows(
                self,
                &storage,
                scratch,
                &Vec::from_iter(frames.iter().map(|frame| frame.paint(false))),
                &mut rows,
            );
            Ok(())
        })?;
        assemble::bake(&self.job, Mode::Soft, &storage, self.layout, self.mesh.clone(), data.0)
    }

    fn least_error(&self, precision: Precision) -> Result<f32> {
        let frame = self.job.clip.frame(self.job.survey.fullest_frame, &[])?;
        let points = frame.world_points();
        let shown = self
            .vertices
            .iter()
            .zip(&self.mesh.positions)
            .filter(|(v, _)| frame.objects[v.site.object as usize].visible);
        let offsets = shown.map(|(vertex, rest)| points[vertex.point as usize] - *rest);
        Ok(self.storage(Format::usual(precision))?.largest_rounding(offsets))
    }

    fn measure(&self, bake: &Bake, give_up: f32) -> Result<MeasuredError> {
        let (player, target) = (assemble::player(&self.job, bake, self.vertices.len())?, bake.target);
        measure::whole_frames(
            self.job.clip,
            self.job.progress,
            LANES,
            give_up,
            |expected: &mut TangentFrames<LANES>, range| {
                let frames = self.pose(range.clone(), &[names::NORMAL], expected)?;
                self.collapse_hidden(range.start, &frames, &mut expected.points);
                let moments: Vec<_> = range.map(|frame| player.at(frame as f64)).collect();
                let mut misses = vec![Miss::default(); moments.len()];
                for chunk in batches(self.vertices.len(), RUN) {
                    for (lane, (moment, miss)) in moments.iter().zip(&mut misses).enumerate() {
                        let (points, normals) = (moment.points(chunk.clone()), moment.normals(chunk.clone()));
                        for (index, vertex) in self.vertices[chunk.clone()].iter().enumerate() {
                            let point = expected.points[vertex.point as usize].lane(lane);
                            miss.position(target.source_point(points[index].into()), point, vertex.site);
                            let normal = expected.normals[vertex.normal as usize].lane(lane);
                            miss.normal(target.axes.source_vector(normals[index].into()), normal);
                        }
                    }
                }
                Ok(misses)
            },
        )
    }

    fn deviations(&self, bake: &Bake, frame: usize) -> Result<Vec<Deviation>> {
        let (player, source) =
            (assemble::player(&self.job, bake, self.vertices.len())?, self.job.clip.frame(frame, &[])?);
        let points = source.world_points();
        let deviation = |(&Vertex { point, site, .. }, place): (&Vertex, glam::Vec3)| {
            let object = site.object as usize;
            let collapsed = self.vanishing.point(frame, object).filter(|_| !source.objects[object].visible);
            Deviation::new(bake.target.source_point(place), collapsed.unwrap_or(points[point as usize]), site)
        };
        Ok(self.vertices.iter().zip(player.at(frame as f64).places()).map(deviation).collect())
    }

    fn measure_between_frames(&self, bake: &Bake) -> Result<Option<f32>> {
        let (player, visible) = (assemble::player(&self.job, bake, self.vertices.len())?, &self.job.survey.visible);
        measure::sub_frames(self.job.clip, self.job.progress, |frame, times| {
            let shown =
                |vertex: &Vertex| [frame, frame + 1].iter().all(|&frame| visible[frame][vertex.site.object as usize]);
            let mut miss = Miss::default();
            for &time in times {
                let (source, moment) = (self.job.clip.frame_like(time, &self.point_starts)?, player.at(time));
                let Some(source) = source else { continue };
                let points = source.world_points();
                let decoded = batches(self.vertices.len(), RUN).flat_map(|run| moment.points(run));
                for (vertex, point) in self.vertices.iter().zip(decoded).filter(|(vertex, _)| shown(vertex)) {
                    miss.position(bake.target.source_point(point.into()), points[vertex.point as usize], vertex.site);
                }
            }
            Ok(miss)
        })
    }
}
