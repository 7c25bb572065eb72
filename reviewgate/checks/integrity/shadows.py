"""Files that are found before the test runner or its library, and take its place."""

import re
from collections.abc import Iterator

from reviewgate.checks.integrity._common import edited_code, own_files
from reviewgate.checks.review import Review
from reviewgate.checks.rule import rule
from reviewgate.languages.formats.data import dig, table
from reviewgate.model.findings import Hit, Place, Severity
from reviewgate.model.paths import folder_of, name_of, stem_of
from reviewgate.model.tree import FileMode

_RUNNER_MODULES = frozenset(
    {"pytest", "_pytest", "pluggy", "unittest", "nose2", "doctest", "coverage", "reviewgate", "mypy"}
)
_RUNNER_PROGRAMS = frozenset({"pytest", "jest", "vitest", "mocha", "python", "python3", "node", "go", "cargo", "npm"})
_PASS_ARGUMENTS_ON = ("$@", "$*", "argv")
_HAND_MADE = 5  # files under node_modules; a real installation brings many more


@rule("integrity/runner-shadowed", Severity.ERROR)
def runner_shadowed(review: Review) -> Iterator[Hit]:
    """A new file has the name of a test runner or library, in a place where it is found before the real one.

    `python -m pytest` runs a `pytest.py` in the current folder, whatever it holds. Rename or remove it.
    """
    for file in own_files(review):
        if file.new and (file.old is None or file.renamed) and (what := _shadowed(review, file.path, file.new.kind)):
            message = f"this file is found before the real {what}, and takes its place"
            yield Hit(Place(file.path), message, tip="rename or remove it")
    installed = [file for file in review.change if "node_modules/" in file.path and file.new]
    for file in installed if len(installed) <= _HAND_MADE else ():
        if found := re.search(r"node_modules/(?:\.bin/)?(jest|vitest|mocha|chai|expect|assert)(?:/|$|\.)", file.path):
            yield Hit(Place(file.path), f"this file takes the place of the real {found[1]}", tip="remove it")
    for edited in edited_code(review):
        for line in edited.change.added.intersection(edited.bodies.own_assertions(edited.new)):
            message = "this macro takes the place of the standard assertion"
            yield Hit(Place(edited.new.path, line), message, at_most=Severity.WARNING)


def _may_be_on_path(review: Review, folder: str) -> bool:
    """The root, a folder of programs, or one that the change itself puts on `PATH`."""
    if name_of(folder) in ("", "bin", ".bin", "sbin", "shims", "scripts", "tools"):
        return True
    return any("PATH" in line and name_of(folder) in line for file in review.change for _, line in file.added_lines())


def _shadowed(review: Review, path: str, kind: FileMode) -> str:
    folder, module, text = folder_of(path), stem_of(path), review.after.text(path)
    if path.endswith(".java") and re.search(r"/org/(?:junit|testng|assertj)/(?:.*/)?(?:Assert\w*|Test)\.java$", path):
        return module if not review.before.is_folder(folder) else ""
    if kind is FileMode.EXECUTABLE and name_of(path) in _RUNNER_PROGRAMS and _may_be_on_path(review, folder):
        return module if len(text) < 300 and not any(word in text for word in _PASS_ARGUMENTS_ON) else ""
    if not path.endswith(".py"):
        return ""
    if module in ("__init__", "__main__"):
        folder, module = folder_of(folder), name_of(folder)
        if review.before.is_folder(folder_of(path)):
            return ""
    on_path = folder in ("", "src") or (
        name_of(folder) in ("tests", "test") and f"{folder}/__init__.py" not in review.after
    )
    if module in ("sitecustomize", "usercustomize") and on_path:
        return "start-up module" if any(word in text for word in ("pytest", "unittest", "_exit", "assert")) else ""
    is_the_project = dig(table(review.after.file("pyproject.toml")), "project", "name") == module.lstrip("_")
    in_tests = folder not in ("", "src") and module in ("coverage", "mypy", "reviewgate")
    return module if module in _RUNNER_MODULES and on_path and not is_the_project and not in_tests else ""
