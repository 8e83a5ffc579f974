//! Binary FBX 7.4, with every section that Autodesk's SDK expects.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Result as Written};
use std::path::Path;

use super::arrays::{self, Array, Content};
use super::mesh_name;
use super::nodes::Value::*;
use super::nodes::{Nodes, VERSION};
use crate::asset::Mesh;
use crate::base::error::{Error, IoContext, Result};
use crate::base::progress::{Cancellable, Progress};

// The SDK checks these three against each other, so they cannot be chosen freely.
const FILE_ID: [u8; 16] = 0x28b32aebb624ccc2bfc8b02aa92bfcf1_u128.to_be_bytes();
const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
const FOOTER_ID: [u8; 16] = 0xfabcab09d0c8d466b176fb831cf7267e_u128.to_be_bytes();

const CREATOR: &str = "vatkit";
const ROOT_ID: i64 = 0;
const DOCUMENT_ID: i64 = 1000;
const GROUP_ID: i64 = 998;
/// Each LOD has a model and, right after it, a geometry.
const FIRST_MODEL_ID: i64 = 1001;
const FIRST_MATERIAL_ID: i64 = 2000;

/// `materials` has a name for each slot.
pub fn write(
    path: &Path,
    lods: &[Mesh],
    materials: &[String],
    units_per_metre: f32,
    zip: bool,
    progress: &Progress,
) -> Result<()> {
    let arrays = lods.iter().map(|mesh| arrays::of(mesh, zip, progress)).collect::<Result<Vec<_>>>()?;
    let file = File::create(path).or_cannot("create the file", path)?;
    let written = write_file(Cancellable { file, progress }, lods, &arrays, materials, units_per_metre);
    progress.check()?;
    written.map_err(|cause| match cause.kind() {
        ErrorKind::InvalidData => {
            Error::limit("the mesh does not fit the 4 GB of an FBX file", "bake fewer objects, with --objects")
                .in_file(path)
        }
        _ => Error::io(path, "write the mesh", &cause),
    })
}

type Arrays = BTreeMap<Content, Array>;

fn write_file(
    file: Cancellable<File>,
    lods: &[Mesh],
    arrays: &[Arrays],
    materials: &[String],
    units_per_metre: f32,
) -> Written<()> {
    let mut out = Nodes::begin(file)?;
    header(&mut out)?;
    scene_settings(&mut out, 100.0 / f64::from(units_per_metre))?;
    definitions(&mut out, lods.len(), materials.len())?;
    let (models, is_group) = ((FIRST_MODEL_ID..).step_by(2).take(lods.len()), lods.len() > 1);
    out.parent("Objects", &[], |out| {
        is_group.then(|| lod_group(out)).transpose()?;
        for (level, id) in models.clone().enumerate() {
            geometry(out, id + 1, &mesh_name(level, lods.len()), &lods[level], &arrays[level])?;
            model(out, id, &mesh_name(level, lods.len()), "Mesh")?;
        }
        (FIRST_MATERIAL_ID..).zip(materials).try_for_each(|(id, name)| material(out, id, name))
    })?;
    out.parent("Connections", &[], |out| {
        let of_model = |model: i64| {
            let materials = (FIRST_MATERIAL_ID..).take(materials.len()).map(move |id| (id, model));
            [(model, if is_group { GROUP_ID } else { ROOT_ID }), (model + 1, model)].into_iter().chain(materials)
        };
        let group = [(GROUP_ID, ROOT_ID), (GROUP_ID + 1, GROUP_ID)].into_iter().filter(|_| is_group);
        let mut links = group.chain(models.flat_map(of_model));
        links.try_for_each(|(child, parent)| out.leaf("C", &[Text("OO"), Id(child), Id(parent)]))
    })?;
    out.parent("Takes", &[], |out| out.text("Current", ""))?;
    out.finish(&FOOTER_ID)
}

