//! Buffer views that meshoptimizer has compressed.

use bytemuck::{cast_slice, cast_slice_mut, pod_collect_to_vec};

use super::schema::Meshopt;

/// No data shrinks further than this, so a view that claims more is damaged.
pub const LARGEST_RATIO: usize = 2048;

/// `None` if it is damaged, or would take more than `room` bytes.
pub fn decode(view: &Meshopt, bytes: &[u8], room: usize) -> Option<Vec<u8>> {
    let (count, stride) = (view.count, view.byte_stride);
    if count.checked_mul(stride)? > room.min(bytes.len().saturating_mul(LARGEST_RATIO)) {
        return None;
    }
    // The library asserts that the count and stride suit the mode and filter.
    Some(match (&*view.mode, stride) {
        ("TRIANGLES", _) if count % 3 != 0 => return None,
        ("TRIANGLES", 2) => pod_collect_to_vec(&meshopt::decode_index_buffer::<u16>(bytes, count).ok()?),
        ("TRIANGLES", 4) => pod_collect_to_vec(&meshopt::decode_index_buffer::<u32>(bytes, count).ok()?),
        ("INDICES", 2) => pod_collect_to_vec(&meshopt::decode_index_sequence::<u16>(bytes, count).ok()?),
        ("INDICES", 4) => pod_collect_to_vec(&meshopt::decode_index_sequence::<u32>(bytes, count).ok()?),
        ("ATTRIBUTES", _) if stride % 4 == 0 => {
            let mut words = attributes(bytes, count, stride / 4)?;
            match (view.filter.as_deref().unwrap_or("NONE"), stride) {
                ("NONE", _) => {}
                ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
                ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
                ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
                ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
                ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
                ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
                _ => return None,
            }
            cast_slice(&words).to_vec()
        }
        _ => return None,
    })
}

#[derive(Clone)]
struct Vertex<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Vertex<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

/// The crate takes the stride from a type, so each one that the format allows has its own.
fn attributes(bytes: &[u8], count: usize, words: usize) -> Option<Vec<u32>> {
    fn of_size<const WORDS: usize>(bytes: &[u8], count: usize) -> Option<Vec<u32>> {
        let mut words = Vec::new();
        for vertex in &meshopt::decode_vertex_buffer::<Vertex<WORDS>>(bytes, count).ok()? {
            words.extend_from_slice(&vertex.0);
        }
        Some(words)
    }
    macro_rules! by_size {
        ($($size:literal)*) => {
            match words {
                $($size => of_size::<$size>(bytes, count),)*
                _ => None,
            }
        };
    }
    by_size!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )
}
