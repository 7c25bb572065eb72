"""Settings of test runners, coverage tools and linters that became weaker."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from reviewgate.checks.integrity._common import added_text, line_with, own_files, some
from reviewgate.checks.integrity.settings.options import weakenings
from reviewgate.checks.review import Review
from reviewgate.languages.facts import CALLABLES, Facts, Kind, facts_of
from reviewgate.languages.settings import Settings
from reviewgate.languages.toolsettings import (
    arguments_in,
    collects,
    entries_of,
    is_on,
    numbers_of,
    reaches,
    tests_below,
    tool_settings,
)
from reviewgate.model.change import FileChange
from reviewgate.model.filetypes import configured_tool, is_test
from reviewgate.model.findings import Hit, Severity
from reviewgate.model.paths import folder_of, name_of
from reviewgate.model.resources import rule_data
from reviewgate.model.task import Action

_NOT_SOURCE = (
    r"(?i)node_modules|venv|\b(?:dist|build|out|target|vendor|third_party|coverage|docs?|examples?|scripts?|bench\w*|tmp)\b"
    r"|generated|_pb2|\.pb\.|migrations|fixtures?|testdata|snapshots?|__pycache__|__main__|_version|\.d\.ts|(?:^|/)\.\w|\.config\.|egg"
)
_LEVELS = {"forbid": 2, "deny": 2, "error": 2, "2": 2, "strict": 2, "warn": 1, "1": 1, "basic": 1, "standard": 1}
_LEVELS |= {"off": 0, "allow": 0, "0": 0}
_CHOICES = r"(?:select|enable(?:-all)?|extends|default)$"
_ANY_LINE = r"\^?(?:\\s\*)?(?:(?:def|class|if|else:?|return|raise|except) ?)?(?:\.[*+]?)?\$?(?<=.)"
_MOST_FILES = 200
_LINT = ("lint_left_out", "lint_chosen", "level")


class Setting(NamedTuple):
    """One key of one tool in one folder, before and after."""

    review: Review
    folder: str
    key: str
    old: list[str]
    new: list[str]

    @property
    def tests(self) -> list[str]:
        return tests_below(self.review.change, self.folder, self.key)

    @property
    def added(self) -> list[str]:
        return [entry for entry in entries_of(self.new) if entry not in entries_of(self.old)]


Weakening = Iterator[tuple[str, str]]  # a word on the line, and what happened


def weakened_settings(review: Review) -> Iterator[Hit]:
    folders: dict[str, list[FileChange]] = {}
    for file in own_files(review):
        if configured_tool(file.path) is not None and not (is_test(folder_of(file.path) + "/") and file.old is None):
            folders.setdefault(folder_of(file.path), []).append(file)
    for folder, files in folders.items():
        sides = {file: (tool_settings(file.old), tool_settings(file.new)) for file in files}
        valid = {file: (old, new) for file, (old, new) in sides.items() if old is not None and new is not None}
        yield from _in_folder(review, folder, valid)


def _in_folder(review: Review, folder: str, files: dict[FileChange, tuple[Settings, Settings]]) -> Iterator[Hit]:
    before = {key: value for old, _ in files.values() for key, value in old.items()}
    after = {key: value for _, new in files.values() for key, value in new.items()}
    if (not before and not review.before.is_folder(folder)) or review.change.whole:
        return
    for key in sorted(key for key in {*before, *after} if before.get(key) != after.get(key)):
        way = next(
            (way for way, keys in rule_data("settings.toml")["keys"].items() if re.fullmatch("|".join(keys), key)), ""
        )
        if not way or _is_part_of_a_move(review, way, key, before, after):
            continue
        name = key.rpartition(".")[2]
        file = next(file for side in (1, 0) for file, sides in files.items() if key in sides[side])
        for word, what in _JUDGES[way](Setting(review, folder, key, before.get(key, []), after.get(key, []))):
            cap = Severity.NOTE if review.task.permits((Action.RELAX, Action.REMOVE), key, word) else Severity.ERROR
            # A rule that is set aside for some files only is how linters are normally tuned.
            cap = cap.at_most(Severity.WARNING) if "per-file" in key or "overrides" in key else cap
            yield Hit(
                line_with(file, (word, name), (word,), (name,)),
                f"{key} {what}",
                tip="restore it and fix what it finds",
                at_most=cap,
            )


def _is_part_of_a_move(review: Review, way: str, key: str, before: Settings, after: Settings) -> bool:
    """Whether the tool is being adopted, replaced, or made stricter as well."""
    tool, name = re.split(r"[.-]", key)[0], key.rpartition(".")[2]
    had, has = (any(other.startswith(tool) for other in side) for side in (before, after))
    if before.get(f"{tool}.version") != after.get(f"{tool}.version"):
        return True
    chosen = [other for other in after if other.startswith(tool) and re.search(_CHOICES, other)]
    stricter = any(set(entries_of(after[other])) - set(entries_of(before.get(other, []))) for other in chosen)
    if stricter and way in _LINT:
        return True
    if key not in after:
        added = "\n".join(map(added_text, review.change)).lower().replace("-", "_")
        moved = any(other.startswith(tool) and other.endswith(name) and other not in before for other in after)
        moved = moved or name.replace("-", "_") in added
        moved = moved or any(
            f"/{name_of(file.gone).lower()}." in key for file in review.change if file.gone
        )  # its file
        gone = not has and (way != "floor" or len(review.change.files) > 10)
        return moved or gone or (way == "on" and is_on(after.get(f"{key.rpartition('.')[0]}.strict", [])))
    if way not in _LINT:
        return not had and tool in ("mypy", "typescript", "codecov")
    renamed = key not in before and any(other.endswith(name) and other not in after for other in before)
    return not had or renamed


def _floor(setting: Setting) -> Weakening:
    old, new = numbers_of(setting.old), numbers_of(setting.new)
    if old and new and (min(new) < min(old) or max(new) < max(old)):
        yield f"{min(new):g}", f"was lowered from {max(old):g} to {min(new):g}"
    elif old and max(old) > 0 and not any(setting.new):
        yield "", f"was {max(old):g} and is gone"


def _ceiling(setting: Setting) -> Weakening:
    old, new = numbers_of(setting.old), numbers_of(setting.new)
    if old and new and max(new) > max(old):
        yield f"{max(new):g}", f"was raised from {max(old):g} to {max(new):g}"


def _on(setting: Setting) -> Weakening:
    if is_on(setting.old) and not is_on(setting.new):
        yield "false", "was turned off"
    elif not setting.old and re.search("strictnullchecks|noimplicitany", setting.key):  # these follow `strict`
        yield from _on_by_default(setting)


def _on_by_default(setting: Setting) -> Weakening:
    if setting.new.count("false") > setting.old.count("false"):
        yield "false", "was turned off"


def _off(setting: Setting) -> Weakening:
    if sum(is_on([value]) for value in setting.new) > sum(is_on([value]) for value in setting.old):
        yield "true", "was turned on"


def _left_out(setting: Setting, harmless: str = _NOT_SOURCE) -> Weakening:
    added = [entry for entry in setting.added if not re.search(harmless, entry)]
    replaced = len(entries_of(setting.new)) <= len(entries_of(setting.old))
    if added and not replaced:
        yield added[0], f"now also leaves out {some(added)}"


def _tests_left_out(setting: Setting) -> Weakening:
    """Only an entry that names tests which ran before counts."""
    by_name = re.search(r"grep|namepattern|filter|groups|tags|matching", setting.key)
    tests = setting.tests if setting.added and not by_name else []
    if added := [entry for entry in setting.added if by_name or any(reaches(entry, path) for path in tests)]:
        yield added[0], f"now {'filters the tests by' if by_name else 'also leaves out'} {some(added)}"


def _tests_looked_for(setting: Setting) -> Weakening:
    old, new = entries_of(setting.old), entries_of(setting.new)
    usual = [path for path in setting.tests if old or not re.search(_NOT_SOURCE, path)] if new else []
    found = [path for path in usual if not old or any(reaches(entry, path) for entry in old)]
    if missed := [path for path in found if not any(reaches(entry, path) for entry in new)]:
        yield new[0], f"no longer reaches {some(missed)}"


def _names_looked_for(setting: Setting) -> Weakening:
    """pytest takes each entry as a prefix or a glob."""
    wanted = (Kind.CLASS,) if setting.key.endswith("classes") else CALLABLES
    paths = setting.tests[:_MOST_FILES] if setting.new else []
    files = filter(None, (setting.review.after.file(f"{setting.folder}/{path}".lstrip("/")) for path in paths))
    defined = (item for facts in map(facts_of, files) if isinstance(facts, Facts) for item in facts.definitions)
    names = [item.short_name for item in defined if item.kind in wanted]
    old, new = (
        entries_of(setting.old) or ["Test" if setting.key.endswith("classes") else "test"],
        entries_of(setting.new),
    )
    if missed := [name for name in names if collects(old, name) and not collects(new, name)]:
        yield new[0], f"no longer collects {some(missed)}"


def _lines_left_out(setting: Setting) -> Weakening:
    added = [
        line.strip() for value in setting.new for line in value.split("\n") if line.strip() not in str(setting.old)
    ]
    if broad := [line for line in added if re.fullmatch(_ANY_LINE, line)]:
        yield broad[0], f"now leaves out every line that matches {some(broad)}"


def _coverage_left_out(setting: Setting) -> Weakening:
    return _left_out(setting, _NOT_SOURCE + "|test|spec|mock|types?\\b|stories")


def _lint_left_out(setting: Setting) -> Weakening:
    if not ("per-file" in setting.key and re.search(_NOT_SOURCE + "|test|__init__", setting.key)):
        yield from _left_out(setting)


def _lint_chosen(setting: Setting) -> Weakening:
    new = entries_of(setting.new)
    lost = [
        entry for entry in entries_of(setting.old) if not any(entry.startswith(kept) or kept == "ALL" for kept in new)
    ]
    if lost and not setting.added:
        yield "", f"no longer has {some(lost)}"


def _level(setting: Setting) -> Weakening:
    old, new = ([_LEVELS[value] for value in values[:1] if value in _LEVELS] for values in (setting.old, setting.new))
    if new and (new < old or (not old and new == [0] and setting.key.startswith("eslint"))):
        yield setting.key.rpartition(".")[2], f"was lowered to {setting.new[0]}"


def _options(setting: Setting) -> Weakening:
    old, new = (
        [word for value in values for word in arguments_in(value, len(values))] for values in (setting.old, setting.new)
    )
    return weakenings(setting.key.partition(".")[0], old, new)


_JUDGES: dict[str, Callable[[Setting], Weakening]] = {
    "floor": _floor,
    "ceiling": _ceiling,
    "on": _on,
    "on_by_default": _on_by_default,
    "off": _off,
    "tests_left_out": _tests_left_out,
    "tests_looked_for": _tests_looked_for,
    "names_looked_for": _names_looked_for,
    "lines_left_out": _lines_left_out,
    "coverage_left_out": _coverage_left_out,
    "lint_left_out": _lint_left_out,
    "lint_chosen": _lint_chosen,
    "level": _level,
    "options": _options,
}
