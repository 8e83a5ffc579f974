//! USD. The `openusd` crate can abort on a damaged file, so a child process reads the stage into a recording.

mod array_edit;
mod clips;
mod composition;
mod curve;
mod geometry;
mod instances;
mod layer;
mod location;
mod opinions;
mod prims;
mod resolver;
mod skeleton;
mod spline;
mod stage;
mod track;
mod values;

use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use super::recording::{self, Recorder};
use super::sketch::{self, Screening};
use crate::clip::{Scene, TimeSettings};
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::progress::{Progress, catching_panics};

/// The program's hidden command, which calls [`record`].
pub const COMMAND: &str = "record-usd";
const PROGRAM_VARIABLE: &str = "VATKIT_PROGRAM";
const POLL: Duration = Duration::from_millis(4);

static OWN_PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Only the program calls this: in the library, the running executable is someone's editor.
pub fn use_own_program() {
    std::env::current_exe().into_iter().for_each(|program| _ = OWN_PROGRAM.set(program));
}

fn program() -> PathBuf {
    let name = format!("vatkit{EXE_SUFFIX}");
    let library = process_path::get_dylib_path().unwrap_or_default();
    let near = ["", "../bin/", "../"].map(|folder| library.with_file_name(format!("{folder}{name}")));
    let stated = std::env::var_os(PROGRAM_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
    let found = OWN_PROGRAM.get().cloned().or(stated).or_else(|| near.into_iter().find(|path| path.is_file()));
    found.unwrap_or(name.into())
}

pub fn read(path: &Path, screening: Option<&Screening>, progress: &Progress) -> Result<Scene> {
    let (file, sketch, program) = (recording::scratch_file()?, recording::scratch_file()?, program());
    let shared = |file: &File| file.try_clone().or_cannot("share a temporary file", path);
    let time = serde_json::to_string(&screening.map(|screening| &screening.time)).map_err(Error::internal)?;
    let mut command = Command::new(&program);
    command.args([COMMAND, "--reader-version", env!("CARGO_PKG_VERSION"), "--sketch", &time, "--"]).arg(path);
    command.stdin(Stdio::null()).stderr(shared(&sketch)?).stdout(shared(&file)?);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000); // No console window.
    let remedy =
        format!("keep the vatkit program of this version beside the library, or name it in {PROGRAM_VARIABLE}");
    let no_reader =
        |cause| Error::new(ErrorKind::Io, format!("USD is read by {}, which {cause}", program.display()), &remedy);
    let mut child = command.spawn().map_err(|cause| no_reader(format!("cannot be started: {cause}")))?;
    progress.begin("reading USD", 0);
    let mut wait_until = |is_ready: &dyn Fn() -> bool| {
        while progress.check().is_ok() && !is_ready() && matches!(child.try_wait(), Ok(None)) {
            std::thread::sleep(POLL);
        }
    };
    // The sketch is whole once the recording has begun.
    wait_until(&|| file.metadata().is_ok_and(|metadata| metadata.len() > 0));
    let refused = screening.and_then(|screening| screening.refused(recording::open(sketch).ok()?));
    progress.begin("reading USD", 0);
    wait_until(&|| refused.is_some());
    _ = child.kill();
    let status = child.wait();
    progress.check()?;
    if let Some(refused) = refused {
        return Ok(refused);
    }
    // A host that collects its children itself leaves no status, and the recording then speaks for itself.
    match status.ok().filter(|status| !status.success()) {
        None => recording::open(file),
        Some(status) if status.code() == Some(2) => Err(no_reader("is of another version".to_owned())),
        Some(status) => Err(Error::damaged(format!(
            "the USD reader stopped on it, or ran out of memory or temporary space ({status})"
        ))),
    }
}

/// Writes the recording of a stage, or why there is none, to standard output. If `sketch` holds time settings as
/// JSON, their sketch goes first, to standard error: no other file is passed to a child on every platform.
pub fn record(path: &Path, sketch: &str) -> Result<()> {
    let time: Option<TimeSettings> = serde_json::from_str(sketch).map_err(Error::internal)?;
    let mut recorder = Recorder::new(std::io::stdout().lock());
    let outcome = catching_panics(|| {
        let mut animation = stage::Animation::open(path)?;
        if let Some(time) = time {
            let samples = sketch::samples(&animation.sampling, animation.facts.stated_fps, &time);
            let mut sketcher = Recorder::new(std::io::stderr());
            let outcome = animation.record(samples, &mut sketcher);
            sketcher.finish(outcome)?;
        }
        animation.record(0..animation.sampling.count, &mut recorder)
    });
    recorder.finish(outcome.map_err(|error| match error.kind {
        // The crate panics on a wrong index or count, in words that would mean nothing to an artist.
        ErrorKind::Internal => Error::damaged("the USD reader cannot follow its structure"),
        _ => error,
    }))
}
