"""Finds what a change renamed a name to, by the line that took its line's place."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import product

from reviewgate.languages.links.words import names_in
from reviewgate.model.change import FileChange

_MOST_CANDIDATES = 12
_LONGEST_LINE = 300


def successor(
    file: FileChange, name: str, line: int | None, candidates: Iterable[tuple[str, int | None]]
) -> tuple[str, int | None] | None:
    """The one of the new names, each with its line, that stands where `name` stood. A file's own name has no line."""
    if line is None or file.old is None or file.new is None:
        return next((found for found in candidates if found[1] is None and line is None), None)
    hunk = next((hunk for hunk in file.hunks if line in hunk.old), None)
    if hunk is None:
        return None
    expected = hunk.new.start + line - hunk.old.start
    near = sorted((abs(at - expected), other, at) for other, at in candidates if at is not None and at in hunk.new)
    scored = []
    for _, other, at in near[:_MOST_CANDIDATES]:
        was, now = (_without(text, f"{name} {other}") for text in (file.old.line(line), file.new.line(at)))
        group = name.rpartition(".")[0] + "."  # the keys of one group all start alike
        shared = len(group) if name.startswith(group) and other.startswith(group) else 0
        lines, names = _likeness(was, now), _likeness(name[shared:].lower(), other[shared:].lower())
        is_swap = len(hunk.old) == len(hunk.new) and at == expected
        signs = (is_swap and lines >= 0.8, lines >= 0.95, names >= 0.4)  # its place, its line, its spelling
        if sum(signs) >= 2 or (lines >= 0.5 and names >= (0.65 if is_swap else 0.7)):
            scored.append((lines + names, other, at))
    return max(scored)[1:] if scored else None


def swaps(file: FileChange) -> Iterator[tuple[str, str, int, int]]:
    """The old and the new word, with their lines, wherever a line differs in one word alone."""
    if file.old is None or file.new is None:
        return
    for hunk in file.hunks:
        is_even, is_short = len(hunk.old) == len(hunk.new), max(len(hunk.old), len(hunk.new)) <= _MOST_CANDIDATES
        lines = zip(hunk.old, hunk.new, strict=True) if is_even else product(hunk.old, hunk.new)
        for old, new in lines if is_even or is_short else ():
            was, now = names_in(file.old.line(old)[:_LONGEST_LINE]), names_in(file.new.line(new)[:_LONGEST_LINE])
            pairs = {(a, b) for a, b in zip(was, now, strict=True) if a != b} if len(was) == len(now) else set()
            yield from ((*pair, old, new) for pair in pairs if len(pairs) == 1 and (is_even or len(was) > 2))


def _without(line: str, names: str) -> list[str]:
    """The tokens of a line, but for those of the names."""
    own = set(re.findall(r"[^\W_]+", names.lower()))
    return [token for token in re.findall(r"[^\W_]+|[^\s_./-]", line[:_LONGEST_LINE].lower()) if token not in own]


def _likeness(old: str | list[str], new: str | list[str]) -> float:
    return SequenceMatcher(None, old, new, autojunk=False).ratio()
