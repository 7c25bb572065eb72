"""What an edit takes out of a file, told from the spelling of its lines. It is quick, and errs towards too much."""

import re
from collections.abc import Iterator

from reviewgate.model.change import FileChange

WORD = r"[^\W\d]\w*"
VARIABLE = r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b|(?<=[\"'])[A-Z]{4,}(?=[\"'])|(?<=env\.)[A-Z]{4,}\b"
KEY = r"""["']([a-z]+(?:[_-][a-z]+|[A-Z][a-z]+)+)["',]"""  # perhaps of a setting
ROUTE = r"""["'](/[\w/-]{3,})"""
OPTION = r"""["'`][\w-]+["'` ,]"""  # a quoted word, which may be a flag or a subcommand
LISTED = r"[^\W\d][\w:.-]*\w"  # a package or a script of a manifest
VERSION = r"\d+\.\d+\.\d+"
PORT = r"\b\d{4,5}\b"
LABEL = r"(?m)^\.\. _([\w.-]+):$"
_TARGET = r"^ {0,3}(?:#|\[.*\]:)|^[=~^-]{3}|^\.\. |\b(?:id|name)=|\{#"
_LITERAL = r""""[^"\s]+"|'[^'\s]+'|\b(?:\d[\d_.]*|[Tt]rue|[Ff]alse)\b"""
_NAMED = r"""[A-Za-z][\w-]{2,}(?=["']|(?:: ?[^=]+)? ?:?=|:)"""  # a string, or what is given a value
_LONGEST, _MOST_LINES = 300, 200


def spelled(file: FileChange, pattern: str, *, moved: bool = False) -> set[str]:
    """The matches of `pattern` that the change removed from the file and, unless `moved` ones count, did not add."""

    def matches(lines: list[tuple[int, str]]) -> set[str]:
        text = "\n".join(line[:500] for _, line in lines)
        return {match[match.lastindex or 0] for match in re.finditer(pattern, text)} if text else set()

    removed = matches(file.removed_lines())
    return removed if moved or not removed else removed - matches(file.added_lines())


def link_targets(file: FileChange) -> bool:
    """Whether a document may have lost a heading, an anchor, a label or the definition of a link."""
    kept = {line for _, line in file.added_lines()}
    return any(
        re.search(_TARGET, line[:500]) or (file.old and file.old.line(number + 1).startswith(("===", "---")))
        for number, line in file.removed_lines()
        if line not in kept
    )


def values(file: FileChange) -> Iterator[tuple[str, set[str]]]:
    """From the lines in which nothing but literals changed, as in a default or a list of choices."""
    kept = {re.sub(rf"{_LITERAL}|[\s,|]", "", line): line for _, line in file.added_lines() if len(line) < _LONGEST}
    for number, line in file.removed_lines()[:_MOST_LINES]:
        # An attribute gives its value to the field below it.
        below = file.old.line(number + 1) if file.old and line.lstrip().startswith(("#[", "@")) else ""
        if now := len(line) < _LONGEST and kept.get(re.sub(rf"{_LITERAL}|[\s,|]", "", line)):
            for value in set(re.findall(_LITERAL, line)) - set(re.findall(_LITERAL, now)):
                yield (
                    value.strip("\"':").replace("_", "" if value[0].isdigit() else "_"),
                    set(re.findall(_NAMED, line + below[:_LONGEST])),
                )
