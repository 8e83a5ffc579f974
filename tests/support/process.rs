//! The child processes of a program that a test has started, as Linux shows them.

use std::fs;
use std::process::Command;

use super::{finish, wait_until};

pub struct Process(pub u32);

impl Process {
    pub fn children_of(parent: u32) -> Vec<Self> {
        let all = fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        all.map(Self).filter(|process| process.stat(1) == Some(parent.to_string()) && process.is_started()).collect()
    }

    /// Waits until there is one.
    pub fn child_of(parent: u32) -> Self {
        let mut children = Vec::new();
        wait_until("a child starts", || {
            children = Self::children_of(parent);
            !children.is_empty()
        });
        children.remove(0)
    }

    /// Until then it is a copy of its parent, which stopping it would block.
    fn is_started(&self) -> bool {
        fs::read_to_string(format!("/proc/{}/cmdline", self.0)).is_ok_and(|line| line.contains("--parent-version"))
    }

    /// Counted from the field after the name.
    fn stat(&self, field: usize) -> Option<String> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.0)).ok()?;
        Some(stat.rsplit_once(") ")?.1.split(' ').nth(field)?.to_owned())
    }

    pub fn state(&self) -> Option<String> {
        self.stat(0)
    }

    pub fn is_running(&self) -> bool {
        self.state().is_some_and(|state| state != "Z")
    }

    pub fn niceness(&self) -> i32 {
        self.stat(16).unwrap().parse().unwrap()
    }

    pub fn signal(&self, name: &str) {
        finish(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0)])).exits(0);
    }
}
