"""The tests that a change touches."""

from reviewgate.checks.integrity._common import own_files
from reviewgate.checks.review import Review, per_review
from reviewgate.languages.testing.pairing import Pairing
from reviewgate.model.tree import Unchecked


@per_review
def pairing_of(review: Review) -> Pairing:
    pairing = Pairing(review.change, own_files(review), tuple(verify.run for verify in review.contract.verify))
    for path in pairing.cut_short:
        review.skip(Unchecked(path, "too many tests use what was edited; not all were compared", text=False))
    return pairing
