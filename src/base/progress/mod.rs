//! Progress, cancellation and warnings of one job.

mod cancellable;
mod parallel;
mod threads;
mod warnings;

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};

pub use cancellable::Cancellable;
pub use parallel::{batches, fill_gaps};
pub use threads::{STACK_BYTES, abandon, catching_panics, lock, lower_priority, no_thread, thread, thread_count};
pub use warnings::{Warning, Warnings};

use super::error::{Error, ErrorKind, Result};

/// Shared between a job and whoever watches it. Watchers poll, so a job never calls out.
pub struct Progress {
    cancelled: AtomicBool,
    stage: Mutex<(&'static str, usize)>,
    done: AtomicUsize,
    spare_cores: AtomicIsize,
    /// So many of the spare cores stay idle, for lack of memory.
    withheld_cores: AtomicIsize,
    in_background: bool,
    /// Set whenever the job asks whether it is cancelled, which shows that it is not stuck.
    pulse: AtomicBool,
    /// Whether it waits for a child process that has stopped making progress.
    stalled: AtomicBool,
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
        Self {
            cancelled: false.into(),
            stage: Mutex::default(),
            done: 0.into(),
            spare_cores,
            withheld_cores: 0.into(),
            in_background,
            pulse: false.into(),
            stalled: false.into(),
        }
    }

    pub fn is_in_background(&self) -> bool {
        self.in_background
    }

    /// Each thread of a job calls this, since only Linux passes a priority on to new threads.
    pub fn apply_priority(&self) {
        if self.in_background {
            lower_priority();
        }
    }

    pub fn use_at_most(&self, threads: usize) {
        self.withheld_cores.store(thread_count().saturating_sub(threads) as isize, Relaxed);
    }

    pub fn usable_threads(&self) -> usize {
        thread_count().saturating_sub(self.withheld_cores.load(Relaxed) as usize).max(1)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        // Only read once it is set, so that threads do not contend for it.
        if !self.pulse.load(Relaxed) {
            self.pulse.store(true, Relaxed);
        }
        match self.cancelled.load(Relaxed) {
            true => Err(cancelled()),
            false => Ok(()),
        }
    }

    pub fn take_pulse(&self) -> bool {
        self.pulse.swap(false, Relaxed)
    }

    pub fn set_stalled(&self, stalled: bool) {
        self.stalled.store(stalled, Relaxed);
    }

    pub fn is_stalled(&self) -> bool {
        self.stalled.load(Relaxed)
    }

    pub fn begin(&self, stage: &'static str, total: usize) {
        *lock(&self.stage) = (stage, total);
        self.done.store(0, Relaxed);
    }

    pub fn add_done(&self, steps: usize) {
        self.done.fetch_add(steps, Relaxed);
    }

    pub fn status(&self) -> Status {
        let (stage, total) = *lock(&self.stage);
        Status { stage, done: self.done.load(Relaxed).min(total), total }
    }
}

pub fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "cancelled", "the last good bake is untouched")
}
