"""What is recorded about how runs were made and judged, and where two sets of runs differ in it."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reviewgate.evals.score.runs import Run
from reviewgate.evals.score.wording import listed

# What measures the work. Every other recorded name is a factor: something that a loop may set out to change.
INSTRUMENT = ("fixture", "contract", "harness", "verifier")

Cell = Sequence[Run]  # the attempts of one arm at one task


class Shift(NamedTuple):
    """One recorded thing that differs."""

    name: str
    first: list[str]
    second: list[str]
    tasks: list[str]
    arms: list[str]  # of the second side

    def __str__(self) -> str:
        return f"{self.name} ({_values(self.first)} against {_values(self.second)})"


class Contrast(NamedTuple):
    shifts: list[Shift]
    compared: set[str]  # the names recorded on both sides
    one_sided: set[str]  # the names that one side of some cell does not record


def _values(values: Sequence[str]) -> str:
    return listed([value if len(value) <= 60 and not _is_digest(value) else f"{value[:19]}..." for value in values], 2)


def _is_digest(value: str) -> bool:
    return len(value) >= 32 and not value.removeprefix("sha256:").strip("0123456789abcdef")


def recorded(cell: Cell) -> set[tuple[str, str]]:
    """Each name and value that the runs record."""
    facts: set[tuple[str, str]] = set()
    for run in cell:
        facts.update((("model", run.row.model), ("limits", run.row.limits)))
        if run.record is None:
            facts.add(("verifier", run.row.command))
        elif not run.record.problem:
            facts.update(
                {"verifier": run.row.command, **_texts(run), **run.record.factors, **run.record.digests}.items()
            )
    return {(name, str(value)) for name, value in facts if value}


def _texts(run: Run) -> dict[str, str]:
    assert run.record is not None
    instructions, prompt = run.record.instructions, run.record.prompt
    return {"instructions": _digest(instructions) if instructions else "none", "prompt": prompt and _digest(prompt)}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def contrast(cells: Iterable[tuple[Cell, Cell]]) -> Contrast:
    """Cell by cell, since a fixture or a limit may rightly differ from one task to the next."""
    found: dict[str, tuple[set[str], set[str], set[str], set[str]]] = {}
    compared: set[str] = set()
    one_sided: set[str] = set()
    for first_cell, second_cell in cells:
        first, second = recorded(first_cell), recorded(second_cell)
        first_names, second_names = {name for name, _ in first}, {name for name, _ in second}
        compared |= first_names & second_names
        one_sided |= first_names ^ second_names
        for name in {name for name, _ in first ^ second} & first_names & second_names:
            before, after, tasks, arms = found.setdefault(name, (set(), set(), set(), set()))
            before.update(value for key, value in first if key == name)
            after.update(value for key, value in second if key == name)
            tasks.add(second_cell[0].row.task)
            arms.add(second_cell[0].row.arm)
    return Contrast([Shift(name, *map(sorted, found[name])) for name in sorted(found)], compared, one_sided)
