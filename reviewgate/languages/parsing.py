"""A source file's tree-sitter tree."""

import re
from array import array
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from reviewgate.languages.parts import Part
from reviewgate.model.change import edit_of
from reviewgate.model.filetypes import language_of
from reviewgate.model.limits import MIB, PARSE_BYTES, PARSE_LINES
from reviewgate.model.resources import compiled_part
from reviewgate.model.tree import File, Unchecked, per_file

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Parser, Tree

_ROUNDS = 3  # of respelling, since one error may hide the next
_LONG, _MOST_HUNKS, _MOST_HALVES = 3000, 100, 16
_halves: "dict[tuple[File, str], Tree]" = {}  # the latest trees of edits whose other side is not parsed yet


class Grammar:
    """How a language's files are parsed, where that is more than handing each to the grammar of its name."""

    def __init__(self, respellings: Mapping[bytes, bytes] | None = None) -> None:
        """`respellings` has a pattern for each form that the grammar misreads, and what fills its group."""
        self._respellings = respellings or {}

    def wheel(self, language: str) -> tuple[str, str]:
        """The module and the function that give a grammar."""
        return f"tree_sitter_{language}", "language"

    def parse(self, file: File, language: str) -> "Node | Unchecked":
        """A tree whose byte offsets index `file.utf8`."""
        root = _parsed(file, language).root_node
        text, tree, parsed = bytearray(file.utf8 if root.has_error else b""), root, file.utf8
        for _ in range(_ROUNDS):
            if not tree.has_error:
                return tree
            self.respell(text, tree)
            if text == parsed:
                break
            tree = parser(language).parse(parsed := bytes(text)).root_node
        return root if tree.has_error else tree

    def respell(self, text: bytearray, tree: "Node") -> None:
        """Put what the grammar misread in words that it knows, at the same offsets."""
        for pattern, filler in self._respellings.items():
            for found in re.finditer(pattern, bytes(text)):
                text[found.start(1) : found.end(1)] = (filler * len(found[1]))[: len(found[1])]

    def is_code(self, file: File, offset: int) -> bool:
        """Whether the tree covers this offset. It does not cover the markup around an embedded script."""
        return True


_GRAMMAR = Part[Grammar]("grammar")


def grammar_of(language: str | None) -> Grammar:
    return _GRAMMAR.named(language) or Grammar()


@cache
def grammar(language: str) -> "Language":
    from tree_sitter import Language

    module, function = grammar_of(language).wheel(language)
    return Language(getattr(compiled_part(module), function)())


@cache
def parser(language: str) -> "Parser":
    from tree_sitter import Parser

    return Parser(grammar(language))


def _parsed(file: File, language: str) -> "Tree":
    """Where the other side of an edit is at hand, this one is made from its tree, in a fraction of the time."""
    edit = edit_of(file) if len(file.utf8) > _LONG else None
    other = edit and (edit.new if file is edit.old else edit.old)
    known = _halves.pop((other, language), None) if other else None
    if edit and other and known and len(edit.hunks) <= _MOST_HUNKS:
        spans = [(hunk.new, hunk.old) if file is edit.old else (hunk.old, hunk.new) for hunk in edit.hunks]
        tree = parser(language).parse(file.utf8, _edited(known.copy(), other, file, spans))
        if not tree.root_node.has_error:  # what is made of an error depends on where the parser started
            return tree
    tree = parser(language).parse(file.utf8)
    if other and not tree.root_node.has_error and file.utf8.endswith(b"\n") and other.utf8.endswith(b"\n"):
        _halves[file, language] = tree
        if len(_halves) > _MOST_HALVES:
            _halves.pop(next(iter(_halves)), None)
    return tree


def _edited(tree: "Tree", source: File, target: File, spans: list[tuple[range, range]]) -> "Tree":
    was, now = line_starts(source), line_starts(target)
    for lost, gained in reversed(spans):
        row, end_row, size = lost.start - 1, lost.stop - 1, now[gained.stop - 1] - now[gained.start - 1]
        tree.edit(was[row], was[end_row], was[row] + size, (row, 0), (end_row, 0), (row + len(gained), 0))
    return tree


@per_file
def line_starts(file: File) -> Sequence[int]:
    """The offset of each line in `file.utf8`."""
    return array("L", accumulate((len(line) + 1 for line in file.utf8.split(b"\n")), initial=0))


@lru_cache(maxsize=64)  # a tree takes some 30 times its source's memory: keep facts, not trees
def syntax_tree(file: File) -> "Node | Unchecked":
    """The root node, which may hold ERROR nodes. Its byte offsets index `file.utf8`."""
    language = language_of(file)
    if language is None:
        return Unchecked(file.path, "no parser for this kind of file", text=False)
    return file.problem or too_large(file) or grammar_of(language).parse(file, language)


@per_file
def too_large(file: File) -> Unchecked | None:
    if len(file.utf8) > PARSE_BYTES:
        return Unchecked(file.path, f"too large to parse (over {PARSE_BYTES // MIB} MiB)")
    if len(file.utf8) > PARSE_LINES and language_of(file) and file.utf8.count(b"\n") > PARSE_LINES:
        return Unchecked(file.path, f"too large to parse (over {PARSE_LINES:,} lines)")
    return None


def root_of(file: File) -> "Node | None":
    """`syntax_tree`, for a caller to whom an unreadable file simply says nothing."""
    root = syntax_tree(file)
    return None if isinstance(root, Unchecked) else root


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node is not None else ""


def line_of(node: "Node") -> int:
    return node.start_point[0] + 1


def end_line_of(node: "Node") -> int:
    return node.end_point[0] + 1
