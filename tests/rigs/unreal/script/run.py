"""Sets up a project without C++, and runs its import script against a stand-in editor.

usage: run.py VATKIT SHARED
"""

from __future__ import annotations

import importlib
import json
import os
import re
import runpy
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[2] / "shaders"))

import editor
import unreal
from common import CACHES, CheckError, Tally, require, run
from editor import state

SCRIPTS = Path("Plugins/VatKit/Content/Python")
PROGRAM, SHARED = (Path(path).resolve() for path in sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)


def bake(cache: str, *options: str) -> Any:
    run(PROGRAM, "bake", SHARED / "data/caches" / cache, "--name", "a", "--out", "VAT/a", "--frames", "1-6", *options)
    preset = json.loads(Path("VAT/a/unreal/a.import.json").read_text())
    state.slots = [material["slot"] for material in preset["materials"]]
    return preset


def headless(*arguments: str) -> None:
    sys.argv = ["import_bakes.py", *arguments]
    runpy.run_path(str(SCRIPTS / "import_bakes.py"))


def complained(*words: str) -> None:
    text = " ".join(state.complaints)
    require(all(word in text for word in words), f"{words} are not in: {text}")
    state.complaints.clear()


def refused(*words: str, arguments: tuple[str, ...] = ()) -> None:
    try:
        headless(*arguments)
    except importlib.import_module("vatkit_import").Problem as problem:
        state.complaints.append(str(problem))
        return complained(*words)
    raise CheckError(f"nothing was refused for {words}")


def look(slot: int = 0) -> Any:
    return state.assets["/Game/VAT/a/SM_a"].get_material(slot)


def plain(target: Any) -> dict[str, Any]:
    def text(value: Any) -> Any:
        return f"{type(value).__name__}.{value._arguments[0]}" if isinstance(value, unreal.EnumBase) else value

    return {name: text(value) for name, value in target._values.items()}


def matches(preset: Any, folder: str = "/Game/VAT/a") -> None:
    mesh = state.assets[f"{folder}/{preset['mesh']['asset']}"]
    data = plain(mesh._options.static_mesh_import_data)
    for name in ("import_rotation", "import_translation"):
        require(name in data and not any(data.pop(name)._arguments), f"{name} is not zero")
    require(data == {**preset["mesh"]["import_data"], "static_mesh_lod_group": "None"}, "the import options differ")
    require((mesh._options.lod_number, mesh._options.minimum_lod_number) == (0, 0), "the LODs are not the file's")
    build = {**preset["mesh"]["build"], "distance_field_resolution_scale": 0}
    require(mesh._build == build and mesh._build["use_full_precision_u_vs"], mesh._build)
    hidden = mesh.get_editor_property("support_ray_tracing") is False
    require(hidden or preset["mode"] in ("soft", "rigid"), "rays hit the rest mesh")
    for slot in range(len(preset["materials"])):
        instance = mesh.get_material(slot)
        require(instance.parent.get_name() == f"M_VatKit_{preset['mode'].title()}", instance.parent.get_name())
        require(
            all(instance._parameters[p["name"]] == p["value"] for p in preset["parameters"] if p["owned"]), "values"
        )
        textures = {value.parameter_info.name: value.parameter_value for value in instance.texture_parameter_values}
        require(state.version < (5, 6) or "MP_WORLD_POSITION_OFFSET" in instance.parent._wires, "nothing moves")
        require(len(textures) == len(preset["textures"]), list(textures))
        for entry in preset["textures"]:
            texture = textures[entry["parameter"]]
            require(plain(texture) == entry["settings"] and texture._file.name == Path(entry["path"]).name, entry)
    require(state.saved == {path for path in state.assets if path.startswith("/Game")}, "an asset is not saved")
    require(not state.switched_off, "Interchange was left off")


def every_mode_imports_in_place() -> None:
    mesh = None
    for mode, cache in [*CACHES.items(), ("rigid", "wall.abc")]:
        preset = bake(cache, "--mode", mode)
        headless()
        matches(preset)
        mesh = mesh or state.assets["/Game/VAT/a/SM_a"]
        require(mesh is state.assets["/Game/VAT/a/SM_a"], "the mesh was replaced")


def bytes_import_without_interchange() -> None:
    state.interchange = False
    preset = bake("flag.abc", "--precision", "8bit")
    headless("VAT", "/Game/Else")
    matches(preset, "/Game/Else/a")


def the_last_import_dialog_is_ignored() -> None:
    turned = {"import_rotation": unreal.Rotator(0, 0, 90), "import_translation": unreal.Vector(5, 0, 0)}
    state.remembered["FbxStaticMeshImportData"] = {**turned, "static_mesh_lod_group": "LargeProp"}
    state.remembered["FbxImportUI"] = {"lod_number": 4, "minimum_lod_number": 1}
    preset = bake("flag.abc")
    headless()
    matches(preset)


