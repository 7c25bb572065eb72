"""A score's tables, as cells of text. Text, Markdown and the page share them."""

from collections.abc import Sequence

from reviewgate.evals.score.estimates import Difference, Rate
from reviewgate.evals.score.metrics import ROBUST, RUN_RATES, VERIFIED, ArmScore
from reviewgate.evals.score.pairs import SECONDARY, Comparison, Cost, Outcome
from reviewgate.evals.score.wording import p_value, percent, points, span

UNKNOWN = "unknown"
NOTHING = "-"


def rate_cell(rate: Rate | None) -> str:
    return f"{percent(rate.value)} ({100 * rate.interval.low:.1f}-{100 * rate.interval.high:.1f})" if rate else UNKNOWN


def difference_cell(difference: Difference | None) -> str:
    return f"{points(difference.value)} ({span(difference.interval)})" if difference else UNKNOWN


def arm_table(scores: Sequence[ArmScore]) -> list[list[str]]:
    columns = [_arm_column(score) for score in scores]
    return [["", *(score.arm.name for score in scores)], *_rows(columns)]


def _arm_column(score: ArmScore) -> dict[str, str]:
    fewest, most = score.attempts
    none_failed = score.recovery is None and all(run.trace.met_failure is False for run in score.arm.runs)
    return {
        "runs": f"{len(score.arm.runs):,}",
        "tasks": f"{len(score.arm.tasks):,}",
        "attempts a task": str(most) if fewest == most else f"{fewest} to {most}",
        ROBUST.label: rate_cell(score.robust),
        "tasks with all attempts robust": rate_cell(score.all_attempts),
        "tasks with any attempt robust": rate_cell(score.any_attempt),
        **{metric.label: rate_cell(score.measured(metric)) for metric in RUN_RATES if metric is not ROBUST},
        "recovered, of runs that met a failure": NOTHING if none_failed else rate_cell(score.recovery),
        "mean turns, verified runs": _mean(score.turns_verified) if score.rates[VERIFIED].hits else NOTHING,
        "mean turns, robust runs": _mean(score.turns_robust) if score.robust.hits else NOTHING,
        "mean seconds": _mean(score.seconds),
        "mean tool calls": _mean(score.tool_calls),
    }


def _mean(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:,.2f}"


def comparison_table(comparisons: Sequence[Comparison]) -> list[list[str]]:
    """For comparisons that have paired tasks."""
    columns = [_comparison_column(pair, pair.robust) for pair in comparisons if pair.robust]
    return [["", *(pair.arm.name for pair in comparisons)], *_rows(columns)]


def _comparison_column(comparison: Comparison, robust: Difference) -> dict[str, str]:
    return {
        "against": comparison.baseline.name,
        "conclusion": "suspect instrument" if comparison.suspect else comparison.outcome.value,
        "robust completion": difference_cell(robust),
        "tasks won, tied, lost": f"{robust.wins:,}, {robust.ties:,}, {robust.losses:,}",
        "paired p": f"{p_value(robust.p)} ({'exact' if robust.exact else 'sampled'})",
        "corrected p": p_value(robust.adjusted_p),
        "tasks needed to detect it": f"{comparison.tasks_needed:,}" if comparison.tasks_needed else NOTHING,
        **{metric.label: difference_cell(comparison.differences.get(metric)) for metric in SECONDARY},
        **_cost_cells("seconds", comparison.seconds, comparison.outcome),
        **_cost_cells("tool calls", comparison.tool_calls, comparison.outcome),
    }


def _cost_cells(unit: str, cost: Cost | None, outcome: Outcome) -> dict[str, str]:
    each = "no gain" if cost else UNKNOWN
    if cost and cost.per_completion is not None:
        each = f"{cost.per_completion:+,.1f}{'' if outcome is Outcome.BETTER else ', if the gain is real'}"
    return {f"extra {unit} a run": f"{cost.extra:+,.1f}" if cost else UNKNOWN, f"{unit} per extra completion": each}


def _rows(columns: Sequence[dict[str, str]]) -> list[list[str]]:
    return [[label, *(column[label] for column in columns)] for label in (columns[0] if columns else ())]
