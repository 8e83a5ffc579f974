//! The changes of one publication: making them, and undoing any part of them.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind::CrossesDevices, ErrorKind::NotFound};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::state::State;
use crate::error::{Error, IoContext, Result};
use crate::files::{hash, paths};
use crate::held::Wait;
use crate::progress::Progress;

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    /// None removes the file.
    pub new_hash: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    /// Parents first.
    new_folders: BTreeSet<String>,
    pub changes: Vec<Change>,
}

impl Journal {
    /// Backs up what will be replaced, and then records the changes.
    pub fn write(dir: &Path, state: &State, changes: Vec<Change>) -> Result<Self> {
        for change in changes.iter().filter(|change| change.new_hash.is_some()) {
            let (target, backup) = (dir.join(&change.path), state.backup(&change.path));
            if target.exists() {
                // Moving it aside would leave the output missing for a moment.
                Wait::Briefly.change("back up the file", &target, || duplicate(&target, &backup))?;
            }
        }
        let folders = changes
            .iter()
            .filter(|change| paths::stays_inside(&change.path))
            .flat_map(|change| change.path.match_indices('/').map(|(at, _)| &change.path[..at]));
        let new_folders = folders.filter(|folder| !dir.join(folder).is_dir()).map(String::from).collect();
        let journal = Self { new_folders, changes };
        let (draft, json) = (state.staging().join("journal"), serde_json::to_vec(&journal).map_err(Error::internal)?);
        fs::write(&draft, json).or_cannot("write the journal", &state.journal())?;
        Wait::Briefly.change("write the journal", &state.journal(), || fs::rename(&draft, state.journal()))?;
        Ok(journal)
    }

    /// A journal that cannot be trusted, as after a power cut, lists nothing.
    pub fn read(state: &State) -> Result<Option<Self>> {
        let json = match fs::read(state.journal()) {
            Err(cause) if cause.kind() == NotFound => return Ok(None),
            json => json.or_cannot("read the journal", &state.journal())?,
        };
        let stays_inside = |journal: &Self| {
            journal
                .changes
                .iter()
                .map(|change| &change.path)
                .chain(&journal.new_folders)
                // A recipe's own materials are the only files patched outside the folder.
                .all(|p| paths::stays_inside(p) || p.ends_with(".mat") || p.ends_with(".mat.meta"))
        };
        Ok(Some(serde_json::from_slice(&json).ok().filter(stays_inside).unwrap_or_default()))
    }

    pub fn apply(&self, dir: &Path, state: &State, progress: &Progress) -> Result<()> {
        self.create_folders(dir)?;
        self.changes.iter().try_for_each(|change| change.apply(dir, state, progress))?;
        close(state)
    }

    pub fn create_folders(&self, dir: &Path) -> Result<()> {
        let mut folders = self.new_folders.iter().map(|folder| dir.join(folder));
        folders.try_for_each(|folder| fs::create_dir_all(&folder).or_cannot("create the folder", &folder))
    }

    /// Safe to interrupt and to repeat.
    pub fn undo(&self, dir: &Path, state: &State) -> Result<()> {
        self.changes.iter().rev().try_for_each(|change| change.undo(dir, state))?;
        // A folder that someone has put a file in stays.
        self.new_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(dir.join(folder))));
        close(state)
    }
}

fn close(state: &State) -> Result<()> {
    Wait::Briefly.change("remove the journal", &state.journal(), || fs::remove_file(state.journal()))
}

fn duplicate(file: &Path, copy: &Path) -> io::Result<()> {
    // On Windows a link could not be removed while someone held the file.
    if !cfg!(windows) && fs::hard_link(file, copy).is_ok() { Ok(()) } else { fs::copy(file, copy).map(drop) }
}

/// Replaces `target` in one step, even if it is a user's material on another drive.
fn move_over(file: &Path, target: &Path) -> io::Result<()> {
    match fs::rename(file, target) {
        Err(cause) if cause.kind() == CrossesDevices => {
            // Hidden, so that no engine imports it.
            let draft = target.with_file_name(format!(".{}", file.file_name().unwrap_or_default().display()));
            fs::copy(file, &draft).and_then(|_| fs::rename(&draft, target)).inspect_err(|_| _ = fs::remove_file(&draft))
        }
        moved => moved,
    }
}

impl Change {
    pub fn apply(&self, dir: &Path, state: &State, progress: &Progress) -> Result<()> {
        let (target, wait) = (dir.join(&self.path), Wait::Patiently(progress));
        match self.new_hash {
            Some(_) => wait.change("replace the file", &target, || move_over(&state.staged(&self.path), &target)),
            None => wait.change("remove the file", &target, || fs::rename(&target, state.backup(&self.path))),
        }
    }

    /// Leaves alone a file that the change never reached, or that someone has edited since.
    fn undo(&self, dir: &Path, state: &State) -> Result<()> {
        let (target, backup) = (dir.join(&self.path), state.backup(&self.path));
        // Undoing must not be cancelled along with the job.
        let progress = Progress::default();
        let found = match target.is_file().then(|| hash::of_file(&target, &progress)).transpose() {
            // Whoever holds the file has kept the change from it, and must not keep the others from being undone.
            Err(_) if state.staged(&self.path).exists() => return Ok(()),
            found => found?,
        };
        let wait = Wait::Patiently(&progress);
        if found != self.new_hash {
            Ok(())
        } else if backup.exists() {
            wait.change("restore the file", &target, || move_over(&backup, &target))
        } else if found.is_some() {
            wait.change("remove the file", &target, || fs::remove_file(&target))
        } else {
            Ok(())
        }
    }
}
