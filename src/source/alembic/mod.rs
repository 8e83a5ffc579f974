//! The Alembic reader: the hierarchy, with its transforms, visibility and instances.

mod archive;
mod exporter;
mod geometry;
mod ogawa;
mod operations;
mod params;
mod xform;

use std::sync::Arc;

use archive::{Archive, Node, Samples};
use exporter::Exporter;
use geometry::{FaceSet, Geometry};
use glam::{DAffine3, DVec3};
use params::Param;
use rustc_hash::FxHashMap;
use xform::Xform;

use crate::animation::names;
use crate::animation::{Object, ObjectKind, Placed, Sampler, Scene, SceneInfo};
use crate::base::cached_file::CachedFile;
use crate::base::error::{Error, Result};
use crate::base::progress::{Progress, Warnings};
use crate::base::{limits, memory};

/// What is kept of each object in the hierarchy, with the room that growing lists leave.
const OBJECT_BYTES: usize = 4000;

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

pub fn read(mut file: CachedFile, progress: &Progress) -> Result<Scene> {
    // The walk follows one object at a time, through the frames that it has.
    file.follow(400);
    let mut archive = Archive::open(file)?;
    let stated_fps = ["_ai_DCC_FPS", "FramesPerTimeUnit"]
        .iter()
        .find_map(|key| archive.top.metadata.get(key)?.parse::<f64>().ok().filter(|fps| (0.01..1e5).contains(fps)));
    let exporter = Exporter::of(&archive);
    let info = SceneInfo { stated_fps, unit: exporter.unit(&archive)?, ..SceneInfo::default() };
    let found = Found { info, ..Found::default() };
    let mut walk = Walk { archive: &archive, exporter, progress, found, listings: FxHashMap::default(), visited: 0 };
    for child in archive.children(&archive.top)? {
        walk.visit(child, "", None, &[], 0)?;
    }
    let Found { joints, shapes, objects, mut info, .. } = walk.found;
    if exporter == Exporter::Max && !turns_z_up(&archive, &joints)? {
        info.doubtful_axes = Some("3ds Max".to_owned());
    }
    let moving = joints.iter().map(|joint| {
        usize::from(joint.xform.is_some()) + usize::from(matches!(joint.visibility, Visibility::Animated(_)))
    });
    archive.follow(moving.chain(shapes.iter().map(|(_, geometry)| geometry.changing().count())).sum());
    Ok(Scene::new(objects, info, Hierarchy { archive, joints, shapes }))
}

/// Asked for Y up, 3ds Max turns each root. One that the artist has tilted does not show it.
fn turns_z_up(archive: &Archive, joints: &[Joint]) -> Result<bool> {
    for xform in joints.iter().filter(|joint| joint.parent.is_none()).filter_map(|joint| joint.xform.as_ref()) {
        if xform.first_matrix(archive)?.matrix3.z_axis.normalize_or_zero().abs_diff_eq(DVec3::Y, 1e-4) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[derive(Default)]
struct Found {
    joints: Vec<Joint>,
    /// For each joint, the most degrees that it turns by in a sample.
    turns: Vec<f64>,
    shapes: Vec<(usize, Geometry)>,
    objects: Vec<Object>,
    info: SceneInfo,
}

struct Walk<'a> {
    archive: &'a Archive,
    exporter: Exporter,
    progress: &'a Progress,
    found: Found,
    /// Children by name, for the paths that instances have led through.
    listings: FxHashMap<String, Arc<FxHashMap<String, Node>>>,
    visited: usize,
}

impl Walk<'_> {
    fn visit(
        &mut self,
        node: Node,
        parent_path: &str,
        parent: Option<usize>,
        above: &[Param],
        depth: usize,
    ) -> Result<()> {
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
        memory::check(OBJECT_BYTES)?;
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
        let (mut xform, mut turn, mut inherited) = (None, 0.0, above.to_vec());
        if schema == "Xform" {
            let members = archive.members(properties.get(".xform"))?;
            let own = Xform::new(archive, &members).map_err(|error| error.about(&path))?;
            turn = own.largest_turn(archive).map_err(|error| error.about(&path))?;
            inherited = params::inherited(archive, &members, self.exporter, above)?;
            xform = Some(own);
        }
        let joint = match (parent, xform, visibility) {
            (Some(parent), None, Visibility::Fixed(None)) => parent,
            (parent, xform, visibility) => {
                self.found.joints.push(Joint { parent, xform, visibility });
                self.found.turns.push(turn);
                self.found.joints.len() - 1
            }
        };

        let kind = match schema.as_str() {
            "PolyMesh" => Some(ObjectKind::Mesh),
            "SubD" => Some(ObjectKind::Subd),
            "Points" => Some(ObjectKind::Points),
            "" | "Xform" | "FaceSet" | "Material" => None,
            other => {
                self.found.info.skip(&path, &other.to_lowercase());
                None
            }
        };
        if let Some(kind) = kind {
            let face_sets = self.face_sets(&children)?;
            let members = archive.members(properties.get(".geom"))?;
            let mut params = params::list(archive, &members, self.exporter)?;
            params::add_missing(&mut params, &inherited);
            if kind != ObjectKind::Points && params::name_second_uv_set(&mut params) {
                self.found.info.warn_of_third_uv_set(&path);
            }
            let geometry = Geometry::new(archive, &path, kind, &members, face_sets, params)?;
            self.add_object(joint, geometry)?;
        }
        children.into_iter().try_for_each(|child| self.visit(child, &path, Some(joint), &inherited, depth + 1))
    }

    fn add_object(&mut self, joint: usize, mut geometry: Geometry) -> Result<()> {
        if self.found.shapes.len() == self.found.shapes.capacity() {
            memory::check(OBJECT_BYTES * self.found.shapes.len())?;
        }
        let mut object = geometry.describe(self.archive)?;
        object.edges = self.exporter.edges(object.kind);
        let Found { joints, turns, info, .. } = &self.found;
        let line = std::iter::successors(Some(joint), |&joint| joints[joint].parent);
        let turn = line.clone().map(|joint| turns[joint]).sum();
        for xform in line.clone().filter(|&joint| turns[joint] > 0.0).filter_map(|joint| joints[joint].xform.as_ref()) {
            object.samplings.extend(xform.sub_frames(turn, info.stated_fps));
        }
        let ancestors = line.map(|joint| &joints[joint]);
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
            let slot = self.found.info.slot(&child.name);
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
        let counts = objects.iter().map(|&object| self.shapes[object].1.point_count(&self.archive, time));
        limits::check_points(counts.sum::<Result<usize>>()?)?;
        let (mut known, are_usual) = (FxHashMap::default(), attributes.iter().all(|name| names::ALL.contains(name)));
        let place = |&object: &usize| {
            let (joint, geometry) = &self.shapes[object];
            let (transform, visible) = self.place(*joint, time, &mut known)?;
            Ok(Placed {
                transform,
                visible,
                shape: geometry.shape(&self.archive, time, attributes, are_usual, warnings)?,
            })
        };
        let mut placed = Vec::with_capacity(objects.len());
        objects.iter().map(place).try_for_each(|object: Result<Placed>| object.map(|object| placed.push(object)))?;
        Ok(placed)
    }
}
