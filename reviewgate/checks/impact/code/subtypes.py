"""Judges the types that extend or implement a changed one."""

from collections.abc import Iterator

from reviewgate.checks.impact.code.wording import Fault, advice, old_and_new, place_of
from reviewgate.languages.conformance import conflict, has_impl_blocks, lacked_at, unimplemented
from reviewgate.languages.definitions import Override
from reviewgate.languages.expressions import Arguments, Reference
from reviewgate.languages.facts import Kind, references_in
from reviewgate.languages.index import index_of
from reviewgate.languages.signatures import Passing
from reviewgate.languages.usage.case import Case
from reviewgate.languages.usage.search import subtypes_of
from reviewgate.languages.usage.successors import successor
from reviewgate.languages.values import Instance, Missing, Outside, Part, Symbol, Value
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.tree import File


def subtype_faults(case: Case, type: Symbol) -> Iterator[Fault]:
    before = case.past.own(type.file, type.definition.name)
    if not isinstance(before, Symbol) or not before.is_type or case.language.types.implied_by == "methods":
        return
    if not any(case.change.of(file.path) for item in case.now.ancestors(type) for file in case.now.part_files(item)):
        return
    yield from (("member", hit) for hit in _missing_members(case, type, before))
    for member in case.now.members(type):
        may_override = member.definition.kind is Kind.METHOD or member.definition.override is Override.MARKED
        if may_override and (hit := _stale_override(case, type, before, member)):
            yield "override", hit


def conformer_faults(case: Case, file: File, reference: Reference) -> Iterator[Fault]:
    """A site that uses a type as an interface which the type never declared."""
    lacks = [lacked_at(resolver, file, reference) for resolver in (case.now, case.past)]
    if lacks[0] is None or lacks[1] is None:
        return
    (type, now), (_, was) = lacks[0], lacks[1]
    site = Related(Place(file.path, reference.line), "it is used as that interface here")
    absent = []
    for required in (part for name, part in now.items() if name not in was):
        own = case.now.member(Instance(type), required.definition.short_name)
        if not isinstance(own, Symbol):
            absent.append(required)
            continue
        method = own.parts[0]
        reason = conflict(method, required, case.language.types.override_fit)
        message = f"`{method.definition.name}` no longer matches `{required.definition.name}`: {reason}"
        place, other = place_of(method), site
        if case.is_rewritten(method):
            place, other = site.place, Related(place, "it was changed here")
        related = (Related(place_of(required), "it is required here"), other)
        cap = _sureness(case, type, [required])
        yield "override", Hit(place, message, related, "give the two the same signature", cap)
    if absent:
        hit = _lack_hit(type.parts[0], absent, _sureness(case, type, absent))
        yield "member", hit._replace(related=(*hit.related, site))


def _missing_members(case: Case, type: Symbol, before: Symbol) -> Iterator[Hit]:
    if type.definition.kind is Kind.INTERFACE or type.definition.abstract:
        return
    if any(
        {Kind.CLASS, Kind.INTERFACE} <= {found.kind for _, found in item.parts} for item in case.now.ancestors(type)
    ):
        return  # an interface merged with a class promises members that are mixed in at run time
    now, was = unimplemented(case.now, type), unimplemented(case.past, before)
    fresh = [member for key, member in now.items() if key not in was and not _is_given(case, type, member)]
    if not fresh:
        return
    if case.language.types.dynamic:
        # Nothing marks a class that is only meant as a base, except that it stays abstract or is extended.
        declares = any(member.definition.owner == type.definition.name for member in now.values())
        if was or declares or (not _is_constructed(case, type) and subtypes_of(case.now, type)):
            return
    elif any(_lacks_too(case, base, fresh) for base in case.now.bases(type)):
        return
    yield _lack_hit(_declaration(case, type, fresh[0]), fresh, _sureness(case, type, fresh))


def _lacks_too(case: Case, base: Value, members: list[Part]) -> bool:
    """Whether a concrete base lacks them all, so that mending it mends its subtypes."""
    if not isinstance(base, Symbol) or base.definition.kind is not Kind.CLASS or base.definition.abstract:
        return False
    return set(members) <= set(unimplemented(case.now, base).values())


def _is_given(case: Case, type: Symbol, member: Part) -> bool:
    """Whether every object has it anyway, as it has `toString`."""
    return not case.language.types.dynamic and bool(
        type.language.types.outside_member("", member.definition.short_name)
    )


def _is_constructed(case: Case, type: Symbol) -> bool:
    found = (references_in(file, [type.definition.short_name]) for file in case.names)
    return any(use.arguments is not None for uses in found if isinstance(uses, list) for use in uses)


def _declaration(case: Case, type: Symbol, member: Part) -> Part:
    """The part of the type that names the member's owner as a base, where its parts are several."""
    owner, name = member.definition.owner.rpartition(".")[2], type.definition.name
    parts = (Part(file, found) for file in case.names for found in index_of(file).definitions.get(name, ()))
    mine = (part for part in parts if part.file in case.now.part_files(type))
    return next((part for part in mine if any(base.name == owner for base in part.definition.bases)), type.parts[0])


