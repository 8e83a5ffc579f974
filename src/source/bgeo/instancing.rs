//! Houdini's rule for placing a copy by the attributes of its point.

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3, DVec4};

use super::attributes::Table;

/// Those that the rule reads.
pub const ATTRIBUTES: [&str; 11] =
    ["P", "orient", "pscale", "scale", "N", "up", "v", "rot", "trans", "pivot", "transform"];

/// From the copy's geometry to its place relative to the point.
pub fn transform(points: &Table, point: usize) -> DAffine3 {
    let vector = |name| points.lanes(name, point).map(DVec3::from);
    let rotation = |name| {
        let lanes = DVec4::from(points.lanes(name, point)?);
        Some(lanes.try_normalize().map_or(DMat3::IDENTITY, |lanes| DMat3::from_quat(DQuat::from_vec4(lanes))))
    };
    let own = if let Some(rows) = points.lanes("transform", point) {
        DAffine3::from_mat4(DMat4::from_cols_array(&rows))
    } else if let Some(rows) = points.lanes("transform", point) {
        DAffine3::from_mat3(DMat3::from_cols_array(&rows))
    } else {
        let size = points.lanes("pscale", point).map_or(1.0, |[size]| size) * vector("scale").unwrap_or(DVec3::ONE);
        let forward = || vector("N").or_else(|| vector("v")).unwrap_or_default();
        let orientation = rotation("orient").unwrap_or_else(|| aligned(forward(), vector("up").unwrap_or_default()));
        DAffine3::from_mat3(rotation("rot").unwrap_or(DMat3::IDENTITY) * orientation * DMat3::from_diagonal(size))
    };
    let shift = |name, sign: f64| DAffine3::from_translation(vector(name).unwrap_or_default() * sign);
    shift("trans", 1.0) * own * shift("pivot", -1.0)
}

/// Takes +Z along `forward`, and +Y towards `up`; without one, it turns the shortest way.
fn aligned(forward: DVec3, up: DVec3) -> DMat3 {
    let Some(z) = forward.try_normalize() else { return DMat3::IDENTITY };
    match up.cross(z).try_normalize() {
        Some(x) => DMat3::from_cols(x, z.cross(x), z),
        None => DMat3::from_quat(DQuat::from_rotation_arc(DVec3::Z, z)),
    }
}
