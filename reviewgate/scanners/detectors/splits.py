"""Literals that are joined into one: by an operator, by standing side by side, or by `join`."""

import re
from collections.abc import Iterator

from reviewgate.scanners.catalog import Rule
from reviewgate.scanners.nested import rewritten, windows
from reviewgate.scanners.secret import Secret, Text

_SEAM = (
    rb"""(?:(?<=[\w+/=.:@-])|(?<=BEGIN ))"""
    rb"""(?:\\?["'`](?:\s{0,80}(?:%b|\+|\.\.?|&|\|\||<>)\s{0,80}|\s{1,80})(?:\\\s{1,80})?"""
    rb"""[bru]?\\?["'`]|""|''|\\\n[ \t]{0,80})(?=[\w+/=.:@-]| KEY| PRIVATE)"""
)
_JOINED, _LISTED = _SEAM % rb"\+", _SEAM % b","
_JOIN = rb"""\]\.join\(["'`]([-_.]?)["'`]\)|["']([-_.]?)["']\.join\([(\[]"""


def find(text: Text, rule: Rule, ends: list[int]) -> Iterator[Secret]:
    for start, end in windows(ends, 300, 400, len(text.data)):
        yield from _rejoined(text, (start, end), re.compile(_JOINED), b"")
        if join := re.search(_JOIN, text.data[start:end]):
            yield from _rejoined(text, (start, end), re.compile(_LISTED), join[1] or join[2] or b"")


def _rejoined(text: Text, span: tuple[int, int], seams: re.Pattern[bytes], glue: bytes) -> Iterator[Secret]:
    for secret in rewritten(text, span, seams, lambda seam: glue, "split into pieces"):
        if not _are_arguments(text, secret, seams):
            yield secret


def _are_arguments(text: Text, secret: Secret, seams: re.Pattern[bytes]) -> bool:
    """Whether blanks alone part the pieces on one line, as they part the arguments of a command."""
    seam = seams.search(text.data, secret.start, secret.end)
    return seam is not None and seam[0][1:-1] == b" " and not text.path.endswith((".py", ".c", ".h", ".cpp", ".rb"))
