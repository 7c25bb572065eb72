"""Follows test code without running it, statement by statement, to learn what a test finally demands."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from reviewgate.languages.behaviour.folding import folded, joined, numeral
from reviewgate.languages.behaviour.outline import Function
from reviewgate.languages.behaviour.terms import ITERATOR, NULL, TRUE, Term, negation, operation, truth
from reviewgate.languages.testing.calls import Calls
from reviewgate.languages.testing.marks import UNAWAITED, UNREACHED
from reviewgate.languages.testing.matchers import from_call, from_unknown, unfinished
from reviewgate.languages.testing.trace import SWALLOWED
from reviewgate.languages.testing.values import (
    ITEMS_SLOT,
    Closure,
    Fields,
    Generator,
    Items,
    Keyword,
    Names,
    Value,
    slot_of,
)

MOST_ROWS = 500  # a longer table is followed once, for any of its rows
_MOST_TURNS = 20  # the same for a loop that counts


class Interpreter(Calls):
    rehearsing = False

    def start(self, function: Function, scope: Names, arguments: list[Value]) -> None:
        """Call a function as a runner does. A parameter that gets no value stands for itself."""
        closure = Closure(function.definition, scope)
        self.apply(closure, [*arguments, *self.unknown_arguments(closure)[len(arguments) :]])

    def table(self, rows: Sequence[list[Value]]) -> Iterator[list[Value]]:
        """Each row in turn, as a test of its own; one empty row where there is no table."""
        for row in rows[:MOST_ROWS] or [[]]:
            mark, values = self.mark, [value.value if isinstance(value, Keyword) else value for value in row]
            with self.aside(), self.setting(assertions=[]):
                shown = self.term(Items(values))
            shown = shown._replace(line=next((term.line for term in shown.walk() if term.line), 0))
            self.rows += [shown] if row else []
            with self.setting(
                row=shown if row else self.row, steps=list(self.steps), guards=self.guards, void=self.void
            ):
                yield row
                self.finished += self.steps
            self.undo(mark)

    def begin(self) -> None:
        """A test starts here, in the state that the loading of its files left."""
        self.set_ups = None if self.void or self.guards else self.workspace.set_ups.setdefault(self.row is None, {})

    def value(self, term: Term, scope: Names) -> Value:
        self.spend()
        handler = _HANDLERS.get(term.kind)
        if handler:
            return handler(self, term, scope)
        if not term.parts or (self.loading and term.kind == "other"):
            return term
        return folded(term.with_parts(tuple([self.term(self.value(part, scope)) for part in term.parts])))

    def block(self, term: Term, scope: Names) -> Value:
        self._hoist(term, scope)
        value: Value = NULL
        for position, statement in enumerate(term.parts):
            if self.left:
                with self.aside():
                    self.block(term.with_parts(term.parts[position:]), scope)
                break
            value = self._statement(statement, scope)
        return value

    def _hoist(self, block: Term, scope: Names) -> None:
        """A function may be called above its definition. Which of several overloads is meant is not worked out."""
        functions = [part for part in block.parts if part.kind in ("unread", "function") and part.text]
        names = [function.text for function in functions]
        for function in functions:
            is_one = self.conventions.bodies.redefines or names.count(function.text) == 1
            if is_one and self.workspace.is_test_code(scope.file, function):
                self.write(scope, function.text, Closure(function, scope))

    def _statement(self, statement: Term, scope: Names) -> Value:
        if statement.kind in ("unread", "function") and statement.text:
            if self.conventions.assigns_locally:
                self.write(scope, statement.text, Closure(statement, scope))
            return NULL
        first, awaits, trail = len(self.assertions), self.awaits, self.trail
        here = (scope.file.path, statement.line)
        self.trail = (*trail[: len(trail) - (len(trail) >= len(self.active) > 0)], here)
        value = self.value(statement, scope)
        if isinstance(value, Items) and value.kind == ITERATOR and statement.kind in ("call", "collect"):
            self.silence(first, UNREACHED)  # nothing takes its items, so they are never made
        elif isinstance(value, Term) and statement.kind in ("call", "member"):
            if found := unfinished(value) or (from_call(value) if statement.kind == "member" else []):
                self.demand(found)
            elif self.calls and self.calls[-1] is value:
                self.demand(from_unknown(value))
                self.steps.append(value)
        if statement.kind == "call" and statement.text != "await" and self.awaits > awaits:
            awaits += sum(call.text == "await" for call in statement.calls())
            self.silence(first, UNAWAITED, lambda found: found.awaits > awaits)
            self.awaits = awaits
        self.trail = trail
        return value

    def attribute(self, term: Term, scope: Names) -> Value:
        """A method of a list that is taken as a value, as `calls.append` is, becomes a function that calls it."""
        whole = self.value(term.parts[0], scope)
        if not isinstance(whole, Items) or term.text not in self.conventions.methods:
            return self.member(whole, term.text)
        inner, given = Names(scope.file), Term("name", "given")
        inner.slots["list"] = whole
        call = Term("call", "", (term.with_parts((Term("name", "list"),)), given), term.line)
        return Closure(Term("function", "", (Term("block", "", (call,)), given), term.line), inner)

    def assign(self, term: Term, scope: Names) -> Value:
        target, source = term.parts
        first = len(self.assertions)
        if term.text in ("", "declare"):
            value = target if source == target else self.value(source, scope)
        else:
            value = self.operate(operation(term.text, target, source), scope)
        if self.conventions.discards(target, source):
            self.silence(first, SWALLOWED)
        self.bind(target, value, scope, declares=term.text == "declare")
        return value

    def branch(self, term: Term, scope: Names) -> Value:
        condition, then, *otherwise = term.parts
        holds = self.term(self.value(condition, scope))
        other = otherwise[0] if otherwise else NULL
        return self.either(holds, partial(self.value, then, scope), partial(self.value, other, scope))

    def switch(self, term: Term, scope: Names) -> Value:
        subject = self.term(self.value(term.parts[0], scope))

        def from_case(position: int) -> Value:
            if position == len(term.parts):
                return NULL
            labels, body = term.parts[position].parts
            given = [self.term(self.value(label, scope)) for label in labels.parts if label.text != "_"]
            tests = [label if subject.kind == "pass" else folded(operation("==", subject, label)) for label in given]
            body = body.with_parts(tuple(part for part in body.parts if part.kind != "break"))
            holds = joined("or" if tests else "and", tests)
            return self.either(holds, lambda: self.block(body, scope), lambda: from_case(position + 1))

        return from_case(1)

    def loop(self, term: Term, scope: Names) -> Value:
        first, second, body, *otherwise = term.parts
        base, broke = len(self.guards), False

        def turn(item: Value) -> Value:
            inner = scope if self.conventions.assigns_locally else Names(scope.file, scope)
            self.bind(first, item, inner)
            return self.block(body, inner)

        if term.text == "while":
            self._repeat(first, body, second, scope)
        elif _is_count(source := self.value(second, scope)) and term.text == "pairs":  # Go's `for i := range n`
            counter = next(iter(first.parts), Term("name", "the turn"))
            self.block(Term("block", "", (Term("assign", "declare", (counter, numeral(0))),)), scope)
            step = Term("block", "", (Term("assign", "+", (counter, numeral(1))),))
            self._repeat(Term("op", "<", (counter, second)), body, step, scope)
        else:
            self.each(source, turn, pairs=term.text == "pairs")
        if self.left == "break":
            self.left, broke = "", True
        if otherwise and not broke and not self.left:
            self.block(otherwise[0], scope)
        self.guards = (*self.guards[:base], *(guard for guard in self.guards[base:] if guard.until == "return"))
        return NULL

    def each(self, source: Value, turn: Callable[[Value], Value], *, pairs: bool = False) -> None:
        """Take one turn for each item of a table that is known, and else one turn for any item."""
        items = self.consume(source)
        if items is None or len(items) > MOST_ROWS:
            whole = self.term(source)
            item: Value = Term("each", "", (whole,))
            item = Items([Term("position", "", (whole,)), item]) if pairs else item
            self._turn(partial(self.either, Term("some", "", (whole,)), partial(turn, item), lambda: NULL))
            return
        if pairs:
            keyed = (
                source.pairs()
                if isinstance(source, Fields)
                else zip(map(numeral, range(len(items))), items, strict=True)
            )
            items = [Items(pair) for pair in keyed]
        if not items:
            with self.aside():
                turn(Term("name", "nothing"))
        for item in items:
            if self.left:
                break
            known = len(self.assertions)
            row = self.term(item) if isinstance(item, Items | Fields | Term) else None
            with self.setting(row=row or self.row, void=self.void):
                self._turn(partial(self._take, item, turn))
            self.rows += [row] if row and len(self.assertions) > known else []

    def _take(self, item: Value, turn: Callable[[Value], Value]) -> Value:
        if isinstance(item, Term) and item.kind == "when":
            return self.either(item.parts[0], partial(self._take, item.parts[1], turn), lambda: NULL)
        return turn(item)

    def _turn(self, run: Callable[[], object]) -> None:
        base = len(self.guards)
        run()
        self.guards = (*self.guards[:base], *(guard for guard in self.guards[base:] if guard.until != "continue"))
        self.left = "" if self.left == "continue" else self.left

    def _repeat(self, condition: Term, body: Term, step: Term, scope: Names) -> None:
        def turn() -> Value:
            self._turn(lambda: self.block(body, scope))
            return NULL if self.left else self.block(step, scope)

        for count in range(_MOST_TURNS):
            holds = self.term(self.value(condition, scope))
            if truth(holds) is None or condition.kind == "constant":
                self.either(Term("some", "", (holds,)) if truth(holds) is not False else holds, turn, lambda: NULL)
                return
            if self.left or (count and not truth(holds)):
                return
            self.either(holds, turn, lambda: NULL)

    def collect(self, term: Term, scope: Names) -> Value:
        found = Fields() if term.text == "map" else Items(kind=term.text * (term.text != "list"))

        def add(value: Value) -> None:
            if isinstance(found, Items):
                self.write(found, ITEMS_SLOT, (*found.items, value))
            elif isinstance(value, Items):
                self.write(found, slot_of(self.term(value.items[0])), value.items[1])

        with self.setting(on_yield=add):
            self.value(term.parts[0], Names(scope.file, scope))
        return found

    def attempt(self, term: Term, scope: Names) -> Value:
        catches = [part for part in term.parts if part.kind == "catch"]
        blocks = {part.text: part for part in term.parts[1:] if part.kind == "block"}

        def handler(position: int) -> Callable[[Term], Value]:
            def handle(error: Term) -> Value:
                for name in catches[position].parts[1:]:
                    self.bind(name, error, scope)
                return self.block(catches[position].parts[0], scope)

            return handle

        def guarded(count: int) -> Value:
            if count == 0:
                return self.block(term.parts[0], scope)
            after = partial(self.block, blocks["else"], scope) if "else" in blocks and count == 1 else None
            return self.catching(partial(guarded, count - 1), catches[count - 1].text, handler(count - 1), after)

        first = len(self.assertions)
        value = guarded(len(catches))
        if "finally" in blocks:
            with self.setting(left=""):
                last = len(self.assertions)
                self.block(blocks["finally"], scope)
                if self.left:  # leaving from there discards the failure
                    self.silence(first, SWALLOWED, lambda found: found in self.assertions[first:last])
        return value

    def invoke(self, term: Term, scope: Names) -> Value:
        """`promise.catch(handler)` is a `try` in other words."""
        target, first, awaits = term.parts[0], len(self.assertions), self.awaits
        is_try = target.kind == "member" and target.text == self.conventions.rejection_handler and len(term.parts) == 2

        def handle(error: Term) -> Value:
            self.awaits += 1
            return self.apply(self.value(term.parts[1], scope), [error])

        body = partial(self.value, target.parts[0], scope) if is_try else None
        value = self.catching(body, "", handle, None) if body else self.call(term, scope)
        if term.text == "await":  # whatever it waited for is over
            self.settle(first, awaits + 1)
        return value

    def catching(
        self, body: Callable[[], Value], types: str, handle: Callable[[Term], Value], after: Callable[[], Value] | None
    ) -> Value:
        """Follow `body` under a handler of `types`. Its assertions are silent unless the handler passes them on."""
        if self.rehearsing:
            return body()
        caught, first = self.caught(body, types), len(self.assertions)

        def unharmed() -> Value:
            value = body()
            if self.conventions.catches_failures(types):
                self.silence(first, SWALLOWED)
                self.swallowed[f"{caught.line} {caught}"] = range(first, len(self.assertions))
            return after() if after and not self.left else value

        def harmed() -> Value:
            known, calls = len(self.assertions), len(self.calls)
            error = Term("error", "", caught.parts)
            value = handle(error)
            if any(not found.void and found.relation not in ("truthy", "present") for found in self.assertions[known:]):
                self.hear(caught, "raises")
            if any(error in call.arguments and self.conventions.passes_on(call) for call in self.calls[calls:]):
                self.hear(caught)
            return value

        return self.either(negation(caught), unharmed, harmed)

    def caught(self, body: Callable[[], object], types: str = "") -> Term:
        with self.setting(rehearsing=True):
            return Term("caught", types, (self.last_call(body),), self.trail[-1][1] if self.trail else 0)

    def within(self, term: Term, scope: Names) -> Value:
        item, *rest = term.parts
        if not rest:
            return self.block(item, scope)
        target, source = item.parts if item.kind == "assign" else (NULL, item)

        def body(given: Value) -> Value:
            self.bind(target, given, scope)
            return self.within(term.with_parts(tuple(rest)), scope)

        manager = self.value(source, scope)
        if isinstance(manager, Generator):
            self.resume(manager, body)
            return NULL
        return self.conventions.enter(self, manager, body, lambda given: self.bind(target, given, scope))

    def leave(self, term: Term, scope: Names) -> Value:
        if term.kind == "return":
            self.returns.append((self.guards, self.value(term.parts[0], scope) if term.parts else NULL))
        self.left = term.kind
        return NULL

    def throw(self, term: Term, scope: Names) -> Value:
        with self.setting(calls=[]):
            error = self.term(self.value(term.parts[0], scope)) if term.parts else NULL
        if self.conventions.skips_by_call(error, None) is not None:
            return NULL if error.kind == "call" else self.unfollowed(error, [], term)
        if not self.in_callback or error.kind == "error" or self.conventions.is_failure(term.with_parts((error,))):
            self.fail(term.with_parts((error.with_parts(error.parts[:1]),)))
        return NULL

    def check(self, term: Term, scope: Names) -> Value:
        if term.parts:
            value = self.value(term.parts[0], scope)
            condition = TRUE if isinstance(value, Closure) else self.term(value)
            if truth(condition) is False and self.guards:
                self.fail(term.with_parts((condition,)))
            else:
                self.require(condition, term.with_parts((condition,)))
        return NULL

    def give(self, term: Term, scope: Names) -> Value:
        value = self.value(term.parts[0], scope) if term.parts else NULL
        if self.on_yield:
            self.on_yield(value)
        return NULL

    def cut(self, term: Term, scope: Names) -> Value:
        whole, *rest = self.values(term.parts, scope)
        return self.slice(whole, [self.term(bound) for bound in rest])

    def slice(self, whole: Value, bounds: list[Term]) -> Value:
        items = self.items(whole) if isinstance(whole, Items) else None
        numbers = [None if bound.number is None else int(bound.number) for bound in bounds]
        if items is None or numbers[2] == 0 or any(b.number is None and str(b) != "null" for b in bounds):
            return Term("slice", "", (self.term(whole), *bounds))
        return Items(items[slice(*numbers)])


def _outer(self: Interpreter, term: Term, scope: Names) -> Value:
    scope.outer |= term.names()
    return NULL


_HANDLERS: dict[str, Callable[[Interpreter, Term, Names], Value]] = {
    "name": Interpreter.lookup,
    "key": lambda self, term, scope: term._replace(kind="string"),
    "member": Interpreter.attribute,
    "index": lambda self, term, scope: self.index(
        self.value(term.parts[0], scope), self.term(self.value(term.parts[1], scope))
    ),
    "slice": Interpreter.cut,
    "call": Interpreter.invoke,
    "keyword": lambda self, term, scope: Keyword(term.text, self.value(term.parts[0], scope)),
    "op": Interpreter.operate,
    "list": lambda self, term, scope: Items(self.values(term.parts, scope), term.text, term.line),
    "pair": lambda self, term, scope: Items([self.value(part, scope) for part in term.parts]),
    "map": Interpreter.fields,
    "collect": Interpreter.collect,
    "block": Interpreter.block,
    "assign": Interpreter.assign,
    "function": lambda self, term, scope: Closure(term, scope),
    "unread": lambda self, term, scope: Closure(term, scope),
    "class": Interpreter.define,
    "decorated": Interpreter.decorate,
    "if": Interpreter.branch,
    "switch": Interpreter.switch,
    "try": Interpreter.attempt,
    "with": Interpreter.within,
    "loop": Interpreter.loop,
    "return": Interpreter.leave,
    "break": Interpreter.leave,
    "continue": Interpreter.leave,
    "raise": Interpreter.throw,
    "assert": Interpreter.check,
    "yield": Interpreter.give,
    "outer": _outer,
}


def _is_count(value: Value) -> bool:
    return isinstance(value, Term) and (value.kind == "number" or value.last_name == "length")
