//! A sandbox as a project, with sources in `in` and bakes in `out`.

use std::fs::{self, File};

pub use crate::daemon::Daemon;
pub use crate::support::*;

pub const BUILD: &str = "build in --out out";
pub const WATCH: &str = "watch in --out out";
pub const STATUS: &str = "out/.vatkit-state/status.json";
pub const NONE: [&str; 0] = [];

/// The number of frames tells one version of a cache from another.
pub fn cache(frames: usize) -> Vec<u8> {
    stock::cloth(frames).alembic()
}

/// With a cache of four frames under each name.
pub fn project(caches: &[&str]) -> Sandbox {
    let sandbox = Sandbox::empty();
    fs::create_dir(sandbox.path("in")).unwrap();
    caches.iter().for_each(|name| sandbox.write(&format!("in/{name}"), cache(4)));
    sandbox
}

/// The assets that a summary or a status file gives this state.
pub fn in_state(summary: &Value, state: &str) -> Vec<String> {
    let assets = summary["assets"].as_array().unwrap().iter().filter(|asset| asset["state"] == state);
    assets.map(|asset| asset["asset"].as_str().unwrap().to_owned()).collect()
}

impl Sandbox {
    /// The assets that a successful build bakes.
    #[track_caller]
    pub fn build(&self) -> Vec<String> {
        in_state(&self.json(BUILD), "baked")
    }

    #[track_caller]
    pub fn failing_build(&self) -> Value {
        let summary = self.run(&format!("{BUILD} --json")).exits(1).json();
        assert_eq!(summary["ok"], false, "{summary}");
        summary
    }

    pub fn write_json(&self, path: &str, content: Value) {
        self.write(path, content.to_string());
    }

    /// The number of frames of a bake below `out`, which must pass `verify`.
    #[track_caller]
    pub fn frames(&self, out: &str) -> u64 {
        self.run(&format!("verify out/{out}")).exits(0);
        Asset::open(&self.path(&format!("out/{out}"))).manifest["frame_count"].as_u64().unwrap()
    }

    /// Takes the lock that publishing needs, so that a bake into `out` stays running until the result is dropped.
    pub fn stall(&self, out: &str) -> File {
        let state = self.path(&format!("out/{out}/.vatkit-state"));
        fs::create_dir_all(&state).unwrap();
        let lock = File::create(state.join("lock")).unwrap();
        lock.lock().unwrap();
        lock
    }

    /// Also the folders and the machine's own state.
    pub fn listing(&self, folder: &str) -> Vec<String> {
        let folder = self.path(folder);
        let entries = walkdir::WalkDir::new(&folder).min_depth(1).sort_by_file_name().into_iter().flatten();
        entries.map(|entry| entry.path().strip_prefix(&folder).unwrap().display().to_string()).collect()
    }
}
