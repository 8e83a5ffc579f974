//! What each engine needs around a bake's mesh and textures.

pub mod unity;
