"""Rates and differences whose unit is the task: attempts at one task are not independent, so they form a cluster."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from reviewgate.evals.score.arithmetic import ALPHA, Interval, holm, normal_quantile, sign_flip, t_critical, wilson

POWER = 0.8

Tally = tuple[int, int]  # of one task in one arm: the runs that count, and all its runs


class Rate(NamedTuple):
    hits: int
    total: int
    interval: Interval

    @property
    def value(self) -> float:
        return self.hits / self.total


def clustered_rate(tallies: Iterable[Tally]) -> Rate | None:
    """The share of runs that count, with Wilson's interval at the number of independent runs they are worth."""
    clusters = Counter(tallies)
    if not clusters:
        return None
    hits = sum(hit * tasks for (hit, _), tasks in clusters.items())
    total = sum(runs * tasks for (_, runs), tasks in clusters.items())
    return Rate(hits, total, wilson(hits / total, _effective_size(clusters, hits, total)))


def _effective_size(clusters: Counter[Tally], hits: int, total: int) -> float:
    """Between the number of tasks (attempts always agree) and the number of runs (they are independent)."""
    count, rate = clusters.total(), hits / total
    least = total**2 / sum(runs**2 * tasks for (_, runs), tasks in clusters.items())
    if count == 1 or hits in (0, total):  # nothing shows how far attempts agree, so assume that they do
        return least
    squares = math.fsum((hit - rate * runs) ** 2 * tasks for (hit, runs), tasks in clusters.items())
    variance = squares * count / (count - 1) / total**2
    size = min(total, rate * (1 - rate) / variance) if variance else total
    return max(least, size * (t_critical(total - 1) / t_critical(count - 1)) ** 2)


@dataclass(frozen=True)
class Difference:
    """The mean, over paired tasks, of one side's rate less the other's."""

    by_value: Mapping[Fraction, int]  # how many tasks have each difference
    value: float
    interval: Interval
    p: float
    exact: bool
    adjusted_p: float

    @property
    def tasks(self) -> int:
        return sum(self.by_value.values())

    @property
    def wins(self) -> int:
        return sum(tasks for difference, tasks in self.by_value.items() if difference > 0)

    @property
    def losses(self) -> int:
        return sum(tasks for difference, tasks in self.by_value.items() if difference < 0)

    @property
    def ties(self) -> int:
        return self.tasks - self.wins - self.losses

    @property
    def significant(self) -> bool:
        return self.adjusted_p <= ALPHA


def task_differences(pairs: Counter[tuple[Tally, Tally]]) -> Counter[Fraction]:
    """The second rate less the first, for each task."""
    differences: Counter[Fraction] = Counter()
    for (first, second), tasks in pairs.items():
        differences[Fraction(*second) - Fraction(*first)] += tasks
    return differences


def paired_difference(differences: Counter[Fraction], attempts: float, seed: int = 0) -> Difference:
    mean, _ = _moments(differences)
    p, exact = sign_flip(differences, seed)
    return Difference(differences, mean, _interval(differences, attempts), p, exact, adjusted_p=p)


def _moments(differences: Mapping[Fraction, int]) -> tuple[float, float]:
    """The mean and the mean square."""
    count = sum(differences.values())
    mean = sum(difference * tasks for difference, tasks in differences.items()) / count
    return float(mean), float(sum(difference**2 * tasks for difference, tasks in differences.items()) / count)


def _interval(differences: Counter[Fraction], attempts: float) -> Interval:
    """A t interval after adding two imagined tasks: a tie, half a win and half a loss.

    Without them, tasks that all agree would give an interval of no width. With one attempt this is Agresti and Min's
    adjustment; with more, the imagined win and loss shrink as the noise in one task's rate does.
    """
    count = differences.total()
    mean, square = _moments(differences)
    centre = mean * count / (count + 2)
    variance = (square * count + 1 / attempts) / (count + 2) - centre**2
    margin = t_critical(count + 1) * math.sqrt(variance / (count + 2))
    return Interval(max(-1.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin)))


def corrected(family: Sequence[Difference]) -> list[Difference]:
    """The differences, with their p-values adjusted for being tested together."""
    adjusted = holm([difference.p for difference in family])
    return [replace(difference, adjusted_p=p) for difference, p in zip(family, adjusted, strict=True)]


def tasks_needed(difference: Difference, comparisons: int = 1) -> int | None:
    """How many tasks like these would find the difference with probability POWER; None when there is none to find.

    This is the normal approximation to the sign-flip test, with a correction for the steps that its total moves in.
    """
    mean, square = _moments(difference.by_value)
    if not mean:
        return None
    threshold = normal_quantile(1 - ALPHA / comparisons / 2) * math.sqrt(square)
    spread = normal_quantile(POWER) * math.sqrt(max(0.0, square - mean**2))
    step = float(min(abs(value) for value in difference.by_value if value))
    return math.ceil(((threshold + spread) / mean) ** 2 + step / abs(mean))
