//! The UVs with which a glTF material reads its base colour.

use glam::{Affine2, Vec2};
use serde_json::Value;

use super::schema::{Primitive, Root};

/// The first of these that a material has decides. Packers give all of them the same transform.
const MAPS: [&str; 6] = [
    "/pbrMetallicRoughness/baseColorTexture",
    "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
    "/normalTexture",
    "/emissiveTexture",
    "/pbrMetallicRoughness/metallicRoughnessTexture",
    "/occlusionTexture",
];

pub struct Mapping {
    /// The primitive may lack it.
    pub semantic: String,
    transform: Affine2,
}

impl Mapping {
    pub fn of(root: &Root, primitive: &Primitive) -> Self {
        let material = primitive.material.and_then(|index| root.materials.get(index));
        let map = material.and_then(|own| MAPS.iter().find_map(|map| own.pointer(map))).unwrap_or(&Value::Null);
        let stated = &map["extensions"]["KHR_texture_transform"];
        let number = |value: &Value, usual: f32| value.as_f64().map_or(usual, |value| value as f32);
        let pair = |key: &str, usual| Vec2::new(number(&stated[key][0], usual), number(&stated[key][1], usual));
        // Counter-clockwise in an image, whose V runs down.
        let angle = -number(&stated["rotation"], 0.0);
        let set = stated["texCoord"].as_u64().or(map["texCoord"].as_u64()).unwrap_or(0);
        let named = format!("TEXCOORD_{set}");
        Self {
            semantic: if primitive.attributes.contains_key(&named) { named } else { "TEXCOORD_0".to_owned() },
            transform: Affine2::from_scale_angle_translation(pair("scale", 1.0), angle, pair("offset", 0.0)),
        }
    }

    /// With V running up.
    pub fn apply(&self, stored: &[f32]) -> [f32; 2] {
        let uv = self.transform.transform_point2(Vec2::from_slice(stored));
        [uv.x, 1.0 - uv.y]
    }
}
