//! Finds the rigid pieces of a clip, whether or not the file marks them, and their motion.

use glam::DAffine3;

use super::fit::{Body, Motion};
pub use super::partition::Slack;
use super::partition::{Partition, Probe};
use super::rest::Rest;
use crate::clip::{Clip, Frame};
use crate::error::Result;
use crate::progress::Progress;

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
    /// By frame, then piece.
    pub motions: Vec<Vec<Motion>>,
    slack: Slack,
}

impl Pieces {
    /// The inner error says why the clip is not rigid. With `insist` there is none: what deforms gets its best fit.
    pub fn discover(
        clip: &Clip,
        rest: &Rest,
        slack: Slack,
        insist: bool,
        progress: &Progress,
    ) -> Result<std::result::Result<Self, String>> {
        let mut suspects: Vec<usize> = (0..clip.frame_count()).collect();
        let mut probes = Vec::new();
        let mut round = 0;
        loop {
            round += 1;
            let spread = suspects.iter().rev().step_by(suspects.len().div_ceil(PROBES));
            probes.extend(progress.map("finding pieces", spread, |&frame| Ok(Probe::new(&clip.frame(frame, &[])?)))?);
            let partition = Partition { rest, probes: &probes, slack, progress };
            let division = partition.divide(round <= JOINING_ROUNDS, insist)?;
            let deforms = |object: usize| {
                Ok(Err(format!("{} deforms by more than the tolerance allows", clip.object(object).path)))
            };
            if let (Some(object), false) = (division.misfit, insist) {
                return deforms(object);
            }

            let mut pieces =
                Self { list: Vec::new(), of_triangle: vec![0; rest.triangles.len()], motions: Vec::new(), slack };
            for triangles in &division.pieces {
                triangles.iter().for_each(|&triangle| pieces.of_triangle[triangle as usize] = pieces.list.len() as u32);
                let object = partition.object(triangles[0]);
                let to_local = (!clip.object(object).deforms).then(|| rest.transforms[object].inverse());
                pieces.list.push(Piece {
                    object,
                    body: partition.body(triangles),
                    start: rest.point_starts[object] as u32,
                    to_local,
                });
            }
            let fitted = progress
                .map("fitting pieces", 0..clip.frame_count(), |frame| Ok(pieces.fit(&clip.frame(frame, &[])?)))?;
            suspects = (0..fitted.len()).filter(|&frame| fitted[frame].1.is_some()).collect();
            let hopeless = division.misfit.is_some() || round == ROUNDS;
            match fitted.iter().find_map(|(_, misfit)| *misfit) {
                Some(_) if !hopeless => continue,
                Some(object) if !insist => return deforms(object),
                _ => pieces.motions = fitted.into_iter().map(|(motions, _)| motions).collect(),
            }
            clip.parts.iter().for_each(|part| pieces.hold_while_unseen(part.frames()));
            return Ok(Ok(pieces));
        }
    }

    /// Each piece's motion on a frame, and the first object that does not fit. Hidden pieces get a centre of NaN.
    pub fn fit(&self, frame: &Frame) -> (Vec<Motion>, Option<usize>) {
        let mut misfit = None;
        let fit = |Piece { object: number, body, start, to_local }: &Piece| {
            let (object, noise) = (&frame.objects[*number], self.slack.of(body) * NOISE);
            if !object.visible {
                return Motion { scale: 0.0, centre: glam::DVec3::NAN, ..body.at_rest() };
            }
            let mut motion =
                to_local.and_then(|to_local| body.follow(object.transform * to_local, noise)).unwrap_or_else(|| {
                    let (motion, residual) = body.fit(|point| object.world_point((point - start) as usize));
                    if residual > self.slack.of(body) {
                        misfit.get_or_insert(*number);
                    }
                    motion
                });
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
            if still { body.at_rest() } else { motion }
        };
        (self.list.iter().map(fit).collect(), misfit)
    }

    /// A piece without size borrows the pose that it is about to have, else the one it had, so it shrinks and grows
    /// in place.
    fn hold_while_unseen(&mut self, frames: std::ops::Range<usize>) {
        let motions = &mut self.motions[frames];
        for (number, piece) in self.list.iter().enumerate() {
            let seen = |frame: &Vec<Motion>| Some(frame[number]).filter(|motion| motion.scale > 0.0);
            let mut held = motions.iter().find_map(seen).unwrap_or(piece.body.at_rest());
            for frame in 0..motions.len() {
                held = seen(&motions[frame]).or_else(|| seen(motions.get(frame + 1)?)).unwrap_or(held);
                let motion = &mut motions[frame][number];
                motion.rotation = held.rotation;
                if motion.centre.is_nan() {
                    motion.centre = held.centre;
                }
            }
        }
    }
}
