//! Artists' actions at random, between changes of the source, the recipe and the mode. After each, a build must leave
//! unique GUIDs, current materials and every edit.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::project::*;

const ASSETS: &str = "game/Assets";
const BUILD: &str = "build in --out game/Assets/VAT";
const SLOTS: [&str; 4] = ["bark", "cloth", "metal", "skin"];

/// What the artist has done, and so what must be found.
struct Studio {
    sandbox: Sandbox,
    random: Rng,
    log: Vec<String>,
    recipe: Value,
    frames: usize,
    slots: Vec<&'static str>,
    /// What scenes refer to.
    prefab: String,
    /// By the material's GUID.
    speeds: BTreeMap<String, f32>,
    /// By LOD and slot.
    assignments: BTreeMap<(usize, String), String>,
    /// For LOD 0.
    extra_passes: Vec<String>,
    /// A new LOD may have taken one over that has been replaced since.
    ever_assigned: BTreeSet<String>,
    components: Vec<String>,
    layer: usize,
}

impl Studio {
    fn new(seed: u64) -> Self {
        let sandbox = project(&[]);
        sandbox.make_project("game");
        let (random, recipe) = (Rng::with_seed(seed), json!({ "lods": 2 }));
        let mut studio = Self {
            sandbox,
            random,
            log: vec![format!("seed {seed}")],
            recipe,
            frames: 0,
            slots: Vec::new(),
            prefab: String::new(),
            speeds: BTreeMap::new(),
            assignments: BTreeMap::new(),
            extra_passes: Vec::new(),
            ever_assigned: BTreeSet::new(),
            components: Vec::new(),
            layer: 0,
        };
        studio.next_version();
        studio.sandbox.json(BUILD);
        studio.prefab = studio.pick(".prefab").0;
        studio
    }

    fn with_ending(&self, ending: &str) -> Vec<(String, String)> {
        self.sandbox.assets(ASSETS).into_iter().filter(|(_, path)| path.ends_with(ending)).collect()
    }

    /// An asset's GUID and path.
    fn pick(&mut self, ending: &str) -> (String, String) {
        let assets = self.with_ending(ending);
        self.random.choice(assets).unwrap()
    }

    fn prefab_path(&self) -> String {
        self.sandbox
            .assets(ASSETS)
            .remove(&self.prefab)
            .unwrap_or_else(|| panic!("the prefab is lost: {:#?}", self.log))
    }

    fn manifest_path(&self) -> String {
        let [(_, path)] = &self.with_ending(".bake.json")[..] else { panic!("there are two bakes: {:#?}", self.log) };
        path.clone()
    }

    fn new_path(&mut self, like: &str) -> String {
        let (folder, name) = like.rsplit_once('/').unwrap();
        let folder = self.random.choice([folder, "game/Assets/Looks", "game/Assets/Props/Flags"]).unwrap();
        format!("{folder}/thing{}.{}", self.log.len(), name.split_once('.').unwrap().1)
    }

    /// The slots of each LOD, in the order of the mesh's submeshes.
    fn submeshes(&self) -> Vec<Vec<String>> {
        let (mesh, lods) =
            (self.sandbox.path(&self.with_ending(".fbx")[0].1), self.recipe["lods"].as_u64().unwrap_or(1));
        let of_lod = |lod| {
            let mut names = Vec::from_iter(read_lod(&mesh, 1.0, lod).into_iter().map(|face| face.material));
            let mut seen = BTreeSet::new();
            names.retain(|name| seen.insert(name.clone()));
            names
        };
        (0..lods as usize).map(of_lod).collect()
    }

    fn export(&mut self) -> String {
        self.frames = self.random.usize(3..9);
        self.slots = self.random.choose_multiple(SLOTS, 3);
        self.slots.truncate(self.random.usize(1..4));
        self.sandbox.write(
            &format!("in/{}", self.recipe["source"].as_str().unwrap()),
            dyed(self.frames, &self.slots).alembic(),
        );
        format!("export {} frames of {:?}", self.frames, self.slots)
    }

    fn next_version(&mut self) -> String {
        if let Some(old) = self.recipe["source"].as_str() {
            self.sandbox.remove(&format!("in/{old}"));
        }
        self.recipe["source"] = json!(format!("flag_v{}.abc", self.log.len()));
        self.sandbox.write_json("in/flag.vatkit", self.recipe.clone());
        self.export() + " as the next version"
    }

