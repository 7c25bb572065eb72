"""What a name means where it stands: a local variable, a parameter, an import in a function, or a global."""

from typing import TYPE_CHECKING

from reviewgate.languages.code.nodes import field, head, parts
from reviewgate.languages.code.python.definitions import PATTERNS, imports_in
from reviewgate.languages.code.python.syntax import annotated, expression, last_name
from reviewgate.languages.expressions import UNKNOWN, Expr, Op, name, own
from reviewgate.languages.occurrences import enclosing, offsets
from reviewgate.languages.parsing import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
IMPORTS = ("import_statement", "import_from_statement")
_DEFINITIONS = ("function_definition", "class_definition")
_TARGET_WRAPPERS = PATTERNS | {"dictionary_splat_pattern", "parenthesized_expression", "list_splat"}
_BINDING_FIELDS = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "default_parameter": "name",
    "typed_default_parameter": "name",
    "function_definition": "name",
    "class_definition": "name",
}
_ALWAYS_BINDING = frozenset(
    {"parameters", "lambda_parameters", "typed_parameter", "as_pattern_target", "splat_pattern"}
    | {"global_statement", "nonlocal_statement"}
)


def binder_of(node: "Node") -> "Node | None":
    """The construct that binds this identifier or attribute; None when it is a use or a keyword."""
    for parent, child in enclosing(node):
        if parent.type in _TARGET_WRAPPERS:
            continue
        if parent.type in _BINDING_FIELDS:
            return parent if field(parent, _BINDING_FIELDS[parent.type]) == child else None
        if parent.type in ("dotted_name", "aliased_import"):
            return _import_or_capture(node, parent)
        is_capture = parent.type == "as_pattern" and head(parent) != child
        return parent if is_capture or parent.type in _ALWAYS_BINDING else None
    return None


def _import_or_capture(identifier: "Node", parent: "Node") -> "Node | None":
    holder = parent.parent
    if holder is not None and holder.type in ("case_pattern", "keyword_pattern", "union_pattern"):
        return holder if parent.named_child_count == 1 else None
    if holder is not None and holder.type in IMPORTS:
        return holder if any(found.alias == text_of(identifier) for _, found in imports_in(holder)) else None
    return None


def scopes_of(node: "Node") -> list["Node"]:
    """The functions, classes and comprehensions whose names `node` may see, nearest first."""
    found = []
    in_first_iterable = False
    for parent, child in enclosing(node):
        if parent.type in ("function_definition", "class_definition", "lambda"):
            if field(parent, "body") == child:
                found.append(parent)
        elif parent.type == "for_in_clause" and parent.parent:
            in_first_iterable = field(parent, "left") != child and parts(parent.parent)[1] == parent
        elif parent.type in COMPREHENSIONS:
            found += [] if in_first_iterable else [parent]
            in_first_iterable = False
    return found


def _scope_bound_in(identifier: "Node", binder: "Node") -> "Node | None":
    if "parameter" in binder.type:
        return next((up for up, _ in enclosing(binder) if up.type in ("function_definition", "lambda")), None)
    scopes = scopes_of(identifier)
    if binder.type == "named_expression":
        scopes = [scope for scope in scopes if scope.type not in COMPREHENSIONS]
    return scopes[0] if scopes else None


def qualified_name(definition: "Node") -> str:
    chain = [definition, *(parent for parent, _ in enclosing(definition) if parent.type in _DEFINITIONS)]
    return ".".join(text_of(field(item, "name")) for item in reversed(chain))


def class_of(function: "Node") -> "Node | None":
    scopes = scopes_of(function)
    return scopes[0] if scopes and scopes[0].type == "class_definition" else None


def decorator_names(function: "Node") -> set[str]:
    outer = function.parent
    return {last_name(mark) for item in parts(outer, "decorator") for mark in parts(item)}


