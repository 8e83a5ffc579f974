//! Rigid mode: a position, rotation and scale for each piece on each frame.

mod measuring;
mod trajectories;

use glam::{Vec2, Vec3, Vec4};
use trajectories::Trajectories;

use super::data::DataRows;
use super::format::Format;
use super::{Job, assemble, footprint, waves};
use crate::analyse::motions::Kept;
use crate::analyse::movement::RigidMovement;
use crate::analyse::pieces::Pieces;
use crate::analyse::spins::Spins;
use crate::animation::paint::{LARGEST, Paint};
use crate::asset::report::{EngineKind, MeasuredError};
use crate::asset::texture::Role;
use crate::asset::{Bake, Mesh, Playback, Precision, VertexSources};
use crate::base::error::{Error, Result};
use crate::codec::assemble::rest_mesh;
use crate::codec::measure::pieces::{self, ByPieces, Slot};
use crate::codec::vat3::cuts::marked_turns;
use crate::codec::vat3::layout::Layout;
use crate::codec::vat3::pieces::{pack_alpha, pack_rotation};
use crate::codec::vat3::pivots;
use crate::codec::vertices::{self};
use crate::geometry::Aabb;
use std::borrow::Cow;
use std::sync::{Arc, Mutex};

/// The frames that a thread takes at a time.
const GROUP: usize = 32;

pub struct Rigid<'a> {
    job: Job<'a>,
    movement: &'a RigidMovement<'a>,
    pieces: &'a Pieces,
    largest_scales: Vec<f64>,
    changes_size: bool,
    spins: Spins,
    slots: Vec<Slot>,
    slot_of_vertex: Vec<u32>,
    corners: Vec<u32>,
    /// In source space, without pivots.
    mesh: Mesh,
    layout: Layout,
    /// Rest points and pivots lie on this grid, so that subtracting and adding them is exact.
    grid: f32,
    /// Those of the format that was last asked for, since foreseeing its error and encoding it both need them.
    planned: Mutex<Option<Arc<Trajectories>>>,
}

/// The motions of all pieces on a frame and beside it.
struct Around<'a> {
    /// This one and the next.
    frames: [usize; 2],
    /// Only where paths bend.
    before: Option<Cow<'a, [Kept]>>,
    now: Cow<'a, [Kept]>,
    next: Cow<'a, [Kept]>,
}

impl<'a> Rigid<'a> {
    pub fn new(job: Job<'a>, movement: &'a RigidMovement<'a>) -> Result<Self> {
        let RigidMovement { rest, surface, pieces, .. } = movement;

        let settings = &job.settings.rigid;
        if settings.smooth_trajectories == Some(true) && job.animation.clips.len() > 1 {
            let message =
                "--smooth-trajectories cannot go with several clips: each would start from the end of the last";
            return Err(Error::settings(message, "leave it out, or bake one --clip at a time"));
        }
        let (mut largest_scales, mut changes_size) = (vec![0.0; pieces.list.len()], false);
        for frame in 0..job.animation.frame_count() {
            job.progress.check()?;
            for (kept, largest) in pieces.motions.on(frame).iter().zip(&mut largest_scales) {
                let scale = kept.scale();
                (*largest, changes_size) = (scale.max(*largest), changes_size | (scale != 1.0));
            }
        }
        if job.survey.position_alpha.is_some() && changes_size {
            let message = "--position-alpha cannot go with --mode rigid here: the pieces change size or hide, which needs that alpha";
            return Err(Error::settings(message, "use --spare-alpha instead, or --mode soft"));
        }
        let ((slots, slot_of_vertex, corners, mut mesh), spins) = job.progress.join(
            || {
                let (slots, slot_of_vertex, groups) = pieces::slots(movement)?;
                Ok((slots, slot_of_vertex, vertices::first_corners(&groups), rest_mesh(rest, surface, &groups)))
            },
            || movement.spins(settings, job.tolerance),
        )?;
        let layout = job.layout(slots.len())?;
        mesh.uv_sets.push(slot_of_vertex.iter().map(|&slot| layout.address(slot as usize)).collect());

        let pivots =
            pieces.list.iter().zip(&spins.pivots).map(|(piece, offset)| (piece.body.centroid + *offset).as_vec3());
        let extent = Aabb::of(mesh.positions.iter().copied().chain(pivots));
        let largest = extent.reach().max(extent.size().max_element()).max(1e-6);
        let grid = largest.next_up() - largest;
        mesh.positions.iter_mut().for_each(|position| *position = (*position / grid).round() * grid);
        Ok(Self {
            job,
            movement,
            pieces,
            largest_scales,
            changes_size,
            spins,
            slots,
            slot_of_vertex,
            corners,
            mesh,
            layout,
            grid,
            planned: Mutex::default(),
        })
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
        (self.pieces.list[piece].body.radius + self.spins.pivots[piece].length()) * self.largest_scales[piece]
    }

