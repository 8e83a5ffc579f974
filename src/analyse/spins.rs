//! What pieces do between frames: how far they turn, and about which point.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DMat3, DQuat, DVec3};

use super::fit::{Motion, outer, trace};
use super::pieces::Pieces;
use super::rest::Rest;
use crate::animation::{Animation, names};
use crate::base::error::Result;
use crate::base::progress::{Progress, batches};
use crate::base::table::{Table, TableWriter};
use crate::geometry::Aabb;
use crate::geometry::Site;

/// Frames whose sub-frames are held at once.
const WAVE: usize = 32;

pub struct Spins {
    /// By frame, then piece: the rotation vector to the next frame, where sub-frames or velocities reveal a fast one, and else zero.
    /// Whole frames alone cannot show more than half a turn. It ends with the last that is not zero.
    expected: Table<DVec3>,
    /// Whether each piece ever turns too fast for the shortest way to do.
    pub fast_pieces: Vec<bool>,
    /// Per piece, relative to its centroid: the point whose path is straightest, since shaders blend it linearly.
    pub pivots: Vec<DVec3>,
}

/// A piece's stored orientation on a frame, and the rotation vector that carries it to the next one.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Step {
    pub orientation: DQuat,
    pub turn: DVec3,
}

/// The summed squares of a rest point's distance from its linearly blended path, as a function of that point.
#[derive(Clone, Copy)]
struct Wobble {
    quadratic: DMat3,
    linear: DVec3,
    constant: f64,
    samples: usize,
}

impl Spins {
    /// Whole turns are taken off any step of more than `most_turns`, which leaves the frames' poses as they are.
    pub fn new(
        animation: &Animation,
        rest: &Rest,
        pieces: &Pieces,
        reach: f64,
        tolerance: f64,
        most_turns: f64,
        progress: &Progress,
    ) -> Result<Self> {
        let has_velocities = animation
            .objects()
            .any(|object| object.has(names::SPIN) || (object.deforms && object.has(names::VELOCITY)));
        let rates = |frame: usize| {
            if has_velocities { angular_velocities(animation, rest, pieces, frame) } else { Ok(Vec::new()) }
        };
        let read = |frame: usize| {
            let mut subs = Vec::new();
            for time in animation.sub_frames(frame) {
                subs.extend(
                    animation.frame_like(time, &rest.point_starts)?.map(|sub| (time.fract(), pieces.motions_on(&sub))),
                );
            }
            Ok((subs, rates(frame)?))
        };
        let (count, mut has_subs) = (animation.frame_count(), false);
        for time in (0..count).flat_map(|frame| animation.sub_frames(frame)) {
            progress.check()?;
            has_subs = animation.frame_like(time, &rest.point_starts)?.is_some();
            if has_subs {
                break;
            }
        }
        let mut wobbles = vec![Wobble::NONE; pieces.list.len()];
        let (expected, mut fast_pieces, mut latest) =
            (TableWriter::default(), vec![false; pieces.list.len()], Vec::new());
        let mut note = |frame: usize, turns: &[(usize, DVec3)]| {
            let mut row = Vec::new();
            for &(piece, turn) in turns {
                let turn = turn - turn.normalize_or_zero() * TAU * (turn.length() / TAU - most_turns).max(0.0).ceil();
                if most_turns > 0.5 && turn.length() <= TAU * most_turns && is_fast(&turn) {
                    row.resize(piece, DVec3::ZERO);
                    row.push(turn);
                    fast_pieces[piece] = true;
                }
            }
            if row.is_empty() { Ok(()) } else { expected.write(frame * pieces.list.len(), &row) }
        };
        // Those of the frame before, of this one and of the next.
        let mut motions = [Vec::new(), Vec::new(), pieces.all_on(0)];
        progress.begin("following spins", count);
        for wave in batches(count, WAVE) {
            let mut frames = progress.advance(wave.clone(), read)?;
            frames.push((Vec::new(), rates(wave.end.min(count - 1))?));
            for (frame, [(subs, rates), (_, next_rates)]) in wave.zip(frames.array_windows()) {
                let part = animation.clip_of(frame);
                motions.rotate_left(1);
                motions[2] = pieces.all_on((frame + 1).min(count - 1));
                if frame + 1 == part.frames().end {
                    // No sample follows the last frame, so a cycle closes as it was last turning. The first pose is fixed,
                    // so a whole turn, which needs it nudged, cannot be had.
                    let closes = part.timeline.loops() && frame > part.first_frame;
                    let partial = |(_, turn): &(usize, DVec3)| (0.02..0.98).contains(&(turn.length() / TAU).fract());
                    latest.retain(|turn| closes && partial(turn));
                    note(frame, &latest)?;
                    continue;
                }
                let turn = |piece: usize, wobble: &mut Wobble| {
                    let (from, to) = (motions[1][piece], motions[2][piece]);
                    if !has_subs && frame > part.first_frame {
                        wobble.add(motions[0][piece], from, to, 0.5);
                    }
                    subs.iter().for_each(|(blend, motions)| wobble.add(from, motions[piece], to, *blend));
                    if subs.is_empty() {
                        let (now, next): (DVec3, DVec3) = ((*rates.get(piece)?)?, next_rates[piece]?);
                        // After a collision the mean of the two says nothing about the way round.
                        return (now.distance(next) < 0.25 * now.length())
                            .then(|| now.midpoint(next) * part.timeline.source_seconds());
                    }
                    let path: Vec<Motion> =
                        [from].into_iter().chain(subs.iter().map(|sub| sub.1[piece])).chain([to]).collect();
                    let sum = || path.windows(2).map(|pair| shortest_turn(pair[0].rotation, pair[1].rotation)).sum();
                    path.iter().all(|motion| motion.scale > 0.0).then(sum)
                };
                let fast = |(piece, wobble): (usize, &mut Wobble)| Some((piece, turn(piece, wobble).filter(is_fast)?));
                latest = wobbles.iter_mut().enumerate().filter_map(fast).collect();
                note(frame, &latest)?;
            }
        }
        // Without sub-frames a distant pivot is a guess, and every rounding of the rotation swings about it.
        let pivot = |(wobble, piece): (&Wobble, &super::pieces::Piece)| {
            wobble.straightest(tolerance / 10.0, if has_subs { reach } else { 3.0 * piece.body.radius })
        };
        Ok(Self {
            expected: expected.finish()?,
            fast_pieces,
            pivots: wobbles.iter().zip(&pieces.list).map(pivot).collect(),
        })
    }

