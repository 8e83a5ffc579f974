//! Content hashes, as the manifest records them.

use std::io::Read;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use crate::error::{IoContext, Result};
use crate::held::Wait;
use crate::progress::Progress;

/// Small enough to stay in the processor's cache between reading and hashing.
const BLOCK_BYTES: usize = 256 << 10;

pub fn of_file(path: &Path, progress: &Progress) -> Result<String> {
    let file = Wait::Patiently(progress).open(path)?;
    let (mut hasher, mut block) = (Xxh3::new(), Vec::with_capacity(BLOCK_BYTES));
    loop {
        progress.check()?;
        block.clear();
        if (&file).take(BLOCK_BYTES as u64).read_to_end(&mut block).or_cannot("read the file", path)? == 0 {
            return Ok(format!("xxh3:{:032x}", hasher.digest128()));
        }
        hasher.update(&block);
    }
}
