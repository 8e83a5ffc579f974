//! One pass over a clip that checks every position and notes sizes.

use std::sync::Mutex;

use glam::{Vec3, Vec3A};

use crate::clip::groups::Sets;
use crate::clip::paint::{Colors, Paint, Span};
use crate::clip::{Aabb, Clip, Frame, Placed, names};
use crate::error::{Error, Result};
use crate::progress::{Progress, lock};

/// Something with under this share of its largest area on the first frame is still growing from nothing.
const GROWING: f32 = 0.1;

pub struct Survey {
    /// Of everything visible, on any frame.
    pub bounds: Aabb,
    /// The frame that stands for the clip's size: the first, or the largest if the mesh grows from nothing.
    pub typical_bounds: Aabb,
    /// The frame with the most visible points.
    pub fullest_frame: usize,
    /// The values of the colour, the spare colour and position alpha, where the source has them.
    pub paint: [Option<Span>; 3],
    /// Only if they were asked for.
    pub uvs: Option<Span>,
    /// Per material slot, on any one frame.
    pub most_triangles: Vec<usize>,
    /// By frame, then object.
    pub visible: Vec<Vec<bool>>,
    /// What first changes in the topology, or else what each point does.
    pub tracks: std::result::Result<Tracks, String>,
}

/// Per point of a clip with constant topology.
pub struct Tracks {
    /// The lowest point of the same connected part, or of the same object if that never deforms.
    pub island: Vec<u32>,
    /// A frame on which the point's island has its size.
    pub rest_frame: Vec<u32>,
    /// The corners of the box that the point visits while visible.
    pub low: Vec<Vec3>,
    pub high: Vec<Vec3>,
}

struct FrameFacts {
    bounds: Aabb,
    size: Size,
    points: usize,
    /// As [`Survey::paint`], and last the UVs.
    spans: [Option<Span>; 4],
    triangles: Vec<usize>,
    visible: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    /// Doubled.
    area: f32,
    /// Those that are more than a line.
    open_faces: u32,
}

#[derive(Clone, Copy, Default)]
struct Growth {
    first: Size,
    largest: Size,
    largest_frame: usize,
}

impl Growth {
    fn note(&mut self, frame: usize, size: Size) {
        if frame == 0 {
            self.first = size;
        }
        if size.area > self.largest.area || (size.area == self.largest.area && frame < self.largest_frame) {
            (self.largest, self.largest_frame) = (size, frame);
        }
    }

    fn typical_frame(self) -> usize {
        // A box that rises from a height of 0 has area in its lid, but no sides and so no edges to tell hard from soft.
        let flattened = f64::from(self.first.open_faces) < 0.75 * f64::from(self.largest.open_faces);
        if flattened || self.first.area < GROWING * self.largest.area { self.largest_frame } else { 0 }
    }
}

/// Follows islands and points through the frames, in any order.
struct Tracker {
    island: Vec<u32>,
    /// Each point's island, numbered without gaps.
    number: Vec<u32>,
    growth: Mutex<Vec<Growth>>,
    travel: Mutex<(Vec<Vec3>, Vec<Vec3>)>,
}

impl Survey {
    /// Points that no face uses count only `as_particles`.
    pub fn new(clip: &Clip, as_particles: bool, with_uvs: bool, progress: &Progress) -> Result<Self> {
        let first = clip.frame(0, &[])?;
        let tracker = match topology_change(clip, &first, progress)? {
            Some(change) => Err(change),
            None => Ok(Tracker::new(clip, &first)),
        };
        let frames = progress.map("reading", 0..clip.frame_count(), |frame| {
            examine(clip, frame, as_particles, with_uvs, tracker.as_ref().ok())
        })?;

        let bounds: Aabb = frames.iter().map(|facts| facts.bounds).collect();
        if bounds.is_empty() {
            return Err(Error::input("nothing is visible on any frame", "check the export, --objects and --frames"));
        }
        let mut growth = Growth::default();
        frames.iter().enumerate().for_each(|(frame, facts)| growth.note(frame, facts.size));
        let most_of = |slot: usize| frames.iter().map(|facts| facts.triangles[slot]).max().unwrap_or(0);
        let span = |index: usize| frames.iter().filter_map(|facts| facts.spans[index]).reduce(Span::union);
        Ok(Self {
            bounds,
            typical_bounds: frames[growth.typical_frame()].bounds,
            fullest_frame: (0..frames.len()).max_by_key(|&frame| frames[frame].points).unwrap_or(0),
            paint: [0, 1, 2].map(span),
            uvs: span(3),
            most_triangles: (0..clip.material_slots().len()).map(most_of).collect(),
            visible: frames.into_iter().map(|facts| facts.visible).collect(),
            tracks: tracker.map(Tracker::finish),
        })
    }
}

