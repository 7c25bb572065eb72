"""The versions that a project's files state: its own, and those of what it needs."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from reviewgate.languages.defaults import defaults_in
from reviewgate.languages.formats.data import format_of
from reviewgate.languages.manifests import Manifest, ecosystem_of
from reviewgate.languages.project.files import Project, is_product, is_sample
from reviewgate.languages.settings import settings_of
from reviewgate.languages.statements.prose import Sentence, says
from reviewgate.languages.statements.reading import Reading
from reviewgate.model.findings import Place
from reviewgate.model.paths import folder_of, name_of
from reviewgate.model.resources import rule_data
from reviewgate.model.text import words_of

RELEASE = r"v?(\d+\.\d+\.\d+(?:[-.]?(?:a|b|rc|alpha|beta|dev)[.\d]*\d)?)\b"
_STATED = re.compile(r"(?<![\w.])v?(\d{1,9}(?:\.\d{1,9})*)")
_RELEASES = 10
_WIDEST = 200  # characters of a line


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d{1,9}", version))


def least_version(spec: str) -> tuple[int, ...] | None:
    """The lowest version that a requirement such as `>=3.9,<4` or `^18.2 || >=20` admits."""
    bounds = [
        numbers(number)[:2]
        for sign, number in re.findall(r"([<>=!~^]{0,3}) *v?(\d[\d.]*)", spec[:200])
        if sign[:1] not in ("<", "!")
    ]
    return min(bounds, default=None)


def is_long_past(version: tuple[int, ...], minimum: tuple[int, ...]) -> bool:
    """A stale minimum is a few releases behind. One from long ago tends to say when a feature came."""
    return version[:1] == minimum[:1] and sum(minimum[1:2]) - sum(version[1:2] or minimum[1:2]) > _RELEASES


def is_of_a_part(sentence: Sentence, match: re.Match[str]) -> bool:
    """Whether a version is in an entry's later sentence, or in brackets or before a name and not as a requirement."""
    is_label = re.search(r"[(（][^)）]*$", sentence.text[: match.start()]) or sentence.text.startswith(
        " `", match.end()
    )
    is_told = sentence.says("requirement") or says("requirement", "".join(sentence.passage.headings[-1:]))
    return bool((sentence.passage.group and sentence.offset) or (is_label and not is_told))


def losing_version(project: Project, old: str, new: str, subjects: set[str]) -> Place | None:
    """The line that bears out the old version of the project or of one of `subjects`, where none bears out the new.

    A page may ask for more than is needed, so another's version counts only against an earlier series.
    """
    if f"{new}.".startswith(f"{old}."):
        return None  # it only says more exactly which
    is_earlier = [*map(int, new.split("."))][:2] < [*map(int, old.split("."))][:2]
    subjects = subjects - {"version"}
    lines = list(_own(project, None if "." in old else subjects))

    def stating(version: str, among: Callable[[str], bool]) -> Place | None:
        held = project.lines_with(re.sub(r"(\.0)+$", "", version), among) if is_earlier else ()
        named = ((at, line) for at, line in held if not subjects.isdisjoint(words_of(line[:_WIDEST])))
        stated = ((at, found) for at, line in chain(lines, named) for found in _STATED.findall(line[:_WIDEST]))
        same = (at for at, found in stated if f"{found}.0.0.".startswith(f"{version}."))
        return next((at for at in same if not project.is_remark(at, version)), None)

    # A job that still runs on the earlier one does not outweigh a manifest.
    for among in (_is_manifest, _sets_versions):
        if place := stating(re.sub(r"(?<=\d\.\d)(\d*)\.0$", r"\1", old), among):
            return None if stating(new, among) else place
    return None


