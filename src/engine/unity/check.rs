//! Finds whatever would make a published bake play wrongly in Unity.

use std::path::Path;

use super::importers::Importer;
use super::material::Material;
use super::meta::{self, Meta};
use super::project::Project;
use crate::bake::Playback;
use crate::engine::check::present;
use crate::error::{Error, Result};
use crate::files::manifest::Manifest;

pub(in crate::engine) fn check(dir: &Path, manifest: &Manifest, expected: &Playback) -> Vec<Error> {
    let mut findings = Findings { dir, problems: Vec::new() };
    manifest.mesh.iter().for_each(|mesh| _ = findings.check_meta(mesh, Importer::Model));

    let (project, mut texture_guids) = (Project::around(dir), Vec::new());
    for texture in &manifest.textures {
        let guid = findings.check_meta(&texture.path, Importer::Texture(texture.precision, project.as_ref()));
        texture_guids.extend(guid.map(|guid| (texture.role, guid)));
    }
    for texture in &manifest.extra_textures {
        findings.check_meta(&texture.path, Importer::Texture(texture.precision, project.as_ref()));
    }
    for file in &manifest.materials {
        let path = dir.join(&file.path);
        if let Some(material) = findings.note(present(&path).and_then(Material::read)) {
            findings.add(&path, material.problems(manifest.report.mode, expected, &texture_guids));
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
    findings.problems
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
