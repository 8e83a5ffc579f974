//! Writes Alembic's objects and properties in the Ogawa container. It checks nothing, so it can write bad files.

use bytemuck::Pod;

pub const BOOL: u32 = 0;
pub const U8: u32 = 1;
pub const I8: u32 = 2;
pub const I32: u32 = 6;
pub const U64: u32 = 7;
pub const F32: u32 = 10;
pub const F64: u32 = 11;

enum Entry {
    Data(Vec<u8>),
    Group(Vec<Entry>),
}

impl Entry {
    /// Appends the entry, children first, and returns the reference that its parent holds.
    fn append(&self, file: &mut Vec<u8>) -> u64 {
        let (flag, count, body) = match self {
            Self::Data(bytes) => (1 << 63, bytes.len(), bytes.clone()),
            Self::Group(entries) => {
                (0, entries.len(), entries.iter().flat_map(|entry| entry.append(file).to_le_bytes()).collect())
            }
        };
        if count == 0 {
            return flag;
        }
        let offset = file.len() as u64;
        file.extend((count as u64).to_le_bytes());
        file.extend(body);
        flag | offset
    }
}

fn number(out: &mut Vec<u8>, value: usize) {
    out.extend((value as u32).to_le_bytes());
}

fn text(out: &mut Vec<u8>, value: &str) {
    number(out, value.len());
    out.extend(value.as_bytes());
}

pub struct Property {
    header: Vec<u8>,
    content: Entry,
}

/// Lengths are four bytes wide, and metadata follows the name.
const WIDE_AND_INLINE: u32 = 2 << 2 | 0xff << 20;

impl Property {
    pub fn compound(name: &str, metadata: &str, members: Vec<Property>) -> Self {
        let mut header = WIDE_AND_INLINE.to_le_bytes().to_vec();
        text(&mut header, name);
        text(&mut header, metadata);
        Self { header, content: list(members) }
    }

    pub fn scalar<T: Pod>(name: &str, kind: u32, samples: impl Iterator<Item = Vec<T>>) -> Self {
        let samples: Vec<_> = samples.collect();
        Self::sampled(name, "", false, (kind, samples[0].len()), &samples)
    }

    /// The box that Alembic's library expects of all geometry.
    pub fn bounds(boxes: impl Iterator<Item = Vec<f64>>) -> Self {
        Self::sampled(".selfBnds", "interpretation=box", false, (F64, 6), &boxes.collect::<Vec<_>>())
    }

    pub fn array<T: Pod>(
        name: &str,
        metadata: &str,
        kind: (u32, usize),
        samples: impl Iterator<Item = Vec<T>>,
    ) -> Self {
        Self::sampled(name, metadata, true, kind, &samples.collect::<Vec<_>>())
    }

    /// Like Alembic, stores the first sample and then only the run in which the value changes.
    fn sampled<T: Pod>(name: &str, metadata: &str, array: bool, kind: (u32, usize), samples: &[Vec<T>]) -> Self {
        const SAMPLING_AND_RANGE: u32 = 0x300;
        let samples: Vec<&[u8]> = samples.iter().map(|sample| bytemuck::cast_slice(sample)).collect();
        let changes: Vec<usize> = (1..samples.len()).filter(|&i| samples[i] != samples[i - 1]).collect();
        let (first, last) = (*changes.first().unwrap_or(&0), *changes.last().unwrap_or(&0));
        let mut entries = Vec::new();
        for sample in std::iter::once(0).chain(first.max(1)..=last).map(|i| samples[i]) {
            let digest = xxhash_rust::xxh3::xxh3_128(sample).to_le_bytes();
            entries.push(Entry::Data([&digest, sample].concat()));
            if array {
                entries.push(Entry::Data(Vec::new()));
            }
        }
        let info = WIDE_AND_INLINE | SAMPLING_AND_RANGE | (1 + u32::from(array)) | kind.0 << 4 | (kind.1 as u32) << 12;
        let mut header = info.to_le_bytes().to_vec();
        for field in [samples.len(), first, last, 1] {
            number(&mut header, field);
        }
        text(&mut header, name);
        text(&mut header, metadata);
        Self { header, content: Entry::Group(entries) }
    }
}

fn list(properties: Vec<Property>) -> Entry {
    let headers: Vec<u8> = properties.iter().flat_map(|property| property.header.clone()).collect();
    let mut entries: Vec<Entry> = properties.into_iter().map(|property| property.content).collect();
    if !entries.is_empty() {
        entries.push(Entry::Data(headers));
    }
    Entry::Group(entries)
}

#[derive(Default)]
pub struct Node {
    pub name: String,
    pub metadata: String,
    pub properties: Vec<Property>,
    pub children: Vec<Node>,
}

impl Node {
    /// An object whose members lie in the compound `title`.
    pub fn with_schema(name: &str, schema: &str, title: &str, members: Vec<Property>) -> Self {
        Self {
            name: name.to_owned(),
            metadata: format!("schema={schema};schemaObjTitle={schema}:{title}"),
            properties: vec![Property::compound(title, &format!("schema={schema}"), members)],
            children: Vec::new(),
        }
    }

    fn entry(self) -> Entry {
        let (mut entries, mut headers) = (vec![list(self.properties)], Vec::new());
        for child in self.children {
            text(&mut headers, &child.name);
            headers.push(0xff);
            text(&mut headers, &child.metadata);
            entries.push(child.entry());
        }
        headers.extend([0; 32]);
        entries.push(Entry::Data(headers));
        Entry::Group(entries)
    }
}

/// A file in which every property is sampled at `times`, repeated every `period` seconds.
pub fn archive(objects: Vec<Node>, period: f64, times: &[f64], sample_count: usize) -> Vec<u8> {
    let mut samplings = Vec::new();
    for (count, period, times) in [(1, 1.0f64, &[0.0][..]), (sample_count, period, times)] {
        number(&mut samplings, count);
        samplings.extend(period.to_le_bytes());
        number(&mut samplings, times.len());
        samplings.extend(times.iter().flat_map(|time| time.to_le_bytes()));
    }
    let root = Entry::Group(vec![
        Entry::Data(0u32.to_le_bytes().into()),
        Entry::Data(10808u32.to_le_bytes().into()),
        Node { children: objects, ..Node::default() }.entry(),
        Entry::Data(b"_ai_Application=vatkit tests".into()),
        Entry::Data(samplings),
        Entry::Data(Vec::new()),
    ]);
    let mut file = b"Ogawa\xff\x00\x01\0\0\0\0\0\0\0\0".to_vec();
    let offset = root.append(&mut file);
    file[8..16].copy_from_slice(&offset.to_le_bytes());
    file
}

/// The file as if a `program`, of at most 12 letters, had written it.
pub fn stamped(mut file: Vec<u8>, program: &str) -> Vec<u8> {
    let own = b"vatkit tests";
    let at = file.windows(own.len()).position(|window| window == own).unwrap();
    file[at..at + own.len()].copy_from_slice(format!("{program:12}").as_bytes());
    file
}
