"""Write the large benchmark caches (numpy and alembic3d only). They are not kept in the repository.

    python make_bench.py OUTDIR [--scale K] [--length L] [--only cloth ...]

All are Y-up, in metres, at 30 fps from frame 0. K multiplies the element counts, and L the frame counts.

    collapse.abc            85,209 points in 1,315 pieces, a transform each, 300 frames
    collapse_deforming.abc  the same motion as one mesh
    cloth.abc               50,000 points with UVs, 240 frames
    face.abc                5,000 points, of which the 250 around the mouth move, 300 frames
    fluid.abc               about 40,000 triangles, new topology on each of 120 frames
    sparks.abc              about 20,000 living particles, 240 frames
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import abc_write
import imath
import numpy as np
from alembic3d import AbcGeom

FPS = 30
SEED = 11
GRAVITY = 9.81


def write_mesh(path: Path, samples: Iterator[AbcGeom.OPolyMeshSchemaSample]) -> None:
    archive, sampling = abc_write.create(path, FPS, 0)
    mesh = AbcGeom.OPolyMesh(archive.getTop(), path.stem, sampling)
    for sample in samples:
        mesh.getSchema().set(sample)


def deforming(
    frames: Iterator[np.ndarray], faces: np.ndarray, uvs: np.ndarray
) -> Iterator[AbcGeom.OPolyMeshSchemaSample]:
    """Topology and UVs go in the first sample only."""
    yield abc_write.mesh_sample(next(frames), faces, uvs)
    for points in frames:
        positions = abc_write.vec3s(points)
        sample = AbcGeom.OPolyMeshSchemaSample()
        sample.setPositions(positions)
        yield sample


def rock(count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A closed, lumpy block about one unit wide with exactly `count` points, in rings between two poles."""
    sizes = [len(part) for part in np.array_split(np.arange(count - 2), max(2, round((count / 2) ** 0.5)))]
    heights = np.linspace(0, np.pi, len(sizes) + 2)
    rings: list[np.ndarray] = []
    directions: list[tuple[float, float, float]] = []
    for size, polar in zip([1, *sizes, 1], heights, strict=False):
        rings.append(len(directions) + np.arange(size))
        for turn in 2 * np.pi * np.arange(size) / size:
            directions.append((np.sin(polar) * np.cos(turn), np.cos(polar), np.sin(polar) * np.sin(turn)))
    tris = []
    for upper, lower in pairwise(rings):
        i = j = 0
        steps_up, steps_down = (len(ring) if len(ring) > 1 else 0 for ring in (upper, lower))
        while i < steps_up or j < steps_down:
            a, b = upper[i % len(upper)], lower[j % len(lower)]
            if j == steps_down or (i < steps_up and i * steps_down <= j * steps_up):
                i += 1
                tris.append((a, upper[i % len(upper)], b))
            else:
                j += 1
                tris.append((a, lower[j % len(lower)], b))
    points = np.array(directions)
    points /= np.linalg.norm(points, ord=6, axis=1, keepdims=True)
    return 0.5 * points * rng.uniform(0.8, 1.0, (count, 1)), np.array(tris)


def rotations(vectors: np.ndarray) -> np.ndarray:
    """Rotation vectors (n, 3) to matrices (n, 3, 3)."""
    angle = np.linalg.norm(vectors, axis=1)[:, None, None]
    cross = np.cross(np.eye(3), vectors[:, None, :]) / np.maximum(angle, 1e-12)
    return np.asarray(np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)


def tumble(home: np.ndarray, frames: int, rng: np.random.Generator) -> np.ndarray:
    """Row-vector matrices (frames, n, 4, 4): pieces let go from the top down, bounce and come to rest."""
    count = len(home)
    release = 10 + 0.55 * frames * (1 - home[:, 1] / home[:, 1].max()) + rng.uniform(0, 20, count)
    velocity = home * (0.4, 0, 0.4) + rng.normal(0, 0.9, (count, 3))
    spin = rng.normal(0, 2.5, (count, 3))
    floor = np.minimum(home[:, 1], rng.uniform(0.4, 1.8, count))
    position, basis = home.copy(), np.tile(np.eye(3), (count, 1, 1))
    matrices = np.tile(np.eye(4), (frames, count, 1, 1))
    for frame in range(frames):
        matrices[frame, :, :3, :3], matrices[frame, :, 3, :3] = basis.transpose(0, 2, 1), position
        step = ((frame > release) & spin.any(axis=1))[:, None] / FPS
        velocity += step * (0, -GRAVITY, 0)
        position += step * velocity
        basis = rotations(step * spin) @ basis
        hit = position[:, 1] < floor
        position[hit, 1] = floor[hit]
        velocity[hit] *= (0.7, -0.3, 0.7)
        spin[hit] *= 0.7
        spin[hit & (np.linalg.norm(velocity, axis=1) < 0.15)] = 0
    return matrices


