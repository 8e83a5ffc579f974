//! The error of a fresh rigid bake, found piece by piece with the same result as vertex by vertex.

use glam::{DMat3, Quat, Vec3, Vec3A};

use crate::analyse::fit::largest_stretch;
use crate::analyse::motions::Kept;
use crate::analyse::movement::RigidMovement;
use crate::asset::Bake;
use crate::asset::report::MeasuredError;
use crate::base::error::Result;
use crate::base::table::TableWriter;
use crate::codec::largest_error::{self, LargestError};
use crate::codec::measure::rigid::RigidMeasure;
use crate::codec::play;
use crate::codec::play::Player;
use crate::codec::pose::PiecePose;
use crate::codec::vat3::normals::rotate;
use crate::codec::vertices::{self, RigidCorners};
use crate::geometry::Site;
use crate::geometry::groups::Groups;

/// What the error of a slot's vertices cannot exceed on one frame.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Bound {
    distance: f32,
    /// Between unit normals.
    chord: f32,
}

/// A piece, or those of its vertices that have one colour.
pub struct Slot {
    pub piece: usize,
    pub site: Site,
    /// The first of its vertices.
    pub vertex: usize,
}

pub struct ByPieces<'a> {
    pub movement: &'a RigidMovement<'a>,
    pub slots: &'a [Slot],
    pub slot_of_vertex: &'a [u32],
    pub corners: &'a [u32],
    /// In metres: what float32 can add to a distance.
    pub rounding: f32,
    /// In metres.
    pub tolerance: f32,
    /// By slot, if the mesh has the pieces away from their places at rest, and so cannot tell.
    pub pivots: Option<&'a [Vec3]>,
}

/// The slots, the slot of each vertex, and the corners of each vertex.
pub fn slots(movement: &RigidMovement) -> Result<(Vec<Slot>, Vec<u32>, Groups)> {
    let RigidCorners { slots, vertices } = vertices::rigid(movement)?;
    let slot = |corner: usize| Slot {
        piece: movement.piece_of(corner) as usize,
        site: movement.rest.triangles.site(corner),
        vertex: vertices.of_item[corner] as usize,
    };
    Ok((slots.firsts().map(slot).collect(), vertices.firsts().map(|corner| slots.of_item[corner]).collect(), vertices))
}

