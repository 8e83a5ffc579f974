//! A tangent frame as a normal on a Fibonacci spiral about +Z, and a twist about that normal.
//!
//! The spiral covers only the cap that the normals reach, and its first point is +Z itself, so a vertex at rest is exact.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3};

use super::record::{middle, pack, take};
use crate::geometry::corner_sums::angle;

/// The golden ratio's fraction, in 32 bits.
const GOLDEN: u32 = 2_654_435_769;
/// With N points on a whole sphere, no direction is farther from one than this over the root of N, in radians.
const COVER: f32 = 2.9;
const MOST_BITS: [u32; 2] = [22, 12];
/// Up to so many bits, each code's rotation is worked out once.
const TABLED: u32 = 14;
/// So near a pole, the lattice says little about which point is nearest.
const POLAR: u32 = 10;

/// How far the tangent frames of a layer turn, in radians.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    pub swing: f32,
    /// None if the tangents do not matter.
    pub twist: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Spiral {
    /// Of the normal and of the twist.
    pub widths: [u32; 2],
    pub steps: [f32; 2],
}

impl Spiral {
    fn new(reach: Reach, widths: [u32; 2]) -> Self {
        let step_for =
            |swing: f32| 2.0 * libm::sinf(swing.clamp(1e-3, PI) / 2.0).powi(2) / ((1 << widths[0]) - 1) as f32;
        let cover = |step: f32| COVER * (step / 2.0).sqrt();
        let swing = reach.swing + cover(step_for(reach.swing));
        let step = step_for(swing);
        // Far from the pole, rounding the normal changes the twist too.
        let twist = reach.twist.filter(|_| swing < FRAC_PI_2).map_or(PI, |twist| twist + cover(step) * swing);
        let whole_turn = TAU / (1 << widths[1]) as f32;
        Self { widths, steps: [step, whole_turn.min(twist / (middle(widths[1]) - 1.0).max(0.0))] }
    }

    /// The one of so many bits that takes the least share of the limits for normals and tangents, and that share.
    pub fn of_bits(reach: Reach, bits: u32, [normal, tangent]: [f32; 2]) -> (Self, f32) {
        let judged = |width: u32| {
            let spiral = Self::new(reach, [width, reach.twist.map_or(0, |_| (bits - width).min(MOST_BITS[1]))]);
            let (cover, twist) =
                (COVER * (spiral.steps[0] / 2.0).sqrt(), reach.twist.map_or(0.0, |_| spiral.steps[1] / 2.0));
            (spiral, (cover / normal).max((cover * cover + twist * twist).sqrt() / tangent))
        };
        (5..=bits.min(MOST_BITS[0]))
            .map(judged)
            .fold(judged(4), |best, other| if other.1 < best.1 { other } else { best })
    }

    fn swing(&self, number: u32) -> Quat {
        let (sine, cosine) = libm::sincosf(number.wrapping_mul(GOLDEN).cast_signed() as f32 * (PI / 2_147_483_648.0));
        let drop = (0.5 * number as f32 * self.steps[0]).min(1.0);
        Quat::from_xyzw(-sine * drop.sqrt(), cosine * drop.sqrt(), 0.0, (1.0 - drop).sqrt())
    }

    fn twist(&self, code: u32) -> Quat {
        let (sine, cosine) = libm::sincosf(0.5 * (code as f32 - middle(self.widths[1])) * self.steps[1]);
        Quat::from_xyzw(0.0, 0.0, sine, cosine)
    }
}

/// A spiral that is ready for many turns.
pub struct Turns {
    pub spiral: Spiral,
    /// Each with its normal.
    swings: Vec<(Quat, Vec3)>,
    twists: Vec<Quat>,
}

fn signed_angle(sine: f32, cosine: f32) -> f32 {
    angle(sine.abs(), cosine).copysign(sine)
}

impl Turns {
    pub fn new(spiral: Spiral) -> Self {
        let [swings, twists] = spiral.widths.map(|width| 0..if width <= TABLED { 1 << width } else { 0 });
        let swings = swings.map(|number| spiral.swing(number)).map(|swing| (swing, swing * Vec3::Z)).collect();
        Self { spiral, swings, twists: twists.map(|code| spiral.twist(code)).collect() }
    }

    #[inline]
    fn swing(&self, number: u32) -> (Quat, Vec3) {
        self.swings.get(number as usize).copied().unwrap_or_else(|| {
            let swing = self.spiral.swing(number);
            (swing, swing * Vec3::Z)
        })
    }

