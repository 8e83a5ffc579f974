//! The Alembic reader: the hierarchy, with its transforms, visibility and instances.

mod archive;
mod geometry;
mod ogawa;
mod params;
mod xform;

use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;

use archive::{Archive, Node, Samples};
use geometry::{FaceSet, Geometry};
use xform::Xform;

use super::CachedFile;
use crate::clip::{Facts, Object, ObjectKind, Placed, Sampler, Scene};
use crate::error::{Error, Result};
use crate::limits;
use crate::progress::{Progress, Warnings};

/// A place in the hierarchy that may differ from its parent. Parents come before their children.
struct Joint {
    parent: Option<usize>,
    xform: Option<Xform>,
    visibility: Visibility,
}

/// A world transform, and whether it is visible.
type Place = (DAffine3, bool);

enum Visibility {
    /// `None` follows the parent.
    Fixed(Option<bool>),
    Animated(Box<Samples>),
}

struct Hierarchy {
    archive: Archive,
    joints: Vec<Joint>,
    /// For each object of the scene, its joint and geometry.
    shapes: Vec<(usize, Geometry)>,
}

pub fn read(file: CachedFile, progress: &Progress) -> Result<Scene> {
    let archive = Archive::open(file)?;
    let stated_fps = ["_ai_DCC_FPS", "FramesPerTimeUnit"]
        .iter()
        .find_map(|key| archive.top.metadata.get(key)?.parse::<f64>().ok().filter(|fps| (0.01..1e5).contains(fps)));
    let mut walk =
        Walk { archive: &archive, progress, found: Found::default(), listings: FxHashMap::default(), visited: 0 };
    for child in archive.children(&archive.top)? {
        walk.visit(child, "", None, 0)?;
    }
    let Found { joints, shapes, objects, facts } = walk.found;
    Ok(Scene::new(objects, Facts { stated_fps, ..facts }, Hierarchy { archive, joints, shapes }))
}

#[derive(Default)]
struct Found {
    joints: Vec<Joint>,
    shapes: Vec<(usize, Geometry)>,
    objects: Vec<Object>,
    facts: Facts,
}

struct Walk<'a> {
    archive: &'a Archive,
    progress: &'a Progress,
    found: Found,
    /// Children by name, for the paths that instances have led through.
    listings: FxHashMap<String, Arc<FxHashMap<String, Node>>>,
    visited: usize,
}

impl Walk<'_> {
    fn visit(&mut self, node: Node, parent_path: &str, parent: Option<usize>, depth: usize) -> Result<()> {
        let path = format!("{parent_path}/{}", node.name);
        self.progress.check()?;
        self.visited += 1;
        if depth >= limits::HIERARCHY_DEPTH || self.visited > limits::OBJECTS {
            let message = format!(
                "the hierarchy is over {} deep or has over {} objects",
                limits::HIERARCHY_DEPTH,
                limits::OBJECTS
            );
            return Err(Error::limit(message, "flatten it, or remove any instance that contains itself"));
        }
        let archive = self.archive;
        let node = self.resolve_instance(node).map_err(|error| error.about(&path))?;
        let properties = archive.properties(&node)?;
        let children = archive.children(&node)?;
        let schema = schema_of(&node).to_owned();

        let visibility = match properties.samples("visible") {
            Some(samples) if samples.is_constant() => Visibility::Fixed(read_visibility(archive, &samples, 0)?),
            Some(samples) => Visibility::Animated(Box::new(samples)),
            None => Visibility::Fixed(None),
        };
        let xform = (schema == "Xform").then(|| Xform::new(archive, &archive.members(properties.get(".xform"))?));
        let xform = xform.transpose().map_err(|error| error.about(&path))?;
        let joint = match (parent, xform, visibility) {
            (Some(parent), None, Visibility::Fixed(None)) => parent,
            (parent, xform, visibility) => {
                self.found.joints.push(Joint { parent, xform, visibility });
                self.found.joints.len() - 1
            }
        };

        let kind = match schema.as_str() {
            "PolyMesh" => Some(ObjectKind::Mesh),
            "SubD" => Some(ObjectKind::Subd),
            "Points" => Some(ObjectKind::Points),
            "" | "Xform" | "FaceSet" | "Material" => None,
            other => {
                self.found.facts.skip(&path, &other.to_lowercase());
                None
            }
        };
        if let Some(kind) = kind {
            let face_sets = self.face_sets(&children)?;
            let geometry = Geometry::new(archive, &path, kind, &archive.members(properties.get(".geom"))?, face_sets)?;
            self.add_object(joint, geometry)?;
        }
        children.into_iter().try_for_each(|child| self.visit(child, &path, Some(joint), depth + 1))
    }

    fn add_object(&mut self, joint: usize, geometry: Geometry) -> Result<()> {
        let mut object = geometry.describe(self.archive)?;
        let joints = &self.found.joints;
        let ancestors = std::iter::successors(Some(joint), |&joint| joints[joint].parent).map(|joint| &joints[joint]);
        let deciding =
            ancestors.clone().map(|joint| &joint.visibility).find(|own| !matches!(own, Visibility::Fixed(None)));
        object.always_hidden = matches!(deciding, Some(Visibility::Fixed(Some(false))));
        for ancestor in ancestors {
            object.samplings.extend(ancestor.xform.iter().flat_map(Xform::samplings).cloned());
            if let Visibility::Animated(samples) = &ancestor.visibility {
                object.samplings.push(samples.sampling.clone());
            }
        }
        object.samplings.dedup();
        self.found.objects.push(object);
        self.found.shapes.push((joint, geometry));
        Ok(())
    }

    fn face_sets(&mut self, children: &[Node]) -> Result<Vec<FaceSet>> {
        let mut sets = Vec::new();
        for child in children.iter().filter(|child| schema_of(child) == "FaceSet") {
            let schema = self.archive.members(self.archive.properties(child)?.get(".faceset"))?;
            let slot = self.found.facts.slot(&child.name);
            sets.extend(schema.samples(".faces").map(|faces| FaceSet { slot, faces }));
        }
        Ok(sets)
    }

    /// An instance takes its content and children from the object whose path it holds.
    fn resolve_instance(&mut self, node: Node) -> Result<Node> {
        if node.metadata.get("isInstance") != Some("1") {
            return Ok(node);
        }
        let missing = || Error::damaged("an instance has no source");
        let source =
            self.archive.text(&self.archive.properties(&node)?.samples(".instanceSource").ok_or_else(missing)?)?;
        let (mut current, mut path) = (self.archive.top.clone(), String::new());
        for name in source.split('/').filter(|name| !name.is_empty()) {
            if !self.listings.contains_key(&path) {
                let children = self.archive.children(&current)?.into_iter().map(|child| (child.name.clone(), child));
                self.listings.insert(path.clone(), Arc::new(children.collect()));
            }
            current = self.listings[&path].get(name).ok_or_else(missing)?.clone();
            path = format!("{path}/{name}");
        }
        Ok(current)
    }
}

