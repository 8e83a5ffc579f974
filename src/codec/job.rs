//! What every encoder works from.

use crate::analyse::cards::CardShapes;
use crate::analyse::cuts::Cuts;
use crate::analyse::survey::Survey;
use crate::animation::Animation;
use crate::asset::axes::Target;
use crate::asset::report::EngineKind;
use crate::asset::{Mode, Shader};
use crate::base::progress::Progress;
use crate::recipe::Settings;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub animation: &'a Animation,
    pub survey: &'a Survey,
    pub progress: &'a Progress,
    pub engine: EngineKind,
    pub target: Target,
    pub settings: &'a Settings,
    pub card_shapes: &'a CardShapes,
    pub shader: Shader,
    pub cuts: &'a Cuts,
    pub mode: Mode,
    pub is_for_files: bool,
    /// In metres.
    pub tolerance: f32,
    /// In degrees. Only compact encodings heed it.
    pub normal_tolerance: f32,
}