def collapse(out: Path, scale: float, length: int) -> None:
    """A round tower of rough blocks."""
    rng = np.random.default_rng(SEED)
    pieces, smallest = max(1, round(1315 * scale)), 14
    share = rng.lognormal(0, 0.6, pieces)
    counts = smallest + rng.multinomial(max(0, round(85_209 * scale) - smallest * pieces), share / share.sum())
    rocks = [rock(count, rng) for count in counts]
    per_ring = max(3, round(40 * scale**0.5))
    level, slot = np.divmod(np.arange(pieces), per_ring)
    turn, radius = 2 * np.pi * (slot + level / 2) / per_ring, per_ring / (2 * np.pi)
    matrices = tumble(np.stack([radius * np.cos(turn), 0.5 + level, radius * np.sin(turn)], axis=1), 300 * length, rng)

    archive, sampling = abc_write.create(out / "collapse.abc", FPS, 0)
    for index, (points, tris) in enumerate(rocks):
        node = AbcGeom.OXform(archive.getTop(), f"piece_{index:05d}", sampling)
        shape = AbcGeom.OPolyMesh(node, f"piece_{index:05d}Shape")
        shape.getSchema().set(abc_write.mesh_sample(points, tris, points[:, :2] + 0.5))
        schema = node.getSchema()
        for matrix in matrices[:, index].reshape(-1, 16).tolist():
            sample = AbcGeom.XformSample()
            sample.setMatrix(imath.M44d(*matrix))
            schema.set(sample)

    local = np.concatenate([points for points, _ in rocks])
    faces = np.concatenate([tris + first for (_, tris), first in zip(rocks, np.cumsum(counts) - counts, strict=True)])
    owner, homogeneous = np.repeat(np.arange(pieces), counts), np.c_[local, np.ones(len(local))]
    frames = (np.einsum("ni,nij->nj", homogeneous, pose[owner, :, :3]) for pose in matrices)
    write_mesh(out / "collapse_deforming.abc", deforming(frames, faces, local[:, :2] + 0.5))


def cloth(out: Path, scale: float, length: int) -> None:
    """A 5 m by 4 m banner carrying travelling waves, from broad folds down to wrinkles."""
    rng = np.random.default_rng(SEED)
    columns, rows = (max(2, round(n * scale**0.5)) for n in (250, 200))
    u, v = (axis.ravel() for axis in np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))
    corner = np.arange(columns * rows).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    rest = np.stack([1 + 5 * u, 2 + 4 * v, -0.5 + 0.8 * u], axis=1)
    number = np.geomspace(4, 120, 32)
    heading = rng.normal(0, 0.6, len(number))
    phase = number * (np.outer(u, np.cos(heading)) + np.outer(v, np.sin(heading))) + rng.uniform(0, 7, len(number))
    amplitude = rng.normal(0, (0.25, 0.25, 1), (len(number), 3)) * (1.6 / number**1.3)[:, None]
    phases, amplitudes, speed = (a.astype(np.float32) for a in (phase, amplitude, 1.5 * np.sqrt(number)))

    def points(time: float) -> np.ndarray:
        gust = (0.7 * np.sin(3 * u + 2 * v - 0.9 * time)).astype(np.float32)[:, None]
        return np.asarray(rest + u[:, None] ** 0.7 * (np.sin(phases - speed * (time + gust)) @ amplitudes))

    frames = (points(frame / FPS) for frame in range(240 * length))
    write_mesh(out / "cloth.abc", deforming(frames, corner + np.array([0, 1, columns + 1, columns]), np.c_[u, v]))


