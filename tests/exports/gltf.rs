//! glTF.

use crate::support::*;

#[test]
fn a_required_gltf_extension_is_named() {
    let (sandbox, mut file) = (Sandbox::empty(), Gltf::of(&Shape::cube()));
    file.json["extensionsRequired"] = json!(["KHR_materials_unlit", "KHR_draco_mesh_compression"]);
    file.save(&sandbox, ".");
    sandbox.try_source("a.gltf").refuses("input", &["requires KHR_draco_mesh_compression,"]);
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
