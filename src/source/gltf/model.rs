//! The meshes of a glTF file, with their skins and morph targets.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DMat4, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use rustc_hash::FxHashMap;

use super::animation::Pose;
use super::document::{self, Document};
use crate::clip::{Attribute, Facts, Joint, Object, Placed, Scope, Shape, Skin, Topology, names};
use crate::error::{Error, Result};

pub struct Model {
    pub object: Object,
    node: usize,
    mesh: Arc<Mesh>,
    /// Each joint's node and inverse bind matrix.
    joints: Vec<(usize, DAffine3)>,
    from_bind: DAffine3,
}

/// Primitives with the same attributes, joined, so that a piece with two materials stays one piece.
struct Mesh {
    rest: Arc<Shape>,
    /// Offsets of points, and of normals.
    targets: Vec<[Vec<f32>; 2]>,
    weights: Vec<Vec<(u32, f32)>>,
}

/// By their number in the file.
#[derive(Default)]
pub struct Meshes(FxHashMap<usize, Vec<Arc<Mesh>>>);

impl Meshes {
    pub fn models_of(&mut self, document: &Document, node: usize, path: &str, facts: &mut Facts) -> Result<Vec<Model>> {
        let (root, missing) = (&document.root, |what| Error::damaged(format!("its {what} is missing")));
        let Some(index) = root.nodes[node].mesh else { return Ok(Vec::new()) };
        if let std::collections::hash_map::Entry::Vacant(entry) = self.0.entry(index.value()) {
            let mut groups: BTreeMap<_, Vec<&Primitive>> = BTreeMap::new();
            for primitive in &root.get(index).ok_or_else(|| missing("mesh"))?.primitives {
                let lacks = |semantic| !primitive.attributes.contains_key(&Valid(semantic));
                let key =
                    (primitive.mode == Valid(Mode::Points), lacks(Semantic::Normals), lacks(Semantic::TexCoords(0)));
                match primitive.mode {
                    Valid(Mode::Lines | Mode::LineLoop | Mode::LineStrip) => facts.skip(path, "lines"),
                    _ => groups.entry(key).or_default().push(primitive),
                }
            }
            let meshes = groups.values().map(|group| Mesh::read(document, group, path, facts).map(Arc::new));
            entry.insert(meshes.collect::<Result<_>>()?);
        }
        let skin = root.nodes[node].skin.map(|skin| root.get(skin).ok_or_else(|| missing("skin"))).transpose()?;
        let binds =
            skin.and_then(|skin| skin.inverse_bind_matrices).map(|binds| document.numbers(binds, &[16])).transpose()?;
        let mut joints = Vec::new();
        for (number, joint) in skin.iter().flat_map(|skin| &skin.joints).enumerate() {
            let bind = binds
                .as_ref()
                .map_or(Some(DMat4::IDENTITY), |binds| binds.values.chunks(16).nth(number).map(DMat4::from_cols_slice));
            let bind = bind.filter(|_| joint.value() < root.nodes.len()).ok_or_else(|| missing("joint"))?;
            joints.push((joint.value(), DAffine3::from_mat4(bind)));
        }
        let mut parents = vec![None; if joints.is_empty() { 0 } else { root.nodes.len() }];
        for (parent, node) in root.nodes.iter().enumerate().take(parents.len()) {
            node.children.iter().flatten().for_each(|child| parents[child.value()] = Some(parent));
        }
        let lineage = |node: usize| std::iter::successors(Some(node), |&node| parents[node]);
        let at_rest = |&(node, bind): &(usize, DAffine3)| {
            lineage(node).fold(bind, |below, node| Pose::at_rest(root, &root.nodes[node]).matrix() * below)
        };
        // If the nodes rest in the bind pose, they say where it stands; otherwise it is taken as it is stored.
        let to_bind = joints.first().map(at_rest).filter(|&first| {
            first.inverse().is_finite()
                && joints.iter().all(|joint| (first.inverse() * at_rest(joint)).abs_diff_eq(DAffine3::IDENTITY, 0.01))
        });
        let to_bind = to_bind.unwrap_or_default();
        let joint = |&(node, bind): &(usize, DAffine3)| Joint {
            name: document::name(root, node),
            parent: lineage(node).skip(1).find_map(|above| joints.iter().position(|joint| joint.0 == above)),
            bind: to_bind * bind.inverse(),
        };
        let model = |(number, mesh): (usize, &Arc<Mesh>)| {
            let mut object =
                Object::still(if number == 0 { path.to_owned() } else { format!("{path}.{number}") }, &mesh.rest);
            if !joints.is_empty() {
                let mut skin = Skin::new(
                    joints.iter().map(joint).collect(),
                    mesh.rest.points.iter().map(|point| point.as_dvec3()),
                    to_bind,
                );
                mesh.weights
                    .iter()
                    .all(|weights| skin.push(weights.iter().copied()))
                    .then_some(())
                    .ok_or_else(|| missing("joint"))?;
                object.skin = Some(Arc::new(skin));
            }
            let deforms = object.skin.is_some() || !mesh.targets.is_empty();
            Ok(Model {
                object: if deforms { object.deforming() } else { object },
                node,
                mesh: mesh.clone(),
                joints: joints.clone(),
                from_bind: to_bind.inverse(),
            })
        };
        self.0[&index.value()].iter().enumerate().map(model).collect()
    }
}

