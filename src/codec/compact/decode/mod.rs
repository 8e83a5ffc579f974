//! The CPU twin of `VatCompact.hlsl`.

mod skinned;

use std::ops::Range;
use std::sync::OnceLock;

use glam::{Quat, Vec2, Vec3, Vec3A, Vec4};

use super::constants::{CUT, Constants, HIDDEN, MOST_CURVES, ROLES, TABLE_BITS};
use super::curves::Curves;
use super::piece::PieceFields;
use super::record::{self, Format, take};
use super::skinning::{Posed, Skinning};
use super::spiral::{self, Turns};
use super::track::{Address, Keys, Kind};
use crate::asset::texture::{RUN, Role, Texture};
use crate::asset::{Mesh, Mode, Packing};
use crate::base::error::{Error, Result};
use crate::codec::pose::{Particle, PiecePose, Pose, Values, View, frames_at, in_cell};
use crate::codec::view::LayerView;
use crate::geometry::rotations::mix;

pub struct Player<'a> {
    layer: LayerView<'a>,
    mesh: &'a Mesh,
    constants: Constants,
    frames: usize,
    /// By [`Role`].
    textures: [Option<(Format, &'a Texture)>; Role::ALL.len()],
    addresses: Vec<Address>,
    turns: Turns,
    /// For each vertex, if the layer has clusters.
    weights: Vec<[f32; MOST_CURVES]>,
    cluster_count: usize,
    /// The texture of the tracks' places, and the UV set of colours that never change.
    places: Role,
    color_set: usize,
    pub skinning: Option<Skinning<'a>>,
}

/// A player at one frame.
pub struct Moment<'a> {
    player: &'a Player<'a>,
    frame: usize,
    next: usize,
    blend: f32,
    /// On this frame and the next.
    clusters: [OnceLock<Vec<ClusterPose>>; 2],
    pub bones: Option<Posed<'a>>,
}

#[derive(Clone, Copy, Default)]
struct ClusterPose {
    place: Vec3A,
    offsets: [Vec3A; MOST_CURVES],
    rotations: [Vec4; MOST_CURVES],
}

impl<'a> Player<'a> {
    pub fn new(layer: LayerView<'a>, packing: &Packing, level: usize) -> Result<Self> {
        let (mesh, constants, mut textures) = (&layer.lods[level], Constants::from(packing), [None; Role::ALL.len()]);
        let spoilt = |message: &str| Err(Error::input(message, "bake it again"));
        if mesh.uv_sets.len() < 2 {
            return spoilt("the mesh has lost the UV set that holds its addresses");
        }
        if !(1.0..=1e7).contains(&layer.playback.frames) || constants.format(Role::Pos) == Format::None {
            return spoilt("the material lacks its frame count or its packing");
        }
        for (role, format) in ROLES.into_iter().zip(constants.formats).filter(|(_, format)| *format != Format::None) {
            let Some(texture) = layer.texture(role).filter(|texture| texture.precision() == format.precision()) else {
                return spoilt(&format!("the material's packing is not that of the {role} texture"));
            };
            textures[role as usize] = Some((format, texture));
        }
        let (has_bones, of_set) = (layer.mode.has_bones(), |set: &Vec<Vec2>| {
            Vec::from_iter(set.iter().map(|&uv| constants.addressing.of_uv(uv)))
        });
        let (mut addresses, mut skinning) = (of_set(&mesh.uv_sets[1]), None);
        if has_bones {
            addresses.fill(Address::default());
            if constants.format(Role::Pos2) != Format::None {
                let Some(set) = mesh.uv_sets.get(3) else {
                    return spoilt("the mesh has lost the UV set that holds its addresses");
                };
                addresses = of_set(set);
            }
            let Some((_, records)) = textures[Role::Pos as usize] else { return spoilt("the bones have no texture") };
            let own = skinning.insert(Skinning::new(&constants, records, mesh)?);
            for (address, influences) in addresses.iter_mut().zip(&own.influences) {
                address.kind = if influences.is_empty() {
                    Kind::Helper
                } else if address.kind == Kind::Track {
                    Kind::Track
                } else {
                    Kind::Still
                };
            }
        }
        let spiral = if layer.mode.animates_normals() { constants.spiral() } else { Default::default() };
        let frames = layer.playback.frames as usize;
        let mut player = Self {
            layer,
            mesh,
            constants,
            frames,
            textures,
            addresses,
            turns: Turns::new(spiral),
            weights: Vec::new(),
            cluster_count: 0,
            places: if has_bones { Role::Pos2 } else { Role::Pos },
            color_set: 2 + usize::from(has_bones),
            skinning,
        };
        if let Some((format, texture)) = textures[Role::Pos2 as usize].filter(|_| layer.mode.deforms() && !has_bones) {
            let curves = Curves::new(constants.second_widths);
            player.weights =
                player.addresses.iter().map(|address| curves.weights(format.fetch(texture, address.start))).collect();
            player.cluster_count = texture.byte_count() / format.bytes() / (frames * (1 + curves.count));
        }
        Ok(player)
    }

