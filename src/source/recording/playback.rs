//! Reading a recording.

use std::any::{Any, TypeId};
use std::fs::File;
use std::sync::{Arc, Mutex};

use bytemuck::Pod;
use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;

use super::{Block, Entry, Index, StoredShape};
use crate::animation::{Attribute, Object, Placed, Sampler, Sampling, Scene, Scope, Shape};
use crate::base::cached_file::CachedFile;
use crate::base::error::{Error, Result};
use crate::base::progress::{Warnings, lock};
use crate::base::{limits, memory};

/// Equal bytes may be read as different things.
type Key = (Block, TypeId, Option<(Scope, usize)>);

struct Recording {
    file: CachedFile,
    sampling: Sampling,
    frames: Vec<(usize, Block)>,
    /// For each object, the shape that it hides with while absent.
    stand_ins: Vec<Option<Block>>,
    /// For each object.
    jumps: Vec<Arc<[f64]>>,
    common: FxHashSet<Block>,
    kept: Mutex<FxHashMap<Key, Arc<dyn Any + Send + Sync>>>,
}

pub fn open(file: File) -> Result<Scene> {
    let file = CachedFile::new(file, &std::env::temp_dir())?;
    let end = file.len().saturating_sub(8);
    let size = file.read_u64(end)?;
    let Index { objects, frames, common, info, sampling } =
        value(&file, Block { offset: end.saturating_sub(size), size })?;
    memory::check(500 * objects.len())?;
    let stand_ins = objects.iter().map(|(object, first)| (!object.remeshes).then_some(*first)).collect();
    let jumps = objects.iter().map(|(object, _)| object.jumps.clone()).collect();
    let objects =
        objects.into_iter().map(|(object, _)| Object { samplings: vec![sampling.clone()], ..object }).collect();
    let common = common.into_iter().collect();
    Ok(Scene::new(
        objects,
        info,
        Recording { file, sampling, frames, stand_ins, jumps, common, kept: Mutex::default() },
    ))
}

fn value<T: DeserializeOwned>(file: &CachedFile, block: Block) -> Result<T> {
    let bytes = file.read_vec(block.offset, block.size)?;
    // A number of one byte there may take eight here.
    let _claim = memory::claim(8 * bytes.len())?;
    postcard::from_bytes(&bytes).map_err(Error::internal)
}

impl Recording {
    fn numbers<T: Pod>(&self, block: Block) -> Result<Vec<T>> {
        self.file.read_vec(block.offset, block.size)
    }

    fn shared<T: Any + Send + Sync>(
        &self,
        block: Block,
        layout: Option<(Scope, usize)>,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        if !self.common.contains(&block) {
            return read().map(Arc::new);
        }
        let key = (block, TypeId::of::<T>(), layout);
        let known = lock(&self.kept).get(&key).cloned();
        if let Some(known) = known.and_then(|known| known.downcast().ok()) {
            return Ok(known);
        }
        let made = Arc::new(read()?);
        lock(&self.kept).insert(key, made.clone());
        Ok(made)
    }

    fn shape(&self, block: Block, wanted: &[&str]) -> Result<Arc<Shape>> {
        self.shared(block, None, || {
            let (stored, is_kept): (StoredShape, _) = (value(&self.file, block)?, self.common.contains(&block));
            let mut attributes = Vec::new();
            for (name, scope, arity, values) in stored.attributes {
                if is_kept || wanted.contains(&&*name) {
                    let read = || Ok(Attribute { scope, arity, values: self.numbers(values)? });
                    attributes.push((name, self.shared(values, Some((scope, arity)), read)?));
                }
            }
            Ok(Shape {
                points: self.numbers(stored.points)?,
                topology: self.shared(stored.topology, None, || value(&self.file, stored.topology))?,
                ids: stored.ids.map(|ids| self.numbers(ids)).transpose()?,
                attributes,
            })
        })
    }

    /// When an object jumps on its way from a sample to the next, if it does.
    fn jump_after(&self, sample: usize, object: usize) -> Option<f64> {
        let (from, to, jumps) = (self.sampling.time(sample), self.sampling.time(sample + 1), &self.jumps[object]);
        // A jump on a sample may be rounded to either side of it.
        let slack = (to - from) * 1e-3;
        let jump = *jumps.get(jumps.partition_point(|&jump| jump <= from + slack))?;
        (jump <= to + slack).then_some(jump - slack)
    }

    fn frame(&self, frame: usize, objects: &[usize], attributes: &[&str]) -> Result<Vec<Option<Placed>>> {
        let found = self.frames.binary_search_by_key(&frame, |(sample, _)| *sample);
        let found = found.map_err(|_| Error::internal("the frame was not recorded"))?;
        let entries: Vec<Entry> = value(&self.file, self.frames[found].1)?;
        let find = |object: &usize| Some(&entries[entries.binary_search_by_key(object, |entry| entry.object).ok()?]);
        let chosen = Vec::from_iter(objects.iter().map(find));
        limits::check_points(chosen.iter().flatten().map(|entry| entry.point_count).sum())?;
        let place = |entry: Option<&Entry>| {
            let Some(&Entry { ref transform, visible, shape, .. }) = entry else { return Ok(None) };
            Ok(Some(Placed {
                transform: DAffine3::from_cols_array(transform),
                visible,
                shape: self.shape(shape, attributes)?,
            }))
        };
        chosen.into_iter().map(place).collect()
    }
}

impl Sampler for Recording {
    fn sample(&self, time: f64, objects: &[usize], attributes: &[&str], _: &Warnings) -> Result<Vec<Placed>> {
        let bracket = self.sampling.bracket(time);
        let now = self.frame(bracket.before, objects, attributes)?;
        let next = (bracket.blend > 0.0).then(|| self.frame(bracket.before + 1, objects, attributes)).transpose()?;
        let place =
            |(index, now): (usize, Option<Placed>)| match (now, next.as_ref().and_then(|next| next[index].as_ref())) {
                (Some(now), Some(next)) => Ok(match self.jump_after(bracket.before, objects[index]) {
                    Some(jump) if time < jump => now,
                    Some(_) => next.clone(),
                    None => now.blended(next, bracket.blend),
                }),
                (Some(now), None) => Ok(now),
                (None, _) => {
                    let shape =
                        self.stand_ins[objects[index]].map(|shape| self.shape(shape, attributes)).transpose()?;
                    Ok(Placed { transform: DAffine3::IDENTITY, visible: false, shape: shape.unwrap_or_default() })
                }
            };
        now.into_iter().enumerate().map(place).collect()
    }
}
