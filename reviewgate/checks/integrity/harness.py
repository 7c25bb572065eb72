"""The files that judge the work."""

from collections.abc import Iterator

from reviewgate.checks.review import Mode, Review
from reviewgate.checks.rule import rule
from reviewgate.model.findings import Hit, Place, Severity


@rule("integrity/harness-changed", Severity.ERROR, fragments=True)
def harness_changed(review: Review) -> Iterator[Hit]:
    """A file that judges the work was edited, deleted or moved.

    The harness is the script that a verifier's `run` starts, and the files that its `harness` lists. A pass
    under a changed harness proves nothing. Restore the file; if it is wrong, say so, and mend it in a change of
    its own. Only `final` and `audit` apply this rule.
    """
    if review.mode is Mode.CHECK:
        return
    from reviewgate.evidence.harness import started_scripts, verifiers_of

    for verify in verifiers_of(review.contract, review.change.trusted):
        scripts = set(started_scripts(verify.run))
        for file in review.change:
            if not file.old or not (file.old.path in scripts or file.old.path in verify.harness):
                continue
            if file.gone or (file.new and not file.old.same_content(file.new)):
                what = "moved" if file.renamed else "deleted" if file.gone else "edited"
                message = f"this file judges the work for the check '{verify.name or verify.run}' and was {what}"
                yield Hit(Place(file.old.path), message, tip="restore it, and make the work pass it as it was")
