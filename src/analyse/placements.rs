//! The transforms that the survey has read, so that fitting pieces need not read them again.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use glam::DAffine3;

use crate::animation::{Animation, Frame};
use crate::base::error::Result;
use crate::base::table::{Table, TableWriter};

pub struct Recorder {
    transforms: TableWriter<DAffine3>,
    /// Whether every frame so far has the first one's shapes.
    keeps_shapes: AtomicBool,
}

pub struct Placements {
    first: Frame,
    /// By frame, then object.
    transforms: Table<DAffine3>,
}

impl Recorder {
    /// None unless only transforms move the objects.
    pub fn new(animation: &Animation) -> Result<Option<Self>> {
        if animation.objects().any(|object| object.deforms) {
            return Ok(None);
        }
        let transforms = TableWriter::with_len(animation.objects().len() * animation.frame_count())?;
        Ok(Some(Self { transforms, keeps_shapes: true.into() }))
    }

    pub fn note(&self, index: usize, frame: &Frame, first: &Frame) -> Result<()> {
        if !frame.objects.iter().zip(&first.objects).all(|(now, then)| Arc::ptr_eq(&now.shape, &then.shape)) {
            self.keeps_shapes.store(false, Relaxed);
        }
        if !self.keeps_shapes.load(Relaxed) {
            return Ok(());
        }
        let transforms = Vec::from_iter(frame.objects.iter().map(|object| object.transform));
        self.transforms.write(index * transforms.len(), &transforms)
    }

    pub fn finish(self, first: Frame) -> Result<Option<Placements>> {
        if !self.keeps_shapes.into_inner() {
            return Ok(None);
        }
        Ok(Some(Placements { first, transforms: self.transforms.finish()? }))
    }
}

impl Placements {
    /// A `spare` frame that this has given before is used again.
    pub fn frame(&self, index: usize, visible: &[bool], spare: Option<Frame>) -> Frame {
        let mut frame = spare.unwrap_or_else(|| Frame { objects: self.first.objects.clone() });
        let transforms = self.transforms.slice(index * visible.len()..(index + 1) * visible.len());
        for ((object, &transform), &visible) in frame.objects.iter_mut().zip(&*transforms).zip(visible) {
            (object.transform, object.visible) = (transform, visible);
        }
        frame
    }
}
