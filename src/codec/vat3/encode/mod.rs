//! The encoders of the four modes.

mod assemble;
mod candidates;
mod data;
mod fluid;
mod footprint;
mod format;
mod losses;
mod rigid;
pub mod size;
mod soft;
mod sprite;

mod storage;
mod surface_uvs;
mod waves;

pub use candidates::Encoder;
pub use losses::warn_of_losses;

use super::layout::Layout;
use crate::analyse::cuts::Cuts;
use crate::asset::Shader;
use crate::asset::report::EngineKind;
use crate::base::error::Result;
use crate::base::limits::SIDEFX_UNREAL_REACH;
use crate::codec::job::Job;
use crate::geometry::Aabb;

impl Job<'_> {
    /// Whether the bounds can hold our flag, with room for what swings or rounds beyond the animation's box.
    fn is_low_enough(&self) -> bool {
        let bounds = self.survey.bounds;
        bounds.min.y.abs().max(bounds.size().y) + 0.002 * bounds.diagonal() < 800.0
    }

    fn is_out_of_reach(&self, content: Aabb) -> bool {
        self.shader == Shader::Sidefx && self.engine == EngineKind::Unreal && content.reach() > SIDEFX_UNREAL_REACH
    }

    /// SideFX's shaders would not read it.
    fn may_flag(&self) -> bool {
        self.shader == Shader::Vatkit && self.is_low_enough()
    }

    fn marks(&self, cuts: &Cuts) -> bool {
        cuts.exist() && self.may_flag()
    }

    /// Cuts that cannot be marked are held by blending nothing.
    fn holds_every_frame(&self) -> bool {
        self.cuts.exist() && self.shader == Shader::Vatkit && !self.is_low_enough()
    }

    fn layout(&self, slots: usize) -> Result<Layout> {
        let textures = &self.settings.textures;
        Layout::at_most(
            textures.width.map(|width| width.0),
            "--width",
            slots,
            self.animation.frame_count(),
            textures.longest_side(),
        )
    }
}
