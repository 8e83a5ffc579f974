//! The loop that scans, starts jobs and reports. It alone changes the watcher's state.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::event::Orphan;
use super::hints::Hints;
use super::inventory::Inventory;
use super::job::{Done, Job};
use super::links::Links;
use super::prune::prune;
use super::scan::scan;
use super::state::{self, WriterLock};
use super::tracked::{Running, Stamps, Tracked};
use super::{AssetState, Event, Options, Summary, Task, relocate};
use crate::base::error::{Error, ErrorKind, IoContext, Result};
use crate::base::progress::{self, Progress, catching_panics};
use crate::engine::unity::Index;
use crate::io::paths;

const STAMPS: &str = "stamps.json";
const STATUS: &str = "status.json";

/// One large source and two small ones bake at once, so a small asset never waits for a large one, and memory stays
/// near what the largest bake needs.
const LARGE_BYTES: u64 = 16 << 20;
const SMALL_JOBS: usize = 2;

/// Each is the least time between scans, and the least multiple of what the last scan took.
const AFTER_A_HINT: (Duration, u32) = (Duration::from_millis(30), 3);
const WHEN_POLLING: (Duration, u32) = (Duration::from_secs(1), 20);
/// Events can be lost, and the outputs send none.
const FOR_SAFETY: (Duration, u32) = (Duration::from_secs(3), 400);
const TICK: Duration = Duration::from_secs(1);
const STATUS_EVERY: Duration = Duration::from_millis(200);

enum Message {
    Hint,
    Stop,
    Event(Event),
    Done(String, Result<Done>),
}

#[derive(Clone)]
pub struct Stopper(Sender<Message>, Arc<Progress>);

impl Stopper {
    pub fn stop(&self) {
        _ = self.0.send(Message::Stop);
        self.1.cancel();
    }
}

pub struct Watcher {
    options: Arc<Options>,
    _lock: Option<WriterLock>,
    channel: (Sender<Message>, Receiver<Message>),
    /// Set from the first hint until the next scan, so that a burst of events is one message.
    hinted: Arc<AtomicBool>,
    hints: Option<Hints>,
    assets: BTreeMap<String, Tracked>,
    inventory: Arc<Inventory>,
    links: Arc<Links>,
    index: Arc<Index>,
    /// Of the loop's own work, which a stop cancels.
    progress: Arc<Progress>,
    /// When the last scan ended, and how long it took.
    scanned: (Instant, Duration),
    scan_problems: Vec<Error>,
    notices: Vec<String>,
    reported_orphans: Vec<Orphan>,
    pruned: Vec<Orphan>,
    outbox: Vec<Event>,
    /// Whether an idle event is owed.
    worked: bool,
    /// Whether a job has succeeded since the assets that failed were last reconsidered.
    has_changed: bool,
    /// When the status file must be brought up to date.
    status_due: Option<Instant>,
}

impl Watcher {
    /// Takes the lock on the output folder, unless the task writes nothing.
    pub fn new(options: Options) -> Result<Self> {
        options.folder.read_dir().or_cannot("list the folder", &options.folder)?;
        let index = Arc::new(Index::around_bakes(&options.out));
        let options =
            Options { folder: paths::absolute(&options.folder), out: paths::absolute(&options.out), ..options };
        Ok(Self {
            _lock: options.task.writes().then(|| WriterLock::take(&options)).transpose()?,
            index,
            progress: Arc::default(),
            options: Arc::new(options),
            channel: mpsc::channel(),
            hinted: Arc::default(),
            hints: None,
            assets: BTreeMap::new(),
            inventory: Arc::default(),
            links: Arc::default(),
            scanned: (Instant::now(), Duration::ZERO),
            scan_problems: Vec::new(),
            notices: Vec::new(),
            reported_orphans: Vec::new(),
            pruned: Vec::new(),
            outbox: Vec::new(),
            worked: true,
            has_changed: false,
            status_due: None,
        })
    }

    pub fn stopper(&self) -> Stopper {
        Stopper(self.channel.0.clone(), self.progress.clone())
    }

