//! USD's prims, skeletons and materials. Values without a formula are those of Pixar's usd-core 26.11.

use std::f32::consts::PI;

use crate::support::*;

const TETRAHEDRON: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];

fn stages() -> Sandbox {
    Sandbox::with_data("exports/usd_prims")
}

/// Of a stage that must give no warning.
#[track_caller]
fn baked_in(sandbox: &Sandbox, source: &str) -> Asset {
    let asset = sandbox.bake_source(&format!("{source} --precision float"));
    assert_eq!(asset.warnings(), &json!([]), "{source}");
    asset
}

#[track_caller]
fn baked(source: &str) -> Asset {
    baked_in(&stages(), source)
}

fn tetrahedron(moved: Mat4) -> [Vec3; 4] {
    TETRAHEDRON.map(|point| moved.transform_point3(point))
}

/// Those of the tetrahedron whose right angle is at `origin`.
#[track_caller]
fn faces_at(asset: &Asset, frame: f32, origin: Vec3) -> Vec<Triangle> {
    let mut triangles = asset.triangles(frame);
    triangles.retain(|triangle| triangle.centre().distance(origin + 0.25) < 0.4);
    assert_eq!(triangles.len(), 4, "at {origin}");
    triangles
}

#[track_caller]
fn assert_colour(triangles: &[Triangle], colour: Vec3) {
    assert!(!triangles.is_empty());
    for corner in triangles.iter().flat_map(|triangle| triangle.corners) {
        assert!(corner.color.truncate().abs_diff_eq(colour, 3e-3), "{} is not {colour}", corner.color);
    }
}

#[track_caller]
fn assert_normals(corners: &[Corner], normal: impl Fn(Vec3) -> Vec3) {
    assert!(!corners.is_empty());
    for corner in corners {
        assert!(degrees(corner.normal, normal(corner.position)) < 0.5, "{corner:?}");
    }
}

#[test]
fn ops_are_applied_as_pixar_applies_them() {
    assert_spans(&baked("scope_xform.usda").points(0.0), [0.0; 3], [1.0; 3]);
    assert_spans(&baked("orient_unnormalised.usda").points(4.0), [0.0; 3], [1.0; 3]);
    let points = [vec3(4.5, 6.0, 0.0), vec3(4.5, 6.0, 1.0), vec3(3.5, 6.0, 0.0), vec3(4.5, 3.0, 0.0)];
    baked("ops.usda").assert_shows(4.0, &points, 1e-3);
    let points = [tetrahedron(shift(4.0, 0.0, 0.0)), tetrahedron(shift(0.0, 3.0, 0.0))].concat();
    baked("reset_middle.usda").assert_shows(4.0, &points, 1e-3);
}

#[test]
fn instances_may_hold_instances() {
    for stage in ["nested_instances.usda", "nested_instances.usdc"] {
        baked(stage).assert_shows(1.0, &[TETRAHEDRON, tetrahedron(shift(3.0, 0.0, 0.0))].concat(), 1e-3);
    }
}

#[test]
fn the_nearest_purpose_decides() {
    let sandbox = stages();
    assert_eq!(baked_in(&sandbox, "purpose_override.usda").triangles(0.0).len(), 8);
    sandbox.edit("purpose_override.usda", "uniform token purpose = \"render\"", "");
    let asset = sandbox.bake_source("purpose_override.usda");
    assert_eq!(asset.triangles(0.0).len(), 4);
    assert_says(asset.warnings(), &["/s/tet (proxy)"]);
}

#[test]
fn fast_spins_go_the_way_that_their_angles_say() {
    let points = tetrahedron(turn(Vec3::Y, 100.0));
    let (low, high) = bounds(&points);
    let (from, to) = bounds(&baked("fast_spin.usdc").points(0.5));
    assert!(from.abs_diff_eq(low, 0.01) && to.abs_diff_eq(high, 0.01), "{from} to {to}");
    baked("nested_spins.usda").assert_shows(0.5, &points, 0.01);
}

#[test]
fn an_angle_that_wraps_round_is_no_spin() {
    baked("wrapped_angle.usda").assert_shows(1.5, &tetrahedron(turn(Vec3::Y, 180.0)), 0.01);
}

