"""Turns tree-sitter nodes into terms. A language's `bodies` part says which of these handlers takes which node."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.parsing import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

Handler = Callable[["Lowering", "Node"], Term]

_DEPTH = 60  # deeper code is kept as text, so that nothing that reads terms can overflow the stack
_CONSTANTS = {"true": "true", "false": "false", "none": "null", "null": "null", "nil": "null", "undefined": "null"}
_OPERATORS = {"===": "==", "is": "==", "!==": "!=", "is not": "!=", "&&": "and", "||": "or", "!": "not"}


def table(handlers: Mapping[Handler, str], **kinds: str) -> dict[str, Handler]:
    """Handlers by node type. Each keyword names the nodes whose children are the parts of a term of that kind."""
    every = {**handlers, **{_of_kind(kind.rstrip("_")): types for kind, types in kinds.items()}}
    return {node_type: handler for handler, types in every.items() for node_type in types.split()}


def as_block(term: Term) -> Term:
    return term if term.kind == "block" else Term("block", "", (term,), term.line, term.end_line)


def children(node: "Node | None") -> list["Node"]:
    return [child for child in node.named_children if not child.is_extra or child.is_error] if node else []


def field(node: "Node", *names: str) -> "Node | None":
    return next(filter(None, map(node.child_by_field_name, names)), None)


_QUOTES = {"\\'": "'", '\\"': '"'}
_ESCAPES = _QUOTES | {"\\n": "\n", "\\t": "\t", "\\\n": ""}


class Lowering:
    """With `lazy`, a function becomes an `unread` term that says where it is, and its body costs nothing."""

    def __init__(self, handlers: Mapping[str, Handler], *, lazy: bool = False, first_line: int = 1, depth: int = 0):
        self.handlers = handlers
        self.lazy = lazy
        self.first_line = first_line
        self.depth = depth

    def term(self, node: "Node") -> Term:
        if self.depth > _DEPTH:
            return self.make(node, "other", "".join(text_of(node).split()))
        self.depth += 1
        term = self.handlers.get(node.type, other)(self, node)
        self.depth -= 1
        return term

    def make(self, node: "Node", kind: str, text: str = "", parts: Iterable[Term] = ()) -> Term:
        first = self.first_line
        return tuple.__new__(Term, (kind, text, tuple(parts), node.start_point[0] + first, node.end_point[0] + first))

    def terms(self, nodes: Iterable["Node | None"]) -> list[Term]:
        return [self.term(node) for node in nodes if node is not None]

    def block(self, node: "Node | None", owner: "Node") -> Term:
        return self.make(owner, "block") if node is None else as_block(self.term(node))

    def read_function(self, node: "Node") -> Term:
        body, given = node.child_by_field_name("body"), field(node, "parameters", "parameter")
        block = self.term(body) if body else self.make(node, "block")
        if block.kind != "block":
            block = as_block(block._replace(kind="return", text="", parts=(block,)))
        listed = self.terms([given] if given and not given.child_count else children(given))
        parameters = [inner for term in listed for inner in as_block(term).parts if term.kind != "pass"]
        return self.make(node, "function", text_of(node.child_by_field_name("name")), [block, *parameters])


def _of_kind(kind: str) -> Handler:
    def handler(to: Lowering, node: "Node") -> Term:
        parts = to.terms(children(node)) if kind != "pass" else []
        if kind == "block":
            parts = [inner for part in parts for inner in as_block(part).parts]
        fits = len(parts) == {"pair": 2, "index": 2, "spread": 1}.get(kind, len(parts))
        return to.make(node, kind, "", parts) if fits else to.make(node, "other", node.type, parts)

    return handler


def other(to: Lowering, node: "Node") -> Term:
    parts = children(node)
    return to.make(node, "other", node.type, to.terms(parts)) if parts else name(to, node)


def wrapper(to: Lowering, node: "Node") -> Term:
    """A node that stands for its first child."""
    parts = children(node)
    return to.term(parts[0]) if parts else name(to, node)


def awaited(to: Lowering, node: "Node") -> Term:
    term = wrapper(to, node)
    return term._replace(text="await") if term.kind == "call" else term


def values(to: Lowering, node: "Node") -> Term:
    """One value, or a list of several."""
    parts = to.terms(children(node))
    return parts[0] if len(parts) == 1 else to.make(node, "list", "", parts)


def statements(to: Lowering, node: "Node") -> Term:
    """One statement, or a block of several."""
    parts = to.terms(children(node))
    return parts[0] if len(parts) == 1 else to.make(node, "block", "", parts)


def name(to: Lowering, node: "Node") -> Term:
    text = text_of(node)
    constant = _CONSTANTS.get(text.lower()) if node.type != "identifier" or text == "None" else None
    if constant and not node.type.endswith("_identifier"):
        return to.make(node, "constant", constant)
    return to.make(node, "name", text)


def named(to: Lowering, node: "Node") -> Term:
    """A parameter that comes with a type or a default."""
    target, default = field(node, "name", "pattern", "left") or next(iter(children(node)), None), field(node, "value")
    term = to.term(target) if target else name(to, node)
    return to.make(node, "assign", "", [term, to.term(default)]) if default else term


def string(to: Lowering, node: "Node") -> Term:
    """A line end, a tab or a quote is the same whether it is escaped or written out."""
    spelled = text_of(node)
    text = spelled.lstrip("rRbBuUfF").strip("#")
    quotes = 3 if len(text) >= 6 and text[:3] in ('"""', "'''") else 1
    escapes = _QUOTES if "r" in spelled.partition(text[:1] or '"')[0].lower() else _ESCAPES
    if "\\" in (text := text[quotes:-quotes]):
        text = re.sub(r"(?s)\\.", lambda m: escapes.get(m[0], m[0]), text)
    return to.make(node, "string", text)


