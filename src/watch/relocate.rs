//! Moves a bake after its source was renamed, so that its GUIDs and the artist's materials follow.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::inventory::Stray;
use super::job::Job;
use super::state;
use crate::engine::{self, unity};
use crate::error::{Error, IoContext, Result};
use crate::files::manifest::{self, Manifest};
use crate::files::paths::{self, safe_name, stays_inside};
use crate::files::publish::{self, Publication};
use crate::held::Wait;
use crate::pipeline::Fingerprint;
use crate::progress::{Progress, lock};
use crate::recipe::Recipe;

const JOURNAL: &str = "move.json";

/// One at a time, since they share the journal, and two copies of a source must not both take the same bake.
static MOVING: Mutex<()> = Mutex::new(());

/// Written before anything moves, and safe to carry out twice. Folders are relative to the output folder.
#[derive(Serialize, Deserialize)]
struct Move {
    from: String,
    to: String,
    old: Manifest,
    new_name: String,
}

/// If the asset has no bake yet and an orphan is its own under an older name, moves that here and says from where.
pub fn adopt_predecessor(
    job: &Job,
    recipe: &Recipe,
    fingerprint: &Fingerprint,
    progress: &Progress,
) -> Result<Option<String>> {
    let (out, asset) = (&job.options.out, &job.asset);
    if job.inventory.strays.is_empty() || manifest::path(&asset.dir, &recipe.name).exists() {
        return Ok(None);
    }
    let _only_move = lock(&MOVING);
    resume(out)?;
    let own: Vec<PathBuf> = recipe.file.iter().chain([&recipe.source]).map(|path| paths::absolute(path)).collect();
    let is_predecessor = |stray: &&Stray| {
        let same_content = fingerprint.begins(&stray.manifest.origin.sources);
        stray.manifest_path.exists() && (own.contains(&stray.maker) || (same_content && !stray.maker.exists()))
    };
    // Of several, one that only changed its folder is the likeliest.
    let candidates = job.inventory.strays.iter().filter(is_predecessor);
    let Some(stray) =
        candidates.min_by_key(|stray| (!own.contains(&stray.maker), stray.manifest.report.name != recipe.name))
    else {
        return Ok(None);
    };
    // Waits for a cancelled bake of the old name, and undoes an interrupted one.
    drop(Publication::begin(&out.join(&stray.orphan.out), progress)?);
    let old = Manifest::read(&stray.manifest_path)?;
    let planned = Move { from: stray.orphan.out.clone(), to: asset.out.clone(), old, new_name: recipe.name.clone() };
    let (from, to) = (out.join(&planned.from), out.join(&planned.to));
    publish::refuse_read_only(
        &from,
        planned.files().map(|(old, _)| from.join(old)).chain([stray.manifest_path.clone()]),
    )?;
    if planned.files().any(|(_, new)| to.join(new).exists()) {
        return Ok(None);
    }
    state::write(out, JOURNAL, &planned)?;
    resume(out)?;
    Ok(Some(planned.from))
}

/// Carries out the move in the journal, if there is one.
pub fn resume(out: &Path) -> Result<()> {
    let journal = state::path(out, JOURNAL);
    if !journal.exists() {
        return Ok(());
    }
    let within = |planned: &Move| {
        let files = planned.files().flat_map(|(old, new)| [old, new]);
        files.chain([planned.from.clone(), planned.to.clone()]).all(|path| stays_inside(&path))
    };
    if let Some(planned) = state::read::<Move>(out, JOURNAL).filter(within) {
        planned.carry_out(out)?;
    }
    fs::remove_file(&journal).or_cannot("remove the journal", &journal)
}

impl Move {
    fn renamed(&self, path: &str) -> String {
        let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let rest = file.strip_prefix(&safe_name(&self.old.report.name));
        rest.map_or_else(|| path.to_owned(), |rest| format!("{folder}{}{rest}", safe_name(&self.new_name)))
    }

    /// Each file's old and new path within its asset's folder. The folders' own `.meta` files are not among them.
    fn files(&self) -> impl Iterator<Item = (String, String)> {
        let is_folder_meta = |file: &String| engine::FOLDERS.iter().any(|folder| *file == unity::meta_path(folder));
        engine::published_files(&self.old)
            .into_iter()
            .filter(move |file| !is_folder_meta(file))
            .map(|file| (file.clone(), self.renamed(&file)))
    }

    fn carry_out(&self, out: &Path) -> Result<()> {
        let (from, to) = (out.join(&self.from), out.join(&self.to));
        for (old, new) in self.files() {
            move_file(&from.join(old), &to.join(new))?;
        }
        let mut moved = self.old.clone();
        let paths = (moved.textures.iter_mut().chain(&mut moved.extra_textures).map(|texture| &mut texture.path))
            .chain(moved.materials.iter_mut().filter(|material| !material.external).map(|material| &mut material.path))
            .chain(moved.prefab.iter_mut().chain(&mut moved.presets))
            .chain(moved.files.iter_mut().map(|file| &mut file.path))
            .chain(&mut moved.mesh);
        paths.for_each(|path| *path = self.renamed(path));
        moved.report.name.clone_from(&self.new_name);
        moved.moved_from.push(self.from.clone());
        // No source matches this, so the bake counts as stale until it is made again under its new name.
        moved.origin.sources.clear();
        let (old_manifest, new_manifest) =
            (manifest::path(&from, &self.old.report.name), manifest::path(&to, &self.new_name));
        if !new_manifest.exists() {
            state::write(out, "moved.json", &moved)?;
            move_file(&state::path(out, "moved.json"), &new_manifest)?;
        }
        if old_manifest.exists() {
            fs::remove_file(&old_manifest).or_cannot("remove the file", &old_manifest)?;
        }
        if from != to { self.leave(out) } else { Ok(()) }
    }

    /// Takes along the `.meta` of each folder that is left empty, and removes the folder.
    fn leave(&self, out: &Path) -> Result<()> {
        publish::forget(&out.join(&self.from));
        let inner = engine::FOLDERS.map(|folder| (format!("{}/{folder}", self.from), format!("{}/{folder}", self.to)));
        for (old, new) in inner.into_iter().chain([(self.from.clone(), self.to.clone())]) {
            if fs::remove_dir(out.join(&old)).is_ok() || !out.join(&old).exists() {
                let (old_meta, new_meta) = (out.join(unity::meta_path(&old)), out.join(unity::meta_path(&new)));
                move_file(&old_meta, &new_meta)?;
                _ = fs::remove_file(old_meta);
            }
        }
        Ok(())
    }
}

/// Does nothing if the file has moved already, or its place is taken.
fn move_file(from: &Path, to: &Path) -> Result<()> {
    if !from.exists() || to.exists() {
        return Ok(());
    }
    let folder = to.parent().ok_or_else(|| Error::internal("a file has no folder"))?;
    Wait::Briefly.change("move the file", from, || fs::create_dir_all(folder).and_then(|()| fs::rename(from, to)))
}
