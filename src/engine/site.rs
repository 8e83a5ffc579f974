//! Where a bake is, which may not be where it is asked for, and the bake that is there already.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::unity::{self, Project, Search};
use crate::error::{Error, ErrorKind, Result};
use crate::files::manifest::{self, Manifest};
use crate::files::{self, paths};
use crate::progress::Progress;
use crate::recipe::Recipe;
use crate::text;

pub struct Site<'a> {
    pub dir: PathBuf,
    /// The manifest's name in `dir`.
    pub file: String,
    /// The asset's, as typed.
    pub name: String,
    /// The folder that was named for it.
    pub asked: PathBuf,
    /// Goes into new GUIDs, where the path alone would not make them unique.
    pub guid_salt: &'a str,
    pub project: Option<Project>,
    pub search: &'a dyn Search,
    pub progress: &'a Progress,
}

impl<'a> Site<'a> {
    /// That of the asset `name` in `dir`.
    pub fn new(dir: &Path, name: &str, search: &'a dyn Search, progress: &'a Progress) -> Self {
        let (file, project) = (manifest::file_name(name), Project::around(dir));
        Self { dir: dir.into(), file, name: name.into(), asked: dir.into(), guid_salt: "", project, search, progress }
    }

    /// The same, for a manifest that has been found.
    pub fn at(self, manifest_path: &Path, name: &str) -> Self {
        let (dir, file) = (manifest_path.parent(), manifest_path.file_name());
        let (dir, file) = (dir.unwrap_or(&self.dir).to_owned(), file.unwrap_or_default().to_string_lossy());
        Self { dir, file: file.into_owned(), name: name.into(), ..self }
    }

    /// Goes to the recipe's bake, if that has an earlier name or the artist has moved it within the project.
    pub fn find(self, recipe: &Recipe) -> Result<Self> {
        let is_there = self.manifest_path().exists();
        if is_there && (recipe.file.is_none() || !self.made_by(recipe, vec![self.manifest_path()], false).is_empty()) {
            return Ok(self);
        }
        let beside = manifest::manifests_in(&self.dir).unwrap_or_default();
        let mut found = self.made_by(recipe, beside.clone(), false);
        if found.is_empty() && !is_there {
            found = self.made_by(recipe, beside, true);
        }
        if found.is_empty() && !is_there {
            found = self.made_by(recipe, unity::moved_manifests(&self, recipe)?, false);
        }
        match &found[..] {
            [] => Ok(self),
            [(path, name)] => Ok(self.at(path, name)),
            _ => {
                let paths = text::some_of(found.iter().map(|(path, _)| path.display().to_string()));
                let message = format!("the bake that belongs here could be any of {paths}");
                Err(Error::new(ErrorKind::Conflict, message, "delete the copies, or move the right one back")
                    .in_file(&self.manifest_path()))
            }
        }
    }

    /// The `candidates` that the recipe made, each with its asset's name. Those that it `takes_over` were made from its
    /// cache without a recipe, or by one that is gone.
    fn made_by(&self, recipe: &Recipe, candidates: Vec<PathBuf>, takes_over: bool) -> Vec<(PathBuf, String)> {
        let is_from_memory = recipe.source.as_os_str().is_empty();
        let mut found = Vec::new();
        for path in BTreeSet::from_iter(candidates) {
            let (Ok(manifest), Some(dir)) = (Manifest::read(&path), path.parent()) else { continue };
            let (origin, base) = (&manifest.origin, self.base_of(&manifest, dir));
            let is_its = match origin.maker(&base) {
                None => is_from_memory,
                Some(maker) if takes_over => {
                    let has_cache = |old: Recipe| old.source == paths::absolute(&recipe.source);
                    (origin.recipe_file.is_none() || !maker.exists())
                        && Recipe::recorded(origin, &base).is_ok_and(has_cache)
                }
                Some(maker) => maker == recipe.maker(),
            };
            // A name that is not stated stays, since engines and scripts know the asset by it.
            let keeps_name =
                recipe.file.is_some() && recipe.settings.name.is_none() && origin.recipe.get("name").is_none();
            if is_its && (keeps_name || manifest.report.name == recipe.asset_name()) {
                found.push((path, manifest.report.name));
            }
        }
        found
    }

    /// The folder from which a manifest in `dir` reaches its sources: where it was written, if they were left behind.
    pub fn base_of(&self, manifest: &Manifest, dir: &Path) -> PathBuf {
        let written = self.project.as_ref().zip(manifest.tracking.place.as_ref());
        let reaches = |base: &Path| manifest.origin.maker(base).is_some_and(|maker| maker.exists());
        match written.map(|(project, place)| project.root.join(place)) {
            Some(written) if !reaches(dir) => written,
            _ => dir.to_owned(),
        }
    }

    pub fn manifest_path(&self) -> PathBuf {
        self.dir.join(&self.file)
    }

    /// A folder's path in the Unity project.
    pub fn place_of(&self, dir: &Path) -> Option<String> {
        self.project.as_ref().map(|project| paths::relative(dir, &project.root))
    }

    /// The manifest that is there, with its files where they are now.
    pub fn previous(&self, force: bool) -> Result<Option<Manifest>> {
        let read = files::read_existing(&self.manifest_path(), force, Manifest::read)?;
        read.map(|manifest| unity::follow(self, manifest)).transpose()
    }
}
