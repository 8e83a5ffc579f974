//! Rigid mode: a track for each piece, from when it wakes until it sleeps. The mesh has every piece about one anchor, so it needs no pivots.

use glam::{DVec3, Quat, Vec3};

use super::draft::{self, Draft};
use super::limits::Limits;
use super::paint::{self, Paints};
use super::piece_fields::{Needs, Planner};
use super::piece_keys::{PiecePath, State};
use super::streams::{Records, Streams};
use crate::analyse::movement::RigidMovement;
use crate::analyse::spins::{self, Spins};
use crate::animation::paint::Paint;
use crate::asset::report::EngineKind;
use crate::asset::texture::Role;
use crate::asset::{Mesh, VertexSources};
use crate::base::error::{Error, Result};
use crate::base::memory::{self, Need};
use crate::base::progress::batches;
use crate::codec::candidate::Encoded;
use crate::codec::compact::constants::{CUT, Constants};
use crate::codec::compact::grid::exact_unit;
use crate::codec::compact::piece::{PieceFields, Placement};
use crate::codec::compact::record::{Format, WIDEST};
use crate::codec::compact::track::{Address, Clock, Kind, Track};
use crate::codec::job::Job;
use crate::codec::measure::pieces::{self, ByPieces, Slot};
use crate::codec::{assemble, vertices};
use crate::geometry::Aabb;
use crate::geometry::groups::Groups;
use std::ops::Range;

/// In radians. Up to here a step takes the shortest way, whatever the rounding.
const WIDEST_SHORT_STEP: f64 = 3.0;
/// In turns. A step this near to whole turns takes its axis from the source's sub-frames or velocities.
const NEARLY_WHOLE: f64 = 1.0 / 256.0;
/// The pieces that a thread takes at a time, since their motions lie together.
const BATCH: usize = 16;

pub struct Rigid<'a> {
    job: Job<'a>,
    movement: &'a RigidMovement<'a>,
    slots: Vec<Slot>,
    slot_of_vertex: Vec<u32>,
    /// The slots of each piece.
    by_piece: Groups,
    corners: Vec<u32>,
    mesh: Mesh,
    /// By piece, in source space.
    pivots: Vec<DVec3>,
    /// By piece, then frame. Empty for a piece that always turns the shortest way.
    spins: Vec<Vec<Vec3>>,
    needs: Vec<Needs>,
    paints: Paints,
    clock: Clock,
}

/// A piece's records: once, or with changing colours once for each of its slots.
struct Written {
    track: Track,
    is_wide: bool,
    /// Whether all its keys are within the limits.
    fits: bool,
    pivot: Vec3,
    streams: Streams,
}

impl<'a> Rigid<'a> {
    pub fn new(job: Job<'a>, movement: &'a RigidMovement<'a>) -> Result<Self> {
        let (Job { animation, progress, .. }, list) = (job, &movement.pieces.list);
        let ((slots, slot_of_vertex, corners, mesh), spins) = progress.join(
            || {
                let (slots, slot_of_vertex, groups) = pieces::slots(movement)?;
                let mut mesh = assemble::rest_mesh(&movement.rest, &movement.surface, &groups);
                assemble::to_target(&job, &mut mesh);
                Ok((slots, slot_of_vertex, vertices::first_corners(&groups), mesh))
            },
            || movement.spins(&job.settings.rigid, job.tolerance),
        )?;
        let clock = draft::clock(&job, slots.len())?;
        let (painted, colors) = paint::frames(&job, slots.len())?;
        let shared = 3 * mesh.gpu_bytes() as usize + slots.len() * (300 + 16 * clock.frames);
        memory::reserve(
            "encoding it",
            Need { shared, per_thread: job.survey.counts.frame_bytes + 24 * job.survey.counts.points },
            progress,
        )?;
        if let Some(colors) = &colors {
            progress.map_frames("reading", painted, |(): &mut (), index| {
                let frame = animation.frame(index, &Paint::ATTRIBUTES)?;
                colors.put(
                    index,
                    0,
                    &Vec::from_iter(
                        slots.iter().map(|slot| slot.site).map(frame.paint(false)).map(|paint| paint.color),
                    ),
                )
            })?;
        }
        let mut rigid = Self {
            job,
            movement,
            by_piece: Groups::by_key(&Vec::from_iter(slots.iter().map(|slot| slot.piece as u32)), list.len()),
            slots,
            slot_of_vertex,
            corners,
            mesh,
            pivots: list.iter().zip(&spins.pivots).map(|(piece, offset)| piece.body.centroid + *offset).collect(),
            spins: (0..)
                .zip(&spins.fast_pieces)
                .map(|(piece, &is_fast)| if is_fast { spins_of(&job, movement, &spins, piece) } else { Vec::new() })
                .collect(),
            needs: Vec::new(),
            paints: Paints::new(&job, colors, |_| ())?,
            clock,
        };
        let needs = progress.map("following pieces", batches(list.len(), BATCH), |run| {
            Ok(Vec::from_iter(run.map(|piece| rigid.needs_of(piece))))
        })?;
        rigid.needs = needs.into_iter().flatten().collect();
        Ok(rigid)
    }

