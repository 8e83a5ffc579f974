//! FBX. Blender 5.0 exported the files named `blender_*`.

mod caches;

use crate::support::*;

/// Of FBX's clock, at 24 frames a second.
const FRAME: i64 = 1_924_423_250;

fn samples() -> Sandbox {
    Sandbox::with_data("exports/fbx")
}

/// With a tetrahedron that slides by 4 m in 4 frames as `a.fbx`, to which objects and connections are added.
fn sliding(objects: &str, connections: &str) -> Sandbox {
    let sandbox = samples();
    sandbox.write("a.fbx", sandbox.text("brace_in_name.fbx"));
    add(&sandbox, "a.fbx", objects, connections);
    sandbox
}

fn add(sandbox: &Sandbox, file: &str, objects: &str, connections: &str) {
    sandbox.edit(file, "}\nConnections:  {\n", &format!("{objects}\n}}\nConnections:  {{\n{connections}\n"));
}

fn array(name: &str, values: &str) -> String {
    format!("{name}: *{} {{\na: {values}\n}}\n", values.split(',').count())
}

fn add_layer(sandbox: &Sandbox, kind: &str, mapping: &str, content: &str) {
    let layer = format!("LayerElement{kind} {{\nMappingInformationType: \"{mapping}\"\n{content}}}\n");
    sandbox.edit("a.fbx", "GeometryVersion: 124", &format!("{layer}GeometryVersion: 124"));
}

/// Keys X of a node's translation from 0 to 4 in 4 frames. The ids from `id` to `id + 3` must be free.
fn take(id: u32, name: &str, node: u32) -> (String, String) {
    let (layer, group, curve) = (id + 1, id + 2, id + 3);
    let keys = [
        ("KeyTime", &*format!("0,{}", 4 * FRAME)),
        ("KeyValueFloat", "0,4"),
        ("KeyAttrFlags", "4"),
        ("KeyAttrDataFloat", "0,0,0,0"),
        ("KeyAttrRefCount", "2"),
    ]
    .map(|(name, values)| array(name, values));
    let objects = format!(
        "AnimationStack: {id}, \"AnimStack::{name}\", \"\" {{\n}}\nAnimationLayer: {layer}, \"AnimLayer::\", \"\" {{\n}}\n\
         AnimationCurveNode: {group}, \"AnimCurveNode::T\", \"\" {{\n}}\nAnimationCurve: {curve}, \"AnimCurve::\", \"\" {{\n{}}}",
        keys.concat()
    );
    let connections = format!(
        "C: \"OO\",{layer},{id}\nC: \"OO\",{group},{layer}\nC: \"OP\",{group},{node},\"Lcl Translation\"\n\
         C: \"OP\",{curve},{group},\"d|X\""
    );
    (objects, connections)
}

fn name_program(sandbox: &Sandbox, file: &str, program: &str) {
    let info = format!(
        "FBXVersion: 7400\nSceneInfo: \"SceneInfo::GlobalInfo\", \"UserData\" {{\nProperties70: {{\n\
         P: \"LastSaved|ApplicationName\", \"KString\", \"\", \"\", \"{program}\"\n}}\n}}"
    );
    sandbox.edit(file, "FBXVersion: 7400", &info);
}

