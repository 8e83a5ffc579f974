//! A recipe in, published files out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Fingerprint;
use crate::animation::Scene;
use crate::asset::manifest::{HashedFile, Manifest, Origin};
use crate::asset::report::EngineKind;
use crate::asset::texture::Texture;
use crate::asset::{Bake, Mesh};
use crate::bake::take::Take;
use crate::bake::{Baked, Earlier, Order, baking, takes};
use crate::base::error::{Error, Result};
use crate::base::memory::Need;
use crate::base::progress::Progress;
use crate::base::table::HELD_BYTES;
use crate::base::{memory, text};
use crate::engine;
use crate::engine::unity::{Index, Project};
use crate::engine::{Export, Published, Site};

use crate::io::{manifest, paths, publish, recorded_path};
use crate::recipe::choices::ColorSpace;
use crate::recipe::{Recipe, Settings};

/// The recipe at `path`, or that of a cache, with a name that tells it from the recipes beside it.
pub fn load_recipe(path: &Path, flags: &Settings) -> Result<Recipe> {
    let mut recipe = Recipe::load(path, flags)?;
    if recipe.shares_its_cache() {
        recipe.name_apart();
    }
    Ok(recipe)
}

/// Named after the asset, unless the recipe was baked while it had another cache or name.
pub fn default_folder(recipe: &Recipe) -> PathBuf {
    const ENDING: &str = "_vat";
    let holds_it = |folder: &PathBuf| {
        let manifests = manifest::manifests_in(folder).unwrap_or_default().into_iter();
        let mut origins = manifests.filter_map(|path| Some(Manifest::read(&path).ok()?.origin));
        origins.any(|origin| origin.maker(folder) == Some(recipe.maker()) && origin.recipe.get("name").is_none())
    };
    let own = PathBuf::from(paths::safe_name(recipe.asset_name()) + ENDING);
    if recipe.file.is_none() || recipe.settings.name.is_some() || holds_it(&own) {
        return own;
    }
    let names = Path::new(".").read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    names
        .filter(|name| name.to_string_lossy().ends_with(ENDING))
        .map(PathBuf::from)
        .filter(holds_it)
        .min()
        .unwrap_or(own)
}

/// A bake with all that is needed to publish it.
pub struct BakedRecipe {
    pub baked: Baked,
    pub recipe: Recipe,
    /// `None` for a clip in memory.
    pub fingerprint: Option<Fingerprint>,
}

/// The recipe for the engine and colour space of the project that holds `dir`, unless it names its own.
pub fn aimed_at(mut recipe: Recipe, dir: &Path) -> Recipe {
    if recipe.settings.stated_engine().is_none() {
        recipe.settings.engine = engine::around(dir).filter(|&engine| engine != EngineKind::default());
    }
    let is_for_unity = recipe.settings.stated_engine().unwrap_or_default() == EngineKind::Unity;
    if is_for_unity && Project::around(dir).is_some_and(|project| project.uses_gamma_space()) {
        recipe.settings.textures.color_space.get_or_insert(ColorSpace::Gamma);
    }
    recipe
}

/// The site of the recipe's bake, once any publication that was interrupted there has been undone.
pub fn recovered<'a>(site: Site<'a>, recipe: &Recipe) -> Result<Site<'a>> {
    publish::recover(&site.dir, site.progress)?;
    let site = site.find(recipe)?;
    publish::recover(&site.dir, site.progress)?;
    Ok(site)
}

pub fn publish(recipe: &Recipe, dir: &Path, progress: &Progress) -> Result<Published> {
    let (recipe, index) = (aimed_at(recipe.clone(), dir), Index::around_bake(dir));
    let site = recovered(Site::new(dir, recipe.asset_name(), &index, progress), &recipe)?;
    let finished = BakedRecipe::bake(recipe.clone(), None, &Host::after(&recipe, &site)?, progress)?;
    // The artist may have worked on during a long bake.
    index.expire();
    let published = finished.publish(&site)?;
    // Freeing a temporary file takes a tenth as long as filling it.
    _ = progress.each(finished.baked.bake.layers.into_iter().flat_map(|layer| layer.textures), |_| Ok(()));
    Ok(published)
}

/// The manifest that [`publish`] would write, but for its hashes and GUIDs, and its folder. Nothing is written.
pub fn dry_run(recipe: &Recipe, dir: &Path, progress: &Progress) -> Result<(Manifest, PathBuf)> {
    let (recipe, index) = (aimed_at(recipe.clone(), dir), Index::around_bake(dir));
    let site = Site::new(dir, recipe.asset_name(), &index, progress).find(&recipe)?;
    let host = Host { wants_files: false, ..Host::after(&recipe, &site)? };
    Ok((BakedRecipe::bake(recipe, None, &host, progress)?.exported(&site, engine::plan)?, site.dir))
}

