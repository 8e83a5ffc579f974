//! The memory that the steps around encoding take. The factors are measured peaks, with about a quarter to spare.

use super::companions::Companions;
use super::open;
use crate::bake::{Bake, Mesh};
use crate::clip::{Clip, Counts};
use crate::error::Result;
use crate::files::image::Format;
use crate::memory::{self, Need};
use crate::prepare::footprint;
use crate::progress::Progress;
use crate::recipe::Recipe;
use crate::texture::{Role, Texture};
use crate::vat3::Precision;

fn counts_on(clip: &Clip, frame: usize) -> Result<Counts> {
    Ok(Counts::of(clip, &clip.frame(frame, &[])?))
}

pub fn reserve_garments(body: &Clip, companions: &Companions, progress: &Progress) -> Result<()> {
    let body = counts_on(body, 0)?;
    let mut need = Need { shared: 400 * body.points + 100 * body.corners, per_thread: 0 };
    for take in companions.garments.iter().chain(companions.simulation.as_deref()) {
        let garment = counts_on(&open::joined(std::slice::from_ref(take), None, progress)?, 0)?;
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
pub fn reserve_slots(clip: &Clip, progress: &Progress) -> Result<()> {
    let (frames, mut counts) = (clip.frame_count(), Counts::default());
    for frame in [0, frames / 2, frames - 1] {
        counts = counts.max(counts_on(clip, frame)?);
    }
    memory::reserve("following its particles", footprint::slots(counts, frames), progress)
}

pub fn reserve_publishing(bake: &Bake, Recipe { source, settings, .. }: &Recipe, progress: &Progress) -> Result<()> {
    let buffers = |texture: &Texture| {
        let wanted =
            if texture.role == Role::Lookup { settings.fluid.lookup_format } else { settings.textures.image_format };
        let (bytes, precision) = (texture.bytes().len(), texture.precision());
        match Format::for_precision(precision, wanted) {
            // A few bands of rows, in several forms.
            Format::Exr => bytes.min(64 * bytes / texture.height) * 3,
            Format::Tiff if precision == Precision::Half => 2 * bytes,
            Format::Tga | Format::Tiff => bytes,
            // It is deflated in memory, and 16 bits are first turned round.
            _ if precision == Precision::Short => 3 * bytes,
            _ => 2 * bytes,
        }
    };
    // The mesh is copied to turn its axes.
    let shared = 2 * bake.lods.iter().map(Mesh::gpu_bytes).sum::<u64>() as usize;
    let per_thread = bake.textures.iter().map(buffers).max().unwrap_or(0);
    let copies = settings.textures.split_channels.map_or(0, |_| 4);
    let extras: usize = bake.textures.iter().map(|texture| copies * texture.bytes().len()).sum();
    memory::reserve("writing it", Need { shared: shared + extras, per_thread }, progress)
        .map_err(|error| error.in_file(source))
}
