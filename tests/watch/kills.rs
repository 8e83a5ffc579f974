//! Killed at any moment, vatkit leaves no partial file, and its next run ends as if nothing had happened.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::project::*;

/// All that a `.vatkit-state` may hold at rest.
const STATE: [&str; 8] =
    [".vatkit-state", ".gitignore", "lock", "move.lock", "writer.lock", "writer.json", "stamps.json", "status.json"];

/// A project with work to do, and what an undisturbed build makes of it.
struct Trial {
    start: Sandbox,
    clean: BTreeMap<PathBuf, u64>,
    listing: Vec<String>,
    /// The hash of each file before and after.
    whole: BTreeSet<u64>,
    duration: Duration,
}

fn copy(original: &Sandbox) -> Sandbox {
    let copy = Sandbox::empty();
    finish(Command::new("cp").arg("-a").arg(original.path(".")).arg(copy.path(""))).exits(0);
    copy
}

fn without_state(sandbox: &Sandbox) -> Vec<String> {
    let is_state = |path: &String| path.contains(STATE[0]) && STATE.contains(&path.rsplit('/').next().unwrap());
    sandbox.listing("out").into_iter().filter(|path| !is_state(path)).collect()
}

impl Trial {
    fn new(start: Sandbox) -> Self {
        let (end, clock) = (copy(&start), Instant::now());
        assert!(!end.build().is_empty());
        let (duration, clean, listing) = (clock.elapsed(), end.hashes("out"), without_state(&end));
        assert!(!listing.iter().any(|path| path.contains(STATE[0])), "{listing:?}");
        let whole = start.hashes("out").into_values().chain(clean.values().copied()).collect();
        Self { start, clean, listing, whole, duration }
    }

    fn first_bake() -> Self {
        Self::new(project(&["a.abc"]))
    }

    /// The mode changes, so that files are added, replaced and removed.
    fn rebake() -> Self {
        let sandbox = project(&[]);
        sandbox.write("in/a.abc", stock::liquid(4).alembic());
        sandbox.build();
        sandbox.write("in/a.abc", cache(5));
        sandbox.write_json("in/vatkit.json", json!({ "mode": "soft" }));
        Self::new(sandbox)
    }

    fn shot(encoding: &str) -> Self {
        let sandbox = project(&["a.abc"]);
        sandbox.build();
        sandbox.write("in/a.abc", stock::shot(20).alembic());
        sandbox.write_json("in/vatkit.json", json!({ "encoding": encoding, "tolerance": "0.1mm" }));
        Self::new(sandbox)
    }

    fn rename() -> Self {
        let sandbox = project(&["a.abc"]);
        sandbox.build();
        sandbox.edit("out/a/unity/a_mat.mat", "_playbackSpeed: 1", "_playbackSpeed: 3");
        sandbox.rename("in/a.abc", "in/fx/b.abc");
        Self::new(sandbox)
    }

    fn assert_recovers(&self, killed: &Sandbox, when: &str) {
        for (path, hash) in killed.hashes("out") {
            // A move has a manifest of its own until the bake that follows it.
            let is_moved_manifest = || {
                path.to_string_lossy().ends_with(".bake.json")
                    && read_json(&killed.path("out").join(&path))["moved_from"] == json!(["a"])
            };
            assert!(self.whole.contains(&hash) || is_moved_manifest(), "{when}: {path:?} is partial");
        }
        let next = killed.run(BUILD);
        assert_eq!(next.status, Some(0), "{when}: {next:?}");
        assert_eq!(without_state(killed), self.listing, "{when}");
        assert_eq!(killed.hashes("out"), self.clean, "{when}");
    }

    /// The program dies together with the child that bakes, unless `only_one` of them does.
    fn kill_at_each_step(&self, only_one: bool) {
        let shim = self.start.path("kill_at_step.so");
        let mut cc = Command::new("cc");
        cc.args(STRICT).args(["-shared", "-fPIC"]).arg(in_repository("tests/watch/kill_at_step.c"));
        finish(cc.arg("-o").arg(&shim).arg("-ldl")).exits(0);
        for step in 1.. {
            let sandbox = copy(&self.start);
            let mut command = sandbox.command(BUILD);
            command.env("LD_PRELOAD", &shim).env("KILL_AT_STEP", step.to_string());
            command.env("KILL_COUNTER", sandbox.path("steps"));
            if only_one {
                command.env("KILL_ONLY_ONE", "1");
            }
            let run = finish(&mut command);
            if sandbox.text("steps").len() < step {
                run.exits(0);
                assert!(step > self.clean.len(), "only {step} steps were counted");
                return;
            }
            if run.status.is_some() {
                assert_says(&run.exits(1).stderr, &["the bake was killed"]);
                let left = sandbox.hashes("out");
                assert!(left == self.start.hashes("out") || left == self.clean, "step {step} left a mixture");
            }
            self.assert_recovers(&sandbox, &format!("step {step}"));
        }
    }
}

#[test]
fn a_kill_at_each_step_of_a_first_bake() {
    Trial::first_bake().kill_at_each_step(false);
}

#[test]
fn a_kill_at_each_step_of_a_rebake() {
    Trial::rebake().kill_at_each_step(false);
}

#[test]
fn a_kill_of_the_child_alone_at_each_step_leaves_a_whole_bake() {
    Trial::rebake().kill_at_each_step(true);
}

#[test]
fn a_kill_at_each_step_of_a_rename() {
    Trial::rename().kill_at_each_step(false);
}

#[test]
fn a_lock_that_outlives_a_kill_for_a_moment_stops_no_build() {
    let sandbox = project(&["a.abc"]);
    sandbox.build();
    let lock = std::fs::File::open(sandbox.path("out/.vatkit-state/writer.lock")).unwrap();
    lock.lock().unwrap();
    let running = Running::start(&mut sandbox.command(BUILD));
    std::thread::sleep(Duration::from_millis(100));
    lock.unlock().unwrap();
    running.finish().exits(0);
}

#[test]
#[ignore = "slow"]
fn two_hundred_kills_at_random_moments() {
    let trials = [Trial::first_bake(), Trial::rebake(), Trial::rename(), Trial::shot("vat3"), Trial::shot("compact")];
    let (mut random, mut kills) = (fastrand::Rng::with_seed(1), 0);
    while kills < 200 {
        let (trial, line) = (&trials[kills % trials.len()], [BUILD, WATCH][kills % 2]);
        let (sandbox, delay) = (copy(&trial.start), trial.duration.mul_f32(random.f32()));
        // An old source needs no time to settle, so a watch gets to work as soon as a build does.
        for source in files_below(&sandbox.path("in")) {
            std::fs::File::open(source).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        // Most hold nothing in memory, as a large bake does not. None may leave a temporary file.
        let (mut command, temporary) = (sandbox.command(line), sandbox.path("temporary"));
        std::fs::create_dir(&temporary).unwrap();
        command.env("TMPDIR", &temporary).envs((kills % 7 > 0).then_some(("VATKIT_HOLD_BYTES", "0")));
        let mut running = Running::start(&mut command);
        std::thread::sleep(delay);
        running.child.kill().unwrap();
        if running.finish().status.is_none() {
            trial.assert_recovers(&sandbox, &format!("kill {kills}, {delay:?} into `{line}`"));
            assert_eq!(temporary.read_dir().unwrap().count(), 0);
            kills += 1;
        }
    }
}
