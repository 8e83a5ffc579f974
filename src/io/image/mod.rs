//! Textures as files. Values are never colour-converted.

mod exr_read;
mod exr_write;
pub mod map;
mod png_write;
mod raster_read;
mod tga;
mod tiff_write;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use image::ImageFormat;
use serde::{Deserialize, Serialize};

use super::hash::{self, Hashing};
use crate::asset::Precision;
use crate::asset::texture::bands::BAND_ROWS;
use crate::asset::texture::{Role, Texture};
use crate::base::error::{Error, IoContext, Result};
use crate::base::limits::LARGEST_TEXTURE_SIDE;
use crate::base::progress::{Cancellable, Progress};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Exr,
    #[serde(alias = "tif")]
    #[value(alias = "tif")]
    Tiff,
    Png,
    Tga,
}

impl Format {
    pub fn holds(self, precision: Precision) -> bool {
        match self {
            Self::Exr => precision.is_hdr(),
            Self::Tiff => true,
            Self::Png => !precision.is_hdr(),
            Self::Tga => precision == Precision::Byte,
        }
    }

    /// The `wanted` one, if it can hold the precision.
    pub fn for_precision(precision: Precision, wanted: Option<Self>) -> Self {
        wanted.filter(|wanted| wanted.holds(precision)).unwrap_or(if precision.is_hdr() {
            Self::Exr
        } else {
            Self::Png
        })
    }

    /// By how much [`write`] advances the progress.
    pub fn write_steps(self, texture: &Texture) -> usize {
        if self == Self::Exr { texture.height.div_ceil(BAND_ROWS) } else { 0 }
    }
}

/// The file's extension.
impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// Gives the file's hash. `format` must hold the texture's precision. `zip` applies to EXR.
pub fn write(path: &Path, texture: &Texture, format: Format, zip: bool, progress: &Progress) -> Result<String> {
    let file = Cancellable { file: File::create(path).or_cannot("create the file", path)?, progress };
    let mut out = BufWriter::with_capacity(256 << 10, Hashing::new(file));
    let written = match format {
        Format::Exr => exr_write::write(&mut out, &*texture.packed(zip, progress)?, progress),
        Format::Tga => tga::write(&mut out, texture),
        Format::Png => png_write::write(&mut out, texture, progress).map_err(|cause| match cause {
            png::EncodingError::IoError(cause) => cause,
            cause => io::Error::other(cause),
        }),
        // It goes back to fill in offsets, so it is hashed afterwards.
        Format::Tiff => tiff_write::write(&mut out.get_mut().out, texture).map_err(|cause| match cause {
            tiff::TiffError::IoError(cause) => cause,
            cause => io::Error::other(cause),
        }),
    };
    let written = written.and_then(|()| out.flush()).or_cannot("write the texture", path);
    progress.check().and(written)?;
    if format == Format::Tiff { hash::of_file(path, progress) } else { Ok(out.get_ref().hash()) }
}

pub fn read(path: &Path, role: Role, progress: &Progress) -> Result<Texture> {
    let mut input = BufReader::new(Cancellable { file: super::open(path)?, progress });
    let start = input.fill_buf();
    progress.check()?;
    let texture = match start.or_cannot("read the file", path)? {
        [0x76, 0x2f, 0x31, 0x01, ..] => exr_read::read(input, role, progress),
        [0x89, b'P', b'N', b'G', ..] => raster_read::png(input, role),
        [b'I', b'I', ..] | [b'M', b'M', ..] => raster_read::read(input, ImageFormat::Tiff, role),
        start if let Some(size) = tga::own_size(start) => {
            input.consume(tga::HEADER_BYTES);
            tga::read(input, size, role)
        }
        // TGA has no signature.
        _ if ImageFormat::from_path(path).ok() == Some(ImageFormat::Tga) => {
            raster_read::read(input, ImageFormat::Tga, role)
        }
        _ => Err(Error::damaged("it is not an EXR, PNG, TGA or TIFF image")),
    };
    progress.check()?;
    texture.map_err(|error| error.in_file(path))
}

