//! A part of a bake that moves in one way and is stored in one way.

use serde::{Deserialize, Serialize};

use super::Packing;
use super::texture::{Role, Texture};
use super::{Mesh, Mode, Playback};

#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    pub mode: Mode,
    /// The paths of the source's objects that it shows.
    pub objects: Vec<String>,
    /// No other layer of the bake has any of these.
    pub material_slots: Vec<String>,
    /// Most detailed first. All share the textures.
    pub lods: Vec<Mesh>,
    pub textures: Vec<Texture>,
    pub encoding: Encoding,
    pub sources: VertexSources,
}

/// How a layer's motion is stored, with all that a decoder needs besides the mesh and the textures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "encoding", content = "playback", rename_all = "snake_case")]
pub enum Encoding {
    Vat3(Playback),
    /// Its playback has a packing.
    Compact(Playback),
}

impl Encoding {
    pub fn of(playback: Playback) -> Self {
        if playback.packing.is_some() { Self::Compact(playback) } else { Self::Vat3(playback) }
    }

    pub fn playback(&self) -> &Playback {
        let (Self::Vat3(playback) | Self::Compact(playback)) = self;
        playback
    }
}

/// What each vertex of LOD 0 stands for in the source. Helper vertices follow these, and stand for nothing.
#[derive(Clone, Debug)]
pub enum VertexSources {
    /// The layer was read from files.
    Unknown,
    /// For each vertex, a corner of the rest pose's triangles.
    Corners(Vec<u32>),
    /// Loose triangles that each frame's faces fill in order: where each material slot's begin, and last their number.
    Pools(Vec<usize>),
    /// The first vertex of each particle slot's card, and last the number of vertices.
    Cards(Vec<usize>),
}

impl Layer {
    pub fn playback(&self) -> &Playback {
        self.encoding.playback()
    }

    pub fn is_compact(&self) -> bool {
        self.playback().packing.is_some()
    }

    /// Whether its vertices get colours from the bake.
    pub fn has_colors(&self) -> bool {
        let playback = self.playback();
        let exist = self.texture(Role::Col).is_some() || playback.packing.as_ref().is_some_and(Packing::has_colors);
        exist && !(self.mode.deforms() && playback.uv_from_color)
    }

    pub fn texture(&self, role: Role) -> Option<&Texture> {
        self.textures.iter().find(|texture| texture.role == role)
    }

    pub fn texture_bytes(&self) -> u64 {
        self.textures.iter().map(|texture| texture.byte_count() as u64).sum()
    }

    /// Of the vertex channels that only playback needs, on all LODs. So many of the UV sets are the surface's.
    pub fn channel_bytes(&self, surface_sets: usize) -> u64 {
        let bytes = |mesh: &Mesh| 8 * mesh.positions.len() * mesh.uv_sets.len().saturating_sub(surface_sets);
        self.lods.iter().map(bytes).sum::<usize>() as u64
    }
}
