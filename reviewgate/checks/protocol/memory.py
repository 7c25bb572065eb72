"""The known classes of failure that a change comes near."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from reviewgate.checks.protocol._case import Case
from reviewgate.checks.protocol._lines import first_added
from reviewgate.checks.protocol._tests import tests_near
from reviewgate.checks.rule import rule
from reviewgate.languages.wording import speaks_of
from reviewgate.model.contract import Contract
from reviewgate.model.findings import Hit, Severity
from reviewgate.model.patterns import Patterns
from reviewgate.model.resources import rule_data
from reviewgate.model.text import words_of

_PLACES_A_CLASS = 5


class _Class(NamedTuple):
    name: str
    paths: Patterns | None
    touched_by: Callable[[str], bool]  # of an added line
    covered_by: Callable[[str], bool]  # of a test
    tip: str = ""


@rule("protocol/failure-class", Severity.NOTE, fragments=True)
def failure_class(case: Case) -> Iterator[Hit]:
    """The change touches a class of failure that agents often get wrong.

    The classes are Unicode normalization, length limits, migration and defaulting, retry timing, atomic writes,
    parser edge cases, time and date APIs, package metadata gaps and unsupported README claims. A project adds
    its own with `[[failure_class]]`. The note names a test that seems to cover the class, if there is one.
    """
    for known in _classes(case.review.contract):
        for place in islice(first_added(case.review, known.touched_by, known.paths), _PLACES_A_CLASS):
            test = next((t.name for t in tests_near(case.review) if known.covered_by(t.text)), "")
            message = f"this touches the failure class '{known.name}'; {test or 'no test'} seems to cover it"
            yield Hit(place, message, tip="" if test else known.tip)


def _classes(contract: Contract) -> Iterator[_Class]:
    for entry in rule_data("failures.toml")["class"]:
        added, tested = (partial(speaks_of, phrases=entry[key]) for key in ("added", "tested"))
        yield _Class(entry["name"], Patterns(entry["paths"]) if "paths" in entry else None, added, tested, entry["tip"])
    for own in contract.failure_class:
        yield _Class(own.name, own.paths, partial(_holds, own.words), partial(_names, own.tests or [own.name]))


def _holds(parts: Sequence[str], text: str) -> bool:
    return any(part in text for part in parts) if parts else bool(text.strip())


def _names(parts: Sequence[str], test: str) -> bool:
    return any(part.lower() in test.lower() or speaks_of(test, " ".join(words_of(part))) for part in parts)
