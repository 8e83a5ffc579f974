//! What is to be baked, and what limits its layers besides the recipe.

use super::take::Take;
use crate::asset::report::LayerReport;
use crate::asset::{Mode, Modes};
use crate::base::error::Error;
use crate::base::progress::Progress;
use crate::recipe::{Layers, Recipe, Settings};

#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub takes: &'a [Take],
    pub recipe: &'a Recipe,
    /// Unless it must fit a texture, any size will do.
    pub must_fit: bool,
    /// Whether textures are to be packed for their files while they are encoded.
    pub is_for_files: bool,
    pub progress: &'a Progress,
}

/// The bake that a new one replaces.
#[derive(Clone)]
pub struct Earlier {
    /// Of each of its layers.
    pub modes: Vec<Mode>,
    /// Whether a shader of the user's plays it, and so needs these.
    pub is_needed: bool,
    /// Whether it had still, rigid and soft parts in separate layers.
    pub is_separated: bool,
}

/// Each layer costs draw calls, so still, rigid and soft parts are separated only to save this share of the bytes.
const LEAST_SAVING: f64 = 0.25;
/// A rebake keeps them together while that takes at most twice the bytes.
const LEAST_SAVING_OF_A_REBAKE: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Whether layers may be found by themselves.
    pub allows_layers: bool,
    /// Whether a recipe may list several.
    pub allows_listed: bool,
    /// The share of the bytes that separating still, rigid and soft parts must save.
    least_saving: f64,
    /// The number of layers that a rebake would rather keep.
    kept_count: Option<usize>,
    /// For a bake of one layer: the mode that it must have.
    pub mode: Option<Mode>,
    /// For a bake of one layer: the mode that decides between a file's meshes and its points.
    pub taken_as: Option<Mode>,
    /// In metres: that of a bake of one layer which is to be measured again.
    pub tolerance: Option<f32>,
}

impl Limits {
    pub fn new(settings: &Settings, earlier: Option<&Earlier>, host_takes_layers: bool) -> Self {
        let (mode, is_asked) = (settings.fixed_mode(), settings.layers == Some(Layers::Auto));
        let needed = earlier.filter(|_| !is_asked).and_then(Earlier::needed_mode);
        let least_saving = if earlier.is_some_and(|earlier| earlier.is_separated) { 0.0 } else { LEAST_SAVING };
        let kept_count =
            earlier.filter(|earlier| !is_asked && !earlier.is_separated).map(|earlier| earlier.modes.len());
        let is_free = mode.or(needed).is_none_or(|mode| is_asked && !mode.has_cards());
        let allows_layers = host_takes_layers && is_free && settings.layers != Some(Layers::One);
        Self {
            allows_layers,
            allows_listed: host_takes_layers,
            least_saving,
            kept_count,
            mode,
            taken_as: mode.or(needed),
            tolerance: None,
        }
    }

    /// For a bake that has so many layers unless they are separated.
    pub fn least_saving(&self, count: usize) -> f64 {
        if self.kept_count == Some(count) { LEAST_SAVING_OF_A_REBAKE } else { self.least_saving }
    }

    /// Those that give the layers of a published bake again.
    pub fn recorded(layers: &[&LayerReport]) -> Self {
        let mode = Modes::of(layers.iter().map(|layer| layer.mode)).0;
        let least_saving = if layers.iter().any(|layer| layer.separated) { 0.0 } else { f64::INFINITY };
        // The pieces that are found depend on the tolerance.
        Self {
            allows_layers: mode.is_none(),
            allows_listed: true,
            least_saving,
            kept_count: None,
            mode,
            taken_as: mode,
            tolerance: mode.map(|_| layers[0].tolerance),
        }
    }
}

impl Earlier {
    /// One layer that a shader of the user's plays.
    pub fn needing(mode: Mode) -> Self {
        Self { modes: vec![mode], is_needed: true, is_separated: false }
    }

    /// That of its only layer.
    pub fn mode(&self) -> Option<Mode> {
        Modes::of(self.modes.iter().copied()).0.filter(|mode| mode.moves())
    }

    pub fn needed_mode(&self) -> Option<Mode> {
        self.mode().filter(|_| self.is_needed)
    }
}

pub(super) fn one_layer_only() -> Error {
    Error::settings(
        "the recipe gives several layers, and this program takes only one",
        "update the program, or give each layer a recipe of its own",
    )
}
