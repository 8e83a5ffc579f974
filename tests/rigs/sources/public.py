"""Files that real programs wrote, against their `expected.json` and their programs' own OBJ files."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from play_corpus import require
from poses import Program, distance, read_obj

# References are in their file's own units and axes.
AS_IN_THE_FILE = ("--source-scale", "1", "--source-up", "y")
# As a share of the diagonal; the references have six digits.
TOLERANCE = 2e-4
WITHOUT_FACES = {"empty": "no mesh", "neuron": "polyline", "vol": "volume", "sphere": "sphere"}
WITHOUT_FACES |= dict.fromkeys(("pack4", "pack_level2", "packed_disk"), "sphere")


def same_box(found: Any, wanted: Any, what: str) -> None:
    found, wanted = (np.array([box["min"], box["max"]]) for box in (found, wanted))
    require(np.abs(found - wanted).max() <= 1e-4 * np.ptp(wanted) + 1e-5, f"{what} is {found}, not {wanted}")


def describe(program: Program, source: Path, **settings: object) -> Any:
    recipe = program.scratch / "described.vatkit"
    recipe.write_text(json.dumps({"source": str(source), **settings}))
    return program.json("inspect", recipe)


def counts(objects: list[Any], points: str = "points", faces: str = "faces") -> list[tuple[int, int]]:
    return sorted((each[points], each[faces]) for each in objects)


def fbx(program: Program, file: Path, wanted: Any, references: dict[Path, Any]) -> str:
    found = program.json("inspect", file)
    require(counts(found["objects"], "point_count", "face_count") == counts(wanted["objects"]), found["objects"])
    require(found["fps"] == wanted["fps"], found["fps"])
    require(all(clip["name"] in [own["name"] for own in found["clips"]] for clip in wanted["clips"]), found["clips"])
    misses = []
    for path, reference in references.items():
        clip = {"clip": reference["take"]} if "take" in reference else {}
        baked = program.bake(file, *AS_IN_THE_FILE, "--mode", "soft", *(f"--clip={name}" for name in clip.values()))
        frame = round(
            (reference["reference_at_seconds"] - describe(program, file, **clip)["start_seconds"]) * found["fps"]
        )
        misses.append(distance(baked.pose(min(frame, baked.manifest["frame_count"] - 1))[0], read_obj(path)[0]))
    require(misses and max(misses) < TOLERANCE, misses)
    return f"{len(misses)} poses within {max(misses):.0e} of the diagonal"


def gltf(program: Program, file: Path, wanted: Any) -> str:
    found = program.json("inspect", file)
    require(counts(found["objects"], "point_count", "face_count") == counts(wanted["objects"]), found["objects"])
    if wanted["clips"]:
        apart = program.json("bake", file, "--dry-run", "--clip", "*")["clips"]
        require(len(apart) == len(wanted["clips"]), apart)
    else:
        require(not found["clips"], found["clips"])
    for clip in wanted["clips"]:
        # Blender makes up a name for an animation that has none.
        own = describe(program, file, clip=clip["name"].replace("Anim_", "animation"))
        require(np.allclose([own["start_seconds"], own["end_seconds"]], clip["seconds"], atol=0.01), (clip, own))
        for end in ("first", "last") if clip["name"] in wanted["bbox_clips"] else ():
            same_box(own[f"bounds_{end}"], wanted[f"bbox_{end}"], f"the {end} box")
    return program.bake(file, "--clip", "all").manifest["mode"]


def usd(program: Program, file: Path, wanted: Any) -> str:
    found = describe(program, file, source_scale=1)
    objects = [{"path": o["path"], "points": o["point_count"], "faces": o["face_count"]} for o in found["objects"]]
    require(objects == wanted["objects"], objects)
    require([found["first_frame"], found["last_frame"], found["fps"]] == [*wanted["time_codes"], wanted["fps"]], found)
    require(any(each["joint_count"] for each in found["objects"]) == wanted["skinned"], "the skin")
    for end in ("first", "last"):
        same_box(found[f"bounds_{end}"], wanted[f"bbox_{end}"], f"the {end} box")
    return program.bake(file).manifest["mode"]


def point_cache(program: Program, file: Path, wanted: Any) -> str:
    channels = wanted.get("channels", {"points": wanted})
    for name, channel in channels.items():
        if not name.endswith("_normals"):
            found = describe(program, file, objects=name)
            frames = channel.get("frames") or (channel["ticks"][1] - channel["ticks"][0]) // 250 + 1
            require((found["point_count"], found["frame_count"]) == (channel["points"], frames), found)
            require(
                found["fps"] == wanted.get("fps", 24)
                and found["first_frame"] == wanted.get("start_frame", found["first_frame"]),
                found,
            )
            for end in ("first", "last"):
                same_box(found[f"bounds_{end}"], channel[f"bbox_{end}"], f"the {end} box of {name}")
    return f"{len(channels)} channels"


def maya_cache_on_a_mesh(program: Program, folder: Path, cache: str) -> str:
    mesh = folder / "maya_cache_sine/maya_cache_sine_7500_binary.fbx"
    baked = program.bake(folder / cache, "--mesh", mesh, *AS_IN_THE_FILE)
    miss = max(
        distance(baked.pose(frame - 1)[0], read_obj(mesh.with_name(f"maya_cache_sine_{frame}.obj"))[0])
        for frame in (12, 18)
    )
    require(miss < TOLERANCE, miss)
    return f"within {miss:.0e} of the diagonal"


def obj_sequence(program: Program, folder: Path) -> str:
    baked, files = program.bake(folder, *AS_IN_THE_FILE), sorted(folder.glob("*.obj"))
    require(baked.manifest["frame_count"] == len(files) == 8, baked.manifest["frame_count"])
    require(all(distance(baked.pose(frame)[0], read_obj(file)[0]) < 1e-6 for frame, file in enumerate(files)), "poses")
    return baked.manifest["mode"]


def houdini(program: Program, file: Path, wanted: Any) -> str:
    reason = next((reason for start, reason in WITHOUT_FACES.items() if file.name.startswith(start)), None)
    if reason:
        require(reason in program.refusal(file), program.refusal(file))
        return f"refused: {reason}"
    found, unpacked = program.json("inspect", file), wanted.get("unpacked", {})
    require(found["point_count"] == unpacked.get("points", wanted["points"]), found["point_count"])
    faces = unpacked.get("polygons", wanted["primitive_types"].get("Poly"))
    require(faces in (None, sum(each["face_count"] for each in found["objects"])), found["objects"])
    same_box(found["bounds_first"], unpacked.get("bbox", wanted["header_bounds"]), "the box")
    baked = program.bake(file)
    if file.suffix == ".geo":
        twin = program.bake(file.with_suffix(".bgeo"))
        require(found["objects"] == program.json("inspect", file.with_suffix(".bgeo"))["objects"], "other objects")
        (points, faces), (other_points, other_faces) = baked.pose(0), twin.pose(0)
        require(faces == other_faces and np.allclose(points, other_points, atol=1e-5), "its binary twin differs")
    return baked.manifest["mode"]


def checks(program: Program, public: Path) -> Iterator[tuple[str, Callable[[], str]]]:
    """One for every entry outside `alembic`, which `cargo test` covers."""
    for listing in sorted(path for path in public.glob("*/expected.json") if path.parent.name != "alembic"):
        entries = {listing.parent / name: entry for name, entry in json.loads(listing.read_text()).items()}
        for file, wanted in entries.items():
            if file.suffix == ".fbx":
                beside = {path: own for path, own in entries.items() if path.parent == file.parent and path != file}
                yield file.name, partial(fbx, program, file, wanted, beside)
            elif file.suffix != ".obj":
                check = {"gltf": gltf, "usd": usd, "bgeo": houdini}.get(listing.parent.name, point_cache)
                yield str(file.relative_to(public)), partial(check, program, file, wanted)
    for cache in ("sine_mxsf_regular/cache.mcx", "sine_mcsd_oversample/cache.xml"):
        yield f"{cache} on its mesh", partial(maya_cache_on_a_mesh, program, public / "maya-cache", cache)
    yield "the OBJ sequence", partial(obj_sequence, program, public / "obj-seq/maya_mixed_inherit_mode")
