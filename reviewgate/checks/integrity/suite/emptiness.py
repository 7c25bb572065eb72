"""Assertions that look sound by themselves, but that an edit of the test has left with nothing to check."""

from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.testing import Assertion, Test, test_code_of
from reviewgate.languages.testing.abridged import lacks_a_body

_PATCHERS = frozenset({"patch", "object", "setattr", "mockReturnValue", "mockResolvedValue"})
_MOCKS = frozenset({"Mock", "MagicMock", "mockReturnValue"})


def emptiness(found: Assertion, old: Test, new: Test) -> str:
    """Why an assertion of `new` cannot fail, where that was not so in `old`; empty when it can."""
    if _is_circular(found) and not any(map(_is_circular, old.assertions)):
        return "compares a value with itself"
    if _tests_a_mock(found, new) and not any(_tests_a_mock(before, old) for before in old.assertions):
        return "checks a mock that stands in for the code under test"
    if (
        found.relation == "other"
        and found.term.kind == "call"
        and found.term.dotted.count(".") <= found.term.dotted.startswith("self.")
    ):
        helpers = [code for code in test_code_of(new.function.file) if code.name == found.term.last_name]
        if helpers and all(map(_does_nothing, helpers)):
            return "calls a helper that checks nothing"
    return ""


def _is_circular(found: Assertion) -> bool:
    return found.relation in ("equals", "near") and str(found.subject) == str(found.expected)


def _tests_a_mock(found: Assertion, test: Test) -> bool:
    """Whether the function whose result is compared was told to return the expected value."""
    subject, wanted = found.subject, found.expected.literals() if found.expected else set()
    if found.relation != "equals" or subject is None or subject.kind != "call" or not wanted:
        return False
    if subject.parts[0].kind == "call" and subject.last_name in _MOCKS:
        return wanted <= subject.parts[0].literals()
    assigned = (term.parts for term in test.function.body.parts if term.kind == "assign")
    stand_ins = (value for target, value in assigned if target.last_name == subject.last_name)
    if any(value.kind == "function" and _only_gives(value.parts[0], wanted) for value in stand_ins):
        return True
    if not any(word in test.source for word in ("patch", "spyOn")):
        return False
    patches = (call for term in (test.function.body, *test.function.marks) for call in term.calls())
    return any(call.last_name in _PATCHERS and _replaces(call, subject.last_name, wanted) for call in patches)


def _only_gives(body: Term, values: set[str]) -> bool:
    return body.literals() == values and not body.names()


def _replaces(patch: Term, name: str, values: set[str]) -> bool:
    given = patch.literals()
    return values <= given and any(text.rpartition(".")[2] == name for text in given - values)


def _does_nothing(helper: Test) -> bool:
    busy = any(term.kind in ("call", "raise", "assert") for term in helper.function.body.walk())
    return helper.function.has_body and not busy and not lacks_a_body(helper.function.source)
