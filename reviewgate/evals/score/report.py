"""Puts a whole score together."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from reviewgate.evals.score.caveats import Caveat, unknowns, warnings
from reviewgate.evals.score.metrics import ArmScore, score_arm
from reviewgate.evals.score.names import one_sided_names
from reviewgate.evals.score.pairs import MOST_ARMS_FOR_ALL_PAIRS, Comparison, arm_pairs, compare_arms
from reviewgate.evals.score.runs import Arm, known_arm, load_arms
from reviewgate.evals.score.triage import Lead, triage
from reviewgate.model.disk import StrPath


@dataclass(frozen=True)
class Score:
    arms: dict[str, ArmScore]
    comparisons: list[Comparison]
    leads: list[Lead]
    warnings: list[Caveat]
    unknowns: list[Caveat]
    seed: int

    @property
    def tasks(self) -> list[str]:
        return sorted({task for score in self.arms.values() for task in score.arm.tasks})

    @property
    def runs(self) -> int:
        return sum(len(score.arm.runs) for score in self.arms.values())

    @property
    def models(self) -> list[str]:
        return sorted({model for score in self.arms.values() for model in score.arm.models})


def score(
    paths: Sequence[StrPath],
    *,
    baseline: str | None = None,
    instructions: Sequence[tuple[str, str]] = (),
    intended: Collection[str] = (),
    seed: int = 0,
) -> Score:
    """`instructions` are pairs of an arm and a text that it was given, beyond what the records hold."""
    arms = load_arms(paths)
    told = instructions_of(arms, instructions)
    names = one_sided_names(arms, told, intended)
    comparisons = compare_arms(arm_pairs(arms, baseline and known_arm(baseline, arms)), names.found, seed)
    all_pairs = bool(baseline) or len(arms) <= MOST_ARMS_FOR_ALL_PAIRS
    return Score(
        arms={name: score_arm(arm) for name, arm in arms.items()},
        comparisons=comparisons,
        leads=triage(arms, comparisons, names.found),
        warnings=list(warnings(arms, comparisons)),
        unknowns=list(unknowns(arms, any(told.values()), names.unobserved, all_pairs)),
        seed=seed,
    )


def instructions_of(arms: Mapping[str, Arm], given: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    texts = {name: {run.record.instructions for run in arm.runs if run.record} for name, arm in arms.items()}
    for name, text in given:
        texts[known_arm(name, arms)].add(text)
    return {name: sorted(filter(str.strip, held)) for name, held in texts.items()}
