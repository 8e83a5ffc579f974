//! A mesh file of either kind.

use std::path::Path;

use super::{fbx, glb};
use crate::bake::Mesh;
use crate::error::Result;

/// In the file's own axes and units.
pub struct MeshFile {
    /// Most detailed first; never empty.
    pub lods: Vec<Mesh>,
    /// By slot. Empty if the file assigns none.
    pub material_names: Vec<String>,
    /// The program that wrote the file.
    pub creator: String,
}

pub fn is_glb(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb"))
}

pub fn read(path: &Path) -> Result<MeshFile> {
    if is_glb(path) { glb::read(path) } else { fbx::read(path) }
}
