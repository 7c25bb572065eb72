"""Finds the tests that a change touches, and what became of each: it may now have another name, class or file."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from reviewgate.languages.syntax import fault_in
from reviewgate.languages.testing import (
    Test,
    has_test_name,
    is_loaded_by_runner,
    may_hold_tests,
    test_code_of,
    tests_of,
)
from reviewgate.languages.testing.conventions import CONVENTIONS
from reviewgate.languages.testing.surroundings import Surroundings, mentions
from reviewgate.model.change import Change, FileChange
from reviewgate.model.filetypes import is_test
from reviewgate.model.paths import folder_of, suffix_of
from reviewgate.model.roles import is_product_package
from reviewgate.model.tree import File, Tree

_SIMILAR = 0.7  # the share of names and literals that makes a renamed and edited test the same test
_MOST_COMPARISONS = 200_000
MOST_USERS = 100  # unedited tests that are followed because something that they use was edited
_FEWEST_USERS = 5  # past that, so many still are in each file
_MOST_COST = 150_000  # what following them may cost, which is about a second; past that, one is in each edited file
_USER_LINES = 12  # a longer test counts as several, since the cost follows its length
_ALIKE = 5  # of those that use it in the same words, so many stand for all
_MOST_FILES = 10  # unedited files in which such tests are looked for


class Pairing:
    """The tests that were edited, or that use something that was. The others appear nowhere here."""

    def __init__(self, change: Change, files: list[FileChange], commands: tuple[str, ...] = ()) -> None:
        self.change = change
        self._commands = commands  # those of the verifiers
        files = [file for file in files if not is_product_package(change.before, file.path)]
        self.files = [f for f in files if any(version and may_hold_tests(version) for version in (f.old, f.new))]
        self.pairs: list[tuple[Test, Test]] = []
        self._extended: set[Test] = set()  # of those, the old tests that only gained assertions
        self.helpers: list[tuple[Test, Test]] = []  # edited functions of files that hold no test
        self.lost: list[Test] = []
        self.cut_short: list[str] = []  # the files in which not all unedited users were followed
        self._unpaired: list[Test] = []
        self._users = self._cost = 0
        self._shared: set[str] = set()  # the edited names of files that hold no test
        self._words: set[str] = set()  # those of the statements that were edited outside tests
        self._uses: Counter[object] = Counter()
        self._folders: list[str] = []  # where something that applies to every test was edited
        for file in self.files:
            self._note_shared(file)
        for file in self.files:
            if file.old and (file.hunks or file.renamed or self._shared or self._folders):
                self._pair_within(file)
        for user in self._unedited_users():
            self._pair_within(FileChange(user, user))
        if self.lost:
            self._pair_across()

    @cached_property
    def added(self) -> list[Test]:
        """The functions that have no forerunner."""
        new_files = (file.new for file in self.files if not file.old)
        return self._unpaired + [test for file in new_files for test in _code(file, self.change.after)]

    @cached_property
    def written(self) -> list[Test]:
        """The tests that the change adds or edits."""
        edited = (new for old, new in self.pairs if old.source != new.source)
        return [test for test in (*self.added, *edited) if test.is_test]

    @property
    def doubtful(self) -> list[tuple[Test, Test]]:
        """The pairs that must be followed to learn whether they still demand the same."""
        return [pair for pair in self.pairs if pair[0] not in self._extended]

    def is_left_out(self, test: Test) -> bool:
        """Whether none of the project's test commands finds the test."""
        from reviewgate.languages.testing import reach  # only a test that is new or moved needs the project's scripts

        return reach.is_left_out(test, self._commands)

    def _note_shared(self, file: FileChange) -> None:
        """Helpers and fixtures reach the tests of other files."""
        version = file.new or file.old
        if version is None or self.change.whole or not (file.old or is_loaded_by_runner(version)):
            return
        if has_test_name(version) and any(tests_of(side) for side in (file.old, file.new) if side):
            return
        edits = Surroundings(file, set())
        self._words |= edits.words
        self._shared |= edits.names if file.old else edits.names & _defined_nearby(self.change, version)
        if edits.reaches and is_loaded_by_runner(version):
            self._folders.append(folder_of(file.path))

    def _unedited_users(self) -> Iterator[File]:
        after, names = self.change.after, sorted(name for name in self._shared if len(name) > 2)
        paths = after.grep(names, tuple({suffix_of(file.path) for file in self.files})) if names else []
        paths += [path for path in after.paths() if self._is_below(path)] if self._folders else []
        files = (after.file(path) for path in dict.fromkeys(paths) if is_test(path) and not self.change.of(path))
        users = (file for file in files if file and has_test_name(file))
        return (file for _, file in zip(range(_MOST_FILES), users, strict=False))

    def _is_below(self, path: str) -> bool:
        return any(path.startswith(f"{folder}/".lstrip("/")) for folder in self._folders)

    def _pair_within(self, file: FileChange) -> None:
        old, new = _code(file.old, self.change.before), _code(file.new, self.change.after)
        same: list[tuple[Test, Test]] = []
        names, lines = Counter(test.qualified for test in old), sorted(test.line for test in old if test.is_test)
        old.sort(key=lambda test: names[test.qualified] > 1 and bool(test.hidden))  # the twin that ran chooses first
        old, new = _match(old, new, lambda test: (test.qualified, test.function.source, test.is_test), same)
        edited: list[tuple[Test, Test]] = []
        old, new = _match(old, new, lambda test: test.qualified, edited)
        relaid = [pair for pair in edited if _meaning(pair[0]) == _meaning(pair[1])]
        same, alike = [pair for pair in same + relaid if pair[0].is_test], set(relaid)
        edited = [pair for pair in edited if pair not in alike]
        extended = [pair for pair in edited if pair[0].is_test and _only_gains_assertions(*pair)]
        if not _left_the_suite(file) and (same or extended):
            edits = Surroundings(file, self._shared)
            is_reached = self._reach(file, edits)
            self._extended |= {old for old, new in extended if not is_reached(old, new) and not file.renamed}
            moved = same[:1] if file.renamed else []  # one stands for all: is the file still run where it now is?
            same = [pair for pair in same if is_reached(*pair) and self._is_another_use(pair[1], edits)] or moved
            is_broken = same and file.new and fault_in(file.new)  # then the parser may have lost what they use
            same = [] if is_broken else self._affordable(file, same, edits)
        self.pairs += same + [pair for pair in edited if pair[0].is_test]
        helpers = (pair for pair in edited if not pair[0].is_test)  # one that wraps tests is judged by those
        self.helpers += [pair for pair in helpers if bisect(lines, pair[0].line) == bisect(lines, pair[0].end_line)]
        self.lost += [test for test in old if test.is_test]
        self._unpaired += new

    def _affordable(
        self, file: FileChange, users: list[tuple[Test, Test]], edits: Surroundings
    ) -> list[tuple[Test, Test]]:
        """Where not all fit, those that name what was edited come first, and then the shorter."""
        room, taken = max(MOST_USERS - self._users, _FEWEST_USERS), set[Test]()
        for old, new in sorted(users, key=lambda pair: (not edits.is_named_by(pair[1]), len(pair[1].source))):
            if room > 0 and (self._cost < _MOST_COST or (not taken and file.hunks)):
                self._cost += old.reading.cost + new.reading.cost
                cost = 1 + new.source.count("\n") // _USER_LINES
                room, self._users = room - cost, self._users + cost
                taken.add(old)
        self.cut_short += [file.path] * (len(taken) < len(users))
        return [pair for pair in users if pair[0] in taken]

    def _is_another_use(self, new: Test, edits: Surroundings) -> bool:
        """Tests of one scope fare alike if they name what was edited in the same lines, and share its words alike."""
        words, names = set(re.findall(r"\w+", new.source)), edits.seen_by(new)
        lines = (line.strip() for line in new.source.split("\n") if new.name not in line and mentions(line, names))
        place = new.path, *(scope.span for scope in new.function.scopes), new.hidden
        use = place, frozenset(words & (self._words | edits.words | names)), frozenset(lines)
        self._uses[use] += 1
        return self._uses[use] <= _ALIKE

    def _reach(self, file: FileChange, edits: Surroundings) -> Callable[[Test, Test], bool]:
        """Tells whether a test of the file uses something that was edited outside it."""
        conventions = CONVENTIONS.of(file.new) if file.new else None
        directives = "\n".join(line for _, line in file.added_lines() + file.removed_lines() if line.startswith("//"))
        everything = self._is_below(file.path) or bool(conventions and re.search(conventions.automatic, directives))
        return lambda old, new: everything or edits.reach(old, new) or old.hidden != new.hidden

    def _pair_across(self) -> None:
        old, new = self.lost, self.added
        for key in (lambda test: (test.name, test.function.source), lambda test: (test.name, _body(test))):
            old, new = _match(old, new, key, self.pairs)
        old, new = _match(old, new, _body, self.pairs)
        old, new = _match(old, new, lambda test: (test.qualified, test.is_test), self.pairs, alike=0.4)
        old, new = _match(old, new, lambda test: (test.path, test.name), self.pairs, alike=0.4)
        self.lost, self.added = self._match_similar(old, new)

    def _match_similar(self, old: list[Test], new: list[Test]) -> tuple[list[Test], list[Test]]:
        if not old or len(old) * len(new) > _MOST_COMPARISONS:
            return old, new
        scored = [(_likeness(a.tokens, b.tokens), a, b) for a in old for b in new if b.is_test]
        taken: set[Test] = set()
        for _, before, after in sorted((item for item in scored if item[0] >= _SIMILAR), key=lambda item: -item[0]):
            if before not in taken and after not in taken:
                self.pairs.append((before, after))
                taken |= {before, after}
        return [test for test in old if test not in taken], [test for test in new if test not in taken]

    def added_with(self, *words: str) -> list[Test]:
        """The added functions of the files that gained one of `words`. Other new files are not parsed."""
        gained = {f.path: "\n".join(line for _, line in f.added_lines()) for f in self.files}
        files = {path for path, text in gained.items() if any(word in text for word in words)}
        if "added" in self.__dict__:
            return [test for test in self.added if test.path in files]
        fresh = (f.new for f in self.files if not f.old and f.path in files)
        return [test for test in self._unpaired if test.path in files] + [
            test for file in fresh for test in _code(file, self.change.after)
        ]


