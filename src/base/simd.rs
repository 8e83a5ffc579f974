//! The same vector on `N` frames.
//!
//! A mesh's gathers are irregular, but identical on every frame, so frames are the direction that vectorises. A kernel
//! is a plain loop over the lanes. It uses only exactly rounded operations, which give the same bits on any CPU.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use std::ops::{Deref, DerefMut};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Vectors<const N: usize>([[f32; N]; 3]);

impl<const N: usize> Vectors<N> {
    pub const ZERO: Self = Self([[0.0; N]; 3]);

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: Vec3) {
        (self.0[0][lane], self.0[1][lane], self.0[2][lane]) = value.into();
    }
}

/// A list that starts on a cache line. Vectors that straddle two make a kernel a third slower.
#[derive(Default)]
pub struct AlignedVectors<const N: usize> {
    floats: Vec<f32>,
    count: usize,
}

const LINE: usize = 64;

impl<const N: usize> AlignedVectors<N> {
    /// Leaves any values.
    pub fn resize(&mut self, count: usize) {
        self.floats.resize(3 * N * count + LINE / size_of::<f32>(), 0.0);
        self.count = count;
    }

    #[inline(always)]
    fn range(&self) -> std::ops::Range<usize> {
        let start =
            if self.count == 0 { 0 } else { self.floats.as_ptr().addr().wrapping_neg() % LINE / size_of::<f32>() };
        start..start + 3 * N * self.count
    }
}

impl<const N: usize> Deref for AlignedVectors<N> {
    type Target = [Vectors<N>];

    #[inline(always)]
    fn deref(&self) -> &[Vectors<N>] {
        bytemuck::cast_slice(&self.floats[self.range()])
    }
}

impl<const N: usize> DerefMut for AlignedVectors<N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Vectors<N>] {
        let range = self.range();
        bytemuck::cast_slice_mut(&mut self.floats[range])
    }
}

/// Compiles a function for each width of vector, and picks one at run time.
macro_rules! vectorised {
    ($($function:tt)*) => {
        #[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw+bmi1+bmi2", "x86_64+avx2+bmi1+bmi2"))]
        $($function)*
    };
}
pub(crate) use vectorised;
