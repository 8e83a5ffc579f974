//! Progress, cancellation and warnings of one job, and the parallel loop that serves them.

use std::collections::BTreeSet;
use std::iter::Peekable;
use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, ErrorKind, Result};

/// Shared between a job and whoever watches it. Watchers poll, so a job never calls out.
pub struct Progress {
    cancelled: AtomicBool,
    stage: Mutex<(&'static str, usize)>,
    done: AtomicUsize,
    spare_cores: AtomicIsize,
    in_background: bool,
}

impl Default for Progress {
    fn default() -> Self {
        Self::new(false)
    }
}

#[derive(Clone, Copy)]
pub struct Status {
    pub stage: &'static str,
    pub done: usize,
    pub total: usize,
}

impl Progress {
    pub fn new(in_background: bool) -> Self {
        let spare_cores = AtomicIsize::new(thread_count() as isize - 1);
        Self { cancelled: false.into(), stage: Mutex::default(), done: 0.into(), spare_cores, in_background }
    }

    /// Each thread of a job calls this, since only Linux passes a priority on to new threads.
    pub fn apply_priority(&self) {
        if self.in_background {
            lower_priority();
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        match self.cancelled.load(Relaxed) {
            true => Err(cancelled()),
            false => Ok(()),
        }
    }

    pub fn begin(&self, stage: &'static str, total: usize) {
        *lock(&self.stage) = (stage, total);
        self.done.store(0, Relaxed);
    }

    pub fn status(&self) -> Status {
        let (stage, total) = *lock(&self.stage);
        Status { stage, done: self.done.load(Relaxed).min(total), total }
    }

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

pub fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "cancelled", "the last good bake is untouched")
}

/// Puts this thread behind the artist's programs, without starving it: nice 10, or Windows's "below normal".
pub fn lower_priority() {
    if let Ok(value) = 23.try_into() {
        _ = thread_priority::ThreadPriority::Crossplatform(value).set_for_current();
    }
}

/// All cores, unless `VATKIT_THREADS` says otherwise.
pub fn thread_count() -> usize {
    let stated = std::env::var("VATKIT_THREADS").ok().and_then(|text| text.parse().ok());
    stated.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// With room for the deepest hierarchy, whatever the host gives its own threads.
pub fn thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(8 << 20)
}

pub fn no_thread(cause: std::io::Error) -> Error {
    Error::limit(format!("cannot start a thread: {cause}"), "close other programs")
}

pub fn catching_panics<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(job)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::internal(text.unwrap_or("a panic")))
    })
}

/// Sorted and without repeats, so that the order in which threads report does not show.
#[derive(Default)]
pub struct Warnings(Mutex<BTreeSet<String>>);

impl Warnings {
    pub fn add(&self, text: impl Into<String>) {
        lock(&self.0).insert(text.into());
    }

    pub fn list(&self) -> Vec<String> {
        lock(&self.0).iter().cloned().collect()
    }
}

/// A panic elsewhere is reported by its own thread; the data under our locks stays usable.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
