"""Bakes a source, and reads poses back through `vatkit decode`."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from play_corpus import require, run
from scipy.spatial import KDTree


def read_obj(path: Path) -> tuple[Any, list[list[int]]]:
    rows = [line.split() for line in path.read_text().splitlines() if line.strip()]
    points = np.array([row[1:4] for row in rows if row[0] == "v"], float)
    return points, [[int(corner.split("/")[0]) - 1 for corner in row[1:]] for row in rows if row[0] == "f"]


def distance(a: Any, b: Any) -> float:
    """The farthest that a point of either is from the other, as a share of the second's diagonal."""
    return max(KDTree(x).query(y)[0].max() for x, y in ((a, b), (b, a))) / np.linalg.norm(np.ptp(b, axis=0))


class Program:
    def __init__(self, path: Path, scratch: Path) -> None:
        self.path, self.scratch, self.count = path, scratch, 0

    def json(self, *arguments: object) -> Any:
        return json.loads(run(self.path, *arguments, "--json"))

    def refusal(self, source: Path) -> str:
        command = [self.path, "bake", source, "--out", self.scratch / "refused", "--json"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        require(done.returncode == 1, f"it was not refused: {done.stderr}")
        return json.loads(done.stdout)["error"]["message"]

    def bake(self, source: Path, *options: object) -> Baked:
        self.count += 1
        out = self.scratch / str(self.count)
        return Baked(self, out, self.json("bake", source, "--out", out, "--precision", "float", *options))


class Baked:
    def __init__(self, program: Program, out: Path, manifest: Any) -> None:
        self.program, self.out, self.manifest = program, out, manifest

    def pose(self, frame: float) -> tuple[Any, list[list[int]]]:
        self.program.json("decode", self.out, "--frame", frame, "--out", self.out / "pose.obj")
        return read_obj(self.out / "pose.obj")
