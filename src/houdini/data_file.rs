//! `NAME_data.json`, which is optional and has had several sets of keys.

use std::path::Path;

use glam::Vec3;
use serde_json::Value;

use crate::clip::Aabb;
use crate::error::{Error, Result};
use crate::files::text;
use crate::vat3::Mode;
use crate::vat3::axes::Axes;

#[derive(Default)]
pub struct DataFile {
    pub axes: Option<Axes>,
    pub mode: Option<Mode>,
    pub fps: Option<f32>,
    /// In target axes and units.
    pub bounds: Option<Aabb>,
}

impl DataFile {
    pub fn read(path: &Path) -> Result<Self> {
        let json: Value =
            serde_json::from_str(&text::read(path)?).map_err(|cause| Error::damaged(cause).in_file(path))?;
        let row = json.get(0).unwrap_or(&json);
        let number = |key: &str| row[key].as_f64().map(|number| number as f32);
        let corner = |end: &str| {
            let [x, y, z] = ["X", "Y", "Z"].map(|axis| number(&format!("Bound {end} {axis}")));
            Some(Vec3::new(x?, y?, z?))
        };
        let axes = row["Axis System"].as_str().map(|name| match name {
            "Right-Handed Y-Up" => Ok(Axes::RightY),
            "Right-Handed Z-Up" => Ok(Axes::RightZ),
            "Left-Handed Y-Up" => Ok(Axes::LeftY),
            "Left-Handed Z-Up" => Ok(Axes::LeftZ),
            _ => Err(Error::damaged(format_args!("{name:?} is not an axis system")).in_file(path)),
        });
        Ok(Self {
            axes: axes.transpose()?,
            mode: row["VAT Type"].as_str().and_then(|name| match name.to_lowercase().as_str() {
                "softbody" => Some(Mode::Soft),
                "rigidbody" => Some(Mode::Rigid),
                "dynamicmesh" => Some(Mode::Fluid),
                "particles" => Some(Mode::Sprite),
                _ => None,
            }),
            fps: number("Houdini FPS"),
            bounds: corner("Min").zip(corner("Max")).map(|(min, max)| Aabb { min, max }),
        })
    }
}
