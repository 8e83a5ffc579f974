// Decodes a vertex of a VAT 3.0 asset, in any of the four modes. For a vertex shader in GLSL ES 3.00 (WebGL 2) or
// GLSL 3.30 and later, with no extension. It declares its own uniforms: `vat`, and six samplers.
//
// Define these first:
//   VAT_AXES               0 right-handed Y-up, 1 right-handed Z-up, 2 left-handed Y-up, 3 left-handed Z-up
//   VAT_UNITS_PER_METRE    1.0 for metres, 100.0 for centimetres
//   VAT_BOTTOM_ROW_FIRST   1 if a fetch at y = 0 gives the bottom row of the image file, else 0
#ifndef VAT_DECODE_INCLUDED
#define VAT_DECODE_INCLUDED

#if !defined(VAT_AXES) || !defined(VAT_UNITS_PER_METRE) || !defined(VAT_BOTTOM_ROW_FIRST)
#error Define VAT_AXES, VAT_UNITS_PER_METRE and VAT_BOTTOM_ROW_FIRST before VatDecode.glsl
#endif

#define VAT_SOFT 0
#define VAT_RIGID 1
#define VAT_FLUID 2
#define VAT_SPRITE 3
#define VAT_PI 3.14159265

// Source axes are right-handed and Y-up. Axes that mirror them reverse cross products.
#define VAT_HANDEDNESS (VAT_AXES < 2 ? 1.0 : -1.0)

struct VatAsset
{
    int mode;
    vec3 boundsMin, boundsMax;
    float frameCount, fps;
    bool hasColor, hasRotation, splitPositions, packedNormals, hasTangents, interpolate, interpolateColor;
    // Pieces and cards
    bool scaleInAlpha;
    float scale;
    // Pieces
    bool animateFirstFrame, smoothTrajectories, stretchByVelocity;
    float pieceStretch;
    // Fluids
    bool uvFromColor;
    // Cards
    bool cardsSpin, spinFromHeading, hideAtOrigin;
    vec2 cardSize, cardUvScale;
    float cardStretch, originRadius;
    // A flipbook's columns and rows, or zero.
    vec2 sheet;
};

uniform VatAsset vat;
// The default precision of a sampler is too low for halves. Those that `vat` does not ask for are never read.
uniform highp sampler2D vatPosition, vatPosition2, vatRotation, vatColor, vatLookup, vatCells;

// A count below 1 means all frames.
struct VatClip { float first, count; bool loops, playOnce; };

// Two frames of the textures, and the share of the second.
struct VatFrame { int now, next; float blend; };

// UVs have v = 0 at the bottom, as in the FBX file.
struct VatVertex { vec3 position, normal; vec4 tangent; vec2 uv0, uv1, uv2, uv3; };

// For cards. View +Z faces the eye, and seconds drive the spin.
struct VatView { mat3 objectToView; float seconds; };

// The tangent is zero if the asset has none. The bitangent is cross(normal, tangent.xyz) * tangent.w.
// A flipbook's next cell is at uv + fade.xy, and its share is fade.z.
struct VatPose { vec3 position, normal; vec4 tangent, color; vec2 uv; vec3 fade; };

// The constants hidden in the bounds.
struct VatCodes { bool hdr; vec2 used; float maxScale, maxSpin, lookupBase; };

// The column and the row from the top, on this frame and its neighbours.
struct VatTexels { ivec2 previous, now, next; };

vec3 VatFromSource(vec3 v)
{
    return VAT_AXES == 0 ? v : VAT_AXES == 1 ? vec3(v.x, -v.z, v.y) : VAT_AXES == 2 ? vec3(-v.x, v.yz) : v.xzy;
}

vec3 VatToSource(vec3 v)
{
    return VAT_AXES == 1 ? vec3(v.x, v.z, -v.y) : VatFromSource(v);
}

// How far faces reach past the 10 cm grid. Rounding must not turn a code of 0 into one of nearly 1.
vec3 VatGridFraction(vec3 faces)
{
    vec3 steps = faces * (10.0 / (VAT_UNITS_PER_METRE));
    return fract(steps) * (1.0 - step(abs(steps - round(steps)), max(3e-7 * abs(steps), 5e-5)));
}

