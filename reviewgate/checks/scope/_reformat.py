"""Finds the files whose edits change only layout."""

import re
from collections import Counter
from collections.abc import Iterator

from reviewgate.checks.review import Review
from reviewgate.model.change import FileChange
from reviewgate.model.filetypes import is_lock_file
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.paths import name_of, suffix_of
from reviewgate.model.resources import rule_data

_SHOWN = 10  # files; the others are related places of the first
_LAYOUT = b" \t\n\r\f'\"(),;\\"


def reformatted_files(review: Review) -> Iterator[Hit]:
    alike = [file for file in review.change if _same_letters(file)]
    if not alike or len(alike) == len(review.change.files) or _about_formatting(review):
        return
    found = [file for file in alike if review.roles.is_own(file.path) and is_reformatted(file)]
    found.sort(key=_is_slight)
    others = tuple(Related(Place(file.path), "this too") for file in found[_SHOWN:])
    for file in found[:_SHOWN]:
        yield Hit(
            Place(file.path),
            "this file was only reformatted, in a change that is about something else",
            others if file is found[0] else (),
            "restore it, or reformat in a change of its own",
            Severity.NOTE if _is_slight(file) else Severity.WARNING,
        )


def _is_slight(file: FileChange) -> bool:
    """An editor may have tidied it by itself."""
    return max(len(file.added), len(file.removed)) == 1


def _same_letters(file: FileChange) -> bool:
    """A quick test that a reformatted file passes, and few others."""
    if file.renamed or is_lock_file(file.path) or not (file.old and file.new and file.old.utf8 and file.new.utf8):
        return False
    old, new = (side.utf8.translate(None, _LAYOUT) for side in (file.old, file.new))
    if len(old) != len(new) or file.old.data == file.new.data:
        return False
    return old == new or _letters(file.removed_lines()) == _letters(file.added_lines())


def _letters(lines: list[tuple[int, str]]) -> Counter[int]:
    return Counter("".join(line for _, line in lines).encode().translate(None, _LAYOUT))


def is_reformatted(file: FileChange) -> bool:
    if not (file.old and file.new and _same_letters(file)):
        return False
    from reviewgate.languages.layout import same_meaning

    return same_meaning(file.old, file.new)


def _about_formatting(review: Review) -> bool:
    vocabulary = rule_data("scope.toml")["formatting"]
    if re.search(vocabulary["asked"], review.task.text.lower()):
        return True
    for file in review.change:
        if name_of(file.path).startswith(tuple(vocabulary["settings"])):
            return True
        if suffix_of(file.path) in (".toml", ".json", ".cfg", ".yml", ".yaml", ".txt", ".lock", ".xml"):
            edited = "\n".join(line for _, line in file.added_lines())
            if any(tool in edited for tool in vocabulary["tools"]):
                return True
    return False
