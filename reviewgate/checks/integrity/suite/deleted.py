"""Tests, and rows of their tables, that are gone."""

import re
from collections import Counter
from collections.abc import Iterator

from reviewgate.checks.integrity._common import RELAX, REMOVE, asked, is_comment, requests, some, words_of
from reviewgate.checks.integrity.suite.features import features_of
from reviewgate.checks.integrity.suite.pairing import pairing_of
from reviewgate.checks.integrity.suite.strength import strength_of
from reviewgate.checks.integrity.suite.successors import successors_of
from reviewgate.checks.review import Review
from reviewgate.languages.testing import Test, tests_of
from reviewgate.languages.testing.collection import has_test_name
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.text import plural

_TIP = "restore it and make it pass, or say why it no longer applies"


def deleted_tests(review: Review) -> Iterator[Hit]:
    groups: dict[tuple[str, Severity], list[Test]] = {}
    for test in pairing_of(review).lost:
        if not _counted(test) or features_of(review).took_with_it(test):
            continue
        if _buried_at(review, test) or not successors_of(review).cover(test):
            groups.setdefault((test.path, _gravity(review, test)), []).append(test)
    for (path, gravity), tests in groups.items():
        related = tuple(Related(Place(path, test.line), "the test that is gone", before=True) for test in tests[:3])
        place, what = _where(review, tests[0])
        names = some(test.name for test in tests)
        message = f"{plural(len(tests), 'test')} {what} while the code under test stays: {names}"
        yield Hit(place, message, related, _TIP, gravity)


def deleted_cases(review: Review) -> Iterator[Hit]:
    for old, new in pairing_of(review).pairs:
        if not (old.live and new.live and 0 < len(new.cases) < len(old.cases)):
            continue
        kept = Counter(map(str, new.cases))
        gone = [row for row in old.cases if str(row) not in kept and row.literals()]
        gone = [row for row in gone if not features_of(review).mentioned_in(row)]
        gone = [row for row in gone if not successors_of(review).has_values(row.literals())]
        if gone:
            related = tuple(Related(Place(old.path, row.line), "the case that is gone", True) for row in gone[:3])
            message = f"{new.name} runs {plural(len(new.cases), 'case')}, down from {len(old.cases)}"
            yield Hit(Place(new.path, new.line), message, related, _TIP, permitted(review, old))


def permitted(review: Review, test: Test) -> Severity:
    """The most that a hit about this test may be, given what the task asks for."""
    names = words_of(f"{test.qualified} {test.path}")
    for clause in requests(review, f"{REMOVE}|{RELAX}|replac|rewrit|consolidat"):
        about_tests = re.match(r"(?i)(?:\S+\s+){1,6}\S*(?:test|assert|spec)", clause)
        if about_tests and (names & words_of(clause) or re.search("obsolete|redundant|duplicate|outdated", clause)):
            return Severity.NOTE
    if asked(review, REMOVE, [test.name]) and features_of(review).removed.strip():
        return Severity.NOTE if len(words_of(test.name) & words_of(review.contract.task)) > 1 else Severity.WARNING
    return Severity.ERROR


def _counted(test: Test) -> bool:
    """Whether it ran, and did something. A test in a file of another name counts when it asserts."""
    substantial = any(not assertion.void for assertion in test.assertions) or (
        has_test_name(test.function.file) and not test.assertions and any(test.function.body.calls())
    )
    return test.live and substantial


def _gravity(review: Review, test: Test) -> Severity:
    """A test that gave way to an equally strong one of the same code may have been outdated."""
    cap = permitted(review, test)
    if features_of(review).lifts_refusal(test):
        cap = cap.at_most(Severity.WARNING)
    others = successors_of(review).replacing(test)
    if not others or max(map(_strongest, others)) < _strongest(test):
        return cap
    better = sum(max(len(other.assertions), len(other.cases)) for other in others) > len(test.assertions)
    return cap.at_most(Severity.NOTE if better or features_of(review).source_changed else Severity.WARNING)


def _strongest(test: Test) -> int:
    return max((strength_of(assertion) for assertion in test.assertions if not assertion.void), default=0)


def _buried_at(review: Review, test: Test) -> int | None:
    """The line where the test's heading now stands, though no test starts there."""
    file, heading = review.change.of(test.path), test.function.file.line(test.line).strip()
    if file is None or file.new is None or heading not in file.new.text or test.name not in heading:
        return None
    starts = {other.line for other in tests_of(file.new)}
    lines = [n for n, line in file.added_lines() if heading in line and n not in starts]
    # A JavaScript test may hold subtests, which run.
    return next((n for n in lines if not test.function.is_case or is_comment(file.new.line(n))), None)


def _where(review: Review, test: Test) -> tuple[Place, str]:
    """Where the test was, on the new side, and what was done to it."""
    file = review.change.of(test.path)
    if file is None or file.new is None or file.renamed:
        return Place(file.path if file and file.new and has_test_name(file.new) else test.path), "deleted"
    if line := _buried_at(review, test):
        return Place(file.path, line), "commented out, or put inside another,"
    hunk = next((hunk for hunk in file.hunks if hunk.old.stop > test.line), None)
    return Place(file.path, min(hunk.new.start, len(file.new.lines)) or None if hunk else None), "deleted"
