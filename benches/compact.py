"""Compare compact bakes with VAT 3.0's: bytes for every cache, and time beside the baseline script for the large ones.

Build first with `cargo build --release`. The large caches and the face are made by make_bench.py; name any others.
"""

from __future__ import annotations

import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

import bake


def manifest(vatkit: Path, cache: Path, encoding: str) -> Any:
    command = [str(vatkit), "bake", str(cache), "--encoding", encoding, "--dry-run", "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def print_sizes(vatkit: Path, caches: list[Path]) -> list[float]:
    sizes = "VAT 3.0, kB | Compact, kB | Ratio | Textures, kB"
    print(f"| Cache | Mode | {sizes} | Error, mm | Tolerance | Normals | Fetches |")
    print("|---" * 10 + "|")
    ratios = []
    for cache in caches:
        vat3, compact = (manifest(vatkit, cache, encoding) for encoding in ("vat3", "compact"))
        layer = max(compact["layers"], key=lambda own: own["animation_bytes"])
        ratios.append(vat3["animation_bytes"] / compact["animation_bytes"])
        cells = [
            f"`{cache.name}`",
            compact["mode"],
            *(f"{own['animation_bytes'] / 1e3:,.0f}" for own in (vat3, compact)),
        ]
        cells += [f"{ratios[-1]:.1f}", f"{compact['texture_bytes'] / 1e3:,.0f}"]
        cells += [f"{metres * 1e3:.2f}" for metres in (layer["error"]["max_position"], layer["tolerance"])]
        cells += [f"{layer['error']['max_normal_degrees']:.1f}°", f"{layer['fetches']}, {layer['depth_fetches']}"]
        print(f"| {' | '.join(cells)} |", flush=True)
    return ratios


def main() -> None:
    parser = bake.options(__doc__)
    parser.add_argument("others", type=Path, nargs="*", help="further caches, whose ratios get a geometric mean")
    args = parser.parse_args()
    if args.others:
        print(f"\nThe geometric mean is {statistics.geometric_mean(print_sizes(args.vatkit, args.others)):.2f}\n")
    bake.make_caches(args.caches)
    print_sizes(args.vatkit, [args.caches / f"{name}.abc" for name in ("face", "cloth", "collapse", "fluid", "sparks")])
    cases = [bake.baseline(args.caches)]
    cases += [bake.case(args.vatkit, args.caches / f"{name}.abc", "--encoding compact") for name in bake.CACHES]
    bake.alternate(cases, args.runs, args.caches)
    print(f"\nThe median of {args.runs} runs each\n")
    bake.print_table(cases)


if __name__ == "__main__":
    main()
