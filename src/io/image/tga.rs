//! Uncompressed TGA with alpha, a few rows at a time. The `image` crate takes and gives only whole images.

use std::io::{self, Read, Write};

use crate::asset::Precision;
use crate::asset::texture::{Role, Texture};
use crate::base::error::{Error, Result};
use crate::base::table::TableWriter;

pub const HEADER_BYTES: usize = 18;
/// Readers look for it 26 bytes before the end, and some fail on a file that is shorter.
const FOOTER: &[u8] = b"\0\0\0\0\0\0\0\0TRUEVISION-XFILE.\0";

/// True colour of 32 bits, 8 of them alpha, with the top row first.
fn header(size: [usize; 2]) -> [u8; HEADER_BYTES] {
    let [[a, b], [c, d]] = size.map(|side| (side as u16).to_le_bytes());
    [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, a, b, c, d, 32, 0x28]
}

fn swap_red_and_blue(texels: &mut [u8]) {
    for texel in texels.as_chunks_mut().0 {
        let rgba = u32::from_le_bytes(*texel);
        *texel = (rgba & 0xff00_ff00 | (rgba & 0x00ff_00ff).rotate_left(16)).to_le_bytes();
    }
}

pub fn write(mut out: impl Write, texture: &Texture) -> io::Result<()> {
    out.write_all(&header([texture.width, texture.height]))?;
    for mut part in texture.parts() {
        swap_red_and_blue(part.to_mut());
        out.write_all(&part)?;
    }
    out.write_all(FOOTER)
}

/// The size of a file that starts as those of [`write`] do.
pub fn own_size(start: &[u8]) -> Option<[usize; 2]> {
    let start = start.first_chunk::<HEADER_BYTES>()?;
    let size = [12, 14].map(|at| u16::from_le_bytes([start[at], start[at + 1]]).into());
    (*start == header(size)).then_some(size)
}

/// `input` is past the header.
pub fn read(mut input: impl Read, size @ [width, height]: [usize; 2], role: Role) -> Result<Texture> {
    super::check_size(width, height)?;
    let (bytes, mut row) = (TableWriter::default(), vec![0; 4 * width]);
    for _ in 0..height {
        input.read_exact(&mut row).map_err(Error::damaged)?;
        swap_red_and_blue(&mut row);
        bytes.append(&row)?;
    }
    Texture::new(role, size, Precision::Byte, bytes)
}
