//! Houdini geometry.
