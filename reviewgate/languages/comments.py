"""Where a file's comments are: in code by its grammar, and in any other file by the marks of its kind."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from reviewgate.languages.parsing import grammar_of, line_starts, root_of
from reviewgate.model.filetypes import is_prose, language_of
from reviewgate.model.paths import suffix_of
from reviewgate.model.tree import File, per_file

if TYPE_CHECKING:
    from tree_sitter import Node

_QUOTED = rb""""(?:\\.|[^"\\\n])*+"|(?<!\w)'[^'\n]*+'|"""
_HASH = _QUOTED + rb"(?<!\S)(#[^\n]*)"
_SLASHES = _QUOTED + rb"((?<![:(])//[^\n]*|/\*.*?(?:\*/|\Z))"
_HTML = rb"(<!--.*?(?:-->|\Z))"
_TEMPLATE = rb"(<!--.*?(?:-->|\Z)|\{#[^\n]{0,500}?#\}|\{#\s.{0,5000}?#\}|\{\{-? ?/\*.*?(?:\*/ ?-?\}\}|\Z))"
_SUFFIXES = {
    _SLASHES: ".css .scss .less .json .jsonc .json5 .proto .prisma .gradle .groovy .swift .scala .dart .zig .sol .mod",
    _HTML: ".xml .svg .csproj .vue .svelte .astro",
    _TEMPLATE: ".html .htm .jinja .jinja2 .j2 .njk .twig .tmpl .gohtml",
    _QUOTED + rb"(--[^\n]*|/\*.*?(?:\*/|\Z))": ".sql .lua .hs .elm",
    rb"(?m)^[ \t]*([#;][^\n]*)": ".ini .cfg",
}
_MARKS = {suffix: pattern for pattern, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_TEXT_NODES = ("string", "jsx_text", "heredoc")
_LONE = r"\s*(?:\.\.\.\s*|pass\s+)?(#|//|\{?/\*+|<!--|--|;)\s*(.*?)\s*(?:\*/\}?|-->)?\s*$"
_BLANKETS = (
    *("# ruff: noqa", "# flake8: noqa", "# mypy: ignore-errors", "# pylint: skip-file", "# pylint: disable=all"),
    *("# type: ignore", "// @ts-nocheck", "/* eslint-disable */", "/* istanbul ignore file */", "//nolint:all"),
    *("#![allow(warnings)]", "#![allow(clippy::all)]", '@SuppressWarnings("all")'),
)


class Comment(NamedTuple):
    mark: str
    text: str
    column: int  # of the end of its mark
    dotted: bool  # the line has an ellipsis, in the comment or before it


def lone_comment(line: str) -> Comment | None:
    """A line that holds only a comment, in the marks of any language: a model does not always use the file's own."""
    found = re.match(_LONE, line)
    return Comment(found[1], found[2], found.end(1) - 1, "..." in line or "…" in line) if found else None


def is_comment(file: File, line: int, column: int | None = None) -> bool:
    """Whether the character at this column is in a comment. Without a column: whether the line holds nothing else."""
    text = file.line(line)
    if column is not None:
        return column < len(text) and _is_comment_at(file, _offset(file, line, column))
    ends = (len(text) - len(text.lstrip()), len(text.rstrip()) - 1)
    return bool(text.strip()) and all(is_comment(file, line, end) for end in ends)


def is_code(file: File, line: int, column: int) -> bool:
    """Whether the character there is neither in a comment nor, in source code, in a string."""
    if is_comment(file, line, column):
        return False
    node = _node_at(file, _offset(file, line, column)) if file.line(line) else None
    return node is None or not any(kind in node.type for kind in _TEXT_NODES)


def silencers(file: File, lines: Iterable[int], text: str) -> list[tuple[int, str]]:
    """Those of the lines that switch a checker off for the whole file. `text` is the text of them all."""
    if "eslint-enable" in text or not any(blanket in text for blanket in _BLANKETS):
        return []
    found = ((n, line) for n in sorted(lines) if (line := file.line(n).rstrip()) in _BLANKETS)
    return [(n, line) for n, line in found if is_comment(file, n, 0) or is_code(file, n, 0)]


@per_file
def comment_lines(file: File) -> frozenset[int]:
    """The lines that hold only a comment. For a few lines, `is_comment` costs less."""
    return frozenset(line for line in range(1, len(file.lines) + 1) if is_comment(file, line))


def _offset(file: File, line: int, column: int) -> int:
    return line_starts(file)[line - 1] + len(file.line(line)[:column].encode())


def _node_at(file: File, offset: int) -> "Node | None":
    root = root_of(file)
    is_covered = root is not None and grammar_of(language_of(file)).is_code(file, offset)
    return root.named_descendant_for_byte_range(offset, offset + 1) if root and is_covered else None


def _is_comment_at(file: File, offset: int) -> bool:
    if node := _node_at(file, offset):
        return "comment" in node.type
    return bisect_right(_marked(file), offset) % 2 == 1


@per_file
def _marked(file: File) -> list[int]:
    """The start and the end of each comment, in turn."""
    pattern = _HTML if is_prose(file.path) else _MARKS.get(suffix_of(file.path), _HASH)
    return [edge for found in re.finditer(pattern, file.utf8, re.DOTALL) if found[1] for edge in found.span(1)]
