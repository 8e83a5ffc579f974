//! The rotation, uniform scale and position that best carry a set of rest points onto a pose.

use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

use crate::animation::rotation_from_axes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// Since rest.
    pub rotation: DQuat,
    /// 0 for a piece that is hidden or collapsed.
    pub scale: f64,
    /// Where the rest centroid is now.
    pub centre: DVec3,
}

impl Motion {
    /// Moves a rest point, given relative to the centroid.
    #[inline]
    pub fn apply(&self, offset: DVec3) -> DVec3 {
        self.centre + self.rotation * offset * self.scale
    }

    pub fn linear(&self) -> DMat3 {
        DMat3::from_quat(self.rotation) * self.scale
    }
}

/// Points that are to move as one.
pub struct Body {
    /// Indices into a frame's world points.
    pub points: Vec<u32>,
    pub centroid: DVec3,
    pub radius: f64,
    /// Each rest point minus the centroid.
    pub offsets: Vec<DVec3>,
    /// Members far apart and not in line, whose triangle gives a first rotation.
    anchors: [usize; 3],
    /// The sum of the offsets' squares.
    spread: f64,
}

impl Body {
    /// `points` must not be empty.
    pub fn new(points: Vec<u32>, rest: &[Vec3]) -> Self {
        let mut offsets: Vec<DVec3> = points.iter().map(|&point| rest[point as usize].as_dvec3()).collect();
        let centroid = offsets.iter().sum::<DVec3>() / offsets.len() as f64;
        offsets.iter_mut().for_each(|offset| *offset -= centroid);
        let farthest = |distance: &dyn Fn(DVec3) -> f64| {
            (0..offsets.len()).max_by(|&a, &b| distance(offsets[a]).total_cmp(&distance(offsets[b]))).unwrap_or(0)
        };
        let a = farthest(&|offset| offset.length_squared());
        let b = farthest(&|offset| offset.distance_squared(offsets[a]));
        let c = farthest(&|offset| (offset - offsets[a]).cross(offsets[b] - offsets[a]).length_squared());
        let spread = offsets.iter().map(|offset| offset.length_squared()).sum();
        Self { points, centroid, radius: offsets[a].length(), offsets, anchors: [a, b, c], spread }
    }

    pub fn at_rest(&self) -> Motion {
        Motion { rotation: DQuat::IDENTITY, scale: 1.0, centre: self.centroid }
    }

    /// The least-squares motion onto `pose`, and the largest distance that remains.
    pub fn fit(&self, pose: impl Fn(u32) -> Vec3) -> (Motion, f64) {
        let at = |member: usize| pose(self.points[member]).as_dvec3();
        let origin = at(0);
        let (mut sum, mut products, spread) = (DVec3::ZERO, DMat3::ZERO, self.spread);
        for (&point, &offset) in self.points.iter().zip(&self.offsets) {
            let moved = pose(point).as_dvec3() - origin;
            sum += moved;
            products += outer(moved, offset);
        }
        let mut rotation = self.first_rotation(self.anchors.map(at));
        // Newton steps on the rotation. The anchors are exact for a rigid piece, so one step only averages noise.
        for _ in 0..8 {
            let m = products * DMat3::from_quat(rotation).transpose();
            let torque = DVec3::new(m.y_axis.z - m.z_axis.y, m.z_axis.x - m.x_axis.z, m.x_axis.y - m.y_axis.x);
            // The damping leaves a line's twist, which nothing determines, alone.
            let stiffness = DMat3::from_diagonal(DVec3::splat(trace(m) * (1.0 + 1e-9))) - (m + m.transpose()) * 0.5;
            let step = stiffness.inverse() * torque;
            if !step.is_finite() || step.length_squared() < 1e-20 {
                break;
            }
            rotation = (DQuat::from_vec4((step.clamp_length_max(1.0) / 2.0).extend(1.0)) * rotation).normalize();
            if step.length_squared() < 1e-8 {
                break;
            }
        }
        let scale = if spread > 0.0 {
            (trace(products * DMat3::from_quat(rotation).transpose()) / spread).max(0.0)
        } else {
            1.0
        };
        let motion = Motion { rotation, scale, centre: origin + sum / self.points.len() as f64 };
        let linear = motion.linear();
        let mut largest = 0.0;
        for (&point, &offset) in self.points.iter().zip(&self.offsets) {
            let miss = (motion.centre + linear * offset).distance_squared(pose(point).as_dvec3());
            largest = if miss > largest { miss } else { largest };
        }
        (motion, f64::sqrt(largest))
    }

    fn first_rotation(&self, [a, b, c]: [DVec3; 3]) -> DQuat {
        let [p, q, r] = self.anchors.map(|member| self.offsets[member]);
        match (
            rotation_from_axes(q - p, r - p),
            rotation_from_axes(b - a, c - a),
            (q - p).try_normalize(),
            (b - a).try_normalize(),
        ) {
            (Some(rest), Some(now), ..) => now * rest.inverse(),
            (.., Some(rest), Some(now)) => DQuat::from_rotation_arc(rest, now),
            _ => DQuat::IDENTITY,
        }
    }

    /// The motion of a transform since rest, and how far that shears or mirrors the body, unless by over `slack`.
    pub fn follow(&self, since_rest: DAffine3, slack: f64) -> Option<(Motion, f64)> {
        let linear = since_rest.matrix3;
        let scale = (trace(linear.transpose() * linear) / 3.0).sqrt();
        let rotation = rotation_from_axes(linear.x_axis, linear.y_axis)?;
        let motion = Motion { rotation, scale, centre: since_rest.transform_point3(self.centroid) };
        let residual = largest_stretch(motion.linear() - linear) * self.radius;
        (residual <= slack).then_some((motion, residual))
    }
}

/// The matrix `a bᵀ`.
#[inline]
pub fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// No vector grows by more than this.
#[inline]
pub fn largest_stretch(matrix: DMat3) -> f64 {
    (matrix.x_axis.length_squared() + matrix.y_axis.length_squared() + matrix.z_axis.length_squared()).sqrt()
}

pub fn trace(matrix: DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_similarity_is_recovered_from_solid_and_flat_bodies() {
        let mut random = fastrand::Rng::with_seed(6);
        for round in 0..500 {
            let mut vector = || Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0));
            let squash = Vec3::new(1.0, 1.0, (round % 2) as f32);
            let rest: Vec<Vec3> = (0..4 + round % 9).map(|_| vector() * squash).collect();
            let (turn, shift, scale) = (glam::Quat::from_scaled_axis(vector() * 4.0), vector() * 9.0, 1.1 + vector().x);
            let body = Body::new((0..rest.len() as u32).collect(), &rest);
            let (motion, residual) = body.fit(|point| turn * rest[point as usize] * scale + shift);
            assert!(residual < 1e-5 && (motion.scale - f64::from(scale)).abs() < 1e-5);
            assert!(motion.rotation.as_quat().dot(turn).abs() > 1.0 - 1e-6);
        }
    }

    #[test]
    fn a_mirror_image_does_not_fit() {
        let rest = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        assert!(
            Body::new(vec![0, 1, 2, 3], &rest).fit(|point| rest[point as usize] * Vec3::new(-1.0, 1.0, 1.0)).1 > 0.3
        );
    }
}
