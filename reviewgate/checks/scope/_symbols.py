"""Compares a file's definitions, one by one, with what they were."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from reviewgate.checks.review import Review
from reviewgate.languages.comments import is_comment
from reviewgate.languages.facts import TYPES, Definition, Facts, Kind, facts_of
from reviewgate.languages.habits import habits_of
from reviewgate.languages.layout import loose_statements, unaligned
from reviewgate.model.change import FileChange
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.paths import join
from reviewgate.model.patterns import comparable
from reviewgate.model.tree import File, Unchecked

_TIP = "undo this edit, or have the definition added to scope.symbols first"


class _Part(NamedTuple):
    """A definition with its own lines: those that none of its members hold."""

    definition: Definition
    text: tuple[str, ...]


def unlisted_changes(review: Review) -> Iterator[Hit]:
    listed: dict[str, set[str]] = {}
    for entry in review.contract.scope.symbols:
        path, _, name = entry.partition("::")
        listed.setdefault(comparable(join("", path) or path), set()).update(_spellings(name))
    for file in review.change:
        if file.old is None or (names := listed.get(comparable(file.old.path))) is None:
            continue
        old, new = facts_of(file.old), facts_of(file.new) if file.new else Facts()
        if isinstance(old, Facts) and isinstance(new, Facts):
            yield from _changed_definitions(file, old, new, names)
            yield from _changed_statements(file)
        else:
            reason = next(side.reason for side in (old, new) if isinstance(side, Unchecked))
            review.skip(Unchecked(file.path, f"scope.symbols cannot be enforced: {reason}"))
            yield Hit(Place(file.path), f"cannot tell which definitions changed: {reason}", at_most=Severity.WARNING)


def _spellings(name: str) -> set[str]:
    """The names that facts may have for `Type::method`, `Type#method`, `(*Type).Method` or a constructor."""
    plain = re.sub(r"[()*]", "", re.sub(r"::|(?<=\w)#", ".", name))
    owner, _, member = plain.rpartition(".")
    return {plain, f"{owner}.<init>"} if member in (owner.rpartition(".")[2], "constructor") else {plain}


def _changed_definitions(file: FileChange, old: Facts, new: Facts, listed: set[str]) -> Iterator[Hit]:
    assert file.old
    now: dict[str, list[_Part]] = {}
    for part in _parts(file.new, new, listed) if file.new else ():
        now.setdefault(part.definition.name, []).append(part)
    before = _parts(file.old, old, listed)
    gone: set[str] = set()
    export_lists = habits_of(file.old).export_lists.split()
    if habits_of(file.old).redefines and (new.exports is None or new.untyped):  # a compiler takes them for overloads
        held = Counter(part.definition.name for part in before)
        now = {name: parts[-held[name] :] if all(map(_is_plain, parts)) else parts for name, parts in now.items()}
    for was, text in before:
        candidates = now.get(was.name, [])
        if _is_within(was.name, gone) or was.name in export_lists or any(p.text == text for p in candidates):
            continue
        origin = Related(Place(file.old.path, was.name_line), "as it was", before=True)
        untouched = {part.text for part in before if part.definition.name == was.name}
        if changed := next((part.definition for part in candidates if part.text not in untouched), None):
            message = f"{was.name} changed, and scope.symbols does not list it"
            yield Hit(Place(file.path, changed.line, changed.end_line), message, (origin,), _TIP)
        else:
            gone |= set() if candidates else {was.name}
            yield Hit(Place(file.path), f"{was.name} was removed, and scope.symbols does not list it", (origin,), _TIP)


def _is_plain(part: _Part) -> bool:
    """Whether a later function of its name replaces it. A decorated one may be a setter or an overload."""
    return part.definition.kind in (Kind.FUNCTION, Kind.METHOD) and part.definition.line == part.definition.name_line


def _is_within(name: str, names: set[str]) -> bool:
    """Whether `name` is one of `names` or a member of one. A namespace before it may be left out."""
    return any(f".{other}." in f".{name}." and (name.startswith(other) or "." in other) for other in names)


def _listed(facts: Facts, names: set[str]) -> list[Definition]:
    spaces = [item.name for item in facts.definitions if item.kind is Kind.MODULE]
    unknown = names - {item.name for item in facts.definitions}
    names = names | {f"{space}.{name}" for space in spaces for name in unknown}
    return [item for item in facts.definitions if _is_within(item.name, names)]


def _parts(file: File, facts: Facts, names: set[str]) -> list[_Part]:
    """The definitions that must not change."""
    listed = _listed(facts, names)
    free = {id(item) for item in listed}
    # A constructor's parameter may declare a field.
    constructs = {n for item in listed if item.kind is Kind.CONSTRUCTOR for n in _span(item)}
    definitions = [item for item in facts.definitions if not item.local or id(item) in free]
    imports = {imported.line for imported in facts.imports}
    depth: dict[int, int] = {}
    for definition in definitions:
        for number in _span(definition):
            depth[number] = max(depth.get(number, 0), definition.depth)
    parts = []
    for definition in definitions:
        if id(definition) in free or (definition.kind is Kind.FIELD and definition.line in constructs):
            continue
        own = [n for n in _span(definition) if depth[n] == definition.depth or n == definition.name_line]
        holds_members = definition.kind in (*TYPES, Kind.MODULE)
        if holds_members:  # a new member brings its comment, and may replace a placeholder
            own = [n for n in own if n not in imports and not _is_filler(file, n)]
        lines = [unaligned(file, n) for n in own]
        parts.append(_Part(definition, tuple(filter(None, lines))))
    return parts


def _span(definition: Definition) -> range:
    return range(definition.line, definition.end_line + 1)


def _is_filler(file: File, number: int) -> bool:
    return file.line(number).strip() in habits_of(file).placeholders.split() or is_comment(file, number)


def _changed_statements(file: FileChange) -> Iterator[Hit]:
    if not (file.old and file.new):
        return
    before, after = _statements(file.old), _statements(file.new)
    message = "top-level code changed, and scope.symbols lets only the listed definitions change"
    added = Counter(after.values()) - Counter(before.values())
    if span := next((span for span, text in after.items() if text in added), None):
        yield Hit(Place(file.path, span[0], span[-1]), message, at_most=Severity.WARNING)
    elif Counter(before.values()) - Counter(after.values()):
        yield Hit(Place(file.path), message, at_most=Severity.WARNING)


def _statements(file: File) -> dict[range, str]:
    return {span: " ".join(" ".join(map(file.line, span)).split()) for span in loose_statements(file)}
