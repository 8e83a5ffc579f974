"""Compares triangles with spheres, cones, cylinders and capsules, which may be cut up in any way."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from program import Triangles
from scene import ANY_MATERIAL, Round
from scipy.spatial import KDTree

# Pixar's own ten segments leave about 0.93 of a sphere.
LEAST_AREA = 0.85


def closest(profile: Any, points: Any) -> Any:
    flat = np.c_[np.hypot(points[:, 0], points[:, 1]), points[:, 2]][:, None]
    starts, steps = profile[:-1], np.diff(profile, axis=0)
    shares = np.clip(((flat - starts) * steps).sum(axis=2) / np.maximum((steps**2).sum(axis=1), 1e-300), 0, 1)
    feet = starts + shares[..., None] * steps
    radius, height = feet[np.arange(len(feet)), ((feet - flat) ** 2).sum(axis=2).argmin(axis=1)].T
    angle = np.arctan2(points[:, 1], points[:, 0])
    return np.c_[radius * np.cos(angle), radius * np.sin(angle), height]


def lying_on(
    rounds: list[Round], baked: Triangles, tolerance: float, colour_tolerance: float, slot_name: Callable[[str], str]
) -> tuple[Any, list[tuple[str, str, str]]]:
    """Which triangles lie on a shape, and the aspect, detail and name of each shape that is wrong."""
    taken, faults = np.zeros(len(baked.positions), bool), []
    firsts = KDTree(baked.positions[:, 0]) if rounds else None
    for shape in rounds:
        linear, origin = shape.matrix[:3, :3], shape.matrix[3, :3]
        lengths = np.linalg.norm(np.diff(shape.profile, axis=0), axis=1)
        whole = abs(np.pi * ((shape.profile[1:, 0] + shape.profile[:-1, 0]) * lengths).sum())
        if np.linalg.matrix_rank(linear) < 3 or not whole:
            continue
        reach = np.linalg.norm(shape.profile, axis=1).max() * np.linalg.norm(linear, 2) + tolerance
        near = np.array(firsts.query_ball_point(origin, reach), int)
        local = (baked.positions[near] - origin) @ np.linalg.inv(linear)
        points, numbers = np.unique(local.reshape(-1, 3), axis=0, return_inverse=True)
        misses = np.linalg.norm((closest(shape.profile, points) - points) @ linear, axis=1)
        is_on = (misses[numbers].reshape(-1, 3) <= tolerance).all(axis=1)
        near, local = near[is_on], local[is_on]
        # A thinner cylinder has all its points on the caps too, but none on the rims.
        rims = shape.profile[1:-1] if len(shape.profile) == 4 else ()
        gaps = (np.linalg.norm((closest(np.array([rim, rim]), points) - points) @ linear, axis=1) for rim in rims)
        has_rims = all(gap.min(initial=np.inf) <= tolerance for gap in gaps)
        taken[near] = True
        vectors = np.cross(local[:, 1] - local[:, 0], local[:, 2] - local[:, 0]) / 2 * np.sign(np.linalg.det(linear))
        shares = np.linalg.norm(vectors, axis=1) / whole
        colour = np.ones(3) if shape.colours is None else shape.colours[0]
        is_right = {
            "positions": np.full(len(near), has_rims),
            "winding": (vectors * local.mean(axis=1)).sum(axis=1) > 0,
            "colours": ~(np.abs(np.arcsinh(baked.colours[near]) - np.arcsinh(colour)) > colour_tolerance).any(
                axis=(1, 2)
            ),
            "materials": (baked.materials[near] == slot_name(shape.materials)) | (shape.materials == ANY_MATERIAL),
        }
        for aspect, right in is_right.items():
            if (share := shares[right].sum()) < LEAST_AREA:
                faults.append((aspect, f"right on only {share:.0%} of the shape", shape.name))
                break
    return taken, faults
