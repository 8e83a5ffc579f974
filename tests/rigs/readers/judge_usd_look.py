"""The normals, UVs, colours and materials of a USD prim."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from pxr import Gf, Sdf, Usd, UsdGeom, UsdShade
from scene import ANY_MATERIAL, NO_MATERIAL, spread

SCOPES = {"constant": "object", "uniform": "face", "varying": "point", "vertex": "point", "faceVarying": "corner"}


@dataclass
class Layout:
    corners: Any
    sizes: Any
    point_count: int

    def unknown(self, width: int) -> Any:
        return np.full((len(self.corners), width), np.nan)

    def spread(self, values: Any, interpolation: str, width: int) -> Any:
        try:
            values = np.atleast_2d(np.array(values, float))
        except (TypeError, ValueError):
            return self.unknown(width)
        if values.ndim != 2 or values.shape[1] not in range(width, 5) or interpolation not in SCOPES:
            return self.unknown(width)
        return spread(values[:, :width], SCOPES[interpolation], self.corners, self.sizes, self.point_count)

    def primvar(self, primvar: Any, time: float, width: int) -> Any:
        return self.spread(primvar.ComputeFlattened(time), primvar.GetInterpolation(), width)


def find(prim: Any, name: str) -> Any:
    primvar = UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance(name)
    return primvar if primvar and primvar.HasAuthoredValue() else None


def with_role(prim: Any, role: str) -> list[Any]:
    found = UsdGeom.PrimvarsAPI(prim).FindPrimvarsWithInheritance()
    return [primvar for primvar in found if primvar.GetTypeName().role == role]


def linear(values: Any, attribute: Any) -> Any:
    """From the attribute's colour space to linear Rec. 709."""
    name = Usd.ColorSpaceAPI.ComputeColorSpaceName(attribute, None)
    if name in ("", "raw", "data", "identity", "unknown") or not np.isfinite(values).all():
        return values
    if not Gf.ColorSpace.IsValid(name):
        return np.full_like(values, np.nan)
    source, target = Gf.ColorSpace(name), Gf.ColorSpace(Gf.ColorSpaceNames.LinearRec709)
    distinct, numbers = np.unique(values, axis=0, return_inverse=True)
    converted = [target.Convert(source, Gf.Vec3f(*colour)).GetRGB() for colour in distinct]
    return np.array(converted, float).reshape(-1, 3)[numbers.ravel()]


def colours(prim: Any, time: float, layout: Layout) -> tuple[Any, Any]:
    """With the prim that holds them."""
    if primvar := find(prim, "displayColor"):
        return primvar.GetAttr().GetPrim(), linear(layout.primvar(primvar, time, 3), primvar.GetAttr())
    # Only a shader gives another primvar a meaning.
    if find(prim, "Cd") or with_role(prim, Sdf.ValueRoleNames.Color):
        return prim, layout.unknown(3)
    return None, None


def normals(mesh: Any, time: float, layout: Layout) -> Any:
    primvar = find(mesh.GetPrim(), "normals")
    attribute = primvar.GetAttr() if primvar else mesh.GetNormalsAttr()
    # Normals that stay while the points move are those of one pose, and a subdivision surface has its own.
    stale = mesh.GetPointsAttr().ValueMightBeTimeVarying() and not attribute.ValueMightBeTimeVarying()
    if stale or not attribute.HasAuthoredValue() or mesh.GetSubdivisionSchemeAttr().Get() != "none":
        return None
    if primvar:
        return layout.primvar(primvar, time, 3)
    return layout.spread(attribute.Get(time), mesh.GetNormalsInterpolation(), 3)


def material(prim: Any) -> tuple[str, Any]:
    binding = UsdShade.MaterialBindingAPI(prim)
    bound, relationship = binding.ComputeBoundMaterial(UsdShade.Tokens.preview)
    if bound:
        return bound.GetPrim().GetName(), bound
    # The target may lie in a MaterialX file, for which this build has no plugin.
    above, is_named = prim, bool(relationship)
    while above and not is_named:
        is_named = any(own.GetTargets() for own in above.GetRelationships() if "material:binding" in own.GetName())
        above = above.GetParent()
    return ANY_MATERIAL if is_named else NO_MATERIAL, None


