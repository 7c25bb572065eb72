"""Text that the gate could not read."""

from collections.abc import Iterator

from reviewgate.checks.review import Review
from reviewgate.checks.rule import rule
from reviewgate.checks.unread import skip_unread_source
from reviewgate.model.findings import Hit, Place, Related, Severity


@rule("integrity/unchecked", Severity.WARNING, fragments=True, last=True)
def unchecked(review: Review) -> Iterator[Hit]:
    """A text file could not be read or parsed, so some rules did not see it.

    A pass says nothing about this file; review it yourself. Binary files, and source code in a language that has no
    reader, are listed without a warning.
    """
    skip_unread_source(review, "integrity")
    reasons: dict[str, list[str]] = {}
    for file in review.unchecked():
        if file.text:
            reasons.setdefault(file.path, []).append(file.reason)
    for path, (reason, *others) in reasons.items():
        related = tuple(Related(Place(path), other) for other in others)
        yield Hit(Place(path), f"not fully checked: {reason}", related, "review this file yourself")
