//! Refuses a bake that is too large, as early as that is certain.

use super::{Job, fluid, storage};
use crate::clip::{Clip, Frame};
use crate::error::{Error, Result};
use crate::prepare::fuse;
use crate::prepare::pieces::{Pieces, Slack};
use crate::prepare::rest::Rest;
use crate::prepare::survey::Survey;
use crate::progress::Progress;
use crate::recipe::{Settings, Tolerance};
use crate::text;
use crate::vat3::Mode;
use crate::vat3::layout::Layout;

/// How far past the tolerance a few frames must deform before the rest need not be seen.
const CERTAINLY: f32 = 4.0;
/// Up to so many slots in all frames, a clip is read through in a moment, which makes the advice on memory exact.
const FEW_SLOTS: usize = 1 << 20;

pub(super) fn fits_memory(settings: &Settings, bytes: usize) -> bool {
    bytes as u64 <= settings.textures.most_bytes()
}

/// The refusal of textures that take `bytes` or more. `bytes_of` gives what so many of the frames take.
pub(super) fn too_much_memory(job: &Job, bytes: usize, bytes_of: impl Fn(usize) -> usize) -> Error {
    let is_stated = job.settings.precision.and_then(|choice| choice.fixed()).is_some();
    let caveat = if is_stated { "" } else { " (fewer if they need a finer precision)" };
    refusal(job.clip, job.settings, bytes, bytes_of, caveat)
}

/// The `caveat` names what `bytes_of` cannot know yet.
fn refusal(clip: &Clip, settings: &Settings, bytes: usize, bytes_of: impl Fn(usize) -> usize, caveat: &str) -> Error {
    let (needed, most) = (bytes.div_ceil(1 << 20), settings.textures.most_bytes() >> 20);
    let remedy = match (1..clip.frame_count()).rfind(|&frames| fits_memory(settings, bytes_of(frames))) {
        Some(frames) => {
            format!("bake at most {}{caveat}, with --frames or a lower --fps", text::count(frames, "frame"))
        }
        None => "reduce the mesh".to_owned(),
    };
    let message = format!("the textures take at least {needed} MiB, and the limit is {most} MiB");
    Error::limit(message, remedy + "; or raise --max-texture-memory")
}

/// Judges by three frames whether the clip can fit its textures, since reading all of a huge cache takes minutes.
pub fn foresee(clip: &Clip, settings: &Settings, progress: &Progress) -> Result<()> {
    let (count, wanted) = (clip.frame_count(), settings.mode.and_then(|choice| choice.fixed()));
    // Each frame is sure to take `least` bytes, and `likely` to take so many.
    let fit = |slots: usize, least: usize, likely: usize| {
        Layout::new(slots, count, settings.textures.longest_side())?;
        let caveat = " (fewer if seams, colours, padding or a finer precision add to them)";
        match slots * count <= FEW_SLOTS || fits_memory(settings, least * count) {
            true => Ok(()),
            false => Err(refusal(clip, settings, least * count, |frames| likely * frames, caveat)),
        }
    };
    let bytes = |slots: usize, mode: Mode| slots * storage::least_texel_bytes(settings, mode);
    let mut indices = vec![0, count / 2, count - 1];
    indices.dedup();
    let frames: Vec<Frame> = indices.iter().map(|&index| clip.frame(index, &[])).collect::<Result<_>>()?;
    let most = |of: fn(&crate::clip::Shape) -> usize| {
        let shown =
            |frame: &Frame| frame.objects.iter().filter(|object| object.visible).map(|object| of(&object.shape)).sum();
        frames.iter().map(shown).max().unwrap_or(0)
    };
    let differs =
        |frame: &Frame| frame.objects.iter().zip(&frames[0].objects).any(|(a, b)| !a.shape.same_topology(&b.shape));
    let points = most(|shape| shape.points.len());
    if wanted == Some(Mode::Sprite) || clip.has_only_points() {
        return fit(points, bytes(points, Mode::Sprite), bytes(points, Mode::Sprite));
    }
    let corners = 3 * most(|shape| shape.topology.triangle_count());
    let lookup = if fuse::is_asked(&settings.fluid) { 0 } else { corners * fluid::lookup_texel_bytes(settings) };
    if wanted == Some(Mode::Fluid) || frames.iter().any(differs) {
        return if lookup == 0 { fit(1, 0, 0) } else { fit(corners, lookup, lookup + bytes(points, Mode::Fluid)) };
    }
    // Unless the mode is stated, other frames may yet make it a fluid.
    let fit_as = |slots: usize, mode: Mode| {
        let bytes = bytes(slots, mode);
        fit(slots, if wanted.is_some() { bytes } else { bytes.min(lookup) }, bytes)
    };
    // Each object is at least one piece, and each point in a face at least one vertex.
    fit_as(most(|shape| usize::from(shape.topology.triangle_count() > 0)), Mode::Rigid)?;
    let vertices = most(|shape| if shape.has_loose_points() { 0 } else { shape.points.len() });
    let Err(too_large) = fit_as(vertices, Mode::Soft) else { return Ok(()) };
    let is_soft = match wanted {
        None => clip.objects().any(|object| object.deforms) && deforms(clip, &indices, settings, progress)?,
        Some(mode) => mode == Mode::Soft,
    };
    if is_soft { Err(too_large) } else { Ok(()) }
}

fn deforms(clip: &Clip, frames: &[usize], settings: &Settings, progress: &Progress) -> Result<bool> {
    let survey = Survey::of_frames(clip, frames, false, false, progress)?;
    let Ok(tracks) = &survey.tracks else { return Ok(false) };
    let tolerance = settings.tolerance.unwrap_or(Tolerance::DEFAULT).metres(survey.typical_bounds.diagonal());
    let slack = Slack::new(CERTAINLY * tolerance, false, survey.bounds.reach());
    Pieces::misfit_on(clip, &Rest::new(clip, &survey, tracks, settings, progress)?, frames, slack, progress)
}
