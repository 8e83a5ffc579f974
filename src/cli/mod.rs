//! The `vatkit` program: its arguments, and what each command calls.

mod folders;
mod print;
mod terminal;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use serde_json::json;

use crate::error::{Error, ErrorKind, Result};
use crate::pipeline::stored::{self, Hints, pose_as_obj};
use crate::pipeline::{self, adopt, inspect, summary, verify};
use crate::progress::Progress;
use crate::recipe::{Recipe, Settings, groups};
use crate::source::usd;
use crate::text;
use crate::watch::Task;

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;
const INTERRUPTED: u8 = 130;

/// Bakes geometry caches into vertex animation textures (VAT 3.0), and measures the result.
#[derive(Parser)]
#[command(name = "vatkit", version, max_term_width = 120)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Print only JSON on standard output, for a failure too
    #[arg(long, global = true, help_heading = "Options")]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Asset(AssetCommand),
    /// Bake what is stale below a folder
    Build {
        #[command(flatten)]
        folders: folders::Folders,
        /// Write nothing, and exit with 1 if anything is stale
        #[arg(long)]
        check: bool,
    },
    /// Build, then keep the output current as caches and recipes change
    Watch {
        #[command(flatten)]
        folders: folders::Folders,
        /// Scan at intervals instead of relying on file events, as a network share needs
        #[arg(long)]
        poll: bool,
    },
    #[command(name = usd::COMMAND, hide = true)]
    RecordUsd {
        #[arg(long, value_parser = [env!("CARGO_PKG_VERSION")])]
        reader_version: String,
        file: PathBuf,
    },
}

#[derive(Subcommand)]
enum AssetCommand {
    /// Bake a cache into a mesh, textures, materials and import settings
    Bake {
        /// A cache (Alembic, FBX, glTF, USD, PC2, MDD, Maya), a sequence (flag_####.obj, or its folder), or a recipe (NAME.vatkit)
        source: PathBuf,
        /// The folder to write to [default: ./NAME_vat]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Give the textures' sizes, their memory and the error, and write nothing
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        settings: Box<Settings>,
    },
    /// Give garments a body's skin weights, and write them with the skeleton as glTF
    TransferWeights {
        /// A skinned FBX, glTF or USD file, or a recipe
        body: PathBuf,
        /// The .glb or .gltf file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Replace a file that vatkit did not write
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        transfer: Box<groups::Transfer>,
    },
    /// Describe a cache, a bake or a Houdini export
    Inspect {
        /// A cache, a recipe, or the folder or any file of a bake or an export
        path: PathBuf,
        #[command(flatten)]
        hints: Hints,
    },
    /// Write one pose of a bake or a Houdini export as an OBJ file, in source space
    Decode {
        /// A bake's folder, or any of its files
        bake: PathBuf,
        /// Counted from 0; may be fractional
        #[arg(long, default_value = "0", allow_negative_numbers = true)]
        frame: f64,
        /// The clip that --frame counts within [default: it counts through all]
        #[arg(long, value_name = "NAME")]
        clip: Option<String>,
        /// The file to write
        #[arg(long, value_name = "FILE.obj")]
        out: PathBuf,
        /// Replace a file that vatkit did not write
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        hints: Hints,
    },
    /// Check a bake's files, its import settings, and its error against the source; or name a Houdini export's flaws
    Verify {
        /// A bake's folder, or any of its files
        bake: PathBuf,
        #[command(flatten)]
        hints: Hints,
    },
    /// Write a web page that plays a bake or a Houdini export, and shows a bake's error
    Preview {
        /// A bake's folder, or any of its files
        bake: PathBuf,
        /// The file to write [default: ./NAME_preview.html]
        #[arg(long, value_name = "FILE.html")]
        out: Option<PathBuf>,
        /// Replace a file that vatkit did not write
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        hints: Hints,
    },
    /// Install or upgrade the Unity package or the Unreal plugin in a project, with the native library and this program
    Setup {
        /// The project's folder, or its .uproject file
        project: PathBuf,
        /// The shared library to install [default: the one beside this program]
        #[arg(long, value_name = "FILE")]
        library: Option<PathBuf>,
        /// Replace a newer version of the package
        #[arg(long)]
        force: bool,
    },
    /// Give a Houdini export for Unity or Unreal its import settings and a complete material
    Adopt {
        /// An export's folder, or any of its files
        export: PathBuf,
        /// Replace a material or .meta file that cannot be read
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        hints: Hints,
    },
}

/// What a command that ran to its end has to say.
struct Outcome {
    json: String,
    text: String,
    warnings: Vec<String>,
    problems: Vec<Error>,
    failed: bool,
}

impl Outcome {
    fn new(json: &impl serde::Serialize, text: impl ToString) -> Self {
        Self {
            json: print::json(json),
            text: text.to_string(),
            warnings: Vec::new(),
            problems: Vec::new(),
            failed: false,
        }
    }
}

