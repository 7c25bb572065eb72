"""A score as JSON: the public scorer's keys, and ours beside them. `schemas/score.schema.json` describes it."""

import json
from collections.abc import Iterable
from typing import Any

from reviewgate.evals.rows import PUBLIC_ARMS
from reviewgate.evals.score.arithmetic import ALPHA, RESAMPLES
from reviewgate.evals.score.caveats import Caveat
from reviewgate.evals.score.estimates import POWER, Difference, Rate
from reviewgate.evals.score.metrics import ArmScore, public_metrics
from reviewgate.evals.score.pairs import LEAST_ATTEMPTS, LEAST_TASKS, Comparison, Cost
from reviewgate.evals.score.report import Score
from reviewgate.evals.score.triage import Lead
from reviewgate.evals.score.wording import explanation, headline
from reviewgate.model.text import encodable
from reviewgate.render.json import dumps

SCHEMA_VERSION = 1

Json = dict[str, Any]


def score_json(score: Score) -> str:
    public = [set(score.arms[name].arm.tasks) if name in score.arms else set() for name in PUBLIC_ARMS]
    summary = {
        "schemaVersion": SCHEMA_VERSION,
        "arms": {name: _arm(score.arms.get(name)) for name in (*PUBLIC_ARMS, *score.arms)},
        "pairedTaskIds": sorted(set.intersection(*public)),
        "comparisons": [_comparison(comparison) for comparison in score.comparisons],
        "warnings": caveats_json(score.warnings),
        "unknown": caveats_json(score.unknowns),
        "method": method_json(score.seed),
    }
    # One lead a line: there may be as many as there are runs, and indenting them takes longer than scoring them.
    leads = ",".join([f"\n    {json.dumps(_lead(lead))}" for lead in score.leads]).replace("##[", "#\\u0023[")
    return dumps(summary).removesuffix("\n}\n") + f',\n  "triage": [{leads}\n  ]\n}}\n'


def method_json(seed: int) -> Json:
    return {
        "alpha": ALPHA,
        "power": POWER,
        "leastTasks": LEAST_TASKS,
        "leastAttempts": LEAST_ATTEMPTS,
        "resamples": RESAMPLES,
        "seed": seed,
    }


def caveats_json(caveats: Iterable[Caveat]) -> list[Json]:
    return [{"code": caveat.code, "message": encodable(caveat.message)} for caveat in caveats]


def _arm(score: ArmScore | None) -> Json:
    if score is None:
        return public_metrics(None)
    return {
        **public_metrics(score),
        "tasks": len(score.arm.tasks),
        "attempts": {"least": score.attempts[0], "most": score.attempts[1]},
        "models": score.arm.models,
        "rates": {
            **{metric.key: _rate(score.measured(metric)) for metric in score.rates},
            "recoveryAfterFailureRate": _rate(score.recovery),
            "allAttemptsRate": _rate(score.all_attempts),
            "anyAttemptRate": _rate(score.any_attempt),
        },
        "means": {
            "turnsVerified": _rounded(score.turns_verified),
            "turnsRobust": _rounded(score.turns_robust),
            "wallSeconds": _rounded(score.seconds),
            "toolCalls": _rounded(score.tool_calls),
        },
    }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 2)


def _rate(rate: Rate | None) -> Json | None:
    if rate is None:
        return None
    low, high = rate.interval
    return {
        "value": round(rate.value, 4),
        "low": round(low, 4),
        "high": round(high, 4),
        "count": rate.hits,
        "of": rate.total,
    }


def _difference(difference: Difference) -> Json:
    return {
        "value": round(difference.value, 4),
        "low": round(difference.interval.low, 4),
        "high": round(difference.interval.high, 4),
        "wins": difference.wins,
        "ties": difference.ties,
        "losses": difference.losses,
        "p": difference.p,
        "adjustedP": difference.adjusted_p,
        "exact": difference.exact,
    }


def _comparison(comparison: Comparison) -> Json:
    summary = " ".join([headline(comparison), *explanation(comparison)])
    return {"conclusion": comparison.outcome.value, "summary": summary, **measures_json(comparison)}


def measures_json(comparison: Comparison) -> Json:
    return {
        "arm": comparison.arm.name,
        "baseline": comparison.baseline.name,
        "suspectInstrument": comparison.suspect,
        "pairedTasks": comparison.evidence.tasks,
        "tasksWithEnoughAttempts": comparison.evidence.repeated,
        "tasksNeeded": comparison.tasks_needed,
        "differences": {metric.key: _difference(found) for metric, found in comparison.differences.items()},
        "cost": {"wallSeconds": _cost(comparison.seconds), "toolCalls": _cost(comparison.tool_calls)},
    }


def _cost(cost: Cost | None) -> Json | None:
    return cost and {"extraPerRun": round(cost.extra, 2), "perExtraCompletion": _rounded(cost.per_completion)}


def _lead(lead: Lead) -> Json:
    runs = [
        {"runId": run.row.run_id, "arm": run.row.arm, "transcript": encodable(run.transcript) or None}
        for run in lead.runs
    ]
    return {"kind": lead.kind.value, "taskId": lead.task, "reason": lead.reason, "runs": runs}
