"""Java's methods as terms."""

from typing import TYPE_CHECKING

from reviewgate.languages.behaviour import lowering as read
from reviewgate.languages.behaviour.bodies import Bodies
from reviewgate.languages.behaviour.lowering import Lowering, children, field
from reviewgate.languages.behaviour.terms import Term

if TYPE_CHECKING:
    from tree_sitter import Node


def _variables(to: Lowering, node: "Node") -> Term:
    return to.make(node, "block", "", to.terms(node.children_by_field_name("declarator")))


def _last(to: Lowering, node: "Node") -> Term:
    return to.term(children(node)[-1])


def _spread(to: Lowering, node: "Node") -> Term:
    return to.make(node, "spread", "", [read.named(to, children(node)[-1])])


def _class(to: Lowering, node: "Node") -> Term:
    """Its members are in scope by their bare names."""
    return to.block(field(node, "body"), node)


class Java(Bodies):
    name = "java"
    handlers = read.table(
        {
            read.name: "identifier type_identifier",
            read.string: "string_literal character_literal",
            read.number: "decimal_integer_literal decimal_floating_point_literal hex_integer_literal",
            read.member: "field_access scoped_identifier",
            read.call: "method_invocation object_creation_expression annotation marker_annotation",
            read.keyword: "element_value_pair",
            read.operator: "binary_expression unary_expression instanceof_expression",
            read.assign: "assignment_expression update_expression",
            read.declare: "variable_declarator",
            _variables: "local_variable_declaration field_declaration",
            _last: "array_creation_expression cast_expression",
            read.named: "formal_parameter",
            _spread: "spread_parameter",
            read.function: "method_declaration lambda_expression",
            _class: "class_declaration",
            read.branch: "if_statement",
            read.conditional: "ternary_expression",
            read.switch: "switch_expression",
            read.attempt: "try_statement try_with_resources_statement",
            read.catch: "catch_clause",
            read.each: "enhanced_for_statement",
            read.repeat: "for_statement while_statement",
            read.values: "switch_label",
            read.wrapper: "parenthesized_expression expression_statement finally_clause generic_type class_literal "
            "static_initializer",
        },
        block="block constructor_body program class_body",
        list="array_initializer element_value_array_initializer",
        index="array_access",
        pass_="import_declaration",
        return_="return_statement",
        raise_="throw_statement",
        assert_="assert_statement",
        break_="break_statement",
        continue_="continue_statement",
    )
    functions = frozenset({"method_declaration"})
    scopes = frozenset({"class_declaration", "interface_declaration", "enum_declaration", "record_declaration"})
    containers = frozenset({"enum_body_declarations"})

    exits = frozenset({"System.exit", "Runtime.getRuntime.halt", "Runtime.getRuntime.exit"})
    at_exit = frozenset({"Runtime.getRuntime.addShutdownHook"})
    equality = {"equals": True, "compareTo": False}  # noqa: RUF012
    refusals = frozenset({"UnsupportedOperationException", "NotImplementedException"})
    broad_errors = frozenset({"Exception", "RuntimeException", "Throwable"})
    runner_signs = r"""(?x)
        (?:forName|startsWith|contains|getProperty)\("(?:org\.junit|junit|org\.testng|surefire)
      | get(?:Class|Method)Name\(\)\.(?:startsWith|endsWith|contains)\("[tT]est
    """

    def marks(self, node: "Node") -> list["Node"]:
        first = node.child(0)
        modifiers = first.named_children if first is not None and first.type == "modifiers" else []
        return [child for child in modifiers if child.type.endswith("annotation")]


PART = Java()