VatCodes VatReadCodes()
{
    // A mirrored axis exchanges its two faces.
    bvec3 mirrored = lessThan(VatToSource(vec3(1.0)), vec3(0.0));
    vec3 high = VatToSource(vat.boundsMax), low = VatToSource(vat.boundsMin);
    vec3 above = VatGridFraction(mix(high, low, mirrored)), below = VatGridFraction(-mix(low, high, mirrored));
    // Houdini writes exactly 0.5 for HDR, which float32 may put just below.
    bool hdr = above.z >= 0.495 && above.z < 0.995;
    // Writers store either the used or the unused share, and over half is always used.
    vec2 used = max(below.zx, 1.0 - below.zx);
    return VatCodes(hdr, used, 1.0 / (1.0 - above.y), 1.0 / (1.0 - above.x), above.x >= 0.5 ? 2048.0 : 255.0);
}

// With this flag, a fluid's colour alpha holds V and leaves any opacity to position 2; the other modes' texels mark cuts.
bool VatHasFlag()
{
    // A quarter past the hundredths that count the rows. Far out, rounding could put any box there.
    float lowest = -VatToSource(vat.boundsMin).y * (10.0 / (VAT_UNITS_PER_METRE));
    return abs(lowest) < 8192.0 && abs(fract(fract(lowest) * 100.0) - 0.25) < 0.125;
}

// `frame` counts from 0 within the clip, and may lie outside it.
VatFrame VatFrameAt(VatClip range, float frame)
{
    float count = max(range.count >= 1.0 ? range.count : vat.frameCount, 1.0);
    frame = range.playOnce ? clamp(frame, 0.0, count - 1.0) : frame;
    float whole = floor(frame);
    // The half keeps an inexact division from landing on the wrong side of a whole number of loops.
    float within = clamp(whole - count * floor((whole + 0.5) / count), 0.0, count - 1.0);
    bool last = within > count - 1.5, blends = vat.interpolate && vat.mode != VAT_FLUID && (range.loops || !last);
    int now = int(range.first + within + 0.5);
    return VatFrame(now, last ? int(range.first + 0.5) : now + 1, blends ? frame - whole : 0.0);
}

// Clamped, since a fetch outside the texture is undefined.
vec4 VatFetch(highp sampler2D image, ivec2 texel)
{
    ivec2 last = textureSize(image, 0) - 1, at = clamp(texel, ivec2(0), last);
    return texelFetch(image, ivec2(at.x, VAT_BOTTOM_ROW_FIRST == 1 ? last.y - at.y : at.y), 0);
}

// Frames are whole numbers of rows apart, so rounding cannot move a vertex to another frame's texel.
VatTexels VatLocate(VatCodes codes, VatFrame frame, vec2 address)
{
    vec2 size = vec2(textureSize(vatPosition, 0));
    vec2 used = codes.used * (vat.mode == VAT_FLUID ? vec2(textureSize(vatLookup, 0)) : size);
    float frames = max(vat.frameCount, 1.0), rows = round(used.y / frames);
    ivec2 first = ivec2(vec2(address.x, 1.0 - address.y) * vec2(round(used.x), rows * frames));
    ivec2 stride = ivec2(0, int(rows)), now = first + stride * frame.now;
    if (vat.mode == VAT_FLUID)
    {
        vec4 digits = VatFetch(vatLookup, now);
        now = ivec2((digits.xz + digits.yw / codes.lookupBase) * size);
    }
    return VatTexels(now - stride, now, first + stride * frame.next);
}

// A position or offset, and position alpha.
vec4 VatFetchPosition(VatCodes codes, ivec2 texel)
{
    vec4 value = VatFetch(vatPosition, texel);
    if (vat.splitPositions)
        value.xyz += 0.01 * VatFetch(vatPosition2, texel).xyz;
    return vec4(codes.hdr ? value.xyz : vat.boundsMin + value.xyz * (vat.boundsMax - vat.boundsMin), value.w);
}

vec4 VatFetchRotation(VatCodes codes, ivec2 texel)
{
    vec4 value = VatFetch(vatRotation, texel);
    return codes.hdr ? value : value * 2.0 - 1.0;
}

// How many steps position alpha is below 1. An odd number marks a cut.
float VatAlphaSteps(VatCodes codes, float alpha)
{
    return round((1.0 - alpha) * (codes.hdr ? 2048.0 : 255.0));
}

