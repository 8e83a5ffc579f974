"""FBX and OBJ, by ufbx's own evaluation."""

from __future__ import annotations

import codecs
import functools
import hashlib
import os
import re
import subprocess
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import records
from scene import NO_MATERIAL, Mesh, Pose, Survey, UnreadableError, check_topology, first_clip, linear_from_srgb

SOURCE = Path(__file__).resolve().with_suffix(".c")
ROOT = SOURCE.parents[3]
TICKS = 46_186_158_000
MAYA_UNITS = {"millimeters": 0.001, "centimeters": 0.01, "meters": 1, "inches": 0.0254, "feet": 0.3048, "yards": 0.9144}
DIRECTIONS = np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1], [0, 0, 0]])


@functools.cache
def program() -> Path:
    """Built from the C source in the crate that cargo has downloaded."""
    packages = tomllib.loads((ROOT / "Cargo.lock").read_text())["package"]
    version = next(package["version"] for package in packages if package["name"] == "ufbx")
    built = ROOT / f".rig/judge_ufbx-{version}-{hashlib.sha256(SOURCE.read_bytes()).hexdigest()[:12]}"
    if not built.exists():
        cargo = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
        library = next(cargo.glob(f"registry/src/*/ufbx-{version}/ufbx/ufbx.c"), None)
        if not library:
            raise FileNotFoundError(f"the source of ufbx {version} is missing; run `cargo fetch`")
        built.parent.mkdir(exist_ok=True)
        staged = built.with_name(f"{built.name}-{os.getpid()}")
        subprocess.run(["cc", "-Og", "-I", library.parent, SOURCE, library, "-lm", "-o", staged], check=True)
        staged.replace(built)
    return built


def run(content: bytes, *arguments: object) -> bytes:
    done = subprocess.run([program(), *map(str, arguments)], input=content, capture_output=True, check=False)
    if done.returncode:
        raise UnreadableError(done.stderr.decode(errors="replace") or "the judge crashed")
    return done.stdout


def matrices(values: Any) -> Any:
    rows = values.reshape(-1, 4, 3)
    return np.concatenate([rows, np.broadcast_to([[0], [0], [0], [1]], (len(rows), 4, 1))], axis=2)


def pair(words: str, default: float) -> Any:
    return np.array([*words.split()[:2], default, default][:2], float)


def obj_text(content: bytes) -> bytes:
    """In the form that ufbx understands."""
    if content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)):
        content = content.decode("utf-16", errors="replace").encode()
    # By the specification, `usemtl` without a name ends a material. ufbx skips it.
    return re.sub(rb"(?m)^usemtl[ \t\r]*$", b"usemtl " + NO_MATERIAL.encode(), content)