    fn change_recipe(&mut self) -> String {
        let settings = [
            json!({}),
            json!({ "lods": 2 }),
            json!({ "lods": 3, "recenter": true }),
            json!({ "mode": "fluid" }),
            json!({ "mode": "rigid", "tolerance": "1m" }),
            json!({ "precision": "8bit", "lods": 2 }),
            json!({ "precision": "float", "flat": true, "mesh_suffix": "frames" }),
        ];
        let source = self.recipe["source"].take();
        self.recipe = self.random.choice(settings).unwrap();
        self.recipe["source"] = source;
        self.sandbox.write_json("in/flag.vatkit", self.recipe.clone());
        format!("use the recipe {}", self.recipe)
    }

    fn move_file(&mut self) -> String {
        let ending = self.random.choice([".mat", ".mat", ".prefab", ".fbx", ".preset", ""]).unwrap();
        let files = self.with_ending(ending).into_iter().filter(|(_, path)| self.sandbox.path(path).is_file());
        let (_, from) = self.random.choice(Vec::from_iter(files)).unwrap();
        let to = self.new_path(&from);
        self.sandbox.move_asset(&from, &to);
        format!("move {from} to {to}")
    }

    fn move_folder(&mut self) -> String {
        let manifest = self.manifest_path();
        let (from, to) = (manifest.rsplit_once('/').unwrap().0, format!("game/Assets/Sorted/folder{}", self.log.len()));
        self.sandbox.rename(from, &to);
        format!("move the folder {from} to {to}")
    }

    fn copy_material(&mut self) -> String {
        let (guid, from) = self.pick(".mat");
        let to = self.new_path(&from);
        let copy = self.sandbox.duplicate(&from, &to);
        self.speeds.extend(self.speeds.get(&guid).map(|&speed| (copy, speed)));
        format!("copy {from} to {to}")
    }

    fn assign(&mut self) -> String {
        let (copied, submeshes, prefab) = (self.copy_material(), self.submeshes(), self.prefab_path());
        let guid = self.sandbox.guid(copied.rsplit(' ').next().unwrap());
        self.ever_assigned.insert(guid.clone());
        let lod = self.random.usize(..submeshes.len());
        let index = self.random.usize(..submeshes[lod].len() + usize::from(lod == 0));
        if let Some(slot) = submeshes[lod].get(index) {
            self.sandbox.assign(&prefab, lod, index, &guid);
            self.assignments.insert((lod, slot.clone()), guid);
        } else {
            self.sandbox.assign(&prefab, 0, index + self.extra_passes.len(), &guid);
            self.extra_passes.push(guid);
        }
        format!("{copied}, and assign it to place {index} of LOD {lod}")
    }

    fn edit_material(&mut self) -> String {
        let ((guid, path), speed) = (self.pick(".mat"), self.log.len() as f32 + 0.5);
        let old = self.sandbox.float(&path, "_playbackSpeed");
        self.sandbox.edit(&path, &format!("_playbackSpeed: {old}\n"), &format!("_playbackSpeed: {speed}\n"));
        self.speeds.insert(guid, speed);
        format!("edit {path}")
    }

