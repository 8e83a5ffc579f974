//! The bakes in the output folder that no asset makes, and the assets that have no bake.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::asset::output_folder;
use super::event::Orphan;
use super::{Options, state};
use crate::asset::manifest::Manifest;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::engine::Site;
use crate::engine::unity::{self, Index};
use crate::io::manifest;
use crate::io::paths::{self, slashed};
use crate::recipe::Recipe;
use xxhash_rust::xxh3::xxh3_128;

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
    pub placement: Placement,
    /// The folder from which the manifest reaches its sources.
    base: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// In the folder that a build gives its cache or recipe.
    AsBuilt,
    /// The artist has moved it from there, within the project.
    Moved,
    /// `bake` made it, or it is a copy.
    ByHand,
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

    /// An asset that a build of its own has found new, with the folders of the strays that it saw.
    pub fn noted(key: &str, recipe: &Recipe, bytes: u64, out: &Path) -> Option<(Self, BTreeSet<String>)> {
        state::read(out, &note_of(key)).map(|seen| (Self::new(recipe, bytes), seen))
    }
}

fn note_of(key: &str) -> String {
    format!("{:032x}.{}", xxh3_128(key.as_bytes()), state::NEWCOMER)
}

impl Inventory {
    /// Of two new assets with an equal claim to a stray, one `build` gives it to neither. So that builds of single assets do
    /// the same, each leaves a note, and still counts as new for those that see no other strays.
    pub fn agree_with_other_builds(
        &mut self,
        noted: Vec<(Newcomer, BTreeSet<String>)>,
        options: &Options,
    ) -> Result<()> {
        let strays = BTreeSet::from_iter(self.strays.iter().map(|stray| stray.orphan.out.clone()));
        self.newcomers.extend(noted.into_iter().filter(|(_, seen)| seen.is_superset(&strays)).map(|(own, _)| own));
        match &options.only {
            Some(key) if options.task.writes() && !strays.is_empty() => {
                // The same task may be running twice.
                let _only_writer = state::lock(&options.out, "notes.lock", &Progress::default())?;
                state::write(&options.out, &note_of(key), &strays)
            }
            _ => Ok(()),
        }
    }

    /// `is_own` tells the manifests, and whole folders, that belong to an asset.
    pub fn find_strays(
        &mut self,
        options: &Options,
        index: &Index,
        progress: &Progress,
        is_own: impl Fn(&Path) -> bool,
    ) -> Result<()> {
        let entries = WalkDir::new(&options.out).into_iter();
        let entries =
            entries.filter_entry(|entry| entry.depth() == 0 || !unity::is_ignored(entry.file_name())).flatten();
        let mut manifests =
            BTreeSet::from_iter(entries.map(DirEntry::into_path).filter(|path| manifest::asset_name(path).is_some()));
        if unity::Project::importing(&options.out).is_some() {
            manifests.extend(index.manifests(progress)?);
        }
        for path in manifests.iter().filter(|path| !path.ancestors().take(2).any(&is_own)) {
            let stray = Stray::read(path, options, index, progress);
            self.strays
                .extend(stray.filter(|stray| path.starts_with(&options.out) || stray.placement == Placement::Moved));
        }
        Ok(())
    }
}

impl Stray {
    /// `None` for a bake of something outside the watched folder, which is someone else's.
    pub fn read(manifest_path: &Path, options: &Options, index: &Index, progress: &Progress) -> Option<Self> {
        let (dir, manifest) = (manifest_path.parent()?, Manifest::read(manifest_path).ok()?);
        let site = Site::new(dir, &manifest.report.name, index, progress).at(manifest_path, &manifest.report.name);
        let base = site.base_of(&manifest, dir);
        let maker = manifest.origin.maker(&base)?;
        let key = maker.strip_prefix(&options.folder).ok()?;
        let (home, tracking) = (options.out.join(output_folder(key)), &manifest.tracking);
        let was_home = tracking
            .place
            .iter()
            .chain(&tracking.former_places)
            .any(|place| Some(place) == site.place_of(&home).as_ref());
        let placement = if paths::folded(dir) == paths::folded(&home) {
            Placement::AsBuilt
        } else if was_home && !unity::is_copy(&site, &manifest).ok()? {
            Placement::Moved
        } else {
            Placement::ByHand
        };
        let orphan = Orphan { asset: slashed(key), out: paths::relative(dir, &options.out) };
        Some(Self { orphan, manifest_path: manifest_path.to_owned(), manifest, maker, placement, base })
    }

    /// False once an asset has taken it over.
    pub fn is_left(&self) -> bool {
        Manifest::read(&self.manifest_path).is_ok_and(|now| now.origin == self.manifest.origin)
    }

    pub fn dir(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// Whether it was baked with the recipe's settings, wherever the files that they name are.
    pub fn has_settings_of(&self, recipe: &Recipe) -> bool {
        let stated = |recipe: Recipe| {
            let mut settings = crate::project::aimed_at(recipe, self.dir()).settings;
            settings.files.force = None;
            settings.paths_mut().for_each(String::clear);
            settings.stated()
        };
        Recipe::recorded(&self.manifest.origin, &self.base).is_ok_and(|old| stated(old) == stated(recipe.clone()))
    }
}
