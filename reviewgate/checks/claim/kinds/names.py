"""Classes, functions and settings that prose, tables and roles name."""

import builtins
import re
from collections.abc import Iterator
from functools import partial

from reviewgate.checks.claim._claim import NO_CLAIM, Claim, Ruling, Support, not_checkable, supported, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.checks.claim._strays import judge_stray
from reviewgate.checks.claim.kinds.samples import missing_member
from reviewgate.languages.docs.model import Citation, Cited
from reviewgate.languages.facts import Module, language_for
from reviewgate.languages.project.api import is_own, is_standard, place_of, resolver_of, users_files
from reviewgate.languages.project.files import Project
from reviewgate.languages.project.labels import is_described
from reviewgate.languages.project.lexicon import Kin, is_close, is_known, is_spelled
from reviewgate.languages.project.subjects import subjects
from reviewgate.languages.statements.prose import Span, is_file_name, prose, says
from reviewgate.languages.values import Instance, Missing, Symbol, Value
from reviewgate.model.filetypes import is_instructions
from reviewgate.model.text import words_of

_NAME = re.compile(
    r"""(?:await |async def |def |class |new |@)?\.?["']?"""
    r"""([a-z]+(?:-[a-z]+)+|[A-Za-z_$][\w$]*(?:(?:[.#]|::)[A-Za-z_$][\w$]*)*)["']?(\(.*\))?(?:\s?=.*)?"""
)
_HOSTS = ("com", "org", "net", "io", "dev", "js", "app")


def claims(page: Page) -> Iterator[Claim]:
    for span in (*page.spans, *page.unquoted):
        if (found := _NAME.fullmatch(span.code[:300])) and span.asserted:
            steps = tuple(re.split(r"[.#]|::", found[1]))
            is_other = is_file_name(found[1]) or says("placeholder", found[1].replace("$", "")) or steps[-1] in _HOSTS
            is_other = is_other or any(step[0] == "$" and step.isupper() for step in steps)  # of the environment
            if not is_other and (len(steps) > 1 or _is_distinctive(steps[0]) or _is_api(span)):
                yield Claim("unknown-name", span.line, ".".join(steps), partial(_judge_span, page, span, steps))
        if found and "=" in span.code and not found[2] and found[1].isidentifier() and span.asserted:
            yield Claim("unknown-name", span.line, f"`{found[1]}=`", partial(_judge_keyword, page, span.line, found[1]))
    for cited in page.document.citations:
        is_object = cited.kind in (Cited.OBJECT, Cited.DOCUMENTED) or (cited.kind is Cited.LINK and "." in cited.name)
        if is_object and re.fullmatch(r"[\w.]+", cited.name) and page.is_current(cited.line):
            steps = tuple(cited.name.strip(".").split("."))
            yield Claim("unknown-name", cited.line, ".".join(steps), partial(_judge_cited, page, cited, steps))


def _is_distinctive(name: str) -> bool:
    return len(words_of(name)) > 1 or len(name) > 6 or name[0] == "$"


def _resolved(page: Page, steps: tuple[str, ...], project: Project) -> Ruling | None:
    """For a dotted name that starts at one of the project's packages or types; None for any other."""
    resolver = resolver_of(project)
    for file in users_files(project):
        language, value = language_for(file), resolver.name(file, steps[0])
        if isinstance(value, Missing) and language and language.types.dynamic and not language.modules.ambient:
            value = resolver.module(file, steps[0])
        if language is None or not is_own(value) or (isinstance(value, Module) and language.modules.ambient):
            continue
        for step in steps[1:]:
            is_first = step is steps[1] and isinstance(value, Module)
            owner: Value = resolver.follow(value)
            value = resolver.member(Instance(owner) if isinstance(owner, Symbol) and owner.is_type else owner, step)
            if isinstance(value, Missing) and is_own(value.owner):
                ruling = missing_member(page, value, language, project, imported=False)
                if is_first and step.islower() and is_spelled(project, step):
                    ruling = ruling.doubted()  # an object is often named after its package
                # The whole may be a logger's name, a setting's key or an entry point's group.
                return ruling.disowned(project.spelling(".".join(steps), bool))
        return supported(place_of(value)) if is_own(value) else not_checkable("it is not known what this leads to")
    return None


