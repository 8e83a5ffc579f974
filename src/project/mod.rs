//! Bakes on disk: publishing one, and keeping many current.

pub mod farm;
mod fingerprint;
pub mod publishing;
pub mod watch;

pub use fingerprint::{Fingerprint, KnownHashes};
pub use publishing::{BakedRecipe, aimed_at};
