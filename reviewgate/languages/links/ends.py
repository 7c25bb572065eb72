"""A name that tied two kinds of file together, and that a change left at one end alone."""

import re
from collections.abc import Iterable

from reviewgate.languages.formats import css
from reviewgate.languages.formats.data import format_of
from reviewgate.languages.formats.html import is_markup
from reviewgate.languages.formats.nodes import every_node
from reviewgate.languages.formats.templates import tags
from reviewgate.languages.links import code
from reviewgate.languages.links.index import Index, describes_an_api
from reviewgate.languages.links.lost import Held, Lost, is_gone_from
from reviewgate.languages.links.model import known
from reviewgate.languages.links.spaces.selectors import SELECTORS
from reviewgate.languages.links.words import FIELDS, Occurrence, Role, family_of, is_listed, occurrences
from reviewgate.model.change import Change
from reviewgate.model.filetypes import COMPONENTS, is_test, kind_of, language_of
from reviewgate.model.tree import File, per_file

_FEW_FILES = 2
_MOST_PLACES = 40
_LONGEST_LINE = 300
_USES = (Role.STRING, Role.TEXT, Role.NAME)
_MARKUP, _STYLE = "markup", "style"
_BROWSERS = {_MARKUP, _STYLE, "javascript"}
_HOLES = ("{", "$", "%", "<", "' +", '" +', "'+", '"+', "' ~", '" ~')  # what fills in the rest of a name


def loose_ends(lost: Lost, whole: Change, after: Index, held: Held, respelled: str) -> Held:
    """The one or two untouched files that keep the name, if they are of another kind than all that lost it.

    Two files may share a library's word by chance. So one end has to declare it, or the change has to give it a new
    spelling, which is then `respelled`.
    """
    word, held = lost.word, [(file, at) for file, at in held if not is_test(file.path)]
    files = {file for file, _ in held}
    if not 0 < len(files) <= _FEW_FILES or len(held) > _MOST_PLACES or any(whole.of(file.path) for file in files):
        return []
    gone = [(edit.old, at) for edit in lost.losers if edit.old for at in occurrences(edit.old, word, edit.removed)]
    if not _are_two_ends(lost, gone, held) or respelled.lower() == word.lower():  # markup takes either case
        return []
    written = ((edit.new, at) for edit in whole if edit.new and respelled for at in occurrences(edit.new, respelled))
    if respelled and {*map(_medium, written)}.isdisjoint(map(_medium, held)):  # or the new name has its own other end
        may_be_a_class = {*map(_medium, gone + held)} <= _BROWSERS  # of a library
        return held if not may_be_a_class or any(_declares(file, at, word) for file, at in gone + held) else []
    is_loose = _is_dangling(lost, gone, held) or _is_idle(lost, gone, held)
    is_edited = any(edit.new for edit in lost.losers)  # what only served a file that is gone does no harm
    return held if is_loose and is_edited and not after.holding(computing(word, files)) else []


def _are_two_ends(lost: Lost, gone: Held, held: Held) -> bool:
    if not is_gone_from(lost.losers, lost.word):
        return False
    if all(at.in_code for _, at in gone + held) or any(describes_an_api(file.path) for file, _ in gone):
        return False  # only data passes between two languages, and a description follows its code
    is_apart = {*map(_medium, gone)}.isdisjoint(map(_medium, held))
    return is_apart and not any(at.role is Role.LOCAL or _is_prose(file, at, lost.word) for file, at in held)


def not_respelled(lost: Lost, whole: Change, held: Held) -> Held:
    """What had to follow a name whose new spelling is new to the whole tree, though it may be of the same kind."""
    found = _lagging(lost, whole, held) or _other_ends(lost, whole, held)
    return found or lost.passed_over(whole, held) or lost.orphans(whole, held)


def _lagging(lost: Lost, whole: Change, held: Held) -> Held:
    """The settings, schemas and other languages' types that still list a key whose new name is new to the tree."""
    listed = [(file, at) for file, at in held if at.role in (Role.KEY, Role.DEFINITION) and is_listed(file, at)]
    is_shared = any(language_of(file) and family_of(file) == family_of(lost.file) for file, _ in held)
    is_key = not lost.at.is_called and (lost.at.role is not Role.STRING or bool(language_of(lost.file)))
    is_key = is_key and (lost.at.role is not Role.TEXT or len(lost.losers) > 1)
    if is_shared or not is_key or not 0 < len({file for file, _ in listed}) <= _FEW_FILES:
        return []
    return [] if any(whole.of(file.path) for file, _ in held) else listed


