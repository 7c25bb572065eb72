"""Turns tree-sitter nodes into terms."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.parsing import parser, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_DEPTH = 60  # deeper code is kept as text, so that nothing that reads terms can overflow the stack
_CONSTANTS = {"true": "true", "false": "false", "none": "null", "null": "null", "nil": "null", "undefined": "null"}
_OPERATORS = {"===": "==", "is": "==", "!==": "!=", "is not": "!=", "&&": "and", "||": "or", "!": "not"}
# Nodes that only wrap their first child.
_WRAPPERS = frozenset(
    """parenthesized_expression expression_statement await await_expression literal_element else_clause
    finally_clause with_item as_pattern as_expression non_null_expression satisfies_expression decorator
    attribute_item inner_attribute_item match_pattern case_pattern try_expression generic_function generic_type
    export_statement lexical_declaration variable_declaration""".split()  # noqa: SIM905
)
# Nodes that stand for their child, when they have only one.
_LISTS = ("expression_list", "lexical_declaration", "variable_declaration", "var_declaration")
# Nodes whose children are the parts of a term of this kind.
_PLAIN = {
    "block": "block statement_block statement_list constructor_body module program source_file",
    "list": "list tuple set array array_expression tuple_expression literal_value array_initializer "
    "element_value_array_initializer expression_list",
    "map": "dictionary object",
    "pair": "pair keyed_element",
    "return": "return_statement return_expression",
    "raise": "raise_statement throw_statement",
    "assert": "assert_statement",
    "pass": "pass_statement ellipsis empty_statement unit_expression",
}
_KINDS = {node_type: kind for kind, types in _PLAIN.items() for node_type in types.split()}


def lower(node: "Node") -> Term:
    return _Lowering().term(node)


def as_block(term: Term) -> Term:
    return term if term.kind == "block" else Term("block", "", (term,), term.line, term.end_line)


def _children(node: "Node") -> list["Node"]:
    return [child for child in node.named_children if not child.is_extra or child.is_error]


def _field(node: "Node", *names: str) -> "Node | None":
    return next(filter(None, map(node.child_by_field_name, names)), None)


class _Lowering:
    def __init__(self, first_line: int = 1, depth: int = 0) -> None:
        self.first_line = first_line
        self.depth = depth

    def term(self, node: "Node") -> Term:
        if self.depth > _DEPTH:
            return self.make(node, "other", "".join(text_of(node).split()))
        self.depth += 1
        term = _HANDLERS.get(node.type, _Lowering.plain)(self, node)
        self.depth -= 1
        return term

    def make(self, node: "Node", kind: str, text: str = "", parts: Iterable[Term] = ()) -> Term:
        first = self.first_line
        return Term(kind, text, tuple(parts), node.start_point[0] + first, node.end_point[0] + first)

    def terms(self, nodes: Iterable["Node | None"]) -> list[Term]:
        return [self.term(node) for node in nodes if node is not None]

    def block(self, node: "Node | None", owner: "Node") -> Term:
        return self.make(owner, "block") if node is None else as_block(self.term(node))

    def plain(self, node: "Node") -> Term:
        children = _children(node)
        kind = _KINDS.get(node.type, "other")
        alone = len(children) == 1 and node.type in _LISTS
        if alone or (children and node.type in _WRAPPERS and not node.type.endswith("_declaration")):
            return self.term(children[0])
        if kind == "other" and not children:
            return self.name(node)
        parts = self.terms(children)
        if kind == "block":
            parts = [inner for part in parts for inner in (part.parts if part.kind == "block" else (part,))]
        if kind == "pair" and len(parts) != 2:
            kind = "other"
        return self.make(node, kind, node.type if kind == "other" else "", parts)

    def name(self, node: "Node") -> Term:
        text = text_of(node)
        constant = _CONSTANTS.get(text.lower()) if node.type != "identifier" or text == "None" else None
        if constant and not node.type.endswith("_identifier"):
            return self.make(node, "constant", constant)
        return self.make(node, "name", text)

    def string(self, node: "Node") -> Term:
        holes = [child for child in node.named_children if child.type in ("interpolation", "template_substitution")]
        if holes:
            return self.make(
                node, "other", "template", self.terms(_children(hole)[0] for hole in holes if _children(hole))
            )
        text = text_of(node).lstrip("rRbBuUfF").strip("#")
        quotes = 3 if len(text) >= 6 and text[:3] in ('"""', "'''") else 1
        return self.make(node, "string", text[quotes:-quotes].replace("\\'", "'").replace('\\"', '"'))

    def strings(self, node: "Node") -> Term:
        parts = self.terms(_children(node))
        if all(part.kind == "string" for part in parts):
            return self.make(node, "string", "".join(part.text for part in parts))
        return self.make(node, "other", "template", [inner for part in parts for inner in part.parts])

    def number(self, node: "Node") -> Term:
        text = text_of(node).lower().replace("_", "")
        if not text.startswith("0x"):
            text = text.partition("u")[0].partition("i")[0].partition("f")[0].rstrip("ldn")
            if "." in text and "e" not in text:
                text = ("0" + text if text[0] == "." else text).rstrip("0").rstrip(".")
        return self.make(node, "number", text)

    def member(self, node: "Node") -> Term:
        if node.type == "attribute" and node.child_by_field_name("object") is None:
            return self.rust_attribute(node)
        children = _children(node)
        if len(children) < 2:
            return self.make(node, "name", text_of(node))
        return self.make(node, "member", text_of(children[-1]), [self.term(children[0])])

    def call(self, node: "Node") -> Term:
        target = _field(node, "function", "constructor", "name", "type")
        if target is None:
            return self.make(node, "other", node.type, self.terms(_children(node)))
        callee = self.term(target)
        if receiver := node.child_by_field_name("object"):
            callee = self.make(node, "member", callee.text, [self.term(receiver)])
        given = node.child_by_field_name("arguments")
        listed = given is not None and given.type.endswith(("arguments", "argument_list"))
        return self.make(node, "call", "", [callee, *self.terms(_children(given) if given and listed else [given])])

    def macro(self, node: "Node") -> Term:
        name = text_of(node.child_by_field_name("macro")).rpartition("::")[2]
        arguments = self.tokens(node.children[-1])
        if name == "vec":
            return self.make(node, "list", "", arguments)
        return self.make(node, "call", "", [self.make(node, "name", name + "!"), *arguments])

    def rust_attribute(self, node: "Node") -> Term:
        head = self.term(node.children[0])
        given = node.child_by_field_name("arguments")
        return self.make(node, "call", "", [head, *self.tokens(given)]) if given else head

    def tokens(self, tree: "Node") -> list[Term]:
        """Rust leaves a macro's arguments unparsed. Most are expressions, so parse them as a call's."""
        root = parser("rust").parse(b"f(" + (tree.text or b"")[1:-1] + b"\n);").root_node
        inner = _Lowering(tree.start_point[0] + self.first_line, self.depth + 5)
        call = inner.term(root.children[0]) if root.children and not root.has_error else None
        if call is not None and call.kind == "call":
            return list(call.parts[1:])
        return [self.make(tree, "other", "tokens", self.terms(_children(tree)))]

    def keyword(self, node: "Node") -> Term:
        children = _children(node)
        return self.make(node, "keyword", text_of(children[0]), [self.term(children[-1])])

    def operator(self, node: "Node") -> Term:
        signs = " ".join(" ".join(text_of(child).split()) for child in node.children if not child.is_named)
        operator = _OPERATORS.get(signs, signs)
        parts = self.terms(child for child in _children(node) if child.type != "mutable_specifier")
        if not parts:
            return self.name(node)
        if len(parts) == 1 and operator in ("&", "*"):
            return parts[0]
        if len(parts) == 1 and operator == "-" and parts[0].kind == "number":
            return self.make(node, "number", "-" + parts[0].text)
        return self.make(node, "op", operator, parts)

    def assign(self, node: "Node") -> Term:
        if node.type == "local_variable_declaration":
            return self.make(node, "block", "", self.terms(node.children_by_field_name("declarator")))
        target = _field(node, "left", "name", "pattern") or node.children[min(1, node.child_count - 1)]
        parts = self.terms([target, _field(node, "right", "value")])
        return self.make(node, "assign", "", parts) if len(parts) == 2 else self.make(node, "other", "declare", parts)

    def composite(self, node: "Node") -> Term:
        return self.term(_children(node)[-1])

    def function(self, node: "Node") -> Term:
        return self.make(node, "function", "", [self.block(node.child_by_field_name("body"), node)])

    def branch(self, node: "Node") -> Term:
        condition = node.child_by_field_name("condition")
        if condition is None:
            return self.plain(node)
        parts = [self.term(condition), self.block(node.child_by_field_name("consequence"), node)]
        others = [self.term(other) for other in node.children_by_field_name("alternative")]
        if others:  # Python lists each `elif` here, where the other grammars nest them
            parts.append(self.make(node, "block", "elif" if others[0].kind == "if" else "", others))
            parts[2] = others[0] if len(others) == 1 and others[0].kind == "block" else parts[2]
        branch = self.make(node, "if", "", parts)
        first = node.child_by_field_name("initializer")
        return self.make(node, "block", "", [self.term(first), branch]) if first else branch

    def conditional(self, node: "Node") -> Term:
        parts = self.terms(_children(node))
        if len(parts) != 3:
            return self.make(node, "other", node.type, parts)
        then, condition = parts[:2] if node.type == "conditional_expression" else parts[1::-1]
        return self.make(node, "if", "", [condition, as_block(then), as_block(parts[2])])

    def switch(self, node: "Node") -> Term:
        subject = _field(node, "subject", "value", "condition")
        body = node.child_by_field_name("body") or node
        cases = [self.case(child) for child in _children(body) if child != subject]
        return self.make(node, "switch", "", [self.term(subject) if subject else self.make(node, "pass"), *cases])

    def case(self, node: "Node") -> Term:
        parts = self.terms(_children(node))
        labels = [] if "default" in node.type else parts[:1]
        rest = [inner for part in parts[len(labels) :] for inner in as_block(part).parts]
        labels = [inner for part in labels for inner in (part.parts if part.text == "switch_label" else (part,))]
        return self.make(node, "case", "", [self.make(node, "list", "", labels), self.make(node, "block", "", rest)])

    def attempt(self, node: "Node") -> Term:
        body = node.child_by_field_name("body")
        return self.make(
            node, "try", "", [self.block(body, node), *self.terms(c for c in _children(node) if c != body)]
        )

    def catch(self, node: "Node") -> Term:
        *header, body = _children(node) or [node]
        typed = [part for part in header if part != node.child_by_field_name("parameter")]
        caught = sorted(name for term in self.terms(typed) for name in term.names() if name[:1].isupper())
        return self.make(node, "catch", " ".join(caught), [self.block(None if body == node else body, node)])

    def headed(self, node: "Node") -> Term:
        body = node.child_by_field_name("body")
        header = [child for child in _children(node) if child != body]
        header = [item for part in header for item in (_children(part) if part.type == "with_clause" else (part,))]
        kind = "with" if node.type == "with_statement" else "loop"
        return self.make(node, kind, "", [*self.terms(header), self.block(body, node)])


