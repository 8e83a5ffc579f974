//! glTF 2 and GLB. The crate gives the JSON's types; its validator and accessors panic on some damaged files.

mod animation;
mod document;
mod model;

use std::path::Path;
use std::sync::Arc;

use animation::{Animation, Pose};
pub use document::Document;
use glam::DAffine3;
use model::Model;
use rustc_hash::FxHashSet;

use crate::clip::{Facts, Object, Placed, Sampler, Scene};
use crate::error::{Error, Result};
use crate::limits;
use crate::progress::{Progress, Warnings};

struct File {
    rest: Vec<Pose>,
    /// Every node with its parent, parents first.
    order: Vec<(usize, Option<usize>)>,
    models: Vec<Model>,
    animations: Vec<Animation>,
    facts: Facts,
}

struct Take {
    file: Arc<File>,
    animation: Option<usize>,
}

pub fn read(path: &Path, progress: &Progress) -> Result<Scene> {
    let mut facts = Facts::default();
    let document = Document::read(path, &mut facts)?;
    let root = &document.root;
    let order = hierarchy(root)?;
    let shown = root.scene.and_then(|scene| root.get(scene)).or(root.scenes.first());
    let tops = shown.map(|scene| FxHashSet::from_iter(scene.nodes.iter().map(|top| top.value())));
    let (mut paths, mut models) = (vec![None::<String>; root.nodes.len()], Vec::new());
    let mut meshes = model::Meshes::default();
    for &(node, parent) in &order {
        progress.check()?;
        let is_shown = || tops.as_ref().is_none_or(|tops| tops.contains(&node));
        let Some(above) = parent.map_or_else(|| is_shown().then_some(""), |parent| paths[parent].as_deref()) else {
            continue;
        };
        let path = format!("{above}/{}", document::name(root, node));
        models.extend(meshes.models_of(&document, node, &path, &mut facts).map_err(|error| error.about(&path))?);
        paths[node] = Some(path);
    }
    let animations = Vec::from_iter(
        root.animations.iter().enumerate().map(|(number, own)| Animation::read(&document, own, number, &mut facts)),
    );
    let mut animations: Vec<Animation> = animations.into_iter().collect::<Result<_>>()?;
    animations.retain(|animation| !animation.is_empty());
    let names = animations.iter().map(|animation| animation.name.clone()).collect();
    let rest = root.nodes.iter().map(|node| Pose::at_rest(root, node)).collect();
    let file = Arc::new(File { rest, order, models, animations, facts });
    Ok(Scene::of_takes(names, move |animation| Take { file: file.clone(), animation }.scene()))
}

fn hierarchy(root: &gltf::json::Root) -> Result<Vec<(usize, Option<usize>)>> {
    let children = |node: usize| root.nodes[node].children.iter().flatten().map(|child| child.value());
    let mut has_parent = vec![false; root.nodes.len()];
    for child in (0..root.nodes.len()).flat_map(children) {
        let known = has_parent.get_mut(child).filter(|known| !**known);
        *known.ok_or_else(|| Error::damaged(format!("node {child} is missing or has two parents")))? = true;
    }
    let mut order = Vec::new();
    let mut pending =
        Vec::from_iter((0..root.nodes.len()).rev().filter(|&node| !has_parent[node]).map(|node| (node, None, 0)));
    while let Some((node, parent, depth)) = pending.pop() {
        if depth >= limits::HIERARCHY_DEPTH {
            return Err(Error::limit(format!("the hierarchy is over {depth} deep"), "flatten it"));
        }
        order.push((node, parent));
        pending.extend(children(node).rev().map(|child| (child, Some(node), depth + 1)));
    }
    if order.len() == root.nodes.len() { Ok(order) } else { Err(Error::damaged("a node is its own ancestor")) }
}

impl Take {
    fn scene(self) -> Scene {
        let File { models, animations, facts, .. } = &*self.file;
        let samplings = Vec::from_iter(self.animation.map(|number| animations[number].sampling()));
        let objects = models.iter().map(|model| Object { samplings: samplings.clone(), ..model.object.clone() });
        Scene::new(objects.collect(), facts.clone(), self)
    }
}

impl Sampler for Take {
    fn sample(&self, time: f64, objects: &[usize], attributes: &[&str], _: &Warnings) -> Result<Vec<Placed>> {
        let File { rest, order, models, animations, .. } = &*self.file;
        let mut poses = rest.clone();
        self.animation.into_iter().for_each(|number| animations[number].apply(time, &mut poses));
        let mut world = vec![DAffine3::IDENTITY; poses.len()];
        for &(node, parent) in order {
            world[node] = parent.map_or(DAffine3::IDENTITY, |parent| world[parent]) * poses[node].matrix();
        }
        Ok(objects.iter().map(|&object| models[object].place(&poses, &world, attributes)).collect())
    }
}
