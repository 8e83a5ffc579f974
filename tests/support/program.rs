//! Runs the program in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

use super::{Asset, Scene, Triangle, read_obj};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_vatkit");
/// Far beyond any honest run: it turns a hang into a failure that has a name.
const PATIENCE: Duration = Duration::from_secs(180);

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))).unwrap()
}

/// Every file below `folder`, without the machine's own state.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.file_name() != ".vatkit-state").flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Standard output, which must be one JSON value and nothing else.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:?}");
        self
    }

    /// Checks a refusal under `--json`: its code, that it has a remedy, and that it says each of `words`.
    #[track_caller]
    pub fn refuses(self, code: &str, words: &[&str]) -> Value {
        let error = self.json()["error"].clone();
        assert_eq!(error["code"], code, "{self:?}");
        assert!(self.status == Some(1) || code == "settings" && self.status == Some(2), "{self:?}");
        assert!(!error["remedy"].as_str().unwrap().is_empty(), "{error}");
        assert_says(&error, words);
        error
    }
}

#[track_caller]
pub fn assert_says(text: &impl ToString, words: &[&str]) {
    let text = text.to_string();
    for word in words {
        assert!(text.contains(word), "{word:?} is not in {text}");
    }
}

/// A running program. Its output goes to files, so that a full pipe cannot stall it.
pub struct Running {
    pub child: Child,
    output: [fs::File; 2],
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let output = [(); 2].map(|()| tempfile::tempfile().unwrap());
        command.stdin(Stdio::null()).stdout(output[0].try_clone().unwrap()).stderr(output[1].try_clone().unwrap());
        Self { child: command.spawn().unwrap(), output }
    }

    pub fn finish(mut self) -> Outcome {
        wait_until("the program ends", || self.child.try_wait().unwrap().is_some());
        let [stdout, stderr] = self.output.each_mut().map(|file| {
            let mut text = String::new();
            file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
            text
        });
        assert!(!stderr.contains("panicked"), "{stderr}");
        Outcome { status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub fn finish(command: &mut Command) -> Outcome {
    Running::start(command).finish()
}

/// Files by relative path, with a hash of their bytes and the time of their last change.
pub type Snapshot = BTreeMap<PathBuf, (u64, SystemTime)>;

/// A temporary working folder. Paths are relative to it, and command lines are split at spaces.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the scene as `a.abc`.
    pub fn with(scene: &Scene) -> Self {
        let sandbox = Self::empty();
        sandbox.write("a.abc", scene.alembic());
        sandbox
    }

    /// With a copy of the file as `a.abc`.
    pub fn with_file(cache: &Path) -> Self {
        let sandbox = Self::empty();
        sandbox.write("a.abc", fs::read(cache).unwrap_or_else(|error| panic!("{}: {error}", cache.display())));
        sandbox
    }

    /// With a copy of everything in a folder of `tests/data`.
    pub fn with_data(folder: &str) -> Self {
        let (sandbox, folder) = (Self::empty(), in_repository("tests/data").join(folder));
        for file in files_below(&folder) {
            sandbox.write(file.strip_prefix(&folder).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        }
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    #[track_caller]
    pub fn text(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces every `old`, of which there must be one.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.text(path);
        assert!(text.contains(old), "{old:?} is not in {path}:\n{text}");
        self.write(path, text.replace(old, new));
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// Under a shell's `ulimit`, such as `-v 100000`. A write past the limit on a file's size fails as on a full disk.
    pub fn limited(&self, limit: &str, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("trap '' XFSZ; ulimit -c 0; ulimit {limit}; exec \"$@\""), "sh", PROGRAM]);
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        finish(&mut self.command(line))
    }

    /// What a command that must succeed prints under `--json`.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).exits(0).json()
    }

    /// Tries to bake `a.abc` into `out`.
    pub fn try_bake(&self, flags: &str) -> Outcome {
        self.run(&format!("bake a.abc --out out --json {flags}"))
    }

    #[track_caller]
    pub fn bake(&self, flags: &str) -> Asset {
        self.try_bake(flags).exits(0);
        Asset::open(&self.path("out"))
    }

    /// Tries to bake a file, which flags may follow, into a new `out`.
    pub fn try_source(&self, source: &str) -> Outcome {
        _ = fs::remove_dir_all(self.path("out"));
        self.run(&format!("bake {source} --name a --out out --json"))
    }

    #[track_caller]
    pub fn bake_source(&self, source: &str) -> Asset {
        self.try_source(source).exits(0);
        Asset::open(&self.path("out"))
    }

    /// What `decode` makes of `out`.
    #[track_caller]
    pub fn decoded(&self, frame: f32) -> Vec<Triangle> {
        self.json(&format!("decode out --frame {frame} --out pose.obj"));
        read_obj(&self.text("pose.obj"))
    }

    pub fn snapshot(&self, folder: &str) -> Snapshot {
        let folder = self.path(folder);
        let describe = |path: PathBuf| {
            let hash = xxhash_rust::xxh3::xxh3_64(&fs::read(&path).unwrap());
            (path.strip_prefix(&folder).unwrap().to_owned(), (hash, path.metadata().unwrap().modified().unwrap()))
        };
        files_below(&folder).into_iter().map(describe).collect()
    }

    pub fn hashes(&self, folder: &str) -> BTreeMap<PathBuf, u64> {
        self.snapshot(folder).into_iter().map(|(path, (hash, _))| (path, hash)).collect()
    }
}

#[track_caller]
pub fn bake(scene: &Scene, flags: &str) -> Asset {
    Sandbox::with(scene).bake(flags)
}
