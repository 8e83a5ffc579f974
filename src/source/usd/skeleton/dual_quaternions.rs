//! Dual-quaternion skinning as USD does it: stretch is blended linearly and applied first, then the rigid motion.

use glam::{DAffine3, DMat3, DQuat, DVec4};

pub struct DualJoint {
    real: DVec4,
    dual: DVec4,
    stretch: DMat3,
    normal_stretch: DMat3,
}

/// What a point's joints come to.
pub struct Blend {
    pub rigid: DAffine3,
    /// These precede the rigid motion.
    pub stretch: DMat3,
    pub normal_stretch: DMat3,
}

impl DualJoint {
    pub fn new(joint: &DAffine3) -> Self {
        // USD gives a collapsed joint no part in the motion.
        let Some(rotation) = nearest_rotation(joint.matrix3) else {
            return Self {
                real: DVec4::ZERO,
                dual: DVec4::ZERO,
                stretch: DMat3::IDENTITY,
                normal_stretch: DMat3::IDENTITY,
            };
        };
        let real = DQuat::from_mat3(&rotation).normalize();
        let dual = DQuat::from_vec4(joint.translation.extend(0.0)) * real;
        let stretch = rotation.transpose() * joint.matrix3;
        Self {
            real: real.into(),
            dual: DVec4::from(dual) / 2.0,
            stretch,
            normal_stretch: stretch.inverse().transpose(),
        }
    }

    pub fn is_stretched(&self) -> bool {
        !self.stretch.abs_diff_eq(DMat3::IDENTITY, 1e-6)
    }
}

/// The rotation of the polar decomposition, by Newton's method. A mirror is left to the stretch.
fn nearest_rotation(matrix: DMat3) -> Option<DMat3> {
    let determinant = matrix.determinant();
    if !determinant.is_finite() || determinant.abs() < 1e-10 {
        return None;
    }
    let mut rotation = matrix / determinant.cbrt();
    for _ in 0..64 {
        let next = (rotation + rotation.inverse().transpose()) / 2.0;
        if std::mem::replace(&mut rotation, next).abs_diff_eq(next, 1e-12) {
            break;
        }
    }
    Some(rotation)
}

pub fn blend(joints: &[DualJoint], weights: &[(usize, f64)]) -> Blend {
    let strongest = weights.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
    let pivot = strongest.map_or(DVec4::ZERO, |&(joint, _)| joints[joint].real);
    let (mut real, mut dual, mut stretch, mut normal_stretch) = (DVec4::ZERO, DVec4::ZERO, DMat3::ZERO, DMat3::ZERO);
    for &(joint, weight) in weights {
        let joint = &joints[joint];
        let signed = if joint.real.dot(pivot) < 0.0 { -weight } else { weight };
        real += joint.real * signed;
        dual += joint.dual * signed;
        stretch += joint.stretch * weight;
        normal_stretch += joint.normal_stretch * weight;
    }
    let length = real.length();
    if length < 1e-10 {
        return Blend { rigid: DAffine3::IDENTITY, stretch, normal_stretch };
    }
    let (real, dual) = (DQuat::from_vec4(real / length), DQuat::from_vec4(dual / length));
    let rigid = DAffine3::from_rotation_translation(real, (dual * real.conjugate()).xyz() * 2.0);
    Blend { rigid, stretch, normal_stretch }
}

#[test]
fn a_point_with_one_joint_follows_any_transform_of_it() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let joint = DAffine3::from_cols_array(&std::array::from_fn(|_| random.f64() * 4.0 - 2.0));
        let Blend { rigid, stretch, .. } = blend(&[DualJoint::new(&joint)], &[(0, 1.0)]);
        assert!((rigid * DAffine3::from_mat3(stretch)).abs_diff_eq(joint, 1e-8), "{joint}");
        assert!(stretch.abs_diff_eq(stretch.transpose(), 1e-8), "{stretch}");
    }
}
