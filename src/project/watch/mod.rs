//! Keeps a folder of bakes in step with a folder of caches, once or continuously.
//!
//! File events are only hints. Every decision comes from a scan of the disk.

mod asset;
mod event;
mod hints;
mod inventory;
mod job;
mod links;
mod listing;
mod prune;
mod relocate;
mod rivals;
mod scan;
mod schedule;
mod state;
mod succession;
mod tracked;
pub mod worker;

use std::path::PathBuf;

pub use asset::Inputs;
pub use event::{AssetState, Event, Summary};
pub use listing::Listing;
pub use schedule::{Stopper, Watcher};

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// Report what is stale, and write nothing.
    Check,
    /// The same for a farm, without reading the sources of what is stale anyway.
    List,
    Build,
    Watch,
    /// Only report recipes whose inputs change, for an engine that imports them itself.
    Track,
}

impl Task {
    pub fn is_continuous(self) -> bool {
        matches!(self, Self::Watch | Self::Track)
    }

    fn writes(self) -> bool {
        matches!(self, Self::Build | Self::Watch)
    }
}

#[derive(Clone)]
pub struct Options {
    pub task: Task,
    pub folder: PathBuf,
    pub out: PathBuf,
    pub force: bool,
    /// Whether to do without file events, which network shares do not send.
    pub poll: bool,
    /// Whether a build removes orphans, or a check fails on those that it would remove.
    pub prune: bool,
    /// The one asset that a build takes, beside other such builds.
    pub only: Option<String>,
}
