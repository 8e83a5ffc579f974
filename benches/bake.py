"""Time vatkit beside the baseline script on the benchmark caches, in alternating runs.

Build first with `cargo build --release`. Run with a Python that has the packages in .ci/requirements.txt.
Times are whole processes, with the cache already in the page cache and an empty output folder. Unix only.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BASELINE = ROOT / "benches/baseline_bake.py"
CACHES = ["cloth", "collapse", "collapse_deforming", "fluid", "sparks"]
BLOCK = 1 << 20
ROOMY = "--max-texture-size 16384 --max-texture-memory 8192"


@dataclass(frozen=True)
class Run:
    seconds: float
    floor_seconds: float
    peak_bytes: int
    texture_bytes: int | None
    written_bytes: int
    error_metres: float | None


@dataclass
class Case:
    name: str
    cache: Path
    # The output folder is its last argument.
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)

    def seconds(self) -> float:
        return statistics.median(run.seconds for run in self.runs)

    def peak_bytes(self) -> int:
        return max(run.peak_bytes for run in self.runs)


def floor(cache: Path, written_bytes: int, out: Path) -> float:
    """The time to merely read the input and write as much output, on one thread."""
    block, start = bytearray(os.urandom(BLOCK)), time.perf_counter()
    with cache.open("rb", buffering=0) as source, (out / "floor").open("wb", buffering=0) as sink:
        while source.readinto(block):
            pass
        for _ in range(0, written_bytes, BLOCK):
            sink.write(block)
    return time.perf_counter() - start


def measure(case: Case, out: Path) -> Run:
    with tempfile.TemporaryFile() as stdout:
        start = time.perf_counter()
        process = subprocess.Popen([*case.command, str(out)], stdout=stdout, env=os.environ | case.environment)
        # Unlike Popen.wait, this gives the peak memory of that one child.
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{' '.join(case.command)} {out} exited with {process.returncode}")
        stdout.seek(0)
        report = json.load(stdout)
    written = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    shutil.rmtree(out)
    out.mkdir()
    least = floor(case.cache, written, out)
    shutil.rmtree(out)
    peak, error = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), report.get("error", {})
    return Run(seconds, least, peak, report.get("texture_bytes"), written, error.get("max_position"))


def alternate(cases: list[Case], runs: int, beside: Path) -> None:
    with tempfile.TemporaryDirectory(dir=beside) as folder:
        for case in cases:
            floor(case.cache, 0, Path(folder))
        # Memory that the last process has just freed is cheaper, so no case may always follow the same one.
        order = random.Random(0)
        for _ in range(runs):
            for case in order.sample(cases, len(cases)):
                case.runs.append(measure(case, Path(folder) / "out"))


def print_table(cases: list[Case]) -> None:
    def scaled(value: float | None, factor: float, digits: int) -> str:
        return "" if value is None else f"{value * factor:.{digits}f}"

    print("| | Seconds | Range | Ratio | Floor, s | Peak, MB | Textures, MB | Files, MB | Error, mm |")
    print("|---" * 9 + "|")
    for case in cases:
        times, last = [run.seconds for run in case.runs], case.runs[-1]
        cells = [case.name, f"{case.seconds():.2f}", f"{min(times):.2f} to {max(times):.2f}"]
        cells += [f"{cases[0].seconds() / case.seconds():.1f}"]
        cells += [f"{statistics.median(run.floor_seconds for run in case.runs):.2f}"]
        cells += [scaled(case.peak_bytes(), 1e-6, 0), scaled(last.texture_bytes, 1e-6, 1)]
        cells += [scaled(last.written_bytes, 1e-6, 1), scaled(last.error_metres, 1e3, 3)]
        print(f"| {' | '.join(cells)} |")


def make_caches(folder: Path, *flags: str) -> None:
    if not all((folder / f"{name}.abc").exists() for name in [*CACHES, "face"]):
        subprocess.run([sys.executable, "-B", ROOT / "benches/make_bench.py", folder, *flags], check=True)


def case(vatkit: Path, cache: Path, flags: str = "") -> Case:
    command = [str(vatkit), "bake", str(cache), *flags.split(), "--json", "--out"]
    return Case(f"`{cache.name} {flags}".strip() + "`", cache, command)


def baseline(folder: Path) -> Case:
    cloth = folder / "cloth.abc"
    return Case("Baseline, on `cloth.abc`", cloth, [sys.executable, "-B", str(BASELINE), str(cloth)])


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--vatkit", type=Path, default=ROOT / "target/release/vatkit")
    parser.add_argument("--caches", type=Path, default=ROOT / "target/bench", help="where they are, or are made")
    parser.add_argument("--runs", type=int, default=5)
    return parser


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--scaling", action="store_true", help="compare with a tenth of the elements and the frames")
    parser.add_argument("--long", metavar="FLAGS", nargs="?", const="", help="compare with ten times the frames (8 GB)")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    if not args.vatkit.is_file():
        parser.error(f"{args.vatkit} is missing")
    make_caches(args.caches)

    def bake(name: str, flags: str = "", folder: Path = args.caches) -> Case:
        return case(args.vatkit, folder / f"{name}.abc", flags)

    if args.scaling:
        make_caches(args.caches / "tenth", "--scale", "0.1")
        print("| Ten times the | Elements: time | memory | Frames: time | memory |\n" + "|---" * 5 + "|")
        for name, frames in zip(CACHES, (24, 30, 30, 12, 24), strict=True):
            whole, *parts = bake(name), bake(name, folder=args.caches / "tenth"), bake(name, f"--frames 0-{frames - 1}")
            alternate([whole, *parts], args.runs, args.caches)
            growth = [(whole.seconds() / part.seconds(), whole.peak_bytes() / part.peak_bytes()) for part in parts]
            print(f"| {whole.name} | {' | '.join(f'{factor:.1f}' for pair in growth for factor in pair)} |")
        return

    if args.long is not None:
        make_caches(args.caches / "long", "--length", "10")
        print("| | Peak, MB | With ten times the frames | Factor | Factor of time |\n" + "|---" * 5 + "|")
        for name, flags in [("cloth", "--compression none"), *((name, "") for name in CACHES)][bool(args.long) :]:
            usual = bake(name, f"{flags} {args.long}".strip())
            long = bake(name, f"{flags} {args.long} {ROOMY}", args.caches / "long")
            alternate([usual, long], args.runs, args.caches)
            peaks, time_factor = [own.peak_bytes() / 1e6 for own in (usual, long)], long.seconds() / usual.seconds()
            print(f"| {usual.name} | {peaks[0]:.0f} | {peaks[1]:.0f} | {peaks[1] / peaks[0]:.2f} | {time_factor:.1f} |")
        return

    alone = bake("cloth")
    alone.name, alone.environment = f"{alone.name}, one thread", {"VATKIT_THREADS": "1"}
    cases = [baseline(args.caches), bake("cloth"), alone, bake("cloth", "--compression none"), *map(bake, CACHES[1:])]
    alternate(cases, args.runs, args.caches)
    print(f"The median of {args.runs} runs each, on {os.cpu_count()} CPUs\n")
    print_table(cases)


if __name__ == "__main__":
    main()