def _judge_cited(page: Page, cited: Citation, steps: tuple[str, ...], project: Project) -> Ruling:
    within = _resolved(page, (*cited.module.split("."), *steps), project) if cited.module else None
    if within and not within.absent:
        return within
    ruling = _resolved(page, steps, project) if len(steps) > 1 else None
    if ruling is None and within and not (is_spelled(project, steps[-1]) or hasattr(builtins, steps[0])):
        ruling = within.as_guess(unless=cited.kind is Cited.DOCUMENTED).disowned(
            len(steps) > 1 and cited.kind is Cited.OBJECT
        )
    if ruling and ruling.absent and is_described(project, steps[-1]):
        return NO_CLAIM if cited.kind is Cited.OBJECT else ruling.doubted()
    # A role without a module can only mean one of the project's objects, or a built-in one.
    is_ours = len(steps) == 1 and cited.kind is Cited.OBJECT and steps[0][0].isupper() and not steps[0].isupper()
    is_ours = is_ours and not (
        is_spelled(project, steps[0]) or hasattr(builtins, steps[0]) or is_described(project, steps[0])
    )
    words = (_judge_word(page, step, project, vouched=is_ours) for step in reversed(steps) if _is_distinctive(step))
    return ruling or next((found for found in words if found.support is Support.UNSUPPORTED), NO_CLAIM)


def _judge_span(page: Page, span: Span, steps: tuple[str, ...], project: Project) -> Ruling:
    if len(steps) > 1 and (ruling := _resolved(page, steps, project)):
        return ruling
    name = steps[-1]
    if not (_is_distinctive(name) or _is_api(span)):
        return NO_CLAIM
    if len(steps) > 1 and span.code[0] in "\"'":
        return NO_CLAIM  # a key or an event, which code puts together
    is_other = span.sentence.says("example") or (span.sentence.says("readers_own") and not _is_setting(span))
    is_new = says("to_write", span.before[-60:])  # readers name their own variants after the project's
    vouched = len(steps) == 1 and not (is_other or is_new or is_known(project, name))
    vouched = vouched and _is_presented(page, span, name, project)
    return _judge_word(page, name, project, vouched=vouched, is_new=is_new).as_guess(is_other)


def _is_setting(span: Span) -> bool:
    return "_" in span.code and span.before.lower().endswith("set ") and "config" in span.after[:20]


def _is_api(span: Span) -> bool:
    is_called = says("code_noun", prose(span.after[:20])) or _is_setting(span)
    return is_called or span.code.endswith(")") or says("code_verb", span.before[-20:])


def _is_presented(page: Page, span: Span, name: str, project: Project) -> bool:
    """Whether it has an entry in the reference, is placed in the project's code, or can be nobody else's."""
    sentence = span.sentence
    if sentence.passage.heading and page.path.endswith(".rst"):
        return sentence.passage.text == f"`{name}`"
    if not _is_api(span) or is_standard(project, name):
        return False
    places = re.findall(r"(?i)\b(?:of|on|in|from) (?:the |an? )?`(.*?)`", sentence.text)
    resolver, files = resolver_of(project), users_files(project)
    if any(place in project.tree or any(is_own(resolver.name(file, place)) for file in files) for place in places):
        return True
    # A small project's pages, and those for a grown one's contributors, say so when a name is another's.
    is_internal = is_instructions(page.path) or says("contributor_page", page.path) or says("checkout_page", page.path)
    is_defined = re.search(r"(?i)\bthe $", span.before) and re.match(r" (class|struct|function|helper)\b", span.after)
    is_variable = name.isupper() and not span.after.startswith((" setting", " constant"))  # those have their own rule
    is_front = (is_internal and is_defined) or not (project.is_grown or is_variable)
    return bool(is_front) and _is_distinctive(name) and not page.names_another(sentence, project)


def _judge_word(page: Page, name: str, project: Project, *, vouched: bool = False, is_new: bool = False) -> Ruling:
    if vouched or not is_known(project, name, remarks=True):
        within = Kin.ENDING if is_new or "-" in name else Kin.WORD
        return judge_stray(page, name, project, within=within, vouched=vouched)
    place = project.spelling(name)
    return supported(place) if place else NO_CLAIM


def _judge_keyword(page: Page, line: int, name: str, project: Project) -> Ruling:
    """Whatever else has this name, the function or type that the text is about has only a near one."""
    owners = subjects(page, line, project)
    near = [(owner, other) for owner in owners for other in sorted(owners[owner]) if is_close(name, other)]
    if not near or any(name in offered for offered in owners.values()):
        return NO_CLAIM
    return unsupported(f"{near[0][0]} takes no '{name}'", tip=f"did you mean '{near[0][1]}'?").as_guess()
