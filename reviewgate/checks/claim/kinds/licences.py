"""The licence that a README names."""

import re
from collections.abc import Iterator
from functools import partial

from reviewgate.checks.claim._claim import Claim, Ruling, not_checkable, supported, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.checks.claim.kinds.facts import badges
from reviewgate.languages.project.files import Project
from reviewgate.languages.project.versions import nearest_manifests, place_of
from reviewgate.languages.statements.prose import Sentence, says
from reviewgate.model.filetypes import is_readme
from reviewgate.model.findings import Place
from reviewgate.model.paths import name_of
from reviewgate.model.resources import rule_data

_FILE = re.compile(r"(?i)(un)?licen[cs]e|copying")
_OPENINGS = ("Released under", "Distributed under", "Available under")
_HEAD = 1500  # a licence names others further down, as the GPL does the LGPL


def _named(text: str, key: str = "name") -> dict[str, int]:
    """The licences that `text` names, or for the key `text` quotes, each with its offset."""
    licences = rule_data("claims/licences.toml")
    return {name: match.start() for name, licence in licences.items() if (match := re.search(licence[key], text))}


def claims(page: Page) -> Iterator[Claim]:
    if not is_readme(page.path):
        return
    for sentence in page.sentences:
        for name, offset in _named(sentence.text).items() if _is_about_licence(sentence) else ():
            if sentence.asserts(offset):
                yield _claim(page, sentence.line_at(offset), name, sentence.text)
    for line, label, text in badges(page):
        for name in _named(text) if label in ("license", "licence") else ():
            yield _claim(page, line, name, text)


def _claim(page: Page, line: int, name: str, text: str) -> Claim:
    # "Version 2 or later" may come with the text of version 3.
    editions = frozenset() if re.search(r"later|\d\+", text) else _editions(name, text)
    return Claim("contradicted", line, f"{name} licence", partial(_judge, page, name, editions))


def _editions(name: str, text: str) -> frozenset[str]:
    """The versions of that licence which `text` names."""
    pattern = rule_data("claims/licences.toml")[name].get("edition")
    return frozenset(re.findall(pattern, text) if pattern else ())


def _is_about_licence(sentence: Sentence) -> bool:
    """Whether it gives the licence of the project itself, not of something that it uses."""
    headings = sentence.passage.headings
    in_section = bool(headings) and re.fullmatch(r"(?i)\W*licen[cs](e|ing)( .{0,15})?\W*", headings[-1]) is not None
    if not (in_section or "licen" in sentence.text.lower() or sentence.text.startswith(_OPENINGS)):
        return False
    if sentence.says("of_a_part") or any(says("foreign_section", title) for title in headings[1:-1]):
        return False
    if in_section:
        return (sentence.offset == 0 and not sentence.passage.group) or sentence.says("own_licence")
    return sentence.says("own_licence") and not any(says("foreign_section", title) for title in headings[1:])


def _stated(page: Page, project: Project) -> list[tuple[Place, dict[str, int]]]:
    """What the package's licence files and manifests say."""
    found = []
    for folder in page.folders:
        paths = [*project.tree.children(folder), *project.tree.children(f"{folder}/LICENSES".lstrip("/"))]
        for path in paths:
            if _FILE.match(name_of(path)) or "LICENSES/" in path:
                text = " ".join(project.tree.text(path).split())
                found.append((Place(path), _named(text, "text") or _named(f"{name_of(path)} {text[:_HEAD]}")))
        if found:
            break
    for manifest in nearest_manifests(page, project):
        if named := _named(manifest.license[:_HEAD]):
            found.append((place_of(manifest, manifest.license, project), named))
    return found


def _judge(page: Page, name: str, editions: frozenset[str], project: Project) -> Ruling:
    stated = _stated(page, project)
    agreeing = [place for place, names in stated if name in names]
    contrary = [(place, names) for place, names in stated if names and name not in names]
    files = [place for place, names in stated if names and place.line is None]
    # A manifest that agrees does not outweigh the licence's own text.
    if agreeing and (not files or any(place in files for place in agreeing) or len(stated[-1][1]) > 1):
        return _judge_edition(name, editions, agreeing, project)
    if contrary:
        place, names = contrary[0]
        is_whole = page.folder in ("", *(manifest.folder for manifest in project.manifests))
        reason = f"the text names the {name} licence, but {place.path} says {' or '.join(names)}"
        return unsupported(reason, place, proven=not page.folder) if is_whole else not_checkable("it may be of a part")
    return not_checkable("no licence file or manifest names a licence of a known kind")


def _judge_edition(name: str, claimed: frozenset[str], agreeing: list[Place], project: Project) -> Ruling:
    """Whether the places that name the same licence name the same version of it."""
    stated: dict[str, Place] = {}
    for place in agreeing:
        file = project.tree.file(place.path)
        text = file.line(place.line) if file and place.line else " ".join(project.tree.text(place.path).split())
        stated = dict.fromkeys(sorted(_editions(name, text[:_HEAD])), place) | stated
    if not claimed or not stated or not claimed.isdisjoint(stated):
        return supported(agreeing[0])
    edition, place = min(stated.items())
    return unsupported(f"the text names {name} {min(claimed)}, but {place.path} says {name} {edition}", place)
