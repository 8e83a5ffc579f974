//! What a bake's handle holds, so that the text and handles which it lends live as long as it does.

use std::ffi::{CString, c_char};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::error::c_string;
use crate::asset::axes::Target;
use crate::asset::cues;
use crate::asset::report::{EngineKind, LayerReport, Overview, Report};
use crate::asset::texture::Texture;
use crate::asset::{Bake, Layer, Mesh};
use crate::bake::Baked;
use crate::codec::play;
use crate::engine::look::LookValue;
use crate::engine::property::Parameter;
use crate::engine::{self, Engine, Published};
use crate::io::paths;
use crate::project::BakedRecipe;

/// A finished bake, or one of its layers. It never changes, so any number of threads may read it.
pub struct VatkitBake {
    pub(super) whole: Arc<Whole>,
    /// None for all of several.
    layer: Option<usize>,
    /// That of one of several layers, if it was baked here.
    own_report: Option<CString>,
    /// A handle for each of several.
    pub(super) layers: Vec<VatkitBake>,
    pub(super) slots: Vec<Slot>,
    pub(super) parameters: Vec<(CString, Parameter)>,
    /// The material property of each texture.
    pub(super) texture_names: Vec<CString>,
    /// A vertex of each rigid piece.
    pub(super) pieces: Vec<usize>,
}

/// What the handles of a bake and of its layers share.
pub(super) struct Whole {
    pub content: Content,
    report: CString,
    pub sources: Vec<CString>,
    pub fingerprint: CString,
    pub clip_names: Vec<CString>,
    pub layer_names: Vec<CString>,
    pub map_names: Vec<CString>,
    pub socket_names: Vec<CString>,
    /// By clip.
    pub event_names: Vec<Vec<CString>>,
    pub cues: CString,
    combined_lods: OnceLock<Vec<Mesh>>,
}

pub(super) enum Content {
    Baked(Box<BakedRecipe>),
    Opened(Box<Bake>),
}

pub(super) struct Slot {
    pub name: CString,
    /// The path of the one that the recipe names.
    pub material: CString,
    /// Among those of the handle.
    pub layer: usize,
    pub like: Names,
    pub look_json: CString,
    pub values: Vec<(CString, LookValue)>,
}

/// A C array of strings.
pub(super) struct Names {
    _owned: Vec<CString>,
    pub pointers: Vec<*const c_char>,
}

// The pointers lead only to the strings beside them, which never change.
unsafe impl Send for Names {}
unsafe impl Sync for Names {}

pub(super) fn json(value: &impl Serialize) -> CString {
    c_string(&serde_json::to_string(value).unwrap_or_default())
}

fn c_strings<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<CString> {
    texts.map(|text| c_string(text)).collect()
}

fn absolute(path: &Path) -> CString {
    c_string(&paths::absolute(path).to_string_lossy())
}

/// The keys of a manifest that do not concern files, for some of its layers.
fn report_json(Baked { bake, report, layers }: &Baked, numbers: Range<usize>) -> CString {
    #[derive(Serialize)]
    struct Whole<'a> {
        #[serde(flatten)]
        report: &'a Report,
        #[serde(flatten)]
        overview: Overview<'a>,
        layers: Vec<Named<'a>>,
    }
    #[derive(Serialize)]
    struct Named<'a> {
        name: &'a str,
        objects: &'a [String],
        #[serde(flatten)]
        report: &'a LayerReport,
    }
    let layers = &layers[numbers.clone()];
    let named = bake.layers[numbers].iter().zip(layers).map(|(layer, report)| Named {
        name: &layer.name,
        objects: &layer.objects,
        report,
    });
    json(&Whole { report, overview: Overview::of(layers.iter()), layers: named.collect() })
}

impl Content {
    fn bake(&self) -> &Bake {
        match self {
            Self::Baked(finished) => &finished.baked.bake,
            Self::Opened(bake) => bake,
        }
    }
}

impl Whole {
    fn new(content: Content, report: CString) -> Self {
        let bake = content.bake();
        Self {
            report,
            sources: Vec::new(),
            fingerprint: CString::default(),
            clip_names: c_strings(bake.clips.iter().map(|clip| &clip.name)),
            layer_names: c_strings(bake.layers.iter().map(|layer| &layer.name)),
            map_names: c_strings(bake.maps.iter().map(|map| &map.name)),
            socket_names: c_strings(bake.sockets.iter().map(|socket| &socket.name)),
            event_names: bake.clips.iter().map(|clip| c_strings(clip.events.iter().map(|event| &event.name))).collect(),
            cues: c_string(&cues::json(bake).unwrap_or_default()),
            combined_lods: OnceLock::new(),
            content,
        }
    }

