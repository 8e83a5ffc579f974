//! A tangent frame as a normal on a Fibonacci spiral about +Z, and a twist about that normal.
//!
//! The spiral covers only the cap that the normals reach, and its first point is +Z itself, so a vertex at rest is exact.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3};

use super::record::{middle, pack, take};
use crate::base::simd::{Vectors, vectorised};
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

/// The turns that are encoded together.
pub const AT_ONCE: usize = 16;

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

#[inline(always)]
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

    /// Up to [`AT_ONCE`] turns. Each step is done for all of them, since one turn's is a long chain.
    pub fn encode(&self, turns: &[Quat]) -> [u128; AT_ONCE] {
        let turns = std::array::from_fn(|lane| turns[lane.min(turns.len() - 1)]);
        let (Spiral { widths, steps }, cells) = (self.spiral, cells(&turns, self.spiral.steps[0]));
        let numbers: [u32; AT_ONCE] = std::array::from_fn(|lane| self.nearest(&cells, lane));
        let lefts = std::array::from_fn(|lane| self.swing(numbers[lane]).0.conjugate() * turns[lane]);
        let (count, codes) = (1 << widths[1], twist_codes(&lefts, steps[1], middle(widths[1])));
        let is_whole_turn = steps[1] * count as f32 >= TAU;
        std::array::from_fn(|lane| {
            let code = if is_whole_turn { codes[lane] % count } else { codes[lane].min(count - 1) };
            pack([(numbers[lane].into(), widths[0]), (code.into(), widths[1])])
        })
    }

    #[inline]
    fn nearest(&self, cells: &Cells, lane: usize) -> u32 {
        let (normal, along, last) = (cells.normals.lane(lane), cells.alongs[lane], (1 << self.spiral.widths[0]) - 1);
        // The bits of a distance rise with it, so the least of these is the nearest.
        let offer = |number: u32| {
            u64::from(self.swing(number.min(last)).1.distance_squared(normal).to_bits()) << 32
                | u64::from(number.min(last))
        };
        if along.min(2.0 / self.spiral.steps[0] - along) < POLAR as f32 {
            let middle = along as u32;
            return (middle.saturating_sub(2 * POLAR)..middle + 2 * POLAR).map(offer).fold(u64::MAX, u64::min) as u32;
        }
        let (corner, [a, b]) = (cells.corners[lane], cells.sides.map(|sides| f64::from(sides[lane])));
        [0.0, a, b, a + b].map(|more| offer((corner + more) as u32)).into_iter().fold(u64::MAX, u64::min) as u32
    }
}

/// By number and longitude the points are a lattice, whose shortest steps at each latitude are two Fibonacci numbers.
/// These are the lattice's cells around some normals.
struct Cells {
    normals: Vectors<AT_ONCE>,
    /// The number of the point at each normal's latitude.
    alongs: [f32; AT_ONCE],
    corners: [f64; AT_ONCE],
    sides: [[u32; AT_ONCE]; 2],
}

vectorised! {
    fn cells(turns: &[Quat; AT_ONCE], step: f32) -> Cells {
        let mut cells = Cells { normals: Vectors::ZERO, alongs: [0.0; AT_ONCE], corners: [0.0; AT_ONCE], sides: [[1; AT_ONCE], [2; AT_ONCE]] };
        let (mut wanted, mut arounds) = ([0.0; AT_ONCE], [0.0; AT_ONCE]);
        for (lane, &[x, y, z, w]) in bytemuck::cast_ref::<_, [[f32; 4]; AT_ONCE]>(turns).iter().enumerate() {
            let drop = x * x + y * y;
            let normal = Vec3::new(2.0 * (x * z + y * w), 2.0 * (y * z - x * w), z * z + w * w - drop);
            cells.normals.set_lane(lane, normal);
            cells.alongs[lane] = 2.0 * drop / step;
            wanted[lane] = 2.0 / step * PI * 4.0 * drop * (1.0 - drop) / 5_f32.sqrt();
            arounds[lane] = signed_angle(normal.y, normal.x) / TAU;
        }
        let mut pair = [1_u32, 2];
        while wanted.iter().fold(false, |any, &wanted| any | (((pair[1] * pair[1]) as f32) < wanted)) && pair[1] < 1 << 15 {
            let (square, [shorter, longer]) = ((pair[1] * pair[1]) as f32, &mut cells.sides);
            pair = [pair[1], pair[0] + pair[1]];
            for lane in 0..AT_ONCE {
                shorter[lane] = if square < wanted[lane] { pair[0] } else { shorter[lane] };
                longer[lane] = if square < wanted[lane] { pair[1] } else { longer[lane] };
            }
        }
        for (lane, &around) in arounds.iter().enumerate() {
            let turn = |count: u32| f64::from(count.wrapping_mul(GOLDEN).cast_signed()) / 4_294_967_296.0;
            let (a, b) = (cells.sides[0][lane], cells.sides[1][lane]);
            let (turn_a, turn_b, a, b) = (turn(a), turn(b), f64::from(a), f64::from(b));
            let (along, around, sign) = (f64::from(cells.alongs[lane]), f64::from(around), 1_f64.copysign(a * turn_b - b * turn_a));
            cells.corners[lane] = a * (sign * (along * turn_b - around * b)).floor() + b * (sign * (around * a - along * turn_a)).floor();
        }
        cells
    }
}

