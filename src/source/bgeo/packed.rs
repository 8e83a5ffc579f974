//! A document's objects: its own geometry, and a rigid piece for each packed primitive.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::geometry::{Face, Geometry, Packed};
use super::json::Value;
use crate::clip::{Attribute, Facts, Scope, Shape, names};
use crate::error::{Error, Result};
use crate::limits;
use crate::source::{Snapshot, beside, missing_link};

const DEEPEST: usize = 32;

/// A path below the document, a place in it, and a shape.
type Piece = (String, DAffine3, Arc<Shape>);
type Pieces = Rc<Vec<Piece>>;

pub fn unpack(document: &Value, file: &Path, snapshot: &mut Snapshot) -> Result<()> {
    for (path, transform, shape) in Unpacker::new(document, file, 0)?.pieces(&mut snapshot.facts)? {
        snapshot.add(if path.is_empty() { "/geometry".to_owned() } else { path }, transform, shape);
    }
    Ok(())
}

struct Unpacker<'a> {
    document: &'a Value,
    geometry: Geometry<'a>,
    file: &'a Path,
    depth: usize,
    /// By embedded key or file name, and for fragments by attribute and name too.
    known: FxHashMap<(&'a str, &'a str, String), Pieces>,
}

impl<'a> Unpacker<'a> {
    fn new(document: &'a Value, file: &'a Path, depth: usize) -> Result<Self> {
        if depth > DEEPEST {
            return Err(Error::limit(format!("primitives are packed over {DEEPEST} deep"), "unpack them"));
        }
        Ok(Self { document, geometry: Geometry::read(document)?, file, depth, known: FxHashMap::default() })
    }

    fn pieces(mut self, facts: &mut Facts) -> Result<Vec<Piece>> {
        let (geometry, mut pieces) = (&self.geometry, Vec::new());
        geometry.others.iter().for_each(|kind| facts.skip("/geometry", &kind.to_lowercase()));
        geometry.lines().for_each(|line| facts.note_line(line));
        // Points that only anchor a volume, a curve or a packed primitive are no particles.
        if !geometry.faces.is_empty() || (geometry.others.is_empty() && geometry.packed.is_empty()) {
            let shape = geometry.shape(&Vec::from_iter(&geometry.faces), true, "/geometry", facts)?;
            pieces.push((String::new(), DAffine3::IDENTITY, Arc::new(shape)));
        }
        for packed in std::mem::take(&mut self.geometry.packed) {
            let (inner, geometry) = (self.contents(&packed, facts)?, &self.geometry);
            let (point, transform) =
                placement(geometry, &packed).ok_or_else(|| Error::damaged("a packed primitive has no place"))?;
            let fragment = || packed.fields.get("parameters")?.get("name")?.text().map(str::to_owned);
            let id = || geometry.points.text(names::ID, point);
            let name = geometry
                .primitives
                .text("name", packed.primitive)
                .or_else(|| geometry.points.text("name", point))
                .or_else(fragment);
            let name =
                name.unwrap_or_else(|| format!("packed{}", id().unwrap_or_else(|| packed.primitive.to_string())));
            for (path, own, shape) in inner.iter() {
                let shape = dressed(shape, geometry, &packed, point, transform * *own, facts);
                pieces.push((format!("/{name}{path}"), transform * *own, shape));
            }
            if pieces.len() > limits::OBJECTS {
                return Err(Error::limit(format!("it unpacks to over {} objects", limits::OBJECTS), "export fewer"));
            }
        }
        Ok(pieces)
    }

    fn contents(&mut self, packed: &Packed<'a>, facts: &mut Facts) -> Result<Pieces> {
        let parameter = |key| packed.fields.get("parameters").and_then(|all| all.get(key)?.text()).unwrap_or_default();
        let source = parameter(if packed.kind == "PackedDisk" { "filename" } else { "embedded" });
        let key = (source, parameter("attribute"), parameter("name").to_owned());
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let whole = |document, file, facts: &mut Facts| Unpacker::new(document, file, self.depth + 1)?.pieces(facts);
        let pieces = match packed.kind {
            "PackedGeometry" => whole(self.embedded(source)?, self.file, facts)?,
            "PackedFragment" => {
                // All at once, since each would otherwise search the whole geometry.
                let geometry = Geometry::read(self.embedded(source)?)?;
                let mut fragments: std::collections::BTreeMap<String, Vec<&Face>> = Default::default();
                for face in &geometry.faces {
                    fragments
                        .entry(geometry.primitives.text(key.1, face.primitive).unwrap_or_default())
                        .or_default()
                        .push(face);
                }
                for (name, faces) in fragments {
                    let shape = Arc::new(geometry.shape(&faces, false, &name, facts)?);
                    self.known.insert((source, key.1, name), Rc::new(vec![(String::new(), DAffine3::IDENTITY, shape)]));
                }
                if !self.known.contains_key(&key) {
                    facts.skip(&format!("/{}", key.2), "fragment without polygons");
                }
                return Ok(self.known.entry(key).or_default().clone());
            }
            "PackedDisk" => {
                let named = beside(self.file, source);
                let moved = self.file.with_file_name(named.file_name().unwrap_or_default());
                let file = [named.clone(), moved]
                    .into_iter()
                    .find(|file| file.is_file())
                    .ok_or_else(|| missing_link(&named, self.file))?;
                facts.link(file.clone());
                Unpacker::new(&super::document(&file)?, &file, self.depth + 1)
                    .and_then(|inner| inner.pieces(facts))
                    .map_err(|error| error.in_file(&file))?
            }
            kind => {
                return Err(Error::input(
                    format!("it holds {kind} primitives"),
                    "put an Unpack and a Convert node before the cache",
                ));
            }
        };
        Ok(self.known.entry(key).or_insert(Rc::new(pieces)).clone())
    }

