"""Flags that stand alone: in prose, in a table of options, or in a copy of `--help`."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from reviewgate.checks.claim._claim import NO_CLAIM, Claim, Ruling, Support, unsupported
from reviewgate.checks.claim._page import Page, tools_of
from reviewgate.checks.claim.kinds.options import judge_flag, program_of
from reviewgate.languages.project.files import Project, is_own_source, is_sample, per_project, squash
from reviewgate.languages.project.lexicon import Kin, is_slip, nearest
from reviewgate.languages.project.programs import Program, flags_of, interfaces, long_flags, programs
from reviewgate.languages.statements.prose import Span, prose
from reviewgate.model.paths import name_of
from reviewgate.model.resources import rule_data

_ALONE = re.compile(r"\s*(?:-\w(?: [A-Z<]\S*)?[,/| ]+)?(--[a-z][a-z0-9-]*[a-z0-9])(?:$|[ =,\[])")
_SPELT = re.compile(r"--?[a-z][a-z0-9_-]+[a-z0-9](?=$|[= ])")
_HELP = re.compile(r"(?im)^[ \t]*(usage|options|flags|optional arguments):")


def claims(page: Page) -> Iterator[Claim]:
    lists: dict[int, list[tuple[int, str]]] = {}
    for span in (*page.spans, *page.unquoted):
        is_short = re.fullmatch(r"-[a-z][\w-]{2,}", span.code) and span.after.startswith((" flag", " option"))
        if is_short and span.asserted:
            yield Claim("unknown-option", span.line, span.code, partial(_judge_prose, page, span, span.code))
        if (match := _ALONE.match(span.code)) and span.asserted:
            if span.sentence.passage.heading and not span.offset:
                lists.setdefault(-1, []).append((span.line, match[1]))
            elif span.opens_item or (span.sentence.passage.group and re.fullmatch(r"`-\w`\W+", span.before)):
                lists.setdefault(span.sentence.passage.group, []).append((span.line, match[1]))
            else:
                yield Claim("unknown-option", span.line, match[1], partial(_judge_prose, page, span, match[1]))
        spelt = _SPELT.match(span.code, match.start(1) if match else 0)
        if spelt and span.is_current:
            judge = partial(_judge_spelling, page, spelt[0], None if _names_a_tool(span) else "")
            yield Claim("unknown-option", span.line, f"`{spelt[0]}`", judge)
    for call in page.invocations:
        for spelt in filter(None, map(_SPELT.match, call.words[1:])):
            judge = partial(_judge_spelling, page, spelt[0], name_of(call.words[0]))
            yield Claim("unknown-option", call.line_of(spelt[0]), f"`{spelt[0]}`", judge)
    for block in page.code_blocks:
        if _HELP.search(block.text):
            matches = ((line, _ALONE.match(text)) for line, text in enumerate(block.lines, block.line))
            # A deeply indented flag starts a line of some other flag's description.
            lists[block.line] = [(line, match[1]) for line, match in matches if match and match.start(1) < 12]
    for items in lists.values():
        listed = frozenset(flag for _, flag in items) - {"--help"}
        for line, flag in items:
            yield Claim("unknown-option", line, flag, partial(_judge_listed, page, listed, flag))


def _names_a_tool(span: Span) -> bool:
    programs = re.findall(r"`([\w-]+)", span.sentence.passage.text)
    return not set(rule_data("claims/commands.toml")["well_known"]).isdisjoint(programs)


@per_project
def _programs_of(project: Project, page: Page) -> list[Program]:
    shown = filter(None, (program_of(page, call, project) for call in page.all_invocations))
    found = dict.fromkeys((*shown, *programs(project).values()))
    return [program for program in found if not is_sample(program.entry) and interfaces(project, program)]


def _judge(candidates: list[Program], flag: str, project: Project) -> Ruling:
    rulings = [judge_flag(flag, program, [], project) for program in candidates]
    best = min(rulings, key=lambda ruling: (ruling.absent, ruling.support is Support.UNSUPPORTED), default=NO_CLAIM)
    best = best._replace(proven=False)
    return best.doubted(best.absent and project.spelling(flag, bool))


def _judge_spelling(page: Page, flag: str, program: str | None, project: Project) -> Ruling:
    """A flag that has lost a dash, joins its words otherwise, or is misspelt. `program` is None if it may be any."""
    if program and squash(program) not in project.names and program not in programs(project):
        return NO_CLAIM
    known = {name: found[0].place for p in _programs_of(project, page) for name, found in flags_of(project, p).items()}
    if flag in known or project.spelling(flag, bool):
        return NO_CLAIM
    spelt = sorted({*known, *long_flags(project)})
    alike = (other for other in spelt if squash(other) == squash(flag) and other.startswith("--"))
    near = nearest(flag.lstrip("-"), (other[2:] for other in spelt)) if flag.startswith("--") else []
    near = [item for item in near if item.kin < Kin.WORD and (item.kin is not Kin.LENGTH or len(item.name) > len(flag))]
    for right in chain(alike, (f"--{item.name}" for item in near)):
        if place := known.get(right) or project.string(right, is_own_source):  # whichever library takes it
            break
    else:
        return NO_CLAIM
    is_alike = squash(right) == squash(flag)
    # A library may make the flag from a name, and Python's may take the start of a flag for the whole.
    is_cut = right.startswith(flag) and place.path.endswith(".py")
    if not is_alike and (program is None or is_cut or project.string(flag[2:])):
        return NO_CLAIM
    if right == f"-{flag}" and project.first([""], "go.mod") and not project.mention("spf13/"):
        return NO_CLAIM  # Go's own `flag` takes either spelling
    ruling = unsupported(f"the flag is spelled {right}, and not {flag}", place, tip=f"did you mean '{right}'?")
    return ruling.as_guess(unless=program is not None and (is_alike or is_slip(flag, right)))


def _judge_listed(page: Page, listed: frozenset[str], flag: str, project: Project) -> Ruling:
    """A list is of the project's own flags if most of them are."""
    candidates = _programs_of(project, page)
    known = {name for program in candidates for name in flags_of(project, program)}
    ruling = _judge(candidates, flag, project)
    return ruling.disowned(unless=2 * len(known & listed) >= len(listed))


def _judge_prose(page: Page, span: Span, flag: str, project: Project) -> Ruling:
    """A flag in a sentence is the project's own if the talk is of its program, and of no other."""
    ruling = _judge(_programs_of(project, page), flag, project)
    if not ruling.absent:
        return ruling
    passage = span.sentence.passage
    tools = tools_of(project) - {"python"}
    earlier = [call for call in page.invocations if call.line <= span.line and not call.inline]
    words = set(re.findall(r"[\w-]+", f"{passage.text} {' '.join(passage.headings[1:])}".lower()))
    follows_other = (
        bool(earlier) and program_of(page, earlier[-1], project) is None and span.line - earlier[-1].line < 8
    )
    known = {name for program in _programs_of(project, page) for name in flags_of(project, program)}
    if f"--no-{flag[2:]}" in known or any(is_slip(flag, other) for other in known):
        tools = set()  # so near a miss is the project's own, whichever tools the passage names
    is_foreign = follows_other or not tools.isdisjoint(words) or re.search(r"\w's (own )?$", prose(span.before))
    doubtful = span.sentence.says("example") or page.shows(flag) or not page.is_about_checkout(project)
    is_loose = flag[1] != "-" or span.sentence.says("readers_project")
    return ruling.disowned(is_foreign or doubtful or (project.is_grown and is_loose))
