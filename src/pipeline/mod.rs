//! What the command line and the C API call: a recipe in, a checked bake or published files out.

pub mod adopt;
mod attributes;
mod baking;
mod clip_names;
mod companions;
mod description;
pub mod dressing;
mod fingerprint;
mod footprint;
pub mod inspect;
mod open;
pub mod pose;
mod publishing;
mod repairing;
pub mod stored;
pub mod summary;
pub mod takes;
pub mod verify;

pub use fingerprint::{Fingerprint, KnownHashes, linked_files};
pub use publishing::{
    Finished, aimed_at, default_folder, dry_run, earlier_mode, load_recipe, origin, publish, recovered,
};
