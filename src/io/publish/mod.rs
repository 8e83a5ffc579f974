//! Replacing a set of files so that a failure, a cancellation or a crash leaves the last good set.
//!
//! Every file is staged first. A journal then lists the changes, and they are made by renaming. The changes count
//! once the journal is gone; whoever finds one undoes them. What cannot be baked again is flushed before its rename.

mod journal;
mod state;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use journal::{Change, Journal};
use state::State;
pub use state::{REPLACED, WRITER_LOCK, create_state_folder, forget, is_interrupted, state_folder};

use super::hash;
use super::paths::UniqueNames;
use super::replace::flush;
use crate::asset::manifest::HashedFile;
use crate::base::error::{Error, ErrorKind, IoContext, Result};
use crate::base::held::Wait;
use crate::base::progress::Progress;

/// Undoes an interrupted publication in `dir`, if there is one, and clears what it had staged.
pub fn recover(dir: &Path, progress: &Progress) -> Result<()> {
    if is_interrupted(dir) { Publication::begin(dir, progress).map(drop) } else { Ok(()) }
}

/// The refusal to replace a file.
pub fn foreign(path: &Path) -> Error {
    let remedy = "move it away, choose another --name or --out, or replace it with --force";
    Error::new(ErrorKind::Conflict, "vatkit did not write this file", remedy).in_file(path)
}

/// The sole right to write in a folder. Dropped without [`Self::commit`], it changes nothing.
///
/// Paths are relative to the folder, with forward slashes. Changes are made in the order they were asked for.
pub struct Publication<'a> {
    dir: &'a Path,
    progress: &'a Progress,
    state: State,
    changes: Vec<Change>,
    /// The paths whose new content must be on the disk before it replaces the old.
    to_flush: BTreeSet<String>,
}

impl<'a> Publication<'a> {
    /// Waits for any other writer to finish.
    pub fn begin(dir: &'a Path, progress: &'a Progress) -> Result<Self> {
        let state = State::lock(dir, progress)?;
        if let Some(interrupted) = Journal::read(dir, &state)? {
            interrupted.undo(dir, &state)?;
        }
        Wait::Patiently(progress).change("clear the folder", &state.staging(), || state.clear_staging())?;
        fs::create_dir(state.staging()).or_cannot("create the folder", &state.staging())?;
        Ok(Self { dir, progress, state, changes: Vec::new(), to_flush: BTreeSet::new() })
    }

