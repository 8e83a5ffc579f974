//! Soft mode: each point is still, has a track of its own, or is in a cluster.

use super::clusters::{Cluster, Clustering, Point};
use super::draft::{self, Draft};
use super::limits::Limits;
use super::packed::Packer;
use super::samples::Samples;
use super::streams::{Records, Shelf, Shelved};
use super::tracks::{AllPacked, Tracks};
use crate::analyse::movement::SoftMovement;
use crate::asset::texture::Role;
use crate::asset::{Mesh, Playback, VertexSources};
use crate::base::error::Result;
use crate::base::text;
use crate::codec::candidate::Encoded;
use crate::codec::compact::Constants;
use crate::codec::compact::record::Format;
use crate::codec::compact::track::Track;
use crate::codec::compact::track::{Address, Kind};
use crate::codec::job::Job;
use crate::codec::{assemble, vertices};

pub struct Soft<'a> {
    job: Job<'a>,
    corners: Vec<u32>,
    mesh: Mesh,
    tracks: Tracks<'a>,
}

impl<'a> Soft<'a> {
    pub fn new(job: Job<'a>, movement: &'a SoftMovement<'a>) -> Result<Self> {
        let groups = vertices::soft(movement)?;
        draft::check_records(groups.len() * job.animation.frame_count())?;
        let corners = vertices::first_corners(&groups);
        let (vertices, mut mesh) =
            (movement.vertices(&corners), assemble::rest_mesh(&movement.rest, &movement.surface, &groups));
        assemble::open_collapsed(&job, &vertices, &mut mesh)?;
        assemble::to_target(&job, &mut mesh);
        let samples = Samples::gather(&job, movement, &vertices, &mesh, |_, _, source| source)?;
        Ok(Self { job, tracks: Tracks::new(job, &vertices, samples)?, corners, mesh })
    }

    fn clusters(&self, packer: &Packer, tracks: &AllPacked, shelf: &Shelf) -> Result<(Constants, Vec<Cluster>)> {
        let point = |(number, packed): (usize, &Option<(Track, Shelved)>)| {
            let point =
                Point { number, vertices: self.tracks.points.members(number), bytes: packed.as_ref()?.1.bytes() };
            // A cluster has no record for a colour that changes.
            (!self.tracks.is_marked(number) && packer.constants.format(Role::Col) == Format::None).then_some(point)
        };
        let clustering = Clustering {
            samples: &self.tracks.samples,
            mesh: &self.mesh,
            limits: packer.limits,
            progress: self.job.progress,
            shelf,
        };
        let (constants, clusters) = clustering
            .find(&packer.constants, &Vec::from_iter(tracks.of_point.iter().enumerate().filter_map(point)))?;
        let bytes = constants.format(Role::Pos2).bytes();
        let records = clusters.iter().map(|cluster| cluster.records.bytes() / bytes + cluster.members.len()).sum();
        let is_usable = !clusters.is_empty() && self.tracks.clock.addressing.holds(records, clusters.len());
        Ok(if is_usable { (constants, clusters) } else { (packer.constants, Vec::new()) })
    }

    pub fn encode(&self, limits: Limits) -> Result<Encoded> {
        let (job, addressing) = (&self.job, self.tracks.clock.addressing);
        let packer = self.tracks.packer(limits, |constants| self.tracks.samples.paints.lay_out(constants, &limits))?;
        let mut tracks = self.tracks.pack_all(&packer)?;
        let shelf = Shelf::default();
        let ((constants, clusters), shelf) = (self.clusters(&packer, &tracks, &shelf)?, shelf.finish()?);
        let (mut streams, mut addresses) =
            (Records::default(), vec![Address { kind: Kind::Still, ..Address::default() }; self.corners.len()]);
        clusters.iter().try_for_each(|cluster| streams.append(&cluster.records.take(&shelf)))?;
        for (number, cluster) in (0..).zip(&clusters) {
            for &(point, weights) in &cluster.members {
                let address =
                    Address { kind: Kind::Second, start: streams.count(&constants, Role::Pos2), rest: number };
                self.tracks.points.members(point).iter().for_each(|&vertex| addresses[vertex as usize] = address);
                streams.push(&constants, Role::Pos2, weights)?;
                tracks.of_point[point] = None;
            }
        }
        self.tracks.store(tracks, &constants, &mut streams, &mut addresses)?;
        let (mut mesh, count, paints) = (self.mesh.clone(), addresses.len(), &self.tracks.samples.paints);
        mesh.uv_sets.push(addresses.iter().map(|&address| addressing.to_uv(address)).collect());
        mesh.uv_sets.extend(paints.uv_set(&constants, 0..count));
        let uv_from_color = job.animation.has_uvs_as_color;
        let vat3_texel =
            draft::vat3_position_bytes(job, self.tracks.samples.bounds) + 8 + 8 * usize::from(paints.exist());
        let draft = Draft {
            form: form(&constants, &addresses, clusters.len()),
            constants,
            streams,
            mesh,
            content: draft::bounds(job),
            playback: Playback { uv_from_color, tints: !uv_from_color, ..draft::playback(job) },
            sources: VertexSources::Corners(self.corners.clone()),
            slot_count: count,
            vat3_bytes: count * (self.tracks.clock.frames * vat3_texel + 8),
        };
        draft.finish(job, &limits)
    }
}

fn form(constants: &Constants, addresses: &[Address], clusters: usize) -> String {
    let key =
        constants.format(Role::Pos).bytes() + constants.format(Role::Rot).bytes() + constants.format(Role::Col).bytes();
    let kinds = [
        (Kind::Second, format!("in {}", text::count(clusters, "cluster"))),
        (Kind::Track, format!("with keys of {key} bytes")),
        (Kind::Still, "still".to_owned()),
    ];
    let counted = kinds.map(|(kind, words)| (addresses.iter().filter(|address| address.kind == kind).count(), words));
    let parts = counted.into_iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!("{count} {words}"));
    format!("of the vertices, {}", Vec::from_iter(parts).join(", "))
}
