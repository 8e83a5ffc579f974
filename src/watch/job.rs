//! Brings one asset up to date, judging by content.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::asset::Asset;
use super::event::Event;
use super::inventory::Inventory;
use super::worker::Order;
use super::{Options, Task, relocate};
use crate::engine;
use crate::error::Result;
use crate::files::manifest::{self, Manifest};
use crate::files::{paths, publish};
use crate::pipeline::{self, Fingerprint};
use crate::progress::Progress;
use crate::recipe::Recipe;
use crate::source;

pub struct Job {
    pub asset: Asset,
    pub options: Arc<Options>,
    pub inventory: Arc<Inventory>,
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
            let opened = pipeline::takes::open(recipe, progress).map(|takes| pipeline::linked_files(&takes));
            progress.check()?;
            self.note_links(recipe, opened.clone());
            return opened.err().filter(|error| error.unfinished).map_or(Ok(Done::Settled), Err);
        }
        let (recipe, writes) = (&pipeline::aimed_at(recipe.clone()?, dir), self.options.task.writes());
        if writes {
            publish::recover(dir, progress)?;
        }
        let fingerprint = Fingerprint::take(recipe, progress)?;
        let Some(mut reason) = staleness(recipe, &fingerprint, dir, progress)? else { return Ok(Done::Fresh) };
        if !writes {
            return Ok(Done::Stale { reason });
        }
        let order = Order {
            recipe: recipe.clone(),
            hashes: fingerprint.known_hashes(),
            dir: dir.clone(),
            guid_salt: self.guid_salt(recipe),
        };
        let mut linked = None;
        let published = order.run(self.failures, progress, &mut |files| {
            linked = Some(files);
            if let Some(from) = relocate::adopt_predecessor(self, recipe, &fingerprint, progress)? {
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
        let manifest = published?;
        paths::respell(&self.options.out, [engine::unity::meta_path(out), out.clone()]);
        Ok(Done::Baked { reason, seconds: start.elapsed().as_secs_f32(), manifest })
    }

    /// A file that is missing or broken is followed too, so that mending it starts a bake.
    fn note_links(&self, recipe: &Recipe, found: Result<Vec<PathBuf>>) {
        let Asset { key, links, .. } = &self.asset;
        let mut files = found.unwrap_or_else(|error| {
            let blamed = error.file.filter(|file| !source::is_sequence(file)).map(|file| paths::absolute(&file));
            BTreeSet::from_iter(links.of(key).into_iter().chain(blamed)).into_iter().collect()
        });
        let named = recipe.input_files().unwrap_or_default();
        let named = BTreeSet::from_iter(named.iter().filter(|_| !files.is_empty()).map(|file| paths::absolute(file)));
        files.retain(|file| !named.contains(file));
        links.set(key, files);
    }

    /// Keeps new GUIDs apart from those of an asset of the same name in another folder, or of one that moved from here.
    fn guid_salt(&self, recipe: &Recipe) -> String {
        match self.inventory.departures.get(&self.asset.out.to_lowercase()) {
            Some(count) => format!("{} {count}", self.asset.out),
            None if self.asset.out == paths::safe_name(&recipe.name) => String::new(),
            None => self.asset.out.clone(),
        }
    }
}

/// Why the files in `dir` are not what the recipe would make, if they are not.
fn staleness(recipe: &Recipe, fingerprint: &Fingerprint, dir: &Path, progress: &Progress) -> Result<Option<String>> {
    let path = manifest::path(dir, &recipe.name);
    let Ok(manifest) = Manifest::read(&path) else {
        return Ok(Some(if path.exists() { "its manifest cannot be read" } else { "it is new" }.to_owned()));
    };
    let (old, new) = (&manifest.origin, pipeline::origin(recipe, Some(fingerprint), dir));
    let changed = fingerprint.first_change(&old.sources, dir, progress)?;
    let reason = if changed.is_some() || !old.sources.starts_with(&new.sources) {
        "the source changed".to_owned()
    } else if (&old.recipe, &old.recipe_file) != (&new.recipe, &new.recipe_file) {
        "the settings changed".to_owned()
    } else if old.vatkit_version != new.vatkit_version {
        format!("vatkit {} baked it", old.vatkit_version)
    } else if let Some(missing) = engine::published_files(&manifest).into_iter().find(|file| !dir.join(file).exists()) {
        format!("{missing} is missing")
    } else if let Some(problem) = engine::check(dir, &manifest, progress)?.first() {
        format!("{}: {}", paths::relative(problem.file.as_deref().unwrap_or(dir), dir), problem.message)
    } else {
        return Ok(None);
    };
    Ok(Some(reason))
}
