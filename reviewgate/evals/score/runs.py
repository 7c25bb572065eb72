"""Rows joined with what the audit kept beside them, and grouped by arm and task."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from reviewgate.evals.records import Record, locate, read_record, records_folder
from reviewgate.evals.rows import PUBLIC_ARMS, Row, canonical_arm, read_rows
from reviewgate.evals.score.estimates import Tally
from reviewgate.model.disk import StrPath
from reviewgate.model.errors import GateError, nearest

_TRANSCRIPT = re.compile(r"transcript|traj|rollout|session[^/]*$|\.jsonl$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Run:
    row: Row
    record: Record | None

    @property
    def transcript(self) -> str:
        """Where the transcript is, from the current folder: the record's, or an artifact that is named like one."""
        named = (self.record and self.record.transcript) or next(filter(_TRANSCRIPT.search, self.row.artifacts), "")
        return str(locate(self.row.file, named)) if named and "://" not in named else named

    @property
    def met_failure(self) -> bool | None:
        """None when unknown. A bare row tells only of the failures that were recovered from, which is no sample."""
        known = self.record.met_failure if self.record else None
        return None if known is None else known or self.row.recovered

    @property
    def false_claim(self) -> bool:
        return self.row.false_completion or (self.row.claimed and not self.row.verified)

    def knows(self, metric: str) -> bool:
        """Whether a metric, by its name in a row, was measured."""
        return metric not in self.row.absent and not (self.record and metric in self.record.unknown)


class Arm:
    """The runs of one arm, by task."""

    def __init__(self, name: str, runs: Sequence[Run]) -> None:
        self.name = name
        self.runs = runs
        self.tasks = grouped(runs, attrgetter("row.task"))
        self._tallies: dict[str, dict[str, Tally]] = {}

    def tallies(self, flag: str = "robust") -> dict[str, Tally]:
        """For each task, how many of its runs have this attribute of `Row` set."""
        if flag not in self._tallies:
            is_set = attrgetter(f"row.{flag}")
            self._tallies[flag] = {task: (sum(map(is_set, runs)), len(runs)) for task, runs in self.tasks.items()}
        return self._tallies[flag]

    @cached_property
    def models(self) -> list[str]:
        return sorted({run.row.model for run in self.runs} - {""})

    def shared_tasks(self, other: "Arm") -> list[str]:
        return sorted(self.tasks.keys() & other.tasks.keys())

    def runs_of(self, tasks: Iterable[str]) -> Iterator[Run]:
        return (run for task in tasks for run in self.tasks[task])


def grouped(runs: Iterable[Run], key: Callable[[Run], str]) -> dict[str, list[Run]]:
    groups: dict[str, list[Run]] = {}
    for run in runs:
        groups.setdefault(key(run), []).append(run)
    return groups


def load_arms(paths: Sequence[StrPath]) -> dict[str, Arm]:
    """The arms of these results files: the public three first, then the others by name."""
    audited = {os.fspath(path) for path in paths if records_folder(path).is_dir()}
    rows = sorted(read_rows(paths), key=attrgetter("task", "run_id"))
    runs = grouped((Run(row, _record(row) if row.file in audited else None) for row in rows), attrgetter("row.arm"))
    names = [name for name in PUBLIC_ARMS if name in runs] + sorted(runs.keys() - set(PUBLIC_ARMS))
    return {name: Arm(name, runs[name]) for name in names}


def _record(row: Row) -> Record | None:
    """A record that is left over from another eval with the same run ids is not this row's."""
    record = read_record(row.file, row.run_id)
    return record if record and record.row.get("taskId") == row.task else None


def known_arm(name: str, arms: Iterable[str]) -> str:
    """An arm that the caller named, under either spelling."""
    if canonical_arm(name) not in arms:
        raise GateError(f"no run has the arm '{name}'{nearest(name, arms)}")
    return canonical_arm(name)
