//! Soft mode: an offset and a tangent frame for each vertex on each frame.

use std::borrow::Cow;
use std::ops::Range;

use glam::{Vec3, Vec4};

use super::data::DataRows;
use super::format::Format;
use super::storage::Storage;
use super::{Job, assemble, footprint, waves};
use crate::analyse::movement::soft::{Batch, LANES, SoftMovement, Vertex};
use crate::animation::names;
use crate::animation::paint::Paint;
use crate::asset::report::MeasuredError;
use crate::asset::texture::{RUN, Role};
use crate::asset::{Bake, Embedded, Mesh, Mode, Playback, Precision, VertexSources};
use crate::base::error::Result;
use crate::base::progress::batches;
use crate::codec::assemble::{open_collapsed, rest_mesh};
use crate::codec::largest_error::{self, LargestError};
use crate::codec::vat3::cuts::marked_alpha;
use crate::codec::vat3::decode::Player;
use crate::codec::vat3::decode::runs::Expected;
use crate::codec::vat3::layout::Layout;
use crate::codec::vat3::normals::NormalCodes;
use crate::codec::vertices;
use crate::codec::view::LayerView;
use crate::geometry::{Aabb, Site};

/// Vertices of a batch of frames that a thread takes at a time.
const SPAN: usize = 16 * RUN;

pub struct Soft<'a> {
    job: Job<'a>,
    movement: &'a SoftMovement<'a>,
    /// Each has a slot of its own.
    vertices: Vec<Vertex>,
    corners: Vec<u32>,
    /// In source space.
    mesh: Mesh,
    layout: Layout,
    offset_bounds: Aabb,
}

impl<'a> Soft<'a> {
    pub fn new(job: Job<'a>, movement: &'a SoftMovement<'a>) -> Result<Self> {
        let SoftMovement { rest, surface, vanishing, .. } = movement;
        let groups = vertices::soft(movement)?;
        let layout = job.layout(groups.len())?;
        let corners = vertices::first_corners(&groups);
        let vertices = movement.vertices(&corners);
        let mut mesh = rest_mesh(rest, surface, &groups);
        mesh.uv_sets.push((0..vertices.len()).map(|slot| layout.address(slot)).collect());

        for (vertex, position) in vertices.iter().zip(&mut mesh.positions) {
            if let Some((centre, _)) = vanishing.usual[vertex.site.object as usize] {
                // Any rest pose will do. With one that is an exact half away, a hidden object has no area at all.
                let snapped = centre + (*position - centre).map(|lane| Precision::Half.round(lane));
                *position = if snapped.is_finite() { snapped } else { *position };
            }
        }
        open_collapsed(&job, &vertices, &mut mesh)?;

        let mut offset_bounds = Aabb::EMPTY;
        for (vertex, position) in vertices.iter().zip(&mesh.positions) {
            let mut visited =
                Aabb { min: rest.tracks.low[vertex.point as usize], max: rest.tracks.high[vertex.point as usize] };
            if let Some((_, all)) = vanishing.usual[vertex.site.object as usize] {
                visited = visited.union(all);
            }
            offset_bounds = offset_bounds.union(visited.map(|corner| corner - *position));
        }
        Ok(Self { job, movement, vertices, corners, mesh, layout, offset_bounds })
    }

    fn storage(&self, format: Format) -> Result<Storage> {
        // 8-bit offsets are scaled by the box, so it must hold them too. Houdini's does not, and clamps them.
        let offsets = if format.position.is_hdr() { Aabb::EMPTY } else { self.offset_bounds };
        let content = self.job.survey.bounds.union(offsets).union(Aabb::of(self.mesh.positions.iter().copied()));
        let codes = Embedded { flag: self.job.marks(self.job.cuts), ..Embedded::PLAIN };
        Storage::new(&self.job, Mode::Soft, format, content, self.layout, codes)
    }

    /// Fills the rows of some frames, and measures them. A thread that has run out of frames joins in.
    fn encode_frames(
        &self,
        storage: &Storage,
        range: Range<usize>,
        mut rows: DataRows,
        batch: &mut Batch,
    ) -> Result<Vec<LargestError>> {
        let attributes = [&Paint::ATTRIBUTES[..], &[names::NORMAL, names::KEPT_TANGENT]].concat();
        self.movement.read(range.clone(), &attributes, batch)?;
        let shown =
            Vec::from_iter(range.zip(&batch.frames).map(|(index, frame)| self.movement.shown_points(index, frame)));
        let paints = Vec::from_iter(batch.frames.iter().map(|frame| frame.paint(false)));
        let mut left = Vec::from_iter(batch.frames.iter().map(|_| rows.take(self.layout.texels_per_frame())));
        let work = batches(self.vertices.len(), SPAN)
            .map(|span| (Vec::from_iter(left.iter_mut().map(|rows| rows.take(span.len()))), span));
        let spans = (self.job.progress)
            .each(work, |(rows, span)| Ok(self.encode_span(storage, span, rows, batch, &shown, &paints)))?;
        let mut errors = vec![LargestError::default(); batch.frames.len()];
        for span in spans {
            errors.iter_mut().zip(span).for_each(|(largest, later)| largest.merge(later));
        }
        Ok(errors)
    }