vectorised! {
    /// `lefts` are what the swings leave of the turns.
    fn twist_codes(lefts: &[Quat; AT_ONCE], step: f32, middle: f32) -> [u32; AT_ONCE] {
        let mut codes = [0.0; AT_ONCE];
        for (code, &[_, _, z, w]) in codes.iter_mut().zip(bytemuck::cast_ref::<_, [[f32; 4]; AT_ONCE]>(lefts)) {
            *code = 2.0 * signed_angle(z * 1_f32.copysign(w), w.abs()) / step + middle + 0.5;
        }
        codes.map(|code| code as u32)
    }
}

/// Takes +Z to the normal, and +X to the tangent as far as that is at right angles to it.
#[inline]
pub fn frame_of(normal: Vec3, tangent: Vec3) -> Quat {
    let z = normal.normalize_or(Vec3::Z);
    let x = (tangent - z * tangent.dot(z)).try_normalize().unwrap_or_else(|| z.any_orthonormal_vector());
    Quat::from_rotation_axes(x, z.cross(x), z)
}

vectorised! {
    /// For each lane: the turn from `rest` to the [`frame_of`] its normal and tangent, by its x, y, z and w.
    pub fn turns_from<const N: usize>(rest: Quat, normals: &Vectors<N>, tangents: &Vectors<N>) -> [[f32; N]; 4] {
        let (mut turns, mut are_usual) = ([[0.0; N]; 4], true);
        let (axis, w) = (-rest.xyz(), rest.w);
        #[expect(clippy::needless_range_loop, reason = "a plain loop over the lanes vectorises")]
        for lane in 0..N {
            let z = normals.lane(lane) * normals.lane(lane).length_recip();
            let flat = tangents.lane(lane) - z * tangents.lane(lane).dot(z);
            let x = flat * flat.length_recip();
            are_usual &= x.length_squared() > 0.5 && x.length_squared() < 2.0;
            let y = z.cross(x);
            // Each of these is the quaternion times four times one of its parts, and the largest part rounds least.
            let (of_x, of_y) = ([1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y], [x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z]);
            let (of_z, of_w) = ([x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x], [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z]);
            let part = |index: usize| {
                let (across, along) = (if y.y <= x.x { of_x[index] } else { of_y[index] }, if x.x + y.y <= 0.0 { of_z[index] } else { of_w[index] });
                if z.z <= 0.0 { across } else { along }
            };
            let (own_axis, own_w) = (Vec3::new(part(0), part(1), part(2)), part(3));
            let scale = 1.0 / (own_axis.length_squared() + own_w * own_w).sqrt();
            let turned = (own_axis * w + axis * own_w + axis.cross(own_axis)) * scale;
            [turns[0][lane], turns[1][lane], turns[2][lane]] = turned.to_array();
            turns[3][lane] = (w * own_w - axis.dot(own_axis)) * scale;
        }
        for lane in (0..N).filter(|_| !are_usual) {
            let turn = rest.conjugate() * frame_of(normals.lane(lane), tangents.lane(lane));
            turns.iter_mut().zip(turn.to_array()).for_each(|(parts, part)| parts[lane] = part);
        }
        turns
    }
}

#[test]
fn turns_in_lanes_are_those_that_glam_gives() {
    let mut random = fastrand::Rng::with_seed(24);
    let mut direction = || Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5;
    for round in 0..200 {
        let (rest, [mut normals, mut tangents]) = (frame_of(direction(), direction()), [Vectors::<16>::ZERO; 2]);
        for lane in usize::from(round % 8 == 0)..16 {
            normals.set_lane(lane, direction());
            tangents.set_lane(lane, direction());
        }
        let turns = turns_from(rest, &normals, &tangents);
        for lane in 0..16 {
            let expected = rest.conjugate() * frame_of(normals.lane(lane), tangents.lane(lane));
            assert!(Quat::from_array(turns.map(|parts| parts[lane])).abs_diff_eq(expected, 1e-4), "{round} {lane}");
        }
    }
}

#[test]
fn no_turn_is_further_off_than_its_spiral_promises() {
    let (mut random, limits) = (fastrand::Rng::with_seed(21), [0.1, 0.2]);
    for (bits, swing, twist) in
        [(8, 0.2, 0.1), (16, PI, PI), (16, 1.2, 0.5), (16, 0.05, PI), (16, 2.5, 1.0), (32, PI, PI), (32, 0.7, 0.2)]
    {
        let (spiral, share) = Spiral::of_bits(Reach { swing, twist: Some(twist) }, bits, limits);
        let turns = Turns::new(spiral);
        assert_eq!(turns.decode(turns.encode(&[Quat::IDENTITY])[0]), Quat::IDENTITY);
        for _ in 0..20_000 {
            let axis = Quat::from_rotation_z(TAU * random.f32()) * Vec3::X;
            let turn = Quat::from_axis_angle(axis, swing * random.f32())
                * Quat::from_rotation_z(twist * (2.0 * random.f32() - 1.0));
            let decoded = turns.decode(turns.encode(&[turn])[0]);
            for (axis, limit) in [Vec3::Z, Vec3::X].into_iter().zip(limits) {
                assert!(
                    (turn * axis).distance(decoded * axis) <= share * limit,
                    "{bits} {swing} {twist}: {turn} is not {decoded}"
                );
            }
        }
    }
}
