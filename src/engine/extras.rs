//! Further images for users' own shaders, cut from a bake's textures: first frames, and channels apart.

use glam::Vec4;

use crate::asset::Embedded;
use crate::asset::texture::{Role, Texture};
use crate::base::error::Result;
use crate::codec::vat3::pieces::unpack_alpha;
use crate::codec::view::LayerView;
use crate::recipe::Settings;
use crate::recipe::choices::{ChannelSplit, Crop};

/// Each with what follows the role in its file's name.
pub(super) fn cut(
    layer: LayerView,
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
        extras.push((format!("_{part}"), whole.remade(whole.precision(), channels)?.with_alpha(false)));
    }
    if let Some(crop) = settings.textures.crop.filter(|_| layer.mode.remeshes() == (whole.role == Role::Lookup)) {
        let codes = Embedded::as_shaders_read(layer.playback.bounds, layer.target);
        let mut first = whole.resized((codes.used.x * whole.width as f32).round() as usize, codes.rows_per_frame)?;
        if crop == Crop::Raw && whole.role == Role::Pos && whole.uses_alpha && !layer.playback.compressed_normals {
            let largest = codes.max_scale * if layer.playback.scale_in_alpha { layer.playback.scale } else { 1.0 };
            let raw = |texel: Vec4| largest * if layer.mode.has_pieces() { unpack_alpha(texel.w).1 } else { texel.w };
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
