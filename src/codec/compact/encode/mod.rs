//! The search for the smallest compact form of each mode.

mod bones;
mod clusters;
mod draft;
mod fluid;
mod keys;
mod limits;
mod low_rank;
mod packed;
mod paint;
mod piece_fields;
mod piece_keys;
mod rigid;
mod samples;
mod series;
mod shaded;
mod soft;
mod sprite;
mod streams;
mod tracks;

use crate::analyse::movement::Movement;
use crate::asset::Bake;
use crate::asset::report::MeasuredError;
use crate::base::error::{Error, Result};
use crate::codec::candidate::{Candidate, Encoded, Shortfall};
use crate::codec::job::Job;
use limits::Limits;

pub use bones::Rigging;
pub use limits::USUAL_FETCHES;

/// In degrees.
pub const USUAL_NORMAL_TOLERANCE: f32 = 5.0;
/// Each encoder checks its own keys, so the first does unless something else is asked, such as keeping a repair.
const SHARES_OF_THE_TOLERANCE: [f32; 3] = [1.0, 1.0 / 4.0, 1.0 / 16.0];

/// What all forms of a movement share.
pub struct Encoder<'a> {
    job: Job<'a>,
    of_mode: ModeEncoder<'a>,
}

enum ModeEncoder<'a> {
    Soft(soft::Soft<'a>),
    Rigid(rigid::Rigid<'a>),
    Fluid(fluid::Fluid<'a>),
    Sprite(sprite::Sprite<'a>),
    Bones(Box<bones::Bones<'a>>),
}

impl<'a> Encoder<'a> {
    /// A soft movement with a `rigging` is stored as bones.
    pub fn new(job: Job<'a>, movement: &'a Movement<'a>, rigging: Option<Rigging<'a>>) -> Result<Self> {
        let of_mode = match movement {
            Movement::Soft(movement) => match rigging {
                Some(rigging) => ModeEncoder::Bones(Box::new(bones::Bones::new(job, movement, rigging)?)),
                None => ModeEncoder::Soft(soft::Soft::new(job, movement)?),
            },
            Movement::Rigid(movement) => ModeEncoder::Rigid(rigid::Rigid::new(job, movement)?),
            Movement::Fluid(movement) => ModeEncoder::Fluid(fluid::Fluid::new(job, movement)?),
            Movement::Sprite(movement) => ModeEncoder::Sprite(sprite::Sprite::new(job, movement)?),
            Movement::Static(_) => return Err(Error::internal("a static layer has no textures to encode")),
        };
        Ok(Self { job, of_mode })
    }

    pub fn holds_normals(&self) -> bool {
        !matches!(&self.of_mode, ModeEncoder::Bones(bones) if !bones.holds_normals())
    }

    pub fn candidates(&self) -> Vec<Box<dyn Candidate + '_>> {
        (0..SHARES_OF_THE_TOLERANCE.len()).map(|rank| Box::new(Within { encoder: self, rank }) as _).collect()
    }
}

struct Within<'a> {
    encoder: &'a Encoder<'a>,
    rank: usize,
}

impl Candidate for Within<'_> {
    fn name(&self) -> &'static str {
        "smaller records"
    }

    fn cost(&self) -> usize {
        self.rank
    }

    fn foreseen_shortfall(&self) -> Result<Option<Shortfall>> {
        Ok(None)
    }

    fn encode(&self) -> Result<Encoded> {
        let limits = Limits::new(&self.encoder.job, SHARES_OF_THE_TOLERANCE[self.rank]);
        match &self.encoder.of_mode {
            ModeEncoder::Soft(soft) => soft.encode(limits),
            ModeEncoder::Rigid(rigid) => rigid.encode(limits),
            ModeEncoder::Fluid(fluid) => fluid.encode(limits),
            ModeEncoder::Sprite(sprite) => sprite.encode(limits),
            ModeEncoder::Bones(bones) => bones.encode(limits),
        }
    }

    fn shortfall(&self, _: &Bake, error: &MeasuredError) -> Result<Option<Shortfall>> {
        let most = self.encoder.job.normal_tolerance;
        Ok((self.encoder.holds_normals() && error.max_normal_degrees > most)
            .then(|| Shortfall::Other(format!("turn a normal by over {most}°"))))
    }
}
