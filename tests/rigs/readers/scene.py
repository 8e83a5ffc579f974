"""What a judge reports. Space is right-handed, Y-up and in metres; NaN marks what the file leaves open."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

NO_MATERIAL = "default"
# Starts the key of a material that has no name. Any slot of its own will do for it.
UNNAMED = "\1"
ANY_MATERIAL = ""
MOST_CORNERS = 5_000_000


class UnreadableError(Exception):
    """The judge cannot say what the file shows."""


@dataclass
class Survey:
    """A file's time line, in seconds."""

    start: float = 0.0
    end: float = 0.0
    # The only times at which the judge knows the pose, if it does not interpolate.
    instants: Any = None
    # How far the samples of one frame lie apart.
    shutter: float = 0.0
    # Whether the times are only the numbers of samples, for want of a rate.
    counts_frames: bool = False
    # Why the judge holds the file invalid, although it reads it.
    flaw: str = ""
    notes: dict[str, Any] = field(default_factory=dict)


@dataclass
class Mesh:
    """Polygons with values for each corner, counter-clockwise. Without `sizes` the corners are particles."""

    name: str
    positions: Any
    sizes: Any = None
    normals: Any = None
    # Normals that the file asks for without stating them.
    implied_normals: Any = None
    uvs: Any = None
    colours: Any = None
    # One name, or one for each face.
    materials: Any = NO_MATERIAL

    def with_corners(self, order: Any, **changes: Any) -> Mesh:
        names = ("positions", "normals", "implied_normals", "uvs", "colours")
        taken = {name: getattr(self, name)[order] for name in names if getattr(self, name) is not None}
        return replace(self, **taken, **changes)

    def reversed(self) -> Mesh:
        if self.sizes is None:
            return self
        ends = np.cumsum(self.sizes)
        return self.with_corners(np.repeat(2 * ends - self.sizes - 1, self.sizes) - np.arange(len(self.positions)))

    def without(self, faces: Any) -> Mesh:
        kept = ~np.isin(np.arange(len(self.sizes)), faces)
        materials = self.materials if isinstance(self.materials, str) else self.materials[kept]
        return self.with_corners(np.repeat(kept, self.sizes), sizes=self.sizes[kept], materials=materials)

    def moved(self, matrix: Any) -> Mesh:
        """By a 4 by 4 matrix for row vectors. A mirror keeps the outside out."""
        linear = matrix[:3, :3]
        mesh = replace(
            self,
            positions=self.positions @ linear + matrix[3, :3],
            normals=turned(self.normals, linear),
            implied_normals=turned(self.implied_normals, linear),
        )
        return mesh.reversed() if np.linalg.det(linear) < 0 else mesh

    def skinned(self, positions: Any, linear: Any) -> Mesh:
        """`linear` holds the 3 by 3 matrix of each corner."""
        normals = turned(self.normals, linear)
        if normals is not None:
            # Programs turn a normal by the blended matrix or by its inverse transpose.
            plain = unit(np.einsum("ni,nij->nj", self.normals, linear))
            normals[np.linalg.norm(plain - normals, axis=1) > 0.02] = np.nan
        mesh = replace(self, positions=positions, normals=normals)
        return mesh.reversed() if np.sign(np.linalg.det(linear)).sum() < 0 else mesh


@dataclass
class Round:
    """A convex surface of revolution: a `profile` of radii and heights, turned about Z."""

    name: str
    profile: Any
    matrix: Any
    colours: Any = None
    materials: str = NO_MATERIAL

    def moved(self, matrix: Any) -> Round:
        return replace(self, matrix=self.matrix @ matrix)


@dataclass
class Box:
    """All that is known of a file. The geometry may end short of it by `slack`, a share of the diagonal."""

    corners: Any
    slack: float


Pose = list[Mesh | Round | Box]


def unit(vectors: Any) -> Any:
    with np.errstate(all="ignore"):
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def turned(normals: Any, linear: Any) -> Any:
    if normals is None:
        return None
    cofactors = np.cross(linear[..., [1, 2, 0], :], linear[..., [2, 0, 1], :])
    sign = np.sign(np.linalg.det(linear))[..., None]
    return unit(np.einsum("...i,...ij->...j", normals, cofactors) * sign)


def linear_from_srgb(colours: Any) -> Any:
    return np.where(colours <= 0.04045, colours / 12.92, ((np.maximum(colours, 0) + 0.055) / 1.055) ** 2.4)


def spread(values: Any, scope: str, corners: Any, sizes: Any, point_count: int) -> Any:
    """From one value for the object, each face, each point or each corner, to each corner."""
    faces = np.repeat(np.arange(len(sizes)), sizes) if sizes is not None else np.zeros(len(corners), int)
    count, index = {
        "object": (1, np.zeros(len(corners), int)),
        "face": (1 if sizes is None else len(sizes), faces),
        "point": (point_count, corners),
        "corner": (len(corners), np.arange(len(corners))),
    }[scope]
    return values[index] if len(values) == count else np.full((len(corners), values.shape[1]), np.nan)


def check_topology(name: str, sizes: Any, corners: Any, point_count: int) -> None:
    if (sizes < 0).any() or sizes.sum() != len(corners) or ((corners < 0) | (corners >= point_count)).any():
        raise UnreadableError(f"the faces of {name} do not fit its points")


def first_clip(targets: list[set[Any]]) -> list[int]:
    """The first animation, and each later one that moves nothing which is moved already."""
    chosen: list[int] = []
    for number, own in enumerate(targets):
        if own and not any(own & targets[other] for other in chosen):
            chosen.append(number)
    return chosen
