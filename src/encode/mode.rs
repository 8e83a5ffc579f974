//! Chooses the mode, and sets up its encoder.

use super::fluid::Fluid;
use super::footprint::{reserve_mesh, reserve_shading};
use super::rigid::Rigid;
use super::soft::Soft;
use super::sprite::Sprite;
use super::{Encoder, Job};
use crate::clip::shading::Shading;
use crate::error::{Error, Result};
use crate::memory;
use crate::prepare::pieces::{Pieces, Slack};
use crate::prepare::rest::{Rest, Surface};
use crate::prepare::{footprint, rigid_normals};
use crate::recipe::Tolerance;
use crate::recipe::choices::Output;
use crate::text;
use crate::vat3::Mode;

/// A mode, why it was chosen, and what was learnt on the way.
pub struct Plan<'a> {
    pub mode: Mode,
    pub reason: String,
    job: Job<'a>,
    rest: Option<Rest<'a>>,
    shaded: Option<(Shading, Surface)>,
    pieces: Option<Pieces>,
}

/// Plans the `wanted` mode, or the one that suits the clip. If it `will_encode`, a spare core shades the mesh meanwhile.
pub fn plan(job: Job<'_>, wanted: Option<Mode>, will_encode: bool) -> Result<Plan<'_>> {
    let plan = |mode: Mode, reason: String, rest, pieces| {
        Ok(Plan {
            mode,
            reason: wanted.map_or(reason, |_| "set by --mode".to_owned()),
            job,
            rest,
            shaded: None,
            pieces,
        })
    };
    let tracks = match (wanted, &job.survey.tracks) {
        (Some(mode @ (Mode::Sprite | Mode::Fluid)), _) => return plan(mode, String::new(), None, None),
        (None, _) if job.clip.has_only_points() => {
            return plan(Mode::Sprite, "the source has points and no faces".into(), None, None);
        }
        (None, Err(change)) => return plan(Mode::Fluid, format!("the topology changes: {change}"), None, None),
        (Some(_), Err(change)) => return Err(Error::input(change, "changing topology needs --mode fluid")),
        (_, Ok(tracks)) => tracks,
    };
    let rest = Rest::new(job.clip, job.survey, tracks, job.settings, job.progress)?;
    if wanted == Some(Mode::Soft) || job.settings.files.lacks(Output::Rotation) {
        return plan(
            Mode::Soft,
            "the topology is constant, and rigid pieces would need rotations".into(),
            Some(rest),
            None,
        );
    }
    let is_usual = job.settings.tolerance.is_none_or(|stated| stated == Tolerance::DEFAULT);
    let slack = Slack::new(job.tolerance(Mode::Rigid), is_usual, job.survey.bounds.reach());
    let counts = job.survey.counts;
    memory::reserve("finding its pieces", footprint::shading(counts) + footprint::pieces(counts), job.progress)?;
    let (shaded, mut pieces) = job.progress.join(
        // Split normals make the shading depend on the mode.
        || (will_encode && !rest.has_split_normals()).then(|| rest.shaded(&[])).transpose(),
        || Pieces::discover(job.clip, &rest, slack, wanted.is_some(), job.progress),
    )?;
    if let (Ok(found), None) = (&pieces, wanted)
        && let Some(object) = rigid_normals::stray_object(job.clip, &rest, found, job.progress)?
    {
        pieces = Err(format!("the normals of {} change on their own", job.clip.object(object).path));
    }
    let plan = match pieces {
        Ok(pieces) => {
            let reason =
                format!("the mesh moves as {} within the tolerance", text::count(pieces.list.len(), "rigid piece"));
            plan(Mode::Rigid, reason, Some(rest), Some(pieces))
        }
        Err(cause) => plan(Mode::Soft, format!("the topology is constant, and {cause}"), Some(rest), None),
    };
    plan.map(|plan| Plan { shaded, ..plan })
}

impl<'a> Plan<'a> {
    pub fn encoder(self) -> Result<Box<dyn Encoder + 'a>> {
        let piece_count = self.pieces.as_ref().map_or(0, |pieces| pieces.list.len());
        let shaded = |rest: &Rest, frames: &[usize]| {
            let (shading, surface) = match self.shaded {
                Some(shaded) => shaded,
                None => {
                    reserve_shading(&self.job)?;
                    rest.shaded(frames)?
                }
            };
            reserve_mesh(&self.job, surface.normals.len(), piece_count)?;
            Ok::<_, Error>((shading, surface))
        };
        Ok(match (self.rest, self.pieces) {
            (Some(rest), Some(pieces)) => {
                let (_, surface) = shaded(&rest, &rest.frames)?;
                Box::new(Rigid::new(self.job, &rest, surface, pieces)?)
            }
            (Some(rest), None) => {
                Box::new(Soft::new(self.job, &rest, shaded(&rest, &Vec::from_iter(0..self.job.clip.frame_count()))?)?)
            }
            (None, _) if self.mode == Mode::Fluid => Box::new(Fluid::new(self.job)?),
            (None, _) => Box::new(Sprite::new(self.job)?),
        })
    }
}
