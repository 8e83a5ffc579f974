//! A cache with one file for each frame. Each is read once, into a recording.

use std::path::PathBuf;

use super::recording::{self, Recorder};
use super::truncation::Suspicions;
use crate::clip::{Facts, Sampling, Scene};
use crate::error::Result;
use crate::progress::{Progress, batches, thread_count};

/// `frames` is an unbroken sequence.
pub fn read(frames: &[(i32, PathBuf)], progress: &Progress) -> Result<Scene> {
    let file = recording::scratch_file()?;
    let (mut recorder, mut facts, mut suspicions) = (Recorder::new(&file), None::<Facts>, Suspicions::default());
    let mut seconds = Vec::new();
    progress.begin("reading files", frames.len());
    for wave in batches(frames.len(), 2 * thread_count()) {
        for mut snapshot in progress.advance(frames[wave].iter(), |(_, path)| super::snapshot(path, progress))? {
            let slots = facts.get_or_insert_with(|| snapshot.facts.clone()).absorb(&snapshot.facts);
            suspicions.note(&snapshot);
            seconds.push(snapshot.seconds);
            snapshot.objects.iter_mut().for_each(|(_, placed)| placed.renumber_slots(&slots));
            recorder.push(snapshot.objects)?;
        }
    }
    if let Some((frame, error)) = suspicions.verdict() {
        return Err(error.in_file(&frames[frame].1));
    }
    let mut facts = facts.unwrap_or_default();
    if let [Some(first), .., Some(last)] = seconds[..] {
        let fps = (frames.len() - 1) as f64 / (last - first);
        facts.stated_fps = Some(crate::text::significant(fps, 5)).filter(|fps| (0.01..1e5).contains(fps));
    }
    let first = frames.first().map_or(0.0, |(number, _)| f64::from(*number));
    let sampling = Sampling { times: [first].into(), period: Some(1.0), count: frames.len(), in_seconds: false };
    recorder.finish(Ok((facts, sampling)))?;
    recording::open(file)
}
