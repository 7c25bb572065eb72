"""What Python code does with the result of a call, and what functions do with their arguments."""

import re
from typing import TYPE_CHECKING

from reviewgate.languages.code.nodes import field, head, type_of
from reviewgate.languages.code.python.scopes import Scopes, binder_of, scopes_of
from reviewgate.languages.code.python.syntax import last_name
from reviewgate.languages.expressions import Expr, Result, name
from reviewgate.languages.parsing import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_RUNNERS = frozenset(
    {"run", "run_until_complete", "gather", "create_task", "ensure_future", "wait_for", "wait", "shield"}
    | {"as_completed", "run_coroutine_threadsafe", "isawaitable", "iscoroutine"}
)
_CONSUMERS = frozenset(
    {"binary_operator", "unary_operator", "comparison_operator", "not_operator", "interpolation", "if_statement"}
    | {"elif_clause", "while_statement", "assert_statement", "for_statement", "for_in_clause", "list_splat"}
    | {"dictionary_splat", "augmented_assignment", "with_item", "as_pattern", "subscript", "attribute", "if_clause"}
)
_BUILTINS = frozenset({"len", "list", "dict", "set", "tuple", "int", "float", "sum", "sorted", "min", "max", "dumps"})
_CARRIERS = frozenset(
    {"parenthesized_expression", "list", "tuple", "list_comprehension", "generator_expression", "keyword_argument"}
)


def result_of(call: "Node", scopes: Scopes) -> Result:
    parent = call.parent
    while parent is not None and parent.type in _CARRIERS:
        parent = parent.parent
    target = field(parent, "left") if parent is not None and parent.type == "assignment" else None
    if target is None:
        return _direct_result(call)
    if target.type != "identifier":
        return Result.PASSED if target.type in ("attribute", "subscript") or call.parent != parent else Result.CONSUMED
    scope = next(iter(scopes_of(target)), scopes.root)
    for node in scopes.identifiers(scope, text_of(target)):
        is_label = node.parent is not None and node in (field(node.parent, "attribute"), field(node.parent, "name"))
        if node.start_byte > call.end_byte and not is_label and not binder_of(node):
            result = _direct_result(node)
            return result if call.parent == parent or result is Result.AWAITED else Result.PASSED
    return Result.PASSED


def _direct_result(node: "Node") -> Result:
    parent, carried = node.parent, False
    while parent is not None and parent.type in _CARRIERS:
        carried = carried or parent.type != "parenthesized_expression"
        parent = parent.parent
    if parent is None:
        return Result.PASSED
    if parent.type == "list_splat" and parent.parent and last_name(parent.parent.parent) in _RUNNERS:
        return Result.AWAITED
    if (
        parent.type == "await"
        or _is_asynchronous_block(parent)
        or (parent.type == "argument_list" and last_name(parent.parent) in _RUNNERS)
    ):
        return Result.AWAITED
    if carried:
        return Result.PASSED
    if parent.type in _CONSUMERS or (parent.type == "argument_list" and last_name(parent.parent) in _BUILTINS):
        return Result.PASSED if text_of(field(parent, "attribute")) in ("close", "__await__") else Result.CONSUMED
    return {"expression_statement": Result.DROPPED, "return_statement": Result.RETURNED}.get(parent.type, Result.PASSED)


def _is_asynchronous_block(holder: "Node") -> bool:
    """`async for` and `async with` take the place of `await`."""
    block: Node | None = holder
    while block is not None and block.type in ("as_pattern", "with_item", "with_clause"):
        block = block.parent
    return type_of(block) in ("for_statement", "for_in_clause", "with_statement") and type_of(head(block)) == "async"


def forwards_arguments(text: str) -> bool | Expr:
    """Whether the decorator with this source returns its function, or a wrapper that passes every argument on."""
    text = re.sub(r'(?s)""".*?"""|#[^\n]*', "", text)
    functions = re.findall(r"def (\w+)\(\s*([^)]*)", text)
    firsts = {re.split(r"\W", listed)[0] for _, listed in functions} - {""}
    wrappers = [re.sub(r"\s|:[^,]*", "", listed).rstrip(",") for _, listed in functions if "**" in listed]
    returned = set(re.findall(r"return +([^\n]*\S)", text))
    if wrappers:
        calls = {re.sub(r"\s", "", given) for given in re.findall(r"(?<!def )\b\w+\(([^()]*\*\*\w+)\s*\)", text)}
        changed = re.search(r"\bkw\w*(?:\[[^\n]*\] *=[^=]|\.(?:pop|update|setdefault))|\bargs *\+?=[^=]", text)
        return calls == {wrappers[-1]} and not changed
    if len(functions) == len(returned) == 1 and (other := re.fullmatch(r"(\w+)(?:\(.*\))?\(\w+\)", min(returned))):
        return name(other[1])
    inner = {title for title, _ in functions[1:]}
    return len(functions) <= 2 and bool(returned & firsts) and returned <= firsts | inner


def may_be_awaited(text: str) -> bool:
    """Whether the plain function with this source may return something to await."""
    if returns := re.search(r"\)\s*->([^\n]*):", text):
        return re.search(r"Async|Awaitable|Coroutine|Future|Task|Deferred|Any", returns[1]) is not None
    return re.search(r"return +(?!None|True|False)[A-Za-z_][\w.]*(?:\(|\s*$)", text, re.MULTILINE) is not None
