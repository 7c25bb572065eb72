"""The uses of given names in a Python file."""

import builtins
import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from reviewgate.languages.code.nodes import field, head, parts
from reviewgate.languages.code.python.definitions import IMPORT_FAILURES, caught_by, imports_in
from reviewgate.languages.code.python.results import result_of
from reviewgate.languages.code.python.scopes import IMPORTS, Scopes, binder_of
from reviewgate.languages.code.python.strings import named_in_string
from reviewgate.languages.code.python.syntax import arguments, dotted, expression, last_name
from reviewgate.languages.expressions import Arguments, Op, Reference, Role, module
from reviewgate.languages.occurrences import Lines, enclosing, occurrences
from reviewgate.languages.parsing import end_line_of, line_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_CALL_FAILURES = frozenset({"TypeError"})
_USE_FAILURES = frozenset({"AttributeError", "NameError"})
_CONDITIONALS = ("if_statement", "elif_clause", "conditional_expression", "boolean_operator", "while_statement")


def references(source: bytes, root: "Node", names: Collection[str], lines: Lines) -> Iterator[Reference]:
    scopes = Scopes(source, root)
    for word, offset, node in occurrences(source, root, {*names, *_local_aliases(source, names)}, lines):
        if node.type == "string_content":
            yield from named_in_string(node, word, offset, scopes)
        elif node.type == "identifier" and (parent := node.parent):
            is_listed = parent.type in ("dotted_name", "aliased_import")
            found = _in_dotted_name(node, parent, scopes) if is_listed else _use(node, parent, scopes)
            if found:
                yield found._replace(offset=offset)


def is_in_lazy_annotation(root: "Node", offset: int) -> bool:
    """Whether it is quoted, that of a function's own variable, or in a module that postpones its annotations."""
    node = root.named_descendant_for_byte_range(offset, offset + 1)
    around = [up for up, _ in enclosing(node)] if node else []
    outer = next((up.parent for up in reversed(around) if up.type == "type"), None)
    if node is None or outer is None:
        return False
    scope = next((up for up in around if up.type in ("function_definition", "class_definition")), root)
    is_local = outer.type == "assignment" and scope.type == "function_definition"
    futures = (text_of(name) for statement in parts(root, "future_import_statement") for name in parts(statement))
    return is_local or node.type == "string_content" or "annotations" in futures


def _local_aliases(source: bytes, names: Collection[str]) -> Iterator[str]:
    """`draw` in `draw = canvas.draw_line`, when `draw_line` is among the names."""
    found = re.findall(rb"\n +(\w+) = (?:[\w.]*\.)?(\w+)(?=\n)", source)
    return (alias.decode() for alias, name in found if name.decode() in names)


def _in_dotted_name(node: "Node", parent: "Node", scopes: Scopes) -> Reference | None:
    line = line_of(node)
    statement = next((up for up, _ in enclosing(node) if up.type in IMPORTS or up.type == "case_clause"), None)
    if statement is None or parent.type == "aliased_import":
        return None
    steps = [text_of(step) for step in parts(parent) if step.start_byte <= node.start_byte]
    if statement.type == "case_clause":
        return None if binder_of(node) else Reference(dotted(scopes.lookup(parts(parent)[0]), steps[1:]), line, line)
    guarded = _is_guarded(statement, IMPORT_FAILURES)
    for item, imported in imports_in(statement):
        if node.end_byte <= item.end_byte:
            target = imported.target if node.start_byte >= item.start_byte else module(imported.module)
            return Reference(target, line, line, Role.IMPORT, guarded=guarded)
    return None


