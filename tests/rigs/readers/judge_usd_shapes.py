"""USD's simple shapes, as their schemas define them."""

from __future__ import annotations

from typing import Any

import numpy as np
from scene import Mesh, Round

# Turns that take Z to each axis.
AXES = {"X": np.eye(4)[[1, 2, 0, 3]], "Y": np.eye(4)[[2, 0, 1, 3]], "Z": np.eye(4)}
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) / 2


def capsule(bottom: float, top: float, height: float) -> Any:
    """A cut cone, with a ball that touches it at each rim."""
    slope = (bottom - top) / height if height else 0
    tangent = np.arctan(slope)
    halves = (
        (np.linspace(-np.pi / 2, tangent, 33), bottom / np.cos(tangent), -height / 2 - bottom * slope),
        (np.linspace(tangent, np.pi / 2, 33), top / np.cos(tangent), height / 2 - top * slope),
    )
    return np.concatenate([np.c_[r * np.cos(angles), r * np.sin(angles) + z] for angles, r, z in halves])


def of(prim: Any, time: float) -> Mesh | Round | None:
    def get(name: str) -> Any:
        return prim.GetAttribute(name).Get(time)

    kind, name = prim.GetTypeName(), str(prim.GetPath())
    if kind == "Cube":
        top = SQUARE + np.array([0, 0, 0.5])
        faces = [side @ turn[:3, :3] for turn in AXES.values() for side in (top, -top[::-1])]
        return Mesh(name, np.concatenate(faces) * abs(get("size")), np.full(6, 4))
    if kind == "Plane":
        # The width lies along X, or along Z if X is the axis.
        sides = [get("width"), get("length"), 0] if get("axis") == "Z" else [get("length"), get("width"), 0]
        return Mesh(name, SQUARE * sides, np.array([4])).moved(AXES[get("axis")])
    if kind == "Sphere":
        return Round(name, capsule(get("radius"), get("radius"), 0), np.eye(4))
    if kind not in ("Cone", "Cylinder", "Cylinder_1", "Capsule", "Capsule_1"):
        return None
    bottom, top = (get(radius if kind.endswith("_1") else "radius") for radius in ("radiusBottom", "radiusTop"))
    half = get("height") / 2
    profile = np.array([[0, -half], [bottom, -half], [0 if kind == "Cone" else top, half], [0, half]])
    if kind.startswith("Capsule"):
        profile = capsule(bottom, top, 2 * half)
    return Round(name, profile, AXES.get(get("axis"), AXES["Z"]))
