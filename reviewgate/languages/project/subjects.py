"""The code that a part of a page is about: the types and functions that it names, and the file that has its names."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import islice

from reviewgate.languages.calls import callee_of
from reviewgate.languages.facts import TYPES
from reviewgate.languages.links.words import occurrences
from reviewgate.languages.occurrences import present
from reviewgate.languages.project.api import definitions_named, is_imported, members_of, resolver_of
from reviewgate.languages.project.files import Project, is_own_source, per_project, squash
from reviewgate.languages.project.lexicon import declarers, restyled, words_in_file
from reviewgate.languages.statements.prose import says
from reviewgate.languages.statements.reading import Reading, binding
from reviewgate.languages.values import Part
from reviewgate.model.filetypes import DOCUMENT_ENDINGS
from reviewgate.model.paths import name_of
from reviewgate.model.text import words_of
from reviewgate.model.tree import File

MOST_NAMES = 30  # that are compared
_MOST_SUBJECTS = 6
_MOST_LINES = 300
_LONGEST = 1000  # characters of a line
_SHORT = 6  # letters; a module with a shorter name is often a plain word too
_WINDOW = 3  # lines, on which code gives each of its choices
_NAMED = re.compile(r"`[~.@]*(?:[\w.]*?(\w+)[.#])?(\w+)(?:\([^`]*)?`")


def subjects(page: Reading, line: int, project: Project) -> dict[str, set[str]]:
    """The types and functions that the text at this line or its heading names, with their members and parameters."""
    if (block := page.block_at(line)) is None:
        return {}
    cited = (item.name for item in page.document.citations if 0 <= item.line - block.line <= block.text.count("\n"))
    plain = (f"`{name.strip('`')}`" for name in (*cited, *block.headings[-1:]))
    named = _NAMED.findall(" ".join((block.text, block.lead, *plain)))
    found: dict[str, set[str]] = {}
    for owner, name in islice(dict.fromkeys(named), _MOST_SUBJECTS):
        parts = definitions_named(project, name)
        for part in [part for part in parts if part.definition.owner == owner] or parts:
            found.setdefault(name, set()).update(_offered(project, part))
    return found


def offered_by(project: Project, name: str) -> set[str]:
    """The members and parameters of all that has this name."""
    return {item for part in definitions_named(project, name) for item in _offered(project, part)}


def _offered(project: Project, part: Part) -> set[str]:
    signatures, members = [part.definition.signature], []
    if part.definition.kind in TYPES:
        type = resolver_of(project).own(part.file, part.definition.name)
        callee, members = callee_of(resolver_of(project), type), members_of(project, type)
        signatures += [signature for _, signature in callee.overloads] if callee else []
    return {*members, *(item.name for signature in signatures if signature for item in signature.parameters)}


def company_of(project: Project, name: str, others: Collection[str]) -> tuple[File | None, set[str]]:
    """Of the files that declare the name, the one with the most of the others, and those."""
    files = (file for file in declarers(project, name) if is_own_source(file.path) and project.links.is_readable(file))
    found = ((file, present(file.utf8, others)) for file in files)
    return max(found, key=lambda item: len(item[1]), default=(None, set()))


@per_project
def _held(project: Project, names: tuple[str, ...]) -> list[tuple[File, set[str]]]:
    """The source files that have the most of the names, each with those that it has."""
    counts = Counter(file for name in names for file in project.holders(name) if is_own_source(file.path))
    found = [(file, present(file.utf8, names)) for file, _ in counts.most_common(MOST_NAMES)]
    return sorted(found, key=lambda item: -len(item[1]))


def home_of(project: Project, name: str, names: tuple[str, ...]) -> tuple[File, set[str]] | None:
    """The file that has nearly all the other names, with those."""
    file, held = next(iter(_held(project, names)), (None, set()))
    others = held - {name}
    return (file, others) if file and len(others) >= max(1 + project.is_grown, 0.8 * (len(names) - 1)) else None


def lists_of(project: Project, names: tuple[str, ...]) -> list[tuple[File, set[str]]]:
    """The files with a few lines that have all the names, each with the words of those lines and the ones around."""
    first, reach = max(names, key=len), _WINDOW * (len(names) + 1)
    found: list[tuple[File, set[str]]] = []
    spellings = {first, first.upper(), *restyled(first)}
    places = (place for word in sorted(spellings) for place, _ in project.lines_with(word, is_own_source))
    for place in islice(places, _MOST_LINES):
        if (file := project.tree.file(place.path)) and (line := place.line):
            text = "\n".join(file.lines[max(line - 1 - reach, 0) : line + reach])
            words = set(map(squash, re.findall(r"\w+(?:-\w+)*", text)))
            if words.issuperset(map(squash, names)) and (len(names) > 1 or project.string(first)):
                found.append((file, words))
    return found


def is_readers(page: Reading, name: str, project: Project, *, thorough: bool) -> bool:
    """Whether it is a stand-in, or a sample defines it."""
    if says("stand_in", " ".join(words_of(name))) or name.endswith("_") != name.startswith("__"):
        return True
    if page.defines(name, keys=False):
        return True
    return thorough and _is_defined_in_a_document(project, name)


def is_anothers(page: Reading, name: str, project: Project) -> bool:
    """Whether the page gives it another owner: by a link to that one's site, or as in "`Template` in Spring"."""
    code = rf"`+(?:[\w.]+\.)?{re.escape(name)}(?:\([^`]*)?`+"
    marks = re.compile(rf"\[{code}\]\((https?://\S+)\)|(?:\b([\w-]+)(?:'s)? )?{code}(?: (?:in|from) ([A-Z][a-z]+)\b)?")
    libraries = {item.name for manifest in project.manifests for item in manifest.dependencies}
    for address, before, after in marks.findall(" ".join(line[:_LONGEST] for line in page.file.lines if name in line)):
        is_library = before in libraries or (before.islower() and len(before) > _SHORT and is_imported(project, before))
        owner = address or (before if is_library else "" if declarers(project, after or name) else after)
        if owner and not any(own in squash(owner) for own in project.names):
            return not declarers(project, name)
    return False


def is_companion(project: Project, name: str) -> bool:
    """Whether it names a dependency, or is the project's name with a word more, as those of its plugins are."""
    libraries = {squash(name_of(item.name)) for manifest in project.manifests for item in manifest.dependencies}
    is_library = squash(name) in libraries and name[1:].islower() and name[0].isupper()
    return is_library or ("-" in name and squash(name.partition("-")[0]) in project.names)


@per_project
def _is_defined_in_a_document(project: Project, name: str) -> bool:
    """A tutorial goes on with what its earlier pages made."""
    return any(binding(name).search(project.tree.text(path)) for path in project.tree.grep([name], DOCUMENT_ENDINGS))


def renaming(project: Project, key: str) -> File | None:
    """The file that has the key as a field in another style, and tells a library to read its fields in this one.

    The name of a convention is written in it, as `kebab-case` and `camelCase` are.
    """

    def style(name: str) -> tuple[bool, ...]:
        return "-" in name, "_" in name, name.islower(), name[0].isupper()

    field = "_".join(words_of(key))
    for file in declarers(project, field) if field != key else ():
        conventions = (word for word in words_in_file(file) if word[-4:].lower() == "case" and says("convention", word))
        if any(style(word) == style(key) and any(occurrences(file, word)) for word in conventions):
            return file
    return None
