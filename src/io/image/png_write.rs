//! RGBA as PNG.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use png::{BitDepth, ColorType, Compression, Encoder, EncodingError, Filter, chunk};

use crate::asset::Precision;
use crate::asset::texture::Texture;
use crate::base::deflate;
use crate::base::progress::{Progress, batches};

/// The crate filters better and stores an image as it is where that is smaller, but on one thread and with all of it in memory.
const MOST_AT_ONCE: usize = 4 << 20;
const PART_BYTES: usize = 128 << 10;
const PARTS_IN_A_CHUNK: usize = 32;
/// The filter that takes the texel to the left off each.
const SUB: u8 = 1;

pub fn write(out: impl Write, texture: &Texture, progress: &Progress) -> Result<(), EncodingError> {
    encode(out, texture, texture.byte_count() <= MOST_AT_ONCE, progress)
}

fn encode(out: impl Write, texture: &Texture, at_once: bool, progress: &Progress) -> Result<(), EncodingError> {
    let mut encoder = Encoder::new(out, texture.width as u32, texture.height as u32);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(if texture.precision() == Precision::Short { BitDepth::Sixteen } else { BitDepth::Eight });
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Adaptive);
    let mut file = encoder.write_header()?;
    if at_once {
        file.write_image_data(&big_endian(texture, 0..texture.height))?;
        return file.finish();
    }
    let mut stream = deflate::Stream::default();
    for parts in
        Vec::from_iter(batches(texture.height, PART_BYTES.div_ceil(texture.row_bytes()))).chunks(PARTS_IN_A_CHUNK)
    {
        let bytes = stream.next(parts.iter().cloned(), |rows| filtered(texture, rows), progress);
        file.write_chunk(chunk::IDAT, &bytes.map_err(|error| io::Error::other(error.message))?)?;
    }
    file.write_chunk(chunk::IDAT, &Vec::from_iter(stream.end()))?;
    file.finish()
}

fn filtered(texture: &Texture, rows: Range<usize>) -> Vec<u8> {
    let (texel, mut bytes) =
        (texture.precision().bytes_per_texel(), Vec::with_capacity(rows.len() * (1 + texture.row_bytes())));
    for row in big_endian(texture, rows).chunks(texture.row_bytes()) {
        bytes.push(SUB);
        bytes.extend_from_slice(&row[..texel]);
        bytes.extend(row[texel..].iter().zip(row).map(|(own, left)| own.wrapping_sub(*left)));
    }
    bytes
}

fn big_endian(texture: &Texture, rows: Range<usize>) -> Cow<'_, [u8]> {
    let mut bytes = texture.rows(rows);
    if texture.precision() == Precision::Short {
        bytes.to_mut().as_chunks_mut().0.iter_mut().for_each(|pair| *pair = u16::from_ne_bytes(*pair).to_be_bytes());
    }
    bytes
}

#[test]
fn both_ways_keep_every_texel() {
    let mut random = fastrand::Rng::with_seed(9);
    for (precision, at_once) in [Precision::Byte, Precision::Short].into_iter().flat_map(|p| [(p, true), (p, false)]) {
        let (mut bytes, mut file) = (vec![0; 700 * 400 * precision.bytes_per_texel()], Vec::new());
        random.fill(&mut bytes);
        let table = crate::base::table::TableWriter::default();
        table.append(&bytes).unwrap();
        let texture = Texture::new(crate::asset::texture::Role::Rot, [700, 400], precision, table).unwrap();
        encode(&mut file, &texture, at_once, &Progress::default()).unwrap();
        assert!(image::load_from_memory(&file).unwrap().as_bytes() == bytes);
    }
}
