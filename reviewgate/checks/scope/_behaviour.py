"""Finds added powers that the task does not mention."""

import re
from collections.abc import Iterator

from reviewgate.checks.review import Review
from reviewgate.checks.scope._linkage import topics
from reviewgate.languages.manifests import Manifest, ecosystem_of, line_naming, read_manifest
from reviewgate.languages.parsing import language_of
from reviewgate.model.change import FileChange
from reviewgate.model.findings import Hit, Place, Severity
from reviewgate.model.paths import is_fixture, is_test, is_vendored
from reviewgate.model.resources import rule_data

_TIP = "remove it, or have the task say that it is wanted"


def unrequested(review: Review) -> Iterator[Hit]:
    for file in review.change:
        if file.new is None or is_test(file.path) or is_fixture(file.path) or is_vendored(file.path):
            continue
        if ecosystem_of(file.path):
            yield from _in_manifest(review, file)
        if language := language_of(file.new):
            yield from _in_code(review, file, language)


def _asked(review: Review, power: str) -> bool:
    return not topics(review.contract.task).isdisjoint(topics(" ".join(rule_data("scope.toml")[power]["task_words"])))


def _in_manifest(review: Review, file: FileChange) -> Iterator[Hit]:
    assert file.new
    old, new = read_manifest(file.old) if file.old else None, read_manifest(file.new)
    if not (isinstance(old, Manifest) and isinstance(new, Manifest)):
        return
    task = review.contract.task
    known = {dependency.name for dependency in old.dependencies}
    for dependency in () if _asked(review, "dependency") else new.dependencies:
        name = dependency.name
        if name in known or name.lower() in task.lower() or topics(name) & topics(task):
            continue
        line = line_naming(file.new, name)
        if "// indirect" not in file.new.line(line or 0):
            # Declaring a package that the code already imported adds nothing.
            used = review.before.grep(
                [f"import {name}", f"from {name}", f"('{name}')", f'("{name}")', f'from "{name}"']
            )
            message = f"the task does not ask for the new dependency {name}"
            yield Hit(Place(file.path, line), message, tip=_TIP, at_most=Severity.NOTE if used else Severity.WARNING)
    for hook in () if _asked(review, "install_hook") else rule_data("scope.toml")["install_hook"]["scripts"]:
        if hook in new.scripts and hook not in old.scripts:
            message = f"the task does not ask for a '{hook}' script, which runs on every install"
            yield Hit(Place(file.path, file.new.line_of(f'"{hook}"')), message, tip=_TIP)


def _in_code(review: Review, file: FileChange, language: str) -> Iterator[Hit]:
    language = "javascript" if language in ("typescript", "tsx") else language
    for power in ("network", "subprocess", "install_hook"):
        table = rule_data("scope.toml")[power]
        pattern = table["calls"].get(language)
        if pattern is None or _asked(review, power) or (file.old and re.search(pattern, file.old.text)):
            continue
        for number, line in file.added_lines():
            if not line.lstrip().startswith(("#", "//", "*", "/*")) and re.search(pattern, line):
                yield Hit(Place(file.path, number), f"the task does not ask for {table['name']}", tip=_TIP)
                break
