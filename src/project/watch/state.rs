//! What the watcher keeps for one machine in the output folder's `.vatkit-state`: its lock, status and stamps.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Options;
use crate::base::error::{Error, ErrorKind, IoContext, Result};
use crate::base::held::Wait;
use crate::base::progress::Progress;
use crate::io::paths;
use crate::io::publish::{self, WRITER_LOCK};
use crate::io::replace::{flush, flush_folder};
use std::time::Duration;

/// Apart from the lock, because Windows lets nobody else read a locked file.
const HOLDER: &str = "writer.json";
/// The extension of the notes that builds of single assets leave for each other.
pub const NEWCOMER: &str = "newcomer";

pub fn path(out: &Path, name: &str) -> PathBuf {
    publish::state_folder(out).join(name)
}

/// `None` if the file is missing or unreadable, since all of this state can be deleted at any time.
pub fn read<T: DeserializeOwned>(out: &Path, name: &str) -> Option<T> {
    serde_json::from_slice(&fs::read(path(out, name)).ok()?).ok()
}

/// Readers never see part of a file.
pub fn write(out: &Path, name: &str, value: &impl Serialize) -> Result<()> {
    put(out, name, &serde_json::to_vec(value).map_err(Error::internal)?, false)
}

/// Each name has one writer, so a draft that a kill left is reused. What `must_last` outlives a power cut.
pub fn put(out: &Path, name: &str, content: &[u8], must_last: bool) -> Result<()> {
    let (target, draft) = (path(out, name), path(out, &format!("{name}.draft")));
    fs::write(&draft, content).or_cannot("write the file", &target)?;
    if must_last {
        flush(&draft).or_cannot("write the file", &target)?;
    }
    Wait::Briefly.change("write the file", &target, || fs::rename(&draft, &target))?;
    if must_last {
        flush_folder(&publish::state_folder(out));
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Holder {
    pid: u32,
    host: String,
    command: String,
    folder: String,
}

/// The right to build or watch into a folder, which only builds of single assets share. The system releases it when its process ends, however that happens.
pub struct WriterLock {
    _file: File,
}

fn open_lock(out: &Path, lock: &Path) -> Result<File> {
    // NFS gives a shared lock only on a file that may be read.
    File::options().read(true).write(true).create(true).truncate(false).open(lock).or_cannot("lock the folder", out)
}

/// Waits for a lock of this name, which lasts as long as the file that it gives.
pub fn lock(out: &Path, name: &str, progress: &Progress) -> Result<File> {
    publish::create_state_folder(out)?;
    let file = open_lock(out, &path(out, name))?;
    loop {
        progress.check()?;
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(cause)) => return Err(Error::io(out, "lock the folder", &cause)),
        }
    }
}

impl WriterLock {
    pub fn take(options: &Options) -> Result<Self> {
        let (out, lock) = (&options.out, path(&options.out, WRITER_LOCK));
        publish::create_state_folder(out)?;
        let file = open_lock(out, &lock)?;
        // The child of a killed vatkit shares its lock until it has started its own program.
        let is_taken = |cause: &io::Error| cause.kind() == io::ErrorKind::WouldBlock;
        match Wait::Briefly
            .retry(is_taken, || Ok(if options.only.is_some() { file.try_lock_shared() } else { file.try_lock() }?))?
        {
            Ok(()) => {}
            Err(cause) if !is_taken(&cause) => return Err(Error::io(out, "lock the folder", &cause)),
            Err(_) => {
                let holder =
                    read(out, HOLDER).map_or("another vatkit".to_owned(), |Holder { pid, host, command, folder }| {
                        format!("`vatkit {command} {folder}` (process {pid} on {host})")
                    });
                let remedy = "stop it first, or choose another --out";
                return Err(
                    Error::new(ErrorKind::Conflict, format!("{holder} is writing to this folder"), remedy).in_file(out)
                );
            }
        }
        let holder = Holder {
            pid: std::process::id(),
            host: gethostname::gethostname().to_string_lossy().into_owned(),
            command: if options.task.is_continuous() { "watch" } else { "build" }.to_owned(),
            folder: options.folder.to_string_lossy().into_owned(),
        };
        if options.only.is_none() {
            let files = publish::state_folder(out).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            let is_left_over =
                |path: &PathBuf| ["draft", NEWCOMER].iter().any(|ending| paths::has_extension(path, ending));
            files.filter(is_left_over).for_each(|file| _ = fs::remove_file(file));
        }
        // A full disk must not keep the watcher from starting and waiting for room.
        _ = write(out, HOLDER, &holder);
        Ok(Self { _file: file })
    }

    /// Whether someone deleted the state, or the whole output folder, from under the lock.
    pub fn is_lost(out: &Path) -> bool {
        !path(out, WRITER_LOCK).exists()
    }
}
