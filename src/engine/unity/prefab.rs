//! The prefab of a published bake: one object with its mesh and materials.

use std::path::Path;

use crate::error::Result;
use crate::files::text;
use crate::files::yaml::{self, Yaml};

/// Scenes refer to the objects of `templates/prefab.yaml` by these numbers, so they never change.
const OBJECT: &str = "&100000";
const FILTER: &str = "&3300000";
const RENDERER: &str = "&2300000";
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
