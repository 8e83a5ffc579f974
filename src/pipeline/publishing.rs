//! A recipe in, published files out.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::baking::{self, Baked};
use crate::clip::Scene;
use crate::engine::unity::{self, Export, Published};
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::files::manifest::{self, HashedFile, Manifest, Origin};
use crate::files::{self, hash, paths, publish};
use crate::progress::Progress;
use crate::recipe::{Compression, Recipe};
use crate::source;
use crate::vat3::Mode;

pub fn default_folder(recipe: &Recipe) -> PathBuf {
    format!("{}_vat", paths::safe_name(&recipe.name)).into()
}

/// A bake with all that is needed to publish it.
pub struct Finished {
    pub baked: Baked,
    pub recipe: Recipe,
    source_hash: Option<String>,
}

pub fn publish(recipe: &Recipe, dir: &Path, progress: &Progress) -> Result<Published> {
    Finished::bake(recipe.clone(), None, previous_mode(recipe, dir, progress)?, progress)?.publish(dir, progress)
}

/// The mode of the bake that the recipe would replace in `dir`.
pub fn previous_mode(recipe: &Recipe, dir: &Path, progress: &Progress) -> Result<Option<Mode>> {
    publish::recover(dir, progress)?;
    let force = recipe.settings.force == Some(true);
    Ok(files::read_existing(&manifest::path(dir, &recipe.name), force, Manifest::read)?.map(|old| old.report.mode))
}

impl Finished {
    /// Bakes `scene`, or without one the recipe's source.
    pub fn bake(recipe: Recipe, scene: Option<Scene>, previous: Option<Mode>, progress: &Progress) -> Result<Self> {
        let (baked, source_hash) = match scene {
            Some(scene) => (baking::bake(&Arc::new(scene), &recipe.name, &recipe.settings, previous, progress)?, None),
            None => bake_file(&recipe, previous, progress).map(|(baked, hash)| (baked, Some(hash)))?,
        };
        Ok(Self { baked, recipe, source_hash })
    }

    pub fn publish(&self, dir: &Path, progress: &Progress) -> Result<Published> {
        let Self { baked: Baked { bake, report }, recipe, source_hash } = self;
        let source = recipe.source_from(dir).zip(source_hash.clone());
        let origin = Origin {
            vatkit_version: env!("CARGO_PKG_VERSION").to_owned(),
            recipe: recipe.record(dir),
            recipe_file: recipe.file.as_ref().map(|file| paths::relative(file, dir)),
            sources: source.map(|(path, hash)| HashedFile { path, hash }).into_iter().collect(),
        };
        let (zip, force) =
            (recipe.settings.compression != Some(Compression::None), recipe.settings.force == Some(true));
        unity::export(Export { dir, bake, report: report.clone(), origin, zip, force }, progress)
    }
}

/// The bake, and the hash of the source that it was made from.
fn bake_file(recipe: &Recipe, previous: Option<Mode>, progress: &Progress) -> Result<(Baked, String)> {
    let path = &recipe.source;
    let before = stamp(path)?;
    let baked = source::open(path).and_then(|scene| {
        let hash = hash::of_file(path, progress)?;
        Ok((baking::bake(&Arc::new(scene), &recipe.name, &recipe.settings, previous, progress)?, hash))
    });
    // Whatever was read, good or bad, may be a mixture of two exports.
    if stamp(path).ok() != Some(before) && progress.check().is_ok() {
        let remedy = "wait for the export to finish, then bake again";
        return Err(Error::new(ErrorKind::Io, "the file changed while it was being baked", remedy).in_file(path));
    }
    baked.map_err(|error| error.in_file(path))
}

fn stamp(path: &Path) -> Result<(u64, Option<SystemTime>)> {
    let metadata = path.metadata().or_cannot("open the file", path)?;
    Ok((metadata.len(), metadata.modified().ok()))
}
