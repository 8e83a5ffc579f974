//! The error of a layer of cards.

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Measure;
use crate::analyse::movement::SpriteMovement;
use crate::analyse::particles::{self, Particle};
use crate::asset::report::MeasuredError;
use crate::base::error::Result;
use crate::codec::largest_error::{self, Deviation, LargestError};
use crate::codec::play::Moment;
use crate::codec::play::Player;

/// Those that are measured together, since a compact card's keys lie together.
const FRAMES: usize = 8;

pub struct SpriteMeasure<'a> {
    pub movement: &'a SpriteMovement<'a>,
    pub player: Player<'a>,
    pub starts: &'a [usize],
}

impl SpriteMeasure<'_> {
    /// A card is off by its centre's error, or by that of its edge if its size is worse.
    fn compare(&self, moment: &Moment, slot: u32, particle: &Particle, largest: &mut LargestError) {
        let card = moment.particle(self.starts[slot as usize]);
        let width = if self.movement.has_scales { particle.width } else { self.movement.slots.widest };
        largest.position(self.player.layer.target.source_point(card.centre), particle.position, particle.site);
        largest.position(Vec3::X * card.scale / 2.0, Vec3::X * width / 2.0, particle.site);
    }
}

impl Measure for SpriteMeasure<'_> {
    fn on_frames(&self, give_up: f32) -> Result<MeasuredError> {
        let player = &self.player;
        largest_error::whole_frames(
            self.movement.source.animation,
            self.movement.source.progress,
            FRAMES,
            give_up,
            |(): &mut (), frames| {
                let SpriteMovement { source, slots, .. } = self.movement;
                let mut shown = Vec::new();
                for frame in frames {
                    source.progress.check()?;
                    let (particles, of_slot) =
                        (particles::read(source.animation, frame as f64)?, slots.particles_on(frame, slots.count));
                    shown.push((player.at(frame as f64), particles, of_slot));
                }
                let mut errors = vec![LargestError::default(); shown.len()];
                for slot in 0..slots.count {
                    source.progress.check()?;
                    for ((moment, particles, of_slot), largest) in shown.iter().zip(&mut errors) {
                        match particles.get(of_slot[slot] as usize) {
                            Some(particle) => self.compare(moment, slot as u32, particle, largest),
                            None => largest.position(
                                Vec3::X * moment.particle(self.starts[slot]).scale / 2.0,
                                Vec3::ZERO,
                                Default::default(),
                            ),
                        }
                    }
                }
                Ok(errors)
            },
        )
    }

    fn deviations(&self, frame: usize) -> Result<Vec<Deviation>> {
        let mut deviations = vec![Deviation::default(); self.starts[self.movement.slots.count]];
        let player = &self.player;
        let (moment, particles) =
            (player.at(frame as f64), particles::read(self.movement.source.animation, frame as f64)?);
        for (particle, &slot) in particles.iter().zip(&*self.movement.slots.on(frame)) {
            let (corners, mut largest) =
                (self.starts[slot as usize]..self.starts[slot as usize + 1], LargestError::default());
            self.compare(&moment, slot, particle, &mut largest);
            let way = particle.position - self.player.layer.target.source_point(moment.particle(corners.start).centre);
            deviations[corners].fill(Deviation { way, distance: largest.distance(), site: Some(particle.site) });
        }
        Ok(deviations)
    }

    /// Of the particles that can be followed from one frame to the next.
    fn between_frames(&self) -> Result<Option<f32>> {
        let SpriteMovement { source, slots, .. } = self.movement;
        let unidentified: FxHashSet<usize> = slots.unidentified.iter().copied().collect();
        largest_error::sub_frames(source.animation, source.progress, |frame, times| {
            let survivors: FxHashSet<u32> = slots.on(frame + 1).iter().copied().collect();
            let mut followed = FxHashMap::default();
            for (particle, &slot) in particles::read(source.animation, frame as f64)?.iter().zip(&*slots.on(frame)) {
                let object = particle.site.object as usize;
                if survivors.contains(&slot) && !source.cuts.has(frame, object) && !unidentified.contains(&object) {
                    followed.insert((particle.site.object, particle.id), slot);
                }
            }
            let mut largest = LargestError::default();
            if followed.is_empty() {
                return Ok(largest);
            }
            for &time in times {
                let moment = self.player.at(time);
                for particle in &particles::read(source.animation, time)? {
                    if let Some(&slot) = followed.get(&(particle.site.object, particle.id))
                        && particle.position.is_finite()
                    {
                        self.compare(&moment, slot, particle, &mut largest);
                    }
                }
            }
            Ok(largest)
        })
    }
}
