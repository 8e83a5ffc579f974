//! Publishes a bake: the mesh, textures and manifest that every engine gets, around the engine's own files.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::check::check_engine_files;
use super::previous::{Previous, is_as_written, shader_mode};
use super::{Site, extras, unity, unreal};
use crate::bake::{Bake, Mesh};
use crate::error::{Error, IoContext, Result};
use crate::files::manifest::{self, HashedFile, Manifest, Origin, TextureFile};
use crate::files::paths::{self, safe_name};
use crate::files::publish::Publication;
use crate::files::tracking::Tracking;
use crate::files::{self, data_file, fbx, image};
use crate::progress::Progress;
use crate::recipe::choices::{MeshSuffix, Output};
use crate::recipe::{Compression, Settings};
use crate::report::{Engine, Report};
use crate::text;
use crate::texture::{Role, Texture};

#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub site: &'a Site<'a>,
    pub bake: &'a Bake,
    pub report: &'a Report,
    pub origin: &'a Origin,
    /// The user's own materials, by slot.
    pub materials: &'a BTreeMap<String, PathBuf>,
    pub settings: &'a Settings,
    /// The files that the artist has moved, each with the path that it had.
    pub moved: &'a BTreeMap<String, String>,
}

impl<'a> Export<'a> {
    /// The same, leaving the files of a `previous` bake where they are.
    fn after(&self, previous: Option<&'a Manifest>) -> Self {
        match previous {
            Some(previous) if self.report.engine == Engine::Unity => Self { moved: &previous.tracking.moved, ..*self },
            _ => *self,
        }
    }

    /// The path that vatkit gives the asset's file with this ending.
    pub(super) fn given_path(&self, folder: &str, ending: &str) -> String {
        let file = safe_name(&self.site.name) + ending;
        if self.settings.files.flat == Some(true) { file } else { format!("{folder}/{file}") }
    }

    /// The same, or where the artist has put that file, in whatever format it has now.
    pub(super) fn path(&self, folder: &str, ending: &str) -> String {
        let given = self.given_path(folder, ending);
        let is_it = |was: &String| {
            Path::new(was).file_stem() == Path::new(&given).file_stem() && is_preset(was) == is_preset(&given)
        };
        self.moved
            .iter()
            .find(|(_, was)| is_it(was))
            .map_or_else(|| given.clone(), |(now, _)| in_format_of(now, &given))
    }

