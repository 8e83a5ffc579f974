//! How pieces turn in one format, and the box that they sweep.

use std::f64::consts::TAU;

use glam::{DQuat, Quat, Vec2, Vec3};

use super::{Around, Rigid};
use crate::analyse::spins;
use crate::analyse::spins::{Step, shortest_turn};
use crate::asset::{Embedded, Mode, Precision};
use crate::base::error::Result;
use crate::base::progress::{batches, lock};
use crate::base::table::{Table, TableWriter};
use crate::codec::vat3::encode::format::Format;
use crate::codec::vat3::encode::storage::{Storage, scale_above};
use crate::codec::vat3::pieces::as_stored;
use crate::codec::vat3::{frac, pivots};
use crate::geometry::Aabb;
use std::sync::Arc;

/// A shorter step is stored as this many turns. The blend is the same, and a GPU's sine is poor near zero.
const LEAST_TURNS: f64 = 1.0 / 256.0;

pub struct Trajectories {
    pub storage: Storage,
    pub pivot_uvs: Vec<[Vec2; 2]>,
    pub pivots: Vec<Vec3>,
    /// Those of the fast pieces, by frame.
    steps: Table<Step>,
    /// Where each piece's begin. One that always turns the shortest way has none.
    first_steps: Vec<Option<usize>>,
}

#[derive(Clone)]
struct Sweep {
    /// Of the pivot.
    path: Aabb,
    /// In radians.
    widest_step: f64,
    /// Of half the shortest turn from one frame to the next.
    least_cosine: f64,
    sharpest_bend: f32,
}

