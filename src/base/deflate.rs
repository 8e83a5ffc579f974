//! zlib streams, with or without the search for earlier matches.

use libdeflater::{CompressionLvl, Compressor};

use simd_adler32::Adler32;

use super::error::Result;
use super::huffman;
use super::progress::Progress;

const HEADER: [u8; 2] = [0x78, 0x01];
const EMPTY_LAST_BLOCK: [u8; 2] = [0x03, 0x00];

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
    let (mut stream, mut checksum) = (HEADER.to_vec(), Adler32::new());
    for part in parts {
        huffman::compress(part, &mut stream);
        checksum.write(part);
    }
    stream.extend(end(&checksum));
    stream
}

fn end(checksum: &Adler32) -> impl Iterator<Item = u8> + use<> {
    EMPTY_LAST_BLOCK.into_iter().chain(checksum.finish().to_be_bytes())
}

/// As [`unsearched`], for a stream that is made on all threads and given away bit by bit.
pub struct Stream {
    checksum: Adler32,
    header: Option<[u8; 2]>,
}

impl Default for Stream {
    fn default() -> Self {
        Self { checksum: Adler32::new(), header: Some(HEADER) }
    }
}

impl Stream {
    /// The bytes that follow for the part that `make` gives of each item.
    pub fn next<I: Send, P: AsRef<[u8]> + Send>(
        &mut self,
        items: impl Iterator<Item = I> + Send,
        make: impl Fn(I) -> P + Sync,
        progress: &Progress,
    ) -> Result<Vec<u8>> {
        let parts = progress.each(items, |item| {
            let (part, mut packed) = (make(item), Vec::new());
            huffman::compress(part.as_ref(), &mut packed);
            Ok((part, packed))
        })?;
        let mut bytes = Vec::with_capacity(parts.iter().map(|(_, packed)| packed.len()).sum::<usize>() + 8);
        bytes.extend(self.header.take().into_iter().flatten());
        for (part, packed) in parts {
            self.checksum.write(part.as_ref());
            bytes.extend_from_slice(&packed);
        }
        Ok(bytes)
    }

    pub fn end(self) -> impl Iterator<Item = u8> {
        end(&self.checksum)
    }
}

#[test]
fn another_reader_inflates_any_bytes() {
    let mut random = fastrand::Rng::with_seed(9);
    for round in 0..600 {
        let (longest_run, mut bytes) = ([1, 6, 70, 600][round % 4], Vec::new());
        // Steep odds ask for codes that are too long.
        for _ in 0..[1, 40, 300, 300, 100_000 / longest_run][round % 5].min(if round < 40 { usize::MAX } else { 300 }) {
            let byte = if round % 3 == 0 { random.u8(..) } else { random.u32(..).trailing_zeros() as u8 };
            bytes.extend(std::iter::repeat_n(byte, random.usize(1..=longest_run)));
        }
        let packed = unsearched(&Vec::from_iter(bytes.chunks(bytes.len().div_ceil(1 + round % 2))));
        let mut read = vec![0; bytes.len()];
        assert_eq!(libdeflater::Decompressor::new().zlib_decompress(&packed, &mut read), Ok(bytes.len()));
        assert!(read == bytes);
    }
}
