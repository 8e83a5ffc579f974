//! glTF. The files named `crate_*` are one export of Blender's, compressed by Google's Draco and by gltfpack.

use crate::support::*;

const FLOAT: u32 = 5126;

fn samples() -> Sandbox {
    Sandbox::with_data("exports/gltf")
}

fn uvs(asset: &Asset) -> Vec<Vec3> {
    asset.corners(0.0).iter().map(|corner| corner.uv.extend(0.0)).collect()
}

/// Keys anything at 0 and at 1/6 s, which are frames 0 and 4.
fn key_pointer(file: &mut Gltf, name: &str, pointer: &str, interpolation: &str, output: usize) {
    file.animate(name, "pointer", interpolation, &[0.0, 1.0 / 6.0], output);
    let animation = file.json["animations"].as_array_mut().unwrap().last_mut().unwrap();
    animation["channels"][0]["target"] =
        json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
}

#[test]
fn a_required_gltf_extension_is_named() {
    let (sandbox, mut file) = (Sandbox::empty(), Gltf::of(&Shape::cube()));
    file.json["extensionsRequired"] = json!(["KHR_materials_unlit", "KHR_gaussian_splatting"]);
    file.save(&sandbox, ".");
    sandbox.try_source("a.gltf").refuses("input", &["requires KHR_gaussian_splatting,"]);
}

#[test]
fn the_first_version_is_named_and_not_called_damaged() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.gltf", r#"{"asset": {"version": "1.0"}, "accessors": {}}"#);
    sandbox.write("a.glb", b"glTF\x01\0\0\0\x16\0\0\0\x02\0\0\0\0\0\0\0{}");
    for file in ["a.gltf", "a.glb"] {
        assert!(!sandbox.try_source(file).refuses("input", &["glTF 1"]).to_string().contains("damaged"));
    }
}

#[test]
fn whatever_the_schema_allows_is_read() {
    for file in ["animation_pointer.gltf", "empty_scene.gltf", "integer_as_decimal.gltf"] {
        assert_spans(&samples().bake_source(file).points(4.0), [4.0, 0.0, 0.0], [5.0, 1.0, 1.0]);
    }
}

#[test]
fn uvs_are_those_that_the_base_colour_is_read_with() {
    for file in ["texture_transform.gltf", "44_packed_uvs.glb", "45_maps_on_second_set.glb"] {
        assert_spans(&uvs(&samples().bake_source(file)), [0.0; 3], [1.0, 1.0, 0.0]);
    }
    // Its Mapping node scales the unit square by (2, 4), turns it by 90° and moves it by (0.25, 0.5).
    assert_spans(&uvs(&samples().bake_source("blender_mapping.glb")), [-3.75, 0.5, 0.0], [0.25, 2.5, 0.0]);
}

#[test]
fn an_animation_for_each_object_plays_as_one_scene() {
    let sandbox = samples();
    let asset = sandbox.bake_source("43_action_per_object.glb");
    let crates = [0.0, 1.0, 2.0].map(|k| Shape::cube().placed(shift(2.0 * k, k + 1.0, 0.0)));
    asset.assert_shows(12.0, &Shape::merged(crates).points, 5e-3);
    assert_eq!(asset.warnings(), &json!([]));
    let points = sandbox.bake_source("action_per_object.gltf").points(4.0);
    assert_spans(&points, [4.0, 0.0, 0.0], [5.0, 5.0, 1.0]);
}

#[test]
fn draco_is_decoded() {
    let asset = samples().bake_source("64_draco.glb");
    assert_spans(&asset.points(0.0), [-0.5; 3], [0.5; 3]);
    assert_spans(&asset.points(12.0), [-0.5, 0.5, -0.5], [0.5, 1.5, 0.5]);
}

#[test]
fn compressed_files_keep_their_motion_normals_uvs_and_colours() {
    let truth = Shape::cube().placed(shift(0.0, 1.0, 0.0) * turn(Vec3::Y, 45.0));
    for file in ["crate_draco.glb", "crate_meshopt_ext.glb", "crate_meshopt_khr.glb"] {
        let asset = samples().bake_source(file);
        asset.assert_shows(4.0, &truth.points, 5e-3);
        assert_spans(&uvs(&asset), [0.0; 3], [1.0, 1.0, 0.0]);
        assert_eq!(asset.triangles(4.0).len(), 12);
        for triangle in asset.triangles(4.0) {
            assert!(triangle.area().dot(triangle.centre() - Vec3::Y) > 0.0, "{file}");
            for corner in triangle.corners {
                assert!(degrees(corner.normal, triangle.area()) < 2.0, "{file}: {corner:?}");
                assert!(corner.color.abs_diff_eq(vec4(0.2, 0.05, 0.5, 1.0), 0.015), "{file}: {corner:?}");
            }
        }
    }
}