#[test]
fn velocities_carry_instances_and_points_from_their_last_sample() {
    assert_spans(&baked("instancer_velocities.usda").points(3.0), [3.0, 0.0, 0.0], [4.0, 1.0, 1.0]);
    let asset = stages().bake_source("instancer_spin.usda --precision float");
    asset.assert_shows(2.0, &tetrahedron(shift(0.0, 1.0, 0.0) * turn(Vec3::Y, 400.0)), 1e-3);
    // Playback goes straight from frame to frame, which is 1/16 below the arc.
    asset.assert_shows(0.5, &tetrahedron(shift(0.0, 0.375, 0.0) * turn(Vec3::Y, 100.0)), 0.01);
    let points = [tetrahedron(shift(4.0, 0.0, 0.0)), TETRAHEDRON].concat();
    baked("mesh_velocities.usda").assert_shows(2.0, &points, 1e-3);
}

#[test]
fn inactive_instances_are_left_out() {
    for stage in ["inactive_ids.usda", "inactive_ids_append.usda"] {
        baked(stage).assert_shows(0.0, &TETRAHEDRON, 1e-3);
    }
    for stage in ["crate_inactive_ids.usda", "crate_inactive_list_op.usda"] {
        let triangles = baked(stage).triangles(0.0);
        assert_eq!(triangles.len(), 24);
        assert!(triangles.iter().all(|triangle| (triangle.centre().x - 2.0).abs() > 1.0));
    }
}

#[test]
fn a_prim_without_points_shows_nothing_on_that_frame() {
    let asset = baked("empty_points_sample.usda");
    assert_eq!([0.0, 1.0, 2.0].map(|frame| asset.triangles(frame).len()), [4, 4, 8]);
    let asset = baked("blocked_points.usda");
    let instance = tetrahedron(shift(0.0, 5.0, 0.0));
    asset.assert_shows(1.0, &TETRAHEDRON, 1e-3);
    asset.assert_shows(3.0, &instance, 1e-3);
    asset.assert_shows(4.0, &[TETRAHEDRON, instance].concat(), 1e-3);
}

#[test]
fn constant_primvars_are_inherited() {
    for stage in ["inherited_colour.usda", "crate_inherited_colour.usda"] {
        assert_colour(&baked(stage).triangles(0.0), Vec3::X);
    }
}

#[test]
fn an_instancer_colours_each_instance() {
    let asset = baked("instancer_colours.usda");
    assert_colour(&faces_at(&asset, 0.0, Vec3::ZERO), Vec3::X);
    assert_colour(&faces_at(&asset, 0.0, Vec3::Y * 3.0), Vec3::Z);
    for triangle in baked("crate_instance_colours.usda").triangles(0.0) {
        let colour = Vec3::AXES[(triangle.centre().x / 2.0).round() as usize];
        assert_colour(&[triangle], colour);
    }
}

