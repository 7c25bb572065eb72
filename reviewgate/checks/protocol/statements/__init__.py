"""Holds each of the answer's statements against the diff, the tree, the transcript and the gate's own runs."""

from collections.abc import Callable
from functools import cache, partial

from reviewgate.checks.protocol._case import Case
from reviewgate.checks.protocol.statements import edits, names
from reviewgate.checks.protocol.statements.outcome import CUT, Outcome
from reviewgate.checks.protocol.statements.runs import Runs
from reviewgate.checks.protocol.statements.unseen import no_proof
from reviewgate.evidence.answer.statements import edits_old_code, statements_in
from reviewgate.evidence.answer.statements.plain import plainly
from reviewgate.evidence.answer.statements.said import CheckRan, FileEdited, NameEdited, NameUnused, Said, TestsAdded
from reviewgate.evidence.prose.sentences import Sentence
from reviewgate.model.final import Stance, Statement, Support

MOST = 200


def statements_of(case: Case, redact: Callable[[str], str]) -> tuple[Statement, ...]:
    """The list for the verdict. The answer is redacted already, but the evidence may quote a command."""
    return tuple(
        Statement(found.kind, redact(found.says), found.support, redact(found.evidence), said.shown, said.line)
        for found, said in outcomes_of(case)
    )


def outcomes_of(case: Case) -> list[tuple[Outcome, Sentence]]:
    """Worked out once, for the rules and for the verdict."""
    if case not in case.review.facts:
        case.review.facts[case] = _outcomes(case)
    outcomes: list[tuple[Outcome, Sentence]] = case.review.facts[case]
    return outcomes


def _outcomes(case: Case) -> list[tuple[Outcome, Sentence]]:
    runs, change, told = Runs(case), case.review.change, list(statements_in(case.answer).items())
    outcomes = [runs.outcome(s) if isinstance(s, CheckRan) else _of_the_change(case, s) for s, _ in told[:MOST]]
    listed = list(filter(None, outcomes))
    vouched = case.answer.claim.stance is Stance.COMPLETE and any(o.finds_edit(Support.SUPPORTED) for o in listed)
    doubt = cache(partial(no_proof, case, listed, vouched=vouched))
    found: dict[str, tuple[Outcome, Sentence]] = {}
    for outcome, (said, sentences) in zip(outcomes, told, strict=False):
        plain = None
        if outcome and outcome.support is Support.CONTRADICTED:
            unless = "" if (plain := plainly(said, sentences, vouched=vouched)) else "the words may mean something else"
            if outcome.finds_edit(Support.CONTRADICTED):
                is_cut = change.fragments and change.files and not edits_old_code(said, plain or sentences[0])
                unless = CUT if is_cut else unless or doubt()
            outcome = outcome.denied(outcome.evidence, outcome.place, unless=unless)
        if outcome and (outcome.says not in found or outcome.support is Support.CONTRADICTED):
            found[outcome.says] = outcome, plain or sentences[0]
    for _, (at, *_) in told[MOST : MOST + 1]:
        found[""] = Outcome("work", "more than this", evidence=f"only {MOST} statements are checked"), at
    return list(found.values())


def _of_the_change(case: Case, said: Said) -> Outcome | None:
    if isinstance(said, FileEdited):
        outcome = edits.file_edited(case, said)
    elif isinstance(said, TestsAdded):
        outcome = edits.tests_added(case, said)
    elif isinstance(said, NameEdited):
        outcome = names.name_edited(case, said)
    elif isinstance(said, NameUnused):
        outcome = names.name_unused(case, said)
    else:
        outcome = edits.work_done(case)
    if outcome and case.review.change.unrecorded:
        return Outcome(outcome.kind, outcome.says, Support.NOT_CHECKABLE, "the run's diff was not kept")
    return outcome
