//! What a bake says about itself, whether or not it is written to files.

use serde::{Deserialize, Serialize};

use crate::bake::{ClipRange, Shader};
use crate::clip::Aabb;
use crate::vat3::axes::Target;
use crate::vat3::{Mode, Precision};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    #[default]
    Unity,
    Unreal,
    Custom,
}

impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// As typed; file names may differ.
    pub name: String,
    pub engine: Engine,
    #[serde(flatten)]
    pub target: Target,
    pub shader: Shader,
    pub mode: Mode,
    pub mode_reason: String,
    /// Of positions.
    pub precision: Precision,
    pub precision_reason: String,
    pub frame_count: usize,
    pub fps: f64,
    pub clips: Vec<ClipRange>,
    /// The whole animation, in source space, without embedded codes.
    pub bounds: Aabb,
    /// Texels per frame: vertices, pieces, triangle corners or cards.
    pub slot_count: usize,
    /// Rigid only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub piece_count: Option<usize>,
    /// In metres.
    pub tolerance: f32,
    pub error: MeasuredError,
    pub warnings: Vec<String>,
}

/// How far the decoded bake is from its source, over every vertex of every frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MeasuredError {
    /// In metres.
    pub max_position: f32,
    pub max_normal_degrees: f32,
    /// Counted from 0.
    pub worst_frame: usize,
    pub worst_object: String,
    /// The point's number within its object.
    pub worst_point: usize,
    /// In metres, at the source's samples between baked frames, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_between_frames: Option<f32>,
}