def _other_ends(lost: Lost, whole: Change, held: Held) -> Held:
    """A string that one function was given and only others still are, as an event is by its sender and listeners."""
    takers = {at.taken_by if at.role is Role.STRING and not whole.of(file.path) else "" for file, at in held}
    is_given = lost.at.role is Role.STRING and lost.at.taken_by not in ("", "[]")
    return held if is_given and takers.isdisjoint(("", "[]", lost.at.taken_by)) else []


def _is_dangling(lost: Lost, gone: Held, held: Held) -> bool:
    """The change took out the declaration. What reads a setting mostly has a default, or gets it from a deployment."""
    if not any(_declares(file, at, lost.word) and not _is_a_setting(file) for file, at in gone):
        return False
    if any(_is_a_setting(file) for file, _ in held):
        is_read = lost.at.is_typed or (len(lost.losers) > 1 and not lost.at.is_called)
        return is_read and all(at.role is not Role.DEFINITION for _, at in held)
    is_styled = all(_medium(place) == _STYLE for place in gone)  # a script gives classes as an object's keys
    if any(is_selected(file, at, lost.word) for file, at in gone) and not {*map(_medium, held)} <= _BROWSERS:
        return False
    return not any(_declares(file, at, lost.word) and not (is_styled and at.role is Role.KEY) for file, at in held)


def _is_idle(lost: Lost, gone: Held, held: Held) -> bool:
    """The change took out the last use. A member may be any object's, so it does not count as one."""
    is_use = all(at.role in _USES and not is_selected(file, at, lost.word) for file, at in gone)
    return is_use and all(_declares(file, at, lost.word) and _needs_a_user(lost, file, at) for file, at in held)


def _needs_a_user(lost: Lost, file: File, at: Occurrence) -> bool:
    medium, olds = _medium((file, at)), [edit.old for edit in lost.losers if edit.old]
    if medium == _STYLE:  # a script that selects a class does not give it, and an element that is gone needs no style
        is_sought = any(use.name[1:] == lost.word for old in olds for use in SELECTORS.used_in(old))
        return not is_sought and any(edit.added for edit in lost.losers)
    if medium == _MARKUP:  # any other element's id does no harm
        return any(item.line == at.line for tag in code.elements(file) if tag.name in FIELDS for item in tag.attributes)
    if _is_a_setting(file):
        return not (kind_of(file.path) or lost.successor())  # a tool reads its own files
    return at.role is not Role.KEY or not any(map(_is_a_setting, olds))  # or the key is a library's option


def _declares(file: File, at: Occurrence, word: str) -> bool:
    is_key = at.role is Role.KEY and not at.is_argument and (at.in_code or not is_markup(file.path))
    return is_key or at.role is Role.DEFINITION or is_selected(file, at, word)


def is_selected(file: File, at: Occurrence, word: str) -> bool:
    """Whether a stylesheet's rule selects it there."""
    return (word, at.line) in _selected(file)


def _is_prose(file: File, at: Occurrence, word: str) -> bool:
    """Whether it stands in a sentence, or a page only shows it to its reader."""
    sentence = rf"(?: [a-z]+){{3}} {re.escape(word)} [a-z]"
    if at.role is Role.TEXT and re.search(sentence, file.line(at.line)[:_LONGEST_LINE]):
        return True
    if at.in_code or at.role not in (Role.STRING, Role.TEXT) or not is_markup(file.path):
        return False
    given = (item for item in code.attributes(file) if word in item.written)
    is_given = any(item.name not in known("prose_attributes") for item in given)
    return not (is_given or any(word in token.text for tag in tags(file) for token in tag.tokens))


def _medium(place: tuple[File, Occurrence]) -> str:
    file, at = place
    if file.path.endswith(css.SUFFIXES):
        return _STYLE
    if is_markup(file.path) and not (at.in_code and file.path.endswith(COMPONENTS)):
        return _MARKUP
    kind = kind_of(file.path)
    return kind.name if kind else family_of(file)


def _is_a_setting(file: File) -> bool:
    is_for_a_page = file.path.endswith(css.SUFFIXES) or is_markup(file.path)
    return language_of(file) in (None, "bash") and not is_for_a_page


@per_file
def _selected(file: File) -> set[tuple[str, int]]:
    rules = css.selected_by_rules(file) if file.path.endswith(css.SUFFIXES) else ()
    return {(name, line) for _, name, line in rules}


def computing(word: str, files: Iterable[File] = ()) -> list[str]:
    """What a file that puts the name together holds: its start, or a key above it, and a part that is filled in."""
    starts = {word[: joint.end()] for joint in re.finditer(r"(?<=\w\w)[-_.:]", word)}
    for file in (file for file in files if format_of(file.path)):
        starts |= {f"{key}." for keys, node in every_node(file) if node.key == word for key in keys[:-1]}
    return [start + hole for start in starts for hole in _HOLES]
