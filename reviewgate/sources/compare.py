"""Derives the changed files, and the renames among them, from a tree and its edits."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from reviewgate.model.change import Change, FileChange
from reviewgate.model.errors import GateError
from reviewgate.model.limits import CHANGED_FILES, PARSE_BYTES
from reviewgate.model.paths import name_of
from reviewgate.model.tree import File, Overlay, Tree

Edits = dict[str, File | None]

_SIMILAR = 0.5  # the share of lines that makes a deleted and an added file one renamed file
_COMMON = 40  # a line in more deleted files than this says nothing about which one was moved


def compare(before: Tree, edits: Mapping[str, File | None], description: str, **details: Any) -> Change:
    """The change that makes `edits` to `before`. An edit that changes nothing is dropped."""
    if len(edits) > CHANGED_FILES:
        raise GateError(f"the change touches {len(edits):,} files; the limit is {CHANGED_FILES:,}")
    pairs = {path: (before.file(path), new) for path, new in edits.items()}
    pairs = {path: (old, new) for path, (old, new) in pairs.items() if not same(old, new)}
    deleted = [old for _, (old, new) in sorted(pairs.items()) if old and not new]
    added = [new for _, (old, new) in sorted(pairs.items()) if new and not old]
    renames = list(_renames(deleted, added)) if deleted and added else []
    moved = {file.path for pair in renames for file in pair}
    files = [FileChange(*pair) for pair in (*renames, *(pair for path, pair in pairs.items() if path not in moved))]
    after = Overlay(before, {path: new for path, (_, new) in pairs.items()})
    details.setdefault("trusted", before)
    return Change(before, after, tuple(sorted(files, key=lambda file: file.path)), description, **details)


def same(old: File | None, new: File | None) -> bool:
    if old is None or new is None:
        return old is new
    return old.kind is new.kind and old.same_content(new)


def _renames(deleted: list[File], added: list[File]) -> Iterator[tuple[File, File]]:
    """Pair each deleted file with the added one most like it, best pairs first."""
    marks = {file: _marks(file) for file in (*deleted, *added)}
    holders: dict[int, list[File]] = {}
    for old in deleted:
        for mark in marks[old]:
            holders.setdefault(mark, []).append(old)
    namesakes: dict[str, list[File]] = {}
    for old in deleted:
        namesakes.setdefault(name_of(old.path), []).append(old)
    scored = []
    for new in added:
        votes = Counter(old for mark in marks[new] if len(olds := holders.get(mark, ())) <= _COMMON for old in olds)
        likely = sorted(votes, key=lambda old: (-votes[old], old.path))[:5]
        for old in {*likely, *namesakes.get(name_of(new.path), [])[:_COMMON]}:
            share = len(marks[old] & marks[new]) / max(len(marks[old]), len(marks[new]), 1)
            if share >= _SIMILAR:
                scored.append(((-share, name_of(old.path) != name_of(new.path), old.path, new.path), old, new))
    taken: set[File] = set()
    for _, old, new in sorted(scored, key=lambda item: item[0]):
        if old not in taken and new not in taken:
            taken |= {old, new}
            yield old, new


def _marks(file: File) -> frozenset[int]:
    """A hash for each distinct line of a text; one for the whole of anything else."""
    text = file.read()
    if text and len(text) <= PARSE_BYTES:
        return frozenset(map(hash, filter(None, map(bytes.strip, text.split(b"\n")))))
    data = file.read_raw()
    return frozenset([hash(data)] if data else [])
