//! Finds the rigid pieces of a clip, whether or not the file marks them, and their motion.

use glam::{DAffine3, DVec3, Vec3};

use super::fit::{Body, Motion};
use super::motions::{Kept, Motions};
use super::partition::{Partition, Probe, Slack};
use super::rest::Rest;
use super::survey::Survey;
use crate::animation::{Animation, Frame};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::table::TableWriter;
use std::borrow::Cow;

/// Sample frames added in each round, and the most rounds.
const PROBES: usize = 6;
const ROUNDS: usize = 8;
/// Islands that were wrongly joined this often are left apart.
const JOINING_ROUNDS: usize = 3;
/// A movement under this share of a piece's slack is the simulation's noise.
const NOISE: f64 = 0.04;

pub struct Piece {
    pub object: usize,
    pub body: Body,
    /// The object's first index among a frame's world points.
    start: u32,
    /// From source space at rest to the object's own, if only its transform moves it.
    to_local: Option<DAffine3>,
}

pub struct Pieces {
    pub list: Vec<Piece>,
    pub of_triangle: Vec<u32>,
    pub motions: Motions,
    slack: Slack,
}

/// A frame, and the motions of its pieces.
type Fitted = (Frame, Vec<Kept>);

impl Pieces {
    /// The inner error says why the clip is not rigid. With `insist` there is none: what deforms gets its best fit.
    pub fn discover(
        animation: &Animation,
        survey: &Survey,
        rest: &Rest,
        slack: Slack,
        insist: bool,
        progress: &Progress,
    ) -> Result<std::result::Result<Self, String>> {
        let mut suspects: Vec<usize> = (0..animation.frame_count()).collect();
        let mut sampled = Vec::new();
        let mut round = 0;
        loop {
            round += 1;
            let spread = suspects.iter().rev().step_by(suspects.len().div_ceil(PROBES));
            sampled.extend(spread);
            let probes = Probe::all(animation, sampled.iter(), progress)?;
            let partition = Partition { rest, probes: &probes, slack, progress };
            let division = partition.divide(round <= JOINING_ROUNDS, insist)?;
            let deforms = |object: usize| {
                Ok(Err(format!("{} deforms by more than the tolerance allows", animation.object(object).path)))
            };
            if let (Some(object), false) = (division.misfit, insist) {
                return deforms(object);
            }

            crate::base::memory::check(super::footprint::motions(division.pieces.len()))?;
            let mut pieces = Self {
                list: Vec::new(),
                of_triangle: vec![0; rest.triangles.len()],
                motions: Motions::default(),
                slack,
            };
            for triangles in &division.pieces {
                progress.check()?;
                triangles.iter().for_each(|&triangle| pieces.of_triangle[triangle as usize] = pieces.list.len() as u32);
                let object = partition.object(triangles[0]);
                let to_local = (!animation.object(object).deforms).then(|| rest.transforms[object].inverse());
                pieces.list.push(Piece {
                    object,
                    body: partition.body(triangles),
                    start: rest.point_starts[object] as u32,
                    to_local,
                });
            }
            let hopeless = division.misfit.is_some() || round == ROUNDS;
            drop((division, probes));
            let (count, motions) =
                (pieces.list.len(), TableWriter::with_len(pieces.list.len() * animation.frame_count())?);
            let fit = |(last, spare): &mut (Option<Fitted>, Option<Frame>), index: usize| {
                let frame = survey.frame(animation, index, spare.take())?;
                let (kept, misfit) = pieces.fit(&frame, last.as_ref());
                motions.write(index * count, &kept)?;
                let vanishes = kept.iter().any(|kept| kept.scale() == 0.0);
                *spare = std::mem::replace(last, misfit.is_none().then_some((frame, kept))).map(|(frame, _)| frame);
                Ok((vanishes, misfit))
            };
            let fitted = progress.map_frames("fitting pieces", animation.frame_count(), fit)?;
            suspects = (0..fitted.len()).filter(|&frame| fitted[frame].1.is_some()).collect();
            match fitted.iter().find_map(|(_, misfit)| *misfit) {
                Some(_) if !hopeless => continue,
                Some(object) if !insist => return deforms(object),
                _ => pieces.motions = Motions::new(motions.finish()?, count),
            }
            if fitted.iter().any(|(vanishes, _)| *vanishes) {
                let at_rest =
                    Vec::from_iter(pieces.list.iter().map(|Piece { body, .. }| Kept::new(body.at_rest(), 0.0, body)));
                pieces.motions = pieces.motions.held_while_unseen(animation, &at_rest, progress)?;
            }
            return Ok(Ok(pieces));
        }
    }

