//! The parallel loop, which advances a job's progress and stops when it is cancelled.

use std::iter::Peekable;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::{Progress, catching_panics, lock, lower_priority, thread, thread_count};
use crate::base::error::{Error, Result};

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

    /// As [`Self::each_with`], and each item is a step of the stage.
    pub fn advance_with<I: Send, S: Default, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(&mut S, I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.each_with(items, |scratch, item| work(scratch, item).inspect(|_| self.add_done(1)))
    }

    pub fn each<I: Send, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.each_with(items, |(): &mut (), item| work(item))
    }

    /// Runs `work` on every item, on all threads, each with scratch space of its own.
    ///
    /// Items start in order, so files are read front to back and the error returned is always the earliest.
    pub fn each_with<I: Send, S: Default, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(&mut S, I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let queue = Mutex::new(Queue { items: items.peekable(), results: Vec::new(), failed: false });
        let next = || lock(&queue).next();
        self.share(&|recruit| {
            let mut scratch = S::default();
            while let Some((index, item, more)) = next() {
                if more {
                    recruit();
                }
                let result = self.check().and_then(|()| catching_panics(|| work(&mut scratch, item)));
                lock(&queue).finish(index, result);
            }
        });
        let results = std::mem::take(&mut lock(&queue).results);
        results.into_iter().flatten().collect()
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
        self.each(tasks.into_iter(), |task| task())?;
        a.zip(b).ok_or_else(|| Error::internal("a task did not run"))
    }

    /// Runs `worker` here, and again on a new thread each time that it calls its argument while a core is spare.
    ///
    /// Threads live only as long as their loop, so a job leaves nothing behind in an editor, as a pool would. This is
    /// not generic, since every loop would compile its own copy of the threads' machinery.
    fn share(&self, worker: &(dyn Fn(&mut dyn FnMut()) + Sync)) {
        let help = || {
            self.apply_priority();
            self.share(worker);
            self.spare_cores.fetch_add(1, Relaxed);
        };
        std::thread::scope(|scope| {
            let mut helpers = Vec::new();
            worker(&mut || {
                let withheld = self.withheld_cores.load(Relaxed);
                if self
                    .spare_cores
                    .fetch_update(Relaxed, Relaxed, |spare| (spare > withheld).then_some(spare - 1))
                    .is_ok()
                {
                    // If the system refuses a thread, this one does the work alone.
                    helpers.extend(thread().spawn_scoped(scope, help));
                }
            });
            // A loop inside a helper's item may use this core while it waits.
            self.spare_cores.fetch_add(1, Relaxed);
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
            self.spare_cores.fetch_sub(1, Relaxed);
        });
    }
}

struct Queue<Q: Iterator, T> {
    items: Peekable<Q>,
    /// One for each item that has started.
    results: Vec<Option<Result<T>>>,
    failed: bool,
}

impl<Q: Iterator, T> Queue<Q, T> {
    /// With its index, and whether another follows.
    fn next(&mut self) -> Option<(usize, Q::Item, bool)> {
        let item = self.items.next_if(|_| !self.failed)?;
        self.results.push(None);
        Some((self.results.len() - 1, item, self.items.peek().is_some()))
    }

    fn finish(&mut self, index: usize, result: Result<T>) {
        self.failed |= result.is_err();
        self.results[index] = Some(result);
    }
}

/// Runs `filler` in whatever time `work` leaves a core idle. With one thread, or unless it `may_spawn` another, it
/// runs afterwards.
pub fn fill_gaps<A, B: Send>(
    may_spawn: bool,
    work: impl FnOnce() -> Result<A>,
    filler: impl Fn() -> Result<B> + Sync,
) -> Result<(A, B)> {
    std::thread::scope(|scope| {
        let behind = || {
            lower_priority();
            catching_panics(&filler)
        };
        let helper = (may_spawn && thread_count() > 1).then(|| thread().spawn_scoped(scope, behind).ok()).flatten();
        let done = work();
        let filled = helper.map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        Ok((done?, filled.unwrap_or_else(&filler)?))
    })
}

pub fn batches(count: usize, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    (0..count).step_by(size).map(move |first| first..count.min(first + size))
}
