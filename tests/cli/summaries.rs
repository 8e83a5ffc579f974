//! What `bake` and `inspect` print.

use crate::support::*;

fn printed(sandbox: &Sandbox, line: &str) -> String {
    let outcome = sandbox.run(line).exits(0);
    outcome.stdout + &outcome.stderr
}

#[test]
fn the_size_and_the_origin_of_the_unit_are_given() {
    let tilted = |t: f32| Shape::grid(1, 1, |uv| vec3(150.0 * uv.x + t, 100.0 * uv.y, 1e-14 * uv.x));
    let sandbox = Sandbox::with(&Scene::of(3, tilted));
    for command in ["bake a.abc --out out", "inspect a.abc", "inspect out"] {
        assert_says(&printed(&sandbox, command), &["size       150 m × 100 m × 0 mm", "unit       1 m: assumed"]);
    }
    let scaled = printed(&sandbox, "bake a.abc --out out --source-scale 0.01");
    assert_says(&scaled, &["1.5 m × 1 m × 0 mm", "0.01 m: set by --source-scale"]);
}

#[test]
fn a_cache_that_starts_empty_has_the_size_of_what_comes() {
    let spray = |t: f32| Shape::cloud((0..t as u64).map(|id| (id, vec3(1.0, 2.0, 3.0) * id as f32)));
    assert_says(
        &printed(&Sandbox::with(&Scene::new(4, [points("spray", spray)])), "inspect a.abc"),
        &["2 m × 4 m × 6 m"],
    );
}

#[test]
fn particles_beside_a_constant_mesh_are_no_changing_topology() {
    let spray = |t: f32| Shape::cloud((0..=t as u64).map(|id| (id, stock::spark(id, t))));
    let scene = Scene::new(4, [stock::cloth(4).objects[0].clone(), points("spray", spray)]);
    let text = printed(&Sandbox::with(&scene), "inspect a.abc");
    assert_says(&text, &["the topology is constant", "particles come and go"]);
    assert!(!text.contains("changing"), "{text}");
}

#[test]
fn several_clips_are_listed() {
    let sandbox = Sandbox::with(&stock::cloth(9));
    let clips = json!([{ "name": "raise", "frames": "1-4" }, { "name": "wave", "frames": "5-9", "fps": 12 }]);
    sandbox.write("a.vatkit", json!({ "source": "a.abc", "clips": clips }).to_string());
    for command in ["bake a.vatkit", "inspect a.vatkit"] {
        assert_says(&printed(&sandbox, command), &["raise: 4 frames at 24 fps", "wave: 3 frames at 12 fps"]);
    }
}

#[test]
fn memory_counts_the_mesh_and_only_the_textures_that_are_written() {
    let sandbox = Sandbox::with(&stock::cloth(4));
    // 63 vertices and 6 helpers of 56 bytes, and 98 triangles of 6. Two textures of 63 × 4 texels of 8 bytes.
    let whole = printed(&sandbox, "bake a.abc --precision half");
    assert_says(&whole, &["8.48 kB on the GPU: 4.03 kB of textures and 4.45 kB of mesh"]);
    let bare = printed(&sandbox, "bake a.abc --without position,rotation");
    assert_says(&bare, &["textures   none", "4.45 kB on the GPU"]);
}

#[test]
fn the_error_leads_with_the_worst_figure() {
    let bounce = |t: f32| shift(0.0, 0.5 * (std::f32::consts::PI * t).sin().abs(), 0.0);
    let sandbox = Sandbox::with(&Scene { sub_frames: 2, ..Scene::new(4, [piece("ball", Shape::cube(), bounce)]) });
    assert_says(&printed(&sandbox, "bake a.abc"), &["error      at most 500 mm between frames"]);
    assert_says(&printed(&sandbox, "build . --out built"), &["error 500 mm"]);
}

#[test]
fn a_warning_about_many_objects_is_one_line_with_their_count() {
    let cloud = |id: u64| points(&format!("p{id}"), move |t| Shape::cloud([(id + 2, stock::spark(id, t))]));
    let asset = bake(&Scene::new(2, (0..100).map(cloud)), "");
    assert_eq!(asset.warnings().as_array().unwrap().len(), 1);
    assert_says(asset.warnings(), &["100 objects (/p0, ", "and 95 more): there are no widths"]);
}

#[test]
fn a_git_lfs_pointer_is_not_a_changed_source() {
    let sandbox = Sandbox::empty();
    sandbox.write("sims/a.abc", stock::cloth(3).alembic());
    sandbox.run("build sims --out out").exits(0);
    sandbox.write("sims/a.abc", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    for command in ["build sims --out out --check --json", "verify out/a --json"] {
        let report = sandbox.run(command).exits(1).stdout;
        assert_says(&report, &["a.abc", "Git LFS pointer", "git lfs pull"]);
        assert!(!report.contains("changed"), "{report}");
    }
}

#[test]
fn a_renamed_source_is_not_called_new() {
    let sandbox = Sandbox::empty();
    sandbox.write("sims/flag.abc", stock::cloth(3).alembic());
    sandbox.run("build sims --out out").exits(0);
    std::fs::rename(sandbox.path("sims/flag.abc"), sandbox.path("sims/banner.abc")).unwrap();
    let outcome = sandbox.run("build sims --out out --json").exits(0);
    assert_eq!(outcome.json()["assets"][0]["reason"], "it was renamed");
    assert_says(&outcome.stderr, &["moved from flag to banner"]);

    std::fs::rename(sandbox.path("sims/banner.abc"), sandbox.path("away.abc")).unwrap();
    sandbox.write("sims/banner.vatkit", r#"{ "source": "../away.abc" }"#);
    assert!(!printed(&sandbox, "build sims --out out").contains("from banner to banner"));
}
