//! What an engine receives, in memory, for one target.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::clip::{Aabb, Clip, Part};
use crate::text;
use crate::texture::{Role, Texture};
use crate::vat3::Mode;
use crate::vat3::axes::Target;
use crate::vat3::bounds::Embedded;

#[derive(Clone, Debug)]
pub struct Bake {
    pub mode: Mode,
    pub target: Target,
    /// Most detailed first. All share the textures.
    pub lods: Vec<Mesh>,
    pub material_slots: Vec<String>,
    pub textures: Vec<Texture>,
    pub clips: Vec<ClipRange>,
    pub playback: Playback,
    /// Where its origin is in source space.
    pub offset: Vec3,
}

impl Bake {
    pub fn texture(&self, role: Role) -> Option<&Texture> {
        self.textures.iter().find(|texture| texture.role == role)
    }

    pub fn texture_bytes(&self) -> u64 {
        self.textures.iter().map(|texture| texture.bytes().len() as u64).sum()
    }

    /// The frames of all clips. A still counts once, though the textures repeat it.
    pub fn frame_count(&self) -> usize {
        self.clips.last().map_or(0, |last| last.first_frame + last.frame_count)
    }
}

/// Vertices with one value each in every list, and triangles by material slot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// The bitangent is w times the cross product of normal and tangent.
    pub tangents: Vec<Vec4>,
    /// May be empty.
    pub colors: Vec<Vec4>,
    /// v = 0 is the bottom of an image.
    pub uv_sets: Vec<Vec<Vec2>>,
    pub submeshes: Vec<Submesh>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Submesh {
    /// An index into the bake's material slots.
    pub slot: usize,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Moves the mesh into other axes, keeping its faces outward. `handedness` is -1 if `convert` mirrors.
    pub fn convert_axes(&mut self, convert: impl Fn(Vec3) -> Vec3, handedness: f32) {
        // Adding zero keeps -0 out of files and buffers.
        self.positions.iter_mut().chain(&mut self.normals).for_each(|vector| *vector = convert(*vector) + 0.0);
        self.tangents.iter_mut().for_each(|t| *t = (convert(t.truncate()) + 0.0).extend(t.w * handedness));
        if handedness < 0.0 {
            self.submeshes.iter_mut().flat_map(|submesh| &mut submesh.triangles).for_each(|corners| corners.reverse());
        }
    }

    /// With 32-bit numbers, 8-bit colours, and the narrowest indices.
    pub fn gpu_bytes(&self) -> u64 {
        let vertex = 40 + 8 * self.uv_sets.len() + if self.colors.is_empty() { 0 } else { 4 };
        let index = if self.positions.len() > usize::from(u16::MAX) { 4 } else { 2 };
        let triangles: usize = self.submeshes.iter().map(|submesh| submesh.triangles.len()).sum();
        (self.positions.len() * vertex + 3 * triangles * index) as u64
    }

    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.submeshes.iter().flat_map(|submesh| &submesh.triangles).copied()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClipRange {
    pub name: String,
    pub first_frame: usize,
    pub frame_count: usize,
    pub fps: f64,
    #[serde(rename = "loop")]
    pub loops: bool,
    /// In metres: the farthest that a loop moves from its last frame to its first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seam: Option<f64>,
}

impl ClipRange {
    pub fn all_of(clip: &Clip) -> Vec<Self> {
        let range = |Part { name, first_frame, timeline, seam, .. }: &Part| Self {
            name: name.clone(),
            first_frame: *first_frame,
            frame_count: timeline.frame_count,
            fps: timeline.fps,
            loops: timeline.loops(),
            seam: seam.map(|seam| text::significant(seam.into(), 6)),
        };
        clip.parts.iter().map(range).collect()
    }
}

/// What new materials point at, and so how a bake is decoded. The data plays in both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Shader {
    #[default]
    Vatkit,
    Sidefx,
}

/// Everything in a material that moves vertices. The defaults are the stock shaders'.
#[derive(Clone, Debug, PartialEq)]
pub struct Playback {
    pub shader: Shader,
    /// These are for vatkit's shaders alone. A clip of 0 frames is all of them.
    pub clip_first: f32,
    pub clip_frames: f32,
    pub clip_loops: bool,
    pub play_once: bool,
    /// Whether the colour texture holds colours, and so tints the surface.
    pub tints: bool,
    /// A flipbook's columns and rows, or zero.
    pub sheet: Vec2,
    /// In target axes and units, with the embedded codes. Also the box to cull with.
    pub bounds: Aabb,
    /// For a Houdini export, what its exporter embedded. The decoder then follows this rather than the stock shaders'
    /// reading of the bounds, and leaves out their random card sizes.
    pub exported: Option<Embedded>,
    /// Frames in the textures.
    pub frames: f32,
    pub fps: f32,
    pub auto_play: bool,
    pub speed: f32,
    pub start_time: f32,
    /// Counts from 1.
    pub display_frame: f32,
    pub interpolate: bool,
    pub interpolate_color: bool,
    pub interpolate_spare_color: bool,
    pub tangents: bool,
    pub read_color: bool,
    pub split_positions: bool,
    pub compressed_normals: bool,
    pub scale_in_alpha: bool,
    pub scale: f32,
    pub animate_first_frame: bool,
    pub smooth_trajectories: bool,
    pub stretch_by_velocity: bool,
    pub piece_stretch: f32,
    pub uv_from_color: bool,
    pub card_size: Vec2,
    pub card_uv_scale: Vec2,
    pub cards_spin: bool,
    pub spin_from_heading: bool,
    pub card_stretch: f32,
    pub hide_at_origin: bool,
    pub origin_radius: f32,
}

impl Playback {
    /// The defaults, with their lengths in an engine's units.
    pub fn stock(units_per_metre: f32) -> Self {
        let Self { card_size, origin_radius, .. } = Self::default();
        Self {
            card_size: card_size * units_per_metre,
            origin_radius: origin_radius * units_per_metre,
            ..Self::default()
        }
    }
}

impl Playback {
    /// The same, playing `clip` in place of the first.
    pub fn of_clip(&self, clip: &ClipRange) -> Self {
        let (clip_first, clip_frames) = (clip.first_frame as f32, clip.frame_count as f32);
        Self { clip_first, clip_frames, clip_loops: clip.loops, fps: clip.fps as f32, ..self.clone() }
    }
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            shader: Shader::Sidefx,
            clip_first: 0.0,
            clip_frames: 0.0,
            clip_loops: false,
            play_once: false,
            tints: true,
            sheet: Vec2::ZERO,
            bounds: Aabb { min: Vec3::ZERO, max: Vec3::ZERO },
            exported: None,
            frames: 0.0,
            fps: 60.0,
            auto_play: true,
            speed: 1.0,
            start_time: 0.0,
            display_frame: 1.0,
            interpolate: false,
            interpolate_color: false,
            interpolate_spare_color: false,
            tangents: true,
            read_color: true,
            split_positions: false,
            compressed_normals: false,
            scale_in_alpha: true,
            scale: 1.0,
            animate_first_frame: false,
            smooth_trajectories: false,
            stretch_by_velocity: false,
            piece_stretch: 0.0,
            uv_from_color: false,
            card_size: Vec2::splat(0.2),
            card_uv_scale: Vec2::ONE,
            cards_spin: false,
            spin_from_heading: false,
            card_stretch: 1.0,
            hide_at_origin: true,
            origin_radius: 0.02,
        }
    }
}