    /// `rows`, `shown` and `paints` have an item for each frame of the batch.
    fn encode_span(
        &self,
        storage: &Storage,
        span: Range<usize>,
        mut rows: Vec<DataRows>,
        Batch { first_frame, frames, posed }: &Batch,
        shown: &[Cow<[Vec3]>],
        paints: &[impl Fn(Site) -> Paint],
    ) -> Vec<LargestError> {
        let (keeps_tangents, mut errors) =
            (self.job.animation.has(names::KEPT_TANGENT), vec![LargestError::default(); frames.len()]);
        let (vertices, rests) = (&self.vertices[span.clone()], &self.mesh.positions[span]);
        let scratch = &mut posed.sharing_points();
        let (mut turns, [mut points, mut normals]) = (Vec::new(), [[Vec3::ZERO; RUN]; 2]);
        let ([mut offsets, mut rotations], mut indices) = ([[Vec4::ZERO; RUN]; 2], Vec::with_capacity(RUN));
        for run in batches(vertices.len(), RUN) {
            let (vertices, rests, count) = (&vertices[run.clone()], &rests[run.clone()], run.len());
            self.movement.shade(vertices, frames, scratch);
            scratch.generate_tangents(&self.movement.shading);
            for (lane, frame) in frames.iter().enumerate().filter(|_| keeps_tangents) {
                scratch.take_source_tangents(lane, frame, &self.movement.shading);
            }
            storage.tangent_frames(scratch, &mut turns);
            let (points, normals) = (&mut points[..count], &mut normals[..count]);
            let (shaded, turns) = (&*scratch.normals, &turns[..scratch.normals.len()]);
            indices.clear();
            indices.extend(
                vertices.iter().map(|vertex| (vertex.point as usize, vertex.tangent as usize - scratch.groups.start)),
            );
            let (offsets, rotations) = (&mut offsets[..count], &mut rotations[..count]);
            for (lane, (paint, largest)) in paints.iter().zip(&mut errors).enumerate().take(LANES) {
                let (start, shown, rows) = (run.start, &shown[lane][..], &mut rows[lane]);
                for (((point, normal), rotation), &(own, group)) in
                    points.iter_mut().zip(&mut *normals).zip(&mut *rotations).zip(&indices)
                {
                    (*point, *normal, *rotation) = (shown[own], shaded[group].lane(lane), turns[group][lane]);
                }
                storage.offsets(points, rests, offsets);
                if storage.uses_alpha {
                    for ((texel, vertex), &normal) in offsets.iter_mut().zip(vertices).zip(&*normals) {
                        let is_cut = self.job.cuts.has(first_frame + lane, vertex.site.object as usize);
                        texel.w = alpha(storage, normal, || paint(vertex.site), is_cut);
                    }
                }
                rows.write_positions(start, offsets);
                rows.write(Role::Rot, start, rotations);
                rows.write_colors(start, vertices.iter().map(|vertex| paint(vertex.site)));
                let expected = Expected { rests, points, normals, site: &|index| vertices[index].site };
                rows.compare(storage.reading(), start, &expected, largest);
            }
        }
        errors
    }

    pub fn slot_count(&self) -> usize {
        self.vertices.len()
    }

    pub fn encode(&self, format: Format) -> Result<(Bake, Option<MeasuredError>)> {
        let (storage, per_frame) = (self.storage(format)?, self.layout.texels_per_frame());
        footprint::reserve_soft(&self.job, &storage, self.layout, &self.mesh, LANES)?;
        let (mut held, mut errors) = (Vec::<Batch>::new(), Vec::new());
        let textures = waves::encode(&self.job, &storage, self.layout, LANES, |wave, mut left| {
            held.resize_with(wave.len().div_ceil(LANES), Batch::default);
            let ranges = batches(wave.len(), LANES).map(|range| wave.start + range.start..wave.start + range.end);
            let work = ranges.map(|range| (left.take(range.len() * per_frame), range)).zip(&mut held);
            errors.extend(
                self.job
                    .progress
                    .each(work, |((rows, range), batch)| self.encode_frames(&storage, range, rows, batch))?,
            );
            Ok(())
        })?;
        drop(held);
        let uv_from_color = self.job.animation.has_uvs_as_color;
        let playback = Playback {
            uv_from_color,
            tints: !uv_from_color,
            ..assemble::playback(&self.job, &storage, self.layout, &textures)
        };
        let sources = VertexSources::Corners(self.corners.clone());
        let bake = assemble::bake(&self.job, &storage, self.mesh.clone(), textures, playback, sources)?;
        let player = Player::new(LayerView::new(&bake, bake.only_layer()))?;
        if !(storage.holds_normals() && player.reads_in_order(self.vertices.len(), |slot| slot, self.layout)) {
            return Ok((bake, None));
        }
        Ok((bake, Some(largest_error::worst_of(self.job.animation, errors.into_iter().flatten().enumerate()))))
    }

    pub fn least_error(&self, format: Format) -> Result<f32> {
        let frame = self.job.animation.frame(self.job.survey.fullest_frame, &[])?;
        let points = frame.world_points();
        let shown = self
            .vertices
            .iter()
            .zip(&self.mesh.positions)
            .filter(|(v, _)| frame.objects[v.site.object as usize].visible);
        let offsets = shown.map(|(vertex, rest)| points[vertex.point as usize] - *rest);
        // Its box holds the offsets too, so it can pass the distance limit where no other precision's does.
        if !format.position.is_hdr() && self.job.is_out_of_reach(self.offset_bounds) {
            return Ok(f32::INFINITY);
        }
        Ok(self.storage(format)?.largest_rounding(offsets))
    }
}

fn alpha(storage: &Storage, normal: Vec3, paint: impl Fn() -> Paint, is_cut: bool) -> f32 {
    let (cut, precision) = (storage.codes.flag.then_some(is_cut), storage.format.position);
    if storage.normal_codes.is_some() {
        return NormalCodes::of(precision, cut).pack(normal);
    }
    let value = if storage.holds_scalar { storage.scalar(paint()) } else { 1.0 };
    cut.map_or(value, |is_cut| marked_alpha(value, is_cut, precision.is_hdr()))
}
