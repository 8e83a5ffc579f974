//! `inspect` and `decode`.

use crate::support::*;

#[test]
fn inspect_describes_a_cache() {
    let mut scene = Scene { fps: 30.0, first_frame: 11, ..stock::debris(5) };
    scene.objects.push(mesh("lid", |_| Shape::cube().face_set("glass", [0]).with_each("heat", |p| p.x)));
    let sandbox = Sandbox::with(&scene);
    let cache = sandbox.json("inspect a.abc");
    let wanted =
        json!({ "kind": "cache", "mode": "rigid", "frame_count": 5, "point_count": 32, "constant_topology": true });
    wanted.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&cache[key], value, "{key}"));
    for (key, value) in [("fps", 30.0), ("start_seconds", 11.0 / 30.0), ("end_seconds", 0.5)] {
        assert_near(cache[key].as_f64().unwrap() as f32, value, 1e-6);
    }
    for (key, frame) in [("bounds_first", 0.0), ("bounds_last", 4.0)] {
        let (low, high) = bounds(&scene.points(frame));
        assert!(vector(&cache[key]["min"]).distance(low) + vector(&cache[key]["max"]).distance(high) < 1e-5, "{key}");
    }
    let lid = &cache["objects"][3];
    assert_eq!(json!([lid["path"], lid["kind"], lid["point_count"], lid["face_count"]]), json!(["/lid", "mesh", 8, 6]));
    assert_eq!(lid["attributes"], json!(["heat"]));
    assert_says(&cache["material_slots"], &["glass"]);
    assert_eq!(cache["clips"].as_array().unwrap().len(), 1);
    assert_says(&sandbox.run("inspect a.abc").exits(0).stdout, &["rigid", "/rock0/shape"]);
    assert_eq!(sandbox.snapshot("").len(), 1);
}

#[test]
fn inspect_foretells_the_mode_and_reads_it_back() {
    for (mode, scene) in stock::all(4) {
        let sandbox = Sandbox::with(&scene);
        let cache = sandbox.json("inspect a.abc");
        assert_eq!((&cache["mode"], &cache["constant_topology"]), (&json!(mode), &json!(mode != "fluid")));
        for (precision, hdr) in [("8bit", false), ("half", true)] {
            sandbox.bake(&format!("--precision {precision}"));
            let bake = sandbox.json("inspect out");
            assert_eq!(
                json!([bake["kind"], bake["mode"], bake["frame_count"], bake["fps"]]),
                json!(["bake", mode, 4, 24.0])
            );
            assert_eq!(json!([bake["embedded"]["hdr"], bake["embedded"]["rows_per_frame"]]), json!([hdr, 1]));
        }
    }
}

#[track_caller]
fn decode(sandbox: &Sandbox, frame: f32) -> Vec<Triangle> {
    sandbox.json(&format!("decode out --frame {frame} --out pose.obj --force"));
    read_obj(&sandbox.text("pose.obj"))
}

#[test]
fn decode_agrees_with_an_independent_player() {
    let painted = Scene::of(4, |t| Shape::grid(3, 3, |uv| stock::wave(uv, t)).with_each("Cd", |p| p.abs() / 2.0));
    let mut hiding = stock::debris(4);
    hiding.objects[1] = hiding.objects[1].clone().visible(|t| i8::from(t < 3.0));
    for scene in [painted, hiding, stock::liquid(4)] {
        let sandbox = Sandbox::with(&scene);
        let asset = sandbox.bake("");
        // A bake stands alone.
        std::fs::remove_file(sandbox.path("a.abc")).unwrap();
        for frame in [0.0, 1.25, 3.0] {
            let (decoded, played) = (decode(&sandbox, frame), asset.triangles(frame));
            assert_eq!(decoded.len(), played.len(), "{} frame {frame}", asset.mode);
            for (a, b) in decoded.iter().zip(&played).flat_map(|(a, b)| a.corners.iter().zip(&b.corners)) {
                assert!(a.position.distance(b.position) < 1e-5 && degrees(a.normal, b.normal) < 0.05, "{a:?} {b:?}");
                assert!(asset.mode == "fluid" || a.uv.distance(b.uv) < 1e-5, "{a:?} {b:?}");
                assert!(asset.mode != "soft" || a.color.distance(b.color) < 1e-4, "{a:?} {b:?}");
            }
        }
    }
}

#[test]
fn decode_draws_a_card_around_each_sprite() {
    let scene = stock::sparks(3);
    let sandbox = Sandbox::with(&scene);
    sandbox.bake("");
    let triangles = decode(&sandbox, 1.5);
    assert_eq!(triangles.len(), 12);
    let cards = triangles
        .chunks(2)
        .map(|card| bounds(&card.iter().flat_map(|t| t.corners.map(|c| c.position)).collect::<Vec<_>>()));
    let (centres, widths): (Vec<Vec3>, Vec<f32>) =
        cards.map(|(low, high)| (low.midpoint(high), high.y - low.y)).unzip();
    assert!(distance(&centres, &scene.points(1.5)) < 0.006);
    // The stock shader enlarges each card by a factor from 1 to 2.
    assert!(widths.iter().all(|width| (0.099..0.201).contains(width)), "{widths:?}");
}

#[test]
fn decode_refuses_a_frame_beyond_the_clip_and_someone_elses_file() {
    let sandbox = Sandbox::with(&stock::cloth(4));
    sandbox.bake("");
    sandbox.run("decode out --frame 17 --out pose.obj --json").refuses("input", &["17", "0 to 3"]);
    assert!(!sandbox.path("pose.obj").exists());
    sandbox.write("pose.obj", "modelled by someone else");
    sandbox.run("decode out --frame 1 --out pose.obj --json").refuses("conflict", &["pose.obj", "--force"]);
    assert_eq!(sandbox.text("pose.obj"), "modelled by someone else");
}
