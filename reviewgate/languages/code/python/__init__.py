"""Python. What only references need is imported on use."""

import builtins
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from reviewgate.languages.code.python import modules
from reviewgate.languages.code.python.definitions import Extractor
from reviewgate.languages.facts import Definition, Facts, Language, Module
from reviewgate.languages.parsing import SUFFIXES
from reviewgate.model.paths import folder_of, name_of
from reviewgate.model.tree import File, Tree

if TYPE_CHECKING:
    from tree_sitter import Node


class Python(Language):
    name = "Python"
    suffixes = SUFFIXES["python"]
    dynamic = True
    inherits_constructors = True

    def extract(self, file: File, root: "Node") -> Facts:
        return Extractor(file.utf8).facts(root)

    def module_of(self, tree: Tree, file: File) -> Module:
        return Module(modules.key_of(file.path), (file.path,), self)

    def find_module(self, tree: Tree, importer: File, spelling: str) -> Module | None:
        key = modules.find(tree, folder_of(importer.path), spelling)
        paths = None if key is None else modules.files_at(tree, key)
        if (
            key is None
            or paths is None
            or (paths == (importer.path,) and spelling.isidentifier() and "__init__" not in importer.path)
        ):
            return None  # a module that imports its own bare name means an installed one
        return Module(key, paths, self)

    def submodule(self, tree: Tree, parent: Module, name: str) -> Module | None:
        key = f"{parent.key}/{name}".lstrip("/")
        is_package = all(name_of(path).startswith("__init__.") for path in parent.paths)
        paths = modules.files_at(tree, key) if is_package else None
        return None if paths is None else Module(key, paths, self)

    def module_words(self, path: str) -> Collection[str]:
        return (name_of(modules.key_of(path)),)

    def supplied_elsewhere(self, tree: Tree, importer: File, spelling: str) -> bool:
        return modules.supplied_elsewhere(tree, folder_of(importer.path), spelling)

    def in_star(self, name: str) -> bool:
        return not name.startswith("_")

    def is_builtin(self, name: str) -> bool:
        return hasattr(builtins, name) or name in ("__file__", "__path__")


LANGUAGE = Python()
