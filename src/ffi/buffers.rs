use std::ffi::{c_char, c_void};

use super::enums::{Crossing, Flipped, VatkitPrecision, VatkitRole};
use super::error::{Failure, VatkitError, VatkitStatus};
use super::guard::{Buffer, Out, Outcome, given, guard, item, sized_output, struct_size};
use super::handle::VatkitBake;
use crate::asset::Mesh;
use crate::asset::texture::Role;
use std::borrow::Cow;

/// One level of detail; 0 is the finest.
///
/// A vertex is floats alone: position (3), normal (3), tangent (4), then each UV set (2). The bitangent is w times
/// the cross product of normal and tangent. Keep UVs at full precision, since they hold addresses and pivots.
///
/// v = 0 is the bottom of an image. For Unreal, do as its FBX importer does: replace each v with 1 - v, reverse each
/// triangle, and negate w.
#[repr(C)]
pub struct VatkitMeshInfo {
    pub struct_size: u32,
    pub vertex_count: u32,
    pub uv_set_count: u32,
    /// In bytes.
    pub vertex_stride: u32,
    /// Three for each triangle, wound so that the cross product of its first two edges points outward, as Unity
    /// expects.
    pub index_count: u32,
    pub submesh_count: u32,
}

#[repr(C)]
pub struct VatkitSubmeshInfo {
    pub struct_size: u32,
    pub first_index: u32,
    pub index_count: u32,
    /// Its material slot.
    pub slot: u32,
}

/// Make it linear, without mips, filtering or compression.
#[repr(C)]
pub struct VatkitTextureInfo {
    pub struct_size: u32,
    pub role: VatkitRole,
    pub precision: VatkitPrecision,
    pub width: u32,
    pub height: u32,
    pub byte_count: u64,
    /// Its property in the material, named as a VatkitParameter is.
    pub name: *const c_char,
}

fn mesh(bake: Option<&VatkitBake>, lod: u32) -> Outcome<&Mesh> {
    item(given(bake, "bake")?.lods(), lod, "LOD")
}

fn vertex_stride(mesh: &Mesh) -> usize {
    size_of::<f32>() * (10 + 2 * mesh.uv_sets.len())
}

fn index_count(submeshes: &[crate::asset::Submesh]) -> usize {
    submeshes.iter().map(|submesh| 3 * submesh.triangles.len()).sum()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_mesh(
    bake: Option<&VatkitBake>,
    lod: u32,
    info: *mut VatkitMeshInfo,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let mesh = mesh(bake, lod)?;
            sized_output(info, "info")?.put(VatkitMeshInfo {
                struct_size: struct_size::<VatkitMeshInfo>(),
                vertex_count: mesh.positions.len() as u32,
                uv_set_count: mesh.uv_sets.len() as u32,
                vertex_stride: vertex_stride(mesh) as u32,
                index_count: index_count(&mesh.submeshes) as u32,
                submesh_count: mesh.submeshes.len() as u32,
            })
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_submesh(
    bake: Option<&VatkitBake>,
    lod: u32,
    submesh: u32,
    info: *mut VatkitSubmeshInfo,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let submeshes = &mesh(bake, lod)?.submeshes;
            let own = item(submeshes, submesh, "submesh")?;
            sized_output(info, "info")?.put(VatkitSubmeshInfo {
                struct_size: struct_size::<VatkitSubmeshInfo>(),
                first_index: index_count(&submeshes[..submesh as usize]) as u32,
                index_count: 3 * own.triangles.len() as u32,
                slot: own.slot as u32,
            })
        })
    }
}

/// Fills `buffer`, which must hold vertex_count * vertex_stride bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_copy_vertices(
    bake: Option<&VatkitBake>,
    lod: u32,
    buffer: *mut c_void,
    buffer_bytes: usize,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let mesh = mesh(bake, lod)?;
            let mut out = Buffer::new(buffer, buffer_bytes, mesh.positions.len() * vertex_stride(mesh), "buffer")?;
            for vertex in 0..mesh.positions.len() {
                out.append(&[mesh.positions[vertex], mesh.normals[vertex]]);
                out.append(&[mesh.tangents[vertex]]);
                mesh.uv_sets.iter().for_each(|set| out.append(&[set[vertex]]));
            }
            Ok(())
        })
    }
}

