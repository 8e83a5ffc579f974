//! The parallel loop, which advances a job's progress and stops when it is cancelled.

use std::iter::Peekable;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Progress;
use super::threads::{catching_panics, lock, lower_priority, thread, thread_count};
use crate::error::{Error, Result};

impl Progress {
    /// Runs `work` on every item as one stage; see [`Self::advance_with`].
    pub fn map<I: Send, T: Send>(
        &self,
        stage: &'static str,
        items: impl ExactSizeIterator<Item = I> + Send,
        work: impl Fn(I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.begin(stage, items.len());
        self.advance(items, work)
    }

    /// Gives each thread a few frames in a row, since threads on neighbouring frames would wait for the same pages
    /// of a file.
    pub fn map_frames<S: Default, T: Send>(
        &self,
        stage: &'static str,
        count: usize,
        work: impl Fn(&mut S, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let runs = batches(count, (count / (4 * thread_count())).clamp(1, 8));
        self.begin(stage, runs.len());
        let each = |scratch: &mut S, frames: Range<usize>| {
            frames.map(|frame| self.check().and_then(|()| work(scratch, frame))).collect::<Result<Vec<T>>>()
        };
        Ok(self.advance_with(runs, each)?.into_iter().flatten().collect())
    }

    pub fn advance<I: Send, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.advance_with(items, |(): &mut (), item| work(item))
    }

    /// Runs `work` on every item, on all threads, each with scratch space of its own.
    ///
    /// Items start in order, so files are read front to back and the error returned is always the earliest.
    pub fn advance_with<I: Send, S: Default, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(&mut S, I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let shared = Loop {
            progress: self,
            queue: Mutex::new(items.enumerate().peekable()),
            failed: AtomicBool::new(false),
            work,
        };
        let mut results = shared.run();
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Runs two tasks, side by side if there is a core to spare. The first one's error comes first.
    ///
    /// The first runs on this thread, so the memory that it frees serves what follows: each thread has a heap of its own.
    pub fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> Result<A> + Send,
        second: impl FnOnce() -> Result<B> + Send,
    ) -> Result<(A, B)> {
        let (mut a, mut b) = (None, None);
        let tasks: [Box<dyn FnOnce() -> Result<()> + Send>; 2] =
            [Box::new(|| first().map(|done| a = Some(done))), Box::new(|| second().map(|done| b = Some(done)))];
        self.advance(tasks.into_iter(), |task| task())?;
        a.zip(b).ok_or_else(|| Error::internal("a task did not run"))
    }

    fn take_core(&self) -> bool {
        self.spare_cores.fetch_update(Relaxed, Relaxed, |spare| (spare > 0).then_some(spare - 1)).is_ok()
    }
}

/// Threads live only as long as their loop, so a job leaves nothing behind in an editor, as a pool would.
struct Loop<'a, Q: Iterator, W> {
    progress: &'a Progress,
    queue: Mutex<Peekable<Q>>,
    failed: AtomicBool,
    work: W,
}

impl<I: Send, Q: Iterator<Item = (usize, I)> + Send, W: Sync> Loop<'_, Q, W> {
    /// Works through the queue, and starts helpers whenever the job has a core to spare.
    fn run<S: Default, T: Send>(&self) -> Vec<(usize, Result<T>)>
    where
        W: Fn(&mut S, I) -> Result<T>,
    {
        let progress = self.progress;
        std::thread::scope(|scope| {
            let (mut scratch, mut results, mut helpers) = (S::default(), Vec::new(), Vec::new());
            while let Some((index, item, more)) = self.next() {
                if more && progress.take_core() {
                    // If the system refuses a thread, this one does the work alone.
                    helpers.extend(thread().spawn_scoped(scope, || {
                        progress.apply_priority();
                        let results = self.run();
                        progress.spare_cores.fetch_add(1, Relaxed);
                        results
                    }));
                }
                let result = progress.check().and_then(|()| catching_panics(|| (self.work)(&mut scratch, item)));
                self.failed.fetch_or(result.is_err(), Relaxed);
                progress.done.fetch_add(1, Relaxed);
                results.push((index, result));
            }
            // A loop inside a helper's item may use this core while it waits.
            progress.spare_cores.fetch_add(1, Relaxed);
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            progress.spare_cores.fetch_sub(1, Relaxed);
            results
        })
    }

    fn next(&self) -> Option<(usize, I, bool)> {
        let mut queue = lock(&self.queue);
        let (index, item) = queue.next_if(|_| !self.failed.load(Relaxed))?;
        Some((index, item, queue.peek().is_some()))
    }
}

/// Runs `filler` in whatever time `work` leaves a core idle. With one thread, it runs afterwards.
pub fn fill_gaps<A, B: Send>(
    work: impl FnOnce() -> Result<A>,
    filler: impl Fn() -> Result<B> + Sync,
) -> Result<(A, B)> {
    std::thread::scope(|scope| {
        let behind = || {
            lower_priority();
            catching_panics(&filler)
        };
        let helper = (thread_count() > 1).then(|| thread().spawn_scoped(scope, behind).ok()).flatten();
        let done = work();
        let filled = helper.map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        Ok((done?, filled.unwrap_or_else(&filler)?))
    })
}

pub fn batches(count: usize, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    (0..count).step_by(size).map(move |first| first..count.min(first + size))
}
