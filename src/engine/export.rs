//! Publishes a bake: the mesh, textures and manifest that every engine gets, around the engine's own files.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{extras, unity, unreal};
use crate::bake::{Bake, Mesh};
use crate::error::{IoContext, Result};
use crate::files::manifest::{self, HashedFile, Manifest, Origin, TextureFile};
use crate::files::paths::{self, safe_name};
use crate::files::publish::Publication;
use crate::files::{data_file, fbx, image, read_existing};
use crate::progress::Progress;
use crate::recipe::choices::{MeshSuffix, Output};
use crate::recipe::{Compression, Settings};
use crate::report::{Engine, Report};
use crate::text;
use crate::texture::{Role, Texture};

#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub dir: &'a Path,
    pub bake: &'a Bake,
    pub report: &'a Report,
    pub origin: &'a Origin,
    /// Goes into new GUIDs, where the path alone would not make them unique.
    pub guid_salt: &'a str,
    /// The user's own materials, by slot.
    pub materials: &'a BTreeMap<String, PathBuf>,
    pub settings: &'a Settings,
}

impl Export<'_> {
    /// The path of the asset's file with this ending.
    pub(super) fn path(&self, folder: &str, ending: &str) -> String {
        let file = safe_name(&self.report.name) + ending;
        if self.settings.files.flat == Some(true) { file } else { format!("{folder}/{file}") }
    }

    fn writes(&self, role: Role) -> bool {
        match role {
            Role::Pos | Role::Pos2 => !self.settings.files.lacks(Output::Position),
            Role::Lookup => !self.settings.files.lacks(Output::Lookup),
            _ => true,
        }
    }

    /// Whether there is a material, and everything that it refers to.
    pub(super) fn is_complete(&self) -> bool {
        ![Output::Mesh, Output::Material].into_iter().any(|output| self.settings.files.lacks(output))
            && self.bake.textures.iter().all(|texture| self.writes(texture.role))
    }

    fn format(&self, texture: &Texture) -> image::Format {
        let Settings { textures, fluid, .. } = self.settings;
        image::Format::for_precision(
            texture.precision(),
            if texture.role == Role::Lookup { fluid.lookup_format } else { textures.image_format },
        )
    }
}

#[derive(Debug)]
pub struct Published {
    pub manifest: Manifest,
    /// Written or removed.
    pub changed_files: usize,
}

/// The bake that a new one replaces.
#[derive(Default)]
pub(super) struct Previous<'a> {
    pub manifest: Option<&'a Manifest>,
    /// What it wrote, the new one does not need, and nobody has altered.
    pub obsolete: Vec<&'a str>,
}

impl Previous<'_> {
    pub fn wrote(&self, dir: &Path, file: &HashedFile) -> bool {
        let is_same = |old: &HashedFile| paths::is_same(&dir.join(&old.path), &dir.join(&file.path));
        self.manifest.is_some_and(|manifest| manifest.files.iter().any(is_same))
    }
}

pub fn export(export: &Export, progress: &Progress) -> Result<Published> {
    let (dir, engine) = (export.dir, export.report.engine);
    let mut publication = Publication::begin(dir, progress)?;
    // Read under the lock, since another bake may have published a moment ago.
    let previous = read_existing(&manifest::path(dir, &export.report.name), export.settings.forces(), Manifest::read)?;
    let previous = previous.as_ref();

    let (mut manifest, images) = plan(export, previous)?;
    manifest.files = stage_data(&publication, export, &manifest, &images, progress)?;
    let previous = Previous { manifest: previous, obsolete: obsolete_files(&publication, &manifest, previous)? };
    match engine {
        Engine::Unity => unity::put_files(&mut publication, export, &mut manifest, &previous)?,
        Engine::Unreal | Engine::Custom => unreal::put_files(&mut publication, export, &manifest, &previous)?,
    }
    let manifest_file = manifest::file_name(&manifest.report.name);
    publication.put_text(&manifest_file, &manifest.to_json())?;
    // Only now, so that no manifest ever lists a missing file.
    for path in previous.obsolete {
        publication.remove(path);
        publication.remove(&unity::meta_path(path));
    }
    let changed_files = publication.commit()?;
    paths::respell(dir, super::published_files(&manifest).into_iter().chain([manifest_file]));
    Ok(Published { changed_files, manifest })
}

