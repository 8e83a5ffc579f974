//! Ctrl-C, and the other signals that ask a program to end.

use super::INTERRUPTED;

/// The first signal calls `stop`, and a second ends the program at once, which publishing survives too.
pub fn on_signal(stop: impl FnOnce() + Send + 'static) {
    let mut stop = Some(stop);
    // Without a handler, the first one ends it.
    _ = ctrlc::set_handler(move || match stop.take() {
        Some(stop) => stop(),
        None => std::process::exit(INTERRUPTED.into()),
    });
}
