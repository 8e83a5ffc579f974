"""Runs the judges in a process of their own, since they can crash or hang."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

import numpy as np
from scene import MOST_CORNERS, Mesh, Pose, Survey, UnreadableError

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
# The module that judges each format, and the endings of its files.
FORMATS = {
    "alembic": ("judge_alembic", (".abc",)),
    "usd": ("judge_usd", (".usd", ".usda", ".usdc", ".usdz")),
    "fbx": ("judge_ufbx", (".fbx",)),
    "gltf": ("judge_gltf", (".gltf", ".glb")),
    "obj": ("judge_ufbx", (".obj",)),
    "ply": ("judge_ply", (".ply",)),
    "stl": ("judge_stl", (".stl",)),
    "houdini": ("judge_houdini", (".geo", ".bgeo", ".bgeo.sc", ".geo.gz", ".bgeo.gz")),
}


class JudgeError(Exception):
    """A fault of the rig, which must not pass for a fault of the file."""


class LostError(UnreadableError):
    """The judge crashed or ran out of time."""


def format_of(file: Path) -> str | None:
    return next((name for name, (_, endings) in FORMATS.items() if file.name.lower().endswith(endings)), None)


@functools.cache
def version() -> bytes:
    """Changes with whatever a judge's answer depends on, other than the file."""
    own = [*HERE.glob("judg*"), HERE / "scene.py", HERE / "records.py"]
    pins = [ROOT / name for name in (".ci/requirements.txt", "package-lock.json", "Cargo.lock")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(own) + pins)).digest()


class Judge:
    def __init__(self, seconds: float, cache: Path | None = None) -> None:
        self.seconds, self.cache = seconds, cache
        self.process: subprocess.Popen[bytes] | None = None

    def survey(self, file: Path) -> Survey:
        return self.ask(file, None)

    def poses(self, file: Path, times: list[float]) -> list[Pose]:
        return self.ask(file, [round(float(time), 12) for time in times])

    def ask(self, file: Path, times: list[float] | None) -> Any:
        kept = None
        if self.cache:
            key = hashlib.sha256(version() + repr((file, times)).encode() + file.read_bytes())
            kept = self.cache / key.hexdigest()
        answer = pickle.loads(kept.read_bytes()) if kept and kept.exists() else self.exchange(file, times)
        if kept and not kept.exists() and answer[0] != "fault":
            staged = kept.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
            staged.write_bytes(pickle.dumps(answer))
            staged.replace(kept)
        if answer[0] != "done":
            raise (JudgeError if answer[0] == "fault" else UnreadableError)(answer[1])
        return answer[1]

    def start(self) -> subprocess.Popen[bytes]:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = self.process or subprocess.Popen([sys.executable, __file__], start_new_session=True, **pipes)
        return self.process

    def exchange(self, file: Path, times: list[float] | None) -> tuple[str, Any]:
        process = self.start()
        try:
            pickle.dump((file, times), process.stdin)
            process.stdin.flush()
            if select.select([process.stdout], [], [], self.seconds)[0]:
                return pickle.load(process.stdout)
            reason = f"the judge took over {self.seconds:g} s"
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            reason = "the judge crashed"
        self.close()
        raise LostError(reason)

    def close(self) -> None:
        if self.process:
            # The group holds Node.js too.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


@functools.lru_cache(maxsize=1)
def opened(file: Path) -> Any:
    return importlib.import_module(FORMATS[format_of(file)][0]).File(file)


def checked(pose: Pose) -> Pose:
    meshes = [part for part in pose if isinstance(part, Mesh)]
    if sum(len(mesh.positions) for mesh in meshes) > MOST_CORNERS:
        raise UnreadableError(f"it has over {MOST_CORNERS} corners")
    for mesh in meshes:
        if not np.isfinite(mesh.positions).all():
            raise UnreadableError(f"{mesh.name} has a position that is not finite")
    return [part for part in pose if not isinstance(part, Mesh) or len(part.positions)]


def serve() -> None:
    # The libraries print to standard output.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while sys.stdin.buffer.peek(1):
        file, times = pickle.load(sys.stdin.buffer)
        try:
            own = opened(file)
            answer = "done", own.survey() if times is None else [checked(own.pose(time)) for time in times]
        except UnreadableError as error:
            answer = "unreadable", " ".join(str(error).split())[:300]
        except Exception:
            answer = "fault", traceback.format_exc(limit=-3)
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    serve()
