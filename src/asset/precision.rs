//! How a texture holds its numbers.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a texture holds each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Precision {
    #[serde(rename = "8bit")]
    Byte,
    /// An integer, scaled into 0 to 1 as a byte is.
    #[serde(rename = "16bit")]
    Short,
    Half,
    Float,
}

impl Precision {
    pub fn is_hdr(self) -> bool {
        self >= Self::Half
    }

    /// For the integer kinds: the number that stands for 1.
    pub fn steps(self) -> f32 {
        if self == Self::Byte { 255.0 } else { 65535.0 }
    }

    #[inline]
    pub fn bytes_per_texel(self) -> usize {
        match self {
            Self::Byte => 4,
            Self::Short | Self::Half => 8,
            Self::Float => 16,
        }
    }

    /// What a shader reads back after `value` is stored.
    pub fn round(self, value: f32) -> f32 {
        match self {
            Self::Byte => f32::from(to_byte(value)) / 255.0,
            Self::Short => f32::from(to_short(value)) / 65535.0,
            Self::Half => half::f16::from_f32(value).to_f32(),
            Self::Float => value,
        }
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[inline]
pub fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

#[inline]
pub fn to_short(value: f32) -> u16 {
    (value * 65535.0 + 0.5) as u16
}
