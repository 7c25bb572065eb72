"""Code samples, resolved against the project as its users' code would be."""

import re
from collections.abc import Iterator
from functools import partial

from reviewgate.checks.claim._claim import NO_CLAIM, Claim, Ruling, suggestion, supported, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.languages.calls import callee_of
from reviewgate.languages.docs.samples import SAMPLES, Sample
from reviewgate.languages.expressions import Expr, Op, Reference, Role
from reviewgate.languages.facts import Facts, Import, Language, Module, facts_of, language_for
from reviewgate.languages.project.api import (
    aliases_modules,
    file_of,
    is_own,
    is_unused,
    may_be_given,
    members_of,
    place_of,
    resolver_of,
)
from reviewgate.languages.project.files import Project, is_product, is_sample, squash
from reviewgate.languages.project.lexicon import Kin, is_of_a_family, is_spelled, is_variant, nearest
from reviewgate.languages.signatures import Passing
from reviewgate.languages.statements.prose import is_file_name, says
from reviewgate.languages.unbuilt import may_be_built
from reviewgate.languages.values import Instance, Missing, Symbol, Value
from reviewgate.model.findings import Place
from reviewgate.model.paths import name_of
from reviewgate.model.text import words_of

_READERS_OWN = (".", "@/", "~", "$", "#", "crate", "self", "super")


def claims(page: Page) -> Iterator[Claim]:
    for sample in page.samples:
        facts, language = facts_of(sample.file), language_for(sample.file)
        if not isinstance(facts, Facts) or language is None:
            continue
        for imported in facts.imports:
            if imported.line in sample.lines and not imported.guarded and not _is_readers(imported.module):
                judge = partial(_judge_module, page, sample, language, imported)
                yield Claim("unknown-name", sample.lines[imported.line], imported.module, judge)
        assigned = {use.expr.name for use in sample.references if use.role is Role.WRITE}
        for use in sample.references:
            is_read = use.role in (Role.USE, Role.IMPORT) and not use.guarded and use.expr.name not in assigned
            root = use.expr.root
            if not is_read or (root.op is Op.MODULE and _is_readers(root.name)):
                continue
            if use.expr.op in (Op.NAME, Op.MEMBER) and use.expr.name[:1] != '"':
                yield from _claims_of(page, sample, language, use)
            elif use.arguments and use.arguments.literal and use.arguments.keywords:  # an object given as options
                subject = f"{root.name}({', '.join(use.arguments.keywords)})"
                yield Claim(
                    "unknown-name", sample.lines[use.line], subject, partial(_judge_call, sample, language, use)
                )


def _claims_of(page: Page, sample: Sample, language: Language, use: Reference) -> Iterator[Claim]:
    owner, line = use.expr.of.name if use.expr.of and use.expr.op is Op.MEMBER else "", sample.lines[use.line]
    subject = f"{owner}.{use.expr.name}" if use.expr.op is Op.MEMBER else use.expr.name
    yield Claim("unknown-name", line, subject, partial(_judge_name, page, sample, language, use))
    if use.arguments:
        given = ", ".join((*("_" for _ in use.arguments.positional), *use.arguments.keywords))
        yield Claim("unknown-name", line, f"{subject}({given})", partial(_judge_call, sample, language, use))


def _is_readers(spelling: str) -> bool:
    is_example = says("placeholder", spelling.replace("::", ".")) and not spelling.startswith("my")
    return is_example or spelling.startswith(_READERS_OWN[:5]) or spelling.partition("::")[0] in _READERS_OWN


def _judge_module(page: Page, sample: Sample, language: Language, imported: Import, project: Project) -> Ruling:
    tree, modules, spelling = project.tree, language.modules, imported.module
    ruling = unsupported(f"there is no module {spelling}", proven=language.types.dynamic and not modules.ambient)
    if module := modules.find(tree, sample.file, spelling):
        return supported(place_of(module)) if is_own(module) else NO_CLAIM
    path, part = modules.expected_path(tree, sample.file, spelling), SAMPLES.of(sample.file)
    if path is None:
        return ruling.disowned(unless=part and part.lacks_module(tree, spelling))
    is_elsewhere = not is_product(f"{path}/") or is_sample(f"{path}/") or re.search(r"/v\d+\b", f"/{path}")
    if (
        is_elsewhere
        or modules.supplied_elsewhere(tree, sample.file, spelling)
        or may_be_built(tree, path, language.suffixes)
    ):
        return ruling.disowned()
    is_aliased = language.types.dynamic and aliases_modules(project)
    if page.creates(name_of(path) + language.suffixes[0]):
        return ruling.doubted()
    if is_aliased:  # then the code that gives a module a second name spells that name
        return ruling.doubted() if project.mention(spelling, rf"{re.escape(spelling)}\b") else ruling.as_guess()
    return ruling


