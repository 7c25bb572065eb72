"""The licence, the version and the minimum runtime, which a manifest or a licence file can contradict."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from reviewgate.checks.claim._claim import Claim, Ruling, in_doubt, not_checkable, supported, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.checks.claim._project import Project, is_product, squash
from reviewgate.checks.claim._suspects import is_instructions, is_readme
from reviewgate.checks.claim._wording import Sentence, says
from reviewgate.languages.manifests import Manifest
from reviewgate.model.findings import Place
from reviewgate.model.paths import name_of

_RUNTIMES = {
    "python": "python",
    "node": "npm",
    "go": "go",
    "golang": "go",
    "rust": "cargo",
    "rustc": "cargo",
    "msrv": "cargo",
}
_RUNTIME = re.compile(
    r"(?i)(?<![\w-])(python|node|golang|go|rustc|rust|msrv)(?:\.?js)?`?\)?(?: version| is|:| \|)* ?\(?(>=?|≥|\^)? ?`?v?"
    r"(\d+(?:\.\d+)?)(?:\.[\dx]+)?(?![\w.]*\w)`?(\+|(?: LTS)? (?:or|and) (?:newer|later|higher|above|greater|up))?"
)
_NUMBER = r"v?(\d+\.\d+\.\d+(?:[-.]?(?:a|b|rc|alpha|beta|dev)[.\d]*\d)?)\b"
_VERSION = re.compile(
    rf"(?i)(?:\b(?:current|latest)(?: stable)? (?:version|release)(?: is|:| \|)?|^version(?::| \|)) `?{_NUMBER}"
)
_BADGE = re.compile(r"(?i)https://(?:img\.shields\.io|badgen\.net)/badge/([\w.]+)[-/]((?:[^-/]|--)+)[-/]")


def badges(page: Page) -> Iterator[tuple[int, str, str]]:
    """The line, label and text of each badge whose text is written in its address."""
    for link in page.document.links:
        if match := _BADGE.match(unquote(link.target)):
            yield link.line, match[1].lower(), match[2].replace("--", "-").replace("_", " ")


def nearest_manifests(page: Page, project: Project) -> list[Manifest]:
    """Those of the package that the page belongs to."""
    named = [manifest for manifest in project.manifests if manifest.name or manifest.runtime]
    return next((found for folder in page.folders if (found := [item for item in named if item.folder == folder])), [])


def place_of(manifest: Manifest, value: str, project: Project) -> Place:
    file = project.tree.file(manifest.path)
    return Place(manifest.path, file.line_of(value) if file else None)


def claims(page: Page) -> Iterator[Claim]:
    is_front = is_readme(page.path) or is_instructions(page.path)
    is_setup = says("setup_page", name_of(page.path))
    for sentence in page.sentences if is_front or is_setup else ():
        if any(says("foreign_section", title) for title in sentence.passage.headings[1:]):
            continue
        if is_front and (match := _VERSION.search(sentence.text)) and sentence.asserts(match.start()):
            yield Claim(
                "contradicted",
                sentence.line_at(match.start(1)),
                f"version {match[1]}",
                partial(_judge_version, page, match[1]),
            )
        for match in _RUNTIME.finditer(sentence.text):
            if _is_minimum(sentence, match):
                yield _runtime_claim(page, sentence.line_at(match.start()), match[1], match[3], _is_plain(sentence))
    for line, label, text in badges(page):
        if label in ("version", "release") and (match := re.fullmatch(_NUMBER, text)):
            yield Claim("contradicted", line, f"version {match[1]}", partial(_judge_version, page, match[1]))
        elif label.removesuffix(".js") in _RUNTIMES and (match := re.match(r"[>=≥ v]*(\d+(?:\.\d+)?)", text)):
            yield _runtime_claim(page, line, label.removesuffix(".js"), match[1], is_plain=False)
    for call in page.invocations if is_front else ():
        for word in call.words[2:] if call.words[1:2] in (("install",), ("add",), ("i",)) else ():
            if match := re.fullmatch(rf"(.+?)(?:==|@){_NUMBER}", word):
                yield Claim(
                    "contradicted", call.line, f"version {match[2]}", partial(_judge_pin, page, match[1], match[2])
                )


def _runtime_claim(page: Page, line: int, runtime: str, version: str, is_plain: bool) -> Claim:
    name = "Rust" if runtime.lower() in ("msrv", "rustc") else runtime.capitalize()
    return Claim("contradicted", line, f"{name} {version}", partial(_judge_runtime, page, name, version, is_plain))


def _is_minimum(sentence: Sentence, match: re.Match[str]) -> bool:
    before = sentence.text[: match.start()]
    is_repeat = any(other[1] == match[1] for other in _RUNTIME.finditer(before))
    if is_repeat or not sentence.asserts(match.start()) or says("conditional", before):
        return False
    lead = " ".join((*sentence.passage.headings[-1:], sentence.passage.lead))
    listed = says("requirement", lead) and len(before.split()) <= 1
    return (
        listed
        or says("requirement", before)
        or bool((match[2] or match[4]) and (len(before.split()) < 3 or sentence.says("requirement")))
    )


def _is_plain(sentence: Sentence) -> bool:
    return len(sentence.text) < 120


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d{1,9}", version))


def _minimum(spec: str) -> tuple[int, ...] | None:
    """The lowest version that a requirement such as `>=3.9,<4` or `^18.2 || >=20` admits."""
    bounds = [
        _numbers(number)[:2]
        for sign, number in re.findall(r"([<>=!~^]*) *v?(\d[\d.]*)", spec)
        if sign[:1] not in ("<", "!")
    ]
    return min(bounds, default=None)


def _judge_runtime(page: Page, name: str, version: str, is_plain: bool, project: Project) -> Ruling:
    ecosystem = _RUNTIMES[name.lower()]
    for manifest in nearest_manifests(page, project):
        if manifest.ecosystem == ecosystem and (minimum := _minimum(manifest.runtime)):
            claimed, place = _numbers(version), place_of(manifest, manifest.runtime, project)
            # Asking for more than the manifest does misleads nobody into a failed install.
            if claimed >= minimum[: len(claimed)]:
                return supported(*place[:2])
            reason = f"the text says {name} {version} will do, but {manifest.path} requires {manifest.runtime}"
            # Go fetches a newer toolchain by itself, and npm only warns.
            return unsupported(reason, place, proven=is_plain and ecosystem != "go")
    return not_checkable(f"no manifest names a minimum version of {name}")


def _version_in_source(manifests: list[Manifest], project: Project) -> list[Manifest]:
    """A Python package's one `__version__`, in the shape of a manifest."""
    package = next((manifest for manifest in manifests if manifest.ecosystem == "python"), None)
    found = [
        package._replace(path=place.path, version=match[1])
        for place, line in (project.lines_with("__version__") if package else ())
        if package and is_product(place.path) and (match := re.match(r"__version__ = [\"'](\d[\w.]*)[\"']", line))
    ]
    return found if len(found) == 1 else []


