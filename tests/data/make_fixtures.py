"""Write the small Alembic fixtures beside this file, and in fixtures.json what PyAlembic reads from them.

The Rust tests have their own Alembic writer. These files hold vatkit's reader to Alembic's library too.
Needs the alembic3d package. The results are committed, so run this only to change them.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import imath
from alembic3d import Abc, AbcGeom
from alembic3d import AbcCoreAbstract as Core

HERE = Path(__file__).parent
FPS = 24
WRAP = Abc.WrapExistingFlag.kWrapExisting
Scope = AbcGeom.GeometryScope
Op = AbcGeom.XformOperationType
V = imath.V3d

WEDGE = [(0.0, 0.0, 0.0), (0.5, 0.0, 0.0), (0.0, 0.3, 0.0), (0.1, 0.1, 0.2)]
WEDGE_CORNERS = [0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0]


def array(kind: Any, values: Sequence[Any]) -> Any:
    result = kind(len(values))
    for index, value in enumerate(values):
        result[index] = value
    return result


def vectors(values: Sequence[tuple[float, ...]]) -> Any:
    return array(imath.V3fArray, [imath.V3f(*value) for value in values])


def wedge(parent: Any, name: str = "shape", sampling: int = 0, stretches: Sequence[float] = (1,)) -> Any:
    node = AbcGeom.OPolyMesh(parent, name, sampling)
    corners, sizes = array(imath.IntArray, WEDGE_CORNERS), array(imath.IntArray, [3] * 4)
    for stretch in stretches:
        # A sample only borrows its arrays, so they need names until it is written.
        points = vectors([(x * stretch, y, z) for x, y, z in WEDGE])
        node.getSchema().set(AbcGeom.OPolyMeshSchemaSample(points, corners, sizes))
    return node


def xform(parent: Any, name: str, sampling: int, stacks: Sequence[Sequence[Any]], inherits: bool = True) -> Any:
    """Each stack is one sample: a list of (operation, its arguments...)."""
    node = AbcGeom.OXform(parent, name, sampling)
    for stack in stacks:
        sample = AbcGeom.XformSample()
        for kind, *arguments in stack:
            sample.addOp(AbcGeom.XformOp(kind, 0), *arguments)
        sample.setInheritsXforms(inherits)
        node.getSchema().set(sample)
    return node


def move(x: float, y: float, z: float) -> tuple[Any, ...]:
    return Op.kTranslateOperation, V(x, y, z)


def uniform(archive: Any, fps: float = FPS, start: float = 1 / FPS) -> int:
    return int(archive.addTimeSampling(Core.TimeSampling(1 / fps, start)))


def listed(archive: Any, kind: Any, frames: Sequence[float]) -> int:
    times = Core.TimeVector()
    times[:] = [frame / FPS for frame in frames]
    return int(archive.addTimeSampling(Core.TimeSampling(kind, times)))


def transforms(archive: Any) -> None:
    top, sampling = archive.getTop(), uniform(archive)

    def animate(parent: Any, name: str, stack: Callable[[int], Sequence[Any]], inherits: bool = True) -> Any:
        node = xform(parent, name, sampling, [stack(t) for t in range(4)], inherits)
        wedge(node)
        return node

    def shear(t: int) -> Any:
        return imath.M44d(1, 0.1 * t, 0, 0, 0.3, 1, 0, 0, 0, 0.2, 1, 0, -1, 0.5, 0.1 * t, 1)

    outer = animate(
        top,
        "euler",
        lambda t: [
            move(1, 0.2 * t, -0.5),
            (Op.kRotateZOperation, 10.0 + 15 * t),
            (Op.kRotateYOperation, -40.0),
            (Op.kRotateXOperation, 25.0 * t),
            (Op.kScaleOperation, V(1, 1.5, 0.8)),
        ],
    )
    inner = animate(outer, "axis", lambda t: [(Op.kRotateOperation, V(1, 2, 3), 35.0 * t), move(0, 1, 0)])
    animate(inner, "matrix", lambda t: [(Op.kMatrixOperation, shear(t))])
    free = animate(inner, "free", lambda t: [move(-2, 0, 0.3 * t)], inherits=False)
    animate(free, "mirror", lambda _: [move(0, 1, 0), (Op.kScaleOperation, V(-1, 1, 1))])
    # Alembic stores neither the repeats before a change nor those after it.
    animate(top, "late", lambda t: [move(0, -1, 1 if t >= 2 else 0)])
    animate(top, "identity", lambda _: [])


def instances(archive: Any) -> None:
    top, sampling = archive.getTop(), uniform(archive)
    original = xform(top, "original", 0, [[move(0, 0, 0)]])
    spinner = xform(original, "spinner", sampling, [[(Op.kRotateYOperation, 20.0 * t)] for t in range(4)])
    shape = wedge(spinner)
    for index, (target, states) in enumerate([(spinner, [1, 0, 0, 1]), (shape, [0, -1, -1, 0])], start=1):
        holder = xform(top, f"copy{index}", sampling, [[move(index, 0.1 * t, 0)] for t in range(4)])
        holder.addChildInstance(target, "instance")
        visible = AbcGeom.CreateVisibilityProperty(holder, sampling)
        for state in states:
            visible.setValue(state)


def cyclic(archive: Any) -> None:
    offsets = [1, 1.1, 1.35]
    sampling = listed(archive, Core.TimeSamplingType(3, 1 / FPS), offsets)
    wedge(archive.getTop(), "shape", sampling, [cycle + offset for cycle in range(4) for offset in offsets][:-1])


def acyclic(archive: Any) -> None:
    sampling = listed(archive, Core.TimeSamplingType(Core.AcyclicFlag.kAcyclic), [1, 1.4, 3, 3.25, 6])
    wedge(archive.getTop(), "shape", sampling, [1, 2, 1.5, 3, 0.5])


def mixed_rates(archive: Any) -> None:
    top = archive.getTop()
    wedge(top, "slow", uniform(archive, 12), [1, 3, 2])
    wedge(xform(top, "fast", uniform(archive, 48), [[move(0, 1 + 0.02 * t * t, 0)] for t in range(9)]))
    wedge(xform(top, "brief", uniform(archive, 24, 2 / FPS), [[move(0, 0, 1 + t)] for t in range(2)]))


def no_rate(archive: Any) -> None:
    wedge(archive.getTop(), "shape", 0, [1, 2, 4])


def other_schemas(archive: Any) -> None:
    top, points = archive.getTop(), vectors(WEDGE)
    corners, sizes, strand = (array(imath.IntArray, values) for values in (WEDGE_CORNERS, [3] * 4, [4]))
    AbcGeom.OSubD(top, "cage").getSchema().set(AbcGeom.OSubDSchemaSample(points, corners, sizes))
    far = vectors([(x + 5, y, z) for x, y, z in WEDGE])
    AbcGeom.OCurves(top, "hair").getSchema().set(AbcGeom.OCurvesSchemaSample(far, strand))
    AbcGeom.OCamera(top, "lens").getSchema().set(AbcGeom.CameraSample())


def attributes(archive: Any) -> None:
    """Two triangles for each scope, plain and indexed."""
    counts = {"Constant": 1, "Uniform": 2, "Varying": 4, "Vertex": 4, "Facevarying": 6}
    corners, sizes = array(imath.IntArray, [0, 2, 1, 0, 3, 2]), array(imath.IntArray, [3, 3])
    for column, (name, count) in enumerate(counts.items()):
        for indexed in (False, True):
            scope, steps = getattr(Scope, f"k{name}Scope"), range(count + indexed)
            order = [array(imath.UnsignedIntArray, [count - i for i in range(count)])] if indexed else []
            points = vectors([(2 * column + x, 2 * indexed + y, 0) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))])
            uvs = array(imath.V2fArray, [imath.V2f(0.1 + 0.125 * i, 0.02 * i * i) for i in steps])
            normals = array(imath.V3fArray, [imath.V3f(0.1 * i - 0.2, 0.3, 1).normalized() for i in steps])
            colors = array(imath.C3fArray, [imath.Color3f(0.15 * i, 0.2 * column, 0.9 - 0.1 * i) for i in steps])
            schema = AbcGeom.OPolyMesh(archive.getTop(), name + "Indexed" * indexed).getSchema()
            sample = AbcGeom.OPolyMeshSchemaSample(points, corners, sizes)
            sample.setUVs(AbcGeom.OV2fGeomParamSample(uvs, *order, scope))
            sample.setNormals(AbcGeom.ON3fGeomParamSample(normals, *order, scope))
            schema.set(sample)
            color = AbcGeom.OC3fGeomParam(schema.getArbGeomParams(), "Cd", indexed, scope, 1)
            color.set(AbcGeom.OC3fGeomParamSample(colors, *order, scope))


def rounded(value: Any) -> list[float]:
    """Always three numbers, so that the tests need one parser."""
    return [round(value[i], 6) if i < len(value) else 0 for i in range(3)]


def bracket(schema: Any, time: float) -> tuple[Any, Any, float]:
    """The samples on either side of a time, and how far it is between them."""
    sampling, count = schema.getTimeSampling(), schema.getNumSamples()
    before = sampling.getFloorIndex(time + 1e-9, count)
    after = min(before + 1, count - 1)
    start, end = sampling.getSampleTime(before), sampling.getSampleTime(after)
    share = max(0.0, (time - start) / (end - start)) if end > start else 0.0
    # PyAlembic's selector reads any number as a time, never as an index.
    return schema.getValue(Abc.ISampleSelector(start)), schema.getValue(Abc.ISampleSelector(end)), share


def world_points(node: Any, time: float, world: Any, shown: bool = True) -> Iterator[list[float]]:
    state = int(AbcGeom.GetVisibility(node, Abc.ISampleSelector(time)))
    shown = bool(state) if state in (0, 1) else shown
    if AbcGeom.IXform.matches(node.getMetaData()):
        # Only translations fall between samples here, and those blend exactly as matrices.
        before, after, share = bracket(AbcGeom.IXform(node, WRAP).getSchema(), time)
        local = before.getMatrix() * (1 - share) + after.getMatrix() * share
        world = local * world if before.getInheritsXforms() else local
    for kind in (AbcGeom.IPolyMesh, AbcGeom.ISubD):
        if shown and kind.matches(node.getMetaData()):
            before, after, share = bracket(kind(node, WRAP).getSchema(), time)
            for a, b in zip(before.getPositions(), after.getPositions(), strict=True):
                yield rounded((V(a) * (1 - share) + V(b) * share) * world)
    for index in range(node.getNumChildren()):
        yield from world_points(node.getChild(index), time, world, shown)


def faces(top: Any) -> Iterator[dict[str, Any]]:
    for node in top.children:
        schema = AbcGeom.IPolyMesh(node, WRAP).getSchema()
        sample = schema.getValue()
        color = AbcGeom.IC3fGeomParam(schema.getArbGeomParams(), "Cd")
        params = {"uv": schema.getUVsParam(), "N": schema.getNormalsParam(), "Cd": color}
        corners = []
        for corner, point in enumerate(sample.getFaceIndices()):
            places = {Scope.kConstantScope: 0, Scope.kUniformScope: corner // 3, Scope.kFacevaryingScope: corner}
            values = {"P": rounded(sample.getPositions()[point])}
            for name, param in params.items():
                expanded = param.getExpandedValue()
                values[name] = rounded(expanded.getVals()[places.get(param.getScope(), point)])
            corners.append(values)
        for first in range(0, len(corners), 3):
            yield {"object": node.getName(), "corners": corners[first : first + 3]}


def main() -> None:
    def frames(count: int) -> list[float]:
        return [(1 + frame) / FPS for frame in range(count)]

    fixtures = {
        transforms: frames(4),
        instances: frames(4),
        cyclic: frames(4),
        acyclic: frames(6),
        mixed_rates: frames(5),
        no_rate: [0.0, 1.0, 2.0],
        other_schemas: [0.0],
        attributes: [],
    }
    lines = []
    for write, times in fixtures.items():
        path = str(HERE / f"{write.__name__}.abc")
        write(Abc.OArchive(path))
        archive = Abc.IArchive(path)
        top = archive.getTop()
        poses = [list(world_points(top, time, imath.M44d())) for time in times]
        expected = {"frames": poses} if times else {"faces": list(faces(top))}
        lines.append(f'"{write.__name__}": {json.dumps(expected)}')
    (HERE / "fixtures.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
