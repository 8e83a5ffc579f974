//! Houdini's exports, read by the `vatkit` program.

#[path = "../support/mod.rs"]
mod support;

mod adopting;
mod exporter;
mod reading;
mod real;
