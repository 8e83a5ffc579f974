//! The first mesh of a binary glTF file.

use std::path::Path;

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use crate::bake::{Mesh, Submesh};
use crate::clip::Facts;
use crate::error::{Error, Result};
use crate::files::mesh::MeshFile;
use crate::source::GltfDocument;

pub fn read(path: &Path) -> Result<MeshFile> {
    GltfDocument::read(path, &mut Facts::default())
        .and_then(|file| first_mesh(&file))
        .map_err(|error| error.in_file(path))
}

fn first_mesh(file: &GltfDocument) -> Result<MeshFile> {
    let (root, mut mesh) = (&file.root, Mesh::default());
    let source = root.meshes.first().ok_or_else(|| Error::input("the file holds no mesh", "export it again"))?;
    for primitive in &source.primitives {
        append(file, primitive, &mut mesh)
            .ok_or_else(|| Error::input("the mesh is damaged, or is not triangles", "export it again, uncompressed"))?;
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

fn append(file: &GltfDocument, primitive: &Primitive, mesh: &mut Mesh) -> Option<()> {
    (primitive.mode == Valid(Mode::Triangles)).then_some(())?;
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let (first, positions) = (mesh.positions.len(), file.numbers(attribute(Semantic::Positions)?, &[3]).ok()?.floats());
    let count = positions.len() / 3;
    // Zeros for an attribute that is absent.
    let per_vertex = |semantic, arity: usize| match attribute(semantic) {
        Some(index) => {
            Some(file.numbers(index, &[arity]).ok()?.floats()).filter(|values| values.len() == count * arity)
        }
        None => Some(vec![0.0; count * arity]),
    };
    mesh.positions.extend(positions.chunks(3).map(Vec3::from_slice));
    mesh.normals.extend(per_vertex(Semantic::Normals, 3)?.chunks(3).map(Vec3::from_slice));
    mesh.tangents.extend(per_vertex(Semantic::Tangents, 4)?.chunks(4).map(Vec4::from_slice));

    let sets = (0..).map_while(|set| attribute(Semantic::TexCoords(set))).count();
    mesh.uv_sets.resize(mesh.uv_sets.len().max(sets), vec![Vec2::ZERO; first]);
    for (number, set) in (0..).zip(&mut mesh.uv_sets) {
        set.extend(per_vertex(Semantic::TexCoords(number), 2)?.chunks(2).map(|uv| Vec2::new(uv[0], 1.0 - uv[1])));
    }

    let corners = match primitive.indices {
        Some(index) => file.numbers(index, &[1]).ok()?.values,
        None => (0..count).map(|corner| corner as f64).collect(),
    };
    corners.iter().all(|corner| (0.0..count as f64).contains(corner)).then_some(())?;
    let triangles = corners.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| corner as u32 + first as u32));
    mesh.submeshes.push(Submesh { slot: mesh.submeshes.len(), triangles: triangles.collect() });
    Some(())
}
