//! Bounds-checked reads at any offset, from any thread.
//!
//! The file is never memory-mapped: if its writer truncated it, a bus error would take the editor down.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bytemuck::Pod;
use positioned_io::{RandomAccessFile, ReadAt};

use crate::error::{Error, IoContext, Result};
use crate::held::Wait;
use crate::progress::lock;

const PAGE: usize = 4096;
/// A prime, so that objects stored at a regular stride spread over all the slots.
const PAGE_SLOTS: usize = 4093;

#[derive(Default)]
struct Page {
    start: u64,
    bytes: Vec<u8>,
}

/// Small reads go through pages, since a cache of many pieces would otherwise cost a system call per matrix.
pub struct CachedFile {
    path: PathBuf,
    file: RandomAccessFile,
    len: u64,
    pages: Vec<Mutex<Page>>,
}

impl CachedFile {
    pub fn open(path: &Path) -> Result<Self> {
        super::file_metadata(path)?;
        Self::new(Wait::Briefly.open(path)?, path)
    }

    /// `path` is for messages.
    pub fn new(file: std::fs::File, path: &Path) -> Result<Self> {
        let len = file.metadata().or_cannot("open the file", path)?.len();
        let file = RandomAccessFile::try_new(file).or_cannot("open the file", path)?;
        let pages = std::iter::repeat_with(Mutex::default).take(PAGE_SLOTS).collect();
        Ok(Self { path: path.to_owned(), file, len, pages })
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn check_range(&self, offset: u64, size: u64) -> Result<()> {
        match offset.checked_add(size) {
            Some(end) if end <= self.len => Ok(()),
            _ => Err(Error::cut_short(format!("it refers to data beyond its {} bytes", self.len))),
        }
    }

    /// As many whole values as `size` bytes hold. The range is checked before anything is allocated.
    pub fn read_vec<T: Pod>(&self, offset: u64, size: u64) -> Result<Vec<T>> {
        self.check_range(offset, size)?;
        let mut values = bytemuck::try_zeroed_vec(size as usize / size_of::<T>())
            .map_err(|()| Error::limit(format!("there is no memory for {size} bytes of it"), "reduce the mesh"))?;
        self.read(offset, bytemuck::cast_slice_mut(&mut values))?;
        Ok(values)
    }

    pub fn read_u64(&self, offset: u64) -> Result<u64> {
        let mut bytes = [0; 8];
        self.read(offset, &mut bytes)?;
        Ok(u64::from_le_bytes(bytes))
    }

    fn read(&self, mut offset: u64, mut out: &mut [u8]) -> Result<()> {
        self.check_range(offset, out.len() as u64)?;
        if out.len() >= PAGE {
            return self.file.read_exact_at(offset, out).or_cannot("read the file", &self.path);
        }
        while !out.is_empty() {
            let within = (offset % PAGE as u64) as usize;
            let start = offset - within as u64;
            let mut page = lock(&self.pages[(start / PAGE as u64) as usize % PAGE_SLOTS]);
            if page.start != start || page.bytes.is_empty() {
                let mut bytes = std::mem::take(&mut page.bytes);
                bytes.resize((self.len - start).min(PAGE as u64) as usize, 0);
                self.file.read_exact_at(start, &mut bytes).or_cannot("read the file", &self.path)?;
                *page = Page { start, bytes };
            }
            let (now, later) = out.split_at_mut(out.len().min(PAGE - within));
            now.copy_from_slice(&page.bytes[within..][..now.len()]);
            (offset, out) = (offset + now.len() as u64, later);
        }
        Ok(())
    }
}
