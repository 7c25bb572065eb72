"""Rules from other packages, named by entry points in the group `reviewgate.rules`."""

import os
import sys
from functools import cache
from types import ModuleType

from reviewgate.model.errors import GateError

GROUP = "reviewgate.rules"


@cache
def plugin_objects() -> tuple[object, ...]:
    """What the entry points name; for a module, its contents."""
    # `python -m` puts the current folder on the path, and that may be the code under review.
    folders = [folder for folder in sys.path if folder not in ("", os.getcwd()) and _announces_rules(folder)]
    if not folders:
        return ()
    from importlib.metadata import distributions  # slow to import, hence the look above

    found: list[object] = []
    points = {point for package in distributions(path=folders) for point in package.entry_points.select(group=GROUP)}
    for point in sorted(points, key=lambda point: point.name):
        try:
            loaded = point.load()
        except Exception as error:
            raise GateError(f"cannot load the rule plugin '{point.name}' ({point.value}): {error!r}") from error
        found += vars(loaded).values() if isinstance(loaded, ModuleType) else [loaded]
    return tuple(found)


def _announces_rules(folder: str) -> bool:
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        if name.endswith((".dist-info", ".egg-info")):
            try:
                with open(f"{folder}/{name}/entry_points.txt", "rb") as handle:
                    if f"[{GROUP}]".encode() in handle.read():
                        return True
            except OSError:
                continue
    return False
