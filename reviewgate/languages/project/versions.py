"""The versions that a project's manifests state: its own, and those of what it needs."""

import re
from collections.abc import Iterator

from reviewgate.languages.occurrences import words_in
from reviewgate.languages.project.files import Project, is_sample
from reviewgate.model.findings import Place

_VERSION = r"v?\d+(?:\.\d+)+(?:[-.]?[a-z]+[.\d]*\d)?"
_STATED = r"(?<![\w.])\d+(?:\.\d+)*(?:[-.]?[a-z]+[.\d]*\d)?"
_MOST_MANIFESTS = 20


def is_version(text: str) -> bool:
    return re.fullmatch(_VERSION, text) is not None


def stating_version(project: Project, version: str, subjects: set[str]) -> Place | None:
    """The line that gives this version, or one of its series, to a package of the project's or to one of `subjects`."""
    wanted = version.removeprefix("v")
    for place, words, stated in _stated(project):
        is_same = f"{stated}.0.0.".startswith(f"{wanted}.")
        if is_same and ("version" in words or not words.isdisjoint(subjects)):
            return place
    return None


def _stated(project: Project) -> Iterator[tuple[Place, set[str], str]]:
    for manifest in [manifest for manifest in project.manifests if not is_sample(manifest.path)][:_MOST_MANIFESTS]:
        for number, line in enumerate(project.tree.text(manifest.path).split("\n"), 1):
            words = words_in(line[:200].lower().replace("_", " "))
            words -= set() if manifest.version and manifest.version in line else {"version"}
            yield from ((Place(manifest.path, number), words, found) for found in re.findall(_STATED, line[:200]))
