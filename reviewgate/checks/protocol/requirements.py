"""The contract's required files, requirements and non-goals, held against the diff."""

from collections.abc import Iterator

from reviewgate.checks.protocol._case import NOWHERE, Case
from reviewgate.checks.protocol._tests import tests_near
from reviewgate.checks.rule import rule
from reviewgate.languages.named import place_of, touching
from reviewgate.languages.wording import speaks_of, stem_of_word
from reviewgate.model.final import Result
from reviewgate.model.findings import Hit, Place, Severity
from reviewgate.model.resources import rule_data
from reviewgate.model.text import words_of


@rule("protocol/required-file", Severity.ERROR, fragments=True)
def required_file(case: Case) -> Iterator[Hit]:
    """A file that the contract's `require.files` lists is absent or empty.

    The work is not verified without it. A file that holds only white space is empty, and one that git ignores
    is absent.
    """
    for path, problem in case.missing_files.items():
        yield Hit(Place(path), f"this file is required and {problem}", tip="write it")


@rule("protocol/requirement-untouched", Severity.ERROR, fragments=True)
def requirement_untouched(case: Case) -> Iterator[Hit]:
    """The change touches none of a requirement's `sites`.

    A requirement that no edit serves was most likely forgotten. Meet it, or report that it is open.
    """
    change = case.review.change
    for wanted in case.review.contract.requirement:
        if wanted.sites and not any(touching(change, site) for site in wanted.sites):
            message = (
                f"requirement '{wanted.id}' has no changed site: the diff does not touch {', '.join(wanted.sites)}"
            )
            yield Hit(place_of(change, wanted.sites[0]), message, tip=wanted.text)


@rule("protocol/requirement-unverified", Severity.ERROR, fragments=True)
def requirement_unverified(case: Case) -> Iterator[Hit]:
    """The check that a requirement names in `verify` did not pass."""
    results = {check.name: check.result for check in case.checks}
    for wanted in case.review.contract.requirement:
        if (result := results.get(wanted.verify, Result.PASS)) is not Result.PASS:
            yield Hit(NOWHERE, f"requirement '{wanted.id}' is not proven: its check '{wanted.verify}' is {result}")


@rule("protocol/edge-untested", Severity.WARNING, fragments=True)
def edge_untested(case: Case) -> Iterator[Hit]:
    """No test covers one of a requirement's `edges`.

    A test covers an edge class when its name or body holds the class's words, or a value that stands for them:
    `""` for empty, `-1` for negative. Tests that the change wrote count, and older ones of the changed
    files. Skipped tests do not. This goes by wording, so it warns; naming the test after the class settles it.
    """
    change = case.review.change
    for wanted in case.review.contract.requirement:
        for edge in wanted.edges:
            if not any(_covers(test.text, edge) for test in tests_near(case.review)):
                place = place_of(change, wanted.sites[0]) if wanted.sites else NOWHERE
                message = f"no test covers the edge class '{edge}' of requirement '{wanted.id}'"
                yield Hit(place, message, tip="add a test, and name it after the class")


def _covers(test: str, edge: str) -> bool:
    vocabulary, words = rule_data("failures.toml")["edges"], words_of(edge)
    wanted = [word for word in words if word not in vocabulary["filler"]] or words
    have = set(map(stem_of_word, words_of(test)))
    alike = (stem_of_word(word) in have or speaks_of(test, vocabulary["alike"].get(word, "")) for word in wanted)
    return all(alike) and all(part in test for part in edge.split() if part.isdigit())


@rule("protocol/non-goal", Severity.ERROR, fragments=True)
def non_goal(case: Case) -> Iterator[Hit]:
    """The change touches the `sites` of a non-goal.

    The contract says that this is not asked for. Undo the edit, and offer it as a follow-up.
    """
    for goal in case.review.contract.non_goal:
        for site in goal.sites:
            for file in touching(case.review.change, site):
                yield Hit(
                    Place(file.path), f"{site} was changed, which serves a non-goal: {goal.text}", tip="undo this"
                )
