"""Compiles HLSL with glslang's library, through glslang.cpp."""

from __future__ import annotations

import functools
import tempfile
from pathlib import Path

from common import INCLUDES, require, run

SCRATCH = tempfile.TemporaryDirectory()
# Textures in structs are valid HLSL; glslang only notes that its unoptimised SPIR-V cannot hold them.
HARMLESS = "WARNING: AST will form illegal SPIR-V"


@functools.cache
def compiler() -> Path:
    program = Path(SCRATCH.name) / "glslang"
    libraries = [*run("pkg-config", "--libs", "spirv").split(), "-lglslang-default-resource-limits"]
    source = Path(__file__).with_suffix(".cpp")
    run(
        "g++",
        "-std=c++17",
        "-Wall",
        "-Werror",
        source,
        "-o",
        program,
        "-Wl,--start-group",
        *libraries,
        "-Wl,--end-group",
    )
    return program


def compile_stages(*jobs: tuple[str, str, str]) -> None:
    """A job is a source, `vert` or `frag`, and an entry point. A warning fails too."""
    with tempfile.TemporaryDirectory() as folder:
        lines = ""
        for number, (source, stage, entry) in enumerate(jobs):
            file = Path(folder) / f"{number}.hlsl"
            file.write_text(source)
            lines += f"{stage} {entry} {file}\n"
        said = run(compiler(), *INCLUDES, feed=lines)
    require("WARNING" not in said.replace(HARMLESS, ""), said)
    require(said.count(f"compiled {folder}") == len(jobs), said)
