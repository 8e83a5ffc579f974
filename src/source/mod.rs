//! One reader per cache format.

mod alembic;
mod cached_file;
pub mod memory;

use std::path::Path;

use cached_file::CachedFile;

use crate::clip::Scene;
use crate::error::{Error, Result};

pub const LFS_SIGNATURE: &[u8] = b"version https://git-lfs";

pub fn has_cache_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("abc"))
}

/// Recognises a cache by its content and reads its structure. Frames are read later, on demand.
pub fn open(path: &Path) -> Result<Scene> {
    recognise(CachedFile::open(path)?).map_err(|error| error.in_file(path))
}

fn recognise(file: CachedFile) -> Result<Scene> {
    let start: Vec<u8> = file.read_vec(0, file.len().min(32))?;
    match &start[..] {
        [] => Err(Error::input("the file is empty", "export it again, or wait for the export to finish")),
        start if start.starts_with(b"Ogawa") => alembic::read(file),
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
