"""Text behind URL encoding, the escapes of JSON and string literals, and HTML entities."""

import re
from collections.abc import Iterator

from reviewgate.scanners.catalog import Rule
from reviewgate.scanners.nested import rewritten, windows
from reviewgate.scanners.secret import Secret, Text

_ESCAPE = re.compile(rb"(?:%|\\u00|\\x)[2-7][0-9A-Fa-f]|%0[AD]|\\/|&(?:quot|amp|#[0-9]{2,3}|#x[2-7][0-9A-Fa-f]);")
_NAMED = {b"\\/": b"/", b"&quot;": b'"', b"&amp;": b"&"}


def find(text: Text, rule: Rule, ends: list[int]) -> Iterator[Secret]:
    for span in windows(ends, 200, 400, len(text.data)):
        yield from rewritten(text, span, _ESCAPE, _plain, "behind escapes")


def _plain(escape: bytes) -> bytes:
    if escape in _NAMED:
        return _NAMED[escape]
    if escape.startswith(b"&#") and escape[2:-1].isdigit():
        return chr(int(escape[2:-1])).encode()
    return bytes([int(escape.rstrip(b";")[-2:], 16)])
