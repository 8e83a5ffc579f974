//! A published bake, as its engine would hold it.

use std::path::Path;

use super::unity::Material;
use super::unreal;
use crate::bake::{Bake, Mesh, Playback};
use crate::error::{Error, Result};
use crate::files::manifest::Manifest;
use crate::files::{fbx, image};
use crate::report::{Engine, Report};

pub fn import(dir: &Path, manifest: &Manifest) -> Result<Bake> {
    let Report { engine, mode, target, shader, .. } = manifest.report;
    let playback = match engine {
        Engine::Unity => {
            let missing = || Error::damaged("the manifest lists no material").in_file(dir);
            Material::read(&dir.join(&manifest.materials.first().ok_or_else(missing)?.path))?.playback(mode)
        }
        Engine::Unreal | Engine::Custom => unreal::playback(dir, manifest)?,
    };
    let textures = manifest.textures.iter().map(|texture| image::read(&dir.join(&texture.path), texture.role));
    Ok(Bake {
        mode,
        target,
        lods: vec![mesh(dir, manifest)?],
        material_slots: manifest.materials.iter().map(|material| material.slot.clone()).collect(),
        textures: textures.collect::<Result<_>>()?,
        clips: manifest.report.clips.clone(),
        playback: Playback { shader, ..playback },
    })
}

pub fn mesh(dir: &Path, manifest: &Manifest) -> Result<Mesh> {
    let (path, mode, axes) = (dir.join(&manifest.mesh), manifest.report.mode, manifest.report.target.axes);
    let mut mesh = fbx::read(&path)?;
    if mesh.uv_sets.len() < mode.uv_sets_needed() {
        let message =
            format!("a {mode} mesh needs {} UV sets, but this has {}", mode.uv_sets_needed(), mesh.uv_sets.len());
        return Err(Error::input(message, "bake again").in_file(&path));
    }
    mesh.convert_axes(|vector| axes.vector(vector), axes.handedness());
    Ok(mesh)
}
