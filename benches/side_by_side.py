"""Time vatkit against the baseline script on the cloth benchmark, in alternating runs.

Build first with `cargo build --release`. Run with a Python that has the packages in .ci/requirements.txt.
Times are whole processes, with the cache already in the page cache and an empty output folder. Unix only.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BASELINE = "baseline_bake.py"


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    written_bytes: int
    error_metres: float | None


def measure(command: list[str], out: Path) -> Run:
    """Run `command` with `out` as its last argument."""
    with tempfile.TemporaryFile() as stdout:
        start = time.perf_counter()
        process = subprocess.Popen([*command, str(out)], stdout=stdout)
        # Unlike Popen.wait, this gives the peak memory of that one child.
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{' '.join(command)} {out} exited with {process.returncode}")
        stdout.seek(0)
        report = json.load(stdout)
    written = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    shutil.rmtree(out)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(seconds, peak, written, report.get("error", {}).get("max_position"))


def print_table(runs: dict[str, list[Run]]) -> None:
    medians = {name: statistics.median(run.seconds for run in series) for name, series in runs.items()}
    print(f"{'':26}{'median s':>10}{'range s':>14}{'speed-up':>10}{'peak MB':>9}{'output MB':>11}{'error mm':>14}")
    for name, series in runs.items():
        times, last = [run.seconds for run in series], series[-1]
        spread = f"{min(times):.2f}-{max(times):.2f}"
        error = "not measured" if last.error_metres is None else f"{last.error_metres * 1e3:.3f}"
        print(
            f"{name:26}{medians[name]:10.2f}{spread:>14}{medians[BASELINE] / medians[name]:9.1f}x"
            f"{max(run.peak_bytes for run in series) / 1e6:9.0f}{last.written_bytes / 1e6:11.1f}{error:>14}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--vatkit", type=Path, default=ROOT / "target/release/vatkit")
    parser.add_argument("--tools", type=Path, default=ROOT.parent / "shared/tools", help=f"the folder of {BASELINE}")
    parser.add_argument("--caches", type=Path, default=ROOT / "target/bench", help="where cloth.abc is, or is made")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    for needed in (args.vatkit, args.tools / BASELINE):
        if not needed.is_file():
            parser.error(f"{needed} is missing")

    cache = args.caches / "cloth.abc"
    if not cache.exists():
        subprocess.run([sys.executable, "-B", args.tools / "make_bench.py", args.caches, "--only", "cloth"], check=True)
    with cache.open("rb") as file:
        while file.read(1 << 20):
            pass

    bake = [str(args.vatkit), "bake", str(cache), "--json"]
    commands = {
        BASELINE: [sys.executable, "-B", str(args.tools / BASELINE), str(cache)],
        "vatkit --compression none": [*bake, "--compression", "none", "--out"],
        "vatkit": [*bake, "--out"],
    }
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    with tempfile.TemporaryDirectory(dir=args.caches) as folder:
        for _ in range(args.runs):
            for name, command in commands.items():
                runs[name].append(measure(command, Path(folder) / "out"))
    print(f"{cache.name}, {cache.stat().st_size / 1e6:.0f} MB, {args.runs} runs each, {os.cpu_count()} CPUs")
    print_table(runs)


if __name__ == "__main__":
    main()
