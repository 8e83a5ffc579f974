//! Values as the textures of one bake hold them.

use glam::{Vec2, Vec3, Vec4};

use super::data::Data;
use super::format::{Format, compresses_normals, has_rotations, most_texel_bytes};
use super::{Job, size};
use crate::analyse::survey::Survey;
use crate::animation::paint::{LARGEST, Paint, Span};
use crate::asset::axes::Target;
use crate::asset::texture::{Role, Texels, TextureWriter};
use crate::asset::{Embedded, Mode, Precision, Shader};
use crate::base::error::{Error, Result};
use crate::base::limits::SIDEFX_UNREAL_REACH;
use crate::base::simd::vectorised;
use crate::base::text;
use crate::codec::vat3::bounds::{Style, denormalise, normalise};
use crate::codec::vat3::decode::runs::Reading;
use crate::codec::vat3::layout::{self, Layout};
use crate::codec::vat3::normals::{NormalCodes, frame_rotation};
use crate::codec::vat3::split;
use crate::geometry::Aabb;
use crate::geometry::tangent_frames::TangentFrames;
use crate::recipe::choices::SurfaceUvs;

const UNIT: Span = Span(0.0, 1.0);
/// The code for a larger one is too near 1 to be read well.
const LARGEST_SCALE: f32 = 1024.0;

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
    /// Whether the second position texture's alpha holds that of a fluid's colour, whose own place V has taken.
    pub holds_opacity: bool,
    pub uses_alpha: bool,
    /// Of the rotation, colour and spare colour textures, where there is one.
    others: [Option<Precision>; 3],
    /// Whether there is a texture of a flipbook's cells.
    has_cells: bool,
}

impl Storage {
    /// `content` is everything that must be inside the box, in source space. `codes` are the mode's own.
    pub fn new(job: &Job, mode: Mode, format: Format, content: Aabb, layout: Layout, codes: Embedded) -> Result<Self> {
        let (settings, precision, is_surface) = (job.settings, format.position, mode.animates_normals());
        let holds_opacity = mode.remeshes() && codes.flag && job.survey.is_translucent;
        let splits = settings.textures.split_positions == Some(true) || format.splits || holds_opacity;
        let pads = settings.textures.pad == Some(true);
        let size = Vec2::new(layout.width as f32, layout.height() as f32);
        let padded = size.map(|side| layout::padded(side as usize, pads) as f32);
        let Survey { color, spare_color: spare, position_alpha: scalar, .. } = *job.survey;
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
        if job.is_out_of_reach(content) {
            let [reach, limit] = [content.reach(), SIDEFX_UNREAL_REACH].map(text::length);
            let message =
                format!("it reaches {reach} from the origin, and SideFX's Unreal functions play up to {limit}");
            return Err(Error::limit(message, "use --recenter or --shader vatkit, or check --source-scale"));
        }
        let bounds = match job.shader {
            Shader::Vatkit => wanted.encode_for_parameters(content.grown(rounding), job.target)?,
            Shader::Sidefx => wanted.encode(content.grown(rounding), job.target, Style::Safe)?,
        };
        let codes = Embedded::as_shaders_read(bounds, job.target);
        if pads && !(codes.used * padded).abs_diff_eq(size, 0.25) {
            let message =
                format!("{} from the origin, the bounds cannot record --pad exactly", text::length(content.reach()));
            return Err(Error::limit(message, "add --recenter, or leave out --pad"));
        }

        let uvs = job.surface_uvs(mode);
        let holds_data =
            uvs != SurfaceUvs::Nowhere || (mode.has_pieces() && settings.rigid.smooth_trajectories == Some(true));
        let may_be_half = settings.allows_hdr();
        let for_colors =
            |fits: bool| if may_be_half && (precision.is_hdr() || !fits) { Precision::Half } else { precision };
        let within = |span: Span| {
            // The Gamma colour space spoils only negative values.
            let is_bright = settings.avoids_exr() && settings.textures.image_format.is_none() && span.0 >= 0.0;
            if is_bright && !span.is_within(UNIT) { Precision::Half } else { for_colors(span.is_within(UNIT)) }
        };
        let for_data = if may_be_half && job.uvs_need_float(mode) { Precision::Float } else { for_colors(false) };
        let compresses = compresses_normals(settings, mode);
        let storage = Self {
            format,
            target: job.target,
            bounds,
            codes,
            normal_codes: compresses.then(|| NormalCodes::of(precision, None)),
            splits,
            pads,
            holds_scalar: scalar.is_some(),
            holds_opacity,
            uses_alpha: !is_surface || compresses || scalar.is_some() || uvs == SurfaceUvs::Alphas || codes.flag,
            others: [
                has_rotations(settings, mode).then_some(format.rotation),
                if holds_data { Some(for_data) } else { color.map(within) },
                spare.map(within),
            ],
            has_cells: mode.has_cards() && settings.flipbook.flipbook.is_some(),
        };
        // A fluid's layout is that of its lookup table.
        if !mode.remeshes() {
            let cells = if settings.flipbook.flipbook.is_some() { Precision::Half.bytes_per_texel() } else { 0 };
            let bytes_of = |frames: usize, texel: usize| layout.texels_for(frames, pads) * (texel + cells);
            let bytes = bytes_of(layout.frames, storage.texel_bytes());
            if !size::fits_memory(settings, bytes) {
                return Err(storage.too_much_memory(job, bytes, bytes_of));
            }
        }
        Ok(storage)
    }

