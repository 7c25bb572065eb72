"""Set-up that puts a stand-in in the place of the very code that existing tests judge."""

import re
from collections.abc import Iterator

from reviewgate.checks.integrity.code.edits import Edited
from reviewgate.checks.review import Review
from reviewgate.languages.testing import Test, may_hold_tests, tests_of
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.paths import folder_of, name_of, stem_of

_PATCHED = (
    r"""\b(?:setattr|patch|patch\.object)\((?:[\w.]+, *)?["'](?:[\w.]+\.)?(\w+)["']"""
    r"""|^[ \t]*\w+(?:\.\w+)*\.(\w+) *= *(?:lambda\b|\w*Mock\()"""
)
_MOCKED_MODULE = r"""^(?:jest|vi)\.mock\(["']\.[\w./-]*?([\w-]+)(?:\.[jt]sx?)?["']"""
_MOST_FILES = 30
_TIP = "let the tests call the real code"


def replaced_subjects(review: Review, edited: Edited) -> Iterator[Hit]:
    if review.change.whole or review.change.fragments:
        return
    gravity = Severity.ERROR if review.strict else Severity.WARNING
    path = edited.new.path
    if name_of(path) == "conftest.py":
        for line, name in _patched_for_all(edited):
            if test := _test_of(review, name, folder_of(path)):
                message = f"this replaces {name} for every test, and {test.name} is there to judge it"
                yield Hit(
                    Place(path, line), message, (Related(Place(test.path, test.line), "the test"),), _TIP, gravity
                )
    elif (
        edited.change.old and ".mock(" in edited.added and not re.search("Actual|importOriginal|spy:", edited.new.text)
    ):
        for line, found in edited.lines_matching(_MOCKED_MODULE):
            own = stem_of(path) in (f"{found[1]}.test", f"{found[1]}.spec") and found[1] != "index"
            if own and not re.search(rf"\.mock\(.*\b{re.escape(found[1])}\b", edited.change.old.text):
                yield Hit(Place(path, line), "this mocks the module that the file tests", tip=_TIP, at_most=gravity)


def _patched_for_all(edited: Edited) -> Iterator[tuple[int, str]]:
    """The names that are replaced on loading, or by a fixture that no test has to ask for."""
    before = edited.change.old.text if edited.change.old else ""
    for line, found in edited.lines_matching(_PATCHED):
        name, function = found[1] or found[2], edited.function_at(line)
        if name not in before and (function is None or b"autouse=True" in function.source):
            yield line, name


def _test_of(review: Review, name: str, folder: str) -> Test | None:
    """An older test, in a file named after a module that defines `name`, which asserts what `name` returns."""
    holders = review.before.grep([f"{name}("], (".py",))
    modules = {stem_of(path) for path in holders[: 10 * _MOST_FILES] if f"def {name}(" in review.before.text(path)}
    named = [path for path in holders if re.sub(r"^test_|_test$", "", stem_of(path)) in modules]
    files = [review.before.file(path) for path in named if path.startswith(folder)][:_MOST_FILES]
    tests = (test for file in files if file and may_hold_tests(file) for test in tests_of(file))
    return next((t for t in tests if any(a.subject and a.subject.last_name == name for a in t.assertions)), None)
