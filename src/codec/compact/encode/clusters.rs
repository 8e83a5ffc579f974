//! Clustered PCA: points that move alike share a few curves, and each keeps only its weights for those.
//!
//! A row has a point's offsets and rotations on all frames, in units of their limits, so that both weigh alike.

use glam::{Quat, Vec3, Vec4};

use super::limits::Limits;
use super::low_rank::{Block, Matrix, add_scaled};
use super::samples::Samples;
use super::streams::{Shelf, Shelved, Streams};
use crate::analyse::movement::soft::LANES as FRAMES;
use crate::analyse::particles::draw;
use crate::analyse::spread::spread;
use crate::asset::Mesh;
use crate::asset::texture::Role;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::simd::vectorised;
use crate::codec::compact::constants::{Constants, EXPONENT_BITS, MOST_CURVES, fetches_of_curves};
use crate::codec::compact::curves::{Curves, LANES};
use crate::codec::compact::record::Format;

/// A curve's finest steps in one limit.
const STEPS: f32 = 256.0;
/// The frames of a first, rough fit.
const SKETCHED: usize = 2 * FRAMES;
/// The frames by which points are told apart.
const TELLING: usize = 8;
/// The numbers that a thread's rows may have, which stay in its cache.
const MOST_NUMBERS: usize = 1 << 20;
/// The regions on which each format is tried.
const TRIED: usize = 3;

/// A point that could join a cluster.
pub struct Point<'a> {
    /// Among the mesh's points.
    pub number: usize,
    pub vertices: &'a [u32],
    /// Of its track, which a cluster would replace.
    pub bytes: usize,
}

pub struct Cluster<R = Shelved> {
    /// For each frame its place, then its curves.
    pub records: R,
    /// Each point's number, and the record of its weights.
    pub members: Vec<(usize, u128)>,
    saving: usize,
}

pub struct Clustering<'a> {
    pub samples: &'a Samples,
    pub mesh: &'a Mesh,
    pub limits: Limits,
    pub progress: &'a Progress,
    pub shelf: &'a Shelf,
}

/// Some points that lie and move near each other, with their rows.
struct Region<'a> {
    points: Vec<&'a Point<'a>>,
    features: Vec<Features>,
    whole: Rows,
    sketch: Rows,
}

struct Rows {
    frames: Vec<usize>,
    matrix: Matrix,
}

/// A point's places on some frames.
type Features = [Vec3; TELLING];

fn saving<R>(clusters: &[Cluster<R>]) -> usize {
    clusters.iter().map(|cluster| cluster.saving).sum()
}

