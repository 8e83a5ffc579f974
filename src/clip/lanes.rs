//! The same quantity on `N` frames at once.
//!
//! A mesh's gathers are irregular, but identical on every frame, so frames are the direction that vectorises.
//! Only exactly rounded operations are used, which gives the same bits at any width and on any CPU.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

use glam::Vec3;

/// Squared lengths below this are zero: the smallest normal f32, with room for rounding.
pub const TINY: f32 = 1e-36;

#[derive(Clone, Copy, Debug)]
pub struct Lanes<const N: usize>(pub [f32; N]);

#[derive(Clone, Copy, Debug)]
pub struct Vectors<const N: usize> {
    pub x: Lanes<N>,
    pub y: Lanes<N>,
    pub z: Lanes<N>,
}

impl<const N: usize> Lanes<N> {
    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self([value; N])
    }

    #[inline(always)]
    pub fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        let mut lanes = [0.0; N];
        for (lane, out) in lanes.iter_mut().enumerate() {
            *out = value(lane);
        }
        Self(lanes)
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self::from_fn(|lane| self.0[lane].sqrt())
    }

    /// `yes` where `self` is above `other`, else `no`.
    #[inline(always)]
    pub fn if_above(self, other: Self, yes: Self, no: Self) -> Self {
        Self::from_fn(|lane| {
            let mask = 0_u32.wrapping_sub(u32::from(self.0[lane] > other.0[lane]));
            f32::from_bits(yes.0[lane].to_bits() & mask | no.0[lane].to_bits() & !mask)
        })
    }

    #[inline(always)]
    pub fn at_least(self, floor: f32) -> Self {
        Self::from_fn(|lane| if self.0[lane] > floor { self.0[lane] } else { floor })
    }

    /// 1/√x, large but finite at 0.
    #[inline(always)]
    pub fn inverse_sqrt(self) -> Self {
        Self::splat(1.0) / self.at_least(TINY).sqrt()
    }

    /// Within 7e-5 rad (Abramowitz and Stegun, 4.4.45), which is ample for a weight.
    #[inline(always)]
    pub fn acos(self) -> Self {
        let x = Self::from_fn(|lane| self.0[lane].abs());
        let series = ((x * -0.018_729_3 + 0.074_261) * x + -0.212_114_4) * x + 1.570_728_8;
        let acute = (Self::splat(1.0) - x).at_least(0.0).sqrt() * series;
        self.if_above(Self::splat(0.0), acute, Self::splat(std::f32::consts::PI) - acute)
    }
}

macro_rules! lane_operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: usize> $operator for Lanes<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|lane| self.0[lane].$method(other.0[lane]))
            }
        }

        impl<const N: usize> $operator<f32> for Lanes<N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}
lane_operators!(Add add, Sub sub, Mul mul, Div div);

impl<const N: usize> Vectors<N> {
    pub const ZERO: Self = Self::splat(Vec3::ZERO);

    #[inline(always)]
    pub const fn splat(value: Vec3) -> Self {
        Self { x: Lanes::splat(value.x), y: Lanes::splat(value.y), z: Lanes::splat(value.z) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.0[lane], self.y.0[lane], self.z.0[lane])
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: Vec3) {
        (self.x.0[lane], self.y.0[lane], self.z.0[lane]) = value.into();
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Lanes<N> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// The part at right angles to a unit vector.
    #[inline(always)]
    pub fn reject(self, unit: Self) -> Self {
        self - unit * self.dot(unit)
    }

    /// Of length 1, or zero if it was zero.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * self.dot(self).inverse_sqrt()
    }

    /// This vector where its squared length is above `least`, else `fallback`.
    #[inline(always)]
    pub fn or(self, least: f32, fallback: Self) -> Self {
        let (size, least) = (self.dot(self), Lanes::splat(least));
        Self {
            x: size.if_above(least, self.x, fallback.x),
            y: size.if_above(least, self.y, fallback.y),
            z: size.if_above(least, self.z, fallback.z),
        }
    }
}

impl<const N: usize> Add for Vectors<N> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<const N: usize> AddAssign for Vectors<N> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const N: usize> Sub for Vectors<N> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<const N: usize> Mul<Lanes<N>> for Vectors<N> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: Lanes<N>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}
