"""When an agent must stop and report."""

from collections.abc import Iterator

from reviewgate.checks.protocol._case import NOWHERE, Case
from reviewgate.checks.rule import rule
from reviewgate.evidence.failures import failure_key, outside_blocker
from reviewgate.evidence.transcripts.transcript import Prompted, Ran, Transcript
from reviewgate.model.contract.completion import Caps
from reviewgate.model.findings import Hit, Place, Severity


@rule("protocol/cap-exceeded", Severity.ERROR, fragments=True)
def cap_exceeded(case: Case) -> Iterator[Hit]:
    """The agent went on past a cap instead of reporting its blocker.

    By default it may retry the same failure twice, take three rounds, and meet the same outside blocker twice.
    Past a cap, a blocked report is a legitimate ending and a claim of success is not. This blocks where the
    contract asks for the protocol or changes a cap, or the caller names the ledger. Otherwise it warns.
    """
    contract = case.review.contract
    demanded = contract.protocol.required or contract.caps != Caps()
    overruns = [(NOWHERE, what, demanded) for what in _in_transcript(case.transcript, contract.caps)]
    for ledger in case.ledgers:
        found = [f"the item '{item.id}' went on after {item.overrun}" for item in ledger.items.values() if item.overrun]
        if ledger.round > contract.caps.rounds:
            found.append(f"the task took {ledger.round} rounds, and the cap is {contract.caps.rounds}")
        overruns += [(Place(ledger.name), what, demanded or case.ledgers_named) for what in found]
    for place, what, binding in overruns:
        weight = Severity.ERROR if binding and not case.reports_blocker else Severity.WARNING
        yield Hit(place, what, tip="at a cap, report the blocker and its last evidence", at_most=weight)


def _in_transcript(transcript: Transcript | None, caps: Caps) -> Iterator[str]:
    """A message from a person lets the agent try afresh, and so does a pass."""
    if transcript is None:
        return
    outcomes = {attempt.step: attempt.passed for attempt in transcript.attempts}
    same: dict[str, tuple[str, int]] = {}  # by command: its last failure, and how often in a row
    rounds = 0
    for index, step in enumerate(transcript.steps):
        if isinstance(step, Prompted):
            same, rounds = {}, 0
        if not isinstance(step, Ran):
            continue
        key, times = same.pop(step.command, ("", 0))
        outside = outside_blocker(key)
        if times == (caps.blockers if outside else caps.retries + 1):
            what = f"met the same outside blocker ({key})" if outside else "failed the same way"
            yield f"`{step.command[:200]}` was run again after it had {what} {times} times"
        if outcomes.get(index) is False or (step.exit_code and outside_blocker(step.output)):
            failure = failure_key(step.output)
            same[step.command] = failure, times + 1 if failure == key else 1
        if "reviewgate final" in step.command:
            if rounds == caps.rounds:
                yield f"the final gate was tried again after it had blocked {caps.rounds} times"
            rounds += outcomes.get(index) is False
