//! The child process that records a stage, from both sides.

use std::io::Seek;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_with::As;

use super::stage::Animation;
use crate::child::{self, Child, Fault, Parent};
use crate::clip::{Scene, TimeSettings};
use crate::error::{Error, ErrorKind, ExactPath, IoContext, Result};
use crate::progress::{self, Progress, catching_panics};
use crate::source::recording::{self, Recorder};
use crate::source::sketch::{self, Screening};
use crate::{limits, memory};

/// The program's hidden command, which calls [`serve`].
pub const COMMAND: &str = "record-usd";
/// A prim takes some 36 kB of stack, and the main thread has as little as 1 MB.
const STACK_BYTES: usize = 64_000 * limits::HIERARCHY_DEPTH;

#[derive(Serialize, Deserialize)]
struct Request {
    #[serde(with = "As::<ExactPath>")]
    path: PathBuf,
    wanted: Vec<TimeSettings>,
    sketch: Option<TimeSettings>,
}

/// What the child's standard output now holds.
#[derive(Serialize, Deserialize)]
enum Report {
    /// The child waits until the file has been emptied again.
    Sketch,
    Recording,
}

/// Records what the `wanted` clips need, or without any the whole stage.
pub fn read(path: &Path, wanted: &[TimeSettings], screening: Option<&Screening>, progress: &Progress) -> Result<Scene> {
    supervise(path, wanted, screening, progress).map_err(|fault| match fault {
        Fault::Crashed(status) => Error::damaged(format!("the USD reader stopped on it ({status})")),
        fault => fault.into_error("reading USD"),
    })
}

fn supervise(
    path: &Path,
    wanted: &[TimeSettings],
    screening: Option<&Screening>,
    progress: &Progress,
) -> std::result::Result<Scene, Fault> {
    let file = recording::scratch_file()?;
    let shared = || file.try_clone().or_cannot("share a temporary file", path);
    let request = Request {
        path: path.to_owned(),
        wanted: wanted.to_vec(),
        sketch: screening.map(|screening| screening.time.clone()),
    };
    let mut child = Child::start(COMMAND, &request, shared()?.into(), Duration::ZERO, progress)?;
    loop {
        progress.begin("reading USD", 0);
        let report = child.next(progress)?;
        let scene = recording::open(shared()?)?;
        let (Report::Sketch, Some(screening)) = (report, screening) else { return Ok(scene) };
        if let Some(refused) = screening.refused(scene) {
            return Ok(refused);
        }
        file.set_len(0).and_then(|()| (&file).rewind()).or_cannot("write a temporary file", &std::env::temp_dir())?;
        child.send(&())?;
    }
}

pub fn serve() -> ExitCode {
    child::serve(|request, parent, _| {
        memory::check_thread()?;
        let recorded = std::thread::scope(|scope| {
            let reader = progress::thread().stack_size(STACK_BYTES);
            let reader = reader.spawn_scoped(scope, || catching_panics(|| record(request, parent)));
            reader.map_err(progress::no_thread)?.join().map_err(|_| Error::internal("a panic"))?
        });
        recorded.map_err(|error| match error.kind {
            // The crate panics on a wrong index or count, in words that would mean nothing to an artist.
            ErrorKind::Internal => Error::damaged("the USD reader cannot follow its structure"),
            _ => error,
        })
    })
}

fn record(request: Request, parent: &Parent) -> Result<Report> {
    let mut animation = Animation::open(&request.path)?;
    if let Some(time) = &request.sketch {
        let samples = sketch::samples(&animation.sampling, animation.facts.stated_fps, time);
        animation.record(samples, Recorder::new(std::io::stdout().lock()))?;
        parent.ask::<()>(&Report::Sketch)?;
    }
    animation.record(animation.samples_for(&request.wanted), Recorder::new(std::io::stdout().lock()))?;
    Ok(Report::Recording)
}