/// `PolyMesh` for `AbcGeom_PolyMesh_v1`.
fn schema_of(node: &Node) -> &str {
    node.metadata.get("schema").map_or("", |schema| schema.split('_').nth(1).unwrap_or(schema))
}

fn read_visibility(archive: &Archive, samples: &Samples, index: usize) -> Result<Option<bool>> {
    Ok(match archive.numbers::<u8>(samples, index)?[..] {
        [0] => Some(false),
        [1] => Some(true),
        _ => None,
    })
}

impl Hierarchy {
    /// A joint's world transform and visibility. Those of its ancestors are remembered in `known` for its siblings.
    fn place(&self, joint: usize, time: f64, known: &mut FxHashMap<usize, Place>) -> Result<Place> {
        let Joint { parent, xform, visibility } = &self.joints[joint];
        let above = parent.map(|parent| match known.get(&parent) {
            Some(&place) => Ok(place),
            None => self.place(parent, time, known).inspect(|&place| _ = known.insert(parent, place)),
        });
        let above = above.transpose()?;
        let transform = match (above, xform) {
            (Some((above, _)), Some(xform)) if xform.inherits(&self.archive, time)? => {
                above * xform.matrix(&self.archive, time)?
            }
            (_, Some(xform)) => xform.matrix(&self.archive, time)?,
            (_, None) => above.map_or(DAffine3::IDENTITY, |(above, _)| above),
        };
        let visible = match visibility {
            Visibility::Fixed(visible) => *visible,
            Visibility::Animated(samples) => {
                read_visibility(&self.archive, samples, samples.sampling.bracket(time).before)?
            }
        };
        Ok((transform, visible.unwrap_or(above.is_none_or(|(_, visible)| visible))))
    }
}

impl Sampler for Hierarchy {
    fn sample(&self, time: f64, objects: &[usize], attributes: &[&str], warnings: &Warnings) -> Result<Vec<Placed>> {
        let mut known = FxHashMap::default();
        let place = |&object: &usize| {
            let (joint, geometry) = &self.shapes[object];
            let (transform, visible) = self.place(*joint, time, &mut known)?;
            Ok(Placed { transform, visible, shape: geometry.shape(&self.archive, time, attributes, warnings)? })
        };
        let mut placed = Vec::with_capacity(objects.len());
        objects.iter().map(place).try_for_each(|object: Result<Placed>| object.map(|object| placed.push(object)))?;
        Ok(placed)
    }
}
