//! Values as the textures of one bake hold them.

use glam::{Vec2, Vec3, Vec4};

use super::Job;
use crate::clip::Aabb;
use crate::clip::paint::{LARGEST, Paint, Span};
use crate::error::{Error, Result};
use crate::recipe::choices::{Output, SurfaceUvs};
use crate::text;
use crate::texture::{RUN, Role, Rows, Texture};
use crate::vat3::axes::Target;
use crate::vat3::bounds::{Embedded, Style, denormalise, normalise};
use crate::vat3::layout::{self, Layout};
use crate::vat3::normals::NormalCodes;
use crate::vat3::{Mode, Precision, split};

const UNIT: Span = Span(0.0, 1.0);
/// The code for a larger one is too near 1 to be read well.
const LARGEST_SCALE: f32 = 1024.0;

/// One flag in the bounds covers both textures, so either both are scaled into 0 to 1 or neither is.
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
    /// As the shaders read them.
    pub codes: Embedded,
    pub normal_codes: Option<&'static NormalCodes>,
    pub splits: bool,
    pub pads: bool,
    /// Whether position alpha holds the attribute of --position-alpha.
    pub holds_scalar: bool,
    uses_alpha: bool,
    /// Of the rotation, colour and spare colour textures, where there is one.
    others: [Option<Precision>; 3],
}

impl Storage {
    /// `content` is everything that must be inside the box, in source space. `codes` are the mode's own.
    pub fn new(job: &Job, mode: Mode, format: Format, content: Aabb, layout: Layout, codes: Embedded) -> Result<Self> {
        let (settings, precision, is_surface) =
            (job.settings, format.position, matches!(mode, Mode::Soft | Mode::Fluid));
        let (splits, pads) = (settings.textures.split_positions == Some(true), settings.textures.pad == Some(true));
        let size = Vec2::new(layout.width as f32, layout.height() as f32);
        let padded = size.map(|side| layout::padded(side as usize, pads) as f32);
        let [color, spare, scalar] = job.survey.paint;
        let wanted = Embedded {
            hdr: precision.is_hdr(),
            split_positions: splits,
            rows_per_frame: layout.rows_per_frame,
            used: size / padded,
            max_scale: scalar.map_or(codes.max_scale, |span| scale_above(span.1.min(LARGEST_SCALE))),
            ..codes
        };
        // Room for rounding, which could carry a vertex on the edge outside the culling box.
        let rounding = match precision {
            Precision::Byte | Precision::Short => 0.0,
            Precision::Half => 1e-3 * content.diagonal(),
            Precision::Float => 1e-6 * content.reach(),
        };
        let bounds = wanted.encode(content.grown(rounding), job.target, Style::Safe)?;
        let codes = Embedded::as_shaders_read(bounds, job.target);
        if pads && !(codes.used * padded).abs_diff_eq(size, 0.25) {
            let message =
                format!("{} from the origin, the bounds cannot record --pad exactly", text::length(content.reach()));
            return Err(Error::limit(message, "add --recenter, or leave out --pad"));
        }

        let uvs = settings.fluid.surface_uvs.filter(|_| mode == Mode::Fluid);
        let holds_data = uvs.is_some() || (mode == Mode::Rigid && settings.rigid.smooth_trajectories == Some(true));
        let may_be_half = settings.textures.image_format.is_none_or(|format| format.holds(Precision::Half));
        let for_colors =
            |fits: bool| if may_be_half && (precision.is_hdr() || !fits) { Precision::Half } else { precision };
        let within = |span: Span| for_colors(span.is_within(UNIT));
        let compresses = is_surface && settings.textures.compress_normals == Some(true);
        let turns = mode != Mode::Sprite && !compresses && !settings.files.lacks(Output::Rotation);
        Ok(Self {
            format,
            target: job.target,
            bounds,
            codes,
            normal_codes: compresses.then(|| NormalCodes::of(precision)),
            splits,
            pads,
            holds_scalar: scalar.is_some(),
            uses_alpha: !is_surface || compresses || scalar.is_some() || uvs == Some(SurfaceUvs::Alphas),
            others: [
                turns.then_some(format.rotation),
                if holds_data { Some(for_colors(false)) } else { color.map(within) },
                spare.map(within),
            ],
        })
    }