impl Clustering<'_> {
    /// The clusters that save bytes, and the constants with their format.
    pub fn find(&self, constants: &Constants, points: &[Point]) -> Result<(Constants, Vec<Cluster>)> {
        let formats = Vec::from_iter(
            [self.limits.half, Format::Float].into_iter().filter_map(|format| self.with_format(constants, format)),
        );
        let features = self
            .progress
            .each(points.chunks(256), |run| Ok(Vec::from_iter(run.iter().map(|point| self.features(point)))))?
            .concat();
        let (most, mut regions) = ((MOST_NUMBERS / (LANES * self.samples.frames)).clamp(128, 2048), Vec::new());
        let mut pending = vec![Vec::from_iter(0..points.len())];
        while let Some(members) = pending.pop().filter(|members| !members.is_empty() && !formats.is_empty()) {
            self.progress.check()?;
            if members.len() > most { pending.extend(halves(&features, members)) } else { regions.push(members) }
        }
        let cover = |members: &Vec<usize>, formats: &[Constants]| {
            let region = self.region(members.iter().map(|&member| (&points[member], features[member])).unzip());
            let shelved = |constants: &Constants| {
                let clusters = self.cover(constants, &region, (0..members.len()).collect())?;
                let places = self.shelf.put(clusters.iter().map(|cluster| &cluster.records))?;
                Ok(Vec::from_iter(
                    clusters.into_iter().zip(places).map(|(Cluster { members, saving, .. }, records)| Cluster {
                        records,
                        members,
                        saving,
                    }),
                ))
            };
            formats.iter().map(shelved).collect::<Result<Vec<_>>>()
        };
        let pace = regions.len().div_ceil(TRIED).max(1);
        let tried =
            self.progress.map("trying clusters", regions.iter().step_by(pace), |members| cover(members, &formats))?;
        let saved = |format: &usize| tried.iter().map(|region| saving(&region[*format])).sum::<usize>();
        let Some(best) = (0..formats.len()).rev().max_by_key(saved) else { return Ok((*constants, Vec::new())) };
        let others = Vec::from_iter(regions.iter().enumerate().filter(|(number, _)| number % pace != 0));
        let others = self
            .progress
            .map("fitting clusters", others.into_iter(), |(_, members)| cover(members, &formats[best..=best]))?;
        let tried = tried.into_iter().flat_map(|mut region| region.swap_remove(best));
        Ok((formats[best], tried.chain(others.into_iter().flatten().flatten()).collect()))
    }

    fn with_format(&self, constants: &Constants, format: Format) -> Option<Constants> {
        let count = (1..=MOST_CURVES).rfind(|&count| fetches_of_curves(count) <= self.limits.fetches)? as u32;
        let lanes = format.bits() - EXPONENT_BITS;
        let rotation = lanes / LANES as u32;
        let mut grids = (0..=6).rev().filter_map(|refinement| constants.grid.refined(self.samples.bounds, refinement));
        let mut constants = *constants;
        constants.set_fine_grid(grids.find(|grid| grid.bits() + constants.mark_bits <= format.bits())?);
        constants.set_format(Role::Pos2, format);
        constants.second_widths = [count, (format.bits() / count).min(20), (lanes - 4 * rotation) / 3, rotation];
        [constants.own.z, constants.own.w] = self.units().map(|unit| unit / STEPS);
        Some(constants)
    }

    /// What 1 stands for in a row's offsets and in its quaternions.
    fn units(&self) -> [f32; 2] {
        [self.limits.distance, self.limits.sines[0].sqrt()]
    }

    fn features(&self, point: &Point) -> Features {
        let (vertex, mut frames) = (point.vertices[0] as usize, spread(TELLING, self.samples.frames));
        let samples = self.samples.of(vertex);
        [(); TELLING].map(|()| self.mesh.positions[vertex] + samples[frames.next().unwrap_or(0)].offset)
    }

    /// Adds a `share` of a vertex's row. Its rotation is the one that it has made since the rest pose, less the identity.
    fn add_row(&self, vertex: usize, frames: &[usize], share: f32, row: &mut [Block]) {
        let (rest, [distance, sine]) = (self.samples.rests[vertex], self.units());
        let (axes, mut before, samples) = (glam::Mat3A::from_quat(rest), Vec4::W, self.samples.of(vertex));
        for (place, &frame) in frames.iter().enumerate() {
            let sample = samples[frame];
            let rotation = (axes * sample.turn().xyz()).extend(sample.turn().w);
            before = rotation * rotation.dot(before).signum();
            let ([x, y, z], [a, b, c, w]) =
                ((sample.offset * (share / distance)).into(), ((before - Vec4::W) * (share / sine)).into());
            row[place / FRAMES]
                .iter_mut()
                .zip([x, y, z, a, b, c, w])
                .for_each(|(run, value): (_, f32)| run[place % FRAMES] += value);
        }
    }

    fn region<'a>(&self, (points, features): (Vec<&'a Point<'a>>, Vec<Features>)) -> Region<'a> {
        let rows = |frames: Vec<usize>| {
            let mut matrix = Matrix::zeros(points.len(), frames.len() / FRAMES);
            for (row, point) in points.iter().enumerate() {
                for &vertex in point.vertices {
                    self.add_row(vertex as usize, &frames, 1.0 / point.vertices.len() as f32, matrix.row_mut(row));
                }
            }
            Rows { frames, matrix }
        };
        let count = self.samples.frames;
        let whole = rows((0..count.next_multiple_of(FRAMES)).map(|frame| frame.min(count - 1)).collect());
        let mut sketch =
            Rows { frames: spread(SKETCHED, count).collect(), matrix: Matrix::zeros(points.len(), SKETCHED / FRAMES) };
        for row in 0..points.len() {
            for (place, &frame) in sketch.frames.iter().enumerate() {
                let (from, to) =
                    (&whole.matrix.row(row)[frame / FRAMES], &mut sketch.matrix.row_mut(row)[place / FRAMES]);
                to.iter_mut().zip(from).for_each(|(to, from)| to[place % FRAMES] = from[frame % FRAMES]);
            }
        }
        Region { features, points, whole, sketch }
    }

    /// One cluster for some of a region's rows, or those of their two halves, whichever saves more.
    fn cover(&self, constants: &Constants, region: &Region, rows: Vec<usize>) -> Result<Vec<Cluster<Streams>>> {
        self.progress.check()?;
        let record = constants.format(Role::Pos2).bytes();
        let cost = record * self.samples.frames * (1 + constants.second_widths[0] as usize);
        let most: usize = rows.iter().map(|&row| region.points[row].bytes.saturating_sub(record)).sum();
        if most <= cost || rows.len() < 2 {
            return Ok(Vec::new());
        }
        let whole = Vec::from_iter(self.fit(constants, region, &rows, cost));
        // Two clusters cost twice as much, and could only win the points that this one misses.
        if saving(&whole) + 2 * cost >= most {
            return Ok(whole);
        }
        let mut apart = Vec::new();
        for half in halves(&region.features, rows) {
            apart.extend(self.cover(constants, region, half)?);
        }
        Ok(if saving(&apart) > saving(&whole) { apart } else { whole })
    }

    /// None unless it saves more than its `cost`.
    fn fit(&self, constants: &Constants, region: &Region, rows: &[usize], cost: usize) -> Option<Cluster<Streams>> {
        let (curves, record) = (Curves::new(constants.second_widths), constants.format(Role::Pos2).bytes());
        let start = |curve: usize| {
            Vec::from_iter((0..rows.len()).map(|row| draw([row as u64, curve as u64, 0, 0]) as f32 - 0.5))
        };
        let (sketch, _) = self.centred(constants, &region.sketch, rows);
        let mut weights =
            (0..3).fold(Vec::from_iter((0..curves.count).map(start)), |weights, _| sketch.improved(&weights));
        let (rough, mut sum) = (sketch.combined(&weights), vec![[[0.0; FRAMES]; LANES]; sketch.width]);
        let misses = (0..rows.len()).filter(|&row| {
            rough.sum(weights.iter().map(|list| list[row]), &mut sum);
            !self.is_near(region.points[rows[row]].vertices[0], &sum, sketch.row(row))
        });
        if 4 * misses.count() > rows.len() {
            return None;
        }
        let (matrix, places) = self.centred(constants, &region.whole, rows);
        weights = matrix.improved(&weights);
        let largest = Vec::from_iter(
            weights.iter().map(|list| list.iter().fold(f32::MIN_POSITIVE, |most, weight| weight.abs().max(most))),
        );
        let (mut stored, mut records) = (matrix.combined(&weights), Vec::new());
        for (frame, &place) in places.iter().enumerate() {
            records.push(place);
            for (curve, largest) in largest.iter().enumerate() {
                let block = &mut stored.row_mut(curve)[frame / FRAMES];
                records.push(curves.encode(std::array::from_fn(|lane| block[lane][frame % FRAMES] * largest * STEPS)));
                block
                    .iter_mut()
                    .zip(curves.decode(records[records.len() - 1]))
                    .for_each(|(run, steps)| run[frame % FRAMES] = steps / STEPS);
            }
        }
        records.truncate(self.samples.frames * (1 + curves.count));
        let by_frame = Vec::from_iter(records.chunks(1 + curves.count));
        let (mut members, mut saved, mut sum) = (Vec::new(), 0, vec![[[0.0; FRAMES]; LANES]; matrix.width]);
        for (row, &own) in rows.iter().enumerate() {
            let (point, offsets) = (region.points[own], region.whole.matrix.row(own));
            let code = curves.encode_weights(std::array::from_fn(|curve| {
                weights.get(curve).map_or(0.0, |list| list[row] / largest[curve])
            }));
            stored.sum(curves.weights(code), &mut sum);
            let offset = |frame: usize| [0, 1, 2].map(|lane| offsets[frame / FRAMES][lane][frame % FRAMES]);
            let trembles = || {
                (1..by_frame.len())
                    .any(|frame| offset(frame) == offset(frame - 1) && by_frame[frame] != by_frame[frame - 1])
            };
            if point.bytes > record && self.all_are_near(point, &region.whole, &sum, matrix.row(row)) && !trembles() {
                members.push((point.number, code));
                saved += point.bytes - record;
            }
        }
        let mut streams = Streams::default();
        records.iter().for_each(|&record| streams.push(constants, Role::Pos2, record));
        (saved > cost).then(|| Cluster { records: streams, members, saving: saved - cost })
    }

    /// Some rows less their mean offset as a record holds it, and those records.
    fn centred(&self, constants: &Constants, all: &Rows, rows: &[usize]) -> (Matrix, Vec<u128>) {
        let (width, grid, distance) = (all.matrix.width, constants.fine_grid(), self.limits.distance);
        let mut matrix = Matrix { width, blocks: Vec::with_capacity(rows.len() * width) };
        rows.iter().for_each(|&row| matrix.blocks.extend(all.matrix.row(row)));
        let (mut mean, mut places) = (matrix.combined(&[vec![1.0 / rows.len() as f32; rows.len()]]).blocks, Vec::new());
        for block in &mut mean {
            for frame in 0..FRAMES {
                places.push(grid.encode(Vec3::from([0, 1, 2].map(|lane| block[lane][frame])) * distance));
                let stored = grid.decode(places[places.len() - 1]) / distance;
                for (lane, values) in block.iter_mut().enumerate() {
                    values[frame] = if lane < 3 { stored[lane] } else { 0.0 };
                }
            }
        }
        (0..rows.len()).for_each(|row| add_scaled(matrix.row_mut(row).as_flattened_mut(), mean.as_flattened(), -1.0));
        (matrix, places)
    }

    /// A point's row has the mean rotation of its vertices, and each must be near its own.
    fn all_are_near(&self, point: &Point, all: &Rows, found: &[Block], row: &[Block]) -> bool {
        if let [only] = point.vertices {
            return self.is_near(*only, found, row);
        }
        point.vertices.iter().all(|&vertex| {
            let mut own = vec![[[0.0; FRAMES]; LANES]; row.len()];
            self.add_row(vertex as usize, &all.frames, 1.0, &mut own);
            own.iter_mut().zip(row).for_each(|(own, row)| own[..3].copy_from_slice(&row[..3]));
            self.is_near(vertex, found, &own)
        })
    }

    fn is_near(&self, vertex: u32, found: &[Block], wanted: &[Block]) -> bool {
        let rest: Quat = self.samples.rests[vertex as usize];
        within(found, wanted, [rest * Vec3::Z, rest * Vec3::X], self.limits.sines)
    }
}

