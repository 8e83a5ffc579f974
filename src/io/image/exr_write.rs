//! Scan-line EXR files. The table of offsets is known before the first block, so a file is written from front to back.

use std::io::{self, Write};

use exr::meta::attribute::{ChannelDescription, Compression, LineOrder, SampleType};
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData, magic_number};

use crate::asset::Precision;
use crate::asset::texture::Packed;
use crate::asset::texture::bands::{BAND_ROWS, BandFormat};
use crate::base::progress::Progress;

/// Files order their channels by name.
const CHANNELS: [&str; 4] = ["A", "B", "G", "R"];
/// A block starts with its first row and its length.
const BLOCK_HEADER: usize = 8;

const _: () = assert!(cfg!(target_endian = "little"), "samples are copied to the file byte for byte");

pub fn write(mut out: impl Write, packed: &Packed, progress: &Progress) -> io::Result<()> {
    let format @ BandFormat { size: [_, height], zip, .. } = packed.format;
    // An uncompressed file has a block for each row.
    let (block_rows, longest) =
        if zip { (BAND_ROWS, usize::MAX) } else { (1, format.row_bytes() / 4 * format.channels()) };
    let lengths = if zip { Vec::from_iter(packed.band_lengths()) } else { vec![longest; height] };
    let mut start = signed_header(format).map_err(io::Error::other)?;
    let mut offset = start.len() + 8 * lengths.len();
    for length in lengths {
        start.extend((offset as u64).to_le_bytes());
        offset += BLOCK_HEADER + length;
    }
    out.write_all(&start)?;
    let mut rows = (0_u32..).step_by(block_rows);
    for band in packed.bands() {
        for (block, row) in band.chunks(longest).zip(&mut rows) {
            out.write_all([row, block.len() as u32].map(u32::to_le_bytes).as_flattened())?;
            out.write_all(block)?;
        }
        progress.add_done(1);
    }
    Ok(())
}

fn signed_header(format: BandFormat) -> exr::error::Result<Vec<u8>> {
    let (headers, mut bytes) = ([header(format)], Vec::new());
    magic_number::write(&mut bytes)?;
    MetaData::validate(&headers, true)?.write(&mut bytes)?;
    Header::write_all(&headers, &mut bytes, false)?;
    Ok(bytes)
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
