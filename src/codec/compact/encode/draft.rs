//! A compact layer while its records are being gathered, and the bake that it becomes.

use glam::{Vec2, Vec3};

use super::limits::Limits;
use super::streams::Records;
use crate::asset::texture::{Role, Texture};
use crate::asset::{Mesh, Playback, VertexSources};
use crate::base::error::{Error, Result};
use crate::base::table::TableWriter;
use crate::base::text;
use crate::codec::assemble;
use crate::codec::candidate::Encoded;
use crate::codec::compact::constants::{Constants, ROLES};
use crate::codec::compact::grid::exact_unit;
use crate::codec::compact::record::Format;
use crate::codec::compact::track::{Addressing, Clock, MOST_RECORDS};
use crate::codec::job::Job;
use crate::codec::vat3::bounds::helper_corners;
use crate::geometry::Aabb;

const FEWER_FRAMES: &str = "bake fewer frames with --frames or --fps, or reduce the mesh";

/// For so many vertices, pieces or cards.
pub fn clock(job: &Job, slots: usize) -> Result<Clock> {
    let frames = job.animation.frame_count();
    check_records(slots * frames)?;
    let loops = job.animation.clips.iter().filter(|clip| clip.timeline.loops());
    let loop_ends = loops.flat_map(|clip| [clip.first_frame, clip.frames().end - 1]).collect();
    Ok(Clock { frames, addressing: Addressing::new(slots * frames, frames), loop_ends })
}

pub fn check_records(count: usize) -> Result<()> {
    match count < MOST_RECORDS {
        true => Ok(()),
        false => Err(Error::limit(
            format!("its frames have {count} places in all, and the limit is {MOST_RECORDS}"),
            FEWER_FRAMES,
        )),
    }
}

/// The box of the whole clip.
pub fn bounds(job: &Job) -> Aabb {
    let bounds = job.survey.bounds;
    if bounds.is_empty() { Aabb::of([Vec3::ZERO]) } else { bounds.map(|corner| job.target.point(corner)) }
}

/// The bytes of a position in VAT 3.0, which takes halves if they hold the numbers of this box well enough.
pub fn vat3_position_bytes(job: &Job, stored: Aabb) -> usize {
    // Halves have 13 bits less than floats. The largest numbers of all axes seldom meet.
    let rounding = stored.min.abs().max(stored.max.abs()).map(|lane| exact_unit(lane) * 4096.0);
    if rounding.length() <= 1.1 * job.tolerance * job.target.units_per_metre { 8 } else { 16 }
}

pub struct Draft {
    pub constants: Constants,
    pub streams: Records,
    /// With all its UV sets, and without helpers.
    pub mesh: Mesh,
    /// All that the source covers.
    pub content: Aabb,
    pub playback: Playback,
    pub sources: VertexSources,
    pub slot_count: usize,
    /// What its records are, for the summary.
    pub form: String,
    pub vat3_bytes: usize,
}

impl Draft {
    pub fn finish(self, job: &Job, limits: &Limits) -> Result<Encoded> {
        let Self { constants, mut streams, mut mesh, content, playback, sources, slot_count, form, vat3_bytes } = self;
        let [fetches, _] = constants.fetches(job.mode, playback.spin_from_heading);
        if fetches > limits.fetches {
            let message = format!(
                "a {} vertex of this source reads at least {fetches} texels, and --max-fetches is {}",
                job.mode, limits.fetches
            );
            return Err(Error::settings(message, format!("raise it to {fetches}")));
        }
        let used = ROLES.into_iter().zip(constants.formats).filter(|(_, format)| *format != Format::None);
        let textures =
            used.map(|(role, format)| texture(job, role, format, streams.take(role)?)).collect::<Result<_>>()?;
        let mut bounds = content.grown(limits.distance).union(Aabb::of(mesh.positions.iter().copied()));
        // The helpers' triangles are a centimetre wide.
        bounds.max = bounds.max.max(bounds.min + 0.01 * job.target.units_per_metre);
        let corners = helper_corners(bounds, job.target.units_per_metre).map(|corner| (corner, Vec2::ZERO));
        mesh.submeshes.retain(|submesh| !submesh.triangles.is_empty());
        assemble::add_helper(&mut mesh, 0, &corners, [Vec3::NEG_X, Vec3::Z], [[0, 1, 2], [3, 4, 5]]);
        let playback = Playback {
            bounds: Aabb::of(mesh.positions.iter().copied()),
            frames: job.animation.frame_count() as f32,
            read_color: constants.format(Role::Col) != Format::None,
            split_positions: constants.format(Role::Pos2) != Format::None,
            packing: Some((&constants).into()),
            ..playback
        };
        Ok(Encoded {
            bake: assemble::of_mesh(job, mesh, textures, playback, sources),
            error: None,
            precision: constants.format(Role::Pos).precision(),
            remark: form,
            lod_rest: None,
            vat3_bytes: Some(vat3_bytes as u64),
            slot_count,
            piece_count: None,
            bones: None,
            warning: None,
        })
    }
}

/// What all modes start from.
pub fn playback(job: &Job) -> Playback {
    Playback { interpolate: true, ..assemble::clock(job) }
}

/// As nearly square as a width that is a power of two allows.
fn texture(job: &Job, role: Role, format: Format, bytes: TableWriter<u8>) -> Result<Texture> {
    let (side, texel) = (job.settings.textures.longest_side(), format.precision().bytes_per_texel());
    let texels = bytes.len().div_ceil(texel).max(1);
    let width = texels.isqrt().next_power_of_two().min(1 << side.ilog2());
    if texels.div_ceil(width) > side {
        let message = format!(
            "the {role} texture takes {}, which do not fit {width} x {side} texels",
            text::bytes(bytes.len() as u64)
        );
        return Err(Error::limit(message, format!("{FEWER_FRAMES}; or raise --max-texture-size")));
    }
    Texture::new(role, [width, texels.div_ceil(width)], format.precision(), bytes)
}

/// In source space: where loose triangles or cards may lie in the mesh. It is never flat, or they would have no area.
pub fn room(job: &Job, content: Aabb) -> Aabb {
    let room = content.map(|corner| job.target.source_point(corner));
    Aabb { max: room.max.max(room.min + (0.01 * room.diagonal()).max(1e-3 * room.reach()).max(0.01)), ..room }
}
