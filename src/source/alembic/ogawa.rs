//! The Ogawa container: a tree of groups whose leaves are runs of bytes. All numbers are little-endian.

use bytemuck::Pod;

use crate::base::cached_file::CachedFile;
use crate::base::error::{Error, Result};

const DATA_FLAG: u64 = 1 << 63;
const FINISHED: u8 = 0xff;

pub struct Ogawa {
    pub file: CachedFile,
}

/// A list of children. They are read one at a time, so a group costs nothing to hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Group {
    children: u64,
    pub len: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Data {
    offset: u64,
    pub size: u64,
}

impl Data {
    pub fn skip(self, bytes: u64) -> Self {
        let bytes = bytes.min(self.size);
        Self { offset: self.offset + bytes, size: self.size - bytes }
    }
}

impl Ogawa {
    /// The container and its root group.
    pub fn open(file: CachedFile) -> Result<(Self, Group)> {
        let header: Vec<u8> = file.read_vec(0, 8)?;
        if header[5] != FINISHED {
            return Err(Error::unfinished(
                "the file is unfinished: its exporter is still writing it, or crashed",
                "wait for the export to finish, or export it again",
            ));
        }
        let ogawa = Self { file };
        let root = ogawa.group_at(ogawa.file.read_u64(8)?)?;
        Ok((ogawa, root))
    }

    fn group_at(&self, offset: u64) -> Result<Group> {
        if offset == 0 {
            return Ok(Group::default());
        }
        let len = self.file.read_u64(offset)?;
        self.file.check_range(offset + 8, len.saturating_mul(8))?;
        Ok(Group { children: offset + 8, len: len as usize })
    }

    fn child(&self, parent: Group, index: usize, data: bool) -> Result<u64> {
        if index >= parent.len {
            return Err(Error::damaged("a group lacks one of its entries"));
        }
        match self.file.read_u64(parent.children + 8 * index as u64)? {
            entry if (entry & DATA_FLAG != 0) == data || entry & !DATA_FLAG == 0 => Ok(entry & !DATA_FLAG),
            _ => Err(Error::damaged("a group has an entry of the wrong kind")),
        }
    }

    pub fn group(&self, parent: Group, index: usize) -> Result<Group> {
        self.group_at(self.child(parent, index, false)?)
    }

    pub fn data(&self, parent: Group, index: usize) -> Result<Data> {
        let offset = self.child(parent, index, true)?;
        if offset == 0 {
            return Ok(Data::default());
        }
        let size = self.file.read_u64(offset)?;
        self.file.check_range(offset + 8, size)?;
        Ok(Data { offset: offset + 8, size })
    }

    pub fn read<T: Pod>(&self, data: Data) -> Result<Vec<T>> {
        self.file.read_vec(data.offset, data.size)
    }

    pub fn bytes(&self, parent: Group, index: usize) -> Result<Vec<u8>> {
        self.read(self.data(parent, index)?)
    }
}

/// Reads the fields of a header from the front of a run of bytes.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| Error::damaged("a header ends early"))
    }

    /// An unsigned number of `width` bytes, at most 4.
    pub fn number(&mut self, width: usize) -> Result<usize> {
        Ok(self.take(width)?.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    }

    pub fn double(&mut self) -> Result<f64> {
        Ok(bytemuck::pod_read_unaligned(self.take(8)?))
    }

    /// Text that follows its length.
    pub fn text(&mut self, length_width: usize) -> Result<String> {
        let length = self.number(length_width)?;
        Ok(String::from_utf8_lossy(self.take(length)?).into_owned())
    }
}
