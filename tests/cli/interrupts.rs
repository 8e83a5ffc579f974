//! A second Ctrl-C ends a program that the first cannot stop.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Command;

use crate::support::*;

/// Whether SIGINT is in one of the masks of a process's status.
fn has_sigint(id: u32, mask: &str) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
    u64::from_str_radix(yaml_values(&status, mask)[0], 16).unwrap() & 2 != 0
}

#[test]
fn a_second_signal_ends_every_command_at_once() {
    for line in ["bake in/a.abc", "inspect in/a.abc", "build in --out out", "watch in --out out"] {
        let sandbox = Sandbox::empty();
        sandbox.write("in/a.abc", Scene::of(2, |t| Shape::triangle().placed(shift(t, 0.0, 0.0))).alembic());
        // Its output is full and nobody reads it, so the program blocks on the first line that it prints.
        let (_unread, mut output) = UnixStream::pair().unwrap();
        output.set_nonblocking(true).unwrap();
        while output.write(&[0; 1024]).is_ok() {}
        output.set_nonblocking(false).unwrap();
        let [stdout, stderr] = [(); 2].map(|()| OwnedFd::from(output.try_clone().unwrap()));
        let mut child = sandbox.command(line).stdout(stdout).stderr(stderr).spawn().unwrap();
        let id = child.id();
        wait_until("the program handles SIGINT", || has_sigint(id, "SigCgt"));
        let interrupt = || finish(Command::new("sh").args(["-c", &format!("kill -INT {id}")])).exits(0);
        interrupt();
        wait_until("the first signal has arrived", || !has_sigint(id, "ShdPnd"));
        assert!(child.try_wait().unwrap().is_none(), "{line}");
        interrupt();
        wait_until("the program ends", || child.try_wait().unwrap().is_some());
        assert_eq!(child.wait().unwrap().code(), Some(130), "{line}");
    }
}
