//! Rigid mode: a position, rotation and scale for each piece on each frame.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3, Quat, Vec2, Vec3, Vec4};

use super::storage::{Format, Storage, scale_above};
use super::{Encoder, Job, assemble};
use crate::bake::{Bake, Mesh};
use crate::clip::groups::Groups;
use crate::clip::paint::{LARGEST, Paint};
use crate::clip::{Aabb, Frame, Site};
use crate::decode::measure::{self, Deviation, Miss};
use crate::decode::{PiecePose, Player};
use crate::error::{Error, Result};
use crate::prepare::pieces::Pieces;
use crate::prepare::rest::Rest;
use crate::prepare::spins::{Spins, Step, shortest_turn};
use crate::recipe::choices::Turns;
use crate::report::{Engine, MeasuredError};
use crate::texture::Role;
use crate::vat3::bounds::Embedded;
use crate::vat3::layout::Layout;
use crate::vat3::pieces::{pack_alpha, pack_rotation, unpack_rotation};
use crate::vat3::{Mode, Precision, frac, pivots};

/// A shorter step is stored as this many turns. The blend is the same, and a GPU's sine is poor near zero.
const LEAST_TURNS: f64 = 1.0 / 256.0;

/// A piece has one slot for each of its colours, since a slot holds only one.
struct Slot {
    piece: usize,
    site: Site,
    vertex: usize,
}

struct Vertex {
    slot: u32,
    piece: u32,
    point: u32,
    site: Site,
}

pub struct Rigid<'a> {
    job: Job<'a>,
    pieces: Pieces,
    spins: Spins,
    slots: Vec<Slot>,
    vertices: Vec<Vertex>,
    /// In source space, without pivots.
    mesh: Mesh,
    layout: Layout,
    point_starts: Vec<usize>,
    /// Rest points and pivots lie on this grid, so that subtracting and adding them is exact.
    grid: f32,
}

impl<'a> Rigid<'a> {
    pub fn new(job: Job<'a>, rest: &Rest, pieces: Pieces) -> Result<Self> {
        let (reach, tolerance) = (job.survey.bounds.diagonal().into(), job.tolerance(Mode::Rigid).into());
        let settings = &job.settings.rigid;
        if settings.smooth_trajectories == Some(true) && job.clip.parts.len() > 1 {
            let message =
                "--smooth-trajectories cannot go with several clips: each would start from the end of the last";
            return Err(Error::settings(message, "leave it out, or bake one --clip at a time"));
        }
        if job.survey.paint[2].is_some() && pieces.motions.iter().flatten().any(|motion| motion.scale != 1.0) {
            let message = "--position-alpha cannot go with --mode rigid here: the pieces change size or hide, which needs that alpha";
            return Err(Error::settings(message, "use --spare-alpha instead, or --mode soft"));
        }
        let mut spins = Spins::new(job.clip, rest, &pieces, reach, tolerance, job.progress)?;
        let most_turns =
            (settings.turns == Some(Turns::Short)).then_some(0.5).or(settings.max_turns.map(|most| most.0));
        most_turns.into_iter().for_each(|most| spins.limit(most));
        let shading = rest.shading(&rest.frames)?;
        let paints = rest.paint_classes(job.survey)?;
        let piece_of_corner: Vec<u32> = pieces.of_triangle.iter().flat_map(|&piece| [piece; 3]).collect();
        let slots = Groups::by_key(&piece_of_corner, pieces.list.len()).split_by_key(|corner| paints[corner]);
        let layout = job.layout(slots.len())?;
        let groups = rest.split_by_vertex_color(&slots.split_by_key(|corner| shading.tangents.of_item[corner]));

        let (points, sites) = (&shading.triangles.points, &shading.triangles.sites);
        let vertex =
            |c: usize| Vertex { slot: slots.of_item[c], piece: piece_of_corner[c], point: points[c], site: sites[c] };
        let vertices: Vec<Vertex> = groups.firsts().map(vertex).collect();
        let slot =
            |c: usize| Slot { piece: piece_of_corner[c] as usize, site: sites[c], vertex: groups.of_item[c] as usize };
        let mut mesh = assemble::rest_mesh(rest, &shading, &groups)?;
        mesh.uv_sets.push(vertices.iter().map(|vertex| layout.address(vertex.slot as usize)).collect());

        let pivots =
            pieces.list.iter().zip(&spins.pivots).map(|(piece, offset)| (piece.body.centroid + *offset).as_vec3());
        let extent = Aabb::of(mesh.positions.iter().copied().chain(pivots));
        let largest = extent.reach().max(extent.size().max_element()).max(1e-6);
        let grid = largest.next_up() - largest;
        mesh.positions.iter_mut().for_each(|position| *position = (*position / grid).round() * grid);
        let (slots, point_starts) = (slots.firsts().map(slot).collect(), rest.point_starts.clone());
        Ok(Self { job, pieces, spins, slots, vertices, mesh, layout, point_starts, grid })
    }

