"""Follows the calls of test code into its functions and classes. Any other call becomes a term."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from reviewgate.languages.behaviour.folding import joined
from reviewgate.languages.behaviour.outline import definition_of
from reviewgate.languages.behaviour.terms import NULL, Term
from reviewgate.languages.testing.assertions import Assertion, from_condition
from reviewgate.languages.testing.expressions import Expressions
from reviewgate.languages.testing.marks import SKIPPED, UNREACHED, Skip
from reviewgate.languages.testing.matchers import from_call
from reviewgate.languages.testing.trace import Guard
from reviewgate.languages.testing.values import (
    TERM_SLOT,
    Class,
    Closure,
    Fields,
    Generator,
    Imported,
    Items,
    Keyword,
    Names,
    Value,
    keywords,
    positional,
)

_DEEPEST = 12  # calls inside one another
_RECURSION = 2


class Calls(Expressions):
    def call(self, term: Term, scope: Names) -> Value:
        target = term.parts[0]
        receiver = self.value(target.parts[0], scope) if target.kind == "member" else None
        arguments = self.values(term.parts[1:], scope)
        method = self.conventions.methods.get(target.text) if receiver is not None else None
        is_own = isinstance(receiver, Imported | Class) or (
            isinstance(receiver, Fields) and bool(receiver.of or receiver.stands_for or target.text in receiver.slots)
        )
        result = method(self.run, [receiver, *arguments]) if method and receiver is not None and not is_own else None
        if result is None:
            if isinstance(receiver, Items | Fields) and not is_own:
                self.share(receiver)
            callee = self.value(target, scope) if receiver is None else self.member(receiver, target.text)
            result = self.apply(callee, arguments, term)
        return result

    def apply(self, callee: Value, arguments: list[Value], at: Term = NULL) -> Value:
        if isinstance(callee, Closure):
            return self._follow(callee, arguments, at)
        if isinstance(callee, Class | Fields) and (made := self._construct(callee, arguments)) is not None:
            return made
        name = self.term(callee)
        if name.kind == "if":
            first, second = (partial(self.apply, option, arguments, at) for option in name.parts[1:])
            return self.either(name.parts[0], first, second)
        known = self.conventions.function(self.run, name, arguments, at)
        return self.unfollowed(name, arguments, at) if known is None else known

    def _construct(self, callee: Class | Fields, arguments: list[Value]) -> Value | None:
        """An instance of a class whose bases are all known, or a call of such an instance."""
        if isinstance(callee, Fields):
            method = self.member(callee, "__call__") if callee.of else None
            return self.apply(method, arguments) if isinstance(method, Closure) else None
        outside = [base for owner in callee.lineage() for base in owner.bases if not isinstance(base, Class | Keyword)]
        if any(self.term(base).last_name not in self.conventions.plain_bases for base in outside):
            return None
        made = Fields(of=callee)
        if isinstance(start := self.member(made, self.conventions.constructor), Closure):
            self.apply(start, arguments)
            return made
        declared = {name: value for owner in reversed(callee.lineage()) for name, value in owner.slots.items()}
        fields = {name: value for name, value in declared.items() if not isinstance(value, Closure)}
        return Fields(fields | dict(zip(fields, positional(arguments), strict=False)) | keywords(arguments), callee)

    def unfollowed(self, callee: Term, arguments: list[Value], at: Term = NULL) -> Term:
        """A call of the code under test or of a library, which may be an assertion, a failure or a skip."""
        name = callee.last_name
        listener = [Guard(Term("called back", name))] if name in self.conventions.listeners else []
        first, done = len(self.assertions), len(self.steps)
        with self.setting(guards=(*self.guards, *listener)):
            call = Term("call", "", (callee, *map(self.term, arguments), *self._times(callee)), at.line, at.end_line)
        self.workspace.arguments[id(call)] = call, arguments
        if self.conventions.is_failure(call):
            self.fail(call)
        elif (skips := self.conventions.skips_by_call(call, self.condition)) is not None:
            self.skip(skips)
        elif found := from_call(call):
            if found[0].relation == "raises":  # what follows the step that raises never runs
                self.silence(first, UNREACHED, lambda inner: len(inner.steps) > done)
            elif found[0].subject.kind == "function" and found[0].relation in ("truthy", "present", "type"):
                self.silence(first, UNREACHED)  # the function is looked at, and not called
            self.awaits += self.conventions.is_deferred(call)
            self.demand(found)
            if found[0].relation == "raises" and not call.dotted.startswith("expect"):
                return Term("error", "", (found[0].subject,))
        elif not self.conventions.only_looks(call):
            self.calls.append(call)
            for name in self.conventions.replaced_by(self.run, call):
                self.replace(name)
            for argument in arguments:
                self._hand_over(argument)
        return call

    def _times(self, callee: Term) -> Iterator[Term]:
        """An object asks its fake clock at every call, so a time that the test has set since is one more input."""
        for clock in self.clocks:
            if (given := clock.slots.get(TERM_SLOT)) and str(given) in str(callee):
                with self.aside():
                    now = self.term(self.apply(clock, []))
                if now.kind == "number" and now.text != given.parts[0].text:
                    yield Term("keyword", "time", (now,))

    def skip(self, skips: Iterable[Skip]) -> None:
        """In a subtest or a row, a skip only reaches as far as that does."""
        for skip in skips if not self.void else ():
            if skip.condition is None and (self.row or self.in_callback):
                self.void = SKIPPED
            else:
                self.skips.append(skip._replace(trail=self.trail))

    def _hand_over(self, value: Value) -> None:
        """Code that gets an object of the tests' own may call any of its methods."""
        owner = value.of if isinstance(value, Fields) and not (value.shared or value.stands_for) else value
        for name, method in owner.slots.items() if isinstance(owner, Class) else ():
            if isinstance(value, Fields) and name != self.conventions.constructor and isinstance(method, Closure):
                method = self.member(value, name)  # so that what it records is the object's
            if isinstance(method, Closure):
                self.called_back(method)
        self.share(value)

    @property
    def condition(self) -> Term | None:
        """What must hold for this point to be reached."""
        conditions = [guard.condition for guard in self.guards if guard.condition.kind != "some"]
        return joined("and", conditions) if conditions else None

    def demand(self, found: list[Assertion], guards: tuple[Guard, ...] | None = None) -> None:
        if not self.conventions.bodies.has_truthiness:  # there, a condition is true or false and nothing else
            found = [assertion._replace(slack=None) if not assertion.expected else assertion for assertion in found]
        super().demand(
            [assertion._replace(in_callback=True) for assertion in found] if self.in_callback else found, guards
        )

    def require(self, condition: Value, at: Term) -> None:
        self.demand(from_condition(at, self.term(condition)))

    def definition(self, closure: Closure) -> Term:
        return definition_of(closure.scope.file, closure.term) if closure.term.kind == "unread" else closure.term

    def _follow(self, closure: Closure, arguments: list[Value], at: Term) -> Value:
        function = self.definition(closure)
        if len(self.active) > _DEEPEST or sum(other is function for other in self.active) >= _RECURSION:
            return self.unfollowed(Term("name", function.text), arguments, at)
        self.followed.add((closure.scope.file.path, function.line))
        scope = Names(closure.scope.file, closure.scope)
        self._pass(function.parts[1:], self.conventions.receive(closure, scope, arguments), scope)
        return Generator(function, scope) if self.workspace.yields(function) else self._run(function, scope)

    def _pass(self, parameters: tuple[Term, ...], arguments: list[Value], scope: Names) -> None:
        given, named = positional(arguments), keywords(arguments)
        for parameter in parameters:
            target = parameter.parts[0] if parameter.kind in ("assign", "spread") else parameter
            if parameter.kind == "spread":
                self.bind(target, Fields(dict(named)) if parameter.text else Items(given), scope)
                given = []
            elif target.text in named and target.kind == "name":
                self.bind(target, named.pop(target.text), scope)
            elif given and self.conventions.assigns_locally:  # there, a null that is passed takes no default
                self.bind(target, given.pop(0), scope)
            else:
                self.bind(parameter, given.pop(0) if given else NULL, scope)

    def _run(self, function: Term, scope: Names) -> Value:
        base = len(self.guards)
        with self.setting(guards=self.guards, left="", returns=[], active=(*self.active, function), row=self.row):
            last = self.value(function.parts[0], scope)
            last = last if self.conventions.bodies.ends_in_result else NULL
            result = self.returns.pop()[1] if self.left and self.returns else last
            for guards, value in reversed(self.returns):
                conditions = [guard.condition for guard in guards[base:] if not guard.until]
                result = self.choose(joined("and", conditions), value, result) if conditions else value
        return result

    def resume(self, generator: Generator, on_yield: Callable[[Value], object]) -> None:
        """Run a generator to its end. What takes its values goes on as the code around it would."""
        outer: dict[str, Any] = {"on_yield": self.on_yield, "returns": self.returns, "trail": self.trail}
        left = ""

        def taken(value: Value) -> None:
            nonlocal left
            with self.setting(left="", **outer):
                on_yield(value)
                left = self.left

        with self.setting(on_yield=taken):
            self._run(generator.function, generator.scope)
        self.left = left

    def unknown_arguments(self, function: Closure) -> list[Value]:
        parameters = self.definition(function).parts[1 + self.conventions.is_bound(function) :]
        targets = [part.parts[0] if part.kind == "assign" else part for part in parameters if part.kind != "spread"]
        return [Term("name", target.text or "given") for target in targets]

    def called_back(self, function: Closure | Generator) -> Term:
        """A function that other code gets is taken to be called once, with values of which nothing is known."""
        if isinstance(function, Generator):
            return Term("call", "", (Term("name", function.function.text),))
        if TERM_SLOT not in function.slots:
            self.write(function, TERM_SLOT, Term("function", ""))
            unknown, known = self.unknown_arguments(function), len(self.steps)
            first, calls, skips, awaits = len(self.assertions), len(self.calls), len(self.skips), self.awaits
            with self.setting(in_callback=True, awaits=awaits, void=self.void, steps=list(self.steps)):
                result = self.either(
                    Term("some", function.term.text or "call"), lambda: self.apply(function, unknown), lambda: NULL
                )
                steps = self.steps[known:]
            self.settle(first, awaits)
            self.skips = self.skips[:skips] if self.loading else self.skips
            given = self.term(result)
            given = given.parts[1] if given.kind == "if" and given.parts[0].kind == "some" else given
            self.clocks += [function] * (given.kind == "number" and not unknown and len(self.calls) == calls)
            last = self.calls[-1] if given == NULL and len(self.calls) > calls else given
            last = steps[-1] if steps and given == NULL and len(self.assertions) > first else last
            self.write(function, TERM_SLOT, Term("function", "", (last, *(step for step in steps if step is not last))))
        term: Term = function.slots[TERM_SLOT]
        return term

    def define(self, term: Term, scope: Names) -> Value:
        found = Class(term.text, self.values(term.parts[0].parts, scope), scope)
        with self.setting(loading=True):
            self.value(term.parts[1], found)
        self.write(scope, term.text, found)
        return found

    def decorate(self, term: Term, scope: Names) -> Value:
        definition, *decorators = term.parts
        value = self.value(definition, scope)
        for decorator in reversed(decorators):
            with self.setting(trail=(*self.trail[:-1], (scope.file.path, decorator.line)), calls=[], steps=[]):
                wrapper = self.value(decorator, scope)
            marks = value.marks if isinstance(value, Closure | Class) else ()
            if isinstance(wrapper, Closure | Class | Fields):
                value = self.apply(wrapper, [value], decorator)
                added: tuple[Term, ...] = ()
                while isinstance(value, Term) and value.kind == "call" and value.arguments:  # it applied a library's
                    added += (self.workspace.placed(value.parts[0], decorator.line),)
                    value = self.workspace.arguments_of(value)[0]
            else:
                mark = self.term(wrapper)
                added = (self.workspace.placed(mark, decorator.line),)
                if not (self.loading or self.conventions.only_looks(mark)):
                    self.steps.append(self.unfollowed(mark, [value], decorator))
            if isinstance(value, Closure | Class):
                value.marks = tuple(dict.fromkeys((*value.marks, *marks, *added)))
        self.write(scope, definition.text, value)
        return value
