//! Results as people read them.

use std::path::Path;

use glam::Vec3;

use super::adopt::Adopted;
use super::description::{BakeInfo, CacheInfo, Description, ExportInfo, ObjectInfo};
use super::verify::Verdict;
use crate::animation::{ObjectKind, Unit};
use crate::asset::axes::Target;
use crate::asset::manifest::{LayerEntry, Manifest, TextureFile};
use crate::asset::report::{EngineKind, Fitting, MeasuredError};
use crate::asset::{ClipRange, Embedded, Mode};
use crate::bake::dressing::Transferred;
use crate::base::text;
use crate::base::text::{count, length, significant};

use crate::engine::{self, Published};
use crate::recipe::Settings;
use serde::Deserialize;
use serde_json::Value;

const OBJECTS_SHOWN: usize = 12;
const JOINTS_ON_A_LINE: usize = 5;
/// In bytes.
const WORTH_SHRINKING: u64 = 250_000;

/// A heading, and labelled lines below it.
pub struct Table {
    heading: String,
    rows: Vec<(&'static str, String)>,
}

impl std::fmt::Display for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.heading)?;
        let mut last = "";
        self.rows.iter().try_for_each(|(label, value)| {
            let shown = if std::mem::replace(&mut last, label) == *label { "" } else { label };
            write!(f, "\n  {shown:<10} {value}")
        })
    }
}

impl Table {
    fn new(heading: String) -> Self {
        Self { heading, rows: Vec::new() }
    }

    fn row(&mut self, label: &'static str, value: impl std::fmt::Display) {
        self.rows.push((label, value.to_string()));
    }

    fn rows(&mut self, label: &'static str, values: impl IntoIterator<Item = String>) {
        values.into_iter().for_each(|value| self.row(label, value));
    }

    fn manifest(&mut self, manifest: &Manifest) {
        let report = &manifest.report;
        let Target { axes, units_per_metre } = report.target;
        match report.engine {
            EngineKind::Custom => {
                self.row("engine", format_args!("custom: {axes} axes, {units_per_metre} units per metre"))
            }
            engine => self.row("engine", engine),
        }
        let only = if let [only] = &manifest.layers[..] { Some(only) } else { None };
        match only {
            Some(only) => self.row("mode", format_args!("{}: {}", only.report.mode, only.report.mode_reason)),
            None => manifest.layers.iter().for_each(|layer| self.layer(layer, report.engine)),
        }
        self.row("frames", format_args!("{} at {} fps", report.frame_count, significant(report.fps, 5)));
        if report.clips.len() > 1
            || report.clips.iter().any(|clip| clip.loops || !clip.events.is_empty() || !clip.root_motion.is_empty())
        {
            self.rows("clips", report.clips.iter().map(clip));
        }
        if !report.sockets.is_empty() {
            self.row("sockets", text::some_of(report.sockets.iter().map(|socket| &socket.name)));
        }
        self.row("size", dimensions(report.size.unwrap_or(report.bounds.size())));
        self.rows("unit", report.unit.iter().map(unit));
        if let Some(layer @ LayerEntry { report, textures, .. }) = only {
            match compact(layer, manifest.report.engine) {
                Some(lines) => self.rows("compact", lines.into_iter().chain(following_normals(layer))),
                None => self.row("precision", format_args!("{}: {}", report.precision, report.precision_reason)),
            }
            self.row("textures", if textures.is_empty() { "none".to_owned() } else { sizes(textures) });
        }
        self.rows("animation", beside_vat3(manifest));
        self.row("memory", memory(manifest));
        if manifest.materials().next().is_some() {
            self.row("materials", text::some_of(manifest.materials().map(|material| &material.slot)));
        }
        if !manifest.maps.is_empty() {
            self.row("maps", text::some_of(manifest.maps.iter().map(|map| &map.name)));
        }
        self.row("error", measured(&manifest.error()));
        self.rows("garments", report.garments.iter().map(fitting));
        self.rows(
            "repair",
            manifest.layers.iter().flat_map(|layer| &layer.report.repair).map(|repair| {
                let [before, after] = [&repair.crossings_before, &repair.crossings_after]
                    .map(|counts| counts.iter().max().copied().unwrap_or(0));
                format!(
                    "up to {} on a frame before, {after} after; moved by up to {}",
                    count(before, "crossing"),
                    length(repair.largest_correction)
                )
            }),
        );
        for layer in &manifest.layers {
            let name = if only.is_some() { String::new() } else { format!("{}: ", layer.name) };
            self.rows(
                "LODs",
                layer.report.lods.iter().map(|lod| {
                    format!("{name}{}, within {}", count(lod.triangle_count, "triangle"), length(lod.error))
                }),
            );
        }
        self.rows(
            "offset",
            report.offset.map(|offset| format!("{} in the engine's axes and unit", report.target.point(offset) + 0.0)),
        );
    }

