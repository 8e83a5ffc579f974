//! Finds and reads the files of a stage, on disk and in packages, and notes each that it reads or misses.

use std::cell::RefCell;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;
use openusd::ar::{self, Asset, ResolvedPath};
use zip::ZipArchive;

use super::layer::Layer;
use super::values::OrDamaged;
use crate::error::{Error, IoContext, Result};
use crate::files::paths;
use crate::limits;
use crate::source::{Format, missing_link};

thread_local! {
    /// Of the one stage that the process reads. A prim leads to its layers' names, but not back to the resolver.
    static FILES: RefCell<Files> = RefCell::default();
}

#[derive(Default)]
struct Files {
    root: PathBuf,
    layers: IndexMap<String, Result<Rc<Layer>>>,
}

/// A file on disk, and the entries that lead into it if it is a package: `a.usdz[b.usdz[c.usdc]]`.
struct Location {
    file: PathBuf,
    entries: Vec<String>,
}

impl Location {
    fn of(identifier: &str) -> Self {
        let (mut parts, mut rest) = (Vec::new(), identifier);
        while let (Some(at), true) = (rest.to_ascii_lowercase().find(".usdz["), rest.ends_with(']')) {
            parts.push(rest[..at + 5].to_owned());
            rest = &rest[at + 6..rest.len() - 1];
        }
        parts.push(rest.to_owned());
        Self { file: parts.remove(0).into(), entries: parts }
    }

    fn identifier(&self) -> String {
        let inner = String::from_iter(self.entries.iter().map(|entry| format!("[{entry}")));
        format!("{}{inner}{}", self.file.display(), "]".repeat(self.entries.len()))
    }

    fn name(&self) -> &Path {
        self.entries.last().map_or(&self.file, Path::new)
    }

    fn is_package(&self) -> bool {
        self.name().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("usdz"))
    }

    /// The package that the first `depth` entries lead to.
    fn package(&self, depth: usize) -> Result<ZipArchive<Box<dyn Stream>>> {
        let file = std::fs::File::open(&self.file).or_cannot("read the file", &self.file)?;
        let mut package = ZipArchive::new(Box::new(file) as Box<dyn Stream>).or_damaged()?;
        for entry in &self.entries[..depth] {
            let inner = Cursor::new(extract(&mut package, entry)?);
            package = ZipArchive::new(Box::new(inner) as Box<dyn Stream>).or_damaged()?;
        }
        Ok(package)
    }

    /// A package stands for its first layer.
    fn enter(&mut self) -> Result<()> {
        while self.is_package() {
            let package = self.package(self.entries.len())?;
            let first = package.file_names().find(|name| Format::named(Path::new(name)) == Some(Format::Usd));
            match first {
                Some(first) if self.entries.len() < limits::HIERARCHY_DEPTH => self.entries.push(first.to_owned()),
                _ => return Err(Error::input("the package holds no USD layer", "export it again")),
            }
        }
        Ok(())
    }

    fn read(&self) -> Result<Vec<u8>> {
        match self.entries.split_last() {
            Some((entry, outer)) => extract(&mut self.package(outer.len())?, entry),
            None => std::fs::read(&self.file).or_cannot("read the file", &self.file),
        }
    }

    fn is_in_its_package(&self) -> bool {
        let Some((entry, outer)) = self.entries.split_last() else { return false };
        self.package(outer.len()).is_ok_and(|package| package.index_for_name(entry).is_some())
    }
}

trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

fn extract(package: &mut ZipArchive<Box<dyn Stream>>, entry: &str) -> Result<Vec<u8>> {
    if package.index_for_name(entry).is_none() {
        return Err(Error::input(format!("the package lacks {entry}"), "package the stage again, with all its layers"));
    }
    let mut bytes = Vec::new();
    package.by_name(entry).or_damaged()?.read_to_end(&mut bytes).or_damaged()?;
    Ok(bytes)
}

/// Absolute, but without following links: USD looks for a layer's neighbours beside its link.
pub fn lexical(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    paths::plain(&plain)
}

