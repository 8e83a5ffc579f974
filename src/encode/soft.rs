//! Soft mode: an offset and a tangent frame for each vertex on each frame.

use std::ops::Range;

use glam::Vec4;
use multiversion::multiversion;

use super::storage::{Format, Storage};
use super::{Encoder, Job, assemble};
use crate::bake::{Bake, Mesh};
use crate::clip::lanes::Vectors;
use crate::clip::shading::Shading;
use crate::clip::tangent_frames::TangentFrames;
use crate::clip::{Aabb, Frame, Site, names};
use crate::decode::measure::{self, Miss};
use crate::error::Result;
use crate::prepare::rest::Rest;
use crate::prepare::vanishing::Vanishing;
use crate::progress::batches;
use crate::report::MeasuredError;
use crate::texture::{RUN, Rows, Texture};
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
        let colors = rest.color_classes(job.survey)?;
        let groups = shading.tangents.split_by_key(|corner| colors[corner]);
        let layout = Layout::new(groups.len(), job.clip.frame_count())?;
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
        Storage::new(&self.job, format, content, Embedded::plain(format.position.is_hdr(), self.layout.rows_per_frame))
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
    count: usize,
    pos: &mut Rows,
    rot: &mut Rows,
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
        for lane in 0..count {
            let start = lane * soft.layout.texels_per_frame() + chunk * RUN;
            pos.write(start, &offsets[lane][..vertices.len()]);
            rot.write(start, &rotations[lane][..vertices.len()]);
        }
    }
}

impl Encoder for Soft<'_> {
    fn slot_count(&self) -> usize {
        self.vertices.len()
    }

    fn encode(&self, format: Format) -> Result<Bake> {
        let storage = self.storage(format)?;
        let (width, height, per_frame) = (self.layout.width, self.layout.height(), self.layout.texels_per_frame());
        let mut pos = storage.position_texture(width, height)?.without_alpha();
        let mut rot = storage.rotation_texture(width, height)?;
        let mut col = storage.color_texture(width, height)?;
        let (mut pos_left, mut rot_left, mut col_left) = (pos.rows(), rot.rows(), col.as_mut().map(Texture::rows));
        let work = batches(self.job.clip.frame_count(), LANES).map(|range| {
            let texels = range.len() * per_frame;
            (range, pos_left.take(texels), rot_left.take(texels), col_left.as_mut().map(|rows| rows.take(texels)))
        });
        self.job.progress.begin("encoding", work.len());
        self.job.progress.advance_with(
            work,
            |scratch: &mut TangentFrames<LANES>, (range, mut pos, mut rot, mut col)| {
                let frames = self.pose(range.clone(), &[names::NORMAL, names::COLOR, names::ALPHA], scratch)?;
                scratch.generate_tangents(&self.shading);
                self.collapse_hidden(range.start, &frames, &mut scratch.points);
                write_rows(self, &storage, scratch, frames.len(), &mut pos, &mut rot);
                for (lane, frame) in frames.iter().enumerate() {
                    self.warn_of_mirroring(frame);
                    if let Some(col) = &mut col {
                        let color = frame.colors();
                        col.write(
                            lane * per_frame,
                            &self.vertices.iter().map(|vertex| color(vertex.site)).collect::<Vec<_>>(),
                        );
                    }
                }
                Ok(())
            },
        )?;
        Ok(assemble::bake(&self.job, Mode::Soft, &storage, self.layout, self.mesh.clone(), [Some(pos), Some(rot), col]))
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