    pub fn at(&'a self, frame: f64) -> Moment<'a> {
        let (frame, next, blend) = frames_at(self.layer, frame);
        let blend = if self.layer.playback.interpolate && !self.layer.mode.remeshes() { blend as f32 } else { 0.0 };
        let (frame, next) = (frame as usize, next as usize);
        let bones = self.skinning.as_ref().map(|skinning| skinning.at(frame, next, blend));
        Moment { player: self, frame, next, blend, clusters: Default::default(), bones }
    }

    #[inline]
    fn record(&self, role: Role, number: usize) -> u128 {
        self.textures[role as usize].map_or(0, |(format, texture)| format.fetch(texture, number))
    }

    /// With its marks, and the fields after those.
    #[inline]
    fn place_in(&self, record: usize) -> (Vec3, u32, u128) {
        let mut bits = self.record(self.places, record);
        (self.constants.grid.take(&mut bits), take(&mut bits, self.constants.mark_bits), bits)
    }

    fn cluster_pose(&self, cluster: usize, frame: usize) -> ClusterPose {
        let (curves, steps) = (Curves::new(self.constants.second_widths), self.constants.own);
        let first = (cluster * self.frames + frame) * (1 + curves.count);
        let mut pose = ClusterPose {
            place: self.constants.fine_grid().decode(self.record(Role::Pos2, first)).into(),
            ..ClusterPose::default()
        };
        for curve in 0..curves.count {
            let lanes = curves.decode(self.record(Role::Pos2, first + 1 + curve));
            pose.offsets[curve] = Vec3A::from_slice(&lanes) * steps.z;
            pose.rotations[curve] = Vec4::from_slice(&lanes[3..]) * steps.w;
        }
        pose
    }

    #[inline]
    pub fn is_helper(&self, vertex: usize) -> bool {
        self.addresses[vertex].kind == Kind::Helper
    }

    #[inline]
    pub fn address(&self, vertex: usize) -> Vec2 {
        self.mesh.uv_sets[1][vertex]
    }

    /// The point of the mesh around which all pieces lie.
    #[inline]
    pub fn anchor(&self) -> Vec3 {
        self.constants.own.truncate()
    }

    #[inline]
    pub fn place(&self, piece: &PiecePose, vertex: usize) -> Vec3 {
        let arm = Quat::from_vec4(piece.rotation) * (self.mesh.positions[vertex] - self.anchor());
        if self.is_helper(vertex) { Vec3::ZERO } else { piece.centre + arm * piece.scale }
    }
}

impl Moment<'_> {
    /// By the numbers of their records, before any cut.
    #[inline]
    fn uncut_keys(&self, vertex: usize) -> Keys {
        let (player, address) = (self.player, self.player.addresses[vertex]);
        let keys = player.constants.addressing.track(address, player.frames).keys(self.frame, self.next, self.blend);
        Keys { now: address.start + keys.now, next: address.start + keys.next, ..keys }
    }

    /// Of a soft vertex or a card.
    #[inline]
    fn keys(&self, vertex: usize) -> Keys {
        let keys = self.uncut_keys(vertex);
        let is_cut = self.player.constants.mark_bits > 0 && self.player.place_in(keys.now).1 & CUT != 0;
        if is_cut { Keys { share: 0.0, ..keys } } else { keys }
    }

    /// What `sum` makes of a vertex's cluster and weights on this frame, and if they are blended on the next.
    #[inline]
    fn clustered<T>(&self, vertex: usize, sum: impl Fn(&ClusterPose, &[f32; MOST_CURVES]) -> T) -> (T, Option<T>) {
        let player = self.player;
        let on = |side: usize, frame: usize| {
            let poses = self.clusters[side]
                .get_or_init(|| (0..player.cluster_count).map(|cluster| player.cluster_pose(cluster, frame)).collect());
            match poses.get(player.addresses[vertex].rest as usize) {
                Some(pose) => sum(pose, &player.weights[vertex]),
                None => sum(&ClusterPose::default(), &[0.0; MOST_CURVES]),
            }
        };
        (on(0, self.frame), (self.blend > 0.0).then(|| on(1, self.next)))
    }

