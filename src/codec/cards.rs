//! What all encodings of a layer of cards have in common.

use glam::Vec2;

use super::job::Job;
use super::{assemble, vertices};
use crate::analyse::cuts::Cuts;
use crate::analyse::flipbook::Flipbook;
use crate::analyse::movement::SpriteMovement;
use crate::analyse::particles;
use crate::analyse::slots::Slots;
use crate::animation::paint::Paint;
use crate::asset::{Mesh, Playback, Submesh};
use crate::base::error::{Error, Result};
use crate::geometry::Aabb;
use crate::recipe::choices::Spin;

pub struct Cards<'a> {
    job: Job<'a>,
    slots: &'a Slots,
    pub flipbook: Option<Flipbook>,
    /// Each slot's first vertex, and last their number.
    pub starts: Vec<usize>,
    /// False if no object's particles can be told apart.
    blends: bool,
    /// The clip's, and every step of an object whose particles cannot be told apart, unless nothing `blends`.
    pub cuts: Cuts,
}

impl<'a> Cards<'a> {
    pub fn new(job: Job<'a>, movement: &'a SpriteMovement<'a>, marks_cuts: bool) -> Result<Self> {
        let Job { animation, settings, card_shapes, .. } = job;
        let flipbook = Flipbook::new(&settings.flipbook, animation)?;
        if flipbook.is_some() && card_shapes.offsets().any(|offset| offset.abs().max_element() > 0.501) {
            let message = "--flipbook cannot go with this --card-file: the card reaches into the neighbouring cells";
            return Err(Error::settings(message, "keep its UVs within 0 to 1"));
        }
        if settings.sprite.card_file.is_none()
            && (settings.attributes.vertex_color.is_some() || settings.attributes.vertex_alpha.is_some())
        {
            animation.warnings.add("particles have vertex colours only from a --card-file");
        }
        let slots = &movement.slots;
        let starts = vertices::cards(movement, card_shapes);
        // Without marks, one such object stops all blending.
        let enough = if marks_cuts { animation.objects().len() } else { 1 };
        let (blends, mut cuts) = (slots.unidentified.len() < enough, Cuts::default());
        if blends {
            cuts = job.cuts.clone();
            for frame in 0..animation.frame_count() {
                slots.unidentified.iter().for_each(|&object| cuts.add(animation, frame, object));
            }
        }
        Ok(Self { job, slots, flipbook, starts, blends, cuts })
    }

    /// Those that an encoder reads on each frame.
    pub fn attributes(&self) -> Vec<&'static str> {
        let of_flipbook = if self.flipbook.is_some() { &Flipbook::ATTRIBUTES[..] } else { &[] };
        [&particles::ATTRIBUTES[..], &Paint::ATTRIBUTES, of_flipbook].concat()
    }

    /// In source space, inside `room`.
    pub fn mesh(&self, room: Aabb, address: impl Fn(usize) -> Vec2) -> Mesh {
        let card_shapes = self.job.card_shapes;
        let mut mesh = assemble::scattered_mesh(room, self.slots.count, |slot| &card_shapes.card(slot).corners);
        let (mut corners, mut addresses, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, card) in (0..self.slots.count).map(|slot| (slot, card_shapes.card(slot))) {
            corners.extend(&card.corners);
            addresses.resize(corners.len(), address(slot));
            mesh.colors.extend(&card.colors);
            triangles.extend(card.triangles.iter().map(|own| own.map(|corner| self.starts[slot] as u32 + corner)));
        }
        if self.job.settings.sprite.reverse_cards == Some(true) {
            triangles.iter_mut().for_each(|corners: &mut [u32; 3]| corners.reverse());
        }
        Mesh { uv_sets: vec![corners, addresses], submeshes: vec![Submesh { slot: 0, triangles }], ..mesh }
    }

    /// Textures hold shares of the widest card, which uses all of their range.
    pub fn playback(&self, base: Playback) -> Playback {
        let spin = self.job.settings.sprite.spin;
        Playback {
            scale: self.slots.widest,
            card_size: Vec2::splat(self.job.target.units_per_metre),
            interpolate: base.interpolate && self.blends,
            cards_spin: spin.is_some(),
            spin_from_heading: spin == Some(Spin::Heading),
            tints: spin != Some(Spin::Heading),
            sheet: self.flipbook.map_or(Vec2::ZERO, |flipbook| flipbook.sheet.map(|count| count as f32).into()),
            ..base
        }
    }
}