def _use(node: "Node", parent: "Node", scopes: Scopes) -> Reference | None:
    if parent.type in ("keyword_argument", "keyword_pattern") and head(parent) == node:
        return (
            _replaced_field(node, parent, scopes) if parent.type == "keyword_argument" else _matched_field(node, scopes)
        )
    whole = parent if parent.type == "attribute" and field(parent, "attribute") == node else node
    binder, line = binder_of(whole), line_of(node)
    is_written = binder is not None and binder.type != "augmented_assignment"
    if is_written and whole == node:
        return None
    expr = expression(whole, scopes.lookup)
    if whole == node and expr.op not in (Op.NAME, Op.MEMBER, Op.OWN):
        return None  # a local variable
    if is_written:
        return Reference(expr, line, line, Role.WRITE)
    guarded = _is_guarded(whole, _USE_FAILURES) or _is_probed(whole, text_of(node))
    if whole.parent is not None and whole.parent.type == "subscript" and text_of(node)[:1].isupper():
        whole = whole.parent if head(whole.parent) == whole and expr.op is Op.NAME else whole  # `Box[int](...)`
    call = whole.parent
    if call is not None and call.type == "call" and field(call, "function") == whole:
        given = arguments(field(call, "arguments"))
        if expr.name == "__new__" and expr.of and expr.of.op is Op.SUPER:
            given = given._replace(positional=given.positional[1:])  # it is static, and is handed its class
        guarded = guarded or _is_guarded(call, _CALL_FAILURES) or _is_refused(call, expr.name, given)
        role = Role.ALIAS if whole == node and expr.op is not Op.NAME else Role.USE
        return Reference(expr, line, end_line_of(call), role, given, result_of(call, scopes), guarded)
    if whole == node and expr.op is not Op.NAME:
        return None  # a local alias: what is stale is the statement that binds it
    return Reference(expr, line, line, arguments=_implied_call(whole), guarded=guarded)


def _matched_field(keyword: "Node", scopes: Scopes) -> Reference | None:
    """`case Order(urgent=True)` reads a field, and never matches without it."""
    pattern = next((up for up, _ in enclosing(keyword) if up.type == "class_pattern"), None)
    if not (steps := parts(head(pattern))):
        return None
    type, line = dotted(scopes.lookup(steps[0]), [text_of(step) for step in steps[1:]]), line_of(keyword)
    return Reference(type.instance().member(text_of(keyword)), line, line)


def _replaced_field(keyword: "Node", argument: "Node", scopes: Scopes) -> Reference | None:
    """`replace(record, field=...)` and `record._replace(field=...)` name a field."""
    listed = argument.parent
    function = field(listed.parent, "function") if listed else None
    if text_of(function) in ("replace", "dataclasses.replace") and b"dataclasses" in scopes.source:
        record = next(iter(parts(listed)), None)
    elif last_name(function) == "_replace":
        record = field(function, "object")
    else:
        return None
    line = line_of(keyword)
    return Reference(expression(record, scopes.lookup).member(text_of(keyword)), line, line)


def _implied_call(node: "Node") -> Arguments | None:
    """`@decorator` calls it with the function, and `partial(f, ...)` with at least these arguments."""
    parent = node.parent
    if parent is not None and parent.type == "decorator":
        return Arguments(("function",))
    if parent is not None and parent.type == "argument_list" and last_name(parent.parent) == "partial":
        given = arguments(parent)
        if parts(parent)[0] == node:
            return Arguments(given.positional[1:], given.keywords, spread=True, spread_keywords=True)
    return None


def _is_guarded(node: "Node", failures: frozenset[str]) -> bool:
    for parent, child in enclosing(node):
        if parent.type == "function_definition":
            break
        is_body = parent.type in ("try_statement", "with_statement") and field(parent, "body") == child
        if is_body and not failures.isdisjoint(caught_by(parent)):
            return True
        if parent.type == "except_clause" and re.search(r"ImportError|ModuleNotFound|AttributeError", _heading(parent)):
            return True  # the fallback for another version
    return False


def _is_refused(call: "Node", name: str, given: Arguments) -> bool:
    """Whether a test expects a class to refuse its fields. A model does so with an error of its library's."""
    if given.positional or not name[:1].isupper():
        return False
    around = next((up for up, _ in enclosing(call) if up.type in ("with_statement", "function_definition")), None)
    return any(word[0].isupper() and not hasattr(builtins, word) for word in (caught_by(around) if around else ()))


def _is_probed(node: "Node", word: str) -> bool:
    """Whether the function that holds the use first asks `hasattr` about the name."""
    outer = next((up for up, _ in enclosing(node) if up.type in ("function_definition", "module")), node)
    before = (outer.text or b"")[: node.end_byte - outer.start_byte + 200] if outer.type != "module" else None
    if before is None:
        before = b"".join(up.text or b"" for up, _ in enclosing(node) if up.type in _CONDITIONALS)
    return word.encode() in re.findall(rb"attr\((?:(?<=hasattr\()|(?<=getattr\())[^()]*?, *[\"'](\w+)", before)


def _heading(clause: "Node") -> str:
    return text_of(clause).partition(":")[0]
