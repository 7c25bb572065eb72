"""A type's parts, bases and members, inherited ones included."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from reviewgate.languages.definitions import Form, Kind, Members
from reviewgate.languages.expressions import Expr
from reviewgate.languages.facts import Module, attributes_of
from reviewgate.languages.index import index_of, may_declare
from reviewgate.languages.memo import Lookups
from reviewgate.languages.values import Instance, Missing, Outside, Part, Symbol, Value, hides_bases, symbol_of
from reviewgate.model.tree import File, Tree


class Hierarchy(ABC):
    """The half of `Resolver` that knows types. It asks the other half what a base's name means."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._lookups = Lookups()
        self._declarers: dict[tuple[tuple[str, ...], str], list[File]] = {}

    @abstractmethod
    def value(self, file: File, expr: Expr) -> Value: ...

    @abstractmethod
    def whole(self, module: Module) -> Value: ...

    def _declared(self, files: list[File], qualified_name: str) -> list[Part]:
        return [Part(file, found) for file in files for found in index_of(file).definitions.get(qualified_name, ())]

    def part_files(self, type: Symbol, holding: str = "") -> list[File]:
        """The type's own file, and the others that may declare a part of it, or its member `holding`."""
        paths = tuple(type.language.types.part_files(self.tree, type.file, type.definition))
        if paths == (type.file.path,):
            return [type.file]
        others = self._declaring(paths, type.definition.short_name)
        others = self._declaring(tuple(file.path for file in others), holding) if holding else others
        return [type.file, *(file for file in others if file.path != type.file.path)]

    def _declaring(self, paths: tuple[str, ...], name: str) -> list[File]:
        if (paths, name) not in self._declarers:
            files = (self.tree.file(path) for path in paths)
            self._declarers[paths, name] = [file for file in files if file and may_declare(file, name)]
        return self._declarers[paths, name]

    def members(self, type: Symbol) -> list[Part]:
        """What the type itself declares."""
        name = type.definition.name
        return [Part(file, found) for file in self.part_files(type) for found in index_of(file).members.get(name, ())]

    def bases(self, type: Symbol, *, promised: bool = True) -> list[Value]:
        """Without `promised`, only those that supply members."""
        parts = self._declared(self.part_files(type), type.definition.name)
        found = []
        for file, definition in parts:
            for position, base in enumerate(definition.bases):
                value = self.value(file, base)
                if (promised and isinstance(value, Symbol)) or position < len(definition.bases) - definition.promised:
                    found.append(value)
        return [self.whole(base) if isinstance(base, Module) else base for base in found]

    def lineage(self, type: Symbol, *, promised: bool = True) -> list[Symbol | Outside | None]:
        """The type and all its bases, each before its own bases. None stands for a base that is not known."""
        alone: list[Symbol | Outside | None] = [type, None]
        key = ("lineage", type.file, type.key, promised)
        return self._lookups.once(key, lambda: self._linearise(type, promised=promised), alone)

    def _linearise(self, type: Symbol, *, promised: bool) -> list[Symbol | Outside | None]:
        chain: list[Symbol | Outside | None] = []
        for base in self.bases(type, promised=promised):
            if isinstance(base, Symbol) and base.is_type:
                chain += self.lineage(base, promised=promised)
            else:
                chain.append(base if isinstance(base, Outside) else None)
        last = {(item.key if isinstance(item, Symbol) else item or i): i for i, item in enumerate(chain)}
        return [type, *(chain[i] for i in sorted(last.values()))]

    def ancestors(self, type: Symbol) -> Iterator[Symbol]:
        return (item for item in self.lineage(type) if isinstance(item, Symbol))

    def _inherited(self, owner: Symbol | Instance, type: Symbol, name: str) -> Value:
        language, sure = type.language, True
        is_above = isinstance(owner, Instance) and owner.inherited_only
        lineage = self.lineage(type)[1:] if is_above else self.lineage(type, promised=False)
        found: list[Part] = []
        for item in lineage:
            if isinstance(item, Symbol):
                found += self._declared(self.part_files(item, name), f"{item.definition.name}.{name}")
                if found and hides_bases(found, language):
                    break
                continue
            has = language.types.outside_member(item.name, name) if item else None
            if has and not found:
                return Outside(name)
            sure = sure and has is False
        if found and any(item.definition.form is Form.UNION for item in self.ancestors(type)):
            return None  # which option the value is may have been tested for
        if found:
            return symbol_of(found, language)._replace(sure=sure)
        is_plain = language.types.plain_enums and type.definition.kind is Kind.ENUM
        is_given = name in language.types.of_every_type if isinstance(owner, Symbol) else is_plain
        if is_given or language.types.outside_member("", name):
            return Outside(name)
        return self._assigned(type, name, Missing(owner, name, sure))

    def _assigned(self, type: Symbol, name: str, missing: Missing) -> Value:
        """A member that no type declares may still be made by assignment, or at run time."""
        for item in self.ancestors(type):
            qualified = f"{item.definition.name}.{name}"
            assigned = attributes_of(item.file) if name.encode() in item.file.utf8 else ()
            if parts := [Part(item.file, found) for found in assigned if found.name == qualified]:
                return Symbol(tuple(parts), type.language)
        for item in self.ancestors(type):
            if item.definition.members is Members.ANY or index_of(item.file).may_have_misread(name):
                return None
            if item.definition.wrappers or item.definition.members is Members.GROWING:
                missing = missing._replace(certain=False)
        return missing