/// Fills `buffer`, which must hold vertex_count * 16 bytes, with each vertex's R, G, B and A as floats. Gives
/// VATKIT_STATUS_RANGE if the mesh has no vertex colours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_copy_vertex_colors(
    bake: Option<&VatkitBake>,
    lod: u32,
    buffer: *mut c_void,
    buffer_bytes: usize,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let colors = &mesh(bake, lod)?.colors[..];
            if colors.is_empty() {
                return Err(Failure::new(
                    VatkitStatus::Range,
                    "the mesh has no vertex colours",
                    "bake with vertex_color",
                ));
            }
            Buffer::new(buffer, buffer_bytes, size_of_val(colors), "buffer")?.append(colors);
            Ok(())
        })
    }
}

/// Fills `buffer` with the uint32_t indices of all submeshes. It must hold index_count * 4 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_copy_indices(
    bake: Option<&VatkitBake>,
    lod: u32,
    buffer: *mut c_void,
    buffer_bytes: usize,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let submeshes = &mesh(bake, lod)?.submeshes;
            let mut out = Buffer::new(buffer, buffer_bytes, size_of::<u32>() * index_count(submeshes), "buffer")?;
            submeshes.iter().for_each(|submesh| out.append(&submesh.triangles));
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_texture(
    bake: Option<&VatkitBake>,
    texture: u32,
    info: *mut VatkitTextureInfo,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let handle = given(bake, "bake")?;
            let own = item(handle.textures(), texture, "texture")?;
            sized_output(info, "info")?.put(VatkitTextureInfo {
                struct_size: struct_size::<VatkitTextureInfo>(),
                role: own.role.to_c(),
                precision: own.precision().to_c(),
                width: own.width as u32,
                height: own.height as u32,
                byte_count: own.byte_count() as u64,
                name: handle.texture_names[texture as usize].as_ptr(),
            })
        })
    }
}

/// Gives the index of the texture with this VatkitRole, or VATKIT_STATUS_RANGE if the bake has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_find_texture(
    bake: Option<&VatkitBake>,
    role: u32,
    texture: *mut u32,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let (out, role) = (Out::new(texture, "texture")?, Role::from_c(role, "role")?);
            let found = given(bake, "bake")?.textures().iter().position(|texture| texture.role == role);
            let missing = || {
                Failure::new(VatkitStatus::Range, format!("the bake has no {role} texture"), "leave that slot empty")
            };
            out.put(found.ok_or_else(missing)? as u32)
        })
    }
}

/// Fills `buffer`, which must hold byte_count bytes, with rows that have no padding. `row_order` is a VatkitRowOrder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_copy_texture(
    bake: Option<&VatkitBake>,
    texture: u32,
    row_order: u32,
    buffer: *mut c_void,
    buffer_bytes: usize,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let texture = item(given(bake, "bake")?.textures(), texture, "texture")?;
            copy_rows(
                [texture.row_bytes(), texture.height],
                |row| texture.rows(row..row + 1),
                row_order,
                buffer,
                buffer_bytes,
            )
        })
    }
}

pub(super) unsafe fn copy_rows<'a>(
    [row_bytes, height]: [usize; 2],
    row: impl Fn(usize) -> Cow<'a, [u8]>,
    row_order: u32,
    buffer: *mut c_void,
    buffer_bytes: usize,
) -> Outcome {
    let Flipped(flipped) = Flipped::from_c(row_order, "row_order")?;
    let mut out = unsafe { Buffer::new(buffer, buffer_bytes, row_bytes * height, "buffer") }?;
    for number in 0..height {
        out.append(&row(if flipped { height - 1 - number } else { number }));
    }
    Ok(())
}
