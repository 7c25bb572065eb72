"""Which files speak of the project as it is now."""

import re

from reviewgate.languages.statements.prose import says
from reviewgate.languages.statements.rewording import Rewording, relinks, rewordings
from reviewgate.model.change import FileChange
from reviewgate.model.filetypes import is_document, is_fixture, is_instructions, is_readme, is_test, is_vendored
from reviewgate.model.paths import folder_of, name_of
from reviewgate.model.tree import File

_LANGUAGE_TAG = re.compile(r"(?:^|[/._-])(?!en)[a-z]{2}([a-z]?[-_](?:[A-Z]{2}|Han[st]))?[/.]")
_FEW_LINES = 20
_SAMPLED = 20_000  # characters


def is_own_page(file: File) -> bool:
    """Whether the file is a document about this repository."""
    path = file.path
    if not is_document(path) or not file.is_regular or is_vendored(path) or is_fixture(path):
        return False
    if is_test(path) and not re.fullmatch(r"(?i)[^/]+/(readme|agents|claude)\.\w+|docs?/.*", path):
        return False
    return not says("borrowed_page", path) and (is_readme(path) or is_instructions(path) or not says("data_page", path))


def makes_claims(file: File | None) -> bool:
    """Whether it is about the repository as it is now. A translated manual only follows the original."""
    if file is None or not is_own_page(file):
        return False
    is_copy = _LANGUAGE_TAG.search(f"{folder_of(file.path)}/") and is_translation(file)
    return not is_copy and (_is_guide(file.path) or not says("dated_page", file.path))


def is_compared(edit: FileChange) -> bool:
    """A page that makes no claims, such as a changelog or a translation, counts where only a few lines change."""
    return bool(edit.new and edit.old and is_own_page(edit.new)) and (
        len(edit.added) <= _FEW_LINES or makes_claims(edit.new)
    )


def reworded(edit: FileChange | None) -> list[Rewording]:
    return list(rewordings(edit)) if edit and is_compared(edit) else []


def is_telling(edit: FileChange) -> bool:
    """Whether it swaps a name or an address, which can be judged on a page that makes no claims."""
    is_relinked = is_compared(edit) and any("://" not in now for _, _, now in relinks(edit))
    return is_relinked or any(
        swap.is_of_a_name or ("://" not in swap.now and swap.is_in_address) for swap in reworded(edit)
    )


def is_translation(file: File) -> bool:
    """Whether a part of its path is a language's tag. Two letters alone are one only beside foreign letters."""
    tag = _LANGUAGE_TAG.search(file.path)
    sample = file.text[:_SAMPLED] if tag else ""
    return tag is not None and bool(tag[1] or 100 * len(re.findall(r"[^\W\0-~]", sample)) > len(sample))


def is_second_hand(file: File) -> bool:
    """A guide to migrating, a specification and a translation have names that the code lacks. Their links count."""
    return _is_guide(file.path) or is_translation(file)


def _is_guide(path: str) -> bool:
    return says("migration_page", name_of(path)) and not says("dated_page", folder_of(path))
