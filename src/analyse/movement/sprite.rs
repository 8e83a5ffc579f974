//! Particles, each followed through its life.

use crate::analyse::footprint;
use crate::analyse::slots::Slots;
use crate::analyse::surveyed::Surveyed;
use crate::base::error::Result;
use crate::base::memory;

pub struct SpriteMovement<'a> {
    pub source: Surveyed<'a>,
    pub slots: Slots,
    /// If another attribute takes the place of the widths, all cards are the widest's size.
    pub has_scales: bool,
}

impl<'a> SpriteMovement<'a> {
    pub fn new(source: Surveyed<'a>, ignores_ids: bool) -> Result<Self> {
        let Surveyed { animation, survey, progress, .. } = source;
        memory::reserve("following its particles", footprint::slots(survey.counts), progress)?;
        let slots =
            if ignores_ids { Slots::by_order(animation, progress)? } else { Slots::assign(animation, progress)? };
        if slots.widest == 0.0 {
            animation.warnings.add("every particle has a width of 0, so nothing will show");
        }
        let has_scales = survey.position_alpha.is_none();
        if !has_scales && slots.widths_vary {
            animation
                .warnings
                .add("--position-alpha takes the place of the widths, so every card is as wide as the widest");
        }
        Ok(Self { source, slots, has_scales })
    }
}
