"""Reads the claims of a tree's documents, and judges them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import partial

from reviewgate.checks.claim._claim import NAMES, QUOTES, Claim, Judged, Ruling, Support
from reviewgate.checks.claim._confidence import calibrated, weigh
from reviewgate.checks.claim._page import Page
from reviewgate.checks.claim.kinds import FIRM_READERS, LINK_READERS, READERS, Reader
from reviewgate.checks.review import Review
from reviewgate.languages.docs import document, excerpt, outline
from reviewgate.languages.docs.model import Document
from reviewgate.languages.occurrences import words_in
from reviewgate.languages.project.checkouts import follows_other_clone
from reviewgate.languages.project.files import Project
from reviewgate.languages.statements.pages import is_second_hand, makes_claims
from reviewgate.model.filetypes import is_document
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.tree import File, Unchecked, per_file

_TIP = "correct the document, or add what it describes"


def claims_in(file: File | None, review: Review | None = None, focus: Collection[int] | None = None) -> list[Claim]:
    """The claims of a document, or of its sections with a line in `focus`. If it cannot be read, `review` is told."""
    if file is None or not makes_claims(file):
        return []
    if is_second_hand(file):
        parsed, claims = outline(file), link_claims(file)
    elif focus is None:
        parsed, claims = document(file), _all_claims(file)
    else:
        claims = _read(file, parsed := excerpt(file, focus), focus)
    if isinstance(parsed, Unchecked) and review:
        review.skip(parsed)
    return claims


@per_file
def _all_claims(file: File) -> list[Claim]:
    return _read(file, document(file))


@per_file
def link_claims(file: File) -> list[Claim]:
    return _read(file, outline(file), readers=LINK_READERS) if makes_claims(file) else []


def _read(
    file: File, parsed: Document | Unchecked, focus: Collection[int] | None = None, readers: list[Reader] = READERS
) -> list[Claim]:
    if isinstance(parsed, Unchecked):
        return []
    page, found = Page(file, parsed, focus), {}
    for read in readers:
        for claim in (claim for claim in read(page) if page.is_read(claim.line)):
            is_local = claim.kind in ("missing-path", "unknown-command")
            judge = partial(_in_this_checkout, page, claim) if is_local else claim.judge
            found[claim[:3]] = claim._replace(judge=judge, is_firm=read in FIRM_READERS)
    return sorted(found.values(), key=lambda claim: claim.line)


def _in_this_checkout(page: Page, claim: Claim, project: Project) -> Ruling:
    ruling = claim.judge(project)
    return ruling.doubted(ruling.absent and follows_other_clone(page, claim.line, project))


def judge(project: Project, claims: list[tuple[str, Claim]]) -> list[Judged]:
    return [Judged(path, claim, claim.judge(project)) for path, claim in claims]


def weighed(review: Review, project: Project, claims: list[tuple[str, Claim]]) -> list[Judged]:
    def is_new(item: Judged) -> bool:
        return not review.change.whole and review.is_new_line(item.path, item.claim.line)

    return weigh(project, judge(project, claims), is_new)


def once_each(judged: list[Judged]) -> list[Judged]:
    """Several readings of a line may find one fault, as a variable that is gone is also a name that is gone."""
    faults: dict[tuple[str, int], set[str]] = defaultdict(set)
    repeated = set()
    for item in sorted(judged, key=lambda item: (item.claim.subject[0] in QUOTES, item.claim.kind == NAMES)):
        subject, at = item.claim.subject, (item.path, item.claim.line)
        if item.claim.kind == NAMES and subject.strip(QUOTES) in faults[at]:
            repeated.add(id(item))
        elif item.ruling.support is Support.UNSUPPORTED or item.before:
            faults[at] |= words_in(subject) | {subject.strip(QUOTES)}
    return [item for item in judged if id(item) not in repeated]


def every_claim(review: Review, paths: Iterable[str]) -> list[Judged]:
    """Every claim of these documents of the resulting tree, with its ruling."""
    claims = [(path, claim) for path in paths for claim in claims_in(review.after.file(path), review)]
    project = Project(review.after)
    return once_each(calibrated(project, weighed(review, project, claims)))


def faults_in_tree(review: Review) -> Iterator[Judged]:
    for item in every_claim(review, filter(is_document, review.after.paths())):
        if item.ruling.support is Support.UNSUPPORTED or (item.ruling.outweighed and review.contract.publish):
            yield item


def as_hit(review: Review, item: Judged) -> Hit:
    ruling = item.ruling
    related = []
    if item.before and item.before.evidence:
        related.append(Related(item.before.evidence, "this supported it before the change", before=True))
    elif ruling.evidence:
        related.append(Related(ruling.evidence, "held against this"))
    # A link with a dead fragment still opens its page.
    is_proven = ruling.proven and (review.strict or item.claim.kind != "dead-anchor")
    blocks = is_proven or (review.contract.publish and ruling.support is Support.UNSUPPORTED)
    # With no change to show what a line is about, the weaker readings are wrong too often for a warning.
    is_firm = ruling.proven or (item.claim.is_firm and not ruling.guessed)
    is_note = review.change.whole and not (is_firm or review.contract.publish)
    severity = Severity.ERROR if blocks else Severity.NOTE if is_note else Severity.WARNING
    return Hit(Place(item.path, item.claim.line), ruling.reason, tuple(related), ruling.tip or _TIP, severity)
