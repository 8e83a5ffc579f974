//! Alembic's objects and properties, on top of the Ogawa container.

use std::sync::Arc;

use bytemuck::Pod;
use half::f16;

use super::ogawa::{Data, Fields, Group, Ogawa};
use crate::animation::Sampling;
use crate::base::cached_file::CachedFile;
use crate::base::error::{Error, Result};
use crate::base::{limits, memory};

/// Each sample begins with a digest of its content.
const DIGEST_BYTES: u64 = 16;
/// An object's list of children ends with two more.
const CHILD_LIST_DIGEST_BYTES: usize = 32;
const INLINE_METADATA: usize = 0xff;
/// A period of the largest double over 32 marks times that follow no cycle.
const ACYCLIC: f64 = f64::MAX / 64.0;

pub struct Archive {
    ogawa: Ogawa,
    samplings: Vec<Sampling>,
    shared_metadata: Vec<Metadata>,
    pub top: Node,
}

/// `key=value` pairs between semicolons.
#[derive(Clone, Debug, Default)]
pub struct Metadata(Arc<str>);

impl Metadata {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.split(';').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
    }
}

/// An object in the hierarchy.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    pub metadata: Metadata,
    group: Group,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    pub metadata: Metadata,
    group: Group,
    /// `None` for a compound of other properties.
    samples: Option<Samples>,
}

#[derive(Clone, Debug)]
pub struct Samples {
    group: Group,
    is_array: bool,
    number_type: usize,
    /// Numbers per element.
    pub extent: usize,
    pub sampling: Sampling,
    /// Samples outside this range repeat its ends and are not stored.
    first_change: usize,
    last_change: usize,
}

#[derive(Default)]
pub struct Properties(pub Vec<Property>);

impl Properties {
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.iter().find(|property| property.name == name)
    }

    pub fn samples(&self, name: &str) -> Option<Samples> {
        self.get(name)?.samples()
    }
}

impl Property {
    /// `None` for a compound, and for a property that was never set.
    pub fn samples(&self) -> Option<Samples> {
        self.samples.clone().filter(|samples| samples.sampling.count > 0)
    }
}

impl Samples {
    pub fn is_constant(&self) -> bool {
        self.last_change == 0
    }

    pub fn is_numeric(&self) -> bool {
        self.number_type <= 11
    }

    pub fn nearest(&self, time: f64) -> usize {
        if self.is_constant() { 0 } else { self.sampling.bracket(time).nearest() }
    }

    /// 0 for a sample that repeats the first, and 1 for one that repeats the last.
    pub fn end_at(&self, index: usize) -> Option<usize> {
        if index >= self.last_change { Some(1) } else { (index < self.first_change).then_some(0) }
    }

    /// The samples that may differ from the next.
    pub fn changing_range(&self) -> std::ops::Range<usize> {
        let start = self.first_change.saturating_sub(1);
        start..self.last_change.min(start + self.stored_count()).min(self.sampling.count.saturating_sub(1))
    }

    pub fn stored_count(&self) -> usize {
        self.group.len / if self.is_array { 2 } else { 1 }
    }

    /// The samples that are stored, each different from the one before.
    pub fn distinct(&self) -> impl Iterator<Item = usize> {
        std::iter::once(0).chain(self.first_change.max(1)..=self.last_change).take(self.stored_count())
    }
}

/// A number type that any of Alembic's can be read as.
pub trait Number: Pod {
    /// The file's types that have this one's bits. Signed integers read as unsigned ones, so that a negative
    /// index is simply out of range.
    const STORED_AS: &[usize];
    fn from_f64(value: f64) -> Self;
}

macro_rules! numbers {
    ($($number:ty: $stored:expr, $convert:expr;)*) => {$(
        impl Number for $number {
            const STORED_AS: &[usize] = &$stored;
            fn from_f64(value: f64) -> Self {
                $convert(value)
            }
        }
    )*};
}
numbers! {
    u8: [0, 1, 2], |value| value as i64 as u8;
    u32: [5, 6], |value| u32::try_from(value as i64).unwrap_or(u32::MAX);
    u64: [7, 8], |value| value as i64 as u64;
    f32: [10], |value| value as f32;
    f64: [11], |value| value;
}

