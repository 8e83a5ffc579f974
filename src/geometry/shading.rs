//! Which corners of a mesh share a normal and a tangent.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::Triangles;
use super::groups::{Groups, Sets};
use crate::base::error::Result;
use crate::base::progress::Progress;

/// The cosine of 60.1°, so that the edges of a hexagonal prism do not fall either side of 60° by rounding.
pub const CUSP_COSINE: f32 = 0.498_488;
const HALF_CUSP_COSINE: f32 = 0.866_026;

/// What a face counts by in a normal that is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Weights {
    #[default]
    Angle,
    Area,
}

/// A mesh's structure for shading, fixed on one pose and valid for all.
pub struct Shading {
    pub triangles: Arc<Triangles>,
    /// Per corner.
    pub uvs: Vec<Vec2>,
    /// Corners that share a normal.
    pub smooth: Groups,
    /// Corners that also share a UV and its orientation, and so a tangent, as in MikkTSpace.
    pub tangents: Groups,
    /// Per triangle: the multiples of its two edges from corner 0 that sum to the direction of rising u.
    pub u_directions: Vec<Vec2>,
    /// Per tangent group: -1 where the UVs are mirrored, else 1.
    pub handedness: Vec<f32>,
    pub weights: Weights,
    /// Per triangle: the step to the other triangle of a polygon that has two, else 0.
    halves: Vec<i8>,
}

impl Shading {
    /// `normal_class` tells apart the corners at a point where the source has normals; elsewhere edges sharper
    /// than 60° do.
    pub fn new(
        triangles: Arc<Triangles>,
        by_point: &Groups,
        uvs: Vec<Vec2>,
        weights: Weights,
        normal_class: impl Fn(usize) -> Option<u64>,
        progress: &Progress,
    ) -> Result<Self> {
        let mut cusps = Cusps::default();
        let smooth =
            by_point.split_cancellably(progress, |corners, labels| match normal_class(corners[0] as usize) {
                Some(_) => labels.extend(corners.iter().map(|&corner| normal_class(corner as usize).unwrap_or(0))),
                None => cusps.label(&triangles, corners, labels),
            })?;

        let (u_directions, signs): (Vec<Vec2>, Vec<i8>) = (uvs.as_chunks().0.iter())
            .map(|&[a, b, c]| {
                let area = (b - a).perp_dot(c - a);
                let sign = i8::from(area > 0.0) - i8::from(area < 0.0);
                (Vec2::new((c - a).y, -(b - a).y).normalize_or_zero() * f32::from(sign), sign)
            })
            .unzip();
        let by_uv = smooth.split_cancellably(progress, |corners, labels| {
            labels.extend(corners.iter().map(|&corner| (uvs[corner as usize] + 0.0).to_array().map(f32::to_bits)));
        })?;
        // A triangle without UV area has no orientation of its own and goes with its neighbours.
        let sign_among =
            |corners: &[u32]| corners.iter().map(|&c| signs[c as usize / 3]).find(|&s| s != 0).unwrap_or(1);
        let tangents = by_uv.split_cancellably(progress, |corners, labels| {
            let usual = sign_among(corners);
            labels.extend(corners.iter().map(|&corner| signs[corner as usize / 3] == -usual));
        })?;
        let handedness = tangents.iter().map(|corners| f32::from(sign_among(corners))).collect();
        let mut halves = Vec::with_capacity(triangles.len());
        for polygon in triangles.faces.chunk_by(|one, other| one == other) {
            if polygon.len() == 2 { halves.extend([1, -1]) } else { halves.resize(halves.len() + polygon.len(), 0) }
        }
        Ok(Self { triangles, uvs, smooth, tangents, u_directions, handedness, weights, halves })
    }

    /// The other triangle of a polygon that has two, else the same.
    #[inline(always)]
    pub fn other_half(&self, triangle: usize) -> usize {
        triangle.wrapping_add_signed(self.halves[triangle].into())
    }

    /// The group of [`Self::smooth`] that one of [`Self::tangents`] is part of.
    #[inline(always)]
    pub fn smooth_group(&self, tangent_group: usize) -> usize {
        self.smooth.of_item[self.tangents.members(tangent_group)[0] as usize] as usize
    }
}

/// Numbers the corners at each point so that those with nearly the same value get the same number.
pub fn classes_of_like_values(by_point: &Groups, value: impl Fn(usize) -> Vec4) -> Vec<u32> {
    /// Under 0.1° for a normal, and a quarter of an 8-bit step for a colour.
    const ALIKE: f32 = 1e-3;
    /// Keeps the tip of a finely cut cone from costing the square of its corners.
    const LOOK_BACK: usize = 16;
    let mut classes = vec![0; by_point.of_item.len()];
    let mut seen: Vec<Vec4> = Vec::new();
    for corners in by_point.iter() {
        seen.clear();
        for &corner in corners {
            let own = value(corner as usize);
            let known = (0..seen.len()).rev().take(LOOK_BACK).find(|&class| seen[class].abs_diff_eq(own, ALIKE));
            classes[corner as usize] = known.unwrap_or_else(|| {
                seen.push(own);
                seen.len() - 1
            }) as u32;
        }
    }
    classes
}

/// Scratch space for splitting the corners around a point at sharp edges.
#[derive(Default)]
struct Cusps {
    fans: Sets,
    spokes: Vec<(u32, u32)>,
}

impl Cusps {
    fn label(&mut self, triangles: &Triangles, corners: &[u32], labels: &mut Vec<u64>) {
        let normal = |member: u32| triangles.polygon_normals[corners[member as usize] as usize / 3];
        let members = 0..corners.len() as u32;
        let with_area = members.clone().filter(|&member| normal(member) != Vec3::ZERO);
        let mean = with_area.clone().map(normal).sum::<Vec3>().normalize_or_zero();
        if with_area.clone().all(|member| normal(member).dot(mean) > HALF_CUSP_COSINE) {
            return;
        }
        self.fans.reset(corners.len());
        self.spokes.clear();
        for member in with_area.clone() {
            let corner = corners[member as usize] as usize;
            self.spokes.extend([1, 2].map(|step| (triangles.points[corner / 3 * 3 + (corner + step) % 3], member)));
        }
        self.spokes.sort_unstable();
        for pair in self.spokes.windows(2) {
            if pair[0].0 == pair[1].0 && normal(pair[0].1).dot(normal(pair[1].1)) > CUSP_COSINE {
                self.fans.join(pair[0].1, pair[1].1);
            }
        }
        let host = with_area.min().unwrap_or(0);
        labels.extend(
            members.map(|member| u64::from(self.fans.find(if normal(member) == Vec3::ZERO { host } else { member }))),
        );
    }
}
