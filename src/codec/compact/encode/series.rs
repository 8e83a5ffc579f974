//! A value for each vertex, piece or card on each frame. Sources give them frame by frame, and tracks need them one by one.

use std::borrow::Cow;

use bytemuck::Pod;

use crate::base::error::Result;
use crate::base::progress::{Progress, batches};
use crate::base::table::{HELD_BYTES, Table, TableWriter};

/// By frame, then item.
pub struct Frames<T> {
    values: TableWriter<T>,
    items: usize,
    frames: usize,
}

/// By item, then frame.
pub struct Series<T> {
    values: Table<T>,
    frames: usize,
}

impl<T: Pod + Send + Sync> Frames<T> {
    pub fn new(items: usize, frames: usize) -> Result<Self> {
        Ok(Self { values: TableWriter::with_len(items * frames)?, items, frames })
    }

    pub fn put(&self, frame: usize, first_item: usize, values: &[T]) -> Result<()> {
        self.values.write(frame * self.items + first_item, values)
    }

    /// `visit` gets each item's number and values, which it may change. What it gives is returned too.
    pub fn into_series<R: Send>(
        self,
        progress: &Progress,
        visit: impl Fn(usize, &mut [T]) -> R + Sync,
    ) -> Result<(Series<T>, Vec<R>)> {
        let Self { values, items, frames } = self;
        let (by_frame, by_item) = (values.finish()?, TableWriter::with_len(items * frames)?);
        let runs = batches(items, (HELD_BYTES / 2 / (frames * size_of::<T>()).max(1)).clamp(1, 4096));
        progress.begin("sorting", runs.len());
        let results = progress.advance_with(runs, |(series, row): &mut (Vec<T>, Vec<T>), run| {
            series.resize(run.len() * frames, T::zeroed());
            row.resize(run.len(), T::zeroed());
            for frame in 0..frames {
                by_frame.read(frame * items + run.start, row);
                series[frame..].iter_mut().step_by(frames).zip(&*row).for_each(|(place, value)| *place = *value);
            }
            let results = Vec::from_iter(
                run.clone().map(|item| visit(item, &mut series[(item - run.start) * frames..][..frames])),
            );
            by_item.write(run.start * frames, series).map(|()| results)
        })?;
        Ok((Series { values: by_item.finish()?, frames }, results.into_iter().flatten().collect()))
    }
}

impl<T: Pod> Series<T> {
    pub fn of(&self, item: usize) -> Cow<'_, [T]> {
        self.values.slice(item * self.frames..(item + 1) * self.frames)
    }
}
