//! Values as the textures of one bake hold them.

use glam::{Vec3, Vec4};

use super::Job;
use crate::clip::Aabb;
use crate::error::Result;
use crate::texture::{Role, Texture};
use crate::vat3::Precision;
use crate::vat3::axes::Target;
use crate::vat3::bounds::{Embedded, Style, denormalise, normalise};

/// One flag in the bounds covers both textures, so either both are 8-bit or neither is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    pub position: Precision,
    pub rotation: Precision,
}

impl Format {
    /// Rotations gain nothing from float, unless a spin needs it.
    pub fn usual(position: Precision) -> Self {
        Self { position, rotation: position.min(Precision::Half) }
    }
}

#[derive(Clone, Copy)]
pub struct Storage {
    pub format: Format,
    pub target: Target,
    /// With the codes, in target axes and units.
    pub bounds: Aabb,
    /// `None` if the source has no colour.
    color: Option<Precision>,
}

impl Storage {
    /// `content` is everything that must be inside the box, in source space.
    pub fn new(job: &Job, format: Format, content: Aabb, embedded: Embedded) -> Result<Self> {
        // Room for rounding, which could carry a vertex on the edge outside the culling box.
        let rounding = match format.position {
            Precision::Byte => 0.0,
            Precision::Half => 1e-3 * content.diagonal(),
            Precision::Float => 1e-6 * content.reach(),
        };
        let bounds = embedded.encode(content.grown(rounding), job.target, Style::Safe)?;
        let bytes = format.position == Precision::Byte && job.survey.colors_fit_bytes;
        let color = job.survey.has_color.then_some(if bytes { Precision::Byte } else { Precision::Half });
        Ok(Self { format, target: job.target, bounds, color })
    }

    /// The position texel for a position or offset in source space.
    #[inline]
    pub fn position(&self, source: Vec3, alpha: f32) -> Vec4 {
        let value = self.target.point(source);
        if self.format.position.is_hdr() { value } else { normalise(value, self.bounds) }.extend(alpha)
    }

    /// The rotation texel for signed values in target axes.
    #[inline]
    pub fn rotation(&self, signed: Vec4) -> Vec4 {
        if self.format.rotation.is_hdr() { signed } else { signed * 0.5 + 0.5 }
    }

    /// The rotation texel for a tangent frame in source axes.
    #[inline]
    pub fn tangent_frame(&self, source: [f32; 4]) -> Vec4 {
        self.rotation(self.target.axes.rotation(glam::Quat::from_array(source)).into())
    }

    /// The largest rounding among some positions or offsets, in metres.
    pub fn largest_rounding(&self, values: impl Iterator<Item = Vec3>) -> f32 {
        let rounding = |source: Vec3| {
            let stored = self.position(source, 1.0).truncate().map(|lane| self.format.position.round(lane));
            let read = if self.format.position.is_hdr() { stored } else { denormalise(stored, self.bounds) };
            self.target.source_point(read).distance(source)
        };
        values.map(rounding).fold(0.0, f32::max)
    }

    pub fn position_texture(&self, width: usize, height: usize) -> Result<Texture> {
        Texture::new(Role::Pos, width, height, self.format.position)
    }

    pub fn rotation_texture(&self, width: usize, height: usize) -> Result<Texture> {
        Texture::new(Role::Rot, width, height, self.format.rotation)
    }

    pub fn color_texture(&self, width: usize, height: usize) -> Result<Option<Texture>> {
        self.color.map(|precision| Texture::new(Role::Col, width, height, precision)).transpose()
    }
}
