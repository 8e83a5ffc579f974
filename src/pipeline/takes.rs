//! The animations that a recipe asks for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wildmatch::WildMatch;

use super::companions::Companions;
use super::{baking, open};
use crate::bake::ClipRange;
use crate::clip::{Clip, Scene};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::recipe::{ClipSettings, Recipe, Settings};
use crate::source::{self, Screening};
use crate::text;

/// One clip of the bake.
pub struct Take {
    pub name: String,
    /// Empty for a clip in memory.
    pub file: PathBuf,
    pub scene: Arc<Scene>,
    pub settings: Settings,
    pub warning: Option<String>,
    /// Only the first take has any.
    pub companions: Companions,
}

impl Take {
    pub fn plain(name: String, file: PathBuf, scene: Arc<Scene>, settings: Settings) -> Self {
        Self { name, file, scene, settings, warning: None, companions: Companions::default() }
    }
}

/// The recipe's source, of any size.
pub fn open(recipe: &Recipe, progress: &Progress) -> Result<Vec<Take>> {
    open_all(recipe, None, false, progress)
}

/// `in_memory` stands in for the recipe's source. The last take may hold a [`Scene::refusal`].
pub fn open_to_bake(recipe: &Recipe, in_memory: Option<Scene>, progress: &Progress) -> Result<Vec<Take>> {
    open_all(recipe, in_memory, true, progress)
}

fn open_all(recipe: &Recipe, in_memory: Option<Scene>, must_fit: bool, progress: &Progress) -> Result<Vec<Take>> {
    let settings = &recipe.settings;
    let mut opened = Vec::from_iter(in_memory.map(|scene| (recipe.source.clone(), Arc::new(scene))));
    let mut scene_of = |file: &Path, entry: &ClipSettings| {
        if let Some((_, known)) = opened.iter().find(|(known, _)| known == file) {
            return Ok(known.clone());
        }
        let refusal = |sketch| baking::certain_refusal(&take_of(recipe, entry.clone(), sketch, file).ok()?, progress);
        let screening =
            must_fit.then(|| Screening { time: open::time_of(&settings_of(recipe, entry)), refusal: &refusal });
        let scene = Arc::new(open_scene(file, settings, screening, progress).map_err(|error| error.in_file(file))?);
        opened.push((file.to_owned(), scene.clone()));
        Ok::<_, Error>(scene)
    };
    let entries = match (&settings.clips, settings.clip.as_deref().filter(|names| !names.is_empty())) {
        (Some(entries), _) if entries.is_empty() => {
            return Err(Error::settings("\"clips\" is empty", "list some, or leave it out"));
        }
        (Some(entries), None) => entries.clone(),
        (Some(entries), Some(patterns)) => {
            let names = Vec::from_iter(entries.iter().map(|entry| entry.name.clone().unwrap_or_default()));
            choose(&names, patterns)?.into_iter().map(|index| entries[index].clone()).collect()
        }
        (None, None) => vec![ClipSettings::default()],
        (None, Some(patterns)) => {
            let names = names_of(&*scene_of(&recipe.source, &ClipSettings::default())?);
            let chosen = choose(&names, patterns).map_err(|error| error.in_file(&recipe.source))?;
            let entry = |index: usize| ClipSettings { clip: Some(names[index].clone()), ..ClipSettings::default() };
            if names.is_empty() { vec![ClipSettings::default()] } else { chosen.into_iter().map(entry).collect() }
        }
    };
    let mut takes = Vec::new();
    for entry in entries {
        let file = entry.source.as_ref().map_or(recipe.source.clone(), PathBuf::from);
        let scene = scene_of(&file, &entry)?;
        takes.push(take_of(recipe, entry, scene.clone(), &file).map_err(|error| error.in_file(&file))?);
        if scene.refusal.is_some() {
            return Ok(takes);
        }
    }
    takes[0].companions = Companions::open(settings, progress)?;
    Ok(takes)
}

fn open_scene(file: &Path, settings: &Settings, screening: Option<Screening>, progress: &Progress) -> Result<Scene> {
    let wanted = settings.frames.as_ref().filter(|_| settings.clips.is_none()).map(|frames| &frames.0);
    let scene = source::open_screened(file, wanted, screening.as_ref(), progress)?;
    match settings.mesh.as_deref().map(Path::new).filter(|_| scene.facts.lacks_mesh || settings.clips.is_none()) {
        Some(mesh) => source::with_mesh(scene, &source::open(mesh, progress)?, mesh),
        None => Ok(scene),
    }
}

