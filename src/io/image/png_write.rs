//! RGBA as PNG.

use std::borrow::Cow;
use std::io::Write;

use png::{BitDepth, ColorType, Compression, Encoder, EncodingError, Filter};

use crate::asset::Precision;
use crate::asset::texture::Texture;

/// The crate stores an image as it is where that is smaller, but only in one call with all of it. A larger
/// image goes a few rows at a time.
const MOST_AT_ONCE: usize = 4 << 20;
const CHUNK_BYTES: usize = 1 << 20;

pub fn write(out: impl Write, texture: &Texture) -> Result<(), EncodingError> {
    encode(out, texture, texture.byte_count() <= MOST_AT_ONCE)
}

fn encode(out: impl Write, texture: &Texture, at_once: bool) -> Result<(), EncodingError> {
    let is_short = texture.precision() == Precision::Short;
    let mut encoder = Encoder::new(out, texture.width as u32, texture.height as u32);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(if is_short { BitDepth::Sixteen } else { BitDepth::Eight });
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Adaptive);
    let mut file = encoder.write_header()?;
    if at_once {
        file.write_image_data(&big_endian(&texture.rows(0..texture.height), is_short))?;
    } else {
        let mut rows = file.stream_writer_with_size(CHUNK_BYTES)?;
        for part in texture.parts() {
            rows.write_all(&big_endian(&part, is_short))?;
        }
        rows.finish()?;
    }
    file.finish()
}

fn big_endian(bytes: &[u8], is_short: bool) -> Cow<'_, [u8]> {
    if !is_short {
        return bytes.into();
    }
    bytes.as_chunks().0.iter().flat_map(|&pair| u16::from_ne_bytes(pair).to_be_bytes()).collect()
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
        encode(&mut file, &texture, at_once).unwrap();
        assert!(image::load_from_memory(&file).unwrap().as_bytes() == bytes);
    }
}
