//! A cache with one file for each frame.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::open_file;
use crate::clip::{AttributeInfo, Object, ObjectKind, Placed, Sampler, Sampling, Scene, names};
use crate::error::Result;
use crate::progress::{Progress, Warnings};

struct Files {
    paths: Vec<PathBuf>,
    sampling: Sampling,
    /// Those of all files; each file may have only some, in any order.
    object_paths: Vec<String>,
    material_slots: Vec<String>,
}

/// `frames` is an unbroken sequence.
pub fn read(frames: Vec<(i32, PathBuf)>, progress: &Progress) -> Result<Scene> {
    let first_number = frames.first().map_or(0.0, |(number, _)| f64::from(*number));
    let sampling = Sampling { times: [first_number].into(), period: Some(1.0), count: frames.len(), in_seconds: false };
    let (mut objects, mut known) = (Vec::<Object>::new(), FxHashMap::default());
    let (mut material_slots, mut skipped, mut stated_fps) = (Vec::new(), Vec::new(), None);
    for (_, path) in &frames {
        let scene = open_file(path, progress)?;
        for found in scene.objects {
            let number = *known.entry(found.path.clone()).or_insert_with(|| {
                let samplings = vec![sampling.clone()];
                objects.push(Object {
                    deforms: true,
                    remeshes: true,
                    attributes: Vec::new(),
                    samplings,
                    ..found.clone()
                });
                objects.len() - 1
            });
            let object = &mut objects[number];
            object.always_hidden &= found.always_hidden;
            if found.kind != ObjectKind::Points {
                object.kind = found.kind;
            }
            for AttributeInfo { name, .. } in found.attributes {
                if !object.has(&name) {
                    object.attributes.push(AttributeInfo { animated: name != names::UV, name });
                }
            }
        }
        add_new(&mut material_slots, scene.material_slots);
        add_new(&mut skipped, scene.skipped);
        stated_fps = stated_fps.or(scene.stated_fps);
    }
    let files = Files {
        paths: frames.into_iter().map(|(_, path)| path).collect(),
        sampling,
        object_paths: objects.iter().map(|object| object.path.clone()).collect(),
        material_slots: material_slots.clone(),
    };
    Ok(Scene { objects, skipped, material_slots, stated_fps, sampler: Box::new(files) })
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, items: Vec<T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

impl Files {
    fn read(&self, file: usize, objects: &[usize], attributes: &[&str], warnings: &Warnings) -> Result<Vec<Placed>> {
        let (path, scene) = (&self.paths[file], open_file(&self.paths[file], &Progress::default())?);
        let own: FxHashMap<&str, usize> = scene.objects.iter().map(|object| object.path.as_str()).zip(0..).collect();
        let found: Vec<Option<usize>> =
            objects.iter().map(|&object| own.get(self.object_paths[object].as_str()).copied()).collect();
        let samplings = || scene.objects.iter().flat_map(|object| &object.samplings);
        if samplings().any(|sampling| sampling.count > 1) {
            warnings.add("the files of the sequence hold several samples each, and only the first of each is used");
        }
        let time = samplings().map(|sampling| sampling.time(0)).fold(f64::INFINITY, f64::min);
        let present: Vec<usize> = found.iter().flatten().copied().collect();
        let mut sampled = scene
            .sampler
            .sample(time, &present, attributes, warnings)
            .map_err(|error| error.in_file(path))?
            .into_iter();

        let shared_slot = |name| self.material_slots.iter().position(|shared| shared == name).unwrap_or(0) as u32;
        let slots: Vec<u32> = scene.material_slots.iter().map(shared_slot).collect();
        let place = |found: Option<usize>| {
            let absent = || Placed { transform: Default::default(), visible: false, shape: Arc::default() };
            let mut placed = found.and_then(|_| sampled.next()).unwrap_or_else(absent);
            if !slots.iter().copied().eq(0..slots.len() as u32) {
                let topology = Arc::make_mut(&mut Arc::make_mut(&mut placed.shape).topology);
                topology.materials.iter_mut().for_each(|slot| *slot = slots[*slot as usize]);
            }
            placed
        };
        Ok(found.into_iter().map(place).collect())
    }
}

impl Sampler for Files {
    fn sample(&self, time: f64, objects: &[usize], attributes: &[&str], warnings: &Warnings) -> Result<Vec<Placed>> {
        let bracket = self.sampling.bracket(time);
        if bracket.blend == 0.0 {
            return self.read(bracket.before, objects, attributes, warnings);
        }
        let read = |file| self.read(file, objects, &[attributes, &[names::ID]].concat(), warnings);
        Ok(read(bracket.before)?
            .iter()
            .zip(&read(bracket.before + 1)?)
            .map(|(a, b)| a.blended(b, bracket.blend))
            .collect())
    }
}
