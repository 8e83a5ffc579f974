//! A Mesh or Points prim: its faces, subsets and primvars.

use std::cell::RefCell;
use std::sync::Arc;

use glam::DAffine3;
use openusd::usd::Prim;

use super::skeleton::Rig;
use super::values::{Attr, OrDamaged, Times, fixed, inherited_target, targets};
use crate::clip::{Attribute, Facts, Scope, Shape, Skin, Topology, names};
use crate::error::Result;

/// The properties behind the attributes that vatkit understands, best first, and last a type that will do.
const SPELLINGS: [(&str, &[&str], &str); 6] = [
    (names::NORMAL, &["primvars:normals", "normals", "primvars:N"], "-"),
    (names::UV, &["primvars:st", "primvars:uv", "primvars:st0", "primvars:UVMap", "primvars:map1"], "texCoord2"),
    (names::COLOR, &["primvars:displayColor", "primvars:Cd"], "color"),
    (names::ALPHA, &["primvars:displayOpacity", "primvars:Alpha"], "-"),
    (names::VELOCITY, &["velocities", "primvars:v", "primvars:velocity"], "-"),
    (names::WIDTH, &["primvars:widths", "widths"], "-"),
];

pub struct Geometry {
    path: String,
    points: Attr,
    face_sizes: Attr,
    corners: Attr,
    ids: Attr,
    clockwise: bool,
    material: u32,
    /// Each with its material slot.
    subsets: Vec<(Attr, u32)>,
    primvars: Vec<Primvar>,
    rig: Option<Rig>,
    /// Instances share it.
    last: RefCell<Option<Sample>>,
}

/// With its time, or `None` if it never changes.
type Sample = (Option<f64>, Arc<Shape>, DAffine3);

struct Primvar {
    name: String,
    scope: Scope,
    values: Attr,
    indices: Attr,
}

impl Geometry {
    pub fn new(prim: &Prim, times: &Times, facts: &mut Facts) -> Result<Self> {
        let (path, attribute) = (prim.path().as_str().to_owned(), |name: &str| Attr::new(prim, name, times));
        let name_of = |prim: &Prim| prim.path().name().unwrap_or_default().to_owned();
        let material =
            facts.slot(&inherited_target(prim, "material:binding")?.as_ref().map(name_of).unwrap_or_default());
        let mut subsets = Vec::new();
        for child in prim.children().or_damaged()? {
            let bound = targets(&child, "material:binding")?.into_iter().next();
            let is_for_materials = bound.is_some() || fixed(&child, "familyName")?.word() == "materialBind";
            let is_subset = child.type_name().or_damaged()?.is_some_and(|kind| kind.as_str() == "GeomSubset");
            if is_subset && is_for_materials && matches!(fixed(&child, "elementType")?.word(), "" | "face") {
                subsets.push((
                    Attr::new(&child, "indices", times)?,
                    facts.slot(&name_of(bound.as_ref().unwrap_or(&child))),
                ));
            }
        }
        if !fixed(prim, "holeIndices")?.numbers.is_empty() {
            facts.warn(format!("{path}: its holes are baked as faces; delete those faces before exporting"));
        }
        let (points, rig, mut primvars) = (attribute("points")?, Rig::new(prim, times, facts)?, primvars(prim, times)?);
        // Normals that stay while the points move are those of one pose.
        let moves = points.varies || rig.as_ref().is_some_and(Rig::has_blend_shapes);
        primvars.retain(|own| own.name != names::NORMAL || own.values.varies || !moves);
        Ok(Self {
            face_sizes: attribute("faceVertexCounts")?,
            corners: attribute("faceVertexIndices")?,
            ids: attribute("ids")?,
            clockwise: fixed(prim, "orientation")?.word() == "leftHanded",
            last: RefCell::default(),
            path,
            points,
            material,
            subsets,
            primvars,
            rig,
        })
    }

    pub fn skin(&self) -> Option<Arc<Skin>> {
        self.rig.as_ref()?.skin()
    }