impl Rigid<'_> {
    pub(super) fn trajectories(&self, format: Format) -> Result<Arc<Trajectories>> {
        let mut planned = lock(&self.planned);
        let known = planned.take().filter(|known| known.storage.format == format);
        let trajectories = known.map_or_else(|| self.plan(format).map(Arc::new), Ok)?;
        Ok(planned.insert(trajectories).clone())
    }

    fn plan(&self, format: Format) -> Result<Trajectories> {
        let (progress, fast) = (self.job.progress, &self.spins.fast_pieces);
        let pivot_uvs = Vec::from_iter((0..fast.len()).map(|piece| self.pivot_uvs(piece, format.position)));
        let pivots = Vec::from_iter(pivot_uvs.iter().copied().map(pivots::unpack));
        let steps = TableWriter::default();
        let planned = progress.map("planning turns", 0..fast.len(), |piece| {
            if !fast[piece] {
                return Ok((None, None));
            }
            let own = self.steps(piece, format.rotation);
            Ok((Some(steps.append(&own)?.start), own.iter().map(|step| step.turn.length()).reduce(f64::max)))
        })?;
        let (first_steps, widest_steps): (_, Vec<_>) = planned.into_iter().unzip();
        let sweeps = self.sweeps(&pivots, &widest_steps)?;
        let fastest = sweeps.iter().map(|sweep| sweep.widest_step / TAU).fold(0.0, f64::max);
        let wanted = Embedded {
            max_scale: scale_above(self.largest_scales.iter().copied().fold(1.0, f64::max) as f32),
            max_spin: if fastest > 0.99 { fastest as f32 * 1.01 } else { 1.0 },
            flag: self.job.marks(self.job.cuts),
            ..Embedded::PLAIN
        };
        let storage = Storage::new(&self.job, Mode::Rigid, format, self.content(&sweeps), self.layout, wanted)?;
        Ok(Trajectories { storage, pivot_uvs, pivots, steps: steps.finish()?, first_steps })
    }

    pub(super) fn steps(&self, piece: usize, rotation: Precision) -> Vec<Step> {
        // The shaders find the axis of a whole turn from the nudge alone, so it is as large as the tolerance allows.
        let allowed = f64::from(self.job.tolerance) / 4.0 / (TAU * self.swing_radius(piece));
        let power_of_two = |value: f64| 2_f64.powi(value.log2().floor() as i32);
        let nudge = power_of_two(allowed.clamp(1.0 / 65536.0, 1.0 / 512.0));
        self.spins.steps(self.job.animation, self.pieces, piece, |turns| match rotation {
            Precision::Byte => nudge.max(turns / 64.0),
            Precision::Short => nudge.max(turns / 4096.0),
            Precision::Half => nudge.max(power_of_two(turns.max(1.0)) / 1024.0),
            Precision::Float => nudge,
        })
    }

    fn sweeps(&self, pivots: &[Vec3], widest_steps: &[Option<f64>]) -> Result<Vec<Sweep>> {
        let (progress, count) = (self.job.progress, self.job.animation.frame_count());
        let none =
            || vec![Sweep { path: Aabb::EMPTY, widest_step: 0.0, least_cosine: 1.0, sharpest_bend: 0.0 }; pivots.len()];
        let shares = progress.each(batches(count, count.div_ceil(4 * progress.usable_threads())), |frames| {
            let mut sweeps = none();
            for frame in frames {
                progress.check()?;
                let around = self.around(frame);
                for (piece, (&pivot, sweep)) in pivots.iter().zip(&mut sweeps).enumerate() {
                    let (now, next) = (around.now[piece], around.next[piece]);
                    if now != next || around.frames[1] <= frame {
                        let centre = self.centre(piece, now, pivot);
                        sweep.path = sweep.path.union(Aabb { min: centre, max: centre });
                        if now.rotation() != next.rotation() {
                            sweep.least_cosine = sweep.least_cosine.min(now.rotation().dot(next.rotation()).abs());
                        }
                    }
                    if around.before.is_some() {
                        sweep.sharpest_bend = sweep.sharpest_bend.max(self.bend(piece, &around, pivot).length());
                    }
                }
            }
            Ok(sweeps)
        })?;
        let mut sweeps = none();
        for share in shares {
            for (sweep, own) in sweeps.iter_mut().zip(share) {
                sweep.path = sweep.path.union(own.path);
                sweep.least_cosine = sweep.least_cosine.min(own.least_cosine);
                sweep.sharpest_bend = sweep.sharpest_bend.max(own.sharpest_bend);
            }
        }
        for (sweep, widest) in sweeps.iter_mut().zip(widest_steps) {
            sweep.widest_step = widest.unwrap_or(2.0 * sweep.least_cosine.acos());
        }
        Ok(sweeps)
    }

    /// Everything that the pieces cover, on frames and while they swing between them.
    fn content(&self, sweeps: &[Sweep]) -> Aabb {
        let swings =
            sweeps.iter().enumerate().map(|(piece, sweep)| (sweep.path, self.swing_radius(piece), sweep.widest_step));
        let curve = sweeps.iter().map(|sweep| sweep.sharpest_bend / 8.0).fold(0.0, f32::max);
        spins::swept(self.job.survey.bounds.union(Aabb::of(self.mesh.positions.iter().copied())), swings).grown(curve)
    }

    /// A piece's orientation on a frame, and the signed turn count to the next, as it is stored before rounding.
    pub(super) fn rotation(&self, trajectories: &Trajectories, piece: usize, around: &Around) -> (Quat, f32) {
        let (step, next) = match trajectories.first_steps[piece] {
            None => {
                let (orientation, next) = (around.now[piece].rotation(), around.next[piece].rotation());
                if orientation == next {
                    return (orientation.as_quat(), 0.0);
                }
                (Step { orientation, turn: shortest_turn(orientation, next) }, next)
            }
            Some(first) => {
                let [now, next] = around.frames.map(|frame| trajectories.steps.get(first + frame));
                (now, next.orientation)
            }
        };
        (step.orientation.as_quat(), self.turn_count(step, next, &trajectories.storage))
    }

    fn turn_count(&self, step: Step, next: DQuat, storage: &Storage) -> f32 {
        let (turns, max_spin) = (step.turn.length() / TAU, storage.codes.max_spin);
        let (from, to) = (as_stored(step.orientation.as_quat()), as_stored(next.as_quat()));
        if turns < 0.25 && from == to {
            return 0.0;
        }
        // The sign says whether the arc that is left after the whole turns ends at the next quaternion or opposite it.
        let arc = || DQuat::from_scaled_axis(step.turn.normalize_or_zero() * TAU * turns.fract()).as_quat();
        let sign = if turns < 0.25 { from } else { arc() * from }.dot(to).signum();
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
}