    /// Returns when a build or check is done, or when a watch is stopped. Every thread has ended by then.
    pub fn run(mut self, report: &mut dyn FnMut(Event)) -> Result<Summary> {
        if self.options.task.is_continuous() {
            progress::lower_priority();
        }
        let ended = catching_panics(|| self.work(report));
        self.assets.values().for_each(Tracked::cancel);
        while self.assets.values().any(|tracked| tracked.running.is_some()) {
            let Ok(message) = self.channel.1.recv() else { break };
            self.receive(message);
        }
        self.outbox.drain(..).for_each(report);
        self.save("stopped");
        ended.map(|()| self.summary())
    }

    fn work(&mut self, report: &mut dyn FnMut(Event)) -> Result<()> {
        let task = self.options.task;
        if task.writes() {
            relocate::resume(&self.options.out, &self.progress)?;
        }
        self.listen();
        self.rescan(Some(state::read(&self.options.out, STAMPS).unwrap_or_default()))?;
        loop {
            if self.has_changed && !self.assets.values().any(Tracked::is_busy) {
                self.has_changed = false;
                self.assets.values_mut().for_each(Tracked::reconsider);
            }
            let next_job = self.start_jobs()?;
            let busy = self.assets.values().any(Tracked::is_busy);
            if !busy && std::mem::take(&mut self.worked) {
                self.prune()?;
                self.come_to_rest();
            } else if self.status_due.is_some_and(|due| due <= Instant::now()) {
                self.write_status(if busy { "busy" } else { "idle" });
            }
            self.outbox.drain(..).for_each(&mut *report);
            if !busy && !task.is_continuous() {
                return self.scan_problems.pop().map_or(Ok(()), Err);
            }

            let wake = [next_job, self.status_due, self.next_scan()].into_iter().flatten().min();
            let wait = wake.map_or(TICK, |wake| wake.saturating_duration_since(Instant::now()).min(TICK));
            match self.channel.1.recv_timeout(wait) {
                Ok(Message::Stop) if task.is_continuous() => return Ok(()),
                Ok(Message::Stop) => return Err(progress::cancelled()),
                Ok(message) => self.receive(message),
                Err(_) => {}
            }
            if self.hints.as_ref().is_some_and(Hints::root_was_replaced) {
                self.hints = None;
                self.hinted.store(true, Relaxed);
            }
            if self.next_scan().is_some_and(|due| due <= Instant::now()) {
                self.listen();
                self.rescan(None)?;
            }
        }
    }

    /// Before a scan, so that nothing can change unseen between the two.
    fn listen(&mut self) {
        if !self.options.task.is_continuous()
            || self.options.poll
            || self.hints.is_some()
            || !self.options.folder.is_dir()
        {
            return;
        }
        let (hinted, sender) = (self.hinted.clone(), self.channel.0.clone());
        let hint = move || {
            if !hinted.swap(true, Relaxed) {
                _ = sender.send(Message::Hint);
            }
        };
        match Hints::start(self.options.clone(), hint) {
            Ok(hints) => self.hints = Some(hints),
            Err(_) if !self.options.folder.is_dir() => {}
            Err(cause) => {
                self.outbox.push(Event::Notice {
                    message: format!("file events are not available, so the folder is polled: {cause}"),
                });
                self.options = Arc::new(Options { poll: true, ..Options::clone(&self.options) });
            }
        }
    }

    fn next_scan(&self) -> Option<Instant> {
        let (least, multiple) = match (self.hinted.load(Relaxed), &self.hints) {
            (true, _) => AFTER_A_HINT,
            (false, Some(_)) => FOR_SAFETY,
            (false, None) => WHEN_POLLING,
        };
        self.options.task.is_continuous().then(|| self.scanned.0 + least.max(self.scanned.1 * multiple))
    }

