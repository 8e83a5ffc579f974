//! Moves a bake after its source was renamed, so that its GUIDs and the artist's materials follow.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::asset::Asset;
use super::inventory::{Inventory, Placement};
use super::{state, succession};
use crate::asset::manifest::Manifest;
use crate::asset::report::EngineKind;
use crate::base::error::{Error, IoContext, Result};
use crate::base::held::Wait;
use crate::base::progress::Progress;
use crate::engine::{self, Site, unity};
use crate::io::manifest;
use crate::io::paths::{self, safe_name, stays_inside};
use crate::io::publish::{self, Publication};
use crate::io::replace::{flush_folder, replace};
use crate::project::{Fingerprint, publishing};
use crate::recipe::Recipe;

const JOURNAL: &str = "move.json";

/// One move at a time, among all processes, since they share the journal.
const LOCK: &str = "move.lock";

/// Written before anything moves, and safe to carry out twice. Folders are relative to the output folder.
#[derive(Serialize, Deserialize)]
struct Move {
    from: String,
    to: String,
    /// Each file's old and new path within its asset's folder.
    files: BTreeMap<String, String>,
    old_manifest: String,
    new: Manifest,
}

/// If the asset has no bake yet and an orphan is its own under an older name, moves that to the `site` and says from where.
pub fn adopt_predecessor(
    asset: &Asset,
    out: &Path,
    inventory: &Inventory,
    index: &unity::Index,
    site: &Site,
    recipe: &Recipe,
    fingerprint: &Fingerprint,
) -> Result<Option<String>> {
    let progress = site.progress;
    if inventory.strays.is_empty() || site.manifest_path().exists() {
        return Ok(None);
    }
    let _only_move = state::lock(out, LOCK, progress)?;
    complete(out)?;
    let Some(stray) = succession::predecessor(inventory, recipe, fingerprint, progress)? else { return Ok(None) };
    // Waits for a cancelled bake of the old name, and undoes an interrupted one.
    drop(Publication::begin(stray.dir(), progress)?);
    let name = &stray.manifest.report.name;
    let old_site = Site::new(stray.dir(), name, site.search, progress).at(&stray.manifest_path, name);
    let Some(old) = old_site.previous(false)? else { return Ok(None) };
    // It stays where the artist has put it, and is found there from its new folder.
    let stays = stray.placement == Placement::Moved;
    let asked = site.place_of(&site.dir);
    let site = &Site::new(if stays { stray.dir() } else { &site.dir }, &site.name, site.search, progress);
    let (files, mut new) = renamed(&old_site, old, site);
    if stays {
        new.tracking.former_places.extend(asked);
    }
    new.moved_from.push(stray.orphan.out.clone());
    // No source matches this, so the bake counts as stale until it is made again under its new name.
    new.origin = publishing::origin(recipe, None, &site.dir);
    publish::refuse_read_only(
        stray.dir(),
        files.keys().map(|old| stray.dir().join(old)).chain([stray.manifest_path.clone()]),
    )?;
    let is_taken = |(old, new): (&String, &String)| {
        site.dir.join(new).exists() && !paths::is_same(&stray.dir().join(old), &site.dir.join(new))
    };
    if files.iter().any(is_taken) {
        return Ok(None);
    }
    let to = if stays { &stray.orphan.out } else { &asset.out };
    let planned = Move { from: stray.orphan.out.clone(), to: to.clone(), files, old_manifest: old_site.file, new };
    state::put(out, JOURNAL, &serde_json::to_vec(&planned).map_err(Error::internal)?, true)?;
    complete(out)?;
    index.reread(stray.dir(), progress)?;
    index.reread(&site.dir, progress)?;
    Ok(Some(if stays { asset.out.clone() } else { planned.from }))
}

