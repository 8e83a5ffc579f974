// vatkit: bakes geometry caches into vertex animation textures (VAT 3.0), and reads them.
//
// Generated from src/ffi by cbindgen. To regenerate: VATKIT_UPDATE_HEADER=1 cargo test --test header
//
// These rules hold for every function, unless its own text says otherwise.
//
// Status    A function that can fail returns a VatkitStatus. Its last argument, `error`, may be NULL; otherwise
//           it receives NULL on success, or an error to release with vatkit_error_free.
// NULL      Any other pointer that is NULL gives VATKIT_STATUS_ARGUMENT, unless it is called optional or its
//           count is 0. Every _free function accepts NULL. After a failure, a handle or string that would have
//           been returned is NULL.
// Owners    A handle is yours until you pass it to its _free function. The library copies what it needs from your
//           memory before it returns. A `const char *` that it gives you lives as long as the handle it came from.
// Text      UTF-8, ended by a zero, on every platform; paths too.
// Structs   Before a call, set `struct_size` to the sizeof of each struct that has one, for outputs too. Later
//           versions only append fields. A size below the struct's first version gives VATKIT_STATUS_ARGUMENT;
//           of a larger one the library uses the part it knows, and for an output sets `struct_size` to that.
// Numbers   Flags are 0 or 1. A uint32_t that "is a VatkitSomething" takes that enum's values. Frames count from 0.
// Threads   Any function may be called from any thread. Functions that take a const handle may run at once; one
//           that takes a handle without const needs it alone. There are no callbacks, and nothing is printed.
//           The library's threads end with the call, job or watcher that started them.
// Units     Meshes, boxes and poses are in the bake's own axes and units, as VatkitBakeInfo gives them. Reports in
//           JSON are in source space: right-handed, Y up, metres.

#ifndef VATKIT_H
#define VATKIT_H

#include <stddef.h>
#include <stdint.h>

// Changes only if a program built against an older header would stop working, which is not planned.
#define VATKIT_ABI_VERSION 1

// For VatkitRequest.accepts: the bake may have several layers, which vatkit_bake_layer gives.
#define VATKIT_ACCEPTS_LAYERS 1

// For VatkitBakeInfo.encoding. A bake is compact only if its settings ask for that.
#define VATKIT_ENCODING_VAT3 0

#define VATKIT_ENCODING_COMPACT 1

// Later versions may add values; treat any that you do not know as a failure.
enum VatkitStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  VATKIT_STATUS_OK = 0,
  // A NULL pointer, text that is not UTF-8, a struct that is too small, or a value that means nothing.
  VATKIT_STATUS_ARGUMENT = 1,
  // An index past its count.
  VATKIT_STATUS_RANGE = 2,
  // A buffer that is too short. Nothing was written to it.
  VATKIT_STATUS_BUFFER = 3,
  // A wrong setting or recipe.
  VATKIT_STATUS_SETTINGS = 4,
  // A file or clip whose content cannot be used.
  VATKIT_STATUS_INPUT = 5,
  // A read or write that the system refused, or a source that changed meanwhile. Trying again may work.
  VATKIT_STATUS_IO = 6,
  // More than vatkit or the format can hold.
  VATKIT_STATUS_LIMIT = 7,
  // A stated tolerance was missed.
  VATKIT_STATUS_TOLERANCE = 8,
  // An output that vatkit did not write is in the way.
  VATKIT_STATUS_CONFLICT = 9,
  VATKIT_STATUS_CANCELLED = 10,
  // A fault in vatkit itself. The library stays usable.
  VATKIT_STATUS_INTERNAL = 11,
  // The box holds no valid codes.
  VATKIT_STATUS_NO_CODES = 12,
  // The box is so far from the origin that float32 has lost its codes.
  VATKIT_STATUS_CODES_LOST = 13,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitStatus VatkitStatus;
#else
typedef uint32_t VatkitStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum VatkitMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  VATKIT_MODE_SOFT = 1,
  VATKIT_MODE_RIGID = 2,
  VATKIT_MODE_FLUID = 3,
  VATKIT_MODE_SPRITE = 4,
  // A plain mesh, with no textures to play.
  VATKIT_MODE_STATIC = 5,
  // A bake of several layers, each of which has one of the other modes.
  VATKIT_MODE_MIXED = 6,
  // Joints in the texture, and their weights in the mesh. It is always compact.
  VATKIT_MODE_BONES = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitMode VatkitMode;
#else
typedef uint32_t VatkitMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The handedness, and the axis that points up.
enum VatkitAxes
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Houdini's, and those of a VAT mesh as its FBX file holds it.
  VATKIT_AXES_RIGHT_Y = 0,
  // (x, -z, y) of a right-handed Y-up point.
  VATKIT_AXES_RIGHT_Z = 1,
  // Unity's: (-x, y, z).
  VATKIT_AXES_LEFT_Y = 2,
  // Unreal's: (x, z, y).
  VATKIT_AXES_LEFT_Z = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitAxes VatkitAxes;
#else
typedef uint32_t VatkitAxes;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum VatkitRole
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  VATKIT_ROLE_POSITION = 0,
  // The low part of a split position.
  VATKIT_ROLE_POSITION2 = 1,
  VATKIT_ROLE_ROTATION = 2,
  VATKIT_ROLE_COLOR = 3,
  VATKIT_ROLE_SPARE_COLOR = 4,
  VATKIT_ROLE_LOOKUP = 5,
  // A flipbook's cell, the next one, and the share of that.
  VATKIT_ROLE_DATA0 = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitRole VatkitRole;
