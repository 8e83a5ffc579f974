//! An animation in source space (right-handed, Y up, metres) that yields any frame on demand, from any thread.

mod aabb;
mod frame;
pub mod groups;
pub mod lanes;
pub mod shading;
mod shape;
pub mod tangent_frames;
mod timeline;
pub mod triangulate;
pub mod unwrap;

use std::sync::Arc;

use glam::DAffine3;
use serde::Serialize;

pub use aabb::Aabb;
pub use frame::{Frame, Placed, blend_transforms, rotation_from_axes};
pub use shape::{Attribute, Scope, Shape, Site, Topology, names};
pub use timeline::{Sampling, TimeSettings, Timeline};

use crate::error::{Error, Result};
use crate::limits;
use crate::progress::Warnings;

/// The name of material slot 0, which faces without a material use.
pub const DEFAULT_SLOT: &str = "default";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ObjectKind {
    Mesh,
    /// A subdivision cage, baked as it is.
    Subd,
    Points,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub path: String,
    pub kind: ObjectKind,
    /// Whether its points may change in its own space.
    pub deforms: bool,
    /// Whether its faces or its number of points may change.
    pub remeshes: bool,
    pub always_hidden: bool,
    pub attributes: Vec<AttributeInfo>,
    /// Of everything that moves, shapes or hides it.
    pub samplings: Vec<Sampling>,
}

#[derive(Clone, Debug)]
pub struct AttributeInfo {
    pub name: String,
    pub animated: bool,
}

impl Object {
    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|info| info.name == attribute)
    }

    pub fn animates(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|info| info.name == attribute && info.animated)
    }
}

/// What a reader provides.
pub trait Sampler: Send + Sync {
    /// The listed objects of the scene at a time on the file's clock, with at least the attributes asked for.
    fn sample(&self, time: f64, objects: &[usize], attributes: &[&str], warnings: &Warnings) -> Result<Vec<Placed>>;
}

/// A source as its file has it, before objects, frames and units are chosen.
pub struct Scene {
    pub objects: Vec<Object>,
    /// Paths of what cannot be baked, each with its kind.
    pub skipped: Vec<(String, String)>,
    pub material_slots: Vec<String>,
    pub stated_fps: Option<f64>,
    pub sampler: Box<dyn Sampler>,
}

pub struct Clip {
    pub scene: Arc<Scene>,
    /// Indices into the scene's objects.
    selection: Vec<usize>,
    to_source_space: DAffine3,
    pub timeline: Timeline,
    pub warnings: Warnings,
}

impl Clip {
    pub fn new(
        scene: Arc<Scene>,
        selection: Vec<usize>,
        to_source_space: DAffine3,
        time: &TimeSettings,
    ) -> Result<Self> {
        let mut samplings = Vec::new();
        for sampling in selection.iter().flat_map(|&object| &scene.objects[object].samplings) {
            if !samplings.contains(sampling) {
                samplings.push(sampling.clone());
            }
        }
        let warnings = Warnings::default();
        let timeline = Timeline::new(samplings, scene.stated_fps, time, &warnings)?;
        Ok(Self { scene, selection, to_source_space, timeline, warnings })
    }

    pub fn frame_count(&self) -> usize {
        self.timeline.frame_count
    }

    pub fn object(&self, index: usize) -> &Object {
        &self.scene.objects[self.selection[index]]
    }

    pub fn objects(&self) -> impl ExactSizeIterator<Item = &Object> {
        self.selection.iter().map(|&object| &self.scene.objects[object])
    }

    pub fn has_only_points(&self) -> bool {
        self.objects().all(|object| object.kind == ObjectKind::Points)
    }

    pub fn frame(&self, index: usize, attributes: &[&str]) -> Result<Frame> {
        self.frame_at(index as f64, attributes)
    }

    /// A sub-frame's positions, unless they are unusable: only whole frames are known to be finite and alike.
    pub fn frame_like(&self, frame: f64, point_starts: &[usize]) -> Result<Option<Frame>> {
        let usable =
            |frame: &Frame| frame.point_starts() == point_starts && frame.world_points().iter().all(|p| p.is_finite());
        Ok(Some(self.frame_at(frame, &[])?).filter(usable))
    }

    pub fn frame_at(&self, frame: f64, attributes: &[&str]) -> Result<Frame> {
        let number = self.timeline.source_number(frame);
        let sampled = self.scene.sampler.sample(self.timeline.time(frame), &self.selection, attributes, &self.warnings);
        let mut objects = sampled.map_err(|error| error.about(&format!("frame {number}")))?;
        if self.to_source_space != DAffine3::IDENTITY {
            objects.iter_mut().for_each(|object| object.transform = self.to_source_space * object.transform);
        }
        let points: usize = objects.iter().map(|object| object.shape.points.len()).sum();
        if points > limits::POINTS_PER_FRAME {
            let message = format!("frame {number} has {points} points, and the limit is {}", limits::POINTS_PER_FRAME);
            return Err(Error::limit(message, "take fewer objects with --objects, or reduce the mesh"));
        }
        Ok(Frame { objects })
    }
}
