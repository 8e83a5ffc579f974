//! From the opened takes to an animation whose mode can be chosen.

use std::borrow::Cow;
use std::sync::Arc;

use super::order::Order;
use super::rigging::SharedSkeleton;
use super::{attributes, companions, object_slots, repairing};
use crate::analyse::cards::CardShapes;
use crate::analyse::cuts::Cuts;
use crate::analyse::movement::plan::{Options, Plan};
use crate::analyse::partition::Slack;
use crate::analyse::slots::Slots;
use crate::analyse::survey::Survey;
use crate::analyse::surveyed::Surveyed;
use crate::analyse::{looping, tolerance};
use crate::animation::Animation;
use crate::asset::Mode;
use crate::asset::axes::Target;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::character::repair::Repair;
use crate::codec::compact::encode::USUAL_NORMAL_TOLERANCE;
use crate::codec::job::Job;
use crate::codec::vat3::encode::size;
use crate::geometry::Aabb;
use crate::recipe::choices::{Output, SlotsBy};
use crate::recipe::{Settings, Tolerance};

/// Some objects or faces of the source, which are to be a layer or several.
pub struct Part<'a> {
    pub animation: Animation,
    /// The one that the recipe gives it.
    pub name: Option<String>,
    /// The mode that it must have, and why.
    pub mode: Option<(Mode, String)>,
    pub settings: Cow<'a, Settings>,
    pub takes_repairs: bool,
}

/// A part with all that the settings add to it, read through once.
pub struct Analysis<'a> {
    pub order: Order<'a>,
    pub animation: Animation,
    pub survey: Survey,
    pub name: Option<String>,
    pub mode: Option<(Mode, String)>,
    pub settings: Cow<'a, Settings>,
    pub repair: Option<Arc<Repair>>,
    pub card_shapes: CardShapes,
    pub cuts: Cuts,
    /// In metres: that of the bake which is to be measured again.
    pub recorded_tolerance: Option<f32>,
    pub target: Target,
    /// Whether it is one of the kinds that a group was divided into.
    pub is_separated: bool,
    /// Of a layer that must have bones: its skeleton, and its number among the layers that share that.
    pub(super) skeleton: Option<(Arc<SharedSkeleton>, usize)>,
    as_particles: bool,
    with_uvs: bool,
}

impl<'a> Analysis<'a> {
    /// `whole` is what the part was taken from. `taken_as` is the mode that it is likely to get.
    pub fn new(order: Order<'a>, part: Part<'a>, whole: &Animation, taken_as: Option<Mode>) -> Result<Self> {
        let (Part { mut animation, name, mut mode, settings, takes_repairs }, progress) = (part, order.progress);
        let (target, companions, mut repair) = (settings.target()?, &order.takes[0].companions, None);
        if order.must_fit && taken_as.is_none_or(Mode::moves) && !settings.is_compact() {
            size::check_size(&animation, &settings)?;
        }
        if takes_repairs {
            (animation, repair) = repairing::repair(animation, companions, &settings, progress)?;
        }
        let as_particles = taken_as.is_some_and(Mode::has_cards) || animation.has_only_points();
        if !as_particles && settings.look.slots == Some(SlotsBy::Objects) {
            animation = object_slots::by_object(animation)?;
        }
        // Repairs may have added an attribute.
        let own = animation.clone();
        attributes::choose(&mut animation, if repair.is_some() { &own } else { whole }, &settings, as_particles)?;
        let card_shapes = companions::card_shapes(companions, &settings, progress)?;
        if as_particles && let Some(source) = animation.at_source_rate() {
            super::footprint::reserve_slots(&source, progress)?;
            animation.unidentified = Some(Slots::assign(&source, progress)?.unidentified);
        }
        if !as_particles && !taken_as.is_some_and(Mode::remeshes) {
            let needed = attributes::hold_moving_uvs(&mut animation, &settings, taken_as, progress)?;
            mode = mode.or(needed);
        }
        let is_fluid = mode.as_ref().is_some_and(|(mode, _)| mode.remeshes());
        let may_remesh =
            is_fluid || taken_as.is_some_and(Mode::remeshes) || animation.objects().any(|object| object.remeshes);
        let with_uvs = !as_particles && (may_remesh || animation.has_uvs_as_color);
        let survey = surveyed(&mut animation, as_particles, is_fluid, with_uvs, progress)?;
        looping::measure_seams(&mut animation, progress)?;
        let cuts = Cuts::new(&animation, &survey.visible);
        Ok(Self {
            order,
            animation,
            survey,
            name,
            mode,
            settings,
            repair,
            card_shapes,
            cuts,
            recorded_tolerance: None,
            target,
            is_separated: false,
            skeleton: None,
            as_particles,
            with_uvs,
        })
    }

    /// That of some of its own objects or faces.
    pub fn of_part(&self, mut animation: Animation, mode: Option<(Mode, String)>, is_separated: bool) -> Result<Self> {
        let Self { order, target, as_particles, with_uvs, .. } = *self;
        let survey = surveyed(&mut animation, as_particles, false, with_uvs, order.progress)?;
        let (cuts, card_shapes) = (Cuts::new(&animation, &survey.visible), CardShapes::preset(None));
        Ok(Self {
            order,
            animation,
            survey,
            name: self.name.clone(),
            mode,
            settings: self.settings.clone(),
            repair: None,
            card_shapes,
            cuts,
            recorded_tolerance: None,
            target,
            is_separated,
            skeleton: None,
            as_particles,
            with_uvs,
        })
    }

