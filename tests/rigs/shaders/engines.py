"""Run Unreal's materials, and the bare decoder in every axis system, on Vulkan against the truth files.

usage: engines.py VATKIT SHARED
"""

from __future__ import annotations

import importlib
import sys
import tempfile
from pathlib import Path

from common import Tally


def main(program: str, shared: str) -> int:
    sys.path.insert(0, str(Path(shared) / "tools"))
    tally = Tally()
    for engine in ("unreal_engine", "custom_engine"):
        with tempfile.TemporaryDirectory() as scratch:
            importlib.import_module(engine).check_all(tally, program, Path(shared) / "data/caches", Path(scratch))
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
