"""Folders as trees. A folder is only data: git is never run inside it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from reviewgate.model.change import Change
from reviewgate.model.errors import GateError
from reviewgate.model.tree import File, Files, Tree
from reviewgate.sources.compare import Edits, compare
from reviewgate.sources.disk import Disk, unreadable
from reviewgate.sources.ignore import IgnoreRules


def folder_tree(root: Path) -> Tree:
    """The files below `root` that its own `.gitignore` files do not ignore."""
    disk = _disk(root)
    return Files(_walk(disk, _rules(disk).ignores))


def whole_folder(root: Path) -> Change:
    tree = folder_tree(root)
    edits = {path: tree.file(path) for path in tree.paths()}
    return compare(Files(), edits, "every file", trusted=tree, whole=True, checkout=root.resolve())


def between_folders(before: Path, after: Path, *, own_ignores: bool = True) -> Change:
    """The change from one folder to another.

    What the first folder's `.gitignore` files ignore is no part of it. What only the second's ignore is
    listed as hidden, as it is in a working tree; without `own_ignores` it is judged like any other file.
    """
    old, disk = folder_tree(before), _disk(after)
    old_rules, new_rules = _rules(_disk(before)), _rules(disk)
    hidden = []

    def skipped(path: str) -> bool:
        if path in old or old.is_folder(path.rstrip("/")):
            return False
        if old_rules.ignores(path):
            return True
        if own_ignores and new_rules.ignores(path):
            hidden.append(path)
            return True
        return False

    edits: Edits = dict.fromkeys(old.paths())
    edits |= {file.path: file for file in _walk(disk, skipped)}
    return compare(old, edits, "one folder against another", hidden=tuple(sorted(hidden)))


def _disk(root: Path) -> Disk:
    if not root.is_dir():
        raise GateError(f"{root} is not a folder")
    return Disk(root)


def _rules(disk: Disk) -> IgnoreRules:
    return IgnoreRules(lambda path: file.text if (file := disk.file(path)) and file.is_regular else "")


def _walk(disk: Disk, skipped: Callable[[str], bool]) -> Iterator[File]:
    folders = [""]
    while folders:
        prefix = folders.pop()
        try:
            with os.scandir(f"{disk.root}/{prefix}") as listing:
                entries = [(prefix + e.name, e.is_dir(follow_symlinks=False)) for e in listing if e.name != ".git"]
        except OSError as error:
            if not prefix:
                raise GateError(f"cannot read {disk.root}: {error.strerror}") from error
            yield unreadable(prefix[:-1], f"the folder cannot be read: {error.strerror}")
            continue
        for path, is_folder in entries:
            if skipped(path + "/" if is_folder else path):
                continue
            if is_folder:
                folders.append(path + "/")
            elif file := disk.file(path):
                yield file
