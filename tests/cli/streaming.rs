//! Textures and all else that grows with the frames go through temporary files, which change no result.

use crate::support::*;

/// With every table in a file, however short it is.
fn spilling(sandbox: &Sandbox, line: &str) -> Outcome {
    finish(sandbox.command(line).env("VATKIT_HOLD_BYTES", "0"))
}

/// Particles that are born and die on every frame, with colours that change.
fn fountain(frames: usize, living: u64) -> Scene {
    let cloud = move |t: f32| {
        let ids = (3 * t as u64..3 * t as u64 + living).filter(|id| id % 7 != t as u64 / 5 % 7);
        let cloud = Shape::cloud(ids.map(|id| (id, stock::spark(id % 50, t % 40.0))));
        cloud.with_each(".widths", |point| 0.1 + 0.01 * point.y).with_each("Cd", |point| point.fract_gl())
    };
    Scene::new(frames, [points("sparks", cloud)])
}

#[test]
fn every_mode_and_encoding_gives_the_same_files_from_memory_and_from_disk() {
    let scenes = stock::all(37).into_iter().chain([("fountain", fountain(37, 40)), ("shot", stock::shot(20))]);
    for (name, scene) in scenes {
        let sandbox = Sandbox::with(&scene);
        for flags in ["", "--precision float --compression none", "--precision 8bit --pad", "--encoding compact"] {
            let held = sandbox.run(&format!("bake a.abc --out held --json {flags}")).exits(0);
            let spilled = spilling(&sandbox, &format!("bake a.abc --out spilled --json {flags}")).exits(0);
            assert_eq!(
                (held.json(), sandbox.hashes("held")),
                (spilled.json(), sandbox.hashes("spilled")),
                "{name} {flags}"
            );
            let verdict = spilling(&sandbox, "verify spilled --json").exits(0).json();
            assert_eq!(verdict, sandbox.json("verify held"), "{name} {flags}");
        }
    }
}

/// Its textures are far larger than what is held, and its frames end in the middle of their bands.
#[test]
fn a_large_cloth_plays_as_its_source() {
    let scene = Scene::of(70, |t| Shape::grid(99, 90, |uv| stock::wave(uv, t)));
    let sandbox = Sandbox::with(&scene);
    let asset = sandbox.bake("--precision half");
    assert!(asset.manifest["texture_bytes"].as_u64().unwrap() > 10_000_000);
    for frame in [0.0, 17.0, 69.0] {
        let (shown, source) =
            (positions(&sandbox.decoded(frame)), |point: &Vec3| stock::wave(point.truncate() - vec2(0.2, 0.3), frame));
        assert!(
            shown.len() == 6 * 99 * 90 && shown.iter().all(|point| point.distance(source(point)) < 3e-4),
            "{frame}"
        );
    }
    sandbox.run("verify out").exits(0);
}

/// A wave of these has fewer frames than the clip, so births and deaths fall on its edges.
#[test]
fn cards_grow_and_shrink_in_place_on_every_frame_of_a_long_clip() {
    let sandbox = Sandbox::with(&fountain(130, 20));
    finish(sandbox.command("bake a.abc --out out --precision float").env("VATKIT_THREADS", "1")).exits(0);
    let (asset, mut ghosts) = (Asset::open(&sandbox.path("out")), 0);
    for vertex in asset.vertices().step_by(6) {
        let texels = Vec::from_iter(
            (0..130).map(|frame| ["_posTexture", "_colTexture"].map(|role| asset.texel(role, vertex, frame))),
        );
        for pair in texels.windows(2).filter(|pair| (pair[0][0].w == 0.0) != (pair[1][0].w == 0.0)) {
            assert_eq!((pair[0][0].truncate(), pair[0][1]), (pair[1][0].truncate(), pair[1][1]));
            ghosts += 1;
        }
    }
    assert!(ghosts > 500, "{ghosts}");
}

#[cfg(unix)]
#[test]
fn a_temporary_folder_that_cannot_be_used_is_named_and_the_last_bake_stays() {
    let sandbox = Sandbox::with(&stock::cloth(6));
    sandbox.bake("");
    let (before, mut command) =
        (sandbox.snapshot("out"), sandbox.command("bake a.abc --out out --json --precision float"));
    command.env("VATKIT_HOLD_BYTES", "0");
    finish(command.env("TMPDIR", sandbox.path("scratch"))).refuses("io", &["scratch", "temporary file", "TMPDIR"]);
    assert_eq!(sandbox.snapshot("out"), before);
    std::fs::create_dir(sandbox.path("scratch")).unwrap();
    finish(&mut command).exits(0);
    assert_eq!(sandbox.path("scratch").read_dir().unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
fn peak_bytes(sandbox: &Sandbox, line: &str) -> u64 {
    let (mut running, mut peak) = (Running::start(sandbox.command(line).env("VATKIT_THREADS", "2")), 0);
    wait_until("the program ends", || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", running.child.id())).unwrap_or_default();
        let kilobytes = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        peak = kilobytes.unwrap_or(0).max(peak);
        running.child.try_wait().unwrap().is_some()
    });
    running.finish().exits(0);
    peak << 10
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_follow_the_frames() {
    let shapes = Vec::from_iter((0..7).map(|frame| Shape::grid(79, 79, |uv| stock::wave(uv, frame as f32))));
    let sandbox = Sandbox::with(&Scene::of(400, move |time| shapes[time as usize % 7].clone()));
    for mode in ["soft", "sprite"] {
        let [short, long] = [100, 400].map(|frames| {
            let baking = peak_bytes(
                &sandbox,
                &format!("bake a.abc --out out --mode {mode} --precision float --frames 1-{frames}"),
            );
            let textures = read_json(&sandbox.path("out/a.bake.json"))["texture_bytes"].as_u64().unwrap();
            [textures, baking, peak_bytes(&sandbox, "verify out")]
        });
        let [textures, baking, verifying] = [0, 1, 2].map(|which| long[which].saturating_sub(short[which]));
        assert!(3 * baking.max(verifying) < textures, "{mode}: from {short:?} to {long:?}");
    }
}
