//! Bones: each vertex takes the fewest influences that will do, and one that bones cannot follow gets a track of corrections.

mod binding;
mod corrections;
mod poses;

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use binding::{Binder, Choices, FRAMES_SEEN};
use glam::{Vec2, Vec3};
use poses::Poses;
use rustc_hash::FxHashMap;

use super::draft::{self, Draft};
use super::limits::Limits;
use super::paint::{self, Paints};
use super::shaded::{self, Shaded};
use super::streams::Records;
use crate::analyse::bones::Skeleton;
use crate::analyse::bones::skeleton::Binding;
use crate::analyse::bones::weights::{MOST_INFLUENCES, blend};
use crate::analyse::movement::SoftMovement;
use crate::analyse::movement::soft::{Batch, LANES, Vertex};
use crate::animation::names;
use crate::animation::paint::Paint;
use crate::asset::report::BoneCounts;
use crate::asset::texture::Role;
use crate::asset::{Mesh, Playback, VertexSources};
use crate::base::error::Result;
use crate::base::memory::{self, Need};
use crate::base::progress::batches;
use crate::base::text;
use crate::codec::candidate::{Encoded, Skinned};
use crate::codec::compact::Constants;
use crate::codec::compact::influences::{InfluenceFields, Influences};
use crate::codec::compact::record::Format;
use crate::codec::compact::skinning::turned;
use crate::codec::job::Job;
use crate::codec::mesh_import::collapsed;
use crate::codec::{assemble, vertices};
use crate::geometry::Aabb;
use crate::geometry::groups::Groups;

/// The bones that a layer is to follow.
#[derive(Clone, Copy)]
pub struct Rigging<'a> {
    pub skeleton: &'a Skeleton,
    /// The layer's number among the skeleton's animations.
    pub member: usize,
    /// In metres: that of all layers on the skeleton.
    pub tolerance: f32,
    /// Whether a skin's normals may simply follow its joints, as they do in an engine.
    pub normals_follow: bool,
}

pub struct Bones<'a> {
    job: Job<'a>,
    movement: &'a SoftMovement<'a>,
    rigging: Rigging<'a>,
    poses: Poses,
    fields: InfluenceFields,
    corners: Vec<u32>,
    vertices: Vec<Vertex>,
    /// In the bind pose.
    mesh: Mesh,
    /// In the source's rest pose.
    at_rest: Mesh,
    choices: Vec<Choices>,
    /// The vertices that must move alike, so that no seam opens.
    points: Groups,
    /// On the first frame.
    paints: Paints,
}

/// For each vertex, a bit for each of its choices that misses the limit for positions, and above those for normals.
type Shortfalls = Vec<u8>;

impl<'a> Bones<'a> {
    pub fn new(job: Job<'a>, movement: &'a SoftMovement<'a>, rigging: Rigging<'a>) -> Result<Self> {
        let groups = vertices::soft(movement)?;
        let (corners, counts, bones) = (vertices::first_corners(&groups), job.survey.counts, &rigging.skeleton.bones);
        let shared = corners.len() * (2 * FRAMES_SEEN * size_of::<Shaded>() + 600)
            + 300 * bones.len() * job.animation.frame_count();
        memory::reserve(
            "encoding it",
            Need { shared, per_thread: LANES * (counts.frame_bytes + 26 * counts.points) },
            job.progress,
        )?;
        let (vertices, mut mesh) =
            (movement.vertices(&corners), assemble::rest_mesh(&movement.rest, &movement.surface, &groups));
        assemble::to_target(&job, &mut mesh);
        let at_rest = mesh.clone();
        let (poses, fields) =
            (Poses::new(bones, job.target, rigging.tolerance, job.progress)?, InfluenceFields::for_bones(bones.len()));
        let bindings = &rigging.skeleton.bindings[rigging.member];
        let weights = |Vertex { site, .. }: &Vertex| &bindings[site.object as usize].weights[site.point as usize];
        let choices = Binder { job: &job, poses: &poses, fields }.bind(movement, &vertices, weights, &mut mesh)?;

        let mut firsts = FxHashMap::default();
        let key = |vertex: usize| {
            let weights =
                Vec::from_iter(weights(&vertices[vertex]).iter().map(|&(bone, weight)| (bone, weight.to_bits())));
            *firsts.entry((mesh.positions[vertex].to_array().map(f32::to_bits), weights)).or_insert(vertex as u32)
        };
        let keys = Vec::from_iter((0..vertices.len()).map(key));
        collapsed::open(
            &mut mesh,
            1.0,
            |chosen| Ok(chosen.iter().map(|&vertex| keys[vertex as usize].into()).collect()),
            job.progress,
        )?;
        let first = job.animation.frame(0, &Paint::ATTRIBUTES)?;
        let colors = job.survey.color.is_some().then(|| {
            vertices.iter().map(|vertex| vertex.site).map(first.paint(false)).map(|paint| paint.color).collect()
        });
        let (points, paints) = (Groups::by_key(&keys, keys.len()), Paints::fixed(&job, colors.unwrap_or_default()));
        Ok(Self { job, movement, rigging, poses, fields, corners, vertices, mesh, at_rest, choices, points, paints })
    }

