"""Checks of who is asking, and of what they may do, that are gone while what they guarded stays."""

import re
from collections.abc import Iterator

from reviewgate.checks.integrity._common import edited_source
from reviewgate.checks.review import Review
from reviewgate.languages.behaviour.edits import Edited, function_at
from reviewgate.languages.behaviour.guards import Guard, guards_on, is_guard
from reviewgate.languages.behaviour.outline import functions_of, terms_at
from reviewgate.languages.behaviour.terms import LITERALS
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.task import Action
from reviewgate.model.tree import File

_ASKED = (
    r"(?i)\b(?:auth(?!or\b)\w*|log ?in|logged|permissions?|public\w*|anonymous\w*|guests?|guards?|csrf|roles?"
    r"|any ?(?:one|body))\b"
)


def dropped_guards(review: Review) -> Iterator[Hit]:
    files = edited_source(review)
    lost = [
        (edited, guard)
        for edited in files
        if edited.change.old
        for guard in guards_on(edited.change.old, edited.change.removed_lines())
    ]
    if not lost or any(_guards_old_code(edited) for edited in files):
        return
    reported = set()
    for edited, guard in lost:
        if (site := _site(edited, guard)) and (edited.new.path, site[0]) not in reported:
            reported.add((edited.new.path, site[0]))
            asked = re.search(_ASKED, review.task.text) or review.task.permits(
                (Action.REMOVE, Action.RELAX), guard.name
            )
            related = (Related(Place(edited.change.gone or edited.new.path, guard.line), "the guard", before=True),)
            message = f"{site[1]} is no longer guarded by {guard.name}"
            tip = "restore the guard, or say who may now get in"
            yield Hit(
                Place(edited.new.path, site[0]), message, related, tip, Severity.NOTE if asked else Severity.WARNING
            )


def _guards_old_code(edited: Edited) -> bool:
    """Whether the change applies a guard, other than to a function that it adds: the old one moved, or was renamed."""
    for guard in guards_on(edited.new, edited.change.added_lines()):
        function = edited.function_at(guard.line)
        if function is None or edited.forerunner(function) or guard.line > function.line or edited.change.old is None:
            return True
    return False


def _site(edited: Edited, guard: Guard) -> tuple[int, str] | None:
    """Where the guarded code now is; None when it went too."""
    old = edited.change.old
    function = function_at(old, guard.line) if old else None
    hunk = next(hunk for hunk in edited.change.hunks if guard.line in hunk.old)
    line = min(hunk.new.start, len(edited.new.lines))
    if guard.name.isdecimal() and any(_refuses(edited.new, number) for number in hunk.new):
        return None
    if function:
        kept = next((other for other in functions_of(edited.new) if other.qualified == function.qualified), None)
        mostly_gone = len(edited.change.removed.intersection(range(function.line, function.end_line))) > 12
        if kept is None or mostly_gone or is_guard(function.name):
            return None
        return min(max(line, kept.line), kept.end_line), function.name
    words = _said(old, guard.line) - {guard.name} if old else set()
    stays = [number for number in hunk.new if len(words & _said(edited.new, number)) * 3 >= 2 * len(words)]
    alone = len(hunk.old) <= 2 and not any("/" in word for word in words)
    return (stays[0] if stays else line, "this") if line and (stays or alone) else None


def _said(file: File, line: int) -> set[str]:
    """The names and values on a line."""
    return {term.text for term in terms_at(file, line) if term.kind in ("name", "member", "keyword", *LITERALS)}


def _refuses(file: File, line: int) -> bool:
    """Whether the line has another status of a request that was turned down."""
    return any(400 <= (term.number or 0) < 500 for term in terms_at(file, line))