#else
typedef uint32_t VatkitRole;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of each of a texel's four channels, which are in the order R, G, B, A.
enum VatkitPrecision
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  VATKIT_PRECISION_BYTE = 0,
  VATKIT_PRECISION_HALF = 1,
  VATKIT_PRECISION_FLOAT = 2,
  // An unsigned 16-bit integer, of which 65535 stands for 1.
  VATKIT_PRECISION_SHORT = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitPrecision VatkitPrecision;
#else
typedef uint32_t VatkitPrecision;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a VatkitLookValue holds.
enum VatkitValueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  VATKIT_VALUE_KIND_NUMBER = 0,
  // As the engine's material takes it: Unity's base colour is sRGB, and all others are linear.
  VATKIT_VALUE_KIND_COLOR = 1,
  VATKIT_VALUE_KIND_VECTOR = 2,
  // 0 or 1.
  VATKIT_VALUE_KIND_SWITCH = 3,
  // The value is its tiling: two scales and two offsets.
  VATKIT_VALUE_KIND_MAP = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitValueKind VatkitValueKind;
#else
typedef uint32_t VatkitValueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum VatkitMapKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  VATKIT_MAP_KIND_COLOR = 0,
  // Each channel is a number of its own, such as a roughness.
  VATKIT_MAP_KIND_DATA = 1,
  VATKIT_MAP_KIND_NORMAL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitMapKind VatkitMapKind;
#else
typedef uint32_t VatkitMapKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a map shows beyond its edge.
enum VatkitWrap
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  VATKIT_WRAP_REPEAT = 0,
  VATKIT_WRAP_CLAMP = 1,
  VATKIT_WRAP_MIRROR = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitWrap VatkitWrap;
#else
typedef uint32_t VatkitWrap;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Later versions may add kinds; skip any that you do not know.
enum VatkitEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No event is waiting.
  VATKIT_EVENT_KIND_NONE = 0,
  VATKIT_EVENT_KIND_STARTED = 1,
  VATKIT_EVENT_KIND_FINISHED = 2,
  // The last good bake is kept.
  VATKIT_EVENT_KIND_FAILED = 3,
  // A newer save, or a stop, ended a bake.
  VATKIT_EVENT_KIND_CANCELLED = 4,
  // A source is not complete yet.
  VATKIT_EVENT_KIND_WAITING = 5,
  // A bake's files followed their renamed source.
  VATKIT_EVENT_KIND_RENAMED = 6,
  // No source makes a bake any longer.
  VATKIT_EVENT_KIND_ORPHAN = 7,
  VATKIT_EVENT_KIND_NOTICE = 8,
  // Nothing is left to do for now.
  VATKIT_EVENT_KIND_IDLE = 9,
  // The watcher has ended and no event is left. vatkit_watcher_join says whether it failed.
  VATKIT_EVENT_KIND_STOPPED = 10,
  // Given for each recipe at the start, and again when it or what it depends on has changed and is complete. The
  // JSON has a "fingerprint", which stays the same until the next change, also across restarts.
  VATKIT_EVENT_KIND_CHANGED = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitEventKind VatkitEventKind;
#else
typedef uint32_t VatkitEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum VatkitBoundsStyle
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // What the stock shaders read correctly.
  VATKIT_BOUNDS_STYLE_SAFE = 0,
  // What Houdini writes, including the codes that Unity's stock shaders misread.
  VATKIT_BOUNDS_STYLE_HOUDINI = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitBoundsStyle VatkitBoundsStyle;
#else
typedef uint32_t VatkitBoundsStyle;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum VatkitRowOrder
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // As in image files and Unreal.
  VATKIT_ROW_ORDER_TOP_FIRST = 0,
  // As Unity takes raw texture data.
  VATKIT_ROW_ORDER_BOTTOM_FIRST = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitRowOrder VatkitRowOrder;
#else
typedef uint32_t VatkitRowOrder;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an attribute has one value for.
enum VatkitScope
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  VATKIT_SCOPE_POINT = 0,
  // Each entry of VatkitFaces.corners.
  VATKIT_SCOPE_CORNER = 1,
  VATKIT_SCOPE_FACE = 2,
  VATKIT_SCOPE_OBJECT = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum VatkitScope VatkitScope;
#else
typedef uint32_t VatkitScope;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A finished bake, or one of its layers. It never changes, so any number of threads may read it.
typedef struct VatkitBake VatkitBake;

// An animation recorded in memory.
//
// Add its objects. Then, for each frame, set what has changed and push the frame: points for a deforming mesh or
// particles, a transform for a rigid piece, faces and points for a fluid. Whatever is not set again stays as it was.
typedef struct VatkitClip VatkitClip;

// Why a call failed.
typedef struct VatkitError VatkitError;

// A bake that runs in the background.
typedef struct VatkitJob VatkitJob;

// What `vatkit watch` does, on threads of low priority.
typedef struct VatkitWatcher VatkitWatcher;

typedef struct VatkitBox {
  float min[3];
  float max[3];
} VatkitBox;

