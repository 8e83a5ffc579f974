//! What each engine needs around a bake's mesh and textures.

mod check;
mod custom;
mod export;
mod extras;
mod finding;
mod install;
mod interface;
mod load;
pub mod look;
mod planning;
mod preset;
mod previous;
pub mod property;
mod publish;
mod rebake;
mod seats;
mod site;
mod staging;
pub mod unity;
pub mod unreal;

use std::path::Path;

pub use check::check;
pub use export::Export;
pub use install::SetUp;
pub use interface::Engine;
pub use load::{Values, load};
pub use publish::{Published, export, plan};
pub use rebake::earlier;
pub use site::Site;

use crate::asset::manifest::Manifest;
use crate::asset::report::EngineKind;
use crate::base::error::{Error, IoContext, Result};
use crate::base::progress::Progress;

pub fn of(kind: EngineKind) -> &'static dyn Engine {
    match kind {
        EngineKind::Unity => &unity::Unity,
        EngineKind::Unreal => &unreal::Unreal,
        EngineKind::Custom => &custom::Custom,
    }
}

/// Every folder that a bake may have.
pub const FOLDERS: [&str; 7] = ["geo", "tex", "maps", "data", "unity", "unreal", "custom"];

/// That of the innermost project that holds `dir`.
pub fn around(dir: &Path) -> Option<EngineKind> {
    let unity = unity::Project::around(dir).map(|project| (project.root, EngineKind::Unity));
    let unreal = unreal::Project::around(dir).map(|project| (project.root, EngineKind::Unreal));
    unity.into_iter().chain(unreal).max_by_key(|(root, _)| root.components().count()).map(|(_, engine)| engine)
}

/// Without `library`, it is looked for beside the program.
pub fn setup(path: &Path, library: Option<&Path>, force: bool, progress: &Progress) -> Result<SetUp> {
    let remedy = "name a project that Unity or Unreal has created".to_owned();
    path.metadata().or_cannot("open the project", path).map_err(|error| Error { remedy, ..error })?;
    let binaries = install::Binaries::find(library)?;
    match (around(path), unity::Project::around(path), unreal::Project::around(path)) {
        (Some(EngineKind::Unity), Some(project), _) => unity::setup(project, &binaries, force, progress),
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
    of(manifest.report.engine).published_files(manifest, manifest_file)
}
