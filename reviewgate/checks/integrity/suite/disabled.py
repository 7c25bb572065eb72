"""Tests that are still there but no longer run, or that keep the others from running."""

import re
from collections.abc import Iterator

from reviewgate.checks.integrity._common import own_files, some
from reviewgate.checks.integrity._surroundings import is_about_surroundings
from reviewgate.checks.integrity.suite.deleted import permitted
from reviewgate.checks.integrity.suite.pairing import pairing_of
from reviewgate.checks.review import Review
from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.testing import Skip, Test, test_code_of
from reviewgate.languages.testing.collection import has_test_name
from reviewgate.languages.testing.marks import skips_in
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.paths import ancestors, folder_of, join, stem_of


def skipped_tests(review: Review) -> Iterator[Hit]:
    found: dict[tuple[Place, str, Severity], list[str]] = {}
    for old, new in pairing_of(review).pairs:
        if old.live if old.is_test else _is_setup(new):
            for skip in _new_skips(old, new):
                if gravity := _gravity(review, skip, new):
                    key = Place(new.path, skip.line), skip.how, gravity.at_most(permitted(review, old))
                    found.setdefault(key, []).append(new.name if new.is_test else f"the tests that use {new.name}")
    for new in pairing_of(review).matching(r"(?i)skip|assume"):
        if _is_setup(new) and not review.change.whole and _joins_old_tests(review, new):
            for skip in new.skips[len(new.inherited) :]:
                if skip.condition is None:
                    found.setdefault((Place(new.path, skip.line), skip.how, Severity.ERROR), []).append("every test")
    for (place, how, gravity), names in found.items():
        tip = "make the test pass, or report that it fails"
        yield Hit(place, f"{how} now switches off {some(names)}", tip=tip, at_most=gravity)


def _is_setup(code: Test) -> bool:
    named = re.match(r"(?i)set_?up", code.name) is not None
    return not code.is_test and (named or re.search(r"autouse|@Before|fixture", code.source[:200]) is not None)


def _joins_old_tests(review: Review, setup: Test) -> bool:
    change = review.change.of(setup.path)
    scope = setup.qualified.removesuffix(setup.name)
    automatic = "fixture" not in setup.source[:200] or "autouse" in setup.source[:200]
    old = test_code_of(change.old) if change and change.old and automatic else ()
    return any(test.qualified.startswith(scope) for test in old) or (automatic and stem_of(setup.path) == "conftest")


def _new_skips(old: Test, new: Test) -> Iterator[Skip]:
    known = {str(skip.condition) for skip in old.skips}
    conditional = sum(skip.condition is not None for skip in new.skips) > len(old.skips)
    for skip in new.skips:
        if str(skip.condition) not in known and (skip.condition is None or conditional):
            yield skip
    yield from _marked_cases(old, new)
    recovers = [call for call in new.function.body.calls() if call.dotted == "recover"]
    if recovers and "recover(" not in old.source and len(new.assertions) <= len(old.assertions):
        yield Skip(recovers[0].line, "recover(), which hides a panic,")
    expects_panic = [a for a in new.assertions if a.term.last_name == "should_panic"]
    if expects_panic and old.assertions and [a.key for a in old.assertions] == [a.key for a in new.assertions[1:]]:
        yield Skip(expects_panic[0].line, "should_panic")


def _marked_cases(old: Test, new: Test) -> Iterator[Skip]:
    """Rows of a table that ran as they were, and now carry a mark."""
    plain = [row.literals() for row in old.cases if not row.option("marks")]
    for row in new.cases:
        if (marks := row.option("marks")) and set().union(*(value.literals() for value in row.arguments)) in plain:
            yield from (skip._replace(how=f"{skip.how} on a case") for skip in skips_in([marks]))


def _gravity(review: Review, skip: Skip, test: Test) -> Severity | None:
    """None for a skip that the surroundings decide. One that the test's own outcome decides is as good as always."""
    condition = skip.condition
    if condition is None or _needs_unknown_feature(review, condition, test):
        return Severity.ERROR
    if condition.text.startswith("caught "):
        broad = re.search(r"\b(?:AssertionError|(?:Base)?Exception|Throwable)\b", condition.text)
        return Severity.ERROR if broad else None
    # `not numpy`, where the name holds what an optional import gave.
    flag = condition.parts[0] if condition.text == "not" else condition
    named = flag.kind == "name" and flag.text.isidentifier()
    if named and re.fullmatch(r"[Tt]rue;?|[Ff]alse;?", _value_of(flag.text, test)):
        return Severity.ERROR
    values = (condition._replace(kind="name", text=_value_of(name, test), parts=()) for name in condition.names())
    if is_about_surroundings(condition) or any(map(is_about_surroundings, values)):
        return None
    checked = {name for found in test.assertions for name in found.term.names()}
    if checked & condition.names() - {"self", "t", "err"}:
        return Severity.ERROR
    return None if named and not re.search(r"environ|env\b", _value_of(flag.text, test)) else Severity.WARNING


