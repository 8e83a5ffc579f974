//! Lists that go to a temporary file once they are long, so that memory does not grow with a clip's length.
//!
//! The file has no name, or on Windows loses it when it is closed, so not even a killed process leaves one behind.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use positioned_io::{RandomAccessFile, WriteAt};

use super::cached_file::CachedFile;
use super::error::{Error, ErrorKind, Result};
use super::progress::abandon;
use std::cell::RefCell;

/// The most memory that a table takes by default, for its values or for the pages of its file.
pub const HELD_BYTES: usize = 4 << 20;

pub static MOST_HELD: LazyLock<usize> =
    LazyLock::new(|| std::env::var("VATKIT_HOLD_BYTES").ok().and_then(|text| text.parse().ok()).unwrap_or(HELD_BYTES));

#[derive(Clone)]
pub enum Table<T> {
    Held(Vec<T>),
    Spilled(Arc<CachedFile>),
}

/// Reading a file of our own fails only if its disk does, and that ends the job.
impl<T: Pod> Table<T> {
    pub fn len(&self) -> usize {
        match self {
            Self::Held(values) => values.len(),
            Self::Spilled(file) => file.len() as usize / size_of::<T>(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> T {
        let mut value = [T::zeroed()];
        self.read(index, &mut value);
        value[0]
    }

    #[inline(always)]
    pub fn read(&self, start: usize, values: &mut [T]) {
        match self {
            Self::Held(all) => values.copy_from_slice(&all[start..][..values.len()]),
            Self::Spilled(file) => read(file, start * size_of::<T>(), cast_slice_mut(values)),
        }
    }

    pub fn slice(&self, range: Range<usize>) -> Cow<'_, [T]> {
        if let Self::Held(all) = self {
            return Cow::Borrowed(&all[range]);
        }
        let mut values = bytemuck::zeroed_vec(range.len());
        self.read(range.start, &mut values);
        Cow::Owned(values)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self::Held(Vec::new())
    }
}

/// Any thread may write to it. What none has written is zero.
pub struct TableWriter<T> {
    place: RwLock<Place<T>>,
    len: AtomicUsize,
}

enum Place<T> {
    Held(Vec<T>),
    Spilled(RandomAccessFile),
}

impl<T> Default for TableWriter<T> {
    fn default() -> Self {
        Self { place: RwLock::new(Place::Held(Vec::new())), len: 0.into() }
    }
}

impl<T: Pod> TableWriter<T> {
    /// For so many values or more, which spares a long one its time in memory.
    pub fn with_len(len: usize) -> Result<Self> {
        let writer = Self::default();
        writer.write(len, &[])?;
        Ok(writer)
    }

    pub fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    /// Says where the values are.
    pub fn append(&self, values: &[T]) -> Result<Range<usize>> {
        let start = self.len.fetch_add(values.len(), Relaxed);
        self.write(start, values)?;
        Ok(start..start + values.len())
    }

    pub fn write(&self, start: usize, values: &[T]) -> Result<()> {
        let end = start + values.len();
        self.len.fetch_max(end, Relaxed);
        loop {
            if let Place::Spilled(file) = &*self.place.read().unwrap_or_else(PoisonError::into_inner) {
                return write(file, start * size_of::<T>(), cast_slice(values));
            }
            let mut place = self.place.write().unwrap_or_else(PoisonError::into_inner);
            let Place::Held(held) = &mut *place else { continue };
            if end * size_of::<T>() <= *MOST_HELD {
                held.resize(end.max(held.len()), T::zeroed());
                held[start..end].copy_from_slice(values);
                return Ok(());
            }
            let file = temporary_file()?;
            write(&file, 0, cast_slice(held))?;
            *place = Place::Spilled(file);
        }
    }

    pub fn finish(self) -> Result<Table<T>> {
        let bytes = self.len() * size_of::<T>();
        Ok(match self.place.into_inner().unwrap_or_else(PoisonError::into_inner) {
            Place::Held(values) => Table::Held(values),
            Place::Spilled(file) => Table::Spilled(Arc::new(for_reading(file, bytes)?)),
        })
    }
}

pub fn temporary_file() -> Result<RandomAccessFile> {
    tempfile::tempfile().and_then(RandomAccessFile::try_new).map_err(|cause| cannot_write(&cause))
}

/// Makes it at least so long.
pub fn for_reading(file: RandomAccessFile, bytes: usize) -> Result<CachedFile> {
    write(&file, bytes, &[0])?;
    Ok(CachedFile::with_cache(file, bytes as u64, HELD_BYTES, &std::env::temp_dir()))
}

pub fn write(mut file: &RandomAccessFile, offset: usize, bytes: &[u8]) -> Result<()> {
    file.write_all_at(offset as u64, bytes).map_err(|cause| cannot_write(&cause))
}

#[inline(always)]
pub fn read(file: &CachedFile, offset: usize, bytes: &mut [u8]) {
    let (number, within) = (offset / LINE, offset % LINE);
    if within + bytes.len() > LINE {
        return file.read(offset as u64, bytes).unwrap_or_else(|error| abandon(error));
    }
    LINES.with_borrow_mut(|lines| {
        let line = &mut lines[number.wrapping_add(file.id().wrapping_mul(23)) % lines.len()];
        if line.of != [file.id(), number] {
            line.fill(file, number);
        }
        bytes.copy_from_slice(&line.bytes[within..][..bytes.len()]);
    });
}

const LINE: usize = 256;

/// A part of a page that this thread has just read. A texel at a time, the page's lock would cost more than decoding does.
#[derive(Clone, Copy)]
struct Line {
    /// The file's id, and the line's number in it.
    of: [usize; 2],
    bytes: [u8; LINE],
}

thread_local! {
    static LINES: RefCell<[Line; 64]> = const { RefCell::new([Line { of: [0; 2], bytes: [0; LINE] }; 64]) };
}

impl Line {
    #[inline(never)]
    fn fill(&mut self, file: &CachedFile, number: usize) {
        self.of = [0; 2];
        let length = LINE.min((file.len() as usize).saturating_sub(number * LINE));
        file.read((number * LINE) as u64, &mut self.bytes[..length]).unwrap_or_else(|error| abandon(error));
        self.of = [file.id(), number];
    }
}

/// Whether a temporary file has failed, which is no fault of what was being read.
pub fn is_cause_of(error: &Error) -> bool {
    error.kind == ErrorKind::Io && error.file == Some(std::env::temp_dir())
}

fn cannot_write(cause: &std::io::Error) -> Error {
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    let remedy = format!("free some space there, or set {variable} to a folder with room for the textures");
    Error { remedy, ..Error::io(&std::env::temp_dir(), "write a temporary file", cause) }
}

#[test]
fn a_table_gives_back_what_was_written_in_any_order_and_at_any_length() {
    let mut random = fastrand::Rng::with_seed(24);
    for len in [0, 1, 5000, HELD_BYTES / 12, HELD_BYTES / 12 + 1, 1_000_000] {
        let (writer, mut expected) = (TableWriter::<[u32; 3]>::default(), vec![[0; 3]; len]);
        for _ in 0..len.min(40) {
            let start = random.usize(..len);
            let part = &mut expected[start..len.min(start + random.usize(..20_000))];
            random.fill(cast_slice_mut(part));
            writer.write(start, part).unwrap();
        }
        writer.write(len, &[]).unwrap();
        let table = writer.finish().unwrap();
        assert_eq!(matches!(table, Table::Spilled(_)), 12 * len > HELD_BYTES);
        assert!(table.len() == len && *table.slice(0..len) == expected);
        assert!((0..len.min(5000)).map(|_| random.usize(..len)).all(|index| table.get(index) == expected[index]));
    }
}
