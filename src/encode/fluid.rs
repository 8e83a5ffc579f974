//! Fluid mode: a pool of loose triangles, and a lookup table that gives each corner its point on each frame.

use glam::{Vec2, Vec4};

use super::storage::{Data, Format, Storage};
use super::{Encoder, Job, assemble};
use crate::bake::{Bake, Submesh};
use crate::clip::groups::Groups;
use crate::clip::paint::Paint;
use crate::clip::shading::{Shading, classes_of_like_values, source_uvs};
use crate::clip::tangent_frames::TangentFrames;
use crate::clip::triangulate::{Part, Triangles};
use crate::clip::{Frame, names};
use crate::decode::measure::{self, Deviation, Miss};
use crate::error::{Error, Result};
use crate::files::image;
use crate::limits::TEXTURE_SIDE;
use crate::prepare::fuse;
use crate::prepare::rest::no_faces;
use crate::progress::batches;
use crate::recipe::choices::{LookupPrecision, SurfaceUvs};
use crate::report::MeasuredError;
use crate::texture::{RUN, Role, Texture};
use crate::vat3::bounds::Embedded;
use crate::vat3::layout::{Layout, padded};
use crate::vat3::normals::frame_rotation;
use crate::vat3::{Mode, Precision, lookup};

const DATA_WIDTH: usize = 1024;

pub struct Fluid<'a> {
    job: Job<'a>,
    /// Each material slot has its own part of the pool: where each begins, in triangles, and last the total.
    pools: Vec<usize>,
    layout: Layout,
}

/// A frame's visible triangles, cleaned as the settings ask.
fn surface(job: &Job, frame: &Frame, points: &[glam::Vec3]) -> Triangles {
    let parts: Vec<Part> = frame.objects.iter().map(|object| Part::of(object, object.visible)).collect();
    let mut triangles = Triangles::new(frame, points, &parts, false);
    if fuse::is_asked(&job.settings.fluid) {
        fuse::clean(&mut triangles, frame, points, &job.settings.fluid);
    }
    triangles
}

impl<'a> Fluid<'a> {
    pub fn new(job: Job<'a>) -> Result<Self> {
        let mut most = job.survey.most_triangles.clone();
        if fuse::is_asked(&job.settings.fluid) {
            let frames = job.progress.map("fusing", 0..job.clip.frame_count(), |index| {
                let (frame, mut counts) = (job.clip.frame(index, &[names::FUSED])?, vec![0; most.len()]);
                surface(&job, &frame, &frame.world_points())
                    .materials
                    .iter()
                    .for_each(|&slot| counts[slot as usize] += 1);
                Ok(counts)
            })?;
            most = (0..most.len()).map(|slot| frames.iter().map(|counts| counts[slot]).max().unwrap_or(0)).collect();
        }
        let mut pools = vec![0];
        most.iter().for_each(|most| pools.push(pools[pools.len() - 1] + most));
        let (triangles, width) = (pools[pools.len() - 1], job.settings.fluid.lookup_width.map(|width| width.0));
        if triangles == 0 {
            return Err(match job.settings.fluid.fuse {
                Some(_) => Error::settings("--fuse leaves no face", "give it a distance below the length of the edges"),
                None => no_faces(),
            });
        }
        Ok(Self {
            job,
            pools,
            layout: Layout::at_most(width, "--lookup-width", 3 * triangles, job.clip.frame_count())?,
        })
    }

    fn has_hdr_lookup(&self) -> bool {
        let settings = &self.job.settings.fluid;
        settings.lookup_precision == Some(LookupPrecision::Half) || settings.lookup_format == Some(image::Format::Exr)
    }

    fn storage(&self, format: Format) -> Result<Storage> {
        let codes = Embedded::PLAIN.with_lookup(self.has_hdr_lookup());
        Storage::new(&self.job, Mode::Fluid, format, self.job.survey.bounds, self.layout, codes)
    }

