"""Every way in which Windows spells a path."""

from __future__ import annotations

import json
import re
from pathlib import Path

from machine import Machine, contents, next_event, refusal, started, vatkit
from play_corpus import require

LONG = "/".join(["long" * 25] * 3)


def sources(manifest: Path) -> list[str]:
    return [source["path"] for source in json.loads(manifest.read_text(encoding="utf-8"))["sources"]]


def every_spelling_gives_the_same_files(machine: Machine) -> str:
    long = LONG.replace("/", "\\")
    spellings = {
        machine.d / "p": (r"D:\p\in\a.abc", r"D:\p\out"),
        machine.d / "q 旗": ("d:/q 旗/in\\a.abc", "D:/q 旗/x/../out/"),
        machine.d / "r": (r"\\?\D:\r\in\a.abc", r"D:\r\out"),
        machine.d / LONG: (rf"D:\{long}\in\a.abc", rf"\\?\D:\{long}\out"),
        machine.share / "p": (r"\\server\share\p\in\a.abc", "//server/share/p/out"),
        machine.share / LONG: (rf"\\?\UNC\server\share\{long}\in\a.abc", rf"\\server\share\{long}\out"),
    }
    for folder, (cache, out) in spellings.items():
        machine.save(folder / "in/a.abc")
        vatkit("bake", cache, "--out", out)
        require(sources(folder / "out/a.bake.json") == ["../in/a.abc"], sources(folder / "out/a.bake.json"))
        require(contents(folder / "out") == contents(machine.d / "p/out"), f"{out} differs")
    return f"{len(spellings)} spellings"


def a_long_path_is_relative_to_a_short_one(machine: Machine) -> str:
    machine.save(machine.d / "mixed" / LONG / "a.abc")
    (machine.d / "mixed/a.vatkit").write_text(json.dumps({"source": rf"\\?\D:\mixed\{Path(LONG)}\a.abc"}))
    vatkit("bake", "D:/mixed/a.vatkit", "--out", "D:/mixed/out")
    require(sources(machine.d / "mixed/out/a.bake.json") == [f"../{LONG}/a.abc"], "the source is not relative")
    return f"{len(LONG)} characters"


def recipe_cache_material_and_output_on_different_drives(machine: Machine) -> str:
    machine.save(machine.share / "drives/a.abc")
    slot = vatkit("bake", "//server/share/drives/a.abc", "--out", "E:/mine", "--frames", "1-6")["materials"][0]
    material = machine.e / "mine" / slot["path"]
    before = material.read_bytes()
    recipe = {"source": r"\\server\share\drives\a.abc", "materials": {slot["slot"]: f"E:/mine/{slot['path']}"}}
    (machine.e / "a.vatkit").write_text(json.dumps(recipe))
    vatkit("bake", r"E:\a.vatkit", "--out", r"D:\drives")
    vatkit("verify", r"D:\drives")
    # Wine resolves its share to the folder behind it, on another drive.
    (source,) = sources(machine.d / "drives/a.bake.json")
    require(re.fullmatch(r"(//server|[A-Z]:/.*)/share/drives/a\.abc", source), source)
    require(material.read_bytes() != before and not list(material.parent.glob(".*")), "the material was not patched")
    return "verified"


def a_name_may_change_its_case(machine: Machine) -> str:
    folder, build = machine.d / "case", ("build", "D:/case/in", "--out", "D:/case/out")
    machine.save(folder / "in/Spin.abc")
    vatkit(*build)
    before = contents(folder / "out")
    (folder / "in/Spin.abc").rename(folder / "in/spin.abc")
    require(vatkit(*build)["orphans"] == [], "it is its own orphan")
    after = contents(folder / "out")
    # A material keeps its file for as long as it has its slot, and the manifest says which that is.
    material = f"spin/{json.loads(after['spin/spin.bake.json'])['materials'][0]['path']}"
    for name in (material, f"{material}.meta"):
        after[name.lower()] = after.pop(name)
    require(after.keys() == {path.lower() for path in before}, sorted(after))
    for path in (path for path in before if path.endswith(".meta")):
        guids = [re.findall(rb"guid: \w+", text) for text in (before[path], after[path.lower()])]
        require(guids[0] == guids[1], f"{path} lost its GUID")
    vatkit(*build, "--check")
    return f"{len(after)} files"


def names_that_differ_only_in_case_are_rivals(machine: Machine) -> str:
    machine.save(machine.d / "rivals/a.abc")
    machine.save(machine.d / "b.abc")
    (machine.d / "rivals/A.vatkit").write_text('{"source": "../B.ABC"}')
    message = refusal("build", "D:/rivals", "--out", "D:/rivals/out")
    require("A.vatkit" in message and "a.abc" in message and "share" in message, message)
    return "both are named"


def a_sequence_is_found_in_any_case(machine: Machine) -> str:
    for name in ("Step_1.abc", "step_2.ABC", "STEP_3.abc"):
        machine.save(machine.d / "sequence" / name)
    baked = vatkit("bake", "D:/SEQUENCE/step_#.abc", "--out", "D:/sequence/out")
    require(baked["frame_count"] == 3, baked["frame_count"])
    return "3 frames"


def forbidden_names_are_changed_or_refused(machine: Machine) -> str:
    machine.save(machine.d / "names/a.abc")
    names = {"nul": "nul_", "COM1.x": "COM1_.x", 'a<b>:"c|?*.': "a_b___c____"}
    for name, safe in names.items():
        vatkit("bake", "D:/names/a.abc", "--name", name, "--out", "D:/names/out")
        require((machine.d / f"names/out/{safe}.bake.json").is_file(), f"no {safe}")
    for out in ("D:/names/a?b", "Q:/absent", "nul"):
        message = refusal("bake", "D:/names/a.abc", "--out", out)
        require(out in message, message)
    return f"{len(names)} names, 3 folders"


def the_watcher_sees_a_save_in_a_subfolder(machine: Machine) -> str:
    cache = machine.d / "watched/shot/fx/a.abc"
    machine.save(cache)
    with started("watch", r"D:\watched", "--out", r"\\server\share\watched", "--json") as watcher:
        modes = [next_event(watcher, "finished")["manifest"]["mode"]]
        next_event(watcher, "idle")
        machine.save(cache, "sparks")
        event = next_event(watcher, "finished")
    modes.append(json.loads((machine.share / "watched/shot/fx/a/a.bake.json").read_bytes())["mode"])
    require((event["asset"], modes) == ("shot/fx/a.abc", ["rigid", "sprite"]), (event["asset"], modes))
    return "rebaked"


CHECKS = [
    every_spelling_gives_the_same_files,
    a_long_path_is_relative_to_a_short_one,
    recipe_cache_material_and_output_on_different_drives,
    a_name_may_change_its_case,
    names_that_differ_only_in_case_are_rivals,
    a_sequence_is_found_in_any_case,
    forbidden_names_are_changed_or_refused,
    the_watcher_sees_a_save_in_a_subfolder,
]
