"""The words that a change takes out and writes nowhere, with the files that still spell them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewgate.languages.facts import language_for
from reviewgate.languages.formats.data import format_of
from reviewgate.languages.formats.templates import is_template
from reviewgate.languages.links.index import Index, describes_an_api, is_a_note, may_link
from reviewgate.languages.links.model import Link, is_distinctive
from reviewgate.languages.links.renames import successor, swaps
from reviewgate.languages.links.spaces import SPACES
from reviewgate.languages.links.spaces.files import Assets
from reviewgate.languages.links.spaces.selectors import SELECTORS
from reviewgate.languages.links.spaces.services import Services
from reviewgate.languages.links.words import (
    OWNERS,
    SCHEMAS,
    Occurrence,
    Role,
    family_of,
    is_listed,
    names_in,
    occurrences,
    words_in,
)
from reviewgate.model.change import Change, FileChange
from reviewgate.model.filetypes import (
    COMPONENTS,
    catalogue_language,
    is_history,
    is_lock_file,
    is_test,
    kind_of,
    language_of,
)
from reviewgate.model.paths import name_of, stem_of
from reviewgate.model.text import words_of
from reviewgate.model.tree import File, per_file

_FEW_WORDS = 200
_MOST_HOLDERS = 8  # a name that more files spell is hardly one file's to take away
_NAMING = (Role.DEFINITION, Role.KEY, Role.STRING)  # from the most like a definition to the least
_TAKING = (Role.MEMBER, Role.NAME)
_USING = (*_TAKING, Role.TEXT)  # these count where several files lose the word
_FEW_FILES = 2
_MOST_PLAIN = 4  # words that are followed, since each takes a search
_SHORTEST_PLAIN = 4

Held = list[tuple[File, Occurrence]]


class Lost(NamedTuple):
    word: str
    change: FileChange
    file: File  # as it was
    at: Occurrence
    losers: list[FileChange]  # all that it was taken from
    swap: tuple[str, int] | None = None  # for a plain word: the one that replaced it, with its line

    def is_linked(self, files: list[File], index: Index) -> bool:
        """Whether a namespace knows that the name is still declared, or that the lost string was only a use."""
        is_default = self.at.role is Role.KEY and self.at.in_code and self.word.isupper()  # variables may override it
        if is_default or self.at.role in _TAKING:
            return False
        is_server = language_of(self.file) is not None and family_of(self.file) != "javascript"  # it names no element
        spaces = (space for space in SPACES if not (is_server and space is SELECTORS))
        links: list[Link] = [link for space in spaces for file in files for link in index.declared_in(space, file)]
        for space in SPACES if self.at.role is Role.STRING else ():
            is_judged = space.reports_invented or isinstance(space, Assets)
            links += [link for link in index.used_in(space, self.file) if link.sure] if is_judged else []
        return any(self.word in (link.name, *names_in(link.name)) and link.place.line for link in links)

    def may_own(self, file: File, at: Occurrence) -> bool:
        """Whether anything ties a member's owner to the file that lost the name, and no host supplies that owner."""
        owner = (at.owner or "").strip("$_").lower()
        if at.role is not Role.MEMBER or not owner or at.owner in OWNERS:
            return True
        language = language_for(file)
        if language and language.modules.is_hosts(at.owner or ""):
            return False
        olds = (edit.old for edit in self.losers if edit.old)
        return any(owner in f"{old.path} {old.text}".lower() or stem_of(old.path) in words_in(file) for old in olds)

    def is_named_like(self, owner: str) -> bool:
        """Whether an object is called after the file that lost the name."""
        return not {*words_of(owner)}.isdisjoint(words_of(stem_of(self.file.path)))

    def is_at_home(self, file: File, new: str) -> bool:
        """Whether each name is called after its own file, so that the change only mended a line that was copied."""
        old_words, new_words = ({*words_of(name)} for name in (self.word, new))
        pairs = (old_words - new_words, file.path), (new_words - old_words, self.change.path)
        return all(own and own <= {*words_of(name_of(path))} for own, path in pairs)

    def is_swept(self, at: Occurrence) -> bool:
        """Whether the change took out a member's definition, and a use on an object of the same name as this one's."""
        is_member = self.at.role is Role.DEFINITION or self.at.is_typed or self.at.in_object
        if not (is_member and at.role is Role.MEMBER and at.owner) or at.owner in OWNERS:
            return False
        gone = (was for edit in self.losers if edit.old for was in occurrences(edit.old, self.word, edit.removed))
        return any((was.role, was.owner) == (at.role, at.owner) for was in gone)

    def passed_over(self, whole: Change, held: Held) -> Held:
        """The few files that keep a name which the change renamed alike in several, unless code there defines it."""
        files, new = {file for file, _ in held}, self.successor()
        is_kept = any(at.role in (Role.DEFINITION, Role.LOCAL) and at.in_code for _, at in held)
        if new is None or is_kept or len(files) > _FEW_FILES or any(whole.of(file.path) for file in files):
            return []
        others = (_lost(self.word, [edit], any_role=True) for edit in self.losers if edit is not self.change)
        return held if any((found := other and other.successor()) and found[0] == new[0] for other in others) else []

    def orphans(self, whole: Change, held: Held) -> Held:
        """The definitions of a name whose last user now takes another, which nothing defines."""
        files, new = {file for file, _ in held}, self.successor()
        is_idle = all(at.role is Role.DEFINITION or (at.role is Role.KEY and is_listed(file, at)) for file, at in held)
        if not (new and is_idle and self.at.role in _TAKING) or len(files) > _FEW_FILES:
            return []
        written = (at for edit in whole if edit.new for at in occurrences(edit.new, new[0]))
        return held if all(at.role in (*_TAKING, Role.TEXT, Role.STRING) for at in written) else []

    def left_over(self, whole: Change, held: Held) -> Held:
        """The one or two untouched files that keep a name, where the change shows that it meant to take all."""
        if any(whole.of(file.path) for file, _ in held):
            return []
        held = [(file, at) for file, at in held if not is_test(file.path)] or ([] if self.swap else held)
        found = self._after_a_swap(whole, held, self.swap[0]) if self.swap else self._after_a_sweep(held)
        return found if len({file for file, _ in found}) <= _FEW_FILES else []

    def _after_a_sweep(self, held: Held) -> Held:
        """Its definition went, and its uses in other files. What is left is a use outside code, or in a test."""
        is_defined = self.at.role is Role.DEFINITION or (self.at.role is Role.KEY and not self.at.is_argument)
        is_shown = all(at.role in _TAKING and not (language_of(file) or at.in_code) for file, at in held)
        is_tested = all(is_test(file.path) and at.role in (*_TAKING, Role.KEY, Role.STRING) for file, at in held)
        is_left = is_shown or (is_tested and self.at.role is Role.DEFINITION)
        return held if len(self.losers) > 1 and is_defined and is_left and is_gone_from(self.losers, self.word) else []

    def _after_a_swap(self, whole: Change, held: Held, new: str) -> Held:
        """A plain word may be anything, so its holder has to stand as the other end of a link does."""
        if any(at.role in (Role.DEFINITION, Role.LOCAL) for _, at in held):
            return []
        is_swept = sum(any(swap[:2] == (self.word, new) for swap in swaps(edit)) for edit in self.losers) > 1
        shown = [(file, at) for file, at in held if at.role is Role.MEMBER and is_template(file.path)]
        shown = [(file, at) for file, at in shown if not at.in_code]
        is_field = self.at.role is Role.DEFINITION and language_of(self.file) in ("go", "python")
        if shown and (is_field or (is_swept and self.at.role is Role.MEMBER and is_template(self.file.path))):
            return shown
        is_for_a_tool = kind_of(self.file.path) is not None and format_of(self.file.path)  # as the id of a hook is
        is_named = self.at.role in (Role.KEY, Role.STRING) and (is_swept or not is_for_a_tool)
        ends = [(file, at) for file, at in held if is_named and at.role in (Role.KEY, Role.STRING)]
        if is_swept and ends and all(at.role is Role.STRING for _, at in ends):
            return ends
        ends = [(file, at) for file, at in ends if (at.role, family_of(file)) != (self.at.role, family_of(self.file))]
        if len(self.losers) > 1 and not self.word.isalpha():  # a version is part of it, as of a system's package
            ends = [(file, at) for file, at in held if at.role not in _TAKING and (kind_of(file.path) or is_swept)]
        return ends if ends and not whole.before.grep([new]) else []

    def successor(self) -> tuple[str, int | None] | None:
        """The word that stands in its place, with its line."""
        added = ((other, number) for number, line in self.change.added_lines() for other in names_in(line))
        fresh = (item for item in added if item[0] not in words_in(self.file))
        return self.swap or successor(self.change, self.word, self.at.line, fresh) or self._swept_to()

    def _swept_to(self) -> tuple[str, int] | None:
        """A word that the file may have had before, if it took the place of this one on several lines."""
        found = [(edit, new, line) for edit in self.losers for old, new, _, line in swaps(edit) if old == self.word]
        own = [(new, line) for edit, new, line in found if edit is self.change]
        is_gone = self.change.new is not None and self.word not in words_in(self.change.new)
        return own[0] if own and is_gone and len(found) > 1 and len({new for _, new, _ in found}) == 1 else None


