//! What an artist does to the files of a Unity project.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use super::*;

/// A sheet with one material slot for each name, which Alembic lists in this order.
pub fn dyed(frames: usize, slots: &[&'static str]) -> Scene {
    let slots = slots.to_vec();
    Scene::of(frames, move |t| {
        let (sheet, share) = (Shape::grid(8, 6, |uv| stock::wave(uv, t)), 48 / slots.len() as u32);
        (0..).zip(&slots).fold(sheet, |sheet, (index, slot)| sheet.face_set(slot, index * share..(index + 1) * share))
    })
}

impl Sandbox {
    /// Makes `folder` a Unity project that has vatkit's shaders.
    pub fn make_project(&self, folder: &str) {
        self.write(&format!("{folder}/ProjectSettings/ProjectVersion.txt"), "m_EditorVersion: 2022.3.40f1\n");
        self.write(&format!("{folder}/Packages/manifest.json"), r#"{"dependencies": {"com.vatkit.unity": "0"}}"#);
        fs::create_dir_all(self.path(&format!("{folder}/Assets"))).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, path: &str) {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    /// As the Project window does.
    pub fn move_asset(&self, from: &str, to: &str) {
        self.rename(from, to);
        self.rename(&format!("{from}.meta"), &format!("{to}.meta"));
    }

    pub fn delete_asset(&self, path: &str) {
        self.remove(path);
        self.remove(&format!("{path}.meta"));
    }

    /// As the Project window does, with a GUID of its own, which is returned.
    pub fn duplicate(&self, from: &str, to: &str) -> String {
        let guid = format!("{:032x}", xxhash_rust::xxh3::xxh3_128(format!("a copy at {to}").as_bytes()));
        self.write(to, fs::read(self.path(from)).unwrap());
        self.write(&format!("{to}.meta"), meta_of(&self.path(from)).replace(&self.guid(from), &guid));
        guid
    }

    /// As a file manager does, with the `.meta` files as they are.
    pub fn copy_folder(&self, from: &str, to: &str) {
        for file in self.hashes(from).keys().map(|file| file.to_str().unwrap()) {
            self.write(&format!("{to}/{file}"), fs::read(self.path(from).join(file)).unwrap());
        }
    }

    pub fn guid(&self, asset: &str) -> String {
        guid_of(&self.path(asset))
    }

    #[track_caller]
    pub fn float(&self, material: &str, name: &str) -> f32 {
        Material(self.text(material)).float(name)
    }

    /// Each asset below a folder by its GUID. None may occur twice.
    #[track_caller]
    pub fn assets(&self, folder: &str) -> BTreeMap<String, String> {
        let mut assets = BTreeMap::new();
        for meta in self.hashes(folder).keys().filter(|file| file.extension().is_some_and(|own| own == "meta")) {
            let asset = PathBuf::from(folder).join(meta.with_extension("")).to_str().unwrap().replace('\\', "/");
            assert_eq!(assets.insert(self.guid(&asset), asset.clone()), None, "the GUID of {asset} repeats");
        }
        assets
    }

    #[track_caller]
    pub fn guids(&self, folder: &str) -> BTreeSet<String> {
        let guids = BTreeSet::from_iter(self.assets(folder).into_keys());
        assert!(!guids.is_empty(), "{folder} has no GUIDs");
        guids
    }

    /// The GUIDs of the materials on each of a prefab's renderers.
    pub fn renderers(&self, prefab: &str) -> Vec<Vec<String>> {
        let guids = |list: &str| {
            let items = list.lines().skip(1).take_while(|line| line.starts_with("  - "));
            items.map(|item| item.split_once("guid: ").map_or("", |(_, rest)| &rest[..32]).to_owned()).collect()
        };
        self.text(prefab).split("  m_Materials:").skip(1).map(guids).collect()
    }

    /// Puts a material on a renderer. At the end of its list, it is a further pass.
    pub fn assign(&self, prefab: &str, lod: usize, index: usize, guid: &str) {
        let (text, count) = (self.text(prefab), self.renderers(prefab)[lod].len());
        let mut lines = Vec::from_iter(text.lines().map(String::from));
        let list = (0..lines.len()).filter(|&line| lines[line] == "  m_Materials:").nth(lod).unwrap();
        let (at, item) = (list + 1 + index, format!("  - {{fileID: 2100000, guid: {guid}, type: 2}}"));
        lines.splice(at..at + usize::from(index < count), [item]);
        self.write(prefab, lines.join("\n") + "\n");
    }

    /// Every reference within the prefab must have an object.
    #[track_caller]
    pub fn assert_whole(&self, prefab: &str) {
        let text = self.text(prefab);
        for id in text.split("{fileID: ").skip(1).filter_map(|rest| rest.split_once('}')?.0.parse::<u64>().ok()) {
            assert_eq!(text.matches(&format!(" &{id}\n")).count(), usize::from(id != 0), "{id} in {text}");
        }
    }
}
