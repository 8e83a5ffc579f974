//! The CPU twin of `VatBones.hlsl`: what a layer's bones do to its vertices once those are corrected.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A};

use super::Constants;
use super::bone::{BoneFields, BonePose};
use super::influences::{InfluenceFields, Influences};
use super::record::Format;
use crate::analyse::bones::weights::blend;
use crate::asset::Mesh;
use crate::asset::texture::Texture;
use crate::base::error::{Error, Result};

pub struct Skinning<'a> {
    fields: BoneFields,
    records: &'a Texture,
    /// For each bone: its pivot, relative to the anchor, and its parent.
    links: Vec<(Vec3A, Option<usize>)>,
    /// For each vertex.
    pub(super) influences: Vec<Influences>,
}

/// All bones at one time.
pub struct Posed<'a> {
    pub skinning: &'a Skinning<'a>,
    pub poses: Vec<BonePose>,
    moves: Vec<Affine3A>,
}

/// A normal and a tangent, as a blend of bones turns them.
#[inline]
pub(super) fn turned(matrix: Mat3A, [normal, tangent]: [Vec3; 2]) -> [Vec3; 2] {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix;
    let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let sign = if cofactors.z_axis.dot(z) < 0.0 { -1.0 } else { 1.0 };
    [(cofactors * normal * sign).normalize_or_zero(), (matrix * tangent).normalize_or_zero()]
}

impl<'a> Skinning<'a> {
    pub(super) fn new(constants: &Constants, records: &'a Texture, mesh: &Mesh) -> Result<Self> {
        let (fields, of_vertex) = (BoneFields::new(constants), InfluenceFields::new(constants));
        let uvs = |vertex: usize| [1, 2].map(|set| mesh.uv_sets.get(set).map_or(Vec2::ZERO, |set| set[vertex]));
        let influences = Vec::from_iter((0..mesh.positions.len()).map(|vertex| of_vertex.decode(uvs(vertex))));
        let is_too_wide =
            [fields.shift_bits, fields.rotation_bits, fields.stretch_bits].iter().any(|&width| width > 24);
        if is_too_wide || influences.iter().flat_map(|own| own.iter()).any(|&(bone, _)| bone as usize >= fields.count) {
            return Err(Error::input("the mesh has bones that the material's packing lacks", "bake it again"));
        }
        let links =
            (0..fields.count).map(|bone| fields.decode_link(bone, Format::Float.fetch(records, bone))).collect();
        Ok(Self { fields, records, links, influences })
    }

    pub fn bone_count(&self) -> usize {
        self.fields.count
    }

    fn pose(&self, bone: usize, frame: usize) -> BonePose {
        let first = self.fields.count + (frame * self.fields.count + bone) * self.fields.pose_records();
        self.fields.decode([first, first + 1].map(|record| Format::Float.fetch(self.records, record)))
    }

    pub(super) fn at(&self, frame: usize, next: usize, share: f32) -> Posed<'_> {
        let poses = Vec::from_iter(
            (0..self.fields.count).map(|bone| self.pose(bone, frame).blend(self.pose(bone, next), share)),
        );
        Posed { skinning: self, moves: poses.iter().map(BonePose::moved).collect(), poses }
    }

    /// In the mesh.
    pub fn pivot(&self, bone: usize) -> Vec3 {
        self.fields.anchor + Vec3::from(self.links[bone].0)
    }

    pub fn influences(&self, vertex: usize) -> &[(u32, f32)] {
        &self.influences[vertex]
    }

    /// For a point of the mesh that has these `weights`: each bone of its chain, with that bone's share of the way to it.
    pub fn arms(&self, weights: &[(u32, f32)], point: Vec3) -> BTreeMap<usize, Vec3A> {
        let mut arms = BTreeMap::new();
        for &(bone, weight) in weights {
            let (mut bone, mut point) = (Some(bone as usize), Vec3A::from(point - self.fields.anchor));
            while let Some(own) = bone {
                let (pivot, parent) = self.links[own];
                *arms.entry(own).or_default() += (point - pivot) * weight;
                (bone, point) = (parent, pivot);
            }
        }
        arms
    }
}

impl Posed<'_> {
    #[inline]
    pub fn matrix(&self, vertex: usize) -> Mat3A {
        blend(&self.skinning.influences[vertex], |bone| self.moves[bone]).matrix3
    }

    /// Where these `weights` take a point of the mesh.
    #[inline]
    pub fn moved(&self, weights: &[(u32, f32)], point: Vec3) -> Vec3 {
        let anchor = self.skinning.fields.anchor;
        anchor + blend(weights, |bone| self.moves[bone]).transform_point3(point - anchor)
    }

    #[inline]
    pub fn is_hidden(&self, vertex: usize) -> bool {
        self.skinning.influences[vertex].first().is_none_or(|&(bone, _)| self.poses[bone as usize].is_hidden())
    }

    /// In a cross-fade: what a corrected vertex gains over a straight blend of its two positions, and its matrix.
    pub(super) fn faded(&self, leaving: &Self, share: f32, vertex: usize, point: Vec3) -> (Vec3, Mat3A) {
        let (weights, faded) =
            (self.skinning.influences(vertex), |bone: usize| self.poses[bone].faded(&leaving.poses[bone], share));
        let gain = |(bone, arm): (usize, Vec3A)| {
            faded(bone) * arm - (self.moves[bone].matrix3 * arm).lerp(leaving.moves[bone].matrix3 * arm, share)
        };
        let gain: Vec3A = self.skinning.arms(weights, point).into_iter().map(gain).sum();
        (gain.into(), weights.iter().map(|&(bone, weight)| faded(bone as usize) * weight).sum())
    }
}