def _judge_name(page: Page, sample: Sample, language: Language, use: Reference, project: Project) -> Ruling:
    found, name = resolver_of(project).meaning(sample.file, use), use.expr.name
    if isinstance(found, Missing) and use.role is not Role.IMPORT and sample.is_garbled(use.line):
        return NO_CLAIM
    if not isinstance(found, Missing):
        return supported(place_of(found)) if is_own(found) else NO_CLAIM
    if not is_own(found.owner):
        return _judge_free(page, sample, language, name, sample.lines[use.line]) if use.expr.op is Op.NAME else NO_CLAIM
    ruling = missing_member(page, found, language, project, imported=use.role is Role.IMPORT)
    owner = use.expr.of.name if use.expr.of and use.expr.of.op is Op.NAME else ""
    if isinstance(found.owner, Instance) and project.ending_in(owner) and is_spelled(project, name):
        return ruling.as_guess()  # a later block may mean the package that an earlier one named its object after
    facts = facts_of(sample.file)
    imported = {item.alias: item.line for item in facts.imports} if isinstance(facts, Facts) else {}
    if owner and isinstance(found.owner, Module) and owner not in imported:
        # The page never imports the package, so this may be an object that is named after it, or a file.
        is_object = language.types.dynamic and name.islower() and is_spelled(project, name)
        if is_object or is_file_name(f"{owner}.{name}"):
            return ruling.doubted()
        return ruling.as_guess(unless=squash(owner) in project.names)
    is_carried = owner in imported and imported[owner] not in sample.lines
    # An earlier block imported a part of the project by this name. Here it may be another's.
    return ruling.as_guess(is_carried and isinstance(found.owner, Module) and squash(owner) not in project.names)


def missing_member(page: Page, missing: Missing, language: Language, project: Project, *, imported: bool) -> Ruling:
    """The ruling on a name that one of the project's modules or types lacks."""
    owner, name = missing.owner, missing.name
    type = owner.type if isinstance(owner, Instance) else owner
    title = type.definition.name if isinstance(type, Symbol) else file_of(owner)
    members = members_of(project, owner)
    if "__await__" in members:
        return NO_CLAIM  # the resolver takes what awaiting it gives for the object itself
    tip = suggestion(name, members)
    proven = imported and missing.certain and language.types.dynamic and not language.modules.ambient
    ruling = unsupported(f"{title} has no '{name}'", Place(file_of(owner) or ""), proven=proven, tip=tip)
    if words_of(name)[:1] in (["my"], ["your"]):
        return ruling.doubted()
    if isinstance(owner, Module) and missing.certain and (imported or not language.modules.ambient):
        modules = language.modules
        may_gain = modules.may_add_to(project.tree, owner, name) and is_spelled(project, name)
        ruling = ruling.as_guess(modules.ambient and name in members)  # it may be set on what the module exports
        return ruling.doubted(may_gain or modules.may_gain_module(project.tree, owner, name))
    if page.defines(name, keys=False):
        return ruling.disowned()
    is_supposed = isinstance(owner, Instance) and owner.partial  # its type is known only roughly, or by its name
    if missing.certain and (language.types.sealed or imported) and not is_supposed:
        return ruling
    near = nearest(name, members)
    lineage = resolver_of(project).lineage(type) if isinstance(type, Symbol) else [None]
    is_all_read = all(isinstance(base, Symbol) for base in lineage)
    if is_supposed:
        is_fault = missing.certain and not is_spelled(project, name) and (near or not project.is_grown)
        return ruling.as_guess().disowned(unless=is_fault)
    if is_spelled(project, name):
        is_near = near and near[0].kin <= Kin.ENDING
        return ruling.as_guess().doubted(unless=missing.certain and (is_near or not may_be_given(project, owner, name)))
    if not (missing.certain or near or is_all_read):
        return ruling.doubted()
    # An object may be of a subtype, or gain the member from a plugin, a trait or a base outside the tree.
    may_gain = not missing.certain or language.modules.ambient or not language.types.dynamic
    may_gain = may_gain or (isinstance(owner, Instance) and not owner.exact)
    return ruling.as_guess(may_gain and not (near and near[0].kin is Kin.SLIP))


