"""Draws this folder's pictures from decoded bakes: draw.py VATKIT CACHES."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

SIZE = 720
Triangles = NDArray[np.float64]


def decoded(frame: str, *arguments: str) -> Triangles:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.argv[1], "bake", *arguments, "--out", f"{folder}/bake"], check=True)
        subprocess.run(
            [sys.argv[1], "decode", f"{folder}/bake", "--frame", frame, "--out", f"{folder}/a.obj"], check=True
        )
        rows = [line.split() for line in Path(folder, "a.obj").read_text().splitlines()]
    points = np.array([row[1:4] for row in rows if row[:1] == ["v"]], float)
    faces = [[int(corner.split("/")[0]) - 1 for corner in row[1:]] for row in rows if row[:1] == ["f"]]
    return np.asarray(points[np.array(faces)], np.float64)


def draw(name: str, panels: dict[str, Triangles], cut: bool) -> None:
    """Looks along Z. `cut` draws the outline where Z is 0, over the far half."""
    points = np.concatenate(list(panels.values())).reshape(-1, 3)
    middle, extent = (points.max(0) + points.min(0)) * [0.5, 0.5, 0], np.ptp(points, axis=0)
    image = Image.new("RGB", (SIZE * len(panels), SIZE), "white")
    pen = ImageDraw.Draw(image)
    for number, (label, triangles) in enumerate(panels.items()):
        view = ((triangles - middle) * 0.85 * SIZE / extent.max()) * [1, -1, 1]
        view += [SIZE * (number + 0.5), SIZE / 2, 0.01]
        for corners in sorted(view, key=lambda corners: corners[:, 2].sum()):
            normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
            shade = int(170 + 75 * abs(normal[2]) / (np.linalg.norm(normal) + 1e-9))
            if not cut or corners[:, 2].mean() < 0:
                pen.polygon(corners[:, :2].ravel().tolist(), (shade,) * 3, (shade - 50,) * 3)
        for corners in view if cut else []:
            edges = [(a, b) for a, b in zip(corners, np.roll(corners, 1, 0), strict=True) if a[2] * b[2] < 0]
            pen.line([tuple((a + (b - a) * a[2] / (a[2] - b[2]))[:2]) for a, b in edges], "crimson", 4)
        pen.text((SIZE * number + 20, 10), label, "black", font_size=30)
    image.reduce(2).quantize(32).save(Path(__file__).with_name(name), optimize=True)


arm = f"{sys.argv[2]}/arm"
sleeve = [f"{arm}.fbx", "--garment", f"{sys.argv[2]}/sleeve.obj", "--without-body"]
ways = ["--transfer-method closest", "", "--transfer-radius 0.1"]
draw("sleeve.png", {way or "by default": decoded("6", *sleeve, *way.split()) for way in ways}, False)
draw("elbow.png", {way or "exported": decoded("15", f"{arm}.abc", *way.split()) for way in ["", "--untangle"]}, True)