    #[inline]
    pub fn decode(&self, mut bits: u128) -> Quat {
        let [number, code] = self.spiral.widths.map(|width| take(&mut bits, width));
        self.swing(number).0 * self.twists.get(code as usize).copied().unwrap_or_else(|| self.spiral.twist(code))
    }

    pub fn encode(&self, turn: Quat) -> u128 {
        let (Spiral { widths, steps }, number) = (self.spiral, self.nearest(turn));
        let left = self.swing(number).0.conjugate() * turn;
        let twist = 2.0 * signed_angle(left.z * left.w.signum(), left.w.abs());
        let (count, code) = (1 << widths[1], (twist / steps[1] + middle(widths[1]) + 0.5).max(0.0) as u32);
        let is_whole_turn = steps[1] * count as f32 >= TAU;
        pack([
            (number.into(), widths[0]),
            (if is_whole_turn { code % count } else { code.min(count - 1) }.into(), widths[1]),
        ])
    }

    /// By number and longitude the points are a lattice, whose shortest steps at each latitude are two Fibonacci numbers.
    fn nearest(&self, turn: Quat) -> u32 {
        let (normal, drop) = (turn * Vec3::Z, turn.x * turn.x + turn.y * turn.y);
        let (step, last) = (self.spiral.steps[0], (1 << self.spiral.widths[0]) - 1);
        let (along, all) = (2.0 * drop / step, 2.0 / step);
        let mut best = (f32::INFINITY, 0);
        let mut offer = |number: u32| {
            let distance = self.swing(number.min(last)).1.distance_squared(normal);
            best = if distance < best.0 { (distance, number.min(last)) } else { best };
        };
        if along.min(all - along) < POLAR as f32 {
            let middle = along as u32;
            (middle.saturating_sub(2 * POLAR)..middle + 2 * POLAR).for_each(offer);
            return best.1;
        }
        let (wanted, mut pair) = (all * PI * 4.0 * drop * (1.0 - drop) / 5_f32.sqrt(), [1_u32, 2]);
        while ((pair[1] * pair[1]) as f32) < wanted {
            pair = [pair[1], pair[0] + pair[1]];
        }
        let [a, b] = pair.map(f64::from);
        let [turn_a, turn_b] = pair.map(|count| f64::from(count.wrapping_mul(GOLDEN).cast_signed()) / 4_294_967_296.0);
        let (along, around) = (f64::from(along), f64::from(signed_angle(normal.y, normal.x) / TAU));
        let sign = (a * turn_b - b * turn_a).signum();
        let corner =
            a * (sign * (along * turn_b - around * b)).floor() + b * (sign * (around * a - along * turn_a)).floor();
        [0.0, a, b, a + b].into_iter().for_each(|more| offer((corner + more) as u32));
        best.1
    }
}

/// Takes +Z to the normal, and +X to the tangent as far as that is at right angles to it.
#[inline]
pub fn frame_of(normal: Vec3, tangent: Vec3) -> Quat {
    let z = normal.normalize_or(Vec3::Z);
    let x = (tangent - z * tangent.dot(z)).try_normalize().unwrap_or_else(|| z.any_orthonormal_vector());
    Quat::from_rotation_axes(x, z.cross(x), z)
}

#[test]
fn no_turn_is_further_off_than_its_spiral_promises() {
    let (mut random, limits) = (fastrand::Rng::with_seed(21), [0.1, 0.2]);
    for (bits, swing, twist) in
        [(8, 0.2, 0.1), (16, PI, PI), (16, 1.2, 0.5), (16, 0.05, PI), (16, 2.5, 1.0), (32, PI, PI), (32, 0.7, 0.2)]
    {
        let (spiral, share) = Spiral::of_bits(Reach { swing, twist: Some(twist) }, bits, limits);
        let turns = Turns::new(spiral);
        assert_eq!(turns.decode(turns.encode(Quat::IDENTITY)), Quat::IDENTITY);
        for _ in 0..20_000 {
            let axis = Quat::from_rotation_z(TAU * random.f32()) * Vec3::X;
            let turn = Quat::from_axis_angle(axis, swing * random.f32())
                * Quat::from_rotation_z(twist * (2.0 * random.f32() - 1.0));
            let decoded = turns.decode(turns.encode(turn));
            for (axis, limit) in [Vec3::Z, Vec3::X].into_iter().zip(limits) {
                assert!(
                    (turn * axis).distance(decoded * axis) <= share * limit,
                    "{bits} {swing} {twist}: {turn} is not {decoded}"
                );
            }
        }
    }
}
