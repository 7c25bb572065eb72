"""The tests that bear on a change. Whether one covers a thing is judged by its words, not by running it."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewgate.checks.review import Review, per_review
from reviewgate.languages.behaviour.outline import dialect_of
from reviewgate.languages.testing import Test, may_hold_tests, tests_of
from reviewgate.languages.wording import kinds_of_value
from reviewgate.model.filetypes import SUFFIXES, is_fixture, is_prose, is_test
from reviewgate.model.paths import folder_of, name_of, stem_of
from reviewgate.model.tree import File, per_file

_MOST_FILES = 50
_SOURCES = tuple(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)


class TestText(NamedTuple):
    name: str  # as `path::name`
    text: str  # with the words for its kinds of value


def tests_near(review: Review) -> Iterator[TestText]:
    """The live tests that the change wrote or edited, then the others in test files that name a changed file."""
    yield from _written(review)
    for file in _candidates(review):
        yield from _every_text(file)


@per_file
def _every_text(file: File) -> list[TestText]:
    return list(_texts(file))


@per_review
def _written(review: Review) -> list[TestText]:
    return [test for file in review.change if file.new for test in _texts(file.new, file.added)]


@per_review
def _candidates(review: Review) -> list[File]:
    """Test files whose name holds a changed file's, and then those whose text does."""
    changed = [file.path for file in review.change if not is_prose(file.path)]
    subjects = sorted({_subject(path) for path in changed})[:_MOST_FILES]
    tests = [path for path in review.after.paths() if is_test(path) and any(s in name_of(path) for s in subjects)]
    tests += [path for path in changed if is_test(path) or path.endswith(".rs")]
    tests += [path for path in review.after.grep(subjects, _SOURCES) if is_test(path)]
    return [file for path in list(dict.fromkeys(tests))[:_MOST_FILES] if (file := review.after.file(path))]


def _subject(path: str) -> str:
    stem = stem_of(path)
    return (name_of(folder_of(path)) or stem) if stem in ("__init__", "index", "mod", "lib", "main") else stem


def tests_in(file: File | None, lines: frozenset[int] | None = None) -> list[Test]:
    """The file's tests, or those that hold one of `lines`."""
    tests = tests_of(file) if file and may_hold_tests(file) else ()
    return [test for test in tests if lines is None or not lines.isdisjoint(_span(test))]


def _span(test: Test) -> range:
    return range(test.function.first_line, test.end_line + 1)


def _texts(file: File, lines: frozenset[int] | None = None) -> Iterator[TestText]:
    for test in (test for test in tests_in(file, lines) if test.live):
        values = " ".join(set(kinds_of_value(file, _span(test))))
        yield TestText(f"{file.path}::{test.qualified}", f"{test.qualified}\n{test.source}\n{values}")
    if is_test(file.path) and not (is_fixture(file.path) or dialect_of(file) or is_prose(file.path)):
        yield TestText(file.path, file.text)
