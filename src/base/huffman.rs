//! Deflate with Huffman codes and runs of one byte, but no search for earlier matches.
//!
//! The differences between a simulation's neighbouring texels seldom repeat, so on those this is within 5% of
//! libdeflate's size in a third of its time.

use super::simd::vectorised;
use std::collections::VecDeque;

/// A token below this is a byte. From it up, a token repeats the last byte `token - RUNS + 3` times.
const RUNS: usize = 256;
const TOKENS: usize = 512;
const LONGEST_RUN: usize = 258;
const END_OF_BLOCK: usize = 256;
const SYMBOLS: usize = 286;
/// So four bytes or three tokens can be written at once.
const LONGEST_CODE: u32 = 12;
/// Of a long part without runs, only so small a share of the bytes is counted.
const SAMPLED: usize = 4;

/// Appends blocks with codes of their own, which end on a whole byte and are not the stream's last. `bytes` must not be empty.
pub fn compress(bytes: &[u8], stream: &mut Vec<u8>) {
    let (inside, mut out) =
        (runs(bytes), Bits { length: stream.len(), bytes: std::mem::take(stream), ..Bits::default() });
    if 16 * inside.iter().map(|bits| bits.count_ones() as usize).sum::<usize>() < bytes.len() {
        block_of_bytes(bytes, &mut out);
    } else {
        block_of_tokens(&tokens(bytes, &inside), &mut out);
    }
    // An empty stored block.
    out.put(0, 3 + 7);
    out.bytes.truncate(out.length);
    *stream = out.bytes;
    stream.extend([0, 0, 0xff, 0xff]);
}

/// Lowest bit first.
#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    length: usize,
    pending: u64,
    pending_count: u32,
}

impl Bits {
    /// For that many bits of tokens, with a block's header and end.
    fn make_room(&mut self, bits: usize) {
        self.bytes.resize(self.length + bits / 8 + 256, 0);
    }

    /// Up to 56 bits.
    #[inline(always)]
    fn put(&mut self, bits: u64, count: u32) {
        let (pending, count) = (self.pending | bits << self.pending_count, self.pending_count + count);
        self.bytes[self.length..][..8].copy_from_slice(&pending.to_le_bytes());
        (self.length, self.pending, self.pending_count) =
            (self.length + count as usize / 8, pending >> (count & !7), count & 7);
    }
}

