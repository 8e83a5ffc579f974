//! Gives a Houdini export its import settings and a complete material.

use std::path::Path;

use serde::Serialize;

use super::stored::{Asset, Hints};
use super::verify;
use crate::error::{Error, Result};
use crate::files::publish;
use crate::houdini::Export;
use crate::progress::Progress;
use crate::vat3::Mode;

#[derive(Serialize)]
pub struct Adopted {
    pub name: String,
    pub mode: Mode,
    /// Relative to the export's folder.
    pub material: String,
    pub changed_files: usize,
    /// Flaws that only a new export can correct.
    pub remaining: Vec<Error>,
    pub warnings: Vec<String>,
}

pub fn adopt(path: &Path, hints: &Hints, force: bool, progress: &Progress) -> Result<Adopted> {
    let find = || match Asset::open(path, hints)? {
        Asset::Export(folder) => Ok(folder),
        Asset::Bake(_) => {
            Err(Error::input("this is vatkit's own bake", "bake it again to restore its settings").in_file(path))
        }
    };
    publish::recover(&find()?.dir, progress)?;
    let export = Export::read(find()?, hints.given(force), progress)?;
    if !export.is_for_unity() {
        let target = export.bake.target;
        let message = format!(
            "only exports for Unity can be adopted, and this has {} axes at {} per metre",
            target.axes, target.units_per_metre
        );
        return Err(Error::input(message, "export it again with Unity as the target engine").in_file(path));
    }
    let foreign = export.for_unity();
    let changed_files = foreign.adopt(force, progress)?;
    let (name, mode, material) = (export.folder.name.clone(), foreign.mode, foreign.material_path);
    let mut warnings = export.warnings();
    let export = export.with_material(&material)?;
    let verdict = verify::of_export(&export, progress)?;
    warnings.extend(verdict.warnings.into_iter().filter(|warning| !export.warnings().contains(warning)));
    Ok(Adopted { name, mode, material, changed_files, remaining: verdict.problems, warnings })
}
