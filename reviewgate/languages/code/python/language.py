"""Python."""

import builtins
import re
import sys
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from reviewgate.languages.code.python import modules
from reviewgate.languages.code.python.attributes import attributes
from reviewgate.languages.code.python.definitions import Extractor
from reviewgate.languages.code.python.references import is_in_lazy_annotation, references
from reviewgate.languages.code.python.results import forwards_arguments, may_be_awaited
from reviewgate.languages.code.python.shadowing import means_the_global
from reviewgate.languages.code.python.standard import outside_member
from reviewgate.languages.code.python.strings import named_in_settings
from reviewgate.languages.expressions import Expr, Reference, module
from reviewgate.languages.facts import Definition, Facts
from reviewgate.languages.language import Dynamics, Language, Module, Modules, PackageUse, Shortcuts, Types
from reviewgate.languages.occurrences import Lines, offsets, present
from reviewgate.languages.parsing import root_of
from reviewgate.languages.unbuilt import may_be_built
from reviewgate.model.filetypes import SUFFIXES
from reviewgate.model.paths import folder_of, name_of
from reviewgate.model.tree import File, Tree

if TYPE_CHECKING:
    from tree_sitter import Node

# What a module, a class body, a type checker, another platform or a newer interpreter has.
_GIVEN = frozenset(
    {"__file__", "__path__", "__annotations__", "__builtins__", "__cached__", "__class__", "__module__", "__qualname__"}
    | {"reveal_type", "reveal_locals", "WindowsError", "PythonFinalizationError", "frozendict", "exit", "quit", "help"}
)
_LOOK_UPS = (b"patch", b"attr", b"spy")
_CALL_BYTES = 300  # from the start of a call to its second argument


class PythonModules(Modules):
    reexports_imports = True

    def of(self, tree: Tree, file: File) -> Module:
        return Module(modules.key_of(file.path), (file.path,), self)

    def find(self, tree: Tree, importer: File, spelling: str) -> Module | None:
        key = modules.find(tree, folder_of(importer.path), spelling)
        files = None if key is None else modules.files_at(tree, key)
        if key is None or files is None:
            return None
        # A module that imports its own bare name means an installed one.
        return None if f"{key}.py" == importer.path and spelling.isidentifier() else Module(key, files, self)

    def submodule(self, tree: Tree, parent: Module, name: str) -> Module | None:
        key = f"{parent.key}/{name}".lstrip("/")
        is_package = all(name_of(path).startswith("__init__.") for path in parent.paths)
        files = modules.files_at(tree, key) if is_package else None
        return None if files is None else Module(key, files, self)

    def words(self, path: str) -> Collection[str]:
        return (name_of(modules.key_of(path)),)

    def packages(self, tree: Tree, file: File, facts: Facts) -> Iterable[PackageUse]:
        for imported in facts.imports if file.path.endswith(".py") else ():
            top = imported.module.partition(".")[0]
            if top and top not in sys.stdlib_module_names and not top.startswith("_"):
                yield PackageUse.of(imported, top, top)

    def supplied_elsewhere(self, tree: Tree, importer: File, spelling: str) -> bool:
        return modules.supplied_elsewhere(tree, folder_of(importer.path), spelling)

    def implied(self, tree: Tree, file: File, name: str) -> Expr | None:
        """In a package's own file, its submodules are bound by importing anything from them."""
        return module(".").member(name) if name_of(file.path).startswith("__init__.") else None

    def may_be_global(self, tree: Tree, file: File, name: str) -> bool:
        """Python 2 and notebooks have more built-in names, and code may add others."""
        if name in ("unicode", "basestring", "long", "xrange", "unichr", "raw_input", "get_ipython", "display", "_"):
            return True
        return b"F821" in file.utf8 or (name.islower() and bool(tree.grep([f"builtins.{name}"], (".py",))))

    def expected_path(self, tree: Tree, importer: File, spelling: str) -> str | None:
        return modules.expected_path(tree, folder_of(importer.path), spelling)

    def may_gain_module(self, tree: Tree, package: Module, name: str) -> bool:
        path = f"{package.key}/{name}".lstrip("/")
        is_package = all(name_of(other).startswith("__init__.") for other in package.paths)
        folder, top = folder_of(package.key), name_of(package.key)
        if any(present(stub.utf8, [name]) for own in package.paths if (stub := tree.file(f"{own}i"))):
            return True
        if f"{folder}/__init__.py" not in tree and modules.is_dependency(tree, folder, top):
            return True  # the import may mean the installed one
        return is_package and (modules.may_appear(tree, path) or may_be_built(tree, path, Python.suffixes))

    def may_add_to(self, tree: Tree, module: Module, name: str) -> bool:
        """A change of `sys.path` may lead to another top-level module of the same name."""
        title, own = name_of(module.key), module.paths[0]
        if f"{folder_of(module.key)}/__init__.py" in tree:
            return own.endswith(".pyi")
        packages = (path for path in tree.named("__init__.py") if name_of(folder_of(path)) == title)
        twins = (*tree.named(f"{title}.py"), *packages)
        return own.endswith(".pyi") or any(path != own and name in tree.text(path) for path in twins)

    def in_star(self, name: str) -> bool:
        return not name.startswith("_")

    def is_builtin(self, name: str) -> bool:
        return hasattr(builtins, name) or name in _GIVEN


