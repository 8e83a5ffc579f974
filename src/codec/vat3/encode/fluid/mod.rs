//! Fluid mode: a pool of loose triangles, and a lookup table that gives each corner its point on each frame.

mod frame;

use glam::{Vec2, Vec4};

use super::format::Format;
use super::storage::Storage;
use super::{Job, assemble, footprint, size, waves};
use crate::analyse::movement::FluidMovement;
use crate::asset::report::MeasuredError;
use crate::asset::texture::{Role, Texture};
use crate::asset::{Bake, Embedded, Mode, Playback, Precision, VertexSources};
use crate::base::error::{Error, Result};
use crate::base::progress::batches;
use crate::base::table::{Table, TableWriter};
use crate::codec::largest_error::{self};
use crate::codec::pools;
use crate::codec::vat3::decode::Player;
use crate::codec::vat3::layout::{Layout, padded};
use crate::codec::vat3::lookup;
use crate::codec::view::LayerView;
use crate::geometry::tangent_frames::TangentFrames;
use crate::io::image;
use crate::recipe::Settings;
use crate::recipe::choices::{LookupPrecision, SurfaceUvs};
use bytemuck::Pod;
use half::f16;

const DATA_WIDTH: usize = 1024;
/// The frames that each thread encodes before their points are appended.
const WAVE: usize = 8;

pub struct Fluid<'a> {
    job: Job<'a>,
    movement: &'a FluidMovement<'a>,
    /// Each material slot has its own part of the pool: where each begins, in triangles, and last the total.
    pools: Vec<usize>,
    layout: Layout,
    uvs: SurfaceUvs,
}

impl<'a> Fluid<'a> {
    pub fn new(job: Job<'a>, movement: &'a FluidMovement<'a>) -> Result<Self> {
        let pools = pools::sizes(movement)?;
        let (triangles, width) = (pools[pools.len() - 1], job.settings.fluid.lookup_width.map(|width| width.0));
        Ok(Self {
            job,
            movement,
            pools,
            uvs: job.surface_uvs(Mode::Fluid),
            layout: Layout::at_most(
                width,
                "--lookup-width",
                3 * triangles,
                job.animation.frame_count(),
                job.settings.textures.longest_side(),
            )?,
        })
    }

    /// Whether the colour texture, if there is one, holds colours.
    fn tints(&self) -> bool {
        match self.uvs {
            SurfaceUvs::Nowhere => true,
            SurfaceUvs::Alphas => self.job.survey.color.is_some(),
            SurfaceUvs::RedGreen => false,
        }
    }

    fn storage(&self, format: Format) -> Result<Storage> {
        let flag = self.uvs == SurfaceUvs::Alphas && self.tints() && self.job.may_flag();
        let codes = Embedded { flag, ..Embedded::PLAIN.with_lookup(has_hdr_lookup(self.job.settings)) };
        Storage::new(&self.job, Mode::Fluid, format, self.job.survey.bounds, self.layout, codes)
    }

    /// The size of the textures that list the points of all frames end to end.
    fn data_size(&self, points: usize) -> Result<(usize, usize)> {
        let (textures, side) = (&self.job.settings.textures, self.job.settings.textures.longest_side());
        let stated = textures.width.map(|width| width.0.min(side));
        let height = points.div_ceil(stated.unwrap_or(DATA_WIDTH.min(side))).clamp(1, side);
        let (width, message) = (points.div_ceil(height).max(1), format!("the frames have {points} points in all"));
        match stated {
            _ if width > side => Err(Error::limit(
                format!("{message}, and a texture holds {}", side * side),
                "bake fewer frames with --frames or --fps, or mesh the fluid more coarsely",
            )),
            Some(stated) if width > stated => Err(Error::limit(
                format!("{message}, too many for --width {stated}"),
                format!("raise it to {width}, or leave it out"),
            )),
            _ => Ok((stated.unwrap_or(width), height)),
        }
    }

    /// `points` are those of the frames so far. The advice takes every frame to be as full as the fullest.
    fn check_memory(&self, storage: &Storage, points: usize) -> Result<()> {
        let bytes_of = |frames: usize, points: usize, texel: usize| {
            let area = |(width, height)| padded(width, storage.pads) * padded(height, storage.pads);
            self.layout.texels_for(frames, storage.pads) * lookup_texel_bytes(self.job.settings)
                + self.data_size(points).map_or(points, area) * texel
        };
        let bytes = bytes_of(self.layout.frames, points, storage.texel_bytes());
        if size::fits_memory(self.job.settings, bytes) {
            return Ok(());
        }
        let (fullest, mut table) = (self.job.survey.fullest_frame, vec![0; self.slot_count()]);
        let (_, points, _) = self.encode_frame(fullest, storage, &mut table, &mut TangentFrames::default())?;
        let when_full = |frames: usize, texel: usize| bytes_of(frames, frames * points, texel);
        Err(storage.too_much_memory(&self.job, bytes, when_full))
    }

