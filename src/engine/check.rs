//! Finds whatever would make a published bake play wrongly.

use std::path::Path;

use glam::Vec3;

use super::{import, unity, unreal};
use crate::bake::Playback;
use crate::clip::Aabb;
use crate::error::{Error, Result};
use crate::files::manifest::{HashedFile, Manifest};
use crate::files::{self, hash};
use crate::progress::Progress;
use crate::report::Engine;
use crate::texture::Role;

/// One error for each problem. The call itself fails only when it is cancelled.
pub fn check(dir: &Path, manifest: &Manifest, progress: &Progress) -> Result<Vec<Error>> {
    let data = progress.map("checking", manifest.files.iter(), |file| Ok(check_data(dir, file, progress)))?;
    progress.check()?;
    let mut problems: Vec<Error> = data.into_iter().filter_map(Result::err).collect();

    let mesh_path = dir.join(&manifest.mesh);
    let mesh_is_intact = problems.iter().all(|problem| problem.file.as_ref() != Some(&mesh_path));
    let mesh = mesh_is_intact.then(|| import::mesh(dir, manifest).map_err(|problem| problems.push(problem)).ok());
    let expected = expected_playback(manifest, mesh.flatten().map(|mesh| Aabb::of(mesh.positions)));
    problems.extend(match manifest.report.engine {
        Engine::Unity => unity::check(dir, manifest, &expected),
        Engine::Unreal | Engine::Custom => unreal::check(dir, manifest, &expected),
    });
    Ok(problems)
}

pub(super) fn present(path: &Path) -> Result<&Path> {
    match path.exists() {
        true => Ok(path),
        false => Err(Error::input("the file is missing", "restore it, or bake again").in_file(path)),
    }
}

fn check_data(dir: &Path, file: &HashedFile, progress: &Progress) -> Result<()> {
    let path = dir.join(&file.path);
    files::open(present(&path)?)?;
    if hash::of_file(&path, progress)? == file.hash {
        return Ok(());
    }
    let message = "the file has changed since it was baked: its hash differs from the manifest's";
    Err(Error::input(message, "restore it, or bake again").in_file(&path))
}

/// Without the mesh, the bounds are NaN, which is not compared.
fn expected_playback(manifest: &Manifest, mesh_bounds: Option<Aabb>) -> Playback {
    let has = |role| manifest.texture(role).is_some();
    Playback {
        bounds: mesh_bounds.unwrap_or(Aabb { min: Vec3::NAN, max: Vec3::NAN }),
        // A still fills two frames of its textures.
        frames: manifest.report.frame_count.max(2) as f32,
        fps: manifest.report.fps as f32,
        shader: manifest.report.shader,
        clip_frames: manifest.report.clips.first().map_or(0.0, |clip| clip.frame_count as f32),
        clip_loops: manifest.report.clips.first().is_some_and(|clip| clip.loops),
        split_positions: has(Role::Pos2),
        compressed_normals: !has(Role::Rot),
        ..Playback::default()
    }
}