impl Archive {
    pub fn open(file: CachedFile) -> Result<Self> {
        let (ogawa, root) = Ogawa::open(file)?;
        let metadata = Metadata(String::from_utf8_lossy(&ogawa.bytes(root, 3)?).into());
        let top = Node { name: String::new(), metadata, group: ogawa.group(root, 2)? };
        let samplings = read_samplings(Fields(&ogawa.bytes(root, 4)?))?;
        let bytes = ogawa.bytes(root, 5)?;
        let mut fields = Fields(&bytes);
        let mut shared_metadata = vec![Metadata::default()];
        while !fields.0.is_empty() {
            shared_metadata.push(Metadata(fields.text(1)?.into()));
        }
        Ok(Self { ogawa, samplings, shared_metadata, top })
    }

    /// As [`CachedFile::follow`], for so many properties that change.
    pub fn follow(&mut self, properties: usize) {
        self.ogawa.file.follow(properties);
    }

    fn metadata(&self, index: usize, fields: &mut Fields, length_width: usize) -> Result<Metadata> {
        match index {
            INLINE_METADATA => Ok(Metadata(fields.text(length_width)?.into())),
            _ => self.shared_metadata.get(index).cloned().ok_or_else(|| Error::damaged("metadata is missing")),
        }
    }

    pub fn children(&self, node: &Node) -> Result<Vec<Node>> {
        let Some(last) = node.group.len.checked_sub(1) else { return Ok(Vec::new()) };
        let bytes = self.ogawa.bytes(node.group, last)?;
        let mut fields = Fields(&bytes[..bytes.len().saturating_sub(CHILD_LIST_DIGEST_BYTES)]);
        limits::check_objects(last.saturating_sub(1))?;
        memory::check(400 * last)?;
        let mut children = Vec::new();
        while !fields.0.is_empty() {
            let name = fields.text(4)?;
            let metadata = self.metadata(fields.number(1)?, &mut fields, 4)?;
            children.push(Node { name, metadata, group: self.ogawa.group(node.group, children.len() + 1)? });
        }
        Ok(children)
    }

    pub fn properties(&self, node: &Node) -> Result<Properties> {
        if node.group.len == 0 {
            Ok(Properties::default())
        } else {
            self.read_compound(self.ogawa.group(node.group, 0)?)
        }
    }

    /// The members of a compound; none if it is absent or no compound.
    pub fn members(&self, compound: Option<&Property>) -> Result<Properties> {
        compound.filter(|p| p.samples.is_none()).map_or(Ok(Properties::default()), |p| self.read_compound(p.group))
    }

    fn read_compound(&self, compound: Group) -> Result<Properties> {
        let Some(last) = compound.len.checked_sub(1) else { return Ok(Properties::default()) };
        let bytes = self.ogawa.bytes(compound, last)?;
        let mut fields = Fields(&bytes);
        let mut members = Vec::new();
        while !fields.0.is_empty() {
            let group = self.ogawa.group(compound, members.len())?;
            let info = fields.number(4)?;
            let width = 1 << (info >> 2 & 3).min(2);
            let samples =
                if info & 3 == 0 { None } else { Some(self.read_samples(info, width, group, &mut fields)?) };
            let name = fields.text(width)?;
            let metadata = self.metadata(info >> 20 & 0xff, &mut fields, width)?;
            members.push(Property { name, metadata, group, samples });
        }
        Ok(Properties(members))
    }

    fn read_samples(&self, info: usize, width: usize, group: Group, fields: &mut Fields) -> Result<Samples> {
        const HAS_SAMPLING: usize = 0x100;
        const HAS_CHANGE_RANGE: usize = 0x200;
        const CONSTANT: usize = 0x800;
        let count = fields.number(width)?;
        let (first_change, last_change) = match info {
            _ if info & HAS_CHANGE_RANGE != 0 => (fields.number(width)?, fields.number(width)?),
            _ if info & CONSTANT != 0 => (0, 0),
            _ => (1, count.saturating_sub(1)),
        };
        let index = if info & HAS_SAMPLING != 0 { fields.number(width)? } else { 0 };
        let sampling = self.samplings.get(index).ok_or_else(|| Error::damaged("a time sampling is missing"))?;
        let count = if sampling.period.is_some() { count } else { count.min(sampling.times.len()) };
        let sampling = Sampling { count, ..sampling.clone() };
        let (is_array, number_type, extent) = (info & 3 > 1, info >> 4 & 0xf, info >> 12 & 0xff);
        Ok(Samples { group, is_array, number_type, extent, sampling, first_change, last_change })
    }

