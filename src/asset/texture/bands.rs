//! Bands of rows in the form that an EXR file holds them in: channel by channel, and zipped.

use bytemuck::cast_slice;
use half::f16;
use libdeflater::Decompressor;

use crate::asset::Precision;
use crate::base::deflate;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::simd::vectorised;

/// The height of a ZIP block.
pub const BAND_ROWS: usize = 16;
/// A texture under this size takes no time to speak of, so it is always searched for matches.
const SMALL_BYTES: usize = 4 << 20;

/// Of a texture of halves or floats.
#[derive(Clone, Copy, PartialEq)]
pub struct BandFormat {
    pub size: [usize; 2],
    pub precision: Precision,
    pub uses_alpha: bool,
    pub zip: bool,
}

/// Packs a texture's bands in their order. The result does not depend on how many it gets at a time.
pub struct Packer {
    pub format: BandFormat,
    next: usize,
    /// Whether the search for matches is worth its time, as it is where frames repeat.
    searches: bool,
}

impl BandFormat {
    pub fn band_bytes(self) -> usize {
        BAND_ROWS * self.row_bytes()
    }

    pub fn row_bytes(self) -> usize {
        self.size[0] * self.precision.bytes_per_texel()
    }

    pub fn channels(self) -> usize {
        3 + usize::from(self.uses_alpha)
    }

    /// Within each row, one channel after another, in the order of their names.
    fn by_channel(self, rows: &[u8]) -> Vec<u8> {
        let mut block = vec![0; rows.len() / 4 * self.channels()];
        match self.precision {
            Precision::Half => separate::<[u8; 2]>(cast_slice(rows), self, block.as_chunks_mut().0),
            _ => separate::<[u8; 4]>(cast_slice(rows), self, block.as_chunks_mut().0),
        }
        block
    }

    /// The `exr` crate's own ZIP takes three times as long as libdeflate, at a level that cannot be changed.
    fn pack(self, rows: &[u8], searches: bool) -> Vec<u8> {
        let block = self.by_channel(rows);
        if !self.zip {
            return block;
        }
        let deltas = differences(block.as_chunks().0);
        let packed = if searches {
            deflate::searched(&deltas)
        } else {
            deflate::unsearched(&<[_; 2]>::from(deltas.split_at(block.len() / 2)))
        };
        // Readers take a block of the full size to be raw.
        if packed.len() < block.len() { packed } else { block }
    }

    /// The texels of a band of so many `rows`.
    pub fn unpack(self, packed: &[u8], rows: usize) -> Result<Vec<u8>> {
        let mut texels = vec![0; rows * self.row_bytes()];
        let mut block = vec![0; texels.len() / 4 * self.channels()];
        if packed.len() == block.len() {
            block.copy_from_slice(packed);
        } else {
            let (mut deltas, mut sum) = (block.clone(), 0x80_u8);
            Decompressor::new().zlib_decompress(packed, &mut deltas).map_err(Error::internal)?;
            for (half, deltas) in deltas.chunks(block.len() / 2).enumerate() {
                for (pair, delta) in block.as_chunks_mut::<2>().0.iter_mut().zip(deltas) {
                    sum = sum.wrapping_add(delta ^ 0x80);
                    pair[half] = sum;
                }
            }
        }
        match self.precision {
            Precision::Half => interleave(block.as_chunks().0, self, f16::ONE.to_le_bytes(), &mut texels),
            _ => interleave(block.as_chunks().0, self, 1_f32.to_le_bytes(), &mut texels),
        }
        Ok(texels)
    }
}

impl Packer {
    pub fn new(format: BandFormat) -> Self {
        Self { format, next: 0, searches: true }
    }

    /// Such a band is zipped both ways, and decides for those up to the next. Counting repeats instead misjudges real
    /// textures, and doubles their files. The first frames are often unlike the rest, so they decide for few.
    fn is_trial(&self, band: usize) -> bool {
        let is_small = self.format.size[1] * self.format.row_bytes() < SMALL_BYTES;
        self.format.zip && !is_small && (matches!(band, 4 | 16) || band.is_multiple_of(64))
    }

    /// `rows` are whole bands, unless they end the texture. Gives what `keep` makes of each, on any thread.
    pub fn pack<T: Send>(
        &mut self,
        rows: &[u8],
        progress: &Progress,
        keep: impl Fn(Vec<u8>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (format, mut bands) = (self.format, Vec::new());
        for band in rows.chunks(format.band_bytes()) {
            if self.is_trial(self.next) {
                progress.check()?;
                let [searched, unsearched] = [true, false].map(|searches| format.pack(band, searches).len());
                self.searches = searched + (unsearched / 10).max(band.len() / 100) < unsearched;
            }
            bands.push((band, self.searches));
            self.next += 1;
        }
        progress.each(bands.into_iter(), |(band, searches)| keep(format.pack(band, searches)))
    }
}

vectorised! {
    fn separate<T: Copy>(texels: &[[T; 4]], format: BandFormat, samples: &mut [T]) {
        let width = format.size[0];
        for (row, samples) in texels.chunks(width).zip(samples.chunks_mut(width * format.channels())) {
            let (alphas, colours) = samples.split_at_mut(samples.len() - 3 * width);
            let (blues, others) = colours.split_at_mut(width);
            let (greens, reds) = others.split_at_mut(width);
            for (((texel, red), green), blue) in row.iter().zip(reds).zip(greens).zip(blues) {
                [*red, *green, *blue, _] = *texel;
            }
            alphas.iter_mut().zip(row).for_each(|(alpha, texel)| *alpha = texel[3]);
        }
    }
}

fn interleave<const N: usize>(samples: &[[u8; N]], format: BandFormat, one: [u8; N], texels: &mut [u8]) {
    let (width, texels) = (format.size[0], texels.as_chunks_mut::<N>().0.as_chunks_mut::<4>().0);
    texels.fill([one; 4]);
    for (row, samples) in texels.chunks_mut(width).zip(samples.chunks(width * format.channels())) {
        for (lane, channel) in samples.rchunks(width).enumerate() {
            row.iter_mut().zip(channel).for_each(|(texel, sample)| texel[lane] = *sample);
        }
    }
}

vectorised! {
    /// The low bytes of all pairs and then the high ones, each as its difference from the one before.
    fn differences(pairs: &[[u8; 2]]) -> Vec<u8> {
        let mut deltas = vec![0; 2 * pairs.len()];
        let (lows, highs) = deltas.split_at_mut(pairs.len());
        (lows[0], highs[0]) = (pairs[0][0], pairs[0][1].wrapping_sub(pairs[pairs.len() - 1][0]) ^ 0x80);
        for ((low, high), (before, now)) in lows[1..].iter_mut().zip(&mut highs[1..]).zip(pairs.iter().zip(&pairs[1..])) {
            (*low, *high) = (now[0].wrapping_sub(before[0]) ^ 0x80, now[1].wrapping_sub(before[1]) ^ 0x80);
        }
        deltas
    }
}
