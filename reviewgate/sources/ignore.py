"""The `.gitignore` files of a tree, for the places where git cannot be asked."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from reviewgate.model.paths import ancestors, folder_of
from reviewgate.model.patterns import comparable, compile_pattern
from reviewgate.model.text import split_lines


class _Rule(NamedTuple):
    regex: re.Pattern[str]
    negated: bool
    folders_only: bool


class IgnoreRules:
    def __init__(self, text_at: Callable[[str], str]) -> None:
        """`text_at` gives the text of a path, or the empty string: `tree.text`, for one."""
        self._text_at = text_at
        self._rules: dict[str, list[_Rule]] = {}
        self._known: dict[str, bool] = {}

    def ignores(self, path: str) -> bool:
        """Whether git would ignore `path`. A folder's path ends in `/`."""
        if path not in self._known:
            parent = folder_of(path.rstrip("/"))
            self._known[path] = bool(parent and self.ignores(parent + "/")) or self._matches(path)
        return self._known[path]

    def _matches(self, path: str) -> bool:
        name = path.rstrip("/")
        for folder in ancestors(name):
            prefix = f"{folder}/" if folder else ""
            if prefix not in self._rules:
                self._rules[prefix] = list(_parse(self._text_at(prefix + ".gitignore")))[::-1]
            relative = comparable(name[len(prefix) :])
            for rule in self._rules[prefix]:
                if (path != name or not rule.folders_only) and rule.regex.fullmatch(relative):
                    return not rule.negated
        return False


def _parse(text: str) -> Iterator[_Rule]:
    for line in map(str.rstrip, split_lines(text)):
        # Each rule is held against one path at a time, so a closing `*` or `**` must spell out a name.
        pattern = re.sub(r"(^!?|/)(\*\*?)$", lambda m: m[1] + ("**/?*" if m[2] == "**" else "?*"), line.rstrip("/"))
        if regex := compile_pattern(pattern):
            yield _Rule(regex, line.startswith("!"), line.endswith("/"))
