"""gitignore-style patterns over whole paths."""

import re
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any


class Patterns:
    """An ordered list of patterns in which the last match wins. NFC and NFD spellings are the same path."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self.lines = tuple(lines)

    def __bool__(self) -> bool:
        return bool(self.lines)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Patterns) and self.lines == other.lines

    def __hash__(self) -> int:
        return hash(self.lines)

    def __repr__(self) -> str:
        return f"Patterns({list(self.lines)})"

    def __contains__(self, path: str) -> bool:
        return self.deciding(path) is not None

    def deciding(self, path: str) -> str | None:
        """The pattern that puts `path` in the set, if it is in it."""
        line = self.last_match(path)
        return None if line is None or line.startswith("!") else line

    def last_match(self, path: str, *, exactly: bool = False) -> str | None:
        """The last pattern, negated or not, that matches `path` or (unless `exactly`) a folder above it."""
        path = unicodedata.normalize("NFC", path).replace("\n", " ")
        parent = path.rstrip("/").rpartition("/")[0] + "/" if exactly and "/" in path.rstrip("/") else None
        for line, pattern in reversed(self._compiled):
            if not pattern.match_file(path):
                continue
            if parent and pattern.match_file(parent) and not _names_last_part(line, path):
                continue
            return str(line)
        return None

    def validate(self) -> None:
        """Raise `ValueError` for a pattern that is malformed or could match nothing."""
        for line in self.lines:
            if ".." in line.split("/"):
                raise ValueError(f"'{line}' leads out of the tree")
            if _compile(line) is None:
                raise ValueError(f"'{line}' is not a gitignore pattern that can match a path")

    @cached_property
    def _compiled(self) -> list[tuple[str, Any]]:
        return [(line, pattern) for line in self.lines if (pattern := _compile(line))]


def _compile(line: str) -> Any:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    line = re.sub(r"^(!?)\./", r"\1/", unicodedata.normalize("NFC", line))
    try:
        pattern = GitIgnoreSpecPattern(line)
    except (ValueError, re.error):
        return None
    return None if pattern.include is None else pattern


def _names_last_part(line: str, path: str) -> bool:
    """Whether a pattern that matches a folder above `path` also matches `path` for its own name."""
    if line.endswith("/") and not path.endswith("/"):
        return False
    return fnmatchcase(path.rstrip("/").rpartition("/")[2], line.lstrip("!").rstrip("/").rpartition("/")[2])
