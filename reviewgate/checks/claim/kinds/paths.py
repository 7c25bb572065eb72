"""Paths in inline code."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from reviewgate.checks.claim._claim import NO_CLAIM, Claim, Ruling, not_checkable, suggestion, supported, unsupported
from reviewgate.checks.claim._page import Page, is_ignored
from reviewgate.languages.project.files import Project, per_project, squash
from reviewgate.languages.statements.prose import Span, is_file_name, prose, says
from reviewgate.model.paths import folder_of, join, name_of, stem_of, suffix_of
from reviewgate.model.resources import rule_data

_PATH = re.compile(r"((?:\.{1,2}/)*\.?\w[\w.+-]*(?:/[\w.+-]+)*/?)(?:::?[\w.:-]+(?:\(\))?|#L\d+)?")
_PLAIN = re.compile(r"\b(?:[Ss]ee|in) (?:the )?([\w-]+/[\w./-]*\w|[A-Z_]+\.md|LICENSE)(?![\w/-])")
_SYSTEM = ("etc", "usr", "var", "bin", "lib", "opt", "tmp", "home", "data", "app", "config", "static", "api")
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|in|sh|ai)/")


def file_names(kind: str) -> list[str]:
    names: list[str] = rule_data("claims/files.toml")[kind]
    return names


def is_literal(path: str) -> bool:
    """Whether `path` is relative, and means itself."""
    return bool(_PATH.fullmatch(path)) and ":" not in path and not _HOST.match(path) and not says("placeholder", path)


def claims(page: Page) -> Iterator[Claim]:
    included = ((line, path) for line, path in page.inclusions() if is_literal(path))
    yield from (Claim("missing-path", line, path, partial(_judge_import, page, path)) for line, path in included)
    for span in (*page.spans, *_unquoted(page)):
        match = _PATH.fullmatch(span.code)
        if (
            span.code.startswith("/")
            and is_literal(path := span.code[1:])
            and (is_file_name(path) or path.endswith("/"))
            and span.asserted
        ):
            yield Claim("missing-path", span.line, span.code, partial(_judge_from_root, page, span, path))
        if match and ("/" in match[1] or is_file_name(match[1])) and is_literal(match[1]) and span.asserted:
            path = match[1]
            yield Claim("missing-path", span.line, path, partial(_judge, page, span, path))


def _judge_import(page: Page, path: str, project: Project) -> Ruling:
    if found := find(page, path, project):
        return supported(found)
    is_made = is_ignored(project, path) or page.creates(path) or ".local" in path
    return unsupported(f"{path} is not in the repository").doubted(is_made)


def _unquoted(page: Page) -> Iterator[Span]:
    """Paths in plain text, as in "see docs/api.md". The text of a link is left to the link."""
    linked = {link.context for link in page.document.links}
    for sentence in page.sentences:
        for match in _PLAIN.finditer(sentence.text) if sentence.passage.text not in linked else ():
            if is_file_name(match[1]) and sentence.text.count("`", 0, match.start()) % 2 == 0:
                yield Span(match[1], match.start(1), sentence)


def find(page: Page, path: str, project: Project) -> str | None:
    """What `path` names, from the document's folder or one above it, or as the tail of a longer path."""
    # "The LICENSE file" may have any suffix.
    spellings = ("LICENSE.md", "LICENSE.txt", "LICENSE.rst", "LICENCE", "LICENSE-MIT") if path == "LICENSE" else ()
    found = project.first(page.folders, path, *spellings)
    top, _, rest = path.partition("/")
    if found is None and "/" in rest and not project.tree.is_folder(top):
        found = project.locate("", rest)  # written from outside the checkout
    if found is None:
        found = next(iter(project.ending_in(path.removeprefix("./").rstrip("/"))), None)
    return found


