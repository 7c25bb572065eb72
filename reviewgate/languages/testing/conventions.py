"""What a language knows about its tests: which functions a runner collects, and how it calls them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from reviewgate.languages.behaviour.bodies import Bodies
from reviewgate.languages.behaviour.outline import Function, functions_of
from reviewgate.languages.behaviour.terms import NULL, Term
from reviewgate.languages.parts import Part
from reviewgate.model.filetypes import is_test
from reviewgate.model.paths import name_of
from reviewgate.model.tree import File, Tree

if TYPE_CHECKING:
    from reviewgate.languages.testing.interpreter import Interpreter
    from reviewgate.languages.testing.library import Builtin
    from reviewgate.languages.testing.marks import Skip
    from reviewgate.languages.testing.values import Class, Closure, Fields, Names, Value

_LOOKS = (
    r"(?i)e?print\w*!?|(?:console|log|logger|logging|warnings|fmt|System\.out)\.\w+"
    r"|t\.(?:Logf?|Helper|Parallel|diagnostic)"
)


class Lines:
    """Patterns for single lines, which are all that a patch without its repository shows."""

    def __init__(self, test: str, assertion: str, trivial: str, skip: str = "(?!)", focus: str = "(?!)") -> None:
        self.tests = partial(self._matching, test)  # the pattern's group is the test's name
        self.assertions = partial(self._matching, assertion)
        self.truisms = partial(self._matching, trivial)
        self.skips = partial(self._matching, skip)
        self.focuses = partial(self._matching, focus)

    @staticmethod
    def _matching(pattern: str, lines: Iterable[tuple[int, str]]) -> dict[int, str]:
        return {
            number: found[found.lastindex or 0] for number, line in lines if (found := re.match(pattern, line.strip()))
        }


class Conventions:
    """A language supplies one as `PART` in its package's `testing` module."""

    bodies: Bodies
    test_files: str  # a pattern for the paths in which a runner with default settings looks
    lines: Lines
    beside_source = False  # tests may stand in the file of the code that they test
    examples = ""  # what opens an example in documentation that a runner can check
    loaded_files: tuple[str, ...] = ()  # names of files that a runner loads for every test below them
    automatic = "(?!)"  # a pattern for the text of a definition that acts without being named by a test
    failures = "(?!)"  # a pattern for the dotted names of the calls that fail a test
    stand_ins: frozenset[str] = frozenset()  # the calls that make a mock
    listeners: frozenset[str] = frozenset()  # calls whose callback runs only if some event comes
    assigns_locally = False  # an assignment makes a variable of the function, and needs no declaration
    follows_imports = False
    constructor = ""
    rejection_handler = ""  # the method by which a promise takes one
    plain_bases: frozenset[str] = frozenset()  # library classes that give an instance no behaviour of their own
    functions: Mapping[str, "Builtin"] = {}  # by dotted name
    methods: Mapping[str, "Builtin"] = {}

    # Which functions are tests.

    def has_test_name(self, path: str) -> bool:
        return re.search(self.test_files, path) is not None

    def is_support(self, path: str) -> bool:
        """Whether the file is test code as a whole, so that its functions are followed."""
        return is_test(path) or name_of(path).startswith(("test.", "test-", "testutil", "test_util"))

    def may_hold_tests(self, file: File) -> bool:
        return self.is_support(file.path)

    def is_test_code(self, function: Function) -> bool:
        return True

    def is_test(self, function: Function) -> bool:
        raise NotImplementedError

    def hidden(self, function: Function) -> str:
        """Why a function that looks like a test is not collected; empty when it is."""
        return ""

    def needs_heir(self, function: Function) -> str:
        """The name of its class, where the test runs only for the classes that inherit it."""
        return ""

    def runs_under(self, tool: str, function: Function, tree: Tree) -> bool:
        """Whether this runner finds the test in a place where it is told to look."""
        return True

    def unlinked(self, tree: Tree, old: File, others: Iterable[File]) -> Iterator[str]:
        """The files of tests that `old` drew into the build, and none of `others` does."""
        return iter(())

    def focus(self, function: Function) -> Term | None:
        """The mark that keeps the other tests from running."""
        return None

    def lacks(self, tree: Tree, file: File, condition: Term) -> bool:
        """Whether a test's condition asks for something that the project cannot have."""
        return False

    # How a test is run.

    def run(self, run: "Interpreter", function: Function, scope: "Names") -> None:
        """Follow a function as the runner would call it. `scope` holds the top level of its file."""
        marks = [*(mark for around in function.scopes for mark in around.marks), *function.marks]
        run.skips += [skip for mark in marks for skip in self.skips_by_mark(mark)]
        spans = [around.span for around in function.scopes]
        hooks = [
            other
            for other in (functions_of(function.file) if self.is_test(function) else ())
            if other is not function and [around.span for around in other.scopes] == spans[: len(other.scopes)]
            if re.search(self.automatic, other.header)
        ]
        for row in run.table(self.rows(run, function, scope)):
            for hook in hooks:
                run.start(hook, scope, [])
            run.start(function, scope, row)

    def rows(self, run: "Interpreter", function: Function, scope: "Names") -> "list[list[Value]]":
        """The arguments of each call that the runner makes; none where it makes one call."""
        return []

    def skips_by_mark(self, mark: Term) -> Iterable["Skip"]:
        return ()

    def skips_by_call(self, call: Term, condition: Term | None) -> Iterable["Skip"] | None:
        """None for a call that is no skip. `condition` is what must hold for the call to be made."""
        return None

    def is_failure(self, term: Term) -> bool:
        """Whether a call, or a `raise` in a callback, fails the test outright."""
        if term.kind == "raise":
            return term.parts[0].last_name == "AssertionError"
        return re.fullmatch(self.failures, term.dotted) is not None

    def catches_failures(self, types: str) -> bool:
        """Whether a handler of these types takes in a failed assertion."""
        return not types

    def passes_on(self, call: Term) -> bool:
        """Whether a call that gets an error reports it to the runner."""
        return False

    def discards(self, target: Term, source: Term) -> bool:
        """Whether an assignment throws away the failures of its source."""
        return False

    def is_deferred(self, assertion: Term) -> bool:
        """Whether an assertion is only heard if it is awaited."""
        return False

    def only_looks(self, call: Term) -> bool:
        """Whether a call only logs or labels, and is no step of the test."""
        return re.fullmatch(_LOOKS, call.dotted) is not None

    def is_stand_in(self, value: Term) -> bool:
        return not self.stand_ins.isdisjoint(value.dotted.split("."))

    def replaced_by(self, run: "Interpreter", call: Term) -> Iterable[str]:
        """The names for which a call puts in a stand-in."""
        return ()

    # What the language itself does.

    def prepare(self, scope: "Names") -> None:
        """Give a file's top level the names that it has from the start."""

    def outside(self, module: str, name: str, alias: str) -> Term:
        """What an import from outside the project stands for."""
        return Term("name", name or module)

    def siblings(self, tree: Tree, file: File, name: str) -> Iterable[File]:
        """The files of test code that may supply a name without an import."""
        return ()

    def function(self, run: "Interpreter", callee: Term, arguments: "list[Value]", at: Term) -> "Value | None":
        builtin = self.functions.get(callee.dotted) if callee.kind != "call" else None
        return builtin(run, arguments) if builtin else None

    def operator(self, run: "Interpreter", sign: str, operands: "list[Value]") -> "Value | None":
        """The result of an operator that test code defines for itself."""
        return None

    def method(self, run: "Interpreter", found: "Closure", whole: "Fields | Class") -> "Value":
        return found.bound(whole)

    def is_bound(self, closure: "Closure") -> bool:
        """Whether its first parameter is taken by its receiver."""
        return False

    def receive(self, closure: "Closure", scope: "Names", arguments: "list[Value]") -> "list[Value]":
        """Hand a method its receiver, and return the arguments for its parameters."""
        return arguments

    def enter(
        self, run: "Interpreter", manager: "Value", body: "Callable[[Value], Value]", bind: "Callable[[Value], None]"
    ) -> "Value":
        """Follow a `with` block. `bind` gives its variable another value afterwards."""
        body(manager)
        return NULL


CONVENTIONS = Part[Conventions]("testing")
_FOLLOWING = Part[Conventions]("following")


def following(file: File) -> Conventions | None:
    """The conventions by which its tests are followed. Where that takes much, it is a part of its own, loaded late."""
    return _FOLLOWING.of(file) or CONVENTIONS.of(file)
