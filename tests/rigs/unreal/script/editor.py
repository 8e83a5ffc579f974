"""What the stand-in editor does. Each class gives its namesake's methods; `this` is the object, or else its class."""

# ruff: noqa: ANN001, ANN201, ANN202

from __future__ import annotations

from pathlib import Path
from types import SimpleNamespace

import unreal

state = SimpleNamespace()
REPLACED = {"Name": str, "ObjectIterator": lambda kind: [node for node in state.nodes if isinstance(node, kind)]}
NODE_INPUTS = {
    "StaticSwitchParameter": ["True", "False"],
    "Multiply": ["A", "B"],
    "LinearInterpolate": ["A", "B", "Alpha"],
}


def start(project: Path, interchange: bool = True) -> None:
    vars(state).update(project=project, interchange=interchange, switched_off=set(), assets={}, nodes=[], complaints=[])
    vars(state).update(imported=[], saved=set(), ticks=[], playing=False, cancels=False, command_line="", slots=[])
    # Import options start from what the import dialog last saved, which `remembered` has by class.
    vars(state).update(has_searched=False, version=(5, 6), remembered={})
    for path in ("/Engine/EngineResources/WhiteSquareTexture", "/Engine/EngineMaterials/DefaultNormal"):
        create(path, unreal.Texture2D)


def create(path, kind):
    assert path not in state.assets, path
    asset = state.assets[path] = kind()
    asset._path = path
    return asset


def load_asset(name):
    return state.assets.get(name)


def log(_):
    pass


def log_warning(text):
    state.complaints.append(text)


log_error, load_module = log_warning, log


def get_editor_subsystem(kind):
    return kind()


def register_slate_post_tick_callback(callback):
    state.ticks.append(callback)
    return callback


def unregister_slate_post_tick_callback(handle):
    state.ticks.remove(handle)


class _ObjectBase:
    def static_class(this):
        return this

    def get_name(this):
        return this._path.rpartition("/")[2]

    def get_path_name(this):
        return f"{this._path}.{this.get_name()}"

    def get_outer(this):
        return this._outer


class Array:
    def cast(_, kind, items):
        return items


class Paths:
    def project_dir(_):
        return str(state.project)

    def convert_relative_path_to_full(_, path):
        return path


class SystemLibrary:
    def get_command_line(_):
        return state.command_line

    def get_console_variable_bool_value(_, name):
        return state.interchange and name not in state.switched_off

    def execute_console_command(_, world, command):
        name, value = command.split()
        (state.switched_off.add if value == "0" else state.switched_off.remove)(name)

    def is_valid(_, node):
        return node in state.nodes


class ScopedSlowTask:
    def make_dialog_delayed(_, delay, can_cancel):
        pass

    def enter_progress_frame(_, work, text):
        pass

    def should_cancel(_):
        return state.cancels


class LevelEditorSubsystem:
    def is_in_play_in_editor(_):
        return state.playing


class AssetRegistryHelpers:
    def get_asset_registry(_):
        return unreal.AssetRegistry()


class AssetRegistry:
    """It is empty in a commandlet until it has searched."""

    def is_loading_assets(_):
        return False

    def search_all_assets(_, synchronous):
        state.has_searched = synchronous

    def get_assets_by_class(_, class_path):
        assert class_path._arguments[0] == "/Script/Engine"
        entries = []
        for path, asset in _registered().items():
            if type(asset).__name__ == class_path._arguments[1]:
                entries.append(unreal.AssetData())
                entries[-1]._values["package_name"], entries[-1]._asset = path, asset
        return entries

    def get_referencers(_, package, options):
        def refers(asset):
            values = asset._values.get("texture_parameter_values", [])
            return any(value.parameter_value._path == package for value in values)

        return [path for path, asset in _registered().items() if path in state.saved and refers(asset)]


def _registered():
    return state.assets if state.has_searched or "-run=" not in state.command_line else {}


class AssetData:
    def get_tag_value(this, name):
        file = vars(this._asset).get("_file")
        return f'[{{"RelativeFilename": "../{file.name}"}}]' if file and name == "AssetImportData" else None


class EditorAssetLibrary:
    def save_loaded_asset(_, asset):
        state.saved.add(asset._path)
        return True

    def get_metadata_tag(_, asset, name):
        return asset._tags.get(name, "")

    def set_metadata_tag(_, asset, name, value):
        asset._tags[name] = value


class AssetToolsHelpers:
    def get_asset_tools(_):
        return unreal.AssetTools()