    pub fn progress(&self) -> &'a Progress {
        self.progress
    }

    /// Has `write` make the file that [`Self::put_staged`] can then put at `path`. Any thread may call this.
    pub fn stage(&self, path: &str, write: impl FnOnce(&Path) -> Result<()>) -> Result<HashedFile> {
        self.stage_hashed(path, |staged| write(staged).and_then(|()| hash::of_file(staged, self.progress)))
    }

    /// The same for a `write` that gives the file's hash.
    pub fn stage_hashed(&self, path: &str, write: impl FnOnce(&Path) -> Result<String>) -> Result<HashedFile> {
        self.progress.check()?;
        let hash = write(&self.state.staged(path));
        // The staged file's name would mean nothing to the user.
        let hash = hash.map_err(|error| {
            Error { file: error.file.filter(|file| *file != self.state.staged(path)), ..error }
                .in_file(&self.dir.join(path))
        })?;
        Ok(HashedFile { path: path.into(), hash })
    }

    /// A different file that is there already is a conflict, unless `may_replace`.
    pub fn put_staged(&mut self, file: &HashedFile, may_replace: bool) -> Result<()> {
        let target = self.dir.join(&file.path);
        let length = |path: &Path| fs::metadata(path).map(|metadata| metadata.len()).ok();
        if target.is_dir() {
            return Err(Error::io(&target, "write the file", &std::io::ErrorKind::IsADirectory.into()));
        }
        if length(&target) == length(&self.state.staged(&file.path)) && self.holds(file)? {
            return Ok(());
        }
        if !may_replace && super::is_present(&target) {
            return Err(foreign(&target));
        }
        self.changes.push(Change { path: file.path.clone(), new_hash: Some(file.hash.clone()) });
        Ok(())
    }

    /// The file that it replaces may hold someone's edits, which are in `text` too.
    pub fn put_text(&mut self, path: &str, text: &str) -> Result<()> {
        if self.dir.join(path).exists() {
            self.flush_first(path);
        }
        let file = self.stage(path, |staged| fs::write(staged, text).or_cannot("write the file", staged))?;
        self.put_staged(&file, true)
    }

    /// Has the new content of `path` flushed before it takes its place.
    pub fn flush_first(&mut self, path: &str) {
        self.to_flush.insert(path.into());
    }

    /// Puts a copy of a file that is about to be replaced or removed into `folder`, and says where.
    pub fn keep_copy(&mut self, path: &str, folder: &str) -> Result<String> {
        let original = self.dir.join(path);
        let (hash, mut names) = (hash::of_file(&original, self.progress)?, UniqueNames::default());
        let name = path.rsplit('/').next().unwrap_or(path);
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        loop {
            let copy = HashedFile { path: names.numbered(&format!("{folder}/{stem}"), ending), hash: hash.clone() };
            if self.holds(&copy)? {
                return Ok(copy.path);
            }
            if !self.dir.join(&copy.path).exists() && self.to_flush.insert(copy.path.clone()) {
                let write = |staged: &Path| fs::copy(&original, staged).map(drop).or_cannot("copy the file", staged);
                let copy = self.stage(&copy.path, write)?;
                self.put_staged(&copy, false)?;
                return Ok(copy.path);
            }
        }
    }

    /// Whether the folder has this file with this content now.
    pub fn holds(&self, file: &HashedFile) -> Result<bool> {
        let target = self.dir.join(&file.path);
        Ok(target.is_file() && hash::of_file(&target, self.progress)? == file.hash)
    }

    pub fn remove(&mut self, path: &str) {
        if self.dir.join(path).is_file() {
            self.changes.push(Change { path: path.into(), new_hash: None });
        }
    }

    /// Returns how many files were written or removed.
    pub fn commit(mut self) -> Result<usize> {
        let count = self.changes.len();
        if count > 0 {
            let journal = self.prepare()?;
            if let Err(error) = journal.apply(self.dir, &self.state, self.progress) {
                // If this fails too, the journal stays and the next run tries again.
                journal.undo(self.dir, &self.state).ok();
                return Err(error);
            }
        }
        self.state.keep();
        Ok(count)
    }

    fn prepare(&mut self) -> Result<Journal> {
        let targets = self.changes.iter().map(|change| self.dir.join(&change.path));
        refuse_read_only(self.dir, targets.clone())?;
        // Waiting half-way would show the engine a mixture of two bakes.
        targets.into_iter().try_for_each(|target| Wait::Patiently(self.progress).until_replaceable(&target))?;
        for change in self.changes.iter().filter(|change| self.to_flush.contains(&change.path)) {
            self.progress.check()?;
            flush(&self.state.staged(&change.path)).or_cannot("write the file", &self.dir.join(&change.path))?;
        }
        self.progress.check()?;
        Journal::write(self.dir, &self.state, std::mem::take(&mut self.changes), &self.to_flush, self.progress)
    }
}

/// Goes by permission bits: renaming would get past them, but Perforce uses them to mark what is not checked out.
pub fn refuse_read_only(dir: &Path, targets: impl Iterator<Item = PathBuf>) -> Result<()> {
    let mut locked = BTreeSet::new();
    for target in targets {
        // Windows sets a folder's read-only flag for other purposes.
        let folder = target.ancestors().skip(1).find(|folder| folder.exists()).filter(|_| cfg!(unix));
        let read_only = |path: &&Path| fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly());
        locked.extend(folder.into_iter().chain([&*target]).filter(read_only).map(|path| path.display().to_string()));
    }
    if locked.is_empty() {
        return Ok(());
    }
    let message = format!("these must change but are read-only: {}", Vec::from_iter(locked).join(", "));
    Err(Error::new(ErrorKind::Io, message, "check them out, or make them writable; nothing was changed").in_file(dir))
}
