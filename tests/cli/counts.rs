//! A source past a stated count is refused before its memory is taken.

use std::fs::File;

use crate::support::*;

const MAYA: &str = "tests/data/exports/fbx/tiny";
const POINTS: [&str; 2] = ["points", "the limit is 50000000"];
const OBJECTS: [&str; 2] = ["objects", "the limit is 1000000"];

/// In less address space than 50 million points or a million objects take.
#[track_caller]
fn refuses(sandbox: &Sandbox, arguments: &str, words: &[&str]) {
    let mut command = sandbox.limited("-v 400000", &format!("bake {arguments} --dry-run --json"));
    let source = arguments.split(' ').next().unwrap();
    finish(command.env("VATKIT_THREADS", "1")).refuses("limit", &[&[source], words].concat());
}

/// Followed by zeros that take no room on the disk.
fn write_sparse(sandbox: &Sandbox, name: &str, header: &[u8]) {
    sandbox.write(name, header);
    File::options().write(true).open(sandbox.path(name)).unwrap().set_len(600_010_000).unwrap();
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
    // Each states the length of an array of points that it once had.
    let (mut alembic, bytes) = (Scene::of(1, |_| Shape::triangle().map(|p| p + 0.123)).alembic(), 12 * 50_000_001);
    let start = alembic.windows(4).position(|number| number == 0.123_f32.to_le_bytes()).unwrap();
    alembic[start - 24..][..8].copy_from_slice(&(16 + u64::from(bytes)).to_le_bytes());
    write_sparse(&sandbox, "a.abc", &alembic);
    let mut maya = std::fs::read(in_repository(&format!("{MAYA}.mc"))).unwrap();
    for (at, number) in [(0x34, bytes + 0x3c), (0x68, 50_000_001), (0x70, bytes)] {
        maya[at..][..4].copy_from_slice(&u32::to_be_bytes(number));
    }
    sandbox
        .write("a.xml", std::fs::read_to_string(in_repository(&format!("{MAYA}.xml"))).unwrap().replace("1000", "0"));
    write_sparse(&sandbox, "a.mc", &maya[..0x74]);
    File::options().write(true).open(sandbox.path("a.mc")).unwrap().set_len(0x74 + u64::from(bytes)).unwrap();
    sandbox.write(
        "a.fbx",
        "Objects: {\n\tGeometry: 1, \"Geometry::g\", \"Mesh\" {\n\t\tVertices: *150000003 {\n}\n}\n}\n",
    );
    let baked = Sandbox::with(&stock::cloth(2));
    baked.bake("");
    let mut fbx = std::fs::read(baked.path("out/geo/a_mesh.fbx")).unwrap();
    let start = fbx.windows(9).position(|name| name == b"Verticesd").unwrap();
    fbx[start + 9..][..4].copy_from_slice(&150_000_003_u32.to_le_bytes());
    sandbox.write("binary.fbx", fbx);
    for source in [
        "a.fbx",
        "binary.fbx",
        "a.abc",
        "a.xml --mode sprite",
        "a.pc2",
        "a.mdd",
        "a.ply",
        "a.geo",
        "a.bgeo",
        "a.gltf",
        "copies.gltf",
        "a.usda",
    ] {
        refuses(&sandbox, source, &POINTS);
    }
}

#[test]
fn too_many_points_in_obj() {
    // The format states no count, so there is room for the file, but not for its points as well.
    let sandbox = Sandbox::empty();
    write_sparse(&sandbox, "a.obj", &b"v \n".repeat(50_000_001));
    let mut command = sandbox.limited("-v 1000000", "bake a.obj --dry-run --json");
    finish(command.env("VATKIT_THREADS", "1")).refuses("limit", &POINTS);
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
    sandbox.write("a.fbx", format!("Objects: {{\n{}}}\n", "\tModel: 1 {}\n".repeat(1_000_001)));
    for source in ["a.fbx", "a.gltf", "a.usda", "nested.usda"] {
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

#[test]
fn a_hierarchy_just_within_the_limit_is_baked_and_one_past_it_is_not() {
    for (depth, fits) in [(254, true), (257, false)] {
        let sandbox = Sandbox::empty();
        let leaf = mesh("leaf", |_| Shape::triangle());
        sandbox.write(
            "a.abc",
            Scene::new(1, [(0..depth).fold(leaf, |inner, _| group("g", |_| Mat4::IDENTITY).child(inner))]).alembic(),
        );
        let leaf = "def Mesh \"m\" {\nint[] faceVertexCounts = [3]\nint[] faceVertexIndices = [0, 1, 2]\n\
                    point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]\n}\n";
        sandbox.write(
            "a.usda",
            format!("#usda 1.0\n{}{leaf}{}", "def Xform \"x\" {\n".repeat(depth), "}\n".repeat(depth)),
        );
        let models: String =
            (1..=depth + 1).map(|id| format!("Model: {id}, \"Model::n\", \"Null\" {{\n}}\n")).collect();
        let links: String = (1..=depth + 1).map(|id| format!("C: \"OO\",{id},{}\n", id - 1)).collect();
        let geometry = "Geometry: 9999, \"Geometry::g\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n";
        let last = depth + 1;
        sandbox.write("a.fbx", format!("; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nObjects: {{\n{geometry}{models}}}\nConnections: {{\n{links}C: \"OO\",9999,{last}\n}}\n"));
        for source in ["a.abc", "a.usda", "a.fbx"] {
            if fits {
                assert_eq!(sandbox.json(&format!("bake {source} --dry-run"))["frame_count"], 1);
            } else {
                refuses(&sandbox, source, &["over 256 deep"]);
            }
        }
    }
}

#[test]
fn too_many_files_in_a_sequence() {
    let sandbox = Sandbox::empty();
    sandbox.write("frames/f_000000.obj", "v 0 0 0\n");
    for frame in 1..=100_000 {
        File::create(sandbox.path(&format!("frames/f_{frame:06}.obj"))).unwrap();
    }
    refuses(&sandbox, "frames", &["100001 frames", "the limit is 100000"]);
}
