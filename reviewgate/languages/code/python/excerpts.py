"""Cuts the statements around an edit out of a Python file, so that the rest need not be parsed."""

from bisect import bisect_right
from collections.abc import Sequence

_CLAUSES = ("else", "elif", "except", "finally")


def excerpt(lines: Sequence[str], near: Sequence[range]) -> bytes:
    """The top-level statements that hold or adjoin these lines, each on the line where it stood.

    Statements are told by their margin alone. A cut inside a string or brackets shows as a syntax error.
    """
    starts, kept = _statement_starts(lines), [""] * len(lines)
    for edited in near:
        first = starts[bisect_right(starts, max(edited.start - 2, 0)) - 1]
        stop = starts[min(bisect_right(starts, edited.stop - 1), len(starts) - 1)]
        kept[first:stop] = lines[first:stop]
    return "\n".join((*kept, "")).encode(errors="replace")


def _statement_starts(lines: Sequence[str]) -> list[int]:
    """Their indexes, between those of the file's start and end."""
    starts, is_decorated = [0], False
    for index, line in enumerate(lines):
        if line and (line[0].isalpha() or line[0] in "@_") and not line.startswith(_CLAUSES):
            if not is_decorated:
                starts.append(index)
            is_decorated = line[0] == "@"
    return [*starts, len(lines)]
