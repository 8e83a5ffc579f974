//! Sprite mode: a track for each card, from its first particle's birth to its last one's death.

use glam::{Vec3, Vec4};

use super::draft::{self, Draft};
use super::keys::Coded;
use super::limits::{Limits, NOISE};
use super::paint::{self, Paints};
use super::series::{Frames, Series};
use super::streams::{Records, Streams};
use crate::analyse::movement::SpriteMovement;
use crate::analyse::particles;
use crate::analyse::slots::Slots;
use crate::asset::VertexSources;
use crate::asset::texture::Role;
use crate::base::error::Result;
use crate::base::memory::{self, Need};
use crate::base::progress::batches;
use crate::base::table::HELD_BYTES;
use crate::codec::assemble;
use crate::codec::candidate::Encoded;
use crate::codec::cards::Cards;
use crate::codec::compact::constants::{CUT, Constants};
use crate::codec::compact::grid::Grid;
use crate::codec::compact::record::{Format, WIDEST, pack, width_for};
use crate::codec::compact::track::{Clock, Keys, Kind, Track};
use crate::codec::job::Job;
use crate::geometry::Aabb;
use bytemuck::{Pod, Zeroable};

/// However loose the tolerance, widths that vary have so many bits, or the cards would be seen to grow in steps.
const LEAST_SIZE_BITS: u32 = 4;
const FADE_BITS: u32 = 8;
/// The most keys that are held before they are appended.
const WAVE_KEYS: usize = 1 << 18;

/// A card on one frame.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct State {
    centre: Vec3,
    /// Its share of the widest. Until empty slots are filled, theirs is negative.
    size: f32,
    /// A flipbook's cell, the next, and the share of that in 255ths.
    cells: [u16; 3],
    /// 1 if its particle's step from this frame is cut, and likewise that to it.
    cuts: [u8; 2],
}

pub struct Sprite<'a> {
    job: Job<'a>,
    slots: &'a Slots,
    cards: Cards<'a>,
    states: Series<State>,
    /// Whether any card is neither hidden nor the widest.
    has_sizes: bool,
    paints: Paints,
    clock: Clock,
}

impl<'a> Sprite<'a> {
    pub fn new(job: Job<'a>, movement: &'a SpriteMovement<'a>) -> Result<Self> {
        let (Job { animation, survey, progress, .. }, slots) = (job, &movement.slots);
        let (cards, clock) = (Cards::new(job, movement, true)?, draft::clock(&job, slots.count)?);
        let shared = 640 * slots.count + 6 * HELD_BYTES;
        memory::reserve(
            "encoding it",
            Need { shared, per_thread: 2 * survey.counts.frame_bytes + 600 * slots.count + HELD_BYTES },
            progress,
        )?;
        let attributes = cards.attributes();
        let all_states = Frames::new(slots.count, clock.frames)?;
        let all_colors = if survey.color.is_some() { Some(Frames::new(slots.count, clock.frames)?) } else { None };
        let read = |(): &mut (), index: usize| {
            let frame = animation.frame(index, &attributes)?;
            let (paint, mut states) = (frame.paint(true), vec![State { size: -1.0, ..State::zeroed() }; slots.count]);
            let mut colors = vec![Vec4::NAN; if survey.color.is_some() { slots.count } else { 0 }];
            let clip = animation.clip_of(index).frames();
            let before = if index == clip.start { clip.end - 1 } else { index - 1 };
            for (particle, &slot) in particles::of(animation, &frame).iter().zip(&*slots.on(index)) {
                let cells =
                    cards.flipbook.map_or(Ok(Vec4::ZERO), |flipbook| flipbook.texel(animation, &frame, particle))?;
                states[slot as usize] = State {
                    centre: job.target.point(particle.position),
                    size: if particle.width > 0.0 { particle.width / slots.widest } else { 0.0 },
                    cells: [cells.x, cells.y, cells.z * 255.0].map(|number| (number + 0.5) as u16),
                    cuts: [index, before].map(|step| cards.cuts.has(step, particle.site.object as usize).into()),
                };
                colors.get_mut(slot as usize).into_iter().for_each(|color| *color = paint(particle.site).color);
            }
            all_colors.iter().try_for_each(|all| all.put(index, 0, &colors))?;
            all_states.put(index, 0, &states)
        };
        progress.map_frames("reading", clock.frames, read)?;
        let ghost_frames =
            Vec::from_iter((0..clock.frames).map(|frame| Vec::from_iter(slots.ghost_frames(animation, frame))));
        let (states, sizes) = all_states.into_series(progress, |_, states| {
            fill_empty(
                states,
                &ghost_frames,
                |state| state.size >= 0.0,
                |state| State { size: 0.0, cuts: [0; 2], ..state },
            );
            states.iter().any(|state| state.size != 0.0 && state.size != 1.0)
        })?;
        let paints = Paints::new(&job, all_colors, |colors| {
            fill_empty(colors, &ghost_frames, |color| !color.is_nan(), |color| color)
        })?;
        Ok(Self { job, slots, cards, states, has_sizes: sizes.contains(&true), paints, clock })
    }

