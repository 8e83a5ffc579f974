"""Type-checks the plugin's Python against the editor's stub.

usage: check_types.py
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import stub

SOURCE = Path(__file__).resolve().parents[4] / "bindings/unreal/Content/Python"
# Types that the script meets only as results.
RESULTS = {"AssetTools", "AssetRegistry", "MeshBuildSettings", "StaticMaterial", "TextureParameterValue", "Class"}

with tempfile.TemporaryDirectory() as folder:
    names = {name for file in SOURCE.rglob("*.py") for name in re.findall(r"\bunreal\.(\w+)", file.read_text())}
    (Path(folder) / "unreal.pyi").write_text(stub.for_mypy(names | RESULTS))
    command = [sys.executable, "-m", "mypy", "--strict", "--no-site-packages", "--cache-dir", folder, SOURCE]
    sys.exit(subprocess.call(command, env=os.environ | {"MYPYPATH": folder}))