#[test]
fn damaged_or_cut_compressed_data_gives_a_bake_or_a_plain_error() {
    let (sandbox, mut random) = (samples(), fastrand::Rng::with_seed(4));
    for file in ["crate_draco.glb", "crate_meshopt_khr.glb"] {
        let whole = std::fs::read(sandbox.path(file)).unwrap();
        let data = 28 + u32::from_le_bytes(whole[12..16].try_into().unwrap()) as usize;
        for _ in 0..20 {
            let mut bytes = whole.clone();
            (0..2).for_each(|_| bytes[random.usize(data..whole.len())] = random.u8(..));
            sandbox.write("a.glb", bytes);
            let outcome = sandbox.try_source("a.glb");
            assert!(matches!(outcome.status, Some(0 | 1)) && outcome.json()["error"]["code"] != "internal");
        }
        for cut in [6, 14, data - 20, data - 4, whole.len() - 1] {
            sandbox.write("a.glb", &whole[..cut]);
            sandbox.try_source("a.glb").refuses("input", &["cut short"]);
        }
    }
}

#[test]
fn instances_are_placed_below_their_node_and_have_their_own_colours() {
    let crates = [2.0, 4.0, 6.0].map(|x| Shape::cube().placed(shift(x, 1.0, 0.0)));
    samples().bake_source("63_gpu_instances.glb").assert_shows(12.0, &Shape::merged(crates).points, 5e-3);

    let (sandbox, mut file) = (Sandbox::empty(), Gltf::of(&Shape::triangle()));
    let attributes = json!({
        "TRANSLATION": file.accessor(&[Vec3::ZERO, Vec3::X * 5.0], FLOAT, "VEC3"),
        "ROTATION": file.accessor(&[Quat::IDENTITY, Quat::from_rotation_z(90_f32.to_radians())], FLOAT, "VEC4"),
        "SCALE": file.accessor(&[Vec3::ONE, vec3(2.0, 1.0, 1.0)], FLOAT, "VEC3"),
        "_COLOR_0": file.accessor(&[Vec3::X, Vec3::Z], FLOAT, "VEC3"),
    });
    file.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    file.json["nodes"][0]["scale"] = json!([1, 3, 1]);
    file.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    file.save(&sandbox, ".");
    let asset = sandbox.bake_source("a.gltf");
    assert_spans(&asset.points(0.0), [0.0; 3], [5.0, 6.0, 0.0]);
    for corner in asset.corners(0.0) {
        let wanted = if corner.position.x < 3.0 { Vec3::X } else { Vec3::Z };
        assert!(corner.color.truncate().abs_diff_eq(wanted, 0.01), "{corner:?}");
    }
}

#[test]
fn step_keys_hold_until_the_next() {
    let sandbox = samples();
    sandbox.bake_source("65_stepped_keys.glb");
    for (frame, x) in [(2.0, 0.0), (2.5, 0.0), (3.0, 5.0), (5.5, 5.0), (6.0, 10.0)] {
        assert_spans(&positions(&sandbox.decoded(frame)), [x - 0.5, -0.5, -0.5], [x + 0.5, 0.5, 0.5]);
    }
}

#[test]
fn pointers_move_morph_and_hide_nodes_and_those_on_materials_are_named() {
    let (sandbox, mut file) = (Sandbox::empty(), Gltf::of(&Shape::triangle()));
    let lift = file.accessor(&[Vec3::Z; 3], FLOAT, "VEC3");
    file.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": lift }, { "POSITION": lift }]);
    file.json["materials"] = json!([{ "name": "glow" }]);
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    file.json["nodes"] = json!([
        { "mesh": 0 },
        { "children": [2], "extensions": hidden },
        { "mesh": 0, "translation": [0, 5, 0] },
        { "mesh": 0, "translation": [0, -5, 0], "extensions": hidden },
    ]);
    let slide = file.accessor(&[Vec3::ZERO, Vec3::X * 4.0], FLOAT, "VEC3");
    let (rise, show) = (file.accessor(&[0.0_f32, 2.0], FLOAT, "SCALAR"), file.accessor(&[0_u8, 1], 5121, "SCALAR"));
    key_pointer(&mut file, "slide", "/nodes/0/translation", "LINEAR", slide);
    key_pointer(&mut file, "rise", "/nodes/0/weights/1", "LINEAR", rise);
    key_pointer(&mut file, "fade", "/materials/0/alphaCutoff", "LINEAR", rise);
    key_pointer(&mut file, "show", "/nodes/1/extensions/KHR_node_visibility/visible", "STEP", show);
    file.save(&sandbox, ".");
    let asset = sandbox.bake_source("a.gltf --precision float");
    assert_spans(&asset.points(2.0), [2.0, 0.0, 1.0], [3.0, 1.0, 1.0]);
    assert_spans(&asset.points(4.0), [0.0; 3], [5.0, 6.0, 2.0]);
    assert_says(asset.warnings(), &["glow: keys on a material"]);
}

