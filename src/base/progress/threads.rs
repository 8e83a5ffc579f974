//! Threads that behave inside someone else's process.

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::base::error::{Error, Result};

pub const STACK_BYTES: usize = 8 << 20;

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
    std::thread::Builder::new().stack_size(STACK_BYTES)
}

pub fn no_thread(cause: std::io::Error) -> Error {
    Error::limit(format!("cannot start a thread: {cause}"), "close other programs")
}

pub fn catching_panics<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(job)).unwrap_or_else(|panic| Err(error_of(panic)))
}

/// Ends the job with this error, from code that has no result to put it in. Unlike a panic, it prints nothing.
pub fn abandon(error: Error) -> ! {
    std::panic::resume_unwind(Box::new(error))
}

fn error_of(panic: Box<dyn std::any::Any + Send>) -> Error {
    if let Some(error) = panic.downcast_ref::<Error>() {
        return error.clone();
    }
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Error::internal(text.unwrap_or("a panic"))
}

/// A panic elsewhere is reported by its own thread; the data under our locks stays usable.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