fn header(out: &mut Nodes) -> Written<()> {
    out.parent("FBXHeaderExtension", &[], |out| {
        out.int("FBXHeaderVersion", 1003)?;
        out.int("FBXVersion", VERSION)?;
        out.int("EncryptionType", 0)?;
        out.parent("CreationTimeStamp", &[], |out| {
            let names = ["Version", "Year", "Month", "Day", "Hour", "Minute", "Second", "Millisecond"];
            names.into_iter().zip([1000, 1970, 1, 1, 10, 0, 0, 0]).try_for_each(|(name, value)| out.int(name, value))
        })?;
        out.text("Creator", CREATOR)
    })?;
    out.leaf("FileId", &[Bytes(&FILE_ID)])?;
    out.text("CreationTime", CREATION_TIME)?;
    out.text("Creator", CREATOR)
}

fn scene_settings(out: &mut Nodes, centimetres_per_unit: f64) -> Written<()> {
    out.parent("GlobalSettings", &[], |out| {
        out.int("Version", 1000)?;
        out.properties(&[
            ("UpAxis", Int(1)),
            ("UpAxisSign", Int(1)),
            ("FrontAxis", Int(2)),
            ("FrontAxisSign", Int(1)),
            ("CoordAxis", Int(0)),
            ("CoordAxisSign", Int(1)),
            ("OriginalUpAxis", Int(1)),
            ("OriginalUpAxisSign", Int(1)),
            // Declaring the true unit keeps the size right whether or not an importer converts units.
            ("UnitScaleFactor", Real(centimetres_per_unit)),
            ("OriginalUnitScaleFactor", Real(centimetres_per_unit)),
        ])
    })?;
    out.parent("Documents", &[], |out| {
        out.int("Count", 1)?;
        out.parent("Document", &[Id(DOCUMENT_ID), Text("Scene"), Text("Scene")], |out| {
            out.properties(&[("ActiveAnimStackName", Text(""))])?;
            out.leaf("RootNode", &[Id(ROOT_ID)])
        })
    })?;
    out.leaf("References", &[])
}

fn definitions(out: &mut Nodes, lod_count: usize, material_count: usize) -> Written<()> {
    let (lods, groups) = (lod_count as i32, i32::from(lod_count > 1));
    let mut counts =
        vec![("GlobalSettings", 1), ("Model", lods + groups), ("Geometry", lods), ("Material", material_count as i32)];
    counts.extend((groups > 0).then_some(("NodeAttribute", groups)));
    out.parent("Definitions", &[], |out| {
        out.int("Version", 100)?;
        out.int("Count", counts.iter().map(|(_, count)| count).sum())?;
        counts
            .iter()
            .try_for_each(|&(kind, count)| out.parent("ObjectType", &[Text(kind)], |out| out.int("Count", count)))
    })
}

fn object(
    out: &mut Nodes,
    (class, subclass): (&str, &str),
    id: i64,
    name: &str,
    children: impl FnOnce(&mut Nodes) -> Written<()>,
) -> Written<()> {
    out.parent(class, &[Id(id), Text(&format!("{name}\0\u{1}{class}")), Text(subclass)], children)
}

fn lod_group(out: &mut Nodes) -> Written<()> {
    object(out, ("NodeAttribute", "LodGroup"), GROUP_ID + 1, "", |out| out.properties(&[]))?;
    model(out, GROUP_ID, "LODGroup", "LodGroup")
}

fn model(out: &mut Nodes, id: i64, name: &str, kind: &str) -> Written<()> {
    object(out, ("Model", kind), id, name, |out| {
        out.int("Version", 232)?;
        // Without this index the SDK leaves the node without its geometry.
        out.properties(&[("DefaultAttributeIndex", Int(0))])?;
        out.leaf("Shading", &[Flag(true)])?;
        out.text("Culling", "CullingOff")
    })
}

fn material(out: &mut Nodes, id: i64, name: &str) -> Written<()> {
    object(out, ("Material", ""), id, name, |out| {
        out.int("Version", 102)?;
        out.text("ShadingModel", "lambert")?;
        out.int("MultiLayer", 0)?;
        out.properties(&[("ShadingModel", Text("Lambert"))])
    })
}

