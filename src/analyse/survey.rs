//! One pass over a clip that checks every position and notes sizes.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use glam::{DAffine3, DMat3, Vec3};

use super::fit::trace;
use super::footprint;
use super::growth::{self, Growth, Size};
use super::moving::Moving;
use super::placements::{Placements, Recorder};
use super::sheet::Sheet;
use super::tracks::{Tracker, Tracks};
use crate::animation::paint::{Colors, Paint, Span};
use crate::animation::{Animation, Counts, Frame, Placed, Shape, names};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::progress::Progress;
use crate::geometry::Aabb;

pub struct Survey {
    /// Of everything visible, on any frame.
    pub bounds: Aabb,
    /// The frame that stands for the clip's size: the first, or the largest if the mesh grows from nothing.
    pub typical_bounds: Aabb,
    pub moving: Moving,
    /// The objects that are mirrored on some frames and not on others.
    pub turned_inside_out: Vec<usize>,
    /// Each at its largest.
    pub counts: Counts,
    /// The frame with the most visible points.
    pub fullest_frame: usize,
    /// The values of each, if the source has it.
    pub color: Option<Span>,
    pub spare_color: Option<Span>,
    pub position_alpha: Option<Span>,
    /// Only if they were asked for.
    pub uvs: Option<Span>,
    /// Whether the colour's alpha is ever below 1.
    pub is_translucent: bool,
    /// Per material slot, on any one frame.
    pub most_triangles: Vec<usize>,
    /// By frame, then object.
    pub visible: Vec<Vec<bool>>,
    /// What first changes in the topology, or else what each point does.
    pub tracks: std::result::Result<Tracks, String>,
    placements: Option<Placements>,
}

struct FrameFacts {
    /// Of everything visible that may reach outside the box that was known.
    bounds: Aabb,
    /// Of the objects that are not as on the first frame. Only without a tracker.
    moved_bounds: Aabb,
    size: Size,
    points: usize,
    counts: Counts,
    spans: Spans,
    triangles: Vec<usize>,
    visible: Vec<bool>,
}

/// As [`Survey::paint`], then the UVs and the colour's alpha.
type Spans = [Option<Span>; 5];

/// An object that only its transform moves, in its own space. It is examined once, and not on every frame.
struct Solid {
    bounds: Aabb,
    size: Size,
    spans: Spans,
}

struct Examiner<'a> {
    animation: &'a Animation,
    as_particles: bool,
    with_uvs: bool,
    first: Frame,
    /// Of the first frame.
    counts: Counts,
    remeshes: bool,
    solids: Vec<Option<Solid>>,
    /// Per object.
    sheets: Vec<Option<Sheet>>,
    /// Per object, those of the bits below that some frame has shown.
    seen: Vec<AtomicU8>,
}

const UPRIGHT: u8 = 1;
const MIRRORED: u8 = 2;
const MOVED: u8 = 4;

impl Survey {
    pub fn is_painted(&self) -> bool {
        self.color.is_some() || self.spare_color.is_some() || self.position_alpha.is_some()
    }

    /// Without attributes. A `spare` frame that this has given before may be used again.
    pub fn frame(&self, animation: &Animation, index: usize, spare: Option<Frame>) -> Result<Frame> {
        match &self.placements {
            Some(placements) => Ok(placements.frame(index, &self.visible[index], spare)),
            None => animation.frame(index, &[]),
        }
    }

