//! Builds C programs against the library that cargo has just built.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Outcome, Sandbox, finish, in_repository};

pub const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-Wundef", "-Werror"];

/// Beside the test itself; cargo only copies it further up in a plain build.
pub fn library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("libvatkit.so")
}

/// The Windows rig names its DLL here, and the programs are then built with MinGW and run under Wine.
fn windows_library() -> Option<PathBuf> {
    std::env::var_os("VATKIT_DLL").map(PathBuf::from)
}

pub struct CProgram<'a> {
    sandbox: &'a Sandbox,
    path: PathBuf,
}

impl<'a> CProgram<'a> {
    pub fn build(sandbox: &'a Sandbox, source: &str) -> Self {
        let (mut path, mut library, mut compiler) = (sandbox.path("program"), library(), Command::new("cc"));
        if let Some(dll) = windows_library() {
            std::fs::copy(&dll, sandbox.path("vatkit.dll")).unwrap();
            (path, library, compiler) = (
                path.with_extension("exe"),
                dll.with_file_name("libvatkit.dll.a"),
                Command::new("x86_64-w64-mingw32-gcc"),
            );
            compiler.arg("-static");
        }
        compiler.args(["-std=c99", "-g", "-pthread"]).args(STRICT).arg("-I").arg(in_repository("include"));
        compiler.arg(in_repository(source)).arg(&library).arg("-lm").arg("-o").arg(&path);
        finish(&mut compiler).exits(0);
        Self { sandbox, path }
    }

    /// Under valgrind if `VATKIT_VALGRIND` is set. The library must print nothing.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        let mut command = Command::new(&self.path);
        if windows_library().is_some() {
            command = Command::new("wine");
            command.arg(&self.path);
        } else if std::env::var_os("VATKIT_VALGRIND").is_some() {
            command = Command::new("valgrind");
            command.args(["--quiet", "--error-exitcode=9", "--leak-check=full", "--fair-sched=yes"]).arg(&self.path);
        }
        command.env("LD_LIBRARY_PATH", library().parent().unwrap_or(Path::new(".")));
        let Outcome { stdout, stderr, .. } =
            finish(command.args(arguments).current_dir(self.sandbox.path(""))).exits(0);
        assert_eq!(stderr, "");
        stdout
    }
}
