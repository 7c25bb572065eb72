"""The names whose users a change may have broken. Only the changed files are read."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from reviewgate.languages.definitions import Holder, Members, Override, Reach
from reviewgate.languages.expressions import Expr, Op, Reference
from reviewgate.languages.facts import (
    CALLABLES,
    TYPES,
    Definition,
    Facts,
    Kind,
    Language,
    attributes_of,
    facts_of,
    language_for,
    skeleton_of,
)
from reviewgate.languages.index import index_of
from reviewgate.languages.language import LANGUAGE
from reviewgate.languages.signatures import Passing
from reviewgate.model.change import Change, FileChange
from reviewgate.model.filetypes import only_declares, settings_language
from reviewgate.model.paths import folder_of
from reviewgate.model.roles import Roles
from reviewgate.model.tree import File, Tree, Unchecked

_SHARED = (Reach.PUBLIC, Reach.PROJECT)


class Wanted:
    """What to look for in the files of one language."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.anywhere: set[str] = set()
        self.members: set[str] = set()  # names that matter anywhere, but only as members
        self.built: set[str] = set()  # types of which only the literals matter
        self.overridden: set[str] = set()  # methods of which only the overrides matter
        self.through: dict[str, set[str]] = {}  # by path: names that matter only to that file and its importers
        self.within: dict[str, set[str]] = {}  # by path: names that matter only inside that file
        self.origins: dict[str, dict[tuple[str, str], Definition]] = {}  # of names in `anywhere`, by path and name
        self.types: set[str] = set()  # whose subtypes matter
        self.constructed: set[str] = set()  # those among them whose subtypes' constructions matter too
        self.interfaces: set[str] = set()  # those among them that a type may implement without saying so
        self.shapes: set[str] = set()  # those among them whose literals matter, also as arguments
        self.offering: dict[str, set[str]] = {}  # by method: types that matter only if an interface requires it

    def __bool__(self) -> bool:
        everywhere = self.anywhere, self.members, self.built, self.overridden, self.types
        return any((*everywhere, *self.through.values(), *self.within.values()))

    def add(self, path: str, definition: Definition, *, subtypes: bool = True) -> None:
        owner = definition.owner.rpartition(".")[2]
        if definition.local:
            self.within.setdefault(path, set()).add(definition.short_name)
        elif definition.name == "default" or (definition.kind is Kind.CONSTRUCTOR and owner == "default"):
            self.add_export(path, "default")
        elif definition.kind is Kind.CONSTRUCTOR:
            self.anywhere.add(owner)
            self.add_type(owner, constructed=True)
        elif not owner and self.language.modules.ambient and _is_named_only(path, definition, subtypes):
            self.within.setdefault(path, set()).add(definition.name)  # the search follows it if it is exported
        elif owner and definition.kind not in TYPES and self.language.types.dynamic:
            self.members.add(definition.short_name)
        else:
            self.add_name(path, definition)
            if definition.kind in TYPES and subtypes:
                self.add_type(definition.short_name, constructed=True)

    def add_name(self, path: str, definition: Definition) -> None:
        name = definition.short_name
        if name in self.origins or name not in self.anywhere:
            self.origins.setdefault(name, {})[path, definition.name] = definition
        self.anywhere.add(name)

    def add_shape(self, interface: Definition) -> None:
        """An interface that literals must fit. One that is written in a parameter list goes by its function."""
        name = interface.owner.rpartition(".")[2] if interface.local else interface.short_name
        self.anywhere.add(name)
        self.shapes.add(name)
        self.add_type(name, constructed=True)

    def add_export(self, path: str, name: str) -> None:
        (self.through.setdefault(path, set()) if name == "default" else self.anywhere).add(name)

    def add_type(self, name: str, *, constructed: bool = False) -> None:
        self.types.add(name)
        if constructed and self.language.types.constructor:
            self.constructed.add(name)


def _is_named_only(path: str, definition: Definition, subtypes: bool) -> bool:
    """A type also reaches other files through values, and a file of declarations may offer it to all."""
    return definition.kind not in TYPES or not (subtypes or only_declares(path))


