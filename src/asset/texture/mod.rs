//! Data textures in the formats that a GPU holds. A large one is in a temporary file, and is read a part at a time.

pub mod bands;
mod packed;
mod texels;
mod writer;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use bands::{BAND_ROWS, BandFormat, Packer};
use bytemuck::{bytes_of_mut, cast_slice_mut};
use glam::{Vec2, Vec4};
use half::f16;
use half::slice::HalfFloatSliceExt;
pub use packed::Packed;
use serde::{Deserialize, Serialize};
pub use texels::{Rows, Texels};
pub use writer::TextureWriter;

use super::Precision;
use crate::base::error::Result;
use crate::base::progress::{Progress, batches};
use crate::base::table::{HELD_BYTES, Table, TableWriter};

/// The texels that a pass over a texture takes at a time.
const PART: usize = 1 << 14;

/// Texels converted at once: few enough that a run of each of several frames stays in the first-level cache.
pub const RUN: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Pos,
    Pos2,
    Rot,
    Col,
    Col2,
    Lookup,
    /// A flipbook's cell, the next, and the share of that.
    Data0,
}

impl Role {
    pub const ALL: [Self; 7] = [Self::Pos, Self::Pos2, Self::Rot, Self::Col, Self::Col2, Self::Lookup, Self::Data0];
}

/// The end of the file's name, as Houdini spells it.
impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// RGBA, top row first.
#[derive(Clone)]
pub struct Texture {
    pub role: Role,
    pub width: usize,
    pub height: usize,
    /// False if alpha is 1 throughout, so that a file can leave it out.
    pub uses_alpha: bool,
    precision: Precision,
    store: Store,
}

#[derive(Clone)]
enum Store {
    Plain(Table<u8>),
    Packed(Arc<Packed>),
}

impl Texture {
    /// Zeros follow the `bytes` as needed.
    pub fn new(role: Role, [width, height]: [usize; 2], precision: Precision, bytes: TableWriter<u8>) -> Result<Self> {
        bytes.write(width * height * precision.bytes_per_texel(), &[])?;
        Ok(Self { role, width, height, uses_alpha: true, precision, store: Store::Plain(bytes.finish()?) })
    }

    pub fn from_fn(role: Role, size: [usize; 2], precision: Precision, texel: impl Fn(usize) -> Vec4) -> Result<Self> {
        let bytes = TableWriter::default();
        for part in batches(size[0] * size[1], PART) {
            bytes.append(Texels::rounded(precision, &Vec::from_iter(part.map(&texel)))?.bytes())?;
        }
        Self::new(role, size, precision, bytes)
    }

    pub fn with_alpha(self, uses_alpha: bool) -> Self {
        Self { uses_alpha, ..self }
    }

    pub fn precision(&self) -> Precision {
        self.precision
    }

    #[inline]
    pub fn row_bytes(&self) -> usize {
        self.width * self.precision.bytes_per_texel()
    }

    #[inline]
    pub fn byte_count(&self) -> usize {
        self.height * self.row_bytes()
    }

    /// Its bands as an EXR file holds them. They may have been packed while it was encoded.
    pub fn packed(&self, zip: bool, progress: &Progress) -> Result<Arc<Packed>> {
        let format =
            BandFormat { size: [self.width, self.height], precision: self.precision, uses_alpha: self.uses_alpha, zip };
        if let Store::Packed(packed) = &self.store
            && packed.format == format
        {
            return Ok(packed.clone());
        }
        let (mut packer, bytes, mut places) = (Packer::new(format), TableWriter::default(), Vec::new());
        let bands = (HELD_BYTES / 2 / format.band_bytes()).max(progress.usable_threads());
        for rows in batches(self.height, BAND_ROWS * bands) {
            places.extend(packer.pack(&self.rows(rows), progress, |band| bytes.append(&band))?);
        }
        Ok(Arc::new(Packed::new(format, bytes.finish()?, places)))
    }

    #[inline(always)]
    pub fn read(&self, offset: usize, bytes: &mut [u8]) {
        match &self.store {
            Store::Plain(table) => table.read(offset, bytes),
            Store::Packed(packed) => packed.read(offset, bytes),
        }
    }

