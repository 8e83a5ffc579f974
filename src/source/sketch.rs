//! A few frames of a source that has to be recorded, so that one too large to bake is refused without recording the rest.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::clip::{Sampling, Scene, TimeSettings, Timeline};
use crate::error::Error;
use crate::progress::Warnings;

/// The clip to sketch, and what decides on it.
pub struct Screening<'a> {
    pub time: TimeSettings,
    pub refusal: &'a dyn Fn(Arc<Scene>) -> Option<Error>,
}

impl Screening<'_> {
    /// The sketch, if it is refused. It then stands in for the source, since it knows the files that could mend that.
    pub fn refused(&self, sketch: Scene) -> Option<Scene> {
        let sketch = Arc::new(sketch);
        let refusal = (self.refusal)(sketch.clone())?;
        Some(Scene { refusal: Some(refusal), ..Arc::into_inner(sketch)? })
    }
}

/// The samples behind the first, middle and last frame, whether or not a loop drops its last.
pub fn samples(sampling: &Sampling, stated_fps: Option<f64>, time: &TimeSettings) -> BTreeSet<usize> {
    samples_of(sampling, sampling, stated_fps, time)
}

/// As [`samples`], for a source whose `frames` are not those of its `sampling`.
pub fn samples_of(
    sampling: &Sampling,
    frames: &Sampling,
    stated_fps: Option<f64>,
    time: &TimeSettings,
) -> BTreeSet<usize> {
    let Ok(timeline) = Timeline::new(vec![frames.clone()], stated_fps, time, &Warnings::default()) else {
        return [0].into();
    };
    let (count, last) = (timeline.frame_count, timeline.frame_count - 1);
    let frames = [0, last / 2, count / 2, last.saturating_sub(1), last];
    let brackets = frames.map(|frame| sampling.bracket(timeline.time(frame as f64)));
    brackets.iter().flat_map(|bracket| bracket.before..=bracket.before + usize::from(bracket.blend > 0.0)).collect()
}