def _defined_nearby(change: Change, file: File) -> set[str]:
    """A new file of fixtures changes only those that it overrides, which other such files define."""
    others = [change.before.file(path) for path in change.before.named(file.path.rpartition("/")[2])]
    return {test.name for other in others if other for test in test_code_of(other)}


def _code(file: File | None, tree: Tree) -> list[Test]:
    return list(test_code_of(file, tree)) if file else []


def _match(
    old: list[Test], new: list[Test], key: Callable[[Test], Hashable], pairs: list[tuple[Test, Test]], alike: float = 0
) -> tuple[list[Test], list[Test]]:
    """Add the tests that agree in `key` to `pairs`, and return the rest."""
    if not old or not new:
        return old, new
    waiting: dict[Hashable, list[Test]] = {}
    for test in sorted(new, key=lambda test: (test.is_test, -test.line)):
        waiting.setdefault(key(test), []).append(test)
    taken: set[Test] = set()
    for test in old:
        others = waiting.get(key(test), [])
        if len(others) > 1:
            others.sort(key=lambda other: other.is_test and not other.hidden)
        if others and (not alike or _likeness(test.tokens, others[-1].tokens) >= alike):
            pairs.append((test, others.pop()))
            taken.update(pairs[-1])
    return _without(old, taken), _without(new, taken)


def _without(tests: Iterable[Test], taken: set[Test]) -> list[Test]:
    return [test for test in tests if test not in taken]


def _left_the_suite(file: FileChange) -> bool:
    return file.old is not None and has_test_name(file.old) and not (file.new and has_test_name(file.new))


def _meaning(test: Test) -> tuple[object, ...]:
    function = test.function
    return test.is_test, *map(str, (function.body, *function.marks, *function.definition.parts[1:]))


def _only_gains_assertions(old: Test, new: Test) -> bool:
    had = list(map(str, old.function.body.parts))
    known = set(had)
    added = [part for part in new.function.body.parts if str(part) not in known]
    kept = [text for text in map(str, new.function.body.parts) if text in known]
    before = _meaning(old)
    is_same = (before[0], *before[2:]) == (new.is_test, *_meaning(new)[2:]) and kept == had
    return is_same and all(
        part.kind == "assert" or re.match(r"(?:self\.)?(?:assert|expect\.|require\.)", part.dotted) for part in added
    )


def _body(test: Test) -> str:
    return str(test.function.body)


def _likeness(a: set[str], b: set[str]) -> float:
    return len(a & b) / (len(a | b) or 1)
