//! The memory that each encoder takes. The factors are measured peaks, with about a quarter to spare.

use super::Job;
use super::storage::Storage;
use super::waves;
use crate::analyse::{footprint, fuse};
use crate::animation::Counts;
use crate::asset::Mesh;
use crate::base::error::Result;
use crate::base::memory::{self, Need};
use crate::base::table::HELD_BYTES;
use crate::codec::vat3::layout::Layout;

const ENCODING: &str = "encoding it";

/// A wave of the textures, in groups of so many frames, and what each holds besides.
fn textures(job: &Job, storage: &Storage, layout: Layout, group: usize) -> usize {
    let [wave, all] = [waves::frames(job, storage, layout, group), layout.frames]
        .map(|frames| layout.texels_for(frames, storage.pads) * storage.texel_bytes());
    2 * wave + all.min(6 * HELD_BYTES)
}

/// The frames of a wave are held in groups of so many `lanes`, with two copies of their points.
pub(super) fn reserve_soft(job: &Job, storage: &Storage, layout: Layout, mesh: &Mesh, lanes: usize) -> Result<()> {
    let (Counts { points, frame_bytes, .. }, wave) = (job.survey.counts, waves::frames(job, storage, layout, lanes));
    let frames = wave * (frame_bytes + 12 * points) + wave.next_multiple_of(lanes) * 14 * points;
    let shared = textures(job, storage, layout, lanes) + 2 * mesh.gpu_bytes() as usize + frames;
    memory::reserve(ENCODING, Need { shared, per_thread: frame_bytes }, job.progress)
}

pub(super) fn reserve_rigid(job: &Job, storage: &Storage, layout: Layout, mesh: &Mesh, group: usize) -> Result<()> {
    let Counts { points, frame_bytes, .. } = job.survey.counts;
    let slots = layout.texels_per_frame();
    let need = Need {
        shared: textures(job, storage, layout, group) + 3 * mesh.gpu_bytes() as usize + 300 * slots + HELD_BYTES,
        per_thread: frame_bytes + 24 * points + 300 * slots,
    };
    memory::reserve(ENCODING, need, job.progress)
}

pub(super) fn reserve_sprite(
    job: &Job,
    storage: &Storage,
    layout: Layout,
    vertices: usize,
    group: usize,
) -> Result<()> {
    let need = Need {
        shared: textures(job, storage, layout, group) + 160 * vertices,
        per_thread: 2 * job.survey.counts.frame_bytes + 200 * layout.texels_per_frame(),
    };
    memory::reserve(ENCODING, need, job.progress)
}

/// A thread shades one frame at a time, and keeps the texels of a `wave` of them. The mesh follows.
pub(super) fn reserve_fluid(job: &Job, storage: &Storage, layout: Layout, wave: usize) -> Result<()> {
    let frame = footprint::fluid_frame(job.survey.counts, fuse::is_asked(&job.settings.fluid));
    let texels = wave * job.survey.counts.corners * storage.texel_bytes() / 2 + 16 * layout.texels_per_frame();
    let shared = 120 * layout.texels_per_frame() + (32 * layout.texels_for(layout.frames, false)).min(8 * HELD_BYTES);
    memory::reserve(ENCODING, Need { shared, per_thread: frame + texels }, job.progress)
}
