//! The fluid lookup table: a data texel's centre, as two digits per axis.

use glam::{Vec2, Vec4};

pub const BYTE_BASE: f32 = 255.0;
pub const HDR_BASE: f32 = 2048.0;

/// The digits, each below `base`, that point at a column or a row of a texture with so many.
pub fn digits(texel: usize, size: usize, base: usize) -> [usize; 2] {
    let both = (2 * texel + 1) * base * base / (2 * size);
    [both / base, both % base]
}

/// The UV at which to sample the data textures.
#[inline]
pub fn decode(texel: Vec4, base: f32) -> Vec2 {
    Vec2::new(texel.x + texel.y / base, 1.0 - (texel.z + texel.w / base))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_example() {
        assert_eq!([digits(904, 1024, 255), digits(4, 17, 255)], [[225, 61], [67, 127]]);
        assert_eq!([digits(904, 1024, 2048), digits(4, 17, 2048)], [[1809, 0], [542, 240]]);
        for (texel, base) in [([225., 61., 67., 127.], BYTE_BASE), ([1809., 0., 542., 240.], HDR_BASE)] {
            let uv = decode(Vec4::from(texel) / base, base);
            assert!(Vec2::new(uv.x * 1024.0, (1.0 - uv.y) * 17.0).abs_diff_eq(Vec2::new(904.5, 4.5), 0.011));
        }
    }
}