def face(out: Path, scale: float, length: int) -> None:
    """A head of 16 cm by 22 cm that speaks. Its lips mix a dozen shapes, each at a pace of its own."""
    rng = np.random.default_rng(SEED)
    columns, rows = (max(4, round(n * scale**0.5)) for n in (100, 50))
    u, v = (axis.ravel() for axis in np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))
    corner = np.arange(columns * rows).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    around, up = 5.5 * (u - 0.5), 2.8 * (v - 0.5)
    rest = np.stack([0.08 * np.sin(around) * np.cos(up), 1.6 + 0.11 * np.sin(up), 0.1 * np.cos(around) * np.cos(up)], 1)
    apart = np.hypot(u - 0.5, 1.3 * (v - 0.3))
    falloff = np.clip(1 - apart / np.sort(apart)[len(apart) // 20], 0, 1)[:, None]
    waves = np.cos(np.c_[u, v] @ rng.normal(0, 15, (2, 12)) + rng.uniform(0, 7, 12))
    directions, paces = rng.normal(0, 0.003, (12, 3)), rng.uniform(4, 30, 12)
    frames = (rest + falloff * (waves * np.sin(paces * frame / FPS)) @ directions for frame in range(300 * length))
    write_mesh(out / "face.abc", deforming(frames, corner + np.array([0, 1, columns + 1, columns]), np.c_[u, v]))


def surface_net(field: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Grid-space points and triangles of the surface around `field` > 0, which must be clear of the border."""
    inside = field > 0
    cells, crossings = [], []
    for axis in range(3):
        step, side, other = np.eye(3, dtype=int)[[axis, (axis + 1) % 3, (axis + 2) % 3]]
        start = np.argwhere(np.diff(inside, axis=axis))
        near, far = field[tuple(start.T)], field[tuple((start + step).T)]
        around = start[:, None] - np.array([side + other, other, 0 * side, side])
        quads = np.ravel_multi_index(tuple(around.transpose(2, 0, 1)), field.shape)
        cells.append(np.where(near[:, None] > 0, quads, quads[:, ::-1]))
        crossings.append(start + np.outer(near / (near - far), step))
    index = np.unique(np.concatenate(cells).ravel(), return_inverse=True)[1]
    spread = np.repeat(np.concatenate(crossings), 4, axis=0)
    points = np.stack([np.bincount(index, column) for column in spread.T], axis=1) / np.bincount(index)[:, None]
    return points, index.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def fluid(out: Path, scale: float, length: int) -> None:
    """Gaussian blobs that merge and split inside a 4 m cube."""
    rng = np.random.default_rng(SEED)
    size, blobs = max(16, round(84 * scale**0.5)), 90
    axis = np.linspace(-2, 2, size)
    reach, rate, offset = (rng.uniform(low, high, (blobs, 3)) for low, high in ((0.4, 1.5), (0.8, 2.6), (0.0, 7.0)))
    radius = rng.uniform(0.1, 0.26, (blobs, 1, 1))

    def samples() -> Iterator[AbcGeom.OPolyMeshSchemaSample]:
        for frame in range(120 * length):
            centre = reach * np.sin(rate * frame / FPS + offset)
            x, y, z = np.exp(-(((axis - centre[:, :, None]) / radius) ** 2)).transpose(1, 0, 2)
            points, tris = surface_net(np.tensordot(x, y[:, :, None] * z[:, None, :], (0, 0)) - 0.4)
            yield abc_write.mesh_sample(points * (axis[1] - axis[0]) + (-2, 0, -2), tris)

    write_mesh(out / "fluid.abc", samples())


def sparks(out: Path, scale: float, length: int) -> None:
    """A fountain in steady state: particles are born and die on every frame, and ids are not reused."""
    rng = np.random.default_rng(SEED)
    frames, shortest, longest = 240 * length, 1.0, 2.0
    span = longest + frames / FPS
    count = round(20_000 * scale * span / ((shortest + longest) / 2))
    birth, life = np.linspace(-longest, frames / FPS, count), rng.uniform(shortest, longest, count)
    launch, size = rng.normal((1.5, 9, 0.5), 1.5, (count, 3)), rng.uniform(0.01, 0.05, count)
    pull = np.array((0, -GRAVITY, 0))

    def state(time: float) -> dict[str, np.ndarray]:
        ids = np.flatnonzero((birth <= time) & (time < birth + life))
        age = time - birth[ids]
        heat = 1 - age / life[ids]
        return {
            "p": (1, 2, -0.5) + launch[ids] * age[:, None] + np.outer(age**2 / 2, pull),
            "v": launch[ids] + np.outer(age, pull),
            "id": ids,
            "width": size[ids] * (0.3 + 0.7 * heat),
            "color": np.stack([0.3 + 3.7 * heat, 2 * heat**2, 0.6 * heat**4], axis=1),
            "age": age,
            "life": life[ids],
        }

    abc_write.write_particles(out / "sparks.abc", FPS, 0, (state(frame / FPS) for frame in range(frames)))


def main() -> None:
    makers = {maker.__name__: maker for maker in (collapse, cloth, face, fluid, sparks)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("outdir", type=Path)
    parser.add_argument("--scale", type=float, default=1.0, metavar="K")
    parser.add_argument("--length", type=int, default=1, metavar="L")
    parser.add_argument("--only", nargs="+", choices=list(makers))
    args = parser.parse_args()
    if min(args.scale, args.length) <= 0:
        parser.error("--scale and --length must be positive")
    args.outdir.mkdir(parents=True, exist_ok=True)
    for name in args.only or makers:
        makers[name](args.outdir, args.scale, args.length)


if __name__ == "__main__":
    main()
