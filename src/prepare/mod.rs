//! What must be learnt from a clip before it can be encoded.

pub mod cards;
mod fit;
pub mod flipbook;
pub mod fuse;
pub mod looping;
pub mod particles;
mod partition;
pub mod pieces;
pub mod rest;
pub mod spins;
pub mod survey;
pub mod vanishing;