class File:
    def __init__(self, path: Path) -> None:
        self.path, self.is_obj = path, path.suffix.lower() == ".obj"
        self.content = obj_text(path.read_bytes()) if self.is_obj else path.read_bytes()
        self.facts, *self.takes = records.groups(run(self.content, path), "take")
        if "missing" in self.facts:
            raise UnreadableError(f"its cache {self.facts['missing']} cannot be read")
        self.playing = first_clip([{curve[0] for curve in take.get("curve*", ())} for take in self.takes])
        self.space, writer = np.eye(4), self.facts["application"] + self.facts["creator"]
        if self.is_obj:
            writer = re.match(rb"(\s*#.*)*", self.content)[0].decode(errors="replace")
            if unit := re.search(r"This file uses (\w+) as units", writer):
                self.space[:3, :3] *= MAYA_UNITS[unit[1]]
        else:
            axes = DIRECTIONS[self.facts["axes"].astype(int)].T
            self.space[:3, :3] = (axes if np.linalg.det(axes) else np.eye(3)) * self.facts["metres"]
        self.writer, self.is_blenders = writer, "blender" in writer.lower()
        # These hold the colours of the screen, and write them as they are.
        self.is_srgb = self.is_blenders or (self.is_obj and bool(re.search("(?i)meshlab|zbrush", writer)))
        # In a file that names no program, the cluster's own matrices say that the node has moved since binding.
        self.skins_follow_nodes = "Maya" in writer or not writer

    @staticmethod
    def span(take: dict[str, Any]) -> tuple[float, float]:
        keys = np.array(take["curve*"])
        return tuple(take["span"]) if take["span"][1] > take["span"][0] else (keys[:, 1].min(), keys[:, 2].max())

    def survey(self) -> Survey:
        spans = [self.span(self.takes[number]) for number in self.playing] or self.facts.get("cache*", [(0, 0)])
        takes = {take["take"]: self.span(take) for take in self.takes if "curve*" in take}
        fps = self.facts["fps"][0] if self.facts["states_fps"][0] else None
        notes = {"fps": fps, "space": self.space, "takes": takes, "writer": self.writer}
        return Survey(np.min(spans), np.max(spans), flaw=self.facts.get("flaw", ""), notes=notes)

    def pose(self, time: float) -> Pose:
        # On a whole tick, so that a step key is not missed by a rounding.
        found = records.groups(run(self.content, self.path, round(time * TICKS) / TICKS, *self.playing), "mesh")[1:]
        if self.is_obj and not any((own["sizes"] > 2).any() for own in found):
            return self.bare_points()
        return [self.without_holes(own).moved(self.space) for own in found]

    def without_holes(self, own: dict[str, Any]) -> Mesh:
        return self.mesh(own).without(np.flatnonzero(own["holes"])) if own["holes"].any() else self.mesh(own)

    def bare_points(self) -> Pose:
        """ufbx keeps only the vertices that something uses."""
        count = len(re.findall(rb"(?m)^[ \t]*v[ \t]", self.content))
        text = self.content + b"\n" + b"".join(b"p %d\n" % (number + 1) for number in range(count))
        meshes = map(self.mesh, records.groups(run(text, self.path, 0), "mesh")[1:])
        return [Mesh(own.name, own.positions, colours=own.colours).moved(self.space) for own in meshes]

    def mesh(self, own: dict[str, Any]) -> Mesh:
        points, matrix = own["points"].reshape(-1, 3), matrices(own["matrix"])[0]
        sizes, corners = own["sizes"].astype(int), own["corners"].astype(int)
        if not len(sizes):
            return Mesh(own["mesh"], points[:0] if self.is_obj else points).moved(matrix)
        check_topology(own["mesh"], sizes, corners, len(points))
        mesh = Mesh("the file" if self.is_obj else own["mesh"], points[corners], sizes)
        mesh.normals = own["normals"].reshape(-1, 3) if "normals" in own else None
        if "colours" in own:
            colours = own["colours"].reshape(-1, 4)
            mesh.colours = linear_from_srgb(colours[:, :3]) if self.is_srgb else colours[:, :3].copy()
            if self.is_obj:
                # ufbx gives a vertex without a colour an alpha of 0.
                mesh.colours[(colours == 0).all(axis=1)] = np.nan
        self.dress(mesh, own)
        if "skin" not in own:
            return mesh.moved(matrix)
        positions, skin = mesh.positions, matrices(own["skin"])[corners]
        if self.skins_follow_nodes and "bind" in own:
            # Maya adds what the node has moved since binding, which ufbx leaves to its caller.
            since = np.linalg.pinv(matrices(own["bind"])[0]) @ matrix
            weighted = own["weighted"][corners, None] > 0
            positions = np.where(weighted, positions @ since[:3, :3] + since[3, :3], positions)
            skin = np.where(weighted[..., None], skin @ since, skin)
        return mesh.skinned(positions, skin[:, :3, :3])

    def dress(self, mesh: Mesh, own: dict[str, Any]) -> None:
        slots = own["slots"] if len(own["slots"]) == len(mesh.sizes) else np.zeros(len(mesh.sizes))
        sets = [uvs.reshape(-1, 2) for uvs in own.get("uvs*", ())]
        mesh.materials, mesh.uvs = np.full(len(slots), NO_MATERIAL, object), sets[0].copy() if sets else None
        for slot, name in enumerate(own.get("material*", ())):
            mesh.materials[slots == slot] = name or NO_MATERIAL
            if sets:
                corners, wanted = np.repeat(slots == slot, mesh.sizes), own["uv_set*"][slot]
                uvs = sets[own["set*"].index(wanted) if wanted in own["set*"] else 0][corners]
                matrix = own["uv_matrix*"][slot].reshape(4, 3)
                linear = matrix[:2, :2]
                if self.is_blenders and not self.is_obj:
                    # Its exporter writes the reciprocal of a Mapping node's scale, and its angle negated, in radians.
                    cos, sin = np.cos(own["uv_rotation*"][slot][0]), -np.sin(own["uv_rotation*"][slot][0])
                    linear = np.array([[cos, sin], [-sin, cos]]) / own["uv_scaling*"][slot][:, None]
                uvs = uvs @ linear + matrix[3, :2]
                mesh.uvs[corners] = uvs * pair(own["mtl_scale*"][slot], 1) + pair(own["mtl_offset*"][slot], 0)
