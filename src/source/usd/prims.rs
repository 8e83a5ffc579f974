//! A stage's hierarchy: transforms, visibility, purpose and point instancers.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use openusd::schemas::geom::{Imageable, Xformable};
use openusd::sdf::Specifier;
use openusd::usd::{Prim, SchemaBase, SchemaKind, TimeCode};

use super::geometry::Geometry;
use super::values::{Attr, OrDamaged, Times, fixed, lineage, targets};
use crate::clip::{Facts, Object, Placed};
use crate::error::{Error, Result};
use crate::limits;

const WITHOUT_POLYGONS: [&str; 12] = [
    "BasisCurves",
    "NurbsCurves",
    "HermiteCurves",
    "NurbsPatch",
    "Volume",
    "TetMesh",
    "Cube",
    "Sphere",
    "Cylinder",
    "Cone",
    "Capsule",
    "Plane",
];
const INSTANCER_ATTRIBUTES: [&str; 7] =
    ["protoIndices", "positions", "orientations", "orientationsf", "scales", "ids", "invisibleIds"];

/// Lets the crate work out the transform of a prim of any type.
struct AnyPrim(Prim);

impl SchemaBase for AnyPrim {
    const KIND: SchemaKind = SchemaKind::ConcreteTyped;

    fn prim(&self) -> &Prim {
        &self.0
    }
}

impl Imageable for AnyPrim {}
impl Xformable for AnyPrim {}

pub struct Transform {
    prim: AnyPrim,
    ignores_parent: bool,
    constant: Option<DAffine3>,
}

impl Transform {
    fn new(prim: &Prim, times: &Times) -> Result<Self> {
        let mut varies = false;
        for operation in fixed(prim, "xformOpOrder")?.words.iter().filter(|name| !name.starts_with("!reset")) {
            varies |= Attr::new(prim, operation.trim_start_matches("!invert!"), times)?.varies;
        }
        let prim = AnyPrim(prim.clone());
        let mut transform = Self { ignores_parent: prim.resets_xform_stack().or_damaged()?, prim, constant: None };
        transform.constant = (!varies).then(|| transform.local(0.0)).transpose()?;
        Ok(transform)
    }

    /// Those of a prim and of all above it, outermost first.
    pub fn chain(prim: &Prim, times: &Times) -> Result<Vec<Self>> {
        Vec::from_iter(lineage(prim)).iter().rev().map(|prim| Self::new(prim, times)).collect()
    }

    fn local(&self, time: f64) -> Result<DAffine3> {
        let evaluate = || self.prim.local_to_parent_transform(TimeCode::new(time)).or_damaged();
        self.constant.map_or_else(|| Ok(DAffine3::from_mat4(DMat4::from_cols_array(&evaluate()?.0))), Ok)
    }

    pub fn below(&self, parent: DAffine3, time: f64) -> Result<DAffine3> {
        Ok(if self.ignores_parent { DAffine3::IDENTITY } else { parent } * self.local(time)?)
    }
}

pub struct Node {
    name: String,
    transform: Transform,
    visibility: Attr,
    geometry: Option<Geometry>,
    /// Its children are then its prototypes, of which any may hold nothing to bake.
    instancer: Option<Vec<Attr>>,
    children: Vec<Option<Node>>,
}

pub struct Builder {
    pub facts: Facts,
    pub times: Times,
    pub count: usize,
}

