"""An edit that puts something else in the place of the project's own: half a rename, or a slip.

By itself an unknown name may be another tool's. Here the base side shows what the line is about.
"""

from collections.abc import Iterable, Iterator

from reviewgate.checks.claim._claim import NAMES, NO_CLAIM, QUOTES, Claim, Judged, Support, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.checks.claim.kinds import links
from reviewgate.languages.docs.model import Link
from reviewgate.languages.project.displaced import displacements, is_like, sides_of
from reviewgate.languages.project.files import Project
from reviewgate.languages.project.sites import is_against_custom
from reviewgate.languages.statements.rewording import Rewording, relinks
from reviewgate.model.change import FileChange

_TIP = "did you mean '{}', which stood here?"
_KINDS = {"name": NAMES, "flag": "unknown-option", "value": "contradicted", "anchor": "dead-anchor"}
_KINDS |= {"link": "dead-link", "path": "missing-path"}


def displacing(item: Judged, swaps: Iterable[tuple[Rewording, list[Claim]]], base: Project) -> list[Judged]:
    """A claim that may be about something else is not, if a few words made it out of one that the project supported.

    Each rewording of its line comes with the claims of the line as it was. A lone name is left to `swapped_names`.
    """
    kind, subject = item.claim.kind, item.claim.subject
    for swap, claims in swaps if kind != NAMES or not subject.strip(QUOTES).isidentifier() else ():
        rest = f"{swap.before}{swap.now}{swap.after}".replace(subject, "", 1)
        was, is_call = swap.was.removesuffix("()"), subject.endswith(")")  # a call's subject leaves out its values
        gone = [old for old in claims if old.kind == kind and old.subject not in rest and old.subject != subject]
        gone = [old for old in gone if old.subject.endswith(")") == is_call and (is_call or was in old.subject)]
        # One tool may well give way to another.
        alike = (old for old in gone if " " not in old.subject or " " in subject)
        alike = (old for old in alike if kind != NAMES or is_like(old.subject, subject))
        right = next((old.subject for old in alike if old.judge(base).support is Support.SUPPORTED), None)
        if "dead-" in kind and swap.is_in_address:  # an address on another site is taken to be alive
            right = None if any(old.subject in swap.was and old.judge(base).absent for old in claims) else swap.was
        if right and swap.wrote(subject):
            return [item._replace(ruling=item.ruling._replace(tip=_TIP.format(right.strip(QUOTES))))]
    return []


def swapped_names(
    edit: FileChange, swaps: list[Rewording], project: Project, resolved: set[tuple[int, str]]
) -> Iterator[Judged]:
    for line, lost, reason, right in displacements(edit, swaps, project, resolved):
        ruling = unsupported(reason, tip=_TIP.format(right) if right else "")
        yield Judged(edit.path, Claim(_KINDS[lost], line, right or reason, lambda _: NO_CLAIM), ruling)


def swapped_links(edit: FileChange, project: Project, base: Project) -> Iterator[Judged]:
    """A link that takes the place of a live one is dead all the same on a dated page, or in markup that is not read."""
    if not ((found := list(relinks(edit))) and (sides := sides_of(edit))):
        return
    old, page = (Page(side.file, side.document) for side in sides)
    for line, was, now in (item for item in found if not page.is_in_sample(item[0])):
        had = [claim.judge(base) for claim in links.claims_of(old, Link(line, was))]
        is_live = all(ruling.support is Support.SUPPORTED and not ruling.absent for ruling in had)
        for claim in links.claims_of(page, Link(line, now, context=page.file.line(line))) if is_live else ():
            ruling = claim.judge(project)
            if had and is_against_custom(project, page.path, was, now, edit.added):
                ruling = unsupported(f"the links around this one start from another folder than {now} does")
            is_doubtful = ruling.absent and (claim.kind == "dead-link" or ruling.support is not Support.SUPPORTED)
            if (had and is_doubtful) or (ruling.support is Support.UNSUPPORTED and not ruling.guessed):
                yield Judged(edit.path, claim, ruling._replace(tip=_TIP.format(was), proven=False))
                break