    /// `saved` is given for the first scan: the stamps at which an earlier run found each asset to be right.
    fn rescan(&mut self, saved: Option<BTreeMap<String, Stamps>>) -> Result<()> {
        let (start, task) = (Instant::now(), self.options.task);
        self.hinted.store(false, Relaxed);
        if task == Task::Watch && WriterLock::is_lost(&self.options.out) {
            match WriterLock::take(&self.options) {
                Err(error) if error.kind == ErrorKind::Conflict => return Err(error),
                taken => self._lock = taken.ok(),
            }
        }
        self.index.expire();
        let problems = match scan(&self.options, &self.links, &self.index, &self.progress) {
            Err(error) if error.kind == ErrorKind::Cancelled => {
                return if task.is_continuous() { Ok(()) } else { Err(error) };
            }
            Err(error) if self.options.only.is_some() => return Err(error),
            // A folder that went away says nothing about its assets.
            Err(problem) => vec![problem],
            Ok(found) => {
                self.hints.iter_mut().for_each(|hints| hints.follow(&found.other_folders));
                let mut before = std::mem::take(&mut self.assets);
                for (asset, inputs, outputs) in found.assets {
                    let key = asset.key.clone();
                    let tracked = match before.remove(&key) {
                        Some(mut tracked) => {
                            self.worked |= tracked.observe(asset, inputs, outputs, &self.options);
                            tracked
                        }
                        None => {
                            let verified = saved.as_ref().and_then(|saved| saved.get(&key).copied());
                            let waited = if saved.is_some() { inputs.age() } else { Duration::ZERO };
                            self.worked = true;
                            Tracked::new(asset, inputs, outputs, verified, &self.options, waited)
                        }
                    };
                    self.assets.insert(key, tracked);
                }
                self.worked |= !before.is_empty() || found.inventory.strays.len() > self.inventory.strays.len();
                for (key, mut tracked) in before.into_iter().filter(|(_, tracked)| tracked.running.is_some()) {
                    tracked.cancel();
                    (tracked.gone, tracked.due) = (true, None);
                    self.assets.insert(key, tracked);
                }
                let news = found.notices.iter().filter(|notice| !self.notices.contains(notice));
                self.outbox.extend(news.map(|notice| Event::Notice { message: notice.clone() }));
                self.notices = found.notices;
                self.inventory = Arc::new(found.inventory);
                found.problems
            }
        };
        let new_problems = problems.iter().filter(|problem| !self.scan_problems.contains(problem));
        self.outbox
            .extend(new_problems.map(|problem| Event::Notice { message: format!("{problem}; {}", problem.remedy) }));
        (self.scan_problems, self.scanned) = (problems, (Instant::now(), start.elapsed()));
        if self.worked {
            self.status_changed();
        }
        Ok(())
    }

