//! A bake as files for Unity: mesh, textures, materials and the import settings that keep them exact.

mod check;
mod export;
mod foreign;
mod importers;
mod levels;
mod material;
mod meta;
mod package;
mod prefab;
mod presets;
mod project;
pub mod properties;
mod setup;
#[cfg(test)]
mod tests;
mod writer;

pub(super) use check::check;
pub(super) use export::{plan, put_files, with_metas};
pub use foreign::Foreign;
pub use material::Material;
pub use meta::path_of as meta_path;
pub use project::Project;
pub(super) use setup::setup;

use crate::error::Error;

/// A value in a `.meta` or `.mat` file that is not what the bake needs.
fn wrong_value(what: &str, found: Option<&str>, expected: &str) -> Error {
    let found = found.filter(|found| !found.is_empty()).unwrap_or("missing");
    Error::input(
        format!("{what} is {found}, expected {expected}"),
        "bake again, which corrects it and keeps your edits",
    )
}
