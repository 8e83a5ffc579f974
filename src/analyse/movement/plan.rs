//! Chooses the mode.

use super::{FluidMovement, Movement, RigidMovement, SoftMovement, SpriteMovement, StillMovement};
use crate::analyse::partition::Slack;
use crate::analyse::pieces::Pieces;
use crate::analyse::rest::{Rest, Surface};
use crate::analyse::surveyed::Surveyed;
use crate::analyse::{footprint, fuse, rigid_normals};
use crate::asset::Mode;
use crate::base::error::{Error, Result};
use crate::base::memory::Need;
use crate::base::{memory, text};
use crate::geometry::shading::Shading;
use crate::recipe::groups::{Fluid, Geometry};

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Without one, the mode that suits the animation is chosen.
    pub mode: Option<Mode>,
    pub allows_rotations: bool,
    /// How far a rigid piece may be off.
    pub slack: Slack,
    pub geometry: &'a Geometry,
    pub fluid: &'a Fluid,
    pub ignores_ids: bool,
    /// Whether a spare core shades the mesh meanwhile, for a [`Plan::movement`] that is to follow.
    pub shades_early: bool,
}

/// A mode, why it was chosen, and what was learnt on the way.
pub struct Plan<'a> {
    /// Meaningless for a mode that was stated.
    pub reason: String,
    source: Surveyed<'a>,
    options: Options<'a>,
    found: Found<'a>,
    shaded: Option<(Shading, Surface)>,
}

enum Found<'a> {
    Soft(Rest<'a>),
    Rigid(Rest<'a>, Pieces),
    Fluid,
    Sprite,
    Static(Rest<'a>),
}

impl<'a> Plan<'a> {
    pub fn new(source: Surveyed<'a>, options: Options<'a>) -> Result<Self> {
        let Surveyed { animation, survey, progress, .. } = source;
        let plan = |found: Found<'a>, reason: String| Self { reason, source, options, found, shaded: None };
        let tracks = match (options.mode, &survey.tracks) {
            (Some(Mode::Sprite), _) => return Ok(plan(Found::Sprite, String::new())),
            (Some(Mode::Fluid), _) => return Ok(plan(Found::Fluid, String::new())),
            (None, _) if animation.has_only_points() => {
                return Ok(plan(Found::Sprite, "the source has points and no faces".into()));
            }
            (None, Err(change)) => return Ok(plan(Found::Fluid, format!("the topology changes: {change}"))),
            (Some(Mode::Soft | Mode::Rigid | Mode::Static | Mode::Bones), Err(change)) => {
                let remedy = if animation.has_only_points() {
                    "points need --mode sprite"
                } else {
                    "changing topology needs --mode fluid"
                };
                return Err(Error::input(change, remedy));
            }
            (None | Some(Mode::Soft | Mode::Rigid | Mode::Static | Mode::Bones), Ok(tracks)) => tracks,
        };
        let rest = Rest::new(animation, survey, tracks, options.geometry, progress)?;
        if options.mode.is_some_and(|mode| !mode.moves()) {
            return Ok(plan(Found::Static(rest), String::new()));
        }
        if options.mode.is_some_and(Mode::deforms) || !options.allows_rotations {
            let reason = "the topology is constant, and rigid pieces would need rotations";
            return Ok(plan(Found::Soft(rest), reason.into()));
        }
        let need = footprint::shading(survey.counts) + footprint::pieces(survey.counts);
        memory::reserve("finding its pieces", need, progress)?;
        // Split normals make the shading depend on the mode.
        let shades = options.shades_early && !rest.has_split_normals();
        let (shaded, mut pieces) = progress.join(
            || if shades { rest.shaded(&[]).map(Some) } else { Ok(None) },
            || Pieces::discover(animation, survey, &rest, options.slack, options.mode.is_some(), progress),
        )?;
        if let (Ok(found), None) = (&pieces, options.mode)
            && let Some(object) = rigid_normals::stray_object(animation, &rest, found, progress)?
        {
            pieces = Err(format!("the normals of {} change on their own", animation.object(object).path));
        }
        let plan = match pieces {
            Ok(pieces) => {
                let count = text::count(pieces.list.len(), "rigid piece");
                plan(Found::Rigid(rest, pieces), format!("the mesh moves as {count} within the tolerance"))
            }
            Err(cause) => plan(Found::Soft(rest), format!("the topology is constant, and {cause}")),
        };
        Ok(Self { shaded, ..plan })
    }

    pub fn mode(&self) -> Mode {
        match self.found {
            Found::Soft(_) if self.options.mode.is_some_and(Mode::has_bones) => Mode::Bones,
            Found::Soft(_) => Mode::Soft,
            Found::Rigid(..) => Mode::Rigid,
            Found::Fluid => Mode::Fluid,
            Found::Sprite => Mode::Sprite,
            Found::Static(_) => Mode::Static,
        }
    }

    /// Of a mesh that persists.
    pub fn rest(&self) -> Option<&Rest<'a>> {
        match &self.found {
            Found::Soft(rest) | Found::Rigid(rest, _) | Found::Static(rest) => Some(rest),
            Found::Fluid | Found::Sprite => None,
        }
    }

    /// Completes the analysis for the mode.
    pub fn movement(self) -> Result<Movement<'a>> {
        let Self { source, options, found, shaded, .. } = self;
        Ok(match found {
            Found::Soft(rest) => {
                let frames = Vec::from_iter(0..source.animation.frame_count());
                let (shading, surface) = shade(source, &rest, &frames, shaded, 0)?;
                Movement::Soft(Box::new(SoftMovement::new(source, rest, shading, surface)?))
            }
            Found::Rigid(rest, pieces) => {
                let (_, surface) = shade(source, &rest, &rest.frames, shaded, pieces.list.len())?;
                Movement::Rigid(Box::new(RigidMovement { source, rest, surface, pieces }))
            }
            Found::Static(rest) => {
                let (_, surface) = shade(source, &rest, &rest.frames, shaded, 0)?;
                Movement::Static(Box::new(StillMovement { source, rest, surface }))
            }
            Found::Fluid => {
                let per_thread = footprint::fluid_frame(source.survey.counts, fuse::is_asked(options.fluid));
                memory::reserve("preparing it", Need { shared: 0, per_thread }, source.progress)?;
                let weights = options.geometry.normal_weights.unwrap_or_default();
                Movement::Fluid(FluidMovement { source, settings: options.fluid, weights })
            }
            Found::Sprite => Movement::Sprite(SpriteMovement::new(source, options.ignores_ids)?),
        })
    }
}

/// Shades the rest pose unless that is `done`, and asks for the memory of the mesh that follows from it.
fn shade(
    Surveyed { animation, survey, progress, .. }: Surveyed,
    rest: &Rest,
    frames: &[usize],
    done: Option<(Shading, Surface)>,
    pieces: usize,
) -> Result<(Shading, Surface)> {
    let (shading, surface) = match done {
        Some(shaded) => shaded,
        None => {
            memory::reserve("shading it", footprint::shading(survey.counts), progress)?;
            rest.shaded(frames)?
        }
    };
    let mut vertices = surface.normals.len();
    if survey.is_painted() {
        // Colours may split them further.
        vertices = vertices.max(survey.counts.corners / 2);
    }
    memory::reserve(
        "preparing it",
        footprint::mesh(survey.counts, animation.frame_count(), vertices, pieces),
        progress,
    )?;
    Ok((shading, surface))
}
