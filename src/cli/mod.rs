//! The `vatkit` program: what each command calls.

mod arguments;
mod folders;
mod interrupt;
mod print;
mod terminal;

use std::process::ExitCode;

use arguments::{Arguments, AssetCommand, Command};
use clap::Parser;
use serde_json::json;

use crate::bake;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::text;
use crate::commands::{adopt, decode, inspect, summary, verify};
use crate::project::publishing;
use crate::project::watch::{Options, Task, worker};
use crate::recipe::{Recipe, Settings};
use crate::source::usd;

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;
const INTERRUPTED: u8 = 130;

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
    crate::base::child::use_own_program();
    let outcome = match command {
        Command::RecordUsd(_) => return usd::serve(),
        Command::BakeJob(_) => return worker::serve(),
        Command::Asset(command) => terminal::run(|progress| run(command, progress)),
        Command::Build { folders, check, prune, only } => {
            let only = only.map(|asset| folders::asset_key(&asset));
            folders::run(
                Options { prune, only, ..folders.options(if check { Task::Check } else { Task::Build }) },
                json,
            )
        }
        Command::Farm { folders } => folders::farm(folders.options(Task::List)),
        Command::Watch { folders, poll } => folders::run(Options { poll, ..folders.options(Task::Watch) }, json),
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
    if error.kind() == clap::error::ErrorKind::UnknownArgument
        && std::env::args_os().nth(1).is_some_and(|name| ["build", "watch", "farm"].iter().any(|own| name == *own))
    {
        print::message("help: this command takes its settings from recipes and from vatkit.json");
    }
    ExitCode::from(BAD_USAGE)
}

fn run(command: AssetCommand, progress: &Progress) -> Result<Outcome> {
    match command {
        AssetCommand::Bake { source, out, dry_run, settings } => {
            let recipe = publishing::load_recipe(&source, &settings)?;
            let dir = out.unwrap_or_else(|| publishing::default_folder(&recipe));
            if dry_run {
                let (manifest, dir) = publishing::dry_run(&recipe, &dir, progress)?;
                let outcome = Outcome::new(&manifest, summary::planned(&manifest, &dir));
                return Ok(Outcome { warnings: manifest.report.warnings, ..outcome });
            }
            let published = publishing::publish(&recipe, &dir, progress)?;
            let outcome = Outcome::new(&published.manifest, summary::published(&published));
            Ok(Outcome { warnings: published.manifest.report.warnings, ..outcome })
        }
        AssetCommand::TransferWeights { body, out, force, transfer } => {
            let recipe = Recipe::load(&body, &Settings { transfer: *transfer, ..Settings::forced(force) })?;
            let done = bake::dressing::transfer_weights(&recipe, &out, progress)?;
            Ok(Outcome { warnings: done.warnings.clone(), ..Outcome::new(&done, summary::transferred(&done)) })
        }
        AssetCommand::Inspect { path, hints } => {
            let description = inspect::inspect(&path, &hints, progress)?;
            Ok(Outcome::new(&description, summary::description(&description)))
        }
        AssetCommand::Decode { bake, wanted, out, force, hints } => {
            let frame = wanted.frame;
            let done = decode::write(&bake, &hints, &wanted, &out, force, progress)?;
            let text =
                format!("Wrote frame {frame} to {}: {}", done.path, text::count(done.triangle_count, "triangle"));
            Ok(Outcome::new(&done, text))
        }
        AssetCommand::Verify { bake, hints } => {
            let verdict = verify::verify(&bake, &hints, progress)?;
            let outcome = Outcome::new(&verdict, summary::verdict(&verdict));
            Ok(Outcome { failed: !verdict.ok, problems: verdict.problems, warnings: verdict.warnings, ..outcome })
        }
        AssetCommand::Preview { bake, out, force, hints } => {
            let done = crate::commands::preview::write(&bake, &hints, out, force, progress)?;
            let text = format!("Wrote {} ({}); open it in a browser", done.path, text::bytes(done.bytes));
            Ok(Outcome { warnings: done.warnings.clone(), ..Outcome::new(&done, text) })
        }
        AssetCommand::Setup { project, library, force } => {
            let done = crate::engine::setup(&project, library.as_deref(), force, progress)?;
            let mut text = match done.changed_files {
                0 => format!("{} is up to date", done.package),
                changed => format!(
                    "Installed version {} in {} ({} changed)",
                    done.version,
                    done.package,
                    text::count(changed, "file")
                ),
            };
            if let Some(features) = done.features {
                text = format!("{text}\n{features}");
            }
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
