//! The first layer of an EXR file, in any compression, tiled or not.

use std::io::{Read, Seek};

use exr::block::UncompressedBlock;

use exr::block::reader::ChunksReader;
use exr::math::Vec2;
use exr::meta::attribute::{ChannelList, SampleType};
use half::f16;

use crate::asset::Precision;
use crate::asset::texture::{Role, Texels, Texture};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::table::TableWriter;

pub fn read(input: impl Read + Seek + Send, role: Role, progress: &Progress) -> Result<Texture> {
    let reader = exr::block::read(input, false).map_err(Error::damaged)?;
    let header = reader.headers().first().ok_or_else(|| Error::damaged("it holds no image"))?;
    let (width, height, channels) = (header.layer_size.0, header.layer_size.1, header.channels.clone());
    super::check_size(width, height)?;
    let lanes: Vec<_> = channels
        .list
        .iter()
        .map(|channel| ["R", "G", "B", "A"].iter().position(|name| channel.name.eq(name)))
        .collect();
    let (precision, bytes) = (precision(&channels, &lanes)?, TableWriter::default());
    let chunks = reader
        .filter_chunks(false, |_, _, block| block.layer == 0 && (block.level.0, block.level.1) == (0, 0))
        .map_err(Error::damaged)?;
    let meta_data = chunks.meta_data().clone();
    let counts = progress.each(chunks, |chunk| {
        let block = chunk.and_then(|chunk| UncompressedBlock::decompress_chunk(chunk, &meta_data, false));
        let block = block.map_err(Error::damaged)?;
        let (Vec2(left, top), Vec2(columns, rows)) = (block.index.pixel_position, block.index.pixel_size);
        if left + columns > width || top + rows > height || columns * rows == 0 {
            return Err(Error::damaged("a block lies outside the image"));
        }
        let texels = match precision {
            Precision::Half => interleaved(&block, &channels, &lanes, f16::ONE).map(Texels::Half),
            _ => interleaved(&block, &channels, &lanes, 1.0).map(Texels::Float),
        };
        let (texels, size) = (texels.map_err(Error::damaged)?, precision.bytes_per_texel());
        let run = if columns == width { rows * columns } else { columns };
        for (row, run) in (top..).zip(texels.bytes().chunks(run * size)) {
            bytes.write((row * width + left) * size, run)?;
        }
        Ok(columns * rows)
    })?;
    if counts.into_iter().sum::<usize>() != width * height {
        return Err(Error::damaged("some of its rows are missing"));
    }
    Ok(Texture::new(role, [width, height], precision, bytes)?.with_alpha(lanes.contains(&Some(3))))
}

fn precision(channels: &ChannelList, lanes: &[Option<usize>]) -> Result<Precision> {
    let has_colour = (0..3).all(|lane| lanes.contains(&Some(lane)));
    let all_are = |kind| channels.list.iter().zip(lanes).all(|(c, lane)| lane.is_none() || c.sample_type == kind);
    match (has_colour, all_are(SampleType::F16), all_are(SampleType::F32)) {
        (true, true, _) => Ok(Precision::Half),
        (true, _, true) => Ok(Precision::Float),
        _ => Err(Error::input("the image needs R, G and B channels, all half or all float", "export it again as RGBA")),
    }
}

/// A lane without a channel is `one`.
fn interleaved<T: exr::io::Data + Copy>(
    block: &UncompressedBlock,
    channels: &ChannelList,
    lanes: &[Option<usize>],
    one: T,
) -> exr::error::Result<Vec<[T; 4]>> {
    let Vec2(columns, rows) = block.index.pixel_size;
    let (mut texels, mut samples) = (vec![[one; 4]; columns * rows], vec![one; columns]);
    for line in block.lines(channels) {
        let Some(lane) = lanes[line.location.channel] else { continue };
        let row = line.location.position.1 - block.index.pixel_position.1;
        line.read_samples_into_slice(&mut samples)?;
        texels[row * columns..].iter_mut().zip(&samples).for_each(|(texel, &sample)| texel[lane] = sample);
    }
    Ok(texels)
}