// The constants that VAT 3.0 hides in a mesh's bounds.
typedef struct VatkitEmbedded {
  uint32_t struct_size;
  // Whether position and rotation textures hold raw values, not ones scaled into 0 to 1.
  uint32_t hdr;
  // Whether there are two position textures.
  uint32_t split_positions;
  // From 1 to 1980.
  uint32_t rows_per_frame;
  // The share of a padded texture that holds data: above 0.5, and 1 without padding.
  float used_width;
  float used_height;
  // What a stored scale of 1 stands for; at least 1.
  float max_scale;
  // Rigid only: the turns per frame that a full 8-bit value stands for; at least 1.
  float max_spin;
  // Fluid only: whether the lookup table is HDR. It shares its code with max_spin.
  uint32_t hdr_lookup;
  // 0 if no image height was given. Ignored when encoding.
  uint32_t frame_count;
} VatkitEmbedded;

// The polygons of an object. An object without any is a set of particles.
typedef struct VatkitFaces {
  uint32_t struct_size;
  // 0 if the cross product of (b - a) and (c - a) points out of a face a, b, c. That holds for counter-clockwise
  // faces in right-handed axes, and for Unity's. Otherwise 1.
  uint32_t reversed;
  size_t face_count;
  // Optional: each face's number of corners. Without it all are triangles.
  const uint32_t *face_sizes;
  // Optional: each face's material slot, from vatkit_clip_add_slot. Without it all use slot 0, "default".
  const uint32_t *face_slots;
  size_t corner_count;
  // The point at each corner, face after face.
  const uint32_t *corners;
} VatkitFaces;

// The joints that move an object's points, and their weights.
typedef struct VatkitSkin {
  uint32_t struct_size;
  uint32_t joint_count;
  const char *const *joint_names;
  // For each joint, the number of the one above it, or -1.
  const int32_t *parents;
  // 16 floats for each joint, laid out as for vatkit_clip_set_transform: from the object's own space in the bind pose to the joint's.
  const float *inverse_binds;
  size_t point_count;
  uint32_t influences_per_point;
  // So many joints for each point, and as many weights. A weight of 0 is none.
  const uint32_t *joints;
  const float *weights;
} VatkitSkin;

// What to bake. Set exactly one of `path` and `clip`.
typedef struct VatkitRequest {
  uint32_t struct_size;
  // The VatkitMode that the user's shaders play, which automatic mode keeps while it meets the tolerance. With 0,
  // the mode of a bake in `out_dir` is kept as the command line keeps it. A mode of VAT 3.0 also keeps the bake in one layer.
  uint32_t previous_mode;
  // A cache, or a recipe (NAME.vatkit).
  const char *path;
  const struct VatkitClip *clip;
  // Optional: a JSON object with the keys of a recipe, less "source". It overrides the recipe, as flags do.
  const char *settings_json;
  // Optional: a folder to publish the bake in, as the command line does.
  const char *out_dir;
  // A sum of the VATKIT_ACCEPTS constants: what the caller can take beyond one VAT 3.0 layer.
  uint32_t accepts;
} VatkitRequest;

typedef struct VatkitProgress {
  uint32_t struct_size;
  // Whether vatkit_job_wait would return at once.
  uint32_t finished;
  // How much of the current stage is done, from 0 to 1. The number of stages is not known in advance.
  float fraction;
  // The stage, for people to read, such as "encoding".
  char stage[64];
} VatkitProgress;

typedef struct VatkitBakeInfo {
  uint32_t struct_size;
  VatkitMode mode;
  VatkitAxes axes;
  float units_per_metre;
  // Of all clips. A still has 1, though its textures hold it twice.
  uint32_t frame_count;
  float fps;
  // Holds the whole animation, and the embedded codes. Give it to the mesh, or the engine culls it wrongly.
  struct VatkitBox culling_bounds;
  uint32_t lod_count;
  uint32_t slot_count;
  uint32_t texture_count;
  uint32_t parameter_count;
  uint32_t clip_count;
  // 0 unless the mode is rigid. A piece of several colours counts once for each.
  uint32_t piece_count;
  uint32_t source_count;
  // JSON: the manifest if the request had an out_dir, else its keys that do not concern files. For a bake that was
  // opened, what vatkit_inspect gives.
  const char *report_json;
  // What VATKIT_EVENT_KIND_CHANGED gives for the request's recipe as it was baked, so that an importer can tell
  // whether an event is news. Empty for a clip, and for a bake that was opened.
  const char *fingerprint;
  // One of the VATKIT_ENCODING constants. A bake of several layers is compact if any of them is.
  uint32_t encoding;
} VatkitBakeInfo;

// A part of a bake that has a mode, a mesh and textures of its own. All layers play on one clock.
typedef struct VatkitLayerInfo {
  uint32_t struct_size;
  // The number that its first material slot has in the whole bake.
  uint32_t first_slot;
  const char *name;
  // The layer as a bake of its own, for every function that reads one. It lives as long as the whole bake; do not free it.
  const struct VatkitBake *bake;
} VatkitLayerInfo;

// A value that the bake's materials need.
typedef struct VatkitParameter {
  uint32_t struct_size;
  float value;
  // For Unity's axes and unit, the float property in its shaders. Otherwise the parameter in Unreal's materials.
  const char *name;
  // Whether a shader keyword of the same name must be on when the value is 1, and off when it is 0. In
  // Unreal: whether it is a static switch.
  uint32_t is_keyword;
  // Whether to set it again after a rebake. The others are the artist's, once the material exists.
  uint32_t is_owned;
} VatkitParameter;

