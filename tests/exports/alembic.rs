//! Alembic.

use crate::support::abc::{self, F32, F64, I32, Node, Property, U8};
use crate::support::*;

const TRANSLATE: u8 = 1 << 4;
const ROTATE_X: u8 = 4 << 4;
const ROTATE_Y: u8 = 5 << 4;
const ROTATE_Z: u8 = 6 << 4;

fn data() -> Sandbox {
    Sandbox::with_data("exports/alembic")
}

fn with_nodes(nodes: Vec<Node>, frames: usize) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("a.abc", abc::archive(nodes, 1.0 / 24.0, &[0.0], frames));
    sandbox
}

fn geometry(schema: &str, shape: &Shape, mut members: Vec<Property>) -> Node {
    let corners = shape.faces.iter().flat_map(|face| face.iter().rev().copied()).collect();
    let sizes = shape.faces.iter().map(|face| face.len() as u32).collect();
    members.extend([
        Property::array("P", "geoScope=vtx", (F32, 3), [shape.points.clone()].into_iter()),
        Property::array(".faceIndices", "", (I32, 1), [corners].into_iter()),
        Property::array(".faceCounts", "", (I32, 1), [sizes].into_iter()),
    ]);
    Node::with_schema("shape", schema, ".geom", members)
}

fn cube() -> Node {
    geometry("AbcGeom_PolyMesh_v1", &Shape::cube(), Vec::new())
}

fn xform(name: &str, operations: &[u8], values: Vec<Vec<f64>>, mut members: Vec<Property>, child: Node) -> Node {
    members.push(Property::scalar(".ops", U8, [operations.to_vec()].into_iter()));
    members.push(Property::scalar(".vals", F64, values.into_iter()));
    Node { children: vec![child], ..Node::with_schema(name, "AbcGeom_Xform_v3", ".xform", members) }
}

fn colors(scope: &str, values: Vec<Vec3>) -> Property {
    let metadata = format!("geoScope={scope};interpretation=rgb");
    Property::compound(".arbGeomParams", "", vec![Property::array("Cd", &metadata, (F32, 3), [values].into_iter())])
}

#[test]
fn maya_writes_centimetres_and_max_states_its_unit() {
    let sandbox = data();
    assert_spans(&sandbox.bake_source("maya_centimetres.abc").points(0.0), [0.0; 3], [1.0; 3]);
    assert_spans(&sandbox.bake_source("maya_crate.abc").points(0.0), [-0.5; 3], [0.5; 3]);
    assert_spans(&sandbox.bake_source("maya_crate.abc --source-scale 0.02").points(0.0), [-1.0; 3], [1.0; 3]);
    assert_spans(&sandbox.bake_source("max_inches.abc").points(0.0), [0.0; 3], [0.254; 3]);
}

#[test]
fn other_programs_keep_the_metre_with_a_warning_if_they_do_not_work_in_it() {
    let sandbox = Sandbox::empty();
    for (program, doubts) in [("Blender", 0), ("Houdini 20.5", 0), ("Cinema4D", 1), ("3ds Max 2022", 2), ("", 0)] {
        sandbox.write("a.abc", abc::stamped(Scene::of(1, |_| Shape::cube()).alembic(), program));
        let asset = sandbox.bake_source("a.abc");
        assert_spans(&asset.points(0.0), [-0.5; 3], [0.5; 3]);
        assert_eq!(asset.warnings().as_array().unwrap().len(), doubts, "{program}");
        assert_says(asset.warnings(), &["--source-scale", "--source-up"][..doubts]);
        assert_eq!(sandbox.bake_source("a.abc --source-scale 1 --source-up y").warnings(), &json!([]));
    }
}

#[test]
fn a_spin_of_over_half_a_turn_a_frame_goes_the_way_of_its_angle() {
    let sandbox = data();
    sandbox.bake_source("fast_spin.abc");
    assert_spans(&positions(&sandbox.decoded(0.5)), [-0.174, 0.0, -0.985], [0.985, 1.0, 0.0]);
}

#[test]
fn steady_spins_keep_their_pivot_and_their_way_round() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..6 {
        let (speed, parent_speed) = (random.f32() * 900.0 - 450.0, random.f32() * 200.0);
        let spin = |frame: u8| vec![1.0, 0.0, 0.0, f64::from(speed * f32::from(frame)), -1.0, 0.0, 0.0];
        let carried = |frame: u8| vec![1.0, 0.0, 0.0, f64::from(parent_speed * f32::from(frame)), -1.0, 0.0, 0.0];
        let operations = [TRANSLATE, ROTATE_Y, TRANSLATE];
        let wheel = xform("wheel", &operations, (0..12).map(spin).collect(), Vec::new(), cube());
        let axle = xform("axle", &operations, (0..12).map(carried).collect(), Vec::new(), wheel);
        let asset = with_nodes(vec![axle], 12).bake("--precision float");
        for frame in [0.3, 7.5, 10.8] {
            let moved = shift(1.0, 0.0, 0.0) * turn(Vec3::Y, (speed + parent_speed) * frame) * shift(-1.0, 0.0, 0.0);
            asset.assert_shows(frame, &Shape::cube().placed(moved).points, 0.02);
        }
    }
}