fn take_of(recipe: &Recipe, entry: ClipSettings, whole: Arc<Scene>, file: &Path) -> Result<Take> {
    let (names, settings) = (names_of(&whole), settings_of(recipe, &entry));
    let chosen = match &entry.clip {
        Some(pattern) => match choose(&names, std::slice::from_ref(pattern))?[..] {
            [only] => Some(only),
            _ => {
                return Err(Error::settings(
                    format!("{pattern} is not one animation"),
                    "name one for each of \"clips\"",
                ));
            }
        },
        None => entry.name.as_ref().and_then(|name| find(&names, name).first().copied()),
    };
    let warning = (chosen.is_none() && names.len() > 1).then(|| {
        format!("the first animation, {}, is baked; --clip chooses among {}", names[0], text::some_of(&names))
    });
    let own_file = entry.source.as_ref().filter(|_| entry.clip.is_none()).and_then(|_| source::stem(file));
    // An only animation has its exporter's name for it, such as "Take 001".
    let name = entry.name.or(own_file).or_else(|| names.get(chosen.or((names.len() > 1).then_some(0))?).cloned());
    let scene = match (&whole.takes, chosen) {
        (Some(takes), Some(index @ 1..)) => Arc::new((takes.open)(index)),
        _ => whole,
    };
    Ok(Take { warning, ..Take::plain(name.unwrap_or_else(|| recipe.name.clone()), file.to_owned(), scene, settings) })
}

fn settings_of(recipe: &Recipe, entry: &ClipSettings) -> Settings {
    let ClipSettings { frames, fps, source_fps, loops, .. } = entry.clone();
    Settings { frames, fps, source_fps, loops, ..Settings::default() }.over(&recipe.settings)
}

/// A repeated name gets a number, so that each can be asked for.
pub fn names_of(scene: &Scene) -> Vec<String> {
    let names = scene.takes.as_ref().map_or(&[][..], |takes| &takes.names);
    let numbered = |(index, name): (usize, &String)| match names[..index].iter().filter(|other| *other == name).count()
    {
        0 => name.clone(),
        repeats => format!("{name} {}", repeats + 1),
    };
    names.iter().enumerate().map(numbered).collect()
}

/// By the exact name, else in any case and without the rig's name that Blender puts before it, else as a pattern.
fn find(names: &[String], wanted: &str) -> Vec<usize> {
    let matching = |test: &dyn Fn(&str) -> bool| Vec::from_iter((0..names.len()).filter(|&index| test(&names[index])));
    let pattern = WildMatch::new(&if wanted == "all" { "*".to_owned() } else { wanted.to_lowercase() });
    let loosely = |name: &str| {
        [name, name.rsplit('|').next().unwrap_or(name)].iter().any(|own| pattern.matches(&own.to_lowercase()))
    };
    Some(matching(&|name| name == wanted)).filter(|exact| !exact.is_empty()).unwrap_or_else(|| matching(&loosely))
}

/// In the order asked for, each once.
fn choose(names: &[String], patterns: &[String]) -> Result<Vec<usize>> {
    let mut chosen = Vec::new();
    for pattern in patterns {
        let found = find(names, pattern);
        if found.is_empty() && !(names.is_empty() && ["all", "*"].contains(&&**pattern)) {
            let remedy = match names {
                [] => {
                    "the file has no named animations; leave --clip out, or give \"clips\" with frame ranges".to_owned()
                }
                _ => format!("the clips are {}", names.join(", ")),
            };
            return Err(Error::settings(format!("there is no clip named {pattern}"), remedy));
        }
        chosen.extend(Vec::from_iter(found.into_iter().filter(|index| !chosen.contains(index))));
    }
    Ok(chosen)
}

/// Each animation of the file, as `--clip all` would place it.
pub fn every_clip(take: &Take, first: &Clip) -> Result<Vec<ClipRange>> {
    let Some(others) = &take.scene.takes else { return Ok(ClipRange::all_of(first)) };
    let mut clips: Vec<ClipRange> = Vec::new();
    for (index, name) in names_of(&take.scene).into_iter().enumerate() {
        let (scene, first_frame) = (Arc::new((others.open)(index)), clips.iter().map(|clip| clip.frame_count).sum());
        let everything = Vec::from_iter(0..scene.objects.len());
        let other = Take::plain(name, take.file.clone(), scene, Settings::default());
        let ranges = ClipRange::all_of(&open::clip_of(&other, everything)?);
        clips.extend(ranges.into_iter().map(|range| ClipRange { first_frame, ..range }));
    }
    Ok(clips)
}
