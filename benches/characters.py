"""Times the weight transfer to a garment of 100,000 vertices, and untangling a figure of 20,000."""

import argparse
import itertools
import json
import math
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
FRAMES = 12
Point = tuple[float, float, float]


def write_tubes(path: Path, tubes: list[list[list[Point]]]) -> None:
    """Each tube is a list of rings. A ring that is one point closes it."""
    points: list[Point] = []
    faces: list[str] = []
    for rings in tubes:
        around = max(map(len, rings))
        numbers = []
        for ring in rings:
            numbers.append([len(points) + 1 + step % len(ring) for step in range(around + 1)])
            points += ring
        for low, high in itertools.pairwise(numbers):
            for step in range(around):
                corners = dict.fromkeys([low[step], low[step + 1], high[step + 1], high[step]])
                faces.append("f " + " ".join(map(str, corners)))
    path.write_text("\n".join([f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in points] + faces) + "\n")


def leg(shift: Point, lean: float) -> list[list[Point]]:
    """A spindle of 10,000 points, 90 cm long and 14 cm thick."""
    rings = []
    for row in range(202):
        along = -math.cos(math.pi * (0.25 + 0.5 * row / 201)) * math.sqrt(2)
        radius, y = 0.07 * math.sqrt(max(0.0, 1 - along**4)), 0.45 * along
        turns = [0.0] if row in (0, 201) else [math.tau * step / 50 for step in range(50)]
        flat = [(radius * math.sin(turn), radius * math.cos(turn)) for turn in turns]
        cos, sin = math.cos(lean), math.sin(lean)
        rings.append([(x * cos - y * sin + shift[0], x * sin + y * cos + shift[1], z + shift[2]) for x, z in flat])
    return rings


def finer(source: Path, target: Path) -> None:
    """Cuts each quad of an OBJ into a grid, so that the whole has 100,000 points or more."""
    rows = [line.split() for line in source.read_text().splitlines()]
    points = [[float(value) for value in row[1:4]] for row in rows if row[:1] == ["v"]]
    quads = [[points[int(corner.split("/")[0]) - 1] for corner in row[1:]] for row in rows if row[:1] == ["f"]]
    cuts = math.ceil(math.sqrt(100_000 / len(quads)))
    numbers: dict[str, int] = {}
    faces = []
    for a, b, c, d in quads:
        for row in range(cuts):
            for column in range(cuts):
                face = []
                for u, v in [(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)]:
                    shares = [(cuts - u) * (cuts - v), u * (cuts - v), u * v, (cuts - u) * v]
                    place = [
                        math.fsum(share * value for share, value in zip(shares, axis, strict=True)) / cuts**2
                        for axis in zip(a, b, c, d, strict=True)
                    ]
                    face.append(numbers.setdefault("v {:.7f} {:.7f} {:.7f}".format(*place), len(numbers) + 1))
                faces.append("f " + " ".join(map(str, face)))
    target.write_text("\n".join([*numbers, *faces]) + "\n")


def timed(*command: str | Path) -> tuple[float, Any]:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        output = subprocess.run([*command, "--json"], check=True, stdout=subprocess.PIPE).stdout
        times.append(time.perf_counter() - start)
    return statistics.median(times), json.loads(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vatkit", type=Path, default=REPOSITORY / "target/release/vatkit")
    parser.add_argument("--caches", type=Path, default=REPOSITORY / "../shared/data/caches")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        garment, skinned = folder / "sleeve.obj", folder / "sleeve.glb"
        finer(options.caches / "sleeve.obj", garment)
        body = options.caches / "arm.fbx"
        seconds, result = timed(options.vatkit, "transfer-weights", body, "--garment", garment, "--out", skinned)
        print(f"transfer: {seconds:.2f} s, {result['garments']}")

        (folder / "legs").mkdir()
        write_tubes(folder / "rest.obj", [leg((0, 0, 0), 0), leg((0.5, 0, 0), 0)])
        for frame in range(FRAMES):
            tubes = [leg((0, 0, 0), 0), leg((0.002 * frame, 0.03, 0.115 - 0.001 * frame), 0.45)]
            write_tubes(folder / f"legs/legs.{frame + 1:04}.obj", tubes)
        flags: list[str | Path] = ["--untangle", "--rest-mesh", folder / "rest.obj", "--dry-run"]
        flags += ["--source-fps", "24"]
        seconds, result = timed(options.vatkit, "bake", folder / "legs/legs.####.obj", *flags)
        print(f"untangle: {seconds / FRAMES:.3f} s a frame, {result['repair']}")


if __name__ == "__main__":
    main()
