//! A published bake, as its engine would hold it.

use std::path::Path;

use super::unity::Material;
use super::unreal;
use crate::bake::{Bake, Mesh, Playback};
use crate::error::{Error, Result};
use crate::files::manifest::{self, Manifest, TextureFile};
use crate::files::{fbx, image};
use crate::progress::Progress;
use crate::report::{Engine, Report};

pub fn import(dir: &Path, manifest: &Manifest, progress: &Progress) -> Result<Bake> {
    let Report { engine, mode, target, shader, .. } = manifest.report;
    let Some(mesh) = manifest.mesh.as_ref().filter(|_| manifest.plays()) else {
        let error = Error::input(
            "the bake has no material, and cannot play",
            "bake it with all files; --without leaves some out",
        );
        return Err(error.in_file(&manifest::path(dir, &manifest.report.name)));
    };
    let playback = match engine {
        Engine::Unity => Material::read(&dir.join(&manifest.materials[0].path))?.playback(mode),
        Engine::Unreal | Engine::Custom => unreal::playback(dir, manifest)?,
    };
    let texture = |file: &TextureFile| match image::read(&dir.join(&file.path), file.role, progress)? {
        texture if texture.precision() == file.precision => Ok(texture),
        texture => texture.remade(file.precision, |texel| texel),
    };
    Ok(Bake {
        mode,
        target,
        lods: lods(&dir.join(mesh), &manifest.report, progress)?,
        material_slots: manifest.materials.iter().map(|material| material.slot.clone()).collect(),
        textures: manifest.textures.iter().map(texture).collect::<Result<_>>()?,
        clips: manifest.report.clips.clone(),
        playback: Playback { shader, ..playback },
        offset: manifest.report.offset.unwrap_or_default(),
    })
}

pub fn lods(path: &Path, report: &Report, progress: &Progress) -> Result<Vec<Mesh>> {
    let (mut lods, mode, axes) = (fbx::read(path, progress)?.lods, report.mode, report.target.axes);
    for mesh in &mut lods {
        if mesh.uv_sets.len() < mode.uv_sets_needed() {
            let message =
                format!("a {mode} mesh needs {} UV sets, but this has {}", mode.uv_sets_needed(), mesh.uv_sets.len());
            return Err(Error::input(message, "bake again").in_file(path));
        }
        if mesh.normals.is_empty() || mesh.tangents.is_empty() {
            return Err(Error::input("the mesh has lost its normals or tangents", "bake again").in_file(path));
        }
        mesh.convert_axes(|vector| axes.vector(vector), axes.handedness());
    }
    Ok(lods)
}
