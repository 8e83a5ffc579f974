//! Describes a cache, a bake or a Houdini export.

use std::path::Path;

use indexmap::IndexSet;

use super::description::{CacheInfo, Description, LayerInfo, ObjectInfo, Skipped};
use super::stored::{Asset, Hints};
use crate::animation::{Animation, Frame};
use crate::asset::report::MIXED;
use crate::asset::{ClipRange, Mode, Modes};
use crate::bake::layering::Layered;
use crate::bake::order::{Limits, Order};
use crate::bake::{layer_names, open, takes};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::engine::Values;
use crate::geometry::Aabb;
use crate::recipe::{Recipe, Settings};
use crate::source;

pub fn inspect(path: &Path, hints: &Hints, progress: &Progress) -> Result<Description> {
    // An FBX or GLB file may be a cache, or the mesh of a bake or an export.
    let is_source = crate::recipe::is_recipe(path) || source::is_asset_of_its_own(path);
    let stored = if is_source || !path.exists() { None } else { Asset::find(path, hints, progress)? };
    if stored.is_none() && path.is_dir() && source::files(path).is_err_and(|error| error.unfinished) {
        Asset::open(path, hints, progress)?;
    }
    match stored {
        Some(asset) => Ok(asset.load(hints, Values::AsBaked, progress)?.description),
        None => {
            let recipe = Recipe::load(path, &Settings::default())?;
            describe_cache(&recipe, progress)
                .map(|info| Description::Cache(Box::new(info)))
                .map_err(|error| error.in_file(&recipe.source))
        }
    }
}

fn describe_cache(recipe: &Recipe, progress: &Progress) -> Result<CacheInfo> {
    let (takes, settings) = (takes::open(recipe, None, progress)?, &recipe.settings);
    let (take, scene) = (&takes[0], &takes[0].scene);
    let mut limits = Limits::new(settings, None, true);
    if scene.info.lacks_mesh && limits.mode.is_none() {
        (limits.mode, limits.taken_as) = (Some(Mode::Sprite), Some(Mode::Sprite));
    }
    let layered =
        Layered::new(Order { takes: &takes, recipe, must_fit: false, is_for_files: false, progress }, limits)?;
    let skins = layered.whole.objects().filter_map(|object| object.skin.as_ref());
    let (mut extent, mut material_slots, mut named) = (Aabb::EMPTY, IndexSet::new(), Vec::new());
    let mut layers = layered.each(false, |analysis, plan, _| {
        let mode = plan.mode();
        extent = extent.union(analysis.extent(mode));
        material_slots.extend(analysis.material_slots());
        named.push((analysis.name.clone(), mode));
        let objects = IndexSet::<_>::from_iter(analysis.animation.objects().map(|object| object.path.clone()));
        Ok(LayerInfo { name: String::new(), mode, mode_reason: plan.reason, objects: objects.into_iter().collect() })
    })?;
    layers.iter_mut().zip(layer_names(&named)).for_each(|(layer, name)| layer.name = name);
    let whole: Animation = open::animation_of(take, open::selection(scene, settings, &mut Vec::new())?)?;
    let (timeline, end) = (&whole.clips[0].timeline, whole.frame_count() - 1);
    let (first, last) = (whole.frame(0, &[])?, whole.frame(end, &[])?);
    let bounds =
        |frame: &Frame| Some(Aabb::of(frame.world_points().iter().copied())).filter(|bounds| !bounds.is_empty());
    let describe = |(number, object): (usize, &crate::animation::Object)| ObjectInfo {
        path: object.path.clone(),
        kind: object.kind,
        point_count: first.objects[number].shape.points.len(),
        last_point_count: last.objects[number].shape.points.len(),
        face_count: first.objects[number].shape.topology.face_count(),
        constant_topology: !object.remeshes,
        attributes: object.attributes.iter().map(|info| info.name.clone()).collect(),
        joint_count: object.skin.as_ref().map_or(0, |skin| skin.joints.len()),
    };
    let objects: Vec<ObjectInfo> = whole.objects().enumerate().map(describe).collect();
    Ok(CacheInfo {
        size: extent.size(),
        unit: open::unit_of(take),
        mode: Modes::of(layers.iter().map(|layer| layer.mode)),
        mode_reason: match &layers[..] {
            _ if scene.info.lacks_mesh => "a point cache has no faces; with --mesh it moves a mesh".to_owned(),
            [only] => only.mode_reason.clone(),
            _ => MIXED.to_owned(),
        },
        layers,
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
        skipped: scene.info.skipped.iter().cloned().map(|(path, kind)| Skipped { path, kind }).collect(),
        material_slots: material_slots.into_iter().collect(),
        joints: Vec::from_iter(IndexSet::<_>::from_iter(
            skins.flat_map(|skin| &skin.joints).map(|joint| joint.name.clone()),
        )),
        clips: if settings.clip.is_some() || settings.clips.is_some() {
            ClipRange::all_of(layered.animation())
        } else {
            takes::every_clip(take, &whole)?
        },
        warnings: layered.animation().warnings.list(),
    })
}