    /// The C API names parameters by the axes and unit, whichever engine the request states.
    fn engine(&self) -> &'static dyn Engine {
        engine::of(if self.content.bake().target == Target::UNITY { EngineKind::Unity } else { EngineKind::Unreal })
    }

    fn slot(&self, name: &str, layer: &Layer, number: usize) -> Slot {
        let look = self.content.bake().look(name);
        let material = match &self.content {
            Content::Baked(finished) => finished.recipe.materials.get(name).map(|path| absolute(path)),
            Content::Opened(_) => None,
        };
        let like = c_strings(look.like.iter());
        Slot {
            name: c_string(name),
            material: material.unwrap_or_default(),
            layer: number,
            like: Names { pointers: like.iter().map(|name| name.as_ptr()).collect(), _owned: like },
            look_json: json(&look.look),
            values: self
                .engine()
                .look_values(&look, layer)
                .into_iter()
                .map(|value| (c_string(value.name), value))
                .collect(),
        }
    }
}

impl VatkitBake {
    pub(super) fn baked(finished: BakedRecipe, published: Option<Published>, fingerprint: &str) -> Self {
        let report = published.map_or_else(
            || report_json(&finished.baked, 0..finished.baked.layers.len()),
            |published| json(&published.manifest),
        );
        let sources = finished.dependencies().map(|path| absolute(path)).collect();
        Self::of_whole(Whole {
            sources,
            fingerprint: c_string(fingerprint),
            ..Whole::new(Content::Baked(Box::new(finished)), report)
        })
    }

    pub(super) fn opened(bake: Bake, report: CString) -> Self {
        Self::of_whole(Whole::new(Content::Opened(Box::new(bake)), report))
    }

    fn of_whole(whole: Whole) -> Self {
        let whole = Arc::new(whole);
        let all = &whole.content.bake().layers;
        if all.len() == 1 {
            return Self::of_layer(&whole, 0);
        }
        let mut slots = Vec::new();
        for (number, layer) in all.iter().enumerate() {
            slots.extend(layer.material_slots.iter().map(|name| whole.slot(name, layer, number)));
        }
        let layers = (0..all.len()).map(|number| Self::of_layer(&whole, number)).collect();
        Self {
            whole,
            layer: None,
            own_report: None,
            layers,
            slots,
            parameters: Vec::new(),
            texture_names: Vec::new(),
            pieces: Vec::new(),
        }
    }

    fn of_layer(whole: &Arc<Whole>, number: usize) -> Self {
        let (bake, engine) = (whole.content.bake(), whole.engine());
        let layer = &bake.layers[number];
        let own_report = match &whole.content {
            Content::Baked(finished) if bake.layers.len() > 1 => Some(report_json(&finished.baked, number..number + 1)),
            _ => None,
        };
        Self {
            whole: whole.clone(),
            layer: Some(number),
            own_report,
            layers: Vec::new(),
            slots: layer.material_slots.iter().map(|name| whole.slot(name, layer, 0)).collect(),
            parameters: engine
                .parameters(layer)
                .into_iter()
                .map(|parameter| (c_string(parameter.name), parameter))
                .collect(),
            texture_names: layer.textures.iter().map(|texture| c_string(engine.texture_name(texture.role))).collect(),
            pieces: piece_vertices(bake, layer),
        }
    }

    pub(super) fn bake(&self) -> &Bake {
        self.whole.content.bake()
    }

    pub(super) fn report(&self) -> &CString {
        self.own_report.as_ref().unwrap_or(&self.whole.report)
    }

    /// The numbers of the layers that it stands for.
    pub(super) fn layer_numbers(&self) -> Range<usize> {
        self.layer.map_or(0..self.layers.len(), |layer| layer..layer + 1)
    }

    pub(super) fn shown(&self) -> &[Layer] {
        &self.bake().layers[self.layer_numbers()]
    }

    pub(super) fn lods(&self) -> &[Mesh] {
        match self.shown() {
            [only] => &only.lods,
            _ => self.whole.combined_lods.get_or_init(|| self.bake().combined_lods()),
        }
    }

    pub(super) fn lod_count(&self) -> usize {
        self.shown().iter().map(|layer| layer.lods.len()).max().unwrap_or(0)
    }

    /// Several layers have none in common.
    pub(super) fn textures(&self) -> &[Texture] {
        match self.shown() {
            [only] => &only.textures,
            _ => &[],
        }
    }
}

/// The first vertex of each rigid slot, in the order of the texture.
fn piece_vertices(bake: &Bake, layer: &Layer) -> Vec<usize> {
    if !layer.mode.has_pieces() {
        return Vec::new();
    }
    let Ok(player) = play::player(bake, layer, 0) else { return Vec::new() };
    let mut vertices: Vec<usize> =
        (0..player.mesh.positions.len()).filter(|&vertex| !player.is_helper(vertex)).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    vertices.retain(|&vertex| seen.insert(player.address(vertex).to_array().map(f32::to_bits)));
    vertices
        .sort_by(|&a, &b| player.slot_order(a).partial_cmp(&player.slot_order(b)).unwrap_or(std::cmp::Ordering::Equal));
    vertices
}
