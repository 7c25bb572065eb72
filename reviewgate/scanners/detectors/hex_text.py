"""Text written as hexadecimal digits."""

import binascii
import re
from collections.abc import Iterator

from reviewgate.scanners.catalog import Rule
from reviewgate.scanners.nested import inside
from reviewgate.scanners.secret import Secret, Text

_TRIGGER_BYTES = 40
_RUN = re.compile(rb"[0-9A-Fa-f]+")


def find(text: Text, rule: Rule, ends: list[int]) -> Iterator[Secret]:
    for end in ends:
        if run := _RUN.match(text.data, end - _TRIGGER_BYTES):
            yield from _decode(text, run.start(), run[0])


def _decode(text: Text, offset: int, digits: bytes) -> Iterator[Secret]:
    inner = binascii.a2b_hex(digits[: len(digits) // 2 * 2])
    return inside(text, inner, lambda start, end: (offset + 2 * start, offset + 2 * end), "inside hexadecimal")
