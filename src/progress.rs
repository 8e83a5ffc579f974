//! Progress, cancellation and warnings of one job, and the parallel loop that serves them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::error::{Error, ErrorKind, Result};

/// Shared between a job and whoever watches it. Watchers poll, so a job never calls out.
#[derive(Default)]
pub struct Progress {
    cancelled: AtomicBool,
    stage: Mutex<(&'static str, usize)>,
    done: AtomicUsize,
}

#[derive(Clone, Copy)]
pub struct Status {
    pub stage: &'static str,
    pub done: usize,
    pub total: usize,
}

impl Progress {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        match self.cancelled.load(Relaxed) {
            true => Err(Error::new(ErrorKind::Cancelled, "cancelled", "the last good bake is untouched")),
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
        let queue = Mutex::new(items.enumerate());
        let failed = AtomicBool::new(false);
        let next = || if failed.load(Relaxed) { None } else { lock(&queue).next() };
        let drain = |_| {
            let mut scratch = S::default();
            let mut results = Vec::new();
            while let Some((index, item)) = next() {
                let result = self.check().and_then(|()| work(&mut scratch, item));
                failed.fetch_or(result.is_err(), Relaxed);
                self.done.fetch_add(1, Relaxed);
                results.push((index, result));
            }
            results
        };
        let mut results: Vec<_> = (0..rayon::current_num_threads()).into_par_iter().flat_map_iter(drain).collect();
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

pub fn batches(count: usize, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    (0..count).step_by(size).map(move |first| first..count.min(first + size))
}

/// Runs `job` on threads of its own, all joined before this returns, so an editor can unload or reload safely.
pub fn on_own_threads<T: Send>(job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new()
        .stack_size(8 << 20)
        .build_scoped(|thread| thread.run(), |pool| pool.install(|| catching_panics(job)))
        .map_err(|cause| Error::limit(format!("cannot start threads: {cause}"), "close other programs"))?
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