    /// The record of a fluid corner's point, if this frame uses the corner.
    #[inline]
    fn fluid_point(&self, vertex: usize) -> Option<usize> {
        let (player, Address { kind, start, rest }) = (self.player, self.player.addresses[vertex]);
        let mut bits = player.record(Role::Pos2, self.frame * player.constants.own.z as u16 as usize + rest as usize);
        let [first_corner, corners, first_point] = [TABLE_BITS; 3].map(|width| take(&mut bits, width) as usize);
        let number =
            || take(&mut player.record(Role::Lookup, first_corner + start), player.constants.extra_widths[3]) as usize;
        (kind != Kind::Helper && start < corners).then(|| first_point + number())
    }

    #[inline]
    pub fn unskinned_point(&self, vertex: usize) -> Vec3A {
        let (player, rest) = (self.player, Vec3A::from(self.player.mesh.positions[vertex]));
        match player.addresses[vertex].kind {
            _ if player.layer.mode.remeshes() => {
                self.fluid_point(vertex).map_or(Vec3A::ZERO, |point| player.place_in(point).0.into())
            }
            Kind::Helper => Vec3A::ZERO,
            Kind::Still => rest,
            Kind::Track => {
                let keys = self.keys(vertex);
                let (mut offset, marks, _) = player.place_in(keys.now);
                if keys.share > 0.0 {
                    offset += (player.place_in(keys.next).0 - offset) * keys.share;
                }
                if marks & HIDDEN != 0 { Vec3A::ZERO } else { rest + Vec3A::from(offset) }
            }
            Kind::Second => {
                let (now, next) = self.clustered(vertex, |pose, weights| {
                    pose.offsets.iter().zip(weights).fold(pose.place, |sum, (offset, weight)| sum + offset * weight)
                });
                rest + next.map_or(now, |next| now + (next - now) * self.blend)
            }
        }
    }

    #[inline]
    fn unskinned_directions(&self, vertex: usize) -> [Vec3; 2] {
        let player = self.player;
        let (normal, tangent) = (player.mesh.normals[vertex], player.mesh.tangents[vertex].truncate());
        let turn = |record: usize| player.turns.decode(player.record(Role::Rot, record));
        let axes = |frame: Quat| [frame * Vec3::Z, frame * Vec3::X];
        match player.addresses[vertex].kind {
            _ if player.layer.mode.remeshes() => {
                self.fluid_point(vertex).map_or([normal, tangent], |point| axes(turn(point)))
            }
            Kind::Helper | Kind::Still => [normal, tangent],
            Kind::Track => {
                let Keys { now, next, share } = self.keys(vertex);
                axes(
                    spiral::frame_of(normal, tangent)
                        * if share > 0.0 { mix(turn(now), turn(next), share) } else { turn(now) },
                )
            }
            Kind::Second => {
                let (now, next) = self.clustered(vertex, |pose, weights| {
                    let sum = pose
                        .rotations
                        .iter()
                        .zip(weights)
                        .fold(Vec4::W, |sum, (rotation, weight)| sum + rotation * weight);
                    Quat::from_vec4(sum.normalize_or(Vec4::W))
                });
                let rotation = next.map_or(now, |next| mix(now, next, self.blend));
                [rotation * normal, rotation * tangent]
            }
        }
    }

    pub fn points(&self, vertices: Range<usize>) -> Values {
        let mut points = [Vec3A::ZERO; RUN];
        points.iter_mut().zip(vertices).for_each(|(point, vertex)| *point = self.point(vertex));
        points
    }

    pub fn normals(&self, vertices: Range<usize>) -> Values {
        let mut normals = [Vec3A::ZERO; RUN];
        normals.iter_mut().zip(vertices).for_each(|(normal, vertex)| *normal = self.directions(vertex)[0].into());
        normals
    }

    fn piece_and_keys(&self, vertex: usize) -> (PiecePose, Keys) {
        let (player, mut keys) = (self.player, self.uncut_keys(vertex));
        let is_wide = player.addresses[vertex].kind == Kind::Second;
        let fields = PieceFields::new(&player.constants, is_wide);
        let key = |record: usize| match is_wide {
            true => fields.decode(player.record(Role::Pos2, record)),
            false => fields.decode(player.record(Role::Pos, record.saturating_sub(player.constants.other.w as usize))),
        };
        let (mut now, marks, spin) = key(keys.now);
        keys.share *= f32::from(marks & CUT == 0);
        if keys.share > 0.0 {
            now = now.blend(key(keys.next).0, spin, keys.share);
        }
        let scale = Vec3::splat(now.size * player.layer.playback.scale);
        (
            PiecePose {
                centre: now.centre,
                rotation: now.rotation.into(),
                scale,
                shows_rest: false,
                hidden: now.size == 0.0,
            },
            keys,
        )
    }

