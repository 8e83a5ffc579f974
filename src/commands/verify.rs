//! Checks a bake's files, its import settings, and its error against the source; or a Houdini export's flaws.

use std::path::Path;

use serde::Serialize;

use super::stored::{Asset, Hints, StoredBake};
use crate::asset::Bake;
use crate::asset::axes::Target;
use crate::asset::report::{EngineKind, MeasuredError};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::table;
use crate::codec::mesh_import::harm_in_unreal;
use crate::codec::view::LayerView;
use crate::engine::Values;
use crate::houdini::Export;
use crate::recipe::Recipe;

#[derive(Serialize)]
pub struct Verdict {
    pub ok: bool,
    pub name: String,
    pub problems: Vec<Error>,
    pub warnings: Vec<String>,
    /// `None` without a source, or if a problem kept it from being measured.
    pub error: Option<MeasuredError>,
    /// Of a bake that has several, and was measured.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<MeasuredLayer>,
}

#[derive(Serialize)]
pub struct MeasuredLayer {
    pub name: String,
    pub error: MeasuredError,
}

pub fn verify(path: &Path, hints: &Hints, progress: &Progress) -> Result<Verdict> {
    match Asset::open(path, hints, progress)? {
        Asset::Bake(stored) => of_bake(&stored, progress),
        Asset::Export(folder) => of_export(&Export::read(folder, hints.given(false), progress)?, progress),
    }
}

pub(super) fn of_export(export: &Export, progress: &Progress) -> Result<Verdict> {
    let (mut problems, mut warnings) = (Vec::new(), export.warnings());
    for flaw in export.flaws(progress)? {
        match flaw.harmful {
            true => problems.push(flaw.error),
            false => warnings.push(format!("{}; {}", flaw.error.message, flaw.error.remedy)),
        }
    }
    let (in_engine, notes) = match export.contents.target {
        Target::UNITY => export.for_unity().check(),
        Target::UNREAL => export.for_unreal().check(progress)?,
        _ => Default::default(),
    };
    problems.extend(in_engine);
    if export.contents.target == Target::UNREAL {
        problems.extend(harm_in_unreal(
            export.contents.layer(),
            "bake its cache with vatkit, which mends the rest pose",
            progress,
        )?);
    }
    warnings.extend(notes);
    Ok(Verdict {
        ok: problems.is_empty(),
        name: export.folder.name.clone(),
        problems,
        warnings,
        error: None,
        layers: Vec::new(),
    })
}

fn of_bake(stored: &StoredBake, progress: &Progress) -> Result<Verdict> {
    let mut problems = stored.problems(progress)?;
    let name = stored.manifest.report.name.clone();
    if problems.is_empty() && stored.manifest.report.engine == EngineKind::Unreal && stored.manifest.plays() {
        let bake = stored.load(Values::AsInMaterial, progress)?;
        for layer in bake.layers.iter().filter(|layer| layer.mode.moves()) {
            let harm = harm_in_unreal(LayerView::new(&bake, layer), "bake it again", progress)?;
            problems.extend(harm.into_iter().map(|problem| problem.in_file(&stored.manifest_path)));
        }
    }
    let unmeasured = match stored.manifest.origin.recipe.get("source") {
        None => Some("the bake was made from memory, so there is no source to measure it against"),
        Some(_) if !stored.manifest.plays() => {
            Some("the bake was made --without a file that it needs to play, so it is not measured")
        }
        Some(_) => None,
    };
    if let Some(reason) = unmeasured {
        let warnings = vec![reason.to_owned()];
        return Ok(Verdict { ok: problems.is_empty(), name, problems, warnings, error: None, layers: Vec::new() });
    }
    let (mut warnings, mut errors) = (Vec::new(), Vec::new());
    // An edit that spoils playback must show in the error.
    let load = |recipe| Ok((recipe, stored.load(Values::AsInMaterial, progress)?));
    let fault = match stored.current_recipe(progress).and_then(load) {
        Err(fault) if table::is_cause_of(&fault) => return Err(fault),
        Err(fault) => Some(fault),
        Ok((recipe, mut bake)) => {
            let mismatch = match measure(stored, &recipe, &mut bake, progress) {
                Ok(measured) => {
                    errors = measured;
                    let excess = errors
                        .iter()
                        .enumerate()
                        .find_map(|(layer, error)| stored.excess(layer, error.max_position, error.worst_frame));
                    excess.map(|message| Error::new(ErrorKind::Tolerance, message, "bake it again"))
                }
                Err(fault) if table::is_cause_of(&fault) => return Err(fault),
                Err(fault) => Some(fault),
            };
            // Its files are intact, and play as they always did.
            match mismatch.as_ref().and_then(|mismatch| stored.read_otherwise(&mismatch.message)) {
                Some(Error { message, remedy, .. }) => {
                    warnings.push(format!("{message}; {remedy}"));
                    None
                }
                None => mismatch,
            }
        }
    };
    progress.check()?;
    // A file that cannot be loaded has been named already.
    if let Some(fault) =
        fault.filter(|fault| fault.file.is_none() || problems.iter().all(|known| known.file != fault.file))
    {
        problems.push(fault.in_file(&stored.manifest_path));
    }
    let error = (!errors.is_empty()).then(|| MeasuredError::worst_of(&errors));
    let layers = stored
        .manifest
        .layers
        .iter()
        .zip(errors)
        .filter(|_| stored.manifest.layers.len() > 1)
        .map(|(layer, error)| MeasuredLayer { name: layer.name.clone(), error })
        .collect();
    Ok(Verdict { ok: problems.is_empty(), name, problems, warnings, error, layers })
}

fn measure(stored: &StoredBake, recipe: &Recipe, bake: &mut Bake, progress: &Progress) -> Result<Vec<MeasuredError>> {
    stored.with_source(recipe, bake, progress, |_, _, _, measure| {
        let error = measure.on_frames(f32::INFINITY)?;
        Ok(MeasuredError { max_between_frames: measure.between_frames()?, ..error })
    })
}
