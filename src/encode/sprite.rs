//! Sprite mode: a card for each particle, placed, sized and coloured on each frame.

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::storage::{Format, Storage};
use super::{Encoder, Job, assemble};
use crate::bake::{Bake, Submesh};
use crate::decode::Moment;
use crate::decode::measure::{self, Miss};
use crate::error::Result;
use crate::prepare::particles::{self, Particle, Slots};
use crate::report::MeasuredError;
use crate::texture::{Role, Texture};
use crate::vat3::bounds::Embedded;
use crate::vat3::layout::Layout;
use crate::vat3::{Mode, Precision};

const CARD: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

pub struct Sprite<'a> {
    job: Job<'a>,
    slots: Slots,
    layout: Layout,
}

impl<'a> Sprite<'a> {
    pub fn new(job: Job<'a>) -> Result<Self> {
        let slots = Slots::assign(job.clip, job.progress)?;
        if slots.widest == 0.0 {
            job.clip.warnings.add("every particle has a width of 0, so nothing will show");
        }
        Ok(Self { job, layout: Layout::new(slots.count, job.clip.frame_count())?, slots })
    }

    fn storage(&self, format: Format) -> Result<Storage> {
        // The stock shader may double a card, whose corner is then this far from its centre.
        let content = self.job.survey.bounds.grown(self.slots.widest * std::f32::consts::SQRT_2);
        Storage::new(&self.job, format, content, Embedded::plain(format.position.is_hdr(), self.layout.rows_per_frame))
    }

    /// A card is off by its centre's error, or by that of its edge if its size is worse.
    fn compare(bake: &Bake, moment: &Moment, slot: u32, particle: &Particle, miss: &mut Miss) {
        let card = moment.particle(CARD.len() * slot as usize);
        miss.position(bake.target.source_point(card.centre), particle.position, particle.site);
        miss.position(Vec3::X * card.scale / 2.0, Vec3::X * particle.width / 2.0, particle.site);
    }
}

impl Encoder for Sprite<'_> {
    fn slot_count(&self) -> usize {
        self.slots.count
    }

    fn encode(&self, format: Format) -> Result<Bake> {
        let storage = self.storage(format)?;
        let (width, height, per_frame) = (self.layout.width, self.layout.height(), self.layout.texels_per_frame());
        let (mut pos, mut col) = (storage.position_texture(width, height)?, storage.color_texture(width, height)?);
        let (mut pos_left, mut col_left) = (pos.rows(), col.as_mut().map(Texture::rows));
        let work = (self.slots.of_particle.iter().enumerate()).map(|(frame, slots)| {
            (frame, slots, pos_left.take(per_frame), col_left.as_mut().map(|rows| rows.take(per_frame)))
        });
        // A particle with any width must not round to nothing.
        let least = if format.position.is_hdr() { 1e-4 } else { 1.0 / 255.0 };
        self.job.progress.map("encoding", work, |(frame, slots, mut pos, col)| {
            let (mut positions, mut colors) = (vec![Vec4::ZERO; per_frame], vec![Vec4::ZERO; per_frame]);
            for (particle, &slot) in particles::read(self.job.clip, frame as f64, true)?.iter().zip(slots) {
                let scale = if particle.width > 0.0 { (particle.width / self.slots.widest).max(least) } else { 0.0 };
                (positions[slot as usize], colors[slot as usize]) =
                    (storage.position(particle.position, scale), particle.color);
            }
            pos.write(0, &positions);
            col.into_iter().for_each(|mut col| col.write(0, &colors));
            Ok(())
        })?;
        for texture in std::iter::once(&mut pos).chain(&mut col) {
            for ghost in &self.slots.ghosts {
                let living = texture.texel(ghost.living_frame * per_frame + ghost.slot as usize);
                let texel = if texture.role == Role::Pos { living.with_w(0.0) } else { living };
                texture.rows().write(ghost.frame * per_frame + ghost.slot as usize, &[texel]);
            }
        }

        let cards = 0..self.slots.count;
        let mut mesh = assemble::scattered_mesh(&storage, &CARD, cards.len());
        mesh.uv_sets = vec![
            CARD.repeat(cards.len()),
            cards.clone().flat_map(|slot| CARD.map(|_| self.layout.address(slot))).collect(),
        ];
        let triangles =
            cards.map(|card| 4 * card as u32).flat_map(|a| [[a, a + 1, a + 2], [a, a + 2, a + 3]]).collect();
        mesh.submeshes = vec![Submesh { slot: 0, triangles }];
        let mut bake = assemble::bake(&self.job, Mode::Sprite, &storage, self.layout, mesh, [Some(pos), col]);
        // The texture holds shares of the widest card, which uses all of its range, and hides cards by scale alone.
        bake.playback.scale = self.slots.widest;
        bake.playback.card_size = Vec2::splat(self.job.target.units_per_metre);
        bake.playback.hide_at_origin = false;
        bake.playback.interpolate = self.slots.identifiable;
        Ok(bake)
    }

    fn least_error(&self, precision: Precision) -> Result<f32> {
        let particles = particles::read(self.job.clip, self.job.survey.fullest_frame as f64, false)?;
        Ok(self.storage(Format::usual(precision))?.largest_rounding(particles.iter().map(|particle| particle.position)))
    }

    fn measure(&self, bake: &Bake, give_up: f32) -> Result<MeasuredError> {
        let player = assemble::player(&self.job, bake, CARD.len() * self.slots.count)?;
        measure::whole_frames(self.job.clip, self.job.progress, 1, give_up, |(): &mut (), frames| {
            let (moment, mut miss) = (player.at(frames.start as f64), Miss::default());
            let particles = particles::read(self.job.clip, frames.start as f64, false)?;
            let mut empty = vec![true; self.slots.count];
            for (particle, &slot) in particles.iter().zip(&self.slots.of_particle[frames.start]) {
                Self::compare(bake, &moment, slot, particle, &mut miss);
                empty[slot as usize] = false;
            }
            for slot in (0..empty.len()).filter(|&slot| empty[slot]) {
                miss.position(Vec3::X * moment.particle(CARD.len() * slot).scale / 2.0, Vec3::ZERO, Default::default());
            }
            Ok(vec![miss])
        })
    }

    fn measure_between_frames(&self, bake: &Bake) -> Result<Option<f32>> {
        let (player, clip) = (assemble::player(&self.job, bake, CARD.len() * self.slots.count)?, self.job.clip);
        measure::sub_frames(clip, self.job.progress, |frame, times| {
            let key = |particle: &Particle| (particle.site.object, particle.id);
            let survivors: rustc_hash::FxHashSet<u32> = self.slots.of_particle[frame + 1].iter().copied().collect();
            let particles = particles::read(clip, frame as f64, false)?;
            let slots: FxHashMap<_, _> = particles
                .iter()
                .map(key)
                .zip(&self.slots.of_particle[frame])
                .filter(|(_, slot)| survivors.contains(slot))
                .collect();
            let mut miss = Miss::default();
            for &time in times.iter().filter(|_| self.slots.identifiable) {
                let moment = player.at(time);
                for particle in
                    particles::read(clip, time, false)?.iter().filter(|particle| particle.position.is_finite())
                {
                    slots
                        .get(&key(particle))
                        .into_iter()
                        .for_each(|&&slot| Self::compare(bake, &moment, slot, particle, &mut miss));
                }
            }
            Ok(miss)
        })
    }
}
