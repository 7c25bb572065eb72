"""Cargo.lock."""

from fnmatch import fnmatchcase
from posixpath import normpath

from reviewgate.languages.formats.data import dig, table
from reviewgate.languages.manifests import Dependency, Manifest, manifest_at
from reviewgate.languages.manifests.locks import (
    Comparison,
    LockFormat,
    Pin,
    compared,
    package_table,
    package_versions,
    packages,
    semver_allows,
)
from reviewgate.languages.manifests.model import strings
from reviewgate.model.tree import File, Tree


def _compare(lock: File, manifest: Manifest, tree: Tree) -> Comparison | None:
    own = [entry for entry in map(package_table, packages(lock).get(manifest.name, ())) if "source" not in entry]
    if len(own) != 1 or not own[0]:
        return None
    pins: dict[str, list[str]] = {}
    for name, *details in filter(None, map(str.split, strings(own[0].get("dependencies")))):
        pins.setdefault(name, []).extend(details[:1] or package_versions(packages(lock).get(name, ())))
    root = manifest_at(tree, lock.path.removesuffix("lock") + "toml")
    offered = {entry.name: entry for entry in (root.dependencies if root else ()) if entry.group == "workspace"}
    wanted = [_as_locked(entry, offered) for entry in manifest.dependencies if entry.group != "workspace"]
    if root and root.path != manifest.path and not _is_a_member(manifest, root, tree):
        wanted = [entry for entry in wanted if entry.name in pins or entry.group not in ("dev", "optional")]
    leftovers = pins.keys() - {entry.name for entry in wanted}
    return compared(wanted, lambda name: Pin(pins[name]) if name in pins else None, _allows, leftovers)


def _is_a_member(crate: Manifest, root: Manifest, tree: Tree) -> bool:
    """Whether the workspace lists it, or takes it by its path. Of another crate, only what is built is locked."""
    workspace = table(tree.file(root.path)).get("workspace")
    folder = crate.folder.removeprefix(root.folder).strip("/")
    paths = (*root.workspaces, *(entry.source for entry in root.dependencies if workspace is not None))
    is_excluded = any(f"{folder}/".startswith(f"{normpath(path)}/") for path in strings(dig(workspace, "exclude")))
    return not is_excluded and any(fnmatchcase(folder, normpath(path)) for path in paths)


def _as_locked(dependency: Dependency, offered: dict[str, Dependency]) -> Dependency:
    """With what it inherits from the workspace, under its name in the registry."""
    if not (dependency.spec or dependency.source):
        dependency = offered.get(dependency.name, dependency)._replace(group=dependency.group)
    return dependency._replace(name=dependency.package or dependency.name)


def _allows(spec: str, version: str) -> bool:
    """In Cargo a bare version is a caret range, and commas join the bounds."""
    bounds = spec.replace(" ", "").split(",")
    return all(
        semver_allows(f"^{bound}" if bound[:1].isdigit() and "*" not in bound else bound, version) for bound in bounds
    )


PART = {"Cargo.lock": LockFormat("Cargo.toml", "cargo check", _compare)}
