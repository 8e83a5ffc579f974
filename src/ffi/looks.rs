use std::ffi::{c_char, c_void};

use super::buffers::copy_rows;
use super::enums::{Crossing, VatkitMapKind, VatkitValueKind, VatkitWrap};
use super::error::{VatkitError, VatkitStatus};
use super::guard::{self, Out, given, guard, item, sized_output, struct_size};
use super::handle::VatkitBake;
use crate::engine::look::Setting;
use crate::io::image;

/// What a material slot should look like.
#[repr(C)]
pub struct VatkitSlotInfo {
    pub struct_size: u32,
    /// The layer that it draws.
    pub layer: u32,
    pub look_value_count: u32,
    pub like_count: u32,
    /// The names of slots, best first. If this slot is new and you have a material for one of those, start from a copy of that, so that a rebake with other layers keeps the artist's look.
    pub like: *const *const c_char,
    /// JSON: the look for an engine of your own, as the manifest has it.
    pub look_json: *const c_char,
}

/// One value of a slot's look. Set these after the VatkitParameter values, and skip those that your material lacks.
#[repr(C)]
pub struct VatkitLookValue {
    pub struct_size: u32,
    pub kind: VatkitValueKind,
    /// Named as a VatkitParameter is.
    pub name: *const c_char,
    /// A number or a switch is in the first.
    pub value: [f32; 4],
    /// For vatkit_bake_map; -1 for none.
    pub map: i32,
    /// Whether the source states it. Then set it again after a rebake, unless the artist has changed it since you last did. The others are guesses for a new material.
    pub follows: u32,
}

/// An image that looks refer to.
#[repr(C)]
pub struct VatkitMapInfo {
    pub struct_size: u32,
    pub kind: VatkitMapKind,
    pub width: u32,
    pub height: u32,
    pub srgb: u32,
    /// Whether you must invert a normal map's green: to point down the image for Unreal's axes and unit, and else up.
    pub flip_green: u32,
    pub wrap_u: VatkitWrap,
    pub wrap_v: VatkitWrap,
    pub byte_count: u64,
    /// Unique in the bake, and the same after a rebake.
    pub name: *const c_char,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_slot(
    bake: Option<&VatkitBake>,
    slot: u32,
    info: *mut VatkitSlotInfo,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let slot = item(&given(bake, "bake")?.slots, slot, "material slot")?;
            sized_output(info, "info")?.put(VatkitSlotInfo {
                struct_size: struct_size::<VatkitSlotInfo>(),
                layer: slot.layer as u32,
                look_value_count: slot.values.len() as u32,
                like_count: slot.like.pointers.len() as u32,
                like: slot.like.pointers.as_ptr(),
                look_json: slot.look_json.as_ptr(),
            })
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_look_value(
    bake: Option<&VatkitBake>,
    slot: u32,
    index: u32,
    info: *mut VatkitLookValue,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let (name, value) =
                item(&item(&given(bake, "bake")?.slots, slot, "material slot")?.values, index, "look value")?;
            let (kind, map) = match value.setting {
                Setting::Number(_) => (VatkitValueKind::Number, None),
                Setting::Color(_) => (VatkitValueKind::Color, None),
                Setting::Vector(_) => (VatkitValueKind::Vector, None),
                Setting::Switch(_) => (VatkitValueKind::Switch, None),
                Setting::Map(map, _) => (VatkitValueKind::Map, map),
            };
            sized_output(info, "info")?.put(VatkitLookValue {
                struct_size: struct_size::<VatkitLookValue>(),
                kind,
                name: name.as_ptr(),
                value: value.setting.numbers().into(),
                map: map.map_or(-1, |map| map as i32),
                follows: value.follows.into(),
            })
        })
    }
}

/// A bake and its layers have the same maps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_map_count(
    bake: Option<&VatkitBake>,
    count: *mut u32,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe { guard(error, || Out::new(count, "count")?.put(given(bake, "bake")?.bake().maps.len() as u32)) }
}

/// Gives VATKIT_STATUS_INPUT for an image that the library cannot decode: one that is damaged, EXR, HDR or PSD.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_map(
    bake: Option<&VatkitBake>,
    map: u32,
    info: *mut VatkitMapInfo,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let handle = given(bake, "bake")?;
            let (own, out) = (item(&handle.bake().maps, map, "map")?, sized_output(info, "info")?);
            let ((width, height), usage) = (image::map::size(own)?, own.usage);
            out.put(VatkitMapInfo {
                struct_size: struct_size::<VatkitMapInfo>(),
                kind: usage.kind.to_c(),
                width,
                height,
                srgb: usage.srgb.into(),
                flip_green: usage.flips_green(handle.bake().target).into(),
                wrap_u: usage.wrap[0].to_c(),
                wrap_v: usage.wrap[1].to_c(),
                byte_count: 4 * u64::from(width) * u64::from(height),
                name: handle.whole.map_names[map as usize].as_ptr(),
            })
        })
    }
}

/// Fills `buffer`, which must hold byte_count bytes, with R, G, B and A of 8 bits each. `row_order` is a VatkitRowOrder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vatkit_bake_copy_map(
    bake: Option<&VatkitBake>,
    map: u32,
    row_order: u32,
    buffer: *mut c_void,
    buffer_bytes: usize,
    error: *mut *mut VatkitError,
) -> VatkitStatus {
    unsafe {
        guard(error, || {
            let own = item(&given(bake, "bake")?.bake().maps, map, "map")?;
            let pixels = guard::on_own_thread(|| image::map::decode(own))?;
            let row_bytes = pixels.len() / pixels.height() as usize;
            let row = |row: usize| pixels.as_raw()[row * row_bytes..][..row_bytes].into();
            copy_rows([row_bytes, pixels.height() as usize], row, row_order, buffer, buffer_bytes)
        })
    }
}