    /// A piece's steps; the last of each part leads back to its first frame.
    ///
    /// The format cannot express a whole number of turns. Such a step is made longer or shorter by `nudge(turns)`
    /// revolutions, whichever keeps the pose nearer the truth.
    pub fn steps(&self, animation: &Animation, pieces: &Pieces, piece: usize, nudge: impl Fn(f64) -> f64) -> Vec<Step> {
        let mut orientation = pieces.motion(0, piece).rotation;
        let step = |frame: usize| {
            if frame == animation.clip_of(frame).first_frame {
                orientation = pieces.motion(frame, piece).rotation;
            }
            let mut next = pieces.motion(animation.next_frame(frame), piece).rotation;
            let mut turn = shortest_turn(orientation, next);
            let place = frame * self.pivots.len() + piece;
            let expected = if place < self.expected.len() { self.expected.get(place) } else { DVec3::ZERO };
            if is_fast(&expected) {
                let (turns, axis) = ((expected.length() / TAU).round(), expected.normalize());
                let shift = TAU * nudge(turns);
                if turns > 0.0 && turn.length() < 1.01 * shift && (expected.length() - turns * TAU).abs() < FRAC_PI_2 {
                    let shift = shift.copysign(turn.dot(axis));
                    (turn, next) = (axis * (turns * TAU + shift), DQuat::from_axis_angle(axis, shift) * orientation);
                } else if let Some(axis) = turn.try_normalize() {
                    let longer = turn + axis * TAU * ((expected - turn).dot(axis) / TAU).round();
                    if longer.distance(expected) < FRAC_PI_2 {
                        turn = longer;
                    }
                }
            }
            Step { orientation: std::mem::replace(&mut orientation, next), turn }
        };
        (0..animation.frame_count()).map(step).collect()
    }
}

fn is_fast(turn: &DVec3) -> bool {
    turn.length() > FRAC_PI_2
}