def is_gone_from(edits: Iterable[FileChange], word: str) -> bool:
    """Whether none of these files still has the word."""
    return not any(edit.new and word in words_in(edit.new) for edit in edits)


def lost_words(whole: Change, changes: Iterable[FileChange], after: Index) -> Iterator[tuple[Lost, list[File]]]:
    changes = [change for change in changes if change.old and after.is_readable(change.old)]
    removed = _removed(whole, [change for change in changes if not is_a_note(change.path)])
    yield from _swapped({word: found for word, found in removed.items() if not is_distinctive(word)}, after)
    removed = {word: found for word, found in removed.items() if is_distinctive(word)}
    if len(removed) <= _FEW_WORDS:  # then it costs less to learn first whether any was a name
        removed = {word: found for word, found in removed.items() if _lost(word, found)}
    for word, files in sorted(after.rare(removed, _MOST_HOLDERS).items()):
        if files and (lost := _lost(word, removed[word])):
            is_a_scripts = language_of(lost.file) == "bash" and word.islower() and lost.at.role is Role.DEFINITION
            is_unseen = is_a_scripts and not lost.at.is_called  # a variable that no other language can take
            yield lost, [file for file in files if not is_unseen or language_of(file) in (None, "bash")]


def _swapped(removed: dict[str, list[FileChange]], after: Index) -> Iterator[tuple[Lost, list[File]]]:
    """The plain words that their files no longer have, and that are rare in the tree."""
    gone = {word for word, edits in removed.items() if is_gone_from(edits, word)}
    found: dict[str, Lost] = {}
    for edit in dict.fromkeys(edit for word in sorted(gone) for edit in removed[word]):
        for word, new, was, line in swaps(edit):
            if edit.old is None or word not in gone or word.lower() == new.lower():
                continue
            for at in occurrences(edit.old, word, [was]):
                lost = Lost(word, edit, edit.old, at, removed[word], (new, line))
                if (at.role in _NAMING or len(lost.losers) > 1) and not _is_a_tools(lost):
                    found[word] = min(found.get(word, lost), lost, key=lambda item: item.at.role not in _NAMING)
    for word, lost in list(found.items())[:_MOST_PLAIN]:
        if sum(map(may_link, after.tree.grep([word]))) <= 2 * _MOST_HOLDERS:
            yield lost, after.holding([word])


