//! What `--clip` chooses among.

use rustc_hash::FxHashMap;
use wildmatch::WildMatch;

use crate::clip::{Scene, Standing};
use crate::error::{Error, Result};

pub struct ClipNames {
    pub names: Vec<String>,
    /// What `all` stands for, with the default first.
    pub all: Vec<usize>,
    /// A pattern gives its matches in the first of these that has any.
    tiers: Vec<Vec<usize>>,
}

impl ClipNames {
    /// Those of a recipe's entries.
    pub fn listed(names: Vec<String>) -> Self {
        let all = Vec::from_iter(0..names.len());
        Self { names, tiers: vec![all.clone()], all }
    }

    pub fn of(scene: &Scene) -> Self {
        let Some(takes) = &scene.takes else { return Self::listed(Vec::new()) };
        // A repeated name gets a number, so that each can be asked for.
        let (mut names, mut counts) = (Vec::new(), FxHashMap::<&str, usize>::default());
        for name in takes.animations.iter().map(|animation| &animation.name) {
            let count = counts.entry(name).or_default();
            *count += 1;
            names.push(if *count == 1 { name.clone() } else { format!("{name} {count}") });
        }
        let (copies, originals) =
            (0..takes.own_count).partition(|&own| takes.animations[own].standing == Standing::Copy);
        let tiers = vec![originals, copies, (takes.own_count..names.len()).collect()];
        Self { names, all: takes.clips.clone(), tiers }
    }

    /// By the exact name, else in any case and without the rig's name that Blender puts before it, else as a pattern.
    pub fn find(&self, wanted: &str) -> Vec<usize> {
        let exact = Vec::from_iter((0..self.names.len()).filter(|&index| self.names[index] == wanted));
        if !exact.is_empty() {
            return exact;
        }
        if wanted == "all" {
            return self.all.clone();
        }
        let pattern = WildMatch::new(&wanted.to_lowercase());
        let matches = |&index: &usize| {
            let name = self.names[index].to_lowercase();
            pattern.matches(&name) || name.rsplit_once('|').is_some_and(|(_, action)| pattern.matches(action))
        };
        let mut by_tier = self.tiers.iter().map(|tier| Vec::from_iter(tier.iter().copied().filter(matches)));
        by_tier.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// In the order asked for, each once.
    pub fn choose(&self, patterns: &[String]) -> Result<Vec<usize>> {
        let mut chosen = Vec::new();
        for pattern in patterns {
            let found = self.find(pattern);
            if found.is_empty() && !(self.names.is_empty() && ["all", "*"].contains(&&**pattern)) {
                let remedy = match self.names[..] {
                    [] => {
                        "the file has no named animations; leave --clip out, or give \"clips\" with frame ranges".into()
                    }
                    _ => format!("the clips are {}", self.names.join(", ")),
                };
                return Err(Error::settings(format!("there is no clip named {pattern}"), remedy));
            }
            chosen.extend(Vec::from_iter(found.into_iter().filter(|index| !chosen.contains(index))));
        }
        Ok(chosen)
    }
}
