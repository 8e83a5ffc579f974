//! A glTF node at one time.

use glam::{DAffine3, DMat4, DQuat, DVec3, Mat4};

use super::schema::{Node, Root};

#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// All morph weights.
    Weights,
    Weight(usize),
    Visible,
}

/// In its parent's space.
#[derive(Clone)]
pub struct Pose {
    translation: DVec3,
    rotation: DQuat,
    scale: DVec3,
    /// In place of the three above, until one of them is keyed.
    fixed: Option<DAffine3>,
    pub weights: Vec<f64>,
    pub visible: bool,
}

impl Pose {
    pub fn at_rest(root: &Root, node: &Node) -> Self {
        let mesh = node.mesh.and_then(|mesh| root.meshes.get(mesh));
        let stated = node.weights.as_ref().or(mesh.map(|mesh| &mesh.weights));
        let mut weights = Vec::from_iter(stated.into_iter().flatten().map(|&weight| f64::from(weight)));
        weights
            .resize(mesh.iter().flat_map(|mesh| &mesh.primitives).map(|own| own.targets.len()).max().unwrap_or(0), 0.0);
        let fixed = node.matrix.map(|matrix| DAffine3::from_mat4(Mat4::from_cols_array(&matrix).as_dmat4()));
        let (scale, rotation, translation) = match fixed {
            Some(matrix) => matrix.to_scale_rotation_translation(),
            None => (
                node.scale.unwrap_or([1.0; 3]).map(f64::from).into(),
                node.rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation.map(f64::from))),
                node.translation.map(f64::from).into(),
            ),
        };
        let visible = node.extensions.visibility.as_ref().and_then(|own| own.visible).unwrap_or(true);
        Self { translation, rotation, scale, fixed, weights, visible }
    }

    pub fn matrix(&self) -> DAffine3 {
        let parts = || DMat4::from_scale_rotation_translation(self.scale, self.rotation.normalize(), self.translation);
        self.fixed.unwrap_or_else(|| DAffine3::from_mat4(parts()))
    }

    pub fn set(&mut self, property: Property, value: Vec<f64>) {
        match property {
            Property::Translation => (self.translation, self.fixed) = (DVec3::from_slice(&value), None),
            Property::Rotation => (self.rotation, self.fixed) = (DQuat::from_slice(&value), None),
            Property::Scale => (self.scale, self.fixed) = (DVec3::from_slice(&value), None),
            Property::Weights => self.weights = value,
            Property::Weight(index) => {
                if let Some(weight) = self.weights.get_mut(index) {
                    *weight = value[0];
                }
            }
            Property::Visible => self.visible = value[0] != 0.0,
        }
    }
}
