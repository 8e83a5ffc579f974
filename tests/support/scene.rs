//! An animation described by formulas of the frame, counted from 0. It yields an Alembic file, and the truth.

use std::rc::Rc;

use glam::{Mat4, Vec3};

use super::ogawa::{self, BOOL, F32, F64, I8, I32, Node, Property, U8, U64};
use super::shape::{Attribute, Scope, Shape};

type Formula<T> = Rc<dyn Fn(f32) -> T>;

#[derive(Clone)]
enum Content {
    Transform(Formula<Mat4>),
    Mesh(Formula<Shape>),
    Points(Formula<Shape>),
}

#[derive(Clone)]
pub struct Object {
    name: String,
    content: Content,
    visible: Option<Formula<i8>>,
    children: Vec<Object>,
}

pub fn mesh(name: &str, shape: impl Fn(f32) -> Shape + 'static) -> Object {
    Object::new(name, Content::Mesh(Rc::new(shape)))
}

pub fn points(name: &str, shape: impl Fn(f32) -> Shape + 'static) -> Object {
    Object::new(name, Content::Points(Rc::new(shape)))
}

pub fn group(name: &str, transform: impl Fn(f32) -> Mat4 + 'static) -> Object {
    Object::new(name, Content::Transform(Rc::new(transform)))
}

/// A fixed mesh, `/NAME/shape`, under a transform.
pub fn piece(name: &str, shape: Shape, transform: impl Fn(f32) -> Mat4 + 'static) -> Object {
    group(name, transform).child(mesh("shape", move |_| shape.clone()))
}

impl Object {
    fn new(name: &str, content: Content) -> Self {
        Self { name: name.to_owned(), content, visible: None, children: Vec::new() }
    }

    pub fn child(mut self, child: Object) -> Self {
        self.children.push(child);
        self
    }

    /// 0 hides, 1 shows, and -1 leaves it to the parent.
    pub fn visible(self, visible: impl Fn(f32) -> i8 + 'static) -> Self {
        Self { visible: Some(Rc::new(visible)), ..self }
    }

    fn node(&self, frames: &[f32]) -> Node {
        let shapes = |shape: &Formula<Shape>| frames.iter().map(|&t| shape(t)).collect::<Vec<_>>();
        let mut node = match &self.content {
            Content::Transform(matrix) => {
                const MATRIX_OPERATION: u8 = 3 << 4;
                let values = frames.iter().map(|&t| matrix(t).to_cols_array().map(f64::from).to_vec());
                let members = vec![
                    Property::scalar(".inherits", BOOL, frames.iter().map(|_| vec![1u8])),
                    Property::scalar(".ops", U8, frames.iter().map(|_| vec![MATRIX_OPERATION])),
                    Property::scalar(".vals", F64, values),
                    Property::scalar("isNotConstantIdentity", BOOL, [vec![1u8]].into_iter()),
                ];
                Node::with_schema(&self.name, "AbcGeom_Xform_v3", ".xform", members)
            }
            Content::Mesh(shape) => mesh_node(&self.name, &shapes(shape)),
            Content::Points(shape) => points_node(&self.name, &shapes(shape)),
        };
        if let Some(visible) = &self.visible {
            node.properties.push(Property::scalar("visible", I8, frames.iter().map(|&t| vec![visible(t)])));
        }
        node.children.extend(self.children.iter().map(|child| child.node(frames)));
        node
    }

    fn collect(&self, frame: f32, mut world: Mat4, mut shown: bool, out: &mut Vec<Vec3>) {
        match self.visible.as_ref().map(|visible| visible(frame)) {
            Some(0) => shown = false,
            Some(1) => shown = true,
            _ => {}
        }
        match &self.content {
            Content::Transform(matrix) => world *= matrix(frame),
            Content::Mesh(shape) | Content::Points(shape) if shown => out.extend(shape(frame).placed(world).points),
            _ => {}
        }
        self.children.iter().for_each(|child| child.collect(frame, world, shown, out));
    }
}

fn mesh_node(name: &str, shapes: &[Shape]) -> Node {
    let corners = shapes.iter().map(|shape| shape.clockwise(&shape.faces.concat(), 1));
    let sizes = shapes.iter().map(|shape| shape.faces.iter().map(|face| face.len() as u32).collect());
    let mut members = point_properties(shapes);
    members.push(Property::array(".faceIndices", "", (I32, 1), corners));
    members.push(Property::array(".faceCounts", "", (I32, 1), sizes));
    let mut node = Node::with_schema(name, "AbcGeom_PolyMesh_v1", ".geom", members);
    for (index, (set, _)) in shapes[0].face_sets.iter().enumerate() {
        let faces =
            Property::array(".faces", "", (I32, 1), shapes.iter().map(|shape| shape.face_sets[index].1.clone()));
        node.children.push(Node::with_schema(set, "AbcGeom_FaceSet_v1", ".faceset", vec![faces]));
    }
    node
}

