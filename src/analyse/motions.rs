//! The motion of every piece on every frame.

use std::borrow::Cow;
use std::ops::Range;

use glam::{Quat, Vec3};

use super::fit::{Body, Motion};
use crate::animation::Animation;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::table::{Table, TableWriter};

/// A motion in half the room, since there is one for every piece on every frame.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Kept {
    rotation: [f32; 4],
    scale: f32,
    /// From the rest centroid.
    shift: Vec3,
    /// But for rounding, no point of the source is farther than this from where the motion puts it.
    pub residual: f32,
}

impl Kept {
    pub(super) fn new(motion: Motion, residual: f64, body: &Body) -> Self {
        let (rotation, shift) = (motion.rotation.as_quat().into(), (motion.centre - body.centroid).as_vec3());
        Self { rotation, scale: motion.scale as f32, shift, residual: residual as f32 }
    }

    #[inline]
    pub fn motion(self, body: &Body) -> Motion {
        Motion { rotation: self.rotation(), scale: self.scale(), centre: body.centroid + self.shift.as_dvec3() }
    }

    #[inline]
    pub fn rotation(self) -> glam::DQuat {
        Quat::from_array(self.rotation).as_dquat()
    }

    #[inline]
    pub fn scale(self) -> f64 {
        self.scale.into()
    }

    #[inline]
    pub fn is_at_rest(self) -> bool {
        self.shift == Vec3::ZERO && self.scale == 1.0 && self.rotation == Quat::IDENTITY.to_array()
    }
}

#[derive(Default)]
pub struct Motions {
    /// By frame, then piece.
    table: Table<Kept>,
    pieces: usize,
}

impl Motions {
    pub(super) fn new(table: Table<Kept>, pieces: usize) -> Self {
        Self { table, pieces }
    }

    /// [`Self::on`] is much faster for all pieces of a long clip.
    #[inline]
    pub fn get(&self, frame: usize, piece: usize) -> Kept {
        self.table.get(frame * self.pieces + piece)
    }

    /// By piece.
    pub fn on(&self, frame: usize) -> Cow<'_, [Kept]> {
        self.table.slice(frame * self.pieces..(frame + 1) * self.pieces)
    }

    /// A piece without size borrows the pose that it is about to have, else the one it had, so it shrinks and grows
    /// in place. One that a clip never shows stays `at_rest`.
    pub(super) fn held_while_unseen(
        &self,
        animation: &Animation,
        at_rest: &[Kept],
        progress: &Progress,
    ) -> Result<Self> {
        let table = TableWriter::default();
        for frames in animation.clips.iter().map(|clip| clip.frames()) {
            let mut held = self.first_seen(frames.clone(), at_rest, progress)?;
            for frame in frames.clone() {
                progress.check()?;
                let (mut now, next) = (self.on(frame).into_owned(), self.on((frame + 1).min(frames.end - 1)));
                for ((now, next), held) in now.iter_mut().zip(&*next).zip(&mut held) {
                    *held = [*now, *next].into_iter().find(|kept| kept.scale > 0.0).unwrap_or(*held);
                    now.rotation = held.rotation;
                    if now.shift.is_nan() {
                        now.shift = held.shift;
                    }
                }
                table.append(&now)?;
            }
        }
        Ok(Self::new(table.finish()?, self.pieces))
    }

    fn first_seen(&self, frames: Range<usize>, at_rest: &[Kept], progress: &Progress) -> Result<Vec<Kept>> {
        let mut first = at_rest.to_vec();
        for frame in frames.rev() {
            progress.check()?;
            first
                .iter_mut()
                .zip(&*self.on(frame))
                .filter(|(_, kept)| kept.scale > 0.0)
                .for_each(|(first, kept)| *first = *kept);
        }
        Ok(first)
    }
}
