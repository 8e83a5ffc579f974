//! Meshes, subdivision cages and points, read one sample at a time.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::archive::{Archive, Properties, Samples};
use super::params::Param;
use crate::animation::{AttributeInfo, Object, ObjectKind, Shape, names};
use crate::base::error::{Error, Result};
use crate::base::progress::Warnings;
use crate::geometry::Topology;
use crate::source::holes::Holes;

pub struct FaceSet {
    pub slot: u32,
    pub faces: Samples,
}

pub struct Geometry {
    path: String,
    kind: ObjectKind,
    points: Option<Samples>,
    /// Face sizes and the point at each corner.
    faces: Option<[Samples; 2]>,
    face_sets: Vec<FaceSet>,
    holes: Option<Box<Samples>>,
    params: Vec<Param>,
    /// Once it is known not to change.
    fixed_point_count: Option<usize>,
    fixed_topology: OnceLock<Arc<Topology>>,
    fixed_holes: OnceLock<Arc<Holes>>,
    fixed_shape: OnceLock<Arc<Shape>>,
}

impl Geometry {
    pub fn new(
        archive: &Archive,
        path: &str,
        kind: ObjectKind,
        schema: &Properties,
        face_sets: Vec<FaceSet>,
        params: Vec<Param>,
    ) -> Result<Self> {
        let mut faces = None;
        if let (Some(sizes), Some(corners)) = (schema.samples(".faceCounts"), schema.samples(".faceIndices")) {
            for sample in sizes.distinct() {
                if archive.byte_count(&sizes, sample)? > 0 {
                    faces = Some([sizes.clone(), corners]);
                    break;
                }
            }
        }
        Ok(Self {
            path: path.to_owned(),
            // Several exporters write particles as a mesh without faces.
            kind: if faces.is_some() { kind } else { ObjectKind::Points },
            points: schema.samples("P"),
            faces,
            face_sets,
            holes: schema.samples(".holes").map(Box::new),
            params,
            fixed_point_count: None,
            fixed_holes: OnceLock::new(),
            fixed_topology: OnceLock::new(),
            fixed_shape: OnceLock::new(),
        })
    }

    pub fn describe(&mut self, archive: &Archive) -> Result<Object> {
        let mut remeshes = !self.topology_samples().all(Samples::is_constant);
        if let Some(points) = self.points.as_ref().filter(|_| !remeshes) {
            let first = archive.byte_count(points, 0)?;
            for sample in points.distinct() {
                remeshes |= archive.byte_count(points, sample)? != first;
            }
        }
        if !remeshes {
            self.fixed_point_count = Some(self.point_count(archive, 0.0)?);
        }
        let info = |param: &Param| AttributeInfo { name: param.name.clone(), animated: param.changing().count() > 0 };
        Ok(Object {
            path: self.path.clone(),
            kind: self.kind,
            deforms: remeshes || self.points.as_ref().is_some_and(|points| !points.is_constant()),
            remeshes,
            attributes: self.params.iter().map(info).collect(),
            samplings: self.points.iter().chain(self.changing()).map(|samples| samples.sampling.clone()).collect(),
            ..Object::default()
        })
    }

    /// Without reading them.
    pub fn point_count(&self, archive: &Archive, time: f64) -> Result<usize> {
        match (self.fixed_point_count, &self.points) {
            (None, Some(points)) => Ok(archive.number_count(points, points.nearest(time))? / 3),
            (known, _) => Ok(known.unwrap_or(0)),
        }
    }

    /// The properties that vary over time, the points first.
    pub fn changing(&self) -> impl Iterator<Item = &Samples> {
        (self.points.iter().chain(self.topology_samples()).filter(|samples| !samples.is_constant()))
            .chain(self.params.iter().flat_map(Param::changing))
    }

    fn topology_samples(&self) -> impl Iterator<Item = &Samples> {
        self.faces.iter().flatten().chain(self.face_sets.iter().map(|set| &set.faces)).chain(self.holes.as_deref())
    }

