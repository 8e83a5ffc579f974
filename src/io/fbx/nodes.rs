//! FBX's nested records, one call each. The crates that write them can zip an array only slowly, and on one thread.

use std::fs::File;
use std::io::{self, BufWriter, Result, Seek, SeekFrom, Write};

use super::arrays::Array;
use crate::base::progress::Cancellable;

pub const VERSION: i32 = 7400;
const SIGNATURE: &[u8] = b"Kaydara FBX Binary  \0\x1a\0";
const END_OF_CHILDREN: [u8; 13] = [0; 13];
const END_OF_FILE: [u8; 16] = 0xf85a8c6adef5d97eece90ce3758f290b_u128.to_be_bytes();

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Flag(bool),
    Int(i32),
    Id(i64),
    Real(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    Numbers(&'a Array),
}

pub struct Nodes<'a> {
    out: BufWriter<Cancellable<'a, File>>,
    written: usize,
}

/// Version 7.4 has 32 bits for every length and offset.
fn word(number: usize) -> Result<[u8; 4]> {
    u32::try_from(number).map(u32::to_le_bytes).map_err(|_| io::ErrorKind::InvalidData.into())
}

impl<'a> Value<'a> {
    /// Its letter and its fixed fields, and the bytes that follow those.
    fn encoded(self) -> Result<(Vec<u8>, &'a [u8])> {
        let fields = |letter: u8, fields: &[u8]| [&[letter], fields].concat();
        Ok(match self {
            Self::Flag(flag) => (fields(b'C', if flag { b"Y" } else { b"T" }), &[]),
            Self::Int(number) => (fields(b'I', &number.to_le_bytes()), &[]),
            Self::Id(id) => (fields(b'L', &id.to_le_bytes()), &[]),
            Self::Real(number) => (fields(b'D', &number.to_le_bytes()), &[]),
            Self::Text(text) => (fields(b'S', &word(text.len())?), text.as_bytes()),
            Self::Bytes(bytes) => (fields(b'R', &word(bytes.len())?), bytes),
            Self::Numbers(Array { kind, count, is_zipped, bytes }) => {
                (fields(*kind, [word(*count)?, word((*is_zipped).into())?, word(bytes.len())?].as_flattened()), bytes)
            }
        })
    }
}

impl<'a> Nodes<'a> {
    pub fn begin(file: Cancellable<'a, File>) -> Result<Self> {
        let mut nodes = Self { out: BufWriter::with_capacity(256 << 10, file), written: 0 };
        nodes.put(&[SIGNATURE, &VERSION.to_le_bytes()])?;
        Ok(nodes)
    }

    pub fn finish(mut self, id: &[u8; 16]) -> Result<()> {
        self.put(&[&END_OF_CHILDREN, id])?;
        let padding = &[0; 16][..self.written.wrapping_neg() % 16];
        self.put(&[padding, &[0; 4], &VERSION.to_le_bytes(), &[0; 120], &END_OF_FILE])?;
        self.out.flush()
    }

    fn put(&mut self, parts: &[&[u8]]) -> Result<()> {
        self.written += parts.iter().map(|part| part.len()).sum::<usize>();
        parts.iter().try_for_each(|part| self.out.write_all(part))
    }

    pub fn parent(
        &mut self,
        name: &str,
        values: &[Value],
        children: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let values = values.iter().map(|value| value.encoded()).collect::<Result<Vec<_>>>()?;
        let length: usize = values.iter().map(|(fields, rest)| fields.len() + rest.len()).sum();
        let (start, end_of_values) = (self.written, self.written + END_OF_CHILDREN.len() + name.len() + length);
        self.put(&[&word(end_of_values)?, &word(values.len())?, &word(length)?, &[name.len() as u8], name.as_bytes()])?;
        values.iter().try_for_each(|(fields, rest)| self.put(&[fields, rest]))?;
        children(self)?;
        if self.written == end_of_values && !values.is_empty() {
            return Ok(());
        }
        self.put(&[&END_OF_CHILDREN])?;
        self.out.seek(SeekFrom::Start(start as u64))?;
        self.out.write_all(&word(self.written)?)?;
        self.out.seek(SeekFrom::Start(self.written as u64)).map(drop)
    }

    pub fn leaf(&mut self, name: &str, values: &[Value]) -> Result<()> {
        self.parent(name, values, |_| Ok(()))
    }

    pub fn int(&mut self, name: &str, number: i32) -> Result<()> {
        self.leaf(name, &[Value::Int(number)])
    }

    pub fn text(&mut self, name: &str, text: &str) -> Result<()> {
        self.leaf(name, &[Value::Text(text)])
    }

    pub fn array(&mut self, name: &str, array: &Array) -> Result<()> {
        self.leaf(name, &[Value::Numbers(array)])
    }

    pub fn properties(&mut self, properties: &[(&str, Value)]) -> Result<()> {
        self.parent("Properties70", &[], |out| {
            properties.iter().try_for_each(|&(name, value)| {
                let (kind, label) = match value {
                    Value::Real(_) => ("double", "Number"),
                    Value::Text(_) => ("KString", ""),
                    _ => ("int", "Integer"),
                };
                out.leaf("P", &[Value::Text(name), Value::Text(kind), Value::Text(label), Value::Text(""), value])
            })
        })
    }
}
