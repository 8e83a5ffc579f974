"""Alembic, by its own library."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import imath  # noqa: F401  The converters of its arrays must be there first.
import numpy as np
from alembic3d import Abc, AbcGeom
from scene import (
    ANY_MATERIAL,
    NO_MATERIAL,
    Mesh,
    Pose,
    Survey,
    UnreadableError,
    check_topology,
    linear_from_srgb,
    spread,
    unit,
)

WRAP = Abc.WrapExistingFlag.kWrapExisting
SCOPES = {"con": "object", "uni": "face", "var": "point", "vtx": "point", "fvr": "corner"}
MAX_UNITS = {"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000, "in": 0.0254, "ft": 0.3048, "mi": 1609.344}
SAME_TIME = 1e-5


@contextmanager
def reading() -> Iterator[None]:
    """The library reads on demand, so any call may find damage."""
    try:
        yield
    except (RuntimeError, UnicodeDecodeError) as error:
        raise UnreadableError(str(error)) from error


def array(values: Any) -> Any:
    if values is None or len(values) == 0:
        return np.zeros(0)
    try:
        return np.array(memoryview(values), float)
    except (TypeError, ValueError, BufferError):
        # Colours have no buffer.
        items = (values[index] for index in range(len(values)))
        return np.array([[v[i] for i in range(len(v))] if hasattr(v, "__len__") else v for v in items], float)


def members(compound: Any) -> dict[str, Any]:
    if compound is None or not compound.valid() or not compound.isCompound():
        return {}
    return {header.getName(): compound.getProperty(header.getName()) for header in compound.propertyheaders}


def times_of(own: Any) -> Any:
    sampling = own.getTimeSampling()
    return np.array([sampling.getSampleTime(index) for index in range(own.getNumSamples())])


def leaves(compound: Any) -> Iterator[Any]:
    for name, own in members(compound).items():
        if name not in (".userProperties", ".selfBnds", ".childBnds"):
            yield from leaves(own) if own.isCompound() else [own]


def at(time: float) -> Any:
    return Abc.ISampleSelector(float(time))


def value(own: Any, time: float) -> Any:
    return array(own.getValue(at(time))) if own is not None and own.getNumSamples() else np.zeros(0)


def smooth_normals(points: Any, corners: Any, sizes: Any) -> Any:
    """Weighted by angle as in Blender, where weighting by area gives much the same."""
    starts = np.repeat(np.cumsum(sizes) - sizes, sizes)
    own, count = np.arange(len(corners)) - starts, np.repeat(sizes, sizes)
    before, after = (points[corners[starts + (own + step) % count]] - points[corners] for step in (-1, 1))
    faces = np.repeat(np.arange(len(sizes)), sizes)
    areas = np.zeros((len(sizes), 3))
    np.add.at(areas, faces, np.cross(points[corners], before))
    angles = np.arccos(np.clip((unit(before) * unit(after)).sum(axis=1), -1, 1))
    by_angle, by_area = np.zeros((2, len(points), 3))
    np.add.at(by_angle, corners, np.nan_to_num(unit(areas)[faces] * angles[:, None]))
    np.add.at(by_area, corners, areas[faces])
    by_angle = unit(by_angle)
    by_angle[~(np.linalg.norm(by_angle - unit(by_area), axis=1) < 0.1)] = np.nan
    return by_angle[corners]


class File:
    @reading()
    def __init__(self, path: Path) -> None:
        self.archive = Abc.IArchive(str(path))
        self.application = Abc.GetArchiveInfo(self.archive)["appName"]
        self.chains = list(self.below(self.archive.getTop(), []))
        units = members(self.archive.getTop().getProperties()).get("Units")
        self.metres = 0.01 if "AbcExport" in self.application and "Maya" in self.application else 1
        if units is not None:
            self.metres = MAX_UNITS.get(str(units.getValue()), self.metres)

    def below(self, parent: Any, chain: list[Any]) -> Iterator[list[Any]]:
        """Each mesh or set of points, after its ancestors."""
        for index in range(parent.getNumChildren()):
            own = parent.getChild(index)
            if any(kind.matches(own.getMetaData()) for kind in (AbcGeom.IPolyMesh, AbcGeom.ISubD, AbcGeom.IPoints)):
                yield [*chain, own]
            yield from self.below(own, [*chain, own])

    def flaws(self, parent: Any) -> Iterator[str]:
        """The library takes a transform's missing values for the defaults."""
        for own in map(parent.getChild, range(parent.getNumChildren())):
            stored = members(members(own.getProperties()).get(".xform")).get(".vals")
            if stored is not None and stored.isScalar():
                needed = AbcGeom.IXform(own, WRAP).getSchema().getValue().getNumOpChannels()
                if stored.getDataType().getExtent() < needed:
                    yield f"the operations of {own.getFullName()} need {needed} values"
            yield from self.flaws(own)

    @reading()
    def survey(self) -> Survey:
        flaw = next(self.flaws(self.archive.getTop()), "")
        objects = {own.getFullName(): own for chain in self.chains for own in chain}
        changing = {}
        for each in objects.values():
            for own in leaves(each.getProperties()):
                if own.getNumSamples() > 1 and not own.isConstant():
                    sampling = own.getTimeSampling()
                    key = (own.getNumSamples(), str(sampling.getTimeSamplingType()), tuple(sampling.getStoredTimes()))
                    changing[key] = own
        if not changing:
            return Survey(flaw=flaw)
        lists = [times_of(own) for own in changing.values()]
        instants = np.unique(np.concatenate(lists))
        start, end = instants[0], instants[-1]
        for times in lists:
            after = times[np.minimum(np.searchsorted(times, instants - SAME_TIME), len(times) - 1)]
            instants = instants[(after < instants + SAME_TIME) | (instants < times[0])]
        samplings = [own.getTimeSampling() for own in changing.values()]
        cycles = [np.ptp(list(own.getStoredTimes())) for own in samplings if own.getTimeSamplingType().isCyclic()]
        # The library's default sampling has one sample a second.
        counts_frames = all(np.allclose(np.diff(times), 1) for times in lists)
        return Survey(start, end, instants, max(cycles, default=0.0), counts_frames, flaw)

    @reading()
    def pose(self, time: float) -> Pose:
        return [mesh for chain in self.chains for mesh in self.placed(chain, time)]

    def placed(self, chain: list[Any], time: float) -> Iterator[Mesh]:
        world, visible = np.eye(4), True
        for own in chain:
            state = members(own.getProperties()).get("visible")
            if state is not None and state.getNumSamples() and (flag := int(state.getValue(at(time)))) >= 0:
                visible = flag > 0
            if AbcGeom.IXform.matches(own.getMetaData()):
                sample = AbcGeom.IXform(own, WRAP).getSchema().getValue(at(time))
                matrix = sample.getMatrix()
                local = np.array([[matrix[row][column] for column in range(4)] for row in range(4)])
                world = local @ world if sample.getInheritsXforms() else local
        if visible and (mesh := self.mesh(chain[-1], time)):
            yield mesh.moved(world @ np.diag([self.metres] * 3 + [1]))

    def mesh(self, own: Any, time: float) -> Mesh | None:
        schema = members(members(own.getProperties())[".geom"])
        custom = members(schema.get(".arbGeomParams"))
        points = value(schema.get("P"), time).reshape(-1, 3)
        sizes, corners = (value(schema.get(name), time).astype(int) for name in (".faceCounts", ".faceIndices"))
        counts = schema.get(".faceCounts")
        if counts is None or not any(len(counts.getValue(index)) for index in range(counts.getNumSamples())):
            sizes, corners = None, np.arange(len(points))
        elif len(sizes) and len(points):
            check_topology(own.getFullName(), sizes, corners, len(points))
        else:
            return None

        def param(found: Any, width: int) -> Any:
            if found is None or not len(points):
                return None
            parts = members(found)
            values = value(parts.get(".vals", found), time)
            if values.ndim == 1:
                extent = int(found.getMetaData().get("arrayExtent") or 1)
                values = values[: len(values) // extent * extent].reshape(-1, extent)
            indices = value(parts[".indices"], time).astype(int) if ".indices" in parts else np.arange(len(values))
            if values.shape[1] < width or (indices >= len(values)).any():
                return np.full((len(corners), width), np.nan)
            by_count = {1: "object", len(corners): "corner", len(points): "point"}.get(len(indices), "face")
            scope = SCOPES.get(found.getMetaData().get("geoScope"), by_count)
            return spread(values[indices, :width], scope, corners, sizes, len(points))

        colours = [p for p in custom.values() if p.getMetaData().get("interpretation") in ("rgb", "rgba")]
        current = [p for p in colours if p.getMetaData().get("mayaColorSet") == "1"]
        mesh = Mesh(own.getFullName(), points[corners], sizes)
        mesh.colours = param(custom.get("Cd", next(iter(current + colours), None)), 3)
        if mesh.colours is not None and "Blender" in self.application:
            # Its exporter divides byte colours by 255, and does not decode them.
            mesh.colours = linear_from_srgb(mesh.colours)
        if sizes is None:
            widths = param(schema.get(".widths"), 1)
            return mesh if widths is None else mesh.with_corners(widths[:, 0] != 0)
        mesh.normals = param(schema.get("N", custom.get("N")), 3)
        mesh.uvs = param(schema.get("uv", custom.get("uv", custom.get("st"))), 2)
        if mesh.normals is None and "Blender" in self.application:
            mesh.implied_normals = smooth_normals(points, corners, sizes)
        mesh.materials = np.full(len(sizes), NO_MATERIAL, object)
        taken = np.zeros(len(sizes), bool)
        for child in map(own.getChild, range(own.getNumChildren())):
            if AbcGeom.IFaceSet.matches(child.getMetaData()):
                faces = value(members(members(child.getProperties())[".faceset"]).get(".faces"), time).astype(int)
                faces = faces[(faces >= 0) & (faces < len(sizes))]
                mesh.materials[faces] = np.where(taken[faces], ANY_MATERIAL, child.getName())
                taken[faces] = True
        # Alembic's faces are clockwise.
        return mesh.without(value(schema.get(".holes"), time)).reversed()
