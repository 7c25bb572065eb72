"""New tests that cannot fail."""

from collections.abc import Iterator

from reviewgate.checks.integrity._common import blamed
from reviewgate.checks.integrity.suite.pairing import pairing_of
from reviewgate.checks.review import Review
from reviewgate.languages.testing import Test
from reviewgate.languages.testing.marks import ALWAYS_TRUE, SKIPPED, UNAWAITED, UNREACHED
from reviewgate.model.findings import Hit, Severity

# A new test is followed only if its text holds one of these.
_VOID_CUES = (
    *("assert True", "assert 1", "True(True", "(true)", "t, true)", "expect(1)", "or True", "|| true", "not False"),
    *("except:", "except Exception", "except AssertionError", "catch", "suppress("),
)
_TUPLE = "assert ("  # or this, if what is asserted is a tuple


def _may_be_void(test: Test) -> bool:
    """Following a test through its fixtures is slow, and one plain assertion is enough to make it needless."""
    if any(cue in test.source for cue in _VOID_CUES):
        return True
    asserted = [term.parts[0] for term in test.function.body.walk() if term.kind == "assert"]
    return bool(asserted) and all(term.kind == "list" for term in asserted)


def empty_new_tests(review: Review) -> Iterator[Hit]:
    """New tests of which no assertion can fail."""
    for test in filter(_may_be_void, pairing_of(review).added_with(*_VOID_CUES, _TUPLE)):
        if test.live and test.assertions and all(found.void for found in test.assertions) and not test.reading.counts:
            first = test.assertions[0]
            if first.void in (SKIPPED, UNREACHED, UNAWAITED):
                continue
            # `run(); assert True` is a smoke test, which fails when `run` raises.
            smokes = (first.void == ALWAYS_TRUE and bool(test.reading.calls)) or first.void == "is expected to fail"
            message = f"{test.name} cannot fail on its assertion, which {first.void}"
            place, severity = blamed(review, first.trail, test), Severity.NOTE if smokes else Severity.WARNING
            yield Hit(place, message, tip="assert what the code should do", at_most=severity)
