//! Writers of the formats that are simple enough to write by hand, from their specifications.

use std::fmt::Display;

use serde_json::{Value, json};

use super::{Shape, Vec3};

/// For what a `Scene` cannot describe.
pub mod abc {
    pub use super::super::ogawa::*;
}

fn joined<T: Display>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(between)
}

fn floats(points: &[Vec3]) -> impl Iterator<Item = f32> {
    points.iter().flat_map(|point| point.to_array())
}

impl Shape {
    pub fn obj(&self) -> String {
        let points = self.points.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z));
        let faces = self.faces.iter().map(|face| format!("f {}\n", joined(face.iter().map(|point| point + 1), " ")));
        ["# a test\n".to_owned()].into_iter().chain(points).chain(faces).collect()
    }

    pub fn ply(&self, binary: bool) -> Vec<u8> {
        let (format, points, faces) =
            (if binary { "binary_big_endian" } else { "ascii" }, self.points.len(), self.faces.len());
        let mut out = format!(
            "ply\nformat {format} 1.0\nelement vertex {points}\nproperty float x\nproperty float y\nproperty float z\n\
             element face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
        )
        .into_bytes();
        for point in self.points.iter().map(Vec3::to_array) {
            out.extend(if binary { point.map(f32::to_be_bytes).concat() } else { (joined(point, " ") + "\n").into() });
        }
        for face in &self.faces {
            let bytes = [face.len() as u8].into_iter().chain(face.iter().flat_map(|point| point.to_be_bytes()));
            out.extend(if binary {
                Vec::from_iter(bytes)
            } else {
                format!("{} {}\n", face.len(), joined(face, " ")).into()
            });
        }
        out
    }

    /// A binary file's comment starts as a text file does, as those of CAD programs do.
    pub fn stl(&self, binary: bool) -> Vec<u8> {
        let fans = self.faces.iter().flat_map(|face| face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
        let triangles = Vec::from_iter(fans.map(|triangle| triangle.map(|point| self.points[point as usize])));
        if binary {
            let mut out = format!("{:80}", "solid a test\n").into_bytes();
            out.extend((triangles.len() as u32).to_le_bytes());
            for corners in triangles {
                out.extend(floats(&[Vec3::ZERO]).chain(floats(&corners)).flat_map(f32::to_le_bytes).chain([0, 0]));
            }
            return out;
        }
        let facet = |corners: [Vec3; 3]| {
            let lines = corners.map(|p| format!("  vertex {} {} {}\n", p.x, p.y, p.z)).concat();
            format!("facet normal 0 0 0\n outer loop\n{lines} endloop\nendfacet\n")
        };
        format!("solid a\n{}endsolid a\n", joined(triangles.into_iter().map(facet), "")).into()
    }

    /// Houdini's text form, whose faces wind clockwise.
    pub fn geo(&self) -> Value {
        let corners = Vec::from_iter(self.faces.iter().flat_map(|face| face.iter().rev()));
        let sizes = Vec::from_iter(self.faces.iter().map(Vec::len));
        let run = json!([["type", "Polygon_run"], ["startvertex", 0, "nprimitives", sizes.len(), "nvertices", sizes]]);
        geo_document(&corners, sizes.len(), vec![geo_vectors("P", &self.points)], vec![run])
    }
}

pub fn geo_vectors(name: &str, values: &[Vec3]) -> Value {
    let tuples = Vec::from_iter(values.iter().map(Vec3::to_array));
    json!([["type", "numeric", "name", name], ["size", 3, "values", ["size", 3, "tuples", tuples]]])
}

/// The first attribute is `P`.
pub fn geo_document(corners: &[&u32], primitive_count: usize, attributes: Vec<Value>, runs: Vec<Value>) -> Value {
    let points = attributes[0][1][3][3].as_array().unwrap().len();
    json!([
        "pointcount",
        points,
        "vertexcount",
        corners.len(),
        "primitivecount",
        primitive_count,
        "topology",
        ["pointref", ["indices", corners]],
        "attributes",
        ["pointattributes", attributes],
        "primitives",
        runs
    ])
}

/// From frame 1.
pub fn pc2(frames: &[Shape]) -> Vec<u8> {
    let header = [1, frames[0].points.len() as u32, 1_f32.to_bits(), 1_f32.to_bits(), frames.len() as u32];
    let words = header.into_iter().chain(frames.iter().flat_map(|frame| floats(&frame.points)).map(f32::to_bits));
    b"POINTCACHE2\0".iter().copied().chain(words.flat_map(u32::to_le_bytes)).collect()
}

/// At 24 frames a second.
pub fn mdd(frames: &[Shape]) -> Vec<u8> {
    let times = (0..frames.len()).map(|frame| frame as f32 / 24.0);
    let numbers = times.chain(frames.iter().flat_map(|frame| floats(&frame.points))).map(f32::to_bits);
    [frames.len() as u32, frames[0].points.len() as u32].into_iter().chain(numbers).flat_map(u32::to_be_bytes).collect()
}