#[track_caller]
fn assert_tetrahedron_at(asset: &Asset, frame: f32, x: f32) {
    assert_spans(&asset.points(frame), [x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
}

fn uvs(asset: &Asset) -> Vec<Vec3> {
    asset.corners(0.0).iter().map(|corner| corner.uv.extend(0.0)).collect()
}

#[test]
fn only_a_visibility_of_zero_hides() {
    let asset = samples().bake_source("fade.fbx");
    assert_eq!([0.0, 1.0, 3.0, 4.0].map(|frame| asset.triangles(frame).len()), [4, 4, 4, 0]);
    let set_visibility = |sandbox: &Sandbox, value: &str| {
        let property = "P: \"DefaultAttributeIndex\"";
        sandbox.edit("a.fbx", property, &format!("P: \"Visibility\", \"Visibility\", \"\", \"A\",{value}\n{property}"));
    };
    // Files of version 5 count in percent.
    for value in ["0.9", "100"] {
        let sandbox = sliding("", "");
        set_visibility(&sandbox, value);
        assert_tetrahedron_at(&sandbox.bake_source("a.fbx"), 4.0, 4.0);
    }
    // Maya gives each animation layer a visibility without keys.
    let sandbox = sliding(
        "AnimationCurveNode: 40, \"AnimCurveNode::Visibility\", \"\" {\n}",
        "C: \"OO\",40,31\nC: \"OP\",40,2,\"Visibility\"",
    );
    set_visibility(&sandbox, "1");
    assert_tetrahedron_at(&sandbox.bake_source("a.fbx"), 4.0, 4.0);
}

#[test]
fn a_skinned_mesh_follows_its_node_as_its_program_does() {
    assert_tetrahedron_at(&samples().bake_source("skin_moved_node.fbx"), 4.0, 4.0);
    for (program, x) in [("Maya", 4.0), ("3ds Max", 0.0)] {
        let sandbox = samples();
        name_program(&sandbox, "skin_moved_node.fbx", program);
        assert_tetrahedron_at(&sandbox.bake_source("skin_moved_node.fbx"), 4.0, x);
    }
}

#[test]
fn a_group_that_carries_a_mesh_and_its_joints_moves_the_mesh_once() {
    let (sandbox, file) = (samples(), "skin_moved_node.fbx");
    name_program(&sandbox, file, "Maya");
    let pose = format!("PoseNode: {{\nNode: 40\n{}}}", array("Matrix", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"));
    let objects =
        format!("Model: 40, \"Model::rig\", \"Null\" {{\n}}\nPose: 41, \"Pose::\", \"BindPose\" {{\n{pose}\n}}");
    add(&sandbox, file, &objects, "C: \"OO\",40,0");
    for (old, new) in
        [("\"OO\",2,0", "\"OO\",2,40"), ("\"OO\",20,0", "\"OO\",20,40"), ("\"OP\",32,2,", "\"OP\",32,40,")]
    {
        sandbox.edit(file, old, new);
    }
    assert_tetrahedron_at(&sandbox.bake_source(file), 4.0, 4.0);
}

#[test]
fn a_face_without_uvs_is_no_damage_but_one_without_points_is() {
    let sandbox = samples();
    let asset = sandbox.bake_source("unmapped_face.fbx");
    let mapped = Vec::from_iter(uvs(&asset).into_iter().filter(|uv| *uv != Vec3::ZERO));
    assert_eq!((asset.triangles(0.0).len(), mapped.len()), (4, 9));
    assert_spans(&mapped, [0.25, 0.25, 0.0], [0.5, 0.5, 0.0]);
    sandbox.edit("unmapped_face.fbx", "a: 0,2,-2,", "a: 0,9,-2,");
    sandbox.try_source("unmapped_face.fbx").refuses("input", &["damaged"]);
}

#[test]
fn braces_in_names_do_not_count_and_a_text_that_is_cut_is_named() {
    let sandbox = samples();
    assert_tetrahedron_at(&sandbox.bake_source("brace_in_name.fbx"), 4.0, 4.0);
    let text = sandbox.text("brace_in_name.fbx").replace("tet{1", "tet}}");
    sandbox.write("a.fbx", &text[..text.find("AnimationStack: 30").unwrap()]);
    sandbox.try_source("a.fbx").refuses("input", &["cut short"]);
}

#[test]
fn materials_whose_names_are_in_another_encoding_stay_apart() {
    let materials = "Material: 40, \"Material::~1\", \"\" {\n}\nMaterial: 41, \"Material::~2\", \"\" {\n}";
    let sandbox = sliding(materials, "C: \"OO\",40,2\nC: \"OO\",41,2");
    add_layer(&sandbox, "Material: 0", "ByPolygon", &array("Materials", "0,0,0,1"));
    let mut bytes = sandbox.text("a.fbx").into_bytes();
    while let Some(at) = bytes.iter().position(|&byte| byte == b'~') {
        bytes.splice(at..at + 2, [0xb0 + bytes[at + 1]]);
    }
    sandbox.write("a.fbx", bytes);
    assert_eq!(sandbox.json("bake a.fbx --out out")["materials"].as_array().unwrap().len(), 2);
}

#[test]
fn constant_keys_hold_one_of_their_two_values() {
    // The flags of Autodesk's SDK for "constant", and for "constant" with "next".
    for (flags, places) in [("2", [0.0, 0.0, 0.0, 4.0]), ("258", [0.0, 4.0, 4.0, 4.0])] {
        let sandbox = sliding("", "");
        sandbox.edit("a.fbx", "KeyAttrFlags: *1 {\n\t\t\ta: 4", &format!("KeyAttrFlags: *1 {{\na: {flags}"));
        sandbox.bake_source("a.fbx");
        for (frame, x) in [0.5, 1.0, 3.5, 4.0].into_iter().zip(places) {
            assert_spans(&positions(&sandbox.decoded(frame)), [x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
        }
    }
}

#[test]
fn constant_keys_hold_in_every_cycle_of_a_repeating_curve() {
    // 0 for two frames and 4 for two, repeated, mirrored, or each time from where the last cycle ended.
    // The last key's own frame has that key's value, and a frame is held up to a cut.
    for (kind, later) in [("R", [4.0, 0.0, 4.0, 4.0]), ("M", [4.0, 4.0, 0.0, 0.0]), ("A", [4.0, 4.0, 8.0, 8.0])] {
        let sandbox = sliding("", "");
        let text = sandbox.text("a.fbx");
        let keys = &text[text.find("KeyTime").unwrap()..text.find("KeyAttrRefCount").unwrap()];
        let steps = [
            format!("Post-Extrapolation: {{\nType: {kind}\nRepetition: -1\n}}\n"),
            array("KeyTime", &format!("0,{},{}", 2 * FRAME, 4 * FRAME)),
            array("KeyValueFloat", "0,4,4"),
            array("KeyAttrFlags", "2"),
            array("KeyAttrDataFloat", "0,0,0,0"),
        ];
        sandbox.edit("a.fbx", keys, &steps.concat());
        sandbox.edit("a.fbx", "a: 2\n\t\t}\n\t}", "a: 3\n}\n}");
        sandbox.edit("a.fbx", &format!("\"\",{}", 4 * FRAME), &format!("\"\",{}", 8 * FRAME));
        sandbox.bake_source("a.fbx");
        for (frame, x) in [0.0, 0.0, 4.0, 4.0].into_iter().chain(later).enumerate() {
            assert_spans(&positions(&sandbox.decoded(frame as f32 + 0.5)), [x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
        }
    }
}

/// Gives the sliding tetrahedron's take a layer that adds as much again to a property.
fn layered(property: &str, switch: &str) -> Sandbox {
    let (objects, connections) = take(50, "", 2);
    let properties = format!("Layer::\", \"\" {{\nProperties70: {{\nP: \"{switch}\", \"bool\", \"\", \"\",1\n}}\n");
    let objects = objects[objects.find("AnimationLayer").unwrap()..].replace("Layer::\", \"\" {\n", &properties);
    let sandbox = sliding(&objects, &connections.replace("C: \"OO\",51,50\n", "").replace("Lcl Translation", property));
    // Layers lie in the order of their connections.
    sandbox.edit("a.fbx", "C: \"OO\",31,30", "C: \"OO\",31,30\nC: \"OO\",51,30");
    sandbox
}

#[test]
fn a_layer_plays_unless_it_is_muted_or_another_is_solo() {
    for (switch, x) in [("Lock", 8.0), ("Solo", 8.0), ("Mute", 4.0)] {
        assert_tetrahedron_at(&layered("Lcl Translation", switch).bake_source("a.fbx"), 4.0, x);
    }
    let sandbox = layered("Lcl Translation", "Lock");
    let solo =
        "AnimationLayer: 60, \"AnimLayer::\", \"\" {\nProperties70: {\nP: \"Solo\", \"bool\", \"\", \"\",1\n}\n}";
    add(&sandbox, "a.fbx", solo, "");
    sandbox.edit("a.fbx", "C: \"OO\",32,31", "C: \"OO\",60,30\nC: \"OO\",32,31");
    assert_tetrahedron_at(&sandbox.bake_source("a.fbx"), 4.0, 4.0);
}

#[test]
fn a_layer_that_blends_quaternions_in_another_order_than_xyz_is_named() {
    for order in [0, 2] {
        let (sandbox, property) = (layered("Lcl Rotation", "Lock"), "P: \"DefaultAttributeIndex\"");
        let stated = format!("P: \"RotationOrder\", \"enum\", \"\", \"\",{order}\n{property}");
        sandbox.edit("a.fbx", property, &format!("P: \"RotationActive\", \"bool\", \"\", \"\",1\n{stated}"));
        let warnings = sandbox.bake_source("a.fbx").warnings().to_string();
        assert_eq!(warnings.contains("/tet{1: animation layers"), order != 0, "{warnings}");
    }
}

#[test]
fn faces_that_are_holes_are_left_out() {
    let sandbox = sliding("", "");
    add_layer(&sandbox, "Hole: 0", "ByPolygon", &array("Hole", "0,0,0,1"));
    let triangles = sandbox.bake_source("a.fbx").triangles(0.0);
    assert_eq!(triangles.len(), 3);
    // The slanted face is the only one that looks up an axis.
    assert!(triangles.iter().all(|triangle| triangle.area().max_element() < 0.01));
}

#[test]
fn a_display_layer_that_is_off_hides_its_nodes_and_those_below() {
    for (shows, triangles) in [(1, 12), (0, 4)] {
        let objects = format!(
            "Model: 40, \"Model::proxy\", \"Mesh\" {{\n}}\nModel: 41, \"Model::child\", \"Mesh\" {{\n}}\n\
             CollectionExclusive: 42, \"DisplayLayer::rig\", \"DisplayLayer\" {{\nProperties70: {{\n\
             P: \"Show\", \"bool\", \"\", \"\",{shows}\n}}\n}}"
        );
        let connections = "C: \"OO\",40,0\nC: \"OO\",41,40\nC: \"OO\",1,40\nC: \"OO\",1,41\nC: \"OO\",40,42";
        assert_eq!(sliding(&objects, connections).bake_source("a.fbx").triangles(0.0).len(), triangles);
    }
}

#[test]
fn uvs_are_those_that_the_diffuse_texture_is_read_with() {
    let texture = r#"Material: 40, "Material::print", "" {
        }
        Texture: 41, "Texture::print", "" {
            Properties70: {
                P: "UVSet", "KString", "", "", "second"
                P: "Translation", "Vector", "", "A",0.5,0,0
                P: "Scaling", "Vector", "", "A",2,4,1
            }
        }"#;
    let sandbox = sliding(texture, "C: \"OO\",40,2\nC: \"OP\",41,40,\"DiffuseColor\"");
    for (kind, name, uvs) in [("UV: 0", "first", "0,0,9,0,0,9,9,9"), ("UV: 1", "second", "0,0,1,0,0,1,1,1")] {
        add_layer(&sandbox, kind, "ByVertice", &format!("Name: \"{name}\"\n{}", array("UV", uvs)));
    }
    assert_spans(&uvs(&sandbox.bake_source("a.fbx")), [0.5, 0.0, 0.0], [2.5, 4.0, 0.0]);
}

#[test]
fn blenders_colours_are_linear_and_its_mapping_is_applied() {
    let asset = samples().bake_source("blender_painted.fbx");
    for corner in asset.corners(0.0) {
        assert!(corner.color.abs_diff_eq(vec4(0.2, 0.05, 0.5, 1.0), 0.005), "{corner:?}");
    }
    // Its Mapping node scales the unit square by (2, 4), turns it by 90° and moves it by (0.25, 0.5).
    assert_spans(&uvs(&asset), [-3.75, 0.5, 0.0], [0.25, 2.5, 0.0]);
}

#[test]
fn authored_normals_stay_under_a_blend_shape() {
    let asset = samples().bake_source("55_faceted_blend_shape.fbx");
    for triangle in [0.0, 6.0].into_iter().flat_map(|frame| asset.triangles(frame)) {
        assert!(triangle.corners.iter().all(|corner| degrees(corner.normal, triangle.area()) < 1.0), "{triangle:?}");
    }
}

#[test]
fn smoothing_groups_and_hard_edges_shade_a_mesh_without_normals() {
    // The faces look down -Z, -Y and -X, and the fourth is slanted. Only the first two are smooth with each other.
    let by_edge = array("Smoothing", "0,0,1,0,0,0");
    for (mapping, content) in [("ByPolygon", array("Smoothing", "1,3,4,0")), ("ByEdge", by_edge)] {
        let sandbox = sliding("", "");
        sandbox.edit("a.fbx", "GeometryVersion", &format!("{}GeometryVersion", array("Edges", "0,1,2,4,5,7")));
        add_layer(&sandbox, "Smoothing: 0", mapping, &content);
        for triangle in sandbox.bake_source("a.fbx").triangles(0.0) {
            for corner in triangle.corners {
                let is_shared = triangle.area().x.abs() < 0.1 && corner.position.y + corner.position.z < 0.1;
                let wanted = if is_shared { vec3(0.0, -1.0, -1.0) } else { triangle.area() };
                assert!(degrees(corner.normal, wanted) < 1.0, "{mapping}: {corner:?}");
            }
        }
    }
}

#[test]
fn a_constraint_is_named_unless_it_was_baked() {
    let constraint = "Model: 40, \"Model::prop\", \"Mesh\" {\n}\nConstraint: 41, \"Constraint::\", \"Parent-Child\" {\n\
                      Type: \"Parent-Child\"\n}";
    for (node, is_named) in [(40, true), (2, false)] {
        let connections = format!("C: \"OO\",40,0\nC: \"OO\",1,40\nC: \"OP\",{node},41,\"Constrained object (Child)\"");
        let warnings = sliding(constraint, &connections).bake_source("a.fbx").warnings().to_string();
        assert_eq!(warnings.contains("constraints are not played"), is_named, "{warnings}");
    }
}

#[test]
fn takes_of_different_objects_play_together() {
    let (objects, connections) = take(50, "Other", 40);
    let sandbox = sliding(
        &format!("Model: 40, \"Model::twin\", \"Mesh\" {{\n}}\n{objects}"),
        &format!("C: \"OO\",40,0\nC: \"OO\",1,40\n{connections}"),
    );
    let asset = sandbox.bake_source("a.fbx");
    assert_tetrahedron_at(&asset, 2.0, 2.0);
    assert_eq!(asset.triangles(2.0).len(), 8);
    assert_spans(&sandbox.bake_source("a.fbx --clip Other").points(4.0), [0.0; 3], [5.0, 1.0, 1.0]);
}

#[test]
fn blenders_export_of_all_actions_plays_each_on_its_own_object() {
    let sandbox = samples();
    let crates = |heights: [f32; 3]| {
        Shape::merged((0..3).map(|k| Shape::cube().placed(shift(2.0 * k as f32, heights[k], 0.0)))).points
    };
    // The first two start at one height, so only names tell their actions apart. The third's was renamed.
    let asset = sandbox.bake_source("blender_all_actions.fbx");
    asset.assert_shows(4.0, &crates([1.0, 2.0, 3.0]), 5e-3);
    assert_says(asset.warnings(), &["/Crate0", "All Actions and NLA Strips off"]);
    assert!(!asset.warnings().to_string().contains("--clip"));
    assert_eq!(sandbox.json("inspect blender_all_actions.fbx")["clips"].as_array().unwrap().len(), 1);
    sandbox.bake_source("blender_all_actions.fbx --clip Crate1Action").assert_shows(
        4.0,
        &crates([0.0, 2.0, 1.0]),
        5e-3,
    );

    // Exported as the warning says. The second of two crates rises from the eleventh frame on.
    let asset = sandbox.bake_source("blender_scene.fbx");
    assert_spans(&asset.points(9.0), [-0.5; 3], [2.5, 1.5, 0.5]);
    assert_spans(&asset.points(14.0), [-0.5, 0.5, -0.5], [2.5, 2.5, 0.5]);
}