    /// Whether every normal is kept within the tolerance.
    pub fn holds_normals(&self) -> bool {
        !self.rigging.normals_follow || !self.bindings().iter().any(|binding| binding.is_skinned)
    }

    fn bindings(&self) -> &[Binding] {
        &self.rigging.skeleton.bindings[self.rigging.member]
    }

    /// Plays every choice on every frame.
    fn shortfalls(&self, limits: &Limits) -> Result<Shortfalls> {
        let Self { job, movement, poses, vertices, mesh, .. } = self;
        let (all, anchor) = (Vec::from_iter(vertices.iter().map(|_| AtomicU8::new(0))), poses.fields.anchor);
        let (frames, least_cosine) = (job.animation.frame_count(), 1.0 - 2.0 * limits.sines[0]);
        job.progress.begin("trying influences", frames.div_ceil(LANES));
        job.progress.advance_with(batches(frames, LANES), |batch: &mut Batch, range| {
            movement.read(range.clone(), &shaded::ATTRIBUTES, batch)?;
            shaded::each(job, movement, vertices, batch, |vertex, lane, source| {
                let (frame, known) = (range.start + lane, all[vertex].load(Relaxed));
                if !job.survey.visible[frame][vertices[vertex].site.object as usize] {
                    return;
                }
                let mut found = known;
                for (choice, weights) in self.choices[vertex].iter().enumerate() {
                    let moved = blend(weights, |bone| poses.on(frame)[bone]);
                    let off =
                        moved.transform_point3(mesh.positions[vertex] - anchor).distance(source.position - anchor);
                    let [normal, _] = turned(moved.matrix3, [mesh.normals[vertex], Vec3::ZERO]);
                    let is_turned =
                        normal.dot(source.normal) < least_cosine && normal != Vec3::ZERO && source.normal != Vec3::ZERO;
                    found |= (u8::from(off > limits.distance) | (u8::from(is_turned) << MOST_INFLUENCES)) << choice;
                }
                if found != known {
                    all[vertex].fetch_or(found, Relaxed);
                }
            })
        })?;
        Ok(all.into_iter().map(AtomicU8::into_inner).collect())
    }

    /// For each vertex and each number of influences less 1: its weights, if they will do for all of its point.
    fn passing(&self, shortfalls: &Shortfalls, most: usize) -> Vec<[Option<Influences>; MOST_INFLUENCES]> {
        let object_of = |vertex: usize| self.vertices[vertex].site.object as usize;
        let last_choice = |vertex: usize| self.choices[vertex].len() - 1;
        // The normals of a plain skin differ only in how they are blended, and generated ones in that they are not blended at all.
        let mut is_plain = vec![true; self.bindings().len()];
        (0..shortfalls.len())
            .for_each(|vertex| is_plain[object_of(vertex)] &= shortfalls[vertex] & (1 << last_choice(vertex)) == 0);
        let follows = |object: usize| {
            self.rigging.normals_follow
                && self.bindings()[object].is_skinned
                && (is_plain[object] || !self.job.animation.object(object).has(names::NORMAL))
        };
        let follows = Vec::from_iter((0..is_plain.len()).map(follows));

        let mut passing = vec![[None; MOST_INFLUENCES]; shortfalls.len()];
        for members in self.points.iter().map(|members| members.iter().map(|&vertex| vertex as usize)) {
            let failed = |vertex: usize| {
                let excused = u8::from(follows[object_of(vertex)]) << last_choice(vertex);
                shortfalls[vertex] | ((shortfalls[vertex] >> MOST_INFLUENCES) & !excused)
            };
            let failed = members.clone().map(failed).fold(0, |all, own| all | own);
            let first = members.clone().next().unwrap_or(0);
            for (choice, &weights) in
                self.choices[first].iter().enumerate().take(most).filter(|(choice, _)| failed & (1 << choice) == 0)
            {
                members.clone().for_each(|vertex| passing[vertex][choice] = Some(weights));
            }
        }
        passing
    }

    pub fn encode(&self, limits: Limits) -> Result<Encoded> {
        let shortfalls = self.shortfalls(&limits)?;
        let mut most = MOST_INFLUENCES;
        loop {
            let (draft, skinned) = self.draft(self.passing(&shortfalls, most), most, limits)?;
            if most == 1 || draft.constants.fetches(self.job.mode, false)[0] <= limits.fetches {
                let warning = (2 * skinned.counts.corrected_vertices > self.vertices.len()).then(|| "bones alone miss most of the vertices, which need corrections; --mode soft --encoding compact is likely to be smaller and faster".to_owned());
                return Ok(Encoded { bones: Some(skinned), warning, ..draft.finish(&self.job, &limits)? });
            }
            most -= 1;
        }
    }

