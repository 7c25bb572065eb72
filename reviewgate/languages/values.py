"""What the resolver finds a name to stand for. None means that it exists, or may, and nothing more is known."""

from typing import NamedTuple

from reviewgate.languages.facts import TYPES, Definition, Kind, Language, Module
from reviewgate.model.tree import File

ADDERS = ("push", "unshift")  # the methods that take elements of their collection


class Part(NamedTuple):
    file: File
    definition: Definition


class Symbol(NamedTuple):
    """A name with all its definitions: one, or several overloads, or the parts of a type."""

    parts: tuple[Part, ...]
    language: Language
    unbound: bool = False  # a member reached through its type
    sure: bool = True  # False: a base from outside the tree may come first

    @property
    def file(self) -> File:
        return self.parts[0].file

    @property
    def definition(self) -> Definition:
        return self.parts[0].definition

    @property
    def key(self) -> tuple[str, str]:
        return self.file.path, self.definition.name

    @property
    def is_type(self) -> bool:
        return self.definition.kind in TYPES


def symbol_of(parts: list[Part], language: Language) -> Symbol:
    """A type comes before a value of the same name, and before what only adds to it."""
    ranks = {Kind.CLASS: 0, Kind.ENUM: 0, Kind.INTERFACE: 1, Kind.MODULE: 3, Kind.IMPL: 4}
    return Symbol(tuple(sorted(parts, key=lambda part: ranks.get(part.definition.kind, 2))), language)


class Instance(NamedTuple):
    type: Symbol
    exact: bool = False  # constructed here, so it is of no subtype
    inherited_only: bool = False  # `super`
    partial: bool = False  # its true type is only like this one, with more members or fewer


class Many(NamedTuple):
    element: "Value"
    keyed: bool = False


class Gives(NamedTuple):
    """A method of a collection, of which only the result and the argument are known."""

    result: "Value"
    takes: "Value" = None


class Pending(NamedTuple):
    """The result of an asynchronous call, before it is awaited."""

    result: "Value"


class Outside(NamedTuple):
    """Something imported from outside the tree, or built in."""

    name: str  # dotted


class Missing(NamedTuple):
    """The owner has no such name. Without an owner, the name is a module's spelling."""

    owner: "Module | Symbol | Instance | File | None"
    name: str
    certain: bool = True  # False: a base from outside the tree may have it


Value = Module | Symbol | Instance | Many | Gives | Pending | Outside | Missing | None


def as_used(value: Value, *, called: bool) -> Value:
    """Where fields and methods are different names, the parts that a call, or a plain use, can mean."""
    if not isinstance(value, Symbol) or not value.language.types.methods_apart:
        return value
    other = Kind.FIELD if called else Kind.METHOD
    parts = tuple(part for part in value.parts if part.definition.kind is not other)
    if not parts and value.unbound and not called:
        return value  # `Type::method` as a value
    return value._replace(parts=parts) if parts else Missing(value.file, value.definition.short_name, value.sure)


def as_value(value: Value) -> Value:
    """An interface may share its name with a variable or a function, which is what running code means by it."""
    if not isinstance(value, Symbol) or value.definition.kind is not Kind.INTERFACE:
        return value
    parts = tuple(part for part in value.parts if part.definition.kind in (Kind.VARIABLE, Kind.FUNCTION))
    return value._replace(parts=parts or value.parts)


def method_of(collection: Many, method: str) -> Gives | None:
    if method in ("get", "pop", "popleft", "shift", "at", "find", "findLast"):
        return Gives(collection.element)
    if method in ADDERS and not collection.keyed:
        return Gives(None, takes=collection.element)
    if method in ("copy", "filter", "slice", "values", "sort", "toSorted", "reverse", "concat", "splice"):
        return Gives(Many(collection.element, collection.keyed and method != "values"))
    return None


def hides_bases(found: list[Part], language: Language) -> bool:
    """Whether these members leave no use of their name to a base."""
    kinds = {part.definition.kind for part in found}
    if language.types.methods_apart and kinds == {Kind.FIELD}:
        return False
    return not (language.types.overloads_inherited and Kind.METHOD in kinds)
