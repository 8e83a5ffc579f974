//! Rigid pieces, marked by transforms or discovered in one mesh.

use crate::support::*;

#[track_caller]
fn bake_rigid(scene: &Scene, flags: &str, pieces: usize) -> Asset {
    let asset = bake(scene, flags);
    assert_eq!(
        (asset.mode, &asset.manifest["piece_count"]),
        ("rigid", &json!(pieces)),
        "{}",
        asset.manifest["mode_reason"]
    );
    asset
}

/// No turn maps it onto itself, so a wrong rotation shows.
fn wedge() -> Shape {
    let points = vec![vec3(-0.3, -0.2, -0.1), vec3(0.6, -0.2, -0.1), vec3(-0.3, 0.4, -0.1), vec3(0.0, 0.0, 0.3)];
    Shape::new(points, vec![vec![0, 2, 1], vec![0, 1, 3], vec![1, 2, 3], vec![2, 0, 3]])
}

#[test]
fn pieces_that_start_rotated_play_through_every_orientation() {
    let scene = Scene::new(40, (0..4).map(|i| piece(&format!("p{i}"), wedge(), move |t| stock::tumble(i, t))));
    bake_rigid(&scene, "", 4).assert_plays(&scene);
}

#[test]
fn pieces_are_discovered_in_a_merged_mesh() {
    let scene = Scene::of(12, |t| Shape::merged((0..5).map(|i| wedge().placed(stock::tumble(i, t)))));
    bake_rigid(&scene, "", 5).assert_plays(&scene);
}

#[test]
fn pieces_are_discovered_across_a_hinge() {
    // The two leaves share the points on x = 0, so connectivity alone sees one piece.
    let scene = Scene::of(8, |t| {
        let sheet = Shape::grid(4, 2, |uv| vec3(2.0 * uv.x - 1.0, uv.y, 0.0));
        sheet.map(|p| if p.x > 0.0 { turn(Vec3::Y, 70.0 + 10.0 * t).transform_point3(p) } else { p })
    });
    bake_rigid(&scene, "", 2).assert_plays(&scene);
}

#[test]
fn a_piece_may_grow_from_nothing() {
    let place = |i: usize, t: f32| stock::tumble(i, t) * grow(if i == 1 { t / 5.0 } else { 1.0 });
    let merged = Scene::of(6, move |t| Shape::merged((0..3).map(|i| wedge().placed(place(i, t)))));
    let marked = Scene::new(6, (0..3).map(|i| piece(&format!("p{i}"), wedge(), move |t| place(i, t))));
    for scene in [merged, marked] {
        let asset = bake_rigid(&scene, "", 3);
        assert_eq!(asset.triangles(0.0).len(), 8);
        for frame in [1.0, 2.0, 5.0] {
            asset.assert_shows(frame, &scene.points(frame), 0.001 * diagonal(&scene.points(0.0)));
        }
    }
}

#[test]
fn uniform_scale_is_rigid_and_uneven_scale_is_not() {
    let scaled = |by: Vec3| {
        let place = move |i: usize, t: f32| stock::tumble(i, t) * Mat4::from_scale(1.0 + by * t * (i as f32 - 0.3));
        Scene::new(6, (0..2).map(|i| piece(&format!("p{i}"), wedge(), move |t| place(i, t))))
    };
    let (uniform, uneven) = (scaled(Vec3::splat(0.5)), scaled(vec3(0.5, 0.0, 0.0)));
    bake_rigid(&uniform, "", 2).assert_plays(&uniform);
    let asset = bake(&uneven, "");
    assert_eq!(asset.mode, "soft");
    asset.assert_plays(&uneven);
}

#[test]
fn a_wobble_is_rigid_only_within_the_tolerance() {
    let scene = Scene::of(6, |t| {
        let mut cube = Shape::cube();
        cube.points[0].x += 0.004 * t.sin();
        cube.placed(stock::tumble(0, t))
    });
    assert_eq!(bake(&scene, "--tolerance 0.2mm").mode, "soft");
    bake_rigid(&scene, "--tolerance 1cm", 1).assert_plays_within(&scene, 0.01);
}

#[test]
fn a_centimetre_piece_flies_500_metres_within_a_millimetre() {
    let flight = |t: f32| shift(t * 500.0 / 19.0, 0.3 * t, 0.0) * turn(Vec3::ONE, 33.0 * t);
    let chip = || wedge().placed(grow(0.01));
    for scene in [Scene::new(20, [piece("chip", chip(), flight)]), Scene::of(20, move |t| chip().placed(flight(t)))] {
        let asset = bake_rigid(&scene, "--tolerance 1mm", 1);
        assert_eq!(asset.manifest["precision"], "float");
        asset.assert_plays_within(&scene, 0.001);
    }
}

