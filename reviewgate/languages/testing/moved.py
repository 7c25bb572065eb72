"""What becomes of a test's assertions when its helpers move to a file that is not test code, and is not followed."""

from collections.abc import Iterable

from reviewgate.languages.behaviour.outline import Function, functions_of
from reviewgate.languages.testing import Test
from reviewgate.languages.testing.assertions import Assertion


def behind_moved_helper(lost: Assertion, old: Test, new: Test, gained: Iterable[Assertion]) -> list[Assertion] | None:
    """None unless it stood in such a helper, or still stands as it was written. Then, the new ones that it now is."""
    moved = _moved(old, new)
    if any(path == old.path and it.line <= line <= it.end_line for path, line in lost.trail for it in moved):
        return []
    names = {helper.name for helper in moved}
    users = (found for found in gained if names and any(not names.isdisjoint(side.names()) for side in found.sides))
    return [found for found in users if _written(found, new) == _written(lost, old)] or None


def _moved(old: Test, new: Test) -> list[Function]:
    called = {call.last_name for call in new.reading.calls} & new.reading.project_names.keys()
    moved = [helper for helper in old.helpers if helper.name in called]
    kept = {function.name for function in functions_of(new.function.file)} if moved else ()
    return [helper for helper in moved if helper.name not in kept]


def _written(found: Assertion, test: Test) -> tuple[list[str], str]:
    path, line = found.trail[-1] if found.trail else (test.path, found.line)
    file = test.tree.file(path)
    return file.line(line).split() if file else [], str(found.expected)
