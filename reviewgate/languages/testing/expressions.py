"""Works out the expressions of test code, and binds their values to names."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from reviewgate.languages.behaviour.folding import folded, numeral
from reviewgate.languages.behaviour.terms import ITERATOR, NULL, Term, negation, operation, truth
from reviewgate.languages.testing.assertions import Assertion
from reviewgate.languages.testing.trace import Guard, Trace, bounded
from reviewgate.languages.testing.values import (
    ITEMS_SLOT,
    Class,
    Closure,
    Fields,
    Generator,
    Imported,
    Items,
    Keyword,
    Names,
    Value,
    slot_of,
)

if TYPE_CHECKING:
    from reviewgate.languages.testing.conventions import Conventions
    from reviewgate.languages.testing.interpreter import Interpreter
    from reviewgate.languages.testing.workspace import Workspace


class Expressions(Trace):
    def __init__(self, workspace: "Workspace", conventions: "Conventions") -> None:
        super().__init__()
        self.workspace = workspace
        self.conventions = conventions
        self.on_yield: Callable[[Value], object] | None = None
        self.in_callback = False
        self.loading = False  # whether this is the top level of a file or a class, and no test
        self.suites: tuple[Any, ...] = ()  # those that are being declared, in the form that the language gives them
        self.active: tuple[Term, ...] = ()

    @property
    def run(self) -> "Interpreter":
        """Itself, as a language's own functions get it."""
        return cast("Interpreter", self)

    def value(self, term: Term, scope: Names) -> Value:
        raise NotImplementedError

    def values(self, terms: tuple[Term, ...], scope: Names) -> list[Value]:
        """Arguments or items, with those that are spread taken apart where they are known."""
        found: list[Value] = []
        for term in map(_spread_outside, terms):
            value = self.value(term.parts[0] if term.kind == "spread" else term, scope)
            if term.kind != "spread":
                found.append(value)
            elif isinstance(value, Fields) and term.text:
                found += [Keyword(key.text, item) for key, item in value.pairs()]
            else:
                items = self.items(value)
                found += [term.with_parts((self.term(value),))] if items is None else items
        return found

    def items(self, value: Value) -> list[Value] | None:
        """What a loop over `value` would get; None when that is not known."""
        if isinstance(value, Generator):
            found = Items()
            self.resume(value, lambda item: self.write(found, ITEMS_SLOT, (*found.items, item)))
            return list(found.items)
        if isinstance(value, Fields) and not value.stands_for:
            return [item if value.of else key for key, item in value.pairs()]
        if not isinstance(value, Items) or (value.shared and not value.items):
            return None
        return (
            None if any(isinstance(item, Term) and item.kind == "spread" for item in value.items) else list(value.items)
        )

    def consume(self, value: Value) -> list[Value] | None:
        """The same, for a loop that takes them: an iterator has none left afterwards."""
        if isinstance(value, Term) and value.kind == "string" and "\\" not in value.text:
            return [Term("string", letter) for letter in value.text]
        items = self.items(value)
        if isinstance(value, Items) and value.kind == ITERATOR:
            self.write(value, ITEMS_SLOT, ())
        return items

    def resume(self, generator: Generator, on_yield: Callable[[Value], object]) -> None:
        raise NotImplementedError

    def lookup(self, term: Term, scope: Names) -> Value:
        holder = scope.holder_of(term.text)
        found: Value | None = holder.slots[term.text] if holder else self.workspace.imported(scope.file, term.text)
        return term if found is None else found

    def member(self, whole: Value, name: str) -> Value:
        found: Value | None = None
        if isinstance(whole, Imported):
            return self.workspace.member(whole, name)
        if isinstance(whole, Class):
            found = whole.find(name)
        elif isinstance(whole, Fields):
            found = whole.slots.get(name) or (whole.of.find(name) if whole.of else None)
            if found is None and not (whole.shared or whole.of or whole.stands_for or _is_open(whole)):
                return NULL
            if whole.shared and isinstance(found, Term) and found.is_literal:
                found = None
        elif isinstance(whole, Items) and name == "length" and not whole.shared and not _is_open(whole):
            return numeral(len(whole.items))
        if isinstance(found, Closure) and isinstance(whole, Fields | Class):
            return self.conventions.method(self.run, found, whole)
        return found if found is not None else folded(Term("member", name, (self.term(whole),)))

    def index(self, whole: Value, key: Term) -> Value:
        if key.kind == "string":
            return self.member(whole, key.text)
        if isinstance(whole, Fields) and slot_of(key) in whole.slots and not whole.shared:
            found: Value = whole.slots[slot_of(key)]
            return found
        items = self.items(whole) if isinstance(whole, Items) and not _is_open(whole) else None
        if items and key.number is not None and -len(items) <= key.number < len(items):
            item = items[int(key.number)]
            if not (isinstance(whole, Items) and whole.shared and isinstance(item, Term)):
                return item
        return folded(Term("index", "", (self.term(whole), key)))

    def operate(self, term: Term, scope: Names) -> Value:
        if term.text in ("and", "or", "??") and len(term.parts) == 2:
            return self._lazily(term, scope)
        operands = [self.value(part, scope) for part in term.parts]
        if (result := self.conventions.operator(self.run, term.text, operands)) is not None:
            return result
        left, right = operands[0], operands[-1]
        if term.text == "+" and isinstance(left, Items) and isinstance(right, Items):
            return Items(left.items + right.items)
        if term.text == "|" and isinstance(left, Fields) and isinstance(right, Fields):
            return Fields({slot_of(key): item for key, item in left.pairs() + right.pairs()})
        return folded(term.with_parts(tuple(map(self.term, operands))))

    def _lazily(self, term: Term, scope: Names) -> Value:
        left = self.value(term.parts[0], scope)
        first = self.term(left)
        decides = first if term.text != "??" else folded(operation("!=", first, NULL))
        goes_on = decides if term.text == "and" else negation(decides)
        if truth(goes_on) is False:
            with self.aside():
                self.value(term.parts[1], scope)
            return left
        with self.setting(guards=(*self.guards, Guard(goes_on)) if truth(goes_on) is None else self.guards):
            right = self.value(term.parts[1], scope)
        return right if truth(goes_on) else folded(term.with_parts((first, self.term(right))))

    def fields(self, term: Term, scope: Names) -> Fields:
        found = Fields(line=term.line)
        for part in term.parts:
            value = self.value(part.parts[-1] if part.kind in ("pair", "spread") else part, scope)
            if part.kind == "pair":
                found.slots[slot_of(self.term(self.value(part.parts[0], scope)))] = value
            elif isinstance(value, Fields) and not value.stands_for:
                found.slots |= {slot_of(key): item for key, item in value.pairs()}
            elif value != NULL:
                spread = Term("spread", "", (self.term(value),))
                found.slots[slot_of(spread)] = spread
        return found

    def bind(self, target: Term, value: Value, scope: Names, *, declares: bool = True) -> None:
        """Give a value to a name, a member, or each part of a pattern."""
        if target.kind == "name":
            here = declares or (self.conventions.assigns_locally and target.text not in scope.outer)
            self.write((None if here else scope.holder_of(target.text)) or scope, target.text, bounded(value))
        elif target.kind == "assign":
            given = not (isinstance(value, Term) and str(value) == "null")
            self.bind(target.parts[0], value if given else self.value(target.parts[1], scope), scope, declares=declares)
        elif target.kind == "list":
            self._unpack(target, value, scope, declares)
        elif target.kind == "map":
            taken = {part.parts[0].text for part in target.parts if part.kind == "pair"}
            for part in target.parts:
                if part.kind == "pair":
                    self.bind(part.parts[1], self.member(value, part.parts[0].text), scope, declares=declares)
                elif part.kind == "spread":
                    rest = value.pairs() if isinstance(value, Fields) else None
                    kept = {slot_of(key): item for key, item in rest or () if key.text not in taken}
                    others = Term("call", "", (Term("name", "rest"), self.term(value)))
                    self.bind(part.parts[0], others if rest is None else Fields(kept), scope, declares=declares)
        elif target.kind in ("member", "index"):
            key = Term("string", target.text) if target.kind == "member" else self.value(target.parts[1], scope)
            self.store(self.value(target.parts[0], scope), self.term(key), value)

    def _unpack(self, target: Term, value: Value, scope: Names, declares: bool) -> None:
        items = None if isinstance(value, Items) and _is_open(value) else self.consume(value)
        whole = self.term(value) if items is None else NULL
        if items is None and self.conventions.assigns_locally and all(part.kind != "spread" for part in target.parts):
            self.implied.append(
                Assertion(target, "equals", Term("member", "length", (whole,)), numeral(len(target.parts)))
            )
        for position, part in enumerate(target.parts):
            item: Value = folded(Term("index", "", (whole, numeral(position))))
            if part.kind == "spread":
                rest = Term("slice", "", (whole, numeral(position), NULL, NULL))
                item = rest if items is None else Items(items[position:])
            elif items is not None:
                item = items[position] if position < len(items) else NULL
            self.bind(part.parts[0] if part.kind == "spread" else part, item, scope, declares=declares)

    def store(self, whole: Value, key: Term, value: Value) -> None:
        if isinstance(whole, Fields | Class):
            self.write(whole, slot_of(key), bounded(value))
        elif isinstance(whole, Items) and key.number is not None and 0 <= key.number < len(whole.items):
            position = int(key.number)
            self.write(whole, ITEMS_SLOT, (*whole.items[:position], value, *whole.items[position + 1 :]))
        else:
            given = self.term(value)
            self.share(whole)
            self.steps.append(Term("assign", "", (folded(Term("index", "", (self.term(whole), key))), given)))
            if isinstance(whole, Imported) or given.kind == "function" or self.conventions.is_stand_in(given):
                self.replace(key.text)

    def replace(self, name: str) -> None:
        if not self.void and self.trail:
            self.replaced.setdefault(name, self.trail[-1])


def _spread_outside(term: Term) -> Term:
    """Python's grammar takes `*f(a)` in a list for a call of `*f`."""
    inner = _spread_outside(term.parts[0]) if term.kind in ("call", "member", "index") else NULL
    is_inside = inner.kind == "spread"
    return inner.with_parts((term.with_parts((*inner.parts, *term.parts[1:])),)) if is_inside else term


def _is_open(value: Items | Fields) -> bool:
    """Whether it may hold more, or less, than it shows."""
    items = value.items if isinstance(value, Items) else value.slots.values()
    return any(isinstance(item, Term) and item.kind in ("spread", "when") for item in items)
