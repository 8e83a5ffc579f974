//! What must be learnt from a clip before it can be encoded.

mod fit;
pub mod looping;
pub mod particles;
mod partition;
pub mod pieces;
pub mod rest;
pub mod spins;
pub mod survey;
pub mod vanishing;
