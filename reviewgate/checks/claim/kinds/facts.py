"""The version, and what it shares with the other facts that a manifest can contradict."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from reviewgate.checks.claim._claim import NO_CLAIM, Claim, Ruling, not_checkable, supported, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.languages.project.files import Project, squash
from reviewgate.languages.project.versions import RELEASE, is_apart, nearest_manifests, numbers, stated_versions
from reviewgate.languages.statements.prose import Sentence, says
from reviewgate.model.findings import Place
from reviewgate.model.paths import name_of

_SHORT = r"`?v?(\d+\.\d+(?:\.\d+(?:[-.]?(?:a|b|rc|alpha|beta|dev)[.\d]*\d)?)?)(?!\.?\w)`?"
_CURRENT = r"(?:current|latest)(?: stable)? (?:version|release)"
_VERSIONS = (
    re.compile(rf"(?i)(?:\b{_CURRENT}(?: is|:| \|)?|^this is version) {_SHORT}"),
    re.compile(rf"(?i)^version(?::| \|) `?{RELEASE}(?![^|]*\| *\w)"),  # a row with more cells describes a field
    re.compile(rf"(?i)^(?:version )?{_SHORT} is the {_CURRENT}(?! of)"),
)
_PINNED = re.compile(rf"(.+?)(?:==|@){RELEASE}")
_BADGE = re.compile(r"(?i)https://(?:img\.shields\.io|badgen\.net)/badge/([\w.]+)[-/]((?:[^-/]|--)+)[-/]")


def badges(page: Page) -> Iterator[tuple[int, str, str]]:
    """The line, label and text of each badge whose text is written in its address."""
    for link in page.document.links:
        if match := _BADGE.match(unquote(link.target)):
            yield link.line, match[1].lower(), match[2].replace("--", "-").replace("_", " ")


def own_sentences(page: Page) -> Iterator[Sentence]:
    """Those outside the sections on other projects."""
    # A section on another project opens with a link to it, under its name.
    linked = {
        link.context.partition(" is ")[0]
        for link in page.document.links
        if "://" in link.target and " is " in link.context
    }
    for sentence in page.sentences:
        if not any(says("foreign_section", title) or title in linked for title in sentence.passage.headings[1:]):
            yield sentence


def claims(page: Page) -> Iterator[Claim]:
    for line, label, text in badges(page):
        if label in ("version", "release") and (match := re.fullmatch(RELEASE, text)):
            yield Claim("contradicted", line, f"version {match[1]}", partial(_judge_version, page, match[1]))
    for sentence in own_sentences(page) if page.is_entry else ():
        for match in filter(None, (pattern.search(sentence.text) for pattern in _VERSIONS)):
            is_of_a_part = re.fullmatch(r"The (?!project|package|library).*['’]s ", sentence.text[: match.start()])
            if sentence.asserts(match.start()) and not is_of_a_part:
                line = sentence.line_at(match.start(1))
                yield Claim("contradicted", line, f"version {match[1]}", partial(_judge_version, page, match[1]))
    yield from _pins(page) if page.is_entry or says("setup_page", name_of(page.path)) else ()


def _pins(page: Page) -> Iterator[Claim]:
    """Each version of a package that the reader is told to install."""
    for call in page.invocations:
        packages = call.words[2:] if call.words[1:2] in (("install",), ("add",), ("i",), ("get",)) else ()
        for match in filter(None, map(_PINNED.fullmatch, packages)):
            yield Claim("contradicted", call.line, f"version {match[2]}", partial(_judge_pin, page, match[1], match[2]))
        for module in packages if call.words[:1] == ("go",) else ():
            yield Claim("contradicted", call.line, module, partial(_judge_module, module))
    for block, node in page.settings:
        for package, spec in node.pairs.items() if node.key.endswith("dependencies") else ():
            if block.language == "toml" and (pin := re.fullmatch(rf"[=^~]?{_SHORT}", spec.nearest("version").text)):
                judge = partial(_judge_pin, page, package, pin[1])
                yield Claim("contradicted", block.line + spec.line - 1, f"version {pin[1]}", judge)


def _judge_version(page: Page, version: str, project: Project) -> Ruling:
    stated = stated_versions(page, project)
    if not stated:
        return not_checkable("no manifest states a version")
    for place, actual in stated:
        if squash(actual) == squash(version) or actual.startswith(version + "."):
            return supported(place)
    place, actual = stated[0]
    is_ahead = numbers(version)[:3] > numbers(actual)[:3]
    ruling = unsupported(f"the text says version {version}, but {place.path} says {actual}", place, proven=is_ahead)
    ruling = ruling.as_guess(is_apart(page, place) and page.is_entry)
    # Between releases, a manifest names the next one.
    return ruling if is_ahead or re.fullmatch(r"[\d.]+", actual) else not_checkable("the manifest names a prerelease")


def _judge_pin(page: Page, package: str, version: str, project: Project) -> Ruling:
    """An older version may be pinned on purpose. A newer one does not exist."""
    own = [manifest for manifest in nearest_manifests(page, project) if squash(manifest.name) == squash(package)]
    if not own:
        return NO_CLAIM
    ruling = _judge_version(page, version, project)
    return ruling.doubted(unless=ruling.proven)


def _judge_module(given: str, project: Project) -> Ruling:
    """From its second major version on, a Go module's path has that version. Without it, Go fetches the first."""
    if any(manifest.name == given.partition("@")[0] for manifest in project.manifests):
        return NO_CLAIM  # a nested module has versions of its own
    for manifest in project.manifests:
        stem, _, major = manifest.name.rpartition("/")
        is_own = (
            manifest.ecosystem == "go"
            and re.fullmatch(r"v\d+", major)
            and f"{given}/".startswith((f"{stem}/", f"{stem}@"))
        )
        if is_own and not re.search(r"/v\d+\b|@v[01]\.", given):
            return unsupported(f"the module is {manifest.name}, and not {stem}", Place(manifest.path)).as_guess()
    return NO_CLAIM
