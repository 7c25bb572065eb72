"""What a protocol rule is given."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from reviewgate.checks.review import Review
from reviewgate.model.final import CheckRun, Stance
from reviewgate.model.findings import Place, Severity

if TYPE_CHECKING:
    from reviewgate.evidence.answer import Reading
    from reviewgate.evidence.ledger.model import Ledger
    from reviewgate.evidence.transcripts import Transcript

NOWHERE = Place("")  # the answer, the transcript and the contract are not files of the tree


@dataclass(frozen=True, eq=False, kw_only=True)
class Case:
    """A review, with the evidence around it."""

    review: Review
    checks: tuple[CheckRun, ...]
    missing_files: dict[str, str]  # path: what is wrong with it
    answer: "Reading"  # of the redacted answer
    unredacted: str
    transcript: "Transcript | None"
    ledgers: "list[Ledger]"
    ledgers_named: bool  # the caller gave them, rather than the gate coming across them
    digest: str  # of the resulting tree, when a ledger ties its evidence to one

    @property
    def reports_blocker(self) -> bool:
        return self.answer.claim.stance is Stance.BLOCKED

    @property
    def demands_plan(self) -> bool:
        return self.review.contract.protocol.required and self.review.contract.tier != "low"

    @property
    def ledger_weight(self) -> Severity:
        """A ledger that nobody asked for cannot block: the agent is then judged on its outcome alone."""
        return Severity.ERROR if self.ledgers_named or self.review.contract.protocol.required else Severity.WARNING