/// The files to move, and the manifest that lists them at the new site. What the artist has named or placed stays so.
fn renamed(from: &Site, mut manifest: Manifest, to: &Site) -> (BTreeMap<String, String>, Manifest) {
    let (old_name, new_name) = (safe_name(&from.name), safe_name(&to.name));
    let with_new_name = |path: &str| {
        let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        file.strip_prefix(&old_name).map_or_else(|| path.to_owned(), |rest| format!("{folder}{new_name}{rest}"))
    };
    let (mut new_paths, mut files) = (BTreeMap::from([(from.file.clone(), to.file.clone())]), BTreeMap::new());
    files.insert(unity::meta_path(&from.file), unity::meta_path(&to.file));
    let own = BTreeSet::from_iter(manifest.outputs());
    for path in own.iter().copied().chain(manifest.external_materials()) {
        let new = if !own.contains(path) || !stays_inside(path) {
            paths::relative_link(&from.dir.join(path), &to.dir)
        } else {
            let new = if manifest.tracking.moved.contains_key(path) { path.clone() } else { with_new_name(path) };
            files.extend([(unity::meta_path(path), unity::meta_path(&new)), (path.clone(), new.clone())]);
            new
        };
        new_paths.insert(path.clone(), new);
    }
    let external = BTreeSet::from_iter(manifest.external_materials().cloned());
    for (path, given) in &mut manifest.tracking.moved {
        *given = if external.contains(path) {
            paths::relative_link(&from.dir.join(&given), &to.dir)
        } else {
            with_new_name(given)
        };
    }
    // Unreal's assets know their bake by the path of its preset.
    let former = &mut manifest.tracking.former_presets;
    if manifest.report.engine == EngineKind::Unreal {
        former.extend(manifest.presets.iter().cloned());
    }
    former.iter_mut().for_each(|path| *path = paths::relative(&from.dir.join(&path), &to.dir));
    manifest.rename_files(|path| new_paths.get(path).map_or(path, String::as_str).to_owned());
    manifest.report.name.clone_from(&to.name);
    (files, manifest)
}

/// Completes a move that was interrupted, if there is one.
pub fn resume(out: &Path, progress: &Progress) -> Result<()> {
    if !state::path(out, JOURNAL).exists() {
        return Ok(());
    }
    let _only_move = state::lock(out, LOCK, progress)?;
    complete(out)
}

/// Carries out the move in the journal, if there is one.
fn complete(out: &Path) -> Result<()> {
    let journal = state::path(out, JOURNAL);
    if !journal.exists() {
        return Ok(());
    }
    let within = |planned: &Move| {
        let files = planned.files.keys().chain(planned.files.values());
        files.chain([&planned.old_manifest]).all(|path| stays_inside(path))
            && (planned.from == planned.to || (stays_inside(&planned.from) && stays_inside(&planned.to)))
    };
    if let Some(planned) = state::read::<Move>(out, JOURNAL).filter(within) {
        planned.carry_out(out)?;
    }
    fs::remove_file(&journal).or_cannot("remove the journal", &journal)
}

impl Move {
    fn carry_out(&self, out: &Path) -> Result<()> {
        let (from, to) = (out.join(&self.from), out.join(&self.to));
        // Each `.meta` sorts after its asset, and must arrive before it.
        for (old, new) in self.files.iter().rev() {
            move_file(&from.join(old), &to.join(new))?;
        }
        let folders =
            BTreeSet::from_iter(self.files.values().filter_map(|new| to.join(new).parent().map(Path::to_owned)));
        folders.iter().for_each(|folder| flush_folder(folder));
        let (old_manifest, new_manifest) = (from.join(&self.old_manifest), manifest::path(&to, &self.new.report.name));
        if paths::is_same(&old_manifest, &new_manifest) {
            return replace(&new_manifest, self.new.to_json().as_bytes());
        }
        if !new_manifest.exists() {
            state::put(out, "moved.json", self.new.to_json().as_bytes(), true)?;
            move_file(&state::path(out, "moved.json"), &new_manifest)?;
            flush_folder(&to);
        }
        if old_manifest.exists() {
            fs::remove_file(&old_manifest).or_cannot("remove the file", &old_manifest)?;
        }
        if from != to { leave(&from, Some(&to)) } else { Ok(()) }
    }
}

/// Removes each folder of a bake that is left empty. Its `.meta` goes along to the `new` folder, if there is one.
pub fn leave(dir: &Path, new: Option<&Path>) -> Result<()> {
    publish::forget(dir);
    let meta = |dir: &Path, folder: &str| dir.join(folder).components().as_path().with_added_extension("meta");
    for folder in engine::FOLDERS.into_iter().chain([""]) {
        if fs::remove_dir(dir.join(folder)).is_ok() || !dir.join(folder).exists() {
            if let Some(new) = new {
                move_file(&meta(dir, folder), &meta(new, folder))?;
            }
            _ = fs::remove_file(meta(dir, folder));
        }
    }
    Ok(())
}

/// Does nothing if the file has moved already, or its place is taken.
fn move_file(from: &Path, to: &Path) -> Result<()> {
    if !from.exists() || to.exists() {
        return Ok(());
    }
    let folder = to.parent().ok_or_else(|| Error::internal("a file has no folder"))?;
    Wait::Briefly.change("move the file", from, || fs::create_dir_all(folder).and_then(|()| fs::rename(from, to)))
}
