//! However little memory there is, a bake ends with its files or a refusal, and never aborts.

use crate::support::*;

fn within(sandbox: &Sandbox, mib: usize, line: &str) -> Outcome {
    finish(&mut sandbox.limited(&format!("-v {}", mib << 10), line))
}

/// Raises the limit from where the program first starts until the source bakes, to the same files as without one.
#[track_caller]
fn bakes_or_refuses(sandbox: &Sandbox, source: &str) {
    let least = (16..).step_by(4).find(|&mib| within(sandbox, mib, "--version").status == Some(0)).unwrap() + 8;
    let line = format!("bake {source} --out out --json");
    for (refusals, mib) in (least..least + 400).step_by(7).enumerate() {
        let outcome = within(sandbox, mib, &line);
        assert!(outcome.status.is_some(), "{source} within {mib} MiB: {outcome:?}");
        if outcome.status == Some(0) {
            assert!(refusals > 0, "{source} is too small to try the limit");
            let files = sandbox.hashes("out");
            std::fs::remove_dir_all(sandbox.path("out")).unwrap();
            sandbox.run(&line).exits(0);
            assert_eq!(sandbox.hashes("out"), files);
            return std::fs::remove_dir_all(sandbox.path("out")).unwrap();
        }
        outcome.refuses("limit", &["memory"]);
    }
    panic!("{source} is refused although it would fit");
}

fn frames(count: usize) -> Vec<Shape> {
    Vec::from_iter((0..count).map(|frame| Shape::grid(120, 120, |uv| stock::wave(uv, frame as f32))))
}

#[test]
fn in_every_mode() {
    let frames = frames(8);
    let sandbox = Sandbox::with(&Scene::of(8, move |time| frames[time as usize].clone()));
    for flags in ["--pad", "--mode rigid --frames 1-2", "--mode fluid --frames 1-3", "--mode sprite"] {
        bakes_or_refuses(&sandbox, &format!("a.abc {flags}"));
    }
}

#[test]
fn from_a_sequence_a_point_cache_and_a_stage() {
    let (sandbox, frames) = (Sandbox::empty(), frames(3));
    frames.iter().zip(1..).for_each(|(shape, number)| sandbox.write(&format!("s/a_{number}.obj"), shape.obj()));
    sandbox.write("a.pc2", pc2(&frames));
    sandbox.write("a.usda", instancer(4, &frames[0]));
    for source in ["s --mode soft", "a.pc2 --mesh s/a_1.obj --mode soft", "a.usda"] {
        bakes_or_refuses(&sandbox, source);
    }
}