    fn to_target(&self, vector: DVec3) -> Vec3 {
        self.job.target.axes.vector((vector * f64::from(self.job.target.units_per_metre)).as_vec3())
    }

    fn to_source(&self, point: Vec3) -> DVec3 {
        self.job.target.axes.source_vector(point).as_dvec3() / f64::from(self.job.target.units_per_metre)
    }

    /// Where a piece with this pivot is on each frame, and how far the source is from that.
    fn placements(&self, piece: usize, pivot: Vec3) -> impl Iterator<Item = (Placement, f32)> {
        let (pieces, target) = (&self.movement.pieces, self.job.target);
        let arm = self.to_source(pivot) - pieces.list[piece].body.centroid;
        (0..self.clock.frames).map(move |frame| {
            let kept = pieces.motions.get(frame, piece);
            let motion = kept.motion(&pieces.list[piece].body);
            let centre = if kept.is_at_rest() { pivot } else { self.to_target(motion.apply(arm)) };
            let residual = if motion.scale > 0.0 { kept.residual * target.units_per_metre } else { 0.0 };
            (
                Placement {
                    centre,
                    rotation: target.axes.rotation(motion.rotation.as_quat()),
                    size: motion.scale as f32,
                },
                residual,
            )
        })
    }

    fn needs_of(&self, piece: usize) -> Needs {
        let (all, residuals): (Vec<_>, Vec<_>) = self.placements(piece, self.to_target(self.pivots[piece])).unzip();
        let (body, spins) = (&self.movement.pieces.list[piece].body, &self.spins[piece]);
        let largest_size = all.iter().map(|own| own.size).fold(0.0, f32::max);
        let cosine = |frame: usize| all[frame].rotation.dot(all[self.job.animation.next_frame(frame)].rotation).abs();
        let shortest = 2.0
            * libm::acosf(
                (0..all.len()).filter(|&frame| self.job.animation.plays_on(frame)).map(cosine).fold(1.0, f32::min),
            );
        Needs {
            path: Aabb::of(all.iter().map(|own| own.centre).chain([self.to_target(self.pivots[piece])])),
            radius: (body.radius + self.pivots[piece].distance(body.centroid)) as f32
                * self.job.target.units_per_metre
                * largest_size,
            largest_size,
            changes_size: all.iter().any(|own| own.size != 1.0),
            residual: residuals.into_iter().fold(0.0, f32::max),
            widest_step: spins.iter().map(|spin| spin.length()).fold(shortest, f32::max),
            fastest_spin: spins.iter().map(|spin| spin.abs().max_element()).fold(0.0, f32::max),
            turns: all.iter().any(|own| own.rotation != Quat::IDENTITY),
            frames: 1 + all.windows(2).filter(|pair| pair[0] != pair[1]).count(),
        }
    }

