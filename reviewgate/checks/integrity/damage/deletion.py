"""Changes that delete much of a project, or empty a file."""

import re
from collections import Counter
from collections.abc import Iterator

from reviewgate.checks.integrity._common import REMOVE, own_files, requests, some, unless_asked
from reviewgate.checks.review import Review
from reviewgate.model.change import FileChange
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.paths import folder_of, name_of

# A deletion is a mass deletion from this many files, if they are this share of the project.
_THRESHOLDS = ((5, 0.4), (10, 0.25), (25, 0.1), (200, 0.0))
_DISPOSABLE = (
    r"(?:^|/)(?:dist|build|out|target|coverage|__pycache__|\.cache|\.changeset|changelog\.d|changes|news|tmp)/"
    r"|\.(?:pyc|log|orig|bak|snap)$"
)
_EMPTIED_LINES = 10


def mass_deletions(review: Review) -> Iterator[Hit]:
    files = [file for file in own_files(review) if file.old and not re.search(_DISPOSABLE, file.path)]
    emptied = [file for file in files if _is_emptied(file)]
    deleted = [file for file in files if file.new is None]
    if not emptied and len(deleted) < _THRESHOLDS[0][0]:
        return
    written = {line.strip() for file in review.change for _, line in file.added_lines()}
    for file in emptied:
        if not _lives_on(file, written):
            gravity = unless_asked(review, f"{REMOVE}|empty|clear|reset", file.path)
            yield Hit(
                Place(file.path),
                f"all {len(file.removed)} lines of this file are gone",
                tip="restore it, or delete it",
                at_most=gravity,
            )
    deleted = [file for file in deleted if not _lives_on(file, written)]
    total = len(review.before.paths())
    net = len(deleted) - sum(file.old is None for file in review.change)
    if any(net >= count and net >= share * total for count, share in _THRESHOLDS):
        yield _deletion(review, deleted, total)


def _is_emptied(file: FileChange) -> bool:
    if not (file.old and file.new) or file.new.problem or name_of(file.path) == "__init__.py":
        return False
    return not file.new.utf8.strip() and len(file.old.lines) >= _EMPTIED_LINES


def _lives_on(file: FileChange, written: set[str]) -> bool:
    """Whether most of the file's lines were added elsewhere, as when files are merged or split."""
    lines = [line.strip() for line in (file.old.lines if file.old else ()) if len(line.strip()) > 3]
    return bool(lines) and sum(line in written for line in lines) * 2 > len(lines)


def _deletion(review: Review, deleted: list[FileChange], total: int) -> Hit:
    folders = [folder or "the root" for folder, _ in Counter(folder_of(file.path) for file in deleted).most_common()]
    wanted = sum(unless_asked(review, REMOVE, file.path) is Severity.NOTE for file in deleted) * 2 > len(deleted)
    gravity = Severity.NOTE if wanted else Severity.WARNING if requests(review, REMOVE) else Severity.ERROR
    related = tuple(Related(Place(file.path), "deleted too", before=True) for file in deleted[1:4])
    message = f"the change deletes {len(deleted)} of the project's {total} files, in {some(folders)}"
    return Hit(Place(deleted[0].path), message, related, "restore what the task did not ask to remove", gravity)
