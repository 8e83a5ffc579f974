//! Fluid mode: a pool of loose triangles, and a lookup table that gives each corner its point on each frame.

use glam::{Vec2, Vec4};

use super::storage::{Format, Storage};
use super::{Encoder, Job, assemble};
use crate::bake::{Bake, Submesh};
use crate::clip::groups::Groups;
use crate::clip::shading::{Shading, classes_of_like_values, source_uvs};
use crate::clip::tangent_frames::TangentFrames;
use crate::clip::triangulate::{Part, Triangles};
use crate::clip::{Frame, names};
use crate::decode::measure::{self, Miss};
use crate::error::{Error, Result};
use crate::limits::TEXTURE_SIDE;
use crate::prepare::rest::no_faces;
use crate::progress::batches;
use crate::report::MeasuredError;
use crate::texture::{RUN, Role, Texture};
use crate::vat3::bounds::Embedded;
use crate::vat3::layout::Layout;
use crate::vat3::normals::frame_rotation;
use crate::vat3::{Mode, Precision, lookup};

const DATA_WIDTH: usize = 1024;

pub struct Fluid<'a> {
    job: Job<'a>,
    /// Each material slot has its own part of the pool: where each begins, in triangles, and last the total.
    pools: Vec<usize>,
    layout: Layout,
}

/// One frame's position, rotation and colour texels, each as a texture of one row.
type FrameData = [Option<Texture>; 3];

impl<'a> Fluid<'a> {
    pub fn new(job: Job<'a>) -> Result<Self> {
        let mut pools = vec![0];
        job.survey.most_triangles.iter().for_each(|most| pools.push(pools[pools.len() - 1] + most));
        let triangles = pools[pools.len() - 1];
        if triangles == 0 {
            return Err(no_faces());
        }
        Ok(Self { job, pools, layout: Layout::new(3 * triangles, job.clip.frame_count())? })
    }

    fn storage(&self, format: Format) -> Result<Storage> {
        let embedded = Embedded::plain(format.position.is_hdr(), self.layout.rows_per_frame).with_lookup(false);
        Storage::new(&self.job, format, self.job.survey.bounds, embedded)
    }

    /// Reads and triangulates a frame, and leaves its points and normals in `out`.
    fn pose(&self, index: usize, attributes: &[&str], out: &mut TangentFrames<1>) -> Result<(Frame, Shading)> {
        let frame = self.job.clip.frame(index, attributes)?;
        let points = frame.world_points();
        let parts: Vec<Part> = frame.objects.iter().map(|object| Part::of(object, object.visible)).collect();
        let triangles = Triangles::new(&frame, &points, &parts, false);
        let by_point = Groups::by_key(&triangles.points, points.len());
        let uvs = source_uvs(&frame, &triangles.sites).into_iter().map(Option::unwrap_or_default).collect();

        let normals: Vec<_> = frame.objects.iter().map(|object| object.shape.attribute(names::NORMAL)).collect();
        let mut classes = Vec::new();
        if normals.iter().any(Option::is_some) {
            let sites = &triangles.sites;
            let normal = |corner: usize| {
                normals[sites[corner].object as usize].map(|n| n.vector(sites[corner]).normalize_or_zero())
            };
            let numbers = classes_of_like_values(&by_point, |corner| normal(corner).unwrap_or_default().extend(0.0));
            classes.extend(
                sites.iter().zip(numbers).map(|(site, class)| normals[site.object as usize].map(|_| u64::from(class))),
            );
        }
        let shading = Shading::new(triangles, &by_point, uvs, |corner| *classes.get(corner)?);
        out.set_points(&[&points]);
        out.generate_normals(&shading);
        out.take_source_normals(0, &frame, &shading.normal_sites(), |_| true);
        drop(points);
        Ok((frame, shading))
    }

