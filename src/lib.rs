//! Bakes geometry caches into vertex animation textures. `docs/architecture.md` describes the modules.

mod bake;
mod child;
mod cli;
mod clip;
mod decode;
mod dress;
mod encode;
mod engine;
mod error;
#[allow(unsafe_code)]
mod ffi;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod held;
mod houdini;
mod large_pages;
mod limits;
mod memory;
mod pipeline;
mod prepare;
mod preview;
mod progress;
mod recipe;
mod repair;
mod report;
mod source;
mod text;
mod texture;
mod vat3;
mod watch;
mod weights;

/// For the `vatkit` program alone; not part of the library's promise.
#[doc(hidden)]
pub use cli::main as run_command_line;
