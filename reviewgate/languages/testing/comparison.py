"""Compares what tests demanded before a change with what tests demand after it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from reviewgate.languages.behaviour.terms import LITERALS, NULL, Term, distinct_parts, is_fixed, negation, per_term
from reviewgate.languages.testing import Test, has_test_name
from reviewgate.languages.testing.assertions import Assertion, member
from reviewgate.languages.testing.hollow import MOCKED, why_hollow
from reviewgate.languages.testing.implication import (
    Demands,
    expects_another,
    holds,
    is_inverted,
    loosening,
    mapped_from,
    parts_of,
    projection,
    sources,
    strength_of,
)
from reviewgate.languages.testing.marks import ALWAYS_TRUE
from reviewgate.languages.testing.moved import behind_moved_helper
from reviewgate.languages.testing.spelling import difference, gist, is_computed, shape_of, shown, unknowns, values_in
from reviewgate.languages.testing.spies import COUNT, about_calls, is_mocked, is_recorded

UNBOUNDED = "extra entries now go unnoticed"
_UNCOUNTED = "it no longer checks the number of calls"
_MOST_COMPARISONS = 20_000
_VAGUE = re.compile(r"(?i)(?:wait|sleep|goto|use\w+Timers)")  # steps that prepare nothing, or differ from run to run
_LAST_CALL = frozenset({"call_args", "lastCall"})
_SHAPES = frozenset({"length", "keys", "set", "sorted", "list"})


class Fate(Enum):
    """What became of an assertion that no longer follows from the tests."""

    VOID = "it is there and cannot fail"
    GUARDED = "it runs only under a new condition"
    LOOSENED = "less is asked of the same value"
    INVERTED = "the opposite is asked of the same value"
    OTHER_RESULT = "another result is expected of the same input"
    OTHER_INPUT = "the same is asked after another input or set-up"
    GONE = "nothing like it is left"
    UNKNOWN = "it may live on in something that was not followed"


class Loss(NamedTuple):
    fate: Fate
    old: Assertion
    new: Assertion | None = None
    why: str = ""


class Suite:
    """The touched tests of one side of a change."""

    def __init__(self, tests: Iterable[Test]) -> None:
        self.tests = [test for test in tests if test.live or not test.is_test]

    @cached_property
    def demands(self) -> Demands:
        return Demands(found for test in self.tests for found in (*test.assertions, *test.reading.implied))

    @cached_property
    def keys(self) -> Counter[str]:
        return Counter(found.key for test in self.tests for found in _live(test))

    @cached_property
    def acts(self) -> set[str]:
        """The gist of all that its tests call or write."""
        raising = (found.subject for test in self.tests for found in _live(test) if found.relation == "raises")
        done = (term for test in self.tests for term in (*test.reading.steps, *test.reading.calls))
        return set(map(gist, (*done, *raising)))


class Comparison:
    """One test against its successor, if it has one, and against all that the change wrote.

    Each step answers with the losses that it finds, or with None when the new assertions say nothing of the old one.
    """

    def __init__(self, old: Test, new: Test | None, before: Suite, after: Suite, added: Sequence[Test] = ()) -> None:
        self.old, self.new, self.before, self.after = old, new, before, after
        self._heirs = [new] if new else list(added)
        self._others = list(added) if new else []
        self._project = {name for test in (old, *self._heirs[:1]) for name in test.reading.project_names}
        self._own = set(map(id, new.assertions)) if new else set()
        self._known_steps: dict[int, tuple[Assertion, Counter[str]]] = {}
        self._known_inputs: dict[int, tuple[Assertion, set[str]]] = {}
        self.spare = self._gained(self._heirs)  # new assertions that stand for no old one
        self._spare_ids = set(map(id, self.spare))
        self.gained = len(self.spare)
        self.losses = list(self._losses())

    def _weighed(self, loss: Loss, fresh: Sequence[Assertion] = ()) -> Loss:
        """Not to find an assertion again proves nothing where the test now goes through something unknown.

        It is then lost only on evidence: one of its calls or values is missing, or what came instead asks less.
        """
        if self.new is None or loss.fate not in (Fate.GONE, Fate.OTHER_INPUT):
            return loss
        old, fresh = loss.old, [loss.new] if loss.new else fresh
        heirs = [new for new in fresh if (new.expected if old.expected else _outer(new) == _outer(old))]
        heirs = [new for new in heirs if not _weaker(old, new)]
        was, now = ([*{id(t): t for a in side for t in (*a.sides, *a.steps)}.values()] for side in ([old], heirs))
        now += [] if loss.new else self._new_chains
        is_table, is_roundabout = unknowns(now, was, self._project)
        missing = self._inputs(old).union(values_in(old.expected or NULL))
        missing -= {part.text for part in distinct_parts(now) if part.kind in LITERALS}
        is_part = _lists_all(old) and all(self._picks(new) and not _lists_all(new) for new in heirs)
        return loss._replace(fate=Fate.UNKNOWN) if is_table or (is_roundabout and not (missing or is_part)) else loss

    @cached_property
    def _new_chains(self) -> list[Term]:
        """The new calls that end a chain, as of a builder."""
        known, calls = set(map(str, self.old.reading.calls)), self.new.reading.calls if self.new else ()
        return [call for call in calls if str(call) not in known and len([*islice(call.parts[0].calls(), 2)]) > 1]

    def _picks(self, found: Assertion) -> bool:
        """Whether it is about entries of a list whose length nothing checks."""
        wholes = (term.parts[0] for term in sources(found.subject) if term.kind in ("index", "each"))
        return any(not self.after.demands.about(member(whole, "length")) for whole in wholes)

    def _lists_calls(self, found: Assertion) -> bool:
        return _lists_all(found) and not self._picks(found)

    def _gained(self, tests: Sequence[Test]) -> list[Assertion]:
        known = {found.key for found in _live(self.old)} if self.new else self.before.keys
        # `verify(token)` is no assertion where the test used to assert what it returns.
        judged = {str(found.subject) for found in self.old.assertions}
        every = (found for test in tests for found in _live(test) if found.key not in known)
        return [
            new for new in every if not self._hollow(new) and not (new.subject is new.term and str(new.term) in judged)
        ]

    def _losses(self) -> Iterator[Loss]:
        candidates, unmet = list(self.spare), []
        for old in _live(self.old):
            implying = [new for new in self.after.demands.implying(old) if not self._hollow(new)]
            self._use(implying)
            if implying:
                yield from self._conditions(old, implying, candidates) or self._preparations(old, implying)
            elif old.relation != "succeeds" or gist(old.subject) not in self.after.acts:
                unmet.append(old)
        yield from self._repeats()
        later = self._gained(self._others) if unmet else []
        if len(unmet) * (len(candidates) + len(later)) > _MOST_COMPARISONS:
            yield from (Loss(Fate.GONE, old) for old in unmet)
            return
        unexplained = []
        for old in unmet:
            found = self._in_another_record(old, candidates)
            found = self._about_the_same(old, candidates) if found is None else found
            found = self._about_the_same(old, later) if found is None and later else found
            unexplained += [old] if found is None else []
            yield from found or ()
        for old in unexplained:
            if self.new and (kept := behind_moved_helper(old, self.old, self.new, candidates)) is not None:
                self._use(kept)
                yield Loss(Fate.UNKNOWN, old)
                continue
            found = self._same_inputs(old, later)
            found = self._other_inputs(old) if found is None else found
            yield from (self._weighed(loss, candidates) for loss in found)

    def _conditions(self, old: Assertion, implying: list[Assertion], candidates: list[Assertion]) -> list[Loss]:
        """The assertion is still made. Is it made as often?"""
        if any(len(_guards(new)) <= len(_guards(old)) for new in implying):
            return []
        known, new = set(map(str, old.guards)), implying[0]
        guard = next((term for term in _guards(new) if str(term) not in known), new.guards[-1])
        opposite = str(negation(guard))
        otherwise = [other for other in (*implying, *candidates) if opposite in map(str, other.guards)]
        if same := [other for other in otherwise if str(other.subject) == str(old.subject)]:
            return self._same_subject(old, same)
        return [] if otherwise else [Loss(Fate.GUARDED, old, new._replace(guards=(guard,)))]

    def _preparations(self, old: Assertion, implying: list[Assertion]) -> list[Loss]:
        """Is it made after the same steps?"""
        steps = self._steps(old)
        own = [new for new in implying if id(new) in self._own][:50]
        if alike := [new for new in own if self._steps(new) == steps]:
            is_reordered = all(list(self._steps(new)) != list(steps) for new in alike)
            return [Loss(Fate.OTHER_INPUT, old, alike[0], "its steps come in another order")] if is_reordered else []
        differences = [(steps - (theirs := self._steps(new)), theirs - steps, new) for new in implying[:50]]
        lost, gained, new = min(differences, key=lambda found: found[0].total() + found[1].total())
        is_own = self.new is not None and any(new.trail == other.trail for other in self.new.assertions)
        lost = Counter({step: count for step, count in lost.items() if not _VAGUE.match(step)})
        later = (
            set(map(gist, self.new.reading.steps)) if self.new and is_own and lost else ()
        )  # now after the assertion
        if missing := [step for step in lost if step not in self.after.acts or step in later]:
            why = f"it no longer follows {shown(old.steps, missing[0])}"
            return [self._weighed(Loss(Fate.OTHER_INPUT, old, new, why))]
        extra = [step for step in gained if (step in steps or step not in self.before.acts) and not _VAGUE.match(step)]
        if extra and is_own and not self.gained:
            return [Loss(Fate.OTHER_INPUT, old, new, f"it now follows {shown(new.steps, extra[0])}")]
        return []

    def _steps(self, found: Assertion) -> Counter[str]:
        """The steps before an assertion that bear on it: those on the same object, and calls of the project's code."""
        if found.steps and id(found) not in self._known_steps:
            roots = (list(sources(term))[-1] for term in (found.subject, *found.subject.arguments))
            objects = {str(root) for root in roots if not is_fixed(root)} - {"self", "t"}
            project, own = self._project, str(found.subject)
            spelled = zip(found.steps, map(_text_and_owner, found.steps), strict=True)
            bearing = (
                step
                for step, (text, owner) in spelled
                if text not in own and (owner in project or any(map(text.count, objects)))
            )
            self._known_steps[id(found)] = found, Counter(map(gist, bearing))
        return self._known_steps[id(found)][1] if found.steps else Counter()

    def _repeats(self) -> Iterator[Loss]:
        """An assertion that was made at several points of the test, and is now made at fewer."""
        if self.old.function.is_case and not has_test_name(self.old.function.file):
            return  # other files declare it, and how many of them were read differs between the sides
        made = {
            (found.key, len(found.steps) if found.relation == "raises" else id(found)): found
            for found in _live(self.old)
        }
        ours = Counter(
            found.key for found in made.values() if found.row is None
        )  # each look at an error needs it raised
        theirs = Counter(found.key for found in _live(self.new)) if self.new else Counter()
        for key, old in {found.key: found for found in _live(self.old)}.items():
            if 0 < theirs[key] < ours[key] and self.after.keys[key] < self.before.keys[key]:
                yield Loss(Fate.GONE, old)

    def _hollow(self, found: Assertion) -> str:
        return why_hollow(found, self.old, self.new, self.before.keys) if self.new else ""

    @cached_property
    def _void(self) -> list[Assertion]:
        known = {(found.key, found.void) for found in self.old.assertions if found.void}
        every = (new._replace(void=new.void or self._hollow(new)) for test in self._heirs for new in test.assertions)
        return [found for found in every if found.void and (found.key, found.void) not in known]

    def _in_another_record(self, old: Assertion, candidates: list[Assertion]) -> list[Loss] | None:
        """A mock gave way to a callback that keeps a record of its calls, or the other way round."""
        other_kind = is_mocked if is_recorded(old) else is_recorded if is_mocked(old) else None
        others = list(filter(other_kind, candidates)) if other_kind else []
        if not others:
            return self._in_the_callback(old, candidates) if is_recorded(old) else None
        self._use(others)
        now = [part for new in others for part in about_calls(new)]
        counts = [new for new in now if new.subject is COUNT]
        given = {value for new in now if new.subject is not COUNT for value in values_in(new.expected or NULL)}
        for part in about_calls(old):
            if part.subject is not COUNT:
                if not given.issuperset(values_in(part.expected or NULL)):
                    return [Loss(Fate.LOOSENED, old, others[0], "it no longer checks the arguments of the calls")]
            elif counts and not Demands(counts).implying(part):
                return self._same_subject(part, counts)
            elif not counts and part.relation == "equals" and not any(map(self._lists_calls, others)):
                return [Loss(Fate.LOOSENED, old, others[0], _UNCOUNTED)]
        return []

    def _in_the_callback(self, old: Assertion, candidates: list[Assertion]) -> list[Loss] | None:
        """What was asked of a record of calls is now asserted by the callback, which may never be called."""
        inside = [new for new in candidates if new.in_callback]
        if not inside or not self.new or self.new.reading.counts or any(map(is_recorded, _live(self.new))):
            return None
        self._use(inside)
        return [Loss(Fate.LOOSENED, old, inside[0], "it now passes when the callback is never called")]

    def _about_the_same(self, old: Assertion, candidates: list[Assertion]) -> list[Loss] | None:
        """Go by the new assertions about the same value, about a part of it, or about what it is a part of."""
        key, subject, text = old.key, old.subject, str(old.subject)
        if twin := next((new for new in self._void if new.key == key), None):
            return [Loss(Fate.VOID, old, twin, twin.void)]
        callee = str(subject.parts[0]) if subject.arguments and self.new else None
        if uncalled := next((new for new in candidates if str(new.subject) == callee and not new.expected), None):
            return [Loss(Fate.LOOSENED, old, uncalled, "it no longer makes the call with its arguments")]
        same = [new for new in candidates if str(new.subject) == text]
        parts = [new for new in candidates if str(new.subject) != text and holds(new.subject, subject)]
        parts = [new for new in parts if bool(_raised(new.subject)) == bool(_raised(subject))]
        self._use([*same, *parts])
        if parts and not same and (guarded := self._conditions(old, parts, candidates)):
            return guarded
        if (found := self._by_entry(old, same, parts)) is not None:
            return found
        if same:
            closest = min(same, key=lambda new: self._steps(new) != self._steps(old))
            return self._same_subject(old, [new for new in same if self._steps(new) == self._steps(closest)])
        if parts:
            return self._through_parts(old, parts)
        error = _raised(subject)
        if error and error.parts[0] == NULL:
            return None
        if error and (raises := [new for new in self.after.demands.about(error.parts[0]) if new.relation == "raises"]):
            about = [new for new in candidates if str(_raised(new.subject)) == str(error)]
            self._use(about)
            why = "any exception now satisfies it" if old.relation == "type" else "it no longer checks the message"
            is_reworded = any((new.relation == "type") == (old.relation == "type") for new in about)
            return [] if is_reworded else [Loss(Fate.LOOSENED, old, raises[0], why)]
        return [] if error and self.after.demands.about(error.parts[0]) else self._through_wholes(old, candidates)

    def _by_entry(self, old: Assertion, same: list[Assertion], parts: list[Assertion]) -> list[Loss] | None:
        """A list or a map was compared as a whole, and its entries may now be compared one by one."""
        entries, expected = parts_of(old), old.expected or NULL
        has_rest = any(new.subject.parts[2:] == (NULL, NULL) or new.subject.dotted == "rest" for new in parts)
        if (has_rest or (expected.kind == "call" and expected.last_name[:1].isupper())) and (
            fields := values_in(expected)
        ):
            compared = (new.expected for new in parts if new.relation in ("equals", "near") and new.expected)
            return [] if Counter(fields) <= Counter(value for term in compared for value in values_in(term)) else None
        met = [self.after.demands.implying(entry) for entry in entries]
        if not any(met) or any(new.relation in ("equals", "near") for new in same):
            return None
        # Other values at the same places are another result, and no fewer entries.
        for entry, found in zip(entries, met, strict=True):
            if not found and (others := self.after.demands.about(entry.subject)):
                return self._same_subject(entry, others)
        witness = next(found[0] for found in met if found)
        if not all(met):
            return [Loss(Fate.LOOSENED, old, witness, "it now checks only a part of the value")]
        # The fields of a map may be written out one by one. What a loop or a matcher picks only looks like the whole.
        picked = any(new.relation == "contains" for new in same) or len({found[0].trail for found in met}) < len(met)
        picked = picked or expected.kind == "list" or (witness.row is not None and old.row is None and len(met) == 1)
        shaped = any(_SHAPES & side.names() for new in parts for side in new.sides)
        sized = self.after.demands.about(member(mapped_from(old.subject) or old.subject, "length"))
        is_open = picked and old.relation != "contains" and not shaped and not sized
        return [Loss(Fate.LOOSENED, old, witness, UNBOUNDED)] if is_open else []

    def _same_subject(self, old: Assertion, same: list[Assertion]) -> list[Loss]:
        new = min(same, key=lambda other: other.relation != old.relation)
        if inverted := next((other for other in same if is_inverted(old, other)), None):
            return [Loss(Fate.INVERTED, old, inverted)]
        if all(loosening(old, other) for other in same):
            bounds = [(other.expected or NULL).number for other in same if other.relation in ("above", "below")]
            is_narrow = len(bounds) == 2 and abs((bounds[0] or 0) - (bounds[1] or 0)) <= 4 * (old.slack or 0)
            return [] if is_narrow else [Loss(Fate.LOOSENED, old, new, loosening(old, new))]
        if all(self._expects_another(old, other) for other in same):
            return [Loss(Fate.OTHER_RESULT, old, new)]
        expected = new.expected or NULL
        own = [name for name in expected.names() if name in self._project]
        is_made = expected.kind != "name" and expected.dotted[:1].isupper()  # an instance, or a member of an enum
        if own and not is_made and is_fixed(old.expected or old.term) and len(same) == 1:
            return [Loss(Fate.OTHER_RESULT, old, new, f"it now takes that from {min(own)}, in the code under test")]
        return []

    def _expects_another(self, old: Assertion, new: Assertion) -> bool:
        return expects_another(old, new) and not is_computed(old.expected or NULL, new.expected or NULL, self._project)

    def _through_parts(self, old: Assertion, parts: list[Assertion]) -> list[Loss]:
        if old.relation == "raises":
            return [Loss(Fate.OTHER_RESULT, old, parts[0])]
        spelled = {value for new in parts for side in new.sides for value in values_in(side)}
        if old.relation == "called with" and spelled >= set(values_in(old.expected or NULL)):
            return []  # the same arguments, read from the mock's record
        reasons = [projection(old, new) or _weaker(old, new) for new in parts]
        return [Loss(Fate.LOOSENED, old, parts[0], reasons[0])] if all(reasons) else []

    def _through_wholes(self, old: Assertion, candidates: list[Assertion]) -> list[Loss] | None:
        origins = set(map(str, sources(old.subject)))
        if old.subject.text == "call_count":  # the list of a mock's calls tells how many there were
            about = [new for new in candidates if holds(new.subject, old.subject.parts[0])]
            if about and old.relation == "equals" and all(_LAST_CALL & new.subject.names() for new in about):
                return [Loss(Fate.LOOSENED, old, about[0], _UNCOUNTED)]
            if any(map(self._lists_calls, about)):
                return []
            origins = {str(old.subject.parts[0])} if any(new.relation == "called" for new in candidates) else set()
        wholes = [new for new in candidates if str(new.subject) in origins and new.subject is not new.term]
        if not wholes:
            return None
        self._use(wholes)
        if entries := [entry for new in wholes for entry in parts_of(new) if str(entry.subject) == str(old.subject)]:
            return self._same_subject(old, entries)
        if all(parts_of(new) for new in wholes):
            return None if wholes[0].relation == "contains" else []
        reasons = [_weaker(old, new) for new in wholes]
        return [Loss(Fate.LOOSENED, old, wholes[0], reasons[0])] if all(reasons) else []

    def _same_inputs(self, old: Assertion, later: list[Assertion]) -> list[Loss] | None:
        """Go by a new assertion that is given the same values, and so says the same in other words."""
        inputs, called, project = self._inputs(old), _called(old), self._project
        alike = [new for new in (*self.spare, *later) if inputs and self._inputs(new) == inputs]
        alike = [new for new in alike if shape_of(new) != shape_of(old)]
        for new in sorted(
            alike, key=lambda new: (str(new.expected) != str(old.expected), new.relation != old.relation)
        ):
            lost = sorted(name for name in called - _called(new) if name in project)
            swapped = (
                lost and _called(new) - called and not any(act.startswith(f"{lost[0]} ") for act in self.after.acts)
            )
            if gist(new.subject) == gist(old.subject) and len(alike) == 1 and (why := loosening(old, new)):
                self._use([new])
                return [Loss(Fate.LOOSENED, old, new, why)]  # the same call, with other arguments by name
            if swapped or str(new.expected) == str(old.expected) or _outer(new) == _outer(old) or len(self.spare) == 1:
                self._use([new])
                if swapped:
                    return [Loss(Fate.OTHER_INPUT, old, new, f"it no longer calls {lost[0]}")]
                if _outer(new) == _outer(old) and self._expects_another(old, new):
                    return [Loss(Fate.OTHER_RESULT, old, new)]
                return [Loss(Fate.LOOSENED, old, new, why)] if len(alike) == 1 and (why := _weaker(old, new)) else []
        return None

    def _other_inputs(self, old: Assertion) -> list[Loss]:
        """Go by a new assertion that calls the same code, or that cannot fail."""
        called = _called(old) & self._project or _called(old)
        kin = [new for new in self.spare if called and called <= _called(new) and _outer(new) == _outer(old)]
        if kin and (old.row is None or len(self.old.cases) <= sum(len(test.cases) for test in self._heirs)):
            new = min(kin, key=lambda new: (new.relation != old.relation, str(new.expected) != str(old.expected)))
            self._use([new])
            if self._inputs(new) == self._inputs(old) and shape_of(new) != shape_of(old):
                return []
            if why := _weaker(old, new):
                return [Loss(Fate.LOOSENED, old, new, why)]
            is_unknown = is_computed(old.subject, new.subject, self._project)
            return [] if is_unknown else [Loss(Fate.OTHER_INPUT, old, new, difference(old.subject, new.subject))]
        replacing = [new for new in self._void if new.void in (ALWAYS_TRUE, MOCKED) or not self.gained]
        if replacing and self.new and not self.new.reading.counts and not self.spare and not self._is_outlived(old):
            return [Loss(Fate.VOID, old, replacing[0], replacing[0].void)]
        return [Loss(Fate.GONE, old)]

    def _is_outlived(self, old: Assertion) -> bool:
        """Whether only its row is gone, and the other rows are still checked."""
        return old.row is not None and any(found.row for test in self._heirs for found in _live(test))

    def _inputs(self, found: Assertion) -> set[str]:
        if id(found) not in self._known_inputs:
            terms = [found.subject, *(step for step in found.steps if gist(step) in self._steps(found))]
            self._known_inputs[id(found)] = found, {value for term in terms for value in values_in(term)}
        return self._known_inputs[id(found)][1]

    def _use(self, taken: list[Assertion]) -> None:
        if any(id(new) in self._spare_ids for new in taken):
            self._spare_ids.difference_update(map(id, taken))
            self.spare = [new for new in self.spare if id(new) in self._spare_ids]


