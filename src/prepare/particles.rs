//! Particles, and the slot that each keeps for life.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::clip::{Clip, Frame, Part, Site, names};
use crate::error::Result;
use crate::progress::{Progress, batches};

/// Houdini's card for a particle without a scale, in metres.
const DEFAULT_WIDTH: f32 = 0.2;
/// Frames whose ids are held at once.
const WAVE: usize = 32;

pub struct Particle {
    pub site: Site,
    /// Its number in the frame if the source has no ids.
    pub id: u64,
    pub position: Vec3,
    pub width: f32,
}

pub const ATTRIBUTES: [&str; 3] = [names::ID, names::WIDTH, names::RADIUS];

/// From 0 to under 1, and the same on every machine.
pub fn draw(keys: [u64; 4]) -> f64 {
    (xxhash_rust::xxh3::xxh3_64(keys.map(u64::to_le_bytes).as_flattened()) >> 11) as f64 / (1_u64 << 53) as f64
}

pub fn read(clip: &Clip, frame: f64) -> Result<Vec<Particle>> {
    Ok(of(clip, &clip.frame_at(frame, &ATTRIBUTES)?))
}

/// The visible particles, in the source's order, of a frame that was read with [`ATTRIBUTES`].
pub fn of(clip: &Clip, frame: &Frame) -> Vec<Particle> {
    let mut particles = Vec::new();
    for (number, object) in frame.objects.iter().enumerate().filter(|(_, object)| object.visible) {
        let shape = &object.shape;
        let scale = object.transform.matrix3.determinant().abs().cbrt() as f32;
        let width = shape.point_attribute(names::WIDTH).map(|widths| (widths, scale));
        let width = width.or_else(|| shape.point_attribute(names::RADIUS).map(|radii| (radii, 2.0 * scale)));
        if width.is_none() && !shape.points.is_empty() {
            let path = &clip.object(number).path;
            clip.warnings.add(format!("{path} has no widths or pscale, so its cards are {DEFAULT_WIDTH} m wide"));
        }
        particles.extend((0..shape.points.len()).map(|point| {
            let site = Site { object: number as u32, point: point as u32, ..Site::default() };
            Particle {
                site,
                id: shape.ids.as_ref().map_or(point as u64, |ids| ids[point]),
                position: object.world_point(point),
                width: width.map_or(DEFAULT_WIDTH, |(values, factor)| values.scalar(site).max(0.0) * factor),
            }
        }));
    }
    particles
}

/// A slot on the frame before a birth or after a death. It holds the living neighbour's texel at scale 0, so the
/// card grows and shrinks in place instead of flying to the slot's next particle.
pub struct Ghost {
    pub slot: u32,
    pub frame: usize,
    pub living_frame: usize,
}

#[derive(Default)]
pub struct Slots {
    pub count: usize,
    /// By frame, then particle as [`read`] orders them.
    pub of_particle: Vec<Vec<u32>>,
    pub ghosts: Vec<Ghost>,
    pub widest: f32,
    pub widths_vary: bool,
    /// False if particles die and nothing tells which, so that blending frames would mix them up.
    pub identifiable: bool,
}

/// Notices slots that pass from one particle to another without a sign in the ids: their steps make no smooth path.
#[derive(Default)]
struct Jumps {
    /// Per slot: the last position, and the step that led to it.
    paths: Vec<(Vec3, Option<Vec3>)>,
    steps: usize,
    jumps: usize,
}

impl Jumps {
    fn note(&mut self, slot: usize, position: Vec3, is_new: bool) {
        self.paths.resize(self.paths.len().max(slot + 1), Default::default());
        let (last, last_step) = self.paths[slot];
        let step = (!is_new).then(|| position - last);
        if let (Some(step), Some(last_step)) = (step, last_step) {
            self.steps += 1;
            self.jumps += usize::from(step.distance(last_step) > step.length().min(last_step.length()));
        }
        self.paths[slot] = (position, step);
    }

    fn are_common(&self) -> bool {
        self.steps > 50 && 3 * self.jumps > self.steps
    }
}

/// Object, id, and how many particles before this one have the same id.
type Key = (u32, u64, u32);

impl Slots {
    /// Each frame's particles take the first slots.
    pub fn by_order(clip: &Clip, progress: &Progress) -> Result<Self> {
        let mut slots = Self::default();
        progress.begin("following particles", clip.frame_count());
        for wave in batches(clip.frame_count(), WAVE) {
            for particles in progress.advance(wave, |frame| read(clip, frame as f64))? {
                particles.iter().for_each(|particle| slots.note_width(particle.width));
                slots.count = slots.count.max(particles.len());
                slots.of_particle.push((0..particles.len() as u32).collect());
            }
        }
        Ok(slots)
    }

