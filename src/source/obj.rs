//! Wavefront OBJ. A file is one object, since its groups share one list of points, whose order point caches rely on.

use std::sync::Arc;

use glam::Vec3;

use super::Snapshot;
use crate::clip::{Attribute, Facts, Scope, Shape, Topology, names};
use crate::error::{Error, Result};

#[derive(Default)]
struct Parser {
    facts: Facts,
    points: Vec<Vec3>,
    colors: Vec<f32>,
    uvs: Indexed<2>,
    normals: Indexed<3>,
    corners: Vec<u32>,
    face_sizes: Vec<u32>,
    materials: Vec<u32>,
    material: u32,
}

#[derive(Default)]
struct Indexed<const N: usize> {
    values: Vec<[f32; N]>,
    /// For the corners that have one.
    indices: Vec<u32>,
}

pub fn parse(bytes: &[u8]) -> Result<Snapshot> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut parser = Parser::default();
    let joined = text.contains('\\').then(|| text.replace("\\\r\n", " ").replace("\\\n", " "));
    for (number, line) in joined.as_deref().unwrap_or(&text).lines().enumerate() {
        for statement in line.split('\r') {
            parser.statement(statement.trim()).ok_or_else(|| {
                let shown: String = statement.chars().take(60).collect();
                Error::cut_short(format!("line {} cannot be read: {shown:?}", number + 1))
            })?;
        }
    }
    let Parser { mut facts, points, colors, uvs, normals, corners, face_sizes, materials, .. } = parser;
    let topology = Topology::new(&face_sizes, corners, false)?.with_materials(materials);
    let mut shape = Shape { points, topology: Arc::new(topology), ..Shape::default() };
    let colors = (!colors.is_empty()).then_some(Attribute { scope: Scope::Point, arity: 3, values: colors });
    for (name, attribute) in
        [(names::COLOR, colors), (names::UV, uvs.attribute()), (names::NORMAL, normals.attribute())]
    {
        attribute.into_iter().for_each(|attribute| shape.attach("the file", name, attribute, &mut facts));
    }
    let ends_with_line_break = Some(text.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']));
    Ok(Snapshot { ends_with_line_break, ..Snapshot::of_shape(shape, facts)? })
}

impl Parser {
    fn statement(&mut self, line: &str) -> Option<()> {
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let mut words = rest.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
        let mut number = || words.next()?.parse::<f32>().ok();
        match keyword {
            "v" => {
                self.points.push(Vec3::new(number()?, number()?, number()?));
                if let (Some(r), Some(g), Some(b)) = (number(), number(), number()) {
                    self.colors.extend([r, g, b]);
                }
            }
            "vt" => self.uvs.values.push([number()?, number().unwrap_or(0.0)]),
            "vn" => self.normals.values.push([number()?, number()?, number()?]),
            "f" => {
                let first = self.corners.len();
                for corner in words {
                    let mut parts = corner.split('/');
                    self.corners.push(index(parts.next()?, self.points.len())?);
                    self.uvs.refer(parts.next())?;
                    self.normals.refer(parts.next())?;
                }
                self.face_sizes.push(Some((self.corners.len() - first) as u32).filter(|size| *size >= 3)?);
                self.materials.push(self.material);
            }
            // Blender writes this for faces without a material.
            "usemtl" => self.material = self.facts.slot(if rest == "(null)" { "" } else { rest.trim() }),
            "l" => {
                self.facts.skip("/geometry", "lines and curves");
                let point =
                    |word: &str| self.points.get(index(word.split('/').next()?, self.points.len())? as usize).copied();
                self.facts.note_line(words.filter_map(point));
            }
            "curv" | "surf" => self.facts.skip("/geometry", "lines and curves"),
            _ if keyword.contains(['\0', '\u{fffd}']) && !keyword.starts_with('#') => return None,
            _ => {}
        }
        Some(())
    }
}

/// They count from 1, or back from the last of the `count` so far.
fn index(text: &str, count: usize) -> Option<u32> {
    let number: i64 = text.parse().ok()?;
    u32::try_from(if number < 0 { count as i64 + number } else { number - 1 }).ok()
}

impl<const N: usize> Indexed<N> {
    fn refer(&mut self, text: Option<&str>) -> Option<()> {
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            self.indices.push(index(text, self.values.len())?);
        }
        Some(())
    }

    /// Too short, and so dropped later, if some corners have no value.
    fn attribute(&self) -> Option<Attribute> {
        let values = self.indices.iter().filter_map(|&index| self.values.get(index as usize)).flatten().copied();
        (!self.indices.is_empty()).then(|| Attribute { scope: Scope::Corner, arity: N, values: values.collect() })
    }
}
