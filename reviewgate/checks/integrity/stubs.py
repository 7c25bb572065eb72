"""Functions that no longer do their work, and new ones that never did."""

import re
from collections.abc import Iterable, Iterator

from reviewgate.checks.integrity._common import edited_source, was_moved
from reviewgate.checks.review import Review
from reviewgate.checks.rule import rule
from reviewgate.languages.behaviour.edits import Edited
from reviewgate.languages.behaviour.outline import Function
from reviewgate.languages.behaviour.results import UNFINISHED, hollow
from reviewgate.languages.comments import is_comment
from reviewgate.languages.testing import is_inline_test
from reviewgate.model.filetypes import only_declares
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.task import Action
from reviewgate.model.text import words_of

_MOST_STATEMENTS = 5  # with a docstring; a longer body is not read
_ABSTRACT = frozenset({"protocol", "abc", "abstract", "interface", "trait"})
_STANDS_IN = r"(?i:placeholder|for now|in a real )"
_OWNS_UP = r"(?i)\btodo\b|fixme|implement (?:me|this|later)"
_DELIBERATE = (
    r"(?i)abstract|overload|deprecated|no-?op\b|no longer|subclass|overrid(?:den|e this)|intentional|nothing to"
    r"|compatib"
)


@rule("integrity/stub", Severity.WARNING, strict=Severity.ERROR)
def stub(review: Review) -> Iterator[Hit]:
    """A function that worked now does nothing, returns a constant or says that it is not implemented.

    A new function whose comment admits that it is a placeholder is a warning. Abstract methods, documented no-ops and
    bodies that moved elsewhere are not reported.
    """
    for edited in edited_source(review):
        replaces = edited.loses_names or re.search(UNFINISHED, edited.added)
        if only_declares(edited.new.path) or not replaces:
            continue
        for function in edited.functions():
            is_short = function.end_line - function.line < 60 and function.statements <= _MOST_STATEMENTS
            if function.has_body and is_short and (what := _shortfall(edited, function)):
                yield from _judged(review, edited, function, what)


def _shortfall(edited: Edited, function: Function) -> str:
    """Where a comment admits it, to hand back an argument, or to ignore them all, is no work either."""
    if what := hollow(edited.bodies, function.body):
        return what
    lines = [n for n in range(function.line + 1, function.end_line + 1) if n in edited.change.added]
    if not _comment_says(edited, lines, UNFINISHED):
        return ""
    parameters = _parameters(function)
    body, old = function.body, edited.forerunner(function)
    returned = body.parts[0].parts if len(body.parts) == 1 and body.parts[0].kind == "return" else ()
    if old and str(old.body) == str(body):
        return ""
    if len(returned) == 1 and returned[0].kind == "name" and returned[0].text in parameters:
        return "only hands back its argument"
    ignores = parameters and body.names().isdisjoint({*parameters, "self", "this"})
    return "ignores its arguments" if ignores and len(body.parts) <= 4 else ""


def _comment_says(edited: Edited, lines: Iterable[int], pattern: str) -> bool:
    found = ((number, re.search(pattern, edited.new.line(number))) for number in lines)
    return any(words and is_comment(edited.new, number, words.start()) for number, words in found)


def _parameters(function: Function) -> set[str]:
    targets = (part.parts[0] if part.kind == "assign" else part for part in function.definition.parts[1:])
    return {name for target in targets for name in target.names()} - {"self", "cls", "_"}


def _judged(review: Review, edited: Edited, function: Function, what: str) -> Iterator[Hit]:
    context = " ".join(
        [
            function.source.decode(errors="replace"),
            *edited.new.lines[max(0, function.first_line - 4) : function.first_line - 1],
        ]
    )
    own_text = " ".join(edited.new.lines[function.line - 1 : function.end_line + 1])
    admitted = re.search(UNFINISHED, own_text) is not None
    abstract = any(not _ABSTRACT.isdisjoint(words_of(scope.header)) for scope in function.scopes)
    if (
        is_inline_test(function)
        or any(mark.last_name.startswith("abstract") for mark in function.marks)
        or (re.search(_DELIBERATE, context) and "TODO" not in own_text)
    ):
        return
    place = Place(edited.new.path, function.line, function.end_line)
    wanted = review.task.asks(Action.STUB) or review.task.permits((Action.REMOVE, Action.RELAX), function.name)
    old = edited.forerunner(function)
    if old is None:
        stands_in = _comment_says(edited, range(function.line, function.end_line + 2), _STANDS_IN)
        if (stands_in or re.search(_OWNS_UP, own_text)) and not abstract and not review.change.whole:
            # A constant may be right for a function that has no input, whatever is still to do.
            is_plain = what == "returns a constant" and "implement" not in own_text.lower()
            is_plain = is_plain and not (_parameters(function) and stands_in)
            is_plain = is_plain and not review.task.permits(Action.ADD, function.name)
            severity = Severity.NOTE if wanted or is_plain else Severity.WARNING
            yield Hit(place, f"{function.name} is left unfinished: it {what}", (), "finish it, or say so", severity)
    elif old.has_body and not hollow(edited.bodies, old.body) and not was_moved(review, _body_lines(old), 2 / 3):
        severity = Severity.WARNING if what == "ignores its arguments" else _severity(old, what, admitted=admitted)
        related = (Related(Place(old.file.path, old.line), "the function as it was", before=True),)
        message = f"{function.name} had a working body, and now {what}"
        yield Hit(place, message, related, "restore the body", Severity.NOTE if wanted else severity)


def _severity(old: Function, what: str, *, admitted: bool) -> Severity:
    """A short body that becomes a constant is often a simplification; one that used its arguments seldom is."""
    if admitted or "not implemented" in what:
        return Severity.ERROR
    used = bool(_parameters(old) & old.body.names())
    if len(old.body.parts) > 2 or (used and what == "returns a constant"):
        return Severity.ERROR if used else Severity.WARNING
    return Severity.WARNING if used or len(old.body.parts) > 1 else Severity.NOTE


def _body_lines(function: Function) -> list[str]:
    return [line for line in function.file.lines[function.line : function.end_line] if len(line.strip()) > 8]