#[test]
fn a_mesh_without_normals_is_flat() {
    let sandbox = Sandbox::empty();
    Gltf::of(&Shape::grid(3, 1, |uv| vec3(uv.x, uv.y, 0.5 * uv.x * uv.x))).save(&sandbox, ".");
    for triangle in sandbox.bake_source("a.gltf").triangles(0.0) {
        assert!(triangle.corners.iter().all(|corner| degrees(corner.normal, triangle.area()) < 1.0), "{triangle:?}");
    }
}

#[test]
fn authored_normals_follow_a_morph_without_any_and_stay_smooth_across_a_seam() {
    // Two triangles that meet along the Y axis without sharing points, and fold up by 45° and by 0°.
    let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ZERO, Vec3::Y, Vec3::NEG_X];
    let (sandbox, mut file) =
        (Sandbox::empty(), Gltf::of(&Shape::new(points.into(), vec![vec![0, 1, 2], vec![3, 4, 5]])));
    let (leaning, fold) = (vec3(0.0, 0.6, 0.8), turn(Vec3::Y, -45.0));
    let offsets = points.map(|point| if point.x > 0.0 { fold.transform_point3(point) - point } else { Vec3::ZERO });
    let (normals, moved) = (file.accessor(&[leaning; 6], FLOAT, "VEC3"), file.accessor(&offsets, FLOAT, "VEC3"));
    file.json["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = normals.into();
    file.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": moved }]);
    let weights = file.accessor(&[0.0_f32, 1.0], FLOAT, "SCALAR");
    file.animate("fold", "weights", "LINEAR", &[0.0, 1.0 / 6.0], weights);
    file.save(&sandbox, ".");
    let asset = sandbox.bake_source("a.gltf --mode soft --precision float");
    assert!(asset.corners(0.0).iter().all(|corner| degrees(corner.normal, leaning) < 1.0));
    for corner in asset.corners(4.0) {
        let share = if corner.position.x.abs() < 0.1 { 0.5 } else { f32::from(corner.position.x > 0.0) };
        assert!(degrees(corner.normal, turn(Vec3::Y, -45.0 * share).transform_vector3(leaning)) < 1.0, "{corner:?}");
    }

    // Offsets of zero say that the normals stay.
    let zeros = file.accessor(&[Vec3::ZERO; 6], FLOAT, "VEC3");
    file.json["meshes"][0]["primitives"][0]["targets"][0]["NORMAL"] = zeros.into();
    file.save(&sandbox, ".");
    let asset = sandbox.bake_source("a.gltf --mode soft --precision float");
    assert!(asset.corners(4.0).iter().all(|corner| degrees(corner.normal, leaning) < 1.0));
}

#[test]
fn gltf_keys_follow_the_formulas_of_its_specification() {
    let (sandbox, mut file) = (Sandbox::empty(), Gltf::of(&Shape::triangle()));
    let ends = file.accessor(&[Vec3::ZERO, Vec3::X * 4.0], 5126, "VEC3");
    // Leaving at 3 a second, and arriving at rest.
    let curve = file.accessor(&[0.0, 0.0, 3.0, 0.0, 4.0, 0.0].map(|x| Vec3::X * x), 5126, "VEC3");
    let quarter_turn = file.accessor(&[[0_i16, 0, 0, 32767], [0, 0, 23170, 23170]], 5122, "VEC4");
    file.json["accessors"][quarter_turn]["normalized"] = true.into();
    for (name, output) in [("STEP", ends), ("LINEAR", ends), ("CUBICSPLINE", curve)] {
        file.animate(name, "translation", name, &[0.0, 2.0], output);
    }
    file.animate("turn", "rotation", "LINEAR", &[0.0, 2.0], quarter_turn);
    // The third point moves to (0, 2, 0).
    let (indices, values) = (file.view(&[2_u32]), file.view(&[Vec3::Y * 2.0]));
    file.json["accessors"][1]["sparse"] = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5125 }, "values": { "bufferView": values } });
    file.save(&sandbox, ".");
    // A quarter of the way: 2 s × 3 × (t³ - 2t² + t) + 4 × (3t² - 2t³).
    let moves = [shift(0.0, 0.0, 0.0), shift(1.0, 0.0, 0.0), shift(0.84375 + 0.625, 0.0, 0.0), turn(Vec3::Z, 22.5)];
    for (clip, moved) in ["STEP", "LINEAR", "CUBICSPLINE", "turn"].into_iter().zip(moves) {
        let asset = sandbox.bake_source(&format!("a.gltf --clip {clip} --precision float"));
        assert_eq!(asset.manifest["frame_count"], 49);
        asset.assert_shows(
            12.0,
            &[Vec3::ZERO, Vec3::X, Vec3::Y * 2.0].map(|point| moved.transform_point3(point)),
            2e-3,
        );
    }
}
