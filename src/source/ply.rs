//! Stanford PLY, as text or binary.

use std::sync::Arc;

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{Ply, Property, PropertyAccess, PropertyAccessResult, PropertyType};

use super::Snapshot;
use crate::clip::paint::linear_from_srgb;
use crate::clip::{Attribute, Facts, Scope, Shape, Topology, names};
use crate::error::{Error, Result};

/// The properties that make up each attribute, best spelling first.
const SPELLINGS: [(&str, &[&str]); 12] = [
    (names::NORMAL, &["nx", "ny", "nz"]),
    (names::UV, &["s", "t"]),
    (names::UV, &["u", "v"]),
    (names::UV, &["texture_u", "texture_v"]),
    (names::COLOR, &["red", "green", "blue"]),
    (names::COLOR, &["r", "g", "b"]),
    (names::ALPHA, &["alpha"]),
    (names::VELOCITY, &["vx", "vy", "vz"]),
    (names::VELOCITY, &["velocity_x", "velocity_y", "velocity_z"]),
    (names::VELOCITY, &["v1", "v2", "v3"]),
    (names::RADIUS, &["pscale"]),
    (names::RADIUS, &["radius"]),
];

/// One vertex or face: its single numbers in the header's order, and the two lists that have a meaning.
#[derive(Default)]
struct Row {
    numbers: Vec<f64>,
    corners: Vec<f64>,
    uvs: Vec<f64>,
    /// Colours in bytes are sRGB.
    has_byte_color: bool,
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        self.has_byte_color |= matches!((name, &property), ("red" | "r", Property::UChar(_)));
        macro_rules! take {
            ($($one:ident $many:ident),*) => {
                match (property, name) {
                    $((Property::$one(number), _) => self.numbers.push(number.into()),)*
                    $((Property::$many(list), "vertex_indices" | "vertex_index") => self.corners.extend(list.into_iter().map(f64::from)),)*
                    $((Property::$many(list), "texcoord") => self.uvs.extend(list.into_iter().map(f64::from)),)*
                    _ => {}
                }
            };
        }
        take!(Char ListChar, UChar ListUChar, Short ListShort, UShort ListUShort, Int ListInt, UInt ListUInt, Float ListFloat, Double ListDouble);
        PropertyAccessResult::Set
    }
}

struct Table<'a> {
    columns: Vec<&'a str>,
    rows: &'a [Row],
}

impl<'a> Table<'a> {
    fn of(ply: &'a Ply<Row>, element: &str) -> Self {
        let properties = ply.header.elements.get(element).into_iter().flat_map(|element| &element.properties);
        let single = properties.filter(|(_, property)| matches!(property.data_type, PropertyType::Scalar(_)));
        Self {
            columns: single.map(|(name, _)| &**name).collect(),
            rows: ply.payload.get(element).map_or(&[], |rows| rows),
        }
    }

    /// Removes the columns from those that are left to read.
    fn take(&mut self, names: &[&str]) -> Option<Vec<f64>> {
        let columns: Vec<usize> =
            names.iter().map(|name| self.columns.iter().position(|own| own == name)).collect::<Option<_>>()?;
        columns.iter().for_each(|&column| self.columns[column] = "");
        self.rows.iter().flat_map(|row| columns.iter().map(|&column| row.numbers.get(column).copied())).collect()
    }

    fn attach(mut self, scope: Scope, shape: &mut Shape, facts: &mut Facts) {
        let in_bytes = self.rows.first().is_some_and(|row| row.has_byte_color);
        let others = self.columns.clone();
        let others = others.iter().map(|name| (*name, std::slice::from_ref(name))).filter(|(name, _)| !name.is_empty());
        for (name, columns) in SPELLINGS.into_iter().chain(others) {
            let Some(values) = self.take(columns).filter(|_| shape.attribute(name).is_none()) else { continue };
            let convert = |value: f64| match name {
                names::COLOR if in_bytes => linear_from_srgb(value / 255.0) as f32,
                names::ALPHA if in_bytes => (value / 255.0) as f32,
                _ => value as f32,
            };
            let attribute =
                Attribute { scope, arity: columns.len(), values: values.into_iter().map(convert).collect() };
            shape.attach("the file", name, attribute, facts);
        }
    }
}

pub fn parse(bytes: &[u8]) -> Result<Snapshot> {
    let text = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding.decode(bytes).0);
    let bytes = text.as_ref().map_or(bytes, |text| text.as_bytes());
    let ply = Parser::<Row>::new().read_ply(&mut &bytes[..]);
    // The cause's further lines quote the input, at any length.
    let ply = ply.map_err(|cause| Error::cut_short(cause.to_string().lines().next().unwrap_or_default()))?;
    let (mut vertices, faces, mut facts) = (Table::of(&ply, "vertex"), Table::of(&ply, "face"), Facts::default());
    let positions = vertices.take(&["x", "y", "z"]).or(vertices.rows.is_empty().then(Vec::new));
    let positions = positions.ok_or_else(|| Error::damaged("its vertices have no x, y and z"))?;

    let sizes = Vec::from_iter(faces.rows.iter().map(|face| face.corners.len() as u32));
    let corners = faces.rows.iter().flat_map(|face| &face.corners).map(|&point| point as i64 as u32).collect();
    let mut shape = Shape {
        points: positions.as_chunks().0.iter().map(|point| glam::DVec3::from(*point).as_vec3()).collect(),
        topology: Arc::new(Topology::new(&sizes, corners, false)?),
        ids: vertices.take(&["id"]).map(|ids| ids.into_iter().map(|id| id as i64 as u64).collect()),
        attributes: Vec::new(),
    };
    let uvs = Vec::from_iter(faces.rows.iter().flat_map(|face| &face.uvs).map(|&value| value as f32));
    if !uvs.is_empty() {
        shape.attach("the file", names::UV, Attribute { scope: Scope::Corner, arity: 2, values: uvs }, &mut facts);
    }
    vertices.attach(Scope::Point, &mut shape, &mut facts);
    faces.attach(Scope::Face, &mut shape, &mut facts);
    // Counts expose any other cut, but not one within the last number.
    let is_text = ply.header.encoding == ply_rs_bw::ply::Encoding::Ascii;
    Ok(Snapshot { ends_with_line_break: is_text.then(|| bytes.ends_with(b"\n")), ..Snapshot::of_shape(shape, facts)? })
}
