//! Sprite mode: a card for each particle, placed, sized and coloured on each frame.

use glam::{Vec2, Vec3, Vec4};

use super::data::DataRows;
use super::format::Format;
use super::storage::Storage;
use super::{Job, assemble, footprint, waves};
use crate::analyse::movement::SpriteMovement;
use crate::analyse::particles::{self};
use crate::analyse::slots::Slots;
use crate::animation::paint::Paint;
use crate::asset::report::MeasuredError;
use crate::asset::texture::{RUN, Role};
use crate::asset::{Bake, Embedded, Mode, VertexSources};
use crate::base::error::Result;
use crate::codec::cards::Cards;
use crate::codec::largest_error::{self, LargestError};
use crate::codec::vat3::cuts::{marked_alpha, marked_width, width_steps};
use crate::codec::vat3::decode::Player;
use crate::codec::vat3::layout::Layout;
use crate::codec::view::LayerView;
use crate::geometry::Aabb;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

/// A wave has at least so many frames, since it also encodes those beside it, for its ghosts.
const GROUP: usize = 12;

pub struct Sprite<'a> {
    job: Job<'a>,
    slots: &'a Slots,
    layout: Layout,
    /// Without them in position alpha, all cards are the widest's size and hide at the origin.
    has_scales: bool,
    cards: Cards<'a>,
}

impl<'a> Sprite<'a> {
    pub fn new(job: Job<'a>, movement: &'a SpriteMovement<'a>) -> Result<Self> {
        let (SpriteMovement { slots, has_scales, .. }, cards) = (movement, Cards::new(job, movement, job.may_flag())?);
        Ok(Self { job, layout: job.layout(slots.count)?, slots, has_scales: *has_scales, cards })
    }

    fn storage(&self, format: Format) -> Result<Storage> {
        // The stock shader may double a card.
        let reach = 2.0 * self.slots.widest * self.job.card_shapes.offsets().map(Vec2::length).fold(0.0, f32::max);
        let content = self.job.survey.bounds.grown(reach).union(Aabb::of((!self.has_scales).then_some(Vec3::ZERO)));
        let codes = Embedded { flag: self.job.marks(&self.cards.cuts), ..Embedded::PLAIN };
        Storage::new(&self.job, Mode::Sprite, format, content, self.layout, codes)
    }

    /// A cut holds the slots that its object has on either side of it.
    fn mark_cuts(&self, storage: &Storage, frame: usize, mut rows: DataRows) -> Result<()> {
        let (animation, mut is_cut) = (self.job.animation, vec![false; self.layout.texels_per_frame()]);
        if !self.cards.cuts.on(frame).is_empty() {
            for side in [frame, animation.next_frame(frame)] {
                for (particle, &slot) in particles::read(animation, side as f64)?.iter().zip(&*self.slots.on(side)) {
                    is_cut[slot as usize] |= self.cards.cuts.has(frame, particle.site.object as usize);
                }
            }
        }
        let (mark, mut texels) =
            (if self.has_scales { marked_width } else { marked_alpha }, vec![Vec4::ZERO; is_cut.len()]);
        rows.read(Role::Pos, 0, &mut texels);
        texels.iter_mut().zip(is_cut).for_each(|(texel, is_cut)| texel.w = mark(texel.w, is_cut, storage.codes.hdr));
        rows.write(Role::Pos, 0, &texels);
        Ok(())
    }

    /// Writes a frame's particles without ghosts or marks, and measures them.
    fn encode_frame(&self, storage: &Storage, index: usize, mut rows: DataRows) -> Result<LargestError> {
        let (Self { slots, cards, .. }, animation, precision) = (self, self.job.animation, storage.format.position);
        let frame = animation.frame(index, &cards.attributes())?;
        let (particles, of_slot) =
            (particles::of(animation, &frame), slots.particles_on(index, self.layout.texels_per_frame()));
        // A particle with any width must not round to nothing.
        let least = match precision.is_hdr() {
            hdr if storage.codes.flag => 1.0 / width_steps(hdr),
            true => 1e-4,
            false => 1.0 / precision.steps(),
        };
        let (paint, empty, mut largest) =
            (frame.paint(true), storage.position(Vec3::ZERO, 0.0), LargestError::default());
        for (start, run) in (0..).step_by(RUN).zip(of_slot.chunks(RUN)) {
            let living =
                || run.iter().enumerate().filter_map(|(place, &number)| Some((place, particles.get(number as usize)?)));
            let (mut positions, mut cells, mut paints) = ([empty; RUN], [Vec4::ZERO; RUN], [Paint::default(); RUN]);
            for (place, particle) in living() {
                paints[place] = paint(particle.site);
                let scale = if particle.width > 0.0 { (particle.width / slots.widest).max(least) } else { 0.0 };
                positions[place] = storage
                    .position(particle.position, if self.has_scales { scale } else { storage.scalar(paints[place]) });
                if let Some(flipbook) = cards.flipbook {
                    cells[place] = flipbook.texel(animation, &frame, particle)?;
                }
            }
            let (positions, cells) = (&mut positions[..run.len()], &mut cells[..run.len()]);
            rows.write_positions(start, positions);
            rows.write_colors(start, paints[..run.len()].iter().copied());
            rows.write(Role::Data0, start, cells);
            rows.read_positions(start, positions, cells);
            for (place, particle) in living() {
                let (texel, site) = (positions[place], particle.site);
                largest.position(storage.reading().centre(texel), particle.position, site);
                largest.at(
                    (texel.w * storage.codes.max_scale * slots.widest / 2.0 - particle.width / 2.0).powi(2),
                    || site,
                );
            }
        }
        Ok(largest)
    }

