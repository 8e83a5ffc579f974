//! Transform nodes: a stack of operations whose numbers may be animated.

use std::sync::OnceLock;

use glam::{DAffine3, DMat4, DVec3};

use super::archive::{Archive, Properties, Samples};
use crate::clip::{Sampling, blend_transforms};
use crate::error::{Error, Result};

/// Kept small, since a frame of a thousand pieces is as slow as fetching them from memory.
pub struct Xform {
    operations: Box<[u8]>,
    values: Option<Samples>,
    /// The first and the last sample, which a piece has on every frame before it moves and after it has landed.
    ends: [OnceLock<DAffine3>; 2],
    inherits: Option<Box<Samples>>,
    /// Set when `inherits` never changes, which saves a read per piece and frame.
    always_inherits: Option<bool>,
}

impl Xform {
    pub fn new(archive: &Archive, schema: &Properties) -> Result<Self> {
        let operations = schema.samples(".ops").map_or(Ok(Vec::new()), |ops| archive.numbers(&ops, 0))?.into();
        let (values, inherits) = (schema.samples(".vals"), schema.samples(".inherits").map(Box::new));
        let mut xform = Self { operations, values, inherits, always_inherits: None, ends: Default::default() };
        // So that a damaged one is named with its path.
        xform.matrix(archive, xform.values.as_ref().map_or(0.0, |values| values.sampling.time(0)))?;
        if xform.inherits.as_deref().is_none_or(Samples::is_constant) {
            xform.always_inherits = Some(xform.inherits(archive, 0.0)?);
        }
        Ok(xform)
    }

    pub fn samplings(&self) -> impl Iterator<Item = &Sampling> {
        self.values.iter().chain(self.inherits.as_deref()).map(|samples| &samples.sampling)
    }

    pub fn inherits(&self, archive: &Archive, time: f64) -> Result<bool> {
        match (self.always_inherits, &self.inherits) {
            (None, Some(inherits)) => Ok(archive.numbers_at::<u8>(inherits, time)? != [0]),
            (always, _) => Ok(always.unwrap_or(true)),
        }
    }

    #[inline]
    pub fn matrix(&self, archive: &Archive, time: f64) -> Result<DAffine3> {
        let Some(values) = &self.values else { return Ok(DAffine3::IDENTITY) };
        let sample = |index| {
            let end = values.end_at(index).map(|end| &self.ends[end]);
            if let Some(&known) = end.and_then(OnceLock::get) {
                return Ok(known);
            }
            compose(&self.operations, &archive.numbers(values, index)?)
                .inspect(|&matrix| _ = end.map(|end| end.set(matrix)))
        };
        match (!values.is_constant()).then(|| values.sampling.bracket(time)) {
            Some(at) if at.blend > 0.0 => Ok(blend_transforms(sample(at.before)?, sample(at.before + 1)?, at.blend)),
            at => sample(at.map_or(0, |at| at.before)),
        }
    }
}

/// The last operation is the first to act on a point. Angles are in degrees.
fn compose(operations: &[u8], mut values: &[f64]) -> Result<DAffine3> {
    let mut take = |count: usize| values.split_off(..count).ok_or_else(|| Error::damaged("a transform lacks values"));
    let mut matrix = DAffine3::IDENTITY;
    for (index, operation) in operations.iter().enumerate() {
        // The low four bits only hint at what the operation was called in its DCC.
        let own = match operation >> 4 {
            0 => DAffine3::from_scale(DVec3::from_slice(take(3)?)),
            1 => DAffine3::from_translation(DVec3::from_slice(take(3)?)),
            2 => {
                let (axis, angle) = (DVec3::from_slice(take(3)?), take(1)?[0].to_radians());
                axis.try_normalize().map_or(DAffine3::IDENTITY, |axis| DAffine3::from_axis_angle(axis, angle))
            }
            3 => DAffine3::from_mat4(DMat4::from_cols_slice(take(16)?)),
            axis @ 4..=6 => DAffine3::from_axis_angle(DVec3::AXES[usize::from(axis - 4)], take(1)?[0].to_radians()),
            _ => return Err(Error::damaged("a transform has an unknown operation")),
        };
        matrix = if index == 0 { own } else { matrix * own };
    }
    Ok(matrix)
}