def template(hole: str) -> Handler:
    """A string in which nodes of the type `hole` hold expressions."""

    def handler(to: Lowering, node: "Node") -> Term:
        pieces = [child for child in node.named_children if not child.type.endswith(("_start", "_end"))]
        if all(piece.type != hole for piece in pieces):
            return string(to, node)
        parts = [wrapper(to, part) if part.type == hole else to.make(part, "string", text_of(part)) for part in pieces]
        return to.make(node, "template", "", parts)

    return handler


def number(to: Lowering, node: "Node") -> Term:
    text = text_of(node).lower().replace("_", "")
    if not text.startswith("0x"):
        text = text.partition("u")[0].partition("i")[0].partition("f")[0].rstrip("ldn")
        if "." in text and "e" not in text:
            text = ("0" + text if text[0] == "." else text).rstrip("0").rstrip(".")
    return to.make(node, "number", text)


def member(to: Lowering, node: "Node") -> Term:
    parts = children(node)
    if len(parts) < 2:
        return to.make(node, "name", text_of(node))
    return to.make(node, "member", text_of(parts[-1]), [to.term(parts[0])])


def call(to: Lowering, node: "Node") -> Term:
    target = field(node, "function", "constructor", "name", "type")
    if target is None:
        return other(to, node)
    callee = to.term(target)
    if receiver := node.child_by_field_name("object"):
        callee = to.make(node, "member", callee.text, [to.term(receiver)])
    given = node.child_by_field_name("arguments")
    listed = given is not None and given.type.endswith(("arguments", "argument_list"))
    return to.make(node, "call", "", [callee, *to.terms(children(given) if listed else [given])])


def keyword(to: Lowering, node: "Node") -> Term:
    parts = children(node)
    return to.make(node, "keyword", text_of(parts[0]), [to.term(parts[-1])])


def entry(to: Lowering, node: "Node") -> Term:
    """A field and its value. A name that stands alone is both."""
    parts = to.terms(children(node)) or [name(to, node)]
    key = parts[0]._replace(kind="key") if parts[0].kind == "name" else parts[0]
    return to.make(node, "pair", "", [key, parts[-1]])


def _signs(node: "Node") -> str:
    return " ".join(" ".join(text_of(child).split()) for child in node.children if not child.is_named)


def operator(to: Lowering, node: "Node") -> Term:
    sign = _signs(node)
    sign, parts = _OPERATORS.get(sign, sign), to.terms(children(node))
    if not parts:
        return name(to, node)
    if len(parts) == 1 and sign in ("&", "*"):
        return parts[0]
    if len(parts) == 1 and sign == "-" and parts[0].kind == "number":
        return to.make(node, "number", "-" + parts[0].text)
    return to.make(node, "op", sign, parts)


