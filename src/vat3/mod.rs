//! SideFX's VAT 3.0 format, each encoding beside its inverse. `docs/format.md` describes it.

pub mod axes;
pub mod bounds;
pub mod cuts;
pub mod layout;
pub mod lookup;
pub mod normals;
pub mod pieces;
pub mod pivots;

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Soft,
    Rigid,
    Fluid,
    Sprite,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Soft, Self::Rigid, Self::Fluid, Self::Sprite];

    /// The UV set that holds each vertex's texel address.
    pub fn address_set(self) -> usize {
        usize::from(self != Self::Fluid)
    }

    pub fn uv_sets_needed(self) -> usize {
        if self == Self::Rigid { 4 } else { self.address_set() + 1 }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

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

/// A lane of two position textures. The second holds 100 times what the first has lost.
#[inline]
pub fn split(value: f32, precision: Precision) -> [f32; 2] {
    // Integers cannot be negative, so the first is rounded down.
    let first = precision.round(if precision.is_hdr() {
        value
    } else {
        (value * precision.steps()).floor() / precision.steps()
    });
    [first, 100.0 * (value - first)]
}

/// The shaders' `frac`, which is never negative.
#[inline]
pub fn frac(value: f32) -> f32 {
    value - value.floor()
}

#[test]
fn the_worked_example_of_a_split() {
    assert_eq!(split((0.7371 + 1.3) / 3.7, Precision::Byte).map(to_byte), [140, 39]);
}
