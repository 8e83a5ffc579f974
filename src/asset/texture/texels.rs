//! Texels in memory, while an encoder fills them.

use glam::Vec4;
use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::asset::Precision;
use crate::asset::precision::{to_byte, to_short};
use crate::base::error::Result;
use crate::base::{large_pages, memory, text};

/// RGBA.
pub enum Texels {
    Byte(Vec<[u8; 4]>),
    Short(Vec<[u16; 4]>),
    Half(Vec<[f16; 4]>),
    Float(Vec<[f32; 4]>),
}

/// A part of them that one thread may fill.
pub enum Rows<'a> {
    Byte(&'a mut [[u8; 4]]),
    Short(&'a mut [[u16; 4]]),
    Half(&'a mut [[f16; 4]]),
    Float(&'a mut [[f32; 4]]),
}

/// The same expression for each texel type.
macro_rules! for_any {
    ($kind:ident, $value:expr, $texels:ident => $body:expr) => {
        match $value {
            $kind::Byte($texels) => $body,
            $kind::Short($texels) => $body,
            $kind::Half($texels) => $body,
            $kind::Float($texels) => $body,
        }
    };
}

impl Texels {
    /// Running out of memory is an error here, where an ordinary allocation would abort the editor.
    pub fn zeros(precision: Precision, count: usize) -> Result<Self> {
        let bytes = count * precision.bytes_per_texel();
        // The system grants more than it has, and kills a process once the pages are used.
        memory::check(bytes)?;
        let texels = match precision {
            Precision::Byte => bytemuck::try_zeroed_vec(count).map(Self::Byte),
            Precision::Short => bytemuck::try_zeroed_vec(count).map(Self::Short),
            Precision::Half => bytemuck::try_zeroed_vec(count).map(Self::Half),
            Precision::Float => bytemuck::try_zeroed_vec(count).map(Self::Float),
        };
        let mut texels =
            texels.map_err(|()| memory::exhausted(&format!("{} of a texture", text::bytes(bytes as u64))))?;
        large_pages::ask_for(for_any!(Self, &mut texels, texels => bytemuck::cast_slice_mut(texels)));
        Ok(texels)
    }

    pub fn rounded(precision: Precision, values: &[Vec4]) -> Result<Self> {
        let mut texels = Self::zeros(precision, values.len())?;
        texels.rows().write(0, values);
        Ok(texels)
    }

    pub fn bytes(&self) -> &[u8] {
        for_any!(Self, self, texels => bytemuck::cast_slice(texels))
    }

    pub fn rows(&mut self) -> Rows<'_> {
        match self {
            Self::Byte(texels) => Rows::Byte(texels),
            Self::Short(texels) => Rows::Short(texels),
            Self::Half(texels) => Rows::Half(texels),
            Self::Float(texels) => Rows::Float(texels),
        }
    }
}

impl<'a> Rows<'a> {
    pub fn precision(&self) -> Precision {
        match self {
            Self::Byte(_) => Precision::Byte,
            Self::Short(_) => Precision::Short,
            Self::Half(_) => Precision::Half,
            Self::Float(_) => Precision::Float,
        }
    }

    pub fn again(&mut self) -> Rows<'_> {
        match self {
            Self::Byte(texels) => Rows::Byte(texels),
            Self::Short(texels) => Rows::Short(texels),
            Self::Half(texels) => Rows::Half(texels),
            Self::Float(texels) => Rows::Float(texels),
        }
    }

    /// Takes the first `count` texels, or as many as are left, off the front.
    pub fn take(&mut self, count: usize) -> Rows<'a> {
        fn front<'a, T>(texels: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            texels.split_off_mut(..count.min(texels.len())).unwrap_or_default()
        }
        match self {
            Self::Byte(texels) => Rows::Byte(front(texels, count)),
            Self::Short(texels) => Rows::Short(front(texels, count)),
            Self::Half(texels) => Rows::Half(front(texels, count)),
            Self::Float(texels) => Rows::Float(front(texels, count)),
        }
    }

    /// The texels from `start` on, as a shader reads them.
    pub fn read(&self, start: usize, values: &mut [Vec4]) {
        let (range, lanes): (_, &mut [f32]) = (start..start + values.len(), bytemuck::cast_slice_mut(values));
        fn scale<T: Copy + Into<f32>>(texels: &[[T; 4]], lanes: &mut [f32], steps: f32) {
            lanes.iter_mut().zip(texels.as_flattened()).for_each(|(lane, &step)| *lane = step.into() / steps);
        }
        match self {
            Self::Byte(texels) => scale(&texels[range], lanes, 255.0),
            Self::Short(texels) => scale(&texels[range], lanes, 65535.0),
            Self::Half(texels) => texels[range].as_flattened().convert_to_f32_slice(lanes),
            Self::Float(texels) => lanes.copy_from_slice(texels[range].as_flattened()),
        }
    }

    /// Rounds `values` into the texels from `start` on.
    pub fn write(&mut self, start: usize, values: &[Vec4]) {
        let (range, lanes): (_, &[f32]) = (start..start + values.len(), bytemuck::cast_slice(values));
        match self {
            Self::Byte(texels) => {
                texels[range].as_flattened_mut().iter_mut().zip(lanes).for_each(|(byte, &lane)| *byte = to_byte(lane));
            }
            Self::Short(texels) => {
                texels[range]
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(lanes)
                    .for_each(|(short, &lane)| *short = to_short(lane));
            }
            Self::Half(texels) => texels[range].as_flattened_mut().convert_from_f32_slice(lanes),
            Self::Float(texels) => texels[range].as_flattened_mut().copy_from_slice(lanes),
        }
    }
}
