//! Houdini's geometry.

use crate::support::*;

fn numeric(name: &str, values: &[f32]) -> Value {
    json!([["type", "numeric", "name", name], ["size", values.len(), "values", ["tuples", [values]]]])
}

/// One packed primitive at (5, 0, 0).
fn packed(kind: &str, parameters: Value, mut attributes: Vec<Value>) -> Value {
    attributes.insert(0, geo_vectors("P", &[Vec3::X * 5.0]));
    let mut document =
        geo_document(&[&0], 1, attributes, vec![json!([["type", kind], ["parameters", parameters, "vertex", 0]])]);
    let shared = json!(["PackedGeometry", ["gu:embeddedgeo", "k", wedge().geo()]]);
    document.as_array_mut().unwrap().extend([json!("sharedprimitivedata"), shared]);
    document
}

fn wedge() -> Shape {
    Shape::polygon(&[Vec3::X, Vec3::Y * 2.0, Vec3::Z * 3.0])
}

#[test]
fn a_nan_in_a_text_is_no_damage() {
    let sandbox = Sandbox::empty();
    for word in ["nan", "-nan", "inf", "-Infinity"] {
        let attributes =
            vec![geo_vectors("P", &[Vec3::X * 5.0]), numeric("heat \" nan", &[1.0]), numeric("w", &[77.5])];
        let text = geo_document(&[], 0, attributes, Vec::new()).to_string();
        sandbox.write("a.geo", text.replace("77.5", word));
        assert!(sandbox.json("inspect a.geo").to_string().contains(r#"heat \" nan"#));
        sandbox.write("a.geo", text.replace("5.0", word));
        sandbox.try_source("a.geo").refuses("input", &["finite"]);
    }
}

#[test]
fn a_packed_disk_name_takes_its_frame() {
    let sandbox = Sandbox::with_data("exports/houdini");
    assert_spans(&sandbox.bake_source("packed_disk_frame.geo").points(0.0), [5.0, 0.0, 0.0], [6.0, 1.0, 1.0]);
    for (name, expands, file) in [
        ("b.$F4.geo", true, "geo/sim/b.0012.geo"),
        ("c${F3}_$FF.geo", true, "geo/sim/c012_12.geo"),
        ("$HIP/geo/parts/d.$F.geo", true, "geo/parts/d.12.geo"),
        ("e.$F.geo", false, "geo/sim/e.$F.geo"),
    ] {
        let parameters = json!({ "filename": name, "expandfilename": expands, "expandframe": 12 });
        sandbox.write("geo/sim/a.geo", packed("PackedDisk", parameters, Vec::new()).to_string());
        sandbox.try_source("geo/sim/a.geo").refuses("input", &["missing", file.rsplit('/').next().unwrap()]);
        sandbox.write(file, wedge().geo().to_string());
        assert_spans(&sandbox.bake_source("geo/sim/a.geo").points(0.0), [5.0, 0.0, 0.0], [6.0, 2.0, 3.0]);
    }
}

#[test]
fn instances_are_placed_by_the_rule_of_houdinis_manual() {
    let quarter = |axis: Vec3| Quat::from_axis_angle(axis, 90_f32.to_radians()).to_array();
    let (along_x, skewed) = (turn(Vec3::Y, 90.0), shift(0.0, 1.0, 0.0) * turn(Vec3::Z, 30.0) * grow(2.0));
    let cases = [
        (vec![numeric("N", &[2.0, 0.0, 0.0]), numeric("v", &[0.0, 1.0, 0.0])], along_x),
        (vec![numeric("v", &[0.0, 1.0, 0.0])], turn(Vec3::X, -90.0)),
        (vec![numeric("N", &[1.0, 0.0, 0.0]), numeric("up", &[0.5, 0.0, 1.0])], turn(Vec3::X, 90.0) * along_x),
        (
            vec![
                numeric("N", &[1.0, 0.0, 0.0]),
                numeric("orient", &quarter(Vec3::Z)),
                numeric("rot", &quarter(Vec3::X)),
            ],
            turn(Vec3::X, 90.0) * turn(Vec3::Z, 90.0),
        ),
        (
            vec![numeric("pivot", &[1.0, 0.0, 0.0]), numeric("pscale", &[2.0]), numeric("trans", &[0.0, 0.0, 1.0])],
            shift(0.0, 0.0, 1.0) * grow(2.0) * shift(-1.0, 0.0, 0.0),
        ),
        (vec![numeric("transform", &skewed.to_cols_array()), numeric("pscale", &[3.0])], skewed),
        (vec![numeric("transform", &glam::Mat3::from_mat4(along_x).to_cols_array())], along_x),
    ];
    let sandbox = Sandbox::empty();
    for (attributes, moved) in cases {
        for (is_instance, moved) in [(true, moved), (false, Mat4::IDENTITY)] {
            let parameters = json!({ "embedded": "k", "pointinstancetransform": is_instance });
            sandbox.write("a.geo", packed("PackedGeometry", parameters, attributes.clone()).to_string());
            let truth = wedge().placed(shift(5.0, 0.0, 0.0) * moved).points;
            sandbox.bake_source("a.geo").assert_shows(0.0, &truth, 5e-3);
        }
    }
}

#[test]
fn a_piece_takes_the_attributes_and_material_of_its_point() {
    let material = json!([
        ["type", "string", "name", "shop_materialpath"],
        ["size", 1, "strings", ["/mat/brick"], "indices", ["arrays", [[0]]]]
    ]);
    let attributes = vec![numeric("Cd", &[1.0, 0.0, 0.0]), numeric("heat", &[0.4]), material];
    let mut document = packed("PackedGeometry", json!({ "embedded": "k" }), attributes);
    document[9]
        .as_array_mut()
        .unwrap()
        .extend([json!("primitiveattributes"), json!([numeric("Cd", &[0.0, 1.0, 0.0])])]);
    let sandbox = Sandbox::empty();
    sandbox.write("a.geo", document.to_string());
    let triangle = &sandbox.bake_source("a.geo").triangles(0.0)[0];
    assert_eq!(triangle.corners[0].color.truncate(), Vec3::X);
    assert_says(&triangle.material, &["brick"]);
    assert_near(sandbox.bake_source("a.geo --color heat").corners(0.0)[0].color.y, 0.4, 5e-3);
}