class PythonTypes(Types):
    dynamic = True
    constructor = "__init__"
    constructing_words = ("__init__", "super", "cls")
    override_fit = "accepts"
    of_every_type = ("mro",)

    def outside_member(self, type_name: str, member: str) -> bool | None:
        return outside_member(type_name, member)


class PythonDynamics(Dynamics):
    settings_suffixes = (".toml", ".cfg", ".ini", ".yml", ".yaml", ".sh", "Procfile", "Dockerfile", "Makefile")

    def attributes(self, file: File) -> Iterable[Definition]:
        return attributes(file.utf8, root) if (root := root_of(file)) else ()

    def may_set_attribute(self, line: str) -> bool:
        return "self." in line and re.search(r"self\.\w+ *(?:[,:]|\)? *\|?=(?!=)| in )|as self\.", line) is not None

    def may_make_member(self, file: File, name: str) -> bool:
        sets_by_name = any(word in file.text for word in ("setattr", "__dict__", "namedtuple", "type("))
        return f"{name}=" in file.text or (sets_by_name and any(f"{q}{name}{q}" in file.text for q in "'\""))

    def named_in_settings(self, file: File, names: Collection[str]) -> Iterable[Reference]:
        return named_in_settings(file, names)

    def forwards_arguments(self, file: File, decorator: Definition) -> bool | Expr:
        return forwards_arguments(_source_of(file, decorator))

    def may_be_awaited(self, file: File, function: Definition) -> bool:
        return may_be_awaited(_source_of(file, function))

    def confirms(self, file: File, reference: Reference) -> bool:
        return means_the_global(file, reference)

    def is_evaluated(self, file: File, reference: Reference) -> bool:
        root = root_of(file) if file.path.endswith(Python.suffixes) else None
        return root is None or not is_in_lazy_annotation(root, reference.offset)


class PythonShortcuts(Shortcuts):
    def may_import_all(self, source: bytes) -> bool:
        return b"import *" in source

    def may_use_member(self, source: bytes, name: str) -> bool:
        is_bound = b"    %s = " % name.encode() in source or (
            b"replace(" in source and b"%s=" % name.encode() in source
        )
        is_bound = is_bound or (b"case " in source and b"%s=" % name.encode() in source)
        return is_bound or any(_may_be_member(source, at) for at in offsets(source, name))

    def may_define_member(self, source: bytes, name: str) -> bool:
        return any(source.endswith((b"def ", b"  ", b"\t"), 0, at) for at in offsets(source, name))


class Python(Language):
    name = "Python"
    suffixes = SUFFIXES["python"]
    modules = PythonModules()
    types = PythonTypes()
    dynamics = PythonDynamics()
    shortcuts = PythonShortcuts()

    def extract(self, file: File, root: "Node") -> Facts:
        return Extractor(file.utf8).facts(root)

    def references(self, file: File, root: "Node", names: Collection[str], lines: Lines) -> Iterable[Reference]:
        return references(file.utf8, root, names, lines)


def _may_be_member(source: bytes, at: int) -> bool:
    """A string that starts with the name means a member only in a look-up: `getattr`, a patch, `Color["RED"]`."""
    if source.endswith((b'"', b"'"), 0, at):
        before = source[max(at - _CALL_BYTES, 0) : at - 1]
        return (before.endswith(b"[") and source[at : at + 1].isupper()) or any(word in before for word in _LOOK_UPS)
    return source.endswith((b".", b"def "), 0, at)


def _source_of(file: File, definition: Definition) -> str:
    return "\n".join(file.lines[definition.name_line - 1 : definition.end_line])


PART = Python()
