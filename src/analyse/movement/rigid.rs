//! A mesh whose pieces keep their shape.

use glam::Vec3;

use crate::analyse::pieces::Pieces;
use crate::analyse::rest::{Rest, Surface};
use crate::analyse::spins::Spins;
use crate::analyse::surveyed::Surveyed;
use crate::base::error::Result;
use crate::recipe::choices::Turns;
use crate::recipe::groups::Rigid;

pub struct RigidMovement<'a> {
    pub source: Surveyed<'a>,
    pub rest: Rest<'a>,
    pub surface: Surface,
    pub pieces: Pieces,
}

impl RigidMovement<'_> {
    #[inline]
    pub fn piece_of(&self, corner: usize) -> u32 {
        self.pieces.of_triangle[corner / 3]
    }

    /// As far as the settings let them go. The tolerance is in metres.
    pub fn spins(&self, settings: &Rigid, tolerance: f32) -> Result<Spins> {
        let Surveyed { animation, survey, progress, .. } = self.source;
        let most_turns = if settings.turns == Some(Turns::Short) {
            0.5
        } else {
            settings.max_turns.map_or(f64::INFINITY, |most| most.0)
        };
        Spins::new(
            animation,
            &self.rest,
            &self.pieces,
            survey.bounds.diagonal().into(),
            tolerance.into(),
            most_turns,
            progress,
        )
    }

    pub fn rest_normal(&self, corner: usize) -> Vec3 {
        self.surface.normals[self.surface.group_of_corner[corner] as usize]
    }
}
