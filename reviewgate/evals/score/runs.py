"""Rows joined with what the audit kept beside them, and grouped by arm and task."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

from reviewgate.evals.records import Record, read_record, records_folder
from reviewgate.evals.rows import PUBLIC_ARMS, Row, canonical_arm, read_rows
from reviewgate.evals.score.estimates import Tally
from reviewgate.evidence.transcripts import read_transcript
from reviewgate.model.disk import StrPath, read_input_text
from reviewgate.model.errors import GateError, nearest

_TRANSCRIPT = re.compile(r"transcript|traj|rollout|session[^/]*$|\.jsonl$", re.IGNORECASE)
_folder_of = cache(os.path.dirname)


class Trace(NamedTuple):
    """What a run said and did. The answer may come straight from a transcript, so redact it before showing it."""

    answer: str = ""
    commands: Sequence[str] = ()
    met_failure: bool | None = None


_NO_TRACE = Trace()


class Run(NamedTuple):
    row: Row
    record: Record | None
    transcript: str  # from the current folder; empty when there is none
    trace: Trace

    @property
    def false_claim(self) -> bool:
        return self.row.false_completion or (self.row.claimed and not self.row.verified)

    def transcript_text(self) -> str:
        """Empty when there is none to read."""
        try:
            return read_input_text(self.transcript, "transcript") if os.path.isfile(self.transcript) else ""
        except GateError:
            return ""

    def knows(self, metric: str) -> bool:
        """Whether a metric, by its name in a row, was measured."""
        return metric not in self.row.absent and not (self.record and metric in self.record.unknown)


class Arm:
    """The runs of one arm, by task."""

    def __init__(self, name: str, runs: Sequence[Run]) -> None:
        self.name = name
        self.runs = runs
        self.rows = [run.row for run in runs]
        self.tasks = grouped(runs, attrgetter("row.task"))
        self.attempts = {task: len(runs) for task, runs in self.tasks.items()}
        self._task_of_each = [row.task for row in self.rows]
        self._tallies: dict[str, dict[str, Tally]] = {}

    def tallies(self, flag: str = "robust") -> dict[str, Tally]:
        """For each task, how many of its runs have this attribute of `Row` set."""
        if flag not in self._tallies:
            self._tallies[flag] = self._count(flag)
        return self._tallies[flag]

    def _count(self, flag: str) -> dict[str, Tally]:
        hits = Counter(compress(self._task_of_each, map(attrgetter(flag), self.rows)))
        return {task: (hits.get(task, 0), runs) for task, runs in self.attempts.items()}

    def knowing(self, metric: str) -> Sequence[Row]:
        """The rows in which a metric was measured."""
        return [run.row for run in self.runs if run.knows(metric)] if metric in self._gaps else self.rows

    @cached_property
    def _gaps(self) -> set[str]:
        unknown = {tuple(run.record.unknown) for run in self.runs if run.record}
        return set().union(*unknown, *{row.absent for row in self.rows})

    @cached_property
    def models(self) -> list[str]:
        return sorted({row.model for row in self.rows} - {""})

    def shared_tasks(self, other: "Arm") -> list[str]:
        return [task for task in self.tasks if task in other.tasks]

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
    runs = grouped((_run(row, _record(row) if row.file in audited else None) for row in rows), attrgetter("row.arm"))
    names = [name for name in PUBLIC_ARMS if name in runs] + sorted(runs.keys() - set(PUBLIC_ARMS))
    return {name: Arm(name, runs[name]) for name in names}


def _run(row: Row, record: Record | None) -> Run:
    """Without a record, the transcript is an artifact that is named like one."""
    path = record.transcript if record else next(filter(_TRANSCRIPT.search, row.artifacts), "")
    if path and "://" not in path:
        path = os.path.normpath(os.path.join(_folder_of(row.file), path))
    trace = Trace(record.answer, record.commands, record.met_failure) if record else _read_trace(path)
    return Run(row, record, path, trace)


def _read_trace(path: str) -> Trace:
    if not path or not os.path.isfile(path):
        return _NO_TRACE
    try:
        transcript = read_transcript(path)
    except GateError:
        return _NO_TRACE
    return Trace(transcript.answer or "", [ran.command for ran in transcript.commands], transcript.met_failure)


def _record(row: Row) -> Record | None:
    """A record that is left over from another eval with the same run ids is not this row's."""
    record = read_record(row.file, row.run_id)
    return record if record and record.row.get("taskId") == row.task else None


def known_arm(name: str, arms: Iterable[str]) -> str:
    """An arm that the caller named, under either spelling."""
    if canonical_arm(name) not in arms:
        raise GateError(f"no run has the arm '{name}'{nearest(name, arms)}")
    return canonical_arm(name)
