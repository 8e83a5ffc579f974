"""An index of the `unreal-stub` package, a copy of the editor's Python stub. Its syntax errors bar importing it."""

from __future__ import annotations

import ast
import importlib.metadata
import re
from functools import cache
from pathlib import Path

_TEXT = Path(str(importlib.metadata.distribution("unreal-stub").locate_file("unreal/unreal.py"))).read_text("utf-8-sig")
_PARTS = re.split(r"(?m)^(?=class |def )", _TEXT)
HEAD = _PARTS[0]
BLOCKS = {re.findall(r"\w+", part[:200])[1]: part for part in _PARTS[1:]}


def base(name: str) -> str | None:
    found = re.match(r"class \w+\((\w+)", BLOCKS[name])
    return found[1] if found and found[1] in BLOCKS else None


def lineage(name: str | None) -> list[str]:
    return [name, *lineage(base(name))] if name else []


@cache
def editor_properties(name: str) -> dict[str, tuple[str, bool]]:
    """The type of each, and whether it can be written."""
    found = re.findall(r"- ``(\w+)`` \((.+?)\):  \[Read-(\w+)\]", "".join(BLOCKS[each] for each in lineage(name)))
    return {key: (kind, access == "Write") for key, kind, access in found}


def members_of_enum(name: str) -> list[str]:
    return re.findall(rf"(?m)^    (\w+): {name} = ", BLOCKS[name])


@cache
def definitions(name: str) -> list[ast.FunctionDef]:
    """A class's own methods and properties, or the function of that name."""
    found = []
    for decorators, line in re.findall(r"(?m)^((?: *@.*\n)*) *(def .*:)$", BLOCKS[name]):
        try:
            found += ast.parse(re.sub(r"(?m)^ +", "", decorators) + line + " ...").body
        except SyntaxError:
            continue
    return found


def member(name: str, key: str) -> ast.FunctionDef | None:
    return next((each for owner in lineage(name) for each in definitions(owner) if each.name == key), None)


def for_mypy(names: set[str]) -> str:
    """A valid stub with these names and their bases. Every other type is Any."""
    kept = {each for name in names for each in lineage(name)}
    text = ""
    for name in (name for name in BLOCKS if name in kept):
        body = "".join(ast.unparse(each) + "\n" for each in definitions(name))
        if BLOCKS[name].startswith("class"):
            body += "".join(f"{each}: {name}\n" for each in members_of_enum(name)) + "pass\n"
            body = BLOCKS[name].partition("\n")[0] + "\n" + re.sub(r"(?m)^(?=.)", "    ", body)
        text += body
    others = sorted(set(re.findall(r"\b[A-Z_]\w+", text)) & BLOCKS.keys() - kept)
    return "# mypy: ignore-errors\n" + HEAD + "".join(f"{name} = Any\n" for name in others) + text