#[test]
fn the_colour_nearest_to_a_mesh_wins() {
    let asset = baked("nested_colours.usda");
    let colours = [
        ([0.0, 0.0, 5.0], [1.0, 1.0, 0.0]),
        ([0.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
        ([2.0, 0.0, 0.0], [0.75, 0.0, 0.0]),
        ([4.0, 0.0, 0.0], [0.0, 0.0, 1.0]),
        ([4.0, 2.0, 0.0], [0.0, 1.0, 1.0]),
        ([6.0, 0.0, 0.0], [1.0, 0.0, 1.0]),
    ];
    for (origin, colour) in colours {
        assert_colour(&faces_at(&asset, 1.0, origin.into()), colour.into());
    }
}

#[test]
fn colours_become_linear_rec_709() {
    let (sandbox, raw) = (stages(), [0.5, 0.25, 0.75]);
    let asset = baked_in(&sandbox, "colour_spaces.usda");
    let colours = [[0.6346, 0.2122, 0.8205], [0.214, 0.0509, 0.5225], [0.2856, 0.0474, 0.5519], raw];
    for (x, colour) in [0.0, 2.0, 4.0, 6.0].into_iter().zip(colours) {
        assert_colour(&faces_at(&asset, 0.0, Vec3::X * x), colour.into());
    }
    sandbox.edit("colour_spaces.usda", "\"raw\")", "\"studio_log\")");
    assert_says(sandbox.bake_source("colour_spaces.usda").warnings(), &["/group/raw", "studio_log"]);
}

#[test]
fn materials_are_those_bound_for_preview() {
    let material = |asset: &Asset, origin: Vec3| faces_at(asset, 0.0, origin)[0].material.clone();
    let asset = baked("bind_collection.usda");
    assert_eq!([Vec3::ZERO, Vec3::Y * 3.0].map(|origin| material(&asset, origin)), ["red", "blue"]);
    let asset = baked("bind_stronger.usda");
    assert_eq!(asset.manifest["materials"][0]["slot"], "red");
    let asset = baked("bindings.usda");
    let found = [0.0, 2.0, 4.0, 6.0, 8.0].map(|x| material(&asset, Vec3::X * x));
    assert_eq!(found, ["listed", "plain", "preview", "strong", "inner"]);
}

#[test]
fn a_collection_by_expression_is_named() {
    let sandbox = stages();
    sandbox.edit(
        "bind_collection.usda",
        "rel collection:cb:includes = </w/b>",
        "pathExpression collection:cb:membershipExpression = \"/w/b*\"",
    );
    assert_says(sandbox.bake_source("bind_collection.usda").warnings(), &["/w: ", "includes"]);
}

#[test]
fn names_may_be_in_any_script() {
    let sandbox = stages();
    for (old, new) in [("red", "röd"), ("\"a\"", "\"箱\"")] {
        sandbox.edit("bind_stronger.usda", old, new);
    }
    let found = sandbox.json("inspect bind_stronger.usda");
    assert_eq!([&found["objects"][0]["path"], &found["material_slots"][0]], ["/w/箱", "röd"]);
}

#[test]
fn a_step_key_holds_until_its_frame() {
    let asset = baked("stepped.usda");
    for (frame, x) in [(1.0, 0.0), (2.0, 3.0), (4.0, 3.0)] {
        asset.assert_shows(frame, &tetrahedron(shift(x, 0.0, 0.0)), 1e-3);
    }
}

#[test]
fn each_face_has_the_uvs_of_its_base_colour_texture() {
    let triangles = baked("uv_sets.usda").triangles(0.0);
    assert_eq!(triangles.len(), 4);
    for triangle in triangles {
        for Corner { position: Vec3 { x, y, .. }, uv, .. } in triangle.corners {
            let wanted = if triangle.centre().x < 1.0 { vec2(x, y) / 4.0 } else { vec2(4.0 - 3.0 * y, 0.5 + 2.0 * x) };
            assert!(uv.abs_diff_eq(wanted, 2e-3), "{uv} is not {wanted}");
        }
    }
}

#[test]
fn uvs_follow_the_nodes_of_material_x() {
    let sandbox = stages();
    let assert_placed = |placed: fn(f32, f32) -> Vec2| {
        let triangles = baked_in(&sandbox, "uv_materialx.usda").triangles(0.0);
        assert_eq!(triangles.len(), 4);
        for Corner { position, uv, .. } in triangles.iter().flat_map(|triangle| triangle.corners) {
            let wanted = (placed(position.x, position.y) * vec2(2.0, 3.0) - vec2(0.5, 0.0)) / vec2(1.0, 2.0);
            assert!(uv.abs_diff_eq(wanted, 2e-3), "{uv} is not {wanted}");
        }
    };
    // By the node graphs of MaterialX's standard library, whose turn is clockwise.
    assert_placed(|x, y| vec2(y / 4.0 + 0.75, (1.0 - x) / 2.0));
    sandbox.edit("uv_materialx.usda", "operationorder = 0", "operationorder = 1");
    assert_placed(|x, y| vec2(y / 2.0 + 1.0, (1.25 - x) / 4.0));
    sandbox.edit("uv_materialx.usda", "ND_place2d", "ND_noise2d");
    assert_says(sandbox.bake_source("uv_materialx.usda").warnings(), &["/placed/place", "UVs"]);
}

#[test]
fn a_matrix_divides_by_its_last_number_and_may_not_be_projective() {
    let sandbox = stages();
    assert_spans(&baked_in(&sandbox, "homogeneous.usda").points(0.0), [0.0, 1.0, 0.0], [0.5, 1.5, 0.5]);
    sandbox.edit("homogeneous.usda", "(1, 0, 0, 0)", "(1, 0, 0, 0.5)");
    sandbox.try_source("homogeneous.usda").refuses("input", &["/tet", "projective"]);
}

#[test]
fn a_draw_mode_is_named() {
    let sandbox = stages();
    sandbox.edit("homogeneous.usda", "\"default\"", "\"cards\"");
    let asset = sandbox.bake_source("homogeneous.usda");
    assert_eq!(asset.triangles(0.0).len(), 4);
    assert_says(asset.warnings(), &["/tet", "draw mode cards"]);
}

#[test]
fn a_joint_carries_an_instancer_as_a_whole() {
    let joint = shift(0.0, 4.0, 0.0) * turn(Vec3::Y, 90.0);
    let points = [tetrahedron(joint), tetrahedron(joint * shift(3.0, 0.0, 0.0))].concat();
    baked("skel_instancer.usda").assert_shows(4.0, &points, 1e-3);
}

#[test]
fn a_subset_may_change_its_faces() {
    let sandbox = stages();
    assert_eq!(sandbox.json("inspect spreading_subset.usda")["constant_topology"], false);
    let asset = sandbox.bake_source("spreading_subset.usda --mode fluid");
    let burnt = |frame| asset.triangles(frame).iter().filter(|triangle| triangle.material == "ash").count();
    assert_eq!([0.0, 2.0, 4.0].map(burnt), [0, 2, 4]);
}

#[test]
fn holes_are_removed_with_their_values() {
    let triangles = baked("holes.usda").triangles(0.0);
    assert_spans(&positions(&triangles), [1.0, 0.0, 0.0], [2.0, 1.0, 0.0]);
    assert_colour(&triangles, Vec3::Z);
    for corner in triangles.iter().flat_map(|triangle| triangle.corners) {
        assert!(corner.uv.abs_diff_eq(corner.position.truncate(), 2e-3), "{corner:?}");
    }
}

#[test]
fn a_mesh_with_a_subdivision_scheme_is_a_cage() {
    let sandbox = stages();
    let kind = |file: &str| sandbox.json(&format!("inspect {file}"))["objects"][0]["kind"].clone();
    assert_eq!([kind("subdivided.usda"), kind("scope_xform.usda")], ["subd", "mesh"]);
}

#[test]
fn authored_normals_follow_points_that_move_without_them() {
    let sandbox = stages();
    for stage in ["still_normals.usda", "blend_shape_normals.usda"] {
        let asset = baked_in(&sandbox, stage);
        assert_normals(&asset.corners(0.0), |_| vec3(0.6, 0.0, 0.8));
        assert_normals(&asset.corners(4.0), |_| vec3(0.6, -0.8, 0.0));
    }
}

#[test]
fn a_blend_shape_adds_its_offsets_to_normals() {
    let sandbox = stages();
    sandbox.edit("blend_shape_normals.usda", "[(0, 0, 0), (0, 0, 0), (0, 0, 0)]", "[(0, 2, 0), (0, 2, 0), (0, 2, 0)]");
    let corners = baked_in(&sandbox, "blend_shape_normals.usda").corners(2.0);
    assert_normals(&corners, |point| vec3(0.6, point.z, 0.8));
}

#[test]
fn skins_are_posed_as_pixar_poses_them() {
    let span = |stage: &str, axis: usize| {
        let (low, high) = bounds(&baked(stage).points(4.0));
        vec2(low[axis], high[axis])
    };
    let cases = [
        ("skel_baked.usda", 0, [0.0, 1.0]),
        ("skel_baked.usda", 1, [0.0, 4.0]),
        ("skel_dq_inherited.usda", 2, [-0.866, 0.0]),
        ("skel_unnormalised.usda", 1, [0.0, 6.0]),
        ("skel_inactive_anim.usda", 1, [0.0, 1.0]),
    ];
    for (stage, axis, wanted) in cases {
        let found = span(stage, axis);
        assert!(found.abs_diff_eq(wanted.into(), 2e-3), "{stage} spans {found}");
    }
}

#[test]
fn dual_quaternions_take_joints_that_stretch() {
    let sandbox = stages();
    let sheet = [
        ([0.0, 0.0, 0.5], [0.1843, 0.0, 0.9829]),
        ([2.6667, -0.25, 0.8333], [0.8815, -0.0304, 0.4712]),
        ([4.0, 1.0, 0.0], [0.5547, 0.8321, 0.0]),
        ([0.0, 1.0, 0.5], [0.1843, 0.0, 0.9829]),
        ([3.1971, -0.0096, 1.3077], [0.9231, 0.3692, 0.1077]),
        ([4.0, 1.0, 0.75], [0.5547, 0.8321, 0.0]),
    ]
    .map(|(point, normal)| (Vec3::from(point), Vec3::from(normal)));
    let asset = baked_in(&sandbox, "stretched_skin.usda --objects sheet");
    asset.assert_shows(4.0, &sheet.map(|(point, _)| point), 1e-3);
    assert_normals(&asset.corners(4.0), |at| sheet.iter().find(|(point, _)| point.distance(at) < 0.01).unwrap().1);
    let asset = baked_in(&sandbox, "stretched_skin.usda --objects box");
    assert_spans(&asset.points(4.0), [1.5, -1.25, -0.1875], [2.5, -0.75, 0.1875]);
}

#[test]
fn an_incomplete_binding_or_animation_is_named() {
    let sandbox = stages();
    sandbox.edit("skel_unnormalised.usda", "\"SkelBindingAPI\"", "");
    let asset = sandbox.bake_source("skel_unnormalised.usda");
    assert_says(asset.warnings(), &["/root/tet", "SkelBindingAPI"]);
    assert_near(bounds(&asset.points(4.0)).1.y, 6.0, 0.01);
    sandbox.edit("stretched_skin.usda", "half3[] scales = [(2, 1, 0.5), (1, 1.5, 1)]", "");
    let asset = sandbox.bake_source("stretched_skin.usda --objects sheet");
    assert_says(asset.warnings(), &["/root/animation", "at rest"]);
    assert_spans(&asset.points(4.0), [0.0, 0.0, 1.0], [2.0, 1.0, 1.0]);
}

#[test]
fn a_cube_falls() {
    let asset = baked("cube.usda");
    assert_spans(&asset.points(3.0), [-0.5, -2.0, -0.5], [0.5, -1.0, 0.5]);
    assert_near(surface_area(&asset.triangles(0.0)), 6.0, 1e-3);
}

#[test]
fn simple_shapes_have_the_sizes_of_their_schemas() {
    assert_spans(&baked("capsule_1.usda --objects c").points(0.0), [-0.5, -0.5, -1.0], [0.5, 0.5, 1.0]);
    assert_spans(&baked("capsule_1.usda --objects d").points(0.0), [-1.0; 3], [1.0; 3]);
    // The type, its axis, the size that grows to 3, the top corner of its box, and its volume.
    let shapes = [
        ("Cube", "Z", "size", [1.5; 3], 27.0),
        ("Sphere", "Z", "radius", [3.0; 3], 36.0 * PI),
        ("Cylinder", "X", "height", [1.5, 1.0, 1.0], 3.0 * PI),
        ("Cylinder_1", "Y", "radiusTop", [3.0, 1.0, 3.0], 26.0 / 3.0 * PI),
        ("Cone", "Y", "height", [1.0, 1.5, 1.0], PI),
        ("Capsule", "X", "height", [2.0, 0.5, 0.5], (0.75 + 1.0 / 6.0) * PI),
        ("Plane", "X", "width", [0.0, 1.0, 1.5], 0.0),
        ("Plane", "Y", "width", [1.5, 0.0, 1.0], 0.0),
        ("Plane", "Z", "length", [1.0, 1.5, 0.0], 0.0),
    ];
    for (kind, axis, size, top, volume) in shapes {
        let triangles = simple_shape(
            kind,
            &format!("uniform token axis = \"{axis}\"\ndouble {size}.timeSamples = {{ 0: 1.5, 1: 3 }}"),
        );
        assert_spans(&positions(&triangles), top.map(|lane| -lane), top);
        let enclosed: f32 = triangles.iter().map(|triangle| triangle.area().dot(triangle.centre()) / 3.0).sum();
        assert_near(enclosed, volume, 0.02 * volume + 1e-3);
        for triangle in &triangles {
            assert!(
                triangle.corners.iter().all(|own| degrees(own.normal, triangle.area()) < 9.0),
                "{kind}: {triangle:?}"
            );
            assert!(kind != "Plane" || degrees(triangle.area(), Vec3::AXES["XYZ".find(axis).unwrap()]) < 0.1);
        }
        assert_colour(&triangles, Vec3::Y);
    }
}

#[test]
fn cones_and_tapered_capsules_point_along_their_axis() {
    let points =
        positions(&simple_shape("Cone", "uniform token axis = \"X\"\ndouble radius.timeSamples = { 0: 0.5, 1: 1 }"));
    assert!(points.iter().all(|point| point.x < 0.0 || point.distance(Vec3::X) < 1e-3));
    let sizes = "double height = 2\ndouble radiusBottom = 1\ndouble radiusTop.timeSamples = { 0: 0.5, 1: 0.25 }";
    let (low, high) = bounds(&positions(&simple_shape("Capsule_1", sizes)));
    assert!(vec2(low.z, high.z).abs_diff_eq(vec2(-2.443, 1.1733), 1e-3), "{low} to {high}");
    assert_near(high.x, 1.068, 0.01);
}

/// The second frame of a green shape with a material.
fn simple_shape(kind: &str, attributes: &str) -> Vec<Triangle> {
    let sandbox = Sandbox::empty();
    let look = "color3f[] primvars:displayColor = [(0, 1, 0)]\nrel material:binding = </paint>";
    let prims = format!("def Material \"paint\" {{}}\ndef {kind} \"shape\" {{\n{attributes}\n{look}\n}}\n");
    sandbox.write("a.usda", format!("#usda 1.0\n(\nmetersPerUnit = 1\n)\n{prims}"));
    let asset = baked_in(&sandbox, "a.usda");
    assert_eq!(asset.manifest["materials"][0]["slot"], "paint");
    asset.triangles(1.0)
}