    /// Starts what is due and has room, smallest first. Returns when the next asset falls due.
    fn start_jobs(&mut self) -> Result<Option<Instant>> {
        let (now, task) = (Instant::now(), self.options.task);
        let mut room = [SMALL_JOBS, 1];
        let lane = |bytes: u64| usize::from(bytes >= LARGE_BYTES);
        for running in self.assets.values().filter_map(|tracked| tracked.running.as_ref()) {
            // A stalled job gives up its place, and may come back to find it taken.
            if !running.progress.is_stalled() {
                let room = &mut room[lane(running.inputs.bytes)];
                *room = room.saturating_sub(1);
            }
        }
        let mut due: Vec<&mut Tracked> = self
            .assets
            .values_mut()
            .filter(|tracked| tracked.running.is_none() && tracked.due.is_some_and(|due| due <= now))
            .collect();
        due.sort_by_key(|tracked| tracked.inputs.bytes);
        for tracked in due {
            let room = &mut room[lane(tracked.inputs.bytes)];
            if *room == 0 || (task.is_continuous() && tracked.observe_inputs(tracked.asset.inputs(), &self.options)) {
                continue;
            }
            *room -= 1;
            let job = Job {
                asset: tracked.asset.clone(),
                options: self.options.clone(),
                inventory: self.inventory.clone(),
                index: self.index.clone(),
                failures: tracked.failures,
            };
            let (progress, sender) = (Arc::new(Progress::new(task.is_continuous())), self.channel.0.clone());
            let (own, too_recent) = (progress.clone(), tracked.inputs.is_too_recent());
            let thread = progress::thread().spawn(move || {
                own.apply_priority();
                let result = catching_panics(|| job.run(&own, &|event| _ = sender.send(Message::Event(event))));
                _ = sender.send(Message::Done(job.asset.key, result));
            });
            let thread = thread.map_err(progress::no_thread)?;
            (tracked.running, tracked.due) =
                (Some(Running { progress, thread, inputs: tracked.inputs, too_recent, announced: false }), None);
        }
        Ok(self.assets.values().filter_map(|tracked| tracked.due).filter(|&due| due > now).min())
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Hint | Message::Stop => return,
            Message::Event(event) => {
                let quiet = matches!(&event, Event::Started { asset, .. } if !self.assets.get_mut(asset).is_some_and(Tracked::announce));
                self.outbox.extend((!quiet).then_some(event));
            }
            Message::Done(key, result) => {
                let Some(tracked) = self.assets.get_mut(&key) else { return };
                let succeeded = result.is_ok();
                let events = tracked.finish(result, &self.options, &self.index);
                self.hinted.fetch_or(self.links.take_news(), Relaxed);
                self.worked |= !events.is_empty();
                self.outbox.extend(events);
                if tracked.gone {
                    self.assets.remove(&key);
                }
                self.has_changed |= succeeded && self.options.task.writes();
            }
        }
        self.status_changed();
    }

    fn prune(&mut self) -> Result<()> {
        if !self.options.prune {
            return Ok(());
        }
        let is_unsettled = |tracked: &&Tracked| {
            !tracked.is_up_to_date() && tracked.asset.outputs(&self.index, &self.progress).manifest.is_none()
        };
        if let Some(tracked) = self.assets.values().find(is_unsettled).filter(|_| !self.inventory.strays.is_empty()) {
            let message =
                format!("nothing is pruned until {} is baked, since it may be an orphan's new name", tracked.asset.key);
            self.outbox.push(Event::Notice { message });
            return Ok(());
        }
        let report = &mut |event| self.outbox.push(event);
        self.pruned = prune(&self.inventory.strays, &self.options, &self.index, &self.progress, report)?;
        Ok(())
    }

    /// Orphans are reported only now, when every renamed source has had its chance to claim one.
    fn come_to_rest(&mut self) {
        self.save("idle");
        let summary = self.summary();
        self.outbox.extend(
            summary.orphans.iter().filter(|orphan| !self.reported_orphans.contains(orphan)).cloned().map(Event::Orphan),
        );
        if self.options.task.is_continuous() {
            self.outbox.push(Event::Idle { assets: summary.assets.len(), failed: summary.count(AssetState::Failed) });
        }
        self.reported_orphans = summary.orphans;
    }

    fn summary(&self) -> Summary {
        let assets: Vec<_> = self.assets.values().map(Tracked::summary).collect();
        let strays = self.inventory.strays.iter().filter(|stray| self.options.only.is_none() && stray.is_left());
        let ok =
            self.assets.values().all(Tracked::is_up_to_date) && (self.options.task.writes() || self.pruned.is_empty());
        Summary { ok, assets, orphans: strays.map(|stray| stray.orphan.clone()).collect(), pruned: self.pruned.clone() }
    }

    fn status_changed(&mut self) {
        if self.options.task == Task::Watch {
            self.status_due.get_or_insert_with(|| Instant::now() + STATUS_EVERY);
        }
    }

    /// Neither file is needed for a right result, so failing to write one is no failure.
    fn save(&mut self, state: &str) {
        let stamps: BTreeMap<String, Stamps> =
            self.assets.iter().filter_map(|(key, tracked)| Some((key.clone(), tracked.verified?))).collect();
        if self.options.task.writes()
            && self.options.only.is_none()
            && state::read(&self.options.out, STAMPS).as_ref() != Some(&stamps)
        {
            _ = state::write(&self.options.out, STAMPS, &stamps);
        }
        self.write_status(state);
    }

    fn write_status(&mut self, state: &str) {
        #[derive(serde::Serialize)]
        struct Status<'a> {
            state: &'a str,
            pid: u32,
            folder: &'a str,
            #[serde(flatten)]
            summary: Summary,
        }
        self.status_due = None;
        if self.options.task == Task::Watch {
            let status = Status {
                state,
                pid: std::process::id(),
                folder: &self.options.folder.to_string_lossy(),
                summary: self.summary(),
            };
            // On Windows its reader may be holding it, and would otherwise never learn that we are idle.
            if state::write(&self.options.out, STATUS, &status).is_err() {
                self.status_due = Some(Instant::now() + TICK);
            }
        }
    }
}
