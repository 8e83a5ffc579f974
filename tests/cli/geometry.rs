//! Normals, tangents and UVs that are kept or computed, and recentring.

use crate::support::*;

#[test]
fn normals_are_kept_or_computed_by_angle_or_area() {
    // Two right angles meet at the origin: a face that looks along +Z, and one of four times its area, tilted 45°.
    let points = vec![Vec3::ZERO, Vec3::X, Vec3::Y, vec3(-1.0, 0.0, 1.0).normalize() * 4.0];
    let scene = Scene::of(2, move |_| {
        Shape::new(points.clone(), vec![vec![0, 1, 2], vec![0, 2, 3]]).with_each("N", |_| Vec3::Y)
    });
    let tilted = vec3(1.0, 0.0, 1.0).normalize();
    for (flags, normal) in [
        ("", Vec3::Y),
        ("--normals recompute", Vec3::Z + tilted),
        ("--normals recompute --normal-weights area", Vec3::Z + 4.0 * tilted),
    ] {
        for mode in ["soft", "rigid", "fluid"] {
            let corners = bake(&scene, &format!("--mode {mode} --precision half {flags}")).corners(1.0);
            let at_origin = corners.iter().find(|corner| corner.position.length() < 0.01).unwrap();
            assert!(degrees(at_origin.normal, normal) < 0.2, "{mode} {flags}: {}", at_origin.normal);
        }
    }
}

#[test]
fn tangents_are_computed_unless_kept_and_the_binormal_takes_either_side() {
    let scene = Scene::of(2, |_| Shape::grid(2, 2, |uv| uv.extend(0.0)).with_each("tangentu", |_| vec3(0.0, 2.0, 0.5)));
    for (flags, tangent, binormal) in [
        ("", Vec3::X, Vec3::Y),
        ("--tangents keep", Vec3::Y, Vec3::NEG_X),
        ("--binormal negated", Vec3::X, Vec3::NEG_Y),
    ] {
        let asset = bake(&scene, &format!("--mode soft --precision half {flags}"));
        assert!(asset.corners(1.0).iter().all(|corner| degrees(corner.tangent, tangent) < 0.2), "{flags}");
        assert!(asset.vertices().all(|vertex| vertex.binormal.abs_diff_eq(binormal, 1e-5)), "{flags}");
    }
}

#[test]
fn flattening_unrolls_a_tube_in_one_piece_and_bounds_the_stretch_of_a_ball() {
    let tube = |uv: Vec2| vec3((6.0 * uv.x).sin(), 2.0 * uv.y, (6.0 * uv.x).cos());
    let ball = |uv: Vec2| {
        vec3((6.0 * uv.x).sin(), 0.0, (6.0 * uv.x).cos()) * (0.1 + 2.9 * uv.y).sin()
            - Vec3::Y * (0.1 + 2.9 * uv.y).cos()
    };
    for (surface, most_stretch, most_vertices) in [(tube as fn(Vec2) -> Vec3, 1.001, 325.0), (ball, 1.97, 650.0)] {
        let asset = bake(
            &Scene::of(2, move |_| Shape::grid(24, 12, surface)),
            "--mode soft --precision float --uvs recompute --unwrap flatten",
        );
        let triangles = asset.triangles(0.0);
        let edges = triangles
            .iter()
            .flat_map(|face| [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (&face.corners[a], &face.corners[b])));
        let scales = Vec::from_iter(edges.map(|(a, b)| a.uv.distance(b.uv) / a.position.distance(b.position)));
        let stretch = scales.iter().copied().fold(0.0, f32::max) / scales.iter().copied().fold(f32::MAX, f32::min);
        assert!(
            stretch < most_stretch && asset.claim("/slot_count") <= most_vertices,
            "{stretch}, {}",
            asset.claim("/slot_count")
        );
        assert!(
            asset.corners(0.0).iter().all(|corner| corner.uv.min_element() >= 0.0 && corner.uv.max_element() <= 1.0)
        );
    }
}

#[test]
fn a_recentred_bake_plays_near_the_origin_and_its_prefab_puts_it_back() {
    let far = vec3(3000.0, 20.0, -700.0);
    let scene = Scene::new(
        3,
        [group("far", move |_| Mat4::from_translation(far))
            .child(mesh("shape", |t| Shape::grid(4 + t as u32, 5, |uv| stock::wave(uv, t))))],
    );
    let sandbox = Sandbox::with(&scene);
    let asset = sandbox.bake("--recenter");
    let offset = vector(&asset.manifest["offset"]);
    assert!(asset.manifest["precision"] == "half" && offset.abs_diff_eq(far + vec3(0.7, 0.8, 0.0), 0.02), "{offset}");
    asset.assert_shows(2.0, &Vec::from_iter(scene.points(2.0).iter().map(|point| point - offset)), 0.001);
    let prefab = sandbox.text("out/unity/a.prefab");
    let moved = format!("{{x: {}, y: {}, z: {}}}", -offset.x, offset.y, offset.z);
    assert_eq!(yaml_values(&prefab, "m_LocalPosition"), ["{x: 0, y: 0, z: 0}", &moved]);
    assert_eq!(sandbox.json("verify out")["ok"], true);
    sandbox.json("decode out --frame 2 --out a.obj");
    assert!(read_obj(&sandbox.text("a.obj"))[0].centre().distance(far) < 2.0);
}