/// A stage of three frames in which a PointInstancer moves `count` copies of a shape.
pub fn instancer(count: usize, shape: &Shape) -> String {
    let places = |height: usize| Vec::from_iter((0..count).map(|at| (at % 100, height, at / 100)));
    let mesh = usda(std::slice::from_ref(shape));
    format!(
        "#usda 1.0\n(\nstartTimeCode = 1\nendTimeCode = 3\nmetersPerUnit = 1\n)\ndef PointInstancer \"i\" {{\n\
         rel prototypes = [</i/p>]\nint[] protoIndices = {:?}\npoint3f[] positions.timeSamples = {{1: {:?}, 3: {:?}}}\n\
         def Xform \"p\" {{\n{}}}\n}}\n",
        vec![0; count],
        places(0),
        places(1),
        &mesh[mesh.find("def ").unwrap()..],
    )
}

pub fn usda(frames: &[Shape]) -> String {
    let tuples = |shape: &Shape| joined(shape.points.iter().map(|p| format!("({}, {}, {})", p.x, p.y, p.z)), ", ");
    let samples = joined(frames.iter().zip(1..).map(|(shape, frame)| format!("{frame}: [{}]", tuples(shape))), ",\n");
    let (sizes, corners) = (joined(frames[0].faces.iter().map(Vec::len), ", "), joined(frames[0].faces.concat(), ", "));
    format!(
        "#usda 1.0\n(\nmetersPerUnit = 1\ndefaultPrim = \"shape\"\n)\ndef Mesh \"shape\"\n{{\nint[] faceVertexCounts = [{sizes}]\n\
         int[] faceVertexIndices = [{corners}]\npoint3f[] points.timeSamples = {{\n{samples}\n}}\n}}\n"
    )
}

/// A glTF document whose one buffer is `data.bin`.
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node with this mesh.
    pub fn of(shape: &Shape) -> Self {
        let json = json!({ "asset": { "version": "2.0" }, "accessors": [], "bufferViews": [], "nodes": [{ "mesh": 0 }], "animations": [] });
        let mut file = Self { json, buffer: Vec::new() };
        let fans =
            shape.faces.iter().flat_map(|face| face[1..].windows(2).flat_map(|edge| [face[0], edge[0], edge[1]]));
        let indices = file.accessor(&Vec::from_iter(fans), 5125, "SCALAR");
        let positions = file.accessor(&shape.points, 5126, "VEC3");
        file.json["meshes"] =
            json!([{ "primitives": [{ "attributes": { "POSITION": positions }, "indices": indices }] }]);
        file
    }

    /// A morph target for each frame, at 24 frames a second.
    pub fn morphing(frames: &[Shape]) -> Self {
        let mut file = Self::of(&frames[0]);
        let offsets =
            |frame: &Shape| Vec::from_iter(frame.points.iter().zip(&frames[0].points).map(|(now, rest)| now - rest));
        let targets = Vec::from_iter(
            frames.iter().map(|frame| json!({ "POSITION": file.accessor(&offsets(frame), 5126, "VEC3") })),
        );
        file.json["meshes"][0]["primitives"][0]["targets"] = targets.into();
        let count = frames.len();
        let weights = Vec::from_iter((0..count * count).map(|cell| f32::from(cell / count == cell % count)));
        let output = file.accessor(&weights, 5126, "SCALAR");
        file.animate("wave", "weights", "LINEAR", &Vec::from_iter((0..count).map(|frame| frame as f32 / 24.0)), output);
        file
    }

    pub fn view<T: bytemuck::Pod>(&mut self, values: &[T]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(values) }));
        self.buffer.extend(bytemuck::cast_slice::<_, u8>(values));
        let view = views.len() - 1;
        self.json["buffers"] = json!([{ "uri": "data.bin", "byteLength": self.buffer.len() }]);
        view
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, values: &[T], component: u32, kind: &str) -> usize {
        let view = self.view(values);
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(json!({ "bufferView": view, "componentType": component, "type": kind, "count": values.len() }));
        accessors.len() - 1
    }

    pub fn animate(&mut self, name: &str, path: &str, interpolation: &str, times: &[f32], output: usize) {
        let sampler =
            json!({ "input": self.accessor(times, 5126, "SCALAR"), "output": output, "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": path } });
        self.json["animations"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "name": name, "samplers": [sampler], "channels": [channel] }));
    }

    pub fn save(&self, sandbox: &super::Sandbox, folder: &str) {
        sandbox.write(&format!("{folder}/a.gltf"), format!("{:#}\n", self.json));
        sandbox.write(&format!("{folder}/data.bin"), &self.buffer);
    }
}