def _sureness(case: Case, type: Symbol, members: list[Part]) -> Severity:
    if has_impl_blocks(case.now, type):
        return Severity.ERROR
    lineage, name = case.now.lineage(type), members[0].definition.short_name
    for item in lineage:
        if item is None or (
            isinstance(item, Outside) and case.language.types.outside_member(item.name, name) is not False
        ):
            # In Java, such a base is most often another interface, which cannot supply the member.
            is_likely = case.language.types.overloads_inherited and not _is_known_to_have(case, lineage, name)
            return Severity.WARNING if is_likely else Severity.NOTE
    is_enforced = any(item.definition.abstract for item in case.now.ancestors(type)) or not case.language.types.dynamic
    return Severity.ERROR if is_enforced and not type.definition.wrappers else Severity.WARNING


def _is_known_to_have(case: Case, lineage: list[Symbol | Outside | None], name: str) -> bool:
    return any(isinstance(item, Outside) and case.language.types.outside_member(item.name, name) for item in lineage)


def _lack_hit(type: Part, members: list[Part], cap: Severity) -> Hit:
    names = ", ".join(f"`{member.definition.short_name}`" for member in members[:5])
    message = f"`{type.definition.name}` does not implement {names} as `{members[0].definition.owner}` now requires"
    related = tuple(Related(place_of(member), "it is required here") for member in members[:5])
    return Hit(place_of(type), message, related, "implement it here, or give it a default in the base", cap)


def _stale_override(case: Case, type: Symbol, before: Symbol, member: Part) -> Hit | None:
    name, title = member.definition.short_name, f"`{member.definition.name}`"
    if name not in case.delta.removed and name not in case.delta.altered:
        return None
    if member.definition.override is not Override.MARKED and has_impl_blocks(case.now, type):
        return None
    was = case.past.member(Instance(before, inherited_only=True), name)
    now = case.now.member(Instance(type, inherited_only=True), name)
    if not isinstance(was, Symbol):
        return None
    old = was.parts[0]
    if isinstance(now, Missing):
        new = successor(case, old)
        renamed = new is not None and new.definition.short_name != name
        followed = new is not None and any(
            own.definition.short_name == new.definition.short_name for own in case.now.members(type)
        )
        if member.definition.override is not Override.MARKED and (not renamed or followed):
            return None
        is_refused = member.definition.override is Override.MARKED and now.certain and not case.language.types.dynamic
        message = f"{title} overrides nothing: `{old.definition.owner}` no longer has `{name}`"
        cap = Severity.ERROR if is_refused else Severity.WARNING if now.certain or renamed else Severity.NOTE
        return Hit(place_of(member), message, old_and_new(old, new), advice(old, new), cap)
    fit = case.language.types.override_fit
    if isinstance(now, Symbol) and fit == "accepts" and (keyword := _renamed_keyword(case, member, old, now.parts[0])):
        message = f"{title} does not take '{keyword}', by which `{now.definition.name}` is now called"
        return Hit(place_of(member), message, old_and_new(old, now.parts[0]), "rename it here too", Severity.WARNING)
    if not isinstance(now, Symbol) or not all(conflict(member, base, fit) for base in now.parts):
        return None
    if all(conflict(member, base, fit) for base in was.parts) and not (
        _became_demanding(case, before, member, now) if case.language.types.dynamic else case.is_rewritten(member)
    ):
        return None
    siblings = [own for own in case.now.members(type) if own.definition.short_name == name]
    if len(siblings) > 1 and has_impl_blocks(case.now, type):
        return None  # each is of another trait, and which is whose is not kept
    if (
        any(not conflict(own, base, fit) for own in siblings for base in now.parts)
        and member.definition.override is not Override.MARKED
    ):
        return None
    is_refused = not case.language.types.dynamic and (
        member.definition.override is Override.MARKED or not case.language.types.overloads_inherited
    )
    message = f"{title} no longer matches `{now.definition.name}`: {conflict(member, now.parts[0], fit)}"
    cap = Severity.ERROR if is_refused else Severity.WARNING
    return Hit(place_of(member), message, old_and_new(old, now.parts[0]), "give it the base's new signature", cap)


def _renamed_keyword(case: Case, override: Part, old: Part, new: Part) -> str | None:
    """A renamed parameter of the base that is optional or passed by name, where the override keeps the old name."""
    mine, was, now = (part.definition.signature for part in (override, old, new))
    if not (mine and was and now) or not len(mine.positional) == len(was.positional) == len(now.positional):
        return None
    calls = (found.arguments for _, found in case.uses.get(new.definition.short_name, ()) if found.arguments)
    by_name = {keyword for given in calls for keyword in given.keywords}
    for own, before, after in zip(mine.positional, was.positional, now.positional, strict=True):
        is_named = after.passing is Passing.EITHER and (after.name in by_name or not after.required)
        if own.name == before.name != after.name and is_named:
            return after.name
    return None


def _became_demanding(case: Case, before: Symbol, member: Part, base: Symbol) -> bool:
    """Whether the override took the base's plainest call before the change, and refuses it now."""
    earlier = case.past.member(Instance(before), member.definition.short_name)
    signatures = [item.definition.signature for item in (earlier, member, base) if isinstance(item, Symbol | Part)]
    if len(signatures) < 3 or not (signatures[0] and signatures[1] and signatures[2]):
        return False
    was, now, promised = signatures[0], signatures[1], signatures[2]
    plainest = Arguments(
        tuple(parameter.name for parameter in promised.positional if parameter.required),
        tuple(parameter.name for parameter in promised.passed(Passing.KEYWORD) if parameter.required),
        spread=bool(promised.passed(Passing.REST)),
        spread_keywords=bool(promised.passed(Passing.REST_KEYWORDS)),
    )
    return not was.misfit(plainest) and now.misfit(plainest) is not None
