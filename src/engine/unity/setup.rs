//! Installs the package in a project, with the library and the program for this machine.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::importers::Importer;
use super::meta::{self, Meta};
use super::package;
use super::project::{Pipeline, Project};
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::files::publish::Publication;
use crate::files::{paths, text};
use crate::progress::Progress;

/// Each platform has a folder in here, so a team's libraries live side by side.
const NATIVE: &str = "Native";

#[derive(Serialize)]
pub struct SetUp {
    pub package: String,
    pub version: &'static str,
    pub unity_version: String,
    pub pipeline: Pipeline,
    /// Whether the package has this platform's library, without which only the shaders and the player work.
    pub has_library: bool,
    pub changed_files: usize,
    pub warnings: Vec<String>,
}

/// Without `library`, it is looked for beside the program.
pub fn setup(path: &Path, library: Option<&Path>, force: bool, progress: &Progress) -> Result<SetUp> {
    path.metadata().or_cannot("open the project", path)?;
    let not_a_project =
        || Error::input("this is not a Unity project", "name the folder that holds Assets and ProjectSettings");
    let project = Project::around(path).ok_or_else(|| not_a_project().in_file(path))?;
    if numbers(&project.version) < vec![2022, 3] {
        let message = format!("the project is for Unity {}, and the package needs 2022.3 or later", project.version);
        return Err(Error::input(message, "upgrade the project, or bake with --shader sidefx").in_file(path));
    }
    let (dir, version) = (project.package_folder(), env!("CARGO_PKG_VERSION"));
    let installed = installed_version(&dir);
    if let Some(newer) = installed.as_ref().filter(|installed| !force && numbers(installed) > numbers(version)) {
        let message = format!("the project has version {newer} of the package, and this vatkit is {version}");
        return Err(Error::new(ErrorKind::Conflict, message, "update vatkit, or go back with --force").in_file(&dir));
    }

    let mut publication = Publication::begin(&dir, progress)?;
    // Without HDRP its graph would not import.
    let mut files = package::files();
    files.retain(|(path, _)| project.pipeline() == Pipeline::Hdrp || !path.starts_with(package::HDRP_FOLDER));
    for (path, content) in &files {
        let file = publication.stage(path, |staged| fs::write(staged, content).or_cannot("write the file", staged))?;
        publication.put_staged(&file, true)?;
    }
    let leftovers = leftovers(&dir, &files);
    for asset in &leftovers {
        publication.remove(asset);
        publication.remove(&meta::path_of(asset));
    }
    let program = std::env::current_exe().or_cannot("find the program", Path::new("vatkit"))?;
    let library = library.map(Path::to_owned).or_else(|| library_beside(&program));
    let library_path = put_native_files(&mut publication, &dir, &program, library.as_deref())?;
    let changed_files = publication.commit()?;
    leftovers.iter().for_each(|asset| _ = fs::remove_dir(dir.join(asset)));

    let (has_library, mut warnings) = (dir.join(library_path).exists(), Vec::new());
    if library.is_none() && (!has_library || installed.as_deref() != Some(version)) {
        warnings.push(format!(
            "{} is not beside this program, so recipes cannot be imported yet; build it with `cargo build --release` in vatkit's \
             source, and run setup again with --library target/release/{0}",
            library_name()
        ));
    } else if installed.is_some() && changed_files > 0 {
        warnings.push("if Unity is open, restart it: it never unloads a native library".to_owned());
    }
    if project.uses_gamma_space() {
        warnings.push(super::export::GAMMA_WARNING.to_owned());
    }
    let (package, pipeline) = (dir.to_string_lossy().into_owned(), project.pipeline());
    Ok(SetUp { package, version, unity_version: project.version, pipeline, has_library, changed_files, warnings })
}

fn numbers(version: &str) -> Vec<u32> {
    version.split(|letter: char| !letter.is_ascii_digit()).map_while(|part| part.parse().ok()).collect()
}

fn installed_version(dir: &Path) -> Option<String> {
    let about: serde_json::Value = serde_json::from_str(&text::read(&dir.join("package.json")).ok()?).ok()?;
    about["version"].as_str().map(String::from)
}

/// Files and folders of an earlier version, deepest first. Their GUIDs show that they are ours.
fn leftovers(dir: &Path, current: &[(String, &[u8])]) -> Vec<String> {
    let assets = walkdir::WalkDir::new(dir).min_depth(1).contents_first(true).into_iter().flatten();
    let is_leftover = |asset: &String| {
        let meta = meta::path_of(asset);
        let is_ours = || Meta::read(&dir.join(&meta)).is_ok_and(|meta| meta.guid == package::guid(asset));
        !asset.starts_with(NATIVE) && current.iter().all(|(path, _)| *path != meta) && is_ours()
    };
    assets.map(|entry| paths::relative(entry.path(), dir)).filter(is_leftover).collect()
}

fn library_name() -> String {
    format!("{DLL_PREFIX}vatkit{DLL_SUFFIX}")
}

fn library_beside(program: &Path) -> Option<PathBuf> {
    let folder = paths::absolute(program).parent()?.to_owned();
    [folder.clone(), folder.join("../lib")]
        .into_iter()
        .map(|folder| folder.join(library_name()))
        .find(|path| path.is_file())
}

/// Returns where the library belongs.
fn put_native_files(
    publication: &mut Publication,
    dir: &Path,
    program: &Path,
    library: Option<&Path>,
) -> Result<String> {
    let folder = format!("{NATIVE}/{OS}-{ARCH}");
    // Unity takes a macOS plug-in only under this name.
    let library_path = format!("{folder}/{}", if OS == "macos" { "vatkit.bundle".to_owned() } else { library_name() });
    if let Some(library) = library {
        let content = fs::read(library).or_cannot("read the library", library)?;
        if !content.windows(18).any(|bytes| bytes == b"vatkit_abi_version") {
            return Err(
                Error::input("this is not vatkit's library", format!("name {}", library_name())).in_file(library)
            );
        }
    }
    let folders = [(NATIVE.to_owned(), Importer::Folder, None), (folder.clone(), Importer::Folder, None)];
    let binaries = [(format!("{folder}/vatkit{EXE_SUFFIX}"), Importer::Plain, Some(program))];
    let binaries =
        binaries.into_iter().chain(library.map(|library| (library_path.clone(), Importer::Plugin, Some(library))));
    for (path, importer, source) in folders.into_iter().chain(binaries) {
        // Unity rewrites these, so one that has the right GUID is left alone.
        if !Meta::read(&dir.join(meta::path_of(&path))).is_ok_and(|meta| meta.guid == package::guid(&path)) {
            publication.put_text(
                &meta::path_of(&path),
                &Meta::new(package::guid(&path), &importer.template())?.yaml.to_string(),
            )?;
        }
        if let Some(source) = source {
            let file = publication
                .stage(&path, |staged| fs::copy(source, staged).map(drop).or_cannot("copy the file", staged))?;
            publication.put_staged(&file, true)?;
        }
    }
    Ok(library_path)
}
