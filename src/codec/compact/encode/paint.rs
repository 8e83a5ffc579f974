//! Where a layer's colours go: nowhere if all are one, into the mesh if they never change, else into a texture.

use glam::{Vec2, Vec4};

use super::keys::Coded;
use super::limits::Limits;
use super::series::{Frames, Series};
use crate::animation::names;
use crate::asset::texture::Role;
use crate::base::error::Result;
use crate::codec::compact::Constants;
use crate::codec::compact::grid::Ranges;
use crate::codec::compact::record::{self, Format, UV_BITS};
use crate::codec::compact::track::Keys;
use crate::codec::job::Job;
use crate::recipe::choices::Spin;

/// Half a texel of a 2048 map.
pub const UV_STEP: f32 = 1.0 / 4096.0;
const COLOR_STEP: f32 = 1.0 / 255.0;

/// Whether the source may change its colours.
pub fn is_animated(job: &Job) -> bool {
    let changes = job.animation.objects().any(|object| object.animates(names::COLOR) || object.animates(names::ALPHA));
    job.animation.has_uvs_as_color || (changes && job.survey.color.is_some())
}

/// The colour of each vertex, piece or card on each frame.
#[derive(Default)]
pub struct Paints {
    /// None if the colours never change.
    changing: Option<Series<Vec4>>,
    /// Those of the first frame. Empty if there are none.
    first: Vec<Vec4>,
    range: [Vec4; 2],
    step: f32,
}

impl Paints {
    /// For colours that never change.
    pub fn fixed(job: &Job, first: Vec<Vec4>) -> Self {
        let range = range_of(first.iter().map(|&color| [color; 2]));
        Self { first, ..Self::within(job, range) }
    }

    /// `mend` may change the colours of each vertex, piece or card.
    pub fn new(job: &Job, frames: Option<Frames<Vec4>>, mend: impl Fn(&mut [Vec4]) + Sync) -> Result<Self> {
        let Some(frames) = frames else { return Ok(Self::fixed(job, Vec::new())) };
        let (series, ranges) = frames.into_series(job.progress, |_, colors| {
            mend(colors);
            (colors[0], range_of(colors.iter().map(|&color| [color; 2])))
        })?;
        Ok(Self {
            changing: ranges.iter().any(|(_, [low, high])| low != high).then_some(series),
            first: ranges.iter().map(|(first, _)| *first).collect(),
            ..Self::within(job, range_of(ranges.iter().map(|(_, range)| *range)))
        })
    }

    /// For colours that the caller holds.
    pub fn within(job: &Job, range: [Vec4; 2]) -> Self {
        let holds_velocities = job.mode.has_cards() && job.settings.sprite.spin == Some(Spin::Heading);
        let step = match (job.animation.has_uvs_as_color, holds_velocities) {
            (true, _) => UV_STEP,
            (_, true) => (range[1] - range[0]).max_element().max(1e-9) / 1023.0,
            _ => COLOR_STEP,
        };
        Self { range, step, ..Self::default() }
    }

    pub fn exist(&self) -> bool {
        self.range != [Vec4::ONE; 2]
    }

    /// Gives the constants the colours' fields, and a texture if they need one.
    pub fn lay_out(&self, constants: &mut Constants, limits: &Limits) {
        self.lay_out_within(UV_BITS, constants, limits);
    }

    /// The same, where the mesh has so many bits to spare.
    pub fn lay_out_within(&self, room: u32, constants: &mut Constants, limits: &Limits) {
        let bits = Ranges::bits_for(self.range, self.step);
        let is_in_mesh = bits == 0 || (self.changing.is_none() && !self.first.is_empty() && bits <= room);
        let format = if is_in_mesh { Format::None } else { limits.format_for(bits) };
        constants.colors = Ranges::new(self.range, self.step, if is_in_mesh { UV_BITS } else { format.bits() });
        constants.set_format(Role::Col, format);
    }

    /// The UV set of colours that are in the mesh, for the vertices of these slots.
    pub fn uv_set(&self, constants: &Constants, slots: impl Iterator<Item = usize>) -> Option<Vec<Vec2>> {
        let is_in_mesh = constants.format(Role::Col) == Format::None && constants.colors.widths != [0; 4];
        is_in_mesh.then(|| slots.map(|slot| record::to_uv(constants.colors.encode(self.first[slot]))).collect())
    }

    /// None without a texture.
    pub fn coded(&self, constants: &Constants, slot: usize, frames: usize) -> Option<Colors> {
        if constants.format(Role::Col) == Format::None {
            return None;
        }
        let wanted =
            self.changing.as_ref().map_or_else(|| vec![self.first[slot]; frames], |all| all.of(slot).into_owned());
        let encode = |frame: usize| {
            let code = constants.colors.encode(wanted[frame]);
            (code, constants.colors.decode(code))
        };
        let Coded { codes, values } = Coded::new(frames, |frame, earlier, _| wanted[frame] == wanted[earlier], encode);
        Some(Colors { codes, values, wanted, step: self.step })
    }
}

/// Those of one vertex, piece or card, by frame.
pub struct Colors {
    pub codes: Vec<u128>,
    values: Vec<Vec4>,
    wanted: Vec<Vec4>,
    step: f32,
}

pub fn fits(colors: &Option<Colors>, keys: Keys, frame: usize) -> bool {
    colors.as_ref().is_none_or(|Colors { values, wanted, step, .. }| {
        values[keys.now].lerp(values[keys.next], keys.share).abs_diff_eq(wanted[frame], *step)
    })
}

/// Room for the colours of so many vertices, pieces or cards: on every frame if they may change, else on the first.
pub fn frames(job: &Job, count: usize) -> Result<(usize, Option<Frames<Vec4>>)> {
    let painted = if is_animated(job) { job.animation.frame_count() } else { job.survey.color.is_some().into() };
    Ok((painted, if painted > 0 { Some(Frames::new(count, painted)?) } else { None }))
}

/// White if there are none.
fn range_of(ranges: impl Iterator<Item = [Vec4; 2]>) -> [Vec4; 2] {
    ranges.reduce(|[low, high], [own_low, own_high]| [low.min(own_low), high.max(own_high)]).unwrap_or([Vec4::ONE; 2])
}
