//! The parts of a VAT 3.0 bake that all modes make alike: the mesh, its helpers and the playback parameters.

use glam::{Vec2, Vec3};

use super::Job;
use super::storage::Storage;
use crate::asset::report::EngineKind;
use crate::asset::texture::{Role, Texture};
use crate::asset::{Bake, Mesh, Mode, Playback, Shader, VertexSources};
use crate::base::error::Result;
use crate::codec::assemble::{add_helper, clock, of_mesh};
use crate::codec::vat3::bounds::{debug_plane, helper_corners};
use crate::codec::vat3::layout::{Layout, padded};

/// Completes a bake from a mesh in source space whose submeshes name the clip's material slots.
pub fn bake(
    job: &Job,
    storage: &Storage,
    mut mesh: Mesh,
    mut textures: Vec<Texture>,
    playback: Playback,
    sources: VertexSources,
) -> Result<Bake> {
    let Job { animation, mode, target, .. } = *job;
    mesh.submeshes.retain(|submesh| !submesh.triangles.is_empty());
    mesh.positions.iter_mut().for_each(|position| *position *= target.units_per_metre);
    add_helpers(&mut mesh, job, mode, storage);
    job.progress.check()?;
    mesh.convert_axes(|vector| target.axes.vector(vector), target.axes.handedness());
    job.progress.check()?;

    if animation.frame_count() < playback.frames as usize {
        let by_frame = |texture: &&mut Texture| !mode.remeshes() || texture.role == Role::Lookup;
        for texture in textures.iter_mut().filter(by_frame) {
            *texture = texture.with_upper_half_twice()?;
        }
    }
    for texture in textures.iter_mut().filter(|_| storage.pads) {
        *texture = texture.resized(padded(texture.width, true), padded(texture.height, true))?;
    }
    Ok(of_mesh(job, mesh, textures, playback, sources))
}

/// The parameters that all modes set alike.
pub fn playback(job: &Job, storage: &Storage, layout: Layout, textures: &[Texture]) -> Playback {
    let has_color = textures.iter().any(|texture| texture.role == Role::Col);
    Playback {
        split_positions: storage.splits,
        compressed_normals: storage.normal_codes.is_some(),
        interpolate_spare_color: job.survey.spare_color.is_some(),
        bounds: storage.bounds,
        frames: layout.frames as f32,
        interpolate: !job.holds_every_frame(),
        interpolate_color: true,
        // The stock Unity shaders draw black with this off, and read an empty slot as white.
        read_color: has_color || (job.shader == Shader::Sidefx && job.engine == EngineKind::Unity),
        ..clock(job)
    }
}

fn has_debug_plane(job: &Job) -> bool {
    job.settings.files.debug_plane.unwrap_or(job.engine == EngineKind::Unreal && job.shader == Shader::Sidefx)
}

/// The two triangles that stretch the mesh's bounds, after Unreal's debug plane.
fn add_helpers(mesh: &mut Mesh, job: &Job, mode: Mode, storage: &Storage) {
    let bounds = storage.bounds.map(|corner| job.target.axes.source_vector(corner));
    let plane = has_debug_plane(job).then(|| debug_plane(bounds));
    let surface_set = 1 - mode.address_set();
    plane
        .into_iter()
        .for_each(|plane| add_helper(mesh, surface_set, &plane, [Vec3::Z, Vec3::X], [[0, 1, 2], [0, 2, 3]]));
    let corners = helper_corners(bounds, job.target.units_per_metre).map(|corner| (corner, Vec2::ZERO));
    add_helper(mesh, surface_set, &corners, [Vec3::NEG_X, Vec3::Z], [[0, 1, 2], [3, 4, 5]]);
}