    /// Reads and triangulates a frame, and leaves its points and normals in `out`.
    fn pose(&self, index: usize, attributes: &[&str], out: &mut TangentFrames<1>) -> Result<(Frame, Shading)> {
        let frame = self.job.clip.frame(index, &[attributes, &[names::FUSED]].concat())?;
        let points = frame.world_points();
        let triangles = surface(&self.job, &frame, &points);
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
        let weights = self.job.settings.geometry.normal_weights.unwrap_or_default();
        let shading = Shading::new(triangles, &by_point, uvs, weights, |corner| *classes.get(corner)?);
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
    ) -> Result<Data> {
        let attributes = [&Paint::ATTRIBUTES[..], &[names::NORMAL, names::UV, names::KEPT_TANGENT]].concat();
        let (frame, shading) = self.pose(index, &attributes, scratch)?;
        scratch.generate_tangents(&shading);
        scratch.take_source_tangents(0, &frame, &shading);
        let (paint, sites, uvs) = (frame.paint(false), &shading.triangles.sites, self.job.settings.fluid.surface_uvs);
        let is_painted = self.job.survey.paint.iter().any(Option::is_some);
        let by_paint = is_painted.then(|| shading.tangents.split_by_key(|corner| paint(sites[corner]).bits()));
        let vertices = by_paint.as_ref().unwrap_or(&shading.tangents);
        for (seat, corners) in self.seat(&shading.triangles)?.into_iter().zip(vertices.of_item.as_chunks::<3>().0) {
            table[3 * seat..][..3].copy_from_slice(&corners.map(|vertex| (vertex + 1).to_le_bytes()));
        }
        let normal = |corner: usize| scratch.normals[shading.smooth.of_item[corner] as usize];
        let position = |corner: usize| {
            let alpha = match storage.normal_codes {
                Some(codes) => codes.pack(normal(corner).lane(0)),
                None if storage.holds_scalar => storage.scalar(paint(sites[corner])),
                None if uvs == Some(SurfaceUvs::Alphas) => shading.uvs[corner].x,
                None => 1.0,
            };
            storage.position(scratch.points[shading.triangles.points[corner] as usize].lane(0), alpha)
        };
        let rotation = |corner: usize| {
            let tangent = scratch.tangents[shading.tangents.of_item[corner] as usize];
            storage.tangent_frame(frame_rotation(normal(corner), tangent).map(|lane| lane.0[0]))
        };
        let with_uv = |&corner: &usize| {
            let (own, uv) = (paint(sites[corner]), shading.uvs[corner]);
            match uvs {
                Some(SurfaceUvs::Alphas) => Paint { color: own.color.with_w(1.0 - uv.y), ..own },
                Some(SurfaceUvs::RedGreen) => Paint { color: Vec4::new(uv.x, 1.0 - uv.y, 0.0, own.color.w), ..own },
                None => own,
            }
        };
        let (mut data, corners) = (storage.data(vertices.len(), 1)?, Vec::from_iter(vertices.firsts()));
        let mut rows = data.rows();
        rows.write_positions(0, &Vec::from_iter(vertices.firsts().map(position)));
        rows.write(Role::Rot, 0, &Vec::from_iter(vertices.firsts().map(rotation)));
        rows.write_colors(0, corners.iter().map(with_uv));
        Ok(data)
    }

    /// The size of the textures that list the points of all frames end to end.
    fn data_size(&self, points: usize) -> Result<(usize, usize)> {
        let stated = self.job.settings.textures.width.map(|width| width.0);
        let height = points.div_ceil(stated.unwrap_or(DATA_WIDTH)).clamp(1, TEXTURE_SIDE);
        let (width, message) = (points.div_ceil(height).max(1), format!("the frames have {points} points in all"));
        match stated {
            _ if width > TEXTURE_SIDE => Err(Error::limit(
                format!("{message}, and a texture holds {}", TEXTURE_SIDE * TEXTURE_SIDE),
                "bake fewer frames with --frames or --fps, or mesh the fluid more coarsely",
            )),
            Some(stated) if width > stated => Err(Error::limit(
                format!("{message}, too many for --width {stated}"),
                format!("raise it to {width}, or leave it out"),
            )),
            _ => Ok((stated.unwrap_or(width), height)),
        }
    }
}

