"""What is known while a test is followed: the conditions on the way, and what it has done and demanded so far."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice, takewhile
from operator import is_not
from typing import Any, NamedTuple
from zlib import crc32

from reviewgate.languages.behaviour.folding import choice, joined
from reviewgate.languages.behaviour.terms import NULL, SHARED, Term, negation, truth
from reviewgate.languages.testing.assertions import Assertion, from_condition
from reviewgate.languages.testing.marks import UNREACHED, Skip
from reviewgate.languages.testing.values import (
    ITEMS_SLOT,
    SHARED_SLOT,
    Class,
    Closure,
    Fields,
    Generator,
    Holder,
    Imported,
    Items,
    Keyword,
    Value,
)

SWALLOWED = "is swallowed by a handler"
_BUDGET = 100_000  # terms that one test may cost
_LARGEST = 1000  # terms in one variable; a larger value is known only by a digest
_ABSENT: Any = object()
_RECORDS = ("calls", "skips", "implied", "rows", "replaced", "followed", "clocks")

_Writes = dict[tuple[Holder, Any], Any]


class TooLongError(Exception):
    """The test costs more than its budget."""


class Guard(NamedTuple):
    condition: Term
    until: str = ""  # return, break or continue, when the other case left that way


class SetUp(NamedTuple):
    """What one step of a test's set-up did, and the steps that have been seen to follow it."""

    value: Value
    writes: _Writes
    records: dict[str, Any]  # what it added to the trace, by the name of the attribute
    assertions: list[Assertion]  # those that are of no row of its own have none
    awaits: int  # how often it waits; its assertions count from its start too
    following: "dict[Hashable, SetUp]"


