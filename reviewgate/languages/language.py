"""What a language must say about a file, and the parts with which it can say more.

Each part has an answer for a language that lacks the feature, so a language overrides only what it has.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from reviewgate.languages.definitions import Definition, Facts, Import, Reach
from reviewgate.languages.expressions import Expr, Reference
from reviewgate.languages.occurrences import Lines
from reviewgate.languages.parts import Part
from reviewgate.model.paths import stem_of
from reviewgate.model.tree import File, Tree

if TYPE_CHECKING:
    from tree_sitter import Node


class Module(NamedTuple):
    """What an import leads to: one file, the files of a package, or a bare folder."""

    key: str  # the same for the same module in both trees, such as its path without the suffix
    paths: tuple[str, ...]
    system: "Modules"

    @property
    def title(self) -> str:
        return self.paths[0] if len(self.paths) == 1 else self.key or "the root package"


class PackageUse(NamedTuple):
    """An import of a package by name, standard ones apart. The name may still belong to the tree itself."""

    name: str  # the top-level module, npm package or crate; in Go, the whole import path
    spelling: str  # for `Modules.find`
    line: int
    optional: bool = False  # its failure is caught, or it is only read for types
    lazy: bool = False  # inside a function

    @classmethod
    def of(cls, imported: Import, name: str, spelling: str) -> "PackageUse":
        return cls(name, spelling, imported.line, imported.guarded or imported.types_only, bool(imported.scope))


class Modules:
    """Where imports lead, and what a name can mean without one."""

    reexports_imports = False  # other modules can name what a module imports (Python, Rust's `pub use`)
    ambient = False  # tools may declare names globally, so a use needs no import (TypeScript)

    def of(self, tree: Tree, file: File) -> Module:
        """The module that `file` belongs to. Its files see each other's top-level definitions."""
        return Module(file.path, (file.path,), self)

    def find(self, tree: Tree, importer: File, spelling: str) -> Module | None:
        """Where an import leads; None when it is not in the tree. `importer` may belong to the other tree."""
        return None

    def submodule(self, tree: Tree, parent: Module, name: str) -> Module | None:
        return None

    def words(self, path: str) -> Collection[str]:
        """Words of which an import of the file at `path` holds at least one."""
        return (stem_of(path),)

    def lost_words(self, old: File, new: File) -> Collection[str]:
        """A word of each spelling that a manifest or a compiler's settings mapped to a file, and no longer list."""
        return ()

    def packages(self, tree: Tree, file: File, facts: Facts) -> Iterable[PackageUse]:
        return ()

    def supplied_elsewhere(self, tree: Tree, importer: File, spelling: str) -> bool:
        """Whether a module that is not in the tree may be installed or generated."""
        return False

    def sees(self, tree: Tree, user: str, definer: str, reach: Reach) -> bool:
        """Whether the file at one path may use what has this reach in the file at the other."""
        return reach is Reach.PUBLIC or user == definer

    def in_star(self, name: str) -> bool:
        """Whether a star import takes this name from a module that lists no `public` names."""
        return True

    def is_builtin(self, name: str) -> bool:
        """Whether the bare name means something without any definition or import."""
        return False

    def is_hosts(self, name: str) -> bool:
        """Whether a browser, a run time or a test runner is known to supply the bare name."""
        return False

    def is_global_type(self, tree: Tree, name: str) -> bool:
        """Whether a file that is no module declares a type of this name, which every file then sees."""
        return False

    def implied(self, tree: Tree, file: File, name: str) -> Expr | None:
        """What a name stands for that the file neither defines nor visibly imports, such as another Rust crate."""
        return None

    def is_imported_for(self, tree: Tree, file: File, name: str) -> bool:
        """Whether a tool of the project imports the name for the file."""
        return False

    def may_be_global(self, tree: Tree, file: File, name: str) -> bool:
        """Whether anything that the resolver cannot see may supply a bare name. This may search the tree."""
        return False

    def expected_path(self, tree: Tree, importer: File, spelling: str) -> str | None:
        """Where a module that is not found would be, if the spelling can only mean one of the project's own."""
        return None

    def may_gain_module(self, tree: Tree, package: Module, name: str) -> bool:
        """Whether a build or a macro may put something of this name into the package."""
        return False

    def may_add_to(self, tree: Tree, module: Module, name: str) -> bool:
        """Whether a generator, a macro or a compiled extension may give the module this name."""
        return False