// A named range of the bake's frames.
typedef struct VatkitClipInfo {
  uint32_t struct_size;
  uint32_t first_frame;
  uint32_t frame_count;
  // Whether it is a seamless cycle.
  uint32_t loops;
  double fps;
  const char *name;
} VatkitClipInfo;

// One level of detail; 0 is the finest.
//
// A vertex is floats alone: position (3), normal (3), tangent (4), then each UV set (2). The bitangent is w times
// the cross product of normal and tangent. Keep UVs at full precision, since they hold addresses and pivots.
//
// v = 0 is the bottom of an image. For Unreal, do as its FBX importer does: replace each v with 1 - v, reverse each
// triangle, and negate w.
typedef struct VatkitMeshInfo {
  uint32_t struct_size;
  uint32_t vertex_count;
  uint32_t uv_set_count;
  // In bytes.
  uint32_t vertex_stride;
  // Three for each triangle, wound so that the cross product of its first two edges points outward, as Unity
  // expects.
  uint32_t index_count;
  uint32_t submesh_count;
} VatkitMeshInfo;

typedef struct VatkitSubmeshInfo {
  uint32_t struct_size;
  uint32_t first_index;
  uint32_t index_count;
  // Its material slot.
  uint32_t slot;
} VatkitSubmeshInfo;

// Make it linear, without mips, filtering or compression.
typedef struct VatkitTextureInfo {
  uint32_t struct_size;
  VatkitRole role;
  VatkitPrecision precision;
  uint32_t width;
  uint32_t height;
  uint64_t byte_count;
  // Its property in the material, named as a VatkitParameter is.
  const char *name;
} VatkitTextureInfo;

// What a material slot should look like.
typedef struct VatkitSlotInfo {
  uint32_t struct_size;
  // The layer that it draws.
  uint32_t layer;
  uint32_t look_value_count;
  uint32_t like_count;
  // The names of slots, best first. If this slot is new and you have a material for one of those, start from a copy of that, so that a rebake with other layers keeps the artist's look.
  const char *const *like;
  // JSON: the look for an engine of your own, as the manifest has it.
  const char *look_json;
} VatkitSlotInfo;

// One value of a slot's look. Set these after the VatkitParameter values, and skip those that your material lacks.
typedef struct VatkitLookValue {
  uint32_t struct_size;
  VatkitValueKind kind;
  // Named as a VatkitParameter is.
  const char *name;
  // A number or a switch is in the first.
  float value[4];
  // For vatkit_bake_map; -1 for none.
  int32_t map;
  // Whether the source states it. Then set it again after a rebake, unless the artist has changed it since you last did. The others are guesses for a new material.
  uint32_t follows;
} VatkitLookValue;

// An image that looks refer to.
typedef struct VatkitMapInfo {
  uint32_t struct_size;
  VatkitMapKind kind;
  uint32_t width;
  uint32_t height;
  uint32_t srgb;
  // Whether you must invert a normal map's green: to point down the image for Unreal's axes and unit, and else up.
  uint32_t flip_green;
  VatkitWrap wrap_u;
  VatkitWrap wrap_v;
  uint64_t byte_count;
  // Unique in the bake, and the same after a rebake.
  const char *name;
} VatkitMapInfo;

// Your buffers for one decoded frame. Each is optional, and gets a value for each vertex of the mesh.
typedef struct VatkitPose {
  uint32_t struct_size;
  // The vertices that each buffer has room for.
  uint32_t vertex_capacity;
  // 3 floats each.
  float *positions;
  // 3 floats each.
  float *normals;
  // 3 floats each; zero with compressed normals.
  float *tangents;
  // 4 floats each; white without a colour texture.
  float *colors;
  // 2 floats each: the surface UV.
  float *uvs;
  // 1 byte each: 0 for the triangles that only carry the bounds, and for hidden pieces and cards.
  uint8_t *visible;
} VatkitPose;

// A rest point p of the piece is now at position + scale * rotate(rotation, p - pivot).
typedef struct VatkitPieceTransform {
  uint32_t struct_size;
  uint32_t visible;
  // One of its vertices in LOD 0. The others are those with the same UV set 1.
  uint32_t vertex;
  float scale;
  float pivot[3];
  float position[3];
  // A unit quaternion: x, y, z, w.
  float rotation[4];
} VatkitPieceTransform;

// Where a socket is, in the bake's axes and unit.
typedef struct VatkitSocket {
  uint32_t struct_size;
  float position[3];
  // A unit quaternion: x, y, z, w.
  float rotation[4];
  const char *name;
} VatkitSocket;

// A moment of a clip that a game is to be told of.
typedef struct VatkitClipEvent {
  uint32_t struct_size;
  // Counted from 0 within the clip.
  float frame;
  const char *name;
} VatkitClipEvent;

typedef struct VatkitWatchRequest {
  uint32_t struct_size;
  // Whether to scan at intervals instead of relying on file events, as a network share needs.
  uint32_t poll;
  // The folder of caches and recipes.
  const char *folder;
  const char *out_dir;
  // Whether to replace files that vatkit did not write.
  uint32_t force;
  // Whether to bake and write nothing, and only give VATKIT_EVENT_KIND_CHANGED for recipes. This is for an engine
  // that imports them itself. `out_dir` is then not used.
  uint32_t track_only;
} VatkitWatchRequest;

