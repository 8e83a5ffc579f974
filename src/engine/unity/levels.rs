//! A prefab's children, which hold the renderers of a bake that has LODs or an offset.
//!
//! The offset cannot be the root's, because every instance in a scene overrides that.

use glam::Vec3;

use super::prefab::{FILTER, OBJECT, Prefab, RENDERER, TRANSFORM, reference};
use crate::clip::Aabb;
use crate::error::Result;
use crate::files::yaml::{Node, Yaml};
use crate::limits::LODS;

const GROUP: u64 = 20_500_000;

/// The number of a level's object or component. LOD 0 takes over the root's filter and renderer.
pub(super) fn of_level(part: u64, level: usize) -> u64 {
    part + 2 * (level as u64 + u64::from(part == OBJECT || part == TRANSFORM))
}

impl Prefab {
    /// `offset` and `bounds` are in Unity's axes. Children stay once they exist, since scenes may refer to them.
    pub fn arrange(&mut self, levels: usize, offset: Vec3, bounds: Aabb) -> Result<()> {
        if levels == 1 && offset == Vec3::ZERO && self.part(of_level(OBJECT, 0)).is_none() {
            return Ok(());
        }
        for level in 0..LODS {
            let [object, transform, filter, renderer] =
                [OBJECT, TRANSFORM, FILTER, RENDERER].map(|part| of_level(part, level));
            if level >= levels {
                self.unlist(TRANSFORM, "m_Children", transform);
                [object, transform, filter, renderer].iter().for_each(|id| self.0.remove_document(&format!("&{id}")));
                continue;
            }
            if self.part(object).is_none() {
                self.add_child(level)?;
            }
            self.part(transform).into_iter().for_each(|own| own.set("m_LocalPosition", &vector(offset)));
        }
        if levels == 1 {
            self.unlist(OBJECT, "m_Component", GROUP);
            self.0.remove_document(&format!("&{GROUP}"));
            return Ok(());
        }
        if self.part(GROUP).is_none() {
            self.add_component(GROUP, include_str!("templates/lod_group.yaml"))?;
        }
        let Some(group) = self.part(GROUP) else { return Ok(()) };
        group.set("m_LocalReferencePoint", &vector(offset + bounds.centre()));
        group.set("m_Size", &bounds.size().max_element().to_string());
        // The thresholds are the artist's for as long as the levels are the same.
        let list = group.entry("m_LODs");
        if list.items().count() != levels {
            list.set_items(&[]);
            for level in 0..levels {
                let entry = list.push_item();
                entry.set(
                    "screenRelativeHeight",
                    &if level + 1 < levels { 0.5_f32.powi(level as i32 + 1) } else { 0.0 }.to_string(),
                );
                entry.set("fadeTransitionWidth", "0");
                entry.entry("renderers").push_item().set("renderer", &reference(of_level(RENDERER, level)));
            }
        }
        Ok(())
    }

    fn add_child(&mut self, level: usize) -> Result<()> {
        let mut text = include_str!("templates/prefab.yaml").to_owned();
        for part in [OBJECT, TRANSFORM, FILTER, RENDERER] {
            let own = of_level(part, level);
            text = text.replace(&format!("&{part}\n"), &format!("&{own}\n")).replace(&reference(part), &reference(own));
        }
        let documents = &text[text.find("---").unwrap_or(0)..];
        let mut child = Prefab(Yaml::parse(documents)?);
        let (object, transform) = (of_level(OBJECT, level), of_level(TRANSFORM, level));
        child.part(object).into_iter().for_each(|own| own.set("m_Name", &format!("LOD{level}")));
        if let Some(own) = child.part(transform) {
            own.set("m_Father", &reference(TRANSFORM));
            own.set("m_RootOrder", &level.to_string());
        }
        for part in [FILTER, RENDERER].into_iter().filter(|_| level == 0) {
            if let Some(own) = self.part(part) {
                own.set("m_GameObject", &reference(object));
                self.unlist(OBJECT, "m_Component", part);
                child.0.remove_document(&format!("&{part}"));
            }
        }
        if let Some(list) = self.part(TRANSFORM).map(|root| root.entry("m_Children")) {
            list.set_items(&Vec::from_iter(list.items().map(Node::string).chain([reference(transform)])));
        }
        self.0.append_documents(&child.0.to_string())
    }

    fn unlist(&mut self, holder: u64, list: &str, id: u64) {
        let refers = |item: &Node| item.get("component").unwrap_or(item).field("fileID") == Some(&id.to_string());
        self.part(holder).into_iter().for_each(|holder| holder.entry(list).remove_items(refers));
    }
}

fn vector(value: Vec3) -> String {
    let Vec3 { x, y, z } = value + 0.0;
    format!("{{x: {x}, y: {y}, z: {z}}}")
}
