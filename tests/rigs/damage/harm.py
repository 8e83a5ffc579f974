"""Damages a file as disks, copies, merges and hands do."""

from __future__ import annotations

import re
import struct
from random import Random

NUMBERS = [b"0", b"-1", b"1e-40", b"1e30", b"-3e38", b"1e999", b"nan", b"65536", b"2147483647", b"99999999999", b"null"]
WORDS = [struct.pack(kind, value) for kind in ("<I", ">I") for value in (0, 1, 0xFFFF, 1 << 24, 2**31 - 1, 2**32 - 1)]
WORDS += [struct.pack(kind, value) for kind in ("<f", "<d") for value in (float("nan"), float("inf"), 3e38, 1e-38, -1)]


def harm_text(data: bytearray, random: Random) -> None:
    numbers = list(re.finditer(rb"-?\d[\d.e-]*", bytes(data)))
    lines = bytes(data).splitlines(keepends=True)
    line = random.randrange(len(lines))
    if numbers and random.random() < 0.7:
        start, end = random.choice(numbers).span()
        data[start:end] = random.choice([*NUMBERS, random.choice(numbers)[0], b"%d" % random.randrange(300)])
    else:
        lines[line] = random.choice([b"", lines[line] * 2, random.choice(lines), b"  " + lines[line], b"=======\n"])
        data[:] = b"".join(lines)


def harm_bytes(data: bytearray, random: Random) -> None:
    # Headers and tables lie at the ends, and most of the rest is only numbers.
    near = random.randrange(min(len(data), 400))
    at, length = random.choice([near, len(data) - 1 - near, *random.choices(range(len(data)), k=4)]), 2 << near % 9
    match random.randrange(12):
        case 0 | 1 | 2 | 3:
            data[at] ^= 1 << random.randrange(8)
        case 4 | 5:
            data[at] = random.randrange(256)
        case 6 | 7 | 8:
            word = random.choice([*WORDS, struct.pack("<Q", random.randrange(len(data)))])
            data[at : at + len(word)] = word
        case 9:
            data[at : at + length] = bytes(len(data[at : at + length]))
        case 10:
            data[at : at + length] = random.choice([b"", data[at : at + length] * 2])
        case _:
            del data[at:]


def harmed(whole: bytes, seed: str) -> bytes:
    data, random = bytearray(whole), Random(seed)
    for _ in range(random.choice([1, 1, 2, 4])):
        if data:
            (harm_text if b"\0" not in whole and random.random() < 0.75 else harm_bytes)(data, random)
    return bytes(data)