    /// `numbers` count each frame's points from 1, and `starts` are where those begin among all. An unused corner has 0.
    fn lookup<T: Pod>(
        &self,
        numbers: Table<u32>,
        starts: &[usize],
        precision: Precision,
        texel: impl Fn(usize) -> T + Sync,
    ) -> Result<Texture> {
        let per_frame = self.layout.texels_per_frame();
        let bytes = TableWriter::with_len(numbers.len() * size_of::<T>())?;
        self.job.progress.map("writing the lookup table", starts.windows(2).enumerate(), |(frame, points)| {
            let known = Vec::from_iter([T::zeroed()].into_iter().chain((points[0]..points[1]).map(&texel)));
            let own = numbers.slice(frame * per_frame..(frame + 1) * per_frame);
            let texels = Vec::from_iter(own.iter().map(|&number| known[number as usize]));
            bytes.write(frame * per_frame * size_of::<T>(), bytemuck::cast_slice(&texels))
        })?;
        Texture::new(Role::Lookup, [self.layout.width, self.layout.height()], precision, bytes)
    }

    pub fn slot_count(&self) -> usize {
        3 * self.pools[self.pools.len() - 1]
    }

    pub fn encode(&self, format: Format) -> Result<(Bake, Option<MeasuredError>)> {
        let Job { animation, progress, .. } = self.job;
        let (storage, per_frame) = (self.storage(format)?, self.layout.texels_per_frame());
        self.check_memory(&storage, 0)?;
        footprint::reserve_fluid(&self.job, &storage, self.layout, WAVE)?;
        progress.begin("encoding", animation.frame_count());
        // The points of all frames go end to end. The lookup table depends on the size that they come to, so it waits as numbers.
        let (mut writers, mut starts, mut errors) = (storage.writers(), vec![0], Vec::new());
        let numbers = TableWriter::with_len(per_frame * animation.frame_count())?;
        for wave in batches(animation.frame_count(), WAVE * progress.usable_threads()) {
            let encode = |scratch: &mut _, index: usize| {
                let mut table = vec![0; per_frame];
                let encoded = self.encode_frame(index, &storage, &mut table, scratch)?;
                numbers.write(index * per_frame, &table).map(|()| encoded)
            };
            for (data, count, largest) in progress.advance_with(wave, encode)? {
                starts.push(starts[errors.len()] + count);
                errors.push(largest);
                self.check_memory(&storage, starts[errors.len()])?;
                waves::append(&self.job, &mut writers, &data, count)?;
            }
        }
        let (width, height) = self.data_size(starts[errors.len()])?;
        let mut textures =
            writers.into_iter().map(|writer| writer.finish([width, height], progress)).collect::<Result<Vec<_>>>()?;
        let size = [width, height].map(|side| padded(side, storage.pads));
        let base = if has_hdr_lookup(self.job.settings) { lookup::HDR_BASE } else { lookup::BYTE_BASE };
        let [columns, rows] =
            size.map(|side| Vec::from_iter((0..side).map(|texel| lookup::digits(texel, side, base as usize))));
        let digits = |point: usize| {
            let ([r, g], [b, a]) = (columns[point % width], rows[point / width]);
            [r, g, b, a]
        };
        let texel = |point: usize| Vec4::from(digits(point).map(|digit| digit as f32)) / base;
        textures.push(if has_hdr_lookup(self.job.settings) {
            self.lookup(numbers.finish()?, &starts, Precision::Half, |point| {
                texel(point).to_array().map(f16::from_f32)
            })?
        } else {
            self.lookup(numbers.finish()?, &starts, Precision::Byte, |point| digits(point).map(|digit| digit as u8))?
        });

        let mut mesh = pools::mesh(&self.pools, storage.room());
        progress.check()?;
        mesh.uv_sets = vec![
            (0..self.slot_count()).map(|slot| self.layout.address(slot)).collect(),
            vec![Vec2::ZERO; self.slot_count()],
        ];
        let playback = Playback {
            uv_from_color: self.uvs == SurfaceUvs::RedGreen,
            tints: self.tints(),
            ..assemble::playback(&self.job, &storage, self.layout, &textures)
        };
        let bake =
            assemble::bake(&self.job, &storage, mesh, textures, playback, VertexSources::Pools(self.pools.clone()))?;
        progress.check()?;
        let player = Player::new(LayerView::new(&bake, bake.only_layer()))?;
        // Columns and rows have digits of their own, so a diagonal has all that there are.
        let mut diagonal = (0..width.max(height)).map(|step| [step % width, step % height]);
        let counts = storage.holds_normals()
            && player.reads_in_order(self.slot_count(), |slot| slot, self.layout)
            && diagonal.all(|[column, row]| player.looked_up(texel(row * width + column)) == Some([column, row]));
        Ok((bake, counts.then(|| largest_error::worst_of(animation, errors.into_iter().enumerate()))))
    }

    pub fn least_error(&self, format: Format) -> Result<f32> {
        let mut posed = TangentFrames::default();
        let (_, shading) = self.movement.pose(self.job.survey.fullest_frame, &[], &mut posed)?;
        let points = shading.triangles.points.iter().map(|&point| posed.points[point as usize].lane(0));
        Ok(self.storage(format)?.largest_rounding(points))
    }
}

fn has_hdr_lookup(Settings { fluid, .. }: &Settings) -> bool {
    fluid.lookup_precision == Some(LookupPrecision::Half) || fluid.lookup_format == Some(image::Format::Exr)
}

pub fn lookup_texel_bytes(settings: &Settings) -> usize {
    if has_hdr_lookup(settings) { 8 } else { 4 }
}
