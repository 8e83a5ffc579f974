//! FBX, binary or text. ufbx parses it and evaluates its curves.

mod model;

use std::path::Path;
use std::sync::Arc;

use glam::{DMat3, DVec3};
use model::Model;

use super::contents;
use crate::clip::{Facts, Object, Placed, Sampler, Sampling, Scene, Unit};
use crate::error::{Error, Result};
use crate::limits;
use crate::progress::{Progress, Warnings};

/// In degrees a frame: from here whole frames no longer show which way a spin goes.
const FAST_SPIN: f64 = 150.0;
const SAMPLES_IN_A_SPIN: usize = 8;

struct File {
    scene: ufbx::SceneRoot,
    models: Vec<Model>,
    facts: Facts,
    fps: f64,
}

struct Take {
    file: Arc<File>,
    stack: Option<usize>,
}

/// Of each LOD group, only this `level` is taken.
pub fn read(path: &Path, level: usize, progress: &Progress) -> Result<Scene> {
    let scene = load(&contents(path)?, progress)?;
    let settings = &scene.settings;
    let fps = Some(settings.frames_per_second).filter(|fps| (0.01..1e5).contains(fps)).unwrap_or(24.0);
    let stated = Some(settings.unit_meters).filter(|unit| unit.is_normal() && *unit > 0.0);
    let unit = stated.map_or(Unit::known(0.01, "FBX's default"), Unit::stated);
    let mut facts = Facts { stated_fps: Some(fps), axes: axes(settings.axes), unit, ..Facts::default() };
    let models = model::list(&scene, path, level, &mut facts, progress)?;
    // Exporters often add a take that animates nothing.
    let stacks = Vec::from_iter(
        (0..scene.anim_stacks.len()).filter(|&stack| curves(&scene.anim_stacks[stack]).next().is_some()),
    );
    let names = stacks.iter().map(|&stack| scene.anim_stacks[stack].element.name.to_string()).collect();
    let file = Arc::new(File { scene, models, facts, fps });
    Ok(Scene::of_takes(names, move |take| Take { file: file.clone(), stack: take.map(|take| stacks[take]) }.scene()))
}

fn load(bytes: &[u8], progress: &Progress) -> Result<ufbx::SceneRoot> {
    let text = (!bytes.starts_with(b"Kaydara")).then(|| encoding_rs::UTF_8.decode(bytes).0);
    let last_line = |text: &str| {
        text.lines().map(str::trim).rfind(|line| !line.is_empty() && !line.starts_with(';')).map(str::to_owned)
    };
    // ufbx takes the end of a text for the end of its last section.
    if text.as_deref().is_some_and(|text| {
        last_line(text).as_deref() != Some("}") || text.matches('{').count() > text.matches('}').count()
    }) {
        return Err(Error::cut_short("it is neither binary FBX nor a whole text FBX"));
    }
    let check = |_: &ufbx::Progress| match progress.check() {
        Ok(()) => ufbx::ProgressResult::Continue,
        Err(_) => ufbx::ProgressResult::Cancel,
    };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        ignore_embedded: true,
        skip_mesh_parts: true,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        node_depth_limit: limits::HIERARCHY_DEPTH as u32,
        progress_cb: ufbx::ProgressCb::Ref(&check),
        ..Default::default()
    };
    let loaded = ufbx::load_memory(text.as_ref().map_or(bytes, |text| text.as_bytes()), options);
    progress.check()?;
    loaded.map_err(|cause| Error::cut_short(&*cause.description))
}

fn axes(axes: ufbx::CoordinateAxes) -> DMat3 {
    let all = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z, DVec3::ZERO];
    let matrix =
        DMat3::from_cols(all[axes.right as usize], all[axes.up as usize], all[axes.front as usize]).transpose();
    if matrix.determinant() == 0.0 { DMat3::IDENTITY } else { matrix }
}

/// Each with the property that it animates.
fn curves(stack: &ufbx::AnimStack) -> impl Iterator<Item = (&str, &ufbx::AnimCurve)> {
    let properties = stack.layers.iter().flat_map(|layer| layer.anim_props.iter());
    let curves =
        properties.flat_map(|own| own.anim_value.curves.iter().flatten().map(|curve| (&*own.prop_name, &**curve)));
    curves.filter(|(_, curve)| !curve.keyframes.is_empty())
}

/// For three frames on end, since one leap is only an Euler angle that wraps.
fn spins_fast(curve: &ufbx::AnimCurve, fps: f64) -> bool {
    let mut frames_so_far = 0.0_f64;
    curve.keyframes.windows(2).any(|keys| {
        let (frames, degrees) = ((keys[1].time - keys[0].time) * fps, keys[1].value - keys[0].value);
        let goes_on = frames_so_far * degrees >= 0.0;
        let before = if goes_on { frames_so_far } else { 0.0 };
        frames_so_far = if degrees.abs() > FAST_SPIN * frames { before + frames.copysign(degrees) } else { 0.0 };
        frames_so_far.abs() > 2.5
    })
}

impl Take {
    fn scene(self) -> Scene {
        let File { scene, models, facts, fps } = &*self.file;
        let span = |spans: Vec<(f64, f64)>| spans.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let cached = span(models.iter().filter_map(Model::cached_seconds).collect());
        let stack = self.stack.map(|stack| &scene.anim_stacks[stack]);
        let keyed = stack.and_then(|stack| match stack.time_end > stack.time_begin {
            true => Some((stack.time_begin, stack.time_end)),
            false => span(curves(stack).map(|(_, curve)| (curve.min_time, curve.max_time)).collect()),
        });
        let (start, end) = keyed.or(cached).unwrap_or_default();
        let spins =
            stack.into_iter().flat_map(curves).any(|(name, curve)| name == "Lcl Rotation" && spins_fast(curve, *fps));
        let sampling = Sampling::covering(start, end, fps.recip(), if spins { SAMPLES_IN_A_SPIN } else { 1 });
        let objects = models.iter().map(|model| Object { samplings: vec![sampling.clone()], ..model.object.clone() });
        Scene::new(objects.collect(), facts.clone(), self)
    }
}

impl Sampler for Take {
    fn sample(&self, time: f64, objects: &[usize], attributes: &[&str], _: &Warnings) -> Result<Vec<Placed>> {
        let File { scene, models, .. } = &*self.file;
        let evaluate = |stack: usize| {
            ufbx::evaluate_scene(scene, &scene.anim_stacks[stack].anim, time, Default::default())
                .map_err(|cause| Error::damaged(&*cause.description))
        };
        let posed = self.stack.map(evaluate).transpose()?;
        objects.iter().map(|&object| models[object].place(posed.as_ref().unwrap_or(scene), time, attributes)).collect()
    }
}