class Delta(Wanted):
    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self.removed: dict[str, list[tuple[File, Definition]]] = {}  # by short name
        self.altered: dict[str, list[tuple[File, Definition]]] = {}  # the same, as they were
        self.narrowed: set[str] = set()  # imports that fewer files can reach through their importer
        self.written: set[str] = set()  # new names, which only the changed files can use
        self.lost_members: list[tuple[File, Definition]] = []  # removed members, which a base may require
        self.rebased: list[tuple[File, Definition]] = []  # types that lost a base
        self.unstarred: list[tuple[File, str]] = []  # modules that a file no longer imports or passes on whole

    def concerns(self, reference: Reference) -> bool:
        """A struct that only has other fields is still the same type, to all but its literals and patterns."""
        if reference.conformer:
            return bool(self.types or self.anywhere or self.members)
        name = reference.expr.name
        return (
            reference.arguments is not None or name not in self.built or name in self.anywhere or name in self.removed
        )


class _Arrivals:
    """What the change writes, where a definition or a module that left one file may turn up again."""

    def __init__(self, change: Change) -> None:
        self.change = change

    @cached_property
    def by_package(self) -> dict[tuple[str, str], list[tuple[str, Definition]]]:
        written: dict[tuple[str, str], list[tuple[str, Definition]]] = {}
        for file in (change.new for change in self.change if change.new):
            if (facts := index_of(file).facts).package:
                listed = written.setdefault((folder_of(file.path), facts.package), [])
                listed += [(file.path, found) for found in facts.definitions]
        return written

    @cached_property
    def module_words(self) -> set[str]:
        files = (change.new for change in self.change if change.new and (change.old is None or change.renamed))
        return {word for file in files if (known := language_for(file)) for word in known.modules.words(file.path)}


def deltas_of(whole: Change, roles: Roles, skip: Callable[[Unchecked], None]) -> list[Delta]:
    deltas: dict[Language, Delta] = {}
    arrivals = _Arrivals(whole)
    for change in whole:
        steered = LANGUAGE.named(settings_language(change.path))
        if steered and change.old and change.new and not roles.is_fixture(change.path):
            lost = steered.modules.lost_words(change.old, change.new)
            deltas.setdefault(steered, Delta(steered)).anywhere.update(lost)
        language = language_for(change.old) if change.old else None
        if not (change.old and language and language.resolves) or roles.is_fixture(change.path):
            continue
        _compare(arrivals, change, change.old, deltas.setdefault(language, Delta(language)), skip)
    return [delta for delta in deltas.values() if delta or delta.unstarred]


def _compare(
    arrivals: _Arrivals, change: FileChange, old_file: File, delta: Delta, skip: Callable[[Unchecked], None]
) -> None:
    stays = change.new if change.new and not change.renamed and language_for(change.new) else None
    old, new = facts_of(skeleton_of(old_file)), facts_of(skeleton_of(stays)) if stays else Facts(exports={})
    if isinstance(new, Unchecked):
        skip(new)
    if isinstance(old, Unchecked) or isinstance(new, Unchecked):
        return
    if new.error_line and not old.error_line:
        skip(Unchecked(change.path, f"invalid {delta.language.name} at line {new.error_line}"))
        return
    if change.new and old.package:
        _want_former_neighbours(arrivals.change.before, old_file, change.new, delta)
    if stays is None:
        delta.anywhere.update(delta.language.modules.words(old_file.path))
        delta.through.setdefault(old_file.path, set()).update(delta.language.modules.words(old_file.path))
        if change.new:  # its relative imports may now lead elsewhere
            spellings = (imported.module for imported in old.imports if imported.module.startswith("."))
            words = {word for spelling in spellings for word in spelling.replace("/", ".").split(".") if word}
            delta.within.setdefault(change.path, set()).update(words, (imported.name for imported in old.imports))
        if not _module_survives(arrivals, old_file, delta.language):
            return
    kept_here = new.definitions if old.package == new.package else ()
    _compare_definitions(
        old_file, old.definitions, (*kept_here, *_moved_next_door(arrivals, old_file, old, new)), delta
    )
    _compare_bindings(old_file, old, new, delta)
    is_dynamic = delta.language.types.dynamic or old.untyped
    if stays and is_dynamic and _may_lose_attribute(change, delta.language):
        kept = {found.name for found in (*attributes_of(stays), *new.definitions)}
        lost = {found.name: found for found in attributes_of(old_file) if found.name not in kept}
        _compare_definitions(old_file, lost.values(), (), delta)


def _may_lose_attribute(change: FileChange, language: Language) -> bool:
    return any(language.dynamics.may_set_attribute(line) for _, line in change.removed_lines())


def _moved_next_door(arrivals: _Arrivals, file: File, old: Facts, new: Facts) -> list[Definition]:
    """What went to another file of the same package, where its users still find it, with all its members."""
    lost = {found.name for found in old.definitions} - {found.name for found in new.definitions}
    nearby = arrivals.by_package.get((folder_of(file.path), old.package), ()) if old.package and lost else ()
    return [found for path, found in nearby if path != file.path and (found.name in lost or found.owner in lost)]