#[test]
fn angles_that_wrap_or_flip_are_no_spin() {
    for (axis, speed) in [(Vec3::Y, 25.0), (Vec3::Z, 40.0), (Vec3::X, 140.0)] {
        let angles = |frame: u8| {
            let (z, y, x) = turn(axis, speed * f32::from(frame)).to_euler(glam::EulerRot::ZYX);
            [z, y, x].map(|angle| f64::from(angle.to_degrees())).into()
        };
        let node = xform("a", &[ROTATE_Z, ROTATE_Y, ROTATE_X], (0..12).map(angles).collect(), Vec::new(), cube());
        let asset = with_nodes(vec![node], 12).bake("--fps 48 --precision float");
        for half in (0..23_u8).map(f32::from) {
            asset.assert_shows(half, &Shape::cube().placed(turn(axis, speed * half / 2.0)).points, 2e-3);
        }
    }
}

#[test]
fn a_shutter_may_be_open_for_the_whole_frame() {
    let asset = data().bake_source("full_shutter.abc");
    assert_spans(&asset.points(0.0), [0.0; 3], [1.0; 3]);
    assert_spans(&asset.points(1.0), [1.0, 0.0, 0.0], [2.0, 2.0, 1.0]);
}

#[test]
fn holes_are_left_out_with_their_attributes() {
    let shades = (0..6_u8).map(|face| Vec3::splat(f32::from(face) / 5.0)).collect();
    let holes = Property::array(".holes", "", (I32, 1), [vec![0, 3]].into_iter());
    let cage = geometry("AbcGeom_SubD_v1", &Shape::cube(), vec![holes, colors("uni", shades)]);
    let triangles = with_nodes(vec![cage], 1).bake("").triangles(0.0);
    assert_eq!(triangles.len(), 8);
    for (side, shade) in [(Vec3::X, 0.2), (Vec3::NEG_Y, 0.4), (Vec3::NEG_Z, 0.8), (Vec3::Z, 1.0)] {
        let own = Vec::from_iter(triangles.iter().filter(|triangle| triangle.area().dot(side) > 0.4));
        assert_eq!(own.len(), 2);
        assert_near(own[0].corners[0].color.x, shade, 5e-3);
    }
}

#[test]
fn face_sets_that_change_are_a_change_of_topology() {
    let sandbox = data();
    assert_eq!(sandbox.json("inspect spreading_material.abc")["objects"][0]["constant_topology"], false);
    let asset = sandbox.bake_source("spreading_material.abc");
    let ash = |frame| asset.triangles(frame).iter().filter(|triangle| triangle.material.contains("ash")).count();
    assert_eq!([0.0, 1.0, 2.0].map(ash), [2, 4, 6]);
}

#[test]
fn blender_and_maya_leave_out_the_normals_of_a_smooth_mesh() {
    let sandbox = data();
    for corner in sandbox.bake_source("blender_smooth.abc").corners(2.0) {
        assert!(degrees(corner.normal, corner.position.with_y(0.0)) < 1.0, "{corner:?}");
    }
    for (program, from_the_diagonal) in [("AbcExport", 0.0), ("Houdini", 54.7)] {
        sandbox.write("a.abc", abc::stamped(Scene::of(1, |_| Shape::cube()).alembic(), program));
        for corner in sandbox.bake_source("a.abc --source-scale 1").corners(0.0) {
            assert_near(degrees(corner.normal, corner.position), from_the_diagonal, 1.0);
        }
    }
}

#[test]
fn a_mesh_without_a_colour_takes_that_of_the_nearest_transform() {
    let at = |name, x, members, child| xform(name, &[TRANSLATE], vec![vec![x, 0.0, 0.0]], members, child);
    let tint = |color| vec![colors("con", vec![color])];
    let mut root = at("root", 0.0, tint(Vec3::X), at("a", 0.0, Vec::new(), cube()));
    root.children.push(at("b", 2.0, tint(Vec3::Y), cube()));
    root.children.push(at("c", 4.0, Vec::new(), geometry("AbcGeom_PolyMesh_v1", &Shape::cube(), tint(Vec3::Z))));
    let corners = with_nodes(vec![root], 1).bake("").corners(0.0);
    assert_eq!(corners.len(), 3 * 36);
    for corner in corners {
        assert_eq!(corner.color.truncate(), Vec3::AXES[(corner.position.x / 2.0).round() as usize]);
    }
}

#[test]
fn only_blenders_colours_are_srgb() {
    let (sandbox, scene) =
        (Sandbox::empty(), Scene::of(1, |_| Shape::triangle().with_each("Cd", |_| Vec4::splat(0.5))));
    for (program, wanted) in [("Blender", 0.214), ("Houdini", 0.5)] {
        sandbox.write("a.abc", abc::stamped(scene.alembic(), program));
        let color = sandbox.bake_source("a.abc").corners(0.0)[0].color;
        assert!(color.abs_diff_eq(Vec3::splat(wanted).extend(0.5), 5e-3), "{color} from {program}");
    }
}
