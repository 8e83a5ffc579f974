//! The sums over a vertex's corners that give its normal and its tangent.

use std::f32::consts::{FRAC_PI_4, PI};

use glam::Vec3;

use super::shading::{Shading, Weights};
use crate::base::simd::{Vectors, vectorised};

/// Squared lengths below this are zero: the smallest normal f32, with room for rounding.
const TINY: f32 = 1e-36;

/// `atan2` for a sine that is not negative. It is within 1e-4 rad (Hastings's polynomial), which is ample for a weight.
#[inline(always)]
pub fn angle(sine: f32, cosine: f32) -> f32 {
    let t = (sine - cosine.abs()) / (sine + cosine.abs() + TINY);
    let square = t * t;
    let acute = FRAC_PI_4 + t * (((square * -0.038_992_9 + 0.146_276_6) * square - 0.321_181_9) * square + 0.999_215);
    if cosine < 0.0 { PI - acute } else { acute }
}

#[inline(always)]
fn length(vector: Vec3) -> f32 {
    (vector.length_squared() + TINY).sqrt()
}

/// The unit vector along `vector` if its squared length is above `least`, else along `fallback`.
#[inline(always)]
fn unit_or(vector: Vec3, least: f32, fallback: Vec3) -> Vec3 {
    let chosen = if vector.length_squared() > least { vector } else { fallback };
    chosen * (1.0 / length(chosen))
}

/// The corner itself, the next of its triangle, and the one before.
#[inline(always)]
fn around(corner: u32) -> [usize; 3] {
    let (corner, own) = (corner as usize, corner % 3);
    [corner, if own == 2 { corner - 2 } else { corner + 1 }, if own == 0 { corner + 2 } else { corner - 1 }]
}

/// The lanes of the corners that are weighed together.
const WEIGHED: usize = 16;

/// What some corners add to their groups' sums. With one lane, several corners make up a vector for the roots and quotients.
#[repr(C, align(64))]
struct Terms<const N: usize> {
    directions: [Vectors<N>; WEIGHED],
    /// By term, then lane.
    sines: [f32; WEIGHED],
    cosines: [f32; WEIGHED],
    squares: [f32; WEIGHED],
    /// Each term's number among the sums.
    targets: [usize; WEIGHED],
    count: usize,
}

impl<const N: usize> Terms<N> {
    #[inline(always)]
    fn new() -> Self {
        let (directions, zeros) = ([Vectors::ZERO; WEIGHED], [0.0; WEIGHED]);
        Self { count: 0, targets: [0; WEIGHED], directions, sines: zeros, cosines: zeros, squares: zeros }
    }

    /// `of_lane` gives the direction, and the sine and cosine that its weight depends on. True once there is no more room.
    #[inline(always)]
    fn push(&mut self, target: usize, of_lane: impl Fn(usize) -> (Vec3, f32, f32)) -> bool {
        let (mut directions, mut values) = (Vectors::<N>::ZERO, [[0.0; N]; 3]);
        #[expect(clippy::needless_range_loop, reason = "a plain loop over the lanes vectorises")]
        for lane in 0..N {
            let (direction, sine, cosine) = of_lane(lane);
            directions.set_lane(lane, direction);
            (values[0][lane], values[1][lane], values[2][lane]) = (sine, cosine, direction.length_squared());
        }
        let term = self.count % (WEIGHED / N);
        (self.targets[term], self.directions[term]) = (target, directions);
        self.sines.as_chunks_mut::<N>().0[term] = values[0];
        self.cosines.as_chunks_mut::<N>().0[term] = values[1];
        self.squares.as_chunks_mut::<N>().0[term] = values[2];
        self.count += 1;
        self.count == WEIGHED / N
    }

    /// `weight` gets a term's sine and cosine, and the length of its direction.
    #[inline(always)]
    fn add_to(&mut self, sums: &mut [Vectors<N>], weight: impl Fn(f32, f32, f32) -> f32) {
        let mut weights = [0.0; WEIGHED];
        for (index, own) in weights.iter_mut().enumerate() {
            *own = weight(self.sines[index], self.cosines[index], (self.squares[index] + TINY).sqrt());
        }
        for (term, weights) in weights.as_chunks::<N>().0.iter().enumerate().take(self.count) {
            let (mut sum, direction) = (sums[self.targets[term]], &self.directions[term]);
            for (lane, &weight) in weights.iter().enumerate() {
                sum.set_lane(lane, sum.lane(lane) + direction.lane(lane) * weight);
            }
            sums[self.targets[term]] = sum;
        }
        self.count = 0;
    }
}

