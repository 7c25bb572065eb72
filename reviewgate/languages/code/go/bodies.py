"""Go's functions as terms."""

import re
from typing import TYPE_CHECKING

from reviewgate.languages.behaviour import lowering as read
from reviewgate.languages.behaviour.bodies import Bodies
from reviewgate.languages.behaviour.lowering import Lowering, children, field
from reviewgate.languages.behaviour.outline import Outline, Scope
from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.parsing import text_of
from reviewgate.model.tree import File

if TYPE_CHECKING:
    from tree_sitter import Node


def _composite(to: Lowering, node: "Node") -> Term:
    return _literal(to, field(node, "body") or node, field(node, "type"))


def _literal(to: Lowering, node: "Node", of: "Node | None" = None) -> Term:
    """The values of a struct get their fields' names, where the literal spells the type out."""
    inner = field(of, "element", "value") if of else None
    fields = children(children(of)[0]) if of and of.type == "struct_type" and children(of) else []
    names = [name for declared in fields for name in declared.children_by_field_name("name")]
    parts = []
    for index, element in enumerate(children(node)):
        *keys, given = [(children(part) or [part])[0] for part in children(element)] or [element]
        given = given if keys else (children(element) or [element])[0]
        value = _literal(to, given, inner) if given.type == "literal_value" and to.depth < 50 else to.term(given)
        key = next(iter(to.terms(keys or names[index : index + 1])), None)
        if key and key.kind == "name" and not (of and of.type == "map_type"):
            key = key._replace(kind="key")
        parts.append(to.make(element, "pair", "", [key, value]) if key else value)
    keyed = (parts and parts[0].kind == "pair") or (of and of.type == "map_type")
    return to.make(node, "map" if keyed else "list", "", parts)


def _for(to: Lowering, node: "Node") -> Term:
    header, body = children(node)[0], to.block(field(node, "body"), node)
    if header.type == "range_clause":
        targets = to.make(header, "list", "", to.terms(children(field(header, "left"))))
        return to.make(node, "loop", "pairs", [targets, *to.terms([field(header, "right")]), body])
    if header.type in ("for_clause", "block"):
        return read.repeat(to, node, header)
    return to.make(node, "loop", "while", [to.term(header), to.make(node, "block"), body])


def _parameters(to: Lowering, node: "Node") -> Term:
    names = to.terms(node.children_by_field_name("name")) or [to.make(node, "name", "_")]
    return to.make(node, "spread" if node.type.startswith("variadic") else "block", "", names)


class Go(Bodies):
    name = "go"
    handlers = read.table(
        {
            read.name: "identifier field_identifier type_identifier",
            read.string: "interpreted_string_literal raw_string_literal rune_literal",
            read.number: "int_literal float_literal",
            read.member: "selector_expression",
            read.call: "call_expression",
            read.operator: "binary_expression unary_expression",
            read.assign: "assignment_statement inc_statement dec_statement",
            read.declare: "short_var_declaration var_spec const_spec",
            read.statements: "var_declaration const_declaration var_spec_list",
            _composite: "composite_literal",
            _literal: "literal_value",
            _parameters: "parameter_declaration variadic_parameter_declaration",
            read.function: "function_declaration method_declaration func_literal",
            read.branch: "if_statement",
            read.switch: "expression_switch_statement",
            _for: "for_statement",
            read.values: "expression_list",
            read.wrapper: "parenthesized_expression expression_statement generic_type",
        },
        block="block statement_list source_file",
        index="index_expression",
        spread="variadic_argument",
        return_="return_statement",
        break_="break_statement",
        continue_="continue_statement",
        pass_="empty_statement import_declaration type_declaration",
    )
    functions = frozenset({"function_declaration", "method_declaration"})

    exits = frozenset({"os.Exit"})
    on_load = "init"
    runs_tests = "TestMain"
    error_value = "err"
    debuggers = frozenset({"runtime.Breakpoint"})
    equality = dict.fromkeys(("Equal", "Equals"), True)
    runner_signs = r"""\btesting\.Testing\(\)|flag\.Lookup\("test\.|os\.Args.{0,30}"(?:\.test|-test\.)|"-test\.\w*\""""

    def is_stateless(self, file: File, name: str) -> bool:
        return re.search(rf"type {re.escape(name)} struct ?\{{\}}", file.text) is not None

    def visit(self, node: "Node", parent: "Node", scopes: tuple[Scope, ...], outline: Outline) -> None:
        receiver = re.findall(r"\w+", text_of(field(node, "receiver")).partition("[")[0])
        super().visit(node, parent, (outline.scope(receiver[-1], children(node)[0]),) if receiver else scopes, outline)


PART = Go()