// The share of the next frame: none across a cut, such as a change of visibility or a step key.
float VatBlend(VatCodes codes, VatTexels texels, float blend)
{
    if (blend <= 0.0 || !VatHasFlag())
        return blend;
    if (vat.mode == VAT_RIGID)
        return abs(VatFetchRotation(codes, texels.now).w) < 1.0 / 128.0 ? 0.0 : blend;
    float alpha = VatFetch(vatPosition, texels.now).w;
    bool unborn = vat.mode == VAT_SPRITE && vat.scaleInAlpha && alpha <= 0.0;
    return unborn || fract(0.5 * VatAlphaSteps(codes, alpha)) > 0.25 ? 0.0 : blend;
}

// A card's share of the widest, without the mark of a cut.
float VatCardShare(VatCodes codes, float alpha)
{
    float pairs = codes.hdr ? 1024.0 : 127.0;
    return VatHasFlag() ? (pairs - floor(0.5 * VatAlphaSteps(codes, alpha))) / pairs : alpha;
}

vec3 VatUnit(vec3 v)
{
    return v * inversesqrt(max(dot(v, v), 1e-30));
}

float VatRoot(float square)
{
    return sqrt(clamp(square, 0.0, 1.0));
}

vec3 VatRotate(vec4 q, vec3 v)
{
    vec3 twice = 2.0 * cross(q.xyz, v);
    return v + q.w * twice + cross(q.xyz, twice);
}

vec3 VatUnpackNormal(float alpha)
{
    float high = floor(alpha * 32.0);
    vec2 disc = vec2(high, alpha * 1024.0 - high * 32.0) * (4.0 / 31.5) - 2.0;
    float square = dot(disc, disc);
    // Houdini puts some downward normals outside the disc, where the root has no value.
    vec2 across = disc * VatRoot(1.0 - square / 4.0);
    return VatUnit(VatFromSource(clamp(vec3(across.x, 1.0 - square / 2.0, across.y), -1.0, 1.0)));
}

void VatDecodeSurface(VatCodes codes, VatTexels texels, float blend, inout VatPose pose)
{
    vec4 here = VatFetchPosition(codes, texels.now);
    vec3 stored = blend > 0.0 ? mix(here.xyz, VatFetchPosition(codes, texels.next).xyz, blend) : here.xyz;
    pose.position = vat.mode == VAT_SOFT ? pose.position + stored : stored;
    if (vat.mode == VAT_FLUID)
    {
        pose.uv = vat.uvFromColor ? vec2(pose.color.r, 1.0 - pose.color.g) : vec2(here.w, 1.0 - pose.color.a);
        if (VatHasFlag())
            pose.color.a = vat.splitPositions ? VatFetch(vatPosition2, texels.now).w : 1.0;
        pose.tangent.w = VAT_HANDEDNESS;
    }

    // An export of positions alone keeps the mesh's normals.
    pose.tangent.xyz = vec3(0.0);
    if (vat.packedNormals)
    {
        pose.normal = VatUnpackNormal(here.w);
    }
    else if (vat.hasRotation)
    {
        vec3 up = VatFromSource(vec3(0.0, 1.0, 0.0)), along = VatFromSource(vec3(1.0, 0.0, 0.0));
        vec4 now = VatFetchRotation(codes, texels.now), next = blend > 0.0 ? VatFetchRotation(codes, texels.next) : now;
        // A quaternion's sign may flip between frames, so the vectors are blended instead.
        pose.normal = VatUnit(mix(VatRotate(now, up), VatRotate(next, up), blend));
        pose.tangent.xyz = VatUnit(mix(VatRotate(now, along), VatRotate(next, along), blend));
    }
}

// The texel keeps three components in source order, with w in the place of the one that alpha names.
vec4 VatUnpackRotation(vec3 kept, float alpha)
{
    vec4 q = vec4(VAT_HANDEDNESS * VatToSource(kept), VatRoot(1.0 - dot(kept, kept)));
    int dropped = int(alpha * 4.0);
    q = dropped == 1 ? q.wyzx : dropped == 2 ? q.xwzy : dropped == 3 ? q.xywz : q;
    return vec4(VAT_HANDEDNESS * VatFromSource(q.xyz), q.w);
}

