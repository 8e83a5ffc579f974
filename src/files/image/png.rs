//! 8-bit RGBA PNG, without the gamma chunks that would invite an importer to convert it.

use std::io::Write;
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageError};

use crate::error::{Error, Result};
use crate::texture::Texture;

pub fn write(out: impl Write, path: &Path, texture: &Texture) -> Result<()> {
    PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Adaptive)
        .write_image(texture.bytes(), texture.width as u32, texture.height as u32, ExtendedColorType::Rgba8)
        .map_err(|cause| match cause {
            ImageError::IoError(cause) => Error::io(path, "write the texture", &cause),
            cause => Error::internal(cause).in_file(path),
        })
}
