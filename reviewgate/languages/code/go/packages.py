"""Which folder a Go import path leads to, and which files make up its package."""

import re

from reviewgate.languages.manifests import governing, manifest_at
from reviewgate.languages.memo import per_tree
from reviewgate.model.paths import folder_of, join, name_of
from reviewgate.model.tree import File, Tree, per_file


@per_file
def package_of(file: File) -> str:
    clause = re.match(rb"(?s)(?:\s+|//[^\n]*|/\*.*?\*/)*+package\s+(\w+)", file.utf8)
    return clause[1].decode() if clause else ""


@per_tree
def packages_in(tree: Tree, folder: str) -> dict[str, tuple[str, ...]]:
    """The files of each package in a folder. Those for every platform count, and the package's own tests."""
    found: dict[str, list[str]] = {}
    for path in tree.children(folder):
        if path.endswith(".go") and name_of(path)[0] not in "._" and (file := tree.file(path)):
            found.setdefault(package_of(file), []).append(path)
    return {package: tuple(paths) for package, paths in found.items()}


def importable(tree: Tree, folder: str) -> tuple[str, tuple[str, ...]] | None:
    """The name and files of the package that an import of `folder` means."""
    found = packages_in(tree, folder)
    names = [name for name in found if not name.endswith("_test")]
    best = max(names, key=lambda name: (name not in ("main", ""), len(found[name])), default=None)
    return None if best is None else (best, found[best])


@per_tree
def folder_for(tree: Tree, importer_folder: str, spelling: str) -> str | None:
    """The folder in the tree that an import path stands for, whether or not it exists."""
    if spelling.startswith("."):
        return join(importer_folder, spelling)
    roots = _module_roots(tree, importer_folder)
    prefix = max((name for name in roots if is_within(spelling, name)), key=len, default=None)
    root = None if prefix is None else roots[prefix]
    return None if root is None or prefix is None else join(root, spelling[len(prefix) + 1 :])


def is_within(import_path: str, module_path: str) -> bool:
    return f"{import_path}/".startswith(f"{module_path}/")


@per_tree
def _module_roots(tree: Tree, folder: str) -> dict[str, str | None]:
    """The folder of each module that code in `folder` can import; None for one that is downloaded."""
    manifests = governing(tree, f"{folder}/file".lstrip("/"), "go")
    roots: dict[str, str | None] = {}
    if own := next((manifest for manifest in manifests if manifest.name), None):
        for dependency in own.dependencies:
            is_local = dependency.source.startswith(".")
            roots[dependency.name] = join(own.folder, dependency.source) if is_local else None
        roots[own.name] = own.folder
    for workspace in manifests:
        for member in workspace.workspaces:
            path = join(workspace.folder, f"{member}/go.mod")
            if path and (used := manifest_at(tree, path)):
                roots[used.name] = folder_of(path)
    return roots


def is_required(tree: Tree, importer: str, spelling: str) -> bool:
    """Whether the import now belongs to a module that is downloaded."""
    roots = _module_roots(tree, folder_of(importer))
    return any(root is None and is_within(spelling, name) for name, root in roots.items())