    /// The UVs of one that the position texture holds exactly too, if it can, so a piece at rest stays on its vertices.
    fn pivot_uvs(&self, piece: usize, precision: Precision) -> [Vec2; 2] {
        let ideal = (self.pieces.list[piece].body.centroid + self.spins.pivots[piece]).as_vec3();
        // The UV holds 1 - z, which needs a grid no finer than that of numbers near 1.
        let grid = (2.0 * self.grid).max(4.0 * f32::EPSILON);
        let pivot = (ideal / grid).round() * grid;
        let half = Some(self.in_half_texture(pivot)).filter(|half| precision == Precision::Half && half.is_finite());
        pivots::pack(half.unwrap_or(pivot), self.job.settings.rigid.pivot_accuracy.unwrap_or_default())
    }

    fn in_half_texture(&self, point: Vec3) -> Vec3 {
        let units = self.job.target.units_per_metre;
        point.map(|lane| Precision::Half.round(lane * units) / units)
    }

    /// The farthest that a piece's points get from its pivot.
    fn swing_radius(&self, piece: usize) -> f64 {
        let largest_scale = self.pieces.motions.iter().map(|frame| frame[piece].scale).fold(0.0, f64::max);
        (self.pieces.list[piece].body.radius + self.spins.pivots[piece].length()) * largest_scale
    }

    fn steps(&self, piece: usize, rotation: Precision) -> Vec<Step> {
        // The shaders find the axis of a whole turn from the nudge alone, so it is as large as the tolerance allows.
        let allowed = f64::from(self.job.tolerance(Mode::Rigid)) / 4.0 / (TAU * self.swing_radius(piece));
        let power_of_two = |value: f64| 2_f64.powi(value.log2().floor() as i32);
        let nudge = power_of_two(allowed.clamp(1.0 / 65536.0, 1.0 / 512.0));
        self.spins.steps(self.job.clip, &self.pieces, piece, |turns| match rotation {
            Precision::Byte => nudge.max(turns / 64.0),
            Precision::Short => nudge.max(turns / 4096.0),
            Precision::Half => nudge.max(power_of_two(turns.max(1.0)) / 1024.0),
            Precision::Float => nudge,
        })
    }

    /// The pivot's place on a frame.
    fn centre(&self, piece: usize, frame: usize, pivot: Vec3) -> Vec3 {
        let (body, motion) = (&self.pieces.list[piece].body, self.pieces.motions[frame][piece]);
        if motion == body.at_rest() { pivot } else { motion.apply(pivot.as_dvec3() - body.centroid).as_vec3() }
    }

    fn is_smooth(&self) -> bool {
        self.job.settings.rigid.smooth_trajectories == Some(true)
    }

    /// The second difference of the pivot's path, with which the shaders' curve ends on the next frame.
    fn bend(&self, piece: usize, frame: usize, pivot: Vec3) -> Vec3 {
        let (clip, at) = (self.job.clip, |frame: usize| self.centre(piece, frame, pivot));
        let has_next = frame + 1 < clip.frame_count() || clip.parts[0].timeline.loops;
        if self.is_smooth() && frame > 0 && has_next {
            at(clip.next_frame(frame)) - 2.0 * at(frame) + at(frame - 1)
        } else {
            Vec3::ZERO
        }
    }

