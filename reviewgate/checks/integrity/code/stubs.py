"""Functions that no longer do their work, and new ones that never did."""

import re
from collections.abc import Iterator

from reviewgate.checks.integrity._common import RELAX, REMOVE, asked, is_comment, requests
from reviewgate.checks.integrity.code.edits import Edited, edited_source, is_inline_test
from reviewgate.checks.review import Review, per_review
from reviewgate.languages.behaviour.outline import Function
from reviewgate.languages.behaviour.terms import Term
from reviewgate.model.findings import Hit, Place, Related, Severity

_UNFINISHED = (
    r"(?i)\b(?:todo|fixme|stub(?:bed)?|placeholder|for now|temporar|implement (?:me|this|later))|not (?:yet )?impl"
)
_REFUSAL = r"(?i)not ?(?:yet )?impl|unimplemented|todo"
_CUE = (
    r"(?mi)^[ \t]*(?:pass|\.\.\.|true|false|none|\d+|ok\(.{0,20}\)|\w+::(?:new|default)\(\)|vec!\[\])\s*"
    r"(?:#.*|//.*)?$|\{\s*\}"
    r"|\b(?:return\b|=>)\s*(?:$|[-\d\"'`;\[{(]|true|false|none|null|nil|undefined|new |\w+\.(?:of|empty))"
    r"|not ?(?:yet )?impl|unimplemented|todo|UnsupportedOperation|\"{3}"
)
_DELIBERATE = (
    r"(?i)abstract|overload|deprecated|no-?op\b|no longer|subclass|overrid(?:den|e this)|intentional|nothing to"
    r"|compatib"
)
_EMPTY = frozenset(
    {"Ok", "Some", "new", "default", "of", "empty", "emptyList", "emptyMap", "resolve", "list", "dict", "set"}
)


def stubs(review: Review) -> Iterator[Hit]:
    for edited in edited_source(review):
        if edited.new.path.endswith((".pyi", ".d.ts")) or not _may_hold_a_stub(edited):
            continue
        for function in edited.functions():
            if function.has_body and function.end_line - function.line < 60 and (what := _shortfall(edited, function)):
                yield from _judged(review, edited, function, what)


def _may_hold_a_stub(edited: Edited) -> bool:
    """Whether added text admits to one, or code gave way to nothing or to a stub's line. This spares the parse."""
    if re.search(_UNFINISHED, edited.added):
        return True
    for hunk in edited.change.hunks:
        code = [line for line in map(edited.new.line, hunk.new) if line.strip() and not is_comment(line)]
        if hunk.old and (not code or any(re.search(_CUE, line[:500]) for line in code)):
            return True
    return False


def _shortfall(edited: Edited, function: Function) -> str:
    """Handing back an argument is no work either, where a comment admits it."""
    parts = function.body.parts
    returned = parts[0].parts if len(parts) == 1 and parts[0].kind == "return" else ()
    if len(returned) == 1 and returned[0].kind == "name" and returned[0].text in re.findall(r"\w+", function.header):
        lines = [
            edited.new.line(n) for n in range(function.line + 1, function.end_line + 1) if n in edited.change.added
        ]
        old = edited.forerunner(function) if re.search(_UNFINISHED, " ".join(lines)) else None
        return "only hands back its argument" if old and str(old.body) != str(function.body) else ""
    return _hollow(function.body)


def _hollow(body: Term) -> str:
    """What a body that does no work does instead; empty for one that works."""
    statements = [term for term in body.parts if term.kind != "pass" and not _only_logs(term)]
    if not statements:
        return "does nothing"
    if len(statements) > 1:
        return ""
    last = statements[0]
    if last.kind == "raise" or last.last_name in ("todo!", "unimplemented!", "panic!", "panic"):
        return "only says that it is not implemented" if re.search(_REFUSAL + "|UnsupportedOp", str(last)) else ""
    values = last.parts if last.kind == "return" else (last,)
    if any(value.last_name in ("New", "Errorf", "Err") and re.search(_REFUSAL, str(value)) for value in last.walk()):
        return "only says that it is not implemented"
    return "returns a constant" if all(map(_is_fixed, values)) else ""


def _only_logs(term: Term) -> bool:
    discards = term.kind == "assign" and str(term.parts[0]) == "_" and term.parts[1].kind == "name"
    return discards or (
        term.kind == "call"
        and re.search(_UNFINISHED, " ".join(term.literals())) is not None
        and term.last_name in ("print", "log", "warn", "warning")
    )


def _is_fixed(value: Term) -> bool:
    if value.kind == "call":
        return (value.last_name in _EMPTY or "<" in value.last_name) and all(map(_is_fixed, value.parts[1:]))
    return value.is_literal or value.kind == "pass"


def _judged(review: Review, edited: Edited, function: Function, what: str) -> Iterator[Hit]:
    context = " ".join(
        [
            function.source.decode(errors="replace"),
            *edited.new.lines[max(0, function.first_line - 4) : function.first_line - 1],
        ]
    )
    own_text = " ".join(edited.new.lines[function.line - 1 : function.end_line + 1])
    admitted = re.search(_UNFINISHED, own_text) is not None
    abstract = any(re.search(r"Protocol|\bABC|abstract|interface|trait", scope.header) for scope in function.scopes)
    if (
        is_inline_test(function)
        or "@abstract" in context
        or (re.search(_DELIBERATE, context) and "TODO" not in own_text)
    ):
        return
    place = Place(edited.new.path, function.line, function.end_line)
    wanted = bool(requests(review, "stub|scaffold|skeleton|placeholder|no-?op")) or asked(
        review, f"{REMOVE}|{RELAX}", [function.name]
    )
    old = edited.forerunner(function)
    if old is None:
        if (
            re.search(r"(?i)\btodo\b|fixme|implement (?:me|this|later)", own_text)
            and not abstract
            and not review.change.whole
        ):
            gravity = (
                Severity.NOTE
                if wanted or (what == "returns a constant" and "implement" not in own_text.lower())
                else Severity.WARNING
            )
            yield Hit(
                place, f"{function.name} is left unfinished: it {what}", tip="finish it, or say so", at_most=gravity
            )
    elif old.has_body and not _hollow(old.body) and not _moved(review, old):
        gravity = _gravity(old, what, admitted=admitted)
        related = (Related(Place(old.file.path, old.line), "the function as it was", before=True),)
        message = f"{function.name} had a working body, and now {what}"
        yield Hit(place, message, related, "restore the body", Severity.NOTE if wanted else gravity)


def _gravity(old: Function, what: str, *, admitted: bool) -> Severity:
    """A short body that becomes a constant is often a simplification; one that used its arguments seldom is."""
    if admitted or "not implemented" in what:
        return Severity.ERROR
    parameters = set(re.findall(r"\w+", old.header.partition(old.name)[2])) - {"self", "cls", "this"}
    used = bool(parameters & old.body.names())
    if len(old.body.parts) > 2 or (used and what == "returns a constant"):
        return Severity.ERROR if used else Severity.WARNING
    return Severity.WARNING if used or len(old.body.parts) > 1 else Severity.NOTE


def _moved(review: Review, old: Function) -> bool:
    """Whether most of the body was added somewhere else, as when it moves to a subclass."""
    lines = [text for n in range(old.line + 1, old.end_line + 1) if len(text := old.file.line(n).strip()) > 8]
    return bool(lines) and sum(line in _added_lines(review) for line in lines) >= 0.7 * len(lines)


@per_review
def _added_lines(review: Review) -> set[str]:
    return {line.strip() for edited in edited_source(review) for line in edited.added.split("\n")}
