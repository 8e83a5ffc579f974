//! The prefab of a published bake: one object with its mesh and materials.

use std::path::Path;

use super::package;
use crate::bake::ClipRange;
use crate::error::Result;
use crate::files::text;
use crate::files::yaml::{self, Yaml};

/// Scenes refer to the objects of `templates/prefab.yaml` by these numbers, so they never change.
const OBJECT: &str = "&100000";
const FILTER: &str = "&3300000";
const RENDERER: &str = "&2300000";
const PLAYER: &str = "&11400000";
/// What Unity calls a mesh whose FBX node is named `MESH`.
const MESH_ID: &str = "-2749265896460310151";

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

    /// Lists the clips in the prefab's `VatPlayer`, which is added if `is_needed`.
    pub fn update_player(&mut self, clips: &[ClipRange], is_needed: bool) -> Result<()> {
        if is_needed && self.0.document_mut(PLAYER).is_none() {
            let Some(object) = self.0.document_mut(OBJECT) else { return Ok(()) };
            object.entry("m_Component").push_item().set("component", &format!("{{fileID: {}}}", &PLAYER[1..]));
            self.0.append_documents(include_str!("templates/player.yaml"))?;
        }
        let Some(player) = self.0.document_mut(PLAYER) else { return Ok(()) };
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
    pub fn update(&mut self, name: &str, mesh_guid: &str, slots: &[SlotMaterial]) {
        if let Some(object) =
            self.0.document_mut(OBJECT).filter(|object| object.get("m_Name").is_none_or(|own| own.string() != name))
        {
            object.set("m_Name", &yaml::quote(name));
        }
        if let Some(filter) = self.0.document_mut(FILTER) {
            filter.set("m_Mesh", &format!("{{fileID: {MESH_ID}, guid: {mesh_guid}, type: 3}}"));
        }
        let Some(renderer) = self.0.document_mut(RENDERER) else { return };
        let list = renderer.entry("m_Materials");
        let assigned = |slot: &SlotMaterial| {
            let (index, ours) = slot.previous.as_ref()?;
            let item = list.items().nth(*index)?;
            item.field("guid").filter(|guid| guid != ours).map(|_| item.string())
        };
        let references: Vec<String> =
            slots.iter().map(|slot| assigned(slot).unwrap_or_else(|| material_reference(&slot.guid))).collect();
        if !list.items().map(|item| item.string()).eq(references.iter().cloned()) {
            list.set_items(&references);
        }
    }
}
