//! The `vatkit` program, tested from outside: caches go in, and the files that come out are played.

#[path = "../support/mod.rs"]
mod support;

mod architecture;
mod attributes;
mod bad_input;
mod bones;
mod cards;
mod clips;
mod colors;
mod commands;
mod compact;
mod compact_settings;
#[cfg(target_os = "linux")]
mod counts;
mod crowds;
mod cues;
mod cuts;
mod engines;
mod fixtures;
mod flipbook;
mod fluid;
mod formats;
mod garments;
mod generated_uvs;
mod geometry;
mod interrupts;
mod large_meshes;
mod layers;
mod layout;
mod limits;
mod lods;
mod looks;
mod loops;
#[cfg(target_os = "linux")]
mod memory;
mod mesh_import;
mod modes;
mod moves;
mod names;
mod outputs;
mod ownership;
mod precision;
mod preview;
mod production_scenes;
mod public_caches;
mod publishing;
mod recipes;
mod released;
mod repairs;
mod rigid;
mod settings;
mod shot_rebakes;
mod shots;
mod slips;
mod source_looks;
mod sprites;
mod streaming;
mod summaries;
mod surfaces;
mod textures;
mod time;
mod unity_files;
mod unity_project;
mod unity_settings;
mod unreal_project;
#[cfg(target_os = "linux")]
mod usd_process;
mod uv_sets;
mod verify;
mod visibility;