    /// Unity is the engine where nothing names one, which a mistyped `--out` must not hide.
    fn note_of_no_project(&mut self, manifest: &Manifest, dir: &Path) {
        if manifest.report.engine == EngineKind::Unity && engine::around(dir).is_none() {
            self.rows[0].1 += ": the folder is in no project";
        }
    }

    fn layer(&mut self, layer: &LayerEntry, engine: EngineKind) {
        let LayerEntry { name, report, objects, texture_bytes, .. } = layer;
        self.rows("layers", what_and_why(name, report.mode, objects, &report.mode_reason));
        self.rows("layers", compact(layer, engine).into_iter().flatten().map(|line| format!("  {line}")));
        let textures = if layer.packing().is_some() {
            format!("{} of compact textures", text::bytes(*texture_bytes))
        } else if report.mode.moves() {
            format!("{} of {} textures", text::bytes(*texture_bytes), report.precision)
        } else {
            "no textures".to_owned()
        };
        self.row(
            "layers",
            format_args!(
                "  {textures}; at most {} off, with a tolerance of {}",
                length(report.error.worst()),
                length(report.tolerance)
            ),
        );
    }

    fn embedded(&mut self, embedded: &Embedded, mode: Mode) {
        let mut facts = vec![
            format!("{} textures", if embedded.hdr { "HDR" } else { "8-bit" }),
            count(1 + usize::from(embedded.split_positions), "position texture"),
            format!("{} per frame", count(embedded.rows_per_frame, "row")),
            format!(
                "{:.1}% of the width and {:.1}% of the height used",
                embedded.used.x * 100.0,
                embedded.used.y * 100.0
            ),
            format!("largest scale {}", significant(embedded.max_scale.into(), 4)),
        ];
        match mode {
            Mode::Rigid => {
                facts.push(format!("largest spin {} turns per frame", significant(embedded.max_spin.into(), 4)))
            }
            Mode::Fluid => facts.push(format!("{} lookup table", if embedded.hdr_lookup() { "HDR" } else { "8-bit" })),
            Mode::Soft | Mode::Sprite | Mode::Static | Mode::Bones => {}
        }
        if embedded.flag {
            facts.push(if mode.remeshes() { "V in the colour's alpha" } else { "cuts" }.to_owned());
        }
        self.rows("embedded", facts);
    }
}

fn what_and_why(name: &str, mode: Mode, objects: &[String], reason: &str) -> [String; 2] {
    let label = if name == mode.to_string() { name.to_owned() } else { format!("{name} ({mode})") };
    [format!("{label}: {}", text::some_of(objects)), format!("  {reason}")]
}

/// A compact layer's form, and what it costs to play.
fn compact(layer: &LayerEntry, engine: EngineKind) -> Option<[String; 2]> {
    let (forward, depth) = layer.fetches.zip(layer.depth_fetches)?;
    let more = if engine == EngineKind::Unreal { "; a material of Unreal may load more" } else { "" };
    Some([
        layer.report.precision_reason.clone(),
        format!("a vertex reads at most {forward} texels in the forward pass, and {depth} for depth and shadows{more}"),
    ])
}

/// Explains an error of the normals that would otherwise be over the tolerance.
fn following_normals(LayerEntry { report, .. }: &LayerEntry) -> Option<String> {
    let is_loose = report.bones.is_some() && report.normal_tolerance.is_none();
    is_loose.then(|| {
        "normals turn with the joints, as in an engine; --normal-tolerance holds them to the posed surface".to_owned()
    })
}

fn beside_vat3(manifest: &Manifest) -> Option<String> {
    let bytes = manifest.animation_bytes.filter(|_| manifest.layers.iter().any(|layer| layer.packing().is_some()))?;
    let vat3: u64 = manifest.layers.iter().filter_map(|layer| layer.report.vat3_bytes.or(layer.animation_bytes)).sum();
    let ratio = significant(vat3 as f64 / bytes as f64, 2);
    Some(format!("{}; VAT 3.0 would take about {}, or {ratio} times as much", text::bytes(bytes), text::bytes(vat3)))
}

