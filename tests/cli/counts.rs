//! A source past a stated count is refused before its memory is taken.

use std::fs::File;

use crate::support::*;

const POINTS: [&str; 2] = ["points", "the limit is 50000000"];
const OBJECTS: [&str; 2] = ["objects", "the limit is 1000000"];

/// In less address space than 50 million points or a million objects take.
#[track_caller]
fn refuses(sandbox: &Sandbox, source: &str, words: &[&str]) {
    let mut command = sandbox.limited("-v 400000", &format!("bake {source} --dry-run --json"));
    finish(command.env("VATKIT_THREADS", "1")).refuses("limit", &[&[source], words].concat());
}

/// Followed by zeros that take no room on the disk.
fn write_sparse(sandbox: &Sandbox, name: &str, header: &[u8]) {
    sandbox.write(name, header);
    File::options().write(true).open(sandbox.path(name)).unwrap().set_len(600_001_000).unwrap();
}

fn gltf(nodes: &str, points: usize) -> String {
    let accessors = json!([{ "componentType": 5126, "count": points, "type": "VEC3" }]);
    let meshes = json!([{ "primitives": [{ "attributes": { "POSITION": 0 } }] }]);
    format!(r#"{{"asset": {{"version": "2.0"}}, "accessors": {accessors}, "meshes": {meshes}, "nodes": [{nodes}]}}"#)
}

#[test]
fn too_many_points() {
    let sandbox = Sandbox::empty();
    let pc2 = [1, 50_000_001, 0, 1_f32.to_bits(), 1].map(u32::to_le_bytes);
    write_sparse(&sandbox, "a.pc2", &[b"POINTCACHE2\0", pc2.as_flattened()].concat());
    write_sparse(&sandbox, "a.mdd", [1, 50_000_001, 0].map(u32::to_be_bytes).as_flattened());
    let properties = ["x", "y", "z"].map(|axis| format!("property float {axis}\n")).concat();
    let ply = format!("ply\nformat binary_little_endian 1.0\nelement vertex 50000001\n{properties}end_header\n");
    write_sparse(&sandbox, "a.ply", ply.as_bytes());
    // Neither would parse to its end.
    sandbox.write("a.geo", r#"["fileversion", "20.5", "pointcount", 50000001, "vertexcount""#);
    sandbox.write("a.bgeo", [&b"\x7fNSJb[\x27\x0apointcount\x13"[..], &50_000_001_u32.to_le_bytes()].concat());
    sandbox.write("a.gltf", gltf(r#"{"mesh": 0}"#, 50_000_001));
    sandbox.write("copies.gltf", gltf(&[r#"{"mesh": 0}"#; 5001].join(","), 10_002));
    sandbox.write("a.usda", instancer(5001, &Shape::grid(99, 99, |uv| uv.extend(0.0))));
    for source in ["a.pc2", "a.mdd", "a.ply", "a.geo", "a.bgeo", "a.gltf", "copies.gltf", "a.usda"] {
        refuses(&sandbox, source, &POINTS);
    }
}

#[test]
fn too_many_objects() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.gltf", gltf(&vec![r#"{"mesh":0}"#; 1_000_001].join(","), 3));
    let triangle = Shape::grid(1, 1, |uv| uv.extend(0.0));
    let indices = |count: usize| format!("protoIndices = {:?}", vec![0; count]);
    sandbox.write("a.usda", instancer(2, &triangle).replace(&indices(2), &indices(1_000_001)));
    let outer = instancer(1001, &triangle);
    let inner = outer[outer.find("def ").unwrap()..].replace("</i/p>", "</i/p/i/p>");
    let start = outer.find("def Xform \"p\" {\n").unwrap();
    sandbox.write("nested.usda", format!("{}def Xform \"p\" {{\n{inner}}}\n}}\n", &outer[..start]));
    for source in ["a.gltf", "a.usda", "nested.usda"] {
        refuses(&sandbox, source, &OBJECTS);
    }
}

#[test]
fn too_deep_a_hierarchy() {
    let (sandbox, depth) = (Sandbox::empty(), 20_000);
    sandbox.write("a.usda", format!("#usda 1.0\n{}{}", "def Xform \"x\" {\n".repeat(depth), "}\n".repeat(depth)));
    let nodes: String = (1..=depth).map(|child| format!(r#"{{"children": [{child}]}},"#)).collect();
    sandbox.write("a.gltf", gltf(&(nodes + r#"{"mesh": 0}"#), 3));
    for source in ["a.usda", "a.gltf"] {
        refuses(&sandbox, source, &["over 256 deep"]);
    }
}
