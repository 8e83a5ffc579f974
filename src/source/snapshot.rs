//! What a source holds at one time.

use std::sync::Arc;

use glam::DAffine3;

use crate::clip::{Facts, Object, ObjectKind, Placed, Scene, Shape};
use crate::error::Result;
use crate::progress::Warnings;

#[derive(Default)]
pub struct Snapshot {
    /// Of each object, only the path, kind, edges, jumps and skin count.
    pub objects: Vec<(Object, Placed)>,
    pub facts: Facts,
    /// Its time, if the file says.
    pub seconds: Option<f64>,
    /// For a text file with no mark at its end: whether its last line is finished.
    pub ends_with_line_break: Option<bool>,
}

impl Snapshot {
    pub fn add(&mut self, path: String, transform: DAffine3, shape: Arc<Shape>) {
        self.objects.push((Object::still(path, &shape), Placed { transform, visible: true, shape }));
    }

    /// For a format whose file is one object.
    pub fn of_shape(shape: Shape, facts: Facts) -> Result<Self> {
        shape.check_faces()?;
        let mut snapshot = Self { facts, ..Self::default() };
        snapshot.add("/geometry".to_owned(), DAffine3::IDENTITY, Arc::new(shape));
        Ok(snapshot)
    }

    pub fn first_of(scene: &Scene) -> Result<Self> {
        let (mut facts, warnings) = (scene.facts.clone(), Warnings::default());
        let placed = scene.first_sample(&Vec::from_iter(0..scene.objects.len()), &warnings)?;
        facts.warnings.extend(warnings.entries());
        if scene.objects.iter().flat_map(|object| &object.samplings).any(|sampling| sampling.count > 1) {
            facts.warn("the files of the sequence hold several samples each, and only the first of each is used");
        }
        Ok(Self { objects: scene.objects.iter().cloned().zip(placed).collect(), facts, ..Self::default() })
    }

    pub fn meshes(&self) -> impl Iterator<Item = &(Object, Placed)> {
        self.objects.iter().filter(|(object, _)| object.kind != ObjectKind::Points)
    }
}
