"""How far to believe that a failing claim was about this repository, told from the claims around it.

The documents of a grown project are mostly right, and speak of much else: its users' projects, its plugins, a larger
site. There a reading is believed where the same reading holds for the neighbouring claims, and it needs more of that
the further the document is from the front page. A small project has too few claims to compare.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from reviewgate.checks.claim._claim import Judged, Ruling, Support
from reviewgate.languages.project.files import Project, per_project
from reviewgate.languages.project.sites import form_of, site_of
from reviewgate.languages.statements.prose import says
from reviewgate.model.filetypes import is_instructions, is_readme
from reviewgate.model.paths import ancestors, folder_of

_LINKS = ("dead-link", "dead-anchor")
_PAIR, _FEW, _MANY = 2, 3, 6  # failing claims that make a crowd


class _Distance(Enum):
    FRONT = auto()  # the README, and what is written for contributors and their agents
    NEAR = auto()  # the manual, and a package's own README
    FAR = auto()


class _Tally(NamedTuple):
    """The different claims of one kind in a document or a folder."""

    held: set[str]
    failed: set[str]

    def is_crowd(self, size: int, weight: int = 1) -> bool:
        """Whether at least `size` fail, and they outweigh those that hold."""
        return len(self.failed) >= size and weight * len(self.failed) > len(self.held)


class _Surroundings(NamedTuple):
    page: _Tally
    folder: _Tally
    owner: _Tally  # those on the page that are held against the same file


def weigh(project: Project, judged: list[Judged], is_new: Callable[[Judged], bool]) -> list[Judged]:
    """`judged`, with less confidence in the failures that the claims around them make unlikely."""
    if not any(item.ruling.support is Support.UNSUPPORTED for item in judged):
        return judged
    every = _surroundings(judged)
    older = _surroundings([item for item in judged if not (item.ruling.absent and is_new(item))])

    def weighed(item: Judged) -> Ruling:
        ruling = item.ruling
        if _is_about_another_project(item, every(item).page) or _is_superseded(project, item.path):
            return ruling.doubted()
        if not project.is_grown or not _is_unlikely(project, item, every(item)):
            return ruling
        # What the change wrote is let off only by what was failing around it already.
        is_far_off = _distance(project, item.path) is not _Distance.FRONT and older(item).page.is_crowd(_PAIR)
        if is_new(item) and not is_far_off:
            return ruling._replace(proven=False)
        return ruling.doubted()._replace(reason=f"{ruling.reason}, but something else may be meant", outweighed=True)

    return [
        item._replace(ruling=weighed(item)) if item.ruling.support is Support.UNSUPPORTED else item for item in judged
    ]


def calibrated(project: Project, judged: list[Judged]) -> list[Judged]:
    """Where references of one form fail on page after page of a folder, something that is not known resolves them."""
    tallies: dict[tuple[str, ...], _Tally] = defaultdict(lambda: _Tally(set(), set()))
    pages: dict[tuple[str, ...], set[str]] = defaultdict(set)

    def keys(item: Judged) -> list[tuple[str, ...]]:
        form = item.claim.kind, *form_of(item.claim.subject)
        return [(*form, folder) for folder in ancestors(item.path)] if form[0] in (*_LINKS, "missing-path") else []

    for item, key in ((each, key) for each in judged for key in keys(each)):
        if item.ruling.support is Support.SUPPORTED:
            tallies[key].held.add(f"{item.path} {item.claim.subject}")
        elif item.ruling.support is Support.UNSUPPORTED or item.ruling.outweighed:
            tallies[key].failed.add(f"{item.path} {item.claim.subject}")
            pages[key].add(item.path)

    def is_usual(item: Judged) -> bool:
        is_open = not item.ruling.proven and _distance(project, item.path) is not _Distance.FRONT
        return is_open and any(len(pages[key]) >= _FEW and tallies[key].is_crowd(_FEW, 2) for key in keys(item))

    failing = (item.ruling.support is Support.UNSUPPORTED and is_usual(item) for item in judged)
    return [item._replace(ruling=item.ruling.as_guess(fails)) for item, fails in zip(judged, failing, strict=True)]


def _surroundings(judged: list[Judged]) -> Callable[[Judged], _Surroundings]:
    tallies: dict[tuple[object, ...], _Tally] = defaultdict(lambda: _Tally(set(), set()))

    def around(item: Judged) -> _Surroundings:
        kind = item.claim.kind
        return _Surroundings(
            tallies[kind, item.path],
            tallies[kind, folder_of(item.path)],
            tallies[kind, item.path, item.ruling.evidence.path if item.ruling.evidence else item.claim.line, "owner"],
        )

    for item in judged:
        for tally in around(item):
            if item.ruling.support is Support.SUPPORTED:
                tally.held.add(item.claim.subject)
            elif item.ruling.support is Support.UNSUPPORTED:
                tally.failed.add(item.claim.subject)
    return around


@per_project
def _distance(project: Project, path: str) -> _Distance:
    folder = folder_of(path)
    is_entry = is_readme(path) or is_instructions(path) or says("contributor_page", path)
    if folder in ("", ".github") and is_entry:
        return _Distance.FRONT
    is_manual = path.partition("/")[0] in ("doc", "docs") or site_of(project, path) is not None
    is_packaged = is_entry and any(manifest.folder == folder for manifest in project.manifests)
    return _Distance.NEAR if not folder or is_manual or is_packaged else _Distance.FAR


@per_project
def _is_superseded(project: Project, path: str) -> bool:
    """Whether it is in the manual of an earlier major version, as `docs/v1/` is beside `docs/v2/`."""
    found = re.match(r"(.*/v)(\d{1,3})/", path)
    return found is not None and project.tree.is_folder(f"{found[1]}{int(found[2]) + 1}")


def _is_about_another_project(item: Judged, page: _Tally) -> bool:
    """So much fails, and so little holds, that the size of the project does not matter."""
    kind = item.claim.kind
    is_telling = kind == "unknown-option" or (kind == "missing-path" and "/" in item.path)
    return is_telling and len(page.failed) >= _MANY and len(page.failed) > 2 * len(page.held)


def _is_unlikely(project: Project, item: Judged, around: _Surroundings) -> bool:
    kind, distance = item.claim.kind, _distance(project, item.path)
    if item.ruling.guessed or kind == "contradicted":
        return item.ruling.guessed
    if kind in _LINKS:
        # A link is dead whatever the page is about, unless some generator resolves it.
        weight = 1 if site_of(project, item.path) is None else 2
        is_crowd = around.page.is_crowd(_FEW, weight) or around.folder.is_crowd(_MANY, weight)
        return is_crowd and distance is not _Distance.FRONT
    if kind == "unknown-name" and len(around.owner.failed) >= _FEW and not item.ruling.proven:
        return True  # more likely, the owner is not the one that was meant
    if item.ruling.proven:
        return around.page.is_crowd(_MANY if distance is _Distance.FRONT else _PAIR)
    if distance is _Distance.FRONT:
        return around.page.is_crowd(_MANY, 2)
    if distance is _Distance.NEAR:
        return around.page.is_crowd(1, 2) or around.folder.is_crowd(_MANY, 2)
    # Far off, only a path shows by itself which tree it is in.
    return kind != "missing-path" or around.page.is_crowd(1, 4) or around.folder.is_crowd(_FEW, 2)