#[test]
fn touching_pieces_stay_gapless_until_they_move() {
    let stand = shift(3.337, 1.713, -2.291) * turn(vec3(1.0, 2.0, 3.0), 37.0);
    let place = move |side: f32, t: f32| stand * shift(side * (0.5 + 0.2 * (t - 3.0).max(0.0)), 0.0, 0.0);
    let marked =
        Scene::new(7, [-1.0, 1.0].map(|side| piece(&format!("p{side}"), Shape::cube(), move |t| place(side, t))));
    let merged = Scene::of(7, move |t| Shape::merged([-1.0, 1.0].map(|side| Shape::cube().placed(place(side, t)))));
    for (scene, flags) in [(&marked, ""), (&merged, ""), (&marked, "--precision half"), (&marked, "--tolerance 1%")] {
        let asset = bake_rigid(scene, flags, 2);
        for frame in [0.0, 0.5, 1.0, 2.5, 3.0] {
            // The four shared corners are still four places, to the last digits of a float.
            let mut places: Vec<Vec3> = Vec::new();
            for point in asset.points(frame) {
                if places.iter().all(|place| place.distance(point) > 5e-6) {
                    places.push(point);
                }
            }
            assert_eq!(places.len(), 12, "frame {frame} with {flags:?}");
        }
        asset.assert_shows(6.0, &scene.points(6.0), asset.claim("/error/max_position") + 1e-5);
    }
}

#[test]
fn the_first_step_moves_like_any_other() {
    let scene = Scene::new(3, [piece("p", Shape::cube(), |t| shift(t, 0.0, 0.0) * turn(Vec3::Y, 40.0 * t))]);
    bake_rigid(&scene, "", 1).assert_plays_between_frames(&scene, 0.004);
}

/// Degrees per frame: slow, half turns of both senses, whole turns, and several turns.
const SPINS: [f32; 8] = [30.0, 180.0, -180.0, 360.0, 400.0, -540.0, 720.0, 1000.0];
const AXIS: Vec3 = vec3(0.3, 1.0, -0.5);

/// A brick that spins about its centre, which stays still and so blends exactly.
fn spun(index: usize, t: f32) -> Mat4 {
    shift(2.0 * index as f32, 1.0, 0.0) * turn(AXIS, SPINS[index] * t) * turn(Vec3::X, 20.0)
}

fn brick() -> Shape {
    Shape::cube().map(|p| p * vec3(1.0, 0.6, 0.3))
}

#[track_caller]
fn assert_spins(scene: &Scene) {
    let asset = bake_rigid(scene, "", SPINS.len());
    asset.assert_plays(scene);
    asset.assert_plays_between_frames(scene, 0.001 * diagonal(&scene.points(0.0)));
}

#[test]
fn spins_of_several_turns_come_from_sub_frames_of_transforms() {
    let pieces = (0..SPINS.len()).map(|i| piece(&format!("p{i}"), brick(), move |t| spun(i, t)));
    assert_spins(&Scene { sub_frames: 8, ..Scene::new(5, pieces) });
}

#[test]
fn spins_of_several_turns_come_from_sub_frames_of_a_merged_mesh() {
    let merged = Scene::of(5, |t| Shape::merged((0..SPINS.len()).map(|i| brick().placed(spun(i, t)))));
    assert_spins(&Scene { sub_frames: 8, ..merged });
}

#[test]
fn spins_of_several_turns_come_from_velocities() {
    assert_spins(&Scene::of(5, |t| {
        Shape::merged((0..SPINS.len()).map(|i| brick().placed(spun(i, t)))).with_each(".velocities", |p| {
            let index = (p.x / 2.0).round();
            (AXIS.normalize() * SPINS[index as usize].to_radians() * 24.0).cross(p - vec3(2.0 * index, 1.0, 0.0))
        })
    }));
}

#[test]
fn short_paths_and_a_cap_take_whole_turns_off_a_spin() {
    let spin = |degrees: f32| Scene {
        sub_frames: 12,
        ..Scene::new(3, [piece("top", Shape::cube(), move |t| turn(Vec3::Y, degrees * t))])
    };
    for (flags, degrees) in [("", 800.0), ("--max-turns 2", 440.0), ("--max-turns 1", 80.0), ("--turns short", 80.0)] {
        bake(&spin(800.0), &format!("--precision float {flags}")).assert_shows(0.3, &spin(degrees).points(0.3), 0.01);
    }
}

#[test]
fn smooth_trajectories_store_the_worked_example_and_follow_its_curve() {
    let scene = Scene {
        fps: 30.0,
        ..Scene::new(3, [piece("rock", Shape::cube(), |t| shift(0.0, [5.0, 4.9, 4.79][t as usize], 0.0))])
    };
    let sandbox = Sandbox::with(&scene);
    let asset = sandbox.bake("--smooth-trajectories --precision float");
    assert!(asset.material.keyword("_B_SMOOTH_TRAJECTORIES") && asset.material.float("_BakedColor") == 0.0);
    assert!(
        asset.texel("_colTexture", asset.vertices().next().unwrap(), 1).abs_diff_eq(vec4(0.0, -9.0, 0.0, 1.0), 0.01)
    );
    sandbox.json("decode out --frame 1.5 --out a.obj");
    let lowest = read_obj(&sandbox.text("a.obj"))
        .iter()
        .flat_map(|face| &face.corners)
        .map(|corner| corner.position.y)
        .fold(9.0, f32::min);
    assert_near(lowest - bounds(&Shape::cube().points).0.y, 4.84625, 1e-4);
}
