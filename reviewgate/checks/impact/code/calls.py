"""Judges calls against the signature that their target had and the one that it has."""

from collections.abc import Iterator

from reviewgate.checks.impact.code.case import Case, Fault
from reviewgate.checks.impact.code.successors import old_and_new, successor
from reviewgate.languages.calls import Callee, callee_of
from reviewgate.languages.expressions import Arguments, Reference, Result
from reviewgate.languages.facts import references_in
from reviewgate.languages.signatures import Passing, Signature
from reviewgate.languages.values import Instance, Missing, Part, Symbol, Value
from reviewgate.model.findings import Hit, Place, Severity
from reviewgate.model.tree import File, Unchecked


def call_faults(case: Case, file: File, reference: Reference, now: Value, was: Value) -> Iterator[Fault]:
    given = reference.arguments or Arguments()
    new = callee_of(case.now, now, literal=given.literal)
    if new is None:
        return
    if isinstance(was, Missing):
        was = _predecessor(case, new)
    old = callee_of(case.past, was, literal=given.literal)
    if old is None:
        return
    takes_one = all(len(item.positional) == len(item.parameters) == 1 for _, item in old.overloads)
    if given.sole_call and takes_one and not case.is_new(file, reference):  # so that call gives one result
        reference = reference._replace(arguments=given._replace(positional=(given.sole_call,), spread=False))
    call = Call(case, file, reference, old, new)
    if hit := call.misfit() or call.shifted():
        yield "call", hit
    if hit := call.unawaited():
        yield "await", hit


def _predecessor(case: Case, new: Callee) -> Symbol | None:
    """What the callee was before it was moved, for a site that followed the move."""
    part = new.overloads[0][0]
    name = part.definition.name if part.definition.signature and not part.definition.owner else ""
    for old in (Part(*pair) for pair in case.delta.removed.get(name, ())):
        if successor(case, old) == part:
            return Symbol((old,), case.language)
    return None


class Call:
    def __init__(self, case: Case, file: File, reference: Reference, old: Callee, new: Callee) -> None:
        self.case = case
        self.file = file
        self.reference = reference
        self.given = reference.arguments or Arguments()
        self.old_callee, self.new_callee = old, new
        self.old_part, self.old = old.nearest(self.given)
        self.new_part, self.new = new.nearest(self.given)
        self.title = f"`{self.new_part.definition.name}`"

    def _hit(self, message: str, tip: str, cap: Severity = Severity.ERROR) -> Hit:
        place = Place(self.file.path, self.reference.line, self.reference.end_line)
        cap = cap if self.new_callee.sure else Severity.NOTE
        return Hit(place, message, old_and_new(self.old_part, self.new_part), tip, cap)

    def misfit(self) -> Hit | None:
        if self.new_callee.fitting(self.given):
            return None
        if not self.old_callee.fitting(self.given):
            # It did not fit before either, unless the change rewrote both the call and the signature.
            changed = [item for _, item in self.old_callee.overloads] != [item for _, item in self.new_callee.overloads]
            if not changed or not self.new_callee.sure or self._is_unchanged():
                return None
        what = "match on" if self.given.cases else "literal of" if self.given.literal else "call to"
        cap = Severity.NOTE if self.given.lenient or self._may_be_overridden() else Severity.ERROR
        return self._hit(f"this {what} {self.title} {self.new.misfit(self.given)}", self._tip(), cap)

    def _may_be_overridden(self) -> bool:
        """Whether every subtype that the receiver may really be takes the call."""
        case, receiver = self.case, self.reference.expr.of
        value = case.now.value(self.file, receiver) if receiver and case.language.dynamic else None
        if not isinstance(value, Instance) or value.exact or value.inherited_only:
            return False
        subtypes = case.descendants.get(value.type.key, [])
        callees = [callee_of(case.now, case.now.member(Instance(item), self.reference.expr.name)) for item in subtypes]
        updated = any(case.review.change.of(item.file.path) for item in subtypes)
        is_template = self.new_part.definition.abstract and updated
        return is_template and all(callee is None or callee.fitting(self.given) for callee in callees)

    def _tip(self) -> str:
        old, new = ([parameter.name for parameter in item.parameters] for item in (self.old, self.new))
        lost = [name for name in self.given.keywords if name in old and name not in new]
        gained = [name for name in new if name not in old]
        if lost and gained:
            same_place = new[old.index(lost[0]) :][:1]
            return f"`{lost[0]}` seems to be named `{(same_place if set(same_place) & set(gained) else gained)[0]}` now"
        return "update this site, or keep the definition compatible with it"

    def _is_unchanged(self) -> bool:
        """Whether the file held a call of this name with these very arguments before."""
        change = self.case.review.change.of(self.file.path)
        if change is None or change.old is None or not self.case.is_new(self.file, self.reference):
            return change is None or change.old is not None
        earlier = references_in(change.old, [self.reference.expr.name])
        return not isinstance(earlier, Unchecked) and any(found.arguments == self.given for found in earlier)

    def shifted(self) -> Hit | None:
        """Positional arguments that still fit, and now land on other parameters."""
        is_single = len(self.old_callee.overloads) == len(self.new_callee.overloads) == 1
        if (
            not is_single
            or self.old.misfit(self.given)
            or self.old_part.definition.name != self.new_part.definition.name
        ):
            return None
        old, new = _names(self.old), _names(self.new)
        for text, was, now in zip(self.given.positional, self.old.positional, self.new.positional, strict=False):
            says = text.rpartition(".")[2].strip("_").lower()
            moved = was.name != now.name and (was.name in new or now.name in old)
            if moved and says != now.name.strip("_").lower() and self._is_unchanged():
                cap = Severity.ERROR if was.name in new and says == was.name.strip("_").lower() else Severity.WARNING
                message = (
                    f"this call passes `{text[:40]}` as '{now.name}' of {self.title}; it was meant for '{was.name}'"
                )
                return self._hit(message, "put the arguments in the new order", cap)
        return None

    def unawaited(self) -> Hit | None:
        result, language = self.reference.result, self.case.language
        if self.old_callee.asynchronous == self.new_callee.asynchronous:
            return None
        if self.old_callee.asynchronous:
            if result is not Result.AWAITED or not language.dynamic or language.may_be_awaited(*self.new_part):
                return None
            return self._hit(f"{self.title} is no longer asynchronous, and this call awaits it", "remove the await")
        was_awaitable = result is not Result.CONSUMED and language.may_be_awaited(*self.old_part)
        if result is Result.AWAITED or (was_awaitable and (not language.dynamic or self._was_awaited_somewhere())):
            return None
        fails = result is Result.CONSUMED or (result is Result.DROPPED and language.dynamic)
        if not fails and self.case.is_new(self.file, self.reference):
            return None
        message = f"{self.title} is now asynchronous, and this call does not await it"
        return self._hit(message, "await the call", Severity.ERROR if fails else Severity.WARNING)

    def _was_awaited_somewhere(self) -> bool:
        """A plain function that handed on another's awaitable loses nothing by becoming asynchronous."""
        name = self.reference.expr.name
        return any(
            found.expr.name == name and found.result is Result.AWAITED and not self.case.is_new(file, found)
            for file, references in self.case.references.items()
            for found in references
        )


def _names(signature: Signature) -> set[str]:
    return {parameter.name for parameter in signature.parameters if parameter.passing is not Passing.REST}
