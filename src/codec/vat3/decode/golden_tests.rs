//! The decoder against what SideFX's Unity graphs compute for small made-up exports.

use glam::{Mat3, Vec3};
use serde_json::Value;

use super::Player;
use crate::asset::axes::Target;
use crate::asset::texture::{Role, Texture};
use crate::asset::{Mesh, Mode, Playback};
use crate::codec::pose::View;
use crate::codec::vat3::frac;
use crate::codec::view::LayerView;
use crate::engine::unity::properties;

const TEXTURES: [&str; 6] =
    ["_posTexture", "_posTexture2", "_rotTexture", "_colTexture", "_spareColTexture", "_lookupTable"];

fn parse<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn parts(asset: &Value, case: &Value) -> (Mesh, Vec<Texture>, Playback) {
    let mut playback = Playback { read_color: false, ..Playback::default() };
    let floats = [asset, case].into_iter().flat_map(|owner| owner["properties"].as_object().unwrap());
    let keywords = case["keywords"].as_array().unwrap().iter().map(|name| (name.as_str().unwrap(), 1.0));
    for (name, value) in floats.map(|(name, value)| (name.as_str(), parse(value))).chain(keywords) {
        assert!(properties::set(&mut playback, name, value) || name == "_spinPhase", "{name} is unknown");
    }
    let mesh = &asset["mesh"];
    let mesh = Mesh {
        positions: parse(&mesh["position"]),
        normals: parse(&mesh["normal"]),
        tangents: parse::<Vec<Vec3>>(&mesh["tangent"]).iter().map(|tangent| tangent.extend(1.0)).collect(),
        colors: Vec::new(),
        uv_sets: (0..4).map_while(|set| mesh.get(format!("uv{set}")).map(parse)).collect(),
        submeshes: Vec::new(),
    };
    let texture = |(role, name)| {
        let image = asset["textures"].get(name)?;
        let (width, height) = (parse(&image["width"]), parse(&image["height"]));
        let texels: Vec<[f32; 4]> = parse(&image["rgba"]);
        Texture::from_fn(role, [width, height], crate::asset::Precision::Float, |index| texels[index].into()).ok()
    };
    let textures = Role::ALL.into_iter().zip(TEXTURES).filter_map(texture).collect();
    (mesh, textures, playback)
}

fn frame_shown(playback: &Playback, seconds: f32) -> f32 {
    let loops = (seconds - playback.start_time) * (playback.fps / (playback.frames - 0.01)) * playback.speed;
    if playback.auto_play { frac(loops) * playback.frames } else { playback.display_frame - 1.0 }
}

#[test]
fn the_stock_profile_reproduces_every_vector() {
    for mode in Mode::MOVING {
        let path = format!("{}/tests/data/vat3-vectors/{mode}.json", env!("CARGO_MANIFEST_DIR"));
        let file: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let cases = file["cases"].as_array().unwrap();
        assert!(cases.len() > 100);
        for (number, case) in cases.iter().enumerate() {
            let asset = &file["assets"][case["asset"].as_str().unwrap()];
            let ((mesh, textures, playback), seconds) = (parts(asset, case), parse(&case["time"]));
            let layer = LayerView {
                mode,
                target: Target::UNITY,
                lods: &[mesh],
                material_slots: &[],
                textures: &textures,
                clips: &[],
                playback: &playback,
                offset: Vec3::ZERO,
            };
            let rows = case.get("object_to_view").map_or(Mat3::IDENTITY, |rows| Mat3::from_cols_array_2d(&parse(rows)));
            let player = Player::new(layer).unwrap();
            let moment = player.at(frame_shown(&playback, seconds).into());
            let view = View { object_to_view: rows.transpose(), seconds };
            let pose = moment.pose_with(view, |vertex| parse(&asset["mesh"]["random"][vertex]));
            let centres: Vec<Vec3> = (0..7).map(|vertex| moment.particle(vertex).centre).collect();
            for (name, expected) in case["expected"].as_object().unwrap() {
                let mut expected = parse::<Vec<Vec<f32>>>(expected).concat();
                let found: &[f32] = match name.as_str() {
                    "position" => bytemuck::cast_slice(&pose.positions),
                    "normal" => bytemuck::cast_slice(&pose.normals),
                    "tangent" => bytemuck::cast_slice(&pose.tangents),
                    "color" => bytemuck::cast_slice(&pose.colors),
                    "spare_color" => bytemuck::cast_slice(&pose.spare_colors),
                    "uv" => bytemuck::cast_slice(&pose.uvs),
                    "center" => {
                        // The last vertex is a helper, which has no card.
                        expected.truncate(18);
                        bytemuck::cast_slice(&centres[..6])
                    }
                    other => panic!("{other} is not compared"),
                };
                let tolerance: f32 = parse(&file["tolerance"]);
                let close = found.len() == expected.len()
                    && found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance);
                assert!(close, "{mode} case {number}, {name}:\n{found:?}\n{expected:?}");
            }
        }
    }
}