// Its strings are never NULL, and last until the next call with the same watcher.
typedef struct VatkitEvent {
  uint32_t struct_size;
  VatkitEventKind kind;
  // The cache or recipe, relative to the watched folder. Empty if the event concerns none.
  const char *asset;
  // One line for a log.
  const char *text;
  // As `vatkit watch --json` prints it.
  const char *json;
} VatkitEvent;

// Two triangle meshes in one space, of any unit and handedness, and the buffers for the target's weights.
typedef struct VatkitTransfer {
  uint32_t struct_size;
  uint32_t body_point_count;
  uint32_t body_triangle_count;
  // The joints and weights that each point of the body has. Fill up with weights of 0.
  uint32_t body_influences;
  uint32_t point_count;
  uint32_t triangle_count;
  // The same for the target, from 1 to 64. Its weights are sorted, largest first, and add up to 1.
  uint32_t influences;
  // 0, or point_count.
  uint32_t mask_count;
  // 3 floats each.
  const float *body_points;
  // 3 indices each.
  const uint32_t *body_triangles;
  const uint32_t *body_joints;
  const float *body_weights;
  const float *points;
  const uint32_t *triangles;
  // A point whose value is not 0 is inpainted, however near the body.
  const float *mask;
  // Optional: a JSON object with a recipe's keys for the transfer, such as "transfer_radius" or "body_transform".
  const char *settings_json;
  // These two get point_count * influences values each.
  uint32_t *joints;
  float *weights;
  // Optional. Called now and then on the caller's thread, with how much of the current stage is done. It cancels
  // the transfer by returning anything but 0.
  uint32_t (*on_progress)(void *user, float fraction);
  void *user;
} VatkitTransfer;

// Points that are in one place count once.
typedef struct VatkitTransferCounts {
  uint32_t struct_size;
  uint32_t matched;
  uint32_t inpainted;
  // On parts without a match, which follow the nearest part that has one.
  uint32_t following;
  // In no triangle; or all, if nothing matched. They have the nearest point's weights.
  uint32_t loose;
} VatkitTransferCounts;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Compare this with VATKIT_ABI_VERSION before any other call.
uint32_t vatkit_abi_version(void);

// The library's version, such as "0.1.0". Never NULL, and never freed.
const char *vatkit_version(void);

// The status that the failed call returned; VATKIT_STATUS_OK for NULL.
VatkitStatus vatkit_error_code(const struct VatkitError *error);

// The cause, after the file's name if there is one. Empty for NULL.
const char *vatkit_error_message(const struct VatkitError *error);

// What the user can do about it. Empty for NULL.
const char *vatkit_error_remedy(const struct VatkitError *error);

// The file at fault. Empty if there is none, and for NULL.
const char *vatkit_error_file(const struct VatkitError *error);

void vatkit_error_free(struct VatkitError *error);

// Reads the constants in a VAT mesh's bounds.
//
// `axes` is a VatkitAxes. With `units_per_metre` it says who holds the box: LEFT_Y and 1 for Unity or a material,
// LEFT_Z and 100 for Unreal, RIGHT_Y and the target engine's units for the FBX file. `image_height` is that of the
// position texture, or of a fluid's lookup table, or 0.
//
// Gives VATKIT_STATUS_NO_CODES, also if the image is no whole number of frames high, or VATKIT_STATUS_CODES_LOST.
VatkitStatus vatkit_bounds_decode(const struct VatkitBox *bounds,
                                  uint32_t axes,
                                  float units_per_metre,
                                  uint32_t image_height,
                                  struct VatkitEmbedded *embedded,
                                  struct VatkitError **error);

// Grows `content` into the box that holds it and the constants. Both boxes are in the given axes and units.
//
// `mode` is a VatkitMode, and decides whether max_spin or hdr_lookup is stored. `style` is a VatkitBoundsStyle.
VatkitStatus vatkit_bounds_encode(const struct VatkitBox *content,
                                  uint32_t axes,
                                  float units_per_metre,
                                  const struct VatkitEmbedded *embedded,
                                  uint32_t mode,
                                  uint32_t style,
                                  struct VatkitBox *bounds,
                                  struct VatkitError **error);

// Starts a clip whose data is in the given axes (a VatkitAxes) and units.
//
// `samples_per_frame` is from 1 to 64. With more than 1 you push that many evenly spaced samples for each frame,
// which reveals spins of over half a turn.
VatkitStatus vatkit_clip_new(double fps,
                             uint32_t samples_per_frame,
                             uint32_t axes,
                             float units_per_metre,
                             struct VatkitClip **clip,
                             struct VatkitError **error);

// A bake or job that was started from the clip no longer needs it.
void vatkit_clip_free(struct VatkitClip *clip);

// Adds a visible object without points, before the first frame is pushed.
VatkitStatus vatkit_clip_add_object(struct VatkitClip *clip,
                                    const char *name,
                                    uint32_t *object,
                                    struct VatkitError **error);

// Gives the number of the material slot with this name, adding it if it is new.
VatkitStatus vatkit_clip_add_slot(struct VatkitClip *clip,
                                  const char *name,
                                  uint32_t *slot,
                                  struct VatkitError **error);