    /// Moves the middle of all the parts together to the origin.
    pub fn recenter(parts: &mut [Self]) -> Result<()> {
        let bounds: Aabb = parts.iter().map(|part| part.survey.bounds).collect();
        for part in parts {
            // A binary fraction, which the float of a transform holds exactly up to 250 km.
            part.animation.shift((bounds.centre().as_dvec3() * 64.0).round() / 64.0);
            part.survey = Survey::new(&part.animation, part.as_particles, part.with_uvs, part.order.progress)?;
        }
        Ok(())
    }

    /// Puts all of the parts that must have bones on one skeleton, so that they have one texture.
    pub fn share_skeleton(parts: &mut [Self]) {
        let mut members = Vec::from_iter(
            parts.iter_mut().filter(|part| part.mode.as_ref().is_some_and(|(mode, _)| mode.has_bones())),
        );
        let shared = SharedSkeleton::new(&Vec::from_iter(members.iter().map(|part| part.for_skeleton())));
        (0..).zip(&mut members).for_each(|(number, part)| part.skeleton = Some((shared.clone(), number)));
    }

    pub(super) fn for_skeleton(&self) -> (&Animation, f32, &Settings) {
        (&self.animation, self.tolerance(Mode::Bones), &self.settings)
    }

    pub fn source(&self) -> Surveyed<'_> {
        Surveyed { animation: &self.animation, survey: &self.survey, cuts: &self.cuts, progress: self.order.progress }
    }

    pub fn job(&self, mode: Mode) -> Job<'_> {
        let Self { animation, survey, settings, target, .. } = self;
        Job {
            animation,
            survey,
            progress: self.order.progress,
            engine: settings.stated_engine().unwrap_or_default(),
            target: *target,
            settings,
            card_shapes: &self.card_shapes,
            shader: settings.shader.unwrap_or_default(),
            cuts: &self.cuts,
            mode,
            is_for_files: self.order.is_for_files,
            tolerance: self.tolerance(mode),
            normal_tolerance: settings.size.normal_tolerance.map_or(USUAL_NORMAL_TOLERANCE, |degrees| degrees.0 as f32),
        }
    }

    /// As the artist would measure it: on one frame if the mesh persists, else over the whole clip.
    pub fn extent(&self, mode: Mode) -> Aabb {
        let Survey { bounds, typical_bounds, .. } = self.survey;
        if mode.keeps_mesh() && !typical_bounds.is_empty() { typical_bounds } else { bounds }
    }

    /// Those that some face uses.
    pub fn material_slots(&self) -> Vec<String> {
        let slots = self.animation.material_slots().iter().zip(&self.survey.most_triangles);
        slots.filter(|(_, triangles)| **triangles > 0).map(|(name, _)| name.clone()).collect()
    }

    /// In metres.
    fn tolerance(&self, mode: Mode) -> f32 {
        self.recorded_tolerance.unwrap_or_else(|| tolerance::metres(self.settings.tolerance, &self.survey, mode))
    }

    /// How far a rigid piece may be off, in a layer of this diagonal.
    pub fn slack(&self, diagonal: f32) -> Slack {
        let (stated, own) = (self.settings.tolerance, self.tolerance(Mode::Rigid));
        let tolerance = if diagonal < self.survey.typical_bounds.diagonal() {
            own.min(stated.unwrap_or(Tolerance::DEFAULT).metres(diagonal))
        } else {
            own
        };
        Slack::new(tolerance, stated.is_none_or(|stated| stated == Tolerance::DEFAULT), self.survey.bounds.reach())
    }

    /// Plans the mode that it must have, or else the one that suits it.
    pub fn plan(&self, shades_early: bool) -> Result<Plan<'_>> {
        let mut plan = self.plan_as(self.mode.as_ref().map(|(mode, _)| *mode), shades_early)?;
        if let Some((_, reason)) = &self.mode {
            plan.reason.clone_from(reason);
        }
        Ok(plan)
    }

    pub(super) fn plan_as(&self, mode: Option<Mode>, shades_early: bool) -> Result<Plan<'_>> {
        let settings = &*self.settings;
        let options = Options {
            mode,
            allows_rotations: !settings.files.lacks(Output::Rotation),
            slack: self.slack(f32::INFINITY),
            geometry: &settings.geometry,
            fluid: &settings.fluid,
            ignores_ids: settings.sprite.ignore_ids == Some(true),
            shades_early,
        };
        Plan::new(self.source(), options)
    }
}

/// Adds the mirror images that a mesh of constant topology needs.
fn surveyed(
    animation: &mut Animation,
    as_particles: bool,
    is_fluid: bool,
    with_uvs: bool,
    progress: &Progress,
) -> Result<Survey> {
    let survey = Survey::new(animation, as_particles, with_uvs, progress)?;
    if as_particles || is_fluid || survey.tracks.is_err() || survey.turned_inside_out.is_empty() {
        return Ok(survey);
    }
    animation.add_mirror_images(&survey.turned_inside_out);
    Survey::new(animation, as_particles, with_uvs, progress)
}
