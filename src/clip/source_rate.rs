//! A resampled clip's own frames, for particles that cannot be blended to the times between them.

use super::{Clip, Placed};
use crate::error::Result;

impl Clip {
    /// The same animation on the source's frames, if it is resampled.
    pub fn at_source_rate(&self) -> Option<Self> {
        if self.derivation.is_some() || !self.parts.iter().any(|part| part.timeline.is_resampled()) {
            return None;
        }
        let (mut parts, mut first_frame) = (self.parts.clone(), 0);
        for part in &mut parts {
            part.timeline.return_to_source_rate();
            part.first_frame = first_frame;
            first_frame = part.frames().end;
        }
        Some(Self {
            parts,
            objects: self.objects.clone(),
            facts: self.facts.clone(),
            aliases: self.aliases.clone(),
            offset: self.offset,
            mirrored: self.mirrored.clone(),
            unidentified: None,
            derivation: None,
            warnings: self.warnings.clone(),
        })
    }

    /// Gives the objects whose particles cannot be told apart the source's last frame before this one.
    pub(super) fn hold_unidentified(&self, frame: f64, attributes: &[&str], objects: &mut [Placed]) -> Result<()> {
        let Some(held) = self.unidentified.as_ref().filter(|held| !held.is_empty()) else { return Ok(()) };
        let part = self.part_of(frame as usize);
        let time = part.timeline.last_source_time(frame - part.first_frame as f64);
        let selection = Vec::from_iter(held.iter().map(|&object| part.selection[object]));
        let sampled = part.scene.sampler.sample(time, &selection, attributes, &self.warnings)?;
        held.iter().zip(sampled).for_each(|(&object, placed)| objects[object] = placed);
        Ok(())
    }
}
