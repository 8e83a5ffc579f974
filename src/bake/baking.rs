//! Bakes in the mode that suits the source, or in the one that a rebake keeps, and judges the result.

use super::analysis::Analysis;
use super::budget;
use super::encoding::BakedLayer;
use super::joining;
use super::joining::{Baked, Finished};
use super::layering::Layered;
use super::order::{Earlier, Limits, Order};
use crate::analyse::movement::plan::Plan;
use crate::asset::report::{KEPT, LayerReport};
use crate::asset::{Mode, Precision};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text;
use crate::codec::compact::encode::USUAL_FETCHES;
use crate::codec::play;
use crate::codec::vat3::encode::size;

impl Analysis<'_> {
    /// None if the clip cannot have this mode.
    fn within_tolerance(&self, mode: Mode, looseness: f32) -> Result<Option<BakedLayer>> {
        if mode.has_bones() && !self.settings.is_compact() {
            return Ok(None);
        }
        match self.plan_as(Some(mode), true).and_then(|plan| self.encode(plan, looseness)) {
            Ok(baked) => Ok(Some(baked).filter(|baked| baked.report.error.max_position <= baked.report.tolerance)),
            Err(error) if matches!(error.kind, ErrorKind::Input | ErrorKind::Limit | ErrorKind::Settings) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// As it is planned, or as bones if those are smaller and nothing speaks against them.
    fn encode_smallest(&self, plan: Plan, looseness: f32) -> Result<BakedLayer> {
        if self.mode.is_some() || !plan.mode().deforms() || !self.animation.is_skinned() {
            return self.encode(plan, looseness);
        }
        let (warnings, most_fetches) =
            (&self.animation.warnings, self.settings.size.max_fetches.map_or(USUAL_FETCHES, |count| count.0));
        let before = warnings.entries();
        let will_do = |bones: &BakedLayer| {
            play::fetches(bones.bake.only_layer()).0 <= most_fetches
                && bones.report.normal_tolerance.is_none_or(|most| bones.report.error.max_normal_degrees <= most)
        };
        let Some(mut bones) = self.within_tolerance(Mode::Bones, looseness)?.filter(will_do) else {
            warnings.restore(before);
            return self.encode(plan, looseness);
        };
        bones.report.mode_reason = "it has a skin, and bones take the fewest bytes".to_owned();
        // Soft mode would take much longer, only to lose.
        if bones.report.bones.is_some_and(|counts| counts.corrected_vertices == 0)
            && bones.report.vat3_bytes >= Some(10 * bones.animation_bytes())
        {
            return Ok(bones);
        }
        let of_bones = warnings.entries();
        warnings.restore(before);
        let soft = self.encode(plan, looseness)?;
        if soft.animation_bytes() <= bones.animation_bytes() {
            return Ok(soft);
        }
        warnings.restore(of_bones);
        Ok(bones)
    }

    /// Fails a bake that misses a stated tolerance or cannot be stored at all, and warns of any other miss.
    fn judge(&self, report: &LayerReport) -> Result<()> {
        let (error, tolerance) = (&report.error, text::length(report.tolerance));
        if error.max_position > report.tolerance {
            let frame = self.animation.frame_name(error.worst_frame as f64);
            let off = if error.max_position.is_finite() {
                format!("is {} off", text::length(error.max_position))
            } else {
                format!("does not fit {} textures", report.precision)
            };
            let message = format!(
                "point {} of {} {off} on frame {frame}, and the tolerance is {tolerance}",
                error.worst_point, error.worst_object
            );
            let forced_rigid = report.mode.has_pieces() && self.mode.is_some();
            let remedy = match (report.precision, forced_rigid) {
                _ if !report.mode.moves() => "give what moves another mode than static, or raise --tolerance",
                _ if self.settings.is_compact() && !forced_rigid => {
                    "use --encoding vat3, raise --tolerance, or add --recenter if it is far from the origin"
                }
                _ if self.settings.is_compact() => {
                    "use --mode soft if the mesh deforms; else --encoding vat3, --recenter or a higher --tolerance"
                }
                (Precision::Float, true) => "use --mode soft if the mesh deforms, or raise --tolerance",
                (Precision::Float, false) => {
                    "raise --tolerance, or move the animation nearer the origin with --recenter"
                }
                _ if self.settings.avoids_exr() && !forced_rigid => {
                    "use --precision auto, switch the project to the Linear colour space, or raise --tolerance"
                }
                _ if self.settings.textures.image_format.is_some_and(|format| !format.holds(Precision::Half)) => {
                    "use --split-positions or --image-format exr, or raise --tolerance"
                }
                (_, true) => "use --precision auto, or --mode soft if the mesh deforms, or raise --tolerance",
                (_, false) => "use --precision auto or float, or raise --tolerance",
            };
            if self.settings.tolerance.is_some() || !error.max_position.is_finite() {
                return Err(Error::new(ErrorKind::Tolerance, message, remedy));
            }
            self.animation.warnings.add(format!("{message}; {remedy}"));
        } else if let Some(between) = error.max_between_frames.filter(|&between| between > report.tolerance) {
            let between = text::length(between);
            self.animation.warnings.add(format!("between frames the bake is up to {between} off, and the tolerance is {tolerance}; a higher --fps would help"));
        }
        Ok(())
    }

    /// For a bake of one layer, which may keep the mode of the `earlier` one.
    fn encode_after(&self, plan: Plan, earlier: &Earlier, looseness: f32) -> Result<BakedLayer> {
        let (fresh_mode, warnings) = (plan.mode(), self.animation.warnings.entries());
        // Rigid is chosen whenever it fits, and sprites whenever points are taken, so only soft and fluid need keeping.
        if let Some(mode) = earlier.needed_mode()
            && mode.animates_normals()
            && mode != fresh_mode
            && !fresh_mode.has_cards()
        {
            if let Some(mut kept) = self.within_tolerance(mode, looseness)? {
                kept.report.mode_reason =
                    format!("{KEPT}, since your own shader plays it; --mode {fresh_mode} would suit too");
                return Ok(kept);
            }
            self.animation.warnings.restore(warnings.clone());
        }
        let fresh =
            if earlier.is_needed { self.encode(plan, looseness)? } else { self.encode_smallest(plan, looseness)? };
        // Any other mode would lose blending or objects that the fresh one has.
        if fresh_mode.has_pieces() && earlier.mode().is_some_and(Mode::deforms) && !earlier.is_needed {
            let (most_bytes, most_error) =
                (2 * fresh.bake.texture_bytes(), fresh.report.error.worst().max(fresh.report.tolerance));
            // A soft bake has a texel of 4 bytes or more for most of these vertices on each frame.
            let least_bytes =
                4 * fresh.bake.only_layer().lods[0].positions.len() as u64 * fresh.bake.frame_count() as u64 / 2;
            let of_fresh = self.animation.warnings.entries();
            self.animation.warnings.restore(warnings);
            if least_bytes <= most_bytes
                && let Some(mut kept) = self.within_tolerance(Mode::Soft, looseness)?
                && kept.bake.texture_bytes() <= most_bytes
                && kept.report.error.worst() <= most_error
            {
                kept.report.mode_reason = format!("{KEPT}; --mode {fresh_mode} would suit too");
                return Ok(kept);
            }
            self.animation.warnings.restore(of_fresh);
        }
        Ok(fresh)
    }
}

/// `earlier` is the bake that this one replaces.
pub fn bake(order: Order, earlier: Option<&Earlier>, host_takes_layers: bool) -> Result<Baked> {
    let layered = Layered::new(order, Limits::new(&order.recipe.settings, earlier, host_takes_layers))?;
    let (settings, warnings) = (&order.recipe.settings, &layered.animation().warnings);
    let layers_at = |looseness: f32| {
        let mut texture_bytes = 0;
        layered.each(true, |analysis, plan, is_only| {
            let baked = match earlier.filter(|_| is_only && analysis.mode.is_none()) {
                Some(earlier) => analysis.encode_after(plan, earlier, looseness)?,
                None if earlier
                    .is_some_and(|earlier| earlier.is_needed && !earlier.modes.iter().any(|mode| mode.has_bones())) =>
                {
                    analysis.encode(plan, looseness)?
                }
                None => analysis.encode_smallest(plan, looseness)?,
            };
            analysis.judge(&baked.report)?;
            texture_bytes += baked.bake.texture_bytes() as usize;
            size::check_total(&analysis.animation, settings, texture_bytes)?;
            Finished::new(analysis, baked)
        })
    };
    let Some(budget) = settings.size.budget else { return joining::join(order, &layered, layers_at(0.0)?) };
    let before = warnings.entries();
    let (layers, of_best) = budget::search(budget, settings.tolerance.is_some(), |looseness| {
        warnings.restore(before.clone());
        let layers = layers_at(looseness)?;
        let bytes = layers.iter().map(Finished::animation_bytes).sum();
        let error = layers.iter().map(Finished::error).sum();
        Ok(budget::Trial { baked: (layers, warnings.entries()), bytes, error })
    })?;
    warnings.restore(of_best);
    joining::join(order, &layered, layers)
}
