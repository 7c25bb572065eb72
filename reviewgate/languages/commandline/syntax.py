"""What the readers share: calls and string literals, which look much alike in every grammar."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from reviewgate.languages.parsing import line_of, text_of

_STRINGS = (
    "string",
    "template_string",
    "interpreted_string_literal",
    "raw_string_literal",
    "string_literal",
    "char_literal",
)
_COMPUTED = ("interpolation", "template_substitution")


class Call(NamedTuple):
    name: str  # the last part of what is called
    receiver: Node | None
    arguments: list[Node]
    keywords: dict[str, Node]
    node: Node

    @property
    def line(self) -> int:
        """That of its arguments: in a chain of calls, every call starts where the chain does."""
        return line_of(self.arguments[0] if self.arguments else self.node)

    @property
    def first(self) -> str | None:
        return literal(self.arguments[0]) if self.arguments else None


def walk(root: Node, *types: str) -> Iterator[Node]:
    """The nodes of these types, in the order of the text."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.type in types:
            yield node
        stack += reversed(node.named_children)


def as_call(node: Node | None) -> Call | None:
    if node is None or node.type not in ("call", "call_expression", "new_expression"):
        return None
    function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    parts = function.named_children if function else []
    listed = node.child_by_field_name("arguments")
    given = [child for child in (listed.named_children if listed else ()) if "comment" not in child.type]
    keywords = {
        text_of(child.named_children[0]): child.named_children[-1]
        for child in given
        if child.type == "keyword_argument"
    }
    arguments = [child for child in given if child.type != "keyword_argument"]
    return Call(
        text_of(parts[-1] if parts else function), parts[0] if len(parts) > 1 else None, arguments, keywords, node
    )


def calls(root: Node) -> list[Call]:
    """Every call, in the order in which they end: the links of a chain come first to last."""
    nodes = sorted(walk(root, "call", "call_expression", "new_expression"), key=lambda node: node.end_byte)
    return [call for node in nodes if (call := as_call(node))]


def literal(node: Node | None) -> str | None:
    """The value of a plain string literal."""
    if node is None or node.type not in _STRINGS or any(child.type in _COMPUTED for child in node.named_children):
        return None
    return re.sub(r"^[a-zA-Z]{0,2}(?=[\"'])", "", text_of(node)).strip("\"'`")


def literals(node: Node | None) -> list[str]:
    return [value for found in (walk(node, *_STRINGS) if node else ()) if (value := literal(found))]


def assigned_name(node: Node) -> str:
    """The variable to which the value of `node` is given, if any."""
    parent = node.parent
    while parent and parent.type in ("unary_expression", "expression_list"):
        parent = parent.parent
    kinds = ("assignment", "variable_declarator", "var_spec", "short_var_declaration", "assignment_statement")
    return text_of(parent.named_children[0]) if parent and parent.type in kinds else ""


def kebab(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name).replace("_", "-").strip("-").lower()


def dashed(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name}"
