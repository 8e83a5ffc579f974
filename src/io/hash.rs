//! Content hashes, as the manifest records them.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use xxhash_rust::xxh3::Xxh3;

use crate::base::error::{IoContext, Result};
use crate::base::held::Wait;
use crate::base::progress::{Progress, cancelled};

/// Small enough to stay in the processor's cache between reading and hashing.
const BLOCK_BYTES: usize = 256 << 10;

/// The same however version control has converted its line ends.
pub fn of_text(text: &[u8]) -> String {
    let mut hasher = Xxh3::new();
    text.split(|&byte| byte == b'\r').for_each(|line| hasher.update(line));
    spelt(&hasher)
}

fn spelt(hasher: &Xxh3) -> String {
    format!("xxh3:{:032x}", hasher.digest128())
}

/// Hashes what goes through it, which spares reading a large file again.
pub struct Hashing<W> {
    pub out: W,
    hasher: Xxh3,
}

impl<W> Hashing<W> {
    pub fn new(out: W) -> Self {
        Self { out, hasher: Xxh3::new() }
    }

    pub fn hash(&self) -> String {
        spelt(&self.hasher)
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&count| self.hasher.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub fn of_file(path: &Path, progress: &Progress) -> Result<String> {
    of_file_unless(path, &AtomicBool::new(false), progress)
}

/// Ends as if cancelled once `needless` is set.
pub fn of_file_unless(path: &Path, needless: &AtomicBool, progress: &Progress) -> Result<String> {
    let file = Wait::Patiently(progress).open(path)?;
    let (mut hasher, mut block) = (Xxh3::new(), Vec::with_capacity(BLOCK_BYTES));
    loop {
        progress.check()?;
        if needless.load(Relaxed) {
            return Err(cancelled());
        }
        block.clear();
        if (&file).take(BLOCK_BYTES as u64).read_to_end(&mut block).or_cannot("read the file", path)? == 0 {
            return Ok(spelt(&hasher));
        }
        hasher.update(&block);
    }
}
