//! The error of a soft layer.

use glam::Vec3;

use super::Measure;
use crate::analyse::movement::soft::{Batch, LANES, SoftMovement, Vertex};
use crate::analyse::surveyed::Surveyed;
use crate::animation::Frame;
use crate::animation::names;
use crate::asset::report::MeasuredError;
use crate::asset::texture::RUN;
use crate::base::error::Result;
use crate::base::progress::batches;
use crate::codec::largest_error::{self, Deviation, LargestError};
use crate::codec::play::Player;
use std::borrow::Cow;

pub struct SoftMeasure<'a> {
    pub movement: &'a SoftMovement<'a>,
    pub player: Player<'a>,
    pub vertices: Vec<Vertex>,
}

impl SoftMeasure<'_> {
    /// A compact layer's hidden vertices go to the origin, and have no normals.
    fn drops_hidden(&self) -> bool {
        self.player.layer.playback.packing.is_some()
    }

    fn shown_points<'f>(&self, index: usize, frame: &'f Frame) -> Cow<'f, [Vec3]> {
        let mut points = self.movement.shown_points(index, frame);
        for (object, span) in frame.objects.iter().zip(self.movement.rest.point_starts.windows(2)) {
            if !object.visible && self.drops_hidden() {
                points.to_mut()[span[0]..span[1]].fill(Vec3::ZERO);
            }
        }
        points
    }
}

impl Measure for SoftMeasure<'_> {
    fn on_frames(&self, give_up: f32) -> Result<MeasuredError> {
        let (player, target) = (&self.player, self.player.layer.target);
        largest_error::whole_frames(
            self.movement.source.animation,
            self.movement.source.progress,
            LANES,
            give_up,
            |batch: &mut Batch, range| {
                self.movement.read(range.clone(), &[names::NORMAL], batch)?;
                let Batch { frames, posed: expected, .. } = batch;
                let shown = Vec::from_iter(
                    range
                        .zip(&*frames)
                        .map(|(index, frame)| (player.at(index as f64), self.shown_points(index, frame))),
                );
                let mut errors = vec![LargestError::default(); frames.len()];
                for run in batches(self.vertices.len(), RUN) {
                    self.movement.source.progress.check()?;
                    self.movement.shade(&self.vertices[run.clone()], frames, expected);
                    for (lane, ((moment, shown), largest)) in shown.iter().zip(&mut errors).enumerate() {
                        let (points, normals) = (moment.points(run.clone()), moment.normals(run.clone()));
                        for (index, vertex) in self.vertices[run.clone()].iter().enumerate() {
                            largest.position(
                                target.source_point(points[index].into()),
                                shown[vertex.point as usize],
                                vertex.site,
                            );
                            if self.drops_hidden() && !frames[lane].objects[vertex.site.object as usize].visible {
                                continue;
                            }
                            let normal = expected.normals[vertex.tangent as usize - expected.groups.start].lane(lane);
                            largest.normal(target.axes.source_vector(normals[index].into()), normal);
                        }
                    }
                }
                Ok(errors)
            },
        )
    }

    fn deviations(&self, frame: usize) -> Result<Vec<Deviation>> {
        let (player, source) = (&self.player, self.movement.source.animation.frame(frame, &[])?);
        let points = self.shown_points(frame, &source);
        let deviation = |(vertex, place): (&Vertex, Vec3)| {
            Deviation::new(self.player.layer.target.source_point(place), points[vertex.point as usize], vertex.site)
        };
        Ok(self.vertices.iter().zip(player.at(frame as f64).places()).map(deviation).collect())
    }

    fn between_frames(&self) -> Result<Option<f32>> {
        let Surveyed { animation, survey, cuts, progress } = self.movement.source;
        let times = Vec::from_iter(
            (0..animation.frame_count())
                .flat_map(|frame| animation.sub_frames(frame).into_iter().map(move |time| (frame, time))),
        );
        // Several at once, since a compact vertex's keys lie together.
        let errors = progress.map("measuring between frames", times.chunks(LANES), |times| {
            let (mut shown, mut largest) = (Vec::new(), LargestError::default());
            for &(frame, time) in times {
                progress.check()?;
                let source = animation.frame_like(time, &self.movement.rest.point_starts)?;
                shown.extend(source.map(|source| (frame, self.player.at(time), source.world_points().into_owned())));
            }
            for run in batches(self.vertices.len(), RUN) {
                progress.check()?;
                for (frame, moment, points) in &shown {
                    for (vertex, point) in self.vertices[run.clone()].iter().zip(moment.points(run.clone())) {
                        let object = vertex.site.object as usize;
                        if survey.visible[*frame][object] && !cuts.has(*frame, object) {
                            largest.position(
                                self.player.layer.target.source_point(point.into()),
                                points[vertex.point as usize],
                                vertex.site,
                            );
                        }
                    }
                }
            }
            Ok(largest.distance())
        })?;
        Ok(errors.into_iter().reduce(f32::max))
    }
}
