//! Any attribute in position alpha, the colours and the mesh's vertex colours.

use crate::support::*;

fn heated(frames: usize, heat: impl Fn(Vec3, f32) -> f32 + 'static) -> Scene {
    Scene::of(frames, move |t| {
        let sheet = Shape::grid(3, 3, |uv| uv.extend(0.1 * t));
        sheet
            .with_each("heat", |p| heat(p, t))
            .with_each("flow", |p| vec3(p.y, -t, 5.0))
            .with_each("Cd", |p| p.with_z(0.5))
    })
}

#[test]
fn each_place_gets_its_attribute() {
    let scene = heated(3, |p, t| 1.5 * p.x + t);
    let flags =
        "--color flow --alpha heat --spare-color Cd --spare-alpha heat --position-alpha heat --vertex-color heat";
    for mode in ["soft", "rigid"] {
        let asset = bake(&scene, &format!("--mode {mode} {flags}"));
        asset.assert_plays(&scene);
        for vertex in asset.vertices() {
            let (p, heat) = (vertex.position, 1.5 * vertex.position.x + 2.0);
            assert!(asset.texel("_colTexture", vertex, 2).abs_diff_eq(vec4(p.y, -2.0, 5.0, heat), 0.004));
            assert!(asset.texel("_spareColTexture", vertex, 2).abs_diff_eq(vec4(p.x, p.y, 0.5, heat), 0.004));
            assert!(vertex.color.unwrap().abs_diff_eq(Vec3::splat(heat - 2.0).extend(1.0), 1e-5));
            // The largest is 3.5, so shares are of 4, which puts the code 0.75 on max y.
            let alpha = asset.texel("_posTexture", vertex, 2).w;
            assert_near(4.0 * if mode == "rigid" { 1.0 - (4.0 * alpha).fract() } else { alpha }, heat, 0.01);
        }
        assert_near((asset.material.bound("Max").y * 10.0).fract(), 0.75, 1e-4);
    }
}

#[test]
fn values_that_are_clamped_are_reported() {
    let scene = heated(2, |p, _| 4.0 * p.x - 1.0);
    assert_says(
        bake(&scene, "--mode soft --image-format png --color heat").warnings(),
        &["the colour", "-1 to 3", "0 to 1"],
    );
    assert_says(
        bake(&scene, "--mode soft --precision 8bit --position-alpha heat").warnings(),
        &["--position-alpha", "-1 to 3"],
    );
    assert_eq!(bake(&scene, "--mode soft --color heat --position-alpha heat").warnings().to_string(), "[]");
    assert_says(bake(&heated(2, |_, _| 1e6), "--spare-alpha heat").warnings(), &["spare colour", "65504"]);
}

#[test]
fn a_missing_attribute_is_named_with_those_that_exist() {
    Sandbox::with(&heated(2, |_, t| t)).try_bake("--alpha age").refuses("input", &["--alpha", "age", "flow, heat"]);
}

#[test]
fn pieces_that_change_size_keep_position_alpha() {
    let scene = Scene::new(3, [piece("rock", Shape::cube().with_each("heat", |_| 1.0f32), |t| grow(1.0 + t))]);
    Sandbox::with(&scene).try_bake("--position-alpha heat").refuses("settings", &["--position-alpha", "rigid"]);
}
