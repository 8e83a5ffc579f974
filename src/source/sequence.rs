//! A cache with one file for each frame, read into a recording.

use std::path::PathBuf;

use super::recording::{self, Recorder};
use super::sketch::{self, Screening};
use super::truncation::Suspicions;
use crate::clip::{Facts, Sampling, Scene, TimeSettings};
use crate::error::Result;
use crate::progress::{Progress, batches, thread_count};

/// Up to so many files, a sketch would save too little.
const FEW: usize = 24;

/// `frames` is an unbroken sequence.
pub fn read(frames: &[(i32, PathBuf)], screening: Option<&Screening>, progress: &Progress) -> Result<Scene> {
    let screening = screening.filter(|_| frames.len() > FEW);
    match screening.and_then(|screening| screening.refused(sketch(frames, &screening.time, progress).ok()?)) {
        Some(refused) => Ok(refused),
        None => record(frames, &Vec::from_iter(0..frames.len()), progress),
    }
}

fn sketch(frames: &[(i32, PathBuf)], time: &TimeSettings, progress: &Progress) -> Result<Scene> {
    // The rate decides which files are frames, and only the two ends tell it.
    let ends = [0, frames.len() - 1];
    let fps = time.fps.map(|_| record(frames, &ends, progress)).transpose()?.and_then(|ends| ends.facts.stated_fps);
    let mut samples = sketch::samples(&sampling(frames), fps, time);
    samples.extend(ends);
    record(frames, &Vec::from_iter(samples), progress)
}

fn sampling(frames: &[(i32, PathBuf)]) -> Sampling {
    let first = frames.first().map_or(0.0, |(number, _)| f64::from(*number));
    Sampling { times: [first].into(), period: Some(1.0), count: frames.len(), in_seconds: false }
}

/// `samples` rise, from the first of the `frames` to the last.
fn record(frames: &[(i32, PathBuf)], samples: &[usize], progress: &Progress) -> Result<Scene> {
    let file = recording::scratch_file()?;
    let (mut recorder, mut facts, mut suspicions) = (Recorder::new(&file), None::<Facts>, Suspicions::default());
    let mut seconds = Vec::new();
    progress.begin("reading files", samples.len());
    for wave in batches(samples.len(), 2 * thread_count()).map(|wave| &samples[wave]) {
        let read = progress.advance(wave.iter(), |&sample| super::snapshot(&frames[sample].1, progress))?;
        for (&sample, mut snapshot) in wave.iter().zip(read) {
            let slots = facts.get_or_insert_with(|| snapshot.facts.clone()).absorb(&snapshot.facts);
            suspicions.note(&snapshot);
            seconds.push(snapshot.seconds);
            snapshot.objects.iter_mut().for_each(|(_, placed)| placed.renumber_slots(&slots));
            recorder.push(sample, snapshot.objects)?;
        }
    }
    if let Some((index, error)) = suspicions.verdict() {
        return Err(error.in_file(&frames[samples[index]].1));
    }
    let mut facts = facts.unwrap_or_default();
    if let [Some(first), .., Some(last)] = seconds[..] {
        let fps = (frames.len() - 1) as f64 / (last - first);
        facts.stated_fps = Some(crate::text::significant(fps, 5)).filter(|fps| (0.01..1e5).contains(fps));
    }
    recorder.finish(Ok((facts, sampling(frames))))?;
    recording::open(file)
}
