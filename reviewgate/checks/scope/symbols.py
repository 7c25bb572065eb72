"""The definitions that the contract lets change."""

from collections.abc import Iterator

from reviewgate.checks.review import Review
from reviewgate.checks.rule import rule
from reviewgate.model.findings import Hit, Severity


@rule("scope/outside-symbols", Severity.ERROR)
def outside_symbols(review: Review) -> Iterator[Hit]:
    """In a file that `scope.symbols` names, a definition that it does not list was changed or removed.

    New definitions and imports may be added, and definitions may move within the file. Listing a class covers its
    members. A change to top-level code that is neither a definition, an import nor an export is a warning.
    """
    if review.contract.scope.symbols:
        from reviewgate.checks.scope._symbols import unlisted_changes

        yield from unlisted_changes(review)