fn check_size(width: usize, height: usize) -> Result<()> {
    if [width, height].iter().all(|side| (1..=LARGEST_TEXTURE_SIDE).contains(side)) {
        return Ok(());
    }
    let message = format!("the image is {width} x {height}, but a side must be 1 to {LARGEST_TEXTURE_SIDE} texels");
    Err(Error::limit(message, "export it again at a smaller size"))
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;
    use crate::asset::texture::TextureWriter;

    fn sample(precision: Precision, uses_alpha: bool, noisy: bool) -> Texture {
        let mut random = fastrand::Rng::with_seed(1);
        let mut value = |index: usize| if noisy { random.f32() } else { (index % 9) as f32 / 9.0 };
        let mut texel =
            |i| Vec4::new(value(i), value(i + 1), value(i + 2), if uses_alpha { value(i + 3) } else { 1.0 });
        let texels = Vec::from_iter((0..3 * 161).map(&mut texel));
        Texture::from_fn(Role::Pos, [3, 161], precision, |index| texels[index]).unwrap().with_alpha(uses_alpha)
    }

    #[test]
    fn every_kind_reads_back_exactly() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("image");
        for precision in [Precision::Byte, Precision::Half, Precision::Float] {
            for [alpha, noisy, zip] in (0..8).map(|bits| [1, 2, 4].map(|bit| bits & bit != 0)) {
                let texture = sample(precision, alpha, noisy);
                write(&path, &texture, Format::for_precision(precision, None), zip, &Progress::default()).unwrap();
                let uses_alpha = alpha || precision == Precision::Byte;
                assert_eq!(read(&path, Role::Pos, &Progress::default()).unwrap(), texture.with_alpha(uses_alpha));
            }
        }
    }

    #[test]
    fn a_texture_that_is_packed_in_any_steps_reads_the_same_and_gives_the_same_file() {
        let (dir, progress) = (tempfile::tempdir().unwrap(), &Progress::default());
        let (path, mut random) = (dir.path().join("image"), fastrand::Rng::with_seed(24));
        for round in 0..12 {
            let (precision, alpha, zip) =
                ([Precision::Half, Precision::Float][round % 2], round % 4 < 2, round % 3 > 0);
            let size = if round < 3 { [251, 2300] } else { [random.usize(1..70), random.usize(1..70)] };
            // The lower half repeats itself, so that both kinds of deflate occur.
            let texel = |index: usize| {
                let index = if index < size[0] * size[1] / 2 { index } else { index % 777 };
                let wave = Vec4::new(0.1, 0.37, 1.9, 0.02).map(|pace| (index as f32 * pace).sin());
                if alpha { wave } else { wave.with_w(1.0) }
            };
            let plain = Texture::from_fn(Role::Pos, size, precision, texel).unwrap().with_alpha(alpha);
            let mut writer = TextureWriter::new(Role::Pos, precision, alpha).packing(size, zip);
            for rows in crate::base::progress::batches(size[1], random.usize(1..50)) {
                writer.append(&plain.rows(rows), progress).unwrap();
            }
            let packed = writer.finish(size, progress).unwrap();
            let [one, other] = [&plain, &packed].map(|texture| {
                write(&path, texture, Format::Exr, zip, progress).unwrap();
                std::fs::read(&path).unwrap()
            });
            assert!(one == other && packed == plain && read(&path, Role::Pos, progress).unwrap() == plain, "{round}");
        }
    }

    #[test]
    fn damage_is_an_error_and_never_a_panic() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("image");
        for precision in [Precision::Byte, Precision::Half] {
            write(
                &path,
                &sample(precision, true, false),
                Format::for_precision(precision, None),
                true,
                &Progress::default(),
            )
            .unwrap();
            let bytes = std::fs::read(&path).unwrap();
            for at in 0..bytes.len() {
                let mut damaged = bytes.clone();
                damaged[at] ^= [0x01, 0x80, 0xff][at % 3];
                std::fs::write(&path, damaged).unwrap();
                read(&path, Role::Pos, &Progress::default()).ok();
            }
            std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
            assert!(read(&path, Role::Pos, &Progress::default()).is_err());
        }
    }
}
