"""What a change takes out that a document may name. It errs towards too much."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from reviewgate.languages.commandline import interface_of
from reviewgate.languages.definitions import Reach
from reviewgate.languages.facts import Facts, facts_of
from reviewgate.languages.links.words import Role, names_in, occurrences
from reviewgate.languages.occurrences import OPERATORS, QUOTES, present, words_in
from reviewgate.languages.signatures import Passing
from reviewgate.model.change import Change, FileChange
from reviewgate.model.filetypes import (
    FileKind,
    is_document,
    is_lock_file,
    is_test,
    kind_of,
    language_of,
    manifest_language,
)
from reviewgate.model.paths import ancestors, folder_of, name_of, stem_of
from reviewgate.model.resources import rule_data
from reviewgate.model.roles import Roles
from reviewgate.model.text import is_port, words_of
from reviewgate.model.tree import MEDIA, File

_OTHER_MANIFESTS = (".gemspec", "composer.json", "pom.xml", ".gradle", ".gradle.kts")
_TASK_FILES = (FileKind.MAKE, FileKind.JUST, FileKind.TOX, FileKind.COMPOSE, FileKind.TASKFILE, FileKind.PYTHON_TASKS)
_ENTRY_FILES = ("__init__", "index", "lib", "mod")
_ENTRANCES = {"default", "main"}  # no page tells its reader to use these by name
_AS_KEYWORD = ("`{}", "{}=", "{} =", "{}:")
_RUN = r"[\w./-]+(?::[\w./-]+)*"  # a name, a number, a flag or a path, in any language
_NAMING = (Role.DEFINITION, Role.LOCAL, Role.KEY, Role.STRING)
WHOLE = ""
_LONGEST, _MOST_LINES = 500, 200


class Beside(NamedTuple):
    """A word on the lines that lost a literal."""

    word: str
    file: File
    lines: range

    def is_named(self) -> bool:
        """Whether the lines give it a value. This takes a parse."""
        return any(at.role in _NAMING for at in occurrences(self.file, self.word, self.lines))


class Removals(NamedTuple):
    words: set[str]  # a claim that holds one of these may have lost its support
    folders: dict[str, set[str]]  # so may one in a folder's README with a match of one of these; with `WHOLE`, any
    imports: set[str]  # names that are no longer imported, which a README may call a capability
    values: dict[str, set[Beside]]  # literals that a line no longer has
    runtimes: set[str]  # whose versions may have changed
    homes: dict[str, set[FileChange]]  # the edits that lost each word and value


def no_removals() -> Removals:
    return Removals(set(), {}, set(), {}, set(), {})


def removals_of(change: Change, roles: Roles) -> Removals:
    found = no_removals()
    for file in change:
        if file.old and not roles.is_vendored(file.path):
            _add_file(own := found._replace(words=set(), values={}), change, roles, file, file.old)
            found.words.update(word for word in own.words if len(word) > 1)
            for value, beside in own.values.items():
                found.values.setdefault(value, set()).update(beside)
            for word in (*own.words, *own.values):
                found.homes.setdefault(bare(word), set()).add(file)
    return found


def bare(word: str) -> str:
    """One of the `words`, without its mark of code."""
    return word.lstrip(".`").rstrip(" =:")


def home_names(file: FileChange) -> set[str] | None:
    """What a page would call the place of an edit of code: its module, or a definition around it. None for others."""
    if file.old is None or not language_of(file.old):
        return None
    path, removed = file.old.path, sorted(file.removed)
    tops = (item for item in _declared(file.old).definitions if not item.owner and not item.local)
    around = {item.name for item in tops if bisect_left(removed, item.line) < bisect_right(removed, item.end_line)}
    modules = [name_of(folder_of(path))] if file.gone or stem_of(path) in _ENTRY_FILES else [stem_of(path)]
    return {*around, *modules, name_of(path)} - {""}


def _add_file(found: Removals, change: Change, roles: Roles, file: FileChange, old: File) -> None:
    name, kind = name_of(old.path), kind_of(old.path)
    if file.gone:
        emptied = [folder for folder in ancestors(file.gone) if not change.after.is_folder(folder)]
        found.words.update((name, stem_of(name), *map(name_of, emptied)))
        found.words.update(["docker"] if kind in (FileKind.DOCKERFILE, FileKind.COMPOSE) else [])
    cues = _moved_versions(file) if manifest_language(old.path) else set()
    is_lost = file.gone and not (name.endswith(MEDIA) or roles.is_fixture(file.path))
    cues |= {WHOLE} if is_lost or name.startswith(("LICEN", "COPYING", "VERSION")) else set()
    for folder in ancestors(old.path) if cues else ():
        found.folders.setdefault(folder, set()).update(cues)
    if is_test(file.path) or is_lock_file(file.path) or roles.is_fixture(file.path) or old.problem or not file.removed:
        return
    if is_document(file.path):
        found.words.update(_lost_anchors(file))
    else:
        _add_edit(found, change, file, old)


def _moved_versions(file: FileChange) -> set[str]:
    """The patterns by which a page names what a manifest now wants in another version. Any other loss gives `WHOLE`."""
    from reviewgate.languages.manifests import Manifest, read_manifest

    old, new = (read_manifest(side) if side else None for side in (file.old, file.new))
    if not (isinstance(old, Manifest) and isinstance(new, Manifest) and old.declared <= new.declared):
        return {WHOLE}
    if old._replace(version="", dependencies=()) != new._replace(version="", dependencies=()):
        return {WHOLE}
    moved = {*old.dependencies} - {*new.dependencies}
    was, now = (names_in(_text(*side)) for side in ((file.old, file.removed), (file.new, file.added)))
    if {*was} - {*now} - {name for item in moved for name in names_in(item.spec)}:
        return {WHOLE}
    names = (re.sub(r"[\W_]", "", name_of(re.sub(r"/v\d+$", "", item.name))) for item in moved)
    cues = {rf"(?i)\b{'[-_.]?'.join(name)}(?=\D{{0,16}}\d)" for name in names}
    if old.version != new.version:
        (major, *_), (next_major, *_) = releases = [side.version.split(".")[:2] for side in (old, new)]
        cues |= {re.escape(".".join(release)) for release in releases} if major == next_major else {WHOLE}
    return cues if cues or {*was} != {*now} else {WHOLE}


def _lost_anchors(file: FileChange) -> Iterator[str]:
    from reviewgate.languages.docs import lost_targets

    name = name_of(file.path)
    if lost := lost_targets(file):
        yield from (f"{name}#", f"{stem_of(name)}#", f"{stem_of(name)}/#", f"{stem_of(name)}.html#")
        yield from lost if name.endswith(".rst") else ()  # other pages cite its labels


def _add_edit(found: Removals, change: Change, file: FileChange, old: File) -> None:
    was, now = _text(old, file.removed), _text(file.new, file.added)
    names, runs = {*names_in(was)} - {*names_in(now)}, _runs(was) - _runs(now)
    capitals = [name for name in names if name.isupper() and len(name) > 2]
    is_code = bool(language_of(old))  # data is not parsed for this: most of its words are keys or strings
    if is_code:
        found.words.update(name for name in capitals if "_" in name.strip("_") or _is_key(file, old, name))
    else:
        kept = present(file.new.utf8, [name for name in capitals if "_" not in name]) if file.new else ()
        found.words.update(name for name in capitals if name not in kept)
    if manifest_language(old.path) or old.path.endswith(_OTHER_MANIFESTS):
        found.words.update(names, (run for run in runs if run.count(".") > 1 or not run[0].isdigit()))
        runtimes = rule_data("claims/runtimes.toml").items()
        found.runtimes.update(name for name, runtime in runtimes if any(cue in was.lower() for cue in runtime["cues"]))
    elif kind_of(old.path) in _TASK_FILES:
        from reviewgate.languages.scripts import Scripts

        before, after = Scripts(change.before).tasks(old.path), Scripts(change.after).tasks(file.path)
        found.words.update(before.by_name.keys() - after.by_name.keys())
    if kind_of(old.path) in (FileKind.DOCKERFILE, FileKind.COMPOSE):
        for port in filter(is_port, {*re.split(r"\W", was)} - {*re.split(r"\W", now)}):
            found.values.setdefault(port, set())
    if not is_code:
        return
    found.words.update(run for run in runs if run[0] == "/" and len(run.strip("/.")) > 2)
    found.words.update(name for name in names if name[0].islower() and words_of(name)[1:] and _is_key(file, old, name))
    if any(_runs(_text(old, hunk.old)) - _runs(_text(file.new, hunk.new)) - OPERATORS for hunk in file.hunks):
        found.words.update(name for name, _ in _options(old) - _options(file.new))
        for value, beside in _lost_values(file, old):
            found.values.setdefault(value, set()).update(beside)
    if names - OPERATORS:
        had, has = _declared(old), _declared(file.new)
        found.words.update(_offered(had) - _offered(has) - _ENTRANCES)
        # A package's entry file offers the names that it imports.
        (found.words if stem_of(old.path) in _ENTRY_FILES else found.imports).update(_imported(had) - _imported(has))


def _text(file: File | None, lines: Collection[int]) -> str:
    return "\n".join(file.line(number)[:_LONGEST] for number in lines) if file else ""


def _runs(text: str) -> set[str]:
    return set(re.findall(_RUN, text))


def _is_key(file: FileChange, old: File, word: str) -> bool:
    """Whether a removed line had it as a string or a key, or, as with `env.PORT`, as a member in capitals."""
    roles = (Role.STRING, Role.KEY, *([Role.MEMBER] if word.isupper() else ()))
    found = occurrences(old, word, file.removed) if len(word) > 3 else ()
    return any(at.role in roles and not at.is_argument for at in found)


def _declared(file: File | None) -> Facts:
    facts = facts_of(file) if file else None
    return facts if isinstance(facts, Facts) else Facts()


def _imported(facts: Facts) -> set[str]:
    return words_in(" ".join(f"{item.module} {item.name} {item.alias}" for item in facts.imports))


def _offered(facts: Facts) -> set[str]:
    """Its names as a claim spells them. A member or a keyword of one word needs a mark of code."""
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
        *(form.format(name) for name in keywords for form in (("{}",) if words_of(name)[1:] else _AS_KEYWORD)),
    }


def _options(file: File | None) -> set[tuple[str, tuple[str, ...]]]:
    """Its subcommands, and its flags with their owners: one that moves to another subcommand is lost to the first."""
    interface = interface_of(file) if file else None
    flags = {(flag.name, flag.owners) for flag in interface.flags} if interface else set()
    return flags | {(name, ()) for name in (interface.commands if interface else ())}


def _lost_values(file: FileChange, old: File) -> Iterator[tuple[str, set[Beside]]]:
    """From the lines that lost nothing but literals, as in a default or a list of choices."""
    for hunk in (hunk for hunk in file.hunks if hunk.new):
        kept = _runs(_text(file.new, hunk.new))
        for number in hunk.old[:_MOST_LINES]:
            lost = _runs(_text(old, [number])) - kept
            if lost and all(_is_literal(old, value, number) for value in lost):
                # An attribute gives its value to the field below it.
                lines = range(number, number + 1 + old.line(number).lstrip().startswith(("#[", "@")))
                names = (name for name in names_in(_text(old, lines)) if len(name) > 2 and name not in lost)
                beside = {Beside(name, old, lines) for name in names}
                yield from ((value.replace("_", "") if value[0].isdigit() else value, beside) for value in lost)


def _is_literal(file: File, word: str, line: int) -> bool:
    is_plain = word.lstrip("-")[:1].isdigit() or word.lower() in ("true", "false")
    is_quoted = any(quote + word in file.line(line) for quote in QUOTES)  # which spares most edits a parse
    return is_plain or (is_quoted and any(at.role is Role.STRING for at in occurrences(file, word, [line])))