/// Levels are built around an asset's size, so a rebake must not change that unannounced.
fn change_of_unit(export: &Export, previous: &Manifest) -> Option<String> {
    let (unit, old) = (export.report.unit.as_ref()?, &previous.report);
    let ratio = f64::from(old.bounds.diagonal() / export.report.bounds.diagonal());
    // A manifest of 0.1.0 has no unit, but that version took a metre wherever this one finds another.
    let was = old
        .unit
        .as_ref()
        .map_or(if (ratio * unit.metres).log2().abs() < 1.0 { 1.0 } else { unit.metres }, |old| old.metres);
    let is_asked_for = export.settings.source_scale.is_some() || previous.origin.recipe.get("source_scale").is_some();
    let is_resized = (was / unit.metres).log2().abs() > 1.0 && (ratio * unit.metres / was).log2().abs() < 1.0;
    (is_resized && !is_asked_for).then(|| {
        let ([now, before], origin) = ([unit.metres, was].map(|metres| text::length(metres as f32)), &unit.origin);
        format!(
            "the unit was {before} and is {now} ({origin}), so the asset changes size; --source-scale {was} keeps it"
        )
    })
}

/// The manifest, but for its hashes and Unity's presets, and the image of each of its textures.
pub fn plan<'a>(export: &Export<'a>, previous: Option<&Manifest>) -> Result<(Manifest, Vec<Cow<'a, Texture>>)> {
    let (bake, settings, mut report) = (export.bake, export.settings, export.report.clone());
    let file = |texture: &Texture, suffix: &str| {
        TextureFile::of(texture, export.path("tex", &format!("_{}{suffix}.{}", texture.role, export.format(texture))))
    };
    let mut images =
        Vec::from_iter(bake.textures.iter().filter(|texture| export.writes(texture.role)).map(Cow::Borrowed));
    let texture_bytes = images.iter().map(|texture| texture.bytes().len() as u64).sum();
    let (textures, mut extra_textures) = (images.iter().map(|texture| file(texture, "")).collect(), Vec::new());
    for whole in &bake.textures {
        for (suffix, extra) in extras::cut(bake, whole, settings, &mut report.warnings)? {
            extra_textures.push(file(&extra, &suffix));
            images.push(Cow::Owned(extra));
        }
    }
    let (frames, rate) = (format!("_{}F", report.frame_count), format!("_{}FPS", (report.fps as f32).trunc()));
    let suffix = settings.files.mesh_suffix.map_or(String::new(), |suffix| match suffix {
        MeshSuffix::Frames => frames,
        MeshSuffix::Fps => rate,
        MeshSuffix::Both => frames + &rate,
    });
    report.warnings.extend(previous.and_then(|previous| change_of_unit(export, previous)));
    let has_mesh = !settings.files.lacks(Output::Mesh);
    let mut manifest = Manifest {
        format_version: manifest::FORMAT_VERSION,
        report,
        textures,
        extra_textures,
        texture_bytes,
        mesh_bytes: has_mesh.then(|| bake.lods.iter().map(Mesh::gpu_bytes).sum()),
        mesh: has_mesh.then(|| export.path("geo", &format!("_mesh{suffix}.fbx"))),
        materials: Vec::new(),
        prefab: None,
        presets: Vec::new(),
        origin: export.origin.clone(),
        files: Vec::new(),
        moved_from: previous.map(|previous| previous.moved_from.clone()).unwrap_or_default(),
    };
    match manifest.report.engine {
        _ if !export.is_complete() => {}
        Engine::Unity => unity::plan(export, &mut manifest, previous)?,
        Engine::Unreal | Engine::Custom => unreal::plan(export, &mut manifest),
    }
    use_external_materials(&mut manifest, export);
    Ok((manifest, images))
}

