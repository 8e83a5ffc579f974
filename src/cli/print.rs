//! Results as people read them.

use std::io::Write;
use std::path::Path;

use crate::clip::ObjectKind;
use crate::dress::Fitting;
use crate::engine::Published;
use crate::error::Error;
use crate::files::manifest::{Manifest, TextureFile};
use crate::pipeline::adopt::Adopted;
use crate::pipeline::dressing::Transferred;
use crate::pipeline::inspect::{BakeInfo, CacheInfo, Description, ExportInfo, ObjectInfo};
use crate::pipeline::verify::Verdict;
use crate::report::{Engine, Lod, MeasuredError};
use crate::text::{self, count, length, significant};
use crate::vat3::Mode;
use crate::vat3::axes::Target;
use crate::vat3::bounds::Embedded;

const OBJECTS_SHOWN: usize = 12;

/// A closed pipe is no failure of the command.
pub fn out(text: &str) {
    _ = writeln!(std::io::stdout(), "{text}");
}

pub fn message(text: &str) {
    _ = writeln!(std::io::stderr(), "{text}");
}

pub fn warning(text: &str) {
    _ = writeln!(std::io::stderr(), "warning: {text}");
}

pub fn error(error: &Error) {
    _ = writeln!(std::io::stderr(), "error: {error}\nhelp: {}", error.remedy);
}

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default()
}

/// A heading, and labelled lines below it.
struct Table(String);

impl Table {
    fn row(&mut self, label: &str, value: impl std::fmt::Display) {
        self.0 += &format!("\n  {label:<10} {value}");
    }

    fn rows(&mut self, label: &str, values: impl IntoIterator<Item = String>) {
        values.into_iter().enumerate().for_each(|(index, value)| self.row(if index == 0 { label } else { "" }, value));
    }

    fn manifest(&mut self, manifest: &Manifest) {
        let report = &manifest.report;
        let Target { axes, units_per_metre } = report.target;
        match report.engine {
            Engine::Custom => {
                self.row("engine", format_args!("custom: {axes} axes, {units_per_metre} units per metre"))
            }
            engine => self.row("engine", engine),
        }
        self.row("mode", format_args!("{}: {}", report.mode, report.mode_reason));
        self.row("frames", format_args!("{} at {} fps", report.frame_count, significant(report.fps, 5)));
        self.row("precision", format_args!("{}: {}", report.precision, report.precision_reason));
        self.row(
            "textures",
            format_args!("{}; {} on the GPU", sizes(&manifest.textures), text::bytes(manifest.texture_bytes)),
        );
        self.row("materials", text::some_of(manifest.materials.iter().map(|material| &material.slot)));
        self.row("error", measured(&report.error));
        let lod = |lod: &Lod| format!("{}, within {}", count(lod.triangle_count, "triangle"), length(lod.error));
        self.rows("garments", report.garments.iter().map(fitting));
        self.rows(
            "repair",
            report.repair.iter().map(|repair| {
                let [before, after] = [&repair.crossings_before, &repair.crossings_after]
                    .map(|counts| counts.iter().max().copied().unwrap_or(0));
                format!(
                    "up to {} on a frame before, {after} after; moved by up to {}",
                    count(before, "crossing"),
                    length(repair.largest_correction)
                )
            }),
        );
        self.rows("LODs", report.lods.iter().map(lod));
        self.rows(
            "offset",
            report.offset.map(|offset| format!("{} in the engine's axes and unit", report.target.point(offset) + 0.0)),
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
            Mode::Soft | Mode::Sprite => {}
        }
        self.rows("embedded", facts);
    }
}

fn sizes(textures: &[TextureFile]) -> String {
    textures.iter().map(|t| format!("{} {}×{}", t.role, t.width, t.height)).collect::<Vec<_>>().join(", ")
}

fn measured(error: &MeasuredError) -> String {
    let between =
        error.max_between_frames.map(|between| format!(", {} between frames", length(between))).unwrap_or_default();
    format!("at most {}{between}; normals within {:.2}°", length(error.max_position), error.max_normal_degrees)
}

pub fn published(published: &Published, dir: &Path) -> String {
    let (name, dir) = (&published.manifest.report.name, dir.display());
    let mut table = Table(match published.changed_files {
        0 => format!("{name} in {dir} is up to date"),
        changed => format!("Baked {name} into {dir} ({} written)", count(changed, "file")),
    });
    table.manifest(&published.manifest);
    table.0
}

fn fitting(Fitting { name, tally }: &Fitting) -> String {
    format!("{name}: {} matched, {} inpainted", count(tally.matched, "point"), tally.inpainted)
}

pub fn transferred(done: &Transferred) -> String {
    let mut table = Table(format!("Wrote {} with {}", done.path, count(done.joint_count, "joint")));
    table.rows("garments", done.garments.iter().map(fitting));
    table.0
}

pub fn planned(manifest: &Manifest, dir: &Path) -> String {
    let mut table = Table(format!("Would bake {} into {}; nothing was written", manifest.report.name, dir.display()));
    table.manifest(manifest);
    table.0
}

pub fn description(description: &Description) -> String {
    match description {
        Description::Cache(cache) => cache_description(cache),
        Description::Export(export) => export_description(export),
        Description::Bake(BakeInfo { manifest, embedded }) => {
            let mut table = Table(format!("{}, a bake", manifest.report.name));
            table.manifest(manifest);
            table.embedded(embedded, manifest.report.mode);
            table.rows("source", manifest.origin.sources.iter().map(|source| source.path.clone()));
            table.rows("warnings", manifest.report.warnings.iter().cloned());
            table.0
        }
    }
}

fn export_description(export: &ExportInfo) -> String {
    let mut table = Table(format!("{}, a Houdini export", export.name));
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
    table.0
}

pub fn adopted(adopted: &Adopted) -> String {
    let mut table = Table(match adopted.changed_files {
        0 => format!("{} is up to date", adopted.name),
        changed => format!("Adopted {} ({} written)", adopted.name, count(changed, "file")),
    });
    table.row("mode", adopted.mode);
    table.row("material", &adopted.material);
    table.0
}

fn cache_description(cache: &CacheInfo) -> String {
    let mut table = Table(format!("A cache of {}", count(cache.objects.len(), "object")));
    table.row("mode", format_args!("{}: {}", cache.mode, cache.mode_reason));
    let fps = significant(cache.fps, 5);
    table.row(
        "frames",
        format_args!("{} at {fps} fps, numbered {} to {}", cache.frame_count, cache.first_frame, cache.last_frame),
    );
    let topology = if cache.constant_topology { "constant" } else { "changing" };
    table.row("points", format_args!("{} on the first frame; {topology} topology", cache.point_count));
    table.rows(
        "size",
        cache.bounds_first.or(cache.bounds_last).map(|bounds| bounds.size().to_array().map(length).join(" × ")),
    );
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
    table.rows("warnings", cache.warnings.iter().cloned());
    table.0
}

pub fn verdict(verdict: &Verdict) -> String {
    let mut table = Table(match verdict.problems.len() {
        0 => format!("{} is in order", verdict.name),
        problems => format!("{} has {}", verdict.name, count(problems, "problem")),
    });
    table.rows("error", verdict.error.as_ref().map(measured));
    table.0
}