impl Mesh {
    fn read(document: &Document, primitives: &[&Primitive], path: &str, facts: &mut Facts) -> Result<Self> {
        let accessor = |primitive: &Primitive, semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let has_colors = primitives.iter().any(|primitive| accessor(primitive, Semantic::Colors(0)).is_some());
        let target_count =
            primitives.iter().map(|primitive| primitive.targets.as_ref().map_or(0, Vec::len)).max().unwrap_or(0);
        let [mut points, mut normals, mut uvs, mut colors] = [(); 4].map(|()| Vec::<f32>::new());
        let (mut corners, mut materials, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        let mut targets = vec![[Vec::new(), Vec::new()]; target_count];
        for primitive in primitives {
            let Some(positions) = accessor(primitive, Semantic::Positions) else { continue };
            let (first, positions) = (points.len() / 3, document.numbers(positions, &[3])?.floats());
            let count = positions.len() / 3;
            // A value for each point, widened to `N` lanes with `fill`, which also stands for an absent accessor.
            let per_point = |index: Option<Index<Accessor>>, arities: &[usize], fill: f32| {
                let lanes = arities[arities.len() - 1];
                let Some(index) = index else { return Ok(vec![fill; count * lanes]) };
                let numbers = document.numbers(index, arities)?;
                let widened = numbers
                    .values
                    .chunks(numbers.arity)
                    .flat_map(|own| (0..lanes).map(move |lane| own.get(lane).map_or(fill, |&value| value as f32)));
                Some(Vec::from_iter(widened))
                    .filter(|values| values.len() == count * lanes)
                    .ok_or_else(|| Error::damaged("an attribute does not fit its points"))
            };
            points.extend(positions);
            for (values, semantic, arity) in
                [(&mut normals, Semantic::Normals, 3), (&mut uvs, Semantic::TexCoords(0), 2)]
            {
                values.extend(
                    accessor(primitive, semantic)
                        .map(|index| per_point(Some(index), &[arity], 0.0))
                        .transpose()?
                        .into_iter()
                        .flatten(),
                );
            }
            if has_colors {
                colors.extend(per_point(accessor(primitive, Semantic::Colors(0)), &[3, 4], 1.0)?);
            }
            for (number, [moved, turned]) in targets.iter_mut().enumerate() {
                let target = primitive.targets.as_ref().and_then(|targets| targets.get(number));
                moved.extend(per_point(target.and_then(|target| target.positions), &[3], 0.0)?);
                turned.extend(per_point(target.and_then(|target| target.normals), &[3], 0.0)?);
            }
            weights.resize(first + count, Vec::new());
            for (joints, shares) in (0..).map_while(|set| {
                accessor(primitive, Semantic::Joints(set)).zip(accessor(primitive, Semantic::Weights(set)))
            }) {
                let pairs = per_point(Some(joints), &[4], 0.0)?.into_iter().zip(per_point(Some(shares), &[4], 0.0)?);
                pairs
                    .enumerate()
                    .for_each(|(lane, (joint, share))| weights[first + lane / 4].push((joint as u32, share)));
            }
            corners.extend(
                triangles(document, primitive, count)?.into_iter().flatten().map(|corner| corner + first as u32),
            );
            let material = primitive.material.map(|index| {
                document
                    .root
                    .get(index)
                    .and_then(|material| material.name.clone())
                    .unwrap_or_else(|| format!("material{}", index.value()))
            });
            materials.resize(corners.len() / 3, facts.slot(&material.unwrap_or_default()));
        }
        let topology = Arc::new(Topology::new(&vec![3; materials.len()], corners, false)?.with_materials(materials));
        let mut rest = Shape { points: bytemuck::cast_vec(points), topology, ..Shape::default() };
        uvs.iter_mut().skip(1).step_by(2).for_each(|down| *down = 1.0 - *down);
        // glTF's own shading keeps normals that a target does not move, which would light the wrong shape.
        if targets.iter().any(|[moved, _]| moved.iter().any(|lane| *lane != 0.0))
            && targets.iter().flat_map(|[_, turned]| turned).all(|lane| *lane == 0.0)
        {
            normals.clear();
        }
        for (name, arity, values) in [(names::NORMAL, 3, normals), (names::UV, 2, uvs), (names::COLOR, 4, colors)] {
            if !values.is_empty() {
                rest.attach(path, name, Attribute { scope: Scope::Point, arity, values }, facts);
            }
        }
        Ok(Self { rest: Arc::new(rest), targets, weights })
    }
}

fn triangles(document: &Document, primitive: &Primitive, point_count: usize) -> Result<Vec<[u32; 3]>> {
    let listed = primitive.indices.map(|indices| document.numbers(indices, &[1])).transpose()?;
    let order: Vec<u32> = listed.map_or_else(
        || (0..point_count as u32).collect(),
        |listed| listed.values.iter().map(|&index| index as u32).collect(),
    );
    if order.iter().any(|&index| index as usize >= point_count) {
        return Err(Error::damaged("a face refers to a missing point"));
    }
    let windows = order.windows(3);
    Ok(match primitive.mode {
        Valid(Mode::Triangles) => order.as_chunks().0.to_vec(),
        Valid(Mode::TriangleStrip) => {
            windows.enumerate().map(|(number, w)| [w[0], w[1 + number % 2], w[2 - number % 2]]).collect()
        }
        Valid(Mode::TriangleFan) => windows.map(|w| [order[0], w[1], w[2]]).collect(),
        _ => Vec::new(),
    })
}

impl Model {
    pub fn place(&self, poses: &[Pose], world: &[DAffine3], attributes: &[&str]) -> Placed {
        let transform = world[self.node];
        if !self.object.deforms {
            return Placed { transform, visible: true, shape: self.mesh.rest.clone() };
        }
        let mut shape = self.mesh.rest.with_only(attributes);
        for ([moved, turned], &weight) in
            self.mesh.targets.iter().zip(&poses[self.node].weights).filter(|(_, weight)| **weight != 0.0)
        {
            let add = |values: &mut [f32], offsets: &[f32]| {
                values.iter_mut().zip(offsets).for_each(|(value, offset)| *value += offset * weight as f32)
            };
            add(bytemuck::cast_slice_mut::<Vec3, f32>(&mut shape.points), moved);
            shape.normals_mut().into_iter().for_each(|normals| add(&mut normals.values, turned));
        }
        let Some(skin) = &self.object.skin else { return Placed { transform, visible: true, shape: Arc::new(shape) } };
        let joints = Vec::from_iter(self.joints.iter().map(|(node, bind)| world[*node] * *bind));
        let placed = shape.skinned(transform, true, |point| skin.matrix(point, &joints).unwrap_or(transform));
        let (to_own, moves) = (placed.transform.inverse(), joints.iter().map(|joint| *joint * self.from_bind));
        if attributes.contains(&names::JOINTS) { placed.with_joints(to_own, moves) } else { placed }
    }
}
