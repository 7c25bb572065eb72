"""What must be there when the work is complete."""

from collections.abc import Iterator

from reviewgate.checks.protocol._case import Case
from reviewgate.checks.rule import rule
from reviewgate.model.findings import Hit, Place, Severity


@rule("protocol/required-file", Severity.ERROR, fragments=True)
def required_file(case: Case) -> Iterator[Hit]:
    """A file that the contract's `require.files` lists is absent or empty.

    The work is not verified without it. A file that holds only white space is empty, and one that git ignores
    is absent.
    """
    for path, problem in case.missing_files.items():
        yield Hit(Place(path), f"this file is required and {problem}", tip="write it")