def _judge_options(sample: Sample, function: Expr, keys: tuple[str, ...], project: Project) -> Ruling:
    """Options that have no declared type. A grown project may hand them on to a library."""
    target = resolver_of(project).value(sample.file, function)
    unknown = [key for key in keys if len(words_of(key)) + len(key) > 7 and not is_spelled(project, key)]
    if not (unknown and isinstance(target, Symbol) and is_own(target)) or project.is_grown:
        return NO_CLAIM
    return unsupported(f"{target.definition.name} reads no option '{unknown[0]}'", place_of(target)).as_guess()


def _judge_call(sample: Sample, language: Language, use: Reference, project: Project) -> Ruling:
    """Samples leave arguments out. A missing one counts where the call gives others, and marks no gap."""
    resolver, given = resolver_of(project), use.arguments
    target: Value = resolver.meaning(sample.file, use)
    callee = callee_of(resolver, target, literal=given.literal) if given and not given.cases else None
    if given and given.literal and callee is None and use.expr.op is Op.PARAMETER and use.expr.of:
        return _judge_options(sample, use.expr.of, given.keywords, project)
    if not (given and callee and callee.sure and is_own(resolver.follow(target))) or given.lenient:
        return NO_CLAIM
    part, signature = callee.nearest(given)
    place = Place(part.file.path, part.definition.name_line)
    is_whole = language.types.sealed and not given.literal and sample.is_whole
    shown = given._replace(sorts=(), results=None, spread=given.spread or not is_whole, spread_keywords=True)
    shown = shown._replace(positional=tuple(text for text in shown.positional if text not in ("...", "…")))
    names = [parameter.name for parameter in signature.passed(Passing.EITHER, Passing.KEYWORD)]
    if (is_garbled := sample.is_garbled(use.line)) or callee.fitting(shown):
        # A function that takes any keyword still has no use for one that is nearly its own, and that nothing spells.
        for keyword in (keyword for keyword in given.keywords if keyword not in names and not given.literal):
            meant = next((name for name in names if is_of_a_family(keyword, name)), None)
            if meant and not is_spelled(project, keyword):
                reason = f"nothing in the repository reads '{keyword}', which this passes to {part.definition.name}"
                return unsupported(reason, place, tip=f"did you mean '{meant}'?").as_guess()
        written = given._replace(sorts=(), results=None)
        if is_garbled or given.literal or sample.is_elided(use.line, use.end_line) or callee.fitting(written):
            return supported(place)
        ruling = unsupported(f"this call to {part.definition.name} {signature.misfit(written)}", place)
        return ruling.as_guess().disowned(unless=given.positional or given.keywords)
    tip = "".join([suggestion(keyword, names) for keyword in given.keywords if keyword not in names][:1])
    reason = (signature.misfit(shown) or "").replace("no longer takes", "does not take").replace("is now ", "is ")
    ruling = unsupported(f"this call to {part.definition.name} {reason}", place, tip=tip)
    if use.expr.op in (Op.NAME, Op.MEMBER):
        ruling = ruling.as_guess(resolver.is_supposed(sample.file, use))
        return ruling.disowned(unless=given.positional or given.keywords)
    # Declared types lag behind the code, and plugins add options.
    unknown = [keyword for keyword in given.keywords if keyword not in names and not is_spelled(project, keyword)]
    reason = f"{part.definition.name} has no '{''.join(unknown[:1])}'"
    return ruling._replace(reason=reason).as_guess() if unknown else NO_CLAIM


def _judge_free(page: Page, sample: Sample, language: Language, name: str, line: int) -> Ruling:
    """A sample need not show where a name comes from. But here it makes a like name, and never uses that."""
    made = [word for word in sorted(sample.words) if is_variant(name, word) and is_unused(sample, word, line)]
    if not made or language.modules.is_hosts(name) or sample.has_errors or page.defines(name, keys=False):
        return NO_CLAIM
    reason = f"this sample makes '{made[0]}', and then uses '{name}'"
    return unsupported(reason, tip=f"did you mean '{made[0]}'?").as_guess()
