"""The tests of a file, and what each of them finally demands."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from reviewgate.languages.behaviour.outline import Function, functions_of
from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.memo import per_tree
from reviewgate.languages.testing.conventions import CONVENTIONS, Conventions, following
from reviewgate.model.filetypes import is_test
from reviewgate.model.paths import name_of
from reviewgate.model.tree import File, Files, Tree, per_file

if TYPE_CHECKING:
    from reviewgate.languages.testing.assertions import Assertion
    from reviewgate.languages.testing.marks import Skip
    from reviewgate.languages.testing.reading import Reading


class Test:
    """A test, or another function of test code. It is followed only when something asks."""

    def __init__(self, function: Function, conventions: Conventions, tree: Tree) -> None:
        self.function = function
        self.conventions = conventions
        self.tree = tree
        self.path = function.file.path
        self.name = function.name
        self.qualified = function.qualified
        self.line = function.line
        self.end_line = function.end_line
        self.is_test = conventions.is_test(function)  # False for helpers, fixtures and hooks

    def __repr__(self) -> str:
        return f"Test({self.path}::{self.qualified})"

    @cached_property
    def source(self) -> str:
        return self.function.source.decode(errors="replace")

    @cached_property
    def tokens(self) -> set[str]:
        """The names and the values in its body."""
        return self.function.body.names() | self.function.body.literals()

    @cached_property
    def hidden(self) -> str:
        """Why no runner collects it."""
        return self.conventions.hidden(self.function) if self.is_test else ""

    @cached_property
    def reading(self) -> "Reading":
        from reviewgate.languages.testing.reading import read  # most changes need no test followed

        return read(self.tree, self.function, following(self.function.file) or self.conventions)

    @cached_property
    def helpers(self) -> list[Function]:
        """The functions of its own file into which it was followed."""
        reached = self.reading.followed
        others = (found for found in functions_of(self.function.file) if not self.conventions.is_test(found))
        return [found for found in others if (self.path, found.line) in reached]

    @property
    def live(self) -> bool:
        """Whether it runs, on some platform at least."""
        return self.is_test and not self.hidden and all(skip.condition for skip in self.skips)

    @property
    def skips(self) -> tuple["Skip", ...]:
        return self.reading.skips

    @property
    def assertions(self) -> tuple["Assertion", ...]:
        return self.reading.assertions

    @property
    def cases(self) -> tuple[Term, ...]:
        """The rows of a parametrised or table-driven test."""
        return self.reading.rows


def may_hold_tests(file: File) -> bool:
    """A cheap look that spares parsing the other files."""
    likely = is_test(file.path) or name_of(file.path).startswith("test") or b"test" in file.utf8
    conventions = CONVENTIONS.of(file) if likely else None
    return conventions is not None and conventions.may_hold_tests(file)


def has_test_name(file: File) -> bool:
    """Whether a runner with default settings looks in a file of this name."""
    conventions = CONVENTIONS.of(file)
    return conventions is not None and conventions.has_test_name(file.path)


def is_loaded_by_runner(file: File) -> bool:
    """Whether a runner loads the file by its name alone, for every test below it."""
    conventions = CONVENTIONS.of(file)
    return conventions is not None and name_of(file.path) in conventions.loaded_files


def source_lines(file: File, numbers: Iterable[int]) -> list[int]:
    """Those of the lines that belong to no test code which stands beside the code under test."""
    inline = [test.function for test in test_code_of(file)] if may_hold_tests(file) and not is_test(file.path) else []
    spans = {(found.scopes[0].span if found.scopes else found.span) for found in inline}
    lines = [
        (file.utf8.count(b"\n", 0, file.utf8.rfind(b"\n\n", 0, a) + 1), file.utf8.count(b"\n", 0, b)) for a, b in spans
    ]
    return [number for number in numbers if not any(first <= number - 1 <= last for first, last in lines)]


def tests_of(file: File, tree: Tree | None = None) -> tuple[Test, ...]:
    """The tests of `file`, live or not. Given its `tree`, they are followed into the test code of other files."""
    return _tests(tree or _alone(file), file)


@per_tree
def _tests(tree: Tree, file: File) -> tuple[Test, ...]:
    return tuple(test for test in _test_code(tree, file) if test.is_test)


def test_code_of(file: File, tree: Tree | None = None) -> tuple[Test, ...]:
    """The tests of `file`, and the helpers, fixtures and hooks beside them."""
    return _test_code(tree or _alone(file), file)


@per_file
def _alone(file: File) -> Tree:
    return Files([file])


@per_tree
def _test_code(tree: Tree, file: File) -> tuple[Test, ...]:
    conventions = CONVENTIONS.of(file)
    if conventions is None:
        return ()
    return tuple(Test(found, conventions, tree) for found in functions_of(file) if conventions.is_test_code(found))


def is_inline_test(function: Function) -> bool:
    """Whether it is test code that stands in the file of the code under test."""
    return not is_test(function.file.path) and not source_lines(function.file, [function.line])