class Trace:
    def __init__(self) -> None:
        self.assertions: list[Assertion] = []
        self.implied: list[Assertion] = []
        self.skips: list[Skip] = []
        self.calls: list[Term] = []  # of code that is not followed
        self.steps: list[Term] = []  # those of them that are made for their effect, and writes to such code's values
        self.finished: list[Term] = []  # the steps of the rows that are over
        self.rows: list[Term] = []  # of the tables that it runs over
        self.replaced: dict[str, tuple[str, int]] = {}  # the names that got a stand-in, and where
        self.followed: set[tuple[str, int]] = set()  # the path and line of each function that was called
        self.clocks: list[Closure] = []  # callbacks that take nothing and give a number
        self.guards: tuple[Guard, ...] = ()
        self.void = ""  # why a failure here would not be heard
        self.left = ""  # return, break or continue, once this path has certainly left
        self.returns: list[tuple[tuple[Guard, ...], Value]] = []
        self.failed = False  # whether this path fails the test
        self.row: Term | None = None
        self.trail: tuple[tuple[str, int], ...] = ()  # the path and line of each statement that is under way
        self.awaits = 0
        self.swallowed: dict[str, range] = {}  # the assertions that each `caught` term takes in
        self.set_ups: dict[Hashable, SetUp] | None = None  # the known next steps, while the set-up is a known one
        self._journal: list[tuple[Holder, Any, Any]] = []
        self.spent = 0
        self._open: set[int] = set()

    def inherit(self, loading: "Trace") -> None:
        """Take over what the loading of a file did to every test that it reaches."""
        self.skips += loading.skips
        self.replaced |= loading.replaced

    def set_up(self, step: Hashable, follow: Callable[[], Value]) -> Value:
        """Follow a fixture or a hook only once for all the tests that reach it by the same steps."""
        known = self.set_ups
        if known is None:
            return follow()
        if (found := known.get(step)) is None:
            void, awaits, steps, made, mark = self.void, self.awaits, len(self.steps), len(self.assertions), self.mark
            fresh: dict[str, Any] = {name: type(getattr(self, name))() for name in _RECORDS}
            with self.setting(set_ups=None, **fresh):
                value = follow()
                records = {name: getattr(self, name) for name in _RECORDS} | {"steps": self.steps[steps:]}
            own = [item._replace(row=None) if item.row is self.row else item for item in self.assertions[made:]]
            del self.steps[steps:], self.assertions[made:]
            own = [item._replace(awaits=item.awaits - awaits) for item in own]
            found, self.awaits = SetUp(value, self.undo(mark), records, own, self.awaits - awaits, {}), awaits
            if void == self.void:
                known[step] = found
        for (holder, slot), written in found.writes.items():
            if written is not _ABSENT or slot in holder.slots:
                self.write(holder, slot, written)
        for name, added in found.records.items():
            mine = getattr(self, name)
            setattr(self, name, mine + added if isinstance(added, list) else added | mine)
        self.assertions += [  # each test's own
            item._replace(row=item.row or self.row, awaits=item.awaits + self.awaits) for item in found.assertions
        ]
        self.awaits += found.awaits
        self.set_ups = found.following if step in known else None
        return found.value

    def spend(self) -> None:
        self.spent += 1
        if self.spent > _BUDGET:
            raise TooLongError

    def write(self, holder: Holder, slot: Any, value: Any) -> None:
        self._journal.append((holder, slot, holder.slots.get(slot, _ABSENT)))
        holder.slots[slot] = value
        if value is _ABSENT:
            del holder.slots[slot]

    def erase(self, holder: Holder, slot: Any) -> None:
        self.write(holder, slot, _ABSENT)

    @property
    def mark(self) -> int:
        return len(self._journal)

    def undo(self, mark: int = 0) -> _Writes:
        """Take back the writes since `mark`, and return what they had left behind."""
        written: _Writes = {}
        while len(self._journal) > mark:
            holder, slot, old = self._journal.pop()
            written.setdefault((holder, slot), holder.slots.get(slot, _ABSENT))
            holder.slots[slot] = old
            if old is _ABSENT:
                del holder.slots[slot]
        return dict(reversed(written.items()))

    @contextmanager
    def setting(self, **values: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in values}
        vars(self).update(values)
        try:
            yield
        finally:
            vars(self).update(before)

    @contextmanager
    def aside(self, void: str = UNREACHED) -> Iterator[None]:
        """Follow code that has no effect. Only its assertions are kept, as ones that cannot fail."""
        mark, void = self.mark, self.void or void
        forgotten: dict[str, Any] = {name: [] for name in ("implied", "calls", "steps", "rows", "skips", "returns")}
        with self.setting(void=void, guards=self.guards, left="", failed=False, awaits=self.awaits, **forgotten):
            yield
        self.undo(mark)

    def either(self, condition: Term, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        """Follow both arms of a branch, and merge what they did."""
        if (known := truth(condition)) is not None:
            with self.aside():
                (otherwise if known else then)()
            return (then if known else otherwise)()
        base, arms, later = self.guards, [], []
        for holds, run in ((condition, then), (negation(condition), otherwise)):
            mark = self.mark
            with self.setting(guards=(*base, Guard(holds)), left="", failed=False):
                value = run()
                arms.append((value, self.undo(mark), self.left, self.failed))
                if self.left and not self.failed:
                    later.append(Guard(negation(holds), self.left))
                elif inner := self.guards[len(base) + 1 :]:
                    passed = joined("and", [guard.condition for guard in inner])
                    later.append(Guard(joined("or", [negation(holds), passed]), inner[0].until))
        (first, wrote, left, failed), (second, other, other_left, other_failed) = arms
        if (left or failed) and (other_left or other_failed):
            self.left = left or other_left
        else:
            self.guards += tuple(later)
        for holder, slot in wrote | other:
            old = holder.slots.get(slot, _ABSENT)
            a, b = wrote.get((holder, slot), old), other.get((holder, slot), old)
            self.write(
                holder, slot, b if failed else a if other_failed else self._merged(condition, holder, slot, a, b)
            )
        return second if failed else first if other_failed else self.choose(condition, first, second)

    def _merged(self, condition: Term, holder: Holder, slot: Any, a: Any, b: Any) -> Any:
        if slot is ITEMS_SLOT:
            same = next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x is not y), min(len(a), len(b)))
            arms = ((condition, a), (negation(condition), b))
            return (*a[:same], *(self._when(holds, item) for holds, items in arms for item in items[same:]))
        if a is not b and (a is _ABSENT or b is _ABSENT):
            holds, value = (negation(condition), b) if a is _ABSENT else (condition, a)
            is_entry = isinstance(holder, Fields) and isinstance(slot, str | Term) and not holder.of
            return self._when(holds, value) if is_entry else value
        return bounded(self.choose(condition, a, b)) if isinstance(slot, str | Term) else a

    def _when(self, condition: Term, item: Value) -> Term:
        return Term("when", "", (condition, self.term(item)))

    def choose(self, condition: Term, a: Value, b: Value) -> Value:
        if a is b or isinstance(a, Closure | Class | Imported):
            return a
        return b if isinstance(b, Closure | Class | Imported) else choice(condition, self.term(a), self.term(b))

    def term(self, value: Value) -> Term:
        """A value as it stands now."""
        if isinstance(value, Term):
            return value
        self.spend()
        if isinstance(value, Keyword):
            return Term("keyword", value.name, (self.term(value.value),))
        if isinstance(value, Class | Imported):
            return Term("name", value.name)
        if isinstance(value, Closure | Generator):
            return self.called_back(value)
        if id(value) in self._open:
            return Term("name", "itself")
        if isinstance(value, Fields) and value.stands_for:
            return value.stands_for
        self._open.add(id(value))
        try:
            if isinstance(value, Items):
                parts = [self.term(item) for item in value.items]
            else:
                parts = sorted((_entry(key, self.term(item)) for key, item in value.pairs()), key=str)
        finally:
            self._open.remove(id(value))
        text = SHARED if value.shared else value.kind if isinstance(value, Items) else ""
        ordered = sorted(parts, key=str) if text == "set" else parts
        return Term("list" if isinstance(value, Items) else "map", text, tuple(ordered), value.line, value.line)

    def called_back(self, function: Closure | Generator) -> Term:
        raise NotImplementedError

    def share(self, value: Value) -> None:
        """Note that code which is not followed may alter `value` from now on."""
        if isinstance(value, Keyword):
            self.share(value.value)
        elif isinstance(value, Items | Fields) and not value.shared and not getattr(value, "stands_for", None):
            self.write(value, SHARED_SLOT, True)
            for inner in value.items if isinstance(value, Items) else [item for _, item in value.pairs()]:
                self.share(inner)

    def demand(self, found: list[Assertion], guards: tuple[Guard, ...] | None = None) -> None:
        """Record assertions that are made here."""
        conditions = tuple(
            guard.condition for guard in (self.guards if guards is None else guards) if guard.until or _decides(guard)
        )
        for assertion in found:
            if assertion.relation == "succeeds" and assertion.expected and assertion.expected.kind == "caught":
                self.hear(assertion.expected)
                continue
            steps = self._steps_before(assertion.subject)
            placed = assertion._replace(trail=self.trail, row=self.row, steps=steps, awaits=self.awaits)
            self.assertions.append(placed._replace(void=self.void or assertion.void, guards=conditions))

    def _steps_before(self, subject: Term) -> tuple[Term, ...]:
        """A call's result was fixed when the call was made, however much later it is asserted."""
        calls = self.calls if subject.kind == "call" else []
        later = set(map(id, takewhile(partial(is_not, subject), reversed(calls))))
        return tuple(self.steps if len(later) in (0, len(calls)) else (s for s in self.steps if id(s) not in later))

    def fail(self, statement: Term) -> None:
        """A statement that fails the test demands the opposite of the last condition on the way to it."""
        self.failed = True
        guards = tuple(guard for guard in self.guards if guard.condition.kind != "some")
        if not guards:
            self.demand([Assertion(statement, "other", statement.with_parts(statement.parts[:1]))])
            return
        self.demand(from_condition(statement, guards[-1].condition, holds=False), guards[:-1])
        for guard in guards[:-1] if "assertion" not in str(guards[-1].condition).lower() else ():
            self.hear(guard.condition)

    def hear(self, caught: Term, relation: str = "") -> None:
        """The failure that a handler took in gets out after all."""
        for index in self.swallowed.get(f"{caught.line} {caught}", ()) if not self.void else ():
            found = self.assertions[index]
            if found.void == SWALLOWED and relation in ("", found.relation):
                self.assertions[index] = found._replace(void="")

    def silence(self, start: int, why: str, which: Callable[[Assertion], bool] = bool) -> None:
        """The assertions from `start` on turn out not to be heard."""
        later = self.assertions[start:]
        self.assertions[start:] = [found._replace(void=found.void or why) if which(found) else found for found in later]

    def settle(self, start: int, awaits: int) -> None:
        """The assertions from `start` on are over by the time that the test has waited so often."""
        self.assertions[start:] = [found._replace(awaits=awaits) for found in self.assertions[start:]]
        self.awaits = awaits

    def last_call(self, run: Callable[[], object]) -> Term:
        """The last call that some code would make, which is the one that a test expects to raise."""
        with self.aside(), self.setting(assertions=[], swallowed={}, void=UNREACHED):
            run()
            return self.calls[-1] if self.calls else NULL


def bounded(value: Value) -> Value:
    if isinstance(value, Term) and value.parts and next(islice(value.walk(), _LARGEST, None), None):
        return Term("name", f"{value.last_name}#{crc32(str(value).encode(errors='replace')):x}")
    return value


def _entry(key: Term, value: Term) -> Term:
    if value.kind == "when":
        return value.with_parts((value.parts[0], _entry(key, value.parts[1])))
    return value if key.kind == "spread" else Term("pair", "", (key, value))


def _decides(guard: Guard) -> bool:
    """Being in a loop, or in the body of a `try`, is no condition."""
    condition = guard.condition
    return condition.kind != "some" and not (condition.text == "not" and condition.parts[0].kind == "caught")