/// Halves and floats take at least twice the bytes of the records that replace them.
fn advice(manifest: &Manifest) -> Option<String> {
    let is_wide = |layer: &&LayerEntry| layer.packing().is_none() && layer.report.precision.is_hdr();
    let bytes: u64 = manifest.layers.iter().filter(is_wide).map(|layer| layer.texture_bytes).sum();
    let recipe: Settings = Settings::deserialize(Value::Object(
        manifest
            .origin
            .recipe
            .as_object()?
            .iter()
            .filter(|(key, _)| Settings::keys().contains(key))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    ))
    .ok()?;
    let is_free = recipe.size.encoding.is_none() && recipe.only_vat3().is_none();
    (is_free && bytes >= WORTH_SHRINKING).then(|| {
        format!(
            "--encoding compact usually takes under half of these {}, within the same tolerance",
            text::bytes(bytes)
        )
    })
}

fn sizes(textures: &[TextureFile]) -> String {
    textures.iter().map(|t| format!("{} {}×{}", t.role, t.width, t.height)).collect::<Vec<_>>().join(", ")
}

fn memory(manifest: &Manifest) -> String {
    let textures = text::bytes(manifest.texture_bytes);
    match manifest.mesh_bytes {
        Some(mesh) => {
            let all = text::bytes(manifest.texture_bytes + mesh);
            format!("{all} on the GPU: {textures} of textures and {} of mesh", text::bytes(mesh))
        }
        None => format!("{textures} of textures on the GPU"),
    }
}

/// A side that is only rounding is 0.
fn dimensions(size: Vec3) -> String {
    size.to_array().map(|side| length(if side < 1e-6 * size.max_element() { 0.0 } else { side })).join(" × ")
}

fn unit(Unit { metres, origin, .. }: &Unit) -> String {
    format!("{} m: {origin}", significant(*metres, 6))
}

fn clip(clip: &ClipRange) -> String {
    let mut line = format!("{}: {} at {} fps", clip.name, count(clip.frame_count, "frame"), significant(clip.fps, 5));
    if clip.loops {
        line += &clip
            .seam
            .map_or(", a loop".to_owned(), |seam| format!(", a loop with a last step of {}", length(seam as f32)));
    }
    if let Some(way) = clip.root_motion.last() {
        line += &format!("; it travels {}", length(if way.length() < 1e-5 { 0.0 } else { way.length() }));
    }
    if !clip.events.is_empty() {
        line += &format!("; {}", count(clip.events.len(), "event"));
    }
    line
}

fn measured(error: &MeasuredError) -> String {
    let mut positions = format!("at most {}", length(error.worst()));
    if error.worst() > error.max_position {
        positions += &format!(" between frames, and {} on them", length(error.max_position));
    } else if error.max_between_frames.is_some() {
        positions += ", also between frames";
    }
    format!("{positions}; normals within {:.2}°", error.max_normal_degrees)
}

pub fn published(published: &Published) -> Table {
    let (name, dir) = (&published.manifest.report.name, published.dir.display());
    let mut table = Table::new(match published.changed_files {
        0 => format!("{name} in {dir} is up to date"),
        changed => format!("Baked {name} into {dir} ({} written)", count(changed, "file")),
    });
    table.manifest(&published.manifest);
    table.note_of_no_project(&published.manifest, &published.dir);
    table.rows("smaller", advice(&published.manifest));
    table
}

fn fitting(Fitting { name, tally }: &Fitting) -> String {
    format!("{name}: {} matched, {} inpainted", count(tally.matched, "point"), tally.inpainted)
}

pub fn transferred(done: &Transferred) -> Table {
    let mut table = Table::new(format!("Wrote {} with {}", done.path, count(done.joint_count, "joint")));
    table.rows("garments", done.garments.iter().map(fitting));
    table
}

pub fn planned(manifest: &Manifest, dir: &Path) -> Table {
    let mut table =
        Table::new(format!("Would bake {} into {}; nothing was written", manifest.report.name, dir.display()));
    table.manifest(manifest);
    table.note_of_no_project(manifest, dir);
    table
}

pub fn description(description: &Description) -> Table {
    match description {
        Description::Cache(cache) => cache_description(cache),
        Description::Export(export) => export_description(export),
        Description::Bake(BakeInfo { manifest, embedded }) => {
            let mut table = Table::new(format!("{}, a bake", manifest.report.name));
            table.manifest(manifest);
            embedded.iter().for_each(|embedded| table.embedded(embedded, manifest.layers[0].report.mode));
            table.rows("source", manifest.origin.sources.iter().map(|source| source.path.clone()));
            table.rows("warnings", manifest.report.warnings.iter().cloned());
            table
        }
    }
}