def assign(to: Lowering, node: "Node") -> Term:
    """`a = b`, `a += b` and `a++`."""
    target, value = field(node, "left", "name", "pattern"), field(node, "right", "value")
    sign = text_of(field(node, "operator")) or _signs(node)
    if sign in ("++", "--"):
        return to.make(node, "assign", sign[0], [wrapper(to, node), to.make(node, "number", "1")])
    if target is None or value is None:
        return declare(to, node) if target else other(to, node)
    operation = sign.removesuffix("=") if ":" not in sign else ""
    return to.make(node, "assign", _OPERATORS.get(operation, operation), to.terms([target, value]))


def declare(to: Lowering, node: "Node") -> Term:
    """A new variable. One without a value stands for itself."""
    target = field(node, "left", "name", "pattern", "property") or node.children[min(1, node.child_count - 1)]
    return to.make(node, "assign", "declare", to.terms([target, field(node, "right", "value") or target]))


def function(to: Lowering, node: "Node") -> Term:
    if not to.lazy:
        return to.read_function(node)
    where = to.make(node, "string", f"{node.start_byte} {node.end_byte}")
    return to.make(node, "unread", text_of(node.child_by_field_name("name")), [where])


def branch(to: Lowering, node: "Node") -> Term:
    condition = node.child_by_field_name("condition")
    if condition is None:
        return other(to, node)
    otherwise: list[Term] = []
    for alternative in reversed(to.terms(node.children_by_field_name("alternative"))):  # some grammars list each `elif`
        otherwise = [as_block(alternative.with_parts((*alternative.parts, *otherwise)))]
    term = to.make(node, "if", "", [to.term(condition), to.block(field(node, "consequence"), node), *otherwise])
    first = node.child_by_field_name("initializer")
    return to.make(node, "block", "", [to.term(first), term]) if first else term


def conditional(to: Lowering, node: "Node") -> Term:
    """`a ? b : c`, or `b if a else c` where the grammar names no condition."""
    parts = to.terms(children(node))
    if len(parts) != 3:
        return to.make(node, "other", node.type, parts)
    condition, then = parts[:2] if field(node, "condition") else parts[1::-1]
    return to.make(node, "if", "", [condition, as_block(then), as_block(parts[2])])


def switch(to: Lowering, node: "Node") -> Term:
    subject = field(node, "subject", "value", "condition")
    cases = [_case(to, child) for child in children(node.child_by_field_name("body") or node) if child != subject]
    return to.make(node, "switch", "", [to.term(subject) if subject else to.make(node, "pass"), *cases])


def _case(to: Lowering, node: "Node") -> Term:
    parts = to.terms(children(node))
    labels = [] if "default" in node.type else parts[:1]
    rest = [inner for part in parts[len(labels) :] for inner in as_block(part).parts]
    return to.make(node, "case", "", [to.make(node, "list", "", labels), to.make(node, "block", "", rest)])


def attempt(to: Lowering, node: "Node") -> Term:
    body = node.child_by_field_name("body")
    parts = [to.block(body, node)]
    for clause in (child for child in children(node) if child != body):
        term, word = to.term(clause), text_of(clause.child(0))
        parts.append(as_block(term)._replace(text=word) if word in ("else", "finally") else term)
    return to.make(node, "try", "", parts)


def catch(to: Lowering, node: "Node") -> Term:
    *header, body = children(node) or [node]
    words = [inner for term in to.terms(header) for inner in term.walk() if inner.kind in ("name", "member")]
    types = sorted({word.text for word in words if word.text[:1].isupper()})
    bound = [word for word in words[-1:] if word.kind == "name" and not word.text[:1].isupper()]
    return to.make(node, "catch", " ".join(types), [to.block(None if body == node else body, node), *bound])


def each(to: Lowering, node: "Node") -> Term:
    header = to.terms([field(node, "left", "pattern", "name"), field(node, "right", "value")])
    body = to.block(node.child_by_field_name("body"), node)
    return to.make(node, "loop", "each", [*header, body]) if len(header) == 2 else other(to, node)


def repeat(to: Lowering, node: "Node", header: "Node | None" = None) -> Term:
    """`while`, and the `for` that has a start, a condition and a step."""
    header = header or node
    condition, step = field(header, "condition"), field(header, "increment", "update")
    parts = [to.term(condition) if condition else to.make(node, "constant", "true"), to.block(step, node)]
    loop = to.make(node, "loop", "while", [*parts, to.block(node.child_by_field_name("body"), node)])
    start = field(header, "initializer", "init")
    return to.make(node, "block", "", [*to.block(start, node).parts, loop]) if start else loop
