//! A recipe in, published files out.

use std::path::{Path, PathBuf};

use super::Fingerprint;
use super::baking::{self, Baked};
use super::takes::{self, Take};
use crate::clip::Scene;
use crate::engine::{self, Export, Published};
use crate::error::{Error, Result};
use crate::files::manifest::{self, HashedFile, Manifest, Origin};
use crate::files::{self, paths, publish};
use crate::progress::Progress;
use crate::recipe::Recipe;
use crate::report::Engine;
use crate::text;
use crate::vat3::Mode;

pub fn default_folder(recipe: &Recipe) -> PathBuf {
    format!("{}_vat", paths::safe_name(&recipe.name)).into()
}

/// A bake with all that is needed to publish it.
pub struct Finished {
    pub baked: Baked,
    pub recipe: Recipe,
    /// `None` for a clip in memory.
    pub fingerprint: Option<Fingerprint>,
}

/// The recipe for the engine of the project that holds `dir`, unless it names one.
pub fn aimed_at(mut recipe: Recipe, dir: &Path) -> Recipe {
    if recipe.settings.stated_engine().is_none() {
        recipe.settings.engine = engine::around(dir).filter(|&engine| engine != Engine::default());
    }
    recipe
}

pub fn publish(recipe: &Recipe, dir: &Path, progress: &Progress) -> Result<Published> {
    Finished::bake(aimed_at(recipe.clone(), dir), None, previous_mode(recipe, dir, progress)?, progress)?
        .publish(dir, "", progress)
}

/// The manifest that [`publish`] would write, but for its hashes. Nothing is written.
pub fn dry_run(recipe: &Recipe, dir: &Path, progress: &Progress) -> Result<Manifest> {
    let previous = files::read_existing(&manifest::path(dir, &recipe.name), recipe.settings.forces(), Manifest::read)?;
    let finished =
        Finished::bake(aimed_at(recipe.clone(), dir), None, previous.as_ref().map(|old| old.report.mode), progress)?;
    finished.exported(dir, "", |export| engine::plan(export, previous.as_ref()).map(|(manifest, _)| manifest))
}

/// The mode of the bake that the recipe would replace in `dir`.
pub fn previous_mode(recipe: &Recipe, dir: &Path, progress: &Progress) -> Result<Option<Mode>> {
    publish::recover(dir, progress)?;
    let force = recipe.settings.forces();
    Ok(files::read_existing(&manifest::path(dir, &recipe.name), force, Manifest::read)?.map(|old| old.report.mode))
}

/// What a manifest in `dir` says of where its bake came from.
pub fn origin(recipe: &Recipe, fingerprint: Option<&Fingerprint>, dir: &Path) -> Origin {
    let files = fingerprint.into_iter().flat_map(|fingerprint| fingerprint.files().zip(fingerprint.hashes()));
    Origin {
        vatkit_version: env!("CARGO_PKG_VERSION").to_owned(),
        recipe: recipe.record(dir),
        recipe_file: recipe.file.as_ref().map(|file| paths::relative(file, dir)),
        sources: files
            .map(|(file, hash)| HashedFile { path: recipe.path_from(file, dir), hash: hash.clone() })
            .collect(),
    }
}

impl Finished {
    /// Bakes `scene`, or without one the recipe's source.
    pub fn bake(recipe: Recipe, scene: Option<Scene>, previous: Option<Mode>, progress: &Progress) -> Result<Self> {
        if scene.is_some() {
            return Self::of_takes(&takes::open_to_bake(&recipe, scene, progress)?, recipe, previous, progress);
        }
        let mut fingerprint = Fingerprint::unhashed(&recipe, progress)?;
        let takes = fingerprint.open(progress)?;
        Self::from_file(recipe, fingerprint, &takes, previous, progress)
    }

    fn of_takes(takes: &[Take], recipe: Recipe, previous: Option<Mode>, progress: &Progress) -> Result<Self> {
        let baked = baking::bake(takes, &recipe.name, &recipe.settings, previous, progress)?;
        let slots = &baked.bake.material_slots;
        if let Some(slot) = recipe.materials.keys().find(|slot| !slots.contains(slot)) {
            let message = format!("\"materials\" names the slot {slot}, which the bake does not have");
            let error = Error::settings(message, format!("the slots are {}", text::some_of(slots)));
            return Err(recipe.file.iter().fold(error, |error, file| error.in_file(file)));
        }
        Ok(Self { baked, recipe, fingerprint: None })
    }

    pub fn from_file(
        recipe: Recipe,
        mut fingerprint: Fingerprint,
        takes: &[Take],
        previous: Option<Mode>,
        progress: &Progress,
    ) -> Result<Self> {
        let finished = fingerprint.hash_during(|| Self::of_takes(takes, recipe, previous, progress), progress);
        let finished = fingerprint.unless_changed(finished, progress)?;
        Ok(Self { fingerprint: Some(fingerprint), ..finished })
    }

    /// The source's files, then those that the settings came from.
    pub fn dependencies(&self) -> impl Iterator<Item = &PathBuf> {
        self.fingerprint.iter().flat_map(Fingerprint::files).chain(self.recipe.settings_files())
    }

    pub fn publish(&self, dir: &Path, guid_salt: &str, progress: &Progress) -> Result<Published> {
        super::footprint::reserve_publishing(&self.baked.bake, &self.recipe, progress)?;
        self.exported(dir, guid_salt, |export| engine::export(export, progress))
    }

    fn exported<T>(&self, dir: &Path, guid_salt: &str, take: impl FnOnce(&Export) -> T) -> T {
        let Self { baked: Baked { bake, report }, recipe, fingerprint } = self;
        let (origin, settings) = (&origin(recipe, fingerprint.as_ref(), dir), &recipe.settings);
        take(&Export { dir, bake, report, origin, guid_salt, materials: &recipe.materials, settings })
    }
}