impl Builder {
    /// `None` if nothing in or below the prim is baked. A prototype is often kept from being drawn by an `over`.
    pub fn node(&mut self, prim: &Prim, depth: usize, is_prototype: bool) -> Result<Option<Node>> {
        self.count += 1;
        if depth >= limits::HIERARCHY_DEPTH || self.count > limits::OBJECTS {
            let message =
                format!("the hierarchy is over {} deep or has over {} prims", limits::HIERARCHY_DEPTH, limits::OBJECTS);
            return Err(Error::limit(message, "flatten it, or remove any instancer that contains itself"));
        }
        let (path, kind) = (prim.path().as_str(), prim.type_name().or_damaged()?);
        let kind = kind.as_ref().map_or("", |kind| kind.as_str());
        let is_drawn = is_prototype || prim.specifier().or_damaged()? == Some(Specifier::Def);
        if !is_drawn || !prim.is_active().or_damaged()? || matches!(kind, "Material" | "Shader" | "GeomSubset") {
            return Ok(None);
        }
        if let purpose @ ("guide" | "proxy") = fixed(prim, "purpose")?.word() {
            self.facts.skip(path, purpose);
            return Ok(None);
        }
        if WITHOUT_POLYGONS.contains(&kind) {
            self.facts.skip(path, kind);
        }
        let instancer = (kind == "PointInstancer")
            .then(|| INSTANCER_ATTRIBUTES.iter().map(|name| Attr::new(prim, name, &self.times)).collect());
        let instancer: Option<Vec<Attr>> = instancer.transpose()?;
        let below = if instancer.is_some() { targets(prim, "prototypes")? } else { prim.children().or_damaged()? };
        let children: Vec<_> =
            below.iter().map(|child| self.node(child, depth + 1, instancer.is_some())).collect::<Result<_>>()?;
        let geometry =
            matches!(kind, "Mesh" | "Points").then(|| Geometry::new(prim, &self.times, &mut self.facts)).transpose();
        let geometry = geometry.map_err(|error| error.about(path))?;
        if geometry.is_none() && children.iter().all(Option::is_none) {
            return Ok(None);
        }
        let (transform, visibility) = (Transform::new(prim, &self.times)?, Attr::new(prim, "visibility", &self.times)?);
        Ok(Some(Node {
            name: prim.path().name().unwrap_or_default().to_owned(),
            transform,
            visibility,
            geometry,
            instancer,
            children,
        }))
    }
}

impl Node {
    pub fn place(
        &self,
        time: f64,
        above: &str,
        parent: DAffine3,
        visible: bool,
        out: &mut Vec<(Object, Placed)>,
        facts: &mut Facts,
    ) -> Result<()> {
        let (path, transform) = (format!("{above}/{}", self.name), self.transform.below(parent, time)?);
        let visible = visible && self.visibility.at(time)?.word() != "invisible";
        if let Some(geometry) = &self.geometry {
            let (shape, own) =
                geometry.at(time, facts).map_err(|error| error.about(&format!("{path} at time code {time}")))?;
            let object = Object { skin: geometry.skin(), ..Object::still(path.clone(), &shape) };
            out.push((object, Placed { transform: transform * own, visible, shape }));
        }
        let Some(instancer) = &self.instancer else {
            return self
                .children
                .iter()
                .flatten()
                .try_for_each(|child| child.place(time, &path, transform, visible, out, facts));
        };
        let values: Vec<_> = instancer.iter().map(|attribute| attribute.at(time)).collect::<Result<_>>()?;
        let [prototypes, positions, half_turns, turns, scales, ids, hidden] = &values[..] else { return Ok(()) };
        let hidden: rustc_hash::FxHashSet<i64> = hidden.numbers.iter().map(|&id| id as i64).collect();
        for (index, prototype) in prototypes.indices().into_iter().enumerate() {
            let (Some(prototype), Some(&position)) =
                (self.children.get(prototype as usize), positions.vectors().get(index))
            else {
                return Err(Error::damaged(format!("instance {index} of {path} has no prototype or no position")));
            };
            let rotation = turns.rotation(index).or(half_turns.rotation(index)).unwrap_or(DQuat::IDENTITY);
            let scale = scales.vectors().get(index).copied().unwrap_or(DVec3::ONE);
            let own = transform * DAffine3::from_scale_rotation_translation(scale, rotation, position);
            let id = ids.numbers.get(index).map_or(index as i64, |&id| id as i64);
            if let Some(prototype) = prototype.as_ref().filter(|_| out.len() <= limits::OBJECTS) {
                prototype.place(time, &format!("{path}/{id}"), own, visible && !hidden.contains(&id), out, facts)?;
            }
        }
        Ok(())
    }
}
