"""The `.gitignore` files of a tree, for the places where git cannot be asked."""

from collections.abc import Callable

from reviewgate.model.paths import ancestors, folder_of
from reviewgate.model.patterns import Patterns
from reviewgate.model.text import split_lines


class IgnoreRules:
    def __init__(self, text_at: Callable[[str], str]) -> None:
        """`text_at` gives the text of a path, or the empty string: `tree.text`, for one."""
        self._text_at = text_at
        self._patterns: dict[str, Patterns] = {}
        self._known: dict[str, bool] = {}

    def ignores(self, path: str) -> bool:
        """Whether git would ignore `path`. A folder's path ends in `/`."""
        if path not in self._known:
            parent = folder_of(path.rstrip("/"))
            self._known[path] = bool(parent and self.ignores(parent + "/")) or self._matches(path)
        return self._known[path]

    def _matches(self, path: str) -> bool:
        for folder in ancestors(path.rstrip("/")):
            prefix = f"{folder}/" if folder else ""
            if prefix not in self._patterns:
                self._patterns[prefix] = Patterns(split_lines(self._text_at(prefix + ".gitignore")))
            if line := self._patterns[prefix].last_match(path[len(prefix) :], exactly=True):
                return not line.startswith("!")
        return False
