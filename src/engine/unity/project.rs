//! The Unity project around an output folder.

use std::path::{Path, PathBuf};

use crate::files::{paths, text};

const VERSION_FILE: &str = "ProjectSettings/ProjectVersion.txt";

pub struct Project {
    pub root: PathBuf,
    pub is_unity_6: bool,
}

impl Project {
    pub fn around(dir: &Path) -> Option<Self> {
        let root = paths::absolute(dir).ancestors().find(|root| root.join(VERSION_FILE).is_file())?.to_owned();
        let version = setting(&root.join(VERSION_FILE), "m_EditorVersion:");
        let major = version.and_then(|version| version.split('.').next()?.parse::<u32>().ok());
        Some(Self { root, is_unity_6: major.is_some_and(|major| major >= 6000) })
    }

    pub fn uses_gamma_space(&self) -> bool {
        let settings = self.root.join("ProjectSettings/ProjectSettings.asset");
        setting(&settings, "m_ActiveColorSpace:").is_some_and(|space| space == "0")
    }
}

/// None also for a project that keeps its settings in binary.
fn setting(file: &Path, key: &str) -> Option<String> {
    text::read(file).ok()?.lines().find_map(|line| Some(line.trim_start().strip_prefix(key)?.trim().to_owned()))
}
