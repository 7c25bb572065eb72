"""What a protocol rule is given."""

from dataclasses import dataclass

from reviewgate.checks.review import Review
from reviewgate.evidence.transcripts import Transcript
from reviewgate.model.final import CheckRun, Claim


@dataclass(frozen=True, eq=False)
class Case:
    """A review, with the evidence around it."""

    review: Review
    checks: tuple[CheckRun, ...]
    missing_files: dict[str, str]  # path: what is wrong with it
    claim: Claim
    transcript: Transcript | None
