"""The functions of a file, with the classes, modules and suites around them. Bodies are read on first use."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from reviewgate.languages.behaviour.bodies import BODIES, Bodies
from reviewgate.languages.behaviour.lowering import Lowering, as_block, children, field
from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.parsing import end_line_of, line_of, root_of, text_of
from reviewgate.model.tree import File, per_file

if TYPE_CHECKING:
    from tree_sitter import Node

Span = tuple[int, int]


class Scope(NamedTuple):
    """A class, module, `impl` block, Go receiver or `describe` block."""

    name: str
    header: str  # what stands before the body: bases, traits, modifiers
    marks: tuple[Term, ...]  # decorators, annotations and attributes; for a suite, its callee and options
    line: int
    span: Span


class Function:
    """A function or method, or a test case that a call declares, under its title."""

    def __init__(
        self, file: File, name: str, scopes: tuple[Scope, ...], node: "Node", body: "Node | None", marks: list["Node"]
    ) -> None:
        self.file = file
        self.name = name
        self.scopes = scopes
        self.is_case = False
        self.line = line_of(node.child_by_field_name("name") or node)
        self.first_line = min(line_of(part) for part in (node, *marks))
        self.end_line = end_line_of(node)
        self.span = (min(part.start_byte for part in (node, *marks)), node.end_byte)
        self.declares_a_result = node.child_by_field_name("return_type") is not None
        self._header = (node.start_byte, body.start_byte if body else node.end_byte)
        self._marks = [mark.byte_range for mark in marks]
        self._body = body.byte_range if body else None

    @property
    def qualified(self) -> str:
        return (" > " if self.is_case else ".").join([*(scope.name for scope in self.scopes), self.name])

    @property
    def source(self) -> bytes:
        """Its text, decorators included."""
        return self.file.utf8[slice(*self.span)]

    @property
    def header(self) -> str:
        return self.file.utf8[slice(*self._header)].decode(errors="replace")

    @property
    def is_conditional(self) -> bool:
        """Whether it is indented further than its scopes need, as one of the alternatives in the arms of an `if` is."""
        line = self.file.line(self.line)
        return len(line) - len(line.lstrip()) > 4 * len(self.scopes)

    @property
    def has_body(self) -> bool:
        return self._body is not None

    @property
    def statements(self) -> int:
        """How many its body has at least. This does not read them."""
        node = _node_at(self.file, self._body) if self._body else None
        return len(children(node)) if node and "block" in node.type else 1

    @cached_property
    def marks(self) -> tuple[Term, ...]:
        return tuple(_term_at(self.file, span) for span in self._marks)

    @cached_property
    def body(self) -> Term:
        """A block, without its docstring."""
        bodies = BODIES.of(self.file)
        if self._body is None or bodies is None:
            return Term("block", "", (), self.line, self.end_line)
        return bodies.without_docstring(as_block(_term_at(self.file, self._body)))

    @property
    def definition(self) -> Term:
        """The function with its parameters. Those inside it are left unread."""
        return _definition_at(self.file, self._body, of_body=True) if self._body else Term("function", "", (self.body,))


class Outline:
    """Collects the functions of a file as its language visits the nodes."""

    def __init__(self, file: File, bodies: Bodies, root: "Node") -> None:
        self.file = file
        self.bodies = bodies
        self.functions: list[Function] = []
        self._pending: list[tuple[Node, tuple[Scope, ...]]] = [(root, ())]
        while self._pending:
            parent, scopes = self._pending.pop()
            for node in parent.named_children:
                bodies.visit(node, parent, scopes, self)

    def enter(self, node: "Node", scopes: tuple[Scope, ...]) -> None:
        self._pending.append((node, scopes))

    def function(
        self, name: str, scopes: tuple[Scope, ...], node: "Node", body: "Node | None", marks: list["Node"]
    ) -> Function:
        self.functions.append(Function(self.file, name, scopes, node, body, marks))
        return self.functions[-1]

    def scope(self, name: str, node: "Node", marks: Sequence["Node"] = ()) -> Scope:
        body = node.child_by_field_name("body")
        header = self.file.utf8[node.start_byte : body.start_byte].decode(errors="replace") if body else ""
        line = line_of(field(node, "name", "type") or node)
        return Scope(name, header, tuple(map(self.bodies.lower, marks)), line, node.byte_range)


def dialect_of(file: File) -> str | None:
    """The name of the language in which the file's functions are read; None when they cannot be."""
    bodies = BODIES.of(file)
    return bodies.name if bodies else None


def _root(file: File) -> "Node | None":
    return root_of(file) if BODIES.of(file) else None


@per_file
def functions_of(file: File) -> tuple[Function, ...]:
    """In source order. A function inside another is part of that one's body."""
    bodies, root = BODIES.of(file), _root(file)
    return tuple(sorted(Outline(file, bodies, root).functions, key=lambda found: found.span)) if bodies and root else ()


@per_file
def top_level(file: File) -> Term:
    """The whole file as a block, with every function left unread."""
    bodies, root = BODIES.of(file), _root(file)
    return as_block(bodies.lower(root, lazy=True)) if bodies and root else Term("block", "")


def definition_of(file: File, unread: Term) -> Term:
    """The function that an `unread` term stands for. Those inside it are left unread."""
    start, end = unread.parts[0].text.split()
    return _definition_at(file, (int(start), int(end)))