    /// The position texel for a position or offset in source space.
    #[inline]
    pub fn position(&self, source: Vec3, alpha: f32) -> Vec4 {
        let value = self.target.point(source);
        if self.format.position.is_hdr() { value } else { normalise(value, self.bounds) }.extend(alpha)
    }

    /// The attribute of --position-alpha, as a share of the largest scale.
    pub fn scalar(&self, paint: Paint) -> f32 {
        paint.scalar.x / self.codes.max_scale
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
        let precision = self.format.position;
        let round = |lane: f32| match split(lane, precision) {
            [first, second] if self.splits => first + 0.01 * precision.round(second),
            _ => precision.round(lane),
        };
        let rounding = |source: Vec3| {
            let stored = self.position(source, 1.0).truncate().map(round);
            let read = if precision.is_hdr() { stored } else { denormalise(stored, self.bounds) };
            self.target.source_point(read).distance(source)
        };
        values.map(rounding).fold(0.0, f32::max)
    }

    /// Blank textures of one size.
    pub fn data(&self, width: usize, height: usize) -> Result<Data> {
        let [rot, col, col2] = self.others;
        let precisions = [Some(self.format.position), self.splits.then_some(self.format.position), rot, col, col2];
        let texture = |(role, precision): (Role, Option<Precision>)| {
            let uses_alpha = role != Role::Pos2 && (role != Role::Pos || self.uses_alpha);
            Some(Texture::new(role, width, height, precision?).map(|texture| Texture { uses_alpha, ..texture }))
        };
        Role::ALL.into_iter().zip(precisions).filter_map(texture).collect::<Result<_>>().map(Data)
    }
}

/// A power of two, so that full size is stored exactly.
pub fn scale_above(largest: f32) -> f32 {
    2_f32.powi(largest.max(1.0).log2().ceil() as i32)
}

/// What a texture of this precision holds without clamping.
pub fn range_of(precision: Precision) -> Span {
    if precision.is_hdr() { Span(-LARGEST, LARGEST) } else { UNIT }
}

/// The textures that have a texel for each slot or point.
pub struct Data(pub Vec<Texture>);

/// A part of each that one thread may fill.
pub struct DataRows<'a>(Vec<(Role, Rows<'a>)>);

impl Data {
    pub fn rows(&mut self) -> DataRows<'_> {
        DataRows(self.0.iter_mut().map(|texture| (texture.role, texture.rows())).collect())
    }
}

impl<'a> DataRows<'a> {
    /// Takes the first `count` texels off the front.
    pub fn take(&mut self, count: usize) -> Self {
        Self(self.0.iter_mut().map(|(role, rows)| (*role, rows.take(count))).collect())
    }

    fn of(&mut self, role: Role) -> Option<&mut Rows<'a>> {
        self.0.iter_mut().find(|(own, _)| *own == role).map(|(_, rows)| rows)
    }

    /// Does nothing if the bake has no such texture.
    pub fn write(&mut self, role: Role, start: usize, texels: &[Vec4]) {
        self.of(role).into_iter().for_each(|rows| rows.write(start, texels));
    }

    pub fn write_positions(&mut self, start: usize, texels: &[Vec4]) {
        let Some(precision) = self.of(Role::Pos2).map(|rows| rows.precision()) else {
            return self.write(Role::Pos, start, texels);
        };
        for (start, run) in (start..).step_by(RUN).zip(texels.chunks(RUN)) {
            for (part, role) in [Role::Pos, Role::Pos2].into_iter().enumerate() {
                let of = |texel: &Vec4| {
                    texel.truncate().map(|lane| split(lane, precision)[part]).extend([texel.w, 1.0][part])
                };
                self.write(role, start, &Vec::from_iter(run.iter().map(of)));
            }
        }
    }

    pub fn write_colors(&mut self, start: usize, paints: impl Iterator<Item = Paint> + Clone) {
        if let Some(rows) = self.of(Role::Col) {
            rows.write(start, &Vec::from_iter(paints.clone().map(|paint| paint.color)));
        }
        if let Some(rows) = self.of(Role::Col2) {
            rows.write(start, &Vec::from_iter(paints.map(|paint| paint.spare)));
        }
    }
}
