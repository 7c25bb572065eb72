"""Finds in a change what prose calls by a name or by its kind. Tasks, plans and answers all need this."""

import re
from collections.abc import Iterable, Iterator

from reviewgate.languages.facts import facts_of
from reviewgate.model.change import Change, FileChange
from reviewgate.model.filetypes import is_lock_file, is_prose, is_source, is_test
from reviewgate.model.findings import Place
from reviewgate.model.paths import name_of
from reviewgate.model.patterns import Patterns
from reviewgate.model.tree import File, Tree, Unchecked

KIND_NAMES = {
    "changelog": "the changelog",
    "readme": "the README",
    "lockfile": "the lock file",
    "license": "the licence",
    "migration": "the migrations",
    "workflow": "the CI workflow",
    "docs": "the docs",
    "tests": "the tests",
}
_BY_PATH = {
    "changelog": r"(?:^|/)\.?(?:change(?:s|log|sets?)|history|news(?:fragments)?|whats.?new|release(?:s|.?notes))"
    r"(?:[./_-]|$)",
    "readme": r"(?:^|/)readme[^/]*$",
    "license": r"(?:^|/)(?:licen[cs]e|copying)[^/]*$",
    "migration": r"migrat|(?:^|/)(?:alembic|versions)/|\.sql$",
    "workflow": r"\.(?:git\w+|forgejo)/(?:workflows|actions)/|(?:^|/)\.?(?:gitlab-|circle)?ci[./]|jenkinsfile"
    r"|(?:^|/)\.(?:travis|buildkite|drone|woodpecker|cirrus)|(?:pipelines?|appveyor|cloudbuild)\.ya?ml$",
    "docs": r"(?:^|/)(?:docs?|documentation|man|site|website)/|\.txt$|openapi|swagger",
}
_MOST_FILES = 50


def is_of_kind(path: str, kind: str) -> bool:
    if kind in ("tests", "lockfile"):
        return is_test(path) if kind == "tests" else is_lock_file(path)
    named = re.search(_BY_PATH[kind], path.lower()) is not None
    return (named or is_prose(path)) and not is_of_kind(path, "changelog") if kind == "docs" else named


def is_called(path: str, name: str) -> bool:
    """Whether `name` is the file's path, an end of it, a longer way to it, or a folder that holds it."""
    path, name = path.lower(), name.lower().rstrip("/")
    return f"/{path}".endswith(f"/{name}") or name.endswith(f"/{path}") or f"/{name}/" in f"/{path}"


def paths_called(tree: Tree, name: str) -> list[str]:
    if name in tree:
        return [name]
    end = name_of(name.rstrip("/")).lower()
    return [path for path in tree.paths() if end in path.lower() and is_called(path, name)]


def changed(change: Change, name: str, kind: str = "") -> list[FileChange]:
    """The changed files that have the name, on either side, or without a name those of the kind."""

    def fits(path: str) -> bool:
        return is_called(path, name) if name else is_of_kind(path, kind)

    return [file for file in change if fits(file.path) or (file.gone and fits(file.gone))]


def whole_word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")


def lines_holding(files: Iterable[FileChange], name: str, *, added: bool) -> Iterator[Place]:
    """The added lines, or else the removed ones, that hold the name as a whole word."""
    holds = whole_word(name).search
    for file in files:
        lines = file.added_lines() if added else file.removed_lines()
        yield from (Place(file.path, number) for number, line in lines if name in line and holds(line))


def holder_of(change: Change, name: str) -> str:
    """A changed file that holds the name, on any of its lines."""
    holds = whole_word(name).search
    return next((file.path for file in change if file.new and holds(file.new.text)), "")


def is_written(change: Change, name: str) -> bool:
    """Whether a changed path or an added line holds the name in any spelling, or as part of a longer one."""
    spellings = re.compile("[-_]?".join(map(re.escape, re.sub("[-_]", "", name))), re.IGNORECASE)
    return any(spellings.search(text) for file in change for _, text in [(0, file.path), *file.added_lines()])


def definitions_in(file: File | None, name: str) -> list[Place]:
    """Where the file defines a name, which may be qualified: `Cart.total`."""
    facts = facts_of(file) if file and name.rpartition(".")[2] in file.text else None
    if file is None or facts is None or isinstance(facts, Unchecked):
        return []
    found = (d for d in facts.definitions if f".{d.name}".endswith(f".{name}") and ("." in name or not d.local))
    return [Place(file.path, definition.line, definition.end_line) for definition in found]


def definitions_of(tree: Tree, name: str) -> list[Place]:
    paths = [path for path in tree.grep([name.rpartition(".")[2]]) if is_source(path)]
    return [place for path in paths[:_MOST_FILES] for place in definitions_in(tree.file(path), name)]


def edits_definition(file: FileChange, name: str) -> bool:
    sides = ((file.old, file.removed), (file.new, file.added))
    spans = ((place, lines) for side, lines in sides for place in definitions_in(side, name))
    return any(not lines.isdisjoint(range(place.line or 0, (place.end_line or 0) + 1)) for place, lines in spans)


def touching(change: Change, site: str) -> list[FileChange]:
    """The files that touch a site: a path pattern, or `PATH::NAME`. In a file that cannot be read, any edit may."""
    pattern, _, name = site.partition("::")
    paths = Patterns([pattern])
    files = (f for f in change if any(path and (path == pattern or path in paths) for path in (f.path, f.gone)))
    return [file for file in files if not name or edits_definition(file, name) or _is_unread(file)]


def _is_unread(file: FileChange) -> bool:
    sides = ((file.old, file.removed), (file.new, file.added))
    return any(side and lines and isinstance(facts_of(side), Unchecked) for side, lines in sides)


def place_of(change: Change, site: str) -> Place:
    pattern, _, name = site.partition("::")
    file = change.after.file(pattern)
    line = next((place.line for place in definitions_in(file, name)), None) if name else None
    return Place(pattern if file or not set(pattern) & set("*?[") else "", line)
