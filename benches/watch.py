"""Measures `vatkit watch` and `vatkit build` on Linux: the delay after a save, and the cost of a large project."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
FLAG = REPOSITORY / "examples/flag.abc"
SAVES = 10
ASSETS_AT_ONCE = 10


class Daemon:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def until(self, kind: str) -> Any:
        for line in self.process.stdout or ():
            event = json.loads(line)
            if event.get("event") == "failed":
                raise SystemExit(line)
            if event.get("event") == kind:
                return event
        raise SystemExit("the watcher ended early")

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(") ")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_mib(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def watching(vatkit: Path, project: Path) -> Iterator[Daemon]:
    command = [str(vatkit), "watch", "in", "--out", "out", "--json"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) as process:
        try:
            daemon = Daemon(process)
            daemon.until("idle")
            yield daemon
        finally:
            process.terminate()
            process.communicate()


def guids(folder: Path) -> dict[Path, str]:
    metas = folder.rglob("*.meta")
    return {meta: line for meta in metas for line in meta.read_text().splitlines() if line.startswith("guid:")}


def version(number: int) -> bytes:
    """The flag with other bytes: Alembic ignores what follows the archive, and the watcher does not."""
    return FLAG.read_bytes() + number.to_bytes(8, "little")


def measure_delay(vatkit: Path, project: Path) -> None:
    source = project / "in/flag.abc"
    source.parent.mkdir(parents=True)
    source.write_bytes(version(0))
    delays = []
    with watching(vatkit, project) as daemon:
        before = guids(project / "out")
        for number in range(1, SAVES + 1):
            source.write_bytes(version(number))
            start = time.perf_counter()
            daemon.until("finished")
            delays.append(time.perf_counter() - start)
            daemon.until("idle")
    if not before or guids(project / "out") != before:
        raise SystemExit("the GUIDs changed")
    print(f"save to manifest: median {statistics.median(delays):.3f} s, worst {max(delays):.3f} s, GUIDs unchanged")


def time_build(vatkit: Path, project: Path, title: str, state: str) -> None:
    start = time.perf_counter()
    command = [str(vatkit), "build", "in", "--out", "out", "--json"]
    output = subprocess.run(command, cwd=project, capture_output=True, check=True).stdout
    seconds = time.perf_counter() - start
    states = [asset["state"] for asset in json.loads(output)["assets"]]
    if set(states) != {state}:
        raise SystemExit(f"{title}: expected every asset to be {state}, but found {set(states)}")
    print(f"{title}: {seconds:.3f} s for {len(states)} assets")


def measure_project(vatkit: Path, project: Path, assets: int, idle_seconds: float, rebakes: int) -> None:
    sources = [project / f"in/set{index // 25}/flag{index}.abc" for index in range(assets)]
    for source in sources:
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_bytes(version(0))
    # A few frames of each keep the bakes small.
    (project / "in/vatkit.json").write_text(json.dumps({"frames": "1-4"}))
    time_build(vatkit, project, "first build", "baked")
    time_build(vatkit, project, "nothing to do, right after it", "fresh")
    time_build(vatkit, project, "nothing to do, again", "fresh")
    for state in list((project / "out").rglob(".vatkit-state")):
        shutil.rmtree(state)
    time_build(vatkit, project, "nothing to do, state deleted", "fresh")

    with watching(vatkit, project) as daemon:
        before = daemon.cpu_seconds()
        time.sleep(idle_seconds)
        print(f"idle watch: {(daemon.cpu_seconds() - before) / idle_seconds:.2%} of a core over {idle_seconds:g} s")
        for done in range(ASSETS_AT_ONCE, rebakes + 1, ASSETS_AT_ONCE):
            for source in sources[:ASSETS_AT_ONCE]:
                source.write_bytes(version(done))
            for _ in sources[:ASSETS_AT_ONCE]:
                daemon.until("finished")
            daemon.until("idle")
            if done in (50, 250, 500, rebakes):
                print(f"resident after {done} rebakes: {daemon.resident_mib():.1f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vatkit", type=Path, default=REPOSITORY / "target/release/vatkit")
    parser.add_argument("--assets", type=int, default=1000)
    parser.add_argument("--idle-seconds", type=float, default=60)
    parser.add_argument("--rebakes", type=int, default=500)
    options = parser.parse_args()
    if options.assets < ASSETS_AT_ONCE:
        parser.error(f"--assets must be at least {ASSETS_AT_ONCE}")
    vatkit = options.vatkit.resolve()
    with tempfile.TemporaryDirectory() as folder:
        measure_delay(vatkit, Path(folder, "one"))
        measure_project(vatkit, Path(folder, "many"), options.assets, options.idle_seconds, options.rebakes)


if __name__ == "__main__":
    main()
