//! From a scene and settings to the clip that is baked.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};

use crate::clip::{Clip, ObjectKind, Scene, TimeSettings};
use crate::error::{Error, Result};
use crate::recipe::{Settings, Up, objects};
use crate::text;
use crate::vat3::Mode;

/// The objects that `mode` bakes: points for sprites, else meshes, and whatever there is if that kind is missing.
pub fn clip_for(scene: &Arc<Scene>, settings: &Settings, mode: Option<Mode>) -> Result<Clip> {
    let mut warnings = Vec::new();
    let mut chosen = selection(scene, settings, &mut warnings)?;
    let paths = |indices: &[usize]| text::some_of(indices.iter().map(|&index| &scene.objects[index].path));
    let (hidden, shown): (Vec<usize>, Vec<usize>) =
        chosen.iter().partition(|&&index| scene.objects[index].always_hidden);
    // A hidden proxy or emitter must not decide the mode.
    if !hidden.is_empty() && !shown.is_empty() {
        warnings.push(format!("left out because they are hidden on every frame: {}", paths(&hidden)));
        chosen = shown;
    }
    let (points, meshes): (Vec<usize>, Vec<usize>) =
        chosen.iter().partition(|&&index| scene.objects[index].kind == ObjectKind::Points);
    let taken = if points.is_empty() || meshes.is_empty() {
        chosen
    } else if mode == Some(Mode::Sprite) {
        warnings.push(format!("only points are baked as sprites, so these meshes are left out: {}", paths(&meshes)));
        points
    } else {
        warnings.push(format!(
            "the meshes are baked, and these points are left out: {}; --mode sprite takes them",
            paths(&points)
        ));
        meshes
    };
    if !scene.skipped.is_empty() {
        warnings.push(format!("skipped, because only meshes and points can be baked: {}", skipped(scene)));
    }
    let clip = clip_of(scene, settings, taken)?;
    warnings.into_iter().for_each(|warning| clip.warnings.add(warning));
    Ok(clip)
}

pub fn selection(scene: &Scene, settings: &Settings, warnings: &mut Vec<String>) -> Result<Vec<usize>> {
    if scene.objects.is_empty() {
        let only = if scene.skipped.is_empty() { String::new() } else { format!(", only {}", skipped(scene)) };
        return Err(Error::input(
            format!("there is no mesh and there are no points{only}"),
            "export polygons or particles",
        ));
    }
    objects::select(&scene.objects, settings.objects.as_deref().unwrap_or_default(), warnings)
}

pub fn clip_of(scene: &Arc<Scene>, settings: &Settings, selection: Vec<usize>) -> Result<Clip> {
    let axes = match settings.source_up {
        Some(Up::Z) => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
        Some(Up::Y) | None => DMat3::IDENTITY,
    };
    let to_source_space = DAffine3::from_mat3(axes * settings.source_scale.map_or(1.0, |scale| scale.0));
    let time = TimeSettings {
        frames: settings.frames.clone().map(|frames| frames.0),
        fps: settings.fps.map(|fps| fps.0),
        source_fps: settings.source_fps.map(|fps| fps.0),
    };
    Clip::new(scene.clone(), selection, to_source_space, &time)
}

fn skipped(scene: &Scene) -> String {
    text::some_of(scene.skipped.iter().map(|(path, kind)| format!("{path} ({kind})")))
}
