//! Puts an asset's files into a publication, patching those that exist.

use std::path::Path;

use super::importers::{self, Importer};
use super::material::Material;
use super::meta::{self, Meta};
use super::prefab::{Prefab, SlotMaterial};
use super::presets;
use super::project::Project;
use crate::bake::{Bake, Shader};
use crate::engine::export::Previous;
use crate::engine::mesh_material_names;
use crate::error::Result;
use crate::files::manifest::{Manifest, MaterialFile};
use crate::files::publish::Publication;
use crate::files::{paths, read_existing};
use crate::report::Engine;
use crate::texture::Role;
use crate::vat3::Precision;

/// Puts each `.meta` before its asset, or Unity could import the asset with a GUID and settings of its own.
pub(super) struct Writer<'a, 'p> {
    pub publication: &'a mut Publication<'p>,
    pub dir: &'a Path,
    pub name: String,
    pub guid_salt: &'a str,
    pub project: Option<&'a Project>,
    pub previous: &'a Previous<'a>,
    pub force: bool,
}

impl<'a> Writer<'a, '_> {
    /// A file that changes its format, name or folder takes its GUID along from the one that goes.
    fn gone(&self, before: Option<&'a String>) -> Option<&'a str> {
        before.map(String::as_str).filter(|old| self.previous.obsolete.contains(old))
    }

    pub fn put_textures(&mut self, manifest: &Manifest) -> Result<Vec<(Role, String)>> {
        let mut guids = Vec::new();
        for texture in &manifest.textures {
            let before = self.previous.manifest.and_then(|previous| previous.texture(texture.role));
            let importer = Importer::Texture(texture.precision, self.project);
            guids.push((
                texture.role,
                self.put_edited_meta(&texture.path, self.gone(before.map(|old| &old.path)), importer, |_| ())?,
            ));
            self.put_data(manifest, &texture.path)?;
        }
        for texture in &manifest.extra_textures {
            self.put_meta(&texture.path, Importer::Texture(texture.precision, self.project))?;
            self.put_data(manifest, &texture.path)?;
        }
        Ok(guids)
    }

    pub fn put_materials(
        &mut self,
        bake: &Bake,
        manifest: &mut Manifest,
        textures: &[(Role, String)],
    ) -> Result<Vec<SlotMaterial>> {
        let old_mode = self.previous.manifest.map(|previous| previous.report.mode).filter(|&mode| mode != bake.mode);
        let (mut slots, mut written) = (Vec::new(), Vec::<(&String, String)>::new());
        for MaterialFile { slot, path, external } in &manifest.materials {
            // Several slots may share one of the user's materials.
            let known = written.iter().find(|(own, _)| *own == path).map(|(_, guid)| guid.clone());
            let guid = known.clone().map_or_else(|| self.put_meta(path, Importer::Material), Ok)?;
            slots.push(SlotMaterial { guid: guid.clone(), previous: self.previous_material(slot) });
            if known.is_some() {
                continue;
            }
            written.push((path, guid));
            let existing = read_existing(&self.dir.join(path), self.force, Material::read)?;
            let mut material = existing.clone().map_or_else(|| Material::new(&stem(path), bake.mode), Ok)?;
            if existing.is_none() && bake.playback.shader == Shader::Vatkit {
                material.use_our_shader(self.project);
            }
            if !external {
                material.set_name(&stem(path));
            }
            material.update(bake.mode, old_mode.is_some(), &bake.playback, textures);
            if let (Some(old_mode), None, false) = (old_mode, material.stock_mode(), material.is_on_our_shader()) {
                manifest.report.warnings.push(format!(
                    "the mode changed from {old_mode} to {0}, but {path} keeps your own shader; give it one that plays {0}",
                    bake.mode
                ));
            }
            if existing.as_ref() != Some(&material) {
                self.publication.put_text(path, &material.0.to_string())?;
            }
        }
        Ok(slots)
    }

    fn previous_material(&self, slot: &str) -> Option<(usize, String)> {
        let (index, file) = self.previous.manifest?.materials.iter().enumerate().find(|(_, file)| file.slot == slot)?;
        Some((index, Meta::read(&self.dir.join(meta::path_of(&file.path))).ok()?.guid))
    }

    /// Returns its GUID.
    pub fn put_mesh(&mut self, manifest: &Manifest, path: &str, slots: &[SlotMaterial]) -> Result<String> {
        let before = self.gone(self.previous.manifest.and_then(|previous| previous.mesh.as_ref()));
        let names = mesh_material_names(Engine::Unity, manifest.materials.iter().map(|material| &material.slot));
        let guid = self.put_edited_meta(path, before, Importer::Model, |meta| {
            for (name, slot) in names.iter().zip(slots) {
                importers::remap_material(
                    &mut meta.yaml.root,
                    name,
                    &slot.guid,
                    slot.previous.as_ref().map(|old| &*old.1),
                );
            }
        })?;
        self.put_data(manifest, path)?;
        Ok(guid)
    }

    pub fn put_prefab(
        &mut self,
        bake: &Bake,
        manifest: &Manifest,
        mesh_guid: &str,
        slots: &[SlotMaterial],
    ) -> Result<()> {
        let Some(path) = &manifest.prefab else { return Ok(()) };
        self.put_meta(path, Importer::Prefab)?;
        let existing = read_existing(&self.dir.join(path), self.force, Prefab::read)?;
        let mut prefab = existing.clone().map_or_else(Prefab::new, Ok)?;
        prefab.arrange(bake.lods.len(), bake.target.point(bake.offset), bake.playback.bounds)?;
        prefab.update(&stem(path), mesh_guid, &bake.lods, slots);
        let report = &manifest.report;
        prefab.update_player(&report.clips, report.clips.len() > 1 && report.shader == crate::bake::Shader::Vatkit)?;
        if existing.as_ref() != Some(&prefab) {
            self.publication.put_text(path, &prefab.0.to_string())?;
        }
        Ok(())
    }

    /// For textures of a precision, or for the mesh. A preset that exists is the user's to change.
    pub fn put_preset(&mut self, path: &str, precision: Option<Precision>) -> Result<()> {
        self.put_meta(path, Importer::Preset)?;
        match precision {
            _ if self.dir.join(path).exists() => Ok(()),
            Some(precision) => {
                self.publication.put_text(path, &presets::for_texture(&stem(path), precision, self.project)?)
            }
            None => self.publication.put_text(path, &presets::for_mesh(&stem(path))?),
        }
    }

    pub fn put_data(&mut self, manifest: &Manifest, path: &str) -> Result<()> {
        let mut files = manifest.files.iter().filter(|file| file.path == path);
        files.try_for_each(|file| self.publication.put_staged(file, self.previous.wrote(self.dir, file) || self.force))
    }

    pub fn put_meta(&mut self, asset: &str, importer: Importer) -> Result<String> {
        self.put_edited_meta(asset, None, importer, |_| ())
    }

    /// Returns the asset's GUID.
    pub fn put_edited_meta(
        &mut self,
        asset: &str,
        moved_from: Option<&str>,
        importer: Importer,
        edit: impl FnOnce(&mut Meta),
    ) -> Result<String> {
        let path = meta::path_of(asset);
        let target = self.dir.join(&path);
        let existing = read_existing(&target, self.force, Meta::read)?;
        let inherited = || Meta::read(&self.dir.join(meta::path_of(moved_from?))).ok();
        let mut meta = match existing.clone().or_else(inherited) {
            Some(meta) if !importer.has_settings() || meta.yaml.root.get(importer.key()).is_some() => meta,
            Some(other_kind) => Meta::new(other_kind.guid, &importer.template())?,
            None => {
                Meta::new(meta::salvage_guid(&target).unwrap_or_else(|| self.new_guid(asset)), &importer.template())?
            }
        };
        importer.correct(&mut meta.yaml.root);
        edit(&mut meta);
        if existing.as_ref() != Some(&meta) {
            self.publication.put_text(&path, &meta.yaml.to_string())?;
        }
        Ok(meta.guid)
    }

    /// The same on every machine, and different for each path of a project.
    fn new_guid(&self, asset: &str) -> String {
        let place = match self.project {
            Some(project) => paths::relative(&self.dir.join(asset), &project.root),
            None => format!("{}:{asset}", self.name),
        };
        meta::guid_from(&(place + self.guid_salt))
    }
}

pub(super) fn stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
