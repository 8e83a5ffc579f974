"""Houdini geometry, by the box that Houdini wrote into its header. No reader of SideFX's is free to use."""

from __future__ import annotations

import gzip
import io
import json
import re
import struct
from pathlib import Path
from typing import Any

import blosc
import numpy as np
from scene import Box, Pose, Survey, UnreadableError

NUMBERS = {0x10: "?", 0x11: "b", 0x12: "h", 0x13: "i", 0x14: "q", 0x18: "e", 0x19: "f", 0x1A: "d", 0x21: "B", 0x22: "H"}
END = object()
# The header's box holds the turned boxes of packed pieces, not their points.
PACKED_SLACK = 0.05


def unwrapped(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        return gzip.decompress(data)
    if not data.startswith(b"scf1"):
        return data
    at, end, chunks = 12, len(data) - 12 - int.from_bytes(data[-12:-4], "big"), []
    while at < end:
        size = int.from_bytes(data[at + 12 : at + 16], "little")
        chunks.append(blosc.decompress(data[at : at + size]))
        at += size
    return b"".join(chunks)


class BinaryJson:
    def __init__(self, data: bytes) -> None:
        self.stream, self.strings = io.BytesIO(data), {}

    def number(self, code: str) -> Any:
        return struct.unpack("<" + code, self.stream.read(struct.calcsize(code)))[0]

    def length(self) -> int:
        first = self.number("B")
        return first if first < 0xF1 else self.number({0xF2: "H", 0xF4: "I", 0xF8: "Q"}[first])

    def item(self, tag: int | None = None) -> Any:
        tag = self.number("B") if tag is None else tag
        while tag in (0x2B, 0x2D):
            key = self.length()
            self.strings[key] = self.item(0x27) if tag == 0x2B else None
            tag = self.number("B")
        if tag in (0x5B, 0x7B):
            items = []
            while (item := self.item()) is not END:
                items.append(item)
            return items if tag == 0x5B else dict(zip(items[::2], items[1::2], strict=True))
        if tag == 0x40:
            tag, count = self.number("B"), self.length()
            if tag not in NUMBERS:
                return [self.item(tag) for _ in range(count)]
            kind, count = (np.dtype("<u4"), -(-count // 32)) if tag == 0x10 else (np.dtype("<" + NUMBERS[tag]), count)
            return np.frombuffer(self.stream.read(count * kind.itemsize), kind, count)
        if tag == 0x27:
            return self.stream.read(self.length()).decode(errors="replace")
        if tag == 0x26:
            return self.strings[self.length()]
        return self.number(NUMBERS[tag]) if tag in NUMBERS else {0: None, 48: False, 49: True, 93: END, 125: END}[tag]


def record(pairs: Any) -> dict[str, Any]:
    return dict(zip(pairs[::2], pairs[1::2], strict=True))


class File:
    def __init__(self, path: Path) -> None:
        try:
            data = unwrapped(path.read_bytes())
            pairs = BinaryJson(data[5:]).item() if data.startswith(b"\x7fNSJb") else json.loads(data, strict=False)
            self.header = record(pairs)
        except (ValueError, KeyError, TypeError, EOFError, OSError, struct.error, blosc.blosc_extension.error) as error:
            raise UnreadableError(f"it is not Houdini's JSON: {error}") from error

    def survey(self) -> Survey:
        for definition, data in record(self.header.get("attributes", [])).get("pointattributes", ()):
            values = record(record(data).get("values", []))
            if any(len(own) != values["size"] for own in values.get("tuples", ())):
                return Survey(flaw=f"a tuple of {record(definition)['name']} is not of the stated size")
        return Survey()

    def pose(self, _: float) -> Pose:
        info = self.header.get("info", {})
        if not self.header.get("pointcount"):
            return []
        if "bounds" not in info:
            raise UnreadableError("its header has no box")
        kinds = re.findall(r"[\d,]+ +(.+)", info.get("primcount_summary", ""))
        if others := [kind for kind in kinds if not re.match("Poly|Particle|Packed", kind)]:
            raise UnreadableError(f"its box also holds {', '.join(others)}")
        slack = PACKED_SLACK if any(kind.startswith("Packed") for kind in kinds) else 0
        return [Box(np.array(info["bounds"], float).reshape(3, 2).T, slack)]
