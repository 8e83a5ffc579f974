"""The stages in tests/data/usd, against what Pixar's own library makes of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from play_corpus import require
from poses import Program, distance
from pxr import Usd, UsdGeom, UsdSkel

STAGES = Path(__file__).resolve().parents[2] / "data/usd"
# The mode, the material slots, and the files that are read.
EXPECTED = {
    "hierarchy": ("rigid", ["default", "painted"], 2),
    "instancer": ("rigid", ["default"], 2),
    "skeleton": ("soft", ["default"], 1),
    "clips": ("fluid", ["default"], 3),
}


def meshes(prim: Any, time: float, parent: Any) -> Iterator[tuple[Any, Any]]:
    """Each one that shows, with its matrix."""
    imageable, local = UsdGeom.Imageable(prim), UsdGeom.Xformable(prim)
    if imageable and (imageable.ComputePurpose() == "proxy" or imageable.ComputeVisibility(time) == "invisible"):
        return
    world = np.array(local.GetLocalTransformation(time)) if local else np.eye(4)
    world = world if local and local.GetResetXformStack() else world @ parent
    if instancer := UsdGeom.PointInstancer(prim):
        matrices = instancer.ComputeInstanceTransformsAtTime(
            time, time, instancer.ExcludeProtoXform, instancer.IgnoreMask
        )
        prototypes, mask = instancer.GetPrototypesRel().GetTargets(), instancer.ComputeMaskAtTime(time)
        for index, number in enumerate(instancer.GetProtoIndicesAttr().Get(time)):
            if not mask or mask[index]:
                yield from meshes(
                    prim.GetStage().GetPrimAtPath(prototypes[number]), time, np.array(matrices[index]) @ world
                )
        return
    if mesh := UsdGeom.Mesh(prim):
        yield mesh, world
    for child in prim.GetFilteredChildren(Usd.TraverseInstanceProxies(Usd.PrimIsActive)):
        yield from meshes(child, time, world)


def vector_area(points: Any, faces: list[Any]) -> Any:
    return sum(np.cross(points[face], np.roll(points[face], -1, axis=0)).sum(axis=0) for face in map(list, faces))


def plays(program: Program, name: str) -> str:
    stage, baked = Usd.Stage.Open(str(STAGES / f"{name}.usda")), program.bake(STAGES / f"{name}.usda")
    manifest, step = baked.manifest, stage.GetTimeCodesPerSecond() / stage.GetFramesPerSecond()
    found = (manifest["mode"], [each["slot"] for each in manifest["materials"]], len(manifest["sources"]))
    require(found == EXPECTED[name] and manifest["fps"] == stage.GetFramesPerSecond(), (found, manifest["mode_reason"]))
    times = np.arange(stage.GetStartTimeCode(), stage.GetEndTimeCode() + 0.1, step)
    require(len(times) == manifest["frame_count"], manifest["frame_count"])
    # Skinning is baked only at the times that have a sample.
    for prim in (prim for prim in stage.Traverse() if prim.IsA(UsdSkel.Animation)):
        rotations = UsdSkel.Animation(prim).GetRotationsAttr()
        for time, value in [(time, rotations.Get(time)) for time in times]:
            rotations.Set(value, time)
        UsdSkel.BakeSkinning(stage.Traverse())
    axes = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]) if UsdGeom.GetStageUpAxis(stage) == "Z" else np.eye(3)
    for frame, time in enumerate(times):
        truth, area = [], np.zeros(3)
        for mesh, world in meshes(stage.GetPseudoRoot(), time, np.eye(4)):
            points = np.array(mesh.GetPointsAttr().Get(time)) @ world[:3, :3] + world[3, :3]
            truth.append(points @ axes * UsdGeom.GetStageMetersPerUnit(stage))
            ends = np.cumsum(mesh.GetFaceVertexCountsAttr().Get(time))[:-1]
            sign = np.sign(np.linalg.det(world)) * (-1 if mesh.GetOrientationAttr().Get() == "leftHanded" else 1)
            area += sign * vector_area(truth[-1], np.split(np.array(mesh.GetFaceVertexIndicesAttr().Get(time)), ends))
        points, faces = baked.pose(frame)
        miss = distance(points, np.concatenate(truth))
        require(miss < 5e-4, f"frame {frame} is {miss} off")
        require(np.linalg.norm(vector_area(points, faces) - area) < 0.01 * np.linalg.norm(area), "faces are inside out")
    return f"{len(times)} frames"


def checks(program: Program) -> Iterator[tuple[str, Callable[[], str]]]:
    for name in EXPECTED:
        yield f"{name}.usda", partial(plays, program, name)