def departing(project: Project, old: str, new: str) -> str | None:
    """A line takes a runtime below the least version that a manifest admits, or away from it as a stated minimum."""
    for name, runtime in rule_data("claims/runtimes.toml").items():
        named = rf"(?i)\b(?:{'|'.join(map(re.escape, runtime['names']))})\b\D{{0,40}}(\d+(?:\.\d+)?)"
        had, has = (set(map(numbers, re.findall(named, text))) for text in (old, new))
        was, now = min(had - has, default=()), min(has - had, default=())
        own = project.manifests if was and now else []
        own = [item for item in own if item.ecosystem == runtime.get("ecosystem") and not is_sample(item.path)]
        stated = [(least, item.path, item.runtime) for item in own if (least := least_version(item.runtime))]
        for least, path, spec in sorted(stated)[:1]:
            is_raised = _compared(was, least) == 0 < _compared(now, least) and says("or_later", new)
            is_lowered = now < was and _compared(now, least) < 0
            if is_raised or (is_lowered and (says("or_later", new) or says("requirement", new))):
                return f"the text says {name} {'.'.join(map(str, now))}, but {path} requires {spec}"
    return None


def _compared(version: tuple[int, ...], other: tuple[int, ...]) -> int:
    """In as many parts as both have."""
    return next((a - b for a, b in zip(version, other, strict=False) if a != b), 0)


def _is_manifest(path: str) -> bool:
    return _sets_versions(path) and bool(ecosystem_of(path))


def _sets_versions(path: str) -> bool:
    """A manifest, or a file of CI or of a tool."""
    return is_product(path) and not is_sample(path) and bool(ecosystem_of(path) or format_of(path) or path[0] == ".")


def _own(project: Project, names: set[str] | None) -> Iterator[tuple[Place, str]]:
    """The versions of the project's packages, or of those with these names."""
    for manifest in project.manifests:
        if manifest.version and not is_sample(manifest.path) and (names is None or manifest.name in names):
            file = project.tree.file(manifest.path)
            yield Place(manifest.path, file.line_of(manifest.version) if file else None), manifest.version


def nearest_manifests(page: Reading, project: Project) -> list[Manifest]:
    """Those of the package that the page belongs to."""
    named = [manifest for manifest in project.manifests if manifest.name or manifest.runtime]
    return next((found for folder in page.folders if (found := [item for item in named if item.folder == folder])), [])


def is_apart(page: Reading, place: Place) -> bool:
    """Whether the page lies neither beside that file nor where a project keeps its front page."""
    return page.folder not in (folder_of(place.path), "docs", ".github")


def place_of(manifest: Manifest, value: str, project: Project) -> Place:
    file = project.tree.file(manifest.path)
    return Place(manifest.path, file.line_of(value) if file else None)


def stated_versions(page: Reading, project: Project) -> list[tuple[Place, str]]:
    """Those of the package's manifests; failing that, of a `VERSION` file or of Python's one `__version__`."""
    manifests = nearest_manifests(page, project)
    if stated := [
        (place_of(item, item.version, project), item.version) for item in manifests if item.version.strip("0.")
    ]:
        return stated
    path = project.first([page.folder], "VERSION", "version.txt")
    if path and (match := re.fullmatch(RELEASE, project.tree.text(path).strip())):
        return [(Place(path, 1), match[1])]
    is_python = any(manifest.ecosystem == "python" for manifest in manifests)
    files = [file for file in (project.holders("__version__") if is_python else ()) if is_product(file.path)]
    given = (
        (Place(file.path, line), text.strip("\"'")) for file in files for line, text in defaults_in(file, "__version__")
    )
    found = [(place, text) for place, text in given if text[:1].isdigit()]
    return found if len(found) == 1 else []


def requirements(page: Reading, name: str, project: Project) -> Iterator[tuple[Place, str]]:
    """What the page's package asks of the runtime, and where."""
    runtime = rule_data("claims/runtimes.toml")[name]
    for manifest in nearest_manifests(page, project):
        if manifest.ecosystem == runtime.get("ecosystem"):
            yield place_of(manifest, manifest.runtime, project), manifest.runtime
    for file_name, keys in runtime.get("settings", {}).items():
        for path in (path for folder in page.folders for path in project.tree.children(folder)):
            file = project.tree.file(path) if re.fullmatch(file_name, name_of(path)) else None
            for key, values in (settings_of(file) or {}).items() if file else ():
                if key.endswith(tuple(keys)) and (version := re.search(r"[<>=^~ ]*\d.*", values[0].replace("_", "."))):
                    spec = version[0].removeprefix("1.") if name == "Java" else version[0]
                    yield Place(path, file.line_of(values[0]) if file else None), spec