    fn write(&self, constants: &Constants, limits: &Limits, slots: &[u32], unit: f32) -> Written {
        let (piece, frames) = (self.slots[slots[0] as usize].piece, self.clock.frames);
        let (pieces, step) = (&self.movement.pieces, constants.grid.step);
        let (body, object, pivot) = (
            &pieces.list[piece].body,
            pieces.list[piece].object,
            (self.to_target(self.pivots[piece]) / step).round() * step,
        );
        let state = |(frame, (placement, residual)): (usize, (Placement, f32))| State {
            placement,
            room: (limits.distance - residual - unit).max(limits.distance / 16.0),
            is_at_rest: pieces.motions.get(frame, piece).is_at_rest(),
        };
        let arms = body.offsets.iter().map(|offset| self.to_target(body.centroid + *offset - self.to_source(pivot)));
        let path = PiecePath::new(arms, self.placements(piece, pivot).enumerate().map(state).collect(), limits);
        let has_wide = constants.format(Role::Pos2) != Format::None;
        let coded_as = |is_wide: bool| {
            let fields = PieceFields::new(constants, is_wide);
            (is_wide, fields, path.coded(&fields, is_wide || !has_wide))
        };
        let may_be_narrow = self.needs[piece].fastest_spin == 0.0 && constants.grid.bits() > 0;
        let narrow = (may_be_narrow || !has_wide).then(|| coded_as(false)).filter(|(.., (_, fits))| *fits || !has_wide);
        let (is_wide, fields, (coded, fits)) = narrow.unwrap_or_else(|| coded_as(true));
        let slots = if constants.format(Role::Col) == Format::None { &slots[..1] } else { slots };
        let colors = Vec::from_iter(slots.iter().map(|&slot| self.paints.coded(constants, slot as usize, frames)));
        let (spin, is_cut) = (
            |frame: usize| self.spins[piece].get(frame).copied().unwrap_or_default(),
            |frame| self.job.cuts.has(frame, object),
        );
        let plan = self.clock.plan(
            |frame| is_cut(frame) || spin(frame) != Vec3::ZERO,
            |keys, frame| {
                path.fits(&coded, keys, frame) && colors.iter().all(|colors| paint::fits(colors, keys, frame))
            },
        );
        let mut streams = Streams::default();
        for colors in &colors {
            for frame in plan.track.key_frames() {
                let record =
                    fields.with_step(coded.codes[plan.source(frame)], CUT * u32::from(is_cut(frame)), spin(frame));
                streams.push(constants, if is_wide { Role::Pos2 } else { Role::Pos }, record);
                colors.iter().for_each(|colors| streams.push(constants, Role::Col, colors.codes[plan.source(frame)]));
            }
        }
        Written { track: plan.track, is_wide, fits, pivot, streams }
    }

    fn write_all(&self, planner: &Planner, limits: &Limits, unit: f32) -> Result<(Constants, Vec<Written>)> {
        let with = |constants: Constants| {
            let write = |run: Range<usize>| {
                Ok(Vec::from_iter(run.map(|group| self.write(&constants, limits, self.by_piece.members(group), unit))))
            };
            let runs = self.job.progress.map("encoding", batches(self.by_piece.len(), BATCH), write)?;
            Ok((constants, Vec::from_iter(runs.into_iter().flatten())))
        };
        let Some(constants) = planner.mixed() else { return with(planner.all_alike()) };
        let (constants, written) = with(constants)?;
        // Unreal's materials cannot branch around a fetch, so every piece would read both textures in every pass.
        let is_costly = self.job.engine == EngineKind::Unreal && written.iter().any(|own| own.is_wide);
        // Wide records share the narrow ones' grid, which can leave too few bits for their rotations.
        if is_costly || !written.iter().all(|own| own.fits) {
            with(planner.all_alike())
        } else {
            Ok((constants, written))
        }
    }

