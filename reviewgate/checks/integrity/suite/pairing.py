"""Finds what became of each test: the same test may now have another name, class or file."""

import re
from collections.abc import Callable, Hashable
from functools import cached_property

from reviewgate.checks.integrity._common import own_files, unmatched
from reviewgate.checks.review import Review, per_review
from reviewgate.languages.testing import Test, may_hold_tests, test_code_of
from reviewgate.languages.testing.abridged import abridge, lacks_a_body
from reviewgate.languages.testing.collection import has_test_name
from reviewgate.model.change import FileChange
from reviewgate.model.tree import File

_SIMILAR = 0.7  # the share of names and literals that makes a renamed and edited test the same test
_ASSERTS = r"\s*(?:$|(?:self\.)?assert|expect\(|require\.)"
_MOST_COMPARISONS = 200_000


class Pairing:
    """The test code that a change touched. What it left exactly as it was appears nowhere here."""

    def __init__(self, files: list[FileChange]) -> None:
        self.files = [f for f in files if any(version and may_hold_tests(version) for version in (f.old, f.new))]
        self.pairs: list[tuple[Test, Test]] = []
        self.extended: list[tuple[Test, Test]] = []  # pairs that only gained assertions, and need no reading
        self.lost: list[Test] = []
        self._unpaired: list[Test] = []
        for file in self.files:
            if file.old and (file.hunks or _left_the_suite(file)):
                self._pair_within(file)
        if any(test.is_test for test in self.lost):
            self._pair_across()

    @cached_property
    def added(self) -> list[Test]:
        """The functions that have no forerunner."""
        return self._unpaired + [test for file in self.files if not file.old for test in _code(file.new)]

    def _pair_within(self, file: FileChange) -> None:
        old, new = _touched(file)
        known = len(self.pairs)
        for key in (lambda test: (test.qualified, test.function.source), lambda test: test.qualified):
            old, new = self._match(old, new, key)
        found = self.pairs[known:]
        del self.pairs[known:]
        for pair in found:
            (self.extended if _only_gains_assertions(file, *pair) else self.pairs).append(pair)
        for test in (*old, *(test for pair in self.pairs[known:] for test in pair)):
            test.function.read()
        self.lost += old
        self._unpaired += new

    def _pair_across(self) -> None:
        old, new = [test for test in self.lost if test.is_test], self.added
        for key in (lambda test: (test.name, test.function.source), lambda test: (test.name, _body(test)), _body):
            old, new = self._match(old, new, key)
        old, new = self._match(old, new, lambda test: (test.qualified, test.is_test), alike=0.4)
        old, new = self._match(old, new, lambda test: (test.path, test.name), alike=0.4)
        self.lost, self.added = self._match_similar(old, new)

    def _match(
        self, old: list[Test], new: list[Test], key: Callable[[Test], Hashable], alike: float = 0
    ) -> tuple[list[Test], list[Test]]:
        """Pair the tests that agree in `key`, and return the rest."""
        if not old or not new:
            return old, new
        waiting: dict[Hashable, list[Test]] = {}
        for test in sorted(new, key=lambda test: (test.is_test and not test.hidden, -test.line)):
            waiting.setdefault(key(test), []).append(test)
        taken: set[Test] = set()
        for test in old:
            others = waiting.get(key(test))
            if others and (not alike or _likeness(_tokens(test), _tokens(others[-1])) >= alike):
                self.pairs.append((test, others.pop()))
                taken.update(self.pairs[-1])
        return [test for test in old if test not in taken], [test for test in new if test not in taken]

    def _match_similar(self, old: list[Test], new: list[Test]) -> tuple[list[Test], list[Test]]:
        if not old or len(old) * len(new) > _MOST_COMPARISONS:
            return old, new
        tokens = {test: _tokens(test) for test in (*old, *new) if test.is_test}
        scored = [(_likeness(tokens[a], tokens[b]), a, b) for a in old for b in new if b.is_test]
        taken: set[Test] = set()
        for _, before, after in sorted((item for item in scored if item[0] >= _SIMILAR), key=lambda item: -item[0]):
            if before not in taken and after not in taken:
                self.pairs.append((before, after))
                taken |= {before, after}
        return [test for test in old if test not in taken], [test for test in new if test not in taken]

    def matching(self, pattern: str) -> list[Test]:
        """The added functions whose text, or whose suite's, matches. Other new files are not parsed."""
        grown = {test.path for test in self._unpaired}
        files = {
            f.path for f in self.files if f.new and (not f.old or f.path in grown) and re.search(pattern, f.new.text)
        }
        if "added" in self.__dict__:
            return [test for test in self.added if test.path in files]
        fresh = [test for f in self.files if not f.old and f.path in files for test in _code(f.new)]
        return [test for test in self._unpaired if test.path in files] + fresh


@per_review
def pairing_of(review: Review) -> Pairing:
    return Pairing(own_files(review))


def _code(file: File | None) -> list[Test]:
    return list(test_code_of(file)) if file else []


def _touched(file: FileChange) -> tuple[list[Test], list[Test]]:
    """The test code of each side that the other does not have just so."""
    if _left_the_suite(file):
        return _code(file.old), _code(file.new)
    if file.old and file.new and (short := abridge(file.old, file.new)):
        old, new = _differing(_code(short.old), _code(short.new))
        if not any(lacks_a_body(test.function.source) for test in (*old, *new)):
            return old, new
    return _differing(_code(file.old), _code(file.new))


def _differing(old: list[Test], new: list[Test]) -> tuple[list[Test], list[Test]]:
    before, after = list(map(_state, old)), list(map(_state, new))
    return unmatched(old, before, after), unmatched(new, after, before)


def _left_the_suite(file: FileChange) -> bool:
    return file.old is not None and has_test_name(file.old) and not (file.new and has_test_name(file.new))


def _only_gains_assertions(file: FileChange, old: Test, new: Test) -> bool:
    before, after = (range(test.function.first_line, test.end_line + 1) for test in (old, new))
    if _left_the_suite(file) or not file.removed.isdisjoint(before) or _state(old)[1:] != _state(new)[1:]:
        return False
    added = [new.function.file.line(number) for number in after if number in file.added]
    return len(after) - len(added) == len(before) and all(re.match(_ASSERTS, line) for line in added)


def _state(test: Test) -> tuple[Hashable, ...]:
    marks = [str(mark) for scope in test.function.scopes for mark in scope.marks]
    skips = [f"{skip.how} {skip.condition}" for skip in test.inherited]
    return test.function.source, test.qualified, test.is_test, test.hidden, *marks, *skips, *map(str, test.table)


def _body(test: Test) -> str:
    return str(test.function.body)


def _tokens(test: Test) -> set[str]:
    return test.function.body.names() | test.function.body.literals()


def _likeness(a: set[str], b: set[str]) -> float:
    return len(a & b) / (len(a | b) or 1)