    fn data(&self, samples: &Samples, index: usize) -> Result<Data> {
        let stored = match index.min(samples.last_change) {
            index if samples.is_constant() || index < samples.first_change => 0,
            index => index - samples.first_change + 1,
        };
        // An array's samples alternate with their dimensions.
        Ok(self.ogawa.data(samples.group, if samples.is_array { 2 * stored } else { stored })?.skip(DIGEST_BYTES))
    }

    pub fn byte_count(&self, samples: &Samples, index: usize) -> Result<u64> {
        Ok(self.data(samples, index)?.size)
    }

    pub fn number_count(&self, samples: &Samples, index: usize) -> Result<usize> {
        let width = match samples.number_type {
            0..=2 => 1,
            3 | 4 | 9 => 2,
            5 | 6 | 10 => 4,
            _ => 8,
        };
        Ok((self.byte_count(samples, index)? / width) as usize)
    }

    pub fn numbers<T: Number>(&self, samples: &Samples, index: usize) -> Result<Vec<T>> {
        fn convert<S: Pod, T: Number>(ogawa: &Ogawa, data: Data, widen: fn(S) -> f64) -> Result<Vec<T>> {
            Ok(ogawa.read(data)?.into_iter().map(|value| T::from_f64(widen(value))).collect())
        }
        let (ogawa, data) = (&self.ogawa, self.data(samples, index)?);
        match samples.number_type {
            own if T::STORED_AS.contains(&own) => ogawa.read(data),
            0 | 1 => convert::<u8, T>(ogawa, data, f64::from),
            2 => convert::<i8, T>(ogawa, data, f64::from),
            3 => convert::<u16, T>(ogawa, data, f64::from),
            4 => convert::<i16, T>(ogawa, data, f64::from),
            5 => convert::<u32, T>(ogawa, data, f64::from),
            6 => convert::<i32, T>(ogawa, data, f64::from),
            7 => convert::<u64, T>(ogawa, data, |value| value as f64),
            8 => convert::<i64, T>(ogawa, data, |value| value as f64),
            9 => convert::<f16, T>(ogawa, data, f64::from),
            10 => convert::<f32, T>(ogawa, data, f64::from),
            11 => convert::<f64, T>(ogawa, data, f64::from),
            _ => Err(Error::damaged("a property holds text where numbers belong")),
        }
    }

    pub fn numbers_at<T: Number>(&self, samples: &Samples, time: f64) -> Result<Vec<T>> {
        self.numbers(samples, samples.nearest(time))
    }

    pub fn text(&self, samples: &Samples) -> Result<String> {
        let bytes: Vec<u8> = self.ogawa.read(self.data(samples, 0)?)?;
        Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned())
    }
}

fn read_samplings(mut fields: Fields) -> Result<Vec<Sampling>> {
    let mut samplings = Vec::new();
    while !fields.0.is_empty() {
        let (_most_samples, period, count) = (fields.number(4)?, fields.double()?, fields.number(4)?);
        let times: Arc<[f64]> = (0..count).map(|_| fields.double()).collect::<Result<_>>()?;
        let rising = times.iter().all(|time| time.is_finite()) && times.is_sorted_by(|a, b| a < b);
        // A shutter that is open for the whole frame ends where the next cycle starts.
        if !(rising && count > 0 && period > (times[count - 1] - times[0]) * (1.0 - 1e-4)) {
            return Err(Error::damaged("its sample times do not rise"));
        }
        // Sampling 0 is what a property gets when its writer names none: one sample per unit, from 0.
        let in_seconds = !samplings.is_empty();
        samplings.push(Sampling { times, period: (period < ACYCLIC).then_some(period), count: 0, in_seconds });
    }
    Ok(samplings)
}
