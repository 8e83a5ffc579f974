use std::collections::VecDeque;
use std::ffi::{CString, c_char};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use super::error::{VatkitError, VatkitStatus, c_string};
use super::guard::{self, Out, given, guard, sized_input, sized_output, struct_size, text};
use super::handle::json;
use crate::base::error::{Error, Result};
use crate::base::progress::{lock, no_thread, thread};
use crate::project::watch::{Event, Options, Stopper, Task, Watcher};

/// Older events are dropped, so a caller that never polls costs no memory.
const MOST_EVENTS: usize = 10_000;

#[repr(C)]
pub struct VatkitWatchRequest {
    pub struct_size: u32,
    /// Whether to scan at intervals instead of relying on file events, as a network share needs.
    pub poll: u32,
    /// The folder of caches and recipes.
    pub folder: *const c_char,
    pub out_dir: *const c_char,
    /// Whether to replace files that vatkit did not write.
    pub force: u32,
    /// Whether to bake and write nothing, and only give VATKIT_EVENT_KIND_CHANGED for recipes. This is for an engine
    /// that imports them itself. `out_dir` is then not used.
    pub track_only: u32,
}

/// What `vatkit watch` does, on threads of low priority.
pub struct VatkitWatcher {
    stopper: Stopper,
    thread: Option<JoinHandle<Result<()>>>,
    events: Arc<Mutex<VecDeque<Event>>>,
    /// The text of the event that was polled last.
    current: [CString; 3],
}

/// Later versions may add kinds; skip any that you do not know.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum VatkitEventKind {
    /// No event is waiting.
    None = 0,
    Started = 1,
    Finished = 2,
    /// The last good bake is kept.
    Failed = 3,
    /// A newer save, or a stop, ended a bake.
    Cancelled = 4,
    /// A source is not complete yet.
    Waiting = 5,
    /// A bake's files followed their renamed source.
    Renamed = 6,
    /// No source makes a bake any longer.
    Orphan = 7,
    Notice = 8,
    /// Nothing is left to do for now.
    Idle = 9,
    /// The watcher has ended and no event is left. vatkit_watcher_join says whether it failed.
    Stopped = 10,
    /// Given for each recipe at the start, and again when it or what it depends on has changed and is complete. The
    /// JSON has a "fingerprint", which stays the same until the next change, also across restarts.
    Changed = 11,
}

/// Its strings are never NULL, and last until the next call with the same watcher.
#[repr(C)]
pub struct VatkitEvent {
    pub struct_size: u32,
    pub kind: VatkitEventKind,
    /// The cache or recipe, relative to the watched folder. Empty if the event concerns none.
    pub asset: *const c_char,
    /// One line for a log.
    pub text: *const c_char,
    /// As `vatkit watch --json` prints it.
    pub json: *const c_char,
}

fn kind_and_asset(event: &Event) -> (VatkitEventKind, &str) {
    match event {
        Event::Started { asset, .. } => (VatkitEventKind::Started, asset),
        Event::Finished { asset, .. } => (VatkitEventKind::Finished, asset),
        Event::Failed { asset, .. } => (VatkitEventKind::Failed, asset),
        Event::Cancelled { asset } => (VatkitEventKind::Cancelled, asset),
        Event::Waiting { asset, .. } => (VatkitEventKind::Waiting, asset),
        Event::Renamed { asset, .. } => (VatkitEventKind::Renamed, asset),
        Event::Changed { asset, .. } => (VatkitEventKind::Changed, asset),
        Event::Orphan(orphan) => (VatkitEventKind::Orphan, &orphan.asset),
        Event::Notice { .. } => (VatkitEventKind::Notice, ""),
        Event::Idle { .. } => (VatkitEventKind::Idle, ""),
    }
}

/// Bakes what is stale, then follows changes. Gives VATKIT_STATUS_CONFLICT if another watcher or build holds
/// `out_dir`. The newest 10,000 events are kept until they are polled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_watcher_new(
    request: *const VatkitWatchRequest,
    watcher: *mut *mut VatkitWatcher,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let (out, request) = (Out::cleared(watcher, "watcher")?, sized_input(request, "request")?);
            let path = |path, name| guard::path(text(path, name)?, name);
            let folder = path(request.folder, "folder")?;
            let (task, out_dir) = match request.track_only {
                0 => (Task::Watch, path(request.out_dir, "out_dir")?),
                // A hidden folder, which nothing is looked for in.
                _ => (Task::Track, folder.join(".unused")),
            };
            let options = Options {
                task,
                folder,
                out: out_dir,
                force: request.force != 0,
                poll: request.poll != 0,
                prune: false,
                only: None,
            };
            let (watcher, events) = (Watcher::new(options)?, Arc::new(Mutex::new(VecDeque::new())));
            let (stopper, queue) = (watcher.stopper(), events.clone());
            let mut keep = move |event| {
                let mut queue = lock(&queue);
                if queue.len() == MOST_EVENTS {
                    queue.pop_front();
                }
                queue.push_back(event);
            };
            let thread = thread().spawn(move || watcher.run(&mut keep).map(drop)).map_err(no_thread)?;
            out.give(VatkitWatcher { stopper, thread: Some(thread), events, current: Default::default() })
        })
    }
}

/// Takes the oldest event. Never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_watcher_poll(
    watcher: Option<&mut VatkitWatcher>,
    event: *mut VatkitEvent,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let (watcher, out) = (given(watcher, "watcher")?, sized_output(event, "event")?);
            // Asked first, so that no last event can slip in behind the answer.
            let ended = watcher.thread.as_ref().is_none_or(JoinHandle::is_finished);
            let (kind, texts) = match lock(&watcher.events).pop_front() {
                Some(event) => {
                    let (kind, asset) = kind_and_asset(&event);
                    (kind, [c_string(asset), c_string(&event.to_string()), json(&event)])
                }
                None => (if ended { VatkitEventKind::Stopped } else { VatkitEventKind::None }, Default::default()),
            };
            watcher.current = texts;
            let [asset, text, json] = watcher.current.each_ref().map(|text| text.as_ptr());
            out.put(VatkitEvent { struct_size: struct_size::<VatkitEvent>(), kind, asset, text, json })
        })
    }
}

/// Asks the watcher to cancel its bakes and end, and returns at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_watcher_stop(
    watcher: Option<&VatkitWatcher>,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe { guard(error, || given(watcher, "watcher").map(|watcher| watcher.stopper.stop())) }
}

impl VatkitWatcher {
    fn join(&mut self) -> Result<()> {
        self.stopper.stop();
        self.thread
            .take()
            .map_or(Ok(()), |thread| thread.join().map_err(|_| Error::internal("the watcher's thread ended early"))?)
    }
}

/// Stops the watcher and waits until its threads have ended and `out_dir` is free. Gives the failure that ended it,
/// if one did. Its last events can still be polled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_watcher_join(
    watcher: Option<&mut VatkitWatcher>,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe { guard(error, || Ok(given(watcher, "watcher")?.join()?)) }
}

/// Joins it first.
#[unsafe(no_mangle)]
pub extern "C" fn vatkit_watcher_free(watcher: Option<Box<VatkitWatcher>>) {
    if let Some(mut watcher) = watcher {
        _ = watcher.join();
    }
}