_TYPES: dict[Callable[[_Lowering, "Node"], Term], str] = {
    _Lowering.name: "identifier property_identifier field_identifier type_identifier",
    _Lowering.string: "string template_string interpreted_string_literal raw_string_literal string_literal "
    "char_literal character_literal rune_literal",
    _Lowering.strings: "concatenated_string",
    _Lowering.number: "integer float number int_literal float_literal integer_literal decimal_integer_literal "
    "decimal_floating_point_literal hex_integer_literal",
    _Lowering.member: "attribute member_expression selector_expression field_expression field_access scoped_identifier",
    _Lowering.call: "call call_expression new_expression method_invocation object_creation_expression annotation "
    "marker_annotation",
    _Lowering.macro: "macro_invocation",
    _Lowering.keyword: "keyword_argument element_value_pair",
    _Lowering.operator: "binary_expression unary_expression comparison_operator boolean_operator not_operator "
    "binary_operator unary_operator reference_expression instanceof_expression negative_literal",
    _Lowering.assign: "assignment assignment_expression assignment_statement short_var_declaration let_declaration "
    "variable_declarator local_variable_declaration var_spec",
    _Lowering.composite: "composite_literal array_creation_expression",
    _Lowering.function: "function_definition lambda arrow_function function_expression function_declaration "
    "func_literal closure_expression lambda_expression function_item method_definition method_declaration",
    _Lowering.branch: "if_statement if_expression elif_clause",
    _Lowering.conditional: "conditional_expression ternary_expression",
    _Lowering.switch: "match_statement switch_statement expression_switch_statement match_expression switch_expression",
    _Lowering.attempt: "try_statement try_with_resources_statement",
    _Lowering.catch: "except_clause catch_clause",
    _Lowering.headed: "with_statement for_statement for_in_statement while_statement enhanced_for_statement "
    "do_statement for_expression while_expression loop_expression",
}
_HANDLERS = {node_type: handler for handler, types in _TYPES.items() for node_type in types.split()}
