//! `NAME.bake.json`: what a bake consists of, how good it is and where it came from.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::tracking::Tracking;
use super::{paths, recorded_path};
use crate::error::{Error, IoContext, Result};
use crate::report::Report;
use crate::text;
use crate::texture::{Role, Texture};
use crate::vat3::Precision;

pub const FORMAT_VERSION: u32 = 1;
const ENDING: &str = ".bake.json";

/// Paths are relative to the manifest's folder, with forward slashes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    #[serde(flatten)]
    pub report: Report,
    pub textures: Vec<TextureFile>,
    /// First frames and single channels, which no material reads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extra_textures: Vec<TextureFile>,
    /// As the GPU holds them.
    pub texture_bytes: u64,
    pub mesh: Option<String>,
    /// The vertices and indices of all LODs, as the GPU holds them. Manifests of 0.1.0 lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mesh_bytes: Option<u64>,
    /// Empty for a bake that was made without a file that it needs to play.
    pub materials: Vec<MaterialFile>,
    #[serde(default)]
    pub prefab: Option<String>,
    #[serde(default)]
    pub presets: Vec<String>,
    #[serde(flatten)]
    pub origin: Origin,
    /// The mesh, the textures in their order, and the data file; editors rewrite the rest.
    pub files: Vec<HashedFile>,
    /// The places below a watched output folder that the bake, and its GUIDs, were moved from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moved_from: Vec<String>,
    #[serde(default, skip_serializing_if = "Tracking::is_empty")]
    pub tracking: Tracking,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextureFile {
    pub role: Role,
    pub path: String,
    pub width: usize,
    pub height: usize,
    pub precision: Precision,
}