def _definition_at(file: File, span: Span, *, of_body: bool = False) -> Term:
    if span not in file.facts:
        bodies, node = BODIES.of(file), _node_at(file, span)
        while of_body and node and node.byte_range == span:
            node = node.parent
        if not (bodies and node):
            return Term("function", "", (Term("block", ""),))
        known = file.facts.get(node.byte_range)  # a function is asked for both by its body and as a whole
        read = known or Lowering(bodies.handlers, lazy=True).read_function(node)
        file.facts[span] = file.facts[node.byte_range] = read
    term: Term = file.facts[span]
    return term


class Statement(NamedTuple):
    """A piece of a file that lies outside some of its functions."""

    text: str
    span: Span
    line: int
    reach: Span  # the node that holds it
    within: tuple[str, ...]  # the names of the classes or suites that it is a part of


def statements_around(file: File, functions: Sequence[Function]) -> Iterator[Statement]:
    """The largest pieces of the file that hold none of `functions`, comments aside."""
    pending = [(root, list(functions))] if (root := _root(file)) else []
    while pending:
        parent, spans = pending.pop()
        position, scopes = 0, spans[0].scopes if spans else ()
        for node in children(parent):
            start, end = node.byte_range
            while position < len(spans) and spans[position].span[1] <= start:
                position += 1
            last = position
            while last < len(spans) and spans[last].span[0] < end:
                last += 1
            if last == position:
                within = tuple(scope.name for scope in scopes if scope.span[0] <= start < scope.span[1])
                yield Statement(text_of(node), node.byte_range, line_of(node), parent.byte_range, within)
            elif not spans[position].span[0] <= start < end <= spans[position].span[1]:
                pending.append((node, spans[position:last]))


def meaning_of(file: File, statement: Statement) -> str:
    """A spelling of it that layout, comments, docstrings and type annotations do not alter."""

    def bare(term: Term) -> Term:
        return term.with_parts(tuple(bare(p) for p in term.parts if term.kind != "block" or p.kind != "string"))

    return str(bare(_term_at(file, statement.span)))


def names_bound(file: File, statement: Statement) -> set[str] | None:
    """The names that a statement defines or assigns. None for one that does nothing: an import, a type, a text."""
    names, pending = set(), [_term_at(file, statement.span, lazy=True)]
    if _does_nothing(pending[0]):
        return None
    while pending:
        term = pending.pop()
        if term.kind in ("block", "decorated"):
            pending += term.parts if term.kind == "block" else term.parts[:1]
        elif term.kind == "assign" and term.parts[0].kind != "member":
            names |= term.parts[0].names()
        elif term.kind in ("unread", "class") and term.text:
            names.add(term.text)
    return names


def _does_nothing(term: Term) -> bool:
    """That holds for imports under `if TYPE_CHECKING` too."""
    if term.kind == "if" and not any(term.parts[0].calls()):
        return all(_does_nothing(part) for block in term.parts[1:] for part in as_block(block).parts)
    return term.kind in ("pass", "string")


def declares(file: File, statement: Statement) -> bool:
    """Whether it makes its names anew, and assigns to none that the code around it has."""
    term = _term_at(file, statement.span, lazy=True)
    parts = term.parts if term.kind == "block" else (term,)
    return all(part.kind in ("unread", "class") or (part.kind, part.text) == ("assign", "declare") for part in parts)


def statements_holding(file: File, pattern: bytes) -> list[Term]:
    """The top-level statements, definitions aside, whose text matches `pattern`."""
    bodies, root = BODIES.of(file), _root(file) if re.search(pattern, file.utf8) else None
    if bodies is None or root is None:
        return []
    plain = [node for node in children(root) if node.type not in bodies.functions | bodies.scopes]
    terms = [bodies.lower(node) for node in plain if re.search(pattern, node.text or b"")]
    return [term for term in terms if term.kind != "decorated"]


def terms_at(file: File, line: int) -> list[Term]:
    """The terms that start on a line. Strings and comments hold none."""
    bodies, root, text = BODIES.of(file), _root(file), file.line(line)
    start, end = len(text) - len(text.lstrip()), len(text.rstrip().encode())
    node = root.named_descendant_for_point_range((line - 1, start), (line - 1, end)) if root and end else None
    if bodies is None or node is None or node.is_extra:
        return []
    # A list of arguments, or a block, is only read as part of what holds it.
    around = node.parent if node.parent and node.type not in bodies.handlers else node
    return [term for term in bodies.lower(around).walk() if term.line == line]


def is_stray(file: File, line: int, column: int) -> bool:
    """Whether the grammar has no place for the character there: it is in no string, comment or pattern."""
    root, offset = _root(file), len(file.line(line)[:column].encode())
    node = root.descendant_for_point_range((line - 1, offset), (line - 1, offset + 1)) if root else None
    return node is not None and (node.is_error or (node.parent is not None and node.parent.is_error))


def _node_at(file: File, span: Span) -> "Node | None":
    root = _root(file)
    return root.named_descendant_for_byte_range(*span) if root else None


def _term_at(file: File, span: Span, *, lazy: bool = False) -> Term:
    bodies, node = BODIES.of(file), _node_at(file, span)
    return bodies.lower(node, lazy=lazy) if bodies and node else Term("pass", "", (), 1, 1)