class Types:
    """How types get their members, and what they ask of their subtypes."""

    dynamic = False  # members are looked up at run time, so a subclass or an assignment may supply one
    constructor = ""  # its name, where types inherit constructors
    constructing_words: tuple[str, ...] = ()  # by which a type's own code calls its constructor or its base's
    inherits = True  # a method that a type defines for itself may serve an interface of its own or of a subtype
    overloads_inherited = False  # a method does not hide those of the same name in its bases (Java)
    # An override's parameters: as many as the base's; able to take every call of the base; or perhaps fewer.
    override_fit: Literal["exact", "accepts", "prefix"] = "exact"
    methods_apart = False  # the field `x` and the method `x()` are different names (Rust, Java)
    # What can stand for an interface without declaring it: any type with its methods, an object literal, a lambda.
    implied_by: Literal["methods", "literal", "lambda"] | None = None
    sealed = False  # a value has only the members that its declared type has in the tree (Go, Java)
    of_every_type: tuple[str, ...] = ()  # members that a type has as a value, and its instances do not
    plain_enums = False  # an enum's value is a string or a number, and has the members of one
    implied_key = ""  # one that a literal may have although its type does not declare it
    converts = False  # calling a type converts a value to it, and constructs nothing (Go)

    def part_files(self, tree: Tree, file: File, definition: Definition) -> Sequence[str]:
        """The files that may hold parts or members of a type, under its name."""
        return (file.path,)

    def may_gain(self, user: File, member: str) -> bool:
        """Whether something that the file imports may give a member to any type, as a Rust trait may."""
        return False

    def outside_member(self, type_name: str, member: str) -> bool | None:
        """Whether a type from outside the tree has a member; None when that is not known.

        `type_name` is dotted, as imported. It is empty for what every type has, such as `toString`.
        """
        return None if type_name else False


class Dynamics:
    """What code does as it runs, beyond what it declares."""

    settings_suffixes: tuple[str, ...] = ()  # of files of other kinds that can name definitions, as entry points do

    def attributes(self, file: File) -> Iterable[Definition]:
        """Names that are made by assignment inside functions, or by macros."""
        return ()

    def may_set_attribute(self, line: str) -> bool:
        """A quick look at whether a line of a method may make one of its type's `attributes`."""
        return False

    def may_make_member(self, file: File, name: str) -> bool:
        """Whether the file may give some value this member with no definition: by a key, a string or a macro."""
        return False

    def named_in_settings(self, file: File, names: Collection[str]) -> Iterable[Reference]:
        """The uses of any of `names` in a file whose path ends in one of `settings_suffixes`."""
        return ()

    def results(self, file: File, function: Definition) -> Sequence[Expr]:
        """What each `return` gives, in a function whose definition does not say."""
        return ()

    def forwards_arguments(self, file: File, decorator: Definition) -> bool | Expr:
        """Whether a decorator leaves its function's signature alone, or the other decorator on which that depends."""
        return False

    def may_be_awaited(self, file: File, function: Definition) -> bool:
        """Whether the result of a function that is not asynchronous may be awaited all the same."""
        return True

    def confirms(self, file: File, reference: Reference) -> bool:
        """A last and perhaps costly check that a reference means what it says, made just before it is reported."""
        return True

    def is_evaluated(self, file: File, reference: Reference) -> bool:
        """False where the program can run without the name, as in an annotation that is only kept as text."""
        return True


class Shortcuts:
    """Quick looks at a file's bytes that spare parsing it."""

    leads_definition = b""  # a pattern for the end of what stands before the name of any definition at the top level

    def skeleton(self, file: File) -> File:
        """A file with the same facts on the same lines, which is quicker to search and to parse."""
        return file

    def may_name(self, user: File, definer: str, definition: Definition) -> bool:
        """Whether a file could mean this definition, of the file at `definer`, by its name."""
        return True

    def may_import_all(self, source: bytes) -> bool:
        """Whether a file may import or pass on all that a module offers, and so a name that it never spells."""
        return False

    def needs_only_named_fields(self, before: bytes, after: bytes) -> bool:
        """Whether the literal of the type whose name starts `after` holds whatever other fields come and go."""
        return False

    def may_use_member(self, source: bytes, name: str) -> bool:
        return True

    def may_define_member(self, source: bytes, name: str) -> bool:
        return True


class Language(ABC):
    """`extract` and `references` are all that a language must have. With `modules`, its names are resolved."""

    name: str
    suffixes: tuple[str, ...]  # of the files that can refer to this language's definitions

    modules = Modules()
    types = Types()
    dynamics = Dynamics()
    shortcuts = Shortcuts()

    @abstractmethod
    def extract(self, file: File, root: "Node") -> Facts:
        """Definitions and imports. This runs on every changed file, so it stays out of function bodies."""

    @abstractmethod
    def references(self, file: File, root: "Node", names: Collection[str], lines: Lines) -> Iterable[Reference]:
        """The uses of any of `names`, and the imports of modules whose spelling holds one. See `occurrences`."""

    @property
    def resolves(self) -> bool:
        return self.modules is not Language.modules


LANGUAGE = Part[Language]("language")
