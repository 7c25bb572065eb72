"""The functions behind `reviewgate.check` and `reviewgate.final`."""

from collections.abc import Iterable, Sequence
from os import PathLike

from reviewgate.checks.review import Mode
from reviewgate.gates.review import begin, review_gate
from reviewgate.model.errors import GateError
from reviewgate.model.findings import Finding, Severity
from reviewgate.model.verdict import Verdict
from reviewgate.sources import Source, load_change

__all__ = ["Finding", "GateError", "Severity", "Source", "Verdict", "check", "final"]


def check(
    source: Source | None = None,
    *,
    contract: str | PathLike[str] | None = None,
    only: Iterable[str] = (),
    fail_on: Severity = Severity.ERROR,
) -> Verdict:
    """Run the review gate on `source` (by default, the working tree against `HEAD`).

    Raises `GateError` when the change cannot be judged.
    """
    review = begin(load_change(source or Source()), contract)
    return Verdict(review_gate(review, only=only, fail_on=fail_on))


def final(
    source: Source | None = None,
    *,
    answer: str | None = None,
    transcript: str | PathLike[str] | None = None,
    ledgers: Iterable[str | PathLike[str]] = (),
    prefix: Sequence[str] = (),
    contract: str | PathLike[str] | None = None,
    only: Iterable[str] = (),
    fail_on: Severity = Severity.ERROR,
) -> Verdict:
    """Run the review gate, then the verifiers, and hold the claim of completion against both.

    `answer` is the text of the agent's last message; without it, the transcript's is used. This runs the code
    under review and is no sandbox: `prefix` is a command, such as a sandbox, that each verifier is run through.
    Raises `GateError` when the change cannot be judged.
    """
    from reviewgate.evidence.transcripts import read_transcript
    from reviewgate.gates.final import Evidence, final_verdict

    review = begin(load_change(source or Source()), contract, Mode.FINAL)
    evidence = Evidence(
        answer=answer,
        transcript=None if transcript is None else read_transcript(transcript),
        ledgers=(ledgers,) if isinstance(ledgers, str | PathLike) else tuple(ledgers),
    )
    return final_verdict(review, evidence, prefix=prefix, only=only, fail_on=fail_on)
