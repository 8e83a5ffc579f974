//! RGBA as TIFF, without the gamma tags that would invite an importer to convert it.

use std::io::{Seek, Write};

use glam::Vec4;
use tiff::TiffResult;
use tiff::encoder::colortype::{ColorType, RGBA8, RGBA16, RGBA32Float};
use tiff::encoder::{TiffEncoder, TiffValue};
use tiff::tags::{ExtraSamples, Tag};

use crate::asset::Precision;
use crate::asset::precision::{to_byte, to_short};
use crate::asset::texture::Texture;

pub fn write(out: impl Write + Seek, texture: &Texture) -> TiffResult<()> {
    match texture.precision() {
        Precision::Byte => write_strips::<RGBA8>(out, texture, to_byte),
        Precision::Short => write_strips::<RGBA16>(out, texture, to_short),
        // Few programs read a TIFF of halves.
        Precision::Half | Precision::Float => write_strips::<RGBA32Float>(out, texture, |value| value),
    }
}

/// The `image` crate leaves the fourth channel undeclared, which lets an importer drop it.
fn write_strips<C: ColorType>(out: impl Write + Seek, texture: &Texture, store: fn(f32) -> C::Inner) -> TiffResult<()>
where
    [C::Inner]: TiffValue,
{
    let mut file = TiffEncoder::new(out)?;
    let (mut image, mut done) = (file.new_image::<C>(texture.width as u32, texture.height as u32)?, 0);
    image.encoder().write_tag(Tag::ExtraSamples, ExtraSamples::UnassociatedAlpha.to_u16())?;
    while let count @ 1.. = image.next_strip_sample_count() as usize / 4 {
        let texels = (done..done + count).map(|index| texture.texel(index));
        image.write_strip(&Vec::from_iter(texels.flat_map(|texel: Vec4| texel.to_array().map(store))))?;
        done += count;
    }
    image.finish()
}

#[test]
fn a_tiff_declares_its_fourth_channel_as_straight_alpha() {
    for precision in [Precision::Byte, Precision::Short, Precision::Half, Precision::Float] {
        let texture = Texture::new(crate::asset::texture::Role::Rot, [3, 2], precision, Default::default()).unwrap();
        let mut file = std::io::Cursor::new(Vec::new());
        write(&mut file, &texture).unwrap();
        file.rewind().unwrap();
        assert_eq!(tiff::decoder::Decoder::new(file).unwrap().get_tag_u32(Tag::ExtraSamples).unwrap(), 2);
    }
}
