//! What rounding does to a fresh rigid bake.

use std::f64::consts::PI;

use glam::{DQuat, DVec3, Quat};

use super::Rigid;
use crate::analyse::spins::shortest_turn;
use crate::asset::{Bake, Precision};
use crate::base::error::Result;
use crate::codec::play;

impl Rigid<'_> {
    /// What float32 can add to a distance: in the source's points, the mesh and the shaders' arithmetic.
    pub(super) fn rounding(&self) -> f32 {
        16.0 * (f32::EPSILON * self.job.survey.bounds.reach() + self.grid)
    }

    /// How far rounding alone puts a fast spin off between frames.
    pub fn spin_rounding(&self, bake: &Bake) -> Result<f32> {
        let player = play::player(bake, bake.only_layer(), 0)?;
        let fast = &self.spins.fast_pieces;
        let slots = Vec::from_iter(self.slots.iter().filter(|slot| fast[slot.piece]));
        let errors = self.job.progress.map("checking spins", slots.into_iter(), |slot| {
            let mut worst = 0.0_f64;
            for (frame, step) in self.steps(slot.piece, Precision::Float).into_iter().enumerate() {
                if step.turn.length() <= PI || self.is_cut(frame, slot.piece) {
                    continue;
                }
                // An odd number of places, so that none of a few whole turns is only seen where it began.
                for blend in (1..7).map(|place| f64::from(place) / 7.0) {
                    let decoded = Quat::from_vec4(player.at(frame as f64 + blend).piece(slot.vertex).rotation);
                    let ideal = DQuat::from_scaled_axis(step.turn * blend) * step.orientation;
                    let off: DVec3 = shortest_turn(ideal, bake.target.axes.source_rotation(decoded).as_dquat());
                    worst = worst.max(if decoded.is_finite() { off.length() } else { PI });
                }
            }
            Ok((worst * self.swing_radius(slot.piece)) as f32)
        })?;
        Ok(errors.into_iter().fold(0.0, f32::max))
    }
}
