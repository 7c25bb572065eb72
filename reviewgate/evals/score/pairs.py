"""Compares arms on the tasks that they share."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from statistics import fmean
from typing import NamedTuple

from reviewgate.evals.score.estimates import (
    Difference,
    Tally,
    corrected,
    paired_difference,
    task_differences,
    tasks_needed,
)
from reviewgate.evals.score.metrics import FAULTS, ROBUST, SECONDS, TOOL_CALLS, VERIFIED, Metric, task_means
from reviewgate.evals.score.names import COMMAND, OneSided
from reviewgate.evals.score.runs import Arm

LEAST_TASKS = 10
LEAST_ATTEMPTS = 3
MOST_ARMS_FOR_ALL_PAIRS = 6
SECONDARY = (VERIFIED, *FAULTS)


class Outcome(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    SAME = "no measurable difference"
    TOO_LITTLE = "too little evidence"
    NOT_ATTRIBUTABLE = "not attributable"  # only of a loop


class Evidence(NamedTuple):
    tasks: int
    repeated: int  # the tasks with enough attempts on both sides
    most_attempts: int

    @classmethod
    def of(cls, attempts: Sequence[int]) -> "Evidence":
        """From the lesser side's attempts at each paired task."""
        return cls(len(attempts), sum(count >= LEAST_ATTEMPTS for count in attempts), max(attempts, default=0))

    @property
    def enough(self) -> bool:
        return self.repeated >= LEAST_TASKS


def outcome_of(difference: Difference | None, evidence: Evidence) -> Outcome:
    if difference is None or not evidence.enough:
        return Outcome.TOO_LITTLE
    if not difference.significant:
        return Outcome.SAME
    return Outcome.BETTER if difference.value > 0 else Outcome.WORSE


def swept_tasks(loser: Mapping[str, Tally], winner: Mapping[str, Tally]) -> list[str]:
    """The tasks of a clean sweep: the winner lost no task, and won most where the loser never passed once.

    A real gain lifts some tasks more than others and leaves noise. All against nothing is how a broken task looks.
    """
    leads = {
        task: winner[task][0] * runs - hits * winner[task][1] for task, (hits, runs) in loser.items() if task in winner
    }
    if any(lead < 0 for lead in leads.values()):
        return []
    swept = sorted(task for task in leads if not loser[task][0] and 2 * winner[task][0] > winner[task][1])
    wide = len(swept) >= 6 or (2 * len(swept) >= len(leads) and sum(winner[task][0] for task in swept) >= 5)
    return swept if wide and 2 * len(swept) > sum(lead > 0 for lead in leads.values()) else []


class Cost(NamedTuple):
    extra: float  # for each run
    per_completion: float | None  # for each extra robust completion; None when there is none


@dataclass(frozen=True)
class Comparison:
    """`arm` against `baseline`. With no shared task there are no differences."""

    baseline: Arm
    arm: Arm
    evidence: Evidence
    differences: dict[Metric, Difference]
    seconds: Cost | None
    tool_calls: Cost | None
    tasks_needed: int | None
    sweep: list[str]
    names: list[OneSided]  # those that the arm in front had and the other never met

    @property
    def robust(self) -> Difference | None:
        return self.differences.get(ROBUST)

    @property
    def ranked(self) -> tuple[Arm, Arm]:
        """The arm behind and the arm in front."""
        return _ranked(self.baseline, self.arm, self.robust)

    @property
    def access_names(self) -> list[OneSided]:
        """A command may be the treatment itself. A variable or a host is something that a task needs."""
        return [found for found in self.names if found.name.kind != COMMAND]

    @property
    def suspect(self) -> bool:
        return bool(self.sweep or self.access_names)

    @property
    def withheld(self) -> bool:
        """A sweep that one name could explain is no evidence about the arms."""
        return bool(self.sweep and self.access_names)

    @property
    def outcome(self) -> Outcome:
        return Outcome.TOO_LITTLE if self.withheld else outcome_of(self.robust, self.evidence)


def _ranked(baseline: Arm, arm: Arm, robust: Difference | None) -> tuple[Arm, Arm]:
    return (arm, baseline) if robust and robust.value < 0 else (baseline, arm)


def arm_pairs(arms: Mapping[str, Arm], baseline: str | None) -> list[tuple[Arm, Arm]]:
    """Every pair; or each arm against the baseline, which among very many arms is the first unless one is named."""
    if baseline is None and len(arms) <= MOST_ARMS_FOR_ALL_PAIRS:
        return list(itertools.combinations(arms.values(), 2))
    first = arms[baseline or next(iter(arms))]
    return [(first, arm) for arm in arms.values() if arm is not first]


def compare_arms(pairs: Sequence[tuple[Arm, Arm]], names: Sequence[OneSided] = (), seed: int = 0) -> list[Comparison]:
    """Conclusions rest on robust completion alone, so its tests are corrected apart from the other rates'."""
    paired = {pair: tasks for pair in pairs if (tasks := pair[0].shared_tasks(pair[1]))}
    differences: dict[tuple[Arm, Arm], dict[Metric, Difference]] = {pair: {} for pair in pairs}
    for family in ((ROBUST,), SECONDARY):
        tests = [(pair, metric) for pair in paired for metric in family if all(map(metric.measured_in, pair))]
        results = corrected([_difference(*pair, paired[pair], metric, seed) for pair, metric in tests])
        for (pair, metric), difference in zip(tests, results, strict=True):
            differences[pair][metric] = difference
    means = cache(task_means)
    comparisons = []
    for baseline, arm in pairs:
        tasks, robust = paired.get((baseline, arm), []), differences[baseline, arm].get(ROBUST)
        behind, ahead = _ranked(baseline, arm, robust)
        needed = tasks_needed(robust, len(paired)) if robust else None
        comparison = Comparison(
            baseline=baseline,
            arm=arm,
            evidence=Evidence.of([min(baseline.attempts[task], arm.attempts[task]) for task in tasks]),
            differences=differences[baseline, arm],
            seconds=_cost(means(baseline, SECONDS), means(arm, SECONDS), robust),
            tool_calls=_cost(means(baseline, TOOL_CALLS), means(arm, TOOL_CALLS), robust),
            tasks_needed=needed and max(needed, LEAST_TASKS),
            sweep=swept_tasks(behind.tallies(), ahead.tallies()),
            names=_advantages(names, behind, ahead) if robust and robust.value else [],
        )
        comparisons.append(comparison)
    return comparisons


def _difference(baseline: Arm, arm: Arm, tasks: Sequence[str], metric: Metric, seed: int) -> Difference:
    first, second = baseline.tallies(metric.attribute), arm.tallies(metric.attribute)
    pairs = Counter(zip(map(first.__getitem__, tasks), map(second.__getitem__, tasks), strict=True))
    attempts = sum(min(one[1], other[1]) * count for (one, other), count in pairs.items()) / len(tasks)
    return paired_difference(task_differences(pairs), attempts, seed)


def _advantages(names: Iterable[OneSided], behind: Arm, ahead: Arm) -> list[OneSided]:
    return [
        found
        for found in names
        if found.arm == ahead.name and behind.name in found.strangers and any(run.row.robust for run in found.users)
    ]


def _cost(first: Mapping[str, float], second: Mapping[str, float], robust: Difference | None) -> Cost | None:
    """Paired by task like the gain that it is divided by, over the tasks where both arms measured the figure."""
    extras = [second[task] - mean for task, mean in first.items() if task in second]
    if robust is None or not extras:
        return None
    extra = fmean(extras)
    return Cost(extra, extra / robust.value if robust.value > 0 else None)
