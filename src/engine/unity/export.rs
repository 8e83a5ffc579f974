//! Publishes a bake, keeping the GUIDs and the artist's edits of the one before.

use std::path::Path;

use super::importers::{self, Importer};
use super::material::Material;
use super::meta::{self, Meta};
use super::project::Project;
use crate::bake::Bake;
use crate::error::{Error, Result};
use crate::files::manifest::{self, HashedFile, Manifest, MaterialFile, Origin, TextureFile};
use crate::files::paths::{self, UniqueNames, safe_name};
use crate::files::publish::Publication;
use crate::files::{fbx, image, read_existing};
use crate::progress::Progress;
use crate::report::Report;
use crate::texture::Role;

pub const FOLDERS: [&str; 3] = ["geo", "tex", "unity"];
pub(super) const GAMMA_WARNING: &str = "the Unity project uses the Gamma colour space, in which the importer clamps negative \
    values in EXR textures; switch it to Linear in the Player settings, or bake with --precision 8bit";

pub struct Export<'a> {
    pub dir: &'a Path,
    pub bake: &'a Bake,
    pub report: Report,
    pub origin: Origin,
    /// Goes into new GUIDs, where the path alone would not make them unique.
    pub guid_salt: &'a str,
    pub zip: bool,
    pub force: bool,
}

#[derive(Debug)]
pub struct Published {
    pub manifest: Manifest,
    /// Written or removed.
    pub changed_files: usize,
}

pub fn export(export: Export, progress: &Progress) -> Result<Published> {
    let Export { dir, bake, report, origin, guid_salt, zip, force } = export;
    let publication = Publication::begin(dir, progress)?;
    // Read under the lock, since another bake may have published a moment ago.
    let previous = read_existing(&manifest::path(dir, &report.name), force, Manifest::read)?;
    let previous = previous.as_ref();
    let project = Project::around(dir);

    let mut manifest = plan(bake, report, origin, previous);
    if project.as_ref().is_some_and(Project::uses_gamma_space) && bake.textures.iter().any(|t| t.precision().is_hdr()) {
        manifest.report.warnings.push(GAMMA_WARNING.into());
    }
    manifest.files = stage_data(&publication, bake, &manifest, zip, progress)?;

    let name = safe_name(&manifest.report.name);
    let mut writer = Writer { publication, dir, name, guid_salt, project: project.as_ref(), previous, force };
    let obsolete = writer.obsolete_files(&manifest)?;
    for folder in FOLDERS {
        writer.put_meta(folder, Importer::Folder)?;
    }
    let texture_guids = writer.put_textures(&manifest, &obsolete)?;
    let material_guids = writer.put_materials(bake, &mut manifest, &texture_guids)?;
    writer.put_mesh(&manifest, &material_guids)?;
    let manifest_file = manifest::file_name(&manifest.report.name);
    writer.put_meta(&manifest_file, Importer::Json)?;
    writer.publication.put_text(&manifest_file, &manifest.to_json())?;
    // Only now, so that no manifest ever lists a missing file.
    for path in obsolete {
        writer.publication.remove(path);
        writer.publication.remove(&meta::path_of(path));
    }
    Ok(Published { changed_files: writer.publication.commit()?, manifest })
}

/// Every file that a bake consists of but its manifest, each `.meta` before its asset.
pub fn published_files(manifest: &Manifest) -> Vec<String> {
    let assets =
        manifest.files.iter().map(|file| &file.path).chain(manifest.materials.iter().map(|material| &material.path));
    let only_metas = FOLDERS.map(String::from).into_iter().chain([manifest::file_name(&manifest.report.name)]);
    assets
        .flat_map(|asset| [meta::path_of(asset), asset.clone()])
        .chain(only_metas.map(|path| meta::path_of(&path)))
        .collect()
}

/// The manifest, but for its hashes.
fn plan(bake: &Bake, report: Report, origin: Origin, previous: Option<&Manifest>) -> Manifest {
    let name = safe_name(&report.name);
    let textures = bake.textures.iter().map(|texture| TextureFile {
        role: texture.role,
        path: format!("tex/{name}_{}.{}", texture.role, image::extension(texture.precision())),
        width: texture.width,
        height: texture.height,
        precision: texture.precision(),
    });
    Manifest {
        format_version: manifest::FORMAT_VERSION,
        report,
        textures: textures.collect(),
        texture_bytes: bake.texture_bytes(),
        mesh: format!("geo/{name}_mesh.fbx"),
        materials: material_files(&name, &bake.material_slots, previous.map_or(&[], |previous| &previous.materials)),
        origin,
        files: Vec::new(),
        moved_from: previous.map(|previous| previous.moved_from.clone()).unwrap_or_default(),
    }
}

/// A slot keeps its file when the slots' order changes, because the artist's look is in that file.
fn material_files(name: &str, slots: &[String], previous: &[MaterialFile]) -> Vec<MaterialFile> {
    let mut taken = UniqueNames::default();
    let kept: Vec<_> =
        slots.iter().map(|slot| previous.iter().find(|file| file.slot == *slot && taken.reserve(&file.path))).collect();
    let first = format!("unity/{name}_mat.mat");
    let files = slots.iter().zip(kept).enumerate().map(|(index, (slot, kept))| {
        let path = match kept {
            Some(file) => file.path.clone(),
            None if index == 0 && taken.reserve(&first) => first.clone(),
            None => taken.numbered(&format!("unity/{name}_mat_{}", safe_name(slot)), ".mat"),
        };
        MaterialFile { slot: slot.clone(), path }
    });
    files.collect()
}

