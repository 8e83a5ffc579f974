"""Cross-build the Windows program and DLL, and try them under Wine.

usage: run.py VATKIT SHARED

VATKIT is the Linux program, whose files are compared.
It needs Wine, MinGW, and either Rust's x86_64-pc-windows-gnu target or micromamba.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import holding
import paths
import toolchain
from machine import Machine, contents, refusal, vatkit
from play_corpus import Trial, passes, require, run

ONE_OF_EACH_MODE = ("flag", "spinner", "splash", "sparks")
# Most of the checks spend their time waiting.
AT_ONCE = 5


def plays(machine: Machine, linux: Path, shared: Path, name: str) -> str:
    trial = Trial(linux, shared, name, machine.d / name / "unity")
    trial.manifest = vatkit("bake", f"D:/{name}/{name}.abc", "--shader", "sidefx", "--out", f"D:/{name}/unity")
    require(trial.manifest["mode"] == trial.case.mode, trial.manifest["mode_reason"])
    return trial.plays()


def matches_linux(machine: Machine, linux: Path, name: str) -> str:
    folder = machine.d / name
    vatkit("bake", f"D:/{name}/{name}.abc", "--engine", "unreal", "--out", f"D:/{name}/windows")
    run(linux, "bake", folder / f"{name}.abc", "--engine", "unreal", "--out", folder / "linux")
    found, wanted = contents(folder / "windows"), contents(folder / "linux")
    differing = [path for path in found.keys() | wanted.keys() if found.get(path) != wanted.get(path)]
    require(len(wanted) > 3 and not differing, f"these differ: {differing}")
    return f"{len(wanted)} files"


def reads_usd_in_a_child(machine: Machine, linux: Path) -> str:
    folder = shutil.copytree(toolchain.ROOT / "tests/data/usd", machine.d / "usd")
    vatkit("bake", "D:/usd/hierarchy.usda", "--out", "D:/usd/windows")
    run(linux, "bake", folder / "hierarchy.usda", "--out", folder / "linux")
    wanted = contents(folder / "linux/tex")
    require(wanted and contents(folder / "windows/tex") == wanted, "the textures differ")
    stage = (folder / "hierarchy.usda").read_text()
    (folder / "long.usda").write_text(stage.replace("framesPerSecond = 30", "framesPerSecond = 700000"))
    message = refusal("bake", "D:/usd/long.usda", "--out", "D:/usd/long")
    require("at most 8192 frames" in message, message)
    return f"{len(wanted)} files"


def sets_up_unity(machine: Machine) -> str:
    (machine.d / "game/ProjectSettings").mkdir(parents=True)
    (machine.d / "game/ProjectSettings/ProjectVersion.txt").write_text("m_EditorVersion: 6000.0.23f1\r\n")
    require(vatkit("setup", "D:/game")["has_library"], "no library")
    installed = contents(machine.d / "game/Packages/com.vatkit.unity")
    require(installed["Native/windows-x86_64/vatkit.dll"] == (toolchain.BUILT / "vatkit.dll").read_bytes(), "bad DLL")
    return json.loads(installed["package.json"])["name"]


def c_programs() -> str:
    dll = toolchain.BUILT / "vatkit.dll"
    tests = ["cargo", "test", "--locked", "--manifest-path", toolchain.ROOT / "Cargo.toml", "--test", "c_api"]
    return run("env", f"VATKIT_DLL={dll}", *tests).strip().splitlines()[-1]


def checks(machine: Machine, linux: Path, shared: Path) -> dict[str, Callable[[], str]]:
    found: dict[str, Callable[[], str]] = {"C programs": c_programs}
    found["USD"] = partial(reads_usd_in_a_child, machine, linux)
    for check in [*holding.CHECKS, *paths.CHECKS, sets_up_unity]:
        found[check.__name__.replace("_", " ")] = partial(check, machine)
    for name in ONE_OF_EACH_MODE:
        machine.save(machine.d / name / f"{name}.abc", name)
        found[f"{name} plays"] = partial(plays, machine, linux, shared, name)
        found[f"{name} for Unreal matches Linux"] = partial(matches_linux, machine, linux, name)
    return found


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    linux, shared = (Path(argument).resolve() for argument in sys.argv[1:])
    # Nothing can be renamed from one drive to another, which Wine shows only if they are two file systems.
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory(dir=memory) as other_device:
        machine = Machine(Path(folder), Path(other_device), shared)
        toolchain.build()
        with toolchain.wine(machine.drives), ThreadPoolExecutor(AT_ONCE) as pool:
            results = list(pool.map(lambda check: passes(*check), checks(machine, linux, shared).items()))
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
