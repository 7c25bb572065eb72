"""The `PATH[::NAME]` arguments of commands that look at the working tree."""

import os
from typing import NamedTuple

from reviewgate.model.change import Change
from reviewgate.model.errors import GateError
from reviewgate.model.paths import join
from reviewgate.sources import Source, load_change
from reviewgate.sources.git import Repo


class Target(NamedTuple):
    path: str  # from the root
    symbol: str


def working_tree(root: str | None) -> Change:
    return load_change(Source(root=root, all=Repo.discover(root) is None))


def read_target(text: str, change: Change, root: str | None) -> Target:
    """A path may be given from the current folder or from the root of the repository."""
    path, _, symbol = text.partition("::")
    top = os.path.realpath(change.repository or root or ".")
    folder, name = os.path.split(os.path.normpath(os.path.join(root or ".", path)))
    near = join("", os.path.relpath(os.path.join(os.path.realpath(folder), name), top).replace(os.sep, "/"))
    inside = [candidate for candidate in (near, join("", path)) if candidate is not None]
    if not inside:
        raise GateError(f"{path} is outside the repository")
    existing = (candidate for candidate in inside if candidate in change.after or change.after.is_folder(candidate))
    return Target(next(existing, inside[0]), symbol.replace("::", "."))
