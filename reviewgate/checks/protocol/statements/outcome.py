"""What the evidence makes of one statement."""

from typing import NamedTuple

from reviewgate.checks.protocol._case import NOWHERE
from reviewgate.model.final import Support
from reviewgate.model.findings import Place

LAST_COMMITS = "one of the last commits"
# These account for a statement so often that it draws no warning.
EARLIER = f"{LAST_COMMITS} may hold the edit"
BESIDE = "it may lie outside the tree"
IN_CODE = "the docs may be comments or help text in the code"
CUT = "a patch without its tree may leave out new files and tests"
IN_COPY = "a new file is named after it, and may hold its new version"


class Outcome(NamedTuple):
    kind: str
    says: str
    support: Support = Support.NOT_CHECKABLE
    evidence: str = ""
    place: Place = NOWHERE
    doubtful: bool = False  # the evidence is against it, and falls short of proof

    def finds_edit(self, support: Support) -> bool:
        return self.support is support and self.kind not in ("run", "unused")

    def supported(self, evidence: str) -> "Outcome":
        return self._replace(support=Support.SUPPORTED, evidence=evidence, doubtful=False)

    def unknown(self, evidence: str) -> "Outcome":
        return self._replace(evidence=evidence)

    def denied(self, evidence: str, place: Place = NOWHERE, *, unless: str = "") -> "Outcome":
        """Contradicted, unless there is a way for it to be true after all."""
        if unless:
            warns = unless not in (EARLIER, BESIDE, IN_CODE, CUT)
            return Outcome(self.kind, self.says, evidence=f"{evidence}, though {unless}", place=place, doubtful=warns)
        return self._replace(support=Support.CONTRADICTED, evidence=evidence, place=place)


def shown(place: Place) -> str:
    return f"{place.path}:{place.line}" if place.line else place.path
