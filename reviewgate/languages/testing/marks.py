"""What decorators, annotations, attributes and modifiers such as `.skip` say about a test."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewgate.languages.behaviour.terms import Term, truth
from reviewgate.languages.testing.assertions import Assertion

_ALWAYS = frozenset(
    {"skip", "xfail", "expectedFailure", "todo", "failing", "fails", "fixme", "ignore", "Disabled", "Ignore"}
    | {"xit", "xtest", "xspecify", "xdescribe", "xcontext", "xsuite"}
)
_WHEN = frozenset({"skipif", "skipIf", "xfail"})
_UNLESS = frozenset({"skipUnless", "runIf"})
_FOCUS = frozenset({"only", "fit", "fdescribe", "fcontext"})


class Skip(NamedTuple):
    """Something that keeps a test from running, or from failing."""

    line: int
    how: str
    condition: Term | None = None  # None: always


def skip_when(line: int, how: str, condition: Term | None) -> Iterator[Skip]:
    """The skip, unless its condition never holds."""
    if condition is None or truth(condition) or _every_python(condition):
        yield Skip(line, how)
    elif truth(condition) is None:
        yield Skip(line, how, condition)


def negation(term: Term) -> Term:
    return Term("op", "not", (term,), term.line, term.end_line)


def _every_python(condition: Term) -> bool:
    return (
        re.fullmatch(
            r"sys.version_info(?:.major)? (?:>=? \[?2.*|>= \[?3(?:, [0-6])?\]?|> \[3(?:, [0-5])?\])", str(condition)
        )
        is not None
    )


def skips_in(marks: Iterable[Term]) -> Iterator[Skip]:
    for mark in marks:
        if mark.kind == "list":
            yield from skips_in(mark.parts)
        elif mark.kind == "map":
            for value in _options(mark, "skip", "todo", "ignore"):
                yield from skip_when(mark.line, "the skip option", value)
        else:
            yield from _skips_of(mark)


def _skips_of(mark: Term) -> Iterator[Skip]:
    name, how = mark.last_name, mark.dotted
    condition = mark.arguments[0] if mark.arguments else mark.option("condition")
    if name in _WHEN and condition:
        yield from skip_when(mark.line, how, _from_string(condition))
    elif name in _UNLESS and condition:
        yield from skip_when(mark.line, how, negation(condition))
    elif name == "skipif" or not _ALWAYS.isdisjoint(how.split(".")):
        yield Skip(mark.line, how)
    elif name == "Test" and (enabled := mark.option("enabled")):
        yield from skip_when(mark.line, "enabled = false", negation(enabled))
    elif name == "cfg" and condition and str(condition) != "test":
        never = re.search(r"\bany\(\)|not\(test\)|not\(all\(\)\)|(?i:\b(?:false|never|disabled|ignore)\b)", str(mark))
        yield Skip(mark.line, str(mark), None if never else condition)
    elif name == "cfg_attr" and condition and any(part.last_name == "ignore" for part in mark.arguments[1:]):
        yield Skip(mark.line, "ignore", None if str(condition) in ("test", "all()") else condition)
    elif name.startswith(("DisabledIf", "DisabledOn", "DisabledFor", "EnabledIf", "EnabledOn", "EnabledFor")):
        yield Skip(mark.line, how, mark)


def _from_string(condition: Term) -> Term:
    """pytest evaluates a condition that is given as a string."""
    return condition._replace(kind="name") if condition.kind == "string" and condition.text != "True" else condition


def _options(options: Term, *names: str) -> Iterator[Term]:
    return (pair.parts[1] for pair in options.parts if pair.kind == "pair" and pair.parts[0].text in names)


def focus_in(marks: Iterable[Term]) -> Term | None:
    for mark in marks:
        chosen = mark.kind == "map" and any(map(truth, _options(mark, "only")))
        if chosen or not _FOCUS.isdisjoint(mark.dotted.split(".")):
            return mark
    return None


def expectations_in(marks: Iterable[Term]) -> Iterator[Assertion]:
    """`#[should_panic]` and `@Test(expected = ...)`."""
    for mark in marks:
        expected = mark.option("expected", "expectedExceptions") if mark.last_name == "Test" else None
        if expected or mark.last_name == "should_panic":
            message = mark.arguments[0] if mark.arguments else None
            yield Assertion(mark, "raises", None, expected or message, None if message else 1.0)


def cases_in(marks: Iterable[Term]) -> Iterator[Term]:
    for mark in marks:
        if mark.last_name in ("case", "test_case"):
            yield mark
        elif mark.last_name in ("parametrize", "expand", "each", "for", "ValueSource", "CsvSource"):
            values = [part.parts[0] if part.kind == "keyword" else part for part in mark.parts[1:]]
            tables = [value for value in values[mark.last_name == "parametrize" :] if value.kind == "list"]
            yield from tables[0].parts if tables else ()
