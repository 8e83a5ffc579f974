"""Validates and runs the template of `vatkit farm` with openjd, and compares what it makes with one `build`.

usage: farm.py VATKIT
"""

from __future__ import annotations

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OPENJD = Path(sys.executable).with_name("openjd")
KILLED = "killed.abc"
NAMES = [KILLED, 'with space/it\'s "a" $HOME.abc', "{{Param.Out}} }}{.abc", "-旗 `id`;%41.abc", "fx/killed.abc"]
ASSETS = sorted([*NAMES, "crowd/hero.vatkit"])
OUT = "the game/Assets/VAT"


def require(holds: bool, what: str) -> None:
    print("ok     " if holds else "FAILED ", what, flush=True)
    if not holds:
        sys.exit(1)


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


def studio(root: Path) -> Path:
    """Sources, and a Unity project to bake them into."""
    shutil.copytree(ROOT / "examples/crowd", root / "sims/crowd")
    (root / "sims/vatkit.json").write_text(json.dumps({"frames": "2-9"}))
    (root / "sims/crowd/vatkit.json").write_text(json.dumps({"exclude": ["anims/"]}))
    for name in NAMES:
        (root / "sims" / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / "examples/flag.abc", root / "sims" / name)
    (root / "sims/fx/vatkit.json").write_text(json.dumps({"encoding": "compact", "frames": "2-9"}))
    (root / OUT).mkdir(parents=True)
    (root / "the game/ProjectSettings").mkdir()
    (root / "the game/ProjectSettings/ProjectVersion.txt").write_text("m_EditorVersion: 2022.3.0f1\n")
    return root


def files(root: Path) -> dict[Path, bytes]:
    found = [path for path in (root / OUT).rglob("*") if path.is_file() and ".vatkit-state" not in path.parts]
    return {path.relative_to(root): path.read_bytes() for path in found}


def template(vatkit: Path, root: Path) -> list[str]:
    printed = run(vatkit, "farm", root / "sims", "--out", root / OUT)
    (root / "job.json").write_text(printed.stdout, encoding="utf-8")
    checked = run(OPENJD, "check", root / "job.json", "--extensions", "")
    require(printed.returncode == checked.returncode == 0, f"openjd check: {checked.stdout.strip()}{checked.stderr}")
    require(root.name not in printed.stdout, "the template holds no path")
    return [step["name"] for step in json.loads(printed.stdout)["steps"]]


def openjd_run(program: Path, root: Path, *flags: str) -> subprocess.CompletedProcess[str]:
    """The folders are given as the machine that submits the job would know them."""
    rule = {"source_path_format": "POSIX", "source_path": "/Volumes/studio", "destination_path": str(root)}
    rules = json.dumps({"version": "pathmapping-1.0", "path_mapping_rules": [rule]})
    values = json.dumps({"Folder": "/Volumes/studio/sims", "Out": f"/Volumes/studio/{OUT}", "Vatkit": str(program)})
    return run(OPENJD, "run", root / "job.json", "-p", values, "--path-mapping-rules", rules, *flags)


def killer(vatkit: Path, work: Path) -> Path:
    """A program that is vatkit, but dies in the middle of publishing when it first gets one asset."""
    shim, script, counter = work / "kill.so", work / "vatkit", work / "steps"
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/watch/kill_at_step.c", "-o", shim, "-ldl"], check=True)
    doomed = f"LD_PRELOAD={shlex.quote(str(shim))} KILL_AT_STEP=22 KILL_COUNTER={shlex.quote(str(counter))}"
    script.write_text(
        "#!/bin/sh\n"
        f'case " $* " in *" --only={KILLED} "*) [ -e {shlex.quote(str(counter))} ] || export {doomed};; esac\n'
        f'exec {shlex.quote(str(vatkit))} "$@"\n'
    )
    script.chmod(0o755)
    return script


def main(vatkit: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        whole, shared = studio(work / "one build"), studio(work / "two runners")
        built = run(vatkit, "build", whole / "sims", "--out", whole / OUT)
        require(built.returncode == 0, f"one build: {built.stdout.strip()}{built.stderr * built.returncode}")
        require(template(vatkit, shared) == ["Bake", "Check"], "there is a step that bakes, and one that checks")
        early = openjd_run(vatkit, shared, "--step", "Check", "--no-run-dependencies")
        require(early.returncode != 0 and "stale" in early.stdout, "the check fails before the tasks have run")

        def runner(assets: list[str]) -> subprocess.CompletedProcess[str]:
            tasks = json.dumps([{"Asset": asset} for asset in assets])
            return openjd_run(program, shared, "--step", "Bake", "--tasks", tasks)

        program, others = killer(vatkit, work), [asset for asset in ASSETS if asset != KILLED]
        with ThreadPoolExecutor(2) as pool:
            # Both start with the same task.
            first, second = pool.map(runner, [others[:3], [others[0], *others[3:], KILLED]])
        require(first.returncode == 0, f"the first runner ends well{first.stdout[-2000:] * bool(first.returncode)}")
        is_torn = (shared / OUT / "killed/.vatkit-state/journal.json").exists()
        require(second.returncode != 0 and is_torn, "the second one's last task is killed while it publishes")
        require(runner([KILLED]).returncode == 0, "that task is retried")
        require(
            openjd_run(vatkit, shared, "--step", "Check", "--no-run-dependencies").returncode == 0, "the check passes"
        )
        require(files(shared) == files(whole), f"the {len(files(whole))} files, with their GUIDs, are one build's")
        require(template(vatkit, shared) == ["Check"], "a second farm has nothing to bake")

        for root in (whole, shared):
            (root / "sims/vatkit.json").write_text(json.dumps({"frames": "3-6"}))
        run(vatkit, "build", whole / "sims", "--out", whole / OUT)
        require(template(vatkit, shared) == ["Bake", "Check"], "a changed setting gives tasks again")
        is_alike = openjd_run(vatkit, shared).returncode == 0 and files(shared) == files(whole)
        require(is_alike, "the whole job gives one build's files again")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