    #[inline]
    pub fn motion(&self, frame: usize, piece: usize) -> Motion {
        self.motions.get(frame, piece).motion(&self.list[piece].body)
    }

    /// By piece.
    pub fn all_on(&self, frame: usize) -> Vec<Motion> {
        self.motions.on(frame).iter().zip(&self.list).map(|(kept, piece)| kept.motion(&piece.body)).collect()
    }

    /// Each piece's motion on a frame that is not baked. Hidden pieces get a centre of NaN.
    pub fn motions_on(&self, frame: &Frame) -> Vec<Motion> {
        self.fit(frame, None).0.into_iter().zip(&self.list).map(|(kept, piece)| kept.motion(&piece.body)).collect()
    }

    /// With the first object that does not fit. A piece that is as it was on the `known` frame keeps its motion.
    fn fit(&self, frame: &Frame, known: Option<&Fitted>) -> (Vec<Kept>, Option<usize>) {
        let mut misfit = None;
        // The object that was last needed, with its world points.
        let mut world: Option<(usize, Cow<[Vec3]>)> = None;
        let fit = |(piece, Piece { object: number, body, start, to_local }): (usize, &Piece)| {
            let (object, noise) = (&frame.objects[*number], self.slack.of(body) * NOISE);
            if let Some((before, motions)) = known.map(|(known, motions)| (&known.objects[*number], motions)) {
                let (now, then) = (&object.shape.points, &before.shape.points);
                let stays = |point: &u32| now.get((point - start) as usize) == then.get((point - start) as usize);
                if before.is_same(object)
                    || ((before.transform, before.visible) == (object.transform, object.visible)
                        && body.points.iter().all(stays))
                {
                    return motions[piece];
                }
            }
            if !object.visible {
                return Kept::new(Motion { scale: 0.0, centre: DVec3::NAN, ..body.at_rest() }, f64::INFINITY, body);
            }
            let (best, residual) =
                to_local.and_then(|to_local| body.follow(object.transform * to_local, noise)).unwrap_or_else(|| {
                    let (_, points) =
                        world.take_if(|(own, _)| own == number).unwrap_or_else(|| (*number, object.world_points()));
                    let (motion, residual) = body.fit(|point| points[(point - start) as usize]);
                    world = Some((*number, points));
                    if residual > self.slack.of(body) {
                        misfit.get_or_insert(*number);
                    }
                    (motion, residual)
                });
            let mut motion = best;
            if (motion.scale - 1.0).abs() * body.radius < noise && (motion.scale - 1.0).abs() < 0.01 {
                motion.scale = 1.0;
            } else if motion.scale * body.radius < noise && motion.scale < 0.01 {
                motion.scale = 0.0;
            }
            // Exactly at rest until it moves, or an intact object would show its cracks.
            let swing = 2.0 * motion.rotation.xyz().length();
            let still = motion.scale == 1.0
                && swing < 1e-3
                && motion.centre.distance(body.centroid) + swing * body.radius < noise;
            motion = if still { body.at_rest() } else { motion };
            let stretch = (motion.scale - best.scale).abs() + if still { swing * best.scale } else { 0.0 };
            let residual = residual + motion.centre.distance(best.centre) + stretch * body.radius;
            // A piece without size is given another rotation later.
            Kept::new(motion, if motion.scale > 0.0 { residual } else { f64::INFINITY }, body)
        };
        (self.list.iter().enumerate().map(fit).collect(), misfit)
    }
}
