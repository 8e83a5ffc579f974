//! Finds the assets below the watched folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

use super::asset::{Asset, Outputs, output_folder};
use super::inventory::{Inventory, Newcomer, Stray};
use super::links::Links;
use super::{Inputs, Options, Task, rivals};
use crate::asset::manifest::Manifest;
use crate::base::error::{Error, IoContext, Result};
use crate::base::progress::Progress;
use crate::base::text;
use crate::engine::unity::{Index, Project};
use crate::io::manifest;
use crate::io::paths::{self, slashed};
use crate::recipe::{self, Filter, Recipe, Settings};
use crate::source;

#[derive(Default)]
pub struct Scan {
    /// Each with its inputs and the stamp of its outputs.
    pub assets: Vec<(Asset, Inputs, u64)>,
    pub inventory: Inventory,
    /// Folders outside the watched one that hold something a bake depends on.
    pub other_folders: BTreeSet<PathBuf>,
    /// Folders that could not be read.
    pub problems: Vec<Error>,
    /// What was passed over, and why.
    pub notices: Vec<String>,
}

/// The folders in `options` have their links resolved.
pub fn scan(options: &Options, links: &Arc<Links>, index: &Index, progress: &Progress) -> Result<Scan> {
    options.folder.read_dir().or_cannot("list the folder", &options.folder)?;
    let (mut scan, mut finds_strays) = (Scan::default(), true);
    let mut assets = find_assets(options, links, &mut scan);
    if options.task == Task::Track {
        scan.assets =
            assets.into_iter().map(|asset| (asset.inputs(), asset)).map(|(inputs, asset)| (asset, inputs, 0)).collect();
        scan.follow_links(options);
        return Ok(scan);
    }
    scan.notices.extend(rivals::settle(&mut assets, options));
    if assets.is_empty() && scan.notices.is_empty() && !options.task.is_continuous() {
        scan.notices.push(format!("there is no cache or recipe to bake below {}", options.folder.display()));
    }

    if let Some(only) = &options.only {
        let own =
            assets.iter().position(|asset| asset.key == *only).ok_or_else(|| no_such_asset(only, &assets, options))?;
        (scan.notices, scan.problems) = Default::default();
        // Only a new asset needs to know the others, since it may be an orphan's new name.
        if assets[own].outputs(index, progress).manifest.is_some() {
            (assets, finds_strays) = (vec![assets.swap_remove(own)], false);
        }
    }
    let (mut accounted_for, mut lately_new) = (FxHashMap::default(), Vec::new());
    for mut asset in assets {
        progress.check()?;
        let Outputs { stamp, manifest_path, manifest } = asset.outputs(index, progress);
        let dir = manifest_path.as_deref().and_then(Path::parent);
        if let (Ok(recipe), Some(manifest), Some(dir)) = (&asset.recipe, &manifest, dir) {
            links.assume(&asset.key, || {
                let linked = manifest.origin.sources.iter().skip(recipe.input_files().map_or(0, |files| files.len()));
                linked.map(|source| recipe.file_at(&source.path, dir)).collect()
            });
        }
        // An asset whose recipe is broken has no name, so all that is in its folder counts as its own.
        let own = manifest_path.unwrap_or_else(|| asset.dir.clone());
        if manifest.as_ref().is_some_and(|manifest| manifest.origin.recipe_file.is_some())
            && let Some(recipe) = asset.recipe.as_ref().ok().filter(|recipe| recipe.file.is_none())
            && let Some(refusal) =
                Stray::read(&own, options, index, progress).and_then(|stray| rivals::left_by_a_recipe(recipe, &stray))
        {
            asset.recipe = Err(refusal);
        } else {
            accounted_for.insert(paths::folded(&own), own);
        }
        let inputs = asset.inputs();
        if let (Ok(recipe), None) = (&asset.recipe, &manifest) {
            scan.inventory.newcomers.push(Newcomer::new(recipe, inputs.bytes));
        } else if let (Ok(recipe), Some(_)) = (&asset.recipe, &options.only) {
            lately_new.extend(Newcomer::noted(&asset.key, recipe, inputs.bytes, &options.out));
        }
        if options.only.as_ref().is_none_or(|only| *only == asset.key) {
            scan.assets.push((asset, inputs, stamp));
        }
    }
    scan.follow_links(options);
    let is_own = |path: &Path| accounted_for.get(&paths::folded(path)).is_some_and(|own| paths::is_same(own, path));
    if finds_strays {
        scan.inventory.find_strays(options, index, progress, is_own)?;
        scan.inventory.agree_with_other_builds(lately_new, options)?;
    }
    Ok(scan)
}

fn no_such_asset(wanted: &str, assets: &[Asset], options: &Options) -> Error {
    let nearest = assets.iter().min_by_key(|asset| strsim::levenshtein(&asset.key, wanted));
    let example = nearest.map_or(String::new(), |asset| format!(", as in --only \"{}\"", asset.key));
    let remedy = format!("give the path of its recipe, or else of its cache, from this folder{example}");
    Error::settings(format!("there is no asset {wanted}"), remedy).in_file(&options.folder)
}

impl Scan {
    fn follow_links(&mut self, options: &Options) {
        let linked = self.assets.iter().flat_map(|(asset, ..)| asset.links.of(&asset.key));
        self.other_folders.extend(linked.filter_map(|file| file.parent().map(Path::to_owned)));
        self.other_folders.retain(|folder| !folder.starts_with(&options.folder));
    }
}

