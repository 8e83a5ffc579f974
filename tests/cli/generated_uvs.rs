//! A mesh without UVs gets islands that a texture can be painted on.

use std::f32::consts::{PI, TAU};

use crate::support::*;

/// Two triangles overlap unless one of their edges separates them.
fn overlap(a: [Vec2; 3], b: [Vec2; 3]) -> bool {
    let mut edges = [a, b].into_iter().flat_map(|t| (0..3).map(move |i| (t[(i + 1) % 3] - t[i]).perp().normalize()));
    edges.all(|axis| {
        let span =
            |t: [Vec2; 3]| t.map(|uv| uv.dot(axis)).iter().fold((f32::MAX, f32::MIN), |s, &x| (s.0.min(x), s.1.max(x)));
        span(a).1.min(span(b).1) - span(a).0.max(span(b).0) > 1e-5
    })
}

#[track_caller]
fn assert_unwrapped(objects: Vec<Shape>) {
    let pieces = objects
        .into_iter()
        .enumerate()
        .map(|(i, shape)| piece(&format!("p{i}"), shape.without("uv"), move |t| stock::tumble(i, t)));
    let scene = Scene::new(2, pieces);
    for mode in ["soft", "rigid"] {
        let triangles = bake(&scene, &format!("--mode {mode}")).triangles(0.0);
        let uvs: Vec<[Vec2; 3]> = triangles.iter().map(|triangle| triangle.corners.map(|corner| corner.uv)).collect();
        assert!(!uvs.is_empty());
        for (index, &a) in uvs.iter().enumerate() {
            assert!(a.iter().all(|&uv| uv.clamp(Vec2::ZERO, Vec2::ONE) == uv), "{mode}: {a:?} leaves the unit square");
            assert!((a[1] - a[0]).perp_dot(a[2] - a[0]).abs() > 1e-9, "{mode}: {a:?} has no area");
            assert_eq!(uvs[..index].iter().find(|&&b| overlap(a, b)), None, "{mode}: {a:?} is covered twice");
        }
    }
}

#[test]
fn equal_objects_get_islands_of_their_own() {
    assert_unwrapped(vec![Shape::cube(); 4]);
}

#[test]
fn curved_surfaces_do_not_fold_over() {
    let around = |uv: Vec2, radius: f32, y: f32| vec3(radius * (TAU * uv.x).sin(), y, radius * (TAU * uv.x).cos());
    let ball = Shape::grid(16, 8, |uv| around(uv, (PI * (0.05 + 0.9 * uv.y)).sin(), -(PI * (0.05 + 0.9 * uv.y)).cos()));
    let ring = Shape::grid(16, 10, |uv| around(uv, 1.0 + 0.3 * (TAU * uv.y).cos(), 0.3 * (TAU * uv.y).sin()));
    assert_unwrapped(vec![ball, ring]);
}

#[test]
fn a_spiral_ramp_does_not_cover_itself() {
    // Every face looks up, so one projection would stack the three turns.
    assert_unwrapped(vec![Shape::grid(72, 2, |uv| {
        let (angle, radius) = (3.0 * TAU * uv.x, 2.0 - uv.y);
        vec3(radius * angle.sin(), 1.5 * uv.x, radius * angle.cos())
    })]);
}