vectorised! {
    /// A bit for each byte that is inside a run. Only four repeats or more make one.
    fn runs(bytes: &[u8]) -> Vec<u64> {
        let mut bits = vec![0_u64; bytes.len() / 64 + 2];
        let (now, before) = (bytes.as_chunks::<64>().0.get(1..).unwrap_or_default(), bytes.get(63..).unwrap_or_default());
        for (bits, (now, before)) in bits[1..].iter_mut().zip(now.iter().zip(before.as_chunks::<64>().0)) {
            let same: [u8; 64] = std::array::from_fn(|index| u8::from(now[index] == before[index]));
            let eighths = bytemuck::cast::<_, [u64; 8]>(same).map(|eight| (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8);
            *bits = u64::from_le_bytes(eighths);
        }
        let mut last_starts = 0;
        for word in 0..bits.len() - 1 {
            let both = u128::from(bits[word + 1]) << 64 | u128::from(bits[word]);
            let starts = (both & both >> 1 & both >> 2 & both >> 3) as u64;
            let both = u128::from(starts) << 64 | u128::from(std::mem::replace(&mut last_starts, starts));
            bits[word] = ((both | both << 1 | both << 2 | both << 3) >> 64) as u64;
        }
        bits
    }
}

vectorised! {
    fn tokens(bytes: &[u8], inside: &[u64]) -> Vec<u16> {
        /// Bytes are copied so many at a time, since a copy of their exact number would mostly be mispredicted.
        const COPIED: usize = 32;
        let mut tokens = vec![0_u16; bytes.len() + COPIED];
        let (mut count, mut done, mut last) = (0, 0, 0);
        let copy = |tokens: &mut [u16], count: &mut usize, from: usize, to: usize| {
            match bytes[from..].first_chunk::<COPIED>() {
                Some(ahead) if to - from <= COPIED => tokens[*count..][..COPIED].copy_from_slice(&ahead.map(u16::from)),
                _ => tokens[*count..].iter_mut().zip(&bytes[from..to]).for_each(|(token, &byte)| *token = byte.into()),
            }
            *count += to - from;
        };
        let mut start = 0;
        for (word, &inside) in inside.iter().enumerate() {
            let mut edges = inside ^ (inside << 1 | std::mem::replace(&mut last, inside >> 63));
            while edges != 0 {
                let bit = edges.trailing_zeros();
                let at = 64 * word + bit as usize;
                edges &= edges - 1;
                if inside >> bit & 1 == 1 {
                    start = at;
                    continue;
                }
                copy(&mut tokens, &mut count, done, start);
                done = start;
                while at - done >= 3 {
                    let length = (at - done).min(LONGEST_RUN);
                    tokens[count] = (RUNS + length - 3) as u16;
                    (count, done) = (count + 1, done + length);
                }
            }
        }
        copy(&mut tokens, &mut count, done, bytes.len());
        tokens.truncate(count);
        tokens
    }
}

/// A token's symbol, and the value and the number of its extra bits (RFC 1951, 3.2.5).
fn symbol(token: usize) -> (usize, u32, u32) {
    match token.checked_sub(RUNS) {
        None => (token, 0, 0),
        Some(255) => (SYMBOLS - 1, 0, 0),
        Some(length) => {
            let extra = (length | 4).ilog2() - 2;
            (END_OF_BLOCK + 1 + 4 * extra as usize + (length >> extra), length as u32 & ((1 << extra) - 1), extra)
        }
    }
}

fn code_lengths(counts: [u32; SYMBOLS]) -> [u32; SYMBOLS] {
    let mut least = (counts.iter().sum::<u32>() >> LONGEST_CODE).max(1);
    loop {
        // Each is a count and a symbol. Merged nodes are made in rising order, so the least is at one of two fronts.
        let used = counts.into_iter().zip(0..).filter(|(count, _)| *count > 0);
        let mut leaves = Vec::from_iter(used.map(|(count, symbol)| (count.max(least), symbol)));
        leaves.sort_unstable();
        let (merges, mut leaves, mut merged) = (leaves.len() - 1, &leaves[..], VecDeque::new());
        let mut parents = vec![None; SYMBOLS + merges];
        for node in SYMBOLS..SYMBOLS + merges {
            let mut sum = 0;
            for _ in 0..2 {
                let is_merged = merged.front().is_some_and(|front| leaves.first().is_none_or(|leaf| front < leaf));
                let least = if is_merged { merged.pop_front() } else { leaves.split_off_first().copied() };
                least
                    .into_iter()
                    .for_each(|(count, child): (u32, usize)| (sum, parents[child]) = (sum + count, Some(node)));
            }
            merged.push_back((sum, node));
        }
        let mut depths = vec![0; parents.len()];
        (0..parents.len()).rev().for_each(|node| depths[node] = parents[node].map_or(0, |parent| depths[parent] + 1));
        if depths.iter().all(|&depth| depth <= LONGEST_CODE) {
            return std::array::from_fn(|symbol| depths[symbol]);
        }
        // Flatter counts make a shallower tree.
        least *= 2;
    }
}

/// How often each token occurs.
#[inline(always)]
fn tally<'a, T: Copy + Into<usize> + 'a>(parts: impl Iterator<Item = &'a [T]>) -> [u32; TOKENS] {
    // Several tallies, so that equal tokens in a row do not wait for each other.
    let mut tallies = [[0; TOKENS]; 4];
    for part in parts {
        let (fours, rest) = part.as_chunks::<4>();
        for four in fours {
            tallies.iter_mut().zip(four).for_each(|(tally, &token)| tally[token.into() % TOKENS] += 1);
        }
        rest.iter().for_each(|&token| tallies[0][token.into() % TOKENS] += 1);
    }
    std::array::from_fn(|token| tallies.iter().map(|tally| tally[token]).sum())
}

/// Bits and their number.
type Code = (u32, u32);

/// Writes the header of a block of at most `room` bits. Gives the code of each token, and that of the block's end.
fn begin_block(uses: &[u32; TOKENS], room: usize, out: &mut Bits) -> ([Code; TOKENS], Code) {
    let mut counts = [0; SYMBOLS];
    (0..TOKENS).for_each(|token| counts[symbol(token).0] += uses[token]);
    counts[END_OF_BLOCK] = 1;
    let (lengths, mut next) = (code_lengths(counts), [0_u32; LONGEST_CODE as usize + 2]);
    lengths.iter().filter(|&&length| length > 0).for_each(|&length| next[length as usize + 1] += 1);
    (1..next.len()).for_each(|length| next[length] = (next[length] + next[length - 1]) << 1);
    let codes = lengths.map(|length| {
        next[length as usize] += 1;
        (next[length as usize] - 1).reverse_bits().unbounded_shr(32 - length)
    });
    out.make_room(room);
    // The header gives every length in four plain bits, and has two distances, of which runs use the first.
    out.put(2 << 1 | (SYMBOLS as u64 - 257) << 3 | 1 << 8 | 15 << 13, 17);
    (0..19).for_each(|place| out.put(if place < 3 { 0 } else { 4 }, 3));
    lengths.iter().chain(&[1, 1]).for_each(|length| out.put((length.reverse_bits() >> 28).into(), 4));
    let table = std::array::from_fn(|token| {
        let (symbol, value, extra) = symbol(token);
        (codes[symbol] | value << lengths[symbol], lengths[symbol] + extra + u32::from(token >= RUNS))
    });
    (table, (codes[END_OF_BLOCK], lengths[END_OF_BLOCK]))
}

/// Writes `N` tokens at once.
#[inline(always)]
fn end_block<T: Copy + Into<usize>, const N: usize>(
    tokens: &[T],
    (table, end): &([Code; TOKENS], Code),
    out: &mut Bits,
) {
    let code = |token: T| table[token.into() % TOKENS];
    let ((groups, rest), mut local) = (tokens.as_chunks::<N>(), std::mem::take(out));
    for group in groups {
        let (mut bits, mut count) = (0, 0);
        for &token in group {
            let (own, length) = code(token);
            (bits, count) = (bits | u64::from(own) << count, count + length);
        }
        local.put(bits, count);
    }
    *out = local;
    rest.iter().map(|&token| code(token)).chain([*end]).for_each(|(bits, count)| out.put(bits.into(), count));
}

vectorised! {
    fn block_of_tokens(tokens: &[u16], out: &mut Bits) {
        let codes = begin_block(&tally([tokens].into_iter()), 18 * tokens.len(), out);
        end_block::<_, 3>(tokens, &codes, out);
    }
}

vectorised! {
    fn block_of_bytes(bytes: &[u8], out: &mut Bits) {
        let mut uses = tally(bytes.chunks(64).step_by(SAMPLED));
        // A byte that the sample lacks needs a code too.
        uses[..RUNS].iter_mut().for_each(|count| *count += 1);
        let codes = begin_block(&uses, LONGEST_CODE as usize * bytes.len(), out);
        end_block::<_, 4>(bytes, &codes, out);
    }
}
