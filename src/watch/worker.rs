//! The part of a job that reads a source and bakes it. It runs in a child process, so it can fail only its own asset.
//!
//! All that concerns other assets, such as moving a renamed one, stays with the watcher.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_with::As;

use crate::child::{self, Child, Fault};
use crate::error::{ErrorKind, ExactPath, Result};
use crate::files::manifest::Manifest;
use crate::files::publish;
use crate::pipeline::{self, Fingerprint, Finished, KnownHashes};
use crate::progress::{self, Progress};
use crate::recipe::Recipe;

/// The program's hidden command, which calls [`serve`].
pub const COMMAND: &str = "bake-job";
/// How long a cancelled bake may take to clear what it has staged, and the watcher to do that for it.
const GRACE: Duration = Duration::from_secs(1);
/// The system kills a bake that fills its memory, and each try may first bring the machine to a halt.
const RETRIES_OF_A_KILL: u32 = 2;

/// All that a bake needs to know. A path needs [`ExactPath`], since it may not be Unicode.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub recipe: Recipe,
    pub hashes: KnownHashes,
    #[serde(with = "As::<ExactPath>")]
    pub dir: PathBuf,
    pub guid_salt: String,
}

#[derive(Serialize, Deserialize)]
enum Report {
    /// With the files that the source refers to. The bake waits for an answer.
    Opened(Vec<OsString>),
    Published(Box<Manifest>),
}

impl Order {
    /// Calls `opened` with the files that the source refers to, once it has been read and before `dir` is touched.
    /// `failures` is how often in a row this asset has failed.
    pub fn run(
        &self,
        failures: u32,
        progress: &Progress,
        opened: &mut dyn FnMut(Vec<PathBuf>) -> Result<()>,
    ) -> Result<Box<Manifest>> {
        let fault = match self.run_in_child(progress, opened) {
            Ok(manifest) => return Ok(manifest),
            Err(Fault::NoProgram(_)) => return self.bake(progress, opened),
            Err(fault) => fault,
        };
        clean_up(&self.dir);
        let gives_up = matches!(fault, Fault::Killed(_)) && failures >= RETRIES_OF_A_KILL;
        let is_own = matches!(fault, Fault::Failed(_));
        let mut error = fault.into_error("the bake");
        if gives_up {
            error.kind = ErrorKind::Limit;
        }
        Err(if is_own { error } else { error.in_file(&self.recipe.source) })
    }

    fn run_in_child(
        &self,
        progress: &Progress,
        opened: &mut dyn FnMut(Vec<PathBuf>) -> Result<()>,
    ) -> std::result::Result<Box<Manifest>, Fault> {
        let mut child = Child::start(COMMAND, self, Stdio::null(), GRACE, progress)?;
        loop {
            match child.next(progress)? {
                Report::Opened(linked) => {
                    opened(linked.into_iter().map(PathBuf::from).collect())?;
                    child.send(&())?;
                }
                Report::Published(manifest) => return Ok(manifest),
            }
        }
    }

    fn bake(&self, progress: &Progress, opened: &mut dyn FnMut(Vec<PathBuf>) -> Result<()>) -> Result<Box<Manifest>> {
        let Self { recipe, hashes, dir, guid_salt } = self;
        let mut fingerprint = Fingerprint::resume(recipe, hashes, progress)?;
        let takes = fingerprint.open(progress)?;
        opened(fingerprint.linked())?;
        let previous = pipeline::previous_mode(recipe, dir, progress)?;
        let finished = Finished::from_file(recipe.clone(), fingerprint, &takes, previous, progress)?;
        Ok(Box::new(finished.publish(dir, guid_salt, progress)?.manifest))
    }
}

pub fn serve() -> ExitCode {
    child::serve(|order: Order, parent, progress| {
        let mut opened =
            |linked: Vec<PathBuf>| parent.ask(&Report::Opened(linked.into_iter().map(OsString::from).collect()));
        order.bake(progress, &mut opened).map(Report::Published)
    })
}

/// Puts the last good bake back if the child ended half-way through publishing. If another writer has the folder, or
/// this fails, the next job does it.
fn clean_up(dir: &Path) {
    if !publish::is_interrupted(dir) {
        return;
    }
    let (progress, (running, finished)) = (&Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        let recovery = progress::thread().spawn_scoped(scope, move || {
            let _running = running;
            publish::recover(dir, progress)
        });
        _ = finished.recv_timeout(GRACE);
        progress.cancel();
        _ = recovery.map(|thread| thread.join());
    });
}
