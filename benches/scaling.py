"""Checks that ten times the input costs at most 15 times the time, and that a bake stops within 0.3 s of a signal.

Build first with `cargo build --release`. Exits with 1 on a miss. Unix only.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from stress_caches import KINDS, Maker, balls

ROOT = Path(__file__).resolve().parents[1]
MOST_GROWTH = 15
MOST_WAIT = 0.3
INTERRUPTED = 130
VARIANTS = ["--mode auto", "--mode soft", "--mode fluid", "--lods 3"]
# The variants that a kind's own flags rule out.
REFUSED = {"lod-mesh": ["--mode fluid", "--lods 3"]}


@dataclass(frozen=True)
class LongBake:
    kind: str
    size: int
    flags: str = ""


MAKERS: dict[str, Maker] = {kind: maker for kind, (maker, _) in KINDS.items()} | {"balls": balls}
LONG_BAKES = [
    LongBake("cloth", 500_000, "--lods 4"),
    LongBake("cloth", 500_000, "--mode fluid"),
    LongBake("ngon", 100_000),
    LongBake("edge", 100_000),
    LongBake("fan", 100_000, "--lods 3"),
    LongBake("materials", 2_000),
    LongBake("clips", 4_000),
    LongBake("pieces", 50_000),
    LongBake("balls", 200_000, "--untangle"),
]


class Bake:
    """A running program that writes into a folder of its own."""

    def __init__(self, vatkit: Path, arguments: list[str], folder: Path, threads: int | None = None) -> None:
        out, self.log = folder / "out", folder / "log"
        shutil.rmtree(out, ignore_errors=True)
        environment = os.environ | ({"VATKIT_THREADS": str(threads)} if threads else {})
        self.started = time.perf_counter()
        with self.log.open("wb") as log:
            command = [str(vatkit), "bake", *arguments, "--out", str(out)]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)

    def finish(self, *statuses: int) -> None:
        if self.process.wait() not in statuses:
            sys.exit(f"{self.process.args!r} exited with {self.process.returncode}:\n{self.log.read_text()}")

    def cpu_seconds(self) -> float:
        _, status, usage = os.wait4(self.process.pid, 0)
        self.process.returncode = os.waitstatus_to_exitcode(status)
        self.finish(0)
        return usage.ru_utime + usage.ru_stime

    def seconds_to_stop(self, after: float) -> float:
        time.sleep(after)
        signalled = time.perf_counter()
        self.process.terminate()
        self.finish(0, INTERRUPTED)
        return time.perf_counter() - signalled


def check_growth(vatkit: Path, kinds: list[str], runs: int, folder: Path) -> list[str]:
    print(f"CPU seconds on one thread, the least of {runs} runs, and the factor between the two sizes\n")
    print(f"| | Sizes | {' | '.join(f'`{flags}`' for flags in VARIANTS)} |\n" + "|---" * (2 + len(VARIANTS)) + "|")
    misses = []
    for kind in [kind for kind in KINDS if kind in kinds]:
        make, size = KINDS[kind]
        sources = [make(Path(tempfile.mkdtemp(dir=folder)), count) for count in (size, 10 * size)]
        cells = [kind, f"{size:,} and {10 * size:,}"]
        for flags in VARIANTS:
            if flags in REFUSED.get(kind, []):
                cells.append("")
                continue
            small, large = (
                min(Bake(vatkit, source + flags.split(), folder, threads=1).cpu_seconds() for _ in range(runs))
                for source in sources
            )
            cells.append(f"{small:.2f}, {large:.2f}: {large / small:.1f}")
            if large > MOST_GROWTH * small:
                misses.append(f"{kind} {flags} grows by {large / small:.1f}, and the limit is {MOST_GROWTH}")
        print(f"| {' | '.join(cells)} |", flush=True)
    return misses


def check_cancelling(vatkit: Path, kinds: list[str], signals: int, folder: Path) -> list[str]:
    print(f"\nSeconds from SIGTERM to the end of the process, the worst of {signals} moments through the bake\n")
    print("| | Whole bake | Longest wait | For a signal after |\n" + "|---" * 4 + "|")
    misses = []
    for case in [case for case in LONG_BAKES if case.kind in kinds]:
        arguments = MAKERS[case.kind](Path(tempfile.mkdtemp(dir=folder)), case.size) + case.flags.split()
        whole = Bake(vatkit, arguments, folder)
        whole.finish(0)
        seconds = time.perf_counter() - whole.started
        moments = [seconds * (step + 1) / (signals + 1) for step in range(signals)]
        wait, moment = max((Bake(vatkit, arguments, folder).seconds_to_stop(moment), moment) for moment in moments)
        name = f"{case.kind}, {case.size:,}" + (f", `{case.flags}`" if case.flags else "")
        print(f"| {name} | {seconds:.2f} | {wait:.3f} | {moment:.2f} |", flush=True)
        if wait > MOST_WAIT:
            misses.append(f"{name} takes {wait:.2f} s to stop, and the limit is {MOST_WAIT}")
    return misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--vatkit", type=Path, default=ROOT / "target/release/vatkit")
    parser.add_argument("--only", choices=["growth", "cancelling"])
    parser.add_argument("--kinds", nargs="+", choices=MAKERS, default=list(MAKERS), metavar="KIND")
    parser.add_argument("--runs", type=int, default=3, help="of each bake whose growth is measured")
    parser.add_argument("--signals", type=int, default=12, help="the moments at which each long bake is stopped")
    args = parser.parse_args()
    if min(args.runs, args.signals) < 1:
        parser.error("--runs and --signals must be at least 1")
    if not args.vatkit.is_file():
        parser.error(f"{args.vatkit} is missing")
    misses = []
    with tempfile.TemporaryDirectory() as folder:
        if args.only != "cancelling":
            misses += check_growth(args.vatkit.resolve(), args.kinds, args.runs, Path(folder))
        if args.only != "growth":
            misses += check_cancelling(args.vatkit.resolve(), args.kinds, args.signals, Path(folder))
    if misses:
        sys.exit("\n".join(misses))


if __name__ == "__main__":
    main()
