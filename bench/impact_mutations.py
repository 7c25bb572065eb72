"""Mutations of definitions that leave their users behind. Each keeps every line where it was.

They are found with the parser alone, and share no code with what they measure.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from reviewgate.languages.parsing import parser

FUNCTIONS = {"function_definition", "function_declaration", "method_definition", "method_signature"}
TYPES = {"class_definition", "class_declaration", "abstract_class_declaration", "interface_declaration"}
OTHERS = {"type_alias_declaration", "enum_declaration", "variable_declarator", "assignment", "public_field_definition"}
WRAPPERS = {"decorated_definition", "export_statement", "expression_statement", "lexical_declaration"}
CONSTRUCTORS = (b"__init__", b"constructor")


class Mutation(NamedTuple):
    path: Path
    kind: str
    name: str
    member: bool = False
    edits: tuple[tuple[int, int, bytes], ...] = ()  # none: the file is renamed
    ignored: range = range(0)  # lines of its own body, which the mutation leaves unfinished

    def apply(self) -> None:
        data = self.path.read_bytes()
        for start, end, text in sorted(self.edits, reverse=True):
            data = data[:start] + text + data[end:]
        self.path.write_bytes(data)
        if not self.edits:
            self.path.rename(self.path.with_stem(self.path.stem + "_moved"))


def mutations(path: Path) -> Iterator[Mutation]:
    root = parser("python" if path.suffix == ".py" else "typescript").parse(path.read_bytes()).root_node
    if path.stem not in ("__init__", "__main__", "index") and not path.stem.endswith(".d"):
        yield Mutation(path, "module renamed", path.stem)
    yield from _in_block(path, root, member=False)


def _in_block(path: Path, block: Node, *, member: bool) -> Iterator[Mutation]:
    by_name: dict[bytes, list[Node]] = {}
    for node in _declarations(block):
        title = _title(node)
        if title is not None and title.type.endswith("identifier"):
            by_name.setdefault(title.text, []).append(node)
    for name, nodes in by_name.items():
        node = nodes[0]
        if not name.startswith(b"__") and name not in CONSTRUCTORS:
            edits = tuple((_title(each).end_byte, _title(each).end_byte, b"_v2") for each in nodes)
            yield Mutation(path, "renamed", name.decode(), member, edits)
        is_called = not name.startswith(b"__") or name in CONSTRUCTORS
        if len(nodes) == 1 and node.type in FUNCTIONS and is_called and not _is_accessor(node):
            yield from _of_signature(path, node, name.decode(), member=member and name not in CONSTRUCTORS)
        if node.type in TYPES and not member:
            yield from _new_duty(path, node, name.decode())
            yield from _in_block(path, node.child_by_field_name("body"), member=True)


def _declarations(block: Node) -> Iterator[Node]:
    for node in block.named_children:
        if node.type in WRAPPERS:
            yield from _declarations(node)
        elif node.type in FUNCTIONS | TYPES | OTHERS | {"function_signature"}:
            yield node


def _title(node: Node) -> Node | None:
    return node.child_by_field_name("name") or node.child_by_field_name("left")


def _is_accessor(function: Node) -> bool:
    head = function.parent.text[: function.start_byte - function.parent.start_byte]
    is_property = function.parent.type == "decorated_definition" and b"property" in head
    return is_property or any(child.type in ("get", "set") for child in function.children)


def _of_signature(path: Path, function: Node, name: str, *, member: bool) -> Iterator[Mutation]:
    listed = function.child_by_field_name("parameters")
    given = [node for node in listed.named_children if node.type != "comment"]
    own = [node for node in given if node.text.partition(b":")[0] not in (b"self", b"cls", b"this")]
    if any(node.text.startswith((b"*", b"/", b"...")) for node in given):
        return
    body = range(function.start_point[0] + 2, function.end_point[0] + 2)
    python, end = path.suffix == ".py", given[-1].end_byte if given else listed.start_byte + 1
    if python or not any(node.type == "optional_parameter" or node.child_by_field_name("value") for node in given):
        added = (b", " if given else b"") + (b"*, extra: int" if python else b"extra: number")
        yield Mutation(path, "parameter required", name, member, ((end, end, added),))
    if (
        own
        and b"\n" not in own[-1].text
        and not own[-1].text.startswith((b"private", b"public", b"protected", b"read"))
    ):
        last = own[-1]
        stop = last.next_sibling.end_byte if last.next_sibling.type == "," else last.end_byte
        yield Mutation(path, "parameter removed", name, member, ((last.start_byte, stop, b""),), body)
    if own and python:
        last = own[-1]
        yield Mutation(path, "parameter renamed", name, member, ((last.start_byte, last.start_byte, b"new_"),), body)
        yield Mutation(path, "made keyword-only", name, member, ((last.start_byte, last.start_byte, b"*, "),))


def _new_duty(path: Path, type: Node, name: str) -> Iterator[Mutation]:
    body = type.child_by_field_name("body")
    if type.type in ("interface_declaration", "abstract_class_declaration"):
        added = b" extra(): void;" if type.type == "interface_declaration" else b" abstract extra(): void;"
        yield Mutation(path, "member required", name, True, ((body.start_byte + 1, body.start_byte + 1, added),))
    elif type.type == "class_definition" and (
        b"@dataclass" in type.parent.text[:40] or b"NamedTuple)" in type.text[:80]
    ):
        fields = [node for node in _declarations(body) if node.child_by_field_name("type")]
        if fields:
            start = fields[0].start_byte
            yield Mutation(path, "field required", name, False, ((start, start, b"extra: int; "),))
