//! Chooses the precision: the smallest textures whose measured error meets the tolerance.

use super::Encoder;
use super::storage::Format;
use crate::bake::Bake;
use crate::error::Result;
use crate::report::MeasuredError;
use crate::text;
use crate::vat3::Precision;

const MOST_NORMAL_DEGREES: f32 = 2.0;

pub struct Encoded {
    pub bake: Bake,
    pub precision: Precision,
    pub reason: String,
    pub error: MeasuredError,
}

/// If nothing meets the tolerance, the most exact encoding that is allowed is returned; the caller judges it.
pub fn best_encoding(encoder: &dyn Encoder, wanted: Option<Precision>, tolerance: f32) -> Result<Encoded> {
    let mut formats: Vec<Format> = [Precision::Byte, Precision::Half, Precision::Float].map(Format::usual).into();
    if encoder.piece_count().is_some() {
        formats.push(Format { position: Precision::Float, rotation: Precision::Float });
    }
    formats.retain(|format| wanted.is_none_or(|wanted| format.position == wanted));
    let finest = formats.pop().unwrap_or(Format::usual(Precision::Float));

    let mut shortfall = None;
    let finish = |format: Format, bake: Bake, mut error: MeasuredError, shortfall: Option<String>| {
        error.max_between_frames = encoder.measure_between_frames(&bake)?;
        let mut reason = match (wanted, shortfall) {
            (Some(_), _) => "set by --precision".to_owned(),
            (None, None) => format!("it meets the tolerance of {}", text::length(tolerance)),
            (None, Some(shortfall)) => shortfall,
        };
        if format.rotation == Precision::Float {
            reason.push_str("; rotations are float too");
        }
        Ok(Encoded { bake, precision: format.position, reason, error })
    };
    for format in formats {
        let name = match format.position {
            Precision::Byte => "8-bit textures",
            Precision::Half => "half textures",
            Precision::Float => "half rotations",
        };
        let misses = format!("{name} miss the tolerance of {}", text::length(tolerance));
        if encoder.least_error(format.position)? > tolerance {
            shortfall = Some(misses);
            continue;
        }
        if encoder.shows_cracks(format.position) {
            shortfall = Some(format!("{name} would show cracks between pieces at rest"));
            continue;
        }
        let bake = encoder.encode(format)?;
        let error = encoder.measure(&bake, tolerance)?;
        shortfall = Some(if error.max_position > tolerance {
            misses
        } else if error.max_normal_degrees > MOST_NORMAL_DEGREES {
            format!("{name} turn a normal by over {MOST_NORMAL_DEGREES}°")
        } else if encoder.spin_rounding(&bake)? > (tolerance - error.max_position).max(tolerance / 2.0) {
            format!("{name} put a fast spin off between frames")
        } else {
            return finish(format, bake, error, shortfall);
        });
    }
    let bake = encoder.encode(finest)?;
    let error = encoder.measure(&bake, f32::INFINITY)?;
    finish(finest, bake, error, shortfall)
}
