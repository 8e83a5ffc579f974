//! The first mesh of a binary glTF file.
//!
//! The crate's validator and accessor iterators panic on some damaged files, so indices are followed here.

use std::path::Path;

use glam::{Vec2, Vec3, Vec4};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};

use super::mesh::MeshFile;
use crate::bake::{Mesh, Submesh};
use crate::error::{Error, Result};

const HEADER_BYTES: u32 = 12;

pub fn read(path: &Path) -> Result<MeshFile> {
    parse(&super::read(path)?).map_err(|error| error.in_file(path))
}

fn parse(bytes: &[u8]) -> Result<MeshFile> {
    let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length));
    if length.is_none_or(|length| length < HEADER_BYTES) {
        return Err(Error::damaged("its header is incomplete"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(Error::damaged)?;
    let root = Root::from_slice(&glb.json).map_err(Error::damaged)?;
    let source = root.meshes.first().ok_or_else(|| Error::input("the file holds no mesh", "export it again"))?;
    let (file, mut mesh) = (File { root: &root, buffer: glb.bin.as_deref().unwrap_or_default() }, Mesh::default());
    for primitive in &source.primitives {
        file.append(primitive, &mut mesh).ok_or_else(|| {
            Error::input("the mesh is damaged, or is not triangles with float attributes", "export it uncompressed")
        })?;
    }
    let name = |(slot, primitive): (usize, &Primitive)| {
        primitive.material.and_then(|index| root.get(index)?.name.clone()).unwrap_or_else(|| format!("slot{slot}"))
    };
    Ok(MeshFile {
        lods: vec![mesh],
        material_names: source.primitives.iter().enumerate().map(name).collect(),
        creator: root.asset.generator.clone().unwrap_or_default(),
    })
}

struct File<'a> {
    root: &'a Root,
    buffer: &'a [u8],
}

impl File<'_> {
    fn append(&self, primitive: &Primitive, mesh: &mut Mesh) -> Option<()> {
        (primitive.mode == Valid(Mode::Triangles)).then_some(())?;
        let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let (first, positions) = (mesh.positions.len(), self.floats(attribute(Semantic::Positions)?)?);
        let count = positions.len();
        mesh.positions.extend(positions.into_iter().map(Vec3::from));
        mesh.normals.extend(self.per_vertex(attribute(Semantic::Normals), count)?.into_iter().map(Vec3::from));
        mesh.tangents.extend(self.per_vertex(attribute(Semantic::Tangents), count)?.into_iter().map(Vec4::from));

        let sets: Vec<_> = (0..).map_while(|set| attribute(Semantic::TexCoords(set))).collect();
        mesh.uv_sets.resize(mesh.uv_sets.len().max(sets.len()), vec![Vec2::ZERO; first]);
        for (number, set) in mesh.uv_sets.iter_mut().enumerate() {
            let uvs = self.per_vertex(sets.get(number).copied(), count)?;
            set.extend(uvs.into_iter().map(|[u, down]| Vec2::new(u, 1.0 - down)));
        }

        let corners = primitive.indices.map_or_else(|| Some((0..count as u32).collect()), |at| self.indices(at))?;
        corners.iter().all(|&corner| (corner as usize) < count).then_some(())?;
        let triangles = corners.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| corner + first as u32));
        mesh.submeshes.push(Submesh { slot: mesh.submeshes.len(), triangles: triangles.collect() });
        Some(())
    }

    /// Zeros for an attribute that is absent.
    fn per_vertex<const N: usize>(&self, index: Option<Index<Accessor>>, count: usize) -> Option<Vec<[f32; N]>> {
        let Some(index) = index else { return Some(vec![[0.0; N]; count]) };
        self.floats(index).filter(|values| values.len() == count)
    }

    fn floats<const N: usize>(&self, index: Index<Accessor>) -> Option<Vec<[f32; N]>> {
        let (kind, elements) = self.elements(index, N)?;
        let floats = |bytes: &[u8]| std::array::from_fn(|lane| f32::from_le_bytes(bytes.as_chunks().0[lane]));
        (kind == ComponentType::F32).then(|| elements.map(floats).collect())
    }

    fn indices(&self, index: Index<Accessor>) -> Option<Vec<u32>> {
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |high, &byte| high << 8 | u32::from(byte));
        Some(self.elements(index, 1)?.1.map(number).collect())
    }

    /// The bytes of each element, if elements have this many lanes and all lie in the file.
    fn elements(&self, index: Index<Accessor>, lanes: usize) -> Option<(ComponentType, impl Iterator<Item = &[u8]>)> {
        let accessor = self.root.get(index)?;
        let view = self.root.get(accessor.buffer_view?)?;
        let (Valid(GenericComponentType(kind)), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return None;
        };
        let size = kind.size() * lanes;
        let stride = view.byte_stride.map_or(size, |stride| stride.0);
        (shape.multiplicity() == lanes && stride >= size && accessor.sparse.is_none() && view.buffer.value() == 0)
            .then_some(())?;
        let [view_start, start] = [view.byte_offset, accessor.byte_offset].map(|at| at.map_or(0, |at| at.0 as usize));
        let length = (accessor.count.0 as usize).checked_sub(1)?.checked_mul(stride)?.checked_add(size)?;
        let bytes = self.buffer.get(view_start..)?.get(start..)?.get(..length)?;
        Some((kind, bytes.chunks(stride).map(move |element| &element[..size])))
    }
}
