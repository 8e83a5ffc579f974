//! What each engine needs around a bake's mesh and textures.

mod check;
mod export;
mod extras;
mod import;
mod install;
mod previous;
pub mod property;
mod site;
pub mod unity;
pub mod unreal;

use std::path::Path;

pub use check::check;
pub use export::{Export, Published, export, plan};
pub use import::import;
pub use install::SetUp;
pub use previous::{EarlierMode, earlier_mode, is_as_written};
pub use site::Site;

use crate::bake::Bake;
use crate::error::{Error, IoContext, Result};
use crate::files::manifest::Manifest;
use crate::files::paths::{UniqueNames, safe_name};
use crate::progress::Progress;
use crate::report::Engine;
use crate::texture::Role;
use crate::vat3::axes::Target;
use property::Parameter;

/// Every folder that a bake may have.
pub const FOLDERS: [&str; 6] = ["geo", "tex", "data", "unity", "unreal", "custom"];

/// That of the innermost project that holds `dir`.
pub fn around(dir: &Path) -> Option<Engine> {
    let unity = unity::Project::around(dir).map(|project| (project.root, Engine::Unity));
    let unreal = unreal::Project::around(dir).map(|project| (project.root, Engine::Unreal));
    unity.into_iter().chain(unreal).max_by_key(|(root, _)| root.components().count()).map(|(_, engine)| engine)
}

/// Without `library`, it is looked for beside the program.
pub fn setup(path: &Path, library: Option<&Path>, force: bool, progress: &Progress) -> Result<SetUp> {
    path.metadata().or_cannot("open the project", path)?;
    let binaries = install::Binaries::find(library)?;
    match (around(path), unity::Project::around(path), unreal::Project::around(path)) {
        (Some(Engine::Unity), Some(project), _) => unity::setup(project, &binaries, force, progress),
        (.., Some(project)) => unreal::setup(&project, &binaries, force, progress),
        _ => {
            let remedy = "name the folder that holds Assets and ProjectSettings, or a .uproject file";
            Err(Error::input("this is not a Unity project or an Unreal one", remedy))
        }
    }
    .map_err(|error| error.in_file(path))
}

/// Every file that a bake consists of but its manifest.
pub fn published_files(manifest: &Manifest, manifest_file: &str) -> Vec<String> {
    let data = manifest.files.iter().map(|file| &file.path);
    match manifest.report.engine {
        Engine::Unity => {
            unity::with_metas(manifest, manifest_file, data.chain(manifest.own_documents()).cloned().collect())
        }
        Engine::Unreal | Engine::Custom => data.chain(&manifest.presets).cloned().collect(),
    }
}

/// By their names in Unity for its axes and unit, and otherwise in Unreal.
pub fn parameters(bake: &Bake) -> Vec<Parameter> {
    let values = if bake.target == Target::UNITY { unity::properties::values } else { unreal::properties::values };
    values(bake.mode, &bake.playback)
}

pub fn texture_name(role: Role, target: Target) -> &'static str {
    let in_unity =
        unity::properties::TEXTURES.iter().find(|texture| texture.2 == role).filter(|_| target == Target::UNITY);
    in_unity.map_or(unreal::properties::texture_name(role), |texture| texture.0)
}

/// Names that the importer neither alters nor merges, so that the slots can be found by them.
fn mesh_material_names<'a>(engine: Engine, slots: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let (mut taken, for_unreal) = (UniqueNames::default(), engine == Engine::Unreal);
    let usable = if for_unreal { unreal::object_name } else { safe_name };
    slots.into_iter().map(|slot| taken.numbered(&usable(slot), "")).collect()
}
