//! The files of a source as they were at one moment, so that a bake can prove it saw one export.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::clip::Scene;
use crate::error::{Error, ErrorKind, Result};
use crate::files::hash;
use crate::held::Wait;
use crate::progress::Progress;
use crate::source;

type Stamp = (PathBuf, u64, Option<SystemTime>);

pub struct Fingerprint {
    source: PathBuf,
    stamps: Vec<Stamp>,
    hashes: Vec<String>,
}

impl Fingerprint {
    pub fn take(source: &Path, progress: &Progress) -> Result<Self> {
        // An exporter that keeps readers out has finished once it lets go, so the stamps are taken after that.
        if cfg!(windows) {
            stamps(source)?.iter().try_for_each(|(file, ..)| Wait::Patiently(progress).open(file).map(drop))?;
        }
        let stamps = stamps(source)?;
        let hashes = progress.map("hashing", stamps.iter(), |(file, ..)| hash::of_file(file, progress))?;
        Ok(Self { source: source.to_owned(), stamps, hashes })
    }

    pub fn hashes(&self) -> impl Iterator<Item = &String> {
        self.hashes.iter()
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.stamps.iter().map(|(file, ..)| file)
    }

    pub fn open(&self, progress: &Progress) -> Result<Scene> {
        self.unless_changed(source::open(&self.source, progress), progress)
    }

    /// Whatever was read from a source that has changed since, good or bad, may be a mixture of two exports.
    pub fn unless_changed<T>(&self, result: Result<T>, progress: &Progress) -> Result<T> {
        progress.check()?;
        if stamps(&self.source).ok().as_ref() != Some(&self.stamps) {
            let remedy = "wait for the export to finish, then bake again";
            return Err(
                Error::new(ErrorKind::Io, "the file changed while it was being baked", remedy).in_file(&self.source)
            );
        }
        result.map_err(|error| error.in_file(&self.source))
    }
}

fn stamps(source: &Path) -> Result<Vec<Stamp>> {
    let stamp = |file: PathBuf| {
        let metadata = source::file_metadata(&file)?;
        Ok((file, metadata.len(), metadata.modified().ok()))
    };
    source::files(source)?.into_iter().map(stamp).collect()
}