def _want_former_neighbours(tree: Tree, old: File, new: File, delta: Delta) -> None:
    """A file that leaves its package no longer sees what the package's other files define."""
    before = delta.language.modules.of(tree, old) if _has_moved(old, new) else None
    for path in before.paths if before else ():
        if file := tree.file(path):
            defined = index_of(file).facts.definitions
            delta.within.setdefault(new.path, set()).update(item.name for item in defined if not item.owner)


def _has_moved(old: File, new: File) -> bool:
    packages = {facts.package for file in (old, new) if isinstance(facts := facts_of(skeleton_of(file)), Facts)}
    return len(packages) > 1 or folder_of(old.path) != folder_of(new.path)


def _module_survives(arrivals: _Arrivals, gone: File, language: Language) -> bool:
    """Whether imports of a file that is gone may still lead somewhere, so that each of its names must be checked."""
    before = language.modules.of(arrivals.change.before, gone)
    if before.key != gone.path and not gone.path.startswith(before.key + "."):
        return True  # it was one file of a package
    return not arrivals.module_words.isdisjoint(language.modules.words(gone.path))


def _shape_of(found: Definition) -> object:
    """All that the definition's users can depend on."""
    is_alias = found.kind is Kind.ALIAS or (found.kind is Kind.VARIABLE and found.value.op in (Op.NAME, Op.MEMBER))
    traits = (found.form, found.reach, found.duty, found.holder, found.members is Members.ANY)
    return found.kind, found.signature, found.bases, traits, found.value if is_alias else None


def _shapes(definitions: Iterable[Definition]) -> dict[str, dict[object, Definition]]:
    shapes: dict[str, dict[object, Definition]] = {}
    for found in definitions:
        shapes.setdefault(found.name, {})[_shape_of(found)] = found
    return shapes


def _compare_definitions(file: File, before: Iterable[Definition], after: Iterable[Definition], delta: Delta) -> None:
    old, new = _shapes(before), _shapes(after)
    lossy = {name.rpartition(".")[0] for name in old.keys() - new.keys()}
    dropped = _dropped(old, new) if any(owner and owner not in new for owner in lossy) else ()
    for name in sorted(old.keys() | new.keys()):
        was, now = old.get(name, {}), new.get(name, {})
        if was.keys() == now.keys() or _gains_overloads(was, now, delta.language):
            continue
        found = next(iter((was or now).values()))
        owner = next(iter(old.get(found.owner, {}).values()), None)
        if was and owner and owner.kind is not Kind.IMPL and found.owner not in new and name not in dropped:
            continue  # it went with its owner, whose users are the stale ones
        if _is_widened(was.values(), now.values()):
            if found.kind is Kind.METHOD and delta.language.types.override_fit == "accepts":
                delta.overridden.add(found.short_name)
                delta.altered.setdefault(found.short_name, []).append((file, found))
            continue
        if was:
            if _has_other_fields(was.values(), now.values()) and not delta.language.types.constructor:
                delta.built.add(found.short_name)
            else:
                delta.add(file.path, found, subtypes=bool(now) or not delta.language.types.constructor)
            (delta.altered if now else delta.removed).setdefault(found.short_name, []).append((file, found))
        elif found.kind is Kind.CONSTRUCTOR and owner:
            delta.add(file.path, found)
        elif found.signature and found.owner in lossy:  # perhaps a renamed one, whose callers follow only its name
            delta.written.add(found.short_name)
        bases = {base for definition in now.values() for base in definition.bases}
        delta.rebased += [(file, type) for type in was.values() if now and not bases.issuperset(type.bases)]
        if found.owner and not found.local and (owner is None or owner.kind in TYPES):
            _want_subtypes(file, found, owner, was.values(), now.values(), delta)
        if delta.language.types.implied_by == "methods" and any(item.abstract for item in now.values()):
            delta.interfaces.add(found.owner or name)
        implied_by = delta.language.types.implied_by
        has_literals = implied_by == "literal" or (implied_by == "lambda" and any(d.abstract for d in now.values()))
        if owner and owner.kind is Kind.INTERFACE and has_literals:
            delta.add_shape(owner)


