//! Polygons, fans and meshes that are too large to be worked on in one step.

use std::f32::consts::TAU;

use crate::support::*;

fn areas(triangles: &[Triangle]) -> Vec<Vec3> {
    let area = |triangle: &Triangle| {
        let [a, b, c] = [0, 1, 2].map(|corner| triangle.corners[corner].position);
        (b - a).cross(c - a) / 2.0
    };
    triangles.iter().map(area).collect()
}

#[test]
fn a_tilted_washer_of_one_polygon_is_covered_once() {
    const STEPS: usize = 500;
    let circle =
        |radius: f32| (0..=STEPS).map(move |k| Vec2::from_angle(TAU * (k % STEPS) as f32 / STEPS as f32) * radius);
    let outline = Vec::from_iter(circle(2.0).chain(circle(1.0).rev()).map(|point| point.extend(0.0)));
    let tilt = turn(Vec3::ONE.normalize(), 70.0);
    let sandbox = Sandbox::with(&Scene::of(2, move |t| Shape::polygon(&outline).placed(shift(t, 0.0, 0.0) * tilt)));
    sandbox.bake("--precision float");
    let (areas, normal) = (areas(&sandbox.decoded(0.0)), tilt.transform_vector3(Vec3::Z));
    assert!(areas.iter().all(|area| area.dot(normal) > -1e-6));
    let exact = 3.0 * STEPS as f32 * (TAU / STEPS as f32).sin() / 2.0;
    assert_near(areas.iter().map(|area| area.length()).sum::<f32>(), exact, 1e-3);
}

#[test]
fn a_fan_that_folds_is_two_pieces() {
    const SPOKES: u32 = 1000;
    let fan = |t: f32| {
        let rim = (0..SPOKES).map(|k| Vec2::from_angle(TAU * k as f32 / SPOKES as f32).extend(0.0));
        let folded =
            rim.map(|point| if point.y > 0.0 { turn(Vec3::X, 40.0 * t).transform_point3(point) } else { point });
        let faces = (0..SPOKES).map(|k| vec![k, (k + 1) % SPOKES, SPOKES]);
        Shape::new(folded.chain([Vec3::ZERO]).collect(), faces.collect())
    };
    assert_eq!(bake(&Scene::of(3, fan), "").manifest["piece_count"], 2);
}

#[test]
fn lods_of_a_mesh_in_chunks_have_no_cracks_and_go_where_it_bends() {
    // The poles have too many edges for one chunk. The lower half is smooth, and the upper one ripples.
    let ball = |t: f32| {
        Shape::grid(600, 12, |uv| {
            let (angle, height) = (TAU * uv.x.fract(), 2.0 * uv.y - 1.0);
            let ripple = if height > 0.0 { 0.1 * t * (20.0 * angle).sin() * (9.0 * height).sin() } else { 0.0 };
            (Vec2::from_angle(angle) * (1.0 - height * height).sqrt() * (1.0 + ripple)).extend(height)
        })
    };
    let sandbox = Sandbox::with(&Scene::of(2, ball));
    let asset = sandbox.bake("--lods 5 --precision float");
    for level in 1..5 {
        let (triangles, wanted) = (crate::lods::level(&sandbox, level).triangles(1.0), 14_400 >> level);
        let count = asset.claim(&format!("/lods/{level}/triangle_count"));
        assert_near(count, wanted as f32, 0.05 * wanted as f32);
        assert_eq!(crate::lods::open_edges(&triangles), 0);
        let is_upper = |triangle: &&Triangle| triangle.corners.iter().any(|corner| corner.position.z > 0.01);
        assert!(level < 2 || triangles.iter().filter(is_upper).count() as f32 > 0.6 * count);
    }
    let hashes = sandbox.hashes("out");
    finish(sandbox.command("bake a.abc --out out --lods 5 --precision float").env("VATKIT_THREADS", "1")).exits(0);
    assert_eq!(sandbox.hashes("out"), hashes);
}
