"""Judges new code for what it names and the tree never had: a module, an export, a member, a keyword, a variable."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches

from reviewgate.checks.impact.code.wording import place_of
from reviewgate.checks.review import Review
from reviewgate.languages.calls import callee_of
from reviewgate.languages.definitions import Kind
from reviewgate.languages.expressions import Op, Reference, Role
from reviewgate.languages.facts import Language, Module, attributes_of, language_for, references_in
from reviewgate.languages.index import index_of
from reviewgate.languages.resolver import Resolver
from reviewgate.languages.unbuilt import may_be_built
from reviewgate.languages.usage.narrowing import is_narrowed
from reviewgate.languages.usage.search import holders, subtypes_of
from reviewgate.languages.values import Instance, Missing, Outside, Symbol, Value
from reviewgate.model.filetypes import is_test
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.tree import File, Unchecked

_MOST_HOLDERS = 60  # files that are read to learn where a name may come from
_MOST_A_FILE = 25
_OPEN = 4  # a type that has so many members from elsewhere may have any, and each costs a search


def invented_names(review: Review, written: list[tuple[File, list[Reference]]]) -> Iterator[Hit]:
    now, past = Resolver(review.after), Resolver(review.before)
    for file, references in written:
        language = language_for(file)
        if language is None:
            continue
        judge = _Judge(review, language, file, now, past)
        hits: dict[str, Hit] = {}
        try:
            for reference in references:
                if len(hits) < _MOST_A_FILE and (hit := judge.fault(reference)):
                    first = hits.setdefault(hit.message, hit)  # it stands for the others, unless one is graver
                    hits[hit.message] = hit if hit.at_most is Severity.ERROR is not first.at_most else first
        except RecursionError:
            review.skip(Unchecked(file.path, "nested too deeply to analyse"))
        yield from hits.values()


class _Judge:
    def __init__(self, review: Review, language: Language, file: File, now: Resolver, past: Resolver) -> None:
        self.review, self.language, self.file = review, language, file
        self.now, self.past = now, past
        self.old = review.before.file(review.change.old_path(file.path) or "")
        self.is_dynamic = language.types.dynamic or index_of(file).facts.untyped
        self._judged: set[object] = set()
        self._absent: set[object] = set()  # a name that is missing is so with any arguments
        self._supplied: dict[object, set[str]] = defaultdict(set)  # by type

    def fault(self, use: Reference) -> Hit | None:
        if (key := (use.expr, use.arguments)) in self._judged or use.expr in self._absent:
            return None
        found, is_new = self.now.meaning(self.file, use), self.review.is_new_line(self.file.path, use.line)
        if isinstance(found, Missing):
            is_absent = found == self.now.resolve(self.file, use.expr)  # not a method where a field is meant
            if not (is_absent and found.certain and is_new and use.role is not Role.ALIAS):
                return None
            hit = self._name(use, found) if self.language.dynamics.confirms(self.file, use) else None
            if hit and not self.language.dynamics.is_evaluated(self.file, use):
                return hit._replace(at_most=hit.at_most.at_most(Severity.WARNING))
            self._absent.add(use.expr)
        elif isinstance(found, Outside):
            hit = self._module(use) if is_new else None
        else:
            hit = self._call(use, found)
        if hit and use.expr.op is Op.MEMBER and is_narrowed(self.file, use) and not self._has_fixed_type(use):
            return None
        self._judged.add(key)
        return hit

    def _has_fixed_type(self, use: Reference) -> bool:
        """Whether no test could give the receiver another type."""
        receiver = self.now.value(self.file, use.expr.of) if use.expr.of else None
        return not isinstance(receiver, Instance) or receiver.exact or self.language.types.sealed

    def _module(self, use: Reference) -> Hit | None:
        spelling, modules, tree = use.expr.root.name, self.language.modules, self.review.after
        if use.role is not Role.IMPORT or use.expr.root.op is not Op.MODULE or modules.find(tree, self.file, spelling):
            return None
        path = modules.expected_path(tree, self.file, spelling)
        if (
            path is None
            or modules.supplied_elsewhere(tree, self.file, spelling)
            or may_be_built(tree, path, self.language.suffixes)
        ):
            return None
        if self.old and any(imported.module == spelling for imported in index_of(self.old).facts.imports):
            return None
        imports = [imported for imported in index_of(self.file).facts.imports if imported.module == spelling]
        place = Place(self.file.path, min([use.line, *(imported.line for imported in imports)]))
        is_never_run = self.is_dynamic and imports and all(imported.types_only for imported in imports)
        message = f"`{spelling}` leads to no module: there is no {path}"
        severity = Severity.WARNING if is_never_run else Severity.ERROR
        return Hit(place, message, tip="write it, or correct the import", at_most=severity)

    def _name(self, use: Reference, missing: Missing) -> Hit | None:
        name, owner = missing.name, missing.owner.type if isinstance(missing.owner, Instance) else missing.owner
        if name.startswith("_") and (name.endswith("_") or "__" in name[2:]):
            return None  # the run time gives many of these, such as `_Cart__total` for a private name
        if isinstance(owner, Symbol):
            severity = self._member_severity(use, owner, missing.owner if isinstance(missing.owner, Instance) else None)
        elif isinstance(owner, Module):
            severity = self._export_severity(owner, name)
        else:
            severity = self._bare_severity(name) if use.expr.op is Op.NAME else None
        if severity is None or self._was_missing_before(missing):
            return None
        if use.role is Role.STRING and use.expr.op is Op.NAME:
            severity = Severity.WARNING  # only `import *` looks up what `__all__` lists
        message, related, known = self._describe(owner, name)
        near = get_close_matches(name, set(known) - {name}, n=1, cutoff=0.7)
        tip = f"did you mean `{near[0]}`?" if near else "define or import it, or use what exists"
        return Hit(Place(self.file.path, use.line), message, related, tip, severity)

    def _describe(self, owner: object, name: str) -> tuple[str, tuple[Related, ...], list[str]]:
        """The message, the other end, and the names that the owner does have."""
        if isinstance(owner, Symbol):
            members = (part for item in self.now.ancestors(owner) for part in self.now.members(item))
            related = Related(place_of(owner.parts[0]), "it is defined here")
            return f"`{owner.definition.name}` has no `{name}`", (related,), [item.short_name for _, item in members]
        if isinstance(owner, Module):
            indexes = (index_of(file) for path in owner.paths[:_MOST_HOLDERS] if (file := self.review.after.file(path)))
            known = [found for index in indexes for found in index.facts.exports or index.definitions]
            offer = "a default export" if name == "default" else f"`{name}`"
            return (
                f"{owner.title} does not offer {offer}",
                (Related(Place(owner.paths[0]), "the import leads here"),),
                known,
            )
        index = index_of(self.file)
        return f"`{name}` is neither defined nor imported", (), [*index.definitions, *(key[1] for key in index.imports)]

    def _holders(self, name: str, *, before: bool = False) -> list[File]:
        found = holders(self.review.before if before else self.review.after, self.language, name)
        return sorted(found, key=lambda file: file.path != self.file.path)[:_MOST_HOLDERS]

    def _was_missing_before(self, missing: Missing) -> bool:
        """Older code that uses the name without finding it shows that something supplies it, or an older fault."""
        name = missing.name
        # What a host slips into a file's scope is a variable, so for a type or constant no search is worth its time.
        is_plain = isinstance(missing.owner, File) and name[0].isupper() and not self.language.modules.ambient
        for file in filter(None, [self.old]) if is_plain else self._holders(name, before=True):
            for use in _uses(file, name):
                if isinstance(found := self.past.meaning(file, use), Missing) and found.certain:
                    return self.language.dynamics.confirms(file, use)
        return False

    def _export_severity(self, module: Module, name: str) -> Severity | None:
        modules, tree = self.language.modules, self.review.after
        if (
            not module.paths
            or modules.may_gain_module(tree, module, name)
            or any(self.review.roles.is_generated(item) for item in module.paths[:1])
        ):
            return None
        writes = ((file, use) for file in self._holders(name) for use in _uses(file, name) if use.role is Role.WRITE)
        if any(use.expr.of and self.now.value(file, use.expr.of) == module for file, use in writes):
            return None
        return Severity.WARNING if modules.may_add_to(tree, module, name) else Severity.ERROR

    def _bare_severity(self, name: str) -> Severity | None:
        modules, tree = self.language.modules, self.review.after
        if modules.may_be_global(tree, self.file, name):
            return None
        if not modules.ambient:
            return Severity.WARNING if modules.may_add_to(tree, modules.of(tree, self.file), name) else Severity.ERROR
        # Hosts declare more global names than can be listed, but not the ones that a project passes between modules.
        indexes = [index_of(file) for file in self._holders(name)]
        if any(("", name) in index.imports or name in (index.facts.exports or ()) for index in indexes):
            return Severity.ERROR
        return Severity.WARNING if name[0].islower() or (name.isupper() and "_" in name) else None

    def _member_severity(self, use: Reference, type: Symbol, instance: Instance | None) -> Severity | None:
        name, types, kind = use.expr.name, self.language.types, type.definition.kind
        is_fixed = (instance and instance.exact) or types.sealed
        is_loose = self.is_dynamic and not is_fixed
        if (instance and instance.partial) or self.review.roles.is_generated(type.file.path):
            return None
        if types.converts and kind is Kind.CLASS and not (type.definition.signature or use.arguments):
            return None  # a key in a literal of a named map
        if type.definition.local and kind is Kind.MODULE:
            return None  # a component's instance, to which plugins add
        if kind is Kind.ENUM and not isinstance(self.now.name(self.file, name), Missing):
            return None  # a bare name, in a function that imports all the enum's members
        is_open = len(self._supplied[type.key]) >= _OPEN or (is_loose and self._is_half_a_class(use, type))
        if is_open or (not is_fixed and self._subtype_has(type, name, [type.file])):
            return None
        files = self._holders(name)
        defined = ((file, item) for file in files for item in (*index_of(file).facts.definitions, *attributes_of(file)))
        owners = [(file, item.owner) for file, item in defined if item.short_name == name]
        is_elsewhere = bool(owners) and not is_fixed
        if (
            any(self._adds_to(type, file, owner) for file, owner in owners if owner)
            or self._may_be_made(files, name)
            or (is_loose and is_elsewhere and self._is_half_a_class(use, type, is_elsewhere=True))
            or (not is_fixed and self._subtype_has(type, name))
        ):
            self._supplied[type.key].add(name)
            return None
        return Severity.WARNING if is_elsewhere or types.may_gain(self.file, name) else Severity.ERROR

    def _subtype_has(self, type: Symbol, name: str, among: list[File] | None = None) -> bool:
        found = (self.now.member(Instance(item), name) for item in subtypes_of(self.now, type, among))
        return any(not isinstance(item, Missing) or not item.certain for item in found)

    def _adds_to(self, type: Symbol, file: File, owner: str) -> bool:
        """Whether the members that a file gives `owner` go to the type: by an import, an alias or `declare module`."""
        if self.language.modules.ambient:
            return owner.endswith(f".{type.definition.short_name}")
        named = self.now.name(file, owner)
        meant = self.now.follow(named) if isinstance(named, Symbol) and named.definition.kind is Kind.ALIAS else named
        return isinstance(meant, Symbol) and meant.key == type.key

    def _is_half_a_class(self, use: Reference, type: Symbol, *, is_elsewhere: bool = False) -> bool:
        """Whether the type is a protocol, or is meant to be mixed into classes that have what it lacks."""
        found, receiver = type.definition, use.expr.of
        if "mixin" in found.name.lower() or (found.kind is Kind.INTERFACE and is_elsewhere):
            return True
        if receiver is None or receiver.root.op is not Op.OWN or receiver.op is Op.MEMBER:
            return False
        if receiver.op is Op.SUPER:
            return not found.bases or bool(subtypes_of(self.now, type))
        has_constructor = isinstance(self.now.member(type, self.language.types.constructor), Symbol)
        return found.abstract or (is_elsewhere and not has_constructor)

    def _may_be_made(self, files: list[File], name: str) -> bool:
        """Whether code outside the type's own methods gives something a member of this name."""
        writes = (use.expr.of for file in files for use in _uses(file, name) if use.role is Role.WRITE)
        if self.is_dynamic and any(not (of and of.op is Op.INSTANCE and of.root.op is Op.OWN) for of in writes):
            return True
        is_checked = self.language.modules.ambient and not self.is_dynamic  # its compiler refuses such members
        return not is_checked and any(self.language.dynamics.may_make_member(file, name) for file in files)

    def _call(self, use: Reference, target: Value) -> Hit | None:
        given = use.arguments
        callee = callee_of(self.now, target, literal=given.literal) if given and not given.cases else None
        if not (given and callee and callee.sure) or given.lenient or callee.fitting(given):
            return None
        if given.literal and len(callee.overloads) > 1:
            return None  # a literal of a union may mix the members of its options
        part, signature = callee.nearest(given)
        if self._is_old_call(use) or self._subtype_takes(use) or not self.language.dynamics.confirms(self.file, use):
            return None
        message = f"this {'literal of' if given.literal else 'call to'} `{part.definition.name}` "
        reason = (signature.misfit(given) or "").replace("no longer takes", "does not take").replace("is now ", "is ")
        names = [parameter.name for parameter in signature.parameters]
        if given.literal and set(given.strict_keywords) - set(names) == {self.language.types.implied_key}:
            return None
        near = [like for key in given.strict_keywords if key not in names for like in get_close_matches(key, names, 1)]
        tip = f"did you mean `{near[0]}`?" if near else "pass what it takes, or change its definition"
        place, related = Place(self.file.path, use.line, use.end_line), Related(place_of(part), "it is defined here")
        # Code that only a type checker refuses still runs, and many projects do not run one on all of it.
        is_tolerated = self.language.types.implied_by == "literal" and (given.literal or is_test(self.file.path))
        return Hit(place, message + reason, (related,), tip, Severity.WARNING if is_tolerated else Severity.ERROR)

    def _is_old_call(self, use: Reference) -> bool:
        """Whether the file already called it in a way that does not fit."""
        old = self.old
        name = use.expr.of.name if use.expr.op is Op.PARAMETER and use.expr.of else use.expr.name
        for earlier in _uses(old, name) if old else ():
            given = earlier.arguments if earlier.expr == use.expr else None
            target = self.past.meaning(old, earlier) if given and old else None
            if given and (callee := callee_of(self.past, target, literal=given.literal)) and not callee.fitting(given):
                return True
        return False

    def _subtype_takes(self, use: Reference) -> bool:
        """The receiver may be known, by a test or by its callers, to be of a subtype with another signature."""
        receiver = self.now.value(self.file, use.expr.of) if use.expr.op is Op.MEMBER and use.expr.of else None
        if not isinstance(receiver, Instance) or receiver.exact or self.language.types.sealed or not use.arguments:
            return False
        members = (self.now.member(Instance(item), use.expr.name) for item in subtypes_of(self.now, receiver.type))
        callees = (callee_of(self.now, member) for member in members)
        return any(callee is None or not callee.sure or callee.fitting(use.arguments) for callee in callees)


def _uses(file: File, name: str) -> list[Reference]:
    found = references_in(file, [name]) if name in file.text else []
    return [use for use in found if use.conformer is None] if isinstance(found, list) else []
