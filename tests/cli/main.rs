//! The `vatkit` program, tested from outside: caches go in, and the files that come out are played.

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod clips;
mod colors;
mod commands;
mod engines;
mod fixtures;
mod fluid;
mod formats;
mod generated_uvs;
mod layout;
mod loops;
mod precision;
mod production_scenes;
mod public_caches;
mod publishing;
mod recipes;
mod rigid;
mod settings;
mod sprites;
mod surfaces;
mod time;
mod unity_files;
mod unity_project;
mod unreal_project;
mod verify;
mod visibility;