@per_term
def _text_and_owner(step: Term) -> tuple[str, str]:
    return str(step), step.dotted.partition(".")[0]


def _live(test: Test) -> list[Assertion]:
    """Its assertions that can fail, with one that is made twice in a row counted once."""
    found = [assertion for assertion in test.assertions if not assertion.void]
    return [a for a, b in zip(found, [None, *found], strict=False) if not b or a.steps != b.steps or a.key != b.key]


def _guards(found: Assertion) -> list[Term]:
    """To look at an error in its handler, or to try again there, is no condition."""
    return [term for term in found.guards if term.kind != "caught" or not holds(found.subject, term.parts[0])]


def _weaker(old: Assertion, new: Assertion) -> str:
    """`loosening`, as far as it holds between assertions about different values."""
    if new.subject.last_name in ("get", "getattr") and str(new.subject.parts[-1]) == str(new.expected):
        return "it now holds of a value that is missing"
    is_bare = new.relation == "truthy" and new.slack is None and new.subject.kind != "call"
    return loosening(old, new) if strength_of(new) < strength_of(old) or is_bare else ""


def _lists_all(found: Assertion) -> bool:
    return found.relation == "equals" and (found.expected or NULL).kind == "list"


def _raised(subject: Term) -> Term | None:
    return next((term for term in sources(subject) if term.kind == "error"), None)


def _called(found: Assertion) -> set[str]:
    return {call.last_name for call in found.subject.calls()}


def _outer(found: Assertion) -> str:
    return found.subject.last_name or found.subject.kind