/// What the program that asks for a bake has and can take.
pub struct Host {
    pub earlier: Option<Earlier>,
    pub takes_layers: bool,
    /// Whether the bake is to be published.
    pub wants_files: bool,
}

impl Host {
    /// One of our own, about to replace the bake that the recipe has at a site.
    pub fn after(recipe: &Recipe, site: &Site) -> Result<Self> {
        let earlier =
            site.previous(recipe.settings.forces())?.map(|previous| engine::earlier(site, &previous)).transpose()?;
        Ok(Self { earlier, takes_layers: true, wants_files: true })
    }
}

/// What a manifest in `dir` says of where its bake came from.
pub fn origin(recipe: &Recipe, fingerprint: Option<&Fingerprint>, dir: &Path) -> Origin {
    let files = fingerprint.into_iter().flat_map(|fingerprint| fingerprint.files().zip(fingerprint.hashes()));
    Origin {
        vatkit_version: env!("CARGO_PKG_VERSION").to_owned(),
        recipe: recipe.record(dir),
        recipe_file: recipe.file.as_ref().map(|file| recorded_path::relative(file, dir)),
        sources: files
            .map(|(file, hash)| HashedFile { path: recipe.path_from(file, dir), hash: hash.clone() })
            .collect(),
    }
}

impl BakedRecipe {
    /// Bakes `scene`, or without one the recipe's source.
    pub fn bake(recipe: Recipe, scene: Option<Scene>, host: &Host, progress: &Progress) -> Result<Self> {
        if scene.is_some() {
            return Self::of_takes(&takes::open(&recipe, scene, progress)?, recipe, host, progress);
        }
        let mut fingerprint = Fingerprint::unhashed(&recipe, progress)?;
        let takes = fingerprint.open(progress)?;
        Self::from_file(recipe, fingerprint, &takes, host, progress)
    }

    fn of_takes(takes: &[Take], recipe: Recipe, host: &Host, progress: &Progress) -> Result<Self> {
        let order = Order { takes, recipe: &recipe, must_fit: true, is_for_files: host.wants_files, progress };
        let baked = baking::bake(order, host.earlier.as_ref(), host.takes_layers)?;
        let slots = Vec::from_iter(baked.bake.material_slots());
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
        host: &Host,
        progress: &Progress,
    ) -> Result<Self> {
        let finished = fingerprint.hash_during(|| Self::of_takes(takes, recipe, host, progress), progress);
        let finished = fingerprint.unless_changed(finished, progress)?;
        Ok(Self { fingerprint: Some(fingerprint), ..finished })
    }

    /// The source's files, then those that the settings came from.
    pub fn dependencies(&self) -> impl Iterator<Item = &PathBuf> {
        self.fingerprint.iter().flat_map(Fingerprint::files).chain(self.recipe.settings_files())
    }

    pub fn publish(&self, site: &Site) -> Result<Published> {
        reserve_publishing(&self.baked.bake, &self.recipe, site.progress)?;
        self.exported(site, engine::export)
    }

    pub fn publish_in(&self, dir: &Path, progress: &Progress) -> Result<Published> {
        let index = Index::around_bake(dir);
        self.publish(&recovered(Site::new(dir, self.recipe.asset_name(), &index, progress), &self.recipe)?)
    }

    fn exported<T>(&self, site: &Site, take: impl FnOnce(&Export) -> T) -> T {
        let Self { baked: Baked { bake, report, layers }, recipe, fingerprint } = self;
        let (origin, settings) = (&origin(recipe, fingerprint.as_ref(), &site.dir), &recipe.settings);
        take(&Export {
            site,
            bake,
            report,
            layers,
            origin,
            materials: &recipe.materials,
            settings,
            moved: &BTreeMap::new(),
        })
    }
}

pub fn reserve_publishing(bake: &Bake, Recipe { source, settings, .. }: &Recipe, progress: &Progress) -> Result<()> {
    // A few bands of rows, in several forms.
    let buffers = |texture: &Texture| 3 * texture.byte_count().min(HELD_BYTES.max(64 * texture.row_bytes()));
    // The mesh is copied to turn its axes, and its file has doubles.
    let shared = 5 * bake.layers.iter().flat_map(|layer| &layer.lods).map(Mesh::gpu_bytes).sum::<u64>() as usize;
    let textures = || bake.layers.iter().flat_map(|layer| &layer.textures);
    let per_thread = textures().map(buffers).max().unwrap_or(0);
    let copies = settings.textures.split_channels.map_or(0, |_| 4);
    let extras: usize = textures().map(|texture| copies * texture.byte_count().min(HELD_BYTES)).sum();
    memory::reserve("writing it", Need { shared: shared + extras, per_thread }, progress)
        .map_err(|error| error.in_file(source))
}