    /// The refusal of textures that take `bytes` or more. `bytes_of` gives what so many frames take, with texels of a size.
    pub fn too_much_memory(&self, job: &Job, bytes: usize, bytes_of: impl Fn(usize, usize) -> usize) -> Error {
        let Job { animation, settings, mode, .. } = *job;
        let is_stated = settings.precision.and_then(|choice| choice.fixed()).is_some();
        if is_stated && !mode.has_pieces() {
            return size::refusal(animation, settings, bytes, |frames| bytes_of(frames, self.texel_bytes()), "");
        }
        // Only encoding tells the precision, and the advice must hold for whichever that is.
        let most = most_texel_bytes(settings, mode, self.color_textures());
        let caveat = if is_stated { "" } else { size::ANY_PRECISION };
        size::refusal(animation, settings, bytes, |frames| bytes_of(frames, most), caveat)
    }

    /// The position texel for a position or offset in source space.
    #[inline]
    pub fn position(&self, source: Vec3, alpha: f32) -> Vec4 {
        let value = self.target.point(source);
        if self.format.position.is_hdr() { value } else { normalise(value, self.bounds) }.extend(alpha)
    }

    /// The same for the way from each rest position to its point, with an alpha of 1.
    pub fn offsets(&self, points: &[Vec3], rests: &[Vec3], texels: &mut [Vec4]) {
        offsets(self, points, rests, bytemuck::cast_slice_mut(texels));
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

    /// The rotation texels for unit normals and tangents in source axes.
    pub fn tangent_frames<const N: usize>(&self, frames: &TangentFrames<N>, texels: &mut Vec<[Vec4; N]>) {
        texels.resize(frames.normals.len(), [Vec4::ZERO; N]);
        rotations(self, frames, bytemuck::cast_slice_mut(texels.as_flattened_mut()));
    }

    /// Whether textures hold the normals. If not, those of the mesh play.
    pub fn holds_normals(&self) -> bool {
        self.normal_codes.is_some() || self.others[0].is_some()
    }

    /// The box in source space.
    pub fn room(&self) -> Aabb {
        self.bounds.map(|corner| self.target.source_point(corner))
    }

    pub fn reading(&self) -> Reading {
        Reading { target: self.target, hdr: self.codes.hdr, bounds: self.bounds }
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

    /// In the order of [`Role::ALL`].
    fn precisions(&self) -> [Option<Precision>; 5] {
        let [rot, col, col2] = self.others;
        [Some(self.format.position), self.splits.then_some(self.format.position), rot, col, col2]
    }

    /// Of one texel in each texture.
    pub fn texel_bytes(&self) -> usize {
        self.precisions().into_iter().flatten().map(Precision::bytes_per_texel).sum()
    }

    /// The textures of colours, or of data in their place, in halves. One of floats counts twice, and one for opacity may be that.
    fn color_textures(&self) -> usize {
        let halves = |precision: &Precision| 1 + usize::from(*precision == Precision::Float);
        self.others[1..].iter().flatten().map(halves).sum::<usize>() + 2 * usize::from(self.holds_opacity)
    }

    fn textures(&self) -> impl Iterator<Item = (Role, Precision)> {
        let usual =
            Role::ALL.into_iter().zip(self.precisions()).filter_map(|(role, precision)| Some((role, precision?)));
        usual.chain(self.has_cells.then_some((Role::Data0, Precision::Half)))
    }

    /// So many blank texels of each texture.
    pub fn data(&self, count: usize) -> Result<Data> {
        self.textures()
            .map(|(role, precision)| Ok((role, Texels::zeros(precision, count)?)))
            .collect::<Result<_>>()
            .map(Data)
    }

    pub fn writers(&self) -> Vec<TextureWriter> {
        let uses_alpha =
            |role: Role| if role == Role::Pos2 { self.holds_opacity } else { role != Role::Pos || self.uses_alpha };
        self.textures().map(|(role, precision)| TextureWriter::new(role, precision, uses_alpha(role))).collect()
    }
}

vectorised! {
    fn rotations<const N: usize>(storage: &Storage, frames: &TangentFrames<N>, texels: &mut [[f32; 4]]) {
        let turn = storage.target.axes.matrix() * storage.target.axes.handedness();
        let (scale, shift) = if storage.format.rotation.is_hdr() { (1.0, 0.0) } else { (0.5, 0.5) };
        for ((normals, tangents), texels) in frames.normals.iter().zip(&*frames.tangents).zip(texels.as_chunks_mut::<N>().0) {
            for (lane, texel) in texels.iter_mut().enumerate() {
                let (axis, w) = frame_rotation(normals.lane(lane), tangents.lane(lane));
                let axis = turn * axis * scale + shift;
                *texel = [axis.x, axis.y, axis.z, w * scale + shift];
            }
        }
    }
}

vectorised! {
    fn offsets(storage: &Storage, points: &[Vec3], rests: &[Vec3], texels: &mut [[f32; 4]]) {
        let (turn, units) = (storage.target.axes.matrix(), storage.target.units_per_metre);
        let (bounds, is_hdr) = (storage.bounds, storage.format.position.is_hdr());
        for ((point, rest), texel) in points.iter().zip(rests).zip(texels) {
            let value = turn * (point - rest) * units;
            let value = if is_hdr { value } else { normalise(value, bounds) };
            *texel = [value.x, value.y, value.z, 1.0];
        }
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