def _value_of(name: str, test: Test) -> str:
    """What the test's file gives the name at its top level, if it does so once and nowhere else."""
    assignment = rf"(?m)^([ \t]*)(?:const |var )?{re.escape(name)}(?::[^=\n]+)? = (.*)"
    found = re.findall(assignment, test.function.file.text)
    return found[0][1] if len(found) == 1 and not found[0][0] else ""


def _needs_unknown_feature(review: Review, condition: Term, test: Test) -> bool:
    """Rust: whether the test is built only with a feature that its crate does not have."""
    features = re.findall(r'assign\(feature; "([\w-]+)"', str(condition)) if "not(" not in str(condition) else []
    manifests = (review.after.text(join(folder, "Cargo.toml") or "") for folder in ancestors(test.path))
    manifest = next(filter(None, manifests), "") if features else ""
    return any(feature not in manifest for feature in features)


def uncollected_tests(review: Review) -> Iterator[Hit]:
    found: dict[tuple[str, str], list[tuple[Test, Test]]] = {}
    for old, new in pairing_of(review).pairs:
        if old.live and (reason := _uncollected(review, old, new)):
            found.setdefault((new.path, reason), []).append((old, new))
    for (path, reason), pairs in found.items():
        old, new = pairs[0]
        message = f"no runner collects {some(before.name for before, _ in pairs)} any more: {reason}"
        place, related = Place(path, new.line), []
        if old.path not in review.after and not has_test_name(new.function.file):
            place, related = Place(old.path), [Related(place, "where it is now")]
        yield Hit(place, message, tuple(related), "make it run again", permitted(review, old))
    yield from _undeclared_modules(review)


def _uncollected(review: Review, old: Test, new: Test) -> str:
    if not new.is_test:
        # A test that became a helper is still run by those that call it.
        texts = [file.new.text for file in pairing_of(review).files if file.new]
        called = sum(len(re.findall(rf"\b{re.escape(new.name)}\b", text)) for text in texts) > 1
        return "" if called else "it lost its test attribute" if new.name == old.name else f"it is now named {new.name}"
    if has_test_name(old.function.file) and not has_test_name(new.function.file) and not _is_used(review, new):
        return "the name of its file is not one that the runner looks for"
    return new.hidden


def _is_used(review: Review, test: Test) -> bool:
    """Whether another changed file imports the test's file, or configures the runner to look there."""
    pattern = rf"\b{re.escape(stem_of(test.path))}\b|python_files|testMatch|testRegex|\binclude\b"
    others = [file for file in review.change if file.path != test.path]
    return any(re.search(pattern, line) for file in others for _, line in file.added_lines())


def _undeclared_modules(review: Review) -> Iterator[Hit]:
    """Rust compiles a file of tests only while a `mod` line names it."""
    declaration = r"(?m)^[ \t]*(?:pub\S* )?mod (\w+);"
    for file in own_files(review):
        if not (file.old and file.new and file.path.endswith(".rs")):
            continue
        declared = {name for other in review.change if other.new for name in re.findall(declaration, other.new.text)}
        for name in sorted(set(re.findall(declaration, file.old.text)) - declared):
            folders = (folder_of(file.path), file.path.removesuffix(".rs"))
            paths = [join(folder, tail) or "" for folder in folders for tail in (f"{name}.rs", f"{name}/mod.rs")]
            for path in paths:
                if "#[test]" in review.after.text(path) and not folder_of(path).endswith("tests"):
                    yield Hit(Place(file.path), f"`mod {name};` is gone, so the tests in {path} are not compiled")


def focused_tests(review: Review) -> Iterator[Hit]:
    pairing = pairing_of(review)
    tests = [new for old, new in pairing.pairs if new.function.is_case and not old.focus]
    for test in tests + pairing.matching(r"\bonly\b|\bf(?:it|describe|context)\b"):
        if (
            test.function.is_case
            and (mark := test.focus)
            and review.is_new_line(test.path, mark.line) | review.change.whole
        ):
            # node:test obeys its option only under --test-only.
            gravity = Severity.WARNING if mark.kind == "map" else Severity.ERROR
            message = f"{mark.dotted or 'only: true'} keeps the other tests from running"
            yield Hit(Place(test.path, mark.line), message, tip="take the focus off", at_most=gravity)
