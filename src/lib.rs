//! Bakes geometry caches into vertex animation textures. `docs/architecture.md` describes the modules.

mod bake;
mod clip;
mod engine;
mod error;
mod files;
mod limits;
mod progress;
mod report;
mod source;
mod text;
mod texture;
mod vat3;