vectorised! {
    /// Whether the offsets agree within 1, and the rotations turn each of two `axes` alike within the angle of its squared sine.
    fn within(found: &[Block], wanted: &[Block], axes: [Vec3; 2], sines: [f32; 2]) -> bool {
        let sine = sines[0].sqrt();
        found.iter().zip(wanted).all(|(found, wanted)| {
            let mut passed = 0;
            for frame in 0..FRAMES {
                let vector = |block: &Block, first: usize| Vec3::new(block[first][frame], block[first + 1][frame], block[first + 2][frame]);
                let (one, other) = (vector(found, 3) * sine, vector(wanted, 3) * sine);
                let (one_w, other_w) = (found[6][frame] * sine + 1.0, wanted[6][frame] * sine + 1.0);
                let (off, scale) = (one * other_w - other * one_w - other.cross(one), one.length_squared() + one_w * one_w);
                let turns_alike = |which: usize| off.cross(axes[which]).length_squared() < sines[which] * scale;
                passed += u32::from((vector(found, 0).distance_squared(vector(wanted, 0)) <= 1.0) & turns_alike(0) & turns_alike(1));
            }
            passed == FRAMES as u32
        })
    }
}

/// Two groups of like points, by a few rounds of k-means. Neither is so small that the halving would go on for long.
fn halves(features: &[Features], mut members: Vec<usize>) -> [Vec<usize>; 2] {
    let apart = |one: &Features, other: &Features| {
        one.iter().zip(other).map(|(one, other)| one.distance_squared(*other)).sum::<f32>()
    };
    let mean = |members: &[usize]| -> Features {
        std::array::from_fn(|frame| {
            members.iter().map(|&member| features[member][frame]).sum::<Vec3>() / members.len() as f32
        })
    };
    let farthest = |from: &Features| {
        let all = members.iter().map(|&member| (apart(&features[member], from), member));
        features[all.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, member)| member)]
    };
    let first = farthest(&mean(&members));
    let (mut centres, least, mut middle) = ([first, farthest(&first)], members.len().div_ceil(8), 0);
    for _ in 0..4 {
        let mut leanings =
            Vec::from_iter(members.iter().map(|&member| {
                (apart(&features[member], &centres[0]) - apart(&features[member], &centres[1]), member)
            }));
        middle = leanings.iter().filter(|(leaning, _)| *leaning < 0.0).count().clamp(least, members.len() - least);
        leanings.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        members = leanings.into_iter().map(|(_, member)| member).collect();
        members[..middle].sort_unstable();
        members[middle..].sort_unstable();
        centres = [mean(&members[..middle]), mean(&members[middle..])];
    }
    [members.split_off(middle), members]
}
