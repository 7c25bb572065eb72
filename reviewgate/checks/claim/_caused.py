"""The claims that a change wrote without support, and those whose support it took away."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property

from reviewgate.checks.claim._claim import NAMES, QUOTES, Claim, Judged, Support
from reviewgate.checks.claim._judge import claims_in, judge, link_claims, once_each, weighed
from reviewgate.checks.claim._swaps import displacing, swapped_links, swapped_names
from reviewgate.checks.review import Review
from reviewgate.languages.docs import lost_targets, may_define_links
from reviewgate.languages.project.files import Project
from reviewgate.languages.statements.pages import is_compared, reworded
from reviewgate.languages.statements.rewording import Rewording
from reviewgate.model.change import FileChange
from reviewgate.model.filetypes import is_document
from reviewgate.model.tree import File

_NEIGHBOURS = 200  # older claims of a page, against which a failing one is weighed
_REACH = 15  # lines, within which an edit can change what a command or a call says


class _Concern:
    """The part of a document that a change can have made false."""

    def __init__(self, file: File, edit: FileChange | None, words: Collection[str] | None) -> None:
        self.file, self.edit, self._words = file, edit, words or ()
        self._added = edit.added if edit else frozenset()
        self._edited = {line for hunk in (edit.hunks if edit else ()) for line in hunk.new or [hunk.new.start - 1]}
        self._is_whole = words is None or bool(edit and (edit.renamed or edit.old is None))
        self.is_relinked = bool(edit and lost_targets(edit))

    def claims(self, review: Review) -> list[Claim]:
        focus = None if self._is_whole else self._edited | _lines_with(self.file, self._words)
        is_defining = may_define_links(self.file, self._added)
        links = link_claims(self.file) if self.is_relinked or is_defining else []
        return [claim for claim in (*claims_in(self.file, review, focus), *links) if self.holds(claim)]

    def holds(self, claim: Claim) -> bool:
        lines = range(claim.line, claim.line + (_REACH if "(" in claim.subject else 1))
        if not self._added.isdisjoint(lines) or any(word in claim.subject for word in self._words):
            return True
        # A page names far more than it claims otherwise, so its older names are judged only where they may be lost.
        is_beside = not self._edited.isdisjoint(range(claim.line - _REACH, claim.line + _REACH))
        return claim.kind != NAMES and (self._is_whole or (self.is_relinked if "dead-" in claim.kind else is_beside))

    def is_telling(self, item: Judged) -> bool:
        """A claim that may be about something else counts only if it lost its support, or displaces another."""
        claim = item.claim
        is_swapped = any(swap.line == claim.line and swap.wrote(claim.subject) for swap in self.swaps)
        if is_swapped or item.ruling.support is Support.UNSUPPORTED:
            return True
        is_lost = self._is_whole or any(word in claim.subject for word in self._words)
        is_lost = is_lost or (self.is_relinked and "dead-" in claim.kind)
        return is_lost and not (self.edit and self.edit.old is None)

    @cached_property
    def swaps(self) -> list[Rewording]:
        return reworded(self.edit)


def _lines_with(file: File, words: Collection[str]) -> set[int]:
    pattern = re.compile("|".join(map(re.escape, words)) or "(?!)")
    return {number for number, line in enumerate(file.lines if words else (), 1) if pattern.search(line)}


def caused_by_change(review: Review, lost: Mapping[str, Collection[str] | None]) -> list[Judged]:
    """`lost` gives each document the words of the older claims to judge again; None for all of them.

    Only the sections concerned are read. A page that seems to have a fault is then read whole, to weigh the fault.
    """
    project, base = Project(review.after), Project(review.before)
    files = filter(None, map(review.after.file, lost))
    pages = {file.path: _Concern(file, review.change.of(file.path), lost[file.path]) for file in files}
    claims = [(path, claim) for path, page in pages.items() for claim in page.claims(review)]
    kinds: dict[str, set[str]] = defaultdict(set)
    resolved: dict[str, set[tuple[int, str]]] = defaultdict(set)  # the members that their owners were found to have
    for item in (judged := judge(project, claims)):
        if item.ruling.support is Support.SUPPORTED and "." in item.claim.subject:
            resolved[item.path].add((item.claim.line, item.claim.subject.rpartition(".")[2]))
    for item in _newly_failing(review, pages, base, judged, whole=()):
        kinds[item.path] |= {item.claim.kind} - {NAMES}
    claims = []
    for path in kinds:
        page, every = pages[path], claims_in(pages[path].file)
        others = [claim for claim in every if claim.kind in kinds[path] and page.edit and not page.holds(claim)]
        claims += [(path, claim) for claim in (*filter(page.holds, every), *others[:: len(others) // _NEIGHBOURS + 1])]
    found = once_each(list(_newly_failing(review, pages, base, weighed(review, project, claims), whole=kinds)))
    done = {(item.path, item.claim.line) for item in found}
    edited = ((page.edit, page.swaps) for page in pages.values() if page.edit and is_compared(page.edit))
    for edit, swaps in edited:
        linked = {item.claim.line: item for item in swapped_links(edit, project, base)}
        swapped = list(swapped_names(edit, swaps, project, resolved[edit.path]))
        swapped += [linked[line] for line in sorted(linked.keys() - {item.claim.line for item in swapped})]
        found += [item for item in swapped if (item.path, item.claim.line) not in done]
    return found


def _older_claims(page: _Concern | None, edit: FileChange, failing: list[Claim]) -> list[Claim]:
    """Those of the base side that may be the failing ones, or stood in their place. With none, those at any edit."""
    if edit.old is None or not is_document(edit.old.path):
        return []
    near = {claim.line + step for claim in failing for step in range(-_REACH, _REACH)}
    hunks = [hunk for hunk in edit.hunks if not (failing and near.isdisjoint((hunk.new.start, *hunk.new)))]
    focus = {line for hunk in hunks for line in (hunk.old.start, *hunk.old)}
    focus |= _lines_with(edit.old, {claim.subject.strip(QUOTES) for claim in failing})
    return [*claims_in(edit.old, None, focus), *(link_claims(edit.old) if page and page.is_relinked else ())]


def _newly_failing(
    review: Review, pages: Mapping[str, _Concern], base: Project, judged: list[Judged], whole: Collection[str]
) -> Iterator[Judged]:
    """Of the base side's documents, only those in `whole` are read whole."""
    failing = [item for item in judged if item.ruling.absent and pages[item.path].is_telling(item)]
    by_path: dict[str, list[Claim]] = defaultdict(list)
    for item in failing:
        by_path[item.path].append(item.claim)
    older: dict[tuple[str, str], dict[str, list[Claim]]] = {}  # by kind and subject, then by path
    former: dict[tuple[str, int], list[Claim]] = defaultdict(list)  # by path and line
    for edit in (
        edit for edit in review.change if edit.path in by_path or (whole and is_document(edit.gone or edit.path))
    ):
        is_whole = edit.path in whole
        claims = claims_in(edit.old) if is_whole else _older_claims(pages.get(edit.path), edit, by_path[edit.path])
        for claim in claims:
            former[edit.path, claim.line].append(claim)
            older.setdefault((claim.kind, claim.subject), {}).setdefault(edit.path, []).append(claim)

    @cache
    def earlier(key: tuple[str, str], path: str | None) -> list[Judged]:
        """Text that moved from another document brings its older fault along, so with no path every one counts."""
        found = older.get(key, {})
        return judge(base, [(at, claim) for at in ([path] if path else found) for claim in found[at]])

    for item in failing:
        key, page = (item.claim.kind, item.claim.subject), pages[item.path]
        swaps = ((swap, former[item.path, swap.old_line]) for swap in page.swaps if swap.line == item.claim.line)
        if page.edit is None or item.path in older.get(key, ()):
            before = earlier(key, item.path) if page.edit else judge(base, [item[:2]])
            if all(old.ruling.support is Support.SUPPORTED and old.ruling != item.ruling for old in before):
                yield item._replace(before=before[0].ruling)
                continue
        elif item.ruling.support is Support.UNSUPPORTED and not any(old.ruling.absent for old in earlier(key, None)):
            yield item
            continue
        yield from displacing(item, swaps, base)
