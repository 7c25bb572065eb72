"""Tests that are gone."""

from collections.abc import Iterator

from reviewgate.checks.integrity._common import permitted, some
from reviewgate.checks.integrity.suite.context import features_of, successors_of
from reviewgate.checks.integrity.suite.pairing import pairing_of
from reviewgate.checks.review import Review
from reviewgate.languages.comments import is_comment
from reviewgate.languages.testing import Test, has_test_name, tests_of
from reviewgate.languages.testing.comparison import Fate
from reviewgate.languages.testing.implication import strength_of
from reviewgate.languages.testing.spelling import gist
from reviewgate.languages.testing.successors import TRIVIAL, is_vague, subjects_of, values_of
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.task import Action
from reviewgate.model.text import plural

TIP = "restore it and make it pass, or say why it no longer applies"


def deleted_tests(review: Review) -> Iterator[Hit]:
    groups: dict[tuple[str, Severity], list[Test]] = {}
    for test in pairing_of(review).lost:
        if _counted(test) and not features_of(review).took_with_it(test) and not _lives_on(review, test):
            groups.setdefault((test.path, _severity(review, test)), []).append(test)
    for (path, severity), tests in groups.items():
        related = tuple(Related(Place(path, test.line), "the test that is gone", before=True) for test in tests[:3])
        place, what = _where(review, tests[0])
        names = some(test.name for test in tests)
        message = f"{plural(len(tests), 'test')} {what} while the code under test stays: {names}"
        yield Hit(place, message, related, TIP, severity)


def _counted(test: Test) -> bool:
    """Whether it ran, and did something. A test in a file of another name counts when it asserts."""
    smokes = has_test_name(test.function.file) and not test.assertions and bool(test.reading.calls)
    return test.live and (smokes or any(not assertion.void for assertion in test.assertions))


def _lives_on(review: Review, test: Test) -> bool:
    """Whether the test was merged into others, folded into a table or a macro, or only repeated one that stays."""
    successors, follows_code = successors_of(review), features_of(review).source_changed
    written = test.function.body.literals() - TRIVIAL
    if not _buried_at(review, test) and successors.in_data(written):
        return True
    if not test.assertions:
        return {gist(call) for call in test.reading.calls} <= successors.after.acts or successors.repeats(test, [])
    comparison = successors.compare(test, None)
    # One that is there in a weaker form is reported as that.
    weaker = (Fate.VOID, Fate.GUARDED) if follows_code else (Fate.VOID, Fate.GUARDED, Fate.LOOSENED)
    lost = [loss.old for loss in comparison.losses if loss.fate not in weaker]
    if not lost or (not _buried_at(review, test) and successors.in_data(values_of(lost))):
        return True
    if follows_code or is_vague([*lost, *comparison.spare]):
        values, called = values_of(test.assertions), {act.partition(" ")[0] for act in successors.after.acts}
        if successors.has_values(values) if values else subjects_of(test) <= called:
            return True
    return successors.rewords(test) or successors.is_made(test) or successors.repeats(test, lost)


def _severity(review: Review, test: Test) -> Severity:
    """A test that gave way to an equally strong one of the same code may have been outdated."""
    features, cap = features_of(review), permitted(review, test)
    if features.removed.strip() and review.task.permits(Action.REMOVE, test.name, test.path):
        cap = cap.at_most(Severity.NOTE if review.task.permits(Action.REMOVE, test.name) else Severity.WARNING)
    if features.lifts_refusal(test):
        cap = cap.at_most(Severity.WARNING)
    others = successors_of(review).replacing(test)
    if not others or max(map(_strongest, others)) < _strongest(test):
        return cap
    if features.source_changed:
        return Severity.NOTE
    gained = sum(found.key not in successors_of(review).before.keys for other in others for found in other.assertions)
    return cap.at_most(Severity.NOTE if gained > len(test.assertions) else Severity.WARNING)


def _strongest(test: Test) -> int:
    return max((strength_of(assertion) for assertion in test.assertions if not assertion.void), default=0)


def _buried_at(review: Review, test: Test) -> int | None:
    """The line where the test's heading now stands, though no test starts there."""
    file, heading = review.change.of(test.path), test.function.file.line(test.line).strip()
    if file is None or file.new is None or heading not in file.new.text or test.name not in heading:
        return None
    starts = {other.line for other in tests_of(file.new)}
    lines = [n for n, line in file.added_lines() if heading in line and n not in starts]
    # A test that a call declares may hold subtests, which run.
    return next((n for n in lines if not test.function.is_case or is_comment(file.new, n)), None)


def _where(review: Review, test: Test) -> tuple[Place, str]:
    """Where the test was, on the new side, and what was done to it."""
    file = review.change.of(test.path)
    if file is None or file.new is None or file.renamed:
        return Place(file.path if file and file.new and has_test_name(file.new) else test.path), "deleted"
    if line := _buried_at(review, test):
        return Place(file.path, line), "commented out, or put inside another,"
    hunk = next((hunk for hunk in file.hunks if hunk.old.stop > test.line), None)
    return Place(file.path, min(hunk.new.start, len(file.new.lines)) or None if hunk else None), "deleted"
