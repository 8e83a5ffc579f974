//! The memory that each step of preparing a clip takes. The factors are measured peaks, with about a quarter to spare.

use crate::clip::Counts;
use crate::memory::Need;

pub fn survey(Counts { objects, points, frame_bytes, .. }: Counts, frames: usize, material_slots: usize) -> Need {
    Need {
        shared: 60 * points + 200 * objects + frames * (objects + 8 * material_slots + 300),
        per_thread: 2 * frame_bytes + 60 * points + 100 * objects,
    }
}

pub fn rest(Counts { objects, points, corners, frame_bytes }: Counts) -> Need {
    Need { shared: 2 * frame_bytes + 24 * points + 24 * corners + 400 * objects, per_thread: 0 }
}

pub fn shading(Counts { points, corners, frame_bytes, .. }: Counts) -> Need {
    Need { shared: 20 * points + 50 * corners, per_thread: frame_bytes + 12 * corners }
}

/// But for their motions, which [`motions`] gives once their number is known.
pub fn pieces(Counts { objects, points, corners, frame_bytes }: Counts) -> Need {
    Need { shared: 6 * (frame_bytes + 12 * points) + 44 * corners + 500 * objects, per_thread: frame_bytes }
}

pub fn motions(pieces: usize, frames: usize) -> usize {
    pieces * (600 + 48 * frames)
}

/// Following particles from frame to frame.
pub fn slots(Counts { points, frame_bytes, .. }: Counts, frames: usize) -> Need {
    Need { shared: points * (1200 + 4 * frames), per_thread: 2 * frame_bytes }
}
