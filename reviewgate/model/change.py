"""A change: two trees, and the files and lines in which they differ."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reviewgate.model.linediff import Hunk, diff_lines
from reviewgate.model.tree import File, Tree, Unchecked


class FileChange:
    """One file that was added (no `old`), deleted (no `new`), edited, renamed or given another mode."""

    def __init__(self, old: File | None, new: File | None) -> None:
        self.old = old
        self.new = new
        self.path = new.path if new else old.path if old else ""
        if old and new and old is not new:
            old.facts[FileChange] = new.facts[FileChange] = self

    def __repr__(self) -> str:
        return f"FileChange({self.old}, {self.new})"

    @property
    def renamed(self) -> bool:
        return self.old is not None and self.old.path != self.path

    @property
    def gone(self) -> str | None:
        """The path that no longer exists, after a deletion or a rename."""
        return self.old.path if self.old and (self.new is None or self.renamed) else None

    @cached_property
    def hunks(self) -> list[Hunk]:
        """The changed runs of lines. A change of encoding or line ends alone has none."""
        return diff_lines(self.old.lines if self.old else (), self.new.lines if self.new else ())

    @cached_property
    def added(self) -> frozenset[int]:
        """The numbers of the lines that are new, on the new side."""
        return frozenset(number for hunk in self.hunks for number in hunk.new)

    @cached_property
    def removed(self) -> frozenset[int]:
        """The numbers of the lines that are gone, on the old side."""
        return frozenset(number for hunk in self.hunks for number in hunk.old)

    def added_lines(self) -> list[tuple[int, str]]:
        return [(n, self.new.lines[n - 1]) for hunk in self.hunks for n in hunk.new] if self.new else []

    def removed_lines(self) -> list[tuple[int, str]]:
        return [(n, self.old.lines[n - 1]) for hunk in self.hunks for n in hunk.old] if self.old else []


def edit_of(side: File) -> FileChange | None:
    """The edit of which this file is one of two sides."""
    edit: FileChange | None = side.facts.get(FileChange)
    return edit


class Earlier:
    """The last commits before a change, which may be earlier turns of the same work."""

    def __init__(self, paths: Collection[str] = (), messages: Iterable[str] = (), moved: bool = False) -> None:
        self.paths, self.messages = paths, messages
        self.moved = moved  # the change is committed, on a base that may have taken its work in by a merge or a pick


@dataclass(frozen=True, eq=False, repr=False)
class Change:
    """All that a review judges."""

    before: Tree
    after: Tree
    files: tuple[FileChange, ...]  # sorted by path
    description: str  # what was compared, in words
    trusted: Tree  # where the contract, the baseline and the default verifier come from: the base side
    checkout: Path | None = None  # the working tree, when `after` is exactly what it holds
    repository: Path | None = None  # the root of the working tree, whenever there is one
    whole: bool = False  # --all: `before` is empty
    fragments: bool = False  # a patch with no repository: only its hunks are known, and no other file
    unrecorded: bool = False  # an audited run whose diff was not kept: having no files says nothing of the work
    hidden: tuple[str, ...] = ()  # untracked files, or folders ending in `/`, that only this change's ignore rules hide
    unchecked: tuple[Unchecked, ...] = ()
    commits: Callable[[], Iterable[tuple[str, "Change"]]] = tuple  # --base: each commit of the branch, oldest first
    messages: Callable[[], Iterable[tuple[str, str]]] = tuple  # of those commits and their tags: whose, and the text
    earlier: Callable[[], Earlier] = Earlier
    records: tuple[FileChange, ...] = ()  # a run's own records, left out of `files`; only secrets are looked for there

    def __iter__(self) -> Iterator[FileChange]:
        return iter(self.files)

    def of(self, path: str) -> FileChange | None:
        """What happened to the file that is, or was, at `path`."""
        return self._by_path.get(path)

    def old_path(self, path: str) -> str | None:
        """Where the file now at `path` was before; None for a new file."""
        file = self.of(path)
        return path if file is None else file.old.path if file.old else None

    @cached_property
    def _by_path(self) -> dict[str, FileChange]:
        return {file.gone: file for file in self.files if file.gone} | {file.path: file for file in self.files}
