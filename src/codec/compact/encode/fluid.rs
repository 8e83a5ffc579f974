//! Fluid mode: each frame has only its own points and triangles, which number those points from 0.

use std::f32::consts::PI;

use glam::{Vec2, Vec4};

use super::draft::{self, Draft};
use super::limits::Limits;
use super::paint::{Paints, UV_STEP};
use super::streams::{Records, Streams};
use crate::analyse::footprint;
use crate::analyse::movement::FluidMovement;
use crate::animation::paint::Span;
use crate::asset::VertexSources;
use crate::asset::texture::Role;
use crate::base::error::Result;
use crate::base::memory::{self, Need};
use crate::base::progress::batches;
use crate::base::table::{HELD_BYTES, TableWriter};
use crate::codec::candidate::Encoded;
use crate::codec::compact::constants::{Constants, TABLE_BITS};
use crate::codec::compact::grid::{Grid, Ranges};
use crate::codec::compact::record::{Format, pack, width_for};
use crate::codec::compact::spiral::{self, Reach, Spiral, Turns};
use crate::codec::compact::track::{Address, Addressing, Kind};
use crate::codec::job::Job;
use crate::codec::{assemble, pools};
use crate::geometry::tangent_frames::TangentFrames;
use crate::recipe::choices::SurfaceUvs;

/// The frames that each thread encodes before their points are appended.
const WAVE: usize = 8;

pub struct Fluid<'a> {
    job: Job<'a>,
    movement: &'a FluidMovement<'a>,
    pools: Vec<usize>,
    /// The lowest and the highest, in x and y.
    uvs: Option<[Vec4; 2]>,
    paints: Paints,
}

/// One frame.
#[derive(PartialEq)]
struct Surface {
    streams: Streams,
    /// By pool: the point of each corner.
    corners: Vec<Vec<u32>>,
}

impl<'a> Fluid<'a> {
    pub fn new(job: Job<'a>, movement: &'a FluidMovement<'a>) -> Result<Self> {
        let (Job { survey, settings, .. }, pools) = (job, pools::sizes(movement)?);
        let (corners, frames) = (3 * pools[pools.len() - 1], job.animation.frame_count());
        draft::check_records(corners * frames)?;
        let need = Need {
            shared: 200 * corners + 6 * HELD_BYTES,
            per_thread: footprint::fluid_frame(survey.counts, true) + 16 * WAVE * corners,
        };
        memory::reserve("encoding it", need, job.progress)?;
        // Some meshers write one UV for every corner.
        let uvs = survey.uvs.filter(|span| span.0 < span.1 && settings.fluid.surface_uvs != Some(SurfaceUvs::Nowhere));
        let Span(low, high) = survey.color.unwrap_or(Span(1.0, 1.0));
        // An object without colours is white.
        let (low, high) = (low.min(1.0), high.max(1.0));
        let range = [
            Vec4::splat(low).with_w(if survey.is_translucent { low } else { 1.0 }),
            Vec4::splat(high).with_w(if survey.is_translucent { high } else { 1.0 }),
        ];
        let uvs = uvs.map(|Span(low, high)| [low.min(0.0), high.max(0.0)].map(|end| Vec4::new(end, end, 0.0, 0.0)));
        Ok(Self { job, movement, pools, uvs, paints: Paints::within(&job, range) })
    }

    /// With the fields of the UVs.
    fn constants(&self, limits: &Limits) -> (Constants, Ranges) {
        let (mut constants, bounds) = (Constants::default(), draft::bounds(&self.job));
        let grid = |format: Format| Grid::of_bits(bounds, format.bits());
        let place = limits
            .formats()
            .into_iter()
            .find(|&format| grid(format).error() <= limits.distance)
            .unwrap_or(Format::Float);
        constants.grid = grid(place);
        // Without UVs a tangent has no meaning.
        let spiral = |format: Format| {
            Spiral::of_bits(Reach { swing: PI, twist: self.uvs.map(|_| PI) }, format.bits(), limits.angles)
        };
        let turn = Format::NARROW.into_iter().find(|&format| spiral(format).1 <= 1.0).unwrap_or(Format::Word);
        constants.set_spiral(spiral(turn).0);
        self.paints.lay_out(&mut constants, limits);
        let uv = self.uvs.map_or(Format::None, |range| limits.format_for(Ranges::bits_for(range, UV_STEP)));
        let uvs = Ranges::new(self.uvs.unwrap_or_default(), UV_STEP, uv.bits());
        (constants.extra_widths, constants.other) =
            (uvs.widths, Vec4::new(uvs.low.x, uvs.low.y, uvs.step.x, uvs.step.y));
        for (role, format) in [(Role::Pos, place), (Role::Rot, turn), (Role::Data0, uv), (Role::Pos2, Format::Float)] {
            constants.set_format(role, format);
        }
        (constants, uvs)
    }

