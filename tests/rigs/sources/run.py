"""Bake every format other than Alembic, and judge it by its twin's truth, its references or Pixar's USD.

usage: run.py VATKIT SHARED
"""

from __future__ import annotations

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1]))

import public
import stages
from play_corpus import Case, Trial, passes, require
from poses import Program

# How far any reader is from the truth, in metres, by the folder's README.
TWINS = {"flag.usdc": 3e-7, "flag_obj": 1e-6, "flag_ply": 4e-7, "flag.pc2": 0, "flag.mdd": 0, "arm.fbx": 6e-7}
TWINS |= {"arm.glb": 5e-7, "wall.fbx": 2e-5, "wall.glb": 7e-7, "wall.usdc": 5e-4}
SEQUENCE_FRAMES = 6


def plays_as_its_twin(program: Program, shared: Path, name: str) -> str:
    source, twin = shared / "data/caches" / name, name[:4].rstrip(".")
    trial = Trial(program.path, shared, twin, program.scratch / name)
    trial.case = Case(twin, trial.case.mode, TWINS[name], trial.case.pieces)
    if source.is_dir():
        trial.truth_path = program.scratch / f"{name}.npz"
        trial.truth = dict(trial.truth) | {"frames": np.arange(SEQUENCE_FRAMES), "frame_count": SEQUENCE_FRAMES}
        np.savez(trial.truth_path, **trial.truth)
    mesh = ["--mesh", source.with_name("flag_rest.obj")] if source.suffix in (".pc2", ".mdd") else []
    return f"{trial.bakes(source, *mesh)}; {trial.plays()}"


def covers_every_twin(shared: Path) -> str:
    names = {path.name for start in ("flag", "wall", "arm") for path in shared.glob(f"data/caches/{start}*")}
    left = {name for name in names - TWINS.keys() if not name.endswith((".abc", ".npz", "_rest.obj"))}
    require(not left, left)
    return f"{len(TWINS)} sources"


def main(vatkit: Path, shared: Path, scratch: Path) -> int:
    program = Program(vatkit, scratch)
    checks = [("twins", partial(covers_every_twin, shared))]
    checks += [(name, partial(plays_as_its_twin, program, shared, name)) for name in TWINS]
    results = [
        passes(*check) for check in (*checks, *public.checks(program, shared / "data/public"), *stages.checks(program))
    ]
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return int(not all(results))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(*(Path(path).resolve() for path in (*sys.argv[1:], folder))))