pub fn main() -> ExitCode {
    let Arguments { command, json } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return usage_error(&error),
    };
    let one_line = matches!(command, Command::Watch { .. });
    usd::use_own_program();
    let outcome = match command {
        Command::RecordUsd { file, .. } => return ExitCode::from(if usd::record(&file).is_ok() { 0 } else { FAILED }),
        Command::Asset(command) => terminal::run(|progress| run(command, progress)),
        Command::Build { folders, check } => {
            folders::run(folders, if check { Task::Check } else { Task::Build }, false, json)
        }
        Command::Watch { folders, poll } => folders::run(folders, Task::Watch, poll, json),
    };
    ExitCode::from(match outcome {
        Ok(outcome) => {
            outcome.warnings.iter().for_each(|warning| print::warning(warning));
            outcome.problems.iter().for_each(print::error);
            print::out(if json { &outcome.json } else { &outcome.text });
            if outcome.failed { FAILED } else { 0 }
        }
        Err(error) => {
            print::error(&error);
            if json {
                let failure = json!({ "error": error });
                print::out(&if one_line { failure.to_string() } else { print::json(&failure) });
            }
            if error.kind == ErrorKind::Cancelled { INTERRUPTED } else { FAILED }
        }
    })
}

fn usage_error(error: &clap::Error) -> ExitCode {
    _ = error.print();
    if !error.use_stderr() {
        return ExitCode::SUCCESS;
    }
    if std::env::args_os().any(|argument| argument == "--json") {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        print::out(&print::json(&json!({ "error": Error::settings(cause, "see `vatkit --help`") })));
    }
    ExitCode::from(BAD_USAGE)
}

fn run(command: AssetCommand, progress: &Progress) -> Result<Outcome> {
    match command {
        AssetCommand::Bake { source, out, dry_run, settings } => {
            let recipe = Recipe::load(&source, &settings)?;
            let dir = out.unwrap_or_else(|| pipeline::default_folder(&recipe));
            if dry_run {
                let manifest = pipeline::dry_run(&recipe, &dir, progress)?;
                let outcome = Outcome::new(&manifest, summary::planned(&manifest, &dir));
                return Ok(Outcome { warnings: manifest.report.warnings, ..outcome });
            }
            let published = pipeline::publish(&recipe, &dir, progress)?;
            let outcome = Outcome::new(&published.manifest, summary::published(&published, &dir));
            Ok(Outcome { warnings: published.manifest.report.warnings, ..outcome })
        }
        AssetCommand::TransferWeights { body, out, force, transfer } => {
            let recipe = Recipe::load(&body, &Settings { transfer: *transfer, ..Settings::forced(force) })?;
            let done = pipeline::dressing::transfer_weights(&recipe, &out, progress)?;
            Ok(Outcome { warnings: done.warnings.clone(), ..Outcome::new(&done, summary::transferred(&done)) })
        }
        AssetCommand::Inspect { path, hints } => {
            let description = inspect::inspect(&path, &hints, progress)?;
            Ok(Outcome::new(&description, summary::description(&description)))
        }
        AssetCommand::Decode { bake, frame, clip, out, force, hints } => {
            decode(&bake, &hints, clip.as_deref(), frame, &out, force, progress)
        }
        AssetCommand::Verify { bake, hints } => {
            let verdict = verify::verify(&bake, &hints, progress)?;
            let outcome = Outcome::new(&verdict, summary::verdict(&verdict));
            Ok(Outcome { failed: !verdict.ok, problems: verdict.problems, warnings: verdict.warnings, ..outcome })
        }
        AssetCommand::Preview { bake, out, force, hints } => {
            let done = crate::preview::write(&bake, &hints, out, force, progress)?;
            let text = format!("Wrote {} ({}); open it in a browser", done.path, text::bytes(done.bytes));
            Ok(Outcome { warnings: done.warnings.clone(), ..Outcome::new(&done, text) })
        }
        AssetCommand::Setup { project, library, force } => {
            let done = crate::engine::setup(&project, library.as_deref(), force, progress)?;
            let text = match done.changed_files {
                0 => format!("{} is up to date", done.package),
                changed => format!(
                    "Installed version {} in {} ({} changed)",
                    done.version,
                    done.package,
                    text::count(changed, "file")
                ),
            };
            Ok(Outcome { warnings: done.warnings.clone(), ..Outcome::new(&done, text) })
        }
        AssetCommand::Adopt { export, force, hints } => {
            let adopted = adopt::adopt(&export, &hints, force, progress)?;
            let outcome = Outcome::new(&adopted, summary::adopted(&adopted));
            let remaining = adopted.remaining.iter().map(|flaw| format!("{flaw}; {}", flaw.remedy));
            Ok(Outcome { warnings: remaining.chain(adopted.warnings).collect(), ..outcome })
        }
    }
}

fn decode(
    bake: &Path,
    hints: &Hints,
    clip: Option<&str>,
    frame: f64,
    out: &Path,
    force: bool,
    progress: &Progress,
) -> Result<Outcome> {
    /// Marks the files that a later `decode` may replace.
    const SIGNATURE: &str = "# A pose decoded by vatkit\n";
    if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj")) {
        return Err(Error::settings("a pose is written as OBJ", "give --out a name that ends in .obj").in_file(out));
    }
    let obj =
        pose_as_obj(&stored::load(bake, hints, progress)?.bake, clip, frame).map_err(|error| error.in_file(bake))?;
    crate::files::replace_own(out, SIGNATURE, (SIGNATURE.to_owned() + &obj.text).as_bytes(), force)?;
    let path = out.to_string_lossy();
    let text = format!("Wrote frame {frame} to {path}: {}", text::count(obj.triangle_count, "triangle"));
    Ok(Outcome::new(
        &json!({ "path": path, "frame": frame, "vertex_count": obj.vertex_count, "triangle_count": obj.triangle_count }),
        text,
    ))
}