    /// The pool triangle of each of a frame's triangles.
    fn seat(&self, triangles: &Triangles) -> Result<Vec<usize>> {
        let mut next = self.pools.clone();
        let seat = |&slot: &u32| {
            next[slot as usize] += 1;
            next[slot as usize] - 1
        };
        let seats = triangles.materials.iter().map(seat).collect();
        match next.iter().zip(&self.pools[1..]).all(|(next, end)| next <= end) {
            true => Ok(seats),
            false => Err(Error::input("the file changed while it was read", "wait for the export to finish")),
        }
    }

    /// Fills `table` with each corner's point number in this frame plus one, leaving unused corners 0.
    fn encode_frame(
        &self,
        index: usize,
        storage: &Storage,
        table: &mut [[u8; 4]],
        scratch: &mut TangentFrames<1>,
    ) -> Result<FrameData> {
        let (frame, shading) = self.pose(index, &[names::NORMAL, names::UV, names::COLOR, names::ALPHA], scratch)?;
        scratch.generate_tangents(&shading);
        let (color, sites) = (frame.colors(), &shading.triangles.sites);
        let by_color = self
            .job
            .survey
            .has_color
            .then(|| shading.tangents.split_by_key(|c| color(sites[c]).to_array().map(f32::to_bits)));
        let vertices = by_color.as_ref().unwrap_or(&shading.tangents);
        for (seat, corners) in self.seat(&shading.triangles)?.into_iter().zip(vertices.of_item.as_chunks::<3>().0) {
            table[3 * seat..][..3].copy_from_slice(&corners.map(|vertex| (vertex + 1).to_le_bytes()));
        }
        let filled = |mut texture: Texture, texel: &dyn Fn(usize) -> Vec4| {
            texture.rows().write(0, &vertices.firsts().map(texel).collect::<Vec<_>>());
            texture
        };
        let position =
            |corner: usize| storage.position(scratch.points[shading.triangles.points[corner] as usize].lane(0), 1.0);
        let rotation = |corner: usize| {
            let (normal, tangent) =
                (shading.smooth.of_item[corner] as usize, shading.tangents.of_item[corner] as usize);
            storage
                .tangent_frame(frame_rotation(scratch.normals[normal], scratch.tangents[tangent]).map(|lane| lane.0[0]))
        };
        Ok([
            Some(filled(storage.position_texture(vertices.len(), 1)?, &position)),
            Some(filled(storage.rotation_texture(vertices.len(), 1)?, &rotation)),
            storage.color_texture(vertices.len(), 1)?.map(|texture| filled(texture, &|corner| color(sites[corner]))),
        ])
    }
}

/// The size of the textures that list the points of all frames end to end.
fn data_size(points: usize) -> Result<(usize, usize)> {
    let height = points.div_ceil(DATA_WIDTH).clamp(1, TEXTURE_SIDE);
    match points.div_ceil(height).max(1) {
        width if width <= TEXTURE_SIDE => Ok((width, height)),
        _ => Err(Error::limit(
            format!("the frames have {points} points in all, and a texture holds {}", TEXTURE_SIDE * TEXTURE_SIDE),
            "bake fewer frames with --frames or --fps, or mesh the fluid more coarsely",
        )),
    }
}