impl ByPieces<'_> {
    /// The decoded motion and the fitted one are both affine, so their difference bounds every vertex at once.
    fn bound(&self, player: &Player, pose: &PiecePose, kept: Kept, slot: usize) -> Bound {
        let (Slot { piece, vertex, .. }, target) = (&self.slots[slot], player.layer.target);
        let body = &self.movement.pieces.list[*piece].body;
        let motion = kept.motion(body);
        let rotation = target.axes.source_rotation(Quat::from_vec4(pose.rotation));
        let [x, y, z] = Vec3A::AXES.map(|axis| rotate(rotation.into(), axis).as_dvec3());
        let (turn, fitted, scale) =
            (DMat3::from_cols(x, y, z), DMat3::from_quat(motion.rotation), f64::from(pose.scale.x));
        let pivot = self.pivots.map_or_else(|| player.pivot(*vertex), |pivots| pivots[slot]);
        let arm = body.centroid - target.source_point(pivot).as_dvec3();
        let centroid = target.source_point(pose.centre).as_dvec3() + turn * arm * scale;
        let (shift, skew) = (centroid - motion.centre, turn * scale - fitted * motion.scale);
        let (mut distance, residual) = (shift.length() + largest_stretch(skew) * body.radius, kept.residual);
        // A bake that uses its whole tolerance has most of these bounds above its error, which would rule out few pieces.
        if distance.is_finite() && distance as f32 + residual > 0.95 * self.tolerance {
            let squares = body.offsets.iter().map(|&offset| (shift + skew * offset).length_squared());
            distance = squares.max_by(f64::total_cmp).unwrap_or(0.0).sqrt();
        }
        let rounding = (self.rounding + 16.0 * f32::EPSILON * arm.abs().max_element() as f32) * pose.scale.x.max(1.0);
        // Two rotations differ equally along two axes, and not at all along the third.
        let chord = largest_stretch(turn - fitted) * std::f64::consts::FRAC_1_SQRT_2;
        let or_unbounded = |value: f32| value.min(f32::INFINITY);
        Bound {
            distance: or_unbounded(distance as f32 + residual + rounding),
            chord: or_unbounded(chord as f32 + 32.0 * f32::EPSILON),
        }
    }

    /// For a bake that was just made. Only the pieces whose bound reaches an error that does occur are decoded in full.
    pub fn measure(&self, bake: &Bake) -> Result<MeasuredError> {
        let player = play::player(bake, bake.only_layer(), 0)?;
        let measure = RigidMeasure { movement: self.movement, player, corners: self.corners };
        let (player, by_slot) = (&measure.player, Groups::by_key(self.slot_of_vertex, self.slots.len()));
        let (animation, progress) = (self.movement.source.animation, self.movement.source.progress);
        let (count, bounds) = (self.slots.len(), TableWriter::with_len(self.slots.len() * animation.frame_count())?);
        let kinds: [fn(&Bound) -> f32; 2] = [|bound| bound.distance, |bound| bound.chord];
        let each = |known: &mut Vec<(PiecePose, Kept, Bound)>, frame: usize| {
            let (moment, motions) = (player.at(frame as f64), self.movement.pieces.motions.on(frame));
            let bound = |(slot, own): (usize, &Slot)| {
                let (pose, kept) = (moment.piece(own.vertex), motions[own.piece]);
                let same = known.get(slot).filter(|known| known.0 == pose && known.1 == kept);
                same.copied().unwrap_or_else(|| (pose, kept, self.bound(player, &pose, kept, slot)))
            };
            *known = self.slots.iter().enumerate().map(bound).collect();
            let own = Vec::from_iter(known.iter().map(|(.., bound)| *bound));
            bounds.write(frame * count, &own)?;
            Ok(kinds.map(|of| first_highest(own.iter().map(of))))
        };
        let by_frame = progress.map_frames("measuring", animation.frame_count(), each)?;
        let bounds = bounds.finish()?;
        let highest = |kind: usize| {
            let (_, frame) = first_highest(by_frame.iter().map(|highest| highest[kind].0));
            (frame, by_slot.members(by_frame[frame][kind].1))
        };
        let mut least = LargestError::default();
        let (frame, vertices) = highest(0);
        measure.note_positions(frame, vertices.iter().map(|&vertex| vertex as usize), &mut least)?;
        let (frame, vertices) = highest(1);
        measure.note_normals(frame, vertices.iter().map(|&vertex| vertex as usize), &mut least);

        let (distance, chord) = (least.distance(), least.normal_distance());
        let errors = progress.map("measuring", 0..animation.frame_count(), |frame| {
            let bounds = bounds.slice(frame * count..(frame + 1) * count);
            let (mut largest, slots) = (LargestError::default(), by_slot.iter().zip(&*bounds));
            let mut suspects = Vec::new();
            for (vertices, bound) in slots {
                suspects
                    .extend(vertices.iter().take_while(|_| bound.distance >= distance).map(|&vertex| vertex as usize));
                if bound.chord >= chord {
                    measure.note_normals(frame, vertices.iter().map(|&vertex| vertex as usize), &mut largest);
                }
            }
            if !suspects.is_empty() {
                measure.note_positions(frame, suspects.into_iter(), &mut largest)?;
            }
            Ok((frame, largest))
        })?;
        Ok(largest_error::worst_of(animation, errors))
    }
}

/// The highest that is finite, and its number.
fn first_highest(values: impl Iterator<Item = f32>) -> (f32, usize) {
    values.zip(0..).fold((0.0, 0), |highest, own| if own.0 > highest.0 && own.0.is_finite() { own } else { highest })
}