    fn constants(&self, limits: &Limits) -> Constants {
        let (mark_bits, bounds) = (u32::from(self.cards.cuts.exist()), draft::bounds(&self.job));
        let mut constants = Constants { addressing: self.clock.addressing, mark_bits, ..Constants::default() };
        self.paints.lay_out(&mut constants, limits);
        // A card that is not hidden has at least one step, so its edge may be off by half of one.
        let needed = width_for((self.radius() / limits.distance).ceil() as usize).clamp(LEAST_SIZE_BITS, WIDEST);
        let least = if self.has_sizes { needed } else { 1 };
        let grid =
            |format: Format, size_bits: u32| Grid::of_bits(bounds, format.bits().saturating_sub(mark_bits + size_bits));
        let fits = |format: Format, size_bits: u32| {
            format.bits() >= mark_bits + size_bits + 6 && grid(format, size_bits).error() <= limits.distance
        };
        let format = limits.formats().into_iter().find(|&format| fits(format, least)).unwrap_or(Format::Float);
        let size_bits = (least..=least + 4)
            .rfind(|&bits| self.has_sizes && bits <= WIDEST && fits(format, bits + 3))
            .unwrap_or(least);
        (constants.grid, constants.pose_widths[3], constants.size_step) =
            (grid(format, size_bits), size_bits, 1.0 / ((1 << size_bits) - 1) as f32);
        constants.set_format(Role::Pos, format);
        if let Some(flipbook) = self.cards.flipbook {
            let cell = width_for((flipbook.sheet[0] * flipbook.sheet[1]) as usize - 1);
            let fades = self.job.settings.flipbook.flipbook_blend == Some(true);
            constants.extra_widths = if fades { [cell, cell, FADE_BITS, 0] } else { [cell, 0, 0, 0] };
            constants.set_format(Role::Data0, limits.format_for(constants.extra_widths.iter().sum()));
        }
        constants
    }

    /// Of the widest card.
    fn radius(&self) -> f32 {
        self.slots.widest / 2.0 * self.job.target.units_per_metre
    }

    fn write(&self, constants: &Constants, limits: &Limits, slot: usize) -> (Track, Streams) {
        let (states, grid) = (self.states.of(slot), &constants.grid);
        let is_near = |found: Vec4, frame: usize, share: f32| {
            let (wanted, room) = (&states[frame], share * limits.distance);
            found.truncate().distance(wanted.centre) <= room
                && (found.w - wanted.size).abs() * self.radius() <= room
                && (found.w == 0.0) == (wanted.size == 0.0)
        };
        let coded = Coded::new(
            states.len(),
            |frame, earlier, kept| {
                is_near(states[earlier].centre.extend(states[earlier].size), frame, NOISE) && is_near(kept, frame, 1.0)
            },
            |frame| {
                let (place, size) = (grid.encode(states[frame].centre), states[frame].size);
                let steps = ((size / constants.size_step + 0.5) as u32)
                    .clamp((size > 0.0).into(), (1 << constants.pose_widths[3]) - 1);
                (
                    pack([(place, grid.bits() + constants.mark_bits), (steps.into(), 0)]),
                    grid.decode(place).extend(steps as f32 * constants.size_step),
                )
            },
        );
        let colors = self.paints.coded(constants, slot, states.len());
        let cells = |frame: usize| {
            pack([0, 1, 2].map(|lane| {
                (
                    u128::from(states[frame].cells[lane]) % (1 << constants.extra_widths[lane]),
                    constants.extra_widths[lane],
                )
            }))
        };
        let is_cut = |frame: usize| {
            constants.mark_bits > 0 && states[frame].cuts[0] | states[self.job.animation.next_frame(frame)].cuts[1] == 1
        };
        let fits = |keys: Keys, frame: usize| {
            let Keys { now, next, share } = keys;
            // A size is held to its own step, which the tolerance alone would not do for a small card.
            let found = coded.values[now].lerp(coded.values[next], share);
            is_near(found, frame, 1.0)
                && (found.w - states[frame].size).abs() <= constants.size_step
                && !coded.trembles(keys, || states[frame] == states[frame - 1])
                && cells(if share == 1.0 { next } else { now }) == cells(frame)
                && paint::fits(&colors, keys, frame)
        };
        let (plan, mut streams) = (self.clock.plan(is_cut, fits), Streams::default());
        for frame in plan.track.key_frames() {
            let source = plan.source(frame);
            streams.push(
                constants,
                Role::Pos,
                coded.codes[source] | (u128::from(CUT * u32::from(is_cut(frame))) << grid.bits()),
            );
            streams.push(constants, Role::Data0, cells(source));
            colors.iter().for_each(|colors| streams.push(constants, Role::Col, colors.codes[source]));
        }
        (plan.track, streams)
    }

