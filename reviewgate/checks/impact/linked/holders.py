"""The last holder: a name that lost its last definition, and that a file still spells."""

from collections.abc import Iterable, Iterator

from reviewgate.checks.review import Review
from reviewgate.languages.formats.data import format_of
from reviewgate.languages.formats.templates import is_template
from reviewgate.languages.links.ends import computing, is_selected, loose_ends, not_respelled
from reviewgate.languages.links.index import Index, describes_an_api
from reviewgate.languages.links.lost import Held, Lost, lost_words
from reviewgate.languages.links.model import is_distinctive
from reviewgate.languages.links.words import (
    Occurrence,
    Role,
    family_of,
    is_only_a_file,
    names_in,
    occurrences,
)
from reviewgate.languages.twins.generated import named_sources
from reviewgate.model.change import FileChange
from reviewgate.model.filetypes import COMPONENTS, is_history, is_test, language_of
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.paths import name_of
from reviewgate.model.tree import File

# What may be left of a name that stood in each role. The second set is for a file in the same language, where the
# resolver judges code and two files often use one string or key by chance.
_HELD_AS = {
    Role.DEFINITION: ({Role.KEY, Role.STRING, Role.NAME, Role.MEMBER, Role.TEXT}, {Role.STRING}),
    Role.KEY: ({Role.STRING, Role.NAME, Role.MEMBER}, set()),
    Role.STRING: ({Role.STRING, Role.NAME}, set()),
}


def last_holders(review: Review, changes: Iterable[FileChange], after: Index, judged: set[Place]) -> list[Hit]:
    found: dict[Place, Hit] = {}
    losses = list(lost_words(review.change, changes, after))
    after.foresee(start for lost, _ in losses for start in computing(lost.word))
    for lost, files in losses:
        hits = list(_held(review, lost, files, after, judged))
        if hits and not after.is_borrowed(lost.word):
            found |= {hit.place: hit for hit in hits if hit.place not in found or hit.at_most is not Severity.NOTE}
    return list(found.values())


def _held(review: Review, lost: Lost, files: list[File], after: Index, judged: set[Place]) -> Iterator[Hit]:
    word, new = lost.word, lost.successor()
    held = [(file, at) for file in files if not is_history(file.path) for at in occurrences(file, word)]
    left, held = lost.left_over(review.change, held), [] if lost.swap else held
    is_respelled = new is not None and is_distinctive(new[0]) and bool(held) and not review.before.grep([new[0]])
    copies = _copies(review, lost, held, respelled=is_respelled)
    stale = not_respelled(lost, review.change, held) if is_respelled else []
    stale = stale or _stale(review, lost, held, renamed=new is not None) or left
    if (stale or copies) and lost.is_linked(files, after):
        stale = copies = []
    ends = loose_ends(lost, review.change, after, held, new[0] if new and is_respelled else "")
    stale = [
        item for item in stale or ends if review.roles.is_own(item[0].path) and not describes_an_api(lost.file.path)
    ]
    was = Related(Place(lost.file.path, lost.at.line), "it stood here", before=True)
    for file, at in dict(sorted(copies + stale, key=lambda item: (_takes(lost, *item), -item[1].line))).items():
        is_meant = new is not None and (new[0] in names_in(file.line(at.line)) or lost.is_at_home(file, new[0]))
        is_idle = bool(ends) and not new and is_selected(file, at, word)  # a namespace only follows a class's rename
        is_judged = Place(file.path, at.line) in judged and (file, at) not in left and not is_idle
        if not (is_meant or is_judged or is_only_a_file(review.after, word, file.line(at.line))):
            yield Hit(
                Place(file.path, at.line),
                f"this names `{word}`, which the change {'renamed in' if new else 'took out of'} {lost.file.path}",
                (Related(Place(lost.change.path, new[1]), "the new name stands here"), was) if new else (was,),
                f"it seems to be `{new[0]}` now" if new else "update or remove this, or restore the name",
                Severity.WARNING if new or copies or left or ends or _takes(lost, file, at) else Severity.NOTE,
            )


def _takes(lost: Lost, file: File, at: Occurrence) -> bool:
    """Whether the holder needs the name. Code that looks a setting up mostly has a default for it."""
    if language_of(file) and language_of(lost.file) and family_of(file) != family_of(lost.file):
        return at.role is Role.MEMBER  # with a key or a string, it may be the side that offers the name
    if language_of(file) and (at.role is Role.TEXT or (at.role is Role.STRING and is_test(file.path))):
        return False  # code that a string holds, and a test's data, stand for themselves
    if language_of(file) and language_of(lost.file) and at.role in (Role.NAME, Role.MEMBER):
        return (at.is_called and lost.may_own(file, at)) or lost.is_swept(at)  # or it is another object's
    return at.role in (Role.NAME, Role.MEMBER) or at.is_called or at.taken_by == "[]"