    pub fn piece(&self, vertex: usize) -> PiecePose {
        self.piece_and_keys(vertex).0
    }

    pub fn particle(&self, vertex: usize) -> Particle {
        let (player, keys) = (self.player, self.keys(vertex));
        let [now, next] = [keys.now, keys.next].map(|record| {
            let (centre, _, mut bits) = player.place_in(record);
            centre.extend(take(&mut bits, player.constants.pose_widths[3]) as f32 * player.constants.size_step)
        });
        let card = now + (next - now) * keys.share;
        Particle { centre: card.truncate(), scale: card.w * player.layer.playback.scale }
    }

    fn color(&self, vertex: usize, keys: Keys) -> Vec4 {
        let (player, colors) = (self.player, self.player.constants.colors);
        if player.constants.format(Role::Col) == Format::None {
            return colors
                .decode(player.mesh.uv_sets.get(player.color_set).map_or(0, |set| record::of_uv(set[vertex])));
        }
        let [now, next] = [keys.now, keys.next].map(|record| colors.decode(player.record(Role::Col, record)));
        now + (next - now) * keys.share
    }

    pub fn places(&self) -> Vec<Vec3> {
        let place = |vertex: usize| match self.player.layer.mode.has_pieces() {
            true => self.player.place(&self.piece(vertex), vertex),
            false => self.point(vertex).into(),
        };
        (0..self.player.mesh.positions.len()).map(place).collect()
    }

    pub fn pose(&self, view: View) -> Pose {
        let (player, mut pose) = (self.player, Pose::default());
        let Player { layer, mesh, constants, .. } = player;
        for (vertex, mut uv) in mesh.uv_sets[0].iter().copied().enumerate() {
            let (position, [normal, tangent], color, is_hidden) = match layer.mode {
                Mode::Soft | Mode::Static | Mode::Bones => {
                    let color = self.color(vertex, self.keys(vertex));
                    uv = if layer.playback.uv_from_color { Vec2::new(color.x, 1.0 - color.y) } else { uv };
                    let is_hidden = self.bones.as_ref().is_some_and(|bones| bones.is_hidden(vertex));
                    (self.point(vertex).into(), self.directions(vertex), color, is_hidden)
                }
                Mode::Rigid => {
                    let (piece, keys) = self.piece_and_keys(vertex);
                    let directions = [mesh.normals[vertex], mesh.tangents[vertex].truncate()]
                        .map(|rest| Quat::from_vec4(piece.rotation) * rest);
                    (player.place(&piece, vertex), directions, self.color(vertex, keys), piece.hidden)
                }
                Mode::Fluid => {
                    let point = self.fluid_point(vertex);
                    if let Some(point) = point.filter(|_| constants.format(Role::Data0) != Format::None) {
                        let (mut bits, [u, v, ..], ranges) =
                            (player.record(Role::Data0, point), constants.extra_widths, constants.other);
                        uv = Vec2::new(ranges.x, ranges.y)
                            + Vec2::from([u, v].map(|width| take(&mut bits, width) as f32))
                                * Vec2::new(ranges.z, ranges.w);
                    }
                    let keys = Keys { now: point.unwrap_or(0), next: 0, share: 0.0 };
                    (self.point(vertex).into(), self.directions(vertex), self.color(vertex, keys), false)
                }
                Mode::Sprite => {
                    let (particle, keys, sheet) = (self.particle(vertex), self.keys(vertex), layer.playback.sheet);
                    let color = self.color(vertex, keys);
                    let corner = particle.corner(*layer, uv, || color.truncate(), view, 0.0);
                    uv = 0.5 + (uv - 0.5) * layer.playback.card_uv_scale;
                    if sheet.x >= 1.0 {
                        uv = in_cell(
                            sheet,
                            take(&mut player.record(Role::Data0, keys.now), constants.extra_widths[0]) as f32,
                            uv,
                        );
                    }
                    (corner.position, [corner.normal, corner.tangent], color, particle.scale == 0.0)
                }
            };
            pose.positions.push(if player.is_helper(vertex) { Vec3::ZERO } else { position });
            pose.normals.push(normal);
            pose.tangents.push(if layer.playback.tangents { tangent } else { Vec3::ZERO });
            pose.colors.push(color);
            pose.spare_colors.push(Vec4::ONE);
            pose.uvs.push(uv);
            pose.hidden.push(is_hidden || player.is_helper(vertex));
        }
        pose
    }
}