    /// That of a material that the recipe names, which the artist may have moved since.
    pub(super) fn external_path(&self, named: &Path) -> String {
        let path = paths::relative_link(named, &self.site.dir);
        let moved = self.moved.iter().find(|(_, was)| **was == path && !named.exists());
        moved.map_or(path.clone(), |(now, _)| now.clone())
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

/// The mesh's preset has the mesh's name.
fn is_preset(path: &str) -> bool {
    path.ends_with(".preset")
}

fn in_format_of(path: &str, other: &str) -> String {
    paths::slashed(&Path::new(path).with_extension(Path::new(other).extension().unwrap_or_default()))
}

#[derive(Debug)]
pub struct Published {
    pub dir: PathBuf,
    /// Its warnings also have those that concern only this publication, which the file leaves out.
    pub manifest: Manifest,
    /// Written or removed.
    pub changed_files: usize,
    /// What keeps it from playing even so.
    pub problems: Vec<Error>,
}

pub fn export(export: &Export) -> Result<Published> {
    let (site, force) = (export.site, export.settings.forces());
    let mut publication = Publication::begin(&site.dir, site.progress)?;
    // Read under the lock, since another bake may have published a moment ago.
    let old = previous_manifest(export)?;
    let export = &export.after(old.as_ref());
    let (mut manifest, images) = planned(export, old.as_ref())?;
    manifest.files = stage_data(&publication, export, &manifest, &images, site.progress)?;
    let mut previous = Previous { force, is_lost: files::is_blank(&site.manifest_path()), ..Previous::default() };
    let mut notes = Vec::new();
    if let Some(old) = &old {
        (previous.manifest, previous.is_copy) = (Some(old), unity::is_copy(site, old)?);
        previous.obsolete = obsolete_files(&publication, site, &manifest, old, &mut notes)?;
        manifest.tracking.moved = moved_files(&manifest, old);
        if export.settings.mode.and_then(|choice| choice.fixed()).is_none() {
            manifest.tracking.shader_mode = shader_mode(site, old)?.filter(|own| own.mode != manifest.report.mode);
        }
    }
    notes.extend(match manifest.report.engine {
        Engine::Unity => unity::put_files(&mut publication, export, &mut manifest, &previous)?,
        Engine::Unreal | Engine::Custom => unreal::put_files(&mut publication, export, &mut manifest, &previous)?,
    });
    publication.flush_first(&site.file);
    publication.put_text(&site.file, &manifest.to_json())?;
    // Only now, so that no manifest ever lists a missing file.
    for path in previous.obsolete {
        publication.remove(path);
        publication.remove(&unity::meta_path(path));
    }
    let changed_files = publication.commit()?;
    paths::respell(&site.dir, super::published_files(&manifest, &site.file).into_iter().chain([site.file.clone()]));

    // It is too late to be cancelled.
    let problems = check_engine_files(site, &manifest, &[]).unwrap_or_default();
    notes.extend(problems.iter().map(|problem| format!("{problem}; {}", problem.remedy)));
    manifest.report.warnings.extend(notes);
    Ok(Published { dir: site.dir.clone(), changed_files, manifest, problems })
}

/// The manifest that [`export`] would write, but for its hashes and GUIDs.
pub fn plan(export: &Export) -> Result<Manifest> {
    let old = previous_manifest(export)?;
    Ok(planned(&export.after(old.as_ref()), old.as_ref())?.0)
}

fn previous_manifest(export: &Export) -> Result<Option<Manifest>> {
    let mut previous = export.site.previous(export.settings.forces())?;
    if let Some(previous) = &mut previous {
        unity::name_slots(export, previous);
    }
    Ok(previous)
}

/// Those of the `new` bake that are where the artist put them, each with the path that it would have otherwise.
fn moved_files(new: &Manifest, old: &Manifest) -> BTreeMap<String, String> {
    let mut moved = BTreeMap::new();
    for path in new.outputs().chain(new.external_materials()) {
        let earlier = old.all_textures().map(|texture| &texture.path).find(|old| in_format_of(old, path) == *path);
        let given = old.tracking.moved.get(path).or(earlier.and_then(|earlier| old.tracking.moved.get(earlier)));
        moved.extend(given.map(|given| (path.clone(), in_format_of(given, path))));
    }
    moved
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

/// The manifest, but for its hashes and GUIDs, and the image of each of its textures.
fn planned<'a>(export: &Export<'a>, previous: Option<&Manifest>) -> Result<(Manifest, Vec<Cow<'a, Texture>>)> {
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
    report.name.clone_from(&export.site.name);
    let has_mesh = !settings.files.lacks(Output::Mesh);
    let moved_mesh = previous.and_then(|old| old.mesh.clone()).filter(|mesh| export.moved.contains_key(mesh));
    let mut manifest = Manifest {
        format_version: manifest::FORMAT_VERSION,
        report,
        textures,
        extra_textures,
        texture_bytes,
        mesh_bytes: has_mesh.then(|| bake.lods.iter().map(Mesh::gpu_bytes).sum()),
        mesh: has_mesh.then(|| moved_mesh.unwrap_or_else(|| export.given_path("geo", &format!("_mesh{suffix}.fbx")))),
        materials: Vec::new(),
        prefab: None,
        presets: Vec::new(),
        origin: export.origin.clone(),
        files: Vec::new(),
        moved_from: previous.map(|previous| previous.moved_from.clone()).unwrap_or_default(),
        tracking: Tracking::default(),
    };
    match manifest.report.engine {
        _ if !export.is_complete() => {}
        Engine::Unity => unity::plan(export, &mut manifest, previous)?,
        Engine::Unreal | Engine::Custom => unreal::plan(export, &mut manifest),
    }
    use_external_materials(&mut manifest, export);
    if let Some(previous) = previous {
        manifest.tracking.former_presets.clone_from(&previous.tracking.former_presets);
        unity::carry_over(export, &mut manifest, previous);
    }
    Ok((manifest, images))
}

fn use_external_materials(manifest: &mut Manifest, export: &Export) {
    for file in &mut manifest.materials {
        if let Some(path) = export.materials.get(&file.slot) {
            (file.path, file.external) = (export.external_path(path), true);
        }
    }
}

fn obsolete_files<'a>(
    publication: &Publication,
    site: &Site,
    new: &Manifest,
    old: &'a Manifest,
    notes: &mut Vec<String>,
) -> Result<Vec<&'a str>> {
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
    for path in old.presets.iter().filter(|path| old.report.engine != Engine::Unity && !is_needed(path)) {
        if is_as_written(&site.dir, old, path) {
            obsolete.push(path);
        } else if site.dir.join(path).exists() {
            notes.push(format!("{path} was edited, so it stays, though it no longer fits the bake; delete it"));
        }
    }
    Ok(obsolete)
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
