//! 8-bit RGBA PNG, without the gamma chunks that would invite an importer to convert it.

use std::io::{BufRead, Seek, Write};
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngDecoder, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError};

use crate::error::{Error, Result};
use crate::texture::{Role, Texels, Texture};
use crate::vat3::Precision;

pub fn write(out: impl Write, path: &Path, texture: &Texture) -> Result<()> {
    PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Adaptive)
        .write_image(texture.bytes(), texture.width as u32, texture.height as u32, ExtendedColorType::Rgba8)
        .map_err(|cause| match cause {
            ImageError::IoError(cause) => Error::io(path, "write the texture", &cause),
            cause => Error::internal(cause).in_file(path),
        })
}

pub fn read(input: impl BufRead + Seek, role: Role) -> Result<Texture> {
    let decoder = PngDecoder::with_limits(input, image::Limits::default()).map_err(Error::damaged)?;
    let (width, height) = decoder.dimensions();
    super::check_size(width as usize, height as usize)?;
    let mut texture = Texture::new(role, width as usize, height as usize, Precision::Byte)?;
    texture.uses_alpha = decoder.color_type().has_alpha();
    if let Texels::Byte(texels) = &mut texture.texels {
        if decoder.color_type() == image::ColorType::Rgba8 {
            decoder.read_image(texels.as_flattened_mut()).map_err(Error::damaged)?;
        } else {
            let image = DynamicImage::from_decoder(decoder).map_err(Error::damaged)?;
            texels.as_flattened_mut().copy_from_slice(&image.into_rgba8());
        }
    }
    Ok(texture)
}