VatkitStatus vatkit_clip_set_faces(struct VatkitClip *clip,
                                   uint32_t object,
                                   const struct VatkitFaces *faces,
                                   struct VatkitError **error);

// Sets an object's points, in its own space: 3 floats each. `ids` is optional: one for each point, by which
// particles are followed from frame to frame.
VatkitStatus vatkit_clip_set_points(struct VatkitClip *clip,
                                    uint32_t object,
                                    const float *positions,
                                    const uint64_t *ids,
                                    size_t point_count,
                                    struct VatkitError **error);

// Sets `value_count` values of `arity` floats each, or with a count of 0 removes the attribute. `scope` is a
// VatkitScope.
//
// These names are understood: "N" (3 floats), "uv" (2; v = 0 is the bottom of an image), "Cd" (3 or 4, linear),
// "Alpha" (1), "v" (3, units per second), and for particles "width" or "pscale" (1; a diameter or a radius).
VatkitStatus vatkit_clip_set_attribute(struct VatkitClip *clip,
                                       uint32_t object,
                                       const char *name,
                                       uint32_t scope,
                                       uint32_t arity,
                                       const float *values,
                                       size_t value_count,
                                       struct VatkitError **error);

// Places an object, and shows or hides it. `matrix` is 16 floats from its own space to the world, with the
// translation in elements 12 to 14, as both Unity and Unreal lay theirs out in memory.
VatkitStatus vatkit_clip_set_transform(struct VatkitClip *clip,
                                       uint32_t object,
                                       const float *matrix,
                                       uint32_t visible,
                                       struct VatkitError **error);

// Records all objects as they are now. If faces, points and attributes do not match, it gives VATKIT_STATUS_INPUT
// and records nothing.
VatkitStatus vatkit_clip_push_frame(struct VatkitClip *clip, struct VatkitError **error);

// Gives an object a skin, before the first frame is pushed, so that the mode bones need not fit any and sockets can
// name its joints. The points that you set are still the posed ones.
VatkitStatus vatkit_clip_set_skin(struct VatkitClip *clip,
                                  uint32_t object,
                                  const struct VatkitSkin *skin,
                                  struct VatkitError **error);

// Places the joints of an object's skin. `matrices` has 16 floats for each, from its own space to the world.
VatkitStatus vatkit_clip_set_joints(struct VatkitClip *clip,
                                    uint32_t object,
                                    const float *matrices,
                                    uint32_t joint_count,
                                    struct VatkitError **error);

// Bakes on all cores, and returns when it is done.
VatkitStatus vatkit_bake_new(const struct VatkitRequest *request, struct VatkitBake **bake, struct VatkitError **error);

// Starts the same work as vatkit_bake_new, and returns at once.
VatkitStatus vatkit_job_new(const struct VatkitRequest *request, struct VatkitJob **job, struct VatkitError **error);

// Never waits.
VatkitStatus vatkit_job_poll(const struct VatkitJob *job, struct VatkitProgress *progress, struct VatkitError **error);

// Asks the job to stop, and returns at once. Unless it had finished already, vatkit_job_wait then gives
// VATKIT_STATUS_CANCELLED, and the last good bake in `out_dir` is untouched.
VatkitStatus vatkit_job_cancel(const struct VatkitJob *job, struct VatkitError **error);

// Waits for the job, and gives its bake or its failure. The result can be taken once.
VatkitStatus vatkit_job_wait(const struct VatkitJob *job, struct VatkitBake **bake, struct VatkitError **error);

// Cancels the job if it is running, and waits until its threads have ended.
void vatkit_job_free(struct VatkitJob *job);

void vatkit_bake_free(struct VatkitBake *bake);

VatkitStatus vatkit_bake_info(const struct VatkitBake *bake, struct VatkitBakeInfo *info, struct VatkitError **error);

// It is 1 unless the request accepted layers. A bake of several has the mode VATKIT_MODE_MIXED, no textures, parameters or pieces of its own, the slots of all its layers, and as its mesh all of theirs joined.
VatkitStatus vatkit_bake_layer_count(const struct VatkitBake *bake,
                                     uint32_t *count,
                                     struct VatkitError **error);

VatkitStatus vatkit_bake_layer(const struct VatkitBake *bake,
                               uint32_t layer,
                               struct VatkitLayerInfo *info,
                               struct VatkitError **error);

// The name of a material slot, as the source has it. Where several layers have it, the layer's name follows.
VatkitStatus vatkit_bake_slot_name(const struct VatkitBake *bake,
                                   uint32_t slot,
                                   const char **name,
                                   struct VatkitError **error);

// The absolute path of the material that the recipe names for a slot. Empty if it names none.
VatkitStatus vatkit_bake_slot_material(const struct VatkitBake *bake,
                                       uint32_t slot,
                                       const char **path,
                                       struct VatkitError **error);

VatkitStatus vatkit_bake_parameter(const struct VatkitBake *bake,
                                   uint32_t parameter,
                                   struct VatkitParameter *info,
                                   struct VatkitError **error);

VatkitStatus vatkit_bake_clip(const struct VatkitBake *bake,
                              uint32_t clip,
                              struct VatkitClipInfo *info,
                              struct VatkitError **error);

