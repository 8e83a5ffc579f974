//! `vatkit build` and `vatkit watch`, tested from outside. Sources are in a sandbox's `in`, and bakes in its `out`.

#[path = "../support/mod.rs"]
mod support;

mod daemon;
mod project;

mod artists;
#[cfg(target_os = "linux")]
mod children;
mod discovery;
mod failures;
mod farms;
mod folders;
mod formats;
#[cfg(target_os = "linux")]
mod kills;
#[cfg(target_os = "linux")]
mod lost_events;
mod orphans;
mod power_cuts;
mod process;
mod projects;
mod renames;
mod saves;
mod sequences;
mod staleness;
