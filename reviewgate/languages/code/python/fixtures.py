"""Calls a Python test as pytest or unittest would: with its rows, fixtures, set-up and tear-down."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from typing import TYPE_CHECKING

from reviewgate.languages.behaviour.terms import NULL, Term, truth
from reviewgate.languages.testing.values import (
    Class,
    Closure,
    Fields,
    Generator,
    Items,
    Keyword,
    Names,
    Value,
    keywords,
    positional,
)

if TYPE_CHECKING:
    from reviewgate.languages.testing.interpreter import Interpreter

_BEFORE = (
    *("setUpModule", "setup_module", "setUpClass", "setup_class", "setUpTestData"),
    *("setup_function", "setup_method", "setUp", "asyncSetUp"),
)
_AFTER = ("asyncTearDown", "tearDown", "teardown_method", "teardown_function")
_MOST_ROWS = 500
_FIXTURES = "fixtures that it offers"  # no variable has this name
_RECEIVER = "the instance on which its tests run"


class Call:
    """One test, with the scopes in which its fixtures are looked for, nearest first."""

    def __init__(self, run: "Interpreter", test: Closure, owner: Class | None, scopes: list[Names]) -> None:
        self.run = run
        self.test = test
        self.owner = owner
        self.scopes = [*(owner.lineage() if owner else ()), *scopes]
        self.receiver: Fields = (owner or scopes[0]).slots.setdefault(_RECEIVER, Fields(of=owner))
        self.receiver.stands_for = Term("name", "self")
        marked = [*(owner.lineage() if owner else ()), scopes[0]]
        self.marks = [*test.marks, *(mark for scope in marked for mark in self._marks(scope))]

    def _marks(self, scope: Names) -> Iterator[Term]:
        yield from scope.marks if isinstance(scope, Class) else ()
        given = scope.slots.get("pytestmark")
        for mark in given.items if isinstance(given, Items) else [given]:
            if isinstance(mark, Term):
                yield (
                    mark
                    if mark.kind == "call"
                    else self.run.workspace.placed(mark, scope.file.line_of("pytestmark") or 1)
                )

    def rows(self, wanted: list[str]) -> list[list[Value]]:
        """Every combination of the test's tables and of its fixtures' parameters. A row may end in its marks."""
        tables = [table for mark in self.marks if (table := self._table(mark)) is not None]
        for name, fixture in self._needed(wanted).items():
            given = self._options(fixture).get("params")
            if given is not None and (items := self.run.items(given)) is not None:
                tables.append([self._row([f"{name}.param"], item) for item in items])
        if not all(tables):
            self.run.void = "has no row to run for"
        combined = islice(product(*filter(None, tables)), _MOST_ROWS) if any(tables) else ()
        return [[value for row in rows for value in row] for rows in combined]

    def _table(self, mark: Term) -> list[list[Value]] | None:
        given = self.run.workspace.arguments_of(mark) if mark.last_name in ("parametrize", "expand") else []
        named = keywords(given)
        given = [*positional(given), *(named[name] for name in ("argnames", "argvalues") if name in named)]
        if mark.last_name == "expand" and given:
            given = [Term("string", ",".join(self.parameters(self.test))), given[0]]
        items = self.run.items(given[1]) if len(given) > 1 else None
        if items is None:
            return None
        listed = self.run.term(given[0])
        names = [part.text for part in listed.parts] or listed.text.replace(",", " ").split()
        indirect = self.run.term(named.get("indirect", NULL))
        names = [f"{name}.param" if str(indirect) == "true" or name in indirect.literals() else name for name in names]
        return [self._row(names, item) for item in items]

    def _row(self, names: list[str], item: Value) -> list[Value]:
        marks: list[Value] = []
        if isinstance(item, Term) and item.kind == "call" and item.last_name == "param":
            given = self.run.workspace.arguments_of(item)
            marks = [Keyword("marks", keywords(given)["marks"])] if "marks" in keywords(given) else []
            values: list[Value] | None = positional(given)
        else:
            values = [item] if len(names) == 1 else self.run.items(item)
        known = values or [self.run.index(item, Term("number", str(n))) for n in range(len(names))]
        return [*(Keyword(name, value) for name, value in zip(names, known, strict=False)), *marks]

    def parameters(self, function: Closure) -> list[str]:
        """The names that the runner must supply: those without a default."""
        listed = self.run.definition(function).parts[1:]
        names = [part.text for part in listed if part.kind == "name"]
        return names[isinstance(function.scope, Class) and not function.mark("staticmethod") :]

    def wanted(self, names: list[str]) -> list[str]:
        """The fixtures that the test gets, asked for or not."""
        everywhere = {name: value for scope in reversed(self.scopes) for name, value in self._offered(scope).items()}
        automatic = [name for name, value in everywhere.items() if truth(self._option(value, "autouse"))]
        used = [part.text for mark in self.marks if mark.last_name == "usefixtures" for part in mark.arguments]
        return [*automatic, *used, *names]

    def _offered(self, scope: Names) -> dict[str, Value]:
        """The fixtures that a file or a class defines, under the names by which tests ask for them."""
        if _FIXTURES not in scope.slots:
            marked = {
                name: value
                for name, value in scope.slots.items()
                if isinstance(value, Closure) and value.mark("fixture")
            }
            named = {name: self._options(value).get("name") for name, value in marked.items()}
            scope.slots[_FIXTURES] = {
                name if named[name] is None else self.run.term(named[name] or NULL).text: marked[name]
                for name in marked
            }
        offered: dict[str, Value] = scope.slots[_FIXTURES]
        return offered

    def _options(self, value: Value) -> dict[str, Value]:
        mark = value.mark("fixture") if isinstance(value, Closure) else None
        return keywords(self.run.workspace.arguments_of(mark)) if mark else {}

    def _option(self, value: Value, name: str) -> Term:
        return self.run.term(self._options(value).get(name, NULL))

    def _fixtures(self, name: str) -> Iterator[Closure]:
        """Those of one name, nearest first."""
        for scope in self.scopes:
            found = self._offered(scope).get(name) or self.run.workspace.imported(scope.file, name)
            if isinstance(found, Closure) and found.mark("fixture"):
                yield found

    def _needed(self, names: list[str]) -> dict[str, Closure]:
        needed: dict[str, Closure] = {}
        pending = list(names)
        while pending:
            name = pending.pop()
            if name not in needed and (found := next(self._fixtures(name), None)):
                needed[name] = found
                pending += self.parameters(found)
        return needed

    def make(self, names: list[str], row: list[Value]) -> None:
        given = keywords(row)
        teardown: list[Generator] = []
        self.run.begin()
        for hook in filter(None, map(self._hook, _BEFORE)):
            self.run.set_up((hook, self.owner), partial(self.run.apply, self._bound(hook), []))
        for name in self.wanted(names):
            self._supply(name, given, teardown, ())
        self.run.apply(self._bound(self.test), [Keyword(name, given[name]) for name in names])
        for rest in reversed(teardown):
            self.run.resume(rest, lambda value: None)
        for hook in filter(None, map(self._hook, _AFTER)):
            self.run.apply(self._bound(hook), [])

    def _bound(self, function: Closure) -> Closure:
        is_method = self.owner is not None and (function is self.test or isinstance(function.scope, Class))
        return function.bound(self.receiver) if is_method and not function.mark("staticmethod") else function

    def _hook(self, name: str) -> Closure | None:
        hook = self.owner.find(name) if self.owner else None
        hook = hook or next((scope.slots.get(name) for scope in self.scopes if not isinstance(scope, Class)), None)
        return hook if isinstance(hook, Closure) and not hook.mark("fixture") else None

    def _supply(self, name: str, given: dict[str, Value], teardown: list[Generator], asking: tuple[str, ...]) -> Value:
        """A fixture that asks for its own name gets the next one out. One from a plugin stands for itself."""
        if name == "request":
            node = Fields({"name": Term("string", self.test.term.text)})
            request = Fields(
                {"node": node, "param": given.get(f"{asking[-1] if asking else ''}.param", Term("name", "param"))}
            )
            node.stands_for, request.stands_for = Term("name", "node"), Term("name", "request")
            return given.setdefault(name, request) if not asking else request
        if name not in given:
            fixture = next(islice(self._fixtures(name), asking.count(name), None), None)
            if fixture is None:
                return given.setdefault(name, Term("name", name))
            names, alike = self.parameters(fixture), []
            if "request" in names and not _reads_its_test(self.run.definition(fixture)):
                names.remove("request")  # it then does the same for every test, and is followed once
                alike = [Keyword("request", Term("name", "request"))]
            needs = alike + [Keyword(other, self._supply(other, given, teardown, (*asking, name))) for other in names]
            step = (fixture, isinstance(fixture.scope, Class) and self.owner, *needs)
            given[name], *rest = self.run.items(self.run.set_up(step, partial(self._until_yield, fixture, needs))) or [
                NULL
            ]
            teardown += [part for part in rest if isinstance(part, Generator)]
        return given[name]

    def _until_yield(self, closure: Closure, needs: list[Keyword]) -> Items:
        """Run a fixture up to the statement that yields. This gives its value, and then what is left for later."""
        fixture = self.run.apply(self._bound(closure), [*needs])
        if not isinstance(fixture, Generator):
            return Items([fixture])
        values: list[Value] = []
        function, body = fixture.function, fixture.function.parts[0]
        end = 1 + next(n for n, part in enumerate(body.parts) if any(term.kind == "yield" for term in part.walk()))
        first, rest = (function.with_parts((body.with_parts(part),)) for part in (body.parts[:end], body.parts[end:]))
        self.run.resume(fixture._replace(function=first), values.append)
        return Items([values[0] if values else NULL, fixture._replace(function=rest)])


def _reads_its_test(fixture: Term) -> bool:
    """Whether it may take the test's name or parameter from `request`, itself or through what it hands that to."""
    terms = list(fixture.parts[0].walk())
    others = (term.parts[0] for term in terms if term.kind == "member" and term.text not in ("name", "param"))
    read = set(map(id, others))
    return any(term.dotted in ("request", "request.node") and id(term) not in read for term in terms)
