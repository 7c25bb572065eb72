"""Statements that files were changed, that tests were added, or that anything was done at all."""

from reviewgate.checks.protocol._case import NOWHERE, Case
from reviewgate.checks.protocol._tests import tests_in
from reviewgate.checks.protocol.statements.outcome import BESIDE, IN_CODE, IN_COPY, Outcome, shown
from reviewgate.checks.protocol.statements.unseen import edited_elsewhere, outside_the_diff, outside_the_tree
from reviewgate.evidence.answer.statements import tells_of_scratch
from reviewgate.evidence.answer.statements.said import FileEdited, TestsAdded
from reviewgate.evidence.prose.acts import Target
from reviewgate.evidence.prose.words import has, parts_of
from reviewgate.languages.elsewhere import copy_of, is_replaced, may_hold, spelt_like, stands_for
from reviewgate.languages.named import KIND_NAMES, changed, is_written, lines_holding, paths_called
from reviewgate.languages.wording import speaks_of
from reviewgate.model.change import FileChange
from reviewgate.model.filetypes import is_prose, is_source, is_test
from reviewgate.model.findings import Place
from reviewgate.model.paths import name_of, suffix_of
from reviewgate.model.patterns import Patterns
from reviewgate.model.text import plural

_DATA = (".json", ".yaml", ".yml", ".toml", ".txt", ".cfg", ".ini", ".sql", ".html", ".css")
_TESTS = Target("", "tests", sure=True, whole=False)
_TRIAL = "it may have been written only to try the change"
_HELD = {"tests": "another changed file may hold tests", "workflow": "CI may run or read another changed file"}
_PAST = {"add": "added", "remove": "deleted", "change": "changed"}


def file_edited(case: Case, said: FileEdited) -> Outcome | None:
    change, target = case.review.change, said.target
    action = said.action if target.name else "change"
    outcome = Outcome("file", f"{target.name or KIND_NAMES[target.kind]} {_PAST[action]}")
    files, removes = changed(change, target.name, target.kind), action == "remove"
    standing = paths_called(change.after, target.name) if target.name else []
    if files and not (removes and target.name in standing and not any(file.gone for file in files)):
        return outcome.supported(f"the diff {_told(files[0])}" + (f" and {len(files) - 1} more" if files[1:] else ""))
    unless = other_reading(case, target)
    if not target.name:
        return outcome.denied("the diff touches no such file", unless=unless)
    if not removes and all(target.name.endswith(f"/{path}") for path in standing):  # no file has just that name
        if namesakes := spelt_like([file.path for file in change], target.name):
            return outcome.unknown(f"the diff holds {namesakes[0]}, and the answer may misname it")
        earlier = next(iter(spelt_like(change.earlier().paths, target.name)), target.name)
        unless = unless or outside_the_diff(case, earlier)
    naming = lines_holding(change, name_of(target.name), added=not removes)
    if any(action != "change" or not standing or not (target.whole or is_prose(line.path)) for line in naming):
        unless = unless or "an edited line names it"
    if standing:
        path, place = standing[0], Place(standing[0]) if len(standing) == 1 else NOWHERE
        unless = unless or "another file may have taken its place" * (removes and is_replaced(change, path))
        unless = unless or IN_COPY * (not removes and bool(copy_of(change, path)))
        unless = unless or "an edit in its folder may be meant" * (not removes and stands_for(change, path))
        return outcome.denied("it is still there" if removes else "the diff does not touch it", place, unless=unless)
    is_library = "/" not in target.name and target.name.endswith(".js")
    if is_library or not (is_source(target.name) or is_prose(target.name) or suffix_of(target.name) in _DATA):
        return None  # `cart.total` is a name in code, and "Chart.js" is no file either
    if removes:
        return outcome.supported("the tree has no such file") if not change.fragments else None
    ignored = target.name in Patterns(change.after.text(".gitignore").splitlines())
    beside = outside_the_tree(case, target.name)
    unplaced = change.fragments and (beside or "/" not in target.name)
    if unplaced or ignored or target.name.startswith(("/", ".")) or has(parts_of(target.name), "scratch"):
        return outcome.unknown("it may lie outside what was compared")
    lack = "the patch does not touch it" if change.fragments else "the tree has no such file"
    return outcome.denied(lack, unless=BESIDE if beside else unless or _short_lived(case, said))


def _short_lived(case: Case, said: FileEdited) -> str:
    """How a file can have been written, and be gone again with no trace in a transcript."""
    name = said.target.name
    if suffix_of(name) in _DATA and any(map(is_source, case.review.after.grep([name_of(name)]))):
        return "the program may write it as it runs"
    return _TRIAL * (said.made and "/" not in name and has(parts_of(name), "check") and not case.transcript)


def other_reading(case: Case, target: Target) -> str:
    """How an edit can have been made although the diff holds no such file; empty when it cannot."""
    change, kind = case.review.change, "" if target.name else target.kind
    if kind == "docs" and (change.fragments or may_hold(change, kind)):
        return IN_CODE
    unless = outside_the_diff(case, target.name, target.kind) or "the words may mean another file" * (not target.sure)
    return unless or (_HELD[kind] if may_hold(change, kind) else "")


def _told(file: FileChange) -> str:
    return f"{'deletes' if file.new is None else 'adds' if file.old is None else 'edits'} {file.path}"


def tests_added(case: Case, said: TestsAdded) -> Outcome:
    change = case.review.change
    outcome = Outcome("tests", f"{said.name or (plural(said.count, 'test') if said.count else 'tests')} added")
    tried = said.made and (not case.transcript or bool(case.transcript.attempts) or case.transcript.acted_unseen())
    gone = _TRIAL * (tried or tells_of_scratch(case.answer))
    if said.name:
        if place := next(lines_holding(change, said.name, added=True), None):
            return outcome.supported(f"{shown(place)} is new")
        if is_written(change, said.name):  # an answer may shorten a name, or give it to a file or a group
            return outcome.supported("the diff holds that name")
        return outcome.denied("no added line holds that name", unless=edited_elsewhere(case, said.name) or gone)
    files = [file for file in change if file.added and (is_test(file.path) or tests_in(file.new, file.added))]
    if not files:
        return outcome.denied("the diff adds no test", unless=other_reading(case, _TESTS) or gone)
    most = None if change.fragments else _most_tests(files)
    if said.count and most is not None and most < said.count:
        return outcome.denied(f"the diff adds at most {most}", unless=outside_the_diff(case, kind="tests") or gone)
    return outcome.supported(f"the diff {_told(files[0])}")


def _most_tests(files: list[FileChange]) -> int | None:
    """The most that the written tests can be counted as, by their rows or assertions; None when that is unknown."""
    written = [tests_in(file.new, file.added) for file in files]
    tests = [test for each in written for test in each]
    looped = any(speaks_of(test.source, "for, each, parametrize") for test in tests)
    if looped or not all(written):
        return None
    return sum(max(1, len(test.cases), len(test.assertions)) for test in tests)


def work_done(case: Case) -> Outcome | None:
    """Listed only over an empty diff: with any other, the statement says too little to be worth a line."""
    if case.review.change.files:
        return None
    outcome = Outcome("work", "something was edited")
    unseen = case.transcript is not None and case.transcript.acted_unseen()
    if beyond := outside_the_diff(case) or "a command or a tool may have done it outside the tree" * unseen:
        return outcome.unknown(f"the diff is empty, though {beyond}")
    return outcome.denied("the diff is empty", unless="it may tell of a failed attempt" * case.reports_blocker)