    /// The shape, and a transform from its space to the prim's.
    pub fn at(&self, time: f64, facts: &mut Facts) -> Result<(Arc<Shape>, DAffine3)> {
        if let Some((_, shape, own)) = self.last.borrow().as_ref().filter(|(at, ..)| at.is_none_or(|at| at == time)) {
            return Ok((shape.clone(), *own));
        }
        let shape = self.unposed(time, facts)?;
        let (shape, own) = self
            .rig
            .as_ref()
            .map_or_else(|| Ok((Arc::new(shape.clone()), DAffine3::IDENTITY)), |rig| rig.pose(shape.clone(), time))?;
        let primvars = self.primvars.iter().flat_map(|own| [&own.values, &own.indices]);
        let mut all = [&self.points, &self.face_sizes, &self.corners, &self.ids]
            .into_iter()
            .chain(primvars)
            .chain(self.subsets.iter().map(|(faces, _)| faces));
        let varies = self.rig.is_some() || all.any(|attribute| attribute.varies);
        *self.last.borrow_mut() = Some((varies.then_some(time), shape.clone(), own));
        Ok((shape, own))
    }

    fn unposed(&self, time: f64, facts: &mut Facts) -> Result<Shape> {
        let topology =
            Topology::new(&self.face_sizes.at(time)?.indices(), self.corners.at(time)?.indices(), self.clockwise)?;
        let mut materials = vec![self.material; topology.face_count()];
        for (faces, slot) in &self.subsets {
            faces
                .at(time)?
                .indices()
                .into_iter()
                .for_each(|face| materials.get_mut(face as usize).into_iter().for_each(|own| *own = *slot));
        }
        let points = Vec::from_iter(self.points.at(time)?.vectors().iter().map(|point| point.as_vec3()));
        let ids = Vec::from_iter(self.ids.at(time)?.numbers.iter().map(|&id| id as i64 as u64));
        let ids = Some(ids).filter(|ids| ids.len() == points.len());
        let mut shape =
            Shape { points, topology: Arc::new(topology.with_materials(materials)), ids, attributes: Vec::new() };
        shape.check_faces()?;
        for Primvar { name, scope, values, indices } in &self.primvars {
            let (data, indices) = (values.at(time)?, indices.at(time)?.indices());
            if data.numbers.is_empty() || data.arity > 4 {
                continue;
            }
            let indexed =
                indices.iter().filter_map(|&index| data.numbers.chunks(data.arity).nth(index as usize)).flatten();
            let values = indexed
                .chain(data.numbers.iter().filter(|_| indices.is_empty()))
                .map(|&value| value as f32)
                .collect::<Vec<_>>();
            let scope = if values.len() == data.arity { Scope::Object } else { *scope };
            shape.attach(&self.path, name, Attribute { scope, arity: data.arity, values }, facts);
        }
        Ok(shape)
    }
}

fn primvars(prim: &Prim, times: &Times) -> Result<Vec<Primvar>> {
    let mut left = Vec::new();
    for property in prim.property_names().or_damaged()? {
        let (name, kind) = (property.as_str(), prim.attribute(property.as_str()).type_name().or_damaged()?);
        let is_primvar =
            name.starts_with("primvars:") && !name.ends_with(":indices") && !name.starts_with("primvars:skel:");
        let values = (is_primvar || ["normals", "velocities", "widths"].contains(&name))
            .then(|| Attr::new(prim, name, times))
            .transpose()?;
        // Exporters declare attributes that they leave without a value.
        if let Some(values) =
            values.filter(|values| values.varies || values.at(0.0).is_ok_and(|data| !data.numbers.is_empty()))
        {
            left.push((name.to_owned(), kind.map(|kind| kind.as_str().to_owned()).unwrap_or_default(), values));
        }
    }
    let mut named = Vec::new();
    for (name, spellings, kind) in SPELLINGS {
        let spelt = spellings.iter().find_map(|spelling| left.iter().position(|(own, ..)| own == spelling));
        let found = spelt.or_else(|| left.iter().position(|(_, own, _)| own.starts_with(kind)));
        named.extend(found.map(|index| (name.to_owned(), left.remove(index))));
    }
    let others = left.into_iter().filter_map(|own| Some((own.0.strip_prefix("primvars:")?.to_owned(), own)));
    named.extend(others.filter(|(name, _)| !SPELLINGS.iter().any(|(known, ..)| known == name)));
    let primvar = |(name, (property, _, values)): (String, (String, String, Attr))| {
        let scope = match values.metadata("interpolation")?.word() {
            "uniform" => Scope::Face,
            "faceVarying" => Scope::Corner,
            _ => Scope::Point,
        };
        Ok(Primvar { name, scope, values, indices: Attr::new(prim, &format!("{property}:indices"), times)? })
    };
    named.into_iter().map(primvar).collect()
}
