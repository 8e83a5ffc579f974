//! Scan-line EXR files, prepared a few bands at a time on all threads.

use std::io::{Seek, Write};
use std::path::Path;

use exr::block::chunk::{Chunk, CompressedBlock, CompressedScanLineBlock};
use exr::block::writer::ChunksWriter;
use exr::error::{Error as ExrError, UnitResult};
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, Compression, LineOrder, SampleType};
use exr::meta::header::Header;

use crate::asset::Precision;
use crate::asset::texture::Texture;
use crate::asset::texture::bands::{BAND_ROWS, BandFormat, Packer};
use crate::base::error::{Error, Result};
use crate::base::progress::{Progress, batches};

const WAVE_BYTES: usize = 2 << 20;
/// Files order their channels by name.
const CHANNELS: [&str; 4] = ["A", "B", "G", "R"];

const _: () = assert!(cfg!(target_endian = "little"), "samples are copied to the file byte for byte");

pub fn write(out: impl Write + Seek, path: &Path, texture: &Texture, zip: bool, progress: &Progress) -> Result<()> {
    let Texture { width, height, uses_alpha, .. } = *texture;
    let format = BandFormat { size: [width, height], precision: texture.precision(), uses_alpha, zip };
    let mut interruption = None;
    let written = exr::block::write(out, [header(format)].into_iter().collect(), true, |_, chunks| {
        let mut index = 0;
        let mut put_block = |compressed_pixels_le: Vec<u8>| {
            let y_coordinate = (index * if zip { BAND_ROWS } else { 1 }) as i32;
            let block = CompressedBlock::ScanLine(CompressedScanLineBlock { y_coordinate, compressed_pixels_le });
            index += 1;
            chunks.write_chunk(index - 1, Chunk { layer_index: 0, compressed_block: block })
        };
        let mut put = |band: Vec<u8>| -> UnitResult {
            progress.add_done(1);
            if zip {
                return put_block(band);
            }
            // An uncompressed file has a block for each row.
            band.chunks(format.row_bytes() / 4 * format.channels()).try_for_each(|row| put_block(row.to_vec()))
        };
        if let Some(packed) = texture.packed().filter(|packed| packed.format == format) {
            return packed.bands().try_for_each(|band| put(band.into_owned()));
        }
        let (mut packer, bands) =
            (Packer::new(format), (WAVE_BYTES / format.band_bytes()).max(progress.usable_threads()));
        for rows in batches(height, BAND_ROWS * bands) {
            let wave = packer.pack(&texture.rows(rows), progress, Ok).map_err(|error| {
                interruption = Some(error);
                ExrError::Aborted
            })?;
            wave.into_iter().try_for_each(&mut put)?;
        }
        Ok(())
    });
    written.map_err(|cause| match cause {
        ExrError::Io(cause) => Error::io(path, "write the texture", &cause),
        cause => interruption.unwrap_or_else(|| Error::internal(cause).in_file(path)),
    })
}

fn header(format @ BandFormat { size: [width, height], .. }: BandFormat) -> Header {
    let sample = if format.precision == Precision::Half { SampleType::F16 } else { SampleType::F32 };
    let names = &CHANNELS[CHANNELS.len() - format.channels()..];
    let channels = names.iter().map(|&name| ChannelDescription::named(name, sample)).collect();
    let compression = if format.zip { Compression::ZIP16 } else { Compression::Uncompressed };
    let mut header = Header::new("".into(), (width, height), channels);
    // Some importers put a layer's name before its channels' names, and then find no R, G and B.
    header.own_attributes.layer_name = None;
    header.with_encoding(compression, BlockDescription::ScanLines, LineOrder::Increasing)
}