vectorised! {
    pub(super) fn sum_normals<const N: usize>(shading: &Shading, points: &[Vectors<N>], first: usize, normals: &mut [Vectors<N>]) {
        let (by_area, corners) = (shading.weights == Weights::Area, shading.triangles.points.as_slice());
        let point = |corner: usize| &points[corners[corner] as usize];
        let weight = |squared_sine: f32, cosine: f32, size: f32| {
            let by_angle = angle((squared_sine + TINY).sqrt(), cosine) / size;
            // Rounding alone decides which way a sliver faces.
            if by_area { 1.0 } else if size > 6e-5 * cosine.abs() { by_angle } else { 0.0 }
        };
        let (mut terms, mut last) = (Terms::<N>::new(), usize::MAX);
        normals.fill(Vectors::ZERO);
        for index in 0..normals.len() {
            let group = shading.smooth_group(first + index);
            if std::mem::replace(&mut last, group) == group {
                continue;
            }
            for &corner in shading.smooth.members(group) {
                let [a, b, c] = around(corner);
                // A bent quad has one normal, as in the programs that show it, whichever way it is cut.
                let half = 3 * shading.other_half(a / 3);
                let (p, q, r) = (point(half), point(half + 1), point(half + 2));
                let (a, b, c) = (point(a), point(b), point(c));
                let is_full = terms.push(index, #[inline(always)] |lane| {
                    let (ab, ac) = (b.lane(lane) - a.lane(lane), c.lane(lane) - a.lane(lane));
                    let across = ab.cross(ac);
                    let whole = across + (q.lane(lane) - p.lane(lane)).cross(r.lane(lane) - p.lane(lane));
                    (if by_area { across } else { whole }, across.length_squared(), ab.dot(ac))
                });
                if is_full {
                    terms.add_to(normals, weight);
                }
            }
        }
        terms.add_to(normals, weight);
        last = usize::MAX;
        for index in 0..normals.len() {
            let (group, mut sum) = (shading.smooth_group(first + index), normals[index]);
            for lane in 0..N {
                sum.set_lane(lane, unit_or(sum.lane(lane), 1e4 * TINY, Vec3::Y));
            }
            normals[index] = if std::mem::replace(&mut last, group) == group { normals[index - 1] } else { sum };
        }
    }
}

vectorised! {
    pub(super) fn sum_tangents<const N: usize>(
        shading: &Shading,
        points: &[Vectors<N>],
        first: usize,
        normals: &[Vectors<N>],
        tangents: &mut [Vectors<N>],
    ) {
        let (mut terms, corners) = (Terms::<N>::new(), shading.triangles.points.as_slice());
        let point = |corner: usize| &points[corners[corner] as usize];
        let weight = |sine: f32, cosine: f32, size: f32| angle(sine, cosine) / size;
        tangents.fill(Vectors::ZERO);
        for (index, normals) in normals.iter().enumerate() {
            for &corner in shading.tangents.members(first + index) {
                let ([a, b, c], u) = (around(corner), shading.u_directions[corner as usize / 3]);
                let share = |corner: usize| if corner.is_multiple_of(3) { -u.x - u.y } else if corner % 3 == 1 { u.x } else { u.y };
                let (of_b, of_c) = (share(b), share(c));
                let (a, b, c) = (point(a), point(b), point(c));
                let is_full = terms.push(index, #[inline(always)] |lane| {
                    let normal = normals.lane(lane);
                    let flat = |edge: Vec3| edge - normal * edge.dot(normal);
                    let (ab, ac) = (flat(b.lane(lane) - a.lane(lane)), flat(c.lane(lane) - a.lane(lane)));
                    (ab * of_b + ac * of_c, ab.cross(ac).dot(normal).abs(), ab.dot(ac))
                });
                if is_full {
                    terms.add_to(tangents, weight);
                }
            }
        }
        terms.add_to(tangents, weight);
        for (normals, tangents) in normals.iter().zip(tangents) {
            let mut sum = *tangents;
            for lane in 0..N {
                let normal = normals.lane(lane);
                let flat = |vector: Vec3| vector - normal * vector.dot(normal);
                let any = if normal.x * normal.x < 0.99 { flat(Vec3::X) } else { flat(Vec3::Z) };
                sum.set_lane(lane, unit_or(flat(sum.lane(lane)), 1e-8, any));
            }
            *tangents = sum;
        }
    }
}
