//! One reader per cache format.

mod alembic;
mod cached_file;
pub mod memory;
mod numbering;
mod sequence;

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use cached_file::CachedFile;
use numbering::Pattern;

use crate::clip::Scene;
use crate::error::{Error, IoContext, Result};
use crate::progress::Progress;

pub const LFS_SIGNATURE: &[u8] = b"version https://git-lfs";

pub fn has_cache_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("abc"))
}

pub fn is_sequence(source: &Path) -> bool {
    Pattern::of(source).is_some()
}

/// A source's name, without its extension or frame number.
pub fn stem(source: &Path) -> Option<String> {
    match Pattern::of(source) {
        Some(pattern) if pattern.stem().is_empty() => stem(source.parent()?),
        Some(pattern) => Some(pattern.stem().to_owned()),
        None => source.file_stem().map(|stem| stem.to_string_lossy().into_owned()),
    }
}

/// The file itself, or those of a sequence that exist.
pub fn files(source: &Path) -> Result<Vec<PathBuf>> {
    Pattern::of(source)
        .map_or(Ok(vec![source.to_owned()]), |pattern| Ok(pattern.files()?.into_iter().map(|(_, file)| file).collect()))
}

pub fn file_metadata(path: &Path) -> Result<Metadata> {
    let metadata = path.metadata().or_cannot("open the file", path)?;
    // Opening a pipe would wait for ever.
    match metadata.is_file() {
        true => Ok(metadata),
        false => Err(Error::input("this is not a file", "name a cache or a recipe").in_file(path)),
    }
}

/// Reads the structure of a cache or a sequence. Frames are read later, on demand.
pub fn open(source: &Path, progress: &Progress) -> Result<Scene> {
    match Pattern::of(source) {
        Some(pattern) => sequence::read(pattern.frames().map_err(|error| error.in_file(source))?, progress),
        None => open_file(source, progress),
    }
}

/// Recognises a cache by its content.
fn open_file(path: &Path, progress: &Progress) -> Result<Scene> {
    recognise(CachedFile::open(path)?, progress).map_err(|error| error.in_file(path))
}

fn recognise(file: CachedFile, progress: &Progress) -> Result<Scene> {
    let start: Vec<u8> = file.read_vec(0, file.len().min(32))?;
    match &start[..] {
        [] => Err(Error::unfinished("the file is empty", "export it again, or wait for the export to finish")),
        start if start.starts_with(b"Ogawa") => alembic::read(file, progress),
        start if start.starts_with(b"\x89HDF") => Err(Error::input(
            "this Alembic file uses the old HDF5 container",
            "export it again with the Ogawa format, or convert it with `abcconvert -toOgawa OLD.abc NEW.abc`",
        )),
        start if start.starts_with(LFS_SIGNATURE) => Err(lfs_pointer()),
        _ => Err(Error::input("this is not an Alembic cache", "export the animation as Alembic (.abc, Ogawa)")),
    }
}

pub fn lfs_pointer() -> Error {
    Error::input("this is a Git LFS pointer, not the file itself", "run `git lfs pull`")
}
