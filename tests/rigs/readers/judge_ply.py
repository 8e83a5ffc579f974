"""PLY, by plyfile."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from plyfile import PlyData, PlyParseError
from scene import Mesh, Pose, Survey, UnreadableError, check_topology, linear_from_srgb


def columns(table: Any, *spellings: str) -> Any:
    for names in map(str.split, spellings):
        if table is not None and set(names) <= set(table.dtype.names):
            return np.stack([table[name] for name in names], axis=1)
    return None


def colours(table: Any) -> Any:
    found = columns(table, "red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue")
    if found is None or found.dtype.kind == "f":
        return found
    # A wider type seldom means a wider range.
    return linear_from_srgb(found / (65535 if found.dtype == np.uint16 else 255))


def triangles(strips: Any) -> list[Any]:
    found = []
    for strip in strips:
        for run in np.split(strip, np.flatnonzero(strip < 0)):
            run = run[run >= 0]
            found += [run[[i + i % 2, i + 1 - i % 2, i + 2]] for i in range(len(run) - 2)]
    return found


class File:
    def __init__(self, path: Path) -> None:
        try:
            self.tables = {element.name: element.data for element in PlyData.read(str(path), mmap=False).elements}
        except (PlyParseError, ValueError, OverflowError, MemoryError) as error:
            raise UnreadableError(str(error)) from error

    def survey(self) -> Survey:
        return Survey()

    def pose(self, _: float) -> Pose:
        vertices, faces = self.tables.get("vertex"), self.tables.get("face")
        if (points := columns(vertices, "x y z")) is None:
            return []
        mesh = Mesh("the file", points.astype(float), colours=colours(vertices))
        lists = columns(faces, "vertex_indices", "vertex_index")
        strips = columns(self.tables.get("tristrips"), "vertex_indices")
        polygons = [*(() if lists is None else lists[:, 0]), *(() if strips is None else triangles(strips[:, 0]))]
        if not polygons:
            return [mesh]
        sizes, corners = np.array([len(own) for own in polygons]), np.concatenate(polygons).astype(int)
        check_topology("the file", sizes, corners, len(points))
        mesh.normals, mesh.uvs = columns(vertices, "nx ny nz"), columns(vertices, "s t", "u v", "texture_u texture_v")
        mesh = mesh.with_corners(corners, sizes=sizes)
        if (uvs := columns(faces, "texcoord")) is not None and sum(map(len, uvs[:, 0])) == 2 * len(corners):
            mesh.uvs = np.concatenate(uvs[:, 0]).reshape(-1, 2)
        if mesh.colours is None and (own := colours(faces)) is not None and len(own) == len(sizes):
            mesh.colours = np.repeat(own, sizes, axis=0)
        return [mesh.moved(np.eye(4))]
