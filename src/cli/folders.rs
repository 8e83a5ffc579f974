//! `build`, `watch` and `farm`.

use crate::io::paths;
use crate::project::farm;
use std::path::{Component, Path, PathBuf};

use super::{Outcome, print};
use crate::base::error::Result;
use crate::base::text::count;
use crate::project::watch::{AssetState, Event, Options, Summary, Task, Watcher};

#[derive(clap::Args)]
pub struct Folders {
    /// The folder to search for caches and recipes
    folder: PathBuf,
    /// The folder to write to; FOLDER/a/b.abc goes to DIR/a/b/
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace files that vatkit did not write
    #[arg(long)]
    force: bool,
}

impl Folders {
    pub fn options(self, task: Task) -> Options {
        Options { task, folder: self.folder, out: self.out, force: self.force, poll: false, prune: false, only: None }
    }
}

pub fn asset_key(path: &Path) -> String {
    paths::slashed(&PathBuf::from_iter(path.components().filter(|part| *part != Component::CurDir)))
}

fn stoppable(options: Options) -> Result<Watcher> {
    let watcher = Watcher::new(options)?;
    let stopper = watcher.stopper();
    super::interrupt::on_signal(move || stopper.stop());
    Ok(watcher)
}

fn print_event(event: Event) {
    match event {
        Event::Failed { error, .. } => print::error(&error),
        Event::Started { .. } => {}
        event => print::message(&event.to_string()),
    }
}

/// An asset that fails here gets a task too, which may mend it as a build would, or else shows the failure on the farm.
pub fn farm(options: Options) -> Result<Outcome> {
    let force = options.force;
    let summary = stoppable(options)?.run(&mut print_event)?;
    let wanted = summary.assets.iter().filter(|asset| asset.state != AssetState::Fresh);
    let wanted = Vec::from_iter(wanted.map(|asset| asset.asset.as_str()));
    let (all, failed) = (count(summary.assets.len(), "asset"), summary.count(AssetState::Failed));
    let doomed = if failed > 0 { format!(", of which {failed} will fail unless mended") } else { String::new() };
    print::message(&format!(
        "{all}, {} to bake{doomed}; the job takes the folders as its parameters Folder and Out",
        wanted.len()
    ));
    let template = farm::template(&wanted, force);
    Ok(Outcome::new(&template, print::json(&template)))
}

pub fn run(options: Options, json: bool) -> Result<Outcome> {
    let (task, watcher) = (options.task, stoppable(options)?);
    if task.is_continuous() {
        let line =
            |event: Event| if json { serde_json::to_string(&event).unwrap_or_default() } else { event.to_string() };
        watcher.run(&mut |event| print::out(&line(event)))?;
        return Ok(Outcome { json: r#"{"event":"stopped"}"#.to_owned(), ..Outcome::new(&(), "stopped".to_owned()) });
    }
    let summary = watcher.run(&mut print_event)?;
    Ok(Outcome { failed: !summary.ok, ..Outcome::new(&summary, text(&summary, task)) })
}

fn text(summary: &Summary, task: Task) -> String {
    let stale = summary.assets.iter().filter(|asset| asset.state == AssetState::Stale);
    let mut lines: String = stale
        .map(|asset| format!("stale     {}: {}\n", asset.asset, asset.reason.as_deref().unwrap_or_default()))
        .collect();
    for orphan in &summary.pruned {
        lines += &format!("{} {}\n", if task == Task::Check { "to prune " } else { "pruned   " }, orphan.out);
    }
    let states = [
        (AssetState::Baked, "baked"),
        (AssetState::Fresh, "up to date"),
        (AssetState::Stale, "stale"),
        (AssetState::Failed, "failed"),
    ];
    let counts = states.map(|(state, name)| (summary.count(state), name)).into_iter().filter(|(number, _)| *number > 0);
    counts
        .fold(lines + &count(summary.assets.len(), "asset"), |text, (number, name)| format!("{text}, {number} {name}"))
}
