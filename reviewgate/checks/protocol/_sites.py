"""Whether a change touches a site: a path pattern, or `PATH::NAME` for one definition."""

from reviewgate.languages.facts import facts_of
from reviewgate.model.change import Change, FileChange
from reviewgate.model.findings import Place
from reviewgate.model.patterns import Patterns
from reviewgate.model.tree import File, Unchecked


def touching(change: Change, site: str) -> list[FileChange]:
    pattern, _, name = site.partition("::")
    paths = Patterns([pattern])
    files = (
        file for file in change if any(path and (path == pattern or path in paths) for path in (file.path, file.gone))
    )
    return [f for f in files if not name or _within(f.new, name, f.added) or _within(f.old, name, f.removed)]


def place_of(change: Change, site: str) -> Place:
    pattern, _, name = site.partition("::")
    file = change.after.file(pattern)
    spans = _spans(file, name) if file and name else []
    return Place(pattern if file or not set(pattern) & set("*?[") else "", spans[0].start if spans else None)


def _within(file: File | None, name: str, lines: frozenset[int]) -> bool:
    if file is None:
        return False
    if isinstance(facts_of(file), Unchecked):  # without its definitions, any edit may be the one
        return bool(lines)
    return any(not lines.isdisjoint(span) for span in _spans(file, name))


def _spans(file: File, name: str) -> list[range]:
    facts = facts_of(file)
    definitions = () if isinstance(facts, Unchecked) else facts.definitions
    return [range(d.line, d.end_line + 1) for d in definitions if f".{d.name}".endswith(f".{name}")]