fn points_node(name: &str, shapes: &[Shape]) -> Node {
    let ids = shapes.iter().map(|shape| shape.ids.clone().unwrap_or_else(|| (0..shape.points.len() as u64).collect()));
    let mut members = point_properties(shapes);
    members.push(Property::array(".pointIds", "geoScope=var", (U64, 1), ids));
    Node::with_schema(name, "AbcGeom_Points_v1", ".geom", members)
}

/// Positions and attributes. Every sample must list the same attributes.
fn point_properties(shapes: &[Shape]) -> Vec<Property> {
    let positions = shapes.iter().map(|shape| shape.points.clone());
    let mut members = vec![Property::array("P", "geoScope=vtx;interpretation=point", (F32, 3), positions)];
    let boxes = shapes.iter().map(|shape| super::bounds(&shape.points));
    members.push(Property::bounds(boxes.map(|(low, high)| [low, high].map(|end| end.as_dvec3().to_array()).concat())));
    let mut custom = Vec::new();
    for (index, first) in shapes[0].attributes.iter().enumerate() {
        let built_in = ["N", "uv", ".velocities", ".widths"].contains(&first.name);
        if built_in { &mut members } else { &mut custom }.push(attribute_property(shapes, index));
    }
    if !custom.is_empty() {
        members.push(Property::compound(".arbGeomParams", "", custom));
    }
    members
}

fn attribute_property(shapes: &[Shape], index: usize) -> Property {
    let &Attribute { name, scope, arity, ref indices, .. } = &shapes[0].attributes[index];
    let meaning = match name {
        "N" => "normal",
        "uv" | ".velocities" => "vector",
        "Cd" if arity == 4 => "rgba",
        "Cd" => "rgb",
        _ => "",
    };
    let scope_name = ["con", "uni", "vtx", "fvr"][scope as usize];
    let metadata =
        format!("geoScope={scope_name};interpretation={meaning};isGeomParam=true;podExtent={arity};podName=float32_t");
    let per_corner = scope == Scope::Corner;
    let values = shapes.iter().map(|shape| {
        let values = &shape.attributes[index].values;
        if per_corner && indices.is_none() { shape.clockwise(values, arity) } else { values.clone() }
    });
    if indices.is_none() {
        return Property::array(name, &metadata, (F32, arity), values);
    }
    let indices = shapes.iter().map(|shape| {
        let indices = shape.attributes[index].indices.clone().unwrap();
        if per_corner { shape.clockwise(&indices, 1) } else { indices }
    });
    const U32: u32 = 5;
    let members = vec![
        Property::array(".vals", &metadata, (F32, arity), values),
        Property::array(".indices", "", (U32, 1), indices),
    ];
    Property::compound(name, &metadata, members)
}

#[derive(Clone)]
pub struct Scene {
    pub frames: usize,
    pub fps: f64,
    pub first_frame: i32,
    /// Samples per frame.
    pub sub_frames: usize,
    pub objects: Vec<Object>,
}

impl Scene {
    /// At 24 frames a second, from frame 1.
    pub fn new(frames: usize, objects: impl IntoIterator<Item = Object>) -> Self {
        Self { frames, fps: 24.0, first_frame: 1, sub_frames: 1, objects: objects.into_iter().collect() }
    }

    /// One mesh, `/shape`.
    pub fn of(frames: usize, shape: impl Fn(f32) -> Shape + 'static) -> Self {
        Self::new(frames, [mesh("shape", shape)])
    }

    pub fn alembic(&self) -> Vec<u8> {
        let steps = self.sub_frames;
        let frames: Vec<f32> = (0..=(self.frames - 1) * steps).map(|i| i as f32 / steps as f32).collect();
        let time = |i| (f64::from(self.first_frame) + i as f64 / steps as f64) / self.fps;
        let nodes = self.objects.iter().map(|object| object.node(&frames)).collect();
        ogawa::archive(nodes, 1.0 / self.fps, &(0..steps).map(time).collect::<Vec<_>>(), frames.len())
    }

    /// The visible points in world space, at any time.
    pub fn points(&self, frame: f32) -> Vec<Vec3> {
        let mut out = Vec::new();
        self.objects.iter().for_each(|object| object.collect(frame, Mat4::IDENTITY, true, &mut out));
        out
    }
}
