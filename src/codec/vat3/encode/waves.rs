//! Encodes a few frames at a time into one buffer, so that no texture is ever whole in memory.

use std::ops::Range;

use super::Job;
use super::data::{Data, DataRows};
use super::storage::Storage;
use crate::asset::texture::{Texture, TextureWriter};
use crate::base::error::Result;
use crate::base::progress::batches;
use crate::base::table::MOST_HELD;
use crate::codec::vat3::layout::Layout;
use crate::io::image::Format;
use crate::recipe::Compression;

/// Enough to keep the threads busy between two waits for each other.
const WAVE_BYTES: usize = 8 << 20;

/// A wave has whole groups of so many frames.
pub fn frames(job: &Job, storage: &Storage, layout: Layout, group: usize) -> usize {
    let groups = WAVE_BYTES / (group * layout.texels_per_frame() * storage.texel_bytes());
    (group * groups.clamp(1, 4 * job.progress.usable_threads())).min(job.animation.frame_count())
}

/// `fill` gets the frames of each wave and their rows, which hold those of the last. It must write the same texels each time.
pub fn encode(
    job: &Job,
    storage: &Storage,
    layout: Layout,
    group: usize,
    mut fill: impl FnMut(Range<usize>, DataRows) -> Result<()>,
) -> Result<Vec<Texture>> {
    let (progress, per_frame, size) = (job.progress, layout.texels_per_frame(), [layout.width, layout.height()]);
    let (wave, mut writers) = (frames(job, storage, layout, group), storage.writers());
    // A rigid bake is read again to be measured, and a padded one or a still to be rearranged.
    if job.is_for_files && !job.mode.has_pieces() && !storage.pads && job.animation.frame_count() == layout.frames {
        writers = writers.into_iter().map(|writer| packing(job, writer, size)).collect();
    }
    let mut data = storage.data(wave * per_frame)?;
    progress.begin("encoding", job.animation.frame_count());
    for frames in batches(job.animation.frame_count(), wave) {
        fill(frames.clone(), data.rows())?;
        append(job, &mut writers, &data, frames.len() * per_frame)?;
        progress.add_done(frames.len());
    }
    writers.into_iter().map(|writer| writer.finish(size, progress)).collect()
}

/// A texture that would leave memory is compressed for its file at once.
fn packing(job: &Job, writer: TextureWriter, size: [usize; 2]) -> TextureWriter {
    let (textures, precision) = (&job.settings.textures, writer.precision());
    let is_large = size[0] * size[1] * precision.bytes_per_texel() > *MOST_HELD;
    if is_large && Format::for_precision(precision, textures.image_format) == Format::Exr {
        writer.packing(size, textures.compression != Some(Compression::None))
    } else {
        writer
    }
}

/// The first `count` texels of each.
pub fn append(job: &Job, writers: &mut [TextureWriter], data: &Data, count: usize) -> Result<()> {
    job.progress.each(writers.iter_mut().zip(&data.0), |(writer, (_, texels))| {
        writer.append(&texels.bytes()[..count * writer.precision().bytes_per_texel()], job.progress)
    })?;
    Ok(())
}
