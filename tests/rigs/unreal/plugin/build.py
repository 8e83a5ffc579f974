"""Builds an installed plugin as Unreal would: by its .Build.cs files, against the stand-in headers."""

from __future__ import annotations

import re
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import run

HERE = Path(__file__).resolve().parent
STAND_INS = HERE / "stand_ins"
COMPILER = ["g++", "-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Wundef", "-Werror"]
COMPILER += ["-DVATKITEDITOR_API=", "-DVATKITRUNTIME_API="]
AS_UNREAL = ["-fno-exceptions", "-fno-rtti"]
# Modules whose headers come with another's.
PUBLIC_DEPENDENCIES = {"Engine": ["MeshDescription"]}

Rules = dict[str, dict[str, list[str]]]


def compile_rules(source: Path, out: Path) -> Path:
    program = out / "rules.exe"
    run("mcs", "-warnaserror", f"-out:{program}", STAND_INS / "UnrealBuildTool.cs", *source.rglob("*.Build.cs"))
    return program


def read_rules(program: Path, source: Path, platform: str) -> Rules:
    rules: Rules = defaultdict(lambda: defaultdict(list))
    for line in run("mono", program, source, platform).splitlines():
        module, field, value = line.split("\t")
        rules[module][field].append(value)
    return rules


def cut_headers(out: Path) -> list[Path]:
    headers = []
    for file in STAND_INS.glob("*.h"):
        parts = re.split(r"(?m)^//@ (\S+) (\S+)\n", file.read_text())[1:]
        for module, name, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            headers.append(out / module / name)
            headers[-1].parent.mkdir(parents=True, exist_ok=True)
            headers[-1].write_text(f'#pragma once\n#include "CoreMinimal.h"\n{text}')
    return headers


def generate_reflection(source: Path, out: Path) -> None:
    """Unreal's header tool, as far as GENERATED_BODY goes."""
    out.mkdir()
    for header in source.rglob("VatKit*.h"):
        text, lines = header.read_text(), [f"#undef CURRENT_FILE_ID\n#define CURRENT_FILE_ID {header.stem}_"]
        for body in re.finditer(r"(?:class (?:\w+_API )?(\w+) : public (\w+).*|struct \w+)\n{\n\tGENERATED_BODY", text):
            members = f"STAND_IN_CLASS({body[1]}, {body[2]}) private:" if body[1] else ""
            lines.append(f"#define {header.stem}_{text.count(chr(10), 0, body.end()) + 1} {members}")
        if re.findall(r'#include "(.*)"', text)[-1:] == [f"{header.stem}.generated.h"]:
            (out / f"{header.stem}.generated.h").write_text("\n".join(lines) + "\n")


def build(source: Path, rules: Rules, out: Path) -> Path:
    headers = cut_headers(out)
    generate_reflection(source, out / "Generated")
    library = rules["VatKitLibrary"]

    def flags(module: str, version: int = 503) -> list[str]:
        used = rules[module]["PublicDependencyModuleNames"] + rules[module]["PrivateDependencyModuleNames"]
        used += [more for name in used for more in PUBLIC_DEPENDENCIES.get(name, [])]
        folders = [source / module / "Public", source / module / "Private", out / "Generated"]
        folders += [source / name / "Public" for name in used if (source / name).is_dir()]
        folders += [out / name for name in used] + library["PublicIncludePaths"] * ("VatKitLibrary" in used)
        definitions = [f"STAND_IN_VERSION={version}", *library["PublicDefinitions"]]
        return [*(f"-I{folder}" for folder in folders), *(f"-D{each}" for each in definitions)]

    every = [*flags("VatKitEditor"), f"-I{out / 'RenderCore'}"]
    included = [word for header in headers for word in ("-include", header)]
    jobs = [[STAND_INS / "Core.cpp", *every], [HERE / "Checks.cpp", *every, *included, *AS_UNREAL]]
    jobs += [[STAND_INS / "Engine.cpp", *every, *included, *AS_UNREAL]]
    jobs += [[file, *flags(file.parents[1].name), *AS_UNREAL] for file in source.rglob("*.cpp")]
    objects = [out / f"{job[0].stem}.o" for job in jobs]
    commands = [[*COMPILER, "-c", *job, "-o", made] for job, made in zip(jobs, objects, strict=True)]
    newer = [file for file in source.rglob("*.cpp") if "UE_VERSION" in file.read_text()]
    commands += [[*COMPILER, "-fsyntax-only", file, *flags("VatKitEditor", 507)] for file in newer]
    with ThreadPoolExecutor(2) as pool:
        if any(list(pool.map(subprocess.call, commands))):
            raise SystemExit("FAILED  the plugin does not compile")
    (linked,) = library["PublicAdditionalLibraries"]
    run("g++", *objects, linked, "-o", out / "editor")
    return out / "editor"
