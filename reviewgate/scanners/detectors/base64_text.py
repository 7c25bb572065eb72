"""Text inside base64, on one line or wrapped."""

import math
import re
from collections.abc import Iterator

from reviewgate.scanners.catalog import Rule
from reviewgate.scanners.nested import inside
from reviewgate.scanners.secret import Secret, Text
from reviewgate.scanners.values import base64_bytes

_ROW = re.compile(rb"[\w+/-]+")
_NEXT_ROW = re.compile(rb"(?:\n|\\n)[ \t]*([\w+/-]+)=*(?=[\s\"'\\]|\Z)")
_WRAPPED = range(60, 121)


def find(text: Text, rule: Rule, ends: list[int]) -> Iterator[Secret]:
    done = 0
    for end in ends:
        if end > done and (first := _ROW.match(text.data, end - rule["length"])):
            rows = [first.span()]
            width = len(first[0])
            while width in _WRAPPED and rows[-1][1] - rows[-1][0] == width:
                if not (row := _NEXT_ROW.match(text.data, rows[-1][1])):
                    break
                rows.append(row.span(1))
            done = rows[-1][1]
            yield from _decode(text, rows, width, 2 if rule.get("wide") else 1)


def _decode(text: Text, rows: list[tuple[int, int]], width: int, step: int) -> Iterator[Secret]:
    def outer(offset: int) -> int:
        row = min(offset // width, len(rows) - 1)
        return min(rows[row][0] + offset - row * width, rows[-1][1])

    def locate(start: int, end: int) -> tuple[int, int]:
        return outer(start * step * 4 // 3), outer(math.ceil(end * step * 4 / 3))

    inner = base64_bytes(b"".join(text.data[start:end] for start, end in rows))
    return inside(text, inner[::step], locate, "inside base64")
