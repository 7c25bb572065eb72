"""Whether a loop's result can be put down to its change."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewgate.evals.score.caveats import Caveat
from reviewgate.evals.score.factors import INSTRUMENT, Contrast, Shift, contrast
from reviewgate.evals.score.sides import Match
from reviewgate.evals.score.wording import listed
from reviewgate.model.text import plural


class Attribution(NamedTuple):
    changed: list[Shift]  # the recorded factors that differ
    held: list[str]  # what is recorded and the same
    obstacles: list[Caveat]
    unknowns: list[Caveat]


def attribute(direct: Match, judged: Match, drift: Match | None) -> Attribution:
    """`direct` is before and after. With a control, `judged` is control and after, and `drift` before and control."""
    found = _contrast(direct)
    controlled = _contrast(judged) if drift else found
    shifts = controlled.shifts | found.shifts
    changed = [shift for name, shift in sorted(shifts.items()) if name not in INSTRUMENT]
    obstacles = [
        Caveat(
            "instrument-changed",
            f"The {shift} changed on {plural(len(shift.tasks), 'task')}: {listed(sorted(shift.tasks))}.",
        )
        for name, shift in shifts.items()
        if name in INSTRUMENT
    ]
    if len(changed) > 1:
        obstacles.append(Caveat("several-factors", f"More than one factor differs: {listed(list(map(str, changed)))}."))
    if drift and (moved := sorted(contrast(drift.cells).shifts.keys() - set(INSTRUMENT))):
        message = f"The control should repeat the set-up from before, but differs from it in {listed(moved)}."
        obstacles.append(Caveat("control-changed", message))
    obstacles += _unequal_attempts(judged, controlled=drift is not None)
    held = sorted((found.compared & controlled.compared) - shifts.keys())
    return Attribution(changed, held, obstacles, list(_unknowns(controlled, bool(changed))))


def _contrast(match: Match) -> Contrast:
    """Where the arms' names differ and nothing recorded says how the arms do, the arm itself is a factor."""
    found = contrast(match.cells)
    for first, second in match.pairs.values():
        if first.name != second.name and "instructions" not in found.compared:
            found.shifts["arm"] = Shift("arm", {first.name}, {second.name}, set(second.tasks), {second.name})
    return found


def _unequal_attempts(match: Match, controlled: bool) -> Iterator[Caveat]:
    """A lost run or two is no change of design. A different number for most cells, or a different cap, is."""
    counts = [(len(first), len(second)) for first, second in match.cells]
    firsts, seconds = zip(*counts, strict=True)
    if max(firsts) != max(seconds) or 2 * sum(first != second for first, second in counts) > len(counts):
        sizes = f"{_range(firsts)} {match.first.name}, {_range(seconds)} after"
        remedy = "the control must make as many" if controlled else "there is no control"
        yield Caveat("attempts-differ", f"Attempts differ ({sizes}), and {remedy}.")


def _range(counts: tuple[int, ...]) -> str:
    return str(counts[0]) if min(counts) == max(counts) else f"{min(counts)} to {max(counts)}"


def _unknowns(found: Contrast, changed: bool) -> Iterator[Caveat]:
    unseen = {"fixture", "harness", "model", "limits", "instructions"} - found.compared
    if names := sorted(unseen | found.one_sided):
        yield Caveat("unrecorded", f"Not recorded on both sides, so a change would go unseen: {listed(names, 8)}.")
    if not changed:
        yield Caveat("change", "No recorded factor differs, so the runs do not show what was changed.")