    /// The `wanted` attributes are usual if all are among [`names::ALL`].
    pub fn shape(
        &self,
        archive: &Archive,
        time: f64,
        wanted: &[&str],
        are_usual: bool,
        warnings: &Warnings,
    ) -> Result<Arc<Shape>> {
        let read = |time, wanted| self.read(archive, time, wanted, warnings).map_err(|error| error.about(&self.path));

        if let Some(shape) = self.fixed_shape.get().filter(|_| are_usual) {
            return Ok(shape.clone());
        }
        let Some(lead) = self.changing().next() else {
            if !are_usual {
                return read(time, wanted).map(Arc::new);
            }
            return cached(&self.fixed_shape, || read(time, &names::ALL));
        };
        let bracket = lead.sampling.bracket(time);
        if bracket.blend == 0.0 {
            return read(time, wanted).map(Arc::new);
        }
        let wanted = [wanted, &[names::ID]].concat();
        let (near, far, share) = bracket.near_and_far();
        let mut shape = read(lead.sampling.time(near), &wanted)?;
        shape.blend_towards(&read(lead.sampling.time(far), &wanted)?, share);
        Ok(Arc::new(shape))
    }

    fn read(&self, archive: &Archive, time: f64, wanted: &[&str], warnings: &Warnings) -> Result<Shape> {
        let numbers: Vec<f32> =
            self.points.as_ref().map_or(Ok(Vec::new()), |points| archive.numbers_at(points, time))?;
        let points: Vec<Vec3> =
            bytemuck::try_cast_vec(numbers).map_err(|_| Error::damaged("a point lacks a coordinate"))?;
        let is_fixed = self.topology_samples().all(Samples::is_constant);
        let topology = match is_fixed {
            // An exporter that has nothing to write on a frame may leave the faces of the frame before.
            _ if points.is_empty() => Arc::default(),
            true => cached(&self.fixed_topology, || self.read_topology(archive, time, warnings))?,
            false => Arc::new(self.read_topology(archive, time, warnings)?),
        };
        let mut shape = Shape { points, topology, ..Shape::default() };
        shape.check_faces()?;
        let any_points = !shape.points.is_empty();
        for param in self.params.iter().filter(|param| any_points && wanted.contains(&param.name.as_str())) {
            let outcome = if param.name == names::ID {
                param.read_ids(archive, time, &shape)?.map(|ids| shape.ids = Some(ids))
            } else {
                param
                    .read(archive, time, &shape)?
                    .map(|values| shape.attributes.push((param.name.clone(), Arc::new(values))))
            };
            if let Err(reason) = outcome {
                warnings.about(&self.path, format!("the attribute {} is dropped, because {reason}", param.name));
            }
        }
        if let (Some(holes), true) = (&self.holes, any_points) {
            let read = || Holes::new(&shape.topology, &archive.numbers_at(holes, time)?);
            let holes = if is_fixed { cached(&self.fixed_holes, read)? } else { Arc::new(read()?) };
            holes.cut(&mut shape);
        }
        Ok(shape)
    }

    fn read_topology(&self, archive: &Archive, time: f64, warnings: &Warnings) -> Result<Topology> {
        let Some([sizes, corners]) = &self.faces else { return Ok(Topology::default()) };
        let mut topology = Topology::new(&archive.numbers_at(sizes, time)?, archive.numbers_at(corners, time)?, true)?;
        let mut slots = vec![None; if self.face_sets.is_empty() { 0 } else { topology.face_count() }];
        for set in &self.face_sets {
            let (mut beyond, mut shared) = (false, false);
            for face in archive.numbers_at::<u32>(&set.faces, time)? {
                match slots.get_mut(face as usize) {
                    Some(slot) => shared |= *slot.get_or_insert(set.slot) != set.slot,
                    None => beyond = true,
                }
            }
            if beyond {
                warnings.about(&self.path, "a face set lists faces that do not exist; they are ignored");
            }
            if shared {
                warnings.about(&self.path, "some faces are in several face sets, and take the first as their material");
            }
        }
        topology.materials = slots.into_iter().map(Option::unwrap_or_default).collect();
        Ok(topology)
    }
}

/// Two threads may both read the value, but they keep the same one, so frames can be compared by pointer.
fn cached<T>(cell: &OnceLock<Arc<T>>, read: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
    if let Some(value) = cell.get() {
        return Ok(value.clone());
    }
    let value = read()?;
    Ok(cell.get_or_init(|| Arc::new(value)).clone())
}
