//! The bytes of a compact layer's textures, while its records are being gathered.

use std::ops::Range;

use crate::asset::texture::Role;
use crate::base::error::Result;
use crate::base::table::{Table, TableWriter};
use crate::codec::compact::Constants;
use crate::codec::compact::record::Format;

const ROLES: usize = Role::ALL.len();
/// So many bytes of a texture are written at once.
const BUFFERED: usize = 256 << 10;

/// Those of one track or one frame, by [`Role`].
#[derive(Clone, Default, PartialEq)]
pub struct Streams([Vec<u8>; ROLES]);

impl Streams {
    /// Does nothing if the layer has no such texture.
    #[inline]
    pub fn push(&mut self, constants: &Constants, role: Role, record: u128) {
        constants.format(role).write(record, &mut self.0[role as usize]);
    }

    pub fn records(&self, constants: &Constants, role: Role) -> usize {
        self.0[role as usize].len() / constants.format(role).bytes().max(1)
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}

/// Where streams wait while it is not known whether they are needed, or in which order.
#[derive(Default)]
pub struct Shelf(TableWriter<u8>);

/// The place of some streams on a shelf.
#[derive(Clone, Copy)]
pub struct Shelved {
    start: usize,
    lengths: [u32; ROLES],
}

impl Shelf {
    pub fn put<'a>(&self, all: impl Iterator<Item = &'a Streams>) -> Result<Vec<Shelved>> {
        let (mut bytes, mut places) = (Vec::new(), Vec::new());
        for Streams(streams) in all {
            places.push(Shelved { start: bytes.len(), lengths: streams.each_ref().map(|own| own.len() as u32) });
            streams.iter().for_each(|own| bytes.extend_from_slice(own));
        }
        let Range { start, .. } = self.0.append(&bytes)?;
        places.iter_mut().for_each(|place| place.start += start);
        Ok(places)
    }

    pub fn finish(self) -> Result<Table<u8>> {
        self.0.finish()
    }
}

impl Shelved {
    pub fn bytes(self) -> usize {
        self.lengths.iter().map(|&length| length as usize).sum()
    }

    pub fn take(self, shelf: &Table<u8>) -> Streams {
        let bytes = shelf.slice(self.start..self.start + self.bytes());
        let mut left = &*bytes;
        Streams(self.lengths.map(|length| left.split_off(..length as usize).unwrap_or_default().to_vec()))
    }
}

/// Those of the whole layer.
#[derive(Default)]
pub struct Records {
    written: [TableWriter<u8>; ROLES],
    buffered: Streams,
}

impl Records {
    pub fn push(&mut self, constants: &Constants, role: Role, record: u128) -> Result<()> {
        self.buffered.push(constants, role, record);
        self.flush(role as usize, BUFFERED)
    }

    pub fn append(&mut self, Streams(streams): &Streams) -> Result<()> {
        for (role, own) in streams.iter().enumerate() {
            self.buffered.0[role].extend_from_slice(own);
            self.flush(role, BUFFERED)?;
        }
        Ok(())
    }

    #[inline]
    fn flush(&mut self, role: usize, least: usize) -> Result<()> {
        if self.buffered.0[role].len() >= least {
            self.written[role].append(&self.buffered.0[role])?;
            self.buffered.0[role].clear();
        }
        Ok(())
    }

    pub fn count(&self, constants: &Constants, role: Role) -> usize {
        (self.written[role as usize].len() + self.buffered.0[role as usize].len())
            / constants.format(role).bytes().max(1)
    }

    pub fn bytes(&self) -> usize {
        self.written.iter().map(TableWriter::len).sum::<usize>() + self.buffered.bytes()
    }

    /// Gives the records of one role to another, which must have none.
    pub fn hand_over(&mut self, constants: &mut Constants, from: Role, to: Role) {
        self.written.swap(from as usize, to as usize);
        self.buffered.0.swap(from as usize, to as usize);
        constants.set_format(to, constants.format(from));
        constants.set_format(from, Format::None);
    }

    pub fn take(&mut self, role: Role) -> Result<TableWriter<u8>> {
        self.flush(role as usize, 0)?;
        Ok(std::mem::take(&mut self.written[role as usize]))
    }
}
