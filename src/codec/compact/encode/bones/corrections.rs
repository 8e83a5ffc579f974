//! Tracks in the bind pose, for what linear skinning cannot show: blend shapes, dual quaternions, cloth.

use glam::{Mat3A, Vec2};

use super::Bones;
use super::binding::unskinned;
use crate::analyse::bones::weights::blend;
use crate::asset::Mesh;
use crate::asset::texture::Role;
use crate::base::error::Result;
use crate::codec::compact::Constants;
use crate::codec::compact::encode::limits::Limits;
use crate::codec::compact::encode::samples::Samples;
use crate::codec::compact::encode::shaded::Shaded;
use crate::codec::compact::encode::streams::Records;
use crate::codec::compact::encode::tracks::Tracks;
use crate::codec::compact::influences::Influences;
use crate::codec::compact::track::{Address, Kind};

/// A blend of bones that leaves less of a volume would magnify the rounding of a correction's normal.
const FLATTEST: f32 = 0.5;
/// Beyond this, a bone is being scaled away, and its normals do not show.
const MOST_DISTORTION: f32 = 4.0;

impl Bones<'_> {
    /// Up to `most` influences, unless those flatten the vertex's surroundings on some frame, as a twisted wrist does.
    pub(super) fn weights_to_correct(&self, vertex: usize, most: usize) -> Influences {
        let keeps_volume = |weights: &&Influences| {
            (0..self.job.animation.frame_count()).all(|frame| {
                let matrix @ Mat3A { x_axis, y_axis, z_axis } =
                    blend(weights, |bone| self.poses.on(frame)[bone]).matrix3;
                let mean_square = (x_axis.length_squared() + y_axis.length_squared() + z_axis.length_squared()) / 3.0;
                matrix.determinant().abs() >= FLATTEST * mean_square * mean_square.sqrt()
            })
        };
        let choices = &self.choices[vertex];
        *choices[1..choices.len().min(most)].iter().rev().find(keeps_volume).unwrap_or(&choices[0])
    }

    /// A bound on how many times these weights can widen an angle, on any frame.
    fn distortion(&self, weights: &Influences) -> f32 {
        let size = |matrix: Mat3A| {
            (matrix.x_axis.length_squared() + matrix.y_axis.length_squared() + matrix.z_axis.length_squared()).sqrt()
        };
        let on = |frame: usize| {
            let matrix = blend(weights, |bone| self.poses.on(frame)[bone]).matrix3;
            // With k the ratio of its longest axis to its shortest, this is at least k + 1 / k.
            let sum = size(matrix) * size(matrix.inverse()) - 1.0;
            (sum + (sum * sum - 4.0).max(0.0).sqrt()) / 2.0
        };
        (0..self.job.animation.frame_count()).map(on).fold(1.0, f32::max).min(MOST_DISTORTION)
    }

    /// The constants and records of the tracks, and the UV set of their addresses.
    pub(super) fn corrections(
        &self,
        is_corrected: &[bool],
        weights: impl Fn(usize) -> Influences + Sync,
        limits: Limits,
    ) -> Result<(Constants, Records, Option<Vec<Vec2>>)> {
        let Self { job, poses, .. } = self;
        let chosen = Vec::from_iter((0..is_corrected.len()).filter(|&vertex| is_corrected[vertex]));
        let vertices = Vec::from_iter(chosen.iter().map(|&vertex| self.vertices[vertex]));
        let mesh = Mesh {
            positions: chosen.iter().map(|&vertex| self.mesh.positions[vertex]).collect(),
            normals: chosen.iter().map(|&vertex| self.mesh.normals[vertex]).collect(),
            tangents: chosen.iter().map(|&vertex| self.mesh.tangents[vertex]).collect(),
            ..Mesh::default()
        };
        let to_mesh = |number: usize, frame: usize, source: Shaded| {
            let moved = blend(&weights(chosen[number]), |bone| poses.on(frame)[bone]);
            let at_rest = || Shaded {
                position: mesh.positions[number],
                normal: mesh.normals[number],
                tangent: mesh.tangents[number].truncate(),
            };
            unskinned(moved, poses.fields.anchor, source).unwrap_or_else(at_rest)
        };
        let tracks = Tracks::new(*job, &vertices, Samples::gather(job, self.movement, &vertices, &mesh, to_mesh)?)?;
        let distortions = job.progress.advance(chosen.chunks(256), |run| {
            Ok(run.iter().map(|&vertex| self.distortion(&weights(vertex))).fold(1.0, f32::max))
        })?;
        let limits = limits.narrowed(poses.largest_scale.recip(), distortions.into_iter().fold(1.0, f32::max).recip());
        let packer = tracks.packer(limits, |constants| tracks.samples.paints.lay_out_within(0, constants, &limits))?;

        let still = Address { kind: Kind::Still, ..Address::default() };
        let (mut constants, mut streams, mut addresses) =
            (packer.constants, Records::default(), vec![still; chosen.len()]);
        tracks.store(tracks.pack_all(&packer)?, &constants, &mut streams, &mut addresses)?;
        streams.hand_over(&mut constants, Role::Pos, Role::Pos2);
        let mut set = vec![constants.addressing.to_uv(still); is_corrected.len()];
        chosen.iter().zip(addresses).for_each(|(&vertex, address)| set[vertex] = constants.addressing.to_uv(address));
        Ok((constants, streams, Some(set)))
    }
}