def _dropped(old: Collection[str], new: Collection[str]) -> set[str]:
    """The members that a type's heir lacks. A value may have had the one and have the other, and name neither."""
    fresh = {short for owner, _, short in (name.rpartition(".") for name in new) if owner and owner not in old}
    members = [(name, *name.rpartition(".")[::2]) for name in old] if fresh else []
    succeeded = {owner for _, owner, short in members if short in fresh}
    return {name for name, owner, short in members if owner in succeeded and short not in fresh}


def _gains_overloads(was: dict[object, Definition], now: dict[object, Definition], language: Language) -> bool:
    """Whether a method only gained others of its name, which ask nothing of its callers or its subtypes."""
    added = [now[shape] for shape in now.keys() - was.keys()]
    is_harmless = all(found.kind in CALLABLES and not found.abstract for found in added)
    return language.types.overloads_inherited and bool(was) and was.keys() < now.keys() and is_harmless


def _has_other_fields(was: Collection[Definition], now: Collection[Definition]) -> bool:
    """Whether a struct differs in nothing else."""
    old, new = ({_shape_of(found._replace(signature=None)) for found in side} for side in (was, now))
    return old == new and all(found.kind in (Kind.CLASS, Kind.IMPL) and not found.local for found in was)


def _is_widened(was: Collection[Definition], now: Collection[Definition]) -> bool:
    """Whether a function only gained optional parameters at the end, so that every call still fits."""
    if len(was) != 1 or len(now) != 1:
        return False
    (old,), (new,) = was, now
    if old.kind not in CALLABLES or not old.signature or not new.signature:
        return False
    count = len(old.signature.parameters)
    kept, added = new.signature.parameters[:count], new.signature.parameters[count:]
    if any(parameter.required or parameter.passing is Passing.REST for parameter in added):
        return False
    return _shape_of(old) == _shape_of(new._replace(signature=new.signature._replace(parameters=kept)))


def _want_subtypes(
    file: File,
    member: Definition,
    owner: Definition | None,
    was: Collection[Definition],
    now: Collection[Definition],
    delta: Delta,
) -> None:
    """Overrides are found by their own name. Only a type that lacks a member must be found through its bases."""
    types, owner_name = delta.language.types, member.owner.rpartition(".")[2]
    required = [any(item.abstract for item in side) for side in (was, now)]
    is_promised = (owner is not None and owner.kind is Kind.INTERFACE) or member.override is Override.MARKED
    is_inherited = types.inherits and any(item.kind in CALLABLES and item.holder is Holder.INSTANCE for item in was)
    if required == [False, True] or (was and not types.constructor and (is_promised or any(required))):
        delta.add_type(owner_name)
    elif types.implied_by == "methods":
        delta.offering.setdefault(member.short_name, set()).update([owner_name] if was else ())
    elif is_inherited and not types.constructor:
        delta.add_type(owner_name)
    elif was and not now and (types.constructor or member.kind is Kind.VARIANT):
        delta.lost_members.append((file, member))


def _compare_bindings(file: File, old: Facts, new: Facts, delta: Delta) -> None:
    def bound(facts: Facts) -> set[tuple[str, Expr]]:
        return {(imported.alias, imported.target) for imported in facts.imports if imported.alias}

    def starred(facts: Facts) -> set[str]:
        return {imported.module for imported in facts.imports if imported.name == "*"} | set(facts.forwards)

    lost = {alias for alias, _ in bound(old) - bound(new)}
    delta.within.setdefault(file.path, set()).update(lost)
    delta.anywhere.update(
        imported.alias for imported in old.imports if imported.reach in _SHARED and imported.alias in lost
    )
    reaches = {(imported.alias, imported.reach) for imported in new.imports}
    narrowed = (
        {item.alias for item in old.imports if item.reach in _SHARED and (item.alias, item.reach) not in reaches}
        - lost
        - {""}
    )
    delta.narrowed |= narrowed
    delta.anywhere |= narrowed
    offered = delta.through.setdefault(file.path, set())
    if delta.language.modules.reexports_imports:
        offered.update(lost & {imported.alias for imported in old.imports if not imported.scope})
    exports = new.exports or {}
    for name, expr in (old.exports or {}).items():
        if exports.get(name) != expr:
            delta.add_export(file.path, name)
    if old.whole != new.whole and old.whole is not None:
        offered.add("default")
    if new.public is not None and new.public != old.public:
        names = {found.name for found in old.definitions} | {imported.alias for imported in old.imports}
        delta.anywhere.update(name for name in (old.public or names) - new.public if name and "." not in name)
    delta.unstarred += [(file, spelling) for spelling in sorted(starred(old) - starred(new))]
