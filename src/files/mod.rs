//! Mesh, image, Unity YAML and manifest files, in both directions, and safe publishing.

pub mod data_file;
pub mod fbx;
pub mod hash;
pub mod image;
pub mod manifest;
pub mod mesh;
pub mod paths;
pub mod publish;
pub mod text;
pub mod yaml;

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use crate::error::{Error, ErrorKind, IoContext, Result};

const LFS_SIGNATURE: &[u8] = b"version https://git-lfs";

/// Opens a file for reading, unless Git LFS has left a pointer in its place.
pub fn open(path: &Path) -> Result<File> {
    let mut file = crate::held::Wait::Briefly.open(path)?;
    let mut start = Vec::new();
    (&file).take(LFS_SIGNATURE.len() as u64).read_to_end(&mut start).or_cannot("read the file", path)?;
    if start == LFS_SIGNATURE {
        return Err(Error::input("this is a Git LFS pointer, not the file itself", "run `git lfs pull`").in_file(path));
    }
    file.rewind().or_cannot("read the file", path)?;
    Ok(file)
}

/// None if there is no such file, or if it is unusable and may be replaced.
pub fn read_existing<T>(path: &Path, force: bool, read: impl FnOnce(&Path) -> Result<T>) -> Result<Option<T>> {
    match path.exists().then(|| read(path)).transpose() {
        Err(error) if error.kind == ErrorKind::Input && force => Ok(None),
        Err(error) if error.kind == ErrorKind::Input => {
            let alternative = if error.remedy.contains("--force") { "" } else { "; or replace it with --force" };
            Err(Error { kind: ErrorKind::Conflict, remedy: error.remedy + alternative, ..error })
        }
        result => result,
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes).or_cannot("read the file", path)?;
    Ok(bytes)
}

/// Writes a file unless one is there that lacks the `mark` near its start.
pub fn replace_own(path: &Path, mark: &str, content: &[u8], force: bool) -> Result<()> {
    let is_foreign =
        |old: Vec<u8>| !old.is_empty() && !String::from_utf8_lossy(&old[..old.len().min(100)]).contains(mark);
    if !force && std::fs::read(path).is_ok_and(is_foreign) {
        let remedy = "choose another name, or replace it with --force";
        return Err(
            Error::new(ErrorKind::Conflict, "this file exists, and vatkit did not write it", remedy).in_file(path)
        );
    }
    std::fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).or_cannot("make its folder", path)?;
    std::fs::write(path, content).or_cannot("write the file", path)
}
