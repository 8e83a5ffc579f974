//! Further images for users' own shaders, cut from a bake's textures: first frames, and channels apart.

use glam::Vec4;

use crate::bake::Bake;
use crate::error::Result;
use crate::recipe::Settings;
use crate::recipe::choices::{ChannelSplit, Crop};
use crate::texture::{Role, Texture};
use crate::vat3::Mode;
use crate::vat3::bounds::Embedded;
use crate::vat3::pieces::unpack_alpha;

/// Each with what follows the role in its file's name.
pub(super) fn cut(
    bake: &Bake,
    whole: &Texture,
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Result<Vec<(String, Texture)>> {
    let mut extras = Vec::new();
    let parts: &[&str] = match settings.textures.split_channels {
        None => &[],
        Some(ChannelSplit::ThreeAndOne) => &["XYZ", "W"],
        Some(ChannelSplit::Pairs) => &["XY", "ZW"],
        Some(ChannelSplit::Singles) => &["X", "Y", "Z", "W"],
    };
    for part in parts {
        let first = "XYZW".find(part).unwrap_or(0);
        let channels = |texel: Vec4| match texel.to_array()[first..][..part.len()] {
            [grey] => Vec4::new(grey, grey, grey, 1.0),
            [red, green] => Vec4::new(red, green, 0.0, 1.0),
            _ => texel.with_w(1.0),
        };
        extras.push((format!("_{part}"), whole.remade(whole.precision(), channels)?.without_alpha()));
    }
    if let Some(crop) = settings.textures.crop.filter(|_| (bake.mode == Mode::Fluid) == (whole.role == Role::Lookup)) {
        let codes = Embedded::as_shaders_read(bake.playback.bounds, bake.target);
        let mut first = whole.resized((codes.used.x * whole.width as f32).round() as usize, codes.rows_per_frame)?;
        if crop == Crop::Raw && whole.role == Role::Pos && whole.uses_alpha && !bake.playback.compressed_normals {
            let largest = codes.max_scale * if bake.playback.scale_in_alpha { bake.playback.scale } else { 1.0 };
            let raw = |texel: Vec4| largest * if bake.mode == Mode::Rigid { unpack_alpha(texel.w).1 } else { texel.w };
            if !first.precision().is_hdr()
                && (0..first.width * first.height).any(|index| raw(first.texel(index)) > 1.001)
            {
                warnings.push(format!(
                    "--crop raw clamps position alpha to 1 in {} textures; use --crop packed",
                    first.precision()
                ));
            }
            first = first.remade(first.precision(), |texel| texel.with_w(raw(texel)))?;
        }
        extras.push(("_1f".to_owned(), first));
    }
    Ok(extras)
}