/// Caches, sequences and recipes, each as it was reached and with its folder's links resolved.
fn find_files(options: &Options, scan: &mut Scan) -> Vec<(PathBuf, PathBuf)> {
    let mut linked: Vec<PathBuf> = vec![options.folder.clone()];
    let enter = |entry: &DirEntry| {
        if is_hidden(entry) || (entry.depth() > 0 && entry.path() == options.out) {
            return false;
        }
        if entry.depth() == 0 || !(entry.path_is_symlink() && entry.file_type().is_dir()) {
            return true;
        }
        // A link into or above what is searched already would find the same files again, perhaps for ever.
        let target = paths::absolute(entry.path());
        let is_new = !linked.iter().any(|known| target.starts_with(known) || known.starts_with(&target));
        linked.extend(is_new.then_some(target));
        is_new
    };
    let (mut files, mut real_folders) = (Vec::new(), FxHashMap::default());
    for entry in WalkDir::new(&options.folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(enter) {
        match entry {
            Ok(entry)
                if entry.file_type().is_file()
                    && (source::is_cache(entry.path()) || recipe::is_recipe(entry.path())) =>
            {
                let folder = entry.path().parent().unwrap_or(&options.folder);
                let real = real_folders
                    .entry(folder.to_owned())
                    .or_insert_with(|| paths::absolute(folder))
                    .join(entry.file_name());
                files.push((entry.into_path(), real));
            }
            Ok(_) => {}
            // Dangling and circular links, and files that went away meanwhile, are no assets.
            Err(cause) => {
                let denied = cause.io_error().filter(|cause| cause.kind() == std::io::ErrorKind::PermissionDenied);
                scan.problems
                    .extend(cause.path().zip(denied).map(|(path, denied)| Error::io(path, "list the folder", denied)));
            }
        }
    }
    let sequences = source::sequences_among(files.iter().map(|(path, _)| &**path));
    files.retain(|(path, _)| recipe::is_recipe(path) || source::is_asset_of_its_own(path));
    for pattern in sequences {
        let real = pattern.parent().and_then(|folder| real_folders.get(folder)).zip(pattern.file_name());
        files.extend(real.map(|(folder, name)| (pattern.clone(), folder.join(name))));
    }
    scan.other_folders.extend(real_folders.into_values());
    files
}

fn find_assets(options: &Options, links: &Arc<Links>, scan: &mut Scan) -> Vec<Asset> {
    let flags = Settings::forced(options.force);
    let mut filters: FxHashMap<PathBuf, Result<Filter>> = FxHashMap::default();
    let (mut found, mut claimed) = (Vec::new(), FxHashSet::default());
    let (mut imported, mut left_to_unity) = (FxHashMap::default(), 0);
    for (path, real) in find_files(options, scan) {
        let folder = real.parent().unwrap_or(&options.folder);
        let filter = filters.entry(folder.to_owned()).or_insert_with(|| Filter::for_folder(folder));
        let taken = match options.task {
            Task::Track => recipe::is_recipe(&path),
            _ => filter.as_ref().ok().is_none_or(|filter| filter.takes(&real)),
        };
        if !taken {
            continue;
        }
        let relative = path.strip_prefix(&options.folder).unwrap_or(&path);
        let out = output_folder(relative);
        let recipe = filter
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|_| Recipe::load(&path, &flags).map_err(|error| error.in_file(&path)));
        let asset = Asset { key: slashed(relative), dir: options.out.join(&out), out, recipe, links: links.clone() };
        if recipe::is_recipe(&path) {
            let sources = claimed_by(&asset, &path);
            for input in asset.recipe.iter().flat_map(Recipe::inputs) {
                scan.other_folders.extend(input.ancestors().nth(usize::from(!input.is_dir())).map(paths::absolute));
            }
            claimed.extend(sources.iter().map(|source| paths::absolute(source)));
            if options.task != Task::Track
                && *imported.entry(folder.to_owned()).or_insert_with(|| Project::imports_recipes_in(folder))
            {
                left_to_unity += 1;
                continue;
            }
        }
        found.push((asset, path));
    }
    // Each asset takes one route.
    if left_to_unity > 0 {
        scan.notices
            .push(format!("{} in the Unity project left to its importer", text::count(left_to_unity, "recipe")));
    }
    scan.other_folders.extend(filters.into_values().filter_map(|filter| filter.ok()?.holder));
    let is_claimed = |path: &Path| {
        let first = source::files(path).unwrap_or_default().into_iter().next();
        first.is_some_and(|file| claimed.contains(&paths::absolute(&file)))
    };
    found.retain(|(_, path)| claimed.is_empty() || recipe::is_recipe(path) || !is_claimed(path));
    found.into_iter().map(|(asset, _)| asset).collect()
}

/// The caches that a recipe names. A broken recipe keeps those of its last bake, and the one of its own name, or a typo
/// would have them baked with default settings.
fn claimed_by(asset: &Asset, path: &Path) -> Vec<PathBuf> {
    let files = |recipe: &Recipe| recipe.input_files().unwrap_or_default();
    asset.recipe.as_ref().map(files).unwrap_or_else(|_| {
        let last =
            || Recipe::recorded(&Manifest::read(&manifest::find(&asset.dir).ok()??).ok()?.origin, &asset.dir).ok();
        let siblings = path.parent().into_iter().flat_map(Path::read_dir).flatten().flatten().map(|entry| entry.path());
        last().iter().flat_map(files).chain(siblings.filter(|file| file.file_stem() == path.file_stem())).collect()
    })
}

/// Also editors' temporary files and macOS's `._` files, and the folders that tools keep for themselves.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}