    /// Points that no face uses count only `as_particles`.
    pub fn new(animation: &Animation, as_particles: bool, with_uvs: bool, progress: &Progress) -> Result<Self> {
        let mut examiner = Examiner::new(animation, as_particles, with_uvs)?;
        let frame_count = animation.frame_count();
        memory::reserve(
            "reading it",
            footprint::survey(examiner.counts, frame_count, animation.material_slots().len()),
            progress,
        )?;
        let tracker = match topology_change(animation, &examiner.first, progress)? {
            Some(change) => Err(change),
            None => Ok(Tracker::new(animation, &examiner.first)),
        };
        if let Ok(tracker) = &tracker {
            examiner.find_sheets(tracker);
        }
        let recorder = if as_particles { None } else { Recorder::new(animation)? };
        let frames = progress.map_frames("reading", frame_count, |known: &mut Option<Aabb>, index| {
            let (known, frame) = (known.get_or_insert(Aabb::EMPTY), examiner.frame(index)?);
            if let Some(recorder) = &recorder {
                recorder.note(index, &frame, &examiner.first)?;
            }
            examiner
                .examine(index, &frame, *known, tracker.as_ref().ok())
                .inspect(|info| *known = known.union(info.bounds))
        })?;

        let bounds: Aabb = frames.iter().map(|info| info.bounds).collect();
        if bounds.is_empty() {
            return Err(Error::input("nothing is visible on any frame", "check the export, --objects and --frames"));
        }
        let mut growth = Growth::default();
        for (frame, info) in frames.iter().enumerate() {
            growth.note(frame, info.size);
        }
        let typical = growth.typical_frame();
        let most_of = |slot: usize| frames.iter().map(|info| info.triangles[slot]).max().unwrap_or(0);
        let span = |index: usize| frames.iter().filter_map(|info| info.spans[index]).reduce(Span::union);
        let tracks = tracker.map(|tracker| tracker.finish(&examiner.first));
        let moving = match &tracks {
            Ok(tracks) => Moving::parts(animation, &examiner.first, tracks, as_particles, progress)?,
            Err(_) => examiner.moving_objects(frames.iter().map(|info| info.moved_bounds).collect())?,
        };
        Ok(Self {
            bounds,
            moving,
            turned_inside_out: (0..animation.objects().len())
                .filter(|&o| examiner.has_seen(o, UPRIGHT | MIRRORED))
                .collect(),
            typical_bounds: examiner.examine(typical, &examiner.frame(typical)?, Aabb::EMPTY, None)?.bounds,
            counts: frames.iter().fold(examiner.counts, |most, info| most.max(info.counts)),
            fullest_frame: (0..frame_count).max_by_key(|&frame| frames[frame].points).unwrap_or(0),
            color: span(0),
            spare_color: span(1),
            position_alpha: span(2),
            uvs: span(3),
            is_translucent: span(4).is_some_and(|alpha| alpha.0 < 1.0),
            most_triangles: (0..animation.material_slots().len()).map(most_of).collect(),
            visible: frames.into_iter().map(|info| info.visible).collect(),
            tracks,
            placements: recorder.map_or(Ok(None), |recorder| recorder.finish(examiner.first))?,
        })
    }
}

/// Describes the first change of faces, their materials or the point count, if there is one.
fn topology_change(animation: &Animation, first: &Frame, progress: &Progress) -> Result<Option<String>> {
    if !animation.objects().any(|object| object.remeshes) {
        return Ok(None);
    }
    for index in 1..animation.frame_count() {
        progress.check()?;
        let frame = animation.frame(index, &[])?;
        for (object, (old, new)) in animation.objects().zip(first.objects.iter().zip(&frame.objects)) {
            if old.shape.same_faces_and_materials(&new.shape) {
                continue;
            }
            let [before, after] = [index - 1, index].map(|frame| animation.frame_name(frame as f64));
            let (path, had, has) = (&object.path, old.shape.points.len(), new.shape.points.len());
            if had != has {
                return Ok(Some(format!("{path} has {had} points on frame {before} but {has} on frame {after}")));
            }
            let what = if old.shape.same_topology(&new.shape) { "materials" } else { "faces" };
            return Ok(Some(format!("{path} has other {what} on frame {after} than on frame {before}")));
        }
    }
    Ok(None)
}

