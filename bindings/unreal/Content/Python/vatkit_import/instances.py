"""The material instances in a mesh's slots."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

import unreal

from . import assets, parents
from .ownership import Owner
from .preset import Preset, Problem, Properties

Library = unreal.MaterialEditingLibrary

MODE_TAG = "VatKitMode"
REQUESTS_TAG = "VatKitExisting"
TEXTURE_PARAMETERS = {
    "Position Texture",
    "Position Texture 2",
    "Rotation Texture",
    "Color Texture",
    "Spare Color Texture",
    "Lookup Table",
    "Flipbook Cells",
}


class Look(NamedTuple):
    """What every instance of a bake is given."""

    preset: Preset
    parent: unreal.Material
    textures: dict[str, unreal.Texture2D]


def _slot_names(mesh: unreal.StaticMesh) -> list[str]:
    """As in the file, whatever the user has renamed them to."""
    return [str(slot.get_editor_property("imported_material_slot_name")) for slot in mesh.static_materials]


def held_materials(mesh: unreal.StaticMesh) -> dict[str, unreal.MaterialInterface]:
    slots = {name: mesh.get_material(index) for index, name in enumerate(_slot_names(mesh))}
    return {name: held for name, held in slots.items() if held and held.get_name() != "WorldGridMaterial"}


def _entries(preset: Preset, slots: list[str]) -> list[Properties | None]:
    """Each slot's entry. The importer cuts a namespace from a material's name and replaces its punctuation."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name.rpartition(":")[2]).lower()

    exact = {entry["slot"]: entry for entry in preset.materials}
    loose = {plain(entry["slot"]): entry for entry in preset.materials}
    named = [exact.get(slot) or loose.get(plain(slot)) or exact.get("") for slot in slots]
    # What is left pairs up in the order of the file.
    spare = (entry for entry in preset.materials if entry not in named)
    return [entry or next(spare, None) for entry in named]


def _update(instance: unreal.MaterialInstanceConstant, look: Look) -> None:
    preset, parent, textures = look
    name, old_mode = assets.path_of(instance), assets.tag(instance, MODE_TAG)
    # The artist may have set any of these. The rest are new, with the instance or with its mode.
    offered = [*Library.get_scalar_parameter_names(instance), *Library.get_static_switch_parameter_names(instance)]
    known = set(map(str, offered))
    if instance.parent is None or parents.is_ours(instance.parent):
        if instance.parent != parent:
            Library.set_material_instance_parent(instance, parent)
    elif "Position Texture" not in map(str, Library.get_texture_parameter_names(instance)):
        assets.warn(name, "it has no Position Texture parameter and will not move. Add a VAT function to its parent.")
        return
    elif old_mode not in ("", preset.mode) and not assets.tag(instance.parent, MODE_TAG):
        assets.warn(name, f"the bake is now {preset.mode}, not {old_mode}. Give its parent that mode's function.")

    gone = TEXTURE_PARAMETERS - textures.keys()
    kept = [value for value in instance.texture_parameter_values if str(value.parameter_info.name) not in gone]
    instance.set_editor_property("texture_parameter_values", kept)
    # These setters return false even when they work.
    for parameter, texture in textures.items():
        Library.set_material_instance_texture_parameter_value(instance, unreal.Name(parameter), texture)
    for entry in preset.parameters:
        if entry["owned"] or entry["name"] not in known:
            key, value = unreal.Name(entry["name"]), entry["value"]
            if isinstance(value, bool):
                Library.set_material_instance_static_switch_parameter_value(instance, key, value)
            else:
                Library.set_material_instance_scalar_parameter_value(instance, key, float(value))
    Library.update_material_instance(instance)
    assets.set_tag(instance, MODE_TAG, preset.mode)
    assets.save(instance)


def find(entry: Properties, owner: Owner) -> unreal.MaterialInterface | None:
    """The material that the preset names for a slot, or None if it is yet to be made."""
    if "existing" not in entry:
        return owner.find(entry["asset"], unreal.MaterialInstanceConstant)[0]
    existing = assets.load(entry["existing"], unreal.MaterialInterface)
    if existing is None:
        raise Problem(entry["existing"], "there is no such material", "Correct its path in the bake's settings")
    return existing


def _create(entry: Properties, owner: Owner) -> unreal.MaterialInstanceConstant:
    path, factory = f"{owner.destination}/{entry['asset']}", unreal.MaterialInstanceConstantFactoryNew()
    return owner.mark(assets.load_or_create(path, unreal.MaterialInstanceConstant, factory))


def fill_slots(mesh: unreal.StaticMesh, held: dict[str, unreal.MaterialInterface], look: Look, owner: Owner) -> None:
    """A slot keeps what it held before the import, unless the preset has come to name another material for it."""
    slots, preset = _slot_names(mesh), look.preset
    requests = json.loads(assets.tag(mesh, REQUESTS_TAG) or "{}")
    updated = []
    for index, (slot, entry) in enumerate(zip(slots, _entries(preset, slots))):
        if entry is None:
            if slot not in held:
                assets.warn(preset.path, f'it has no material for the slot "{slot}". Assign one in the mesh.')
            continue
        is_kept = slot in held and requests.get(slot) == entry.get("existing")
        material = held[slot] if is_kept else find(entry, owner) or _create(entry, owner)
        requests[slot] = entry.get("existing")
        if mesh.get_material(index) != material:
            mesh.set_material(index, material)
        if not isinstance(material, unreal.MaterialInstanceConstant):
            assets.warn(assets.path_of(material), "only an instance can take the bake's parameters. Use one of it.")
            continue
        # The user's instance may be a child of ours, which then has to follow the mode.
        lineage = [material]
        while isinstance(ancestor := lineage[-1].parent, unreal.MaterialInstanceConstant):
            lineage.append(ancestor)
        for instance in reversed(lineage):
            if instance not in updated and (instance == material or owner.owns(instance)):
                _update(instance, look)
                updated.append(instance)
    assets.set_tag(mesh, REQUESTS_TAG, json.dumps(requests))
