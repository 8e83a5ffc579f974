"""Compares a decoded pose with a judge's.

Each decoded triangle must join three corners of one polygon, in their order and with their values, and each polygon
must be filled by such triangles. So any way of cutting up a polygon passes.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from program import Triangles
from rounds import lying_on
from scene import ANY_MATERIAL, UNNAMED, Box, Mesh, Pose, Round, unit
from scipy.spatial import KDTree

# As a share of the diagonal.
POSITION = 0.003
# For each component. 0.05 is about 3°.
NORMAL, IMPLIED_NORMAL, UV, COLOUR = 0.05, 0.2, 0.002, 0.01
# A rigid piece may be 2% out of shape.
AREA = 0.05
# The corners of large polygons that one point is tried against.
MOST_NEAR = 64
ROTATIONS = [[0, 1, 2], [1, 2, 0], [2, 0, 1]]


@dataclass
class Difference:
    aspect: str
    detail: str
    objects: tuple[str, ...] = ()
    warning: str = ""


def tree(points: Any) -> KDTree:
    return KDTree(points, balanced_tree=False, compact_nodes=False)


def nearest(wanted: Any, among: Any) -> Any:
    """The index of a row that is within 1 in every column, or -1."""
    if not len(wanted) or not len(among):
        return np.full(len(wanted), -1)
    distances, indices = tree(among).query(wanted, p=np.inf, distance_upper_bound=1)
    return np.where(np.isfinite(distances), indices, -1)


def rows(values: Any) -> Any:
    return values.reshape(len(values), int(np.prod(values.shape[1:])))


def areas(triangles: Any) -> Any:
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def extremes(pose: Pose) -> Any:
    found = [np.zeros((0, 3))]
    for part in pose:
        if isinstance(part, Round):
            ring = [[x * r, y * r, z, 1] for r, z in part.profile for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
            found.append((np.array(ring) @ part.matrix)[:, :3])
        else:
            found.append(part.corners if isinstance(part, Box) else part.positions)
    return np.concatenate(found)


def diagonal(points: Any) -> float:
    return float(np.linalg.norm(np.ptp(points, axis=0))) if len(points) else 0.0


def is_surface(part: Mesh | Round | Box) -> bool:
    return isinstance(part, Round) or (isinstance(part, Mesh) and part.sizes is not None and (part.sizes > 2).any())


def slot_name(name: str) -> str:
    """As a decoded OBJ spells it."""
    return name if name.startswith(UNNAMED) else re.sub(r"[\s\x00-\x1f\x7f-\x9f\\#]", "_", name)


class Polygons:
    """All of a pose's, in one list."""

    def __init__(self, meshes: list[Mesh]) -> None:
        def joined(name: str, width: int, default: float) -> Any:
            values = ((getattr(mesh, name), len(mesh.positions)) for mesh in meshes)
            filled = [np.full((count, width), default) if own is None else own for own, count in values]
            return np.concatenate([np.zeros((0, width)), *filled])

        self.positions, self.colours = joined("positions", 3, 0), joined("colours", 3, 1)
        self.normals, self.uvs = joined("normals", 3, np.nan), joined("uvs", 2, np.nan)
        self.implied_normals = joined("implied_normals", 3, np.nan)
        sizes = [np.ones(len(mesh.positions), int) if mesh.sizes is None else mesh.sizes for mesh in meshes]
        self.sizes = np.concatenate([np.zeros(0, int), *sizes])
        self.starts, self.face_of = (
            np.cumsum(self.sizes) - self.sizes,
            np.repeat(np.arange(len(self.sizes)), self.sizes),
        )
        self.names = np.repeat(np.array([mesh.name for mesh in meshes], object), np.array([*map(len, sizes)], int))
        self.materials = np.empty(len(self.sizes), object)
        for mesh, end, own in zip(meshes, np.cumsum([*map(len, sizes)]), sizes, strict=True):
            self.materials[end - len(own) : end] = mesh.materials

    def objects(self, faces: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.names[faces]))

    @cached_property
    def following(self) -> Any:
        first = self.starts[self.face_of]
        return self.positions[first + (np.arange(len(first)) - first + 1) % self.sizes[self.face_of]]

    @cached_property
    def vector_areas(self) -> Any:
        vectors, firsts = np.zeros((len(self.sizes), 3)), self.positions[self.starts[self.face_of]]
        np.add.at(vectors, self.face_of, areas(np.stack([firsts, self.positions, self.following], axis=1)))
        return vectors

    @cached_property
    def laps(self) -> Any:
        """How often each outline goes round the same edges."""
        large = self.sizes[self.face_of] > 5
        edges = np.unique(np.c_[self.face_of, self.positions, self.following][large], axis=0)
        distinct = np.bincount(edges[:, 0].astype(int), minlength=len(self.sizes))
        return np.where(distinct > 0, self.sizes // np.maximum(distinct, 1), 1)

    def areas(self, noise: float) -> Any:
        """0 for a polygon that single floats may leave without any."""
        outlines = np.bincount(self.face_of, np.linalg.norm(self.following - self.positions, axis=1), len(self.sizes))
        sizes = np.linalg.norm(self.vector_areas, axis=1)
        return np.where(sizes > noise * outlines, sizes, 0)

    def triples(self, triangles: Any, tolerance: float, noise: float) -> Any:
        """The corners of each triangle that a polygon could be cut into; for a large one, of those near `triangles`."""
        small = [
            self.starts[self.sizes == size, None] + triple
            for size in (3, 4)
            for triple in itertools.combinations(range(size), 3)
        ]
        large, found = np.flatnonzero(self.sizes[self.face_of] > 4), set()
        if len(large) and len(triangles):
            points, numbers = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
            corners = tree(self.positions[large])
            # No corner is farther off than the worst one. The whole tolerance would take in most of a fine mesh.
            distances = tree(self.positions).query(points, distance_upper_bound=2 * tolerance)[0]
            reach = 2 * distances[np.isfinite(distances)].max(initial=0) + noise
            near: list[dict[int, list[int]]] = [{} for _ in points]
            for by_face, ball in zip(
                near, corners.query(points, MOST_NEAR, distance_upper_bound=reach)[1], strict=True
            ):
                for corner in large[ball[ball < len(large)]]:
                    by_face.setdefault(self.face_of[corner], []).append(corner)
            for a, b, c in ([near[number] for number in own] for own in numbers.reshape(-1, 3)):
                for face in a.keys() & b.keys() & c.keys():
                    found.update(tuple(sorted(own)) for own in itertools.product(a[face][:4], b[face][:4], c[face][:4]))
        ordered = np.array(sorted(found), int).reshape(-1, 3)
        # Where an outline crosses itself, a triangle faces the right way with its corners out of order.
        facing = (areas(self.positions[ordered]) * self.vector_areas[self.face_of[ordered[:, 0]]]).sum(axis=1)
        return np.concatenate([*small, ordered, ordered[facing < 0, ::-1]])


def agreeing(own: Any, other: Any, own_values: Any, other_values: Any, partners: Any) -> Any:
    """Which rows have one of the other side at their place and with their values. NaN on either side is any value."""
    is_open, other_is_open = (~np.isfinite(values).all(axis=1) for values in (own_values, other_values))
    agrees = (partners < 0) | is_open
    with np.errstate(invalid="ignore"):
        agrees |= other_is_open[partners] | (np.abs(own_values - other_values[partners]) <= 1).all(axis=1)
    # The partner is only the nearest, and another may coincide with it.
    if not agrees.all():
        left = np.flatnonzero(~agrees)
        stated = np.c_[other, other_values][~other_is_open]
        agrees[left] = nearest(np.c_[own[left], own_values[left]], stated) >= 0
        agrees[left] |= nearest(own[left], other[other_is_open]) >= 0
    return agrees


def numbered(wanted: Any, baked: Any, partners: Any) -> tuple[Any, Any]:
    """Numbers for the materials of both sides, far enough apart to differ. One without a name claims a free slot."""
    slots = {name: slot_name(name) for name in set(wanted)}
    for (name, slot), _ in Counter(
        zip(wanted[partners >= 0], baked[partners[partners >= 0]], strict=True)
    ).most_common():
        if slots[name].startswith(UNNAMED) and slot not in slots.values():
            slots[name] = slot
    codes = {slot: 10.0 * number for number, slot in enumerate({*slots.values(), *baked})} | {ANY_MATERIAL: np.nan}
    return np.array([codes[slots[name]] for name in wanted]), np.array([codes[slot] for slot in baked])


def where(wanted: Any, baked: Any) -> str:
    def box(points: Any) -> str:
        sides = zip(points.min(axis=0), points.max(axis=0), strict=True) if len(points) else ()
        return ", ".join(f"{low:.4g}..{high:.4g}" for low, high in sides) or "nothing"

    return f"{box(baked.reshape(-1, 3))} against {box(wanted)}"


def compare_surfaces(pose: Pose, baked: Triangles, tolerance: float, noise: float) -> Iterator[Difference]:
    wanted = Polygons([part for part in pose if isinstance(part, Mesh)])
    triples = wanted.triples(baked.positions, tolerance, noise)
    faces, needed = wanted.face_of[triples[:, 0]], wanted.areas(noise)
    sizes = np.linalg.norm(areas(wanted.positions[triples]), axis=1)

    def rotated(values: Any) -> Any:
        return rows(values[:, ROTATIONS].reshape(len(values) * 3, *values.shape[1:]))

    def unfilled(present: Any) -> Any:
        # Laps coincide, so only the whole area shows that all are there.
        return np.bincount(faces, sizes * present, len(needed)) < needed / wanted.laps * (1 - AREA)

    theirs, ours = rows(wanted.positions[triples]) / tolerance, rotated(baked.positions) / tolerance
    of_ours, of_theirs = nearest(ours, theirs), nearest(theirs, ours)
    on_polygons = (of_ours >= 0).reshape(-1, 3).any(axis=1)
    on_rounds, faults = lying_on(
        [part for part in pose if isinstance(part, Round)], baked, tolerance, COLOUR, slot_name
    )
    yield from (Difference(aspect, detail, (name,)) for aspect, detail, name in faults)
    stray, missing = ~(on_polygons | on_rounds), unfilled(of_theirs >= 0)
    if stray.any() or missing.any():
        backwards = (nearest(rotated(baked.positions[stray, ::-1]) / tolerance, theirs) >= 0).reshape(-1, 3).any(axis=1)
        if stray.any() and backwards.all():
            yield Difference("winding", f"{stray.sum()} triangles are inside out", wanted.objects(missing))
        else:
            detail = f"{stray.sum()} of {len(stray)} triangles are astray and {missing.sum()} faces missing"
            yield Difference(
                "positions", f"{detail}; {where(extremes(pose), baked.positions)}", wanted.objects(missing)
            )
        return
    # Faces that coincide hide each other's absence.
    area = np.linalg.norm(areas(baked.positions[on_polygons]), axis=1).sum()
    least, most = needed.sum(), (sizes * wanted.laps[faces])[of_theirs >= 0].sum()
    blur = noise * np.linalg.norm(baked.positions - baked.positions[:, ROTATIONS[1]], axis=2).sum()
    if area + blur < least * (1 - AREA) or (area - blur > most * (1 + AREA) + tolerance**2 and not on_rounds.any()):
        yield Difference("positions", f"the surface has an area of {area:.4g}, not {least:.4g}")

    baked_materials = np.repeat(baked.materials, 3)
    codes = numbered(wanted.materials[faces], baked_materials, of_theirs)
    normals = rotated(np.nan_to_num(unit(baked.normals)))
    for aspect, allowed, their_values, our_values in (
        ("normals", NORMAL, rows(unit(wanted.normals)[triples]), normals),
        ("normals", IMPLIED_NORMAL, rows(wanted.implied_normals[triples]), normals),
        ("UVs", UV, rows(wanted.uvs[triples]), rotated(baked.uvs)),
        # Bright colours are kept to a share of their value.
        ("colours", COLOUR, rows(np.arcsinh(wanted.colours[triples])), rotated(np.arcsinh(baked.colours))),
        ("materials", 1, codes[0][:, None], codes[1][:, None]),
    ):
        if not len(ours) or not len(theirs):
            break
        their_values, our_values = their_values / allowed, np.nan_to_num(our_values, nan=1e9) / allowed
        right = agreeing(ours, theirs, our_values, their_values, of_ours) & (of_ours >= 0)
        wrong = on_polygons & ~on_rounds & ~right.reshape(-1, 3).any(axis=1)
        met = agreeing(theirs, ours, their_values, our_values, of_theirs)
        at_fault = unfilled(met & (of_theirs >= 0))
        at_fault[faces[of_ours.reshape(-1, 3)[wrong].max(axis=1)]] = True
        if at_fault.any():
            first = np.argmax(at_fault[faces] & ~met)
            pair = baked_materials[of_theirs[first]], wanted.materials[faces[first]]
            if aspect != "materials":
                values = [own.reshape(3, -1) * allowed for own in (our_values[of_theirs[first]], their_values[first])]
                corner = np.abs(values[0] - values[1]).max(axis=1).argmax()
                pair = [(np.sinh(own) if aspect == "colours" else own)[corner].round(3).tolist() for own in values]
            detail = f"{at_fault.sum()} of {len(at_fault)} faces, as {pair[0]!r} for {pair[1]!r}"
            yield Difference(aspect, detail, wanted.objects(at_fault))


def centres(cards: Triangles) -> Any:
    """A card is a square, so its centre halves the longest edge of either triangle."""
    ends = cards.positions[:, ROTATIONS[1]]
    longest = np.linalg.norm(ends - cards.positions, axis=2).argmax(axis=1)
    return ((cards.positions + ends) / 2)[np.arange(len(longest)), longest]


def compare_particles(pose: Pose, cards: Triangles, tolerance: float) -> Iterator[Difference]:
    wanted = Polygons([part for part in pose if isinstance(part, Mesh) and part.sizes is None])
    theirs, ours = wanted.positions / tolerance, centres(cards) / tolerance
    of_theirs, of_ours = nearest(theirs, ours), nearest(ours, theirs)
    if (of_theirs < 0).any() or (of_ours < 0).any():
        detail = f"{(of_ours < 0).sum() // 2} cards are astray and {(of_theirs < 0).sum()} points missing"
        yield Difference(
            "positions", f"{detail}; {where(wanted.positions, centres(cards))}", wanted.objects(of_theirs < 0)
        )
    elif len(theirs):
        colours = [np.arcsinh(own) / COLOUR for own in (wanted.colours, cards.colours[:, 0])]
        if (wrong := ~agreeing(theirs, ours, *colours, of_theirs)).any():
            yield Difference("colours", f"{wrong.sum()} of {len(wrong)} points", wanted.objects(wrong))


def compare_box(box: Box, points: Any, tolerance: float) -> Iterator[Difference]:
    # Faces without any size show nothing.
    fits = not len(points) and not diagonal(box.corners)
    if len(points):
        inside = np.array([points.min(axis=0) - box.corners[0], box.corners[1] - points.max(axis=0)])
        fits = inside.min() >= -tolerance and inside.max() <= tolerance + box.slack * diagonal(box.corners)
    if not fits:
        yield Difference("positions", where(box.corners, points))


def compare(pose: Pose, baked: Triangles, size: float, as_sprites: bool) -> list[Difference]:
    """`size` is the diagonal that positions are measured against."""
    reach = np.abs(baked.positions if as_sprites else extremes(pose)).max(initial=1e-30)
    noise = 4 * np.finfo(np.float32).eps * max(reach, size)
    tolerance = POSITION * size + noise
    if not np.isfinite(baked.positions).all():
        return [Difference("positions", "some are not finite")]
    if pose and isinstance(pose[0], Box):
        return list(compare_box(pose[0], centres(baked) if as_sprites else baked.positions.reshape(-1, 3), tolerance))
    if as_sprites and not any(map(is_surface, pose)):
        return list(compare_particles(pose, baked, tolerance))
    return list(compare_surfaces([part for part in pose if is_surface(part)], baked, tolerance, noise))
