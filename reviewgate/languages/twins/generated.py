"""The source that a generated file names in its head, and the names that such a source holds."""

import re
from collections.abc import Collection, Iterator

from reviewgate.languages.comments import is_comment
from reviewgate.model.filetypes import is_prose, kind_of_file
from reviewgate.model.paths import folder_of, join, name_of
from reviewgate.model.roles import says_generated
from reviewgate.model.tree import File, Tree, per_file

_HEAD = 2000  # room for a licence above the notice
_PATH = r"[\w@./\\-]+\.\w+"
_OPENING = 5  # lines, in which a document may say that it is generated
_NAMES = r"\W*name:? *$"
_CITES = r"(?i)\b(?:source|input|schema|spec|template)(?: file)?s? ?:|\bfrom \S+$|\bcompile "


@per_file
def named_sources(file: File) -> dict[str, int]:
    """The paths in the head of a file that says that it is generated, as they are written, each with its line."""
    head = file.utf8[:_HEAD].decode(errors="replace")
    lines = head.split("\n") if _is_notice(head) else []
    is_text = is_prose(file.path)  # which may speak of other things that are generated
    opening = File.of(file.path, file.utf8[: 4 * _HEAD]) if len(file.utf8) > 4 * _HEAD else file  # the rest may be huge
    notes = {
        n: line
        for n, line in enumerate(lines, 1)
        if is_comment(opening, n) or (_is_notice(line) and not (is_text and n > _OPENING))
    }
    cited = ((number, line) for number, line in reversed(notes.items()) if _is_notice(line) or re.search(_CITES, line))
    found = ((path, number) for number, line in cited for path in re.findall(_PATH, line))
    return {path.replace("\\", "/"): number for path, number in found}


def is_output(file: File) -> bool:
    """Whether it says that it is generated, and from what."""
    return b"enerated" in file.utf8[:_HEAD] and bool(named_sources(file))


def _is_notice(line: str) -> bool:
    return (
        re.search(r"(?i)@generated|generated\b.{0,60}\b(?:by|from|with|using|do not)\b|do not edit", line) is not None
    )


def meant_by(written: str, generated: str, candidates: list[str]) -> str | None:
    """Which of the files of that name a path means. Tools write it as seen from wherever they were run."""
    beside = join(folder_of(generated), written)
    tail = "/" + written.lstrip("./")
    matching = [path for path in candidates if path == beside or f"/{path}".endswith(tail)]
    if beside in matching or written in matching:
        return beside if beside in matching else written
    shared = {path: len({*_folders(path)} & {*_folders(generated)}) for path in matching}
    nearest = [path for path in matching if shared[path] == max(shared.values())]
    return nearest[0] if len(nearest) == 1 else None


def _folders(path: str) -> list[str]:
    return path.split("/")[:-1]


def terms_in(file: File) -> dict[str, int]:
    """The names and numbers, each with its line. A comment counts where it gives a name, as `-- name: A` does."""
    return {
        term[0]: number
        for number, line in enumerate(file.lines, 1)
        for term in re.finditer(r"\w[\w-]*(?:\.\d+)*", line)
        if len(term[0]) > 1 and (not is_comment(file, number, term.start()) or re.match(_NAMES, line[: term.start()]))
    }


def spelling(text: str) -> str:
    """Generators change the style of names, so this makes `unit_price`, `unit-price` and `UnitPrice` alike."""
    return text.lower().replace("_", "").replace("-", "")


def outputs_of(sources: Collection[str], before: Tree, after: Tree) -> Iterator[tuple[str, File, int]]:
    """Each of the sources with a file that is generated from it, and the line that says so.

    Either the file's head names the source, or one line elsewhere, such as the generator's command, names both.
    """
    names = {name_of(path) for path in sources}
    for file in filter(None, map(after.file, after.grep(names))):
        pairs = [(written, file, line) for written, line in named_sources(file).items()]
        for line in file.lines if kind_of_file(file) else ():
            paths = re.findall(_PATH, line[:_HEAD]) if any(name in line for name in names) else []
            others = (after.file(meant_by(path, file.path, after.named(name_of(path))) or "") for path in paths)
            pairs += [(path, other, 1) for other in others if other and says_generated(other) for path in paths]
        for written, output, number in pairs:
            source = meant_by(written, file.path, before.named(name_of(written))) if name_of(written) in names else None
            if source and source in sources:
                yield source, output, number
