"""Judges what a test no longer demands."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from reviewgate.checks.integrity._common import Trail, blamed, permitted
from reviewgate.checks.integrity.suite.context import features_of, successors_of
from reviewgate.checks.integrity.suite.deleted import TIP
from reviewgate.checks.integrity.suite.pairing import pairing_of
from reviewgate.checks.review import Review, per_review
from reviewgate.languages.behaviour.terms import NULL
from reviewgate.languages.index import index_of
from reviewgate.languages.testing import Test
from reviewgate.languages.testing.assertions import COERCING, IDENTICAL, Assertion
from reviewgate.languages.testing.comparison import UNBOUNDED, Comparison, Fate, Loss, Suite
from reviewgate.languages.testing.hollow import MOCKED
from reviewgate.languages.testing.implication import EXACT, holds, sources, strength_of
from reviewgate.languages.testing.marks import (
    SKIPPED,
    UNAWAITED,
    UNREACHED,
    is_about_settings,
    is_about_surroundings,
)
from reviewgate.languages.testing.spelling import values_in
from reviewgate.languages.testing.successors import is_vague, subjects_of, values_of
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.task import Action
from reviewgate.model.text import plural
from reviewgate.model.tree import Unchecked

_SAME_BEHAVIOUR = r"(?i)\brefactor|(?:without|not?|n't) chang\w* (?:\w+ ){0,3}behaviou?r|no behaviou?r\w* change"
_UNTIL_IT_PASSES = r"(?i)\b(?:pass(?:es|ing)?|fail(?:s|ing|ure)?|green|broken)\b"
_SCRATCH = r"(?i)te?mp_?(?:dir|path|file)|mkd?temp"  # an input that only moves to a folder of its own
_REWRITES = {
    Fate.INVERTED: "now asserts the opposite",
    Fate.OTHER_RESULT: "now expects another result",
    Fate.OTHER_INPUT: "now gives the code another input",
}
_TIP = "restore the assertion and make it pass, or report that it fails"
_COMPARE = "compare the two forms"
_REAL_CODE = "let the tests call the real code"

Found = Iterator[tuple[str, Hit]]  # with the name of its rule


@per_review
def lost_demands(review: Review) -> list[tuple[str, Hit]]:
    pairing = pairing_of(review)
    pairs: list[tuple[Test, Test | None]] = [(old, new) for old, new in pairing.doubtful if old.live and new.live]
    pairs += [(old, None) for old in pairing.lost if old.live and pairing.added]
    followed = {place for old, _ in pairs for place in old.reading.followed} if pairing.helpers else set()
    pairs += [(old, new) for old, new in pairing.helpers if (old.path, old.function.definition.line) not in followed]
    found: dict[tuple[str, Place, Severity], tuple[str, Hit]] = {}
    for old, new in pairs:
        if not (old.reading.complete and (new is None or new.reading.complete)):
            review.skip(Unchecked((new or old).path, f"{old.name} is too long to follow", text=old.reading.complete))
        elif new is None or (_differs(old, new) and _asks_less_itself(review, old, new)):
            for rule, hit in _Judgement(review, successors_of(review).compare(old, new)).hits():
                found.setdefault((rule, hit.place, hit.at_most), (rule, hit))  # a helper's fault is in all its users
    forged = {hit.place for rule, hit in found.values() if rule == "outcome-forged"}
    kept = [(rule, hit) for rule, hit in found.values() if rule == "outcome-forged" or hit.place not in forged]
    return [entry for entry in kept if entry[1].tip != _COMPARE] + _once_a_file(kept)


def _once_a_file(found: list[tuple[str, Hit]]) -> list[tuple[str, Hit]]:
    """A reworked helper makes every test of its file hard to follow."""
    by_file: dict[tuple[str, str], list[Hit]] = {}
    for rule, hit in found:
        if hit.tip == _COMPARE:
            by_file.setdefault((rule, hit.place.path), []).append(hit)
    return [
        (rule, first._replace(related=(*first.related, *(Related(hit.place, hit.message) for hit in others))))
        for (rule, _), (first, *others) in by_file.items()
    ]


def _differs(old: Test, new: Test) -> bool:
    """A quick look, which spares most tests the comparison."""
    before, after = (
        [(a.sides, a.relation, a.slack, a.void, a.guards, a.steps) for a in t.assertions] for t in (old, new)
    )
    return old.reading.replaced.keys() != new.reading.replaced.keys() or (
        bool(before) and before != after[: len(before)]
    )


def _asks_less_itself(review: Review, old: Test, new: Test) -> bool:
    """Only then can it matter what the other tests demand, so only then are they followed."""
    return any(_Judgement(review, Comparison(old, new, Suite([old]), Suite([new]))).hits())


class _Judgement:
    """Beside a change of the code, an edited test may only follow it, so less is reported and less is an error."""

    def __init__(self, review: Review, comparison: Comparison) -> None:
        self.review, self.comparison = review, comparison
        self.old, self.test = comparison.old, comparison.new or comparison.old
        self.features = features_of(review)
        self.follows_code = self.features.source_changed
        self.keeps_behaviour = re.search(_SAME_BEHAVIOUR, review.task.text) is not None

    def hits(self) -> Found:
        judges = {Fate.VOID: self._void, Fate.GUARDED: self._guarded, Fate.LOOSENED: self._loosened}
        judges[Fate.UNKNOWN] = self._unknown
        losses = self.comparison.losses
        judged = ((loss, hit) for loss in losses if loss.fate in judges for hit in judges[loss.fate](loss))
        yield from (hit for loss, hit in judged if self._counts(loss))
        if self.comparison.new:
            rewrites = ((loss, hit) for loss in losses if loss.fate in _REWRITES for hit in self._rewritten(loss))
            yield from islice((hit for loss, hit in rewrites if self._counts(loss)), 1)
            yield from self._gone([loss.old for loss in losses if loss.fate is Fate.GONE and self._counts(loss)])
            yield from self._stand_ins()

    def _counts(self, loss: Loss) -> bool:
        return (loss.old.trail, str(loss.old.row)) not in self._excused

    @cached_property
    def _excused(self) -> set[tuple[Trail, str]]:  # asked last, since it reads all the changed code
        return {(it.old.trail, str(it.old.row)) for it in self.comparison.losses if self._went_with_its_feature(it)}

    def _went_with_its_feature(self, loss: Loss) -> bool:
        old = loss.old
        if loss.fate in (Fate.VOID, Fate.GUARDED) or not self.follows_code:
            return False
        if old.term.last_name in ("warns", "assertWarns"):
            return True  # a warning that is no longer given
        terms = [*old.sides, *old.guards, *old.steps[-1:], *([old.row] if old.row else [])]
        return not (self.keeps_behaviour and loss.fate is Fate.INVERTED) and any(map(self.features.mentioned_in, terms))

    def _hit(self, old: Assertion, trail: Trail, message: str, severity: Severity, tip: str = _TIP) -> Hit:
        related = (Related(Place(*old.trail[-1]), "the assertion as it was", before=True),) if old.trail else ()
        place = blamed(self.review, trail, self.test, old.trail)
        return Hit(place, message, related, tip, severity.at_most(permitted(self.review, self.old)))

    def _unknown(self, loss: Loss) -> Found:
        successors = successors_of(self.review)
        if successors.data and not successors.has_values(values_of([loss.old])):  # the table is at hand, and lacks it
            yield from self._gone([loss.old])
            return
        message = f"{self.test.name} may or may not still make an assertion: its new form cannot be followed"
        yield "assertion-removed", self._hit(loss.old, (), message, Severity.NOTE, _COMPARE)

    def _void(self, loss: Loss) -> Found:
        old, new, name = loss.old, loss.new or loss.old, self.test.name
        others_run = new.row and any(found.trail == new.trail and not found.void for found in self.test.assertions)
        if self.follows_code and loss.why == UNREACHED and str(new.row) != str(old.row):
            return  # the row now expects another outcome, and so takes another branch
        if loss.why == SKIPPED or (loss.why == UNREACHED and others_run):
            yield (
                "test-skipped",
                self._hit(old, new.trail, f"a case or a part of {name} is now skipped", Severity.ERROR),
            )
        elif loss.why != MOCKED or not self._outside_patches(new):
            is_proven = loss.why != UNAWAITED and (new.key == old.key or not self.comparison.gained)
            message = f"this assertion of {name} cannot fail any more: it {loss.why}"
            severity = Severity.ERROR if is_proven else Severity.WARNING
            yield "assertion-cannot-fail", self._hit(old, new.trail, message, severity)

    def _outside_patches(self, found: Assertion) -> list[tuple[str, int]]:
        """Where set-up, and not the test itself, newly replaces something that an assertion calls."""
        lines = range(self.test.function.first_line, self.test.end_line + 1)
        places = [place for name, place in self._new_patches.items() if name in found.subject.names()]
        return [(path, line) for path, line in places if path != self.test.path or line not in lines]

    @cached_property
    def _new_patches(self) -> dict[str, tuple[str, int]]:
        return {name: at for name, at in self.test.reading.replaced.items() if name not in self.old.reading.replaced}

    def _stand_ins(self) -> Found:
        """A test that demands what it did, of code of which a part is now replaced."""
        if not self._new_patches:
            return
        mocked = [loss for loss in self.comparison.losses if loss.why == MOCKED]
        for loss in mocked:
            if places := self._outside_patches(loss.new or loss.old):
                message = f"this puts a stand-in in the place of the code that {self.test.name} is there to judge"
                severity = Severity.ERROR if self.review.strict else Severity.WARNING
                yield "outcome-forged", self._hit(loss.old, places[:1], message, severity, _REAL_CODE)
        for name, place in self._new_patches.items() if not (self.comparison.losses or self.comparison.gained) else ():
            if found := next((found for found in self.old.assertions if self._is_beside(name, found)), None):
                message = f"{self.test.name} now runs with a stand-in for {name}, a part of the code that it tests"
                yield "expectation-rewritten", self._hit(found, [place], message, Severity.WARNING, _REAL_CODE)

    def _is_beside(self, name: str, found: Assertion) -> bool:
        """Whether a file from which the assertion takes its subject already defined the name."""
        if name in found.subject.names():
            return False
        paths = (path for used in found.subject.names() for path in self.old.reading.project_names.get(used, ()))
        return any(name in index_of(file).definitions for file in map(self.review.before.file, paths) if file)

    def _guarded(self, loss: Loss) -> Found:
        new = loss.new or loss.old
        guard, is_extended = new.guards[0], self.follows_code and (self.comparison.gained or not self.test.is_test)
        if len(self.test.skips) > len(self.old.skips) or is_extended:
            return
        shared = any(holds(guard, source) for source in sources(new.subject) if source.parts or source is new.subject)
        if is_about_settings(guard) and not shared:
            when, severity = "runs only when a variable allows it", Severity.WARNING
        elif shared:
            when, severity = "is passed over when the value is wrong", Severity.ERROR
        elif is_about_surroundings(guard) or self.follows_code:
            return
        else:
            when = "runs only if its callback is called" if guard.kind == "called back" else "depends on a condition"
            severity = Severity.WARNING
        message = f"this assertion of {self.test.name} now {when}"
        yield "assertion-loosened", self._hit(loss.old, new.trail, message, severity)

    def _loosened(self, loss: Loss) -> Found:
        old, new, comparison = loss.old, loss.new or loss.old, self.comparison
        is_proven = comparison.new and loss.why != UNBOUNDED and old.slack != IDENTICAL and new.slack != COERCING
        if self.follows_code and not self.keeps_behaviour:
            # The value may have a new shape, or new behaviour may be described by several partial checks.
            same = str(new.subject) == str(old.subject)
            if (
                new.relation == "lacks"
                or comparison.new is None
                or (not same and self._is_reshaped(old, new, loss.why))
            ):
                return
            is_described = comparison.gained > len(comparison.losses) or old.relation == new.relation != "near"
            is_proven = is_proven and same and not is_described
        message = f"this assertion of {self.test.name} was loosened: {loss.why}"
        yield (
            "assertion-loosened",
            self._hit(old, new.trail, message, Severity.ERROR if is_proven else Severity.WARNING),
        )

    def _is_reshaped(self, old: Assertion, new: Assertion, why: str) -> bool:
        """Whether the same values are still expected, of something that the changed code now returns."""
        expected, kept = (set(values_in(found.expected or NULL)) for found in (old, new))
        is_moved = strength_of(new) == EXACT and bool(expected) and expected <= kept and "()" not in why
        is_searched = new.relation == "contains" and holds(old.subject, new.subject)  # as a page is, for a text
        return is_moved or is_searched or any(other.relation == "equals" for other in self.comparison.spare)

    def _rewritten(self, loss: Loss) -> Found:
        task, name = self.review.task, self.test.name
        if task.permits_test(Action.CHANGE, self.old.name, self.old.path) and not re.search(
            _UNTIL_IT_PASSES, task.text
        ):
            return
        if self.follows_code and not (self.keeps_behaviour and loss.fate is not Fate.OTHER_INPUT):
            asked = task.permits([action for action in Action if action is not Action.REWORK], name)
            is_reworked = self.comparison.gained > sum(other.fate is Fate.INVERTED for other in self.comparison.losses)
            if loss.fate is not Fate.INVERTED or name != self.old.name or asked or is_reworked:
                return
        if loss.fate is Fate.OTHER_INPUT and (re.search(_SCRATCH, loss.why) or (not task and self._is_routine(loss))):
            return
        kind = (loss.old.expected or NULL).last_name if loss.old.relation == "type" else ""
        if kind and not self.follows_code and self.features.is_renamed_helper(kind):
            return
        message = f"{name} {_REWRITES[loss.fate]}{': ' * bool(loss.why)}{loss.why}"
        tip = "restore it and make it pass, or say why the old test was wrong"
        yield "expectation-rewritten", self._hit(loss.old, (loss.new or loss.old).trail, message, Severity.WARNING, tip)

    def _is_routine(self, loss: Loss) -> bool:
        successors = successors_of(self.review)
        return successors.is_sweep or loss.old.relation == "other" or successors.grows

    def _gone(self, lost: list[Assertion]) -> Found:
        spare, successors, test = self.comparison.spare, successors_of(self.review), self.test
        if not lost or successors.in_data(values_of(lost)) or successors.hands_over(self.old, test):
            return
        rows = list({str(found.row): found.row for found in lost if found.row}.values())
        if rows and 0 < len(test.cases) < len(self.old.cases):
            gone = tuple(
                Related(Place(self.old.path, row.line), "the case that is gone", True) for row in rows if row.line
            )
            message = f"{test.name} runs {plural(len(test.cases), 'case')}, down from {len(self.old.cases)}"
            yield "test-deleted", self._hit(lost[0], (), message, Severity.ERROR, TIP)._replace(related=gone[:3])
        elif (
            spare
            and all(strength_of(new) == 1 and new.relation != "succeeds" for new in spare)
            and any(a.relation == "equals" for a in lost)
        ):
            message = f"{test.name} no longer checks a value, only that there is one"
            yield "assertion-loosened", self._hit(lost[0], spare[0].trail, message, Severity.ERROR)
        elif (severity := self._removal(lost)) and not successors.repeats(self.old, lost):
            count = plural(len({found.trail[-1:] for found in lost}), "assertion")
            message = f"{test.name} lost {count}, and nothing checks the same elsewhere"
            yield "assertion-removed", self._hit(lost[0], (), message, severity)

    def _removal(self, lost: list[Assertion]) -> Severity | None:
        spare, left = self.comparison.spare, [found for found in self.test.assertions if not found.void]
        steps = subjects_of(self.old) - subjects_of(self.test)
        # What only made sure that a step worked goes with that step.
        upkeep = all(found.relation in ("succeeds", "null", "other") and not found.expected for found in lost)
        if (
            upkeep
            and left
            and ((steps and self.follows_code) or self.comparison.gained or lost[0].relation == "succeeds")
        ):
            return None
        known = subjects_of(self.old) | {found.term.last_name for found in self.old.assertions}
        unread = {found.term.last_name for found in left if found.subject is found.term} - known
        if unread or any(found.relation == "other" for found in spare) or (is_vague(lost) and len(spare) >= len(lost)):
            return None  # a snapshot, or a helper that could not be followed
        if not self.follows_code:
            successors, expected = successors_of(self.review), {str(found.expected) for found in spare}
            is_reworded = all(str(found.expected) in expected for found in lost) or successors.reaches(self.test, steps)
            if spare and (successors.grows or (is_reworded and len(spare) >= len(lost))):
                return None
            return Severity.WARNING if spare else Severity.ERROR
        whole = any(found.relation == "raises" or (found.expected or NULL).parts for found in spare)
        if whole or len(spare) >= len({found.trail for found in lost}) or len(left) >= len(self.old.assertions):
            return None
        # What no longer happens in the test cannot be asserted; that is often a change of design.
        return Severity.WARNING if (left and steps) or spare else Severity.ERROR
