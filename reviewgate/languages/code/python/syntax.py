"""Python expressions, annotations and parameter lists in the neutral terms."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from reviewgate.languages.code.nodes import field, head, parts
from reviewgate.languages.expressions import UNKNOWN, Arguments, Expr, Op, name
from reviewgate.languages.parsing import text_of
from reviewgate.languages.signatures import Parameter, Passing

if TYPE_CHECKING:
    from tree_sitter import Node

Lookup = Callable[["Node"], Expr]  # what an identifier stands for where it is

_WRAPPERS = frozenset({"Optional", "Final", "ClassVar", "Annotated", "Required", "NotRequired", "InitVar"})
_MAPPINGS = frozenset({"dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "OrderedDict"})
_COLLECTIONS = frozenset(
    {"list", "List", "set", "Set", "frozenset", "FrozenSet", "Sequence", "MutableSequence", "Collection", "deque"}
    | {"Iterable", "Iterator", "Generator"}
)


def at_top_level(identifier: "Node") -> Expr:
    return name(text_of(identifier))


def last_name(node: "Node | None") -> str:
    """`c` for `a.b.c`, `a.b.c(...)` and `a.b.c[...]`."""
    if node is not None and node.type in ("call", "subscript"):
        node = head(node)
    if node is not None and node.type == "attribute":
        node = field(node, "attribute")
    return text_of(node) if node is not None and node.type == "identifier" else ""


def string_value(node: "Node | None") -> str | None:
    """The text of a plain string literal."""
    if node is None or node.type != "string" or node.named_child_count != 3:
        return None
    content = node.named_children[1]
    return text_of(content) if content.type == "string_content" else None


def keyword_value(call: "Node | None", keyword: str) -> "Node | None":
    listed = field(call, "arguments") or field(call, "superclasses")
    found = (item for item in parts(listed) if item.type == "keyword_argument" and text_of(head(item)) == keyword)
    return field(next(found, None), "value")


def expression(node: "Node | None", lookup: Lookup = at_top_level) -> Expr:
    if node is None:
        return UNKNOWN
    match node.type:
        case "identifier":
            return lookup(node)
        case "attribute":
            return expression(field(node, "object"), lookup).member(text_of(field(node, "attribute")))
        case "call":
            return _call(node, lookup)
        case "await":
            return expression(node.named_children[-1], lookup).then(Op.AWAIT)
        case "parenthesized_expression" if len(inner := parts(node)) == 1:
            return expression(inner[0], lookup)
        case "subscript" if (index := field(node, "subscript")) and index.type != "slice":
            return expression(field(node, "value"), lookup).then(Op.ITEM)
        case "boolean_operator" if text_of(field(node, "operator")) == "or":
            return _either(field(node, "left"), field(node, "right"), lookup)
        case "conditional_expression" if len(inner := parts(node)) == 3:
            return _either(inner[0], inner[2], lookup)
        case "assignment":
            return expression(field(node, "right"), lookup)
    return UNKNOWN


def _either(first: "Node | None", second: "Node | None", lookup: Lookup) -> Expr:
    """`given or Default()` has the type that both sides name."""
    sides = [expression(side, lookup) for side in (first, second) if text_of(side) != "None"]
    if len(sides) == 2 and sides[0].of == sides[1].of and {side.op for side in sides} == {Op.INSTANCE, Op.CALL}:
        return next(side for side in sides if side.op is Op.INSTANCE)
    return sides[0] if len(set(sides)) == 1 else UNKNOWN


def _call(node: "Node", lookup: Lookup) -> Expr:
    function = field(node, "function")
    if function is not None and function.text == b"super":
        return lookup(function)
    if text_of(function) in ("sorted", "reversed", "list", "tuple", "iter") and parts(field(node, "arguments")):
        return expression(parts(field(node, "arguments"))[0], lookup).then(Op.EACH).then(Op.MANY)
    if last_name(function) == "cast" and len(given := parts(field(node, "arguments"))) == 2:
        return annotated(given[0], lookup)
    return expression(function, lookup).called()


def annotated(node: "Node | None", lookup: Lookup = at_top_level) -> Expr:
    """A value that has this annotation. `X | None` counts as `X`; any other union is unknown."""
    if node is None:
        return UNKNOWN
    inner = parts(node)
    match node.type:
        case "type" | "parenthesized_expression" if inner:
            return annotated(inner[0], lookup)
        case "identifier" | "attribute":
            return expression(node, lookup).instance()
        case "string":
            return _quoted(string_value(node) or "")
        case "binary_operator" | "union_type":
            return _only(inner, lookup)
        case "generic_type" if len(inner) == 2:
            return _generic(inner[0], parts(inner[1]), lookup)
        case "subscript" if len(inner) > 1:
            return _generic(inner[0], inner[1:], lookup)
    return UNKNOWN


def _only(options: list["Node"], lookup: Lookup) -> Expr:
    real = [option for option in options if option.text != b"None"]
    return annotated(real[0], lookup) if len(real) == 1 else UNKNOWN


def _generic(start: "Node", given: list["Node"], lookup: Lookup) -> Expr:
    kind = last_name(start)
    first = annotated(given[0], lookup) if given else UNKNOWN
    if kind in _WRAPPERS:
        return first
    if kind == "Union":
        return _only(given, lookup)
    if kind in ("type", "Type"):
        return first.of if first.op is Op.INSTANCE and first.of else UNKNOWN
    if kind in _MAPPINGS and len(given) == 2:
        return annotated(given[1], lookup).then(Op.KEYED)
    if kind in _COLLECTIONS or (kind in ("tuple", "Tuple") and given and given[-1].text == b"..."):
        return first.then(Op.MANY)
    return expression(start, lookup).instance()


def _quoted(text: str) -> Expr:
    text = text.removesuffix("| None").strip()
    if text.startswith("Optional[") and text.endswith("]"):
        text = text[len("Optional[") : -1]
    words = text.split(".")
    return dotted(name(words[0]), words[1:]).instance() if all(map(str.isidentifier, words)) else UNKNOWN


def dotted(start: Expr, members: list[str]) -> Expr:
    for member in members:
        start = start.member(member)
    return start


def parameters(node: "Node | None") -> list[Parameter]:
    found: list[Parameter] = []
    passing = Passing.EITHER
    for item in node.named_children if node else ():
        kind = item.type
        start = item if kind in ("identifier", "list_splat_pattern", "dictionary_splat_pattern") else head(item)
        if kind == "positional_separator":
            found = [parameter._replace(passing=Passing.POSITION) for parameter in found]
        elif kind == "keyword_separator":
            passing = Passing.KEYWORD
        elif start is None:
            continue
        elif start.type == "list_splat_pattern":
            found.append(Parameter(text_of(start).lstrip("*"), Passing.REST, required=False))
            passing = Passing.KEYWORD
        elif start.type == "dictionary_splat_pattern":
            found.append(Parameter(text_of(start).lstrip("*"), Passing.REST_KEYWORDS, required=False))
        elif start.type == "identifier":
            found.append(Parameter(text_of(start), passing, required="default" not in kind))
    return found


def arguments(node: "Node | None") -> Arguments:
    if node is None or node.type != "argument_list":
        return Arguments((text_of(node),))  # a bare generator expression
    positional, keywords, spread, spread_keywords = [], [], False, False
    for item in parts(node):
        if item.type == "keyword_argument":
            keywords.append(text_of(head(item)))
        elif item.type == "dictionary_splat":
            spread_keywords = True
        elif item.type == "list_splat" or text_of(item).startswith("*"):
            spread = True
        elif not spread:
            positional.append(text_of(item))
    return Arguments(tuple(positional), tuple(keywords), spread, spread_keywords)
