"""Skins and blend shapes, by UsdSkel."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from pxr import UsdGeom, UsdSkel, Vt
from scene import Mesh, UnreadableError


def vectors(points: Any) -> Any:
    return Vt.Vec3fArray.FromNumpy(np.ascontiguousarray(points, np.float32))


def normal_offsets(shapes: Any) -> list[Any]:
    """Of each sub-shape. Python lacks UsdSkel's own ComputeSubShapeNormalOffsets."""
    found = []
    for number in range(shapes.GetNumSubShapes()):
        if between := shapes.GetInbetween(number):
            found.append(between.GetNormalOffsets())
        else:
            found.append(shapes.GetBlendShape(shapes.GetBlendShapeIndex(number)).GetNormalOffsetsAttr().Get())
    return [offsets or Vt.Vec3fArray() for offsets in found]


class Skins:
    def __init__(self, stage: Any, predicate: Any) -> None:
        self.cache, self.queries = UsdSkel.Cache(), {}
        for root in map(UsdSkel.Root, stage.Traverse(predicate)):
            if root:
                self.cache.Populate(root, predicate)
                for binding in self.cache.ComputeSkelBindings(root, predicate):
                    skeleton = self.cache.GetSkelQuery(binding.GetSkeleton())
                    for skin in binding.GetSkinningTargets() if skeleton else ():
                        self.queries[skin.GetPrim().GetPath()] = skeleton, skin

    def joints(self, prim: Any, time: float, world: Any) -> tuple[Any, Any, Any] | None:
        """The skin, its joints' matrices, and the matrix of the space that they lead to."""
        skeleton, skin = self.queries.get(prim.GetPath(), (None, None))
        if not skin or not skin.HasJointInfluences():
            return None
        matrices = skeleton.ComputeSkinningTransforms(time)
        if not matrices:
            raise UnreadableError(f"the skeleton of {prim.GetPath()} is invalid")
        cache = UsdGeom.XformCache(time)
        own, space = (np.array(cache.GetLocalToWorldTransform(each)) for each in (prim, skeleton.GetPrim()))
        # In a prototype, `world` ends at the prototype's root.
        return skin, matrices, space if np.allclose(own, world) else space @ np.linalg.pinv(own) @ world

    def rigid(self, prim: Any, time: float, world: Any) -> Any:
        if found := self.joints(prim, time, world):
            skin, matrices, space = found
            return np.array(skin.ComputeSkinnedTransform(matrices, time)) @ space
        return world

    def blended(self, prim: Any, time: float, points: Any) -> tuple[Any, Any]:
        """With the offset of each point's normal."""
        skeleton, skin = self.queries.get(prim.GetPath(), (None, None))
        if not skin or not skin.HasBlendShapes() or not (animation := skeleton.GetAnimQuery()):
            return points, np.zeros_like(points)
        weights = dict(
            zip(animation.GetBlendShapeOrder(), animation.ComputeBlendShapeWeights(time) or (), strict=False)
        )
        shapes, moved = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(prim)), vectors(points)
        own = Vt.FloatArray([weights.get(name, 0) for name in skin.GetBlendShapeOrder()])
        shares, indices = shapes.ComputeSubShapeWeights(own), shapes.ComputeBlendShapePointIndices()
        if not shapes.ComputeDeformedPoints(*shares, indices, shapes.ComputeSubShapePointOffsets(), moved):
            raise UnreadableError(f"the blend shapes of {prim.GetPath()} are invalid")
        turns = vectors(np.zeros_like(points))
        shapes.ComputeDeformedPoints(*shares, indices, normal_offsets(shapes), turns)
        return np.array(moved, float), np.array(turns, float)

    def placed(self, prim: Any, time: float, mesh: Mesh, points: Any, corners: Any, world: Any) -> Mesh:
        blended, turns = self.blended(prim, time, points)
        if not np.array_equal(blended, points):
            # The file's normals are those of the base shape.
            mesh = replace(mesh, positions=blended[corners], normals=None)
        elif mesh.normals is not None:
            mesh = replace(mesh, normals=mesh.normals + turns[corners])
        if not (found := self.joints(prim, time, world)):
            return mesh.moved(world)
        skin, matrices, space = found

        def skinned(rest: Any) -> Any:
            posed = vectors(rest)
            if not skin.ComputeSkinnedPoints(matrices, posed, time):
                raise UnreadableError(f"the skin of {prim.GetPath()} is invalid")
            return np.array(posed, float)

        # Each point's map is affine, so three more points give its matrix.
        posed, step = skinned(blended), np.abs(blended).max() or 1
        linear = np.stack([(skinned(blended + step * axis) - posed) / step for axis in np.eye(3)], axis=1)
        return mesh.skinned(posed[corners], linear[corners]).moved(space)
