"""Follows a test's body to find its assertions and skips, and whether a failure would be heard."""

import re
from typing import NamedTuple

from reviewgate.languages.behaviour.terms import Term, truth
from reviewgate.languages.testing.assertions import Assertion, from_call, from_condition, is_failure
from reviewgate.languages.testing.marks import Skip, negation, skip_when

_SKIP_CALL = (
    r"(?:pytest\.)?(?:skip|xfail)|self\.skipTest|(?:unittest\.)?SkipTest|(?:\w+\.)+(?:Skipf?|SkipNow)|pending"
    r"|(?:this|t|ctx|context|test)\.(?:skip|todo|fixme)|Assumptions\.abort|SkipException"
)
_CATCH_ALL = {
    "python": {"AssertionError", "Exception", "BaseException"},
    "java": {"AssertionError", "AssertionFailedError", "Error", "Throwable"},
}
_HARMLESS = r"print\w*|log\w*|warn\w*|info|debug|error|exception|skip\w*|xfail|format\w*|str|repr|getMessage"


class _Context(NamedTuple):
    guard: Term | None = None  # the innermost condition on the way here
    void: str = ""  # why a failure here is never reported
    looping: bool = False


class Flow:
    def __init__(self, body: Term, dialect: str) -> None:
        self.dialect = dialect
        self.assertions: list[Assertion] = []
        self.skips: list[Skip] = []
        self.cases: list[Term] = []
        self._values: dict[str, Term] = {}
        self._visit(body, _Context())

    def _visit(self, term: Term, context: _Context) -> None:
        match term.kind:
            case "block":
                self._block(term, context)
            case "if":
                self._branch(term, context)
            case "try":
                self._attempt(term, context)
            case "with":
                self._with(term, context)
            case "call":
                self._call(term, context)
            case "assert" if term.parts:
                self._record(from_condition(term, term.parts[0]), context)
            case "function":
                self._visit(term.parts[0], context)
            case _:
                self._other(term, context)

    def _other(self, term: Term, context: _Context) -> None:
        if term.kind == "loop":
            self._table(term)
            empty = any(part.kind == "list" and not part.parts for part in term.parts[1:-1])
            context = context._replace(looping=True, void=context.void or ("is never reached" if empty else ""))
        elif term.kind == "case":
            context = context._replace(guard=term.parts[0])
        elif term.kind == "member" and re.search(r"^expect\..*\b(?:to|is)\.|\.should\.", term.dotted):
            self._record(from_call(term), context)
            return
        for part in term.parts:
            self._visit(part, context)
        if term.kind == "assign" and term.parts[0].kind == "name" and term.parts[1].kind != "function":
            self._values[term.parts[0].text] = term.parts[1]

    def _block(self, block: Term, context: _Context) -> None:
        for statement in block.parts:
            unused = statement.parts[1] if statement.kind == "assign" and statement.parts[0].text == "_" else statement
            caught = "is swallowed by catch_unwind" if unused.last_name == "catch_unwind" else ""
            self._visit(statement, context._replace(void=context.void or caught))
            leaves = statement.kind == "if" and _ends_quietly(statement.parts[1])
            if statement.kind == "return" or (leaves and truth(statement.parts[0])):
                context = context._replace(void=context.void or "is never reached")
            elif leaves and context.guard is None:
                context = context._replace(guard=negation(statement.parts[0]))

    def _branch(self, term: Term, context: _Context) -> None:
        condition, then, *otherwise = term.parts
        self._visit(condition, context)
        for block, holds in ((then, condition), *((other, negation(condition)) for other in otherwise)):
            failure = next(filter(is_failure, block.parts), None)
            if failure:
                self._record(from_condition(term._replace(parts=(condition,)), negation(holds)), context)
                block = block._replace(parts=tuple(part for part in block.parts if not is_failure(part)))
            never = "is never reached" if truth(holds) is False else ""
            self._visit(
                block, context._replace(guard=context.guard if truth(holds) else holds, void=context.void or never)
            )

    def _attempt(self, term: Term, context: _Context) -> None:
        body, *rest = term.parts
        catching = next((part for part in rest if part.kind == "catch" and self._catches_failures(part)), None)
        retries = context.looping and any(part.kind == "return" or part.text == "break" for part in body.parts)
        swallowed = catching is not None and _discards(catching.parts[0]) and not retries
        self._visit(body, context._replace(void=context.void or ("is swallowed by a handler" if swallowed else "")))
        for part in rest:
            caught = Term("name", f"caught {part.text or 'Exception'}", (), part.line, part.line)
            self._visit(part, context._replace(guard=caught) if part.kind == "catch" else context)

    def _catches_failures(self, catch: Term) -> bool:
        return not catch.text or not _CATCH_ALL.get(self.dialect, set()).isdisjoint(catch.text.split())

    def _with(self, term: Term, context: _Context) -> None:
        *items, body = term.parts
        inner = context
        for item in items:
            self._visit(item, context)
            if item.last_name == "suppress" and item.names() & _CATCH_ALL["python"]:
                inner = inner._replace(void="is swallowed by suppress()")
            elif item.last_name in ("raises", "assertRaises") and "AssertionError" in item.names():
                inner = inner._replace(void="is expected to fail")
        self._visit(body, inner)

    def _call(self, call: Term, context: _Context) -> None:
        name = call.dotted
        if re.fullmatch(_SKIP_CALL, name) and not context.void:
            conditional = name.startswith("test.") and call.arguments
            self.skips += skip_when(call.line, f"{name}()", call.arguments[0] if conditional else context.guard)
        elif re.fullmatch(r"assume(?:True|False)", call.last_name) and call.arguments:
            condition = call.arguments[-1] if call.arguments[0].kind == "string" else call.arguments[0]
            self.skips += skip_when(call.line, name, negation(condition) if name.endswith("True") else condition)
        elif _discards_rejection(call):
            context = context._replace(void=context.void or "is swallowed by a handler")
        found = [] if _discards_rejection(call) else from_call(call)
        self._record(found, context)
        for part in call.parts:
            for inner in _callbacks(part) if found else [part]:
                self._visit(inner, context)

    def _table(self, loop: Term) -> None:
        """A loop over a literal list runs one case a row."""
        header = [inner for part in loop.parts[:-1] for inner in (part.parts if part.kind == "other" else (part,))]
        rows = self._values.get(header[-1].text, header[-1]) if header else None
        if rows is not None and rows.kind == "list":
            self.cases += rows.parts

    def _record(self, found: list[Assertion], context: _Context) -> None:
        for assertion in found:
            subject, expected = (side and self._resolved(side) for side in (assertion.subject, assertion.expected))
            if subject is not None and subject.is_literal and expected is not None and not expected.is_literal:
                subject, expected = (expected, subject) if assertion.relation == "equals" else (subject, expected)
            resolved = assertion._replace(subject=subject, expected=expected, guard=context.guard)
            self.assertions.append(resolved._replace(void=context.void or assertion.void))

    def _resolved(self, term: Term) -> Term:
        """A local variable stands for what it was last given, unless that is an empty container, to be filled."""
        value = self._values.get(term.text) if term.kind == "name" else None
        if value is not None and (value.parts or value.kind not in ("list", "map")):
            return value
        return term._replace(parts=tuple(map(self._resolved, term.parts))) if term.parts else term


def _callbacks(term: Term) -> list[Term]:
    return [term] if term.kind == "function" else [found for part in term.parts for found in _callbacks(part)]


def _ends_quietly(block: Term) -> bool:
    return (
        bool(block.parts)
        and (block.parts[-1].kind == "return" or block.parts[-1].text in ("continue", "continue;"))
        and _discards(block)
    )


def _discards(handler: Term) -> bool:
    """Whether a block does no more than log."""
    if any(term.kind in ("raise", "assert", "assign") or is_failure(term) for term in handler.walk()):
        return False
    return all(re.fullmatch(_HARMLESS, call.last_name, re.IGNORECASE) for call in handler.calls())


def _discards_rejection(call: Term) -> bool:
    handlers = call.arguments if call.last_name == "catch" else ()
    return bool(handlers) and handlers[0].kind == "function" and _discards(handlers[0])
