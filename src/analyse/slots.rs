//! The slot that each particle keeps for life.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::identity::{Identity, Path};
use super::particles::{Particle, read};
use crate::animation::{Animation, Clip, ObjectKind, names};
use crate::base::error::Result;
use crate::base::progress::{Progress, batches};
use crate::base::table::{Table, TableWriter};
use crate::geometry::Aabb;
use std::borrow::Cow;

/// Frames whose ids are held at once.
const WAVE: usize = 8;
/// Of a frame's diagonal: a change of course that is too small to be another particle's.
const NOISE: f32 = 0.01;

#[derive(Default)]
pub struct Slots {
    pub count: usize,
    /// By frame, then particle as [`read`] orders them.
    of_particle: Table<u32>,
    /// Where each frame's end among those.
    ends: Vec<usize>,
    /// False if a slot means nothing from one frame to the next.
    follows_particles: bool,
    pub widest: f32,
    pub widths_vary: bool,
    /// The objects in which nothing tells which particle is which, so that blending frames would mix them up.
    pub unidentified: Vec<usize>,
}

/// Object, id, and how many particles before this one have the same id.
type Key = (u32, u64, u32);

/// Each particle's key and number, in the order of the keys. Most files have that order already.
fn keys(particles: &[Particle]) -> Vec<(Key, u32)> {
    let mut keys =
        Vec::from_iter(particles.iter().zip(0..).map(|(own, number)| ((own.site.object, own.id, 0), number)));
    keys.sort_unstable();
    for index in 1..keys.len() {
        let (((object, id, repeat), _), (key, _)) = (keys[index - 1], &mut keys[index]);
        key.2 = if (key.0, key.1) == (object, id) { repeat + 1 } else { 0 };
    }
    keys
}

/// A particle's slot on the frame before, and whether it repeats an id.
type Known = (Option<u32>, bool);

/// What is known of each particle, and those of the `living` that have died.
fn matched(living: &[(Key, u32)], keys: &[(Key, u32)]) -> (Vec<Known>, Vec<(Key, u32)>) {
    let (mut known, mut dead, mut living) = (vec![(None, false); keys.len()], Vec::new(), living.iter().peekable());
    for &(key, number) in keys {
        while let Some(&gone) = living.next_if(|(own, _)| *own < key) {
            dead.push(gone);
        }
        known[number as usize] = (living.next_if(|(own, _)| *own == key).map(|(_, slot)| *slot), key.2 > 0);
    }
    dead.extend(living);
    (known, dead)
}

impl Slots {
    /// Each frame's particles take the first slots.
    pub fn by_order(animation: &Animation, progress: &Progress) -> Result<Self> {
        let mut slots = Self { unidentified: (0..animation.objects().len()).collect(), ..Self::default() };
        let table = TableWriter::default();
        progress.begin("following particles", animation.frame_count());
        for wave in batches(animation.frame_count(), WAVE) {
            for particles in progress.advance(wave, |frame| read(animation, frame as f64))? {
                particles.iter().for_each(|particle| slots.note_width(particle.width));
                slots.count = slots.count.max(particles.len());
                slots.ends.push(table.append(&Vec::from_iter(0..particles.len() as u32))?.end);
            }
        }
        Ok(Self { of_particle: table.finish()?, ..slots })
    }

    fn note_width(&mut self, width: f32) {
        self.widths_vary |= self.widest > 0.0 && width != self.widest;
        self.widest = if width > self.widest { width } else { self.widest };
    }