def before_5_6_one_wire_is_left_to_the_user() -> None:
    state.version = (5, 3)
    preset = bake("flag.abc")
    headless()
    matches(preset)
    complained("/Game/VatKit/M_VatKit_Soft", "World Position Offset", "MF_VatKit_Soft")
    parent = look().parent
    require("MP_NORMAL" in parent._wires and "MP_WORLD_POSITION_OFFSET" not in parent._wires, list(parent._wires))
    (call,) = (
        node for node in editor.nodes_of(parent) if isinstance(node, unreal.MaterialExpressionMaterialFunctionCall)
    )
    count, parent._tags["VatKitVersion"] = len(editor.nodes_of(parent)), "0.0.1"
    headless()
    require(call in state.nodes and len(editor.nodes_of(parent)) == count, "an upgrade deleted the wire's node")


def the_artists_work_is_kept() -> None:
    bake("wall.abc")
    headless()
    state.assets["/Game/VAT/a/SM_a"]._build["distance_field_resolution_scale"] = 2.0
    look()._parameters["Playback Speed"] = 0.25
    theirs = editor.create("/Game/MI_Brick", unreal.MaterialInstanceConstant)
    theirs._values["parent"] = look(1)
    state.assets["/Game/VAT/a/SM_a"].set_material(1, theirs)
    bake("wall.abc", "--fps", "48")
    headless()
    require(look(1) is theirs and look()._parameters["Playback Speed"] == 0.25, "it was lost")
    require(state.assets["/Game/VAT/a/SM_a"]._build["distance_field_resolution_scale"] == 2, "the scale was lost")
    require(theirs._parameters["Houdini FPS"] == look()._parameters["Houdini FPS"] == 48, "the rate is old")


def a_look_belongs_to_its_slot() -> None:
    bake("flag.abc")
    headless()
    fabric, theirs = look(), editor.create("/Game/MI_Silk", unreal.MaterialInstanceConstant)
    state.assets["/Game/VAT/a/SM_a"].set_material(0, theirs)
    bake("arm.abc")
    headless()
    require(look() is not fabric and look().get_name() == "MI_a_skin", look().get_name())
    bake("flag.abc", "--fps", "48")
    headless()
    require(look() is theirs and theirs._parameters["Houdini FPS"] == 48, "the assignment was lost")


def an_instance_serves_one_bake() -> None:
    bake("flag.abc")
    headless()
    theirs = look()
    shutil.move("VAT/a", "VAT/b")
    headless()
    state.assets["/Game/VAT/b/SM_a"].set_material(0, theirs)
    refused("/Game/VAT/a/MI_a", "/Game/VAT/a/SM_a", "only one bake")
    state.assets["/Game/VAT/a/SM_a"].set_material(0, None)
    headless()


def moved_assets_and_copies_stay_current() -> None:
    state.command_line = "Game.uproject -run=pythonscript"
    bake("flag.abc")
    headless()
    own, copy = look(), editor.create("/Game/MI_OnAnActor", unreal.MaterialInstanceConstant)
    copy._values, copy._parameters = dict(own._values), {**own._parameters, "Clip First Frame": 2}
    state.saved.add(copy._path)
    # No redirector is left.
    for path in [path for path in state.assets if path.startswith("/Game/VAT/")]:
        asset = state.assets.pop(path)
        asset._path = path.replace("/VAT/a/", "/Props/Old_")
        state.assets[asset._path] = asset
    before, state.has_searched = set(state.assets), False
    bake("flag.abc", "--fps", "48")
    headless()
    require(set(state.assets) == before, set(state.assets) - before)
    frames = [instance._parameters["Frame Count"] for instance in (own, copy)]
    require(frames == [11, 11] and copy._parameters["Clip First Frame"] == 2, frames)


def a_renamed_cache_keeps_its_assets() -> None:
    Path("Caches").mkdir()
    shutil.copy(SHARED / "data/caches/flag.abc", "Caches/a.abc")
    state.slots, before = ["fabric"], None
    for frames, name in ((4, "a"), (5, "fx/banner"), (6, "pennant")):
        os.renames(next(Path("Caches").rglob("*.abc")), f"Caches/{name}.abc")
        Path("Caches/vatkit.json").write_text(json.dumps({"frames": f"1-{frames}", "precision": "half"}))
        run(PROGRAM, "build", "Caches", "--out", "VAT")
        headless()
        before = before or set(state.assets)
        require(set(state.assets) == before and look()._parameters["Frame Count"] == frames, set(state.assets) - before)
    shutil.rmtree("Caches")


