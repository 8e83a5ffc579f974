//! Every vertex of a soft mesh on every frame, relative to the mesh.

use glam::{Quat, Vec3, Vec4};

use super::paint::{self, Paints};
use super::series::{Frames, Series};
use super::shaded::{self, Shaded};
use crate::analyse::movement::SoftMovement;
use crate::analyse::movement::soft::{Batch, LANES, Vertex};
use crate::animation::Counts;
use crate::animation::paint::Paint;
use crate::asset::Mesh;
use crate::base::error::Result;
use crate::base::memory::{self, Need};
use crate::base::progress::batches;
use crate::base::simd::Vectors;
use crate::base::table::HELD_BYTES;
use crate::codec::compact::spiral::{self, Reach};
use crate::codec::job::Job;
use crate::geometry::Aabb;
use glam::Vec3A;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Sample {
    /// Zero while it is hidden.
    pub offset: Vec3,
    /// From the mesh's tangent frame, in that frame's axes.
    turn: [i16; 4],
}

impl Sample {
    const ONE: f32 = i16::MAX as f32;

    #[inline]
    fn new(offset: Vec3, turn: Quat) -> Self {
        let scaled = Vec4::from(turn) * Self::ONE.copysign(turn.w);
        Self { offset, turn: scaled.to_array().map(|lane| (lane + 0.5_f32.copysign(lane)) as i16) }
    }

    #[inline]
    pub fn turn(self) -> Quat {
        Quat::from_vec4(Vec4::from(self.turn.map(f32::from)) * (1.0 / Self::ONE))
    }
}

pub struct Samples {
    /// In batches of frames. The last batch repeats its last frame.
    series: Series<[Sample; LANES]>,
    /// For each vertex: the hash of its place in the mesh and of its offsets.
    pub paths: Vec<u64>,
    pub frames: usize,
    /// The tangent frame of each vertex in the mesh.
    pub rests: Vec<Quat>,
    /// Of all offsets, and of zero.
    pub bounds: Aabb,
    pub reach: Reach,
    pub paints: Paints,
}

/// The vertices whose samples are written at once.
const SPAN: usize = 1024;

/// What a span of them gives on one batch of frames.
struct Part {
    bounds: Aabb,
    /// The squared sines of half the largest swing and twist.
    sines: [f32; 2],
}

impl Samples {
    /// `mesh` has these `vertices` first. `to_mesh` takes what a vertex is on a frame to the space that the mesh has it in.
    pub fn gather(
        job: &Job,
        movement: &SoftMovement,
        vertices: &[Vertex],
        mesh: &Mesh,
        to_mesh: impl Fn(usize, usize, Shaded) -> Shaded + Sync,
    ) -> Result<Self> {
        let (frames, Counts { points, frame_bytes, .. }) = (job.animation.frame_count(), job.survey.counts);
        // A thread holds a batch of frames, or the rows of a region and their copies.
        let per_thread = (LANES * (frame_bytes + 26 * points)).max((12 << 20) + 10_000 * frames);
        memory::reserve(
            "encoding it",
            Need { shared: 600 * vertices.len() + 6 * HELD_BYTES, per_thread },
            job.progress,
        )?;
        let ((painted, colors), samples) =
            (paint::frames(job, vertices.len())?, Frames::new(vertices.len(), frames.div_ceil(LANES))?);
        let rests = Vec::from_iter(
            mesh.normals
                .iter()
                .zip(&mesh.tangents)
                .map(|(normal, tangent)| spiral::frame_of(*normal, tangent.truncate())),
        );
        let attributes = [&Paint::ATTRIBUTES[..], &shaded::ATTRIBUTES].concat();
        job.progress.begin("reading", frames.div_ceil(LANES));
        let parts = job.progress.advance_with(batches(frames, LANES), |batch: &mut Batch, range| {
            movement.read(range.clone(), &attributes, batch)?;
            let (mut parts, mut own) = (Vec::new(), vec![[Sample::default(); LANES]; SPAN]);
            for span in batches(vertices.len(), SPAN) {
                let (first, own) = (span.start, &mut own[..span.len()]);
                let to_mesh = |number: usize, frame: usize, source: Shaded| to_mesh(first + number, frame, source);
                parts.push(Part::of(
                    job,
                    movement,
                    &vertices[span],
                    (&mesh.positions[first..], &rests[first..]),
                    to_mesh,
                    batch,
                    own,
                )?);
                samples.put(range.start / LANES, first, own)?;
            }
            for (index, frame) in (range.start..painted).zip(&batch.frames) {
                let own = Vec::from_iter(
                    vertices.iter().map(|vertex| vertex.site).map(frame.paint(false)).map(|paint| paint.color),
                );
                colors.iter().try_for_each(|colors| colors.put(index, 0, &own))?;
            }
            Ok(parts.into_iter().fold(Part::none(), Part::union))
        })?;
        let widest = |which: usize| {
            2.0 * libm::asinf(parts.iter().map(|part| part.sines[which]).fold(0.0, f32::max).sqrt().min(1.0))
        };
        let (reach, bounds) =
            (Reach { swing: widest(0), twist: Some(widest(1)) }, parts.iter().map(|part| part.bounds).collect());
        let (series, paths) = samples.into_series(job.progress, |vertex, batches| {
            let offsets = batches.as_flattened()[..frames].iter().map(|sample| sample.offset);
            xxh3_64(bytemuck::cast_slice(&Vec::from_iter(offsets.chain([mesh.positions[vertex]]))))
        })?;
        Ok(Self { series, paths, frames, rests, bounds, reach, paints: Paints::new(job, colors, |_| ())? })
    }