    /// The pivot's place under a motion.
    #[inline]
    fn centre(&self, piece: usize, kept: Kept, pivot: Vec3) -> Vec3 {
        let body = &self.pieces.list[piece].body;
        if kept.is_at_rest() { pivot } else { kept.motion(body).apply(pivot.as_dvec3() - body.centroid).as_vec3() }
    }

    fn around(&self, frame: usize) -> Around<'a> {
        let (animation, motions) = (self.job.animation, &self.pieces.motions);
        let (bends, next) = (self.is_smooth() && frame > 0 && animation.plays_on(frame), animation.next_frame(frame));
        Around {
            frames: [frame, next],
            before: bends.then(|| motions.on(frame - 1)),
            now: motions.on(frame),
            next: motions.on(next),
        }
    }

    fn is_cut(&self, frame: usize, piece: usize) -> bool {
        let object = self.pieces.list[piece].object;
        // A parabola also passes through the frame before, and would swing out after a jump.
        let follows_jump =
            self.is_smooth() && frame > 0 && self.job.animation.clip_of(frame).jumps_after(frame - 1, object);
        self.job.cuts.has(frame, object) || follows_jump
    }

    fn is_smooth(&self) -> bool {
        self.job.settings.rigid.smooth_trajectories == Some(true)
    }

    /// The second difference of the pivot's path, with which the shaders' curve ends on the next frame.
    fn bend(&self, piece: usize, Around { before, now, next, .. }: &Around, pivot: Vec3) -> Vec3 {
        let at = |motions: &[Kept]| self.centre(piece, motions[piece], pivot);
        before.as_ref().map_or(Vec3::ZERO, |before| at(next) - 2.0 * at(now) + at(before))
    }

    fn piece_of_vertices(&self) -> impl Iterator<Item = usize> {
        self.slot_of_vertex.iter().map(|&slot| self.slots[slot as usize].piece)
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.list.len()
    }

    /// Whether pieces touch at rest, and this precision cannot hold them there exactly.
    pub fn shows_cracks(&self, precision: Precision) -> bool {
        let is_exact = |piece: usize| {
            let pivot = pivots::unpack(self.pivot_uvs(piece, precision));
            pivot.distance(self.in_half_texture(pivot)) <= 4.0 * self.grid.max(f32::EPSILON)
        };
        if precision == Precision::Float || (precision == Precision::Half && (0..self.pieces.list.len()).all(is_exact))
        {
            return false;
        }
        let mut owners = rustc_hash::FxHashMap::default();
        let rests = |piece: usize| {
            (0..self.job.animation.frame_count())
                .take(2)
                .all(|frame| self.pieces.motions.get(frame, piece).is_at_rest())
        };
        let resting = Vec::from_iter((0..self.pieces.list.len()).map(rests));
        // Neighbours' points differ by the rounding of their own transforms.
        let cell = 256.0 * self.grid;
        let mut places = self.piece_of_vertices().zip(&self.mesh.positions).filter(|(piece, _)| resting[*piece]);
        places.any(|(piece, position)| {
            *owners.entry((*position / cell).round().to_array().map(|lane| lane as i32)).or_insert(piece) != piece
        })
    }

    fn mesh_with(&self, pivot_uvs: &[[Vec2; 2]]) -> Mesh {
        let mut mesh = self.mesh.clone();
        let pivot_set = |set: usize| self.piece_of_vertices().map(|piece| pivot_uvs[piece][set]).collect();
        mesh.uv_sets.extend([0, 1].map(pivot_set));
        if self.job.engine == EngineKind::Unreal {
            // SideFX's functions cannot get an instanced mesh's own tangent.
            let uvs = |tangent: &Vec4| (Vec2::new(tangent.x, 1.0 - tangent.y), Vec2::new(tangent.z, 0.0));
            mesh.uv_sets.extend(<[Vec<Vec2>; 2]>::from(mesh.tangents.iter().map(uvs).unzip()));
        }
        mesh
    }

    pub fn encode(&self, format: Format) -> Result<(Bake, Option<MeasuredError>)> {
        let Job { animation, progress, target, .. } = self.job;
        let trajectories = self.trajectories(format)?;
        let Trajectories { storage, pivots, pivot_uvs, .. } = &*trajectories;
        footprint::reserve_rigid(&self.job, storage, self.layout, &self.mesh, GROUP)?;
        let is_painted = self.job.survey.is_painted();
        let encode_frame = |(frame, mut rows): (usize, DataRows)| {
            let mut paints = vec![Paint { color: Vec4::ONE, ..Paint::default() }; self.slots.len()];
            if is_painted {
                paints = self
                    .slots
                    .iter()
                    .map(|slot| slot.site)
                    .map(animation.frame(frame, &Paint::ATTRIBUTES)?.paint(false))
                    .collect();
            }
            let around = self.around(frame);
            let texels = |(&Slot { piece, .. }, paint): (&Slot, &mut Paint)| {
                let (orientation, mut turns) = self.rotation(&trajectories, piece, &around);
                if storage.codes.flag {
                    turns = marked_turns(turns, self.is_cut(frame, piece));
                }
                let (kept, dropped) = pack_rotation(orientation, target.axes);
                let scale = around.now[piece].scale() as f32 / storage.codes.max_scale;
                let alpha = pack_alpha(
                    dropped,
                    if storage.holds_scalar { storage.scalar(*paint) } else { scale },
                    format.position,
                );
                if self.is_smooth() {
                    let acceleration =
                        self.bend(piece, &around, pivots[piece]) * (animation.clips[0].timeline.fps as f32).powi(2);
                    paint.color = acceleration.clamp_length_max(LARGEST).extend(paint.color.w);
                }
                (
                    storage.position(self.centre(piece, around.now[piece], pivots[piece]), alpha),
                    storage.rotation(kept.extend(turns)),
                )
            };
            let (positions, rotations): (Vec<Vec4>, Vec<Vec4>) = self.slots.iter().zip(&mut paints).map(texels).unzip();
            rows.write_positions(0, &positions);
            rows.write(Role::Rot, 0, &rotations);
            rows.write_colors(0, paints.into_iter());
            Ok(())
        };
        let textures = || {
            waves::encode(&self.job, storage, self.layout, GROUP, |wave, mut left| {
                progress
                    .each(wave.map(|frame| (frame, left.take(self.layout.texels_per_frame()))), encode_frame)
                    .map(drop)
            })
        };
        let (mesh, textures) = progress.join(|| Ok(self.mesh_with(pivot_uvs)), textures)?;
        let playback = Playback {
            smooth_trajectories: self.is_smooth(),
            tints: !self.is_smooth(),
            animate_first_frame: true,
            scale_in_alpha: self.changes_size,
            ..assemble::playback(&self.job, storage, self.layout, &textures)
        };
        let bake =
            assemble::bake(&self.job, storage, mesh, textures, playback, VertexSources::Corners(self.corners.clone()))?;
        let Self { movement, slots, slot_of_vertex, corners, .. } = self;
        let (rounding, tolerance) = (self.rounding(), self.job.tolerance);
        let error =
            ByPieces { movement, slots, slot_of_vertex, corners, rounding, tolerance, pivots: None }.measure(&bake)?;
        Ok((bake, Some(error)))
    }

    pub fn least_error(&self, format: Format) -> Result<f32> {
        let (trajectories, last) =
            (self.trajectories(format)?, self.pieces.motions.on(self.job.animation.frame_count() - 1));
        // A piece's worst vertex is no better than its centroid, which no rotation moves far from the pivot.
        let least = |(piece, &pivot): (usize, &Vec3)| {
            let swing =
                2.0 * pivot.as_dvec3().distance(self.pieces.list[piece].body.centroid) * self.largest_scales[piece];
            let rounding = trajectories.storage.largest_rounding([self.centre(piece, last[piece], pivot)].into_iter());
            rounding - swing as f32 - last[piece].residual - self.rounding()
        };
        Ok(trajectories.pivots.iter().enumerate().map(least).fold(0.0, f32::max))
    }
}
