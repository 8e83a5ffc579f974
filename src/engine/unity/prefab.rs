//! The prefab of a published bake: an object with its mesh and materials.

use std::path::Path;

use super::levels::of_level;
use super::package;
use crate::bake::{ClipRange, Mesh};
use crate::error::Result;
use crate::files::yaml::{self, Node, Yaml};
use crate::files::{fbx, text};

/// Scenes refer to the objects of `templates/prefab.yaml` by these numbers, so they never change.
pub(super) const OBJECT: u64 = 100_000;
pub(super) const TRANSFORM: u64 = 400_000;
pub(super) const FILTER: u64 = 3_300_000;
pub(super) const RENDERER: u64 = 2_300_000;
const PLAYER: u64 = 11_400_000;

pub(super) fn reference(id: u64) -> String {
    format!("{{fileID: {id}}}")
}

/// What Unity calls the mesh of an FBX node.
fn mesh_id(node: &str) -> i64 {
    xxhash_rust::xxh64::xxh64(format!("Type:Mesh->{node}0").as_bytes(), 0).cast_signed()
}

#[derive(Clone, PartialEq)]
pub struct Prefab(pub Yaml);

/// What one material slot refers to.
pub struct SlotMaterial {
    pub guid: String,
    /// The slot's place in the previous bake, and the GUID that vatkit gave it there.
    pub previous: Option<(usize, String)>,
}

pub fn material_reference(guid: &str) -> String {
    format!("{{fileID: 2100000, guid: {guid}, type: 2}}")
}

impl Prefab {
    pub fn new() -> Result<Self> {
        Yaml::parse(include_str!("templates/prefab.yaml")).map(Self)
    }

    pub fn read(path: &Path) -> Result<Self> {
        Yaml::parse(&text::read(path)?).map(Self).map_err(|error| error.in_file(path))
    }

    pub(super) fn part(&mut self, id: u64) -> Option<&mut Node> {
        self.0.document_mut(&format!("&{id}"))
    }

    pub(super) fn add_component(&mut self, id: u64, template: &str) -> Result<()> {
        let Some(object) = self.part(OBJECT) else { return Ok(()) };
        object.entry("m_Component").push_item().set("component", &reference(id));
        self.0.append_documents(template)
    }

    /// Lists the clips in the prefab's `VatPlayer`, which is added if `is_needed`.
    pub fn update_player(&mut self, clips: &[ClipRange], is_needed: bool) -> Result<()> {
        if is_needed && self.part(PLAYER).is_none() {
            self.add_component(PLAYER, include_str!("templates/player.yaml"))?;
        }
        let Some(player) = self.part(PLAYER) else { return Ok(()) };
        let script = package::guid("Runtime/VatPlayer.cs");
        player.set("m_Script", &format!("{{fileID: 11500000, guid: {script}, type: 3}}"));
        let list = player.entry("clips");
        if list.items().count() != clips.len() {
            list.set_items(&[]);
            clips.iter().for_each(|_| list.push_item().set("name", "''"));
        }
        for (item, clip) in list.items_mut().zip(clips) {
            if item.get("name").is_none_or(|name| name.string() != clip.name) {
                item.set("name", &yaml::quote(&clip.name));
            }
            let ClipRange { first_frame, frame_count, fps, loops, .. } = *clip;
            let numbers = [first_frame as f32, frame_count as f32, fps as f32, f32::from(loops)];
            for (key, number) in ["firstFrame", "frameCount", "fps", "seamless"].into_iter().zip(numbers) {
                item.set(key, &number.to_string());
            }
        }
        Ok(())
    }

    /// Keeps whatever the artist added, and any material that they assigned.
    pub fn update(&mut self, name: &str, mesh_guid: &str, lods: &[Mesh], slots: &[SlotMaterial]) {
        if let Some(object) =
            self.part(OBJECT).filter(|object| object.get("m_Name").is_none_or(|own| own.string() != name))
        {
            object.set("m_Name", &yaml::quote(name));
        }
        let list = self.part(RENDERER).map(|renderer| renderer.entry("m_Materials").clone());
        let assigned = |slot: &SlotMaterial| {
            let (index, ours) = slot.previous.as_ref()?;
            let item = list.as_ref()?.items().nth(*index)?;
            item.field("guid").filter(|guid| guid != ours).map(|_| item.string())
        };
        let references =
            Vec::from_iter(slots.iter().map(|slot| assigned(slot).unwrap_or_else(|| material_reference(&slot.guid))));
        for (level, mesh) in lods.iter().enumerate() {
            if let Some(filter) = self.part(of_level(FILTER, level)) {
                let id = mesh_id(&fbx::mesh_name(level, lods.len()));
                filter.set("m_Mesh", &format!("{{fileID: {id}, guid: {mesh_guid}, type: 3}}"));
            }
            let Some(renderer) = self.part(of_level(RENDERER, level)) else { continue };
            let (list, own) =
                (renderer.entry("m_Materials"), mesh.submeshes.iter().map(|submesh| references[submesh.slot].clone()));
            if !list.items().map(Node::string).eq(own.clone()) {
                list.set_items(&Vec::from_iter(own));
            }
        }
    }
}
