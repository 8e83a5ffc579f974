//! What every other module stands on: errors, limits, progress, memory, temporary files and child processes.

pub mod cached_file;
pub mod child;
pub mod deflate;
pub mod error;
pub mod held;
mod huffman;
pub mod large_pages;
pub mod limits;
pub mod memory;
pub mod progress;
pub mod simd;
pub mod table;
pub mod text;
