//! Scan-line EXR files, prepared a few bands at a time on all threads.

use std::io::{Seek, Write};
use std::path::Path;

use exr::block::chunk::{Chunk, CompressedBlock, CompressedScanLineBlock};
use exr::block::writer::ChunksWriter;
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, Compression, LineOrder, SampleType};
use exr::meta::header::Header;
use libdeflater::{CompressionLvl, Compressor};

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::texture::Texture;
use crate::vat3::Precision;

/// The height of a ZIP block. Uncompressed files have a block for each row.
pub const BAND_ROWS: usize = 16;
const BANDS_PER_THREAD: usize = 4;
/// Files order their channels by name. Each is given with its place in a texel.
const CHANNELS: [(&str, usize); 4] = [("A", 3), ("B", 2), ("G", 1), ("R", 0)];

const _: () = assert!(cfg!(target_endian = "little"), "samples are copied to the file byte for byte");

pub fn write(out: impl Write + Seek, path: &Path, texture: &Texture, zip: bool, progress: &Progress) -> Result<()> {
    let row_bytes = texture.width * texture.precision().bytes_per_texel();
    let block_rows = if zip { BAND_ROWS } else { 1 };
    let blocks_of = |band: &[u8]| -> Result<Vec<Vec<u8>>> {
        let blocks = band.chunks(block_rows * row_bytes).map(|rows| by_channel(rows, texture));
        Ok(blocks.map(|block| if zip { deflate(block) } else { block }).collect())
    };
    let mut interruption = None;
    let written = exr::block::write(out, [header(texture, zip)].into_iter().collect(), true, |_, chunks| {
        let (band_bytes, mut index) = (BAND_ROWS * row_bytes, 0);
        for wave in texture.bytes().chunks(band_bytes * BANDS_PER_THREAD * crate::progress::thread_count()) {
            let bands = progress.advance(wave.chunks(band_bytes), blocks_of).map_err(|error| {
                interruption = Some(error);
                exr::error::Error::Aborted
            })?;
            for compressed_pixels_le in bands.into_iter().flatten() {
                let block = CompressedScanLineBlock { y_coordinate: (index * block_rows) as i32, compressed_pixels_le };
                chunks
                    .write_chunk(index, Chunk { layer_index: 0, compressed_block: CompressedBlock::ScanLine(block) })?;
                index += 1;
            }
        }
        Ok(())
    });
    written.map_err(|cause| match cause {
        exr::error::Error::Io(cause) => Error::io(path, "write the texture", &cause),
        cause => interruption.unwrap_or_else(|| Error::internal(cause).in_file(path)),
    })
}

fn channels(texture: &Texture) -> &'static [(&'static str, usize)] {
    &CHANNELS[usize::from(!texture.uses_alpha)..]
}

fn header(texture: &Texture, zip: bool) -> Header {
    let sample = if texture.precision() == Precision::Half { SampleType::F16 } else { SampleType::F32 };
    let channels = channels(texture).iter().map(|&(name, _)| ChannelDescription::named(name, sample)).collect();
    let compression = if zip { Compression::ZIP16 } else { Compression::Uncompressed };
    let mut header = Header::new("".into(), (texture.width, texture.height), channels);
    // Some importers put a layer's name before its channels' names, and then find no R, G and B.
    header.own_attributes.layer_name = None;
    header.with_encoding(compression, BlockDescription::ScanLines, LineOrder::Increasing)
}

/// Rows of texels as the file holds them: within each row, one channel after another.
fn by_channel(rows: &[u8], texture: &Texture) -> Vec<u8> {
    fn gather<const BYTES: usize>(rows: &[u8], texture: &Texture) -> Vec<u8> {
        let texels = rows.as_chunks::<BYTES>().0.as_chunks::<4>().0;
        let mut samples = Vec::with_capacity(texels.len() * channels(texture).len());
        for row in texels.chunks(texture.width) {
            for &(_, lane) in channels(texture) {
                samples.extend(row.iter().map(|texel| texel[lane]));
            }
        }
        samples.into_flattened()
    }
    if texture.precision() == Precision::Half { gather::<2>(rows, texture) } else { gather::<4>(rows, texture) }
}

/// EXR's ZIP scheme. The `exr` crate's own takes three times as long, at a level that cannot be changed.
fn deflate(block: Vec<u8>) -> Vec<u8> {
    let pairs = block.as_chunks::<2>().0;
    let mut split = Vec::with_capacity(block.len());
    split.extend(pairs.iter().map(|pair| pair[0]));
    split.extend(pairs.iter().map(|pair| pair[1]));
    let mut deltas = Vec::with_capacity(block.len());
    deltas.extend(split.first());
    deltas.extend(split.iter().zip(&split[1..]).map(|(before, byte)| byte.wrapping_sub(*before) ^ 0x80));

    // Readers take a block of the full size to be raw, so the result must be shorter or not be used.
    let mut packed = split;
    packed.pop();
    match Compressor::new(CompressionLvl::new(1).unwrap_or_default()).zlib_compress(&deltas, &mut packed) {
        Ok(length) => {
            packed.truncate(length);
            packed
        }
        Err(_) => block,
    }
}
