//! Texture sheets on particles.

use crate::support::*;

/// A particle for each id, at x = id.
fn aged(ids: Vec<u64>, age: f32, life: f32) -> Scene {
    let cloud = move |t: f32| {
        let mut ids = ids.clone();
        ids.rotate_left(t as usize % 2);
        let cloud = Shape::cloud(ids.into_iter().map(|id| (id, vec3(id as f32, 1.0, 0.0))));
        cloud.with_each("age", |_| age).with_each("life", |_| life).with_each(".widths", |_| 0.1f32)
    };
    Scene::new(2, [points("dust", cloud)])
}

/// Each particle's `data0` on a frame, in the order of the ids.
fn cells(scene: &Scene, flags: &str, frame: usize) -> Vec<Vec4> {
    let asset = bake(scene, &format!("--precision float {flags}"));
    let read = |vertex| (-asset.texel("_posTexture", vertex, frame).x as i32, asset.texel("_data0", vertex, frame));
    std::collections::BTreeMap::from_iter(asset.vertices().map(read)).into_values().collect()
}

#[test]
fn the_worked_example_and_the_edge_cases() {
    for (age, life, flags, wanted) in [
        (0.35, 1.0, "--flipbook-rate 10", [3.0, 0.0, 0.5]),
        (0.35, 1.0, "--flipbook-rate 10 --flipbook-mode pingPong", [3.0, 2.0, 0.5]),
        (0.35, 1.0, "--flipbook-rate 10 --flipbook-mode oneShot", [1.0, 2.0, 0.4]),
        (0.55, 1.0, "--flipbook-rate 10 --flipbook-mode pingPong", [1.0, 0.0, 0.5]),
        (0.35, 1.0, "--flipbook-rate -10", [0.0, 1.0, 0.5]),
        (-2.0, 1.0, "", [0.0, 1.0, 0.0]),
        (0.9, 1.0, "--flipbook-mode oneShot --flipbook-random-start", [3.0, 3.0, 0.0]),
        (5.0, 1.0, "--flipbook-mode oneShot", [3.0, 3.0, 0.0]),
        (0.1, 0.0, "--flipbook-mode oneShot", [3.0, 3.0, 0.0]),
        (0.35, 1.0, "--flipbook-frames 1 --flipbook-mode pingPong", [0.0; 3]),
        (0.35, 1.0, "--flipbook-rate 10 --flipbook-frames 3", [0.0, 1.0, 0.5]),
        (0.35, 1.0, "--flipbook-rate 10 --flipbook-frames 99", [3.0, 0.0, 0.5]),
    ] {
        let found = cells(&aged(vec![7], age, life), &format!("--flipbook 2x2 --flipbook-blend {flags}"), 0)[0];
        assert!(found.abs_diff_eq(Vec3::from(wanted).extend(0.0), 1e-3), "{age} of {life}, {flags}: {found}");
    }
    assert_eq!(cells(&aged(vec![7], 0.35, 1.0), "--flipbook 2x2 --flipbook-rate 10", 0), [vec4(3.0, 0.0, 0.0, 0.0)]);
    let asset = bake(&aged(vec![7], 0.35, 1.0), "--flipbook 3x2 --flipbook-frames 99");
    assert_eq!(asset.manifest["data1"], serde_json::json!([3, 2, 0, 0]));
    assert_eq!(["_flipbookColumns", "_flipbookRows"].map(|name| asset.material.float(name)), [3.0, 2.0]);
    assert_says(asset.warnings(), &["99", "6 cells"]);
}

#[test]
fn draws_follow_the_id_and_the_seed_and_cover_the_sheet() {
    let (ids, mut shuffled) = (Vec::from_iter(0..300), Vec::from_iter(0..300));
    fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
    for flags in
        ["--flipbook-random-start", "--flipbook-rate 0-32", "--flipbook-mode random --flipbook-rate 0 --flipbook-blend"]
    {
        let flags = format!("--flipbook 4x4 {flags}");
        let drawn = cells(&aged(ids.clone(), 0.5, 1.0), &flags, 0);
        assert_eq!(drawn, cells(&aged(shuffled.clone(), 0.5, 1.0), &flags, 1));
        assert_ne!(drawn, cells(&aged(ids.clone(), 0.5, 1.0), &format!("{flags} --flipbook-seed -3"), 0));
        assert!(
            (0..16).all(|cell| drawn.iter().any(|own| own.x == cell as f32))
                && drawn.iter().all(|own| own.x < 16.0 && own.z == 0.0)
        );
    }
    let at = |age, rate| {
        cells(&aged(ids.clone(), age, 1.0), &format!("--flipbook 4x4 --flipbook-mode random --flipbook-rate {rate}"), 0)
    };
    assert!(at(0.0, 0) == at(0.7, 0) && at(0.0, 10) == at(0.09, 10) && at(0.0, 10) != at(0.11, 10));
}

#[test]
fn bad_points_and_settings_are_refused() {
    Sandbox::with(&stock::sparks(2)).try_bake("--flipbook 2x2").refuses("input", &["age and lifetime", "/sparks"]);
    let ageing = Scene::new(2, [points("dust", |t| Shape::cloud([(0, Vec3::ONE)]).with_each("age", |_| t))]);
    Sandbox::with(&ageing).try_bake("--flipbook 2x2").refuses("input", &["needs lifetime"]);
    Sandbox::with(&aged(vec![1], f32::NAN, 1.0)).try_bake("--flipbook 2x2").refuses("input", &["age"]);
    for flags in [
        "0x4",
        "2x2 --flipbook-mode sideways",
        "2x2 --flipbook-rate nan",
        "2x2 --flipbook-frames=-1",
        "2x2 --card diamond",
    ] {
        Sandbox::with(&aged(vec![1], 0.0, 1.0))
            .try_bake(&format!("--flipbook {flags}"))
            .refuses("settings", &["--flipbook"]);
    }
}

#[test]
fn a_recipe_gives_the_same_cells_as_flags() {
    let sandbox = Sandbox::with(&aged(vec![1, 2, 3], 0.4, 1.0));
    let flagged = sandbox.bake("--flipbook 4x2 --flipbook-mode pingPong --flipbook-rate 5-30 --width 2");
    sandbox.write(
        "a.vatkit",
        r#"{"source": "a.abc", "flipbook": [4, 2], "flipbook_mode": "pingPong", "flipbook_rate": [5, 30], "width": 2}"#,
    );
    assert_eq!(sandbox.json("bake a.vatkit --out other")["files"], flagged.manifest["files"]);
    assert_eq!(sandbox.json("verify out")["ok"], true);
}