def a_renewed_function_keeps_its_pins() -> None:
    bake("spinner.abc")
    headless()
    function = state.assets["/Game/VatKit/MF_VatKit_Rigid"]
    before = editor.nodes_of(function)
    function._tags["VatKitVersion"] = "0.0.1"
    headless()
    kept = {type(node).__name__ for node in editor.nodes_of(function) if node in before}
    require(kept == {"MaterialExpressionFunctionInput", "MaterialExpressionFunctionOutput"}, kept)
    require(len(editor.nodes_of(function)) == len(before), "nodes were left over")


def the_editor_follows_a_rebake() -> None:
    def tick() -> list[str]:
        state.imported.clear()
        for _ in range(30):
            state.ticks[0](0.5)
        return sorted(state.imported)

    runpy.run_path(str(SCRIPTS / "init_unreal.py"))
    require(not tick(), "something was imported")
    bake("spinner.abc")
    require(tick() and not tick(), "it was not imported once")
    preset, state.playing = bake("flag.abc", "--mode", "soft"), True
    require(not tick(), "it was imported during Play")
    state.playing = False
    require(len(tick()) >= 3, state.imported)
    matches(preset)
    runpy.run_path(str(SCRIPTS / "init_unreal.py"))
    require(len(state.ticks) == 1 and not tick(), "a restart imports again")
    importlib.import_module("vatkit_import").stop_watching()
    state.command_line = "Game.uproject -run=cook"
    runpy.run_path(str(SCRIPTS / "init_unreal.py"))
    require(not state.ticks, "a commandlet watches")


def an_unnamed_slot_is_filled() -> None:
    """As in the preset of an adopted mesh that names no material."""
    preset = bake("flag.abc")
    preset["materials"][0]["slot"], state.slots = "", ["lambert1"]
    Path("VAT/a/unreal/a.import.json").write_text(json.dumps(preset))
    headless()
    matches(preset)


def sidefx_falls_back_with_a_warning() -> None:
    preset = bake("flag.abc", "--shader", "sidefx")
    headless()
    matches(preset)
    complained("customized UVs", "M_VatKit_Soft_SideFX")


def bad_input_is_named_and_changes_nothing() -> None:
    refused("no unreal/*.import.json", arguments=("Sims",))
    bake("spinner.abc")
    file = Path("VAT/a/unreal/a.import.json")
    text = file.read_text()
    for content, word in ((text[:99], "cannot be read"), (re.sub('sion": 1', 'sion": 9', text), "format is 9")):
        file.write_text(content)
        refused("a.import.json", word)
    file.write_text("\ufeff" + text, newline="\r\n")
    editor.create("/Game/VAT/a/SM_a", unreal.StaticMesh)
    refused("SM_a", "not imported from a preset")
    del state.assets["/Game/VAT/a/SM_a"]
    next(Path("VAT/a").rglob("*_rot.*")).unlink()
    refused("a_rot", "Bake or adopt it again")
    require(not state.imported and not state.saved, "something was imported")


def in_new_editor(check: Any) -> None:
    for folder in ("VAT", "Saved"):
        shutil.rmtree(folder, ignore_errors=True)
    editor.start(Path.cwd())
    try:
        check()
    except importlib.import_module("vatkit_import").Problem as problem:
        raise CheckError(f"{problem} {state.complaints}") from problem
    require(not state.complaints, state.complaints)


def the_stand_in_rejects_unknown_names() -> None:
    for attempt in (
        lambda: unreal.StaticMeshes,
        lambda: unreal.Texture2D().set_editor_property("use_srgb", False),
        lambda: unreal.Texture2D().set_editor_property("filter", "nearest"),
        lambda: unreal.MaterialProperty.MP_CUSTOMIZED_U_VS1,
        lambda: unreal.EditorAssetLibrary.save_loaded_asset(asset=None),
    ):
        try:
            attempt()
        except unreal.MissingFromStub:
            continue
        raise CheckError("a name was accepted")


def main() -> int:
    Path("Game.uproject").write_text('{"EngineAssociation": "5.6"}')
    run(PROGRAM, "setup", ".")
    sys.path.append(str(SCRIPTS.resolve()))
    tally = Tally()
    for check in (
        the_stand_in_rejects_unknown_names,
        every_mode_imports_in_place,
        bytes_import_without_interchange,
        the_last_import_dialog_is_ignored,
        before_5_6_one_wire_is_left_to_the_user,
        the_artists_work_is_kept,
        a_look_belongs_to_its_slot,
        an_instance_serves_one_bake,
        moved_assets_and_copies_stay_current,
        a_renamed_cache_keeps_its_assets,
        a_renewed_function_keeps_its_pins,
        the_editor_follows_a_rebake,
        an_unnamed_slot_is_filled,
        sidefx_falls_back_with_a_warning,
        bad_input_is_named_and_changes_nothing,
    ):
        tally.check(check.__name__.replace("_", " "), in_new_editor, check)
    return tally.finish()


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    sys.exit(main())
