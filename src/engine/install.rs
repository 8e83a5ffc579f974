//! What installing the Unity package and the Unreal plugin have in common.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry};
use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::files::publish::Publication;
use crate::files::{paths, text};
use crate::report::Engine;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize)]
pub struct SetUp {
    pub engine: Engine,
    pub package: String,
    pub version: &'static str,
    /// What was found out about the project.
    #[serde(flatten)]
    about: Value,
    /// Whether the package has this platform's library, without which it cannot import recipes.
    pub has_library: bool,
    pub changed_files: usize,
    pub warnings: Vec<String>,
}

impl SetUp {
    pub(super) fn new(engine: Engine, dir: &Path, about: Value, changed_files: usize) -> Self {
        let package = dir.to_string_lossy().into_owned();
        Self { engine, package, version: VERSION, about, has_library: false, changed_files, warnings: Vec::new() }
    }

    /// `installed` is the version that was there before, and `after_upgrade` what to do once that is replaced.
    pub(super) fn note_library(
        &mut self,
        given: &Binaries,
        place: &Path,
        installed: Option<String>,
        after_upgrade: &str,
    ) {
        self.has_library = place.exists();
        if given.library.is_none() && (!self.has_library || installed.as_deref() != Some(VERSION)) {
            self.warnings.push(format!(
                "{} is not beside this program, so recipes cannot be imported yet; build it with `cargo build --release` in vatkit's \
                 source, and run setup again with --library target/release/{0}",
                library_name()
            ));
        } else if installed.is_some() && self.changed_files > 0 {
            self.warnings.push(after_upgrade.to_owned());
        }
    }
}

pub(super) struct Binaries {
    pub program: PathBuf,
    pub library: Option<PathBuf>,
}

impl Binaries {
    /// Without `library`, it is looked for beside the program.
    pub fn find(library: Option<&Path>) -> Result<Self> {
        let program = paths::absolute(&std::env::current_exe().or_cannot("find the program", Path::new("vatkit"))?);
        let beside = ["", "../lib/"].map(|folder| program.with_file_name(folder.to_owned() + &library_name()));
        let library = library.map(Path::to_owned).or_else(|| beside.into_iter().find(|path| path.is_file()));
        if let Some(library) = &library {
            let content = fs::read(library).or_cannot("read the library", library)?;
            if !content.windows(18).any(|bytes| bytes == b"vatkit_abi_version") {
                let remedy = format!("name {}", library_name());
                return Err(Error::input("this is not vatkit's library", remedy).in_file(library));
            }
        }
        Ok(Self { program, library })
    }
}

pub(super) fn library_name() -> String {
    format!("{DLL_PREFIX}vatkit{DLL_SUFFIX}")
}

pub(super) fn numbers(version: &str) -> Vec<u32> {
    version.split(|letter: char| !letter.is_ascii_digit()).map_while(|part| part.parse().ok()).collect()
}

/// `None` if the file is missing or is no JSON.
pub(super) fn read_json(path: &Path) -> Option<Value> {
    serde_json::from_str(&text::read(path).ok()?).ok()
}

/// The version that is installed, by the `key` of its `descriptor`. A newer one than ours is refused.
pub(super) fn replaceable_version(descriptor: &Path, key: &str, force: bool) -> Result<Option<String>> {
    let installed = read_json(descriptor).and_then(|about| about[key].as_str().map(String::from));
    if let Some(newer) = installed.as_ref().filter(|installed| !force && numbers(installed) > numbers(VERSION)) {
        let message = format!("the project has version {newer} of the package, and this vatkit is {VERSION}");
        return Err(
            Error::new(ErrorKind::Conflict, message, "update vatkit, or go back with --force").in_file(descriptor)
        );
    }
    Ok(installed)
}

/// Each file's path and content.
pub(super) fn files_of(folder: &'static Dir) -> Vec<(String, &'static [u8])> {
    let files = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(folder) => files_of(folder),
        DirEntry::File(file) => vec![(file.path().to_string_lossy().replace('\\', "/"), file.contents())],
    };
    folder.entries().iter().flat_map(files).collect()
}

pub(super) fn put_files(publication: &mut Publication, files: &[(String, &[u8])]) -> Result<()> {
    files.iter().try_for_each(|(path, content)| {
        let file = publication.stage(path, |staged| fs::write(staged, content).or_cannot("write the file", staged))?;
        publication.put_staged(&file, true)
    })
}

pub(super) fn put_copy(publication: &mut Publication, path: &str, source: &Path) -> Result<()> {
    let file =
        publication.stage(path, |staged| fs::copy(source, staged).map(drop).or_cannot("copy the file", staged))?;
    publication.put_staged(&file, true)
}
