//! Colours and alpha, through the colour texture.

use crate::support::*;

const PALETTE: [Vec3; 3] = [vec3(1.0, 0.2, 0.0), vec3(0.0, 0.6, 0.4), vec3(0.2, 0.0, 0.8)];

#[track_caller]
fn assert_color(found: Vec4, wanted: Vec4) {
    assert!(found.abs_diff_eq(wanted, 0.005), "{found} is not {wanted}");
}

#[test]
fn without_colour_there_is_no_colour_texture() {
    for (mode, scene) in stock::all(3) {
        let asset = bake(&scene, "");
        assert!(!asset.textures.contains_key("_colTexture"), "{mode}");
        assert!(!asset.manifest["textures"].to_string().contains("_col."), "{mode}");
    }
}

#[test]
fn animated_point_colours_and_alpha_play() {
    let color = |p: Vec3, t: f32| vec4(0.8 * p.x, 0.7 * p.y, 0.2 * t, 1.0 - 0.1 * t - 0.3 * p.x);
    let scene = Scene::of(4, move |t| {
        let sheet = Shape::grid(3, 3, |uv| uv.extend(0.1 * t));
        sheet.with_each("Cd", |p| color(p, t).truncate()).with_each("Alpha", |p| color(p, t).w)
    });
    for mode in ["auto", "soft", "rigid", "fluid"] {
        let asset = bake(&scene, &format!("--mode {mode}"));
        asset.assert_plays(&scene);
        for frame in [0.0, 1.0, 3.0] {
            asset.corners(frame).iter().for_each(|corner| assert_color(corner.color, color(corner.position, frame)));
        }
    }
}

#[test]
fn face_colours_do_not_bleed_across_a_smooth_surface() {
    let scene = Scene::of(2, |t| Shape::grid(3, 1, |uv| uv.extend(t)).with("Cd", Scope::Face, PALETTE));
    for mode in ["soft", "rigid", "fluid"] {
        let triangles = bake(&scene, &format!("--mode {mode}")).triangles(1.0);
        assert_eq!(triangles.len(), 6);
        for triangle in triangles {
            let wanted = PALETTE[(3.0 * triangle.centre().x) as usize].extend(1.0);
            triangle.corners.iter().for_each(|corner| assert_color(corner.color, wanted));
        }
    }
}

#[test]
fn corner_colours_keep_their_corners_and_their_alpha() {
    let color = |p: Vec3| vec4(p.x, p.y, 0.4, 0.2 + 0.6 * p.x);
    let scene =
        Scene::of(2, move |_| Shape::triangle().with("Cd", Scope::Corner, [Vec3::ZERO, Vec3::X, Vec3::Y].map(color)));
    let corners = bake(&scene, "--mode soft").corners(0.0);
    assert_eq!(corners.len(), 3);
    corners.iter().for_each(|corner| assert_color(corner.color, color(corner.position)));
}

#[test]
fn an_object_without_colour_is_white_beside_one_that_has_it() {
    let painted = Shape::cube().with("Cd", Scope::Object, [PALETTE[1]]);
    let scene = Scene::new(
        2,
        [piece("a", painted, |t| shift(-2.0, t, 0.0)), piece("b", Shape::cube(), |t| shift(2.0, 0.0, t))],
    );
    let corners = bake(&scene, "").corners(1.0);
    assert_eq!(corners.len(), 72);
    for corner in corners {
        assert_color(corner.color, if corner.position.x < 0.0 { PALETTE[1].extend(1.0) } else { Vec4::ONE });
    }
}

#[test]
fn colours_above_one_are_not_clamped_by_automatic_precision() {
    let scene = Scene::of(2, |t| Shape::grid(3, 3, |uv| stock::wave(uv, t)).with_each("Cd", |_| vec3(4.0, 1.5, 0.25)));
    assert_color(bake(&scene, "--tolerance 5%").corners(1.0)[0].color, vec4(4.0, 1.5, 0.25, 1.0));
}