    fn edit_prefab(&mut self) -> String {
        let (path, id, old) = (self.prefab_path(), 7000 + self.log.len(), self.layer);
        let text = self.sandbox.text(&path);
        let object = self
            .random
            .choice(Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("--- !u!1 &"))))
            .unwrap();
        self.components.push(format!("--- !u!65 &{id}\nBoxCollider:\n  m_GameObject: {{fileID: {object}}}\n"));
        self.layer = self.random.usize(1..32);
        let text = text.replace(&format!("m_Layer: {old}\n"), &format!("m_Layer: {}\n", self.layer));
        self.sandbox.write(&path, text + self.components.last().unwrap());
        format!("add a collider to {object}, and use layer {}", self.layer)
    }

    /// Anything that the artist has not assigned. What it held goes with it.
    fn delete(&mut self) -> String {
        let mut files = self.sandbox.assets(ASSETS);
        files.retain(|guid, path| {
            self.sandbox.path(path).is_file() && !path.ends_with(".bake.json") && !self.ever_assigned.contains(guid)
        });
        let (guid, path) = self.random.choice(files).unwrap();
        self.sandbox.delete_asset(&path);
        self.speeds.remove(&guid);
        if guid == self.prefab {
            (self.assignments, self.extra_passes, self.components, self.layer) = Default::default();
        }
        format!("delete {path}")
    }

    fn step(&mut self) {
        let actions = [
            Self::export,
            Self::next_version,
            Self::change_recipe,
            Self::move_file,
            Self::move_file,
            Self::move_folder,
            Self::copy_material,
            Self::assign,
            Self::edit_material,
            Self::edit_prefab,
            Self::delete,
        ];
        let done = self.random.choice(actions).unwrap()(self);
        self.log.push(done);
        let (before, built) = (self.sandbox.assets(ASSETS), self.sandbox.run(BUILD));
        assert_eq!(built.status, Some(0), "{built:?} after {:#?}", self.log);
        let after = self.sandbox.assets(ASSETS);
        for (guid, path) in before.iter().filter(|(_, path)| path.ends_with(".mat") || path.ends_with(".prefab")) {
            assert_eq!(after.get(guid), Some(path), "{:#?}", self.log);
        }
        self.assert_materials_are_current(&after);
        self.assert_prefab_has_the_edits(&after);
        for line in [format!("{BUILD} --check"), format!("verify {}", self.manifest_path())] {
            let checked = self.sandbox.run(&line);
            assert_eq!(checked.status, Some(0), "{checked:?} after {:#?}", self.log);
        }
    }

    fn assert_materials_are_current(&self, assets: &BTreeMap<String, String>) {
        let mode = read_json(&self.sandbox.path(&self.manifest_path()))["mode"].clone();
        let corners = read_mesh(&self.sandbox.path(&self.with_ending(".fbx")[0].1), 1.0)
            .into_iter()
            .flat_map(|face| face.vertices);
        let (low, high) = bounds(&Vec::from_iter(corners.map(|corner| corner.position * vec3(-1.0, 1.0, 1.0))));
        for (guid, path) in self.with_ending(".mat") {
            let (material, context) = (Material(self.sandbox.text(&path)), format!("{path} after {:#?}", self.log));
            assert_eq!(
                (material.float("_frameCount"), material.keyword_mode()),
                (self.frames as f32, mode.as_str()),
                "{context}"
            );
            assert_eq!((material.bound("Min"), material.bound("Max")), (low, high), "{context}");
            assert!(
                ["_posTexture", "_rotTexture"]
                    .iter()
                    .all(|name| assets.contains_key(material.texture_guid(name).unwrap())),
                "{context}"
            );
            assert_eq!(material.float("_playbackSpeed"), self.speeds.get(&guid).copied().unwrap_or(1.0), "{context}");
        }
    }

    fn assert_prefab_has_the_edits(&self, assets: &BTreeMap<String, String>) {
        let (path, context) = (self.prefab_path(), format!("{:#?}", self.log));
        let (text, renderers) = (self.sandbox.text(&path), self.sandbox.renderers(&path));
        self.sandbox.assert_whole(&path);
        assert!(self.components.iter().all(|component| text.contains(component)), "{context}");
        assert!(yaml_values(&text, "m_Layer").iter().all(|layer| *layer == self.layer.to_string()), "{context}");
        for (lod, slots) in self.submeshes().into_iter().enumerate() {
            assert!(
                renderers[lod].len() >= slots.len() && renderers[lod].iter().all(|guid| assets.contains_key(guid)),
                "{context}"
            );
            if lod == 0 {
                assert_eq!(renderers[0][slots.len()..], self.extra_passes, "{context}");
            }
            for (slot, found) in slots.into_iter().zip(&renderers[lod]) {
                assert!(
                    self.assignments.get(&(lod, slot)).is_none_or(|assigned| assigned == found),
                    "LOD {lod} after {context}"
                );
            }
        }
    }
}

fn run(seeds: std::ops::Range<u64>, steps: usize) {
    for seed in seeds {
        let mut studio = Studio::new(seed);
        (0..steps).for_each(|_| studio.step());
    }
}

#[test]
fn no_sequence_of_actions_loses_work_or_leaves_it_stale() {
    run(0..4, 25);
}

#[test]
#[ignore = "slow"]
fn many_more_sequences_lose_nothing() {
    run(4..16, 40);
}
