//! What to bake and how: flags over a recipe over the nearest `vatkit.json`.

mod document;
mod filter;
pub mod objects;
#[cfg(test)]
mod schema;
mod settings;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use document::{Document, Kind};
pub use filter::Filter;
pub use settings::Settings;
pub use values::{Compression, Tolerance, Up};

use crate::error::{Error, Result};
use crate::files::manifest::Origin;
use crate::files::paths;

const FOLDER_FILE: &str = "vatkit.json";
const LOCAL_FILE: &str = "vatkit.local.json";

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// Empty for a clip in memory.
    pub source: PathBuf,
    /// The source as written, if it starts with a named root; that spelling works on every machine.
    rooted_source: Option<String>,
    pub file: Option<PathBuf>,
    /// The `vatkit.json` that applies.
    folder_file: Option<PathBuf>,
    pub name: String,
    /// The user's own materials, by slot.
    pub materials: BTreeMap<String, PathBuf>,
    /// All layers together.
    pub settings: Settings,
}

impl Settings {
    pub fn from_json(text: &str) -> Result<Self> {
        Ok(Document::parse(text, Kind::Overrides)?.settings)
    }
}

impl Recipe {
    /// `path` is a cache or a recipe.
    pub fn load(path: &Path, flags: &Settings) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let shared = nearest(folder, FOLDER_FILE, Kind::Folder)?;
        let folder_file = shared.as_ref().map(|(holder, _)| holder.join(FOLDER_FILE));
        let shared = shared.map(|(_, document)| document.settings).unwrap_or_default();
        if !is_recipe(path) {
            return Ok(Self { folder_file, ..Self::new(path.to_owned(), "", flags.over(&shared))? });
        }
        let Document { settings, source, materials, .. } = Document::read(path, Kind::Recipe)?;
        let from_file = || {
            let written =
                source.ok_or_else(|| Error::settings("the recipe has no source", "add \"source\": \"sim.abc\""))?;
            let materials = materials
                .into_iter()
                .map(|(slot, path)| Ok((slot, resolve(&path, folder, folder)?)))
                .collect::<Result<_>>()?;
            Ok(Self {
                materials,
                ..Self::new(resolve(&written, folder, folder)?, &written, flags.over(&settings).over(&shared))?
            })
        };
        Ok(Self {
            file: Some(path.to_owned()),
            folder_file,
            ..from_file().map_err(|error: Error| error.in_file(path))?
        })
    }

    pub fn in_memory(settings: Settings) -> Result<Self> {
        Self::new(PathBuf::new(), "", settings)
    }

    /// The recipe that a manifest in `dir` records.
    pub fn recorded(origin: &Origin, dir: &Path) -> Result<Self> {
        let Document { settings, source, .. } = Document::parse(&origin.recipe.to_string(), Kind::Recipe)?;
        let written =
            source.ok_or_else(|| Error::input("the bake was not made from a file", "bake it from a cache"))?;
        let file = origin.recipe_file.as_ref().map(|file| paths::absolute(&dir.join(file)));
        let source = paths::absolute(&resolve(&written, dir, file.as_deref().and_then(Path::parent).unwrap_or(dir))?);
        Ok(Self { file, ..Self::new(source, &written, settings)? })
    }

    fn new(source: PathBuf, written: &str, settings: Settings) -> Result<Self> {
        let stem = crate::source::stem(&source).unwrap_or_else(|| "clip".into());
        let name = settings.name.clone().unwrap_or(stem);
        if name.trim().is_empty() {
            return Err(Error::settings("the name is empty", "give a name, or leave the setting out"));
        }
        let rooted_source = written.starts_with("${").then(|| written.replace('\\', "/"));
        Ok(Self { source, rooted_source, name, settings, ..Self::default() })
    }

    pub fn settings_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.file.iter().chain(&self.folder_file)
    }

    /// The path of the source, or of a file of its sequence, as a manifest in `dir` holds it.
    pub fn path_from(&self, file: &Path, dir: &Path) -> String {
        match self.rooted_source.as_ref().map(|rooted| (rooted, rooted.rsplit_once('/'))) {
            Some((_, Some((folder, _)))) => {
                format!("{folder}/{}", file.file_name().unwrap_or_default().to_string_lossy())
            }
            Some((rooted, None)) => rooted.clone(),
            None => paths::relative(file, dir),
        }
    }

    /// As a manifest in `dir` holds it: a valid recipe, less what does not change the bake.
    pub fn record(&self, dir: &Path) -> Value {
        let source = Some(&self.source).filter(|source| !source.as_os_str().is_empty());
        let mut keys = Map::from_iter(source.map(|source| ("source".to_owned(), self.path_from(source, dir).into())));
        keys.extend(Settings { force: None, ..self.settings.clone() }.stated());
        let materials: Map<_, _> =
            self.materials.iter().map(|(slot, path)| (slot.clone(), paths::relative(path, dir).into())).collect();
        keys.extend((!materials.is_empty()).then(|| ("materials".to_owned(), materials.into())));
        keys.into()
    }
}

pub fn is_settings_file(path: &Path) -> bool {
    path.ends_with(FOLDER_FILE) || path.ends_with(LOCAL_FILE)
}

pub fn is_recipe(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vatkit"))
}

/// The first file of this name in `folder` or above it, with the folder that holds it.
fn nearest(folder: &Path, name: &str, kind: Kind) -> Result<Option<(PathBuf, Document)>> {
    let folder = paths::absolute(&folder.join("."));
    let holder = folder.ancestors().find(|ancestor| ancestor.join(name).is_file());
    holder.map(|holder| Ok((holder.to_owned(), Document::read(&holder.join(name), kind)?))).transpose()
}

/// A path as a recipe writes it: with either slash, and relative to `base` or starting with `${ROOT}`. Roots are
/// looked up from the folder `home`.
fn resolve(written: &str, base: &Path, home: &Path) -> Result<PathBuf> {
    let path = written.replace('\\', "/");
    let Some((root, rest)) = path.strip_prefix("${").and_then(|rest| rest.split_once('}')) else {
        return Ok(base.join(path));
    };
    let rest = rest.trim_start_matches('/');
    if let Some(folder) = std::env::var_os(root).filter(|folder| !folder.is_empty()) {
        return Ok(Path::new(&folder).join(rest));
    }
    for (name, kind) in [(LOCAL_FILE, Kind::Local), (FOLDER_FILE, Kind::Folder)] {
        if let Some((holder, document)) = nearest(home, name, kind)?
            && let Some(folder) = document.roots.get(root)
        {
            return Ok(holder.join(folder.replace('\\', "/")).join(rest));
        }
    }
    let remedy =
        format!("set the environment variable {root}, or add \"roots\": {{\"{root}\": \"FOLDER\"}} to {LOCAL_FILE}");
    Err(Error::settings(format!("the root ${{{root}}} is not defined"), remedy))
}
