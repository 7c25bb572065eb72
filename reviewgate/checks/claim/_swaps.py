"""An edit that puts something else in the place of the project's own: half a rename, or a slip.

By itself an unknown name may be another tool's. Here the base side shows what the line is about.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from reviewgate.checks.claim._claim import NAMES, NO_CLAIM, QUOTES, Claim, Judged, Support, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.checks.claim._strays import is_readers
from reviewgate.languages.docs import excerpt
from reviewgate.languages.docs.model import CodeBlock, Document
from reviewgate.languages.links.words import Role, occurrences
from reviewgate.languages.occurrences import words_in
from reviewgate.languages.project.api import free_names
from reviewgate.languages.project.files import Project, is_own_source, squash
from reviewgate.languages.project.lexicon import Kin, declarers, is_close, is_known, kin_of, members_used, restyled
from reviewgate.languages.project.versions import is_version, stating_version
from reviewgate.languages.statements.pages import is_own_page, is_second_hand, makes_claims
from reviewgate.languages.statements.prose import is_file_name
from reviewgate.languages.statements.rewording import Rewording
from reviewgate.model.text import words_of
from reviewgate.model.tree import File

_ABOVE = 3  # lines, within which a text names what a version is of
_LITERAL = re.compile(r"(?=.*[./%])[\w./%:-]{4,}")  # a value that is no plain name


def displacing(item: Judged, swaps: Iterable[tuple[Rewording, list[Claim]]], base: Project) -> list[Judged]:
    """A claim that may be about something else is not, if a few words made it out of one that the project supported.

    Each rewording of its line comes with the claims of the line as it was. A lone name is left to `swapped_names`.
    """
    kind, subject = item.claim.kind, item.claim.subject
    for swap, claims in swaps if kind != "unknown-name" or not subject.strip(QUOTES).isidentifier() else ():
        for claim in claims:
            rest = f"{swap.before}{swap.now}{swap.after}".replace(subject, "", 1)
            is_gone = claim.kind == kind and swap.was in claim.subject and claim.subject not in rest
            # One tool may well give way to another.
            is_alike = swap.now in subject and (" " not in claim.subject or " " in subject)
            if is_gone and is_alike and claim.judge(base).support is Support.SUPPORTED:
                tip = f"did you mean '{claim.subject.strip(QUOTES)}', which stood here?"
                return [item._replace(ruling=item.ruling._replace(tip=tip))]
    return []


def swapped_names(file: File, swaps: list[Rewording], project: Project) -> Iterator[Judged]:
    """A dated page speaks of names that are gone, and a translator renames. There only a like name counts."""
    swaps = [swap for swap in swaps if not swap.is_in_address]
    focus = {swap.line for swap in swaps}
    if not (swaps and is_own_page(file) and isinstance(parsed := excerpt(file, focus), Document)):
        return
    page, is_dated = Page(file, parsed, focus), not makes_claims(file) or is_second_hand(file)
    blocks = (block for block in parsed.blocks if isinstance(block, CodeBlock))
    code = {line for block in blocks for line in range(block.line, block.line + len(block.lines))}
    for swap in swaps:
        is_code = swap.line in code or swap.is_inline or re.search(r"^-|\w_\w|[a-z][A-Z]", swap.was)
        is_old = is_dated or not page.is_current(swap.line)
        reason = is_code and swap.is_of_a_name and _fault(page, swap, project, is_old=is_old)
        if is_code and not (reason or is_old):
            reason = _owner_fault(page, swap, project) or _scope_fault(page, swap, project)
        kind, right = "unknown-option" if swap.was.startswith("-") else NAMES, swap.was.strip(".")
        if not (reason or is_old):
            reason, kind, right = _value_fault(page, swap, project), "contradicted", swap.values[0]
        if reason:
            ruling = unsupported(reason, tip=f"did you mean '{right}', which stood here?")
            yield Judged(page.path, Claim(kind, swap.line, swap.now, lambda _: NO_CLAIM), ruling)


def _scope_fault(page: Page, swap: Rewording, project: Project) -> str | None:
    """A sample now uses a name that nothing binds, in the place of one that the page does bind."""
    for sample in (sample for sample in page.samples if swap.line in sample.lines.values() and not sample.has_errors):
        free, right = free_names(project, sample), swap.was.partition(".")[0]
        if swap.line in free.get(swap.now, ()) and right not in free and page.defines(right, keys=False):
            return f"nothing in this sample defines or imports '{swap.now}'"
    return None


def _value_fault(page: Page, swap: Rewording, project: Project) -> str | None:
    """A version that a manifest states, or a text that the code holds as a string, gives way to one that none has."""
    (right, wrong), place = swap.values, None
    if all(map(is_version, swap.values)):
        around = words_in(" ".join(map(page.file.line, range(swap.line - _ABOVE, swap.line + 1))).lower())
        place = None if stating_version(project, wrong, around) else stating_version(project, right, around)
    elif swap.is_inline and all(map(_LITERAL.fullmatch, swap.values)) and not project.ending_in(wrong):
        place = None if project.string(wrong, bool) else project.string(right, is_own_source)
    return f"{place.path} has {right}, and not {wrong}" if place else None


def _fault(page: Page, swap: Rewording, project: Project, *, is_old: bool) -> str | None:
    right, wrong = swap.was, swap.now
    if right[0] == "-":
        return _flag_fault(right, wrong, project) if wrong[0] == "-" and not is_old else None
    ours, theirs = words_of(right), words_of(wrong)
    is_near = is_close(wrong, right) or (kin_of(wrong, right) or Kin.WORD) <= Kin.ENDING
    is_near = is_near or (sorted(ours) == sorted(theirs) and len(ours) > 1)
    is_akin = is_near or not set(ours).isdisjoint(theirs)
    if (is_old and not is_akin) or (not is_near and page.defines(right, keys=False)):
        return None
    if not (declarers(project, right) or (is_akin and is_known(project, right))):
        return None
    if is_readers(page, wrong, project, thorough=True):
        return None
    members = members_used(project, owner) if (owner := swap.owner) else Counter()
    if not (project.spelling(wrong, bool) if is_near else is_known(project, wrong, remarks=not is_akin)):
        is_named = swap.is_inline and swap.before.endswith(("`", "@", "."))
        is_telling = is_akin or right in members or (len(ours) > 1 and not swap.before.endswith(("'", '"', "/")))
        is_telling = is_telling or (is_named and (swap.after.startswith("(") or not re.search(r"\w", swap.before)))
        return f"no code defines or reads '{wrong}'" if is_telling and not project.may_build(wrong) else None
    # The word is somewhere in the code, so the question is whether it is where the right one is.
    homes = declarers(project, right)
    beside = {found.role for file in homes for found in occurrences(file, wrong)}
    is_apart = homes and not is_old and beside.isdisjoint((Role.DEFINITION, Role.KEY, Role.STRING))
    is_slip = homes and is_near and Role.DEFINITION not in beside
    if owner and right in members and wrong not in members and (is_apart or is_slip):
        return f"nothing in the repository uses {owner}.{wrong}"
    is_alike = is_akin and squash(right) != squash(wrong) and not swap.after.startswith(".")  # as a library's name is
    return f"no code defines '{wrong}'" if is_apart and is_alike and not declarers(project, wrong) else None


def _owner_fault(page: Page, swap: Rewording, project: Project) -> str | None:
    """A member is put on another owner. The code has each step of the old way to it, and not this one."""
    was, now = swap.pairs(swap.was), swap.pairs(swap.now)
    for owner, member in sorted(now - was):
        is_kept = any(member == other for _, other in was) and not is_file_name(f"{owner}.{member}")
        # A sample may call its own objects what it likes.
        is_renamed = len(was) == len(now) and (page.defines(owner) or not (swap.is_inline or is_close(owner, swap.was)))
        is_unused = is_kept and not is_renamed and member not in members_used(project, owner)
        if is_unused and was - now and all(step in members_used(project, other) for other, step in was - now):
            return f"nothing in the repository uses {owner}.{member}"
    return None


def _flag_fault(right: str, wrong: str, project: Project) -> str | None:
    def is_defined(flag: str) -> bool:
        return bool(project.string(flag) or (flag.startswith("--") and project.string(flag[2:])))

    is_made = wrong.startswith("--") and any(declarers(project, name) for name in restyled(wrong[2:]))
    is_fault = is_defined(right) and not (is_defined(wrong) or is_made or project.spelling(wrong, bool))
    return f"no code defines the flag {wrong}" if is_fault else None
