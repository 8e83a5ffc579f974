//! The child's side.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use cpu_time::{ProcessTime, ThreadTime};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::pipes::small_thread;
use super::{CANCEL, Line, Start};
use crate::error::{Error, Result};
use crate::progress::{Progress, cancelled, catching_panics, lock};

const HEARTBEAT: Duration = Duration::from_millis(200);
/// More than the two clocks differ by, and less than reading one block of a file takes.
const LEAST_WORK: Duration = Duration::from_micros(50);

pub struct Parent(Mutex<Receiver<String>>);

impl Parent {
    /// Sends a report, and waits for the answer.
    pub fn ask<T: DeserializeOwned>(&self, report: &impl Serialize) -> Result<T> {
        let answers = lock(&self.0);
        say(&Line::Report(report))?;
        let answer = answers.recv().map_err(Error::internal)?;
        if answer == CANCEL {
            return Err(cancelled());
        }
        serde_json::from_str(&answer).map_err(Error::internal)
    }
}

/// Does the work that the parent asks for, and sends its result as the last report.
pub fn serve<T: DeserializeOwned, R: Serialize>(work: impl FnOnce(T, &Parent, &Progress) -> Result<R>) -> ExitCode {
    let result = catching_panics(|| {
        let mut first = String::new();
        io::stdin().read_line(&mut first).map_err(Error::internal)?;
        let Start { in_background, request } = serde_json::from_str(&first).map_err(Error::internal)?;
        let progress = Arc::new(Progress::new(in_background));
        let parent = listen(progress.clone())?;
        let watched = progress.clone();
        small_thread(move || beat(&watched))?;
        progress.apply_priority();
        say(&Line::Report(work(request, &parent, &progress)?))
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = say(&Line::<()>::Failed(error.into()));
            ExitCode::FAILURE
        }
    }
}

fn say(line: &Line<impl Serialize>) -> Result<()> {
    let text = serde_json::to_string(line).map_err(Error::internal)?;
    io::stderr().write_all(format!("\n{text}\n").as_bytes()).map_err(Error::internal)
}

fn listen(progress: Arc<Progress>) -> Result<Parent> {
    let (sender, answers) = mpsc::channel();
    small_thread(move || {
        for line in io::stdin().lines().map_while(io::Result::ok) {
            if line == CANCEL {
                progress.cancel();
            }
            _ = sender.send(line);
        }
        // The system closes the pipe when the parent ends, however that happens. Publishing survives this as any crash.
        std::process::exit(1);
    })?;
    Ok(Parent(Mutex::new(answers)))
}

/// Work shows as processor time on the other threads. A wait that polls may use too little to count, but asks whether
/// it is cancelled.
fn beat(progress: &Progress) {
    let mut reported = Duration::ZERO;
    loop {
        std::thread::sleep(HEARTBEAT);
        let used = ProcessTime::now().as_duration().saturating_sub(ThreadTime::now().as_duration());
        if progress.take_pulse() || used > reported + LEAST_WORK {
            reported = used;
            _ = say(&Line::<()>::Heartbeat { stalled: progress.is_stalled() });
        }
    }
}