    /// A vertex for which nothing is `passing` is corrected, and has up to `most` influences.
    fn draft(
        &self,
        mut passing: Vec<[Option<Influences>; MOST_INFLUENCES]>,
        most: usize,
        limits: Limits,
    ) -> Result<(Draft, Skinned)> {
        let (job, count) = (&self.job, self.vertices.len());
        let mut is_corrected = Vec::from_iter(passing.iter().map(|own| own.iter().all(Option::is_none)));
        let corrected_vertices = is_corrected.iter().filter(|&&is_corrected| is_corrected).count();
        let mut constants = Constants::default();
        self.paints.lay_out(&mut constants, &limits);
        // A colour that has no room in the mesh goes with a track.
        let colors_need_tracks = paint::is_animated(job)
            || constants.format(Role::Col) != Format::None
            || (corrected_vertices > 0 && constants.colors.widths != [0; 4]);
        let fewest = |own: &[Option<Influences>; MOST_INFLUENCES]| own.iter().position(Option::is_some);
        let needed = passing.iter().filter_map(fewest).max().map_or(most, |choice| choice + 1);
        for vertex in (0..count).filter(|&vertex| is_corrected[vertex] || colors_need_tracks) {
            let allowed = if is_corrected[vertex] { most } else { needed };
            let weights =
                self.weights_to_correct(self.points.members(self.points.of_item[vertex] as usize)[0] as usize, allowed);
            passing[vertex] = std::array::from_fn(|choice| (choice + 1 == weights.len()).then_some(weights));
        }
        is_corrected.iter_mut().for_each(|is_corrected| *is_corrected |= colors_need_tracks);

        let uvs = |own: &[Option<Influences>; MOST_INFLUENCES]| {
            own.map(|weights| weights.map(|weights| self.fields.encode(&weights)))
        };
        let choices = Vec::from_iter(passing.iter().map(uvs));
        let mut skinned =
            Skinned { choices, sets: 2, at_rest: self.at_rest.clone(), counts: self.counts(corrected_vertices) };
        let (mut mesh, mut streams) = (self.mesh.clone(), Records::default());
        mesh.uv_sets.extend([vec![Vec2::ZERO; count], vec![Vec2::ZERO; count]]);
        skinned.counts.influences = skinned.assign(&mut mesh, &Vec::from_iter(0..count as u32));
        let mut last_set = self.paints.uv_set(&constants, 0..count).filter(|_| !colors_need_tracks);
        if is_corrected.contains(&true) {
            let weights = |vertex: usize| passing[vertex].iter().flatten().next().copied().unwrap_or_default();
            (constants, streams, last_set) = self.corrections(&is_corrected, weights, limits)?;
        }
        if last_set.is_none() {
            skinned.sets = self.fields.sets(skinned.counts.influences);
            mesh.uv_sets.truncate(1 + skinned.sets);
        }
        mesh.uv_sets.extend(last_set);

        constants.set_format(Role::Pos, Format::Float);
        self.poses.fields.store(&mut constants);
        self.fields.store(&mut constants);
        constants.second_widths[1] = skinned.counts.influences as u32;
        self.poses.records.iter().try_for_each(|&record| streams.push(&constants, Role::Pos, record))?;

        let (content, uv_from_color) = (draft::bounds(job), job.animation.has_uvs_as_color);
        let offsets = Aabb::of([Vec3::ZERO, content.size() / 2.0]);
        let vat3_texel = draft::vat3_position_bytes(job, offsets) + 8 + 8 * usize::from(self.paints.exist());
        let draft = Draft {
            form: form(skinned.counts, count),
            constants,
            streams,
            mesh,
            content,
            playback: Playback { uv_from_color, tints: !uv_from_color, ..draft::playback(job) },
            sources: VertexSources::Corners(self.corners.clone()),
            slot_count: count,
            vat3_bytes: count * (job.animation.frame_count() * vat3_texel + 8),
        };
        Ok((draft, skinned))
    }

    fn counts(&self, corrected_vertices: usize) -> BoneCounts {
        let bones = &self.rigging.skeleton.bones;
        BoneCounts {
            bone_count: bones.len(),
            fitted_bones: bones.iter().filter(|bone| bone.is_fitted).count(),
            influences: 0,
            corrected_vertices,
        }
    }
}

fn form(
    BoneCounts { bone_count, fitted_bones, influences, corrected_vertices }: BoneCounts,
    vertices: usize,
) -> String {
    let fitted = match fitted_bones {
        0 => String::new(),
        all if all == bone_count => ", all fitted".to_owned(),
        some => format!(", {some} of them fitted"),
    };
    let corrected = if corrected_vertices > 0 {
        format!("; {corrected_vertices} of the {vertices} vertices have corrections")
    } else {
        String::new()
    };
    format!("{}{fitted}, and up to {influences} for a vertex{corrected}", text::count(bone_count, "bone"))
}
