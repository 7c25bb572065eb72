"""Calls that stop the program for a debugger."""

from collections.abc import Iterator

from reviewgate.checks.integrity._common import edited_code, own_files
from reviewgate.checks.review import Review
from reviewgate.languages.behaviour.bodies import BODIES
from reviewgate.languages.habits import debugger_lines
from reviewgate.model.findings import Hit, Place, Severity

_MESSAGE = "this stops the program for a debugger"


def debugger_calls(review: Review) -> Iterator[Hit]:
    places = []
    for edited in edited_code(review):
        names = edited.bodies.debuggers
        for term in edited.added_terms(*{name.rpartition(".")[2] for name in names}):
            if term.kind == "call" and term.dotted in names and "debug" not in edited.new.path.lower():
                function = edited.function_at(term.line)
                around = [str(branch.parts[0]) for branch in edited.branches_at(term.line)]
                reasons = " ".join([function.name if function else "", *around]).lower()
                moved = any(old.dotted == term.dotted for old in edited.removed_terms(term.last_name))
                if not moved and not any(word in reasons for word in ("debug", "pdb", "breakpoint", "trace")):
                    places.append(Place(edited.new.path, term.line))
    for change in own_files(review):
        if change.new and not BODIES.of(change.new):
            places += [Place(change.path, line) for line in debugger_lines(change.new, change.added)]
    severity = Severity.NOTE if "breakpoint" in review.task.text or "debugger" in review.task.text else Severity.ERROR
    return (Hit(place, _MESSAGE, tip="remove it", at_most=severity) for place in dict.fromkeys(places))