    fn surface(
        &self,
        (constants, uvs): &(Constants, Ranges),
        turns: &Turns,
        index: usize,
        posed: &mut TangentFrames<1>,
    ) -> Result<Surface> {
        let (frame, shading, by_paint) = pools::shaded(self.movement, index, posed)?;
        let (paint, triangles, target) = (frame.paint(false), &shading.triangles, self.job.target);
        let (points, mut streams) = (by_paint.as_ref().unwrap_or(&shading.tangents), Streams::default());
        let mut frames = Vec::with_capacity(points.len());
        for corner in points.firsts() {
            let (place, group) =
                (posed.points[triangles.points[corner] as usize].lane(0), shading.tangents.of_item[corner] as usize);
            let [normal, tangent] = [&posed.normals, &posed.tangents].map(|all| target.axes.vector(all[group].lane(0)));
            streams.push(constants, Role::Pos, constants.grid.encode(target.point(place)));
            frames.push(spiral::frame_of(normal, tangent));
            if self.paints.exist() {
                streams.push(constants, Role::Col, constants.colors.encode(paint(triangles.site(corner)).color));
            }
            if self.uvs.is_some() {
                streams.push(constants, Role::Data0, uvs.encode(shading.uvs[corner].extend(0.0).extend(0.0)));
            }
        }
        for run in frames.chunks(spiral::AT_ONCE) {
            turns.encode(run)[..run.len()].iter().for_each(|&code| streams.push(constants, Role::Rot, code));
        }
        // It fails if the source has changed since the pools were counted.
        pools::assign_triangles(&self.pools, triangles)?;
        let mut corners = vec![Vec::new(); self.pools.len() - 1];
        for (own, &slot) in points.of_item.chunks(3).zip(&triangles.materials) {
            corners[slot as usize].extend(own);
        }
        Ok(Surface { streams, corners })
    }

    pub fn encode(&self, limits: Limits) -> Result<Encoded> {
        let (job, fields) = (&self.job, self.constants(&limits));
        let (mut constants, turns, frames) = (fields.0, Turns::new(fields.0.spiral()), job.animation.frame_count());
        let (mut streams, mut counts, mut last) = (Records::default(), Vec::new(), None);
        // The corners wait until the fullest frame has told their format. A frame that is held costs only its entries in the table.
        let (corners, mut changes) = (TableWriter::default(), Vec::new());
        job.progress.begin("encoding", frames);
        for wave in batches(frames, WAVE * job.progress.usable_threads()) {
            for surface in
                job.progress.advance_with(wave, |posed, frame| self.surface(&fields, &turns, frame, posed))?
            {
                counts.push(surface.streams.records(&constants, Role::Pos));
                if last.as_ref() == Some(&surface) {
                    changes.push(None);
                    continue;
                }
                let places = surface.corners.iter().map(|own| corners.append(own)).collect::<Result<Vec<_>>>()?;
                changes.push(Some((streams.count(&constants, Role::Pos), places)));
                streams.append(&surface.streams)?;
                last = Some(surface);
            }
        }
        constants.extra_widths[3] = width_for(counts.iter().max().map_or(0, |most| most.saturating_sub(1)));
        constants.set_format(Role::Lookup, limits.format_for(constants.extra_widths[3]));
        let used = Vec::from_iter((0..self.pools.len() - 1).filter(|&pool| self.pools[pool] < self.pools[pool + 1]));
        constants.own.z = used.len() as f32;
        let (corners, mut table) = (corners.finish()?, Vec::new());
        for change in changes {
            job.progress.check()?;
            if let Some((first_point, places)) = change {
                table.clear();
                for own in used.iter().map(|&pool| corners.slice(places[pool].clone())) {
                    table.push(pack(
                        [streams.count(&constants, Role::Lookup), own.len(), first_point]
                            .map(|field| (field as u128, TABLE_BITS)),
                    ));
                    own.iter().try_for_each(|&point| streams.push(&constants, Role::Lookup, point.into()))?;
                }
            }
            table.iter().try_for_each(|&entry| streams.push(&constants, Role::Pos2, entry))?;
        }
        let (content, corner_count) = (draft::bounds(job), 3 * self.pools[self.pools.len() - 1]);
        constants.addressing = Addressing { start: width_for(corner_count), ..Addressing::default() };
        let corners = (0..).zip(&used).flat_map(|(rest, &pool)| {
            (0..3 * (self.pools[pool + 1] - self.pools[pool])).map(move |start| Address {
                kind: Kind::Track,
                start,
                rest,
            })
        });
        let mut mesh = pools::mesh(&self.pools, draft::room(job, content));
        assemble::to_target(job, &mut mesh);
        mesh.uv_sets =
            vec![vec![Vec2::ZERO; corner_count], corners.map(|address| constants.addressing.to_uv(address)).collect()];
        let point_bytes: usize =
            [Role::Pos, Role::Rot, Role::Col, Role::Data0].map(|role| constants.format(role).bytes()).iter().sum();
        let vat3_texel =
            draft::vat3_position_bytes(job, content) + 8 + 8 * usize::from(self.paints.exist() || self.uvs.is_some());
        let draft = Draft {
            form: format!(
                "{point_bytes} bytes for each point and {} for each corner",
                constants.format(Role::Lookup).bytes()
            ),
            constants,
            streams,
            mesh,
            content,
            playback: draft::playback(job),
            sources: VertexSources::Pools(self.pools.clone()),
            slot_count: corner_count,
            vat3_bytes: counts.iter().sum::<usize>() * vat3_texel + corner_count * (4 * frames + 8),
        };
        draft.finish(job, &limits)
    }
}