def _judge_version(page: Page, version: str, project: Project) -> Ruling:
    manifests = nearest_manifests(page, project)
    stated = [manifest for manifest in manifests if manifest.version.strip("0.")] or _version_in_source(
        manifests, project
    )
    if not stated:
        return not_checkable("no manifest states a version")
    for manifest in stated:
        if squash(manifest.version) == squash(version):
            return supported(*place_of(manifest, manifest.version, project)[:2])
    manifest = stated[0]
    reason = f"the text says version {version}, but {manifest.path} says {manifest.version}"
    is_ahead = _numbers(version)[:3] > _numbers(manifest.version)[:3]
    ruling = unsupported(reason, place_of(manifest, manifest.version, project), proven=is_ahead)
    # Between releases, a manifest names the next one.
    return (
        ruling
        if is_ahead or re.fullmatch(r"[\d.]+", manifest.version)
        else not_checkable("the manifest names a prerelease")
    )


def _judge_pin(page: Page, package: str, version: str, project: Project) -> Ruling:
    """An older version may be pinned on purpose. A newer one does not exist."""
    own = [manifest for manifest in nearest_manifests(page, project) if squash(manifest.name) == squash(package)]
    if not own:
        return not_checkable("it is another package")
    ruling = _judge_version(page, version, project)
    return ruling if ruling.proven else in_doubt(ruling)
