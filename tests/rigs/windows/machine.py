"""The Windows program under Wine, with two drives and a share, and other programs that hold its files."""

from __future__ import annotations

import json
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from play_corpus import CheckError, require, run
from toolchain import BUILT, HOLD

PROGRAM = ["wine", str(BUILT / "vatkit.exe")]
PATIENCE = 120


class Machine:
    def __init__(self, folder: Path, other_device: Path, shared: Path) -> None:
        self.d, self.e, self.share = folder / "d", other_device, folder / "share"
        self.drives = {"d:": self.d, "e:": self.e, "unc/server/share": self.share}
        self.caches = shared / "data/caches"

    def save(self, path: Path, cache: str = "spinner") -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.caches / f"{cache}.abc", path)


def vatkit(*arguments: object) -> Any:
    return json.loads(run(*PROGRAM, *arguments, "--json"))


@contextmanager
def started(*arguments: str, program: list[str] = PROGRAM) -> Iterator[subprocess.Popen[str]]:
    pipe = subprocess.PIPE
    with subprocess.Popen([*program, *arguments], stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def refusal(*arguments: str) -> str:
    with started(*arguments) as process:
        message = process.communicate()[1]
        require(process.returncode == 1, f"exit status {process.returncode}: {message}")
    return message


@contextmanager
def held(path: str, purpose: str) -> Iterator[None]:
    with started(path, purpose, program=["wine", str(HOLD)]) as holder:
        require(holder.stdout and holder.stdout.readline().strip() == "held", f"cannot hold {path}")
        yield
        holder.communicate()


def next_event(watcher: subprocess.Popen[str], kind: str) -> Any:
    for event in map(json.loads, watcher.stdout or []):
        if event["event"] == kind:
            return event
        require(event["event"] not in ("failed", "orphan", "notice"), event)
    raise CheckError(f"the watcher ended without the event {kind}")


def contents(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file() and ".vatkit-state" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
