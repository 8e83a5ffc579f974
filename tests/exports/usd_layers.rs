//! USD's layers, syntax and values. Values without a formula are those of Pixar's usd-core 26.11.

use crate::support::*;

const TETRAHEDRON: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
const RANGE: &str = "startTimeCode = 0\nendTimeCode = 4";

fn stages() -> Sandbox {
    Sandbox::with_data("exports/usd_layers")
}

fn layer(header: &str, prims: &str) -> String {
    format!("#usda 1.0\n(\nmetersPerUnit = 1\n{header}\n)\n{prims}\n")
}

/// The tetrahedron that moves a metre along X on each frame, with these opinions over it.
fn tet(opinions: &str) -> String {
    format!("def \"tet\" (\nreferences = @./uint_array.usda@</tet>\n)\n{{\n{opinions}\n}}")
}

/// The tetrahedron, moved only by this field of `translateX`.
fn keyed(field: &str) -> String {
    tet(&format!("uniform token[] xformOpOrder = [\"xformOp:translateX\"]\ndouble xformOp:translateX.{field}"))
}

#[track_caller]
fn assert_at(asset: &Asset, frame: f32, x: f32) {
    assert_spans(&asset.points(frame), [x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
}

#[track_caller]
fn assert_slides(sandbox: &Sandbox, source: &str) {
    let asset = sandbox.bake_source(&format!("{source} --precision float"));
    assert_eq!((&asset.manifest["frame_count"], asset.warnings()), (&json!(5), &json!([])), "{source}");
    assert_at(&asset, 0.0, 0.0);
    assert_at(&asset, 4.0, 4.0);
}

/// For the stages that `make.py` draws at random, with a tetrahedron in each row.
fn assert_rows_move_as_in_pixar(name: &str) {
    let sandbox = stages();
    let frames: Vec<Vec<f32>> = serde_json::from_str(&sandbox.text(&format!("{name}.json"))).unwrap();
    for extension in ["usda", "usdc"] {
        let asset = sandbox.bake_source(&format!("{name}.{extension} --precision float --mode soft"));
        for (frame, rows) in frames.iter().enumerate() {
            let origins = rows.iter().enumerate().map(|(row, &x)| Vec3::new(x, 2.0 * row as f32, 0.0));
            let truth = Vec::from_iter(origins.flat_map(|origin| TETRAHEDRON.map(|point| point + origin)));
            asset.assert_shows(frame as f32, &truth, 2e-3);
        }
    }
}

#[test]
fn whole_numbers_blend_as_their_declared_type() {
    let sandbox = stages();
    sandbox.bake_source("whole_number_keys.usda");
    assert_spans(&positions(&sandbox.decoded(2.0)), [0.0, 0.0, -0.707], [0.707, 1.0, 0.707]);
}

#[test]
fn stitched_clips_beat_the_defaults_of_their_topology() {
    let asset = stages().bake_source("stitched/stitched1.usda --precision float");
    assert_eq!(asset.manifest["frame_count"], 5);
    assert_spans(&asset.points(4.0), [4.0, 0.0, 0.0], [5.0, 5.0, 1.0]);
    // The root, the topology, the manifest and five clips.
    assert_eq!(asset.manifest["sources"].as_array().unwrap().len(), 8);
}

#[test]
fn sparse_clips_blend_and_a_missing_one_is_named() {
    let sandbox = stages();
    let asset = sandbox.bake_source("clips_sparse.usda --precision float");
    assert_spans(&asset.points(1.0), [1.0, 0.0, 0.0], [2.0, 2.0, 1.0]);
    std::fs::remove_file(sandbox.path("_clip.2.usda")).unwrap();
    sandbox.try_source("clips_sparse.usda").refuses("input", &["_clip.2.usda", "missing"]);
}

#[test]
fn a_stronger_default_freezes_weaker_samples() {
    let sandbox = stages();
    let frozen = "over \"tet\"\n{\ndouble3 xformOp:translate = (7, 0, 0)\n}";
    sandbox.write("a.usda", layer("subLayers = [@./uint_array.usda@]", frozen));
    assert_at(&sandbox.bake_source("a.usda"), 0.0, 7.0);
}

#[test]
fn layers_clips_and_blocks_rank_as_in_pixar() {
    assert_rows_move_as_in_pixar("strength");
}

#[test]
fn splines_give_their_frames() {
    let sandbox = stages();
    for source in ["spline.usda", "spline_auto_tangents.usda", "spline_auto_tangents.usdc"] {
        assert_slides(&sandbox, source);
    }
}

#[test]
fn splines_of_every_kind_evaluate_as_in_pixar() {
    assert_rows_move_as_in_pixar("splines");
}

#[test]
fn held_knots_are_not_blended_across() {
    let sandbox = stages();
    let spline = "spline = { post: loop repeat, 0: 0; post held, 2: 5; post held }";
    sandbox.write("a.usda", layer(RANGE, &keyed(spline)));
    sandbox.bake_source("a.usda --precision float");
    for (frame, x) in [(1.0, 0.0), (1.25, 0.0), (2.0, 5.0), (3.25, 5.0), (4.0, 10.0)] {
        assert_spans(&positions(&sandbox.decoded(frame)), [x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
    }
}

#[test]
fn a_value_is_held_until_its_block() {
    let sandbox = stages();
    sandbox.write("a.usda", layer(RANGE, &keyed("timeSamples = { 0: 1, 1: 3, 4: None }")));
    assert_at(&sandbox.bake_source("a.usda --precision float"), 3.0, 3.0);
}

#[test]
fn every_form_of_text_is_read_wherever_its_layer_is() {
    let sandbox = stages();
    let payload = "def \"a\" (\npayload = @./syntax.usda@</tet>\n)\n{\n}";
    sandbox.write("payload.usda", layer("", payload));
    sandbox.write("sublayer.usda", layer("subLayers = [@./syntax.usdz@]", ""));
    sandbox.write("text.usd", sandbox.text("syntax.usda"));
    let listed = ["uint_array.usda", "texture_sequence.usda", "leading_dot.usda", "old_type_name.usda"];
    let placed = ["syntax.usda", "syntax.usdz", "nested.usdz", "payload.usda", "sublayer.usda", "text.usd"];
    for source in listed.into_iter().chain(placed) {
        assert_slides(&sandbox, source);
    }
}

#[test]
fn a_primvar_may_have_a_name_beyond_ascii() {
    let sandbox = stages();
    for source in ["syntax.usda", "syntax.usdc"] {
        sandbox.bake_source(source);
        for corner in sandbox.decoded(0.0).iter().flat_map(|triangle| triangle.corners) {
            assert!(corner.uv.abs_diff_eq(Vec2::new(0.25, 0.5), 1e-4), "{source}: {}", corner.uv);
        }
    }
}

#[test]
fn old_and_new_binary_layers_are_read() {
    let sandbox = stages();
    for source in ["version_4.usdc", "version_6.usdc", "syntax.usdc"] {
        assert_slides(&sandbox, source);
    }
    for source in ["hashed_ids.usda", "hashed_ids.usdc"] {
        sandbox.bake_source(source);
        assert_spans(&positions(&sandbox.decoded(0.0)), [0.0; 3], [2.0, 1.0, 1.0]);
    }
}

#[test]
fn array_edits_change_the_weaker_array() {
    let sandbox = stages();
    for source in ["array_edit.usda", "array_edit.usdc"] {
        assert_spans(&sandbox.bake_source(source).points(0.0), [0.0; 3], [2.0, 1.0, 3.0]);
    }
}

#[test]
fn inactive_ids_compose_over_layers() {
    let sandbox = stages();
    sandbox.edit("hashed_ids.usda", "int64[] i", "int64[] unused_i");
    sandbox.edit("hashed_ids.usda", "\"scatter\"", "\"scatter\" (\ninactiveIds = [0, 1, 19]\n)");
    let edits =
        "over \"scatter\" (\ndelete inactiveIds = [1]\nprepend inactiveIds = [18]\nappend inactiveIds = [17]\n)\n{\n}";
    sandbox.write("a.usda", layer("subLayers = [@./hashed_ids.usda@]", edits));
    assert_spans(&sandbox.bake_source("a.usda").points(0.0), [1.0, 0.0, 0.0], [17.0, 1.0, 1.0]);
}

#[test]
fn a_layer_that_cannot_hold_geometry_need_not_compose() {
    let sandbox = stages();
    assert_slides(&sandbox, "materialx.usda");
    std::fs::remove_file(sandbox.path("look.mtlx")).unwrap();
    assert_slides(&sandbox, "materialx.usda");
    let referring =
        |prim: &str| layer(RANGE, &format!("{}\ndef {prim}\nreferences = @./gone.usda@\n)\n{{\n}}", tet("")));
    for prim in ["Material \"look\" (", "Xform \"off\" (\nactive = false"] {
        sandbox.write("a.usda", referring(prim));
        assert_slides(&sandbox, "a.usda");
    }
    sandbox.write("a.usda", referring("Xform \"prop\" ("));
    sandbox.try_source("a.usda").refuses("input", &["gone.usda", "missing"]);
}

#[test]
fn a_material_x_file_is_named_only_if_it_places_uvs() {
    let sandbox = stages();
    let is_named = || sandbox.bake_source("materialx.usda").manifest["warnings"].to_string().contains("\"look.mtlx: ");
    assert!(!is_named());
    let tiled =
        r#"<tiledimage name="t" type="color3"><input name="uvtiling" type="vector2" value="2, 2"/></tiledimage>"#;
    sandbox.edit("look.mtlx", "</materialx>", &format!("{tiled}</materialx>"));
    assert!(is_named());
}

#[test]
fn a_warning_names_layers_without_their_folders() {
    let sandbox = stages();
    sandbox.write("a.usda", layer(&format!("{RANGE}\nsubLayers = [@./b.usda@]"), &tet("")));
    sandbox.write("b.usda", layer("subLayers = [@./a.usda@]", ""));
    let warnings = sandbox.bake_source("a.usda").manifest["warnings"].to_string();
    assert!(warnings.contains("cycle: b.usda re-includes a.usda"), "{warnings}");
}

#[test]
fn instances_hear_their_classes_but_not_overrides() {
    let sandbox = stages();
    let inner = tet("").replace("references", "inherits = </piece>\nreferences");
    sandbox.write("asset.usda", layer("", &format!("def \"asset\"\n{{\n{inner}\n}}")));
    let moved = |x: i32| format!("{{\ndouble3 xformOp:translate = ({x}, 0, 0)\n}}");
    let instance = format!(
        "def \"a\" (\ninstanceable = true\nreferences = @./asset.usda@</asset>\n)\n{{\nover \"tet\"\n{}\n}}",
        moved(9)
    );
    sandbox.write("a.usda", layer("", &format!("class \"piece\"\n{}\n{instance}", moved(3))));
    assert_at(&sandbox.bake_source("a.usda"), 0.0, 3.0);

    // Without an arc of its own, a prim is no instance.
    sandbox.write(
        "asset.usda",
        layer("", &format!("def \"b\"\n{{\ndef \"c\" (\ninstanceable = true\n)\n{{\n{}\n}}\n}}", tet(""))),
    );
    sandbox.write("a.usda", layer("", "def \"a\" (\nreferences = @./asset.usda@</b>\n)\n{\n}"));
    assert_slides(&sandbox, "a.usda");
}

#[test]
fn samples_on_a_grid_are_sub_frames_and_others_leave_frames_exact() {
    let sandbox = stages();
    sandbox.write("a.usda", layer(RANGE, &keyed("timeSamples = { 0: 0, 0.25: 0.25, 1: 0.25, 4: 3.25 }")));
    assert_at(&sandbox.bake_source("a.usda --fps 48 --precision float"), 1.0, 0.25);

    sandbox.write("a.usda", layer(RANGE, &keyed("timeSamples = { 0: 0, 0.19: 1, 2.19: 5, 4: 5 }")));
    let asset = sandbox.bake_source("a.usda --precision float");
    assert_at(&asset, 1.0, 1.0 + 2.0 * 0.81);
    assert_at(&asset, 2.0, 1.0 + 2.0 * 1.81);
}

#[test]
fn a_held_knot_is_a_cut() {
    let sandbox = stages();
    sandbox.write("a.usda", layer(RANGE, &keyed("spline = { 0: 0; post held, 2: 5; post linear, 4: 7 }")));
    for mode in ["soft", "rigid"] {
        sandbox.bake_source(&format!("a.usda --precision float --mode {mode}"));
        for (frame, x) in [(1.25, 0.0), (1.75, 0.0), (2.0, 5.0), (2.5, 5.5)] {
            assert_spans(&positions(&sandbox.decoded(frame)), [x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
        }
    }
}

#[test]
fn an_inner_loop_that_differs_from_its_copies_is_refused() {
    let sandbox = stages();
    for (entries, words) in [
        ("0: 0; post none", "blocked segment"),
        ("post: linear, 0: 0; post linear", "extrapolation"),
        ("pre: loop repeat, 0: 0; post linear", "extrapolation"),
        ("0: 0; post linear, 2: 9; post held", "first or last knot"),
    ] {
        sandbox.write("a.usda", layer(RANGE, &keyed(&format!("spline = {{ loop: (0, 1, 0, 1, 1), {entries} }}"))));
        sandbox.try_source("a.usda").refuses("input", &["inner loop", words]);
    }
    sandbox.write("a.usda", layer(RANGE, &keyed("spline = { loop: (0, 1, 0, 3, 1), 0: 0; post linear, 4: 4 }")));
    assert_slides(&sandbox, "a.usda");
}

#[test]
fn a_jump_into_a_clip_without_values_is_refused() {
    let sandbox = stages();
    sandbox.try_source("clips_gap.usda").refuses("input", &["from time code 2", "interpolateMissingClipValues"]);
    sandbox.edit("clips_gap.usda", "(2, 2), (2, 3), (4, 1)", "(4, 4)");
    assert_slides(&sandbox, "clips_gap.usda");
    // A jump that comes first is no jump.
    sandbox.edit("clips_gap.usda", "_manifest.usda", "uint_array.usda");
    sandbox.edit("clips_gap.usda", "times = [(0, 0)", "times = [(1, 3), (1, 1)");
    assert_at(&sandbox.bake_source("clips_gap.usda --precision float"), 0.0, 1.0);
}

#[test]
fn a_class_that_inherits_a_def_is_not_drawn() {
    let sandbox = stages();
    let classes = "class \"heir\" (\ninherits = </tet>\n)\n{\n}\nover \"user\" (\nreferences = </heir>\n)\n{\n}";
    sandbox.write("a.usda", layer(RANGE, &format!("{}\n{classes}", tet(""))));
    assert_eq!(sandbox.bake_source("a.usda").triangles(0.0).len(), 4);
}

#[test]
fn a_stage_with_a_range_must_move() {
    let sandbox = stages();
    sandbox.write("a.usda", layer(RANGE, &keyed("timeSamples = { 0: 2 }")));
    sandbox.try_source("a.usda").refuses("input", &["runs from 0 to 4"]);
}

#[test]
fn what_cannot_be_read_is_named_and_not_called_damaged() {
    let sandbox = stages();
    let with_version = |minor| {
        let mut bytes = std::fs::read(sandbox.path("version_4.usdc")).unwrap();
        bytes[9] = minor;
        bytes
    };
    sandbox.write("cache.abc", "");
    let cases = [
        (layer("timeCodesPerSecond = -1", &tet("")).into_bytes(), "timeCodesPerSecond is -1"),
        (layer("framesPerSecond = 0", &tet("")).into_bytes(), "framesPerSecond is 0"),
        (layer("subLayers = [@./cache.abc@]", "").into_bytes(), "cache.abc, which is not a USD layer"),
        (b"#usda 1.9\n".to_vec(), "text version 1.9"),
        (with_version(3), "crate version 0.3"),
        (with_version(40), "crate version 0.40"),
    ];
    for (content, words) in cases {
        sandbox.write("a.usd", content);
        let error = sandbox.try_source("a.usd").refuses("input", &[words]);
        assert!(!error.to_string().contains("damaged"), "{error}");
    }
}

#[test]
fn a_layer_that_is_cut_short_says_so() {
    let (sandbox, mut random) = (stages(), fastrand::Rng::with_seed(1));
    for source in ["spline_auto_tangents.usda", "splines.usdc", "nested.usdz"] {
        let whole = std::fs::read(sandbox.path(source)).unwrap();
        for _ in 0..6 {
            sandbox.write(source, &whole[..random.usize(150..whole.len() - 4)]);
            sandbox.try_source(source).refuses("input", &["cut short"]);
        }
    }
}