    /// Everything that the pieces cover, on frames and while they swing between them.
    fn content(&self, pivots: &[Vec3], steps: &[Vec<Step>]) -> Aabb {
        let mut content = self.job.survey.bounds.union(Aabb::of(self.mesh.positions.iter().copied()));
        let (mut swung, mut bulge) = (Aabb::EMPTY, 0.0_f64);
        for (piece, steps) in steps.iter().enumerate() {
            let radius = self.swing_radius(piece);
            let path = Aabb::of((0..steps.len()).map(|frame| self.centre(piece, frame, pivots[piece])));
            let widest_step = steps.iter().map(|step| step.turn.length()).fold(0.0, f64::max).min(TAU);
            content = content.union(path);
            swung = swung.union(path.grown(radius as f32));
            bulge = bulge.max(radius * (1.0 - (widest_step / 2.0).cos()));
        }
        // Each of the two boxes holds every pose, so their common part does.
        let bulged = content.grown(bulge as f32);
        let bends = pivots
            .iter()
            .enumerate()
            .flat_map(|(piece, &pivot)| (0..steps[piece].len()).map(move |frame| self.bend(piece, frame, pivot)));
        let curve = bends.map(Vec3::length).fold(0.0, f32::max) / 8.0;
        content.union(Aabb { min: bulged.min.max(swung.min), max: bulged.max.min(swung.max) }).grown(curve)
    }

    /// The signed turn count of a step, as it is stored before rounding.
    fn turn_count(&self, step: Step, next: DQuat, storage: &Storage, max_spin: f32) -> f32 {
        let axes = self.job.target.axes;
        let turns = step.turn.length() / TAU;
        let [from, to] = [step.orientation, next].map(|orientation| {
            let (kept, dropped) = pack_rotation(orientation.as_quat(), axes);
            unpack_rotation(kept, dropped, axes)
        });
        if turns < 0.25 && from == to {
            return 0.0;
        }
        // The sign says whether the arc that is left after the whole turns ends at the next quaternion or opposite it.
        let arc = DQuat::from_scaled_axis(step.turn.normalize_or_zero() * 2.0 * PI * turns.fract()).as_quat();
        let sign = Vec4::from(axes.rotation(arc) * Quat::from_vec4(from)).dot(to).signum();
        let turns = turns.max(LEAST_TURNS) as f32;
        if storage.format.rotation.is_hdr() {
            return sign * turns;
        }
        // An integer that decodes to whole turns would divide by zero.
        let decoded = |share: f32| (storage.format.rotation.round(share * 0.5 + 0.5) * 2.0 - 1.0) * max_spin;
        let share = turns / max_spin;
        let margin = 0.25 / storage.format.rotation.steps();
        sign * if (margin..1.0 - margin).contains(&frac(decoded(share))) {
            share
        } else {
            share - 2.0 / storage.format.rotation.steps()
        }
    }

    fn compare(&self, player: &Player, time: f64, source: &Frame, mut each: impl FnMut(usize, &PiecePose, Vec3, Vec3)) {
        let (moment, points) = (player.at(time), source.world_points());
        let mut last: Option<(Vec2, PiecePose)> = None;
        for (index, vertex) in self.vertices.iter().enumerate() {
            let address = player.address(index);
            let pose = match &last {
                Some((known, pose)) if *known == address => pose,
                _ => &last.insert((address, moment.piece(index))).1,
            };
            let shown = source.objects[vertex.site.object as usize].visible;
            let expected =
                if shown { points[vertex.point as usize] } else { player.bake.target.source_point(pose.centre) };
            each(index, pose, player.bake.target.source_point(player.place(pose, index)), expected);
        }
    }
}

