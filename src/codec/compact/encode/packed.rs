//! The track of a soft point: an offset and a turn for each of its vertices, on as few keys as will do.

use glam::{Quat, Vec3};

use super::keys::Coded;
use super::limits::{Limits, NOISE};
use super::paint::{self, Colors};
use super::samples::{Sample, Samples};
use super::streams::Streams;
use crate::asset::texture::Role;
use crate::codec::compact::constants::{CUT, Constants, HIDDEN};
use crate::codec::compact::record::Format;
use crate::codec::compact::spiral::AT_ONCE;
use crate::codec::compact::spiral::Turns;
use crate::codec::compact::track::{Clock, Keys, Track};
use crate::codec::job::Job;
use crate::geometry::rotations::mix;
use std::cell::RefCell;

/// The records of a point's vertices, one vertex after another.
pub struct Packed {
    pub track: Track,
    pub streams: Streams,
}

pub struct Packer<'a> {
    pub job: &'a Job<'a>,
    pub samples: &'a Samples,
    pub clock: &'a Clock,
    pub limits: Limits,
    pub constants: Constants,
    pub turns: Turns,
}

struct Member {
    samples: Vec<Sample>,
    turns: Coded<Quat>,
    colors: Option<Colors>,
}

impl Packer<'_> {
    fn is_near(&self, one: Vec3, other: Vec3, share: f32) -> bool {
        one.distance_squared(other) <= (share * self.limits.distance).powi(2)
    }

    /// None for a point that may stay as the mesh has it. All its `vertices` get the same keys, so that no seam opens.
    pub fn pack(&self, vertices: &[u32], object: usize) -> Option<Packed> {
        let Self { job, clock, limits, constants, .. } = self;
        let is_hidden = |frame: usize| constants.mark_bits > 1 && !job.survey.visible[frame][object];
        let all = Vec::from_iter(vertices.iter().map(|&vertex| self.samples.of(vertex as usize)));
        let is_at_rest = |sample: &Sample| {
            self.is_near(sample.offset, Vec3::ZERO, 1.0) && limits.allow_turn(sample.turn(), Quat::IDENTITY, 1.0)
        };
        if constants.format(Role::Col) == Format::None
            && all.iter().flatten().all(is_at_rest)
            && !(0..clock.frames).any(is_hidden)
        {
            return None;
        }
        let members =
            Vec::from_iter(vertices.iter().zip(all).map(|(&vertex, samples)| self.member(vertex as usize, samples)));
        let offset = |frame: usize| members[0].samples[frame].offset;
        let places = Coded::new(
            clock.frames,
            |frame, earlier, kept| {
                self.is_near(offset(frame), offset(earlier), NOISE) && self.is_near(kept, offset(frame), 1.0)
            },
            |frame| {
                let code = constants.grid.encode(offset(frame));
                (code, constants.grid.decode(code))
            },
        );
        let fits = |keys: Keys, frame: usize| {
            let Keys { now, next, share } = keys;
            let member_fits = |Member { samples, turns, colors }: &Member| {
                let turn =
                    if share == 0.0 { turns.values[now] } else { mix(turns.values[now], turns.values[next], share) };
                limits.allow_turn(turn, samples[frame].turn(), 1.0)
                    && !turns.trembles(keys, || samples[frame] == samples[frame - 1])
                    && paint::fits(colors, keys, frame)
            };
            [now, next].into_iter().all(|key| is_hidden(key) == is_hidden(frame))
                && self.is_near(places.values[now].lerp(places.values[next], share), offset(frame), 1.0)
                && !places.trembles(keys, || offset(frame) == offset(frame - 1))
                && members.iter().all(member_fits)
        };
        let (plan, mut streams) = (clock.plan(|frame| job.cuts.has(frame, object), fits), Streams::default());
        for member in &members {
            for frame in plan.track.key_frames() {
                let (source, marks) = (
                    plan.source(frame),
                    CUT * u32::from(job.cuts.has(frame, object)) + HIDDEN * u32::from(is_hidden(frame)),
                );
                streams.push(constants, Role::Pos, places.codes[source] | (u128::from(marks) << constants.grid.bits()));
                streams.push(constants, Role::Rot, member.turns.codes[source]);
                member.colors.iter().for_each(|colors| streams.push(constants, Role::Col, colors.codes[source]));
            }
        }
        Some(Packed { track: plan.track, streams })
    }

    fn member(&self, vertex: usize, samples: Vec<Sample>) -> Member {
        let (turn, limits) = (|frame: usize| samples[frame].turn(), &self.limits);
        // The codes of the frames that were last encoded, and the first of those.
        let run = RefCell::new((usize::MAX, [0; AT_ONCE]));
        let turns = Coded::new(
            samples.len(),
            |frame, earlier, kept| {
                limits.allow_turn(turn(frame), turn(earlier), NOISE) && limits.allow_turn(kept, turn(frame), 1.0)
            },
            |frame| {
                let (first, (known, codes)) = (frame / AT_ONCE * AT_ONCE, &mut *run.borrow_mut());
                if std::mem::replace(known, first) != first {
                    *codes = self.turns.encode(&std::array::from_fn::<_, AT_ONCE, _>(|lane| {
                        turn((first + lane).min(samples.len() - 1))
                    }));
                }
                let code = codes[frame - first];
                (code, self.turns.decode(code))
            },
        );
        Member { colors: self.samples.paints.coded(&self.constants, vertex, samples.len()), samples, turns }
    }
}
