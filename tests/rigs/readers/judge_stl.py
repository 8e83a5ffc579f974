"""STL, by numpy-stl."""

from __future__ import annotations

import struct
from pathlib import Path

import numpy as np
import stl
from scene import ANY_MATERIAL, Mesh, Pose, Survey, UnreadableError


class File:
    def __init__(self, path: Path) -> None:
        try:
            self.solids = list(stl.Mesh.from_multi_file(str(path), calculate_normals=False))
        except (AssertionError, RuntimeError, ValueError, struct.error):
            # That call takes only text, and a binary file may start with `solid` too.
            try:
                self.solids = [stl.Mesh.from_file(str(path), calculate_normals=False)]
            except (AssertionError, RuntimeError, ValueError, TypeError, struct.error) as error:
                raise UnreadableError(str(error)) from error

    def survey(self) -> Survey:
        return Survey()

    def pose(self, _: float) -> Pose:
        pose: Pose = []
        for solid in self.solids:
            corners = solid.vectors.reshape(-1, 3).astype(float)
            # Programs disagree on the colours in a facet's spare bytes.
            colours = np.full(corners.shape, np.nan) if solid.attr.any() else None
            pose.append(Mesh("the file", corners, np.full(len(solid), 3), colours=colours, materials=ANY_MATERIAL))
        return pose
