"""Rust's functions as terms."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from reviewgate.languages.behaviour import lowering as read
from reviewgate.languages.behaviour.bodies import Bodies
from reviewgate.languages.behaviour.lowering import Lowering, children, field
from reviewgate.languages.behaviour.outline import terms_at
from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.code.rust.macros import definitions_of
from reviewgate.languages.parsing import parser, text_of
from reviewgate.model.tree import File

if TYPE_CHECKING:
    from tree_sitter import Node


def _arguments(to: Lowering, tree: "Node") -> list[Term]:
    """The grammar leaves a macro's arguments unparsed. Most are expressions, so parse them as a call's."""
    root = parser("rust").parse(b"f(" + (tree.text or b"")[1:-1] + b"\n);").root_node
    inner = Lowering(to.handlers, first_line=tree.start_point[0] + to.first_line, depth=to.depth + 5)
    call = inner.term(root.children[0]) if root.children and not root.has_error else None
    if call is not None and call.kind == "call":
        return list(call.parts[1:])
    return [to.make(tree, "other", "tokens", to.terms(children(tree)))]


def _macro(to: Lowering, node: "Node") -> Term:
    name, arguments = text_of(field(node, "macro")).rpartition("::")[2], _arguments(to, node.children[-1])
    if name == "vec":
        return to.make(node, "list", "", arguments)
    return to.make(node, "call", "", [to.make(node, "name", name + "!"), *arguments])


def _attribute(to: Lowering, node: "Node") -> Term:
    head, given = to.term(node.children[0]), field(node, "arguments")
    return to.make(node, "call", "", [head, *_arguments(to, given)]) if given else head


def _reference(to: Lowering, node: "Node") -> Term:
    return to.term(children(node)[-1])


def _struct(to: Lowering, node: "Node") -> Term:
    return to.make(node, "map", "", to.terms(children(field(node, "body"))))


def _parameter(to: Lowering, node: "Node") -> Term:
    return to.make(node, "name", "self") if node.type == "self_parameter" else read.named(to, node)


def _mark(to: Lowering, node: "Node") -> Term:
    """The attributes of parameters are no parameters."""
    return to.make(node, "pass") if node.parent and node.parent.type == "parameters" else read.wrapper(to, node)


def _module(to: Lowering, node: "Node") -> Term:
    body = field(node, "body")
    return to.term(body) if body else to.make(node, "other", "mod", to.terms([field(node, "name")]))


class Rust(Bodies):
    name = "rust"
    handlers = read.table(
        {
            read.name: "identifier field_identifier type_identifier",
            read.string: "string_literal raw_string_literal char_literal",
            read.number: "integer_literal float_literal",
            read.member: "field_expression scoped_identifier",
            read.call: "call_expression",
            _macro: "macro_invocation",
            _attribute: "attribute",
            _mark: "attribute_item inner_attribute_item",
            read.operator: "binary_expression unary_expression negative_literal",
            _reference: "reference_expression reference_pattern mut_pattern",
            read.assign: "assignment_expression compound_assignment_expr",
            read.declare: "let_declaration const_item static_item",
            _struct: "struct_expression",
            read.entry: "field_initializer shorthand_field_initializer",
            _parameter: "parameter self_parameter",
            read.function: "function_item closure_expression",
            _module: "mod_item",
            read.branch: "if_expression",
            read.switch: "match_expression",
            read.each: "for_expression",
            read.repeat: "while_expression loop_expression",
            read.wrapper: "parenthesized_expression expression_statement else_clause match_pattern try_expression "
            "await_expression generic_function generic_type",
        },
        block="block source_file declaration_list",
        list="array_expression tuple_expression tuple_pattern",
        index="index_expression",
        spread="base_field_initializer",
        return_="return_expression",
        break_="break_expression",
        continue_="continue_expression",
        pass_="empty_statement unit_expression use_declaration",
    )
    functions = frozenset({"function_item"})
    scopes = frozenset({"mod_item", "impl_item", "trait_item"})
    ends_in_result = True

    exits = frozenset({"exit", "process.exit", "std.process.exit"})
    debuggers = frozenset({"dbg!"})
    equality = {"eq": True}  # noqa: RUF012
    refusals = frozenset({"todo!", "unimplemented!"})
    runner_signs = r"\bcfg!\((?:not\()?test\)"

    def marks(self, node: "Node") -> list["Node"]:
        marks: list[Node] = []
        before = node.prev_named_sibling
        while before is not None and (before.type == "attribute_item" or before.is_extra):
            marks[:0] = [] if before.is_extra else [before]
            before = before.prev_named_sibling
        return marks

    def is_stateless(self, file: File, name: str) -> bool:
        return f"struct {name};" in file.text

    def own_assertions(self, file: File) -> Iterator[int]:
        return (line for _, line in definitions_of(file, ("assert", "assert_eq", "assert_ne")))

    def untested_lines(self, file: File) -> Iterator[int]:
        for number, line in enumerate(file.lines, 1) if b"not(test)" in file.utf8 else ():
            if "not(test)" in line and "cfg(not(test))" in map(str, terms_at(file, number)):
                yield number


PART = Rust()