fn geometry(out: &mut Nodes, id: i64, name: &str, mesh: &Mesh, arrays: &Arrays) -> Written<()> {
    object(out, ("Geometry", "Mesh"), id, name, |out| {
        out.array("Vertices", &arrays[&Content::Positions])?;
        out.array("PolygonVertexIndex", &arrays[&Content::Polygons])?;
        out.int("GeometryVersion", 124)?;
        let mut layers = Layers { out, arrays, elements: Vec::new() };
        layers.shading(mesh)?;
        // Unreal warns of a mesh without this, though it takes the normals.
        layers.element(
            ("LayerElementSmoothing", 0),
            102,
            "",
            ("ByPolygon", "Direct"),
            &[("Smoothing", Content::Smoothing)],
        )?;
        if !mesh.colors.is_empty() {
            layers.element(
                ("LayerElementColor", 0),
                101,
                "Cd",
                ("ByPolygonVertex", "IndexToDirect"),
                &[("Colors", Content::Colors), ("ColorIndex", Content::Corners)],
            )?;
        }
        layers.uv_sets(mesh)?;
        let mapping = if mesh.submeshes.len() == 1 { "AllSame" } else { "ByPolygon" };
        layers.element(
            ("LayerElementMaterial", 0),
            101,
            "",
            (mapping, "IndexToDirect"),
            &[("Materials", Content::Slots)],
        )?;
        layers.list()
    })
}

/// A geometry's attributes. Each is written as an element, and then listed in the layer of its number.
struct Layers<'a, 'b> {
    out: &'a mut Nodes<'b>,
    arrays: &'a Arrays,
    elements: Vec<(&'static str, i32)>,
}

impl Layers<'_, '_> {
    fn element(
        &mut self,
        (kind, layer): (&'static str, i32),
        version: i32,
        name: &str,
        (mapping, reference): (&str, &str),
        contents: &[(&str, Content)],
    ) -> Written<()> {
        self.elements.push((kind, layer));
        self.out.parent(kind, &[Int(layer)], |out| {
            out.int("Version", version)?;
            out.text("Name", name)?;
            out.text("MappingInformationType", mapping)?;
            out.text("ReferenceInformationType", reference)?;
            contents.iter().try_for_each(|(name, content)| out.array(name, &self.arrays[content]))
        })
    }

    fn shading(&mut self, Mesh { normals, tangents, .. }: &Mesh) -> Written<()> {
        const PER_VERTEX: (&str, &str) = ("ByVertice", "Direct");
        if !normals.is_empty() {
            self.element(("LayerElementNormal", 0), 101, "", PER_VERTEX, &[("Normals", Content::Normals)])?;
        }
        if normals.is_empty() || tangents.is_empty() {
            return Ok(());
        }
        self.element(("LayerElementBinormal", 0), 101, "uv", PER_VERTEX, &[("Binormals", Content::Binormals)])?;
        self.element(
            ("LayerElementTangent", 0),
            102,
            "uv",
            PER_VERTEX,
            &[("Tangents", Content::Tangents), ("TangentsW", Content::Handedness)],
        )
    }

    fn uv_sets(&mut self, mesh: &Mesh) -> Written<()> {
        (0..mesh.uv_sets.len()).try_for_each(|layer| {
            let name = if layer == 0 { "uv".into() } else { format!("uv{}", layer + 1) };
            self.element(
                ("LayerElementUV", layer as i32),
                101,
                &name,
                ("ByPolygonVertex", "IndexToDirect"),
                &[("UV", Content::Uvs(layer)), ("UVIndex", Content::Corners)],
            )
        })
    }

    fn list(mut self) -> Written<()> {
        self.elements.sort_by_key(|&(_, layer)| layer);
        self.elements.chunk_by(|a, b| a.1 == b.1).try_for_each(|elements| {
            self.out.parent("Layer", &[Int(elements[0].1)], |out| {
                out.int("Version", 100)?;
                elements.iter().try_for_each(|&(kind, layer)| {
                    out.parent("LayerElement", &[], |out| {
                        out.text("Type", kind).and_then(|()| out.int("TypedIndex", layer))
                    })
                })
            })
        })
    }
}