/// For a preview, which lists layers, textures, materials and warnings in its own way. A label's values are on lines of their own.
pub fn facts(described: &Description) -> Vec<(&'static str, String)> {
    let mut rows = description(described).rows;
    rows.retain(|(label, _)| {
        !["textures", "memory", "materials", "layers", "maps", "warnings", "source", "files"].contains(label)
    });
    let joined = |run: &[(&'static str, String)]| (run[0].0, Vec::from_iter(run.iter().map(|row| &*row.1)).join("\n"));
    rows.chunk_by(|a, b| a.0 == b.0).map(joined).collect()
}

fn export_description(export: &ExportInfo) -> Table {
    let mut table = Table::new(format!("{}, a Houdini export", export.name));
    table.row("mode", format_args!("{}: {}", export.mode, export.mode_reason));
    table.row("axes", format_args!("{}: {}", export.axes, export.axes_reason));
    table.row("units", format_args!("{} per metre", export.units_per_metre));
    let rate = export.fps.map_or("an unknown rate".into(), |fps| format!("{} fps", significant(fps.into(), 5)));
    table.row("frames", format_args!("{} at {rate}", export.frame_count));
    table.row("textures", sizes(&export.textures));
    table.row("bounds", format_args!("{} to {}", export.coded_bounds.min, export.coded_bounds.max));
    table.embedded(&export.embedded, export.mode);
    table.rows("files", [&export.mesh].into_iter().chain(&export.material).chain(&export.data).cloned());
    table.rows("warnings", export.warnings.iter().cloned());
    table
}

pub fn adopted(adopted: &Adopted) -> Table {
    let mut table = Table::new(match adopted.changed_files {
        0 => format!("{} is up to date", adopted.name),
        changed => format!("Adopted {} ({} written)", adopted.name, count(changed, "file")),
    });
    table.row("mode", adopted.mode);
    table.row("material", &adopted.material);
    table
}

fn cache_description(cache: &CacheInfo) -> Table {
    let mut table = Table::new(format!("A cache of {}", count(cache.objects.len(), "object")));
    table.row("mode", format_args!("{}: {}", cache.mode, cache.mode_reason));
    for layer in cache.layers.iter().filter(|_| cache.layers.len() > 1) {
        table.rows("layers", what_and_why(&layer.name, layer.mode, &layer.objects, &layer.mode_reason));
    }
    let fps = significant(cache.fps, 5);
    let all: usize = cache.clips.iter().map(|clip| clip.frame_count).sum();
    let in_clips = if cache.clips.len() > 1 { format!("; the clips have {all} in all") } else { String::new() };
    table.row(
        "frames",
        format_args!(
            "{} at {fps} fps, numbered {} to {}{in_clips}",
            cache.frame_count, cache.first_frame, cache.last_frame
        ),
    );
    if cache.clips.len() > 1 {
        table.rows("clips", cache.clips.iter().map(clip));
    }
    let changing = cache.objects.iter().filter(|object| !object.constant_topology);
    let (clouds, meshes): (Vec<_>, Vec<_>) = changing.partition(|object| object.kind == ObjectKind::Points);
    let changes = match (meshes.is_empty(), clouds.is_empty()) {
        (true, true) => "constant topology",
        (true, false) => "particles come and go",
        (false, _) if cache.layers.iter().any(|layer| layer.mode.remeshes()) => "changing topology",
        (false, _) => "the file lets its topology change",
    };
    table.row("points", format_args!("{} on the first frame; {changes}", cache.point_count));
    table.row("size", dimensions(cache.size));
    table.row("unit", unit(&cache.unit));
    let object = |object: &ObjectInfo| {
        let faces = (object.kind != ObjectKind::Points).then(|| count(object.face_count, "face"));
        let facts: Vec<String> =
            [count(object.point_count, "point")].into_iter().chain(faces).chain(object.attributes.clone()).collect();
        format!("{}: {}", object.path, facts.join(", "))
    };
    let more = cache
        .objects
        .len()
        .checked_sub(OBJECTS_SHOWN + 1)
        .map(|more| format!("and {} more; --json lists all", more + 1));
    table.rows("objects", cache.objects.iter().take(OBJECTS_SHOWN).map(object).chain(more));
    table.rows("materials", (!cache.material_slots.is_empty()).then(|| text::some_of(&cache.material_slots)));
    table.rows("joints", cache.joints.chunks(JOINTS_ON_A_LINE).map(|names| names.join(", ")));
    table.rows("warnings", cache.warnings.iter().cloned());
    table
}

pub fn verdict(verdict: &Verdict) -> Table {
    let mut table = Table::new(match verdict.problems.len() {
        0 => format!("{} is in order", verdict.name),
        problems => format!("{} has {}", verdict.name, count(problems, "problem")),
    });
    table.rows("error", verdict.error.as_ref().map(measured));
    table.rows("layers", verdict.layers.iter().map(|layer| format!("{}: {}", layer.name, measured(&layer.error))));
    table
}