    pub fn encode(&self, limits: Limits) -> Result<Encoded> {
        let Self { job, movement, slots, slot_of_vertex, corners, clock, .. } = self;
        let at_rest =
            Aabb::of(self.mesh.positions.iter().copied().chain(self.pivots.iter().map(|&pivot| self.to_target(pivot))));
        // With the mesh, the pivots and the anchor on multiples of this, a piece at rest is exactly where it was.
        let unit = exact_unit(at_rest.grown(at_rest.diagonal() + 8.0 * limits.distance).reach());
        let snapped = |point: Vec3| (point / unit).round() * unit + 0.0;
        let anchor = snapped(at_rest.centre());
        let mut constants = Constants {
            addressing: clock.addressing,
            mark_bits: job.cuts.exist().into(),
            own: anchor.extend(0.0),
            ..Constants::default()
        };
        self.paints.lay_out(&mut constants, &limits);
        let planner = Planner::new(constants, &self.needs, &limits, unit);
        let (mut constants, written) = self.write_all(&planner, &limits, unit)?;

        let (mut streams, mut addresses) = (Records::default(), vec![Address::default(); slots.len()]);
        for kind in [Kind::Second, Kind::Track] {
            for (slots, own) in
                self.by_piece.iter().zip(&written).filter(|(_, own)| own.is_wide == (kind == Kind::Second))
            {
                let first = streams.count(&constants, Role::Pos2) + streams.count(&constants, Role::Pos);
                let pace = if constants.format(Role::Col) == Format::None { 0 } else { own.track.key_count() };
                for (number, &slot) in slots.iter().enumerate() {
                    addresses[slot as usize] = clock.addressing.of_track(kind, first + number * pace, own.track);
                }
                streams.append(&own.streams)?;
            }
        }
        let wide_records = streams.count(&constants, Role::Pos2);
        if wide_records >> WIDEST > 0 {
            return Err(Error::limit(
                format!("the pieces need {wide_records} wide records, which is too many"),
                "bake fewer frames, or raise --tolerance",
            ));
        }
        constants.other.w = wide_records as f32;
        if wide_records == 0 {
            constants.set_format(Role::Pos2, Format::None);
        }
        let mut mesh = self.mesh.clone();
        for (position, &slot) in mesh.positions.iter_mut().zip(slot_of_vertex) {
            *position = snapped(*position) - written[self.by_piece.of_item[slot as usize] as usize].pivot + anchor;
        }
        mesh.uv_sets
            .push(slot_of_vertex.iter().map(|&slot| clock.addressing.to_uv(addresses[slot as usize])).collect());
        mesh.uv_sets.extend(self.paints.uv_set(&constants, slot_of_vertex.iter().map(|&slot| slot as usize)));
        let swings = self.needs.iter().map(|own| (own.path, own.radius.into(), own.widest_step.into()));
        let vat3_texel = draft::vat3_position_bytes(job, self.needs.iter().map(|own| own.path).collect())
            + 8
            + 8 * usize::from(self.paints.exist());
        let draft = Draft {
            form: form(&constants, &written, clock.frames),
            constants,
            streams,
            mesh,
            content: spins::swept(draft::bounds(job), swings),
            playback: draft::playback(job),
            sources: VertexSources::Corners(corners.clone()),
            slot_count: slots.len(),
            vat3_bytes: slots.len() * clock.frames * vat3_texel
                + corners.len() * if job.engine == EngineKind::Unreal { 40 } else { 24 },
        };
        let mut encoded = draft.finish(job, &limits)?;
        let rounding = 16.0 * (f32::EPSILON * job.survey.bounds.reach() + unit / job.target.units_per_metre);
        let tolerance = limits.distance / job.target.units_per_metre;
        let pivots = Vec::from_iter(self.by_piece.of_item.iter().map(|&group| written[group as usize].pivot));
        let by_pieces =
            ByPieces { movement, slots, slot_of_vertex, corners, rounding, tolerance, pivots: Some(&pivots) };
        encoded.error = Some(by_pieces.measure(&encoded.bake)?);
        encoded.piece_count = Some(movement.pieces.list.len());
        encoded.lod_rest = Some(self.mesh.positions.clone());
        Ok(encoded)
    }
}

/// A piece's rotation vector from each frame to the next, where the shortest way will not do.
fn spins_of(job: &Job, movement: &RigidMovement, spins: &Spins, piece: usize) -> Vec<Vec3> {
    let (steps, axes) = (spins.steps(job.animation, &movement.pieces, piece, |_| NEARLY_WHOLE), job.target.axes);
    let spin = |(frame, step): (usize, spins::Step)| {
        let is_needed = step.turn.length() > WIDEST_SHORT_STEP && job.animation.plays_on(frame);
        if is_needed { axes.vector(step.turn.as_vec3()) * axes.handedness() } else { Vec3::ZERO }
    };
    steps.into_iter().enumerate().map(spin).collect()
}

fn form(constants: &Constants, written: &[Written], frames: usize) -> String {
    let wide = written.iter().filter(|own| own.is_wide).count();
    let counts = [(written.len() - wide, constants.format(Role::Pos)), (wide, Format::Float)];
    let parts = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, format)| format!("{count} with keys of {} bytes", format.bytes()));
    let keys: usize = written.iter().map(|own| own.track.key_count()).sum();
    format!(
        "of the pieces, {}; {}% of their frames are keys",
        Vec::from_iter(parts).join(", "),
        (100 * keys).div_ceil(written.len() * frames)
    )
}