/// The rotation vector of at most half a turn from one orientation to another.
pub fn shortest_turn(from: DQuat, to: DQuat) -> DVec3 {
    let relative = to * from.inverse();
    let relative = if relative.w < 0.0 { -relative } else { relative };
    relative.xyz().normalize_or_zero() * 2.0 * relative.xyz().length().atan2(relative.w)
}

/// In radians per second, from each piece's own spin, else from the velocities of its points.
fn angular_velocities(animation: &Animation, rest: &Rest, pieces: &Pieces, index: usize) -> Result<Vec<Option<DVec3>>> {
    let frame = animation.frame(index, &[names::VELOCITY, names::SPIN])?;
    let rate = |(piece, motion): (&super::pieces::Piece, Motion)| {
        let object = &frame.objects[piece.object];
        if let Some(spins) = object.shape.point_attribute(names::SPIN).filter(|spins| spins.arity == 3) {
            let point = piece.body.points.first()? - rest.point_starts[piece.object] as u32;
            let (spin, matrix) = (spins.vector(Site { point, ..Site::default() }).as_dvec3(), object.transform.matrix3);
            return Some((matrix * spin).normalize_or_zero() * spin.length() * matrix.determinant().signum());
        }
        let velocities =
            object.shape.point_attribute(names::VELOCITY).filter(|_| animation.object(piece.object).deforms)?;
        let (mut inertia, mut momentum) = (DMat3::ZERO, DVec3::ZERO);
        for (&point, &offset) in piece.body.points.iter().zip(&piece.body.offsets) {
            let site = Site { point: point - rest.point_starts[piece.object] as u32, ..Site::default() };
            let arm = motion.rotation * offset * motion.scale;
            inertia += DMat3::IDENTITY * arm.length_squared() - outer(arm, arm);
            momentum += arm.cross(object.transform.transform_vector3(velocities.vector(site).into()));
        }
        Some(inertia.inverse() * momentum).filter(|rate| rate.is_finite())
    };
    Ok(pieces.list.iter().zip(pieces.all_on(index)).map(rate).collect())
}

impl Wobble {
    const NONE: Self = Self { quadratic: DMat3::ZERO, linear: DVec3::ZERO, constant: 0.0, samples: 0 };

    fn add(&mut self, from: Motion, between: Motion, to: Motion, blend: f64) {
        if from == to && from == between || [from, between, to].iter().any(|motion| motion.scale == 0.0) {
            return;
        }
        let matrix = between.linear() - from.linear() * (1.0 - blend) - to.linear() * blend;
        let shift = between.centre - from.centre.lerp(to.centre, blend);
        self.quadratic += matrix.transpose() * matrix;
        self.linear += matrix.transpose() * shift;
        self.constant += shift.length_squared();
        self.samples += 1;
    }

    /// The centroid, unless its path strays by more than `negligible` and a point within `reach` halves that.
    fn straightest(&self, negligible: f64, reach: f64) -> DVec3 {
        // Every point on the axis of a spin is as good; the damping picks the nearest.
        let best = -((self.quadratic + DMat3::IDENTITY * 1e-7 * trace(self.quadratic)).inverse() * self.linear);
        let left = self.constant + 2.0 * self.linear.dot(best) + best.dot(self.quadratic * best);
        let worthwhile = self.constant > negligible.powi(2) * self.samples as f64 && left < 0.25 * self.constant;
        if worthwhile && best.length() <= reach { best } else { DVec3::ZERO }
    }
}

/// A box that holds `content`, which the pieces cover on frames, and all that they swing through between them.
/// Each piece has the box of its pivot's path, its radius, and its widest step in radians.
pub fn swept(mut content: Aabb, pieces: impl Iterator<Item = (Aabb, f64, f64)>) -> Aabb {
    let (mut swung, mut bulge) = (Aabb::EMPTY, 0.0_f64);
    for (path, radius, widest_step) in pieces {
        content = content.union(path);
        swung = swung.union(path.grown(radius as f32));
        bulge = bulge.max(radius * (1.0 - (widest_step.min(TAU) / 2.0).cos()));
    }
    // Each of the two boxes holds every pose, so their common part does.
    let bulged = content.grown(bulge as f32);
    content.union(Aabb { min: bulged.min.max(swung.min), max: bulged.max.min(swung.max) })
}