/// Describes the first change of faces or point count, if there is one.
fn topology_change(clip: &Clip, first: &Frame, progress: &Progress) -> Result<Option<String>> {
    if !clip.objects().any(|object| object.remeshes) {
        return Ok(None);
    }
    for index in 1..clip.frame_count() {
        progress.check()?;
        let frame = clip.frame(index, &[])?;
        for (object, (old, new)) in clip.objects().zip(first.objects.iter().zip(&frame.objects)) {
            if old.shape.same_topology(&new.shape) {
                continue;
            }
            let [before, after] = [index - 1, index].map(|frame| clip.frame_name(frame as f64));
            let (path, had, has) = (&object.path, old.shape.points.len(), new.shape.points.len());
            return Ok(Some(match had == has {
                true => format!("{path} has other faces on frame {after} than on frame {before}"),
                false => format!("{path} has {had} points on frame {before} but {has} on frame {after}"),
            }));
        }
    }
    Ok(None)
}

fn examine(
    clip: &Clip,
    index: usize,
    as_particles: bool,
    with_uvs: bool,
    tracker: Option<&Tracker>,
) -> Result<FrameFacts> {
    let frame =
        clip.frame(index, &Vec::from_iter(Paint::ATTRIBUTES.into_iter().chain(with_uvs.then_some(names::UV))))?;
    let (points, starts) = (frame.world_points(), frame.point_starts());
    let mut facts = FrameFacts {
        bounds: Aabb::EMPTY,
        size: Size::default(),
        points: 0,
        spans: [None; 4],
        triangles: vec![0; clip.material_slots().len()],
        visible: frame.objects.iter().map(|object| object.visible).collect(),
    };
    if tracker.is_some_and(|tracker| tracker.island.len() != points.len()) {
        return Err(Error::damaged("its number of points changes where it is declared constant"));
    }
    let mut island_sizes = vec![Size::default(); tracker.map_or(0, |tracker| lock(&tracker.growth).len())];
    for (number, object) in frame.objects.iter().enumerate() {
        let (start, own) = (starts[number], &points[starts[number]..starts[number + 1]]);
        check_finite(own).map_err(|point| {
            let (path, frame) = (&clip.object(number).path, clip.frame_name(index as f64));
            let message = format!("{path}: point {point} is not finite (NaN or infinite) on frame {frame}");
            Error::input(message, "fix the simulation, or leave that frame out with --frames")
        })?;
        if !object.visible {
            continue;
        }
        facts.bounds = facts.bounds.union(match object.shape.has_loose_points() && !as_particles {
            true => Aabb::of(object.shape.topology.corners.iter().map(|&point| own[point as usize])),
            false => Aabb::of(own.iter().copied()),
        });
        facts.points += own.len();
        let uvs =
            object.shape.attribute(names::UV).filter(|_| with_uvs).and_then(|uvs| Span::of(uvs.values.iter().copied()));
        for (span, own) in facts
            .spans
            .iter_mut()
            .zip(Colors::all_of(&object.shape, as_particles).map(Colors::span).into_iter().chain([uvs]))
        {
            *span = span.iter().copied().chain(own).reduce(Span::union);
        }
        for_each_face(object, own, |face, corners, size| {
            facts.size.area += size.area;
            facts.triangles[object.shape.topology.material(face) as usize] += corners.len() - 2;
            if let Some(tracker) = tracker {
                let island = &mut island_sizes[tracker.number[start + corners[0] as usize] as usize];
                (island.area, island.open_faces) = (island.area + size.area, island.open_faces + size.open_faces);
            }
        });
        if let Some(tracker) = tracker {
            tracker.visit(start, own);
        }
    }
    if let Some(tracker) = tracker {
        lock(&tracker.growth).iter_mut().zip(island_sizes).for_each(|(growth, size)| growth.note(index, size));
    }
    Ok(facts)
}