class Scopes:
    def __init__(self, source: bytes, root: "Node") -> None:
        self.source = source
        self.root = root
        self._bindings: dict[tuple[int, str], list[tuple[Node, Node]]] = {}
        self._meanings: dict[tuple[int, ...], Expr] = {}

    def identifiers(self, scope: "Node", word: str) -> list["Node"]:
        size = len(word.encode())
        found = offsets(self.source, word, scope.start_byte, scope.end_byte)
        nodes = (scope.descendant_for_byte_range(at, at + size) for at in found)
        return [node for node in nodes if node is not None and node.type == "identifier"]

    def bindings(self, scope: "Node", word: str) -> list[tuple["Node", "Node"]]:
        """Each identifier that binds the word in this very scope, with its binder."""
        if (scope.id, word) not in self._bindings:
            bound = ((node, binder) for node in self.identifiers(scope, word) if (binder := binder_of(node)))
            self._bindings[scope.id, word] = [pair for pair in bound if _scope_bound_in(*pair) == scope]
        return self._bindings[scope.id, word]

    def lookup(self, identifier: "Node") -> Expr:
        word, scopes = text_of(identifier), scopes_of(identifier)
        if word == "super":
            type = next((scope for scope in scopes[1:] if scope.type == "class_definition"), None)
            return self._super(identifier, type) if type else UNKNOWN
        for scope in scopes:
            # Whether a class body's own name hides a global depends on the order of execution: see `confirms`.
            if scope.type != "class_definition" and (bindings := self.bindings(scope, word)):
                if any(binder.type == "global_statement" for _, binder in bindings):
                    break
                return self._meaning(self._reaching(identifier, bindings) if scope == scopes[0] else bindings)
        return name(word)

    def _super(self, identifier: "Node", type: "Node") -> Expr:
        given = parts(field(identifier.parent, "arguments"))
        return (expression(given[0], self.lookup) if given else own(qualified_name(type))).then(Op.SUPER)

    def _reaching(self, use: "Node", bindings: list[tuple["Node", "Node"]]) -> list[tuple["Node", "Node"]]:
        """Of several bindings, those that may hold at `use`."""
        if len(bindings) == 1:
            return bindings
        loops = [up for up, _ in enclosing(use) if up.type in ("for_statement", "while_statement")]
        before = [pair for pair in bindings if _bound_at(pair[1]) <= use.start_byte]
        later = [pair for pair in bindings[len(before) :] if loops and pair[0].start_byte < loops[-1].end_byte]
        if later or not before:
            return bindings
        binder = before[-1][1]
        block = binder.parent.parent if binder.type == "assignment" and binder.parent else None
        block = field(binder, "body") if binder.type == "for_statement" else block
        return before[-1:] if block and block.start_byte <= use.start_byte < block.end_byte else before

    def _meaning(self, bindings: list[tuple["Node", "Node"]]) -> Expr:
        key = tuple(node.id for node, _ in bindings)
        if key not in self._meanings:
            self._meanings[key] = UNKNOWN  # `x = x.next` leads back here
            real = [pair for pair in bindings if text_of(field(pair[1], "right")) != "None" or field(pair[1], "type")]
            values = {self._bound_value(*pair) for pair in real}
            self._meanings[key] = values.pop() if len(values) == 1 else UNKNOWN
        return self._meanings[key]

    def _bound_value(self, identifier: "Node", binder: "Node") -> Expr:
        if binder.type in IMPORTS:
            imported = next(found for _, found in imports_in(binder) if found.alias == text_of(identifier))
            return imported.binds or imported.target
        if identifier.parent != binder:
            return self._second_of_pair(identifier, binder)
        match binder.type:
            case "function_definition" | "class_definition":
                return own(qualified_name(binder))
            case "assignment" | "typed_parameter" | "typed_default_parameter" if field(binder, "type"):
                return annotated(field(binder, "type"), self.lookup)
            case "assignment" | "named_expression":
                return expression(field(binder, "right") or field(binder, "value"), self.lookup)
            case "for_statement" | "for_in_clause":
                return expression(field(binder, "right"), self.lookup).then(Op.EACH)
            case "parameters" if parts(binder)[0] == identifier and binder.parent:
                return _receiver(binder.parent)
            case "as_pattern_target" if binder.parent and (item := binder.parent.parent):
                given = expression(head(binder.parent), self.lookup)
                if item.type == "except_clause":
                    return given.instance()
                return _entered(given, item)
        return UNKNOWN

    def _second_of_pair(self, identifier: "Node", binder: "Node") -> Expr:
        """Of unpacked names, only the last in `for _, x in enumerate(xs)` and `for _, x in table.items()` is known."""
        source = field(binder, "right")
        if not binder.type.startswith("for_") or parts(field(binder, "left"))[1:] != [identifier]:
            return UNKNOWN
        function, given = field(source, "function"), parts(field(source, "arguments"))
        if text_of(function) == "enumerate" and given:
            return expression(given[0], self.lookup).then(Op.EACH)
        is_items = last_name(function) == "items"
        return expression(field(function, "object"), self.lookup).then(Op.ITEM) if is_items else UNKNOWN


def _entered(manager: Expr, item: "Node") -> Expr:
    statement = item.parent.parent if item.parent else None
    if statement is not None and text_of(head(statement)) == "async":
        return manager.member("__aenter__").called().then(Op.AWAIT)
    return manager.member("__enter__").called()


def _bound_at(binder: "Node") -> int:
    """The offset from which the binding holds."""
    value = field(binder, "right") if binder.type == "for_statement" else binder
    return (value or binder).end_byte


def _receiver(function: "Node") -> Expr:
    type, marks = class_of(function), decorator_names(function)
    if type is None or "staticmethod" in marks:
        return UNKNOWN
    is_class_method = text_of(field(function, "name")) in ("__new__", "__init_subclass__", "__class_getitem__")
    first = parts(field(function, "parameters"))[0]
    is_type = is_class_method or "classmethod" in marks
    if not is_type and first.text != b"self":
        return UNKNOWN  # a metaclass's `cls`, or a helper that the class body calls
    return own(qualified_name(type)) if is_type else own(qualified_name(type)).instance()
