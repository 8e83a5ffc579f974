//! A mesh's numbers as FBX arrays. Those of a large mesh are zipped, on all threads.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use bytemuck::{Pod, cast_slice};

use crate::asset::{Mesh, Submesh};
use crate::base::deflate;
use crate::base::error::Result;
use crate::base::progress::Progress;

/// A smaller array stays as it is.
const LEAST_ZIPPED: usize = 256 << 10;
/// A larger one is not searched for matches, which cannot be cancelled.
const MOST_SEARCHED: usize = 16 << 20;
const SAMPLE: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    Positions,
    Normals,
    Binormals,
    Tangents,
    Polygons,
    /// The vertex at each corner.
    Corners,
    Uvs(usize),
    Colors,
    Handedness,
    Smoothing,
    Slots,
}

pub struct Array {
    /// FBX's letter for the type of its numbers.
    pub kind: u8,
    pub count: usize,
    pub is_zipped: bool,
    pub bytes: Vec<u8>,
}

pub fn of(mesh: &Mesh, zip: bool, progress: &Progress) -> Result<BTreeMap<Content, Array>> {
    use Content::*;
    let contents = [Corners, Polygons, Positions, Normals, Binormals, Tangents, Colors, Handedness, Smoothing, Slots];
    let contents = contents.into_iter().chain((0..mesh.uv_sets.len()).map(Uvs));
    let arrays = progress.each(contents, |content| {
        let array = plain(mesh, content);
        Ok((content, if zip && array.bytes.len() >= LEAST_ZIPPED { zipped(array, content, progress)? } else { array }))
    })?;
    Ok(BTreeMap::from_iter(arrays))
}

fn plain(mesh @ Mesh { normals, tangents, submeshes, .. }: &Mesh, content: Content) -> Array {
    let corners: usize = submeshes.iter().map(|part| 3 * part.triangles.len()).sum();
    match content {
        Content::Positions => reals(cast_slice(&mesh.positions)),
        Content::Normals => reals(cast_slice(normals)),
        Content::Binormals => {
            let binormals = normals.iter().zip(tangents).map(|(normal, t)| normal.cross(t.truncate()) * t.w);
            reals(cast_slice(&Vec::from_iter(binormals)))
        }
        Content::Tangents => reals(cast_slice(&Vec::from_iter(tangents.iter().map(|tangent| tangent.truncate())))),
        Content::Handedness => reals(&Vec::from_iter(tangents.iter().map(|tangent| tangent.w))),
        Content::Uvs(set) => reals(cast_slice(&mesh.uv_sets[set])),
        Content::Colors => reals(cast_slice(&mesh.colors)),
        // A polygon's last index has its bits inverted.
        Content::Polygons => array(b'i', corners, mesh.triangles().map(|[a, b, c]| [a, b, !c])),
        Content::Corners => array(b'i', corners, mesh.triangles()),
        Content::Smoothing => array(b'i', corners / 3, repeat_n(1_u32, corners / 3)),
        Content::Slots if submeshes.len() == 1 => array(b'i', 1, [submeshes[0].slot as u32].into_iter()),
        Content::Slots => {
            let slots = |part: &Submesh| repeat_n(part.slot as u32, part.triangles.len());
            array(b'i', corners / 3, submeshes.iter().flat_map(slots))
        }
    }
}

fn reals(numbers: &[f32]) -> Array {
    array(b'd', numbers.len(), numbers.iter().map(|&number| f64::from(number)))
}

/// Each of the `values` may be several of the `count` numbers.
fn array<T: Pod>(kind: u8, count: usize, values: impl Iterator<Item = T>) -> Array {
    let mut bytes = vec![0; count * if kind == b'd' { 8 } else { 4 }];
    for (place, value) in bytes.chunks_exact_mut(size_of::<T>()).zip(values) {
        place.copy_from_slice(bytemuck::bytes_of(&value));
    }
    Array { kind, count, is_zipped: false, bytes }
}

fn zipped(array: Array, content: Content, progress: &Progress) -> Result<Array> {
    let sample = &array.bytes[array.bytes.len() / 2..][..SAMPLE];
    // The search takes five times as long. It halves the corners, which the file holds once for each UV set.
    let repeats =
        content == Content::Corners || 3 * deflate::searched(sample).len() < deflate::unsearched(&[sample]).len();
    if repeats && array.bytes.len() <= MOST_SEARCHED {
        return Ok(Array { is_zipped: true, bytes: deflate::searched(&array.bytes), ..array });
    }
    let mut stream = deflate::Stream::default();
    let mut bytes = stream.next(array.bytes.chunks(LEAST_ZIPPED), |part| part, progress)?;
    bytes.extend(stream.end());
    Ok(Array { is_zipped: true, bytes, ..array })
}