// Part of a step of `turns` revolutions, which is negative if the path ends at -to.
vec4 VatTurn(vec4 from, vec4 to, float turns, float blend)
{
    float whole = VAT_PI * fract(abs(turns)), done = VAT_PI * fract(abs(turns) * blend);
    // Normalising stands in for the division by sin(whole), which is never negative.
    vec4 q = from * sin(whole - done) + to * (sign(turns) * sin(done));
    return dot(q, q) > 1e-20 ? normalize(q) : from;
}

// The sign of a half, and its 12 bits above the lowest, read from the nearest such float.
uint VatCarriedBits(float carrier)
{
    uint bits = floatBitsToUint(carrier) + 0x2000u;
    return ((bits >> 31) << 12) | ((bits >> 14) & 0xfffu);
}

// In source axes and metres. "Very high" accuracy spreads the pivot's y, or its signed length, over both v coordinates.
vec3 VatUnpackPivot(vec2 uv2, vec2 uv3)
{
    vec2 v = 1.0 - vec2(uv2.y, uv3.y);
    if (abs(v.x) <= 0.001)
        return vec3(uv2.x, uv3.x, v.y);
    float carried = uintBitsToFloat((VatCarriedBits(v.x) << 19) | (VatCarriedBits(v.y) << 6));
    vec3 direction = vec3(uv2.x, VatRoot(1.0 - uv2.x * uv2.x - uv3.x * uv3.x), uv3.x);
    return abs(v.y) >= 2.0 ? direction * carried : vec3(uv2.x, carried, uv3.x);
}

// The colour texture may hold an acceleration, for curved paths, or a velocity, for stretching.
void VatDecodePiece(VatCodes codes, VatTexels texels, VatFrame frame, VatVertex vertex, vec3 acceleration,
    vec3 velocity, inout VatPose pose)
{
    vec4 here = VatFetchPosition(codes, texels.now), stored = VatFetchRotation(codes, texels.now);
    vec4 rotation = VatUnpackRotation(stored.xyz, here.w);
    vec3 centre = here.xyz;
    float size = 1.0 - fract(here.w * 4.0);
    bool firstFrame = frame.now == 0 && vat.frameCount > 1.5;
    if (frame.blend > 0.0)
    {
        vec4 there = VatFetchPosition(codes, texels.next);
        vec4 next = VatUnpackRotation(VatFetchRotation(codes, texels.next).xyz, there.w);
        rotation = VatTurn(rotation, next, codes.hdr ? stored.w : stored.w * codes.maxSpin, frame.blend);
        size = mix(size, 1.0 - fract(there.w * 4.0), frame.blend);
        vec3 travel = there.xyz - here.xyz;
        if (vat.smoothTrajectories && !firstFrame)
        {
            vec3 bend = VatFromSource(acceleration) * ((VAT_UNITS_PER_METRE) / (vat.fps * vat.fps));
            travel = (there.xyz - VatFetchPosition(codes, texels.previous).xyz + bend * frame.blend) / 2.0;
        }
        centre += travel * frame.blend;
    }

    vec3 stretch = 1.0 + abs(velocity) * (vat.stretchByVelocity ? vat.pieceStretch : 0.0);
    vec3 scale = stretch * (vat.scale * (vat.scaleInAlpha ? size * codes.maxScale : 1.0));
    vec3 pivot = VatFromSource(VatUnpackPivot(vertex.uv2, vertex.uv3)) * (VAT_UNITS_PER_METRE);
    if (vat.animateFirstFrame || !firstFrame)
        pose.position = centre + VatRotate(rotation, vertex.position - pivot) * scale;
    pose.normal = VatUnit(VatRotate(rotation, vertex.normal));
    pose.tangent.xyz = VatUnit(VatRotate(rotation, vertex.tangent.xyz));
}

// A particle's centre, and its size as a multiple of the card's.
vec4 VatDecodeParticle(VatCodes codes, VatTexels texels, float blend)
{
    vec4 here = VatFetchPosition(codes, texels.now);
    bool present = length(here.xyz) > vat.originRadius;
    // Without scales, an empty slot waits where its particle will appear.
    vec4 there = blend > 0.0 || !(present || vat.scaleInAlpha) ? VatFetchPosition(codes, texels.next) : here;
    vec4 particle = mix(here, there, blend);
    particle.w = mix(VatCardShare(codes, here.w), VatCardShare(codes, there.w), blend);
    float shown = float(present);
    if (!vat.scaleInAlpha)
    {
        bool stays = length(there.xyz) > vat.originRadius;
        particle.xyz = !present ? there.xyz : stays ? particle.xyz : here.xyz;
        shown = mix(shown, float(stays), blend);
    }
    float size = (vat.scaleInAlpha ? particle.w * codes.maxScale : 1.0) * (vat.hideAtOrigin ? shown : 1.0);
    return vec4(particle.xyz, size * vat.scale);
}