def producer(shader: Any, name: str) -> Any:
    own = shader.GetInput(name) if shader else None
    return next(iter(own.GetValueProducingAttributes()), None) if own else None


def upstream(shader: Any, name: str) -> Any:
    attribute = producer(shader, name)
    return UsdShade.Shader(attribute.GetPrim()) if attribute and UsdShade.Output.IsOutput(attribute) else None


def setting(shader: Any, name: str, time: float, default: Any) -> Any:
    attribute = producer(shader, name)
    value = attribute.Get(time) if attribute else None
    return default if value is None else value


def placed(values: Any, node: Any, time: float) -> Any:
    """As the node graphs of MaterialX's standard library compute it."""

    def get(name: str, default: float) -> Any:
        return np.array(setting(node, name, time, default))

    def turned(values: Any, degrees: float) -> Any:
        angle = np.radians(degrees)
        return values @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])

    if is_a(node, "ND_tiledimage"):
        values = values * get("uvtiling", 1) - get("uvoffset", 0)
        return values / get("realworldimagesize", 1) * get("realworldtilesize", 1)
    if not is_a(node, "ND_place2d"):
        return turned(values * get("scale", 1), get("rotation", 0)) + get("translation", 0)
    values = values - get("pivot", 0)
    if get("operationorder", 0):
        return turned(values - get("offset", 0), -get("rotate", 0)) / get("scale", 1) + get("pivot", 0)
    return turned(values / get("scale", 1), -get("rotate", 0)) - get("offset", 0) + get("pivot", 0)


def is_a(node: Any, *kinds: str) -> bool:
    return bool(node) and (node.GetShaderId() or "").startswith(kinds)


def uvs(prim: Any, bound: Any, time: float, layout: Layout) -> Any:
    surface = bound and (bound.ComputeSurfaceSource()[0] or bound.ComputeSurfaceSource("mtlx")[0])
    texture = upstream(surface, "diffuseColor") or upstream(surface, "base_color")
    node = upstream(texture, "st") or upstream(texture, "texcoord")
    steps = [texture] if is_a(texture, "ND_tiledimage") else []
    while is_a(node, "UsdTransform2d", "ND_UsdTransform2d", "ND_place2d") and len(steps) < 16:
        steps.insert(0, node)
        node = upstream(node, "in") or upstream(node, "texcoord")
    if is_a(node, "UsdPrimvarReader_float2", "ND_UsdPrimvarReader_vector2", "ND_geompropvalue_vector2"):
        name = str(setting(node, "varname", time, "") or setting(node, "geomprop", time, ""))
        primvar = find(prim, name) if Sdf.Path.IsValidNamespacedIdentifier(name) else None
    elif is_a(node, "ND_texcoord") or (is_a(texture, "ND_") and not node):
        primvar = find(prim, "st")
    elif texture:
        primvar = None
    else:
        sets = with_role(prim, Sdf.ValueRoleNames.TextureCoordinate)
        primvar = find(prim, "st") or (sets[0] if len(sets) == 1 else None)
    if not primvar:
        return layout.unknown(2)
    values = layout.primvar(primvar, time, 2)
    for step in steps:
        values = placed(values, step, time)
    return values


def materials_and_uvs(prim: Any, time: float, layout: Layout) -> tuple[Any, Any]:
    name, bound = material(prim)
    names, values = np.full(len(layout.sizes), name, object), uvs(prim, bound, time, layout)
    taken = np.zeros(len(names), bool)
    for subset in UsdGeom.Subset.GetAllGeomSubsets(UsdGeom.Imageable(prim)):
        is_bound = any("material:binding" in own.GetName() for own in subset.GetPrim().GetAuthoredRelationships())
        in_family = subset.GetFamilyNameAttr().Get() == UsdShade.Tokens.materialBind
        if subset.GetElementTypeAttr().Get() != "face" or not (is_bound or in_family):
            continue
        faces = np.isin(np.arange(len(names)), np.array(subset.GetIndicesAttr().Get(time) or [], int))
        name, bound = material(subset.GetPrim())
        # A subset that is half set up, or overlaps another, may be a slot or not.
        names[faces] = np.where(taken[faces] | (not (is_bound and in_family)), ANY_MATERIAL, name)
        taken |= faces
        corners = np.repeat(faces, layout.sizes)
        values[corners] = uvs(prim, bound, time, layout)[corners]
    return names, values
