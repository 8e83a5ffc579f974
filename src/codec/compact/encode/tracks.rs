//! The tracks of some vertices, as a soft layer has them for its motion and a layer of bones for its corrections.

use rustc_hash::FxHashMap;

use super::draft;
use super::limits::Limits;
use super::packed::{Packed, Packer};
use super::samples::Samples;
use super::streams::{Records, Shelf, Shelved};
use crate::analyse::movement::soft::Vertex;
use crate::asset::texture::Role;
use crate::base::error::Result;
use crate::base::progress::batches;
use crate::base::table::Table;
use crate::codec::compact::Constants;
use crate::codec::compact::grid::Grid;
use crate::codec::compact::record::Format;
use crate::codec::compact::spiral::{Spiral, Turns};
use crate::codec::compact::track::Track;
use crate::codec::compact::track::{Address, Clock, Kind};
use crate::codec::job::Job;
use crate::geometry::groups::Groups;

/// The points on which each pair of formats is tried.
const TRIED: usize = 128;
/// Those that a thread takes at a time.
const BATCH: usize = 64;

pub struct Tracks<'a> {
    job: Job<'a>,
    pub samples: Samples,
    pub clock: Clock,
    /// The vertices that are in one place on every frame.
    pub points: Groups,
    /// Of each vertex.
    objects: Vec<u32>,
    /// By object: whether it ever hides or jumps, which only a track can mark.
    is_marked: Vec<bool>,
}

pub struct AllPacked {
    /// A point that may stay as the mesh has it has none.
    pub of_point: Vec<Option<(Track, Shelved)>>,
    shelf: Table<u8>,
}

impl<'a> Tracks<'a> {
    pub fn new(job: Job<'a>, vertices: &[Vertex], samples: Samples) -> Result<Self> {
        let clock = draft::clock(&job, vertices.len())?;
        let marks = |object: usize| {
            (0..clock.frames).any(|frame| job.cuts.has(frame, object) || !job.survey.visible[frame][object])
        };
        let is_marked = Vec::from_iter((0..job.animation.objects().len()).map(marks));
        let objects = Vec::from_iter(vertices.iter().map(|vertex| vertex.site.object));
        let paths = samples
            .paths
            .iter()
            .zip(&objects)
            .map(|(&path, &object)| (path, is_marked[object as usize].then_some(object)));
        let mut firsts = FxHashMap::default();
        let keys = Vec::from_iter(paths.zip(0..).map(|(path, vertex)| *firsts.entry(path).or_insert(vertex)));

        Ok(Self { job, samples, clock, points: Groups::by_key(&keys, keys.len()), objects, is_marked })
    }

    pub fn is_marked(&self, point: usize) -> bool {
        self.is_marked[self.object(point)]
    }

    fn object(&self, point: usize) -> usize {
        self.objects[self.points.members(point)[0] as usize] as usize
    }

    fn pack(&self, packer: &Packer, point: usize) -> Option<Packed> {
        packer.pack(self.points.members(point), self.object(point))
    }

    /// Finer records take more bytes, but leave more of the tolerance to the frames between keys. A sample decides.
    pub fn packer(&self, limits: Limits, lay_out_colors: impl Fn(&mut Constants)) -> Result<Packer<'_>> {
        let Self { job, samples, clock, .. } = self;
        // Bones hide their vertices themselves.
        let hides = !job.mode.has_bones() && job.survey.visible.iter().flatten().any(|is_visible| !is_visible);
        let mut common = Constants {
            addressing: clock.addressing,
            mark_bits: if hides { 2 } else { job.cuts.exist().into() },
            ..Constants::default()
        };
        lay_out_colors(&mut common);
        let grids =
            limits.formats().map(|format| (format, Grid::of_bits(samples.bounds, format.bits() - common.mark_bits)));
        let grids = grids
            .into_iter()
            .filter(|(format, grid)| grid.error() <= limits.distance || *format == Format::Float)
            .take(2);
        let spirals =
            Format::NARROW.map(|format| (format, Spiral::of_bits(samples.reach, format.bits(), limits.angles)));
        let spirals =
            spirals.into_iter().filter(|(format, (_, share))| *share <= 1.0 || *format == Format::Word).take(2);
        let pairs = Vec::from_iter(grids.flat_map(|grid| spirals.clone().map(move |spiral| (grid, spiral))));
        let mut tried =
            job.progress.map("trying formats", pairs.into_iter(), |((place, grid), (turn, (spiral, _)))| {
                let mut constants = Constants { grid, ..common };
                constants.set_format(Role::Pos, place);
                constants.set_format(Role::Rot, turn);
                constants.set_spiral(spiral);
                let packer = Packer { job, samples, clock, limits, constants, turns: Turns::new(spiral) };
                // Of those that move, which may be few.
                let stride = (self.points.len() / TRIED).max(1);
                let scattered =
                    (0..stride).flat_map(|first| (first..self.points.len()).step_by(stride)).take(32 * TRIED);
                let bytes: usize = scattered
                    .filter_map(|point| self.pack(&packer, point))
                    .take(TRIED)
                    .map(|packed| packed.streams.bytes())
                    .sum();
                Ok((bytes, packer))
            })?;
        tried.sort_by_key(|(bytes, _)| *bytes);
        Ok(tried.swap_remove(0).1)
    }

    pub fn pack_all(&self, packer: &Packer) -> Result<AllPacked> {
        let shelf = Shelf::default();
        let runs = self.job.progress.map("encoding", batches(self.points.len(), BATCH), |run| {
            let packed = Vec::from_iter(run.map(|point| self.pack(packer, point)));
            let mut places = shelf.put(packed.iter().flatten().map(|own| &own.streams))?.into_iter();
            Ok(Vec::from_iter(packed.iter().map(|own| Some((own.as_ref()?.track, places.next()?)))))
        })?;
        Ok(AllPacked { of_point: runs.into_iter().flatten().collect(), shelf: shelf.finish()? })
    }

    /// Appends the tracks to `streams`, and gives their vertices their `addresses`.
    pub fn store(
        &self,
        tracks: AllPacked,
        constants: &Constants,
        streams: &mut Records,
        addresses: &mut [Address],
    ) -> Result<()> {
        for (vertices, packed) in self.points.iter().zip(tracks.of_point) {
            self.job.progress.check()?;
            let Some((track, own)) = packed else { continue };
            for (&vertex, start) in
                vertices.iter().zip((streams.count(constants, Role::Pos)..).step_by(track.key_count()))
            {
                addresses[vertex as usize] = self.clock.addressing.of_track(Kind::Track, start, track);
            }
            streams.append(&own.take(&tracks.shelf))?;
        }
        Ok(())
    }
}