/// The error is the first bad point.
fn check_finite(points: &[Vec3]) -> std::result::Result<(), usize> {
    // Without an early exit the usual case vectorises.
    match bytemuck::cast_slice::<_, f32>(points).iter().fold(true, |finite, value| finite & value.is_finite()) {
        true => Ok(()),
        false => Err(points.iter().position(|point| !point.is_finite()).unwrap_or(0)),
    }
}

/// Visits each face that has three corners or more.
fn for_each_face(object: &Placed, points: &[Vec3], mut visit: impl FnMut(usize, &[u32], Size)) {
    let topology = &object.shape.topology;
    let at = |point: u32| Vec3A::from(points[point as usize]);
    for (face, range) in topology.faces().enumerate() {
        let corners = &topology.corners[range];
        let doubled = match *corners {
            [] | [_] | [_, _] => continue,
            [a, b, c] => (at(b) - at(a)).cross(at(c) - at(a)),
            [a, b, c, d] => (at(c) - at(a)).cross(at(d) - at(b)),
            [a, ..] => corners[1..].windows(2).map(|edge| (at(edge[0]) - at(a)).cross(at(edge[1]) - at(a))).sum(),
        };
        let (area, span) = (doubled.length(), at(corners[0]).distance_squared(at(corners[2])));
        visit(face, corners, Size { area, open_faces: u32::from(area > 1e-4 * span) });
    }
}

impl Tracker {
    fn new(clip: &Clip, first: &Frame) -> Self {
        let starts = first.point_starts();
        let count = starts[first.objects.len()];
        let mut sets = Sets::new(count);
        for (number, object) in first.objects.iter().enumerate() {
            let (start, topology) = (starts[number] as u32, &object.shape.topology);
            if clip.object(number).deforms {
                let edges = topology.faces().flat_map(|face| topology.corners[face].windows(2));
                edges.for_each(|edge| sets.join(start + edge[0], start + edge[1]));
            } else {
                (start..starts[number + 1] as u32).for_each(|point| sets.join(start, point));
            }
        }
        let island: Vec<u32> = (0..count as u32).map(|point| sets.find(point)).collect();
        let (mut number, mut islands) = (vec![0; count], 0);
        for (point, &lowest) in island.iter().enumerate() {
            number[point] = if lowest as usize == point { islands } else { number[lowest as usize] };
            islands += u32::from(lowest as usize == point);
        }
        let travel = Mutex::new((vec![Vec3::INFINITY; count], vec![Vec3::NEG_INFINITY; count]));
        Self { island, number, growth: Mutex::new(vec![Growth::default(); islands as usize]), travel }
    }

    fn visit(&self, start: usize, points: &[Vec3]) {
        let (low, high) = &mut *lock(&self.travel);
        let [low, high]: [&mut [f32]; 2] = [low, high].map(|corner| bytemuck::cast_slice_mut(&mut corner[start..]));
        for ((low, high), &value) in low.iter_mut().zip(high).zip(bytemuck::cast_slice::<_, f32>(points)) {
            (*low, *high) = (if value < *low { value } else { *low }, if value > *high { value } else { *high });
        }
    }

    fn finish(self) -> Tracks {
        let (low, high) = std::mem::take(&mut *lock(&self.travel));
        let growth = lock(&self.growth);
        let rest_frame = self.number.iter().map(|&island| growth[island as usize].typical_frame() as u32).collect();
        Tracks { island: self.island, rest_frame, low, high }
    }
}