void VatBuildCard(vec4 particle, vec3 velocity, VatView view, inout VatPose pose)
{
    vec2 up = vec2(0.0, 1.0);
    float stretch = 1.0;
    if (vat.cardsSpin && vat.spinFromHeading)
    {
        vec2 heading = VatUnit(view.objectToView * VatFromSource(velocity)).xy;
        up = length(heading) > 1e-6 ? normalize(heading) : up;
        stretch = vat.cardStretch * length(heading);
    }
    else if (vat.cardsSpin)
    {
        float angle = 2.0 * VAT_PI * fract(view.seconds);
        up = vec2(-sin(angle), cos(angle));
    }

    mat3 toObject = inverse(view.objectToView);
    // A mirroring transform reverses the winding, so the card is flipped to keep its front towards the eye.
    float flip = sign(determinant(view.objectToView)) * VAT_HANDEDNESS;
    vec3 upward = VatUnit(toObject * vec3(up, 0.0)), across = VatUnit(toObject * vec3(up.y, -up.x, 0.0)) * flip;
    vec2 corner = pose.uv - 0.5, offset = corner * vat.cardSize * particle.w;
    pose.position = particle.xyz + across * offset.x + upward * (offset.y * stretch);
    pose.normal = VatUnit(toObject[2]);
    pose.tangent = vec4(across, VAT_HANDEDNESS);
    pose.uv = 0.5 + corner * vat.cardUvScale;
}

// The bottom left corner of a cell, counted in cells. Cell 0 is at the top left.
vec2 VatCellCorner(float cell)
{
    float row = floor((cell + 0.5) / vat.sheet.x);
    return vec2(cell - row * vat.sheet.x, vat.sheet.y - 1.0 - row);
}

// Only this frame's texel is read: a blend of the cells 15 and 0 would sweep the sheet.
void VatPickCell(vec4 cells, inout VatPose pose)
{
    vec2 corner = VatCellCorner(cells.x);
    pose.uv = (corner + pose.uv) / vat.sheet;
    pose.fade = vec3((VatCellCorner(cells.y) - corner) / vat.sheet, cells.z);
}

// `codes` is VatReadCodes(), or the same values worked out once on the CPU.
VatPose VatDecode(VatCodes codes, VatFrame frame, VatVertex vertex, VatView view)
{
    vec2 address = vat.mode == VAT_FLUID ? vertex.uv0 : vertex.uv1;
    VatTexels texels = VatLocate(codes, frame, address);
    frame.blend = VatBlend(codes, texels, frame.blend);
    vec4 colorNow = vat.hasColor ? VatFetch(vatColor, texels.now) : vec4(0.0), color = colorNow;
    if (vat.hasColor && vat.interpolateColor && frame.blend > 0.0)
        color = mix(color, VatFetch(vatColor, texels.next), frame.blend);

    VatPose pose =
        VatPose(vertex.position, vertex.normal, vertex.tangent, vat.hasColor ? color : vec4(1.0), vertex.uv0, vec3(0.0));
    if (vat.mode == VAT_RIGID)
        VatDecodePiece(codes, texels, frame, vertex, colorNow.rgb, color.rgb, pose);
    else if (vat.mode == VAT_SPRITE)
        VatBuildCard(VatDecodeParticle(codes, texels, frame.blend), color.rgb, view, pose);
    else
        VatDecodeSurface(codes, texels, frame.blend, pose);

    if (vat.mode == VAT_SPRITE && vat.sheet.x >= 1.0)
        VatPickCell(VatFetch(vatCells, texels.now), pose);
    if (!vat.hasTangents)
        pose.tangent.xyz = vec3(0.0);
    // The triangles that carry the bounds collapse. In an export of one frame, real vertices reach down among them.
    if (address.y <= (vat.frameCount > 1.5 ? 0.1 : 0.0))
        pose.position = vec3(0.0);
    return pose;
}

#endif
