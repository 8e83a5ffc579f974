//! Brings one asset up to date, judging by content.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::asset::Asset;
use super::inventory::Inventory;
use super::worker::{Order, Outcome};
use super::{Event, Options, Task, relocate};
use crate::asset::manifest::Manifest;
use crate::base::error::{ErrorKind, Result};
use crate::base::progress::Progress;
use crate::engine::unity::{self, Index};
use crate::engine::{self, Site};
use crate::io::paths;
use crate::project::{Fingerprint, fingerprint, publishing};
use crate::recipe::Recipe;
use crate::{bake, source};

pub struct Job {
    pub asset: Asset,
    pub options: Arc<Options>,
    pub inventory: Arc<Inventory>,
    pub index: Arc<Index>,
    /// How often in a row the asset has failed.
    pub failures: u32,
}

pub enum Done {
    Fresh,
    /// The inputs are ready for someone else to bake.
    Settled,
    Stale {
        reason: String,
    },
    Baked {
        reason: String,
        seconds: f32,
        manifest: Box<Manifest>,
    },
}

impl Job {
    pub fn run(&self, progress: &Progress, report: &dyn Fn(Event)) -> Result<Done> {
        let (start, Asset { key, out, dir, recipe, .. }) = (Instant::now(), &self.asset);
        if self.options.task == Task::Track {
            // Any other failure is for the importer to find and show.
            let Ok(recipe) = recipe else { return Ok(Done::Settled) };
            let opened = bake::takes::open(recipe, None, progress).map(|takes| fingerprint::linked_files(&takes));
            progress.check()?;
            self.note_links(recipe, opened.clone());
            return opened.err().filter(|error| error.unfinished).map_or(Ok(Done::Settled), Err);
        }
        let (recipe, writes) = (&publishing::aimed_at(recipe.clone()?, dir), self.options.task.writes());
        let guid_salt = &self.asset.guid_salt(recipe);
        let site = Site { guid_salt, ..Site::new(dir, recipe.asset_name(), &*self.index, progress) };
        let site = if writes { publishing::recovered(site, recipe)? } else { site.find(recipe)? };
        if self.options.task == Task::List
            && let Some(reason) = Manifest::read(&site.manifest_path())
                .map_or(Some("it is new".to_owned()), |old| other_making(&old, recipe, &site))
        {
            return Ok(Done::Stale { reason });
        }
        let fingerprint = Fingerprint::take(recipe, progress)?;
        let Some(mut reason) = staleness(recipe, &fingerprint, &site)? else { return Ok(Done::Fresh) };
        if !writes {
            return Ok(Done::Stale { reason });
        }
        let order = Order {
            recipe: recipe.clone(),
            hashes: fingerprint.known_hashes(),
            dir: dir.clone(),
            guid_salt: guid_salt.clone(),
        };
        let mut linked = None;
        let published = order.run(self.failures, &*self.index, progress, &mut |files| {
            linked = Some(files);
            let Self { asset, options, inventory, index, .. } = self;
            if let Some(from) =
                relocate::adopt_predecessor(asset, &options.out, inventory, index, &site, recipe, &fingerprint)?
            {
                report(Event::Renamed { asset: key.clone(), from, out: out.clone() });
                "it was renamed".clone_into(&mut reason);
            }
            report(Event::Started { asset: key.clone(), out: out.clone(), reason: reason.clone() });
            Ok(())
        });
        // Only now, since a scan that finds new inputs would cancel this bake.
        if let Some(linked) = linked {
            self.note_links(recipe, Ok(linked));
        } else if let Err(error) = &published {
            self.note_links(recipe, Err(error.clone()));
        }
        let Outcome { dir: published_in, manifest, problem } = *published?;
        self.index.reread(&published_in, &Progress::default())?;
        paths::respell(&self.options.out, [unity::meta_path(out), out.clone()]);
        if let Some(problem) = problem {
            return Err(problem.into());
        }
        Ok(Done::Baked { reason, seconds: start.elapsed().as_secs_f32(), manifest: Box::new(manifest) })
    }

    /// A file that is missing or broken is followed too, so that mending it starts a bake.
    fn note_links(&self, recipe: &Recipe, found: Result<Vec<PathBuf>>) {
        let Asset { key, links, .. } = &self.asset;
        let mut files = found.unwrap_or_else(|error| {
            BTreeSet::from_iter(links.of(key).into_iter().chain(blamed_file(error))).into_iter().collect()
        });
        let named = recipe.input_files().unwrap_or_default();
        let named = BTreeSet::from_iter(named.iter().filter(|_| !files.is_empty()).map(|file| paths::absolute(file)));
        files.retain(|file| !named.contains(file));
        links.set(key, files);
    }
}

pub fn blamed_file(error: crate::base::error::Error) -> Option<PathBuf> {
    error.file.filter(|file| !source::is_sequence(file)).map(|file| paths::absolute(&file))
}

/// How a bake's settings or version differ from today's, if they do.
fn other_making(Manifest { origin: old, .. }: &Manifest, recipe: &Recipe, site: &Site) -> Option<String> {
    let new = publishing::origin(recipe, None, &site.dir);
    if (&old.recipe, &old.recipe_file) != (&new.recipe, &new.recipe_file) {
        return Some("the settings changed".to_owned());
    }
    (old.vatkit_version != new.vatkit_version).then(|| format!("vatkit {} baked it", old.vatkit_version))
}

/// Why the site's files are not what the recipe would make, if they are not. What no bake would mend is an error.
fn staleness(recipe: &Recipe, fingerprint: &Fingerprint, site: &Site) -> Result<Option<String>> {
    let (path, dir) = (site.manifest_path(), &*site.dir);
    let Ok(written) = Manifest::read(&path) else {
        return Ok(Some(if path.exists() { "its manifest cannot be read" } else { "it is new" }.to_owned()));
    };
    let manifest = unity::follow(site, written.clone())?;
    let (old, new) = (&manifest.origin, publishing::origin(recipe, Some(fingerprint), dir));
    let changed = fingerprint.first_change(&old.sources, dir, site.progress)?;
    let listed = |manifest: &Manifest| Vec::from_iter(manifest.outputs().chain(manifest.external_materials()).cloned());
    let reason = if manifest.tracking.place.is_some() && manifest.tracking.place != site.place_of(dir) {
        format!("it is now in {}", site.place_of(dir).unwrap_or_else(|| dir.display().to_string()))
    } else if changed.is_some() || !old.sources.starts_with(&new.sources) {
        "the source changed".to_owned()
    } else if let Some(reason) = other_making(&manifest, recipe, site) {
        reason
    } else if let Some(missing) =
        engine::published_files(&manifest, &site.file).into_iter().find(|file| !dir.join(file).exists())
    {
        format!("{missing} is missing")
    } else if let Some((was, now)) = listed(&written).into_iter().zip(listed(&manifest)).find(|(was, now)| was != now) {
        format!("{was} was moved to {now}")
    } else {
        let problems = engine::check(site, &manifest)?;
        let Some(problem) = problems.iter().find(|problem| problem.kind != ErrorKind::Conflict) else {
            return problems.into_iter().next().map_or(Ok(None), Err);
        };
        format!("{}: {}", paths::relative(problem.file.as_deref().unwrap_or(dir), dir), problem.message)
    };
    Ok(Some(reason))
}
