//! The meshes of an FBX file, with their skins, blend shapes and caches.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use crate::clip::{Attribute, Facts, Joint, Object, Placed, Scope, Shape, Skin, Topology, names};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::source::point_cache::{self, Channel};
use crate::source::{beside, missing_link};

pub struct Model {
    pub object: Object,
    node: usize,
    rest: Arc<Shape>,
    /// With the ticks of its clock in a second.
    cache: Option<(Channel, f64)>,
}

pub fn list(
    scene: &ufbx::Scene,
    file: &Path,
    level: usize,
    facts: &mut Facts,
    progress: &Progress,
) -> Result<Vec<Model>> {
    let (mut models, mut shapes) = (Vec::new(), FxHashMap::<_, Arc<Shape>>::default());
    for (number, node) in scene.nodes.iter().enumerate() {
        progress.check()?;
        let names = Vec::from_iter(lineage(node).filter(|node| !node.is_root).map(|node| &*node.element.name));
        let path: String = names.iter().rev().flat_map(|name| ["/", name]).collect();
        let Some(mesh) = &node.mesh else {
            if matches!(
                node.attrib_type,
                ufbx::ElementType::NurbsSurface
                    | ufbx::ElementType::NurbsTrimSurface
                    | ufbx::ElementType::NurbsCurve
                    | ufbx::ElementType::LineCurve
            ) {
                facts.skip(&path, "NURBS or curve");
            }
            continue;
        };
        facts.has_lod_group |= level > 0 && lineage(node).any(|node| level_of(node) == Some(level));
        if lineage(node).filter_map(level_of).any(|own| own != level) {
            facts.skip(&path, "coarser level of detail");
            continue;
        }
        let slots = Vec::from_iter(node.materials.iter().map(|material| facts.slot(&material.element.name)));
        let key = (mesh.element.typed_id, slots);
        let rest = match shapes.get(&key) {
            Some(shared) => shared.clone(),
            None => Arc::new(rest_shape(mesh, &key.1, &path, facts).map_err(|error| error.about(&path))?),
        };
        shapes.insert(key, rest.clone());
        let cache = mesh
            .cache_deformers
            .iter()
            .find_map(|deformer| open_cache(deformer, file, facts).transpose())
            .transpose()?;
        let skin = mesh.skin_deformers.first().map(|skin| skin_of(skin, &rest.points)).transpose()?;
        let deforms = cache.is_some() || skin.is_some() || !mesh.blend_deformers.is_empty();
        let object = Object { skin: skin.map(Arc::new), ..Object::still(path, &rest) };
        models.push(Model { object: if deforms { object.deforming() } else { object }, node: number, rest, cache });
    }
    Ok(models)
}

fn lineage(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::Node> {
    std::iter::successors(Some(node), |node| node.parent.as_deref())
}

fn level_of(node: &ufbx::Node) -> Option<usize> {
    let group = node.parent.as_deref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup)?;
    group.children.iter().position(|child| child.element.element_id == node.element.element_id)
}

fn vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

fn rest_shape(mesh: &ufbx::Mesh, slots: &[u32], path: &str, facts: &mut Facts) -> Result<Shape> {
    let sizes = Vec::from_iter(mesh.faces.iter().map(|face| face.num_indices));
    let materials = mesh.face_material.iter().map(|&own| slots.get(own as usize).copied().unwrap_or(0)).collect();
    let topology = Topology::new(&sizes, mesh.vertex_indices.to_vec(), false)?.with_materials(materials);
    let points = mesh.vertices.iter().map(|&point| vector(point).as_vec3()).collect();
    let mut shape = Shape { points, topology: Arc::new(topology), ..Shape::default() };
    shape.check_faces()?;

    fn per_corner<T, const N: usize>(values: &[T], indices: &[u32], lanes: impl Fn(&T) -> [f64; N]) -> Attribute {
        let values = indices.iter().filter_map(|&index| values.get(index as usize)).flat_map(lanes);
        Attribute { scope: Scope::Corner, arity: N, values: values.map(|value| value as f32).collect() }
    }
    let (normals, uvs, colors) = (&mesh.vertex_normal, &mesh.vertex_uv, &mesh.vertex_color);
    // Only a skin can be applied to the file's normals.
    let keeps_normals = normals.exists && mesh.cache_deformers.is_empty() && mesh.blend_deformers.is_empty();
    let attributes = [
        (names::NORMAL, keeps_normals.then(|| per_corner(&normals.values, &normals.indices, |n| [n.x, n.y, n.z]))),
        (names::UV, uvs.exists.then(|| per_corner(&uvs.values, &uvs.indices, |uv| [uv.x, uv.y]))),
        (names::COLOR, colors.exists.then(|| per_corner(&colors.values, &colors.indices, |c| [c.x, c.y, c.z, c.w]))),
    ];
    for (name, attribute) in attributes {
        attribute.into_iter().for_each(|attribute| shape.attach(path, name, attribute, facts));
    }
    Ok(shape)
}

