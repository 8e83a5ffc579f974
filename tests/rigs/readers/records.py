"""The stream that the judges in C and JavaScript write.

A record is a line `KEY n COUNT` and that many doubles, or `KEY s COUNT` and that many bytes of text.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np


def read(data: bytes) -> Iterator[tuple[str, Any]]:
    at = 0
    while at < len(data):
        start = data.index(b"\n", at) + 1
        key, kind, count = data[at:start].decode().split()
        at = start + int(count) * (8 if kind == "n" else 1)
        yield key, np.frombuffer(data[start:at]) if kind == "n" else data[start:at].decode(errors="replace")


def groups(data: bytes, first: str) -> list[dict[str, Any]]:
    """Split at each record with the key `first`. The keys that end in `*` repeat, and give lists."""
    found: list[dict[str, Any]] = [{}]
    for key, value in read(data):
        if key == first:
            found.append({})
        if key.endswith("*"):
            found[-1].setdefault(key, []).append(value)
        else:
            found[-1][key] = value
    return found
