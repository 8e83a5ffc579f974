//! Kernels on plain meshes and points. They know no files, frames or settings.

mod aabb;
pub mod corner_sums;
pub mod forest;
pub mod groups;
mod monotone;
pub mod nearest;
pub mod ordering;
pub mod paths;
pub mod rotations;
pub mod shading;
pub mod sparse;
pub mod tangent_frames;
mod topology;
mod triangles;
pub mod triangulate;
pub mod unwrap;
pub mod welded;

pub use aabb::Aabb;
pub use topology::Topology;
pub use triangles::{Site, Triangles};
