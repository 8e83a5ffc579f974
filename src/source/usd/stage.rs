//! Opening a stage, and choosing the times at which to record it.

use std::io::Write;
use std::path::{Path, PathBuf};

use glam::DAffine3;
use openusd::pcp;
use openusd::usd::Stage;

use super::prims::{Builder, Node};
use super::resolver::Watchful;
use super::values::{OrDamaged, TICKS, Timeline, Times, metadata};
use crate::clip::{Facts, Sampling, Unit};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::limits;
use crate::source::missing_link;
use crate::source::recording::Recorder;

const MOST_SAMPLES_A_FRAME: usize = 16;
const SPIN_SAMPLES_A_FRAME: usize = 8;
/// What USD takes a stage's unit for unless it says.
const CENTIMETRE: f64 = 0.01;

pub struct Animation {
    layers: Layers,
    roots: Vec<Node>,
    codes_per_second: f64,
    pub facts: Facts,
    pub sampling: Sampling,
}

/// A stage and the files that it is made of.
struct Layers {
    path: PathBuf,
    resolver: Watchful,
    stage: Stage,
}

impl Layers {
    fn open(path: &Path) -> Result<Self> {
        let (resolver, root) = (Watchful::default(), paths::absolute(path));
        let name = root.to_str().ok_or_else(|| Error::input("USD needs a path that is valid Unicode", "rename it"))?;
        let stage = Stage::builder().resolver(resolver.clone()).open(name).or_damaged()?;
        Ok(Self { path: path.to_owned(), resolver, stage })
    }

    /// Their faults explain any failure to `read`, and would otherwise leave a part of the scene out.
    fn if_whole<T>(&self, read: Result<T>) -> Result<T> {
        if let Some(missing) = self.resolver.missing.borrow().first() {
            return Err(missing_link(missing, &self.path));
        }
        match self.stage.composition_errors().iter().find(|error| loses_prims(error)) {
            Some(error) => Err(Error::unfinished(
                format!("the stage cannot be composed: {error}"),
                "restore or export that layer again",
            )),
            None => read,
        }
    }

    fn link(&self, facts: &mut Facts) {
        let (root, opened) = (paths::absolute(&self.path), self.resolver.opened.borrow());
        opened.iter().map(|file| paths::absolute(file)).filter(|file| *file != root).for_each(|file| facts.link(file));
    }
}

impl Animation {
    pub fn open(path: &Path) -> Result<Self> {
        let layers = Layers::open(path)?;
        let (roots, codes_per_second, facts, sampling) = layers.if_whole(read(&layers.stage))?;
        Ok(Self { layers, roots, codes_per_second, facts, sampling })
    }

    pub fn record(
        &mut self,
        samples: impl IntoIterator<Item = usize>,
        recorder: &mut Recorder<impl Write>,
    ) -> Result<(Facts, Sampling)> {
        let Self { layers, roots, codes_per_second, facts, sampling } = self;
        layers.if_whole(samples.into_iter().try_for_each(|sample| {
            let (time, mut objects) = ((sampling.time(sample) * *codes_per_second * TICKS).round() / TICKS, Vec::new());
            roots.iter().try_for_each(|root| root.place(time, "", DAffine3::IDENTITY, true, &mut objects, facts))?;
            recorder.push(sample, objects)
        }))?;
        layers.link(facts);
        Ok((facts.clone(), sampling.clone()))
    }
}

fn loses_prims(error: &pcp::Error) -> bool {
    use pcp::Error::*;
    !matches!(
        error,
        InvalidExternalTargetPath { .. } | InvalidInstanceTargetPath { .. } | InconsistentPropertyType { .. }
    )
}

/// The roots, the time codes in a second, and what a recording says of itself.
fn read(stage: &Stage) -> Result<(Vec<Node>, f64, Facts, Sampling)> {
    let positive = |key| {
        Ok::<_, Error>(metadata(stage, key)?.numbers.first().copied().filter(|value| value.is_normal() && *value > 0.0))
    };
    let (codes, frames) = (positive("timeCodesPerSecond")?, positive("framesPerSecond")?);
    let codes_per_second = codes.or(frames).unwrap_or(24.0);
    let fps = frames.or(codes.filter(|codes| (5.0..=240.0).contains(codes))).unwrap_or(24.0);
    let mut facts = Facts {
        stated_fps: Some(fps),
        unit: positive("metersPerUnit")?.map_or(Unit::known(CENTIMETRE, "USD's default"), Unit::stated),
        ..Facts::default()
    };
    if metadata(stage, "upAxis")?.word() == "Z" {
        facts.axes = Facts::Z_UP;
    }

    let times =
        Times::new(Timeline { codes_per_second, codes_per_frame: codes_per_second / fps, ..Timeline::default() });
    let mut builder = Builder { facts, times, count: 0 };
    let mut roots: Vec<Node> = Vec::new();
    for name in stage.root_prims().or_damaged()? {
        let path = openusd::sdf::Path::new(&format!("/{}", name.as_str())).or_damaged()?;
        roots.extend(builder.node(&stage.prim(path), 0, false)?);
    }
    let Builder { facts, times, .. } = builder;
    let least = if times.needs_sub_frames.get() { SPIN_SAMPLES_A_FRAME } else { 1 };
    let times = Vec::from_iter(times.ticks.borrow().iter().map(|&ticks| ticks as f64 / TICKS / codes_per_second));
    let stated = [stage.start_time_code(), stage.end_time_code()].map(|code| code / codes_per_second);
    let [start, end] = match times[..] {
        [_, _, ..] if stated[1] > stated[0] => stated,
        [first, .., last] => [first, last],
        _ => [stated[0]; 2],
    };
    let fits = |count: &usize| {
        times.iter().all(|time| (((time - start) * fps * *count as f64 + 0.5).rem_euclid(1.0) - 0.5).abs() < 0.01)
    };
    let sampling =
        Sampling::covering(start, end, fps.recip(), (least..=MOST_SAMPLES_A_FRAME).find(fits).unwrap_or(least));
    let frame_count = sampling.count.div_ceil(sampling.times.len());
    if frame_count > limits::FRAMES {
        let message = format!("the stage has {frame_count} frames at {fps} fps, and the limit is {}", limits::FRAMES);
        return Err(Error::limit(message, "shorten its startTimeCode and endTimeCode"));
    }
    Ok((roots, codes_per_second, facts, sampling))
}