    /// By frame.
    pub fn of(&self, vertex: usize) -> Vec<Sample> {
        let mut samples = self.series.of(vertex).into_owned().into_flattened();
        samples.truncate(self.frames);
        samples
    }
}

impl Part {
    fn none() -> Self {
        Self { bounds: Aabb::of([Vec3::ZERO]), sines: [0.0; 2] }
    }

    /// A vertex on the frames of a batch.
    #[inline]
    fn add(
        &mut self,
        offsets: &Vectors<LANES>,
        turns: &[[f32; LANES]; 4],
        shows: [bool; LANES],
        samples: &mut [Sample; LANES],
    ) {
        let (mut low, mut high) = (Vec3A::from(self.bounds.min), Vec3A::from(self.bounds.max));
        for (lane, sample) in samples.iter_mut().enumerate() {
            let (mut offset, mut turn) = (Vec3::ZERO, Quat::IDENTITY);
            if shows[lane] {
                (offset, turn) = (offsets.lane(lane), Quat::from_array(turns.each_ref().map(|parts| parts[lane])));
            }
            let [x, y, z, w] = turn.to_array().map(|part| part * part);
            for (sine, own) in self.sines.iter_mut().zip([x + y, z / (z + w)]) {
                *sine = if own > *sine { own } else { *sine };
            }
            (low, high, *sample) = (low.min(offset.into()), high.max(offset.into()), Sample::new(offset, turn));
        }
        self.bounds = Aabb { min: low.into(), max: high.into() };
    }

    fn union(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            sines: [0, 1].map(|which| self.sines[which].max(other.sines[which])),
        }
    }

    fn of(
        job: &Job,
        movement: &SoftMovement,
        vertices: &[Vertex],
        (places, rests): (&[Vec3], &[Quat]),
        to_mesh: impl Fn(usize, usize, Shaded) -> Shaded,
        batch: &mut Batch,
        samples: &mut [[Sample; LANES]],
    ) -> Result<Self> {
        let (first_frame, last_lane) = (batch.first_frame, batch.frames.len() - 1);
        let mut part = Self::none();
        let [mut offsets, mut normals, mut tangents] = [Vectors::<LANES>::ZERO; 3];
        let visible = &job.survey.visible[first_frame..];
        shaded::each(job, movement, vertices, batch, |number, lane, source| {
            let shows = |lane: usize| visible[lane.min(last_lane)][vertices[number].site.object as usize];
            let Shaded { position, normal, tangent } =
                if shows(lane) { to_mesh(number, first_frame + lane, source) } else { source };
            for lane in lane..if lane == last_lane { LANES } else { lane + 1 } {
                offsets.set_lane(lane, position - places[number]);
                normals.set_lane(lane, normal);
                tangents.set_lane(lane, tangent);
            }
            if lane == last_lane {
                part.add(
                    &offsets,
                    &spiral::turns_from(rests[number], &normals, &tangents),
                    std::array::from_fn(shows),
                    &mut samples[number],
                );
            }
        })?;
        Ok(part)
    }
}
