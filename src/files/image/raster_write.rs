//! RGBA as PNG, TGA or TIFF, without the gamma tags that would invite an importer to convert it.

use std::io::{Seek, Write};
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::codecs::{tga::TgaEncoder, tiff::TiffEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageError};

use super::Format;
use crate::error::{Error, Result};
use crate::texture::Texture;
use crate::vat3::Precision;

pub fn write(out: impl Write + Seek, path: &Path, texture: &Texture, format: Format) -> Result<()> {
    let color = match texture.precision() {
        Precision::Byte => ExtendedColorType::Rgba8,
        Precision::Short => ExtendedColorType::Rgba16,
        // Few programs read a TIFF of halves.
        Precision::Half => return write(out, path, &texture.remade(Precision::Float, |texel| texel)?, format),
        Precision::Float => ExtendedColorType::Rgba32F,
    };
    let (bytes, width, height) = (texture.bytes(), texture.width as u32, texture.height as u32);
    match format {
        // The crate's runs cross rows, which some readers refuse.
        Format::Tga => TgaEncoder::new(out).disable_rle().write_image(bytes, width, height, color),
        Format::Tiff => TiffEncoder::new(out).write_image(bytes, width, height, color),
        _ => PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Adaptive)
            .write_image(bytes, width, height, color),
    }
    .map_err(|cause| match cause {
        ImageError::IoError(cause) => Error::io(path, "write the texture", &cause),
        cause => Error::internal(cause).in_file(path),
    })
}