    fn note_width(&mut self, width: f32) {
        self.widths_vary |= self.widest > 0.0 && width != self.widest;
        self.widest = self.widest.max(width);
    }

    pub fn assign(clip: &Clip, progress: &Progress) -> Result<Self> {
        let mut slots = Self { identifiable: true, ..Self::default() };
        let mut living: FxHashMap<Key, u32> = FxHashMap::default();
        let mut free = BinaryHeap::new();
        // A slot is reused after its old particle's ghost and its new one's have each had a frame.
        let mut cooling: [Vec<u32>; 2] = Default::default();
        let (mut ids_are_indices, mut some_died) = (true, false);
        let mut jumps = Jumps::default();
        progress.begin("following particles", clip.frame_count());
        for wave in batches(clip.frame_count(), WAVE) {
            for (frame, particles) in wave.clone().zip(progress.advance(wave, |frame| read(clip, frame as f64))?) {
                progress.check()?;
                let Part { first_frame, timeline, .. } = clip.part_of(frame);
                if frame == *first_frame {
                    // Nothing blends from one part into the next, so each starts with every slot free.
                    (living, cooling, jumps.paths) = Default::default();
                    free = (0..slots.count as u32).map(Reverse).collect();
                }
                // In a loop, a slot that shows near the start must be empty at the end, or its card would fly across.
                let reserved =
                    slots.of_particle[*first_frame..].iter().take(2).flatten().max().filter(|_| timeline.loops);
                free.extend(
                    cooling[frame % 2].drain(..).filter(|slot| reserved.is_none_or(|last| slot > last)).map(Reverse),
                );
                let mut now = FxHashMap::with_capacity_and_hasher(particles.len(), Default::default());
                let mut repeats: FxHashMap<Key, u32> = FxHashMap::default();
                let mut assigned = Vec::with_capacity(particles.len());
                for particle in &particles {
                    let mut key = (particle.site.object, particle.id, 0);
                    if now.contains_key(&key) {
                        key.2 = *repeats.entry(key).and_modify(|count| *count += 1).or_insert(1);
                    }
                    let known = living.remove(&key);
                    let slot = known.unwrap_or_else(|| {
                        let slot = free.pop().map_or(slots.count as u32, |Reverse(slot)| slot);
                        slots.count = slots.count.max(slot as usize + 1);
                        slots.ghosts.extend((frame > *first_frame).then(|| Ghost {
                            slot,
                            frame: frame - 1,
                            living_frame: frame,
                        }));
                        slot
                    });
                    now.insert(key, slot);
                    assigned.push(slot);
                    slots.note_width(particle.width);
                    ids_are_indices &= particle.id == u64::from(particle.site.point);
                    if ids_are_indices {
                        jumps.note(slot as usize, particle.position, known.is_none());
                    }
                }
                if !repeats.is_empty() {
                    clip.warnings.add("some particles share an id, and are told apart by their order");
                }
                some_died |= !living.is_empty() && !particles.is_empty();
                cooling[frame % 2].extend(std::mem::replace(&mut living, now).into_values());
                slots.ghosts.extend(cooling[frame % 2].iter().map(|&slot| Ghost {
                    slot,
                    frame,
                    living_frame: frame - 1,
                }));
                slots.of_particle.push(assigned);
            }
        }
        clip.parts.iter().filter(|part| part.timeline.loops).for_each(|part| slots.close_loop(part.frames()));
        if ids_are_indices && (some_died || jumps.are_common()) {
            slots.identifiable = clip.has(names::ID);
            clip.warnings.add(match slots.identifiable {
                true => "particles die or jump, and their ids only count them; if cards jump between frames, export stable ids",
                false => "particles die or jump and have no ids, so frames are not blended; export an id attribute",
            });
        }
        Ok(slots)
    }

    /// Particles that live at only one end get their ghost at the other. A ghost that is there already stays.
    fn close_loop(&mut self, frames: std::ops::Range<usize>) {
        let (first, last) = (frames.start, frames.end - 1);
        let mut across = Vec::new();
        for (living_frame, frame) in [(first, last), (last, first)] {
            let taken: rustc_hash::FxHashSet<&u32> = self.of_particle[frame].iter().collect();
            across.extend(
                self.of_particle[living_frame].iter().filter(|slot| !taken.contains(slot)).map(|&slot| Ghost {
                    slot,
                    frame,
                    living_frame,
                }),
            );
        }
        self.ghosts.splice(..0, across);
    }
}