// The absolute path of a file that the bake depends on: caches and meshes first, then the files that they
// refer to, then its recipe and vatkit.json. A bake from memory, or one that was opened, has none.
VatkitStatus vatkit_bake_source(const struct VatkitBake *bake,
                                uint32_t source,
                                const char **path,
                                struct VatkitError **error);

// Writes the bake's files into `out_dir`, with the same bytes and the same care as the command line. A bake that was
// opened cannot be published.
VatkitStatus vatkit_bake_publish(const struct VatkitBake *bake, const char *out_dir, struct VatkitError **error);

VatkitStatus vatkit_bake_mesh(const struct VatkitBake *bake,
                              uint32_t lod,
                              struct VatkitMeshInfo *info,
                              struct VatkitError **error);

VatkitStatus vatkit_bake_submesh(const struct VatkitBake *bake,
                                 uint32_t lod,
                                 uint32_t submesh,
                                 struct VatkitSubmeshInfo *info,
                                 struct VatkitError **error);

// Fills `buffer`, which must hold vertex_count * vertex_stride bytes.
VatkitStatus vatkit_bake_copy_vertices(const struct VatkitBake *bake,
                                       uint32_t lod,
                                       void *buffer,
                                       size_t buffer_bytes,
                                       struct VatkitError **error);

// Fills `buffer`, which must hold vertex_count * 16 bytes, with each vertex's R, G, B and A as floats. Gives
// VATKIT_STATUS_RANGE if the mesh has no vertex colours.
VatkitStatus vatkit_bake_copy_vertex_colors(const struct VatkitBake *bake,
                                            uint32_t lod,
                                            void *buffer,
                                            size_t buffer_bytes,
                                            struct VatkitError **error);

// Fills `buffer` with the uint32_t indices of all submeshes. It must hold index_count * 4 bytes.
VatkitStatus vatkit_bake_copy_indices(const struct VatkitBake *bake,
                                      uint32_t lod,
                                      void *buffer,
                                      size_t buffer_bytes,
                                      struct VatkitError **error);

VatkitStatus vatkit_bake_texture(const struct VatkitBake *bake,
                                 uint32_t texture,
                                 struct VatkitTextureInfo *info,
                                 struct VatkitError **error);

// Gives the index of the texture with this VatkitRole, or VATKIT_STATUS_RANGE if the bake has none.
VatkitStatus vatkit_bake_find_texture(const struct VatkitBake *bake,
                                      uint32_t role,
                                      uint32_t *texture,
                                      struct VatkitError **error);

// Fills `buffer`, which must hold byte_count bytes, with rows that have no padding. `row_order` is a VatkitRowOrder.
VatkitStatus vatkit_bake_copy_texture(const struct VatkitBake *bake,
                                      uint32_t texture,
                                      uint32_t row_order,
                                      void *buffer,
                                      size_t buffer_bytes,
                                      struct VatkitError **error);

VatkitStatus vatkit_bake_slot(const struct VatkitBake *bake,
                              uint32_t slot,
                              struct VatkitSlotInfo *info,
                              struct VatkitError **error);

VatkitStatus vatkit_bake_look_value(const struct VatkitBake *bake,
                                    uint32_t slot,
                                    uint32_t index,
                                    struct VatkitLookValue *info,
                                    struct VatkitError **error);

// A bake and its layers have the same maps.
VatkitStatus vatkit_bake_map_count(const struct VatkitBake *bake, uint32_t *count, struct VatkitError **error);

// Gives VATKIT_STATUS_INPUT for an image that the library cannot decode: one that is damaged, EXR, HDR or PSD.
VatkitStatus vatkit_bake_map(const struct VatkitBake *bake,
                             uint32_t map,
                             struct VatkitMapInfo *info,
                             struct VatkitError **error);

// Fills `buffer`, which must hold byte_count bytes, with R, G, B and A of 8 bits each. `row_order` is a VatkitRowOrder.
VatkitStatus vatkit_bake_copy_map(const struct VatkitBake *bake,
                                  uint32_t map,
                                  uint32_t row_order,
                                  void *buffer,
                                  size_t buffer_bytes,
                                  struct VatkitError **error);

// Decodes a frame on the CPU, as the bake's shader does. `frame` is seconds times fps: it may be fractional, and
// repeats outside the clip unless the material plays once. Cards face +Z of source space.
VatkitStatus vatkit_bake_decode(const struct VatkitBake *bake,
                                uint32_t lod,
                                double frame,
                                const struct VatkitPose *pose,
                                struct VatkitError **error);

// The same in a cross-fade, in which `leaving_frame` has the share `weight`. Frames count through all clips.
VatkitStatus vatkit_bake_decode_fade(const struct VatkitBake *bake,
                                     uint32_t lod,
                                     double frame,
                                     double leaving_frame,
                                     float weight,
                                     const struct VatkitPose *pose,
                                     struct VatkitError **error);

// Where a rigid piece is on a frame, for colliders and attachments. `frame` is as for vatkit_bake_decode.
VatkitStatus vatkit_bake_piece_transform(const struct VatkitBake *bake,
                                         uint32_t piece,
                                         double frame,
                                         struct VatkitPieceTransform *transform,
                                         struct VatkitError **error);

// All sockets, events and root motion as the JSON that docs/bones-format.md describes, for a player that runs
// without the library. Empty if the bake has none.
VatkitStatus vatkit_bake_cues(const struct VatkitBake *bake, const char **json, struct VatkitError **error);

