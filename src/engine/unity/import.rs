//! A published bake, as Unity would hold it.

use std::path::Path;

use super::material::Material;
use crate::bake::{Bake, Mesh, Playback};
use crate::error::{Error, Result};
use crate::files::manifest::Manifest;
use crate::files::{fbx, image};
use crate::vat3::axes::Target;

pub fn import(dir: &Path, manifest: &Manifest) -> Result<Bake> {
    let mode = manifest.report.mode;
    let material =
        manifest.materials.first().ok_or_else(|| Error::damaged("the manifest lists no material").in_file(dir))?;
    let textures = manifest.textures.iter().map(|texture| image::read(&dir.join(&texture.path), texture.role));
    Ok(Bake {
        mode,
        target: Target::UNITY,
        lods: vec![mesh(dir, manifest)?],
        material_slots: manifest.materials.iter().map(|material| material.slot.clone()).collect(),
        textures: textures.collect::<Result<_>>()?,
        clips: manifest.report.clips.clone(),
        playback: Playback {
            shader: manifest.report.shader,
            ..Material::read(&dir.join(&material.path))?.playback(mode)
        },
    })
}

pub fn mesh(dir: &Path, manifest: &Manifest) -> Result<Mesh> {
    let (path, mode, axes) = (dir.join(&manifest.mesh), manifest.report.mode, Target::UNITY.axes);
    let mut mesh = fbx::read(&path)?;
    if mesh.uv_sets.len() < mode.uv_sets_needed() {
        let message =
            format!("a {mode} mesh needs {} UV sets, but this has {}", mode.uv_sets_needed(), mesh.uv_sets.len());
        return Err(Error::input(message, "bake again").in_file(&path));
    }
    mesh.convert_axes(|vector| axes.vector(vector), axes.handedness());
    Ok(mesh)
}
