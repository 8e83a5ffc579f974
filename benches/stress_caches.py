"""Caches that each grow in one way. A maker writes its files into a folder, and gives the arguments that bake them."""

import base64
import json
import math
import random
import struct
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

Point = tuple[float, float, float]
Faces = Sequence[Sequence[int]]
Maker = Callable[[Path, int], list[str]]

FRAMES = 5
CUBE: list[Point] = [(x, y, z) for z in (-0.1, 0.1) for y in (-0.1, 0.1) for x in (-0.1, 0.1)]
CUBE_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
TRIANGLE: list[Point] = [(0, 0, 0), (0.1, 0, 0), (0, 0.1, 0)]


def point_cache(folder: Path, pose: Callable[[int], Iterable[Point]], faces: Faces, materials: int = 1) -> list[str]:
    rest = list(pose(0))
    with (folder / "mesh.obj").open("w") as obj:
        obj.writelines(f"v {x:.9g} {y:.9g} {z:.9g}\n" for x, y, z in rest)
        for material in range(materials):
            obj.write(f"usemtl paint{material}\n")
            obj.writelines(f"f {' '.join(str(point + 1) for point in face)}\n" for face in faces[material::materials])
    with (folder / "cache.pc2").open("wb") as cache:
        cache.write(struct.pack("<12siiffi", b"POINTCACHE2", 1, len(rest), 0, 1, FRAMES))
        for frame in range(FRAMES):
            array("f", chain.from_iterable(pose(frame) if frame else rest)).tofile(cache)
    return [str(folder / "cache.pc2"), "--mesh", str(folder / "mesh.obj")]


def grid(count: int) -> tuple[list[tuple[float, float]], Faces]:
    side = math.isqrt(count)
    places = [(column / (side - 1), row / (side - 1)) for row in range(side) for column in range(side)]
    firsts = (row * side + column for row in range(side - 1) for column in range(side - 1))
    return places, [(first, first + 1, first + side + 1, first + side) for first in firsts]


def rippled(places: Iterable[tuple[float, float]], frame: int) -> list[Point]:
    return [(x, y, 0.08 * math.sin(8 * x + 0.4 * frame) * math.sin(6 * y - 0.3 * frame)) for x, y in places]


def bent(places: Iterable[tuple[float, float]], frame: int) -> list[Point]:
    return [(x, y, 0.015 * frame * math.cos(4 * x)) for x, y in places]


def circle(count: int) -> list[tuple[float, float]]:
    return [(math.cos(math.tau * step / count), math.sin(math.tau * step / count)) for step in range(count)]


def polygon(folder: Path, outline: list[tuple[float, float]]) -> list[str]:
    return point_cache(folder, lambda frame: bent(outline, frame), [range(len(outline))])


def ngon(folder: Path, corners: int) -> list[str]:
    return polygon(folder, circle(corners))


def star(folder: Path, corners: int) -> list[str]:
    draw = random.Random(0)
    radii = [draw.uniform(0.2, 1.2) for _ in range(corners)]
    return polygon(folder, [(x * radius, y * radius) for (x, y), radius in zip(circle(corners), radii, strict=True)])


def edge(folder: Path, corners: int) -> list[str]:
    """All corners but one lie on a straight side."""
    return polygon(folder, [*((step / 1024, 0) for step in range(corners - 1)), (0, 50)])


def spokes(height: float) -> Maker:
    def make(folder: Path, valence: int) -> list[str]:
        rim, faces = circle(valence), [(step, (step + 1) % valence, valence) for step in range(valence)]
        return point_cache(folder, lambda frame: [*bent(rim, frame), (0, 0, height)], faces)

    return make


def materials(folder: Path, count: int) -> list[str]:
    places, faces = grid(5 * count)
    return point_cache(folder, lambda frame: rippled(places, frame), faces, count)