    fn embedded(&self, key: &str) -> Result<&'a Value> {
        let shared = self.document.get("sharedprimitivedata").map_or(&[][..], Value::items);
        let found = shared.iter().find_map(|entry| match entry.items() {
            [_, own, document] if own.text() == Some(key) => Some(document),
            _ => None,
        });
        found.ok_or_else(|| Error::damaged("a packed primitive's geometry is missing"))
    }
}

/// Its point, and the transform from its geometry to the document.
fn placement(geometry: &Geometry, packed: &Packed) -> Option<(usize, DAffine3)> {
    let numbers = |key| packed.fields.get(key).map(Value::numbers);
    let point = *geometry.point_of.get(*numbers("vertex")?.first()? as usize)? as usize;
    let pivot = numbers("pivot").map_or(Some([0.0; 3]), |pivot| pivot.first_chunk().copied())?;
    let mut matrix =
        numbers("transform").map_or(Some(DMat3::IDENTITY), |rows| rows.first_chunk().map(DMat3::from_cols_array))?;
    if packed.fields.get("parameters").and_then(|all| all.get("pointinstancetransform")?.number()) == Some(1.0) {
        let points = &geometry.points;
        let size = points.lanes(names::RADIUS, point).map_or(1.0, |[size]| size)
            * points.lanes("scale", point).map_or(DVec3::ONE, DVec3::from);
        let rotation =
            points.lanes("orient", point).map_or(DQuat::IDENTITY, |orient| DQuat::from_array(orient).normalize());
        matrix = DMat3::from_quat(rotation) * DMat3::from_diagonal(size) * matrix;
    }
    Some((point, DAffine3::from_mat3_translation(matrix, geometry.position(point)? - matrix * DVec3::from(pivot))))
}

/// The shape with what its packed primitive says of the whole piece: colour, material and spin.
fn dressed(
    shape: &Arc<Shape>,
    geometry: &Geometry,
    packed: &Packed,
    point: usize,
    transform: DAffine3,
    facts: &mut Facts,
) -> Arc<Shape> {
    let (mut shape, Geometry { points, primitives, .. }) = (shape.clone(), geometry);
    let color = primitives.lanes::<3>(names::COLOR, packed.primitive).or_else(|| points.lanes(names::COLOR, point));
    let alpha = primitives.lanes::<1>(names::ALPHA, packed.primitive).or_else(|| points.lanes(names::ALPHA, point));
    let spin = points.lanes(names::SPIN, point).map(DVec3::from).map(|spin| {
        ((transform.matrix3.inverse() * spin).normalize_or_zero()
            * spin.length()
            * transform.matrix3.determinant().signum())
        .to_array()
    });
    for (name, values) in
        [(names::COLOR, color.map(Vec::from)), (names::ALPHA, alpha.map(Vec::from)), (names::SPIN, spin.map(Vec::from))]
    {
        // The simulation's spin is newer than any that was packed with the piece.
        if let Some(values) = values.filter(|_| name == names::SPIN || shape.attribute(name).is_none()) {
            let attribute = Attribute {
                scope: Scope::Object,
                arity: values.len(),
                values: values.iter().map(|&value| value as f32).collect(),
            };
            Arc::make_mut(&mut shape).attach("/geometry", name, attribute, facts);
        }
    }
    if let Some(material) = geometry.material(packed.primitive).filter(|_| shape.topology.materials.is_empty()) {
        let topology = Arc::make_mut(&mut Arc::make_mut(&mut shape).topology);
        topology.materials = vec![facts.slot(&material); topology.face_count()];
    }
    shape
}