    pub fn rows(&self, rows: Range<usize>) -> Cow<'_, [u8]> {
        let range = rows.start * self.row_bytes()..rows.end * self.row_bytes();
        if let Store::Plain(table) = &self.store {
            return table.slice(range);
        }
        let mut bytes = vec![0; range.len()];
        self.read(range.start, &mut bytes);
        bytes.into()
    }

    /// All its bytes, a few whole rows at a time.
    pub fn parts(&self) -> impl Iterator<Item = Cow<'_, [u8]>> {
        batches(self.height, PART.div_ceil(self.width)).map(|rows| self.rows(rows))
    }

    /// Cut or padded at the right and the bottom.
    pub fn resized(&self, width: usize, height: usize) -> Result<Self> {
        let (bytes, row_bytes) = (TableWriter::default(), width * self.precision.bytes_per_texel());
        for rows in batches(height.min(self.height), PART.div_ceil(width.max(self.width))) {
            let (mut new, kept) = (vec![0; rows.len() * row_bytes], row_bytes.min(self.row_bytes()));
            for (old, new) in self.rows(rows).chunks(self.row_bytes()).zip(new.chunks_mut(row_bytes)) {
                new[..kept].copy_from_slice(&old[..kept]);
            }
            bytes.append(&new)?;
        }
        Ok(Self::new(self.role, [width, height], self.precision, bytes)?.with_alpha(self.uses_alpha))
    }

    pub fn remade(&self, precision: Precision, change: impl Fn(Vec4) -> Vec4) -> Result<Self> {
        let new = Self::from_fn(self.role, [self.width, self.height], precision, |index| change(self.texel(index)))?;
        Ok(new.with_alpha(self.uses_alpha))
    }

    /// With the upper half in place of the lower too, which is how a still fills its two frames.
    pub fn with_upper_half_twice(&self) -> Result<Self> {
        let (bytes, half) = (TableWriter::default(), self.rows(0..self.height / 2));
        bytes.append(&half)?;
        bytes.append(&half)?;
        Ok(Self::new(self.role, [self.width, self.height], self.precision, bytes)?.with_alpha(self.uses_alpha))
    }

    #[inline(always)]
    fn stored<T: bytemuck::Pod>(&self, index: usize) -> [T; 4] {
        let mut texel = [T::zeroed(); 4];
        self.read(index * size_of_val(&texel), bytes_of_mut(&mut texel));
        texel
    }

    #[inline]
    pub fn texel(&self, index: usize) -> Vec4 {
        match self.precision {
            Precision::Byte => Vec4::from(self.stored::<u8>(index).map(f32::from)) / 255.0,
            Precision::Short => Vec4::from(self.stored::<u16>(index).map(f32::from)) / 65535.0,
            Precision::Half => {
                // Eight at once take the processor's direct way.
                let mut wide = [0.0; 8];
                [self.stored::<f16>(index); 2].as_flattened().convert_to_f32_slice(&mut wide);
                Vec4::from_slice(&wide)
            }
            Precision::Float => self.stored::<f32>(index).into(),
        }
    }

    /// The column, and the row from the top. Point sampling with repeat; v = 0 is the bottom of the image.
    #[inline]
    pub fn place(&self, uv: Vec2) -> [usize; 2] {
        let wrap = |share: f32, size: i32| match share * size as f32 {
            at if at >= 0.0 && at < size as f32 => at as i32 as usize,
            at => (at.floor() as i64).rem_euclid(size.into()) as usize,
        };
        [wrap(uv.x, self.width as i32), self.height - 1 - wrap(uv.y, self.height as i32)]
    }

    #[inline]
    fn index(&self, uv: Vec2) -> usize {
        let [column, row] = self.place(uv);
        row * self.width + column
    }

    pub fn sample(&self, uv: Vec2) -> Vec4 {
        self.texel(self.index(uv))
    }

    /// Up to [`RUN`] samples. Neighbours are read together, and halves widen much faster together.
    pub fn sample_run(&self, uvs: &[Vec2]) -> [Vec4; RUN] {
        let (mut indices, mut stored, mut samples) = ([0; RUN], [0_u32; 4 * RUN], [Vec4::ZERO; RUN]);
        indices.iter_mut().zip(uvs).for_each(|(index, &uv)| *index = self.index(uv));
        let (size, mut done) = (self.precision.bytes_per_texel(), 0);
        for run in indices[..uvs.len()].chunk_by(|one, next| one + 1 == *next) {
            self.read(run[0] * size, &mut cast_slice_mut(&mut stored)[done * size..][..run.len() * size]);
            done += run.len();
        }
        let rows = match self.precision {
            Precision::Byte => Rows::Byte(cast_slice_mut(&mut stored)),
            Precision::Short => Rows::Short(cast_slice_mut(&mut stored)),
            Precision::Half => Rows::Half(cast_slice_mut(&mut stored)),
            Precision::Float => Rows::Float(cast_slice_mut(&mut stored)),
        };
        rows.read(0, &mut samples);
        samples
    }

    fn header(&self) -> (Role, [usize; 2], Precision, bool) {
        (self.role, [self.width, self.height], self.precision, self.uses_alpha)
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.header() == other.header() && self.parts().eq(other.parts())
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.header().fmt(f)
    }
}
