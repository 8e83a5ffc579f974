//! The values besides positions and normals that textures and vertex colours carry.

use glam::Vec4;

use super::{Attribute, Frame, Scope, Shape, names};
use crate::geometry::{Site, Triangles};

/// What a half can hold.
pub const LARGEST: f32 = 65504.0;

#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Paint {
    pub color: Vec4,
    pub spare: Vec4,
    /// For position alpha, in x.
    pub scalar: Vec4,
}

impl Paint {
    pub const ATTRIBUTES: [&str; 5] =
        [names::COLOR, names::ALPHA, names::SPARE_COLOR, names::SPARE_ALPHA, names::SCALAR];

    pub fn bits(self) -> [u32; 12] {
        bytemuck::cast(self)
    }
}

/// The lowest and the highest of some numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span(pub f32, pub f32);

impl Span {
    pub fn of(values: impl IntoIterator<Item = f32>) -> Option<Self> {
        values.into_iter().map(|value| Self(value, value)).reduce(Self::union)
    }

    /// The same for a long list of finite numbers, and much faster.
    pub fn of_slice(values: &[f32]) -> Option<Self> {
        let (runs, rest) = values.as_chunks::<16>();
        let [mut lows, mut highs] = [[*values.first()?; 16]; 2];
        for run in runs {
            for (lane, &value) in run.iter().enumerate() {
                lows[lane] = if value < lows[lane] { value } else { lows[lane] };
                highs[lane] = if value > highs[lane] { value } else { highs[lane] };
            }
        }
        Self::of(lows.into_iter().chain(highs).chain(rest.iter().copied()))
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 >= other.0 && self.1 <= other.1
    }
}

/// An attribute of up to four numbers and one for its alpha, read together.
#[derive(Clone, Copy)]
pub struct Colors<'a>([Option<&'a Attribute>; 2]);

impl<'a> Colors<'a> {
    /// Particles have no faces or corners to read from.
    pub fn of(shape: &'a Shape, names: [&str; 2], as_particles: bool) -> Self {
        let usable = |attribute: &&Attribute| !as_particles || matches!(attribute.scope, Scope::Point | Scope::Object);
        Self(names.map(|name| shape.attribute(name).filter(usable)))
    }

    /// The colour, the spare colour and the scalar.
    pub fn all_of(shape: &'a Shape, as_particles: bool) -> [Self; 3] {
        [[names::COLOR, names::ALPHA], [names::SPARE_COLOR, names::SPARE_ALPHA], ["", names::SCALAR]]
            .map(|names| Self::of(shape, names, as_particles))
    }

    /// `None` without values.
    pub fn span(self) -> Option<Span> {
        let [color, alpha] = self.0;
        let alphas = alpha.into_iter().flat_map(|alpha| alpha.values.iter().step_by(alpha.arity));
        color
            .and_then(|color| Span::of_slice(&color.values))
            .into_iter()
            .chain(Span::of(alphas.copied()))
            .reduce(Span::union)
    }

    /// `None` without values.
    pub fn alpha_span(self) -> Option<Span> {
        match self.0 {
            [_, Some(alpha)] => Span::of(alpha.values.iter().step_by(alpha.arity).copied()),
            [Some(color), None] if color.arity > 3 => Span::of(color.values.chunks(color.arity).map(|lanes| lanes[3])),
            _ => None,
        }
    }

    /// White where there is none.
    #[inline]
    pub fn at(self, site: Site) -> Vec4 {
        let color = self.0[0].map_or(Vec4::ONE, |color| color.at(site, Vec4::ONE));
        self.0[1]
            .map_or(color, |alpha| color.with_w(alpha.scalar(site)))
            .clamp(Vec4::splat(-LARGEST), Vec4::splat(LARGEST))
    }
}

impl Frame {
    /// Reads what [`Paint::ATTRIBUTES`] hold at any site.
    pub fn paint(&self, as_particles: bool) -> impl Fn(Site) -> Paint {
        let objects = Vec::from_iter(self.objects.iter().map(|object| Colors::all_of(&object.shape, as_particles)));
        move |site| {
            let [color, spare, scalar] = objects[site.object as usize].map(|colors| colors.at(site));
            Paint { color, spare, scalar: Vec4::X * scalar.w }
        }
    }

    /// One for each corner, or none if no object has any.
    pub fn vertex_colors(&self, triangles: &Triangles) -> Vec<Vec4> {
        let of =
            |object: usize| Colors::of(&self.objects[object].shape, [names::VERTEX_COLOR, names::VERTEX_ALPHA], false);
        let objects = Vec::from_iter((0..self.objects.len()).map(of));
        let exist = objects.iter().any(|colors| colors.span().is_some());
        triangles.sites().take_while(|_| exist).map(|site| objects[site.object as usize].at(site)).collect()
    }
}

/// A colour channel as textures hold it, from one that is encoded for a screen.
pub fn linear_from_srgb(srgb: f64) -> f64 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

pub fn srgb_from_linear(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