    pub fn encode(&self, limits: Limits) -> Result<Encoded> {
        let (Self { job, slots, cards, clock, .. }, constants) = (self, self.constants(&limits));
        let (mut streams, mut addresses) = (Records::default(), Vec::new());
        job.progress.begin("encoding", slots.count);
        for wave in batches(slots.count, (WAVE_KEYS / clock.frames).max(job.progress.usable_threads())) {
            for (track, own) in job.progress.advance(wave, |slot| Ok(self.write(&constants, &limits, slot)))? {
                let start = streams.count(&constants, Role::Pos);
                addresses.push(clock.addressing.to_uv(clock.addressing.of_track(Kind::Track, start, track)));
                streams.append(&own)?;
            }
        }
        let reach = 2.0 * self.radius() * job.card_shapes.offsets().map(glam::Vec2::length).fold(0.0, f32::max);
        let content: Aabb = draft::bounds(job).grown(reach);
        let mut mesh = cards.mesh(draft::room(job, content), |slot| addresses[slot]);
        assemble::to_target(job, &mut mesh);
        let of_vertex =
            cards.starts.windows(2).enumerate().flat_map(|(slot, card)| (card[0]..card[1]).map(move |_| slot));
        mesh.uv_sets.extend(self.paints.uv_set(&constants, of_vertex));
        let (keys, all) = (streams.count(&constants, Role::Pos), slots.count * clock.frames);
        let vat3_texel = draft::vat3_position_bytes(job, content)
            + 8 * usize::from(self.paints.exist())
            + 8 * usize::from(cards.flipbook.is_some());
        let draft = Draft {
            form: format!(
                "cards have keys of {} bytes on {}% of their frames",
                streams.bytes() / keys.max(1),
                (100 * keys).div_ceil(all.max(1))
            ),
            constants,
            streams,
            vat3_bytes: all * vat3_texel + 8 * mesh.positions.len(),
            mesh,
            content,
            playback: cards.playback(draft::playback(job)),
            sources: VertexSources::Cards(cards.starts.clone()),
            slot_count: slots.count,
        };
        draft.finish(job, &limits)
    }
}

/// Gives a slot, on each frame on which it is empty, what it has on another: beside a particle's life that particle, so that
/// its card grows and shrinks in place, and else whatever was before.
fn fill_empty<T: Copy>(
    values: &mut [T],
    ghost_frames: &[Vec<usize>],
    lives: impl Fn(&T) -> bool,
    hidden: impl Fn(T) -> T,
) {
    let lives = Vec::from_iter(values.iter().map(lives));
    let source = |frame: usize| [frame].iter().chain(&ghost_frames[frame]).copied().find(|&from| lives[from]);
    let mut latest = (0..values.len()).find_map(source).unwrap_or(0);
    for frame in 0..values.len() {
        latest = source(frame).unwrap_or(latest);
        if !lives[frame] {
            values[frame] = hidden(values[latest]);
        }
    }
}