class AssetTools:
    def create_asset(_, name, folder, kind, factory):
        return create(f"{folder}/{name}", kind)

    def import_asset_tasks(_, tasks):
        for task in tasks:
            file = Path(task.filename)
            flag = f"Interchange.FeatureFlags.Import.{file.suffix[1:].upper()}"
            # Interchange ignores the task's name and options.
            heeded = not SystemLibrary.get_console_variable_bool_value(None, flag)
            path = f"{task.destination_path}/{task.destination_name if heeded else file.stem}"
            kind = unreal.StaticMesh if file.suffix == ".fbx" else unreal.Texture2D
            asset = task._made = state.assets.get(path) or create(path, kind)
            asset._file, asset._options = file, task.options
            state.imported.append(file.name)
            if kind is unreal.StaticMesh:
                slots = [unreal.StaticMaterial() for _ in state.slots]
                for slot, name in zip(slots, state.slots, strict=True):
                    slot._values["imported_material_slot_name"] = name
                asset._values["static_materials"], asset._build = slots, {}


class AssetImportTask:
    def get_objects(this):
        return [this._made]


class StaticMesh:
    def get_material(this, index):
        return this.static_materials[index].material_interface

    def set_material(this, index, material):
        this.static_materials[index]._values["material_interface"] = material


class StaticMeshEditorSubsystem:
    def get_lod_count(_, mesh):
        return 1

    def get_lod_build_settings(_, mesh, lod):
        copy = unreal.MeshBuildSettings()
        copy._values = {"distance_field_resolution_scale": 1.0, **mesh._build}
        return copy

    def set_lod_build_settings(_, mesh, lod, settings):
        mesh._build = settings._values


def nodes_of(host, kind=""):
    """Also those in the functions that it calls, if a kind is asked for."""
    if isinstance(host, unreal.MaterialInstance):
        return nodes_of(host.parent, kind) if host.parent else []
    own = [node for node in state.nodes if node._outer is host]
    called = [node._values["material_function"] for node in own if kind and "material_function" in node._values]
    return [node for node in own if kind in type(node).__name__] + [n for f in called for n in nodes_of(f, kind)]


def _pins(node):
    """The names of its inputs and of its outputs."""
    kind, values = type(node).__name__.removeprefix("MaterialExpression"), node._values
    if kind == "Custom":
        inputs, outputs = values["inputs"], values["additional_outputs"]
        return [pin._values["input_name"] for pin in inputs], [pin._values["output_name"] for pin in outputs]
    if kind == "MaterialFunctionCall":
        inner = [each._values for each in nodes_of(values["material_function"])]
        return [each.get("input_name") for each in inner], [each.get("output_name") for each in inner]
    return NODE_INPUTS.get(kind, []), list("RGBA") if kind.startswith("TextureSample") else []


def _names(kind):
    return lambda _, material: [node._values["parameter_name"] for node in nodes_of(material, kind)]


class MaterialEditingLibrary:
    def create_material_expression(_, host, kind):
        state.nodes.append(kind())
        state.nodes[-1]._outer = host
        return state.nodes[-1]

    def delete_material_expression(_, host, node):
        state.nodes.remove(node)

    def connect_material_expressions(_, start, output, end, pin):
        return output in ["", *_pins(start)[1]] and pin in ["", *_pins(end)[0]]

    def connect_material_property(_, start, output, pin):
        vars(start._outer).setdefault("_wires", {})[pin._arguments[0]] = start
        return output in ["", *_pins(start)[1]]

    def set_material_instance_parent(_, instance, parent):
        instance._values["parent"] = parent

    def set_material_instance_scalar_parameter_value(_, instance, name, value):
        vars(instance).setdefault("_parameters", {})[name] = value

    def get_material_instance_scalar_parameter_value(_, instance, name):
        return vars(instance).get("_parameters", {}).get(name, 0.0)

    def set_material_instance_texture_parameter_value(_, instance, name, texture):
        value, info = unreal.TextureParameterValue(), unreal.MaterialParameterInfo()
        value._values, info._values = {"parameter_info": info, "parameter_value": texture}, {"name": name}
        others = [old for old in instance.texture_parameter_values if old.parameter_info.name != name]
        instance._values["texture_parameter_values"] = [*others, value]

    def recompile_material(_, material):
        pass

    create_material_expression_in_function = create_material_expression
    delete_material_expression_in_function = delete_material_expression
    set_material_instance_static_switch_parameter_value = set_material_instance_scalar_parameter_value
    layout_material_expressions = layout_material_function_expressions = recompile_material
    update_material_function = update_material_instance = recompile_material
    get_scalar_parameter_names = _names("ScalarParameter")
    get_static_switch_parameter_names = _names("StaticSwitchParameter")
    get_texture_parameter_names = _names("TextureObjectParameter")
