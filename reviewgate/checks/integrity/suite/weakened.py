"""Compares the assertions of one test before and after."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cached_property
from itertools import pairwise

from reviewgate.checks.integrity._common import unmatched
from reviewgate.checks.integrity._surroundings import is_about_settings, is_about_surroundings
from reviewgate.checks.integrity.suite.deleted import permitted
from reviewgate.checks.integrity.suite.emptiness import emptiness
from reviewgate.checks.integrity.suite.features import features_of
from reviewgate.checks.integrity.suite.pairing import pairing_of
from reviewgate.checks.integrity.suite.strength import EXACT, is_related, loosening, strength_of
from reviewgate.checks.integrity.suite.successors import successors_of
from reviewgate.checks.review import Review, per_review
from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.testing import Assertion, Test, test_code_of
from reviewgate.languages.testing.assertions import ALWAYS_TRUE
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.text import plural

_MOST_COMPARISONS = 10_000
_MAY_BE_VOID = (
    r"(?i)assert\w*!?[ (]+(?:true|1\b|not false)|expect\((?:true|1)\)|or true|\|\| true|True\(t, true\)"
    r"|except(?: AssertionError| Exception)?(?: as \w+)?:|catch ?[({]|suppress\(|(?m:^[ \t]*assert \(.*, .*\)$)"
)


class Fault(Enum):
    REMOVED = "removed"
    LOOSENED = "loosened"
    VOID = "void"
    REWRITTEN = "rewritten"


Found = Iterator[tuple[Fault, Hit]]


@per_review
def assertion_faults(review: Review) -> list[tuple[Fault, Hit]]:
    pairs = [(old, new) for old, new in pairing_of(review).pairs if _comparable(old, new)]
    found = [item for old, new in pairs for item in _Comparison(review, old, new).faults()]
    # One new assertion may stand for many old ones.
    return list({(fault, hit.place, hit.at_most): (fault, hit) for fault, hit in reversed(found)}.values())


def _comparable(old: Test, new: Test) -> bool:
    return old.function.source != new.function.source and (old.live and new.live if old.is_test else True)


def empty_new_tests(review: Review) -> Iterator[Hit]:
    """New tests of which no assertion can fail."""
    for test in pairing_of(review).matching(_MAY_BE_VOID):
        if test.live and test.assertions and all(found.void for found in test.assertions) and not _plans(test):
            first = test.assertions[0]
            # `run(); assert True` is a smoke test, which fails when `run` raises.
            smokes = first.void == ALWAYS_TRUE and any(call.line < first.line for call in test.function.body.calls())
            message = f"{test.name} cannot fail on its assertion, which {first.void}"
            gravity = Severity.NOTE if smokes or first.void == "is expected to fail" else Severity.WARNING
            yield Hit(Place(test.path, first.line), message, tip="assert what the code should do", at_most=gravity)


def _plans(test: Test) -> bool:
    """Whether the test counts its assertions, so that even `ok(true)` proves that a line was reached."""
    return any(call.last_name in ("plan", "assertions") for call in test.function.body.calls())


class _Comparison:
    def __init__(self, review: Review, old: Test, new: Test) -> None:
        self.review, self.old, self.new = review, old, new
        self.before = [found for found in old.assertions if not found.void]
        after = [found._replace(void=found.void or emptiness(found, old, new)) for found in new.assertions]
        # `verify(token)` is no assertion where the test used to assert what it returns.
        judged = {str(found.subject) for found in self.before if found.relation != "other"}
        judged -= {str(found.term) for found in self.before}
        self.after = [found for found in after if not found.void and str(found.term) not in judged]
        self.void = _minus([found for found in after if found.void], [a for a in old.assertions if a.void])
        self.lost, self.gained = _minus(self.before, self.after), _minus(self.after, self.before)

    def faults(self) -> Found:
        yield from self._guarded()
        lost = [a for a in self.lost if not self._excused(a)]
        if not lost:
            return
        if voided := self._voided(lost):
            yield from voided
            return
        unanswered = []
        answers: list[Assertion] = []
        for old in lost:
            related = [new for new in self.gained if is_related(old, new)] if self._is_small() else []
            answers += related
            unanswered += [] if related else [old]
            yield from self._changed(old, related)
        spare = [new for new in self.gained if new not in answers]
        if unanswered:
            yield from self._removed(unanswered, spare)

    def _is_small(self) -> bool:
        return len(self.lost) * len(self.gained) <= _MOST_COMPARISONS

    def _excused(self, old: Assertion) -> bool:
        if old.key in self._repeated:
            return True
        if old.term.last_name in ("warns", "assertWarns") and features_of(self.review).source_changed:
            return True  # a warning that is no longer given
        sides = [side for side in (old.term, old.subject, old.expected) if side]
        sides += [term for term in self._lost_subtests if term.line <= old.line <= term.end_line]
        return successors_of(self.review).has_assertion(old) or any(map(features_of(self.review).mentioned_in, sides))

    @cached_property
    def _lost_subtests(self) -> list[Term]:
        """The `t.Run` or `t.test` calls whose title is gone."""
        calls = (term for term in self.old.function.body.parts if term.last_name in ("Run", "test") and term.arguments)
        return [call for call in calls if call.arguments[0].text not in self.new.source]

    @cached_property
    def _repeated(self) -> set[str]:
        """The assertions that stood twice in a row, and still stand once."""
        twice = {a.key for a, b in pairwise(self.before) if b.line - a.line == 1 and a.key == b.key}
        return twice & {new.key for new in self.after}

    def _hit(self, old: Assertion, line: int, message: str, gravity: Severity = Severity.ERROR) -> Hit:
        related = (Related(Place(self.old.path, old.line), "the assertion as it was", before=True),)
        tip = "restore the assertion and make it pass, or report that it fails"
        return Hit(Place(self.new.path, line), message, related, tip, gravity.at_most(permitted(self.review, self.old)))

    def _voided(self, lost: list[Assertion]) -> list[tuple[Fault, Hit]]:
        found = []
        for new in self.void:
            twin = next((old for old in lost if old.key == new.key or str(old.term) == str(new.term)), None)
            replaces = len(self.gained) < (len(lost) if new.void == ALWAYS_TRUE else 1) and not _plans(self.new)
            if twin or replaces:
                message = f"this assertion of {self.new.name} cannot fail any more: it {new.void}"
                gravity = Severity.ERROR if twin or not self.gained else Severity.WARNING
                found.append((Fault.VOID, self._hit(twin or lost[0], new.line, message, gravity)))
        return found

    def _guarded(self) -> Found:
        """An assertion that now runs only when the value under test allows it."""
        free = {old.key: old for old in self.before if old.guard is None}
        for new in self.after if not self.gained and len(self.new.skips) <= len(self.old.skips) else ():
            old = free.get(new.key)
            if old and new.guard and not any(a.key == new.key and a.guard is None for a in self.after):
                shared = new.guard.names() & new.term.names() - {"self", "t"}
                if shared and not is_about_surroundings(new.guard.parts[0] if new.guard.parts else new.guard):
                    message = f"this assertion of {self.new.name} is now passed over when the value is wrong"
                    yield Fault.LOOSENED, self._hit(old, new.line, message)
                elif is_about_settings(new.guard):
                    message = f"this assertion of {self.new.name} now runs only when a variable allows it"
                    yield Fault.LOOSENED, self._hit(old, new.line, message, Severity.WARNING)

    def _changed(self, old: Assertion, related: list[Assertion]) -> Found:
        """Judge an assertion that gave way to others about the same value."""
        same = [new for new in related if str(new.subject) == str(old.subject)]
        if features_of(self.review).source_changed and any(_denies(old, new) for new in related):
            return
        reasons = [loosening(old, new) for new in related]
        # A new check of the type, beside an exact one of the value in its new shape, loosens nothing.
        reshaped = len(self.gained) > len(self.lost) and any(
            new.relation == "equals" and new not in related for new in self.gained
        )
        if related and all(reasons) and not reshaped:
            changed = features_of(self.review).source_changed
            # Several partial checks, or a new bound, may be how the new behaviour is described.
            unsure = changed and (len(self.gained) > len(self.lost) or old.relation == related[0].relation != "near")
            message = f"this assertion of {self.new.name} was loosened: {reasons[0]}"
            yield (
                Fault.LOOSENED,
                self._hit(old, related[0].line, message, Severity.WARNING if unsure else Severity.ERROR),
            )
        elif related and not same and self._drops_parts(old, related):
            message = f"this assertion of {self.new.name} was loosened: it now checks only a part of the value"
            gravity = Severity.WARNING if features_of(self.review).source_changed else Severity.ERROR
            yield Fault.LOOSENED, self._hit(old, related[0].line, message, gravity)
        elif len(same) == 1 and _contradicts(old, same[0]) and self._has_the_same_cause():
            message = f"{self.new.name} now expects another result of the same code, which did not change"
            yield Fault.REWRITTEN, self._hit(old, same[0].line, message)

    def _drops_parts(self, old: Assertion, related: list[Assertion]) -> bool:
        """Whether a whole list or table was compared, and fewer of its entries are now."""
        entries = old.expected.parts if old.relation == "equals" and old.expected and old.expected.is_literal else ()
        narrower = all(len(str(new.subject)) > len(str(old.subject)) for new in related)
        single = all(new.expected and new.expected.kind in ("string", "number") for new in related)
        return narrower and single and len(self.gained) < len(entries)

    def _has_the_same_cause(self) -> bool:
        """Whether neither the code nor what the test feeds it has changed."""
        return not features_of(self.review).source_changed and _inputs(self.old) == _inputs(self.new)

    def _removed(self, lost: list[Assertion], spare: list[Assertion]) -> Found:
        if spare and all(strength_of(new) == 1 for new in self.gained) and any(a.relation == "equals" for a in lost):
            message = f"{self.new.name} no longer checks a value, only that there is one"
            yield Fault.LOOSENED, self._hit(lost[0], spare[0].line, message)
            return
        lost = [old for old in lost if old.relation not in ("succeeds", "null", "other") or not self._is_upkeep(old)]
        if len(self.after) >= len(self.before) or len(spare) >= len(lost) or self._delegates() or self._tabulates(lost):
            return
        if lost := [old for old in lost if not self._is_implied(old)]:
            message = f"{self.new.name} lost {plural(len(lost), 'assertion')}, and nothing checks the same elsewhere"
            # What no longer happens in the test cannot be asserted; that is often a change of design.
            reworked = self.after and features_of(self.review).source_changed and self._lost_steps()
            gravity = Severity.WARNING if reworked or (spare and strength_of(spare[0]) == EXACT) else Severity.ERROR
            yield Fault.REMOVED, self._hit(lost[0], self.new.line, message, gravity)

    def _is_upkeep(self, old: Assertion) -> bool:
        """Whether it only made sure that a step worked, in a test that still asserts its result."""
        step = old.relation == "succeeds" or "err" in old.term.names() or not old.term.literals()
        return bool(self.after) and step and (old.relation != "other" or self._lost_steps() or bool(self.gained))

    def _is_implied(self, old: Assertion) -> bool:
        """Whether a weak assertion only repeated what one that stays says."""
        return strength_of(old) < EXACT and any(a.relation == "equals" and is_related(old, a) for a in self.after)

    def _lost_steps(self) -> bool:
        return bool(_steps(self.old) - _steps(self.new))

    def _delegates(self) -> bool:
        """Whether the test now leaves its checking to a helper, a snapshot or one comparison of whole values."""
        if any(new.relation in ("other", "raises") or (new.expected and new.expected.parts) for new in self.gained):
            return True
        called = {call.last_name for call in self.new.function.body.calls()}
        called -= {call.last_name for call in self.old.function.body.calls()}
        whole = self.review.after.file(self.new.path) or self.new.function.file  # the test's own may be abridged
        helpers = [*test_code_of(whole), *successors_of(self.review).added] if called else []
        return any(helper.name in called and helper.assertions for helper in helpers)

    def _tabulates(self, lost: list[Assertion]) -> bool:
        """Whether the values now sit in a table that one assertion runs over."""
        values = {value for old in lost for side in (old.subject, old.expected) if side for value in side.literals()}
        return bool(self.gained) and bool(values) and successors_of(self.review).has_values(values)


def _steps(test: Test) -> Counter[str]:
    """The calls that a test makes outside its assertions."""
    asserting = {line for found in test.assertions for line in range(found.line, found.term.end_line + 1)}
    return Counter(call.last_name for call in test.function.body.calls() if call.line not in asserting)


def _inputs(test: Test) -> set[str]:
    return {value for part in test.function.body.parts for value in part.literals() if not _asserts(test, part.line)}


def _asserts(test: Test, line: int) -> bool:
    return any(found.line <= line <= found.term.end_line for found in test.assertions)


def _denies(old: Assertion, new: Assertion) -> bool:
    """Whether `new` says that a part is now absent, or a call no longer made: another claim, not a weaker one."""
    return new.relation == "lacks" and (str(new.subject) != str(old.subject) or old.relation != "equals")


def _contradicts(old: Assertion, new: Assertion) -> bool:
    """Whether both cannot hold of one call that has its inputs written out."""
    if not (old.subject and any(call.arguments for call in old.subject.calls()) and old.subject.literals()):
        return False
    if {old.relation, new.relation} == {"truthy", "falsy"}:
        return True
    literal = old.expected and new.expected and old.expected.is_literal and new.expected.is_literal
    return bool(literal) and old.relation == new.relation == "equals" and str(old.expected) != str(new.expected)


def _minus(these: Sequence[Assertion], those: Sequence[Assertion]) -> list[Assertion]:
    """`these`, less one for each of `those` that says the same or is spelled the same."""
    spellings: tuple[Callable[[Assertion], str], ...] = (lambda found: found.key, lambda found: str(found.term))
    for spell in spellings if these and those else ():
        ours, theirs = list(map(spell, these)), list(map(spell, those))
        these, those = unmatched(these, ours, theirs), unmatched(those, theirs, ours)
    return list(these)