fn use_external_materials(manifest: &mut Manifest, export: &Export) {
    for file in &mut manifest.materials {
        if let Some(path) = export.materials.get(&file.slot) {
            (file.path, file.external) = (paths::relative(path, export.dir), true);
        }
    }
}

fn obsolete_files<'a>(publication: &Publication, new: &Manifest, old: Option<&'a Manifest>) -> Result<Vec<&'a str>> {
    let Some(old) = old else { return Ok(Vec::new()) };
    // Where the file system ignores case, two spellings may be one file.
    let is_needed = |old: &str| {
        new.files.iter().map(|file| &file.path).chain(&new.presets).any(|new| new.to_lowercase() == old.to_lowercase())
    };
    let mut obsolete = Vec::new();
    for file in &old.files {
        if !is_needed(&file.path) && publication.holds(file)? {
            obsolete.push(file.path.as_str());
        }
    }
    // Left behind, these would have an engine import data that is now in other axes.
    let descriptions = old.presets.iter().filter(|path| old.report.engine != Engine::Unity && !is_needed(path));
    Ok(obsolete.into_iter().chain(descriptions.map(String::as_str)).collect())
}

/// The mesh, the textures in their order, and the data file.
fn stage_data(
    publication: &Publication,
    export: &Export,
    manifest: &Manifest,
    images: &[Cow<Texture>],
    progress: &Progress,
) -> Result<Vec<HashedFile>> {
    let (bake, target, engine) = (export.bake, export.bake.target, export.report.engine);
    let write_mesh = |path: &Path| {
        let mut lods = bake.lods.clone();
        lods.iter_mut()
            .for_each(|mesh| mesh.convert_axes(|vector| target.axes.source_vector(vector), target.axes.handedness()));
        fbx::write(
            path,
            &lods,
            &super::mesh_material_names(engine, &bake.material_slots),
            target.units_per_metre,
            progress,
        )
    };
    let zip = export.settings.textures.compression != Some(Compression::None);
    progress.begin(
        "writing",
        manifest.mesh.iter().len()
            + images.iter().map(|image| 1 + export.format(image).write_steps(image)).sum::<usize>(),
    );
    let textures = manifest.all_textures().zip(images).map(|(file, image)| (&file.path, Some(image)));
    let mut work = Vec::from_iter(manifest.mesh.iter().map(|mesh| (mesh, None)).chain(textures).enumerate());
    // The slowest go first, so that the cores finish together. Only an EXR file can use more than one.
    let cost =
        |image: &Cow<Texture>| image.bytes().len() * if export.format(image) == image::Format::Exr { 1 } else { 8 };
    work.sort_by_key(|(_, (_, image))| std::cmp::Reverse(image.map_or(200 * bake.lods[0].positions.len(), cost)));
    let mut files = progress.advance(work.into_iter(), |(place, (file, image))| {
        let write = |path: &Path| {
            image.map_or_else(
                || write_mesh(path),
                |image| image::write(path, image, export.format(image), zip, progress),
            )
        };
        Ok((place, publication.stage(file, write)?))
    })?;
    files.sort_by_key(|(place, _)| *place);
    let mut files = Vec::from_iter(files.into_iter().map(|(_, file)| file));
    if export.settings.files.data_json.unwrap_or(engine != Engine::Unity) {
        // One line, so that no checkout can change its hash by converting line ends.
        let row = data_file::row(&bake.playback, target.axes).to_string();
        let write = |path: &Path| std::fs::write(path, row).or_cannot("write the file", path);
        files.push(publication.stage(&export.path("data", "_data.json"), write)?);
    }
    Ok(files)
}