/// The identifier of an asset that the layer `anchor` names.
pub fn anchored(asset: &str, anchor: &str) -> String {
    let asset = asset.split(":SDF_FORMAT_ARGS:").next().unwrap_or(asset);
    let (mut asset, mut anchor) = (Location::of(asset), Location::of(anchor));
    if asset.file.is_absolute() || anchor.entries.is_empty() {
        asset.file = lexical(&anchor.file.with_file_name("").join(&asset.file));
        return asset.identifier();
    }
    let (written, beside) = (asset.file.to_string_lossy(), anchor.entries.pop().unwrap_or_default());
    let mut steps = Vec::from_iter(beside.split('/'));
    steps.pop();
    for step in written.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            name => steps.push(name),
        }
    }
    anchor.entries.push(steps.join("/"));
    // A path without a leading dot is also looked for from the package's top.
    if !written.starts_with('.') && !anchor.is_in_its_package() {
        anchor.entries.pop();
        anchor.entries.push(written.into_owned());
    }
    anchor.entries.extend(asset.entries);
    anchor.identifier()
}

/// Each file is read once.
pub fn layer(identifier: &str) -> Result<Rc<Layer>> {
    FILES.with_borrow_mut(|Files { root, layers }| {
        if let Some(known) = layers.get(identifier) {
            return known.clone();
        }
        let layer = load(Location::of(identifier), root).map(Rc::new);
        layers.insert(identifier.to_owned(), layer.clone());
        if let Ok(layer) = &layer {
            layers.insert(layer.identifier.clone(), Ok(layer.clone()));
        }
        layer
    })
}

fn load(mut location: Location, root: &Path) -> Result<Layer> {
    let file = if location.file == lexical(root) { root.to_owned() } else { paths::absolute(&location.file) };
    if !location.file.exists() {
        return Err(missing_link(&file, root));
    }
    if Format::named(location.name()) != Some(Format::Usd) {
        let message = format!("the stage refers to {}, which is not a USD layer", location.name().display());
        return Err(Error::input(message, "bake that file itself, or flatten the stage in the program that made it"));
    }
    let read = location.enter().and_then(|()| location.read());
    read.and_then(|bytes| Layer::parse(location.identifier(), file.clone(), bytes))
        .map_err(|error| error.in_file(&file))
}

/// Those besides the root that hold a layer which was read.
pub fn files_linked() -> Vec<PathBuf> {
    FILES.with_borrow(|Files { root, layers }| {
        layers.values().flatten().map(|layer| layer.file.clone()).filter(|file| file != root).collect()
    })
}

/// Why an asset, as a layer names it, could not be read.
pub fn failure(asset: &str) -> Option<Error> {
    let location = Location::of(asset.split(":SDF_FORMAT_ARGS:").next()?);
    FILES.with_borrow(|files| {
        let mut namesakes =
            files.layers.iter().filter(|(own, _)| Location::of(own).name().file_name() == location.name().file_name());
        namesakes.find_map(|(_, layer)| layer.clone().err())
    })
}

/// Gives the crate the outline of each layer.
pub struct Resolver;

impl Resolver {
    pub fn for_stage(root: &Path) -> Self {
        FILES.set(Files { root: root.to_owned(), layers: IndexMap::new() });
        Self
    }
}

impl ar::Resolver for Resolver {
    fn create_identifier(&self, asset: &str, anchor: Option<&ResolvedPath>) -> String {
        if asset.is_empty() {
            return String::new();
        }
        anchored(asset, &anchor.map(ResolvedPath::to_string).unwrap_or_default())
    }

    fn resolve(&self, identifier: &str) -> Option<ResolvedPath> {
        layer(identifier).ok().map(|layer| ResolvedPath::new(&layer.identifier))
    }

    fn resolve_for_new_asset(&self, _: &str) -> Option<ResolvedPath> {
        None
    }

    fn open_asset(&self, path: &ResolvedPath) -> io::Result<Box<dyn Asset>> {
        Ok(Box::new(Cursor::new(layer(&path.to_string()).map_err(io::Error::other)?.outline())))
    }
}
