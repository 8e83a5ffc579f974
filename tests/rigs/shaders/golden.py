"""The shaders against what SideFX's graphs compute for small made-up exports.

The vatkit profile differs on purpose in its clock, in card sizes and in white for a missing colour. So a timed case is
given the stock frame, every clip is marked as a loop, and each card is given its stock random factor as a property.
"""

from __future__ import annotations

import json
from typing import Any

import gpu
import numpy as np
from common import ROOT, require
from library import Asset

SWITCHES = ("_B_LOAD_COL_TEX", "_B_LOAD_POS_TWO_TEX", "_B_UNLOAD_ROT_TEX", "_B_SMOOTH_TRAJECTORIES", "_B_CAN_SPIN")
HELPER = 6


def load(mode: str) -> dict[str, Any]:
    return json.loads((ROOT / f"tests/data/vat3-vectors/{mode}.json").read_text())


def asset_of(mode: str, stored: dict[str, Any]) -> Asset:
    mesh = stored["mesh"]
    uv_sets = [mesh.get(f"uv{n}", np.zeros((7, 2))) for n in range(4)]
    vertices = np.hstack([mesh["position"], mesh["normal"], mesh["tangent"], np.ones((7, 1)), *uv_sets])
    textures = {
        name: np.array(image["rgba"], np.float32).reshape(image["height"], image["width"], 4)[::-1]
        for name, image in stored["textures"].items()
    }
    floats = {name: float(value) for name, value in stored["properties"].items()}
    return Asset(mode, vertices.astype(np.float32), textures, floats)


def stock_frame(values: dict[str, Any], seconds: float) -> float:
    names = ("_gameTimeAtFirstFrame", "_houdiniFPS", "_frameCount", "_playbackSpeed")
    start, fps, frames, speed = (np.float32(values[name]) for name in names)
    return float((np.float32(seconds) - start) * (fps / (frames - np.float32(0.01))) * speed % 1 * frames)


def play(draw: gpu.Draw, program: Any, case: dict[str, Any], randoms: list[float] | None) -> dict[str, Any]:
    values = draw.asset.floats | {name: float(value) for name, value in case["properties"].items()}
    values |= {name: float(name in case["keywords"]) for name in SWITCHES} | gpu.at_time(case["time"])
    values["_B_clipLoops"] = 1.0
    if values["_B_autoPlayback"]:
        values |= gpu.at_frame(stock_frame(values, case["time"]))
    if randoms is None:
        return draw.run(program, **values)
    # Unity's view matrix mirrors. Under one that does not, our cards flip, so look from behind instead.
    view = np.array(case["object_to_view"])
    facing = -np.sign(np.linalg.det(view))
    values["unity_MatrixV"] = gpu.matrix(np.diag([1, 1, facing]) @ view)
    scale, stretch = values.pop("_globalPscaleMul"), values.pop("_scaleByVelAmount")
    poses = {
        random: draw.run(
            program, **values, _globalPscaleMul=scale * (1 + random), _scaleByVelAmount=stretch * (1 + random / 2)
        )
        for random in set(randoms)
    }
    pose = {name: np.array([poses[r][name][n] for n, r in enumerate(randoms)]) for name in poses[randoms[0]]}
    centres = draw.run(program, **values, _globalPscaleMul=0.0)["position"]
    return pose | {"normal": pose["normal"] * facing, "center": centres}


def check(mode: str, function: str | None) -> str:
    """Through a graph function, or without one through Vat.shader's keywords."""
    file, worst = load(mode), 0.0
    require(len(file["cases"]) > 100, "too few cases")
    draws = {name: gpu.Draw(asset_of(mode, stored)) for name, stored in file["assets"].items()}
    graph = function and gpu.graph_kernel(function)
    for number, case in enumerate(file["cases"]):
        program = graph or gpu.material_kernel({*case["keywords"], "_VATMODE_" + mode.upper()})
        pose = play(draws[case["asset"]], program, case, file["assets"][case["asset"]]["mesh"].get("random"))
        pose["spare_color"] = pose["extra"]
        for name, listed in case["expected"].items():
            # Of the helper, only the position means anything.
            rows = slice(None if name == "position" else HELPER)
            expected, found = np.array(listed)[rows], pose[name][rows]
            if name == "spare_color" and not graph:
                continue  # Vat.shader has no use for it
            if name == "color" and "_B_LOAD_COL_TEX" not in case["keywords"]:
                expected = np.ones_like(expected)
            if name == "uv" and mode == "fluid" and "_B_LOAD_COL_TEX" not in case["keywords"]:
                # What was read from black is read from white.
                from_color = (draws[case["asset"]].asset.floats | case["properties"])["_B_uvFromRG"]
                expected = expected + np.array([from_color, -1])
            if name == "tangent" and graph and not expected.any():
                # A graph gets some unit tangent in place of none.
                found = np.array([np.linalg.norm(found, axis=1) - 1, (found * pose["normal"][rows]).sum(axis=1)])
                expected = np.zeros_like(found)
            miss = np.abs(found - expected).max()
            # Lists, since printing arrays for every case would take longer than playing them.
            require(miss <= file["tolerance"], (f"case {number}", name, found.tolist(), expected.tolist()))
            worst = max(worst, miss)
    return f"{len(file['cases'])} cases within {worst:.1e}"