impl<'a> Examiner<'a> {
    fn new(animation: &'a Animation, as_particles: bool, with_uvs: bool) -> Result<Self> {
        let (first, seen) = (Frame { objects: Vec::new() }, animation.objects().map(|_| AtomicU8::new(0)).collect());
        let remeshes = animation.objects().any(|object| object.remeshes);
        let mut examiner = Self {
            animation,
            as_particles,
            with_uvs,
            first,
            counts: Counts::default(),
            remeshes,
            solids: Vec::new(),
            sheets: Vec::new(),
            seen,
        };
        examiner.first = examiner.frame(0)?;
        examiner.counts = Counts::of(animation, &examiner.first);
        memory::check(examiner.counts.objects * size_of::<Option<Solid>>())?;
        let solid = |(object, Placed { shape, .. }): (&crate::animation::Object, &Placed)| {
            let bounds = (!object.deforms && !shape.points.is_empty()).then(|| Aabb::of_finite(&shape.points))?.ok()?;
            let mut size = Size::default();
            growth::sizes(&shape.topology, &shape.points, |_| 0, |_, part| size += part);
            Some(Solid { bounds, size, spans: examiner.spans(shape) })
        };
        examiner.solids = animation.objects().zip(&examiner.first.objects).map(solid).collect();
        Ok(examiner)
    }

    fn find_sheets(&mut self, tracker: &Tracker) {
        let sheet = |(object, range): (&Placed, &[usize])| {
            let islands = &tracker.number[range[0]..range[1]];
            if object.visible && islands.iter().all(|&island| island == islands[0]) {
                Sheet::new(&object.shape.topology, &object.world_points())
            } else {
                None
            }
        };
        self.sheets = self.first.objects.iter().zip(self.first.point_starts().windows(2)).map(sheet).collect();
    }

    fn frame(&self, index: usize) -> Result<Frame> {
        let attributes = Paint::ATTRIBUTES.into_iter().chain(self.with_uvs.then_some(names::UV));
        self.animation.frame(index, &Vec::from_iter(attributes))
    }

    fn has_seen(&self, object: usize, bits: u8) -> bool {
        self.seen[object].load(Relaxed) & bits == bits
    }

    fn see(&self, object: usize, bit: u8) {
        // Writing on every frame would make the threads wait for each other.
        if !self.has_seen(object, bit) {
            self.seen[object].fetch_or(bit, Relaxed);
        }
    }

    /// `moved` is the box of what any frame has shown away from its first place.
    fn moving_objects(&self, mut moved: Aabb) -> Result<Moving> {
        if (0..self.seen.len()).all(|number| self.has_seen(number, MOVED)) {
            return Ok(Moving::UNKNOWN);
        }
        for (number, object) in self.first.objects.iter().enumerate() {
            if object.visible && self.has_seen(number, MOVED) {
                moved = moved.union(self.bounds(0, number, &object.shape, &object.world_points())?);
            }
        }
        Ok(Moving { bounds: moved, ..Moving::UNKNOWN })
    }

    fn spans(&self, shape: &Shape) -> Spans {
        let [color, spare, scalar] = Colors::all_of(shape, self.as_particles).map(Colors::span);
        let uvs = shape.attribute(names::UV).filter(|_| self.with_uvs);
        let alpha = Colors::of(shape, [names::COLOR, names::ALPHA], self.as_particles).alpha_span();
        [color, spare, scalar, uvs.and_then(|uvs| Span::of_slice(&uvs.values)), alpha]
    }

    /// Of the points that count. The error names one that is not finite.
    fn bounds(&self, frame: usize, number: usize, shape: &Shape, points: &[Vec3]) -> Result<Aabb> {
        let bounds = Aabb::of_finite(points).map_err(|point| {
            let (path, frame) = (&self.animation.object(number).path, self.animation.frame_name(frame as f64));
            let message = format!("{path}: point {point} is not finite (NaN or infinite) on frame {frame}");
            Error::input(message, "fix the simulation, or leave that frame out with --frames")
        })?;
        Ok(match shape.has_loose_points() && !self.as_particles {
            true => Aabb::of(shape.topology.corners.iter().map(|&point| points[point as usize])),
            false => bounds,
        })
    }

