"""glTF, by three.js. Khronos's validator says whether a file is valid, since three.js reads almost anything."""

from __future__ import annotations

import functools
import json
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import records
from scene import NO_MATERIAL, Mesh, Pose, Survey, UnreadableError, check_topology, first_clip, unit


@functools.cache
def node() -> subprocess.Popen[bytes]:
    script = Path(__file__).with_suffix(".js")
    process = subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    if process.stdout.readline() != b"ready\n":
        raise RuntimeError("three.js does not start; run `npm ci`")
    return process


def ask(first: str, **request: object) -> list[dict[str, Any]]:
    process = node()
    process.stdin.write(json.dumps(request).encode() + b"\n")
    process.stdin.flush()
    if not (length := process.stdout.readline()):
        node.cache_clear()
        raise UnreadableError("the judge crashed")
    found = records.groups(process.stdout.read(int(length)), first)
    if "error" in found[0]:
        raise UnreadableError(found[0]["error"])
    return found


def uvs(own: dict[str, Any]) -> Any:
    """By the formula of KHR_texture_transform, and with V upwards."""
    across, down, angle, *offset = own.get("uv_transform", (1, 1, 0, 0, 0))
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return (own["uvs"].reshape(-1, 2) * [across, down] @ turn + offset) * [1, -1] + [0, 1]


def flat(mesh: Mesh) -> Mesh:
    a, b, c = mesh.positions.reshape(-1, 3, 3).transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    # A sliver's direction is mostly rounding.
    normals[np.linalg.norm(normals, axis=1) < 0.01 * ((b - a) ** 2 + (c - a) ** 2).sum(axis=1)] = np.nan
    return replace(mesh, implied_normals=np.repeat(unit(normals), 3, axis=0))


def instances(own: dict[str, Any]) -> Iterator[Mesh]:
    points = own["points"].reshape(-1, 3)
    corners = own.get("corners", np.arange(len(points))).astype(int)
    sizes = None if own["are_particles"][0] else np.full(len(corners) // 3, 3)
    corners = corners if sizes is None else corners[: sizes.sum()]
    check_topology(own["mesh"], np.array([len(corners)]), corners, len(points))
    values = {name: own[name].reshape(-1, 3) for name in ("normals", "colours") if name in own}
    values |= {"uvs": uvs(own)} if "uvs" in own else {}
    if any(len(each) != len(points) for each in values.values()):
        raise UnreadableError(f"the attributes of {own['mesh']} differ in length")
    mesh = Mesh(own["mesh"], points, sizes, materials=own.get("material", NO_MATERIAL), **values).with_corners(corners)
    if "skin" in own:
        skin = own["skin"].reshape(-1, 4, 4)[corners]
        # The last element is the sum of the weights.
        skin = skin / skin[:, 3:, 3:]
        yield mesh.skinned(np.einsum("ni,nij->nj", mesh.positions, skin[:, :3, :3]) + skin[:, 3, :3], skin[:, :3, :3])
        return
    for number, matrix in enumerate(own.get("matrix*", ())):
        placed = mesh.moved(matrix.reshape(4, 4))
        if "tints" in own:
            colours = np.ones((len(corners), 3)) if placed.colours is None else placed.colours
            placed = replace(placed, colours=colours * own["tints"].reshape(-1, 3)[number])
        yield placed


class File:
    def __init__(self, path: Path) -> None:
        self.facts, *self.animations = ask("animation", path=str(path))
        self.playing = first_clip([set(own.get("target*", ())) for own in self.animations])

    def survey(self) -> Survey:
        spans = [span for number in self.playing for span in self.animations[number].get("span*", ())] or [0]
        return Survey(np.min(spans), np.max(spans), flaw=self.facts.get("flaw", ""))

    def pose(self, time: float) -> Pose:
        found = ask("mesh", time=time, playing=self.playing)[1:]
        return [flat(mesh) if "is_flat" in own else mesh for own in found for mesh in instances(own)]
