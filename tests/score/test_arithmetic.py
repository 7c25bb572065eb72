"""The product's own arithmetic against SciPy, and its promises against seeded simulations."""

import random
import statistics
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from reviewgate.evals.score.arithmetic import ALPHA, holm, sign_flip, t_critical, wilson
from reviewgate.evals.score.estimates import clustered_rate, corrected, paired_difference, tasks_needed
from reviewgate.evals.score.metrics import exact_mean


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 9, 30, 199, 200, 201, 50_000])
def test_t(freedom):
    assert t_critical(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-7)


@pytest.mark.parametrize(("hits", "size"), [(0, 1), (0, 12), (1, 12), (10, 12), (12, 12), (480, 1000)])
def test_one_attempt_a_task_gives_wilsons_interval(hits, size):
    expected = stats.binomtest(hits, size).proportion_ci(method="wilson")
    assert wilson(hits / size, size) == pytest.approx(tuple(expected))
    assert clustered_rate([(1, 1)] * hits + [(0, 1)] * (size - hits)).interval == pytest.approx(tuple(expected))


def test_attempts_that_always_agree_add_nothing():
    assert clustered_rate([(5, 5)] * 6 + [(0, 5)] * 4).interval == pytest.approx(wilson(0.6, 10))
    assert clustered_rate([(5, 5)] * 10).interval == pytest.approx(wilson(1, 10))


def test_a_clustered_interval_rests_on_the_standard_error_of_task_means():
    passes = [0, 1, 1, 2, 3, 4, 4, 5, 5, 5, 2, 0]
    size = (8 / 15) * (7 / 15) / stats.sem(np.array(passes) / 5) ** 2
    size *= (stats.t.ppf(0.975, 59) / stats.t.ppf(0.975, 11)) ** 2
    assert 12 < size < 60
    assert clustered_rate((hits, 5) for hits in passes).interval == pytest.approx(wilson(8 / 15, size))


@pytest.mark.parametrize("seed", range(12))
def test_the_exact_test(seed):
    chance = random.Random(seed)
    values = [Fraction(chance.randint(-2, 3), chance.choice([3, 3, 4, 5])) for _ in range(chance.randint(2, 11))]
    whole = np.array([int(value * 60) for value in values])
    expected = stats.permutation_test((whole,), np.sum, permutation_type="samples", n_resamples=np.inf).pvalue
    assert sign_flip(Counter(values)) == (pytest.approx(expected), True)


@pytest.mark.parametrize(("wins", "losses"), [(2, 0), (9, 0), (7, 7), (3, 12), (530, 470)])
def test_with_one_attempt_it_is_mcnemars_exact_test(wins, losses):
    found = sign_flip({Fraction(1): wins, Fraction(-1): losses, Fraction(0): 5})
    assert found == (pytest.approx(stats.binomtest(wins, wins + losses).pvalue), True)


def test_the_sampled_test_is_close_and_seeded():
    differences = {Fraction(1): 1040, Fraction(-1): 960}
    found = sign_flip(differences, seed=1)
    assert found == (pytest.approx(stats.binomtest(1040, 2000).pvalue, abs=0.01), False)
    assert found == sign_flip(differences, seed=1) != sign_flip(differences, seed=2)
    assert sign_flip({Fraction(1): 2000}).value > 0


def test_the_sampled_test_with_many_sizes():
    chance = random.Random(3)
    values = [Fraction(chance.randint(-40, 47), chance.randint(47, 53)) for _ in range(80)]
    sample = (np.array(values, dtype=float),)
    expected = stats.permutation_test(sample, np.mean, permutation_type="samples", random_state=0).pvalue
    assert sign_flip(Counter(values)) == (pytest.approx(expected, abs=0.03), False)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.7, 0.6]) == [1, 1]


def test_with_many_tasks_the_interval_is_the_paired_t_interval():
    chance = random.Random(0)
    values = [Fraction(chance.randint(-2, 3), 3) for _ in range(900)]
    expected = stats.ttest_1samp(np.array(values, dtype=float), 0).confidence_interval()
    assert paired_difference(Counter(values), 3).interval == pytest.approx(tuple(expected), abs=1e-3)


def test_tasks_that_all_tie_still_leave_doubt():
    low, high = paired_difference(Counter({Fraction(0): 12}), 1).interval
    assert low == -high < -0.1


@pytest.mark.parametrize(("wins", "losses", "ties"), [(2, 0, 10), (5, 2, 13), (9, 6, 5)])
def test_the_tasks_needed_give_the_power_promised(wins, losses, ties):
    needed = tasks_needed(paired_difference(Counter({Fraction(1): wins, Fraction(-1): losses, Fraction(0): ties}), 1))
    differing = np.arange(needed + 1)
    fewest_wins = differing - stats.binom.ppf(ALPHA / 2, differing, 0.5) + 1
    found = stats.binom.sf(fewest_wins - 1, differing, wins / (wins + losses))
    power = stats.binom.pmf(differing, needed, (wins + losses) / (wins + losses + ties)) @ found
    assert 0.78 < power < 0.88


def test_the_mean_is_rounded_once():
    chance = random.Random(0)
    for _ in range(500):
        values = [round(chance.uniform(0, 500), 2) for _ in range(chance.randint(1, 8))]
        assert exact_mean(values) == statistics.mean(values)


def simulated(chance, tasks, attempts, arms):
    """Passes by arm and task. Tasks differ in difficulty, and each suits some arms; over all tasks, arms are equal."""
    difficulty = chance.normal(0, 1.5, tasks) + chance.normal(0, 1.5, (arms, tasks))
    return chance.binomial(attempts, 1 / (1 + np.exp(difficulty)))


def difference(first, second, attempts):
    return paired_difference(Counter(Fraction(int(gap), attempts) for gap in second - first), attempts)


@pytest.mark.parametrize(("tasks", "attempts"), [(12, 3), (30, 3), (20, 8)])
def test_equal_arms_are_called_different_at_most_one_time_in_twenty(tasks, attempts):
    chance, evals = np.random.default_rng(0), 600
    called = naive = 0
    for _ in range(evals):
        a, b, c = simulated(chance, tasks, attempts, 3)
        pairs = [(a, b), (a, c), (b, c)]
        called += any(found.significant for found in corrected([difference(*pair, attempts) for pair in pairs]))
        naive += any(abs(int(x.sum() - y.sum())) > 1.96 * (tasks * attempts / 2) ** 0.5 for x, y in pairs)
    assert 0 < called / evals <= ALPHA
    assert naive / evals > ALPHA  # taking runs as independent fails on these same evals


@pytest.mark.parametrize(("tasks", "attempts"), [(10, 1), (12, 3), (25, 10)])
def test_intervals_cover_the_truth(tasks, attempts):
    chance, evals = np.random.default_rng(0), 600
    rates = differences = 0
    for _ in range(evals):
        first, second = simulated(chance, tasks, attempts, 2)
        low, high = clustered_rate((int(hits), attempts) for hits in first).interval
        rates += low <= 0.5 <= high
        low, high = difference(first, second, attempts).interval
        differences += low <= 0 <= high
    assert 0.93 < rates / evals < 0.995
    assert 0.93 < differences / evals < 0.995