impl Encoder for Fluid<'_> {
    fn slot_count(&self) -> usize {
        3 * self.pools[self.pools.len() - 1]
    }

    fn encode(&self, format: Format) -> Result<Bake> {
        let Job { clip, progress, .. } = self.job;
        for object in clip.objects().filter(|object| object.has(names::UV)) {
            clip.warnings
                .add(format!("{}: fluid mode stores no surface UVs; they only direct the tangents", object.path));
        }
        let (storage, per_frame) = (self.storage(format)?, self.layout.texels_per_frame());
        let mut lookup = Texture::new(Role::Lookup, self.layout.width, self.layout.height(), Precision::Byte)?;
        let table: &mut [[u8; 4]] = lookup.bytes_mut().as_chunks_mut().0;
        progress.begin("encoding", clip.frame_count());
        let frames = progress
            .advance_with(table.chunks_mut(per_frame).zip(0..clip.frame_count()), |scratch, (table, index)| {
                self.encode_frame(index, &storage, table, scratch)
            })?;

        let mut starts = vec![0];
        frames
            .iter()
            .for_each(|data| starts.push(starts[starts.len() - 1] + data[0].as_ref().map_or(0, |pos| pos.width)));
        let (width, height) = data_size(starts[frames.len()])?;
        progress.map(
            "writing the lookup table",
            table.chunks_mut(per_frame).zip(&starts[..frames.len()]),
            |(table, start)| {
                for texel in table.iter_mut().filter(|texel| **texel != [0; 4]) {
                    *texel = lookup::encode(start + u32::from_le_bytes(*texel) as usize - 1, width, height);
                }
                Ok(())
            },
        )?;
        let pos = storage.position_texture(width, height)?.without_alpha();
        let mut data =
            [Some(pos), Some(storage.rotation_texture(width, height)?), storage.color_texture(width, height)?];
        for (rows, start) in frames.into_iter().zip(&starts) {
            for (texture, row) in data.iter_mut().flatten().zip(rows.iter().flatten()) {
                let offset = start * row.precision().bytes_per_texel();
                texture.bytes_mut()[offset..][..row.bytes().len()].copy_from_slice(row.bytes());
            }
        }

        let mut mesh = assemble::scattered_mesh(&storage, &[Vec2::ZERO, Vec2::X, Vec2::Y], self.slot_count() / 3);
        mesh.uv_sets = vec![
            (0..self.slot_count()).map(|slot| self.layout.address(slot)).collect(),
            vec![Vec2::ZERO; self.slot_count()],
        ];
        let submesh = |(slot, pool): (usize, &[usize])| Submesh {
            slot,
            triangles: (pool[0] as u32..pool[1] as u32).map(|seat| [3 * seat, 3 * seat + 1, 3 * seat + 2]).collect(),
        };
        mesh.submeshes = self.pools.windows(2).enumerate().map(submesh).collect();
        Ok(assemble::bake(&self.job, Mode::Fluid, &storage, self.layout, mesh, data.into_iter().chain([Some(lookup)])))
    }

    fn least_error(&self, precision: Precision) -> Result<f32> {
        let mut posed = TangentFrames::default();
        let (_, shading) = self.pose(self.job.survey.fullest_frame, &[], &mut posed)?;
        let points = shading.triangles.points.iter().map(|&point| posed.points[point as usize].lane(0));
        Ok(self.storage(Format::usual(precision))?.largest_rounding(points))
    }

    fn measure(&self, bake: &Bake, give_up: f32) -> Result<MeasuredError> {
        let (player, target) = (assemble::player(&self.job, bake, self.slot_count())?, bake.target);
        measure::whole_frames(
            self.job.clip,
            self.job.progress,
            1,
            give_up,
            |expected: &mut TangentFrames<1>, frames| {
                let (_, shading) = self.pose(frames.start, &[names::NORMAL], expected)?;
                let (moment, mut miss) = (player.at(frames.start as f64), Miss::default());
                let mut seated = vec![None; self.slot_count() / 3];
                for (triangle, seat) in self.seat(&shading.triangles)?.into_iter().enumerate() {
                    seated[seat] = Some(triangle);
                }
                for seats in batches(seated.len(), RUN / 3) {
                    let vertices = 3 * seats.start..3 * seats.end;
                    let (points, normals) = (moment.points(vertices.clone()), moment.normals(vertices.clone()));
                    for index in 0..vertices.len() {
                        let point = target.source_point(points[index].into());
                        let Some(triangle) = seated[seats.start + index / 3] else {
                            // An unused triangle's corners must meet.
                            miss.position(point, target.source_point(points[index / 3 * 3].into()), Default::default());
                            continue;
                        };
                        let corner = 3 * triangle + index % 3;
                        let position = expected.points[shading.triangles.points[corner] as usize].lane(0);
                        miss.position(point, position, shading.triangles.sites[corner]);
                        let normal = expected.normals[shading.smooth.of_item[corner] as usize].lane(0);
                        miss.normal(target.axes.source_vector(normals[index].into()), normal);
                    }
                }
                Ok(vec![miss])
            },
        )
    }
}
