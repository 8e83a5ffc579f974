//! Files as real programs export them, each with the values that its own program or its format's reader shows.

#[path = "../support/mod.rs"]
mod support;

mod alembic;
mod fbx;
mod gltf;
mod houdini;
mod jobs;
mod obj;
mod ply;
mod sequences;
mod stl;
mod usd_layers;
mod usd_prims;
