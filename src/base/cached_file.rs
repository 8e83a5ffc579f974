//! Bounds-checked reads at any offset, from any thread.
//!
//! The file is never memory-mapped: if its writer truncated it, a bus error would take the editor down.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bytemuck::Pod;
use positioned_io::{RandomAccessFile, ReadAt};

use crate::base::error::{Error, IoContext, Result};

use crate::base::memory;
use crate::base::progress::lock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub const PAGE: usize = 1024;
/// The places that a page may take. With only one, the pages of a thousand pieces would keep ousting each other.
const WAYS: usize = 8;
const MOST_CACHED: usize = 32 << 20;

/// The oldest page makes way.
#[derive(Default)]
struct Set {
    starts: [Option<u64>; WAYS],
    bytes: Vec<[u8; PAGE]>,
    oldest: usize,
}

/// Small reads go through pages, since a cache of many pieces would otherwise cost a system call per matrix.
pub struct CachedFile {
    id: usize,
    path: PathBuf,
    file: RandomAccessFile,
    len: u64,
    sets: Vec<Mutex<Set>>,
}

impl CachedFile {
    /// `path` is for messages.
    pub fn new(file: std::fs::File, path: &Path) -> Result<Self> {
        let len = file.metadata().or_cannot("open the file", path)?.len();
        let file = RandomAccessFile::try_new(file).or_cannot("open the file", path)?;
        Ok(Self::with_cache(file, len, (len / 8).min(MOST_CACHED as u64) as usize, path))
    }

    pub fn with_cache(file: RandomAccessFile, len: u64, cache_bytes: usize, path: &Path) -> Self {
        static LAST_ID: AtomicUsize = AtomicUsize::new(0);
        Self { id: LAST_ID.fetch_add(1, Relaxed) + 1, path: path.to_owned(), file, len, sets: sets(cache_bytes) }
    }

    /// For a reader that has learnt how many places of the file it goes through side by side.
    pub fn follow(&mut self, places: usize) {
        self.sets = sets((5 * PAGE * places).min(MOST_CACHED));
    }

    /// For writing pages that have not been read yet.
    pub fn file(&self) -> &RandomAccessFile {
        &self.file
    }

    /// Not 0, and unlike any other file's.
    #[inline]
    pub fn id(&self) -> usize {
        self.id
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    #[inline]
    pub fn check_range(&self, offset: u64, size: u64) -> Result<()> {
        match offset.checked_add(size) {
            Some(end) if end <= self.len => Ok(()),
            _ => Err(Error::cut_short(format!("it refers to data beyond its {} bytes", self.len))),
        }
    }

    /// As many whole values as `size` bytes hold. The range is checked before anything is allocated.
    pub fn read_vec<T: Pod>(&self, offset: u64, size: u64) -> Result<Vec<T>> {
        self.check_range(offset, size)?;
        // Its reader may convert it, or expand it by its indices.
        memory::check(3 * size as usize)?;
        let mut values = bytemuck::try_zeroed_vec(size as usize / size_of::<T>())
            .map_err(|()| memory::exhausted(&format!("{size} bytes of it")))?;
        self.read(offset, bytemuck::cast_slice_mut(&mut values))?;
        Ok(values)
    }

    pub fn read_u64(&self, offset: u64) -> Result<u64> {
        let mut bytes = [0; 8];
        self.read(offset, &mut bytes)?;
        Ok(u64::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub fn read(&self, mut offset: u64, mut out: &mut [u8]) -> Result<()> {
        self.check_range(offset, out.len() as u64)?;
        if out.len() >= PAGE {
            return self.file.read_exact_at(offset, out).or_cannot("read the file", &self.path);
        }
        while !out.is_empty() {
            let within = (offset % PAGE as u64) as usize;
            let start = offset - within as u64;
            let set = &mut *lock(&self.sets[(start / PAGE as u64) as usize % self.sets.len()]);
            let known = set.starts.iter().position(|&known| known == Some(start));
            let way = known.unwrap_or(set.oldest);
            if known.is_none() {
                if set.bytes.is_empty() {
                    memory::check(WAYS * PAGE)?;
                    set.bytes.resize(WAYS, [0; PAGE]);
                }
                set.starts[way] = None;
                let page = &mut set.bytes[way][..(self.len - start).min(PAGE as u64) as usize];
                self.file.read_exact_at(start, page).or_cannot("read the file", &self.path)?;
                (set.starts[way], set.oldest) = (Some(start), (way + 1) % WAYS);
            }
            let (now, later) = out.split_at_mut(out.len().min(PAGE - within));
            now.copy_from_slice(&set.bytes[way][within..][..now.len()]);
            (offset, out) = (offset + now.len() as u64, later);
        }
        Ok(())
    }
}

fn sets(bytes: usize) -> Vec<Mutex<Set>> {
    // An odd number, so that objects stored at a regular stride spread over all the sets.
    std::iter::repeat_with(Mutex::default).take((bytes / (PAGE * WAYS)).max(32) | 1).collect()
}
