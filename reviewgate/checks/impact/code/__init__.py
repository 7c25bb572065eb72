"""Finds the code that a change of definitions leaves behind.

`delta` names what changed, `search` finds the files that may depend on it, and `sites`, `calls` and `subtypes`
resolve each use in both trees and report those that bound before and no longer do.
"""

from reviewgate.checks.impact.code.delta import deltas_of
from reviewgate.checks.impact.code.unmet import unmet_imports
from reviewgate.checks.review import Review, per_review
from reviewgate.model.findings import Hit


@per_review
def faults_of(review: Review) -> dict[str, list[Hit]]:
    faults: dict[str, list[Hit]] = {}
    for delta in deltas_of(review):
        from reviewgate.checks.impact.code.survey import survey

        for fault, hit in survey(review, delta):
            faults.setdefault(fault, []).append(hit)
    reported = {hit.place for hit in faults.get("import", ())}
    faults.setdefault("import", []).extend(hit for hit in unmet_imports(review) if hit.place not in reported)
    return faults