VatkitStatus vatkit_bake_socket_count(const struct VatkitBake *bake, uint32_t *count, struct VatkitError **error);

// The frames and `weight` are as for vatkit_bake_decode_fade; outside a cross-fade, give a weight of 0.
VatkitStatus vatkit_bake_socket(const struct VatkitBake *bake,
                                uint32_t socket,
                                double frame,
                                double leaving_frame,
                                float weight,
                                struct VatkitSocket *info,
                                struct VatkitError **error);

VatkitStatus vatkit_bake_event_count(const struct VatkitBake *bake,
                                     uint32_t clip,
                                     uint32_t *count,
                                     struct VatkitError **error);

// A clip's events are in the order of their frames.
VatkitStatus vatkit_bake_event(const struct VatkitBake *bake,
                               uint32_t clip,
                               uint32_t event,
                               struct VatkitClipEvent *info,
                               struct VatkitError **error);

// Writes 3 floats to `travel`: the root's way since the clip's first frame, from which `frame` counts. A loop's way
// adds up over its cycles. It is zero unless the clip was baked in place.
VatkitStatus vatkit_bake_root_motion(const struct VatkitBake *bake,
                                     uint32_t clip,
                                     double frame,
                                     float *travel,
                                     struct VatkitError **error);

// Loads a published bake or a Houdini export. `path` is its folder or any of its files.
//
// `hints_json` is optional, and settles what an export's files leave open. It is an object with any of "name" (one
// of several assets in a folder), "mode", and "axes" ("right-y", "right-z", "left-y" or "left-z").
// A bake of several layers, or of a static one, is opened only with "layers": true.
VatkitStatus vatkit_bake_open(const char *path,
                              const char *hints_json,
                              struct VatkitBake **bake,
                              struct VatkitError **error);

// Describes a cache, a bake or a Houdini export, as `vatkit inspect --json` does. `hints_json` is as for
// vatkit_bake_open. Release the result with vatkit_string_free.
VatkitStatus vatkit_inspect(const char *path, const char *hints_json, char **result_json, struct VatkitError **error);

// Checks a bake or a Houdini export, as `vatkit verify --json` does. Finding problems is a success: the result's
// "ok" is then false. Release it with vatkit_string_free.
VatkitStatus vatkit_verify(const char *path, const char *hints_json, char **result_json, struct VatkitError **error);

// Gives a Houdini export its import settings and material, as `vatkit adopt --json` does. `force` lets it replace
// a material or .meta file that cannot be read. Release the result with vatkit_string_free.
VatkitStatus vatkit_adopt(const char *path,
                          const char *hints_json,
                          uint32_t force,
                          char **result_json,
                          struct VatkitError **error);

// Lists the files that a recipe or a cache reads, without baking. It succeeds even if they are missing or broken.
// Release the result with vatkit_string_free. It is an object with these keys, whose paths are absolute:
//
// - "files": the recipe, its settings files, the caches and meshes that it names, and the files that those refer to.
//   A missing file is listed, but of a sequence only the frames that exist. A broken recipe names none.
// - "materials": the file of each material that the recipe names, by slot.
// - "fingerprint": as VatkitBakeInfo has it.
// - "cache": null unless `path` has a cache's extension. Then it has the cache's "name", and a "sequence" with a
//   "name" and a "pattern" if there are other files that differ from it only in their number.
//
// `earlier_files_json` is optional. Without it the sources are opened to find what they refer to, which reads all of a
// sequence. With it, an array of the paths from vatkit_bake_source, none is opened, and the fingerprint is that bake's
// unless something has changed. An empty array leaves out what the sources refer to.
VatkitStatus vatkit_recipe_inputs(const char *path,
                                  const char *earlier_files_json,
                                  char **result_json,
                                  struct VatkitError **error);

// Releases text that a function gave you as `char *`.
void vatkit_string_free(char *text);

// Bakes what is stale, then follows changes. Gives VATKIT_STATUS_CONFLICT if another watcher or build holds
// `out_dir`. The newest 10,000 events are kept until they are polled.
VatkitStatus vatkit_watcher_new(const struct VatkitWatchRequest *request,
                                struct VatkitWatcher **watcher,
                                struct VatkitError **error);

// Takes the oldest event. Never waits.
VatkitStatus vatkit_watcher_poll(struct VatkitWatcher *watcher, struct VatkitEvent *event, struct VatkitError **error);

// Asks the watcher to cancel its bakes and end, and returns at once.
VatkitStatus vatkit_watcher_stop(const struct VatkitWatcher *watcher, struct VatkitError **error);

// Stops the watcher and waits until its threads have ended and `out_dir` is free. Gives the failure that ended it,
// if one did. Its last events can still be polled.
VatkitStatus vatkit_watcher_join(struct VatkitWatcher *watcher, struct VatkitError **error);

// Joins it first.
void vatkit_watcher_free(struct VatkitWatcher *watcher);

// Gives a mesh the skin weights of a body, as `vatkit transfer-weights` does. `counts` is optional.
VatkitStatus vatkit_transfer_weights(const struct VatkitTransfer *transfer,
                                     struct VatkitTransferCounts *counts,
                                     struct VatkitError **error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* VATKIT_H */
