//! Refuses a bake that is too large, as early as that is certain.

use super::storage::{self, Storage};
use super::{Job, fluid, tolerance};
use crate::clip::{Clip, Frame, names};
use crate::error::{Error, Result};
use crate::prepare::fuse;
use crate::prepare::pieces::{Pieces, Slack};
use crate::prepare::rest::Rest;
use crate::prepare::survey::Survey;
use crate::progress::Progress;
use crate::recipe::Settings;
use crate::recipe::choices::Output;
use crate::text;
use crate::vat3::Mode;
use crate::vat3::layout::Layout;

/// How far past the tolerance a few frames must deform before the rest need not be seen.
const CERTAINLY: f32 = 4.0;
/// Up to so many slots in all frames, a clip is read through in a moment, which makes the advice on memory exact.
const FEW_SLOTS: usize = 1 << 20;

const ANY_PRECISION: &str = " (they fit at any precision; more may with --precision half)";
const UNREAD: &str = " (fewer if they hold more than the three that were read)";

pub(super) fn fits_memory(settings: &Settings, bytes: usize) -> bool {
    bytes as u64 <= settings.textures.most_bytes()
}

/// The refusal of textures that take `bytes` or more. `bytes_of` gives what so many frames take, with texels of a size.
pub(super) fn too_much_memory(
    job: &Job,
    mode: Mode,
    storage: &Storage,
    bytes: usize,
    bytes_of: impl Fn(usize, usize) -> usize,
) -> Error {
    let Job { clip, settings, .. } = *job;
    let is_stated = settings.precision.and_then(|choice| choice.fixed()).is_some();
    if is_stated && mode != Mode::Rigid {
        return refusal(clip, settings, bytes, |frames| bytes_of(frames, storage.texel_bytes()), "");
    }
    // Only encoding tells the precision, and the advice must hold for whichever that is.
    let most = storage::most_texel_bytes(settings, mode, storage.color_textures());
    let caveat = if is_stated { "" } else { ANY_PRECISION };
    refusal(clip, settings, bytes, |frames| bytes_of(frames, most), caveat)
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
    let (side, pads) = (settings.textures.longest_side(), settings.textures.pad == Some(true));
    // Each frame is sure to take `least` bytes.
    let may_fit = |slots: usize, least: usize| slots * count <= FEW_SLOTS || fits_memory(settings, least * count);
    let fit = |slots: usize, least: usize, likely: usize| {
        Layout::new(slots, count, side)?;
        if may_fit(slots, least) {
            Ok(())
        } else {
            Err(refusal(clip, settings, least * count, |frames| likely * frames, UNREAD))
        }
    };
    let least_bytes = |slots: usize, mode: Mode| slots * storage::least_texel_bytes(settings, mode);
    let most_bytes = |slots: usize, mode: Mode| {
        slots * storage::most_texel_bytes(settings, mode, color_textures(clip, settings, mode))
    };
    let mut indices = vec![0, count / 2, count - 1];
    indices.dedup();
    let frames: Vec<Frame> = indices.iter().map(|&index| clip.frame(index, &[])).collect::<Result<_>>()?;
    let most = |of: fn(&crate::clip::Shape) -> usize| {
        let shown =
            |frame: &Frame| frame.objects.iter().filter(|object| object.visible).map(|object| of(&object.shape)).sum();
        frames.iter().map(shown).max().unwrap_or(0)
    };
    let differs = |frame: &Frame| {
        frame.objects.iter().zip(&frames[0].objects).any(|(a, b)| !a.shape.same_faces_and_materials(&b.shape))
    };
    let points = most(|shape| shape.points.len());
    if wanted == Some(Mode::Sprite) || clip.has_only_points() {
        return fit(points, least_bytes(points, Mode::Sprite), most_bytes(points, Mode::Sprite));
    }
    let corners = 3 * most(|shape| shape.topology.triangle_count());
    let lookup = if fuse::is_asked(&settings.fluid) { 0 } else { corners * fluid::lookup_texel_bytes(settings) };
    if wanted == Some(Mode::Fluid) || frames.iter().any(differs) {
        return if lookup == 0 { fit(1, 0, 0) } else { fit(corners, lookup, lookup + most_bytes(points, Mode::Fluid)) };
    }
    // Unless the mode is stated, other frames may yet make it a fluid.
    let least_as = |slots: usize, mode: Mode| {
        let bytes = least_bytes(slots, mode);
        if wanted.is_some() { bytes } else { bytes.min(lookup) }
    };
    // Each object is at least one piece, and each point in a face at least one vertex.
    let pieces = most(|shape| usize::from(shape.topology.triangle_count() > 0));
    fit(pieces, least_as(pieces, Mode::Rigid), most_bytes(pieces, Mode::Rigid))?;
    let vertices = most(|shape| if shape.has_loose_points() { 0 } else { shape.points.len() });
    let (layout, least) = (Layout::new(vertices, count, side), least_as(vertices, Mode::Soft));
    let may_be_soft = wanted.map_or(clip.objects().any(|object| object.deforms), |mode| mode == Mode::Soft);
    if !may_be_soft || (layout.is_ok() && may_fit(vertices, least)) {
        return Ok(());
    }
    let survey = Survey::of_frames(clip, &indices, false, false, progress)?;
    let Ok(tracks) = &survey.tracks else { return Ok(()) };
    let rest = Rest::new(clip, &survey, tracks, settings, progress)?;
    let slack = Slack::new(
        CERTAINLY * tolerance::metres(settings.tolerance, &survey, Mode::Soft),
        false,
        survey.bounds.reach(),
    );
    if wanted.is_none() && !Pieces::misfit_on(clip, &rest, &indices, slack, progress)? {
        return Ok(());
    }
    // The advice counts the vertices that seams add.
    let slots = rest.vertex_count(&indices)?;
    let layout = Layout::new(slots, count, side)?;
    let is_stated = settings.precision.and_then(|choice| choice.fixed()).is_some();
    let bytes_of = |frames: usize| most_bytes(layout.texels_for(frames, pads), Mode::Soft);
    Err(refusal(clip, settings, least * count, bytes_of, if is_stated { "" } else { ANY_PRECISION }))
}

/// The most that a bake may have.
fn color_textures(clip: &Clip, Settings { attributes, files, .. }: &Settings, mode: Mode) -> usize {
    let is_painted =
        clip.has(names::COLOR) || clip.has(names::ALPHA) || attributes.color.is_some() || attributes.alpha.is_some();
    let has_color = (is_painted || (mode == Mode::Fluid && clip.has(names::UV))) && !files.lacks(Output::Color);
    usize::from(has_color) + usize::from(attributes.spare_color.is_some() || attributes.spare_alpha.is_some())
}