/// From the mesh's own space to the bind pose.
fn to_bind(deformer: &ufbx::SkinDeformer) -> DAffine3 {
    deformer
        .clusters
        .first()
        .map_or(DAffine3::IDENTITY, |first| affine(&first.bind_to_world) * affine(&first.geometry_to_bone))
}

fn skin_of(deformer: &ufbx::SkinDeformer, points: &[glam::Vec3]) -> Result<Skin> {
    let (bones, point_count) =
        (Vec::from_iter(deformer.clusters.iter().map(|cluster| cluster.bone_node.as_deref())), points.len());
    let number = |node: &ufbx::Node| {
        bones.iter().position(|bone| bone.is_some_and(|bone| bone.element.element_id == node.element.element_id))
    };
    let joint = |(cluster, bone): (&ufbx::SkinCluster, &Option<&ufbx::Node>)| Joint {
        name: bone.map(|bone| bone.element.name.to_string()).unwrap_or_default(),
        parent: bone.and_then(|bone| lineage(bone).skip(1).find_map(number)),
        bind: affine(&cluster.bind_to_world),
    };
    let joints = deformer.clusters.iter().map(|cluster| &**cluster).zip(&bones).map(joint).collect();
    let mut skin = Skin::new(joints, points.iter().map(|point| point.as_dvec3()), to_bind(deformer));
    let fits = deformer.vertices.iter().take(point_count).all(|vertex| {
        let weights = deformer.weights.iter().skip(vertex.weight_begin as usize).take(vertex.num_weights as usize);
        skin.push(weights.map(|weight| (weight.cluster_index, weight.weight as f32)))
    });
    if fits && skin.influences.len() == point_count {
        Ok(skin)
    } else {
        Err(Error::damaged("a skin does not fit its mesh"))
    }
}

/// `None` for a deformer that holds something else, such as normals.
fn open_cache(deformer: &ufbx::CacheDeformer, fbx: &Path, facts: &mut Facts) -> Result<Option<(Channel, f64)>> {
    let Some(file) = &deformer.file else { return Ok(None) };
    let relative = beside(fbx, &file.relative_filename);
    let moved = fbx.with_file_name(relative.file_name().unwrap_or_default());
    let found = [relative.clone(), Path::new(&*file.absolute_filename).to_owned(), moved]
        .into_iter()
        .find(|path| path.is_file());
    let path = found.ok_or_else(|| missing_link(&relative, fbx))?;
    let channels = point_cache::channels(&path, facts)?;
    facts.link(path);
    let channel =
        channels.into_iter().find(|channel| !channel.sampling.in_seconds || *channel.name == *deformer.channel);
    let clock = |channel: &Channel| facts.stated_fps.filter(|_| !channel.sampling.in_seconds).unwrap_or(1.0);
    Ok(channel.map(|channel| (clock(&channel), channel)).map(|(clock, channel)| (channel, clock)))
}

impl Model {
    pub fn cached_seconds(&self) -> Option<(f64, f64)> {
        self.cache.as_ref().map(|(cache, clock)| (cache.sampling.time(0) / clock, cache.sampling.end() / clock))
    }

    /// `scene` is posed at `time` already.
    pub fn place(&self, scene: &ufbx::Scene, time: f64, attributes: &[&str]) -> Result<Placed> {
        let node = &scene.nodes[self.node];
        let (transform, visible) = (affine(&node.geometry_to_world), lineage(node).all(|node| node.visible));
        let Some(mesh) = node.mesh.as_ref().filter(|_| self.object.deforms) else {
            return Ok(Placed { transform, visible, shape: self.rest.clone() });
        };
        let mut shape = self.rest.with_only(attributes);
        if let Some((cache, clock)) = &self.cache {
            shape.points = cache.at(time * clock)?;
            if shape.points.len() != self.rest.points.len() {
                let (path, has, cached) = (&self.object.path, self.rest.points.len(), shape.points.len());
                return Err(Error::input(
                    format!("{path} has {has} points, but its cache {cached}"),
                    "export both again",
                ));
            }
        }
        for blend in mesh.blend_deformers.iter() {
            let mut offsets = vec![ufbx::Vec3::default(); shape.points.len()];
            ufbx::add_blend_vertex_offsets(blend, &mut offsets, 1.0);
            shape.points.iter_mut().zip(offsets).for_each(|(point, offset)| *point += vector(offset).as_vec3());
        }
        let Some(skin) = mesh.skin_deformers.first() else {
            return Ok(Placed { transform, visible, shape: Arc::new(shape) });
        };
        let to_world = |point| affine(&ufbx::get_skin_vertex_matrix(skin, point, &node.geometry_to_world));
        let (placed, from_bind) = (shape.skinned(transform, visible, to_world), to_bind(skin).inverse());
        let (to_own, joints) = (
            placed.transform.inverse(),
            skin.clusters.iter().map(|cluster| affine(&cluster.geometry_to_world) * from_bind),
        );
        Ok(if attributes.contains(&names::JOINTS) { placed.with_joints(to_own, joints) } else { placed })
    }
}
