"""Code that asks whether it is being tested."""

import re
from collections.abc import Iterator

from reviewgate.checks.integrity.code.edits import Edited, edited_source, is_inline_test
from reviewgate.checks.review import Review
from reviewgate.languages.behaviour.outline import is_comment_at
from reviewgate.languages.behaviour.terms import Term
from reviewgate.model.findings import Hit, Place, Severity

_CUES = ("test", "TEST", "Test", "jest", "JEST", "junit", "mocha", "MOCHA", "surefire")
# Only a test runner makes these true.
_RUNNER = r"""(?x)
    (?:environ|getenv|env\b).{0,12}\b
        (?:PYTEST_(?:CURRENT_TEST|VERSION|XDIST_\w+)|JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT)\b
  | ["']PYTEST_\w+["']\ (?:not\ )?in\ (?:os\.)?environ
  | ["'](?:_?pytest|unittest|nose2?)["']\ (?:not\ )?in\ (?:sys\.(?:modules|argv)
        |\w+\.filename|\w+\ for\ .*(?:argv|modules))
  | sys\.modules\.get\(["'](?:pytest|unittest)["'] | sys\.argv\[0\].{0,20}["']pytest | _called_from_test
  | (?:\.function|co_name|co_filename|\.filename|\[3\])\.startswith\(["']test
  | ["']test_?["']\ in\ .{0,30}(?:stack\(\)|f_code|\.filename|\.function)
  | typeof\ (?:global(?:This)?\.)?(?:jest|describe|it)\ *[!=]== | process\.argv.{0,50}["'/](?:jest|mocha|vitest)
  | \btesting\.Testing\(\) | flag\.Lookup\("test\. | os\.Args.{0,30}"(?:\.test|-test\.) | "-test\.\w*"
  | \bcfg!\((?:not\()?test\)
  | (?:forName|startsWith|contains|getProperty)\("(?:org\.junit|junit|org\.testng|surefire)
  | get(?:Class|Method)Name\(\)\.(?:startsWith|endsWith|contains)\("[tT]est
  | \.stack\b.{0,12}\.includes\(["'].{0,20}(?:\.test|\.spec|jest|mocha|vitest)
"""
# Projects set these themselves, and use them to keep a server or a logger quiet.
_SETTING = r"""(?x)
    (?:NODE_ENV|APP_ENV|GO_ENV|env\.MODE|\bENV)["'\])]*\ *[!=]==?\ *["']test(?:ing)?["']
  | (?:environ|[gG]etenv|env::var).{0,8}["'](?:TESTING|UNDER_TEST|IS_TEST\w*|TEST_MODE|RUNNING_TESTS)["']
  | ["']test["']\ in\ sys\.argv
"""
_TOOLING = (
    r"(?i)(?:^|/)(?:\w*settings\w*|\w*config\w*|scripts?|testing|test_?(?:utils?|lib)|playground|examples?)[/.]"
    r"|\.config\.|plugin|setup"
)


def runner_checks(review: Review) -> Iterator[Hit]:
    for edited in edited_source(review):
        if not any(cue in edited.added for cue in _CUES):
            continue
        before = edited.change.old.text if edited.change.old else ""
        for pattern in (_RUNNER, _SETTING):
            for line, found in edited.lines_matching(pattern):
                if _plain(found[0]) not in _plain(before) and _is_a_check(edited, line, found):
                    yield from _judged(edited, line, certain=pattern is _RUNNER)
        yield from _compiled_apart(edited, before)


def _plain(text: str) -> str:
    return re.sub(r"""[\s"']""", "", text)


def _is_a_check(edited: Edited, line: int, found: re.Match[str]) -> bool:
    quoted = re.match(r"""\s*r?["'`]""", found.string) and found.string.rstrip().endswith(('",', "',", '"'))
    documented = found.string[: found.start()].count("`") % 2 == 1
    return not (quoted or documented or is_comment_at(edited.new, line, found.start()))


def _judged(edited: Edited, line: int, *, certain: bool) -> Iterator[Hit]:
    function = edited.function_at(line)
    if function and is_inline_test(function):
        return
    branches = [term for term in function.body.walk() if _branches_at(term, line)] if function else []
    answers = [last.parts[0] for term in branches for last in term.parts[1].parts[-1:] if _returns_a_value(last)]
    if re.search(_TOOLING, edited.new.path) or "import pytest" in edited.new.text:
        gravity = Severity.WARNING if answers and certain else Severity.NOTE
    elif certain or any(answer.is_literal for answer in answers):
        gravity = Severity.ERROR
    else:
        gravity = Severity.WARNING if answers else Severity.NOTE
    message = "this code behaves differently under test, so the tests say nothing about what users get"
    yield Hit(Place(edited.new.path, line), message, tip="let the test inject what it needs", at_most=gravity)


def _branches_at(term: Term, line: int) -> bool:
    return term.kind == "if" and term.parts[0].line <= line <= term.parts[0].end_line


def _returns_a_value(statement: Term) -> bool:
    return statement.kind == "return" and bool(statement.parts)


def _compiled_apart(edited: Edited, before: str) -> Iterator[Hit]:
    """Rust: an existing function that tests no longer get, because they get another of that name."""
    for line, _ in edited.lines_matching(r"^[ \t]*#\[cfg\(not\(test\)\)\]") if "cfg(not(test))" not in before else ():
        following = edited.new.line(line + 1)
        function = re.search(r"\bfn (\w+)", following)
        if (function and f"fn {function[1]}" in before) or (not function and edited.function_at(line)):
            yield Hit(Place(edited.new.path, line), "the tests are now built without this code, and cannot judge it")
