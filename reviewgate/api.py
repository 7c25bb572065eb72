"""The functions behind `reviewgate.check` and `reviewgate.final`."""

from collections.abc import Iterable
from os import PathLike

from reviewgate.gates.review import begin, review_gate
from reviewgate.model.errors import GateError
from reviewgate.model.findings import Finding, Severity
from reviewgate.model.verdict import Verdict
from reviewgate.sources import Source, load_change

__all__ = ["Finding", "GateError", "Severity", "Source", "Verdict", "check"]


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
