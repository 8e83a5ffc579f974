//! The user's own LODs, whose vertices each follow one of LOD 0.

use std::collections::BTreeMap;
use std::path::PathBuf;

use indexmap::IndexSet;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::{Coarse, Finest, submeshes};
use crate::bake::Mesh;
use crate::clip::groups::{Groups, Sets};
use crate::clip::{Aabb, Site};
use crate::encode::{Job, assemble};
use crate::error::{Error, Result};
use crate::prepare::rest::Rest;
use crate::text;
use crate::vat3::Mode;

const LEADER: &str = "lod0_ptnum";
/// A LOD whose vertex is further than this share of LOD 0's size from all of LOD 0 is another mesh.
const STRAY: f32 = 0.25;

pub struct Given {
    file: PathBuf,
    mesh: Mesh,
    slot_names: IndexSet<String>,
    /// Per vertex: its point, and the point or piece of LOD 0 that the file names for it.
    points: Vec<u32>,
    named: Vec<Option<f32>>,
}

impl Given {
    /// `job` is that of the LOD's own file.
    pub fn read(file: PathBuf, job: &Job) -> Result<Self> {
        let tracks =
            job.survey.tracks.as_ref().map_err(|change| Error::input(change, "save a LOD as one still mesh"))?;
        let rest = Rest::new(job.clip, job.survey, tracks, job.settings, job.progress)?;
        let ((shading, surface), frame) = (rest.shaded(&rest.frames)?, job.clip.frame(0, &[LEADER])?);
        let vertices = rest.split_by_vertex_color(shading.tangents.clone());
        let mut mesh = assemble::rest_mesh(&rest, &surface, &vertices);
        mesh.positions.iter_mut().for_each(|position| *position *= job.target.units_per_metre);
        mesh.convert_axes(|vector| job.target.axes.vector(vector), job.target.axes.handedness());
        let named = |corner: usize| {
            let site = shading.triangles.site(corner);
            Some(frame.objects[site.object as usize].shape.attribute(LEADER)?.scalar(site))
        };
        Ok(Self {
            file,
            mesh,
            slot_names: job.clip.material_slots().clone(),
            points: vertices.firsts().map(|corner| shading.triangles.points[corner]).collect(),
            named: vertices.firsts().map(named).collect(),
        })
    }

    /// `sites` are those of LOD 0's vertices.
    pub(super) fn attach(&self, job: &Job, finest: &Finest, sites: &[Site]) -> Result<Coarse> {
        let leaders = self.leaders(job, finest, sites).map_err(|error| error.in_file(&self.file))?;
        let mut slot_of = vec![0; finest.vertex_count];
        finest
            .triangles
            .iter()
            .for_each(|(slot, corners)| corners.iter().for_each(|&vertex| slot_of[vertex as usize] = *slot));
        let (mut triangles, slots) = (Vec::new(), IndexSet::<_>::from_iter(&finest.bake.material_slots));
        for submesh in &self.mesh.submeshes {
            let named = slots.get_index_of(&self.slot_names[submesh.slot]);
            let slot = |corners: &[u32; 3]| named.unwrap_or(slot_of[leaders[corners[0] as usize] as usize]);
            triangles.extend(submesh.triangles.iter().map(|corners| (slot(corners), *corners)));
        }
        Ok(Coarse { mesh: Mesh { submeshes: submeshes(triangles), ..self.mesh.clone() }, leaders })
    }

    fn leaders(&self, job: &Job, finest: &Finest, sites: &[Site]) -> Result<Vec<u32>> {
        let (fine, is_rigid) = (finest.mesh, finest.bake.mode == Mode::Rigid);
        let rest = &fine.positions[..finest.vertex_count];
        let tree = RTree::bulk_load(
            (0..).zip(rest).map(|(vertex, place)| GeomWithData::new(place.to_array(), vertex)).collect(),
        );
        let (size, starts) = (Aabb::of(rest.iter().copied()).diagonal(), job.clip.frame(0, &[])?.point_starts());
        // Houdini's packed pieces are its points, and here they are objects.
        let by_object = is_rigid && starts.len() > 2;
        let mut numbered: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
        for (vertex, site) in (0..).zip(sites) {
            let object = site.object as usize;
            numbered
                .entry(if by_object { object } else { starts[object] + site.point as usize })
                .or_default()
                .push(vertex);
        }
        let candidates = |vertex: usize| {
            job.progress.check()?;
            if let Some(number) = self.named[vertex] {
                let message = || {
                    format!("{LEADER} is {number}, and LOD 0 has no such {}", if by_object { "piece" } else { "point" })
                };
                let found = numbered.get(&(number as usize)).filter(|_| number >= 0.0);
                return found
                    .cloned()
                    .ok_or_else(|| Error::input(message(), "correct it, or remove it to map by distance"));
            }
            let place = self.mesh.positions[vertex].to_array();
            let nearest =
                tree.nearest_neighbor_iter_with_distance_2(&place).next().map_or(0.0, |(_, squared)| squared.sqrt());
            if nearest > STRAY * size {
                let distance = text::length(nearest / finest.bake.target.units_per_metre);
                let remedy = "save it in the first frame's pose, in the cache's units and axes";
                return Err(Error::input(format!("this LOD has a point {distance} from the nearest of LOD 0"), remedy));
            }
            Ok(Vec::from_iter(
                tree.locate_within_distance(place, (nearest + 1e-5 * size).powi(2)).map(|near| near.data),
            ))
        };
        let candidates: Vec<Vec<u32>> = (0..self.points.len()).map(candidates).collect::<Result<_>>()?;
        let agreement = |vertex: usize, leader: u32| self.mesh.normals[vertex].dot(fine.normals[leader as usize]);

        // All of a point must move as one, and so must a piece. Where LOD 0 has several there, they vote.
        let mut units = Sets::new(self.points.iter().max().map_or(0, |&last| last as usize + 1));
        for corners in self.mesh.triangles().filter(|corners| is_rigid && self.named[corners[0] as usize].is_none()) {
            corners
                .iter()
                .for_each(|&vertex| units.join(self.points[corners[0] as usize], self.points[vertex as usize]));
        }
        let keys = Vec::from_iter(self.points.iter().map(|&point| units.find(point)));
        let (body, mut leaders) = (if is_rigid { &finest.part } else { &finest.twin }, vec![0; keys.len()]);
        for members in Groups::by_key(&keys, keys.iter().max().map_or(0, |&last| last as usize + 1)).iter() {
            let mut votes: BTreeMap<u32, (f32, u32)> = BTreeMap::new();
            for &vertex in members {
                job.progress.check()?;
                let mut best: BTreeMap<u32, (f32, u32)> = BTreeMap::new();
                for &leader in &candidates[vertex as usize] {
                    let own = best.entry(body[leader as usize]).or_insert((0.0, leader));
                    own.0 = own.0.max(2.0 + agreement(vertex as usize, leader));
                }
                best.into_iter()
                    .for_each(|(body, (vote, leader))| votes.entry(body).or_insert((0.0, leader)).0 += vote);
            }
            let Some((&winner, &(_, any))) = votes.iter().max_by(|a, b| a.1.0.total_cmp(&b.1.0)) else { continue };
            for vertex in members.iter().map(|&vertex| vertex as usize) {
                let own = candidates[vertex].iter().copied().filter(|&leader| body[leader as usize] == winner);
                leaders[vertex] =
                    own.max_by(|&a, &b| agreement(vertex, a).total_cmp(&agreement(vertex, b))).unwrap_or(any);
            }
        }
        Ok(leaders)
    }
}