def absent(page: Page, path: str, folders: list[str], project: Project) -> Ruling:
    """The ruling on a path that is in none of `folders`."""
    places = [place for folder in folders if (place := join(folder, path))]
    if not places or (path.startswith("../") and len(places) < len(folders) and not is_file_name(path)):
        return not_checkable("it is outside the repository")
    is_output = any(part in file_names("outputs") and not project.ending_in(part) for part in path.split("/"))
    if is_output or any(is_ignored(project, place) for place in places):
        return not_checkable("it is an output, or is ignored by git")
    name = name_of(places[0])
    others = [*project.tree.children(folder_of(places[-1])), *project.ending_in(name)]
    ruling = unsupported(f"{path} is not in the repository", tip=suggestion(places[-1], others))
    samples = [spelling for mark in ("example", "sample", "template", "dist", "in") for spelling in _marked(name, mark)]
    is_pattern = stem_of(name).isupper() and suffix_of(name) in file_names("source")  # as `types/YOUR_TYPE.js`
    if is_pattern or page.creates(path) or any(map(project.ending_in, samples)) or ".local" in name:
        return ruling.doubted()
    # Code that names a file may well make it, or look for it in its user's project.
    named = rf"(?<![\w-]){re.escape(path.strip('./') if suffix_of(name) in file_names('source') else name)}(?![\w-])"
    # No reader's project has this one's `src/PACKAGE/`.
    is_inside = squash(name_of(folder_of(path))) in project.names and folder_of(path).startswith("src/")
    ruling = ruling.as_guess(page.is_site_page(project) and not (is_inside or says("contributor_page", page.path)))
    return ruling.doubted(not (is_inside or page.is_about_checkout(project)) or project.mention(name, named))


def _marked(name: str, mark: str) -> tuple[str, str]:
    stem, dot, suffix = name.rpartition(".")
    return f"{name}.{mark}", f"{stem}.{mark}{dot}{suffix}"


def _judge(page: Page, span: Span, path: str, project: Project) -> Ruling:
    if (found := find(page, path, project)) is not None:
        return supported(found or ".")
    first = path.removeprefix("./").partition("/")[0]
    rooted = "/" in path.rstrip("/") and project.first(page.folders, first) is not None
    shaped = is_file_name(path) or path.endswith("/")
    is_listed = span.opens_item and span.sentence.passage.group in _inventories(project, page)
    vouched = is_listed or (says("present", span.before[-60:]) and ("/" in path or not page.is_manual(project)))
    vouched = vouched or says("is_present", span.after[:60])
    if _is_elsewhere(span, "" if rooted else first, project) or shaped + rooted + vouched < 2:
        missing = unsupported(f"{path} is not in the repository")
        ruling = missing.doubted() if shaped else missing.disowned()
        # A common name that is found somewhere was perhaps never about that file.
        return ruling if page.is_about_checkout(project) or rooted else not_checkable("it may be the reader's file")
    return absent(page, path, page.folders, project)


def _judge_from_root(page: Page, span: Span, path: str, project: Project) -> Ruling:
    """A leading slash more often starts an address or a path of the system, so it must lead near what is here."""
    folder, top = folder_of(path.rstrip("/")), path.partition("/")[0]
    is_misplaced = any(other.startswith(f"{top}/") for other in project.ending_in("/".join(path.split("/")[-2:])))
    if not (folder and (project.tree.is_folder(folder) or is_misplaced)) or top in _SYSTEM:
        return NO_CLAIM
    return _judge(page, span, path, project).as_guess(unless=is_file_name(path))


def _is_elsewhere(span: Span, top: str, project: Project) -> bool:
    """Whether the path is an example, the reader's, or in a project named like its `top` folder, which is not here."""
    sentence = span.sentence
    is_name = top.isalpha() and top not in (*project.names, *rule_data("claims/commands.toml")["usual_folders"])
    if is_name and re.search(rf" {top.capitalize()}\b", prose(sentence.text)):
        return True
    return sentence.says("example") or sentence.says("readers_own") or says("readers_own", prose(sentence.passage.lead))


@per_project
def _inventories(project: Project, page: Page) -> set[int]:
    """The lists and tables in which most items open with a path that exists."""
    balance: Counter[int] = Counter()
    for span in page.spans:
        if span.opens_item:
            balance[span.sentence.passage.group] += -1 if project.first(page.folders, span.code) is None else 1
    return {group for group, count in balance.items() if count >= 0}
