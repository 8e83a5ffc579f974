//! An engine's axes and unit, and what the format stores differently in each.

use glam::{Vec2, Vec3, Vec4, vec3, vec4};
use half::f16;

#[derive(Clone, PartialEq)]
pub struct Space {
    pub axes: String,
    pub units: f32,
}

impl Space {
    pub fn unity() -> Self {
        Self { axes: "left-y".into(), units: 1.0 }
    }

    /// A texture's vector, in source axes and metres.
    pub fn point(&self, stored: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = stored / self.units;
        match &*self.axes {
            "left-y" => vec3(-x, y, z),
            "left-z" => vec3(x, z, y),
            "right-z" => vec3(x, z, -y),
            _ => vec3(x, y, z),
        }
    }

    /// A texture's quaternion, in source axes.
    pub fn rotation(&self, stored: Vec4) -> Vec4 {
        let [x, y, z, w] = stored.to_array();
        match &*self.axes {
            "left-y" => vec4(x, -y, -z, w),
            "left-z" => vec4(-x, -z, -y, w),
            "right-z" => vec4(x, z, -y, w),
            _ => stored,
        }
    }

    /// A piece's rotation in source axes, from its three stored components and the number of the dropped one.
    pub fn piece_rotation(&self, stored: Vec4, dropped: u32) -> Vec4 {
        let [r, g, b, _] = stored.to_array();
        let l = (1.0 - r * r - g * g - b * b).sqrt();
        self.rotation(match (&*self.axes, dropped) {
            ("left-z", 1) => vec4(-l, g, b, -r),
            (_, 1) => vec4(l, g, b, r),
            ("left-y", 2) | ("left-z" | "right-z", 3) => vec4(r, -l, b, -g),
            ("left-y", 3) | ("left-z", 2) => vec4(r, g, -l, -b),
            ("right-y", 2) => vec4(r, l, b, g),
            (_, 2 | 3) => vec4(r, g, l, b),
            _ => vec4(r, g, b, l),
        })
    }

    /// From UV2 and UV3 as the FBX has them. Unity reads only the plain form.
    pub fn pivot(&self, second: Vec2, third: Vec2) -> Vec3 {
        let (high, low) = (1.0 - second.y, 1.0 - third.y);
        if high.abs() <= 0.001 || *self == Self::unity() {
            return vec3(second.x, third.x, low);
        }
        let [upper, lower] = [high, low].map(|carrier| u32::from(f16::from_f32(carrier).to_bits()));
        let [upper, lower] = [upper, lower].map(|bits| (bits & 0x8000) >> 3 | (bits & 0x1ffe) >> 1);
        let carried = f32::from_bits(upper << 19 | lower << 6);
        match low.abs() >= 2.0 {
            true => carried * vec3(second.x, (1.0 - second.x.powi(2) - third.x.powi(2)).sqrt(), third.x),
            false => vec3(second.x, carried, third.x),
        }
    }
}