def sheet(size: Callable[[int], float] = lambda _: 1, roughness: float = 0) -> Maker:
    """`size` scales each frame, and `roughness` moves each point by up to so many edges."""

    def make(folder: Path, points: int) -> list[str]:
        (places, faces), reach = grid(points), roughness / math.sqrt(points)

        def pose(frame: int) -> Iterable[Point]:
            draw, scale = random.Random(0), size(frame)
            for place in rippled(places, frame):
                x, y, z = ((lane + draw.uniform(-reach, reach)) * scale for lane in place)
                yield x, y, z

        return point_cache(folder, pose, faces)

    return make


def debris(shape: list[Point], faces: Faces, spread: float, dent: Callable[[int, int], float] = lambda *_: 0) -> Maker:
    """Tumbling copies in one mesh. `dent` moves the first point of a copy on a frame."""

    def make(folder: Path, count: int) -> list[str]:
        def pose(frame: int) -> Iterable[Point]:
            draw = random.Random(0)
            for copy in range(count):
                left, up, back = (spread * draw.random() + draw.gauss(0, 0.02) * frame for _ in range(3))
                angle = draw.gauss(0, 0.1) * frame
                cos, sin = math.cos(angle), math.sin(angle)
                for index, (x, y, z) in enumerate(shape):
                    yield left + x * cos - z * sin, up + y + (index == 0) * dent(copy, frame), back + x * sin + z * cos

        copies = [[point + copy * len(shape) for point in face] for copy in range(count) for face in faces]
        return point_cache(folder, pose, copies)

    return make


def soup(folder: Path, count: int) -> list[str]:
    """Loose triangles that are all one point."""
    faces = [range(first, first + 3) for first in range(0, 3 * count, 3)]
    return point_cache(folder, lambda frame: [(0.1 * frame, 0, 0)] * (3 * count), faces)


def hinges(folder: Path, plates: int) -> list[str]:
    def pose(frame: int) -> Iterable[Point]:
        x = y = 0.0
        for plate in range(plates + 1):
            yield from [(x, y, 0), (x, y, 1)]
            angle = math.sin(2 * plate + 0.25 * frame)
            x, y = x + 0.1 * math.cos(angle), y + 0.1 * math.sin(angle)

    return point_cache(folder, pose, [(first, first + 2, first + 3, first + 1) for first in range(0, 2 * plates, 2)])


