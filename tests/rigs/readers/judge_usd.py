"""USD, by Pixar's library."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

# Older files bind materials without naming the schema.
os.environ["USD_SHADE_MATERIAL_BINDING_API_CHECK"] = "allowMissingAPI"

import judge_usd_look as look
import judge_usd_shapes as shapes
import numpy as np
from judge_usd_skin import Skins
from pxr import Tf, Usd, UsdGeom
from scene import MOST_CORNERS, Mesh, Pose, Round, Survey, UnreadableError, check_topology

SHOWN = Usd.TraverseInstanceProxies(Usd.PrimDefaultPredicate)
# Prototypes are often kept below an `over` or a class, so that they are not drawn themselves.
IN_PROTOTYPES = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimHasDefiningSpecifier)
Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


@dataclass
class Found:
    part: Mesh | Round
    # The prim that gives the colour, which an instancer overrides unless it lies in the prototype.
    coloured_by: Any


def numbers(attribute: Any, time: float, kind: type = float) -> Any:
    values = attribute.Get(time)
    return np.array([] if values is None else values, kind)


class File:
    def __init__(self, path: Path) -> None:
        try:
            self.stage = Usd.Stage.Open(str(path))
        except Tf.ErrorException as error:
            raise UnreadableError(str(error)) from error
        self.rate, metres = self.stage.GetTimeCodesPerSecond(), UsdGeom.GetStageMetersPerUnit(self.stage)
        if not (self.rate > 0 and self.stage.GetFramesPerSecond() > 0 and metres > 0):
            raise UnreadableError("its rate or its unit is not positive")
        self.space = np.diag([metres] * 3 + [1]) @ (Z_UP if UsdGeom.GetStageUpAxis(self.stage) == "Z" else np.eye(4))
        self.skins, self.faceless = Skins(self.stage, SHOWN), ""

    def survey(self) -> Survey:
        start, end, keys = self.stage.GetStartTimeCode(), self.stage.GetEndTimeCode(), []
        if end <= start:
            for prim in self.stage.Traverse(Usd.TraverseInstanceProxies(Usd.PrimIsActive)):
                for attribute in prim.GetAuthoredAttributes():
                    spline = attribute.HasSpline()
                    keys += list(attribute.GetSpline().GetKnots().keys()) if spline else attribute.GetTimeSamples()
            # Without a stated range the start is only a fallback, at which velocities would displace a lone sample.
            is_stated = self.stage.HasAuthoredTimeCodeRange()
            start, end = (min(keys), max(keys)) if len(set(keys)) > 1 or (keys and not is_stated) else (start, start)
        return Survey(start / self.rate, end / self.rate)

    def pose(self, seconds: float) -> Pose:
        try:
            found = list(self.below(self.stage.GetPseudoRoot(), round(seconds * self.rate, 6), np.eye(4), ()))
        except Tf.ErrorException as error:
            raise UnreadableError(str(error)) from error
        if self.faceless and not found:
            raise UnreadableError(f"{self.faceless} has no faces, as in a layer that is only part of a stage")
        return [each.part.moved(self.space) for each in found]

    def below(self, prim: Any, time: float, parent: Any, instancers: tuple[Any, ...]) -> Iterator[Found]:
        imageable, xformable = UsdGeom.Imageable(prim), UsdGeom.Xformable(prim)
        if imageable and imageable.GetVisibilityAttr().Get(time) == "invisible":
            return
        world = parent
        if xformable:
            local = np.array(xformable.GetLocalTransformation(time))
            if local[3, 3] > 0 and not local[:3, 3].any():
                local = local / local[3, 3]
            world = local if xformable.GetResetXformStack() else local @ parent
        if prim.IsA(UsdGeom.PointInstancer):
            if prim in instancers:
                raise UnreadableError(f"{prim.GetPath()} instances itself")
            world = self.skins.rigid(prim, time, world)
            yield from self.instances(prim, time, world, (*instancers, prim))
            return
        if prim.IsA(UsdGeom.Gprim) and imageable.ComputePurpose() in ("default", "render"):
            yield from self.drawn(prim, time, world)
        for child in prim.GetFilteredChildren(IN_PROTOTYPES if instancers else SHOWN):
            yield from self.below(child, time, world, instancers)

    def instances(self, prim: Any, time: float, world: Any, instancers: tuple[Any, ...]) -> Iterator[Found]:
        own = UsdGeom.PointInstancer(prim)
        paths, mask = own.GetPrototypesRel().GetTargets(), own.ComputeMaskAtTime(time)
        indices = numbers(own.GetProtoIndicesAttr(), time, int)
        matrices = np.array(own.ComputeInstanceTransformsAtTime(time, time, own.ExcludeProtoXform, own.IgnoreMask))
        if len(matrices) != len(indices) or ((indices < 0) | (indices >= len(paths))).any():
            raise UnreadableError(f"the arrays of {prim.GetPath()} do not fit each other")
        roots = map(self.stage.GetPrimAtPath, paths)
        prototypes = [
            list(self.below(root, time, np.eye(4), instancers)) if root and root.IsActive() else [] for root in roots
        ]
        corners = np.array([sum(len(getattr(f.part, "positions", ())) + 100 for f in own) for own in prototypes], int)
        if corners[indices].sum() > MOST_CORNERS:
            raise UnreadableError(f"it has over {MOST_CORNERS} corners")
        source, colours = look.colours(prim, time, look.Layout(np.arange(len(indices)), None, len(indices)))
        for number, index in enumerate(indices):
            for found in prototypes[index] if not mask or mask[number] else ():
                part, coloured_by = found.part.moved(matrices[number] @ world), found.coloured_by
                if source and not (coloured_by and coloured_by.GetPath().HasPrefix(paths[index])):
                    count = len(part.positions) if isinstance(part, Mesh) else 1
                    part, coloured_by = replace(part, colours=np.tile(colours[number], (count, 1))), source
                yield Found(part, coloured_by)

    def drawn(self, prim: Any, time: float, world: Any) -> Iterator[Found]:
        name = str(prim.GetPath())
        if part := shapes.of(prim, time):
            source, colour = look.colours(prim, time, look.Layout(np.zeros(1, int), None, 1))
            if colour is not None:
                part.colours = np.tile(colour, (len(part.positions) if isinstance(part, Mesh) else 1, 1))
            part.materials = look.material(prim)[0]
            yield Found(part.moved(self.skins.rigid(prim, time, world)), source)
        if not (prim.IsA(UsdGeom.Mesh) or prim.IsA(UsdGeom.Points)):
            return
        based = UsdGeom.PointBased(prim)
        points = numbers(based.GetPointsAttr(), time).reshape(-1, 3)
        if not len(points):
            return
        if based.GetVelocitiesAttr().HasAuthoredValue():
            carried = np.array(based.ComputePointsAtTime(time, time))
            points = carried if len(carried) else points
        sizes, corners = None, np.arange(len(points))
        if own := UsdGeom.Mesh(prim):
            if not own.GetFaceVertexCountsAttr().HasAuthoredValue():
                self.faceless = name
                return
            sizes = numbers(own.GetFaceVertexCountsAttr(), time, int)
            corners = numbers(own.GetFaceVertexIndicesAttr(), time, int)
            check_topology(name, sizes, corners, len(points))
        if not len(corners):
            return
        layout, mesh = look.Layout(corners, sizes, len(points)), Mesh(name, points[corners], sizes)
        source, mesh.colours = look.colours(prim, time, layout)
        if own:
            mesh.normals = look.normals(own, time, layout)
            mesh.materials, mesh.uvs = look.materials_and_uvs(prim, time, layout)
        mesh = self.skins.placed(prim, time, mesh, points, corners, world)
        if own:
            mesh = mesh.without(numbers(own.GetHoleIndicesAttr(), time, int))
            mesh = mesh.reversed() if own.GetOrientationAttr().Get() == "leftHanded" else mesh
        elif len(widths := numbers(UsdGeom.Points(prim).GetWidthsAttr(), time)) == len(points):
            mesh = mesh.with_corners(widths != 0)
        yield Found(mesh, source)
