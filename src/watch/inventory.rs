//! The bakes in the output folder that no asset makes, and the assets that have no bake.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Options;
use super::event::Orphan;
use crate::files::manifest::{self, Manifest};
use crate::files::paths::{self, slashed};
use crate::recipe::Recipe;

/// What a job needs to know about the other assets and bakes.
#[derive(Default)]
pub struct Inventory {
    pub strays: Vec<Stray>,
    pub newcomers: Vec<Newcomer>,
}

pub struct Stray {
    pub orphan: Orphan,
    pub manifest_path: PathBuf,
    pub manifest: Manifest,
    /// The recipe, or else the cache, that it was made from.
    pub maker: PathBuf,
}

/// Its paths are absolute.
pub struct Newcomer {
    pub recipe: Recipe,
    pub maker: PathBuf,
    pub source: PathBuf,
    pub bytes: u64,
}

impl Newcomer {
    pub fn new(recipe: &Recipe, bytes: u64) -> Self {
        Self { recipe: recipe.clone(), maker: recipe.maker(), source: paths::absolute(&recipe.source), bytes }
    }
}

impl Inventory {
    /// `is_own` tells the manifests, and whole folders, that belong to an asset.
    pub fn find_strays(&mut self, options: &Options, is_own: impl Fn(&Path) -> bool) {
        let entries = WalkDir::new(&options.out).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| !is_hidden(entry)).flatten() {
            let path = entry.path();
            if manifest::asset_name(path).is_some() && !path.ancestors().take(2).any(&is_own) {
                self.strays.extend(Stray::read(path, options));
            }
        }
    }
}

impl Stray {
    /// `None` for a bake of something outside the watched folder, which is someone else's.
    pub fn read(manifest_path: &Path, options: &Options) -> Option<Self> {
        let (dir, manifest) = (manifest_path.parent()?, Manifest::read(manifest_path).ok()?);
        let maker = manifest.origin.maker(dir)?;
        let orphan = Orphan {
            asset: slashed(maker.strip_prefix(&options.folder).ok()?),
            out: slashed(dir.strip_prefix(&options.out).ok()?),
        };
        Some(Self { orphan, manifest_path: manifest_path.to_owned(), manifest, maker })
    }

    pub fn dir(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// Whether it was baked with the recipe's settings, wherever the files that they name are.
    pub fn has_settings_of(&self, recipe: &Recipe) -> bool {
        let stated = |recipe: Recipe| {
            let mut settings = crate::pipeline::aimed_at(recipe, self.dir()).settings;
            settings.files.force = None;
            settings.paths_mut().for_each(String::clear);
            settings.stated()
        };
        Recipe::recorded(&self.manifest.origin, self.dir()).is_ok_and(|old| stated(old) == stated(recipe.clone()))
    }
}

/// Also editors' temporary files and macOS's `._` files, and the folders that tools keep for themselves.
pub fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}
