//! USD's prims, skeletons and materials.
