//! The memory that the steps around encoding take. The factors are measured peaks, with about a quarter to spare.

use super::open;
use super::take::Companions;
use crate::analyse::footprint;
use crate::animation::{Animation, Counts};
use crate::base::error::Result;
use crate::base::memory::{self, Need};
use crate::base::progress::Progress;

fn counts_on(animation: &Animation, frame: usize) -> Result<Counts> {
    Ok(Counts::of(animation, &animation.frame(frame, &[])?))
}

pub fn reserve_garments(body: &Animation, companions: &Companions, progress: &Progress) -> Result<()> {
    let body = counts_on(body, 0)?;
    let mut need = Need { shared: 400 * body.points + 100 * body.corners, per_thread: 0 };
    for take in companions.garments.iter().chain(companions.simulation.as_deref()) {
        let garment = counts_on(&open::alone(take, None)?, 0)?;
        need.shared += 1500 * garment.points + 400 * garment.corners;
        need.per_thread += 100 * garment.points;
    }
    memory::reserve("fitting its garments", need, progress)
}

/// As if a quarter of the points had to move on every frame.
pub fn reserve_repair(
    Counts { points, corners, frame_bytes, .. }: Counts,
    frames: usize,
    progress: &Progress,
) -> Result<()> {
    let need = Need {
        shared: 3 * frame_bytes + points * (200 + 4 * frames) + 60 * corners,
        per_thread: frame_bytes + 300 * points + 60 * corners,
    };
    memory::reserve("repairing it", need, progress)
}

/// Before the survey, so the fullest frame is only guessed at.
pub fn reserve_slots(animation: &Animation, progress: &Progress) -> Result<()> {
    let (frames, mut counts) = (animation.frame_count(), Counts::default());
    for frame in [0, frames / 2, frames - 1] {
        counts = counts.max(counts_on(animation, frame)?);
    }
    memory::reserve("following its particles", footprint::slots(counts), progress)
}
