"""Compiles the Unity package against stand-ins for Unity, and runs it on Mono with the real library.

    DOTNET_ROOT=SDK_FOLDER python tests/rigs/csharp/run.py VATKIT_PROGRAM SHARED_FOLDER

Needs Linux, mono, a C compiler, numpy and scipy. The library lies beside the program.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

RIG = Path(__file__).resolve().parent
PACKAGE = RIG.parents[2] / "bindings/unity"
DUMPS = {"flag": 1e-3, "flag-8bit": 2e-2, "wall": 1e-3, "splash": 1e-3, "sparks": 1e-3}

Results = Iterator[tuple[str, bool]]


def assemblies() -> Iterator[tuple[str, Path, list[str], list[str]]]:
    """Each one's name, folder, references and flags. Those of the package get what their .asmdef allows."""
    hdrp = "Unity.RenderPipelines.HighDefinition.Runtime"
    yield "UnityEngine", RIG / "UnityEngine", [], []
    yield "UnityEditor", RIG / "UnityEditor", ["UnityEngine"], []
    yield "nunit.framework", RIG / "nunit.framework", [], []
    yield hdrp, RIG / "hdrp", ["UnityEngine"], []
    names = []
    for folder in (PACKAGE / "Runtime", PACKAGE / "Editor", PACKAGE / "Tests/Editor"):
        asmdef = json.loads(next(folder.glob("*.asmdef")).read_text())
        references = ["UnityEngine", *(name for name in asmdef["references"] if not name.endswith(".TestRunner"))]
        references += ["UnityEditor"] if asmdef.get("includePlatforms") == ["Editor"] else []
        references += [name.removesuffix(".dll") for name in asmdef.get("precompiledReferences", [])]
        names.append(asmdef["name"])
        yield asmdef["name"], folder, references, ["-unsafe"] if asmdef["allowUnsafeCode"] else []
    yield "Vatkit.Rig", RIG / "checks", ["UnityEngine", "UnityEditor", "nunit.framework", hdrp, *names], ["-target:exe"]


def compile_all(sdk: Path, out: Path) -> Results:
    compiler = max(sdk.glob("sdk/*/Roslyn/bincore/csc.dll"))
    standard = max(sdk.glob("packs/NETStandard.Library.Ref/*/ref/netstandard2.1/netstandard.dll"))
    common = ["-nologo", "-noconfig", "-nostdlib", "-langversion:9", "-warnaserror", "-target:library"]
    for name, folder, references, flags in assemblies():
        command = [sdk / "dotnet", compiler, *common, *flags, f"-out:{out / name}.dll", f"-r:{standard}"]
        command += [f"-r:{out / reference}.dll" for reference in references] + sorted(folder.rglob("*.cs"))
        environment = os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
        compiled = subprocess.run(command, env=environment, check=False).returncode == 0
        yield f"{name} compiles", compiled
        if not compiled:
            return


def run_checks(work: Path, library_folder: Path, *arguments: Path | str) -> Results:
    environment = os.environ | {"LD_LIBRARY_PATH": str(library_folder), "LC_ALL": "C.UTF-8"}
    command = ["mono", work / "bin/Vatkit.Rig.dll", *arguments]
    ran = subprocess.run(
        command, cwd=work / "project", env=environment, stdout=subprocess.PIPE, text=True, timeout=600, check=False
    )
    lines = [line.partition(" ") for line in ran.stdout.splitlines()]
    yield from ((name, verdict == "ok") for verdict, _, name in lines)
    if ran.returncode or not lines:
        yield f"Mono ended with status {ran.returncode} after {len(lines)} checks", False


def results(program: Path, shared: Path, sdk: Path, work: Path) -> Results:
    (work / "bin").mkdir()
    yield from compile_all(sdk, work / "bin")
    if not (work / "bin/Vatkit.Rig.dll").exists():
        return
    shutil.copytree(PACKAGE, work / "project/Packages/com.vatkit.unity")
    yield from run_checks(work, program.parent, shared / "data")

    other = work / "other"
    other.mkdir()
    yield from run_checks(work, other, shared / "data", "is missing")
    (other / "abi.c").write_text("unsigned vatkit_abi_version(void) { return 99; }\n")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", other / "libvatkit.so", other / "abi.c"], check=True)
    yield from run_checks(work, other, shared / "data", "ABI version 99")

    sys.path.append(str(shared / "tools"))
    import buffers

    for name, tolerance in DUMPS.items():
        dump, truth = work / "dumps" / name, shared / f"data/caches/{name.partition('-')[0]}.truth.npz"
        found = buffers.failures(dump, truth, tolerance) if dump.exists() else ["it was not imported"]
        yield "; ".join([f"the buffers of {name} decode to the truth", *found]), not found


def main() -> int:
    if len(sys.argv) != 3 or "DOTNET_ROOT" not in os.environ:
        sys.exit(__doc__)
    sys.dont_write_bytecode = True
    program, shared, sdk = (Path(path).resolve() for path in (*sys.argv[1:], os.environ["DOTNET_ROOT"]))
    verdicts = []
    with tempfile.TemporaryDirectory() as work:
        for name, passed in results(program, shared, sdk, Path(work)):
            print("ok    " if passed else "FAILED", name, flush=True)
            verdicts.append(passed)
    print(f"{sum(verdicts)} passed, {verdicts.count(False)} failed")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