impl TextureFile {
    pub fn of(texture: &Texture, path: String) -> Self {
        Self { role: texture.role, path, width: texture.width, height: texture.height, precision: texture.precision() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MaterialFile {
    /// As typed.
    pub slot: String,
    pub path: String,
    /// Whether the recipe names it. Such a material is the user's own, and may be anywhere.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub external: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub vatkit_version: String,
    pub recipe: serde_json::Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipe_file: Option<String>,
    pub sources: Vec<HashedFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HashedFile {
    pub path: String,
    pub hash: String,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&super::text::read(path)?).map_err(|error| error.in_file(path))
    }

    fn parse(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::input(format!("the manifest is damaged: {cause}"), "restore it, or bake again with --force")
        };
        let Versioned { format_version } = serde_json::from_str(json).map_err(|cause| damaged(&cause))?;
        if format_version > FORMAT_VERSION {
            let message = format!("a newer vatkit wrote this: format_version {format_version}, not {FORMAT_VERSION}");
            return Err(Error::input(message, "update vatkit"));
        }
        let manifest: Self = serde_json::from_str(json).map_err(|cause| damaged(&cause))?;
        // Where a file was moved to is believed only once its GUID has been found there.
        let Tracking { guids, moved, .. } = &manifest.tracking;
        let is_moved = |path| guids.contains_key(path) && moved.get(path).is_some_and(|was| paths::stays_inside(was));
        if let Some(path) = manifest.outputs().find(|&path| !paths::stays_inside(path) && !is_moved(path)) {
            return Err(damaged(&format!("it lists {path:?}, which is outside its folder")));
        }
        Ok(manifest)
    }

    pub fn to_json(&self) -> String {
        // Only a map whose keys are not text can fail, and there is none.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    pub fn plays(&self) -> bool {
        self.mesh.is_some() && !self.materials.is_empty()
    }

    pub fn all_textures(&self) -> impl Iterator<Item = &TextureFile> {
        self.textures.iter().chain(&self.extra_textures)
    }

    pub fn texture(&self, role: Role) -> Option<&TextureFile> {
        self.textures.iter().find(|texture| texture.role == role)
    }

    /// The materials, prefab and presets that vatkit made.
    pub fn own_documents(&self) -> impl Iterator<Item = &String> {
        let materials = self.materials.iter().filter(|material| !material.external).map(|material| &material.path);
        materials.chain(&self.prefab).chain(&self.presets)
    }

    /// The materials, prefab and presets that an earlier bake made, and this one has no use for.
    pub fn absent_documents(&self) -> impl Iterator<Item = &String> {
        let Tracking { absent_materials, absent_prefab, absent_presets, .. } = &self.tracking;
        absent_materials.iter().map(|material| &material.path).chain(absent_prefab).chain(absent_presets)
    }

    /// All that vatkit made for it, some more than once.
    pub fn outputs(&self) -> impl Iterator<Item = &String> {
        (self.mesh.iter())
            .chain(self.all_textures().map(|texture| &texture.path))
            .chain(self.own_documents())
            .chain(self.files.iter().map(|file| &file.path))
            .chain(self.absent_documents())
    }

    pub fn external_materials(&self) -> impl Iterator<Item = &String> {
        self.materials.iter().filter(|material| material.external).map(|material| &material.path)
    }

    /// Gives every file that it lists the path that `renamed` makes of its present one.
    pub fn rename_files(&mut self, renamed: impl Fn(&str) -> String) {
        let tracking = &mut self.tracking;
        let materials = self.materials.iter_mut().chain(&mut tracking.absent_materials);
        let paths = (self.textures.iter_mut().chain(&mut self.extra_textures).map(|texture| &mut texture.path))
            .chain(materials.map(|material| &mut material.path))
            .chain(self.prefab.iter_mut().chain(&mut tracking.absent_prefab))
            .chain(self.presets.iter_mut().chain(&mut tracking.absent_presets))
            .chain(self.files.iter_mut().map(|file| &mut file.path))
            .chain(&mut self.mesh);
        paths.for_each(|path| *path = renamed(path));
        for by_path in [&mut tracking.guids, &mut tracking.moved, &mut tracking.unedited] {
            *by_path = std::mem::take(by_path).into_iter().map(|(path, value)| (renamed(&path), value)).collect();
        }
    }
}

impl Origin {
    /// The recipe, or else the cache, that a bake in `dir` was made from.
    pub fn maker(&self, dir: &Path) -> Option<PathBuf> {
        let recorded = self.recipe_file.as_deref().or(self.recipe["source"].as_str())?;
        Some(paths::absolute(&dir.join(recorded_path::parse(recorded))))
    }
}

pub fn file_name(name: &str) -> String {
    paths::safe_name(name) + ENDING
}

/// `name` is the asset's, as typed.
pub fn path(dir: &Path, name: &str) -> PathBuf {
    dir.join(file_name(name))
}

/// The manifest of the bake that `path` is the folder of, or a file of.
pub fn find(path: &Path) -> Result<Option<PathBuf>> {
    if !path.is_dir() {
        return Ok(if asset_name(path).is_some() { Some(path.to_owned()) } else { owner(path) });
    }
    let mut manifests = manifests_in(path)?;
    if manifests.len() > 1 {
        let names = text::some_of(manifests.iter().filter_map(|manifest| manifest.file_name()?.to_str()));
        let message = format!("this folder holds {}: {names}", text::count(manifests.len(), "bake"));
        return Err(Error::input(message, "name one of these files instead of the folder").in_file(path));
    }
    Ok(manifests.pop())
}

fn owner(file: &Path) -> Option<PathBuf> {
    let file = paths::absolute(file);
    let asset = if file.extension()? == "meta" { file.with_extension("") } else { file };
    let file_name = asset.file_name()?.to_str()?;
    asset.ancestors().skip(1).take(2).find_map(|dir| {
        manifests_in(dir).ok()?.into_iter().find(|candidate| match Manifest::read(candidate) {
            Ok(manifest) => manifest.outputs().any(|output| *output == paths::relative(&asset, dir)),
            // Going by the name lets the caller report the damage.
            Err(_) => asset_name(candidate).is_some_and(|name| file_name.starts_with(&format!("{name}_"))),
        })
    })
}

pub fn manifests_in(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(dir).or_cannot("list the folder", dir)?;
    let mut found: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(|p| asset_name(p).is_some()).collect();
    found.sort();
    Ok(found)
}

/// Hidden files do not count: macOS leaves `._NAME` beside each file on a shared drive.
pub fn asset_name(manifest: &Path) -> Option<&str> {
    manifest.file_name()?.to_str()?.strip_suffix(ENDING).filter(|name| !name.starts_with('.'))
}
