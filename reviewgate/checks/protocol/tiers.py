"""How much is at stake, and who agreed to it."""

from collections.abc import Iterator
from functools import partial

from reviewgate.checks.protocol._case import NOWHERE, Case
from reviewgate.checks.protocol._lines import first_added, is_product_code
from reviewgate.checks.review import Review
from reviewgate.checks.rule import rule
from reviewgate.languages.formats.data import dig, table
from reviewgate.languages.named import lines_holding
from reviewgate.languages.wording import speaks_of
from reviewgate.model.filetypes import is_prose, is_test
from reviewgate.model.findings import Hit, Place, Severity
from reviewgate.model.patterns import Patterns
from reviewgate.model.resources import rule_data


@rule("protocol/tier-exceeded", Severity.WARNING, fragments=True)
def tier_exceeded(case: Case) -> Iterator[Hit]:
    """The diff implies a higher tier than the contract declares.

    Work on auth, releases, private data or anything destructive is tier `high`, which needs an approval. Work
    on code is at least tier `medium`, which needs a verifier; that is only a note. The signs are paths and
    words, so this does not block.
    """
    change, tier = case.review.change, case.review.contract.tier
    if tier == "high" or change.whole:
        return
    for subject, place in _high_stakes(case.review):
        message = f"this is work on {subject}, which implies tier high; the contract declares {tier}"
        yield Hit(place, message, tip="have the contract's author raise the tier, or confirm it")
    if tier == "low" and (code := next(filter(is_product_code, change), None)):
        message = "this is work on code, which implies tier medium; the contract declares low"
        yield Hit(Place(code.path), message, at_most=Severity.NOTE)


def _high_stakes(review: Review) -> Iterator[tuple[str, Place]]:
    """One place for each subject."""
    real = [f.path for f in review.change if review.roles.is_own(f.path) and not (is_test(f.path) or is_prose(f.path))]
    for sign in rule_data("tiers.toml")["high"]:
        paths = Patterns(sign["paths"])
        by_path = (Place(path) for path in real if path.lower() in paths)
        if place := next(first_added(review, partial(_shows, sign)), None) or next(by_path, None):
            yield sign["subject"], place


def _shows(sign: dict[str, str], line: str) -> bool:
    return speaks_of(line, sign["added"]) and not speaks_of(line, sign.get("unless", ""))


@rule("protocol/approval-missing", Severity.ERROR, fragments=True)
def approval_missing(case: Case) -> Iterator[Hit]:
    """The contract declares tier `high`, and nobody has approved the work.

    The approval is `protocol.approved_by` in the file that the caller passes as `--contract`. One in the
    repository's own contract, in a file that the change writes, or in the answer does not count.
    """
    contract = case.review.contract
    approver = contract.caller.protocol.approved_by.strip() if contract.caller else ""
    if contract.tier != "high":
        return
    tip = "a person passes --contract with `approved_by` under [protocol], from outside the change"
    if not approver:
        yield Hit(NOWHERE, "work at tier high needs an approval, and there is none", tip=tip)
        return
    for file in (file for file in case.review.change if file.path.endswith(".toml")):
        if approver in str(dig(table(file.new), "protocol", "approved_by")):
            for place in lines_holding([file], approver, added=True):
                yield Hit(place, "the change writes its own approval", tip=tip)
