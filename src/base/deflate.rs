//! zlib streams, with or without the search for earlier matches.

use libdeflater::{CompressionLvl, Compressor};

pub use super::huffman::Zlib as Unsearched;

/// At libdeflate's fastest level. It cannot be cancelled.
pub fn searched(bytes: &[u8]) -> Vec<u8> {
    let mut compressor = Compressor::new(CompressionLvl::new(1).unwrap_or_default());
    let mut packed = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let length = compressor.zlib_compress(bytes, &mut packed).expect("there is room for any stream");
    packed.truncate(length);
    packed
}

/// Each part gets codes of its own, and none may be empty.
pub fn unsearched(parts: &[&[u8]]) -> Vec<u8> {
    let mut stream = Unsearched::default();
    for (number, part) in parts.iter().enumerate() {
        stream.write(part, number + 1 == parts.len());
    }
    stream.finish()
}