/// Names that the importer neither alters nor merges, so that the remaps find them.
fn fbx_material_names(manifest: &Manifest) -> Vec<String> {
    let mut taken = UniqueNames::default();
    manifest.materials.iter().map(|material| taken.numbered(&safe_name(&material.slot), "")).collect()
}

/// The mesh, then the textures in their order.
fn stage_data(
    publication: &Publication,
    bake: &Bake,
    manifest: &Manifest,
    zip: bool,
    progress: &Progress,
) -> Result<Vec<HashedFile>> {
    let write_mesh = |path: &Path| {
        let mut mesh = bake.lods.first().cloned().ok_or_else(|| Error::internal("the bake has no mesh"))?;
        mesh.convert_axes(|vector| bake.target.axes.source_vector(vector), bake.target.axes.handedness());
        fbx::write(path, &mesh, &fbx_material_names(manifest), progress)
    };
    progress.begin("writing", 1 + bake.textures.iter().map(|texture| 1 + image::write_steps(texture)).sum::<usize>());
    let textures = bake.textures.iter().zip(&manifest.textures).map(Some);
    progress.advance([None].into_iter().chain(textures), |texture| match texture {
        None => publication.stage(&manifest.mesh, write_mesh),
        Some((texture, file)) => publication.stage(&file.path, |path| image::write(path, texture, zip, progress)),
    })
}

/// Puts each `.meta` before its asset, or Unity could import the asset with a GUID and settings of its own.
pub(super) struct Writer<'a> {
    pub publication: Publication<'a>,
    pub dir: &'a Path,
    pub name: String,
    pub guid_salt: &'a str,
    pub project: Option<&'a Project>,
    pub previous: Option<&'a Manifest>,
    pub force: bool,
}

impl<'a> Writer<'a> {
    fn previous_files(&self) -> &'a [HashedFile] {
        self.previous.map_or(&[], |previous| &previous.files)
    }

    /// What the previous bake wrote, this one does not need, and nobody has altered.
    fn obsolete_files(&self, manifest: &Manifest) -> Result<Vec<&'a str>> {
        let mut obsolete = Vec::new();
        for old in self.previous_files() {
            // Where the file system ignores case, two spellings may be one file.
            let needed = manifest.files.iter().any(|new| new.path.to_lowercase() == old.path.to_lowercase());
            if !needed && self.publication.holds(old)? {
                obsolete.push(old.path.as_str());
            }
        }
        Ok(obsolete)
    }

    fn put_textures(&mut self, manifest: &Manifest, obsolete: &[&str]) -> Result<Vec<(Role, String)>> {
        let mut guids = Vec::new();
        for (texture, file) in manifest.textures.iter().zip(&manifest.files[1..]) {
            // A texture that changes between EXR and PNG takes its GUID along.
            let before = self.previous.and_then(|previous| previous.texture(texture.role)).map(|old| old.path.as_str());
            let moved_from = before.filter(|old| obsolete.contains(old));
            let importer = Importer::Texture(texture.precision, self.project);
            guids.push((texture.role, self.put_edited_meta(&file.path, moved_from, importer, |_| ())?));
            self.put_data(file)?;
        }
        Ok(guids)
    }

    fn put_materials(
        &mut self,
        bake: &Bake,
        manifest: &mut Manifest,
        textures: &[(Role, String)],
    ) -> Result<Vec<String>> {
        let old_mode = self.previous.map(|previous| previous.report.mode).filter(|&mode| mode != bake.mode);
        let mut guids = Vec::new();
        for MaterialFile { path, .. } in &manifest.materials {
            guids.push(self.put_meta(path, Importer::Material)?);
            let existing = read_existing(&self.dir.join(path), self.force, Material::read)?;
            let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
            let mut material = existing.clone().map_or_else(|| Material::new(&stem, bake.mode), Ok)?;
            material.set_name(&stem);
            material.update(bake.mode, old_mode.is_some(), &bake.playback, textures);
            if let (Some(old_mode), None) = (old_mode, material.stock_mode()) {
                manifest.report.warnings.push(format!(
                    "the mode changed from {old_mode} to {0}, but {path} keeps your own shader; give it one that plays {0}",
                    bake.mode
                ));
            }
            if existing.as_ref() != Some(&material) {
                self.publication.put_text(path, &material.0.to_string())?;
            }
        }
        Ok(guids)
    }

    fn put_mesh(&mut self, manifest: &Manifest, material_guids: &[String]) -> Result<()> {
        self.put_edited_meta(&manifest.mesh, None, Importer::Model, |meta| {
            for (name, guid) in fbx_material_names(manifest).iter().zip(material_guids) {
                importers::remap_material(&mut meta.yaml.root, name, guid);
            }
        })?;
        self.put_data(&manifest.files[0])
    }

    fn put_data(&mut self, file: &HashedFile) -> Result<()> {
        let ours = self.previous_files().iter().any(|old| old.path == file.path);
        self.publication.put_staged(file, ours || self.force)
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
