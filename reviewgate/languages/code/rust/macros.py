"""As much of Rust's macros as can be read without expanding them."""

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from reviewgate.languages.code.nodes import definition, field, first, parts, qualify, type_of
from reviewgate.languages.facts import Definition, Kind
from reviewgate.languages.occurrences import occurrences
from reviewgate.languages.parsing import line_of, parser, root_of, text_of
from reviewgate.model.tree import File

if TYPE_CHECKING:
    from tree_sitter import Node

# Each is matched against the few bytes around a `!`, which is far quicker than a search of the whole source.
_TAKES_EXPRESSIONS = re.compile(
    rb"(?<![\w:$])(?:vec!(?=\[)|(?:e?print(?:ln)?|write(?:ln)?|format|format_args|(?:debug_)?assert(?:_eq|_ne)?|panic"
    rb"|unreachable|todo|dbg|bail|ensure|anyhow)!(?=\())|(?<![\w$])(?:trace|debug|info|warn|error)!(?=\(\s*\")"
)
_LONGEST = len("debug_assert_eq")
# Whatever these define is spelled out in their arguments.
_TRANSPARENT = ("lazy_static", "thread_local", "bitflags", "cfg_if", "pin_project", "compile_error")


def with_arguments_parsed(source: bytes, root: "Node") -> "Node":
    """The tree in which well-known macros are plain calls and arrays, with every offset where it was."""
    plain = bytearray(source)
    for mark in re.finditer(rb'!(?:\[|\(\s*"?)', source):
        for macro in _TAKES_EXPRESSIONS.finditer(source, max(mark.start() - _LONGEST, 0), mark.end()):
            plain[macro.start() : macro.end()] = (b" " if macro[0] == b"vec!" else b"_") * len(macro[0])
    reparsed = parser("rust").parse(bytes(plain)).root_node if plain != source else root
    return root if reparsed.has_error and not root.has_error else reparsed


def invocations(body: "Node | None") -> list["Node"]:
    """The macros that are invoked among the items of a file, module or `impl`."""
    items = (first(item) if item.type == "expression_statement" else item for item in parts(body))
    return [item for item in items if item is not None and item.type == "macro_invocation"]


def definitions_of(file: File, names: Collection[str]) -> Iterator[tuple[str, int]]:
    """Each macro of one of these names that the file defines, at any depth, with its line."""
    root = root_of(file) if b"macro_rules" in file.utf8 else None
    for name, _, node in occurrences(file.utf8, root, names) if root else ():
        if type_of(node.parent) == "macro_definition":
            yield name, line_of(node)


def macro_name(invocation: "Node") -> str:
    return text_of(field(invocation, "macro")).rpartition("::")[2]


def may_define_anything(body: "Node | None", root: "Node") -> bool:
    """Whether a macro is invoked here whose text is not in this file."""
    names = {macro_name(invocation) for invocation in invocations(body)}.difference(_TRANSPARENT)
    return bool(names and names - {text_of(field(item, "name")) for item in parts(root, "macro_definition")})


def words(node: "Node") -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", text_of(node)))


def possible_definitions(root: "Node") -> Iterator[Definition]:
    """Every name that an invoked macro may define: those in its arguments and in its rules."""
    rules = {text_of(field(item, "name")): item for item in parts(root, "macro_definition")}
    bodies: list[tuple[str, Node | None]] = [("", root)]
    for scope, body in bodies:  # grows as inline modules are found
        bodies += [(qualify(scope, text_of(field(m, "name"))), field(m, "body")) for m in parts(body, "mod_item")]
        for invocation in invocations(body):
            rule = rules.get(macro_name(invocation))
            for word in words(invocation) | (words(rule) if rule else set()):
                yield definition(invocation, None, qualify(scope, word), Kind.VARIABLE)