    pub fn assign(animation: &Animation, progress: &Progress) -> Result<Self> {
        let (mut slots, table) = (Self { follows_particles: true, ..Self::default() }, TableWriter::default());
        let (mut living, mut free, mut reserved) = (Vec::new(), BinaryHeap::new(), None);
        // A slot is reused after its old particle's ghost and its new one's have each had a frame.
        let mut cooling: [Vec<u32>; 2] = Default::default();
        let (mut identities, mut paths) = (vec![Identity::default(); animation.objects().len()], Vec::<Path>::new());
        progress.begin("following particles", animation.frame_count());
        let read = |frame: usize| read(animation, frame as f64).map(|particles| (keys(&particles), particles));
        for wave in batches(animation.frame_count(), WAVE.max(progress.usable_threads())) {
            for (frame, (mut keys, particles)) in wave.clone().zip(progress.advance(wave, read)?) {
                progress.check()?;
                let Clip { first_frame, timeline, .. } = animation.clip_of(frame);
                if frame == *first_frame {
                    // Nothing blends from one part into the next, so each starts with every slot free.
                    (living, cooling, paths, reserved) = Default::default();
                    free = (0..slots.count as u32).map(Reverse).collect();
                }
                free.extend(
                    cooling[frame % 2].drain(..).filter(|&slot| reserved.is_none_or(|last| slot > last)).map(Reverse),
                );
                let ((known, dead), mut assigned) = (matched(&living, &keys), Vec::with_capacity(particles.len()));
                let noise = LazyCell::new(|| NOISE * Aabb::of(particles.iter().map(|own| own.position)).diagonal());
                for (particle, (known, is_repeat)) in particles.iter().zip(known) {
                    let slot = known.or_else(|| Some(free.pop()?.0)).unwrap_or(slots.count as u32);
                    slots.count = slots.count.max(slot as usize + 1);
                    assigned.push(slot);
                    slots.note_width(particle.width);
                    let identity = &mut identities[particle.site.object as usize];
                    identity.note_id(particle.id, particle.site.point, is_repeat);
                    if identity.goes_by_order() {
                        paths.resize(slots.count, Path::default());
                        identity.note_position(&mut paths[slot as usize], particle.position, known.is_none(), *noise);
                    }
                }
                for ((object, _, repeat), slot) in dead {
                    if particles.binary_search_by_key(&object, |particle| particle.site.object).is_ok() {
                        identities[object as usize].note_death(repeat > 0);
                    }
                    cooling[frame % 2].push(slot);
                }
                // In a loop, a slot that shows near the start must be empty at the end, or its card would fly across.
                if timeline.loops() && frame < first_frame + 2 {
                    reserved = reserved.max(assigned.iter().copied().max());
                }
                keys.iter_mut().for_each(|(_, number)| *number = assigned[*number as usize]);
                living = keys;
                slots.ends.push(table.append(&assigned)?.end);
            }
        }
        slots.of_particle = table.finish()?;
        if let Some(known) = &animation.unidentified {
            slots.unidentified.clone_from(known);
            return Ok(slots);
        }
        for (number, (object, identity)) in animation.objects().zip(identities).enumerate() {
            let keeps_its_points = !object.deforms || (object.kind != ObjectKind::Points && !object.remeshes);
            if identity.is_unknown() && !keeps_its_points {
                slots.unidentified.push(number);
                let lack = if object.has(names::ID) { "ids that do not tell them apart" } else { "no ids" };
                let text = format!(
                    "particles die or jump and have {lack}, so their frames are not blended; export stable ids"
                );
                animation.warnings.about(&object.path, text);
            } else if identity.has_repeats() {
                animation.warnings.about(&object.path, "some particles share an id, and are told apart by their order");
            }
        }
        Ok(slots)
    }

    /// The slot of each of a frame's particles, as [`read`] orders them.
    pub fn on(&self, frame: usize) -> Cow<'_, [u32]> {
        self.of_particle.slice(if frame == 0 { 0 } else { self.ends[frame - 1] }..self.ends[frame])
    }

    /// For each of `count` slots, which may include spare ones: its particle's number on a frame, or `u32::MAX`.
    pub fn particles_on(&self, frame: usize, count: usize) -> Vec<u32> {
        let mut numbers = vec![u32::MAX; count];
        self.on(frame).iter().zip(0..).for_each(|(&slot, number)| numbers[slot as usize] = number);
        numbers
    }

    /// By slot: whether it has a particle.
    pub fn taken_on(&self, frame: usize) -> Vec<bool> {
        let mut taken = vec![false; self.count];
        self.on(frame).iter().for_each(|&slot| taken[slot as usize] = true);
        taken
    }

    /// The frames from which a slot that is empty on this one takes its ghost, if it has a particle there. The first that has counts.
    ///
    /// A ghost is the living neighbour at scale 0, so the card grows and shrinks in place instead of flying to the slot's next particle.
    pub fn ghost_frames(&self, animation: &Animation, frame: usize) -> impl Iterator<Item = usize> + use<> {
        let clip = animation.clip_of(frame);
        let (first, last, loops) = (clip.first_frame, clip.frames().end - 1, clip.timeline.loops());
        let neighbours = [
            (frame > first, frame.wrapping_sub(1)),
            (frame < last, frame + 1),
            (loops && frame == first, last),
            (loops && frame == last, first),
        ];
        let follows = self.follows_particles;
        neighbours.into_iter().filter(move |(counts, _)| *counts && follows).map(|(_, frame)| frame)
    }
}