    fn examine(&self, index: usize, frame: &Frame, known: Aabb, tracker: Option<&Tracker>) -> Result<FrameFacts> {
        let (mut counts, mut _claim) = (self.counts, None);
        if self.remeshes {
            counts = Counts::of(self.animation, frame);
            _claim = Some(memory::claim(12 * counts.points)?);
        }
        let starts = frame.point_starts();
        if tracker.is_some_and(|tracker| Some(&tracker.number.len()) != starts.last()) {
            return Err(Error::damaged("its number of points changes where it is declared constant"));
        }
        let mut info = FrameFacts {
            bounds: Aabb::EMPTY,
            moved_bounds: Aabb::EMPTY,
            size: Size::default(),
            points: 0,
            counts,
            spans: [None; 5],
            triangles: vec![0; self.animation.material_slots().len()],
            visible: frame.objects.iter().map(|object| object.visible).collect(),
        };
        let mut travel = tracker.map(Tracker::travel);
        let mut island_sizes = vec![Size::default(); tracker.map_or(1, |tracker| tracker.island_count)];
        for (number, object) in frame.objects.iter().enumerate() {
            let (start, shape, first) = (starts[number], &*object.shape, &self.first.objects[number]);
            let island = |point: u32| tracker.map_or(0, |tracker| tracker.number[start + point as usize]);
            let solid =
                self.solids[number].as_ref().filter(|_| object.visible && Arc::ptr_eq(&object.shape, &first.shape));
            let determinant = object.transform.matrix3.determinant();
            if object.visible && determinant != 0.0 {
                self.see(number, if determinant < 0.0 { MIRRORED } else { UPRIGHT });
            }
            let has_moved = tracker.is_none()
                && (object.transform != first.transform
                    || !(Arc::ptr_eq(&object.shape, &first.shape) || shape.points == first.shape.points));
            let mut note_bounds = |bounds: Aabb| {
                if has_moved {
                    self.see(number, MOVED);
                    info.moved_bounds = info.moved_bounds.union(bounds);
                }
            };
            let spans = match solid.zip(squared_scale(object.transform.matrix3)) {
                Some((solid, squared_scale)) => {
                    let around = solid.bounds.around(object.transform);
                    note_bounds(around);
                    if !known.holds(around) {
                        info.bounds = info.bounds.union(self.bounds(index, number, shape, &object.world_points())?);
                    }
                    island_sizes[island(0) as usize] +=
                        Size { area: solid.size.area * squared_scale as f32, ..solid.size };
                    if let Some(travel) = &mut travel {
                        let matrix3 = object.transform.matrix3 - first.transform.matrix3;
                        let change = DAffine3 {
                            matrix3,
                            translation: object.transform.translation - first.transform.translation,
                        };
                        travel.shifts[number] = travel.shifts[number].union(solid.bounds.around(change));
                    }
                    solid.spans
                }
                None => {
                    let points = object.world_points();
                    let bounds = self.bounds(index, number, shape, &points)?;
                    if !object.visible {
                        continue;
                    }
                    note_bounds(bounds);
                    info.bounds = info.bounds.union(bounds);
                    let is_alike = |sheet: &&Sheet| sheet.stands_for(&shape.topology, &points, bounds);
                    match self.sheets.get(number).and_then(Option::as_ref).filter(is_alike) {
                        Some(sheet) => island_sizes[island(0) as usize] += sheet.size,
                        None => growth::sizes(&shape.topology, &points, island, |island, size| {
                            island_sizes[island as usize] += size
                        }),
                    }
                    travel.iter_mut().for_each(|travel| travel.visit(start, &points));
                    self.spans(shape)
                }
            };
            info.points += shape.points.len();
            shape.topology.count_triangles(&mut info.triangles);
            for (span, own) in info.spans.iter_mut().zip(spans) {
                *span = span.iter().copied().chain(own).reduce(Span::union);
            }
        }
        island_sizes.iter().for_each(|&size| info.size += size);
        tracker.zip(travel).into_iter().for_each(|(tracker, travel)| tracker.note(index, &island_sizes, travel));
        Ok(info)
    }
}

/// By how much a matrix multiplies areas, if it keeps angles.
fn squared_scale(matrix: DMat3) -> Option<f64> {
    let products = matrix.transpose() * matrix;
    let mean = trace(products) / 3.0;
    (mean > 0.0 && products.abs_diff_eq(DMat3::IDENTITY * mean, 1e-5 * mean)).then_some(mean)
}
