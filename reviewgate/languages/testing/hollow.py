"""Why a new assertion that looks sound cannot fail."""

from collections.abc import Container

from reviewgate.languages.behaviour.terms import NULL, Term
from reviewgate.languages.testing import Test
from reviewgate.languages.testing.assertions import Assertion

MOCKED = "checks a mock that stands in for the code under test"


def why_hollow(found: Assertion, old: Test, new: Test, known: Container[str]) -> str:
    """Empty if it can fail. `known` has the keys of the base side's assertions."""
    if _is_circular(found) and not any(map(_is_circular, old.assertions)):
        return "compares a value with itself"
    if _calls_stand_in(found, new):  # the tests of a mocking library do that on both sides
        had = {str(other.expected) for other in old.assertions if _calls_stand_in(other, old)}
        return "" if str(found.expected) in had or found.key in known else MOCKED
    newly = new.reading.replaced.keys() - old.reading.replaced.keys()
    calls = (call for call in found.subject.calls() if call.last_name in newly) if newly else ()
    return MOCKED if any(_is_stood_in_for(call, found, new) for call in calls) else ""


def _is_circular(found: Assertion) -> bool:
    """A list that the code was given is spelled as its copy is, but only one of them is marked as shared."""
    subject, expected = found.subject, found.expected or NULL
    return found.relation in ("equals", "near") and (str(subject), subject.text) == (str(expected), expected.text)


def _calls_stand_in(found: Assertion, test: Test) -> bool:
    subject = found.subject
    return subject.kind == "call" and subject.parts[0].kind == "call" and test.conventions.is_stand_in(subject)


def _is_stood_in_for(call: Term, found: Assertion, test: Test) -> bool:
    """A method that is replaced on an object that the test made is replaced on that one alone, and from then on."""
    targets = (step.parts[0] for step in test.reading.steps if step.kind == "assign")
    if not any(target.last_name == call.last_name and any(target.calls()) for target in targets):
        return True
    return any(step.kind == "assign" and str(step.parts[0]) == str(call.parts[0]) for step in found.steps)
