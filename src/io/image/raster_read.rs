//! Reads PNG, TGA and TIFF. Anything deeper than 8 bits becomes float.

use std::io::{BufRead, Seek};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::asset::Precision;
use crate::asset::texture::{Role, Texture};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::table::TableWriter;

pub fn read(input: impl BufRead + Seek, format: ImageFormat, role: Role) -> Result<Texture> {
    let decoder = ImageReader::with_format(input, format).into_decoder().map_err(Error::damaged)?;
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    super::check_size(width as usize, height as usize)?;
    let precision = if color.bytes_per_pixel() == color.channel_count() { Precision::Byte } else { Precision::Float };
    // As decoded, and as converted.
    memory::check(decoder.total_bytes() as usize + (width * height) as usize * precision.bytes_per_texel())?;
    let (image, bytes) = (DynamicImage::from_decoder(decoder).map_err(Error::damaged)?, TableWriter::default());
    match precision {
        Precision::Byte => bytes.append(&image.into_rgba8())?,
        _ => bytes.append(bytemuck::cast_slice(&image.into_rgba32f()))?,
    };
    Ok(Texture::new(role, [width as usize, height as usize], precision, bytes)?.with_alpha(color.has_alpha()))
}

/// Row by row if it is plain RGBA, as a bake's are.
pub fn png(mut input: impl BufRead + Seek, role: Role) -> Result<Texture> {
    let mut file = png::Decoder::new(&mut input).read_info().map_err(Error::damaged)?;
    let png::Info { width, height, color_type, bit_depth, interlaced, .. } = *file.info();
    if color_type != png::ColorType::Rgba || interlaced {
        drop(file);
        input.rewind().map_err(Error::damaged)?;
        return read(input, ImageFormat::Png, role);
    }
    let (size, bytes) = ([width, height].map(|side| side as usize), TableWriter::default());
    super::check_size(size[0], size[1])?;
    let precision = if bit_depth == png::BitDepth::Eight { Precision::Byte } else { Precision::Float };
    while let Some(row) = file.next_row().map_err(Error::damaged)? {
        let shares = row.data().as_chunks().0.iter().map(|&pair| f32::from(u16::from_be_bytes(pair)) / 65535.0);
        match precision {
            Precision::Byte => bytes.append(row.data())?,
            _ => bytes.append(bytemuck::cast_slice(&Vec::from_iter(shares)))?,
        };
    }
    Texture::new(role, size, precision, bytes)
}
