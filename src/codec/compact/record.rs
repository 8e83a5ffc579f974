//! Records of bit fields, and the texels that hold them.

use glam::Vec2;

use crate::asset::Precision;
use crate::asset::texture::Texture;

/// The bits of 2^-7 as a float and as a half. Codes count up from it, so no texel is denormal, infinite or NaN.
const FLOAT_BASE: u32 = 0x3c00_0000;
const HALF_BASE: u16 = 0x2000;
const FLOAT_LANE: u32 = 27;
/// A float holds whole numbers of so many bits.
pub const WIDEST: u32 = 24;
pub const UV_BITS: u32 = 2 * WIDEST;

/// Each is a value and its width, lowest first.
#[inline]
pub fn pack<const N: usize>(fields: [(u128, u32); N]) -> u128 {
    fields.into_iter().rev().fold(0, |bits, (value, width)| (bits << width) | value)
}

/// Takes the lowest field off.
#[inline]
pub fn take(bits: &mut u128, width: u32) -> u32 {
    let value = *bits as u64 & ((1 << width) - 1);
    *bits >>= width;
    value as u32
}

/// The width of a field that holds every number up to `largest`.
pub fn width_for(largest: usize) -> u32 {
    usize::BITS - largest.leading_zeros()
}

/// The code that stands for 0 in a signed field.
#[inline]
pub fn middle(width: u32) -> f32 {
    ((1_u64 << width) >> 1) as f32
}

/// The steps from 0 to 1 of a field that holds a share.
#[inline]
pub fn share_steps(width: u32) -> f32 {
    (middle(width) - 1.0).max(1.0)
}

#[inline]
pub fn take_signed(bits: &mut u128, width: u32) -> f32 {
    take(bits, width) as f32 - middle(width)
}

/// The field that is nearest to a number of steps.
#[inline]
pub fn signed(steps: f32, width: u32) -> (u128, u32) {
    (((steps + middle(width) + 0.5) as u32).min((1 << width) - 1).into(), width)
}

pub fn to_uv(bits: u128) -> Vec2 {
    Vec2::new((bits as u32 % (1 << WIDEST)) as f32, (bits >> WIDEST) as f32)
}

pub fn of_uv(uv: Vec2) -> u128 {
    u128::from(uv.x.round() as u32) | (u128::from(uv.y.round() as u32) << WIDEST)
}

/// In the order of their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    #[default]
    None,
    Byte,
    Short,
    Word,
    Half,
    SignedHalf,
    Float,
}

impl Format {
    pub const ALL: [Self; 7] =
        [Self::None, Self::Byte, Self::Short, Self::Word, Self::Half, Self::SignedHalf, Self::Float];
    /// Those of 8-bit texels.
    pub const NARROW: [Self; 3] = [Self::Byte, Self::Short, Self::Word];

    pub fn bits(self) -> u32 {
        [0, 8, 16, 32, 56, 60, 4 * FLOAT_LANE][self as usize]
    }

    pub fn bytes(self) -> usize {
        [0, 1, 2, 4, 8, 8, 16][self as usize]
    }

    pub fn precision(self) -> Precision {
        match self {
            Self::None | Self::Byte | Self::Short | Self::Word => Precision::Byte,
            Self::Half | Self::SignedHalf => Precision::Half,
            Self::Float => Precision::Float,
        }
    }

    /// Appends a record to a texture's bytes.
    #[inline]
    pub fn write(self, mut record: u128, out: &mut Vec<u8>) {
        match self {
            Self::None => {}
            Self::Byte => out.push(record as u8),
            Self::Short => out.extend((record as u16).to_le_bytes()),
            Self::Word => out.extend((record as u32).to_le_bytes()),
            Self::Half | Self::SignedHalf => {
                for _ in 0..4 {
                    let lane = take(&mut record, self.bits() / 4) as u16;
                    out.extend(((HALF_BASE + (lane & 0x3fff)) | ((lane >> 14) << 15)).to_le_bytes());
                }
            }
            Self::Float => (0..4).for_each(|_| out.extend((FLOAT_BASE + take(&mut record, FLOAT_LANE)).to_le_bytes())),
        }
    }

    /// A record that the texture lacks is 0.
    #[inline]
    pub fn fetch(self, texture: &Texture, number: usize) -> u128 {
        #[inline(always)]
        fn of<const N: usize>(format: Format, texture: &Texture, number: usize) -> u128 {
            let mut bytes = [0; N];
            if (number + 1) * N > texture.byte_count() {
                return 0;
            }
            texture.read(number * N, &mut bytes);
            format.read(&bytes, 0)
        }
        match self {
            Self::None => 0,
            Self::Byte => of::<1>(self, texture, number),
            Self::Short => of::<2>(self, texture, number),
            Self::Word => of::<4>(self, texture, number),
            Self::Half | Self::SignedHalf => of::<8>(self, texture, number),
            Self::Float => of::<16>(self, texture, number),
        }
    }

    /// The same for a texture's bytes.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], number: usize) -> u128 {
        let own = bytes.get(number * self.bytes()..).unwrap_or_default();
        match self {
            Self::None => 0,
            Self::Byte => own.first().map_or(0, |&byte| byte.into()),
            Self::Short => own.first_chunk().map_or(0, |&bytes| u16::from_le_bytes(bytes).into()),
            Self::Word => own.first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes).into()),
            Self::Half | Self::SignedHalf => own.as_chunks().0.first_chunk::<4>().map_or(0, |halves| {
                let lane = |half: u16| (half.wrapping_sub(HALF_BASE) & 0x3fff) | ((half >> 15) << 14);
                pack(halves.map(|half| (lane(u16::from_le_bytes(half)).into(), self.bits() / 4)))
            }),
            Self::Float => own.as_chunks().0.first_chunk::<4>().map_or(0, |floats| {
                let lane = |float: u32| float.wrapping_sub(FLOAT_BASE) % (1 << FLOAT_LANE);
                pack(floats.map(|float| (lane(u32::from_le_bytes(float)).into(), FLOAT_LANE)))
            }),
        }
    }
}

#[test]
fn every_format_gives_back_its_records_from_normal_numbers() {
    let mut random = fastrand::Rng::with_seed(21);
    for format in &Format::ALL[1..] {
        let most = (1_u128 << format.bits()) - 1;
        let (records, mut bytes) =
            (Vec::from_iter([0, most].into_iter().chain((0..200).map(|_| random.u128(..=most)))), Vec::new());
        records.iter().for_each(|&record| format.write(record, &mut bytes));
        assert!(records.iter().enumerate().all(|(number, &record)| format.read(&bytes, number) == record));
        let values: Vec<f32> = match format.precision() {
            Precision::Half => {
                bytes.as_chunks().0.iter().map(|&half| half::f16::from_le_bytes(half).to_f32()).collect()
            }
            Precision::Float => bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float)).collect(),
            _ => continue,
        };
        assert!(values.iter().all(|value| (1.0 / 128.0..512.0).contains(&value.abs())));
        assert_eq!(values.iter().any(|&value| value < 0.0), *format == Format::SignedHalf);
    }
}
