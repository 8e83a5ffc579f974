//! The shapes of cards, and their slots.

use crate::support::*;

/// Each card's triangles, as UVs.
fn cards(asset: &Asset) -> Vec<Vec<[Vec2; 3]>> {
    let faces = Vec::from_iter(asset.faces.iter().filter(|face| face.vertices[0].uvs[1].y > 0.1));
    let card =
        |faces: &[&Face]| faces.iter().map(|face| face.vertices.each_ref().map(|vertex| vertex.uvs[0])).collect();
    faces.chunk_by(|a, b| a.vertices[0].uvs[1] == b.vertices[0].uvs[1]).map(card).collect()
}

fn area(card: &[[Vec2; 3]]) -> f32 {
    card.iter().map(|&[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum()
}

#[test]
fn the_built_in_shapes_have_the_formats_corners() {
    for (shape, triangles, corner) in [
        ("square", 2, vec2(1.0, 1.0)),
        ("diamond", 2, vec2(0.5, 1.2071)),
        ("triangle-down", 1, vec2(0.5, -0.1541)),
        ("triangle-up", 1, vec2(1.0664, 0.173)),
        ("hexagon", 4, vec2(0.7475, 0.9287)),
        ("hexagon-up", 4, vec2(0.5, 0.995)),
    ] {
        let card = cards(&bake(&stock::sparks(2), &format!("--card {shape}"))).remove(5);
        assert!(card.len() == triangles && area(&card) > 0.5, "{shape}");
        assert!(card.as_flattened().iter().any(|own| own.abs_diff_eq(corner, 2e-4)), "{shape}: {card:?}");
    }
    assert_eq!(area(&cards(&bake(&stock::sparks(2), "--reverse-cards"))[0]), -1.0);
}

#[test]
fn a_polygon_and_its_outline_give_the_same_card() {
    // An L in the ground plane, 2 by 2, whose missing quarter is at +X and -Z.
    let points = "v 0 0 0\nv 2 0 0\nv 2 0 -1\nv 1 0 -1\nv 1 0 -2\nv 0 0 -2\n";
    for rest in
        ["f 1 2 3 4 5 6\n", "f 6 5 4 3 2 1\n", "l 1 2 3 4 5 6 1\n", "l 3 4\nl 1 2\nl 6 5\nl 2 3\nl 6 1\nl 4 5\n"]
    {
        let sandbox = Sandbox::with(&stock::sparks(2));
        sandbox.write("card.obj", format!("{points}{rest}"));
        let card = cards(&sandbox.bake("--card-file card.obj")).remove(0);
        assert!(area(&card) == 0.75 && !card.as_flattened().contains(&Vec2::ONE), "{rest}: {card:?}");
    }
}

#[test]
fn variants_are_drawn_by_weight_and_may_keep_their_sizes_and_colours() {
    let sandbox = Sandbox::with(&Scene::new(
        2,
        [points("dust", |t| Shape::cloud((0..2000).map(|id| (id, stock::spark(id, t) * 0.01))))],
    ));
    let shapes =
        Shape::merged([Shape::grid(1, 1, |uv| uv.extend(0.0)), Shape::grid(2, 1, |uv| (2.0 * uv + 3.0).extend(0.0))])
            .without("uv");
    let shapes = shapes
        .with("shape_weight", Scope::Face, [3.0f32, 1.0, 1.0])
        .with_each("tint", |p| vec3(f32::from(p.x > 2.0), 0.0, 0.0));
    sandbox.write("cards.abc", Scene::of(1, move |_| shapes.clone()).alembic());
    for (flags, small_area) in [("", 1.0), ("--card-relative-size", 0.25)] {
        let asset = sandbox.bake(&format!("--card-file cards.abc --card-variants --vertex-color tint {flags}"));
        let (small, large): (Vec<_>, Vec<_>) = cards(&asset).into_iter().partition(|card| card.len() == 2);
        assert!((1420..1580).contains(&small.len()) && small.len() + large.len() == 2000, "{}", small.len());
        assert_eq!((area(&small[0]), area(&large[0])), (small_area, 1.0));
        assert_eq!(
            asset.vertices().filter(|vertex| vertex.color == Some(vec4(1.0, 0.0, 0.0, 1.0))).count(),
            12 * large.len()
        );
    }
}

#[test]
fn without_ids_slots_are_fewest_and_an_existing_material_stops_blending() {
    let scene = Scene::new(
        6,
        [points("dust", |t| Shape::cloud((0..3).map(|i| i + t as u64).map(|id| (id, stock::spark(id, t)))))],
    );
    let sandbox = Sandbox::with(&scene);
    assert!(sandbox.bake("").claim("/slot_count") > 3.0);
    let asset = sandbox.bake("--ignore-ids");
    asset.assert_plays(&scene);
    assert_eq!((asset.claim("/slot_count"), asset.material.float("_B_interpolate")), (3.0, 0.0));
}

#[test]
fn a_heading_is_the_velocity_in_source_space() {
    let dust = points("dust", |_| Shape::cloud([(0, Vec3::ONE)]).with_each(".velocities", |_| Vec3::X * 3.0));
    let asset = bake(&Scene::new(2, [group("turned", |_| turn(Vec3::Z, 90.0)).child(dust)]), "--spin heading");
    assert!(asset.material.keyword("_B_CAN_SPIN") && asset.material.on("_B_spinFromHeading", false));
    assert!(
        asset.texel("_colTexture", asset.vertices().next().unwrap(), 1).abs_diff_eq(vec4(0.0, 3.0, 0.0, 1.0), 1e-3)
    );
}
