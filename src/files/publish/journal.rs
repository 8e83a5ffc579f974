//! The changes of one publication: making them, and undoing any part of them.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::state::State;
use crate::error::{Error, IoContext, Result};
use crate::files::{hash, paths};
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
                fs::hard_link(&target, &backup)
                    .or_else(|_| fs::copy(&target, &backup).map(drop))
                    .or_cannot("back up the file", &target)?;
            }
        }
        let folders =
            changes.iter().flat_map(|change| change.path.match_indices('/').map(|(at, _)| &change.path[..at]));
        let new_folders = folders.filter(|folder| !dir.join(folder).is_dir()).map(String::from).collect();
        let journal = Self { new_folders, changes };
        let (draft, json) = (state.staging().join("journal"), serde_json::to_vec(&journal).map_err(Error::internal)?);
        fs::write(&draft, json)
            .and_then(|()| fs::rename(&draft, state.journal()))
            .or_cannot("write the journal", &state.journal())?;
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

    pub fn apply(&self, dir: &Path, state: &State) -> Result<()> {
        self.create_folders(dir)?;
        self.changes.iter().try_for_each(|change| change.apply(dir, state))?;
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
    fs::remove_file(state.journal()).or_cannot("remove the journal", &state.journal())
}

impl Change {
    pub fn apply(&self, dir: &Path, state: &State) -> Result<()> {
        let target = dir.join(&self.path);
        match self.new_hash {
            Some(_) => fs::rename(state.staged(&self.path), &target).or_cannot("replace the file", &target),
            None => fs::rename(&target, state.backup(&self.path)).or_cannot("remove the file", &target),
        }
    }

    /// Leaves alone a file that the change never reached, or that someone has edited since.
    fn undo(&self, dir: &Path, state: &State) -> Result<()> {
        let (target, backup) = (dir.join(&self.path), state.backup(&self.path));
        // Undoing must not be cancelled along with the job.
        let found = target.is_file().then(|| hash::of_file(&target, &Progress::default())).transpose()?;
        if found != self.new_hash {
            Ok(())
        } else if backup.exists() {
            fs::rename(backup, &target).or_cannot("restore the file", &target)
        } else if found.is_some() {
            fs::remove_file(&target).or_cannot("remove the file", &target)
        } else {
            Ok(())
        }
    }
}
