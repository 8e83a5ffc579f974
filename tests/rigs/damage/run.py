"""Gives damaged files of every format to the program and to the library, each within 4 GB and 10 s.

usage: run.py VATKIT SHARED [COUNT [FORMAT ...]]

COUNT files of each format are tried. By default that is 20, or 10 of those that repeat a few slow files.
Every third goes through temporary files, as a large bake does. A case that fails is kept in target/damage.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from harm import harmed
from scratch import quick_folder
from subjects import ROOT, Subject, gather

COUNT = 20
FEWER = dict.fromkeys(["GLB", "PC2", "MDD", "skin as bones"], 10)
SECONDS = 10
CAP = ["prlimit", "--as=4000000000", "--core=0"]


def commands(program: str, host: Path, subject: Subject, turn: int) -> list[list[str | Path]]:
    if subject.source:
        flags = [word for key, value in subject.settings.items() for word in (f"--{key}", value)]
        source = f"in/{subject.source}"
        return [[program, "bake", source, *flags, "--json"], [host, "bake", source, json.dumps(subject.settings)]]
    other = "adopt" if subject.is_export else "verify"
    reads = [["decode", "in", "--frame", "0.5", "--out", "a.obj"], ["preview", "in"], ["inspect", "in"]][turn % 3]
    return [[program, *reads, "--json"], [host, "open", "in"], [program, other, "in", "--json"], [host, other, "in"]]


def fault(command: list[str | Path], folder: Path, spills: bool) -> tuple[str | None, bool]:
    """What went wrong, and whether the input was taken."""
    # The cases are what runs side by side. The library keeps its threads, so that they meet damage too.
    env = os.environ | ({"VATKIT_THREADS": "1"} if "--json" in command else {})
    if spills:
        env["VATKIT_HOLD_BYTES"] = "0"
    try:
        done = subprocess.run([*CAP, *command], cwd=folder, env=env, capture_output=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return f"no end within {SECONDS} s", False
    said = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode not in (0, 1) or "panicked" in said or "internal error" in said:
        return f"exit status {done.returncode}: {said[-400:]}", False
    error = json.loads(done.stdout).get("error") if "--json" in command else None
    is_vague = error and "code" in error and not (error["file"] and error["message"] and error["remedy"])
    return (f"a vague error: {error}" if is_vague else None), done.returncode == 0


def trial(
    program: str, host: Path, work: Path, name: str, subjects: list[Subject], seed: int
) -> tuple[bool, bool, float]:
    """Whether all went well, whether the input was taken, and the longest wait."""
    subject, results, longest = subjects[seed % len(subjects)], [], 0.0
    # Beside the bakes, so that their sources are still found.
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        folder, inside = Path(scratch), subject.file.relative_to(subject.folder or subject.file.parent)
        if subject.folder:
            shutil.copytree(subject.folder, folder / "in", copy_function=shutil.copyfile)
        (folder / "in").mkdir(exist_ok=True)
        for path in folder.rglob("*"):
            path.chmod(0o755)
        (folder / "in" / inside).write_bytes(harmed(subject.file.read_bytes(), f"{name} {seed}"))
        for command in commands(program, host, subject, seed // len(subjects)):
            start = time.monotonic()
            results.append(fault(command, folder, spills=seed % 3 == 1))
            longest = max(longest, time.monotonic() - start)
            if results[-1][0]:
                kept = shutil.copytree(folder / "in", ROOT / f"target/damage/{name} {seed}", dirs_exist_ok=True)
                print(f"FAILED  {kept / inside}, {Path(command[0]).name} {command[1]}: {results[-1][0]}", flush=True)
                break
    return not any(wrong for wrong, _ in results), results[0][1], longest


def main(program: str, shared: str, asked: str = "", *only: str) -> int:
    program, failed = str(Path(program).resolve()), 0
    with (
        tempfile.TemporaryDirectory() as build_folder,
        tempfile.TemporaryDirectory(dir=quick_folder()) as scratch,
        ThreadPoolExecutor(os.cpu_count()) as pool,
    ):
        # A folder in memory may not let a program run.
        work, host, library = Path(scratch), Path(build_folder, "host"), Path(program).parent
        (work / "whole").mkdir()
        build = [Path(__file__).with_name("host.c"), "-I", ROOT / "include", f"-L{library}", f"-Wl,-rpath,{library}"]
        subprocess.run(["cc", "-Wall", "-Werror", *build, "-lvatkit", "-o", host], check=True)
        for name, subjects in gather(program, Path(shared).resolve(), work / "whole").items():
            if name in (only or [name]):
                count = int(asked or FEWER.get(name, COUNT))
                trials = pool.map(partial(trial, program, host, work, name, subjects), range(count))
                well, taken, waits = zip(*trials, strict=True)
                failed += well.count(False)
                print(
                    f"{name}: {sum(well)} of {count} survived, {sum(taken)} taken, at most {max(waits):.1f} s",
                    flush=True,
                )
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