def _removed(whole: Change, changes: list[FileChange]) -> dict[str, list[FileChange]]:
    """Each word with the files that lost it. A translation only follows the English catalogue."""
    found: dict[str, list[FileChange]] = {}
    for change in changes:
        if change.new is None and change.path.endswith(SCHEMAS):
            continue  # its tables live on, in migrations or models
        if not (is_test(change.path) or is_history(change.path)) and catalogue_language(change.path) in (None, "en"):
            for word in {word for _, line in change.removed_lines() for word in names_in(line)}:
                if len(word) >= _SHORTEST_PLAIN and _is_own(word, change.path):
                    found.setdefault(word, []).append(change)
    telling = [word.encode() for word in found if is_distinctive(word)]  # a lock file is long to compare
    files = (file for file in whole if found and file.new and not is_history(file.path))
    files = (f for f in files if not is_lock_file(f.path) or (f.new and any(word in f.new.utf8 for word in telling)))
    lines = (line for file in files for _, line in file.added_lines())
    return {word: found[word] for word in found.keys() - {word for line in lines for word in names_in(line)}}


def _is_own(word: str, path: str) -> bool:
    """A route is left to its namespace, and a header such as `User-Agent` to HTTP."""
    is_header = word.istitle() and "-" in word and not word.startswith("X-")
    return describes_an_api(path) if word[0] == "/" else not is_header


def _lost(word: str, changes: list[FileChange], *, any_role: bool = False) -> Lost | None:
    """The place that is most like a definition, among those that the word was taken from."""
    files = ((change, change.old) for change in changes if change.old)
    places = (Lost(word, edit, old, at, changes) for edit, old in files for at in occurrences(old, word, edit.removed))
    any_role = any_role or len(changes) > 1 or describes_an_api(changes[0].path)
    roles = (*_NAMING, *_USING)
    named = (place for place in places if place.at.role in roles and not _is_a_tools(place))
    found = min(named, key=lambda place: roles.index(place.at.role), default=None)
    if found is None or found.at.role in _NAMING:
        return found
    is_unresolved = language_of(found.file) in (None, "bash") or found.file.path.endswith(COMPONENTS)
    is_gone = is_gone_from(changes, word)
    if is_gone and is_unresolved and not (found.at.in_code and found.at.role in _TAKING):
        return found
    is_loose = is_unresolved if found.at.role in _TAKING else is_gone
    return found if (any_role or is_loose) and found.successor() else None


def _is_a_tools(place: Lost) -> bool:
    """The keys of a workflow, a Compose file or a dotfile are a tool's own words, but for variables and services."""
    is_for_a_tool = kind_of(place.file.path) is not None or name_of(place.file.path).startswith(".")
    is_key = place.at.role is Role.KEY and not place.word.isupper() and is_for_a_tool
    return is_key and place.word not in _services_in(place.file)


@per_file
def _services_in(file: File) -> set[str]:
    return {link.name for link in Services().declared_in(file)}
