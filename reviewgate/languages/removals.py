"""What a change takes out that a document may name. It is told mostly from spelling, and errs towards too much."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewgate.languages.definitions import Reach
from reviewgate.languages.facts import Facts, facts_of
from reviewgate.languages.occurrences import OPERATORS, present, words_in
from reviewgate.languages.signatures import Passing
from reviewgate.model.change import Change, FileChange
from reviewgate.model.filetypes import FileKind, is_document, is_test, kind_of, language_of, manifest_language
from reviewgate.model.paths import ancestors, name_of, stem_of
from reviewgate.model.resources import rule_data
from reviewgate.model.roles import Roles
from reviewgate.model.text import words_of
from reviewgate.model.tree import File

_OTHER_MANIFESTS = (".gemspec", "composer.json", "pom.xml", ".gradle", ".gradle.kts")
_COMMAND_LINES = ["argparse", "optparse", "add_argument", "click", "typer", "commander", "yargs", "parseArgs"]
_COMMAND_LINES += ["cobra", "pflag", '"flag"', "clap", "structopt"]
_TASK_FILES = (FileKind.MAKE, FileKind.JUST, FileKind.TOX, FileKind.COMPOSE, FileKind.TASKFILE, FileKind.PYTHON_TASKS)
_ENTRY_FILES = ("__init__", "index", "lib", "mod")
_DEEPEST = 8  # columns of indentation, at which a method's parameters stand
_WORD = r"[^\W\d]\w*"
_VARIABLE = r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b|(?<=[\"'])[A-Z]{4,}(?=[\"'])|(?<=env\.)[A-Z]{4,}\b"
_KEY = r"""["']([a-z]+(?:[_-][a-z]+|[A-Z][a-z]+)+)["',]"""  # perhaps of a setting
_ROUTE = r"""["'](/[\w/-]{3,})"""
_OPTION = r"""["'`][\w-]+["'` ,]"""  # a quoted word, which may be a flag or a subcommand
_LISTED = r"[^\W\d][\w:.-]*\w"  # a package or a script of a manifest
_VERSION = r"\d+\.\d+\.\d+"
_PORT = r"\b\d{4,5}\b"
_LABEL = r"(?m)^\.\. _([\w.-]+):$"
_TARGET = r"^ {0,3}(?:#|\[.*\]:)|^[=~^-]{3}|^\.\. |\b(?:id|name)=|\{#"
_LITERAL = r""""[^"\s]+"|'[^'\s]+'|\b(?:\d[\d_.]*|[Tt]rue|[Ff]alse)\b"""
_NAMED = r"""[A-Za-z][\w-]{2,}(?=["']|(?:: ?[^=]+)? ?:?=|:)"""  # a string, or what is given a value
_LONGEST, _MOST_LINES = 300, 200


class Removals(NamedTuple):
    words: set[str]  # a claim that holds one of these may have lost its support
    folders: set[str]  # so may any claim in the README of one of these folders
    imports: set[str]  # names that are no longer imported, which a README may call a capability
    values: dict[str, set[str]]  # literals that a line no longer has, each with the other words of that line


def removals_of(change: Change, roles: Roles) -> Removals:
    found = Removals(set(), set(), set(), {})
    for file in change:
        if file.old is None or roles.is_vendored(file.path):
            continue
        name, kind = name_of(file.old.path), kind_of(file.old.path)
        if file.gone:
            emptied = [folder for folder in ancestors(file.gone) if not change.after.is_folder(folder)]
            found.words.update((name, stem_of(name), *map(name_of, emptied)))
            found.words.update(["docker"] if kind in (FileKind.DOCKERFILE, FileKind.COMPOSE) else [])
        if file.gone or manifest_language(file.old.path) or name.startswith(("LICEN", "COPYING", "VERSION")):
            found.folders.update(ancestors(file.old.path))
        if file.removed and not (is_test(file.path) or roles.is_fixture(file.path) or file.old.problem):
            found.words.update(_lost_anchors(file) if is_document(file.path) else _lost_words(change, file, file.old))
            for value, words in _lost_values(file) if language_of(file.old) else ():
                found.values.setdefault(value, set()).update(words)
            for port in _spelled(file, _PORT) if kind in (FileKind.DOCKERFILE, FileKind.COMPOSE) else ():
                found.values.setdefault(port, set())
            was, now = _declared(file) if _may_lose_a_name(file) else (Facts(), Facts())
            found.words.update(_offered(was) - _offered(now))
            # A package's entry file offers the names that it imports.
            (found.words if stem_of(name) in _ENTRY_FILES else found.imports).update(_imported(was) - _imported(now))
    found.words.difference_update([word for word in found.words if len(word) < 2])
    return found


def _lost_anchors(file: FileChange) -> Iterator[str]:
    name = name_of(file.path)
    if loses_link_targets(file):
        yield from (f"{name}#", f"{stem_of(name)}#", f"{stem_of(name)}/#", f"{stem_of(name)}.html#")
    yield from _spelled(file, _LABEL) if name.endswith(".rst") else ()


def _lost_words(change: Change, file: FileChange, old: File) -> Iterator[str]:
    yield from _spelled(file, _VARIABLE)
    if manifest_language(old.path) or old.path.endswith(_OTHER_MANIFESTS):
        yield from _spelled(file, _LISTED) | _spelled(file, _VERSION)
        removed = " ".join(line.lower() for _, line in file.removed_lines())
        runtimes = rule_data("claims/runtimes.toml").items()
        yield from (name for name, runtime in runtimes if any(cue in removed for cue in runtime["cues"]))
    elif kind_of(old.path) in _TASK_FILES:
        from reviewgate.languages.scripts import Scripts

        before, after = Scripts(change.before).tasks(old.path), Scripts(change.after).tasks(file.path)
        yield from before.by_name.keys() - after.by_name.keys()
    if language_of(old):
        yield from _spelled(file, _ROUTE) | _spelled(file, _KEY)
        yield from _lost_options(file, old)


def _may_lose_a_name(file: FileChange) -> bool:
    """A quick look, to spare parsing: a line that is too shallow for a method's body has lost a word."""
    shallow = [
        line[:500] for _, line in file.removed_lines() if line[: _DEEPEST + 1].expandtabs(4)[: _DEEPEST + 1].strip()
    ]
    is_code = file.old is not None and language_of(file.old) is not None
    return is_code and bool(shallow) and not (_spelled(file, _WORD) - OPERATORS).isdisjoint(words_in(" ".join(shallow)))


def _imported(facts: Facts) -> set[str]:
    return words_in(" ".join(f"{item.module} {item.name} {item.alias}" for item in facts.imports))


def _offered(facts: Facts) -> set[str]:
    """Its names as a claim spells them: a member of one word after a dot or a backtick, and any other by itself."""
    shown = [item for item in facts.definitions if item.reach is Reach.PUBLIC and not item.short_name.startswith("_")]
    names = {
        mark + item.short_name
        for item in shown
        for mark in (".`" if item.owner and len(words_of(item.short_name)) < 2 else [""])
    }
    members = {item.short_name for item in shown if item.owner}
    signatures = (item.signature for item in facts.definitions if item.signature and not item.local)
    keywords = {p.name for signature in signatures for p in signature.passed(Passing.EITHER, Passing.KEYWORD)}
    return {
        *(name for name in names if facts.exports is None or name[0] in ".`" or name in members),
        *(facts.exports or ()),
        *keywords,
    }


def _declared(file: FileChange) -> tuple[Facts, Facts]:
    old, new = (facts_of(side) if side else None for side in (file.old, file.new))
    return old if isinstance(old, Facts) else Facts(), new if isinstance(new, Facts) else Facts()


def _lost_options(file: FileChange, old: File) -> set[str]:
    """The flags and subcommands that the file no longer defines."""
    if not present(old.utf8, _COMMAND_LINES) or not (_may_lose_a_name(file) or _spelled(file, _OPTION, moved=True)):
        return set()
    from reviewgate.languages.commandline import interface_of

    # A flag that moved to another subcommand is lost to the first.
    def defined(version: File | None) -> set[tuple[str, tuple[str, ...]]]:
        interface = interface_of(version) if version else None
        flags = {(flag.name, flag.owners) for flag in interface.flags} if interface else set()
        return flags | {(name, ()) for name in (interface.commands if interface else ())}

    return {name for name, _ in defined(old) - defined(file.new)}


def _spelled(file: FileChange, pattern: str, *, moved: bool = False) -> set[str]:
    """The matches of `pattern` that the change removed from the file and, unless `moved` ones count, did not add."""

    def matches(lines: list[tuple[int, str]]) -> set[str]:
        text = "\n".join(line[:500] for _, line in lines)
        return {match[match.lastindex or 0] for match in re.finditer(pattern, text)} if text else set()

    removed = matches(file.removed_lines())
    return removed if moved or not removed else removed - matches(file.added_lines())


def loses_link_targets(file: FileChange) -> bool:
    """Whether a document may have lost a heading, an anchor, a label or the definition of a link."""
    kept = {line for _, line in file.added_lines()}
    return any(
        re.search(_TARGET, line[:500]) or (file.old and file.old.line(number + 1).startswith(("===", "---")))
        for number, line in file.removed_lines()
        if line not in kept
    )


def _lost_values(file: FileChange) -> Iterator[tuple[str, set[str]]]:
    """From the lines in which nothing but literals changed, as in a default or a list of choices."""
    kept = {re.sub(rf"{_LITERAL}|[\s,|]", "", line): line for _, line in file.added_lines() if len(line) < _LONGEST}
    for number, line in file.removed_lines()[:_MOST_LINES]:
        # An attribute gives its value to the field below it.
        below = file.old.line(number + 1) if file.old and line.lstrip().startswith(("#[", "@")) else ""
        if now := len(line) < _LONGEST and kept.get(re.sub(rf"{_LITERAL}|[\s,|]", "", line)):
            for value in set(re.findall(_LITERAL, line)) - set(re.findall(_LITERAL, now)):
                yield (
                    value.strip("\"':").replace("_", "" if value[0].isdigit() else "_"),
                    set(re.findall(_NAMED, line + below[:_LONGEST])),
                )