def balls(folder: Path, points: int) -> list[str]:
    """Two, of which one runs into the other."""
    places, faces = grid(points // 2)
    angles = [(math.tau * (u % 1), math.pi * v) for u, v in places]
    ball = [(math.sin(b) * math.cos(a), math.cos(b), math.sin(b) * math.sin(a)) for a, b in angles]

    def pose(frame: int) -> list[Point]:
        return ball + [(x + 2.07 - 0.02 * frame, y * (1 + 0.03 * frame), z) for x, y, z in ball]

    return point_cache(folder, pose, [*faces, *([point + len(ball) for point in face] for face in faces)])


def spindles(folder: Path, valence: int) -> list[str]:
    """Two, each of two cones on one rim. The tip of one runs into the side of the other."""
    shape = [*((x, y, 0.0) for x, y in circle(valence)), (0, 0, 1), (0, 0, -1)]
    faces = [(step, (step + 1) % valence, valence) for step in range(valence)]
    faces += [(second, first, valence + 1) for first, second, _ in faces]

    def pose(frame: int) -> list[Point]:
        return shape + [(x + 0.2, y + 0.1, z + 1.85 - 0.02 * frame) for x, y, z in shape]

    return point_cache(folder, pose, [*faces, *([point + len(shape) for point in face] for face in faces)])


def faceted_cone(path: Path, valence: int, scale: float = 1) -> None:
    """Each face has its own normal and UV, so the tip is as many vertices as there are faces."""
    with path.open("w") as obj:
        obj.writelines(f"v {x * scale:.9g} {y * scale:.9g} 0\n" for x, y in circle(valence))
        obj.write(f"v 0 0 {scale}\n")
        obj.writelines(f"vn {x:.9g} {y:.9g} 1\n" for x, y in circle(valence))
        obj.writelines(f"vt {face / valence:.9g} 0\n" for face in range(valence))
        for face in range(1, valence + 1):
            corners = (face, face % valence + 1, valence + 1)
            obj.write(f"f {' '.join(f'{point}/{face}/{face}' for point in corners)}\n")


def cone_with_lod(folder: Path, valence: int) -> list[str]:
    for frame in range(2):
        faceted_cone(folder / f"cone.{frame + 1}.obj", valence, 1 + 0.1 * frame)
    faceted_cone(folder / "lod.obj", valence // 2)
    return [str(folder / "cone.#.obj"), "--lod-mesh", str(folder / "lod.obj")]


def hat(folder: Path, valence: int) -> list[str]:
    """A cone as a garment, on a skinned triangle that only a part of its rim is near enough to match."""
    faceted_cone(folder / "hat.obj", valence)
    joints = 'uniform token[] joints = ["root"]'
    matrices = "[((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))]"
    (folder / "body.usda").write_text(f"""#usda 1.0
(
metersPerUnit = 1
startTimeCode = 0
endTimeCode = 1
)
def SkelRoot "figure" (prepend apiSchemas = ["SkelBindingAPI"]) {{
    rel skel:skeleton = </figure/skeleton>
    rel skel:animationSource = </figure/motion>
    def Skeleton "skeleton" {{
        {joints}
        uniform matrix4d[] bindTransforms = {matrices}
        uniform matrix4d[] restTransforms = {matrices}
    }}
    def SkelAnimation "motion" {{
        {joints}
        float3[] translations.timeSamples = {{0: [(0, 0, 0)], 1: [(0, 0, 1)]}}
        quatf[] rotations = [(1, 0, 0, 0)]
        half3[] scales = [(1, 1, 1)]
    }}
    def Mesh "body" (prepend apiSchemas = ["SkelBindingAPI"]) {{
        int[] faceVertexCounts = [3]
        int[] faceVertexIndices = [0, 1, 2]
        point3f[] points = [(0.5, -2, 0), (2, 0, 0), (0.5, 2, 0)]
        int[] primvars:skel:jointIndices = [0, 0, 0] (interpolation = "vertex")
        float[] primvars:skel:jointWeights = [1, 1, 1] (interpolation = "vertex")
    }}
}}
""")
    return [str(folder / "body.usda"), "--garment", str(folder / "hat.obj"), "--transfer-angle=-1"]


def gltf(folder: Path, nodes: int, animations: list[range], frames: int) -> list[str]:
    """Triangles, of which each animation moves a range."""
    columns: list[tuple[str, int, Iterable[float]]] = [
        ("VEC3", 3, chain.from_iterable(TRIANGLE)),
        ("SCALAR", 2, [0, (frames - 1) / 24]),
        ("VEC3", 2, [0, 0, 0, 3, 1, 2]),
    ]
    blocks = [array("f", values).tobytes() for _, _, values in columns]
    document = {
        "asset": {"version": "2.0"},
        "buffers": [
            {"byteLength": len(own), "uri": f"data:;base64,{base64.b64encode(own).decode()}"} for own in blocks
        ],
        "bufferViews": [{"buffer": index, "byteLength": len(block)} for index, block in enumerate(blocks)],
        "accessors": [
            {"bufferView": index, "componentType": 5126, "type": kind, "count": count}
            for index, (kind, count, _) in enumerate(columns)
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"name": "shard", "mesh": 0, "scale": [1 + node / nodes] * 3} for node in range(nodes)],
        "animations": [
            {
                "name": f"take{number}",
                "samplers": [{"input": 1, "output": 2}],
                "channels": [{"sampler": 0, "target": {"node": node, "path": "translation"}} for node in moved],
            }
            for number, moved in enumerate(animations)
        ],
    }
    (folder / "scene.gltf").write_text(json.dumps(document))
    return [str(folder / "scene.gltf"), "--clip", "all"]


def usd(folder: Path, frames: int, meshes: Iterable[tuple[Faces, str]]) -> list[str]:
    """Each mesh has its faces and its other properties."""
    with (folder / "stage.usda").open("w") as layer:
        layer.write(f"#usda 1.0\n(\nmetersPerUnit = 1\nstartTimeCode = 0\nendTimeCode = {frames - 1}\n)\n")
        for number, (faces, properties) in enumerate(meshes):
            layer.write(f'def Mesh "mesh{number}" {{\nint[] faceVertexCounts = {[len(face) for face in faces]}\n')
            layer.write(f"int[] faceVertexIndices = {list(chain.from_iterable(faces))}\n{properties}\n}}\n")
    return [str(folder / "stage.usda")]


def flying(folder: Path, count: int, frames: int) -> list[str]:
    def properties(number: int) -> str:
        keys = {frame: (number % 100, frame / frames * (number % 5), number // 100) for frame in range(frames)}
        order = 'uniform token[] xformOpOrder = ["xformOp:translate"]'
        return f"point3f[] points = {CUBE}\ndouble3 xformOp:translate.timeSamples = {keys}\n{order}"

    return usd(folder, frames, ((CUBE_FACES, properties(number)) for number in range(count)))


def waving(folder: Path, count: int, frames: int, points: int) -> list[str]:
    places, faces = grid(points)

    def properties(number: int) -> str:
        moved = [(x + number % 100, y + number // 100) for x, y in places]
        samples = {frame: rippled(moved, frame) for frame in range(frames)}
        return f"point3f[] points.timeSamples = {samples}"

    return usd(folder, frames, ((faces, properties(number)) for number in range(count)))


# Each with the smaller of the two sizes that are compared.
KINDS: dict[str, tuple[Maker, int]] = {
    "ngon": (ngon, 10_000),
    "star": (star, 10_000),
    "edge": (edge, 10_000),
    "fan": (spokes(0), 10_000),
    "cone": (spokes(3), 10_000),
    "untangled-fan": (lambda folder, valence: [*spokes(0)(folder, valence), "--untangle"], 10_000),
    "spindles": (lambda folder, valence: [*spindles(folder, valence), "--untangle"], 1_000),
    "lod-mesh": (cone_with_lod, 10_000),
    "garment": (hat, 10_000),
    "materials": (materials, 500),
    "clips": (lambda folder, count: gltf(folder, 1, [range(1)] * count, 2), 400),
    "cloth": (sheet(), 10_000),
    "crumpled": (sheet(roughness=3), 10_000),
    "growing": (sheet(size=lambda frame: frame / FRAMES), 10_000),
    "point": (sheet(size=lambda _: 0), 10_000),
    "soup": (soup, 10_000),
    "hinges": (hinges, 5_000),
    "pieces": (debris(CUBE, CUBE_FACES, 10), 2_000),
    "stacked": (debris(CUBE, CUBE_FACES, 0), 2_000),
    "wobbling": (debris(CUBE, CUBE_FACES, 10, lambda _, frame: 0.001 * math.sin(frame)), 2_000),
    "dented": (debris(CUBE, CUBE_FACES, 10, lambda copy, frame: 0.03 * (frame == 1 + copy % 4)), 2_000),
    "shards": (debris(TRIANGLE, [range(3)], 10), 10_000),
    "nodes": (lambda folder, count: gltf(folder, count, [range(count)], FRAMES), 5_000),
    "prims": (lambda folder, count: flying(folder, count, FRAMES), 1_000),
    "soft-prims": (lambda folder, count: waving(folder, count, FRAMES, 9), 1_000),
    "keys": (lambda folder, frames: flying(folder, 50, frames), 300),
    "samples": (lambda folder, frames: waving(folder, 1, frames, 200), 300),
}
