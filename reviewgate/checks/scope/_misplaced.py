"""New files that a tool wrote by accident, or under the wrong name, and settings that are one person's."""

import re
from collections.abc import Iterator

from reviewgate.checks.review import Review
from reviewgate.checks.scope._scratch import vocabulary
from reviewgate.model.filetypes import is_script
from reviewgate.model.findings import Hit, Place, Related
from reviewgate.model.paths import folder_of, name_of
from reviewgate.model.resources import rule_data
from reviewgate.model.tree import File, FileMode


def misplaced_files(review: Review) -> Iterator[Hit]:
    for change in review.change:
        file = change.new
        if file is None or change.old or not review.roles.is_own(file.path) or review.change.whole:
            continue
        if what := _by_name(file):
            is_asked_for = re.search(rf"(?<![\w/]){re.escape(file.path)}(?![\w/])", review.task.text)
            if not is_asked_for or name_of(file.path) in vocabulary("fence_words"):
                yield Hit(Place(file.path), f"this looks like {what}", tip="delete it, or move it where it belongs")
        elif meant := _meant(review, file):
            related = (Related(Place(meant), "this file is unchanged"),)
            yield Hit(Place(file.path), f"this is a second copy of {meant}", related, f"make the edit in {meant}")


def _by_name(file: File) -> str:
    # A program may well be called `go` or `sql`.
    is_program = file.kind is not FileMode.FILE or is_script(file)
    if name_of(file.path) in vocabulary("fence_words") and not is_program:
        return "" if folder_of(file.path) else "a block of code that was saved under the name of its language"
    accidents: dict[str, str] = rule_data("scope.toml")["accidents"]
    return next((what for what, pattern in accidents.items() if re.search(rf"(?:^|/)(?:{pattern})$", file.path)), "")


def _meant(review: Review, file: File) -> str | None:
    """The untouched namesake that the edit was meant for: the task names it, or the new path only repeats a folder."""
    name = name_of(file.path)
    words = [word.removeprefix("./").rstrip(".") for word in re.findall(r"[\w./-]+", review.task.text)]
    named = [word for word in words if name_of(word) == name]
    copies = re.search(r"(?i)\bcop(?:y|ies) (?:of|to)|\bcopy \S+[./]", review.task.text)
    if copies or (file.path in named and (folder_of(file.path) or len(set(named)) > 1)):
        return None
    doubled = re.sub(r"^((?:[^/]+/)+?)\1", r"\1", file.path)
    namesakes = review.before.named(name) if named else ()
    others = [path for path in namesakes if any(f"/{path}".endswith(f"/{word}") for word in named)]
    for path in [*others, doubled]:
        old = review.before.file(path) if path != file.path and not review.change.of(path) else None
        lines = {line for line in old.lines if line.strip()} if old else set()
        is_alike = 2 * len(lines.intersection(file.lines)) >= len(lines)
        if lines and (is_alike or (path in named and not folder_of(file.path))):
            return path
    return None
