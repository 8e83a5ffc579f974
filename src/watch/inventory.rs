//! The bakes in the output folder that no asset makes, and the places that bakes have left.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use super::Options;
use super::event::Orphan;
use crate::files::manifest::{self, Manifest};
use crate::files::paths::{self, slashed};

/// What a job needs to know about the other bakes in the output folder.
#[derive(Default)]
pub struct Inventory {
    pub strays: Vec<Stray>,
    /// How often a bake has moved away from each output folder, taking the GUIDs of that place along.
    pub departures: FxHashMap<String, usize>,
}

pub struct Stray {
    pub orphan: Orphan,
    pub manifest_path: PathBuf,
    pub manifest: Manifest,
    /// The recipe, or else the cache, that it was made from.
    pub maker: PathBuf,
}

impl Inventory {
    /// `is_own` tells the manifests, and whole folders, that belong to an asset.
    pub fn find_strays(&mut self, options: &Options, is_own: impl Fn(&Path) -> bool) {
        let entries = WalkDir::new(&options.out).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| !is_hidden(entry)).flatten() {
            let path = entry.path();
            if manifest::asset_name(path).is_some() && !path.ancestors().take(2).any(&is_own) {
                let manifest = Manifest::read(path).ok();
                self.note_departures(manifest.as_ref());
                self.strays.extend(manifest.and_then(|manifest| Stray::new(path, manifest, options)));
            }
        }
    }

    pub fn note_departures(&mut self, manifest: Option<&Manifest>) {
        for place in manifest.iter().flat_map(|manifest| &manifest.moved_from) {
            *self.departures.entry(place.to_lowercase()).or_default() += 1;
        }
    }
}

impl Stray {
    /// `None` for a bake of something outside the watched folder, which is someone else's.
    fn new(manifest_path: &Path, manifest: Manifest, options: &Options) -> Option<Self> {
        let (dir, origin) = (manifest_path.parent()?, &manifest.origin);
        let maker = origin.recipe_file.as_deref().or(origin.recipe["source"].as_str())?;
        let maker = paths::absolute(&dir.join(crate::recipe::recorded_path::parse(maker)));
        let orphan = Orphan {
            asset: slashed(maker.strip_prefix(&options.folder).ok()?),
            out: slashed(dir.strip_prefix(&options.out).ok()?),
        };
        Some(Self { orphan, manifest_path: manifest_path.to_owned(), manifest, maker })
    }
}

/// Also editors' temporary files and macOS's `._` files, and the folders that tools keep for themselves.
pub fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}
