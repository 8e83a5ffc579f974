//! The memory that each step of preparing a clip takes. The factors are measured peaks, with about a quarter to spare.

use crate::animation::Counts;
use crate::base::memory::Need;
use crate::base::table::HELD_BYTES;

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

pub fn motions(pieces: usize) -> usize {
    900 * pieces + 2 * HELD_BYTES
}

/// Following particles from frame to frame.
pub fn slots(Counts { points, frame_bytes, .. }: Counts) -> Need {
    Need { shared: 1200 * points + HELD_BYTES, per_thread: 2 * frame_bytes }
}

/// Making the vertices of a soft mesh, or of a rigid one with so many `pieces`, and trying a precision on one frame.
pub fn mesh(
    Counts { objects, points, corners, frame_bytes }: Counts,
    frames: usize,
    vertices: usize,
    pieces: usize,
) -> Need {
    Need {
        shared: 20 * corners + 110 * vertices + 16 * objects * frames + 800 * pieces,
        per_thread: frame_bytes + 24 * points + 8 * corners + 200 * pieces,
    }
}

/// The shading of a fluid's fullest frame.
pub fn fluid_frame(Counts { points, corners, frame_bytes, .. }: Counts, fuses: bool) -> usize {
    let fusing = if fuses { 100 * points + 30 * corners } else { 0 };
    frame_bytes + 60 * points + 100 * corners + fusing
}
