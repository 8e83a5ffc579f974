//! Caches from everyday jobs, whose faults lay not in reading them but in what was made of them.

use crate::support::*;

fn jobs() -> Sandbox {
    Sandbox::with_data("exports/jobs")
}

#[test]
fn a_block_at_the_end_of_a_kilometre_slides_evenly() {
    let sandbox = jobs();
    assert_near(sandbox.bake_source("km_slide.abc --engine unreal").claim("/tolerance"), 0.02, 1e-6);
    let place = |frame: i32| {
        let last =
            Vec::from_iter(positions(&sandbox.decoded(frame as f32)).into_iter().filter(|point| point.x > 490.0));
        let (low, high) = bounds(&last);
        low.midpoint(high).x
    };
    (0..24).for_each(|frame| assert_near(place(frame), 500.0 + 0.04 * frame as f32, 1e-3));
}

#[test]
fn dust_whose_ids_only_count_it_never_crosses_the_scene() {
    let sandbox = jobs();
    sandbox.bake_source("blender_dust.abc --mode sprite");
    for frame in [14.0, 15.0, 20.0, 30.0] {
        let [whole, between] = [frame, frame + 0.5].map(|frame| positions(&sandbox.decoded(frame)));
        assert!(!whole.is_empty() && distance(&whole, &between) <= 0.01, "frame {frame}");
    }
}

#[test]
fn an_open_seam_is_named_and_a_closed_one_is_not() {
    let sandbox = jobs();
    for (file, seam, words) in [("notloop", 0.39, "390 mm"), ("rootmotion", 1.4, "1.4 m")] {
        for flags in ["", "--fps 90"] {
            let asset = sandbox.bake_source(&format!("{file}.abc --loop {flags}"));
            assert_says(asset.warnings(), &["do not meet", words]);
            assert_near(asset.claim("/clips/0/seam"), seam, 0.005);
        }
    }
    assert_eq!(sandbox.bake_source("cycle21.abc --loop").warnings(), &json!([]));
}

#[test]
fn a_resampled_cycle_keeps_its_length() {
    let asset = jobs().bake_source("cycle21.abc --loop --fps 12");
    assert_near(asset.claim("/frame_count") / asset.claim("/fps"), 0.7, 1e-6);
    assert_eq!(asset.manifest["frame_count"], 8);
}

#[test]
fn the_advice_on_memory_works_the_first_time() {
    let sandbox = jobs();
    let refusal = sandbox.try_source("budget.abc --max-texture-memory 2").refuses("limit", &["at most"]);
    let advised: usize = refusal["remedy"].as_str().unwrap().split(' ').nth(3).unwrap().parse().unwrap();
    let first = sandbox.json("inspect budget.abc")["first_frame"].as_f64().unwrap() as usize;
    let asset =
        sandbox.bake_source(&format!("budget.abc --max-texture-memory 2 --frames {first}-{}", first + advised - 1));
    assert!(asset.claim("/texture_bytes") > 1e6);
}

#[test]
fn a_crate_below_a_hidden_parent_is_whole_or_absent() {
    let sandbox = jobs();
    sandbox.bake_source("hidden_parent.abc");
    // A post of 6 m² always shows.
    for (frame, area) in [(1.5, 12.0), (4.5, 6.0), (5.5, 12.0)] {
        assert_near(surface_area(&sandbox.decoded(frame)), area, 0.02);
    }
}

#[test]
fn a_remeshed_capture_keeps_its_uvs() {
    let sandbox = jobs();
    for flags in ["", "--compress-normals", "--color uv"] {
        let asset = sandbox.bake_source(&format!("capture --source-fps 30 {flags}"));
        assert_eq!((asset.mode, asset.warnings()), ("fluid", &json!([])));
        for corner in sandbox.decoded(2.0).iter().flat_map(|triangle| triangle.corners) {
            assert!(corner.uv.abs_diff_eq(corner.position.truncate(), 2e-3), "{flags}: {corner:?}");
        }
    }
    let bare = sandbox.bake_source("capture --source-fps 30 --surface-uvs none");
    assert!(!bare.textures.contains_key("_colTexture"));
}

#[test]
fn a_flag_from_maya_has_its_size_and_says_why() {
    let sandbox = jobs();
    for command in ["bake maya_cm.abc", "inspect maya_cm.abc"] {
        assert_says(&sandbox.run(command).exits(0).stdout, &["size       1.5 m × 1 m", "unit       0.01 m: Maya"]);
    }
}

#[test]
fn a_step_key_is_not_blended_across() {
    let sandbox = jobs();
    for flags in ["", "--mode soft", "--fps 10", "--smooth-trajectories"] {
        let fps = sandbox.bake_source(&format!("stepped_keys.glb {flags}")).claim("/fps");
        for (seconds, x) in [(2.5 / 24.0, 0.0), (5.5 / 24.0, 5.0)] {
            assert_spans(&positions(&sandbox.decoded(seconds * fps)), [x - 0.5, -0.5, -0.5], [x + 0.5, 0.5, 0.5]);
        }
    }
    assert_spans(&positions(&sandbox.decoded(3.5)), [4.5, -0.5, -0.5], [5.5, 0.5, 0.5]);
}