def _copies(review: Review, lost: Lost, held: Held, *, respelled: bool) -> Held:
    """Generated files and descriptions of an API that keep a name which no written file has any more."""
    files = {file for file, _ in held if not is_test(file.path)}
    is_copy = (describes_an_api(file.path) or review.roles.is_generated(file.path) for file in files)
    is_source = lost.at.role is Role.DEFINITION or lost.at.is_typed or bool(format_of(lost.file.path))
    is_described = all(describes_an_api(file.path) for file in files) and not describes_an_api(lost.file.path)
    if not (is_source and all(is_copy) and (not lost.at.is_called if is_described else respelled)):
        return []
    is_told = any(name_of(lost.file.path) == name_of(path) for file in files for path in named_sources(file))
    if is_told and not language_of(lost.file):
        return []  # by `impact/stale-generated`
    return [(file, at) for file, at in held if file in files and not review.change.of(file.path)]


def _stale(review: Review, lost: Lost, held: Held, *, renamed: bool) -> Held:
    defining = {Role.DEFINITION, Role.LOCAL}
    if lost.at.role not in _HELD_AS:
        return []
    if renamed:  # then a file's own variable only accounts for that file
        apart = {file for file, at in held if at.role is Role.LOCAL and language_of(file)}
        held = [item for item in held if item[0] not in apart or item[1].role in (Role.DEFINITION, Role.KEY)]
    if lost.at.role is not Role.DEFINITION:
        defining.add(Role.KEY)
        if any(review.change.of(file.path) for file, _ in held):
            return []
    definers = {file for file, at in held if at.role in defining}
    if not all(is_test(file.path) for file in definers):  # what a test defines is its own
        return []
    held = [(file, at) for file, at in held if not (definers and is_test(file.path))]
    if not renamed and any(at.role is Role.KEY and family_of(file) == family_of(lost.file) for file, at in held):
        return []
    if not renamed and lost.at.role is Role.KEY and lost.at.in_code and not language_of(lost.file):
        return []  # a page's script only handed it to something
    is_value = not (language_of(lost.file) or is_template(lost.file.path))
    files = {file for file, _ in held}
    ties_a_page = len(files) == 1 and any(is_template(file.path) for file in (lost.file, *files))
    if lost.at.role is Role.STRING and (is_value or not (renamed or ties_a_page)):
        return []
    swept = [(file, at) for file, at in held if lost.is_swept(at) and not review.change.of(file.path)]
    return [(file, at) for file, at in held if (file, at) in swept or _is_stale(lost, file, at, renamed=renamed)]


def _is_stale(lost: Lost, file: File, at: Occurrence, *, renamed: bool) -> bool:
    elsewhere, alike = _HELD_AS[lost.at.role]
    is_script = at.in_code and family_of(lost.file) != "javascript"  # in a page, whose scripts share their names
    is_code = bool((language_of(file) or is_script) and language_of(lost.file))
    is_private = lost.at.role is Role.DEFINITION and lost.at.in_code and at.role in (Role.STRING, Role.KEY, Role.TEXT)
    if lost.file.path.endswith(COMPONENTS) and (format_of(file.path) or is_private):
        return False  # no setting or string can name what a component defines
    if family_of(file) != family_of(lost.file):
        is_shown = at.role is Role.MEMBER and is_template(file.path) and bool(language_of(lost.file))
        is_own = at.role in (Role.NAME, Role.TEXT) or at.is_called  # only data passes between two languages
        if lost.at.is_typed and family_of(lost.file) == "javascript":
            return is_shown  # a client's type only describes what others send
        is_named = renamed and (lost.at.role, at.role) != (Role.STRING, Role.TEXT)
        return not (is_code and is_own) and (is_named or is_shown or at.role in elsewhere)
    if lost.at.role is Role.DEFINITION and at.role in (Role.NAME, Role.MEMBER):
        is_global = at.role is Role.NAME and family_of(file) in ("javascript", "bash")  # or a framework imports it
        is_method = lost.at.is_called and at.is_called and lost.is_named_like(at.owner or "")
        is_member = lost.at.in_object or (is_method and family_of(file) != "javascript")
        return not is_code or (is_member if at.role is Role.MEMBER else is_global and not lost.at.in_object)
    if is_code and lost.at.is_variable:
        return False  # a string or a key may name a field or a function, but hardly a module's variable
    if lost.at.role is Role.KEY and lost.word.isupper() and at.taken_by == "[]":
        return True
    is_message = at.role is Role.TEXT and (is_test(file.path) or at.in_prose)
    return at.role in alike or (renamed and lost.at.role is not Role.STRING and not is_message)
