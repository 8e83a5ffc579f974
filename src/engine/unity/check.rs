//! Finds whatever would make a published bake play wrongly in Unity.

use std::path::Path;

use glam::Vec3;

use super::importers::Importer;
use super::material::Material;
use super::meta::{self, Meta};
use super::project::Project;
use crate::bake::Playback;
use crate::clip::Aabb;
use crate::error::{Error, Result};
use crate::files::manifest::{HashedFile, Manifest};
use crate::files::{self, hash};
use crate::progress::Progress;
use crate::texture::Role;

/// One error for each problem. The call itself fails only when it is cancelled.
pub fn check(dir: &Path, manifest: &Manifest, progress: &Progress) -> Result<Vec<Error>> {
    let data = progress.map("checking", manifest.files.iter(), |file| Ok(check_data(dir, file, progress)))?;
    progress.check()?;
    let mut findings = Findings { dir, problems: data.into_iter().filter_map(Result::err).collect() };

    let mesh_path = dir.join(&manifest.mesh);
    let mesh_is_intact = findings.problems.iter().all(|problem| problem.file.as_ref() != Some(&mesh_path));
    let mesh = mesh_is_intact.then(|| findings.note(super::import::mesh(dir, manifest))).flatten();
    let expected = expected_playback(manifest, mesh.map(|mesh| Aabb::of(mesh.positions)));
    findings.check_meta(&manifest.mesh, Importer::Model);

    let (project, mut texture_guids) = (Project::around(dir), Vec::new());
    for texture in &manifest.textures {
        let guid = findings.check_meta(&texture.path, Importer::Texture(texture.precision, project.as_ref()));
        texture_guids.extend(guid.map(|guid| (texture.role, guid)));
    }
    for file in &manifest.materials {
        let path = dir.join(&file.path);
        if let Some(material) = findings.note(present(&path).and_then(Material::read)) {
            findings.add(&path, material.problems(manifest.report.mode, &expected, &texture_guids));
        }
        findings.check_meta(&file.path, Importer::Material);
    }
    for (path, importer) in manifest
        .prefab
        .iter()
        .map(|path| (path, Importer::Prefab))
        .chain(manifest.presets.iter().map(|path| (path, Importer::Preset)))
    {
        findings.note(present(&dir.join(path)));
        findings.check_meta(path, importer);
    }
    Ok(findings.problems)
}

fn present(path: &Path) -> Result<&Path> {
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
        clip_frames: manifest.report.frame_count as f32,
        clip_loops: manifest.report.clips.first().is_some_and(|clip| clip.loops),
        split_positions: has(Role::Pos2),
        compressed_normals: !has(Role::Rot),
        ..Playback::default()
    }
}

pub(super) struct Findings<'a> {
    pub dir: &'a Path,
    pub problems: Vec<Error>,
}

impl Findings<'_> {
    fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn add(&mut self, path: &Path, problems: Vec<Error>) {
        self.problems.extend(problems.into_iter().map(|problem| problem.in_file(path)));
    }

    /// Returns the asset's GUID, if it has one.
    pub fn check_meta(&mut self, asset: &str, importer: Importer) -> Option<String> {
        let path = self.dir.join(meta::path_of(asset));
        let mut meta = self.note(present(&path).and_then(Meta::read))?;
        let problems = match importer.has_settings() && meta.yaml.root.get(importer.key()).is_none() {
            true => vec![super::wrong_value(importer.key(), None, "its import settings")],
            false => importer.correct(&mut meta.yaml.root),
        };
        self.add(&path, problems);
        Some(meta.guid)
    }
}
