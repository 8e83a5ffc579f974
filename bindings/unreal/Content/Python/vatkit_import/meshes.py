"""Importing a bake's mesh, and its settings."""

from __future__ import annotations

from typing import cast

import unreal

from . import assets
from .preset import Preset, Source

DISTANCE_FIELD = "distance_field_resolution_scale"


def _editor() -> unreal.StaticMeshEditorSubsystem:
    unreal.load_module("StaticMeshEditor")  # A commandlet starts without it.
    return cast(unreal.StaticMeshEditorSubsystem, unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem))


def import_mesh(source: Source, old: unreal.StaticMesh | None, path: str) -> unreal.StaticMesh:
    # New options start from what the artist last chose in the import dialog.
    file_lods = {"lod_number": 0, "minimum_lod_number": 0, "auto_compute_lod_distances": True}
    in_place = {"import_rotation": unreal.Rotator(), "import_translation": unreal.Vector()}
    options = unreal.FbxImportUI()
    assets.assign(options, {**file_lods, **source.entry["import"]})
    # A reimport can take its options from the mesh.
    for data in (options.static_mesh_import_data, old and old.get_editor_property("asset_import_data")):
        if isinstance(data, unreal.FbxStaticMeshImportData):
            assets.assign(
                data, {**in_place, "static_mesh_lod_group": unreal.Name("None"), **source.entry["import_data"]}
            )
    return assets.import_file(source.path, path, unreal.StaticMesh, factory=unreal.FbxFactory(), options=options)


def distance_field_of(mesh: unreal.StaticMesh | None) -> float:
    """A new mesh gets none, since it would keep the rest pose in Lumen's occlusion and reflections."""
    return cast(float, _editor().get_lod_build_settings(mesh, 0).get_editor_property(DISTANCE_FIELD)) if mesh else 0.0


def configure(mesh: unreal.StaticMesh, preset: Preset, distance_field: float) -> None:
    editor, entry = _editor(), preset.mesh.entry
    count, baked = editor.get_lod_count(mesh), entry["lod_count"]
    for lod in range(count):
        settings = editor.get_lod_build_settings(mesh, lod)
        if assets.assign(settings, {DISTANCE_FIELD: distance_field, **entry["build"]}):
            editor.set_lod_build_settings(mesh, lod, settings)
    # Rays meet the rest mesh, which in these modes has nothing to do with what is drawn.
    if preset.mode in ("fluid", "sprite"):
        assets.assign(mesh, {"support_ray_tracing": False})
    if count != baked:
        assets.warn(assets.path_of(mesh), f"it has {count} LODs and the bake {baked}. Only baked LODs play correctly.")