impl Encoder for Fluid<'_> {
    fn slot_count(&self) -> usize {
        3 * self.pools[self.pools.len() - 1]
    }

    fn encode(&self, format: Format) -> Result<Bake> {
        let Job { clip, progress, .. } = self.job;
        let (storage, per_frame) = (self.storage(format)?, self.layout.texels_per_frame());
        let mut lookup = Texture::new(Role::Lookup, self.layout.width, self.layout.height(), Precision::Byte)?;
        let table: &mut [[u8; 4]] = lookup.bytes_mut().as_chunks_mut().0;
        progress.begin("encoding", clip.frame_count());
        let frames = progress
            .advance_with(table.chunks_mut(per_frame).zip(0..clip.frame_count()), |scratch, (table, index)| {
                self.encode_frame(index, &storage, table, scratch)
            })?;

        let mut starts = vec![0];
        frames.iter().for_each(|data| starts.push(starts[starts.len() - 1] + data.0[0].width));
        let (width, height) = self.data_size(starts[frames.len()])?;
        let size = [width, height].map(|side| padded(side, storage.pads));
        let digits = |start: usize, texel: [u8; 4], base: f32| match u32::from_le_bytes(texel) {
            0 => [0; 4],
            number => lookup::encode(start + number as usize - 1, width, size, base as usize),
        };
        if self.has_hdr_lookup() {
            let mut halves = Texture::new(Role::Lookup, self.layout.width, self.layout.height(), Precision::Half)?;
            for (frame, (table, &start)) in table.chunks(per_frame).zip(&starts[..frames.len()]).enumerate() {
                let texel = |&texel| {
                    Vec4::from(digits(start, texel, lookup::HDR_BASE).map(|digit| digit as f32)) / lookup::HDR_BASE
                };
                halves.rows().write(frame * per_frame, &Vec::from_iter(table.iter().map(texel)));
            }
            lookup = halves;
        } else {
            progress.map(
                "writing the lookup table",
                table.chunks_mut(per_frame).zip(&starts[..frames.len()]),
                |(table, &start)| {
                    table
                        .iter_mut()
                        .for_each(|texel| *texel = digits(start, *texel, lookup::BYTE_BASE).map(|digit| digit as u8));
                    Ok(())
                },
            )?;
        }
        let Data(mut textures) = storage.data(width, height)?;
        for (rows, start) in frames.into_iter().zip(&starts) {
            for (texture, row) in textures.iter_mut().zip(&rows.0) {
                let offset = start * row.precision().bytes_per_texel();
                texture.bytes_mut()[offset..][..row.bytes().len()].copy_from_slice(row.bytes());
            }
        }
        textures.push(lookup);

        let mut mesh = assemble::scattered_mesh(&storage, self.slot_count() / 3, |_| &[Vec2::ZERO, Vec2::X, Vec2::Y]);
        mesh.uv_sets = vec![
            (0..self.slot_count()).map(|slot| self.layout.address(slot)).collect(),
            vec![Vec2::ZERO; self.slot_count()],
        ];
        let submesh = |(slot, pool): (usize, &[usize])| Submesh {
            slot,
            triangles: (pool[0] as u32..pool[1] as u32).map(|seat| [3 * seat, 3 * seat + 1, 3 * seat + 2]).collect(),
        };
        mesh.submeshes = self.pools.windows(2).enumerate().map(submesh).collect();
        let mut bake = assemble::bake(&self.job, Mode::Fluid, &storage, self.layout, mesh, textures)?;
        let uvs = self.job.settings.fluid.surface_uvs;
        bake.playback.uv_from_color = uvs == Some(SurfaceUvs::RedGreen);
        bake.playback.tints = !bake.playback.uv_from_color && (uvs.is_none() || self.job.survey.paint[0].is_some());
        Ok(bake)
    }

    fn least_error(&self, precision: Precision) -> Result<f32> {
        let mut posed = TangentFrames::default();
        let (_, shading) = self.pose(self.job.survey.fullest_frame, &[], &mut posed)?;
        let points = shading.triangles.points.iter().map(|&point| posed.points[point as usize].lane(0));
        Ok(self.storage(Format::usual(precision))?.largest_rounding(points))
    }

    fn deviations(&self, bake: &Bake, frame: usize) -> Result<Vec<Deviation>> {
        let places = assemble::player(&self.job, bake, self.slot_count())?.at(frame as f64).places();
        let source = self.job.clip.frame(frame, &[names::FUSED])?;
        let (points, mut deviations) = (source.world_points(), vec![Deviation::default(); self.slot_count()]);
        let triangles = surface(&self.job, &source, &points);
        let vertices = self.seat(&triangles)?.into_iter().flat_map(|seat| 3 * seat..3 * seat + 3);
        for (vertex, (&point, &site)) in vertices.zip(triangles.points.iter().zip(&triangles.sites)) {
            deviations[vertex] = Deviation::new(bake.target.source_point(places[vertex]), points[point as usize], site);
        }
        Ok(deviations)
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
