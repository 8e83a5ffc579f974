//! Texture addressing and bounds, at the sizes and places where they go wrong.

use crate::support::*;

/// Around the widest row, of 1024 texels.
const SLOT_COUNTS: [usize; 4] = [1023, 1024, 1025, 2049];

#[track_caller]
fn assert_layout(asset: &Asset, texture: &str, slots: usize) {
    let (image, rows) = (&asset.textures[texture], slots.div_ceil(1024));
    assert_eq!(asset.manifest["slot_count"], slots);
    assert_eq!((image.width, image.height), (slots.div_ceil(rows), rows * 3));
}

/// Unlike that of the neighbours, so that a wrong texel shows.
fn jitter(index: usize, frame: f32) -> f32 {
    (1.7 * index as f32 + 2.1 * frame).sin()
}

#[test]
fn one_triangle_plays_with_one_two_and_three_frames() {
    for frames in 1..=3 {
        for mode in ["soft", "rigid", "fluid"] {
            let scene =
                Scene::of(frames, |t| Shape::triangle().placed(shift(0.3, 0.2 * t, 0.1) * turn(Vec3::Y, 20.0 * t)));
            let asset = bake(&scene, &format!("--mode {mode}"));
            asset.assert_plays(&scene);
            assert_eq!((asset.mode, asset.triangles(0.0).len()), (mode, 1));
            assert!(degrees(asset.triangles(0.0)[0].area(), Vec3::Z) < 1.0, "{mode}");
        }
    }
}

#[test]
fn soft_slots_wrap_onto_further_rows() {
    for count in SLOT_COUNTS {
        let scene = Scene::of(3, move |t| {
            let points = (0..count).map(|i| vec3(0.01 * i as f32, 0.02 * (i % 2) as f32, 0.003 * jitter(i, t)));
            let faces =
                (0..count as u32 - 2).map(|i| if i % 2 == 0 { vec![i, i + 2, i + 1] } else { vec![i, i + 1, i + 2] });
            Shape::new(points.collect(), faces.collect()).with_each("N", |_| Vec3::Z).with_each("uv", Vec3::truncate)
        });
        let asset = bake(&scene, "--mode soft --tolerance 0.1mm");
        assert_layout(&asset, "_posTexture", count);
        asset.assert_plays_within(&scene, 1e-4);
    }
}

fn shards(count: usize, t: f32) -> Shape {
    let place = |i: usize| shift((i % 50) as f32 * 0.1, (i / 50) as f32 * 0.1, 0.2 * jitter(i, t)) * grow(0.05);
    Shape::merged((0..count).map(|i| Shape::triangle().placed(place(i))))
}

#[test]
fn rigid_slots_wrap_onto_further_rows() {
    for count in SLOT_COUNTS {
        let shard = |i: usize| {
            let place = move |t| shift((i % 50) as f32 * 0.1, (i / 50) as f32 * 0.1, 0.2 * jitter(i, t));
            piece(&format!("shard{i}"), Shape::triangle().placed(grow(0.05)), place)
        };
        let scene = Scene::new(3, (0..count).map(shard));
        let asset = bake(&scene, "");
        assert_layout(&asset, "_posTexture", count);
        asset.assert_plays(&scene);
    }
}

#[test]
fn sprite_slots_wrap_onto_further_rows() {
    for count in SLOT_COUNTS {
        let place = |i: usize, t| (i as u64, vec3((i % 50) as f32 * 0.1, (i / 50) as f32 * 0.1, 1.0 + jitter(i, t)));
        let scene = Scene::new(3, [points("dust", move |t| Shape::cloud((0..count).map(|i| place(i, t))))]);
        let asset = bake(&scene, "");
        assert_layout(&asset, "_posTexture", count);
        asset.assert_plays(&scene);
    }
}

#[test]
fn fluid_slots_wrap_onto_further_rows() {
    for triangles in [341, 342, 683] {
        let scene = Scene::of(3, move |t| shards(triangles - t as usize, t));
        let asset = bake(&scene, "");
        assert_layout(&asset, "_lookupTable", 3 * triangles);
        asset.assert_plays(&scene);
    }
}

#[test]
fn a_still_with_many_rows_loses_no_vertex() {
    // With one frame in the texture, the addresses of the fifth row would look like helper triangles.
    let scene = Scene::of(1, |_| Shape::grid(72, 72, |uv| stock::wave(uv, 0.0)));
    let asset = bake(&scene, "--mode soft");
    asset.assert_plays(&scene);
    assert_eq!(asset.triangles(0.0).len(), 2 * 72 * 72);
}

#[test]
fn a_spike_on_one_frame_stays_inside_the_culling_bounds() {
    let spike = vec3(-7.3, 11.2, 5.4);
    let scene = Scene::of(9, move |t| {
        let mut sheet = Shape::grid(4, 4, |uv| stock::wave(uv, t));
        if t == 5.0 {
            sheet.points[12] = spike;
        }
        sheet
    });
    for mode in ["soft", "fluid"] {
        let asset = bake(&scene, &format!("--mode {mode}"));
        asset.assert_plays(&scene);
        let rest: Vec<Vec3> = asset.faces.iter().flat_map(|face| &face.vertices).map(|v| v.position).collect();
        let (low, high) = bounds(&rest);
        assert!(asset.points(5.0).iter().all(|&point| point.clamp(low, high) == point), "{low} {high}");
        let [low, high] = ["min", "max"].map(|end| vector(&asset.manifest["bounds"][end]));
        assert!(vec3(low.x, high.y, high.z).distance(spike) < 1e-4, "{low} {high}");
    }
}

#[test]
fn a_scene_500_metres_from_the_origin_plays() {
    for (mode, near) in stock::all(4) {
        for place in [shift(500.0, 0.0, 0.0), shift(-300.0, 250.0, -312.0)] {
            let far = near.objects.iter().cloned().fold(group("far", move |_| place), Object::child);
            let scene = Scene::new(4, [far]);
            let asset = bake(&scene, "");
            assert_eq!(asset.mode, mode);
            asset.assert_plays(&scene);
        }
    }
}

#[test]
fn a_clip_over_the_frame_limit_is_refused_before_any_work() {
    let sandbox = Sandbox::with(&stock::cloth(2401));
    sandbox.try_bake("--fps 2400").refuses("limit", &["frames"]);
    assert!(sandbox.snapshot("out").is_empty());
}