    /// Each ghost of a frame: the frame that it is taken from, and its slot.
    fn ghosts(&self, frame: usize) -> Vec<(usize, usize)> {
        let (mut taken, mut ghosts) = (self.slots.taken_on(frame), Vec::new());
        for living in self.slots.ghost_frames(self.job.animation, frame) {
            let slots = self.slots.on(living);
            let empty = slots.iter().filter(|&&slot| !std::mem::replace(&mut taken[slot as usize], true));
            ghosts.extend(empty.map(|&slot| (living, slot as usize)));
        }
        ghosts
    }

    fn encode_wave(&self, storage: &Storage, wave: Range<usize>, mut rows: DataRows) -> Result<Vec<LargestError>> {
        let (progress, per_frame) = (self.job.progress, self.layout.texels_per_frame());
        let ghosts = progress.each(wave.clone(), |frame| Ok(self.ghosts(frame)))?;
        let mut beyond = BTreeMap::new();
        for &(living, _) in ghosts.iter().flatten().filter(|(living, _)| !wave.contains(living)) {
            if let Entry::Vacant(entry) = beyond.entry(living) {
                entry.insert(storage.data(per_frame)?);
            }
        }
        let mut left = rows.again();
        let frames = wave
            .clone()
            .map(|frame| (frame, left.take(per_frame)))
            .chain(beyond.iter_mut().map(|(&frame, data)| (frame, data.rows())));
        let mut errors = progress.each(frames, |(frame, rows)| self.encode_frame(storage, frame, rows))?;
        errors.truncate(wave.len());
        let mut beyond = BTreeMap::from_iter(beyond.iter_mut().map(|(&frame, data)| (frame, data.rows())));
        let roles = Role::ALL.into_iter().filter(|role| self.has_scales || !matches!(role, Role::Pos | Role::Pos2));
        for (start, ghosts) in (0..).step_by(per_frame).zip(ghosts) {
            for (living, slot) in ghosts {
                for role in roles.clone() {
                    let mut texel = [Vec4::ZERO];
                    match beyond.get_mut(&living) {
                        Some(beyond) => beyond.read(role, slot, &mut texel),
                        None => rows.read(role, (living - wave.start) * per_frame + slot, &mut texel),
                    };
                    rows.write(role, start + slot, &[if role == Role::Pos { texel[0].with_w(0.0) } else { texel[0] }]);
                }
            }
        }
        if storage.codes.flag {
            progress.each(wave.map(|frame| (frame, rows.take(per_frame))), |(frame, rows)| {
                self.mark_cuts(storage, frame, rows)
            })?;
        }
        Ok(errors)
    }

    pub fn slot_count(&self) -> usize {
        self.slots.count
    }

    pub fn encode(&self, format: Format) -> Result<(Bake, Option<MeasuredError>)> {
        let (storage, animation) = (self.storage(format)?, self.job.animation);
        footprint::reserve_sprite(&self.job, &storage, self.layout, self.cards.starts[self.slots.count], GROUP)?;
        let mut errors = Vec::new();
        let textures = waves::encode(&self.job, &storage, self.layout, GROUP, |wave, rows| {
            self.encode_wave(&storage, wave, rows).map(|own| errors.extend(own))
        })?;
        let mut playback = self.cards.playback(assemble::playback(&self.job, &storage, self.layout, &textures));
        (playback.scale_in_alpha, playback.hide_at_origin) = (self.has_scales, !self.has_scales);
        let mesh = self.cards.mesh(storage.room(), |slot| self.layout.address(slot));
        let bake = assemble::bake(
            &self.job,
            &storage,
            mesh,
            textures,
            playback,
            VertexSources::Cards(self.cards.starts.clone()),
        )?;
        // Marks change the widths after they were measured, and cards without widths hide in another way.
        let counts = self.has_scales
            && !storage.codes.flag
            && Player::new(LayerView::new(&bake, bake.only_layer()))?.reads_in_order(
                self.slots.count,
                |slot| self.cards.starts[slot],
                self.layout,
            );
        Ok((bake, counts.then(|| largest_error::worst_of(animation, errors.into_iter().enumerate()))))
    }

    pub fn least_error(&self, format: Format) -> Result<f32> {
        let particles = particles::read(self.job.animation, self.job.survey.fullest_frame as f64)?;
        Ok(self.storage(format)?.largest_rounding(particles.iter().map(|particle| particle.position)))
    }
}
