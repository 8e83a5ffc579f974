//! The settings that most bakes leave alone, by subject. In a recipe they stand beside the others.

use serde::{Deserialize, Serialize};

use super::choices::EncodingChoice;
use super::choices::{
    Accuracy, Card, ChannelSplit, ColorSpace, Crop, Handedness, LookupPrecision, MeshSuffix, Order, Origin, Output,
    Overlaps, Play, RenderSource, SlotsBy, Spin, SurfaceUvs, TransferMethod, TransferTarget, Turns, Unwrap,
};
use super::cues::SocketSettings;
use super::values::Budget;
use super::values::{Length, Placement, Positive, Rates, Sheet, Within, one_or_many};
use super::{Compression, Count};
use crate::animation::look::Surface;
use crate::base::limits::{LARGEST_TEXTURE_SIDE, LODS, TEXTURE_MIB, TEXTURE_SIDE};
use crate::geometry::shading::Weights;
use crate::io::image::Format;

macro_rules! groups {
    ($($heading:literal $name:ident { $($fields:tt)* })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(default)]
        #[command(next_help_heading = $heading)]
        pub struct $name { $($fields)* }
    )*};
}

groups! {
    "Materials" Materials {
        /// What gets a material slot of its own [default: materials]
        #[arg(long, value_name = "BY", ignore_case = true)]
        pub slots: Option<SlotsBy>,
        /// What a new material or player does at the end of its clip [default: loop]
        #[arg(long, value_name = "HOW", ignore_case = true)]
        pub play: Option<Play>,
        /// How the materials use their alpha [default: the source's, else opaque, or transparent for cards]
        #[arg(long, value_name = "KIND", ignore_case = true)]
        pub surface: Option<Surface>,
        /// Draw the back of each face too [default: the source's, else where the surface is open]
        #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
        pub two_sided: Option<bool>,
    }
    "Encoding" Size {
        /// compact searches for the smallest form within the tolerance, and only vatkit's shaders play it [default: vat3]
        #[arg(long, ignore_case = true)]
        pub encoding: Option<EncodingChoice>,

        /// The most bytes of animation, such as 2MB or 500kB; gives the compact bake with the least error that fits
        #[arg(long, value_name = "BYTES")]
        #[cfg_attr(test, schemars(with = "Option<String>"))]
        pub budget: Option<Budget>,

        /// The largest error of a compact bake's normals [default: 5]
        #[arg(long, value_name = "DEGREES")]
        pub normal_tolerance: Option<Within<1, 45>>,

        /// The most texels that a vertex of a compact bake may read in the forward pass [default: 16]
        #[arg(long, value_name = "COUNT")]
        pub max_fetches: Option<Count<64>>,
    }

    "Textures" Textures {
        /// The textures' largest width [default: up to 1024, more if the height would not fit]
        #[arg(long, value_name = "TEXELS")]
        pub width: Option<Count<LARGEST_TEXTURE_SIDE>>,

        /// The limit for a texture's width and height, up to 16384 [default: 8192]
        #[arg(long, value_name = "TEXELS")]
        pub max_texture_size: Option<Count<LARGEST_TEXTURE_SIDE>>,

        /// The limit for the memory of all textures [default: 4096]
        #[arg(long, value_name = "MIB")]
        pub max_texture_memory: Option<Count<{ 1 << 20 }>>,

        /// Pad each texture to powers of two
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub pad: Option<bool>,

        /// Keep what rounding takes from each position in a second texture
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub split_positions: Option<bool>,

        /// Keep normals in position alpha, with no rotation texture and no tangents (soft and fluid)
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub compress_normals: Option<bool>,

        /// The textures' file format [default: png for 8bit and 16bit, else exr]
        #[arg(long, value_name = "FORMAT", ignore_case = true)]
        pub image_format: Option<Format>,

        /// The Unity project's colour space; in gamma, automatic precision avoids EXR [default: the project's]
        #[arg(long, value_name = "SPACE", ignore_case = true)]
        pub color_space: Option<ColorSpace>,

        /// The compression of EXR files and large meshes; it does not change what the GPU holds [default: zip]
        #[arg(long, ignore_case = true)]
        pub compression: Option<Compression>,

        /// Also write each texture's channels as separate files
        #[arg(long, value_name = "PARTS", ignore_case = true)]
        pub split_channels: Option<ChannelSplit>,

        /// Also write each texture's first frame alone, with position alpha raw or as it is packed
        #[arg(long, value_name = "ALPHA", ignore_case = true)]
        pub crop: Option<Crop>,
    }

    "Attributes" Attributes {
        /// The attribute for the colour texture [default: Cd]
        #[arg(long, value_name = "ATTRIBUTE")]
        pub color: Option<String>,

        /// The attribute for the colour texture's alpha [default: Alpha]
        #[arg(long, value_name = "ATTRIBUTE")]
        pub alpha: Option<String>,

        /// An attribute for position alpha; it takes the place of the scales of pieces and particles
        #[arg(long, value_name = "ATTRIBUTE")]
        pub position_alpha: Option<String>,

        /// An attribute for the spare colour texture, such as Cd2
        #[arg(long, value_name = "ATTRIBUTE")]
        pub spare_color: Option<String>,

        /// An attribute for the spare colour texture's alpha, such as Alpha2
        #[arg(long, value_name = "ATTRIBUTE")]
        pub spare_alpha: Option<String>,

        /// An attribute for the mesh's vertex colours, as on the first frame
        #[arg(long, value_name = "ATTRIBUTE")]
        pub vertex_color: Option<String>,

        /// An attribute for the alpha of the mesh's vertex colours
        #[arg(long, value_name = "ATTRIBUTE")]
        pub vertex_alpha: Option<String>,
    }

    "Geometry" Geometry {
        /// Move the middle of the animation to the origin; the prefab moves it back
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub recenter: Option<bool>,

        /// The number of LODs, the full mesh included; each has half the triangles of the one before [default: 1]
        #[arg(long, value_name = "COUNT")]
        pub lods: Option<Count<LODS>>,

        /// Your own mesh for the next LOD, in the first frame's pose; repeat it for more
        #[arg(long, value_name = "FILE")]
        #[serde(deserialize_with = "one_or_many")]
        #[cfg_attr(test, schemars(extend("type" = ["array", "string", "null"])))]
        pub lod_mesh: Option<Vec<String>>,

        /// Keep the source's normals where it has them, or compute all [default: keep]
        #[arg(long, value_name = "ORIGIN", ignore_case = true)]
        pub normals: Option<Origin>,

        /// What a face counts by in a computed normal [default: angle]
        #[arg(long, value_name = "WEIGHTS", ignore_case = true)]
        pub normal_weights: Option<Weights>,

        /// Keep the source's tangentu where it has that, or compute all [default: recompute]
        #[arg(long, value_name = "ORIGIN", ignore_case = true)]
        pub tangents: Option<Origin>,

        /// The binormal: as the UVs run, normal × tangent, or its negative [default: uv]
        #[arg(long, value_name = "SIDE", ignore_case = true)]
        pub binormal: Option<Handedness>,

        /// Keep the source's UVs where it has them, or compute all [default: keep]
        #[arg(long, value_name = "ORIGIN", ignore_case = true)]
        pub uvs: Option<Origin>,

        /// How UVs are computed: by projecting onto a box, or by cutting seams and flattening [default: box]
        #[arg(long, value_name = "METHOD", ignore_case = true)]
        pub unwrap: Option<Unwrap>,
    }

    "Rigid" Rigid {
        /// How pivots are kept in UVs; all but maximum survive half-precision UVs [default: maximum]
        #[arg(long, value_name = "ACCURACY", ignore_case = true)]
        pub pivot_accuracy: Option<Accuracy>,

        /// Whether a piece may turn over half a revolution between two frames [default: multi]
        #[arg(long, value_name = "PATH", ignore_case = true)]
        pub turns: Option<Turns>,

        /// The most revolutions between two frames [default: no limit]
        #[arg(long, value_name = "TURNS")]
        pub max_turns: Option<Positive>,

        /// Move pieces along curves between frames; their accelerations take the colour texture
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub smooth_trajectories: Option<bool>,
        /// Record each piece's transform, so that a game can put sounds, effects and colliders on it
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub piece_tracks: Option<bool>,
    }

    "Fluid" Fluid {
        /// Join points that are this near, such as 5mm
        #[arg(long, value_name = "DISTANCE")]
        #[cfg_attr(test, schemars(with = "Option<String>"))]
        pub fuse: Option<Length>,

        /// Join only points of this group, or those where this attribute is not 0
        #[arg(long, value_name = "GROUP")]
        pub fuse_group: Option<String>,

        /// What becomes of triangles that have the same three points [default: keep]
        #[arg(long, value_name = "ACTION", ignore_case = true)]
        pub overlaps: Option<Overlaps>,

        /// Store the surface's UVs in position and colour alpha, in the colour's red and green, or not at all [default: where there is room]
        #[arg(long, value_name = "PLACE", ignore_case = true)]
        pub surface_uvs: Option<SurfaceUvs>,

        /// The lookup table's largest width [default: up to 1024, more if the height would not fit]
        #[arg(long, value_name = "TEXELS")]
        pub lookup_width: Option<Count<LARGEST_TEXTURE_SIDE>>,

        /// The lookup table's precision [default: 8bit, or half for exr]
        #[arg(long, value_name = "PRECISION", ignore_case = true)]
        pub lookup_precision: Option<LookupPrecision>,

        /// The lookup table's file format [default: png for 8bit, else exr]
        #[arg(long, value_name = "FORMAT", ignore_case = true)]
        pub lookup_format: Option<Format>,
    }

    "Sprite" Sprite {
        /// The cards' shape [default: square]
        #[arg(long, value_name = "SHAPE", ignore_case = true)]
        pub card: Option<Card>,

        /// Your own card: flat polygons or outlines
        #[arg(long, value_name = "FILE")]
        pub card_file: Option<String>,

        /// The file holds several cards, of which each particle gets one at random
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub card_variants: Option<bool>,

        /// The attribute that tells the variants apart [default: shape_id, else each connected part is one]
        #[arg(long, value_name = "ATTRIBUTE")]
        pub card_id: Option<String>,

        /// The attribute with each variant's share of the particles [default: shape_weight, else equal shares]
        #[arg(long, value_name = "ATTRIBUTE")]
        pub card_weight: Option<String>,

        /// Keep the variants' sizes in proportion
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub card_relative_size: Option<bool>,

        /// Turn the cards' faces over
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub reverse_cards: Option<bool>,

        /// Give out slots by the order of the points; this needs the fewest, but frames cannot be blended
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub ignore_ids: Option<bool>,

        /// Turn cards with the time, or along their velocity, which then takes the colour texture
        #[arg(long, value_name = "BY", ignore_case = true)]
        pub spin: Option<Spin>,
    }

    "Flipbook" Flipbook {
        /// Play a texture sheet of this many columns and rows on each card, by the particle's age
        #[arg(long, value_name = "CxR")]
        #[cfg_attr(test, schemars(with = "Option<String>", extend("type" = ["string", "array", "null"])))]
        pub flipbook: Option<Sheet>,

        /// The leading cells in use; 0 is all [default: 0]
        #[arg(long, value_name = "CELLS")]
        pub flipbook_frames: Option<u32>,

        /// The order of the cells; oneShot runs through them once in a particle's life [default: loop]
        #[arg(long, value_name = "ORDER", ignore_case = true)]
        pub flipbook_mode: Option<Order>,

        /// Cells per second, or a range such as 12-24 that each particle draws from [default: 24]
        #[arg(long, value_name = "LOW-HIGH", allow_hyphen_values = true)]
        #[cfg_attr(test, schemars(with = "Option<String>", extend("type" = ["string", "number", "array", "null"])))]
        pub flipbook_rate: Option<Rates>,

        /// Start each particle on a random cell (loop and pingPong)
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub flipbook_random_start: Option<bool>,

        /// Fade each cell into the next
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub flipbook_blend: Option<bool>,

        /// Selects the random draws [default: 0]
        #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
        pub flipbook_seed: Option<i64>,
    }

    "Garments" Transfer {
        /// A mesh around the body's bind pose, which gets the body's skin weights; repeat it for more
        #[arg(long, value_name = "FILE")]
        #[serde(deserialize_with = "one_or_many")]
        #[cfg_attr(test, schemars(extend("type" = ["array", "string", "null"])))]
        pub garment: Option<Vec<String>>,

        /// Bake the garments alone
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub without_body: Option<bool>,

        /// A simpler mesh that gets its weights from the body, and hands them on to the garments
        #[arg(long, value_name = "FILE")]
        pub simulation_mesh: Option<String>,

        /// Which meshes are written [default: render for a bake, both for transfer-weights]
        #[arg(long, value_name = "MESHES", ignore_case = true)]
        pub transfer_to: Option<TransferTarget>,

        /// Where the garments get their weights [default: simulation, if there is such a mesh]
        #[arg(long, value_name = "SOURCE", ignore_case = true)]
        pub render_source: Option<RenderSource>,

        /// Inpaint the vertices that have no match, or give all those of the nearest point [default: inpaint]
        #[arg(long, value_name = "METHOD", ignore_case = true)]
        pub transfer_method: Option<TransferMethod>,

        /// How near the body a match is, as a share of the garment's diagonal; negative is no limit [default: 0.05]
        #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
        pub transfer_radius: Option<Within<-1000, 1000>>,

        /// How far a match's normal may be from the body's; negative is no limit [default: 30]
        #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
        pub transfer_angle: Option<Within<-180, 180>>,

        /// Also match vertices that face the body, as a lining does [default: true]
        #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
        pub layered: Option<bool>,

        /// How often inpainted weights are smoothed [default: 10]
        #[arg(long, value_name = "PASSES")]
        pub smoothing_passes: Option<u16>,

        /// How far each pass moves a weight to its neighbours' [default: 0.1]
        #[arg(long, value_name = "SHARE")]
        pub smoothing_strength: Option<Within<0, 1>>,

        /// Smooth the matched vertices near inpainted ones too
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub smooth_matched: Option<bool>,

        /// The attribute, or Cd for red, that forces inpainting where it is not 0 [default: InpaintMask]
        #[arg(long, value_name = "ATTRIBUTE")]
        pub inpaint_mask: Option<String>,

        /// The most joints for a vertex [default: 8]
        #[arg(long, value_name = "JOINTS")]
        pub max_influences: Option<Count<64>>,

        /// The body's LOD that the weights come from [default: 0]
        #[arg(long, value_name = "LEVEL")]
        pub body_lod: Option<u32>,

        /// What takes the body to where the garments are: X,Y,Z in metres, then 3 angles, then 1 or 3 scales
        #[arg(long, value_name = "NUMBERS", allow_hyphen_values = true)]
        #[cfg_attr(test, schemars(with = "Option<String>", extend("type" = ["string", "array", "null"])))]
        pub body_transform: Option<Placement>,
    }

    "Repair" Repair {
        /// Take the mesh out of itself on every frame
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub untangle: Option<bool>,

        /// A prop or floor to push the mesh out of; repeat it for more
        #[arg(long, value_name = "FILE")]
        #[serde(deserialize_with = "one_or_many")]
        #[cfg_attr(test, schemars(extend("type" = ["array", "string", "null"])))]
        pub collider: Option<Vec<String>>,

        /// The share of the lost volume that swells around a contact [default: 0.5, more for deep contacts]
        #[arg(long, value_name = "SHARE")]
        pub bulge: Option<Within<0, 2>>,

        /// The room that is left at a contact, such as 2mm [default: 5% of the mean edge]
        #[arg(long, value_name = "DISTANCE")]
        #[cfg_attr(test, schemars(with = "Option<String>"))]
        pub gap: Option<Length>,

        /// The frame whose overlaps are meant, in the source's own numbers [default: the first]
        #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
        pub rest_frame: Option<i32>,

        /// A file with that pose, if no frame has it
        #[arg(long, value_name = "FILE")]
        pub rest_mesh: Option<String>,

        /// Colour the mesh red where it was moved, and white elsewhere
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub show_repairs: Option<bool>,
    }

    "Output" Files {
        /// What not to write; without the mesh, position or lookup there is no material either
        #[arg(long, value_name = "FILES", value_delimiter = ',', ignore_case = true)]
        #[serde(deserialize_with = "one_or_many")]
        #[cfg_attr(test, schemars(extend("type" = ["array", "string", "null"])))]
        pub without: Option<Vec<Output>>,

        /// Write all files into the folder itself, without geo, tex and the rest
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub flat: Option<bool>,

        /// Put the frame count, the rate or both into the mesh's name
        #[arg(long, value_name = "SUFFIX", ignore_case = true)]
        pub mesh_suffix: Option<MeshSuffix>,

        /// Write NAME_data.json with the bounds and rate [default: not for Unity]
        #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
        pub data_json: Option<bool>,

        /// Add the square on which SideFX's Unreal functions print the codes [default: only for those]
        #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
        pub debug_plane: Option<bool>,

        /// Replace files that vatkit did not write
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub force: Option<bool>,
    }

    "Crowds" Crowds {
        /// The most bones that --mode bones fits to what has no skin [default: 32]
        #[arg(long, value_name = "COUNT")]
        pub max_bones: Option<Count<256>>,
        /// A place to attach things to: a joint, an object, or x,y,z on the first frame's surface; repeat it for more
        #[arg(long, value_name = "NAME=TARGET")]
        #[serde(deserialize_with = "one_or_many")]
        #[cfg_attr(test, schemars(with = "Option<Vec<String>>", extend("type" = ["array", "string", "null"])))]
        pub socket: Option<Vec<SocketSettings>>,
        /// Take the root's travel over the ground out of each clip, and record it as root motion
        #[arg(long, num_args = 0, default_missing_value = "true")]
        pub in_place: Option<bool>,
    }
}

impl Files {
    pub fn lacks(&self, output: Output) -> bool {
        self.without.iter().flatten().any(|&own| own == output)
    }
}

impl Textures {
    /// With padding, the longest that stays within the limit once it is padded.
    pub fn longest_side(&self) -> usize {
        let side = self.max_texture_size.map_or(TEXTURE_SIDE, |side| side.0);
        if self.pad == Some(true) { 1 << side.ilog2() } else { side }
    }

    pub fn most_bytes(&self) -> u64 {
        (self.max_texture_memory.map_or(TEXTURE_MIB, |mebibytes| mebibytes.0) as u64) << 20
    }
}