impl Encoder for Rigid<'_> {
    fn slot_count(&self) -> usize {
        self.slots.len()
    }

    fn piece_count(&self) -> Option<usize> {
        Some(self.pieces.list.len())
    }

    fn vertex_sites(&self) -> Vec<Site> {
        self.vertices.iter().map(|vertex| vertex.site).collect()
    }

    fn shows_cracks(&self, precision: Precision) -> bool {
        let is_exact = |piece: usize| {
            let pivot = pivots::unpack(self.pivot_uvs(piece, precision));
            pivot.distance(self.in_half_texture(pivot)) <= 4.0 * self.grid.max(f32::EPSILON)
        };
        if precision == Precision::Float || (precision == Precision::Half && (0..self.pieces.list.len()).all(is_exact))
        {
            return false;
        }
        let mut owners = rustc_hash::FxHashMap::default();
        let resting = |piece: usize| {
            self.pieces.motions.iter().take(2).all(|frame| frame[piece] == self.pieces.list[piece].body.at_rest())
        };
        // Neighbours' points differ by the rounding of their own transforms.
        let cell = 256.0 * self.grid;
        let mut places =
            self.vertices.iter().zip(&self.mesh.positions).filter(|(vertex, _)| resting(vertex.piece as usize));
        places.any(|(vertex, position)| {
            *owners.entry((*position / cell).round().to_array().map(|lane| lane as i32)).or_insert(vertex.piece)
                != vertex.piece
        })
    }

    fn encode(&self, format: Format) -> Result<Bake> {
        let Job { clip, progress, target, .. } = self.job;
        let count = self.pieces.list.len();
        let pivot_uvs: Vec<_> = (0..count).map(|piece| self.pivot_uvs(piece, format.position)).collect();
        let pivots: Vec<Vec3> = pivot_uvs.iter().copied().map(pivots::unpack).collect();
        let steps = progress.map("planning turns", 0..count, |piece| Ok(self.steps(piece, format.rotation)))?;
        let scales = || self.pieces.motions.iter().flatten().map(|motion| motion.scale);
        let fastest = steps.iter().flatten().map(|step| step.turn.length() / TAU).fold(0.0, f64::max);
        let wanted = Embedded {
            max_scale: scale_above(scales().fold(1.0, f64::max) as f32),
            max_spin: if fastest > 0.99 { fastest as f32 * 1.01 } else { 1.0 },
            ..Embedded::PLAIN
        };
        let storage = Storage::new(&self.job, Mode::Rigid, format, self.content(&pivots, &steps), self.layout, wanted)?;

        let mut data = storage.data(self.layout.width, self.layout.height())?;
        let (mut left, is_painted) = (data.rows(), self.job.survey.paint.iter().any(Option::is_some));
        let work = (0..clip.frame_count()).map(|frame| (frame, left.take(self.layout.texels_per_frame())));
        progress.map("encoding", work, |(frame, mut rows)| {
            let mut paints = vec![Paint { color: Vec4::ONE, ..Paint::default() }; self.slots.len()];
            if is_painted {
                paints = self
                    .slots
                    .iter()
                    .map(|slot| slot.site)
                    .map(clip.frame(frame, &Paint::ATTRIBUTES)?.paint(false))
                    .collect();
            }
            let texels = |(&Slot { piece, .. }, paint): (&Slot, &mut Paint)| {
                let (step, next) = (steps[piece][frame], steps[piece][clip.next_frame(frame)]);
                let (kept, dropped) = pack_rotation(step.orientation.as_quat(), target.axes);
                let scale = self.pieces.motions[frame][piece].scale as f32 / storage.codes.max_scale;
                let alpha = pack_alpha(
                    dropped,
                    if storage.holds_scalar { storage.scalar(*paint) } else { scale },
                    format.position,
                );
                if self.is_smooth() {
                    let acceleration =
                        self.bend(piece, frame, pivots[piece]) * (clip.parts[0].timeline.fps as f32).powi(2);
                    paint.color = acceleration.clamp_length_max(LARGEST).extend(paint.color.w);
                }
                let turns = self.turn_count(step, next.orientation, &storage, storage.codes.max_spin);
                (
                    storage.position(self.centre(piece, frame, pivots[piece]), alpha),
                    storage.rotation(kept.extend(turns)),
                )
            };
            let (positions, rotations): (Vec<Vec4>, Vec<Vec4>) = self.slots.iter().zip(&mut paints).map(texels).unzip();
            rows.write_positions(0, &positions);
            rows.write(Role::Rot, 0, &rotations);
            rows.write_colors(0, paints.into_iter());
            Ok(())
        })?;

        let mut mesh = self.mesh.clone();
        let pivot_set = |set: usize| self.vertices.iter().map(|vertex| pivot_uvs[vertex.piece as usize][set]).collect();
        mesh.uv_sets.extend([0, 1].map(pivot_set));
        if self.job.engine == Engine::Unreal {
            // SideFX's functions cannot get an instanced mesh's own tangent.
            let uvs = |tangent: &Vec4| (Vec2::new(tangent.x, 1.0 - tangent.y), Vec2::new(tangent.z, 0.0));
            mesh.uv_sets.extend(<[Vec<Vec2>; 2]>::from(mesh.tangents.iter().map(uvs).unzip()));
        }
        let mut bake = assemble::bake(&self.job, Mode::Rigid, &storage, self.layout, mesh, data.0)?;
        (bake.playback.smooth_trajectories, bake.playback.tints) = (self.is_smooth(), !self.is_smooth());
        bake.playback.animate_first_frame = true;
        bake.playback.scale_in_alpha = scales().any(|scale| scale != 1.0);
        Ok(bake)
    }

    fn measure(&self, bake: &Bake, give_up: f32) -> Result<MeasuredError> {
        let (player, axes) = (assemble::player(&self.job, bake, self.vertices.len())?, bake.target.axes);
        measure::whole_frames(self.job.clip, self.job.progress, 1, give_up, |(): &mut (), frames| {
            let mut miss = Miss::default();
            let fitted: Vec<Quat> =
                self.pieces.motions[frames.start].iter().map(|motion| motion.rotation.as_quat()).collect();
            self.compare(
                &player,
                frames.start as f64,
                &self.job.clip.frame(frames.start, &[])?,
                |index, pose, decoded, expected| {
                    let vertex = &self.vertices[index];
                    miss.position(decoded, expected, vertex.site);
                    let normal = axes.source_vector(pose.direction(player.mesh.normals[index]));
                    miss.normal(normal, fitted[vertex.piece as usize] * self.mesh.normals[index]);
                },
            );
            Ok(vec![miss])
        })
    }

    fn deviations(&self, bake: &Bake, frame: usize) -> Result<Vec<Deviation>> {
        let (player, mut deviations) = (assemble::player(&self.job, bake, self.vertices.len())?, Vec::new());
        self.compare(&player, frame as f64, &self.job.clip.frame(frame, &[])?, |index, _, decoded, expected| {
            deviations.push(Deviation::new(decoded, expected, self.vertices[index].site));
        });
        Ok(deviations)
    }

    fn measure_between_frames(&self, bake: &Bake) -> Result<Option<f32>> {
        let (player, visible) = (assemble::player(&self.job, bake, self.vertices.len())?, &self.job.survey.visible);
        measure::sub_frames(self.job.clip, self.job.progress, |frame, times| {
            let mut miss = Miss::default();
            for &time in times {
                let Some(source) = self.job.clip.frame_like(time, &self.point_starts)? else { continue };
                self.compare(&player, time, &source, |index, _, decoded, expected| {
                    let (site, object) = (self.vertices[index].site, self.vertices[index].site.object as usize);
                    if visible[frame][object] && visible[frame + 1][object] && source.objects[object].visible {
                        miss.position(decoded, expected, site);
                    }
                });
            }
            Ok(miss)
        })
    }

    fn spin_rounding(&self, bake: &Bake) -> Result<f32> {
        let player = assemble::player(&self.job, bake, self.vertices.len())?;
        let misses = self.job.progress.map("checking spins", self.slots.iter(), |slot| {
            let mut worst = 0.0_f64;
            for (frame, step) in self.steps(slot.piece, Precision::Float).into_iter().enumerate() {
                // An odd number of places, so that none of a few whole turns is only seen where it began.
                for blend in (1..7).map(|place| f64::from(place) / 7.0).filter(|_| step.turn.length() > PI) {
                    let decoded = Quat::from_vec4(player.at(frame as f64 + blend).piece(slot.vertex).rotation);
                    let ideal = DQuat::from_scaled_axis(step.turn * blend) * step.orientation;
                    let off: DVec3 = shortest_turn(ideal, bake.target.axes.source_rotation(decoded).as_dquat());
                    worst = worst.max(if decoded.is_finite() { off.length() } else { PI });
                }
            }
            Ok((worst * self.swing_radius(slot.piece)) as f32)
        })?;
        Ok(misses.into_iter().fold(0.0, f32::max))
    }
}
