//! Describes a cache or a bake.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::baking::Study;
use super::open;
use super::stored::Stored;
use crate::bake::ClipRange;
use crate::clip::{Aabb, Clip, Frame, ObjectKind};
use crate::error::Result;
use crate::files::manifest::Manifest;
use crate::progress::Progress;
use crate::recipe::{Recipe, Settings};
use crate::source;
use crate::vat3::Mode;
use crate::vat3::bounds::Embedded;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Description {
    Cache(Box<CacheInfo>),
    Bake(BakeInfo),
}

#[derive(Serialize)]
pub struct BakeInfo {
    #[serde(flatten)]
    pub manifest: Box<Manifest>,
    pub embedded: Embedded,
}

#[derive(Serialize)]
pub struct CacheInfo {
    /// What `bake` would choose.
    pub mode: Mode,
    pub mode_reason: String,
    pub frame_count: usize,
    pub fps: f64,
    /// In the source's own numbers.
    pub first_frame: f64,
    pub last_frame: f64,
    pub start_seconds: f64,
    pub end_seconds: f64,
    /// On the first frame.
    pub point_count: usize,
    pub constant_topology: bool,
    /// Of all objects, hidden ones too.
    pub bounds_first: Option<Aabb>,
    pub bounds_last: Option<Aabb>,
    pub objects: Vec<ObjectInfo>,
    pub skipped: Vec<Skipped>,
    pub material_slots: Vec<String>,
    pub clips: Vec<ClipRange>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct ObjectInfo {
    pub path: String,
    pub kind: ObjectKind,
    pub point_count: usize,
    pub last_point_count: usize,
    pub face_count: usize,
    pub constant_topology: bool,
    pub attributes: Vec<String>,
}

#[derive(Serialize)]
pub struct Skipped {
    pub path: String,
    pub kind: String,
}

pub fn inspect(path: &Path, progress: &Progress) -> Result<Description> {
    let is_source = source::has_cache_extension(path) || crate::recipe::is_recipe(path);
    let stored = if path.is_dir() {
        Some(Stored::open(path)?)
    } else if is_source {
        None
    } else {
        Stored::find(path)?
    };
    match stored {
        Some(stored) => {
            let bake = stored.load()?;
            let embedded = Embedded::as_shaders_read(bake.playback.bounds, bake.target);
            Ok(Description::Bake(BakeInfo { manifest: Box::new(stored.manifest), embedded }))
        }
        None => {
            let recipe = Recipe::load(path, &Settings::default())?;
            describe_cache(&recipe, progress)
                .map(|info| Description::Cache(Box::new(info)))
                .map_err(|error| error.in_file(&recipe.source))
        }
    }
}

fn describe_cache(recipe: &Recipe, progress: &Progress) -> Result<CacheInfo> {
    let (scene, settings) = (Arc::new(source::open(&recipe.source)?), &recipe.settings);
    let wanted = settings.mode.and_then(|choice| choice.fixed());
    let study = Study::new(&scene, &recipe.name, settings, wanted, progress)?;
    let plan = study.plan(wanted)?;

    let whole: Clip = open::clip_of(&scene, settings, open::selection(&scene, settings, &mut Vec::new())?)?;
    let (timeline, end) = (&whole.timeline, whole.frame_count() - 1);
    let (first, last) = (whole.frame(0, &[])?, whole.frame(end, &[])?);
    let bounds =
        |frame: &Frame| Some(Aabb::of(frame.world_points().iter().copied())).filter(|bounds| !bounds.is_empty());
    let describe = |(number, object): (usize, &crate::clip::Object)| ObjectInfo {
        path: object.path.clone(),
        kind: object.kind,
        point_count: first.objects[number].shape.points.len(),
        last_point_count: last.objects[number].shape.points.len(),
        face_count: first.objects[number].shape.topology.face_count(),
        constant_topology: !object.remeshes,
        attributes: object.attributes.iter().map(|info| info.name.clone()).collect(),
    };
    let objects: Vec<ObjectInfo> = whole.objects().enumerate().map(describe).collect();
    Ok(CacheInfo {
        mode: plan.mode,
        mode_reason: plan.reason,
        frame_count: timeline.frame_count,
        fps: timeline.fps,
        first_frame: timeline.source_number(0.0),
        last_frame: timeline.source_number(end as f64),
        start_seconds: timeline.time(0.0),
        end_seconds: timeline.time(end as f64),
        point_count: objects.iter().map(|object| object.point_count).sum(),
        constant_topology: objects.iter().all(|object| object.constant_topology),
        bounds_first: bounds(&first),
        bounds_last: bounds(&last),
        objects,
        skipped: scene.skipped.iter().cloned().map(|(path, kind)| Skipped { path, kind }).collect(),
        material_slots: study.material_slots(),
        clips: vec![ClipRange::whole(&recipe.name, timeline)],
        warnings: study.clip.warnings.list(),
    })
}
