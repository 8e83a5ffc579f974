//! The weights by which a skeleton moves a mesh's points.

use glam::{DAffine3, DMat3, DVec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Skin {
    pub joints: Vec<String>,
    /// For each point, its joints with weights that add up to 1. A point with none stays where it is.
    pub influences: Vec<Vec<(u32, f32)>>,
}

impl Skin {
    /// Adds a point. False if it names a joint that the skin lacks.
    #[must_use]
    pub fn push(&mut self, weights: impl Iterator<Item = (u32, f32)>) -> bool {
        let mut weights: Vec<_> = weights.filter(|(_, weight)| *weight > 0.0).collect();
        let total: f32 = weights.iter().map(|(_, weight)| weight).sum();
        weights.iter_mut().for_each(|(_, weight)| *weight /= total);
        let known = weights.iter().all(|&(joint, _)| (joint as usize) < self.joints.len());
        self.influences.push(weights);
        known
    }

    /// The linear blend of `joints`, each of which leads from the bind pose to the present one.
    pub fn matrix(&self, point: usize, joints: &[DAffine3]) -> Option<DAffine3> {
        let weights = Some(&self.influences[point]).filter(|weights| !weights.is_empty())?;
        let (mut matrix3, mut translation) = (DMat3::ZERO, DVec3::ZERO);
        for &(joint, weight) in weights {
            matrix3 += joints[joint as usize].matrix3 * f64::from(weight);
            translation += joints[joint as usize].translation * f64::from(weight);
        }
        Some(DAffine3 { matrix3, translation })
    }
}
