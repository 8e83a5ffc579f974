//! One reader per cache format.

mod alembic;
mod bgeo;

mod chunks;
mod fbx;
mod format;
mod gltf;
mod holes;
mod json;
mod material;
pub mod memory;
mod numbering;
mod obj;
mod plain;
mod ply;
mod point_cache;
mod recording;
mod sample_times;
mod sequence;
mod snapshot;
mod stl;
mod truncation;
pub mod usd;
mod wildcards;

use std::fs::Metadata;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::base::cached_file::CachedFile;
use format::Format;
pub use format::{is_asset_of_its_own, is_cache, may_be_read};
pub use gltf::{Document as GltfDocument, Primitive as GltfPrimitive};
use numbering::Pattern;
pub use numbering::sequences_among;
pub use point_cache::with_mesh;
use snapshot::Snapshot;
pub use wildcards::has_wildcards;

use crate::animation::{Object, Placed, Scene, Shape, TimeSettings};
use crate::base::error::{Error, IoContext, Result};
use crate::base::held::Wait;
use crate::base::limits;
use crate::base::memory::Claim;
use crate::base::progress::Progress;

pub fn is_sequence(source: &Path) -> bool {
    source.is_dir() || Pattern::named(source).is_some() || has_wildcards(source)
}

/// Whether it is a sequence without a file for every frame, as one on twos is.
pub fn has_step(source: &Path) -> bool {
    Pattern::of(source).is_ok_and(|pattern| pattern.is_some_and(|pattern| pattern.has_step()))
}

/// A source's name, without its extension or frame number.
pub fn stem(source: &Path) -> Option<String> {
    let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    match Pattern::named(source) {
        Some(pattern) if pattern.stem().is_empty() => name(&crate::io::paths::absolute(source.parent()?)),
        Some(pattern) => Some(pattern.stem().to_owned()),
        None if source.is_dir() => name(&crate::io::paths::absolute(source)),
        None => Some(format::split_extension(&name(source)?).0.to_owned()),
    }
}

/// The file itself, or those of a sequence or a pattern that exist.
pub fn files(source: &Path) -> Result<Vec<PathBuf>> {
    if has_wildcards(source) {
        return wildcards::matching(source);
    }
    Pattern::of(source)?
        .map_or(Ok(vec![source.to_owned()]), |pattern| Ok(pattern.files()?.into_iter().map(|(_, file)| file).collect()))
}

pub fn file_metadata(path: &Path) -> Result<Metadata> {
    let metadata = path.metadata().or_cannot("open the file", path)?;
    // Opening a pipe would wait for ever.
    match metadata.is_file() {
        true => Ok(metadata),
        false => Err(Error::input("this is not a file", "name a cache or a recipe").in_file(path)),
    }
}

fn open_cached(path: &Path) -> Result<CachedFile> {
    file_metadata(path)?;
    CachedFile::new(Wait::Briefly.open(path)?, path)
}

/// Opens a cache or a sequence.
pub fn open(source: &Path, progress: &Progress) -> Result<Scene> {
    open_for_clips(source, None, &[], progress)
}

/// Of a sequence, only the `wanted` frames are read if it has them all. Of a stage, only what any `clips` need.
pub fn open_for_clips(
    source: &Path,
    wanted: Option<&RangeInclusive<i64>>,
    clips: &[TimeSettings],
    progress: &Progress,
) -> Result<Scene> {
    let scene = match Pattern::of(source)? {
        Some(pattern) => sequence::read(&pattern, wanted, clips, progress),
        None => open_file(source, clips, progress),
    };
    scene.map_err(|error| error.in_file(source))
}

/// A file with another level of detail of its LOD groups, if it can have any.
pub fn open_lod(source: &Path, level: usize, progress: &Progress) -> Result<Scene> {
    match Format::of(source)? {
        Format::Fbx => fbx::read(source, level, progress),
        _ => open_file(source, &[], progress),
    }
}

fn open_file(path: &Path, clips: &[TimeSettings], progress: &Progress) -> Result<Scene> {
    match Format::of(path)? {
        Format::Alembic => alembic::read(open_cached(path)?, progress),
        Format::Fbx => fbx::read(path, 0, progress),
        Format::Gltf => gltf::read(path, progress),
        Format::Usd => usd::read(path, clips, progress),
        Format::Pc2 | Format::Mdd | Format::Maya => point_cache::read(path),
        Format::Houdini | Format::Obj | Format::Ply | Format::Stl => sequence::single(path, progress),
    }
}

/// One file of a sequence.
fn snapshot(path: &Path, progress: &Progress) -> Result<Snapshot> {
    let read = |format| match format {
        Format::Houdini => bgeo::read(path, progress),
        Format::Obj => obj::parse(&contents(path)?, path, progress),
        Format::Ply => ply::read(path, progress),
        Format::Stl => stl::parse(contents(path)?, progress),
        _ => Snapshot::first_of(&open_file(path, &[], progress)?, progress),
    };
    Format::of(path).and_then(read).map_err(|error| error.in_file(path))
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    let _claim = crate::base::memory::claim(file_metadata(path)?.len() as usize)?;
    crate::io::read(path)
}

/// Before posing objects from their rest shapes, in a scene whose own posed copy takes `scene_bytes`.
fn claim_frame<'a>(shapes: impl Iterator<Item = (&'a Object, &'a Shape)>, scene_bytes: usize) -> Result<Claim> {
    let (mut points, mut bytes) = (0, scene_bytes);
    for (object, shape) in shapes {
        points += shape.points.len();
        bytes += size_of::<Placed>();
        if object.deforms {
            let values: usize = shape.attributes.iter().map(|(_, attribute)| attribute.values.len()).sum();
            bytes += 40 * shape.points.len() + 4 * values;
        }
    }
    limits::check_points(points)?;
    crate::base::memory::claim(bytes)
}

/// How often a byte occurs, which in a text tells how many values it holds before it is parsed.
fn occurrences(text: &[u8], byte: u8) -> usize {
    memchr::memchr_iter(byte, text).count()
}

/// At most what `serde_json`'s tree of a text takes, and a second tree made from it.
fn json_footprint(text: &[u8]) -> usize {
    3 * text.len() + 150 * occurrences(text, b',') + 200 * occurrences(text, b'[') + 1000 * occurrences(text, b'{')
}

/// A file that another names, with either slash.
fn beside(file: &Path, named: &str) -> PathBuf {
    file.with_file_name(named.replace('\\', "/"))
}

fn missing_link(missing: &Path, needed_by: &Path) -> Error {
    let message = format!("this file is missing, and {} needs it", needed_by.display());
    Error::unfinished(message, "copy it along, or export again").in_file(missing)
}
