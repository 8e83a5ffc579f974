//! Files written by Alembic's own library, against what that library reads from them.
//! `tests/data/make_fixtures.py` makes both.

use crate::support::*;

fn fixture(name: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::with_file(&in_repository(&format!("tests/data/{name}.abc")));
    (sandbox, read_json(&in_repository("tests/data/fixtures.json"))[name].take())
}

#[track_caller]
fn assert_positions(name: &str, flags: &str) -> Asset {
    let (sandbox, expected) = fixture(name);
    let asset = sandbox.bake(&format!("--tolerance 0.5mm {flags}"));
    let frames = expected["frames"].as_array().unwrap();
    assert_eq!(asset.manifest["frame_count"], frames.len());
    for (frame, points) in frames.iter().enumerate() {
        asset.assert_shows(frame as f32, &points.as_array().unwrap().iter().map(vector).collect::<Vec<_>>(), 0.00051);
    }
    asset
}

#[test]
fn every_kind_of_transform_agrees() {
    assert_positions("transforms", "");
}

#[test]
fn instances_and_visibility_agree() {
    assert_eq!(assert_positions("instances", "").mode, "rigid");
}

#[test]
fn cyclic_sampling_has_a_frame_per_cycle_even_an_unfinished_one() {
    assert_eq!(assert_positions("cyclic", "").claim("/fps"), 24.0);
}

#[test]
fn acyclic_sampling_is_resampled_by_time() {
    assert_positions("acyclic", "--fps 24");
}

#[test]
fn objects_with_different_samplings_are_resampled_by_time() {
    assert_positions("mixed_rates", "--fps 24");
}

#[test]
fn a_file_without_a_rate_plays_at_24_with_a_warning() {
    let asset = assert_positions("no_rate", "");
    assert_eq!(asset.claim("/fps"), 24.0);
    assert_says(asset.warnings(), &["--source-fps"]);
    for flag in ["--source-fps", "--fps"] {
        let asset = assert_positions("no_rate", &format!("{flag} 50"));
        assert_eq!((asset.claim("/fps"), asset.warnings()), (50.0, &json!([])));
    }
}

#[test]
fn a_cage_is_baked_and_curves_and_cameras_are_skipped_by_name() {
    assert_says(assert_positions("other_schemas", "").warnings(), &["/hair", "/lens"]);
    let cache = fixture("other_schemas").0.json("inspect a.abc");
    assert_eq!(cache["objects"][0]["kind"], "subd");
    assert_eq!(cache["skipped"], json!([{ "path": "/hair", "kind": "curve" }, { "path": "/lens", "kind": "camera" }]));
}

#[test]
fn plain_and_indexed_attributes_agree_in_every_scope() {
    let (sandbox, expected) = fixture("attributes");
    let asset = sandbox.bake("--mode soft --precision half");
    assert_eq!(asset.warnings(), &json!([]));
    let (triangles, faces) = (asset.triangles(0.0), expected["faces"].as_array().unwrap());
    assert_eq!(triangles.len(), faces.len());
    for face in faces {
        let corners = face["corners"].as_array().unwrap();
        let centre = corners.iter().map(|corner| vector(&corner["P"])).sum::<Vec3>() / 3.0;
        let triangle = triangles.iter().find(|triangle| triangle.centre().distance(centre) < 0.01).unwrap();
        for wanted in corners {
            let found = triangle.corners.iter().find(|c| c.position.distance(vector(&wanted["P"])) < 0.01).unwrap();
            let agrees = degrees(found.normal, vector(&wanted["N"])) < 0.5
                && found.color.truncate().distance(vector(&wanted["Cd"])) < 0.005
                && found.uv.distance(vector(&wanted["uv"]).truncate()) < 1e-5;
            assert!(agrees, "{}: {found:?} is not {wanted}", face["object"]);
        }
    }
}
