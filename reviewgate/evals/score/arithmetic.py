"""The textbook pieces: Student's t, Wilson's interval, the sign-flip test and Holm's correction."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

ALPHA = 0.05
RESAMPLES = 9_999

_EXACT_STEPS = 200_000
_EXACT_TASKS = 1_000


class Interval(NamedTuple):
    low: float
    high: float


class PValue(NamedTuple):
    value: float
    exact: bool


def normal_quantile(probability: float) -> float:
    return NormalDist().inv_cdf(probability)


@cache
def t_critical(freedom: int) -> float:
    """The value that |t| exceeds with probability ALPHA."""
    if freedom > 200:  # the expansion in 1/freedom is then good to seven places
        z = normal_quantile(1 - ALPHA / 2)
        terms = ((z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
        return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
    low, high = 0.0, math.pi / 2
    for _ in range(60):
        angle = (low + high) / 2
        low, high = (angle, high) if _t_within(angle, freedom) < 1 - ALPHA else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _t_within(angle: float, freedom: int) -> float:
    """P(|t| < sqrt(freedom) * tan(angle)), which for whole degrees of freedom is a finite series in the cosine."""
    odd = freedom % 2
    term, series = math.cos(angle) ** odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * series) * 2 / math.pi if odd else math.sin(angle) * series


def wilson(rate: float, size: float) -> Interval:
    """The score interval for a rate seen in `size` independent trials."""
    weight = normal_quantile(1 - ALPHA / 2) ** 2 / size
    centre = (rate + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return Interval(centre - margin if rate > 0 else 0.0, centre + margin if rate < 1 else 1.0)


def sign_flip(differences: Mapping[Fraction, int], seed: int = 0) -> PValue:
    """The two-sided chance of a total this far from 0, were each difference as likely to have the other sign.

    `differences` counts the tasks that have each value. They are scaled to integers, so ties are found exactly.
    """
    scale = math.lcm(*(difference.denominator for difference in differences))
    observed = abs(sum(int(difference * scale) * tasks for difference, tasks in differences.items()))
    if not observed:
        return PValue(1.0, exact=True)
    sizes: Counter[int] = Counter()
    for difference, tasks in differences.items():
        if difference:
            sizes[abs(int(difference * scale))] += tasks
    groups = sorted(sizes.items())
    if (totals := _every_total(groups)) is not None:
        extreme = sum(ways for total, ways in totals.items() if abs(total) >= observed)
        return PValue(extreme / 2 ** sizes.total(), exact=True)
    return PValue(_sampled(groups, observed, seed), exact=False)


def _every_total(groups: Sequence[tuple[int, int]]) -> Counter[int] | None:
    """How many assignments of signs give each total; None when counting them would take too long."""
    if sum(tasks for _, tasks in groups) > _EXACT_TASKS:
        return None
    totals, steps = Counter({0: 1}), 0
    for size, tasks in groups:
        steps += len(totals) * (tasks + 1)
        if steps > _EXACT_STEPS:
            return None
        earlier, totals = totals, Counter()
        for positive in range(tasks + 1):
            shift, choices = size * (2 * positive - tasks), math.comb(tasks, positive)
            for total, ways in earlier.items():
                totals[total + shift] += ways * choices
    return totals


def _sampled(groups: Sequence[tuple[int, int]], observed: int, seed: int) -> float:
    bits = random.Random(seed).getrandbits
    totals = [-sum(size * tasks for size, tasks in groups)] * RESAMPLES
    for size, tasks in groups:
        totals = [total + 2 * size * bits(tasks).bit_count() for total in totals]
    # The observed signs count as one draw, which keeps the test valid at any number of resamples.
    return (1 + sum(abs(total) >= observed for total in totals)) / (RESAMPLES + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them is at most the level they are held to."""
    adjusted, highest = list(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = adjusted[index] = max(highest, min(1.0, p_values[index] * (len(p_values) - rank)))
    return adjusted
